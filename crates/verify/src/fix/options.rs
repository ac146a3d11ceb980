//! What a run is asked to do.

use std::path::PathBuf;

/// A run of `fix`.
#[derive(Clone, Debug, Default)]
pub struct Fix {
    /// Where the games go. With none, the changes are only told, and there may be many inputs.
    pub output: Option<PathBuf>,
    /// Whether results are put right too.
    pub results: bool,
    /// Whether a game that replays is renumbered even where its numbers skip whole moves.
    pub closes_gaps: bool,
}
