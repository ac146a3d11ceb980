//! The one history of changes. Every edit of the game goes through [`CurrentGame::change`].

use plycheck_chess::{Color, Move, Outcome};
use plycheck_pgn::game::Game;
use plycheck_pgn::internal::GameExt;

use super::CurrentGame;
use super::snapshot::{ChangeScope, FormerContent, Snapshot};
use crate::reply::{Change, CommandError, Question, Termination};

impl CurrentGame {
    /// Makes an edit that one undo takes back, together with any that it makes itself.
    pub fn change<T>(
        &mut self,
        change: Change,
        scope: ChangeScope,
        edit: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (before, depth) = (self.snapshot(change, scope), self.done.len());
        let made = edit(self);
        if self.game.result() != before.result && self.termination == before.termination {
            self.termination = None;
        }
        // These leave the tree as it is, so a refused line still fits it.
        if !matches!(before.change, Change::Comment(_) | Change::Glyphs(_) | Change::Tags(_)) {
            self.pending = None;
        }
        self.done.truncate(depth);
        self.done.push(before);
        self.undone.clear();
        made
    }

    /// A change that may give the main line another end. The Laws decide the game there if they
    /// can, and a result that rested on the former end goes with it.
    pub fn change_moves(
        &mut self,
        change: Change,
        scope: ChangeScope,
        edit: impl FnOnce(&mut Self),
    ) {
        let last = |game: &Game| game.main_line().last().unwrap_or(Game::START);
        let end = |game: &Game| (game.ply(last(game)), *game.position(last(game)));
        let decided = |game: &Game, node| {
            game.ending(node).map(|ending| (ending, ending.outcome(game.position(node).turn())))
        };
        self.change(change, scope, |current| {
            let (game, result) = (&current.game, current.game.result());
            let is_from_board = result != Outcome::Unknown
                && decided(game, game.end_of(Game::START)).is_some_and(|(_, it)| it == result);
            let former_end = end(game);
            edit(current);
            if end(&current.game) == former_end {
                return;
            }
            if let Some((ending, result)) = decided(&current.game, last(&current.game)) {
                current.conclude(Termination::OnBoard(ending), result);
            } else if current.termination.take().is_some() || is_from_board {
                current.game.set_result(Outcome::Unknown);
            }
        });
    }

    pub(super) fn conclude(&mut self, how: Termination, result: Outcome) {
        self.game.set_result(result);
        (self.termination, self.offer) = (Some(how), None);
    }

    /// Plays a legal move at the cursor. Notes that it is given before the next change go with it.
    pub fn play(&mut self, mv: Move) {
        let known = self.game.child_with(self.cursor, mv);
        let scope = known.map_or(ChangeScope::ChildrenOf(self.cursor), ChangeScope::NotesOf);
        self.change_moves(Change::Move(self.position().numbered_san(mv)), scope, |current| {
            let mover = current.position().turn();
            current.offer.take_if(|offerer| *offerer != mover);
            current.cursor = current.game.follow(current.cursor, mv);
        });
    }

    /// Takes a copy of the game that has the same moves, and other tags or another result.
    pub fn retag(&mut self, change: Change, edited: Game) {
        self.change(change, ChangeScope::Game, |current| current.game = edited);
    }

    /// Puts another game, which no file holds, in the place of this one.
    pub fn paste(&mut self, game: Game) {
        self.change(Change::Paste, ChangeScope::GameAndFiles, |current| {
            (current.is_closed, current.saved) = (game.result() != Outcome::Unknown, None);
            (current.game, current.cursor, current.locations) = (game, Game::START, Vec::new());
            (current.offer, current.termination) = (None, None);
            (current.is_exercise, current.file_change) = (false, None);
        });
    }

    /// Takes back `wanted` changes. After a move, it goes on until it is not the turn of `opponent`.
    pub fn undo(
        &mut self,
        wanted: usize,
        opponent: Option<Color>,
        is_confirmed: bool,
    ) -> Result<Vec<Change>, CommandError> {
        let (mut undone, mut has_move, depth) = (Vec::new(), false, self.done.len());
        while undone.len() < wanted || (has_move && opponent == Some(self.position().turn())) {
            let refusal = match self.take_back(is_confirmed) {
                Ok(Some(snapshot)) => {
                    has_move |= matches!(snapshot.change, Change::Move(_) | Change::Claim(_));
                    undone.push(snapshot);
                    continue;
                }
                Ok(None) if undone.len() >= wanted => CommandError::NoOwnMove,
                Ok(None) => CommandError::CannotUndo(undone.len()),
                Err(question) => question.into(),
            };
            self.restore(undone);
            // The moves that the game came with are still no part of its history.
            self.done.drain(..self.done.len() - depth);
            return Err(refusal);
        }
        let changes = changes(&undone);
        self.undone.push(undone);
        Ok(changes)
    }

