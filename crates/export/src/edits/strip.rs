//! Leaving out comments, glyphs and variations.

use plycheck_pgn::comment::{push_without_commands, without_engine_figures};
use plycheck_pgn::game::Game;
use plycheck_pgn::write::FlatGame;

/// What is left out from among a game's moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Strip {
    /// All comments.
    pub comments: bool,
    /// Glyphs such as `!?` and `$14`.
    pub nags: bool,
    /// Side lines.
    pub variations: bool,
    /// The times in comments.
    pub clocks: bool,
    /// The evaluations in comments, with engines' depths and lines.
    pub evals: bool,
}

impl Strip {
    /// For a game without variations.
    pub(crate) fn apply_to_line(self, flat_game: &mut FlatGame) {
        if self.nags {
            flat_game.drop_nags();
        }
        if self.changes_comments() {
            flat_game.rewrite_comments(|comment, out| self.push_rest(comment, out));
        }
    }

    pub(super) fn apply_to_tree(self, game: &mut Game) {
        if self.variations {
            game.strip_variations();
        }
        for notes in game.all_notes_mut() {
            notes.nags.retain(|_| !self.nags);
            notes.escapes.retain(|_| !self.comments);
            if !self.changes_comments() {
                continue;
            }
            for comments in [&mut notes.before, &mut notes.after] {
                comments.retain_mut(|comment| {
                    self.push_rest(&std::mem::take(comment), comment);
                    !comment.is_empty()
                });
            }
        }
    }

    fn changes_comments(self) -> bool {
        self.comments || self.clocks || self.evals
    }

    /// Appends what remains of a comment.
    fn push_rest(self, comment: &str, out: &mut String) {
        let is_dropped = |name: &str| match name {
            "clk" | "emt" | "egt" | "mct" | "timestamp" | "ts" => self.clocks,
            "eval" | "evp" | "wdl" => self.evals,
            _ => false,
        };
        if !self.comments {
            let rest = without_engine_figures(comment, self.evals, self.clocks);
            push_without_commands(rest.as_deref().unwrap_or(comment), is_dropped, out);
        }
    }
}
