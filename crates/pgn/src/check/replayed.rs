//! What the checks on a finished main line look at.

use plycheck_chess::Outcome;

use crate::finding::Span;
use crate::grammar::token::skip_word;
use crate::replay::Line;

/// A game after its replay.
pub(super) struct ReplayedGame<'a> {
    pub text: &'a [u8],
    pub line: &'a Line,
    pub result: Outcome,
    pub result_span: Span,
    pub complete: bool,
}

impl ReplayedGame<'_> {
    /// Where the move from `ply` is written; after the last move, where the result is.
    pub fn span_at(&self, ply: u32) -> Span {
        self.line.steps.get(ply as usize).map_or(self.result_span, |step| {
            let rest = &self.text[step.offset as usize..];
            Span::between(self.text, rest, skip_word(rest))
        })
    }
}