    /// Restores `wanted` changes, or all that the last undo took back.
    pub fn redo(&mut self, wanted: Option<usize>) -> Result<Vec<Change>, CommandError> {
        let undone = &mut self.undone;
        let possible = undone.iter().map(Vec::len).sum();
        let wanted = wanted.or(undone.last().map(Vec::len)).unwrap_or(1);
        if wanted > possible {
            return Err(CommandError::CannotRedo(possible));
        }
        let earliest_first =
            undone.iter_mut().rev().flat_map(|group| std::iter::from_fn(|| group.pop()));
        let mut snapshots: Vec<Snapshot> = earliest_first.take(wanted).collect();
        undone.retain(|group| !group.is_empty());
        snapshots.reverse();
        let changes = changes(&snapshots);
        self.restore(snapshots);
        Ok(changes)
    }

    #[cfg(test)]
    pub fn changes(&self) -> usize {
        self.done.len()
    }

    fn snapshot(&self, change: Change, scope: ChangeScope) -> Snapshot {
        let game = &self.game;
        let content = match scope {
            ChangeScope::Result => FormerContent::Unchanged,
            ChangeScope::NotesOf(node) => FormerContent::Notes(node, game.notes(node).clone()),
            ChangeScope::ChildrenOf(node) => {
                FormerContent::Children(node, game.children(node).collect())
            }
            ChangeScope::Game => FormerContent::Game(Box::new(game.clone())),
            ChangeScope::GameAndFiles => FormerContent::GameAndFiles {
                game: Box::new(game.clone()),
                locations: self.locations.clone(),
                saved: self.saved.clone(),
                is_closed: self.is_closed,
                is_exercise: self.is_exercise,
            },
        };
        let (result, marker) = (game.result(), game.marker());
        let CurrentGame { cursor, offer, termination, .. } = *self;
        let sheet = self.sheet.clone();
        Snapshot { change, scope, content, cursor, offer, result, marker, termination, sheet }
    }

    /// Goes to the state in `former`, and returns the snapshot that leads back.
    fn swap(&mut self, former: Snapshot) -> Snapshot {
        let present = self.snapshot(former.change, former.scope);
        match former.content {
            FormerContent::Unchanged => {}
            FormerContent::Notes(node, notes) => *self.game.notes_mut(node) = notes,
            FormerContent::Children(node, children) => self.game.set_children(node, &children),
            FormerContent::Game(game) => self.game = *game,
            FormerContent::GameAndFiles { game, locations, saved, is_closed, is_exercise } => {
                (self.game, self.locations, self.saved) = (*game, locations, saved);
                (self.is_closed, self.is_exercise) = (is_closed, is_exercise);
            }
        }
        self.game.set_result(former.result);
        self.game.set_marker(former.marker);
        (self.cursor, self.offer, self.sheet) = (former.cursor, former.offer, former.sheet);
        (self.termination, self.pending) = (former.termination, None);
        present
    }

    /// Takes back one change, if there is any. Where the history ends, that is the last move of the
    /// line, which needs a yes if it is not on the board or if the game's result goes with it.
    fn take_back(&mut self, is_confirmed: bool) -> Result<Option<Snapshot>, Question> {
        if let Some(snapshot) = self.done.pop() {
            return Ok(Some(self.swap(snapshot)));
        }
        let game = &self.game;
        let last = game.continuation(self.cursor).last().unwrap_or(self.cursor);
        let Some(parent) = game.parent(last) else { return Ok(None) };
        let is_main = game.branch_of(last).is_none();
        let result = Some(game.result()).filter(|&result| is_main && result != Outcome::Unknown);
        if !is_confirmed && (last != self.cursor || result.is_some()) {
            return Err(Question::TakeBackLast(game.label(last), result));
        }
        let present =
            self.snapshot(Change::Move(game.label(last)), ChangeScope::ChildrenOf(parent));
        if is_main {
            self.game.set_result(Outcome::Unknown);
        }
        self.game.remove(last);
        (self.cursor, self.pending) = (self.game.last_playable(parent), None);
        Ok(Some(present))
    }

    fn restore(&mut self, snapshots: Vec<Snapshot>) {
        for snapshot in snapshots.into_iter().rev() {
            let snapshot = self.swap(snapshot);
            self.done.push(snapshot);
        }
    }
}

/// The changes of snapshots that are latest first, in the order in which they were made.
fn changes(snapshots: &[Snapshot]) -> Vec<Change> {
    snapshots.iter().rev().map(|snapshot| snapshot.change.clone()).collect()
}
