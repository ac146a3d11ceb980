//! Moves as they are typed, and what can be made of a line that fails.

use plycheck_chess::notation::{Language, Shape, WrittenMove};
use plycheck_chess::{Move, Outcome, Position, Square};
use plycheck_pgn::finding::Suggestion;
use plycheck_pgn::game::{Game, MovetextError, MovetextErrorKind, NodeId, Notes, Visit};
use plycheck_pgn::internal::{FromMovetext, GameExt};

use super::{ChangeScope, CurrentGame};
use crate::command::GivenMove;
use crate::reply::{Change, CommandError, RefusedLine};

const MOST_CLOSEST: usize = 4;
/// Each move that is typed as two words costs one more reading of the line.
const MOST_JOINS: usize = 1000;

/// A refused line, whose good moves and repairs are on offer.
pub(super) struct PendingLine {
    at: NodeId,
    /// All of it, with the words that cannot be played.
    moves: Game,
    good_plies: usize,
    /// The text from the fault on.
    rest: String,
    /// The game with the line in it, the word that stops the line there, and its repairs.
    trial: Option<(Game, NodeId, Vec<Suggestion>)>,
}

/// The one move that the user has given in `position`.
pub(crate) fn read_move(
    position: &Position,
    given: &GivenMove,
    language: Language,
) -> Result<Move, CommandError> {
    let (text, language) = match given {
        GivenMove::Typed(text) => (text.clone(), language),
        GivenMove::Drop(role, to) => (format!("{}@{to}", role.letter()), Language::English),
        GivenMove::Squares(from, to, promotion) => {
            let promotion: String = promotion.iter().map(|role| role.letter()).collect();
            (format!("{from}{to}{}", promotion.to_lowercase()), Language::English)
        }
    };
    let moves =
        read_line(position, &text, language).map_err(|(error, _)| refusal(error, Vec::new()))?;
    let nodes: Vec<NodeId> = moves.nodes().take(2).collect();
    let only = if let [node] = nodes[..] { moves.move_at(node) } else { None };
    only.filter(|mv| !mv.is_null()).ok_or(CommandError::NotSingle(text))
}

/// Moves from `position`, whatever numbers they are given.
pub(crate) fn read_moves(
    position: &Position,
    text: &str,
    language: Language,
) -> Result<Game, CommandError> {
    Game::from_moves(*position, text, language).map_err(|error| refusal(error, Vec::new()))
}

/// The moves of `text`; or its first fault, and the text from there on.
fn read_line(
    position: &Position,
    text: &str,
    language: Language,
) -> Result<Game, (MovetextError, String)> {
    let (mut text, mut joins) = (text.to_owned(), 0);
    loop {
        let error = match Game::from_typed(*position, &text, language) {
            Ok(moves) => return Ok(moves),
            Err(error) => error,
        };
        match gap_between_squares(&text, &error).filter(|_| joins < MOST_JOINS) {
            Some(gap) => text.replace_range(gap, "-"),
            None => {
                let rest = text.get(error.offset..).unwrap_or_default().to_owned();
                return Err((error, rest));
            }
        }
        joins += 1;
    }
}

/// In `e2 e4` the first word is no pawn move, since the mover's own piece stands there.
fn gap_between_squares(text: &str, error: &MovetextError) -> Option<std::ops::Range<usize>> {
    let MovetextErrorKind::Refused { text: word, position, .. } = &error.kind else { return None };
    let from = word.parse().ok().filter(|&square| position.ours().contains(square))?;
    let after = text.get(error.offset + word.len()..)?;
    let next = after.trim_start_matches(' ');
    let to: Square = next.get(..2)?.parse().ok()?;
    let is_all = error.offset == 0 && !next.contains(' ');
    let is_legal = || {
        position
            .legal_moves()
            .iter()
            .any(|mv| mv.from() == from && [mv.to(), mv.target()].contains(&to))
    };
    (next.len() < after.len() && (is_all || is_legal()))
        .then(|| text.len() - after.len()..text.len() - next.len())
}

