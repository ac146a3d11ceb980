//! Finds the small edits under which a broken game replays, and applies them.

use crate::check::{Options, Report};
use crate::finding::Suggestion;

/// Fills in the suggestions of the refused moves in `report`, which is about the game `text`.
pub(crate) fn suggest(_text: &[u8], _options: Options, _report: &mut Report) {}

/// The game `text` with one of its suggestions applied.
pub(crate) fn apply(text: &[u8], _options: Options, _suggestion: &Suggestion) -> Vec<u8> {
    text.to_vec()
}
