//! Lets the checks and the repairs take a game's moves from its text or from its tree.

use super::{Parser, TagsEnd, Visitor};

/// Where the moves of a game come from: its text after a [`TagsEnd`], or a tree.
pub(crate) trait MoveSource: Copy {
    /// Shows them to `visitor`, and returns the game's length in `text`.
    fn show(self, parser: &mut Parser, text: &[u8], visitor: &mut impl Visitor) -> usize;
}

impl MoveSource for TagsEnd {
    #[inline(always)]
    fn show(self, parser: &mut Parser, text: &[u8], visitor: &mut impl Visitor) -> usize {
        parser.movetext(text, self, visitor)
    }
}
