//! A finding, and what in an event it is about.

use plycheck_pgn::finding::{Code, Finding};
use plycheck_pgn::internal::FindingExt;

/// Something that is wrong with an event, one of its games or one of its files.
#[derive(Clone, Debug)]
pub struct EventFinding {
    /// Its code, severity and message; where there is a `file`, also its place.
    pub finding: Finding,
    /// The file, if it has one place.
    pub file: Option<String>,
    /// The games that it is about, as indices into [`Tournament::games`](super::Tournament::games).
    pub games: Vec<usize>,
    /// The player that it is about, as an index into [`Tournament::players`](super::Tournament::players).
    pub player: Option<usize>,
}

impl EventFinding {
    pub(crate) fn across(code: Code, games: Vec<usize>, message: String) -> EventFinding {
        let finding = Finding::new(code, Default::default(), message);
        EventFinding { finding, file: None, games, player: None }
    }
}