fn refusal(error: MovetextError, repairs: Vec<Suggestion>) -> CommandError {
    let mut closest = match &error.kind {
        MovetextErrorKind::Refused { text, written, position } => {
            closest(position, **written, text)
        }
        _ => Vec::new(),
    };
    let are_all = closest.len() <= MOST_CLOSEST;
    closest.truncate(MOST_CLOSEST);
    CommandError::Moves(Box::new(RefusedLine { error, closest, are_all, repairs }))
}

/// The legal moves by how near they come to an illegal one.
fn closest(position: &Position, written: WrittenMove, text: &str) -> Vec<String> {
    if written.refusal(position).reason().is_none() {
        return Vec::new();
    }
    let (named, mut moves) = (written.in_position(position), position.legal_moves());
    moves.sort_by_cached_key(|&mv| match named.shape {
        Shape::Castling(_) => (u8::from(!mv.is_castling()) + u8::from(mv.role() != named.role), 0),
        _ => {
            let other_piece = mv.role() != named.role || !named.sources().contains(mv.from());
            let distance =
                mv.to().file().distance(named.to.file()) + mv.to().rank().distance(named.to.rank());
            (
                3 * u8::from(other_piece) + distance.min(4),
                strsim::levenshtein(text, &position.san(mv)),
            )
        }
    });
    moves.into_iter().map(|mv| position.san(mv)).collect()
}

impl CurrentGame {
    /// The moves of a typed line, from the cursor. A line that fails is held for [`Self::keep`] and,
    /// if it `may_be_copied` from a scoresheet, searched for a slip.
    pub fn read(
        &mut self,
        text: &str,
        language: Language,
        may_be_copied: bool,
    ) -> Result<Game, CommandError> {
        let (error, rest) = match read_line(self.position(), text, language) {
            Ok(moves) => return Ok(moves),
            Err(failure) => failure,
        };
        // A mistyped command leaves the line before it on offer.
        if matches!(error.kind, MovetextErrorKind::Unreadable { opens_text: true, .. })
            && error.tree.nodes().nth(1).is_none()
        {
            return Err(refusal(error, Vec::new()));
        }
        if self.is_concluded_by_players() {
            return Err(CommandError::MoveAfterEnd(self.status()));
        }
        // One wrong move is most often just that, unless a named game is being copied out.
        let is_single = error.tree.nodes().nth(1).is_none();
        let is_searched = may_be_copied && (!is_single || self.game.known_tag("White").is_some());
        let mut trial = is_searched.then(|| self.search(&error.tree)).flatten();
        // With no move after it, other readings of the move itself are just the closest legal ones.
        if let Some((.., repairs)) = trial.as_mut().filter(|_| is_single) {
            repairs.retain(|repair| repair.ply < self.game.ply(self.cursor));
        }
        let repairs = trial.as_ref().map(|(.., repairs)| repairs.clone()).unwrap_or_default();
        let (moves, good_plies) = ((*error.tree).clone(), error.plies as usize);
        self.pending = Some(PendingLine { at: self.cursor, moves, good_plies, rest, trial });
        Err(refusal(error, repairs))
    }

    fn search(&self, moves: &Game) -> Option<(Game, NodeId, Vec<Suggestion>)> {
        let mut trial = self.game.clone();
        let end = trial.graft(self.cursor, moves);
        let line = trial.path(end);
        let mut findings = trial.check().findings.into_iter();
        let (stopped, finding) = findings
            .find(|(node, finding)| !finding.suggestions.is_empty() && line.contains(node))?;
        Some((trial, stopped, finding.suggestions))
    }

    /// Plays `moves` from the cursor, each as a change of its own.
    pub fn enter(&mut self, moves: &Game) {
        let prefaced = self.with_preface(moves);
        let moves = prefaced.as_ref().unwrap_or(moves);
        if *moves.notes(Game::START) != Notes::default() {
            let (node, label) = (self.cursor, self.game.label(self.cursor));
            let has_comment = moves.comments(Game::START).next().is_some();
            let change = if has_comment { Change::Comment(label) } else { Change::Glyphs(label) };
            self.change(change, ChangeScope::NotesOf(node), |current| {
                current.game.adopt_notes(node, moves, Game::START)
            });
        }
        let mut outer = Vec::new();
        for visit in moves.visits() {
            match visit {
                Visit::Node(node) => self.enter_move(moves, node),
                Visit::Open => {
                    outer.push(self.cursor);
                    self.cursor = self.game.parent(self.cursor).unwrap_or(Game::START);
                }
                Visit::Close => self.cursor = outer.pop().unwrap_or(self.cursor),
            }
        }
        self.enter_result(moves.result());
    }

