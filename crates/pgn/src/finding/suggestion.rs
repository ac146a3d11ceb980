//! A repair that is offered with a finding.

use plycheck_chess::{Move, Position};

use super::{Span, Splice};

/// A small edit under which a broken line replays further.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Suggestion {
    /// Half-moves from the game's start to the edit.
    pub ply: u32,
    /// What to do there.
    pub action: Action,
    /// The move to put in, in full SAN; for a deletion, the move to take out.
    pub san: String,
    /// The next edit of the same repair, such as the other half of a swap or a second slip. Its ply
    /// counts in the line as the edits before it leave it, and it has no message of its own.
    pub then: Option<Box<Suggestion>>,
    /// The repair as a question, with its evidence.
    pub message: String,
    pub(crate) edit: SuggestedEdit,
}

/// The kind of edit in a [`Suggestion`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Another move in place of the written one.
    Replace,
    /// A move before the written one.
    Insert,
    /// The written move goes.
    Delete,
}

impl Action {
    /// The stable name: `replace`, `insert` or `delete`.
    pub fn name(self) -> &'static str {
        ["replace", "insert", "delete"][self as usize]
    }
}

/// All that it takes to make one edit of a [`Suggestion`], in the game's text or in its tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SuggestedEdit {
    /// The word that is replaced or removed, or before which a move is put in.
    pub span: Span,
    /// That word, safe for a terminal.
    pub written: String,
    /// The position there, once the edits before this one are made.
    pub position: Position,
    /// The move that is put in; `None` for a deletion.
    pub mv: Option<Move>,
    /// The changes to the text, with the comment that keeps the original.
    pub splices: Vec<Splice>,
}

/// What plycheck's own crates need of a [`Suggestion`].
pub trait SuggestionExt {
    /// Where this edit goes, and how it is made.
    fn edit(&self) -> &SuggestedEdit;
}

impl SuggestionExt for Suggestion {
    #[inline]
    fn edit(&self) -> &SuggestedEdit {
        &self.edit
    }
}
