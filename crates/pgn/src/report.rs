//! What checking one game found.

use plycheck_chess::{Ending, Outcome, Position};

use crate::finding::{Code, Finding};
use crate::grammar::{Forfeit, Tag};

/// The verdict on a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Status {
    /// It has no error finding.
    #[default]
    Valid,
    /// It has an error finding.
    Invalid,
    /// It is of a variant whose rules are not known, and was not replayed.
    Skipped,
}

impl Status {
    /// `valid`, `invalid` or `skipped`.
    pub fn name(self) -> &'static str {
        ["valid", "invalid", "skipped"][self as usize]
    }
}

/// What checking one game found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The verdict.
    pub status: Status,
    /// The Result tag, else the closing marker.
    pub result: Outcome,
    /// How far the main line replayed, in half-moves.
    pub plies: u32,
    /// Where the main line stands then; `None` if it had no position to start from.
    pub final_position: Option<Position>,
    /// What holds in that position.
    pub ending: Option<Ending>,
    /// The findings, in the order of the text.
    pub findings: Vec<Finding>,
    pub(crate) tags: Vec<Tag>,
    /// Whether the main line replayed to its end.
    pub complete: bool,
    /// What its tags or comments say of a game that was not played.
    pub forfeit: Option<Forfeit>,
}

impl Report {
    /// Whether it has a finding of this kind.
    pub fn has(&self, code: Code) -> bool {
        self.findings.iter().any(|finding| finding.code == code)
    }

    /// The findings that make the game invalid.
    pub fn errors(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.is_error())
    }
}

/// What plycheck's own crates need of a [`Report`].
pub trait ReportExt {
    /// Where the game's tags stand in its text.
    fn tags(&self) -> &[Tag];
    /// Adds a finding that was made after the checks.
    fn add(&mut self, finding: Finding);
}

impl ReportExt for Report {
    #[inline]
    fn tags(&self) -> &[Tag] {
        &self.tags
    }

    fn add(&mut self, finding: Finding) {
        if finding.is_error() {
            self.status = Status::Invalid;
        }
        let at = self.findings.partition_point(|earlier| earlier.span.start <= finding.span.start);
        self.findings.insert(at, finding);
    }
}