    /// A comment that opens a variation is about its first move, and not about the move before.
    fn with_preface(&self, moves: &Game) -> Option<Game> {
        moves.comments(Game::START).next()?;
        let (first, main) = (moves.next(Game::START)?, self.game.next(self.cursor)?);
        (moves.move_at(first) != self.game.move_at(main)).then(|| {
            let mut prefaced = moves.clone();
            let opening = prefaced.notes_mut(Game::START);
            let comments = opening.before.drain(..).chain(opening.after.drain(..)).collect();
            prefaced.notes_mut(first).before = comments;
            prefaced
        })
    }

    fn enter_move(&mut self, moves: &Game, node: NodeId) {
        moves.move_at(node).into_iter().for_each(|mv| self.play(mv));
        self.game.adopt_notes(self.cursor, moves, node);
    }

    /// Where the board has already decided the game, that stands. A side line decides nothing.
    fn enter_result(&mut self, result: Outcome) {
        let is_main = self.game.branch_of(self.cursor).is_none();
        let is_new = ![Outcome::Unknown, self.game.result()].contains(&result);
        if is_new && is_main && self.game.ending(self.cursor).is_none() {
            self.change(Change::Result(result), ChangeScope::Result, |it| {
                it.game.set_result(result)
            });
        }
    }

    /// Where the line that was refused starts, and its good moves.
    pub fn pending_moves(&self) -> Option<(NodeId, Vec<Move>)> {
        let PendingLine { at, moves, good_plies, .. } = self.pending.as_ref()?;
        let good = moves.main_line().take(*good_plies).filter_map(|node| moves.move_at(node));
        Some((*at, good.collect()))
    }

    /// Plays the good moves of the line that was refused, and returns the rest of its text.
    pub fn keep(&mut self) -> Result<String, CommandError> {
        let pending = self
            .pending
            .take_if(|pending| pending.good_plies > 0)
            .ok_or(CommandError::NothingToKeep)?;
        self.cursor = pending.at;
        for node in pending.moves.main_line().take(pending.good_plies) {
            self.enter_move(&pending.moves, node);
        }
        Ok(pending.rest)
    }

    /// From now on, repairs are those of the game itself.
    pub fn drop_pending_line(&mut self) {
        self.pending = None;
    }

    /// How many repairs are on offer for the line that was refused.
    pub fn pending_repairs(&self) -> usize {
        self.pending
            .iter()
            .flat_map(|pending| &pending.trial)
            .map(|(.., repairs)| repairs.len())
            .sum()
    }

    /// Enters the line that was refused, with one of its repairs.
    pub fn repair_pending(&mut self, index: usize) -> Result<(), CommandError> {
        let pending = self.pending.as_ref().ok_or(CommandError::NoSuchRepair)?;
        let (_, stopped, repairs) = pending.trial.as_ref().ok_or(CommandError::NoSuchRepair)?;
        let repair = repairs.get(index).ok_or(CommandError::NoSuchRepair)?;
        // Comments may have been added since, but no move, so the nodes come out the same.
        let mut mended = self.game.clone();
        let end = mended.graft(pending.at, &pending.moves);
        if !mended.apply(*stopped, repair) {
            return Err(CommandError::NoSuchRepair);
        }
        let result = pending.moves.result();
        self.change(Change::Repair, ChangeScope::Game, |current| {
            current.rewrite(Change::Repair, mended, end);
            current.enter_result(result);
        });
        Ok(())
    }

    /// Swaps in an edited copy of the game, with the cursor at `near` or as near as can be.
    pub fn rewrite(&mut self, change: Change, edited: Game, near: NodeId) {
        self.change_moves(change, ChangeScope::Game, |current| {
            current.game = edited;
            let game = &current.game;
            let is_in_tree = |&node: &NodeId| {
                game.parent(node)
                    .is_none_or(|parent| game.children(parent).any(|child| child == node))
            };
            let present = game.path(near).into_iter().take_while(is_in_tree).last();
            current.cursor = game.last_playable(present.unwrap_or(Game::START));
        });
    }
}
