//! What `export` takes out of a game and adds to it.

mod cut;
mod marks;
mod strip;
mod tags;

pub use cut::{Cut, CutPoint, CutPointError};
pub use marks::FenComments;
pub use strip::Strip;
pub use tags::{TagEditError, TagEdits};

use plycheck_chess::Outcome;
use plycheck_pgn::game::{Game, NodeId};
use rustc_hash::FxHashMap;

use super::DrawnGame;

/// The changes that are made to each game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Edits {
    /// What to leave out from among the moves.
    pub strip: Strip,
    /// What to do to the tags.
    pub tags: TagEdits,
    /// Which half-moves to keep.
    pub cut: Cut,
    /// Whether each variation becomes a game of its own.
    pub split_variations: bool,
    /// Whether the findings are written in as comments.
    pub mark_findings: bool,
    /// A comment for the move at which a query was met.
    pub mark_matches: Option<String>,
    /// Which moves get their FEN as a comment.
    pub fen_comments: Option<FenComments>,
}

impl Edits {
    /// Whether any change is made at the move where a query was met.
    pub fn uses_match(&self) -> bool {
        self.mark_matches.is_some() || [self.cut.from, self.cut.to].contains(&Some(CutPoint::Match))
    }

    /// Whether a game that is one line of moves has to become a tree for these changes.
    pub(super) fn need_tree(&self) -> bool {
        *self != Edits { strip: self.strip, ..Edits::default() }
    }

    /// Whether a game that does not replay is rewritten for their sake, instead of being copied.
    pub(super) fn rewrite_any_game(&self) -> bool {
        self.strip != Strip::default() || self.tags.need_no_moves() || self.cut != Cut::default()
    }

    pub(super) fn adds_comments(&self) -> bool {
        self.mark_findings || self.mark_matches.is_some() || self.fen_comments.is_some()
    }

    /// Changes a game that met a query after `matched` half-moves, and visits what it becomes.
    pub(super) fn apply(
        &self,
        mut drawn_game: DrawnGame,
        matched: Option<u32>,
        mut visit: impl FnMut(DrawnGame),
    ) {
        self.tags.remove_copies(&mut drawn_game);
        self.strip.apply_to_tree(&mut drawn_game.game);
        if self.mark_findings {
            marks::findings(&mut drawn_game);
        }
        drawn_game.reseat_findings();
        if let Some((comment, ply)) = self.mark_matches.as_ref().zip(matched) {
            let node = node_after(&drawn_game.game, ply);
            marks::add_once(&mut drawn_game.game, node, comment);
        }
        self.tags.apply(&mut drawn_game.game);
        let mut finish = |mut part: DrawnGame| {
            let is_cut = self.cut.apply(&mut part, matched);
            if self.tags.add_ply_count || (is_cut && part.game.tag("PlyCount").is_some()) {
                part.game.set_tag("PlyCount", &part.game.main_line().count().to_string());
            }
            if let Some(comments) = self.fen_comments {
                comments.add_to(&mut part.game);
            }
            visit(part);
        };
        let game = &drawn_game.game;
        let Some(main_end) = game.main_line().last().filter(|_| self.split_variations) else {
            return finish(drawn_game);
        };
        finish(line_of(&drawn_game, main_end));
        for end in game.nodes().filter(|&node| node != main_end && game.next(node).is_none()) {
            let mut line = line_of(&drawn_game, end);
            // The result belongs to the moves that were played.
            line.game.set_result(Outcome::Unknown);
            line.game.retain_tags(|name| !matches!(name, "PlyCount" | "Termination"));
            finish(line);
        }
    }
}

/// The node of the main line after `ply` half-moves, or its last.
fn node_after(game: &Game, ply: u32) -> NodeId {
    game.main_line().take(ply as usize).last().unwrap_or(Game::START)
}

/// The moves that lead to `end` as a game, with the findings that stand at them.
fn line_of(whole: &DrawnGame, end: NodeId) -> DrawnGame {
    let game = whole.game.line_as_game(end);
    let mut findings = Vec::new();
    if !whole.findings.is_empty() {
        let pairs = whole.game.path(end).into_iter().zip(game.main_line());
        let twins: FxHashMap<_, _> = pairs.chain([(Game::START, Game::START)]).collect();
        let on_line =
            |(node, finding): &(NodeId, _)| Some((*twins.get(node)?, Clone::clone(finding)));
        findings.extend(whole.findings.iter().filter_map(on_line));
    }
    DrawnGame { file: whole.file.clone(), number: whole.number, game, findings }
}
