//! What a report says.

use plycheck_pgn::finding::{Code, Finding};
use plycheck_pgn::internal::FindingExt;

use crate::encounter::{Encounter, RoundResult};
use crate::entrant::Entrant;
use crate::points::{Points, Scoring};
use crate::system::PairingSystem;
use crate::tiebreak::TeamScore;

/// A tournament as its pairing program reports it to FIDE.
#[derive(Clone, Debug, Default)]
pub struct TournamentReport {
    /// The name of its file.
    pub(crate) file: String,
    pub(crate) name: Option<String>,
    /// A number like 20240309.
    pub(crate) first_day: Option<u32>,
    pub(crate) last_day: Option<u32>,
    pub(crate) system: Option<PairingSystem>,
    pub(crate) planned_rounds: Option<u32>,
    /// The line's number and its codes. They are read only if no others are asked for.
    pub(crate) tie_breaks: Option<(u64, String)>,
    pub(crate) scoring: Scoring,
    pub(crate) players: Vec<Entrant>,
    /// For each player, one for each round.
    pub(crate) encounters: Vec<Vec<Encounter>>,
    pub(crate) teams: TeamRecords,
    /// The lines that are written back as they are.
    pub(crate) kept_lines: Vec<String>,
    pub(crate) findings: Vec<Finding>,
}

/// What a report says of teams, beyond who plays for them.
#[derive(Clone, Debug, Default)]
pub(crate) struct TeamRecords {
    /// Each team's start number and name.
    pub entries: Vec<(u32, String)>,
    pub scoring: Option<Scoring>,
    pub ranked_by: Option<TeamScore>,
    /// The game points for the bye that the pairing gives.
    pub bye_points: Option<Points>,
    pub unplayed: Vec<UnplayedMatch>,
}

/// A team's bye or forfeit. The teams are indices into the entries.
#[derive(Clone, Copy, Debug)]
pub(crate) struct UnplayedMatch {
    pub round: u32,
    pub team: usize,
    pub opponent: Option<usize>,
    pub result: RoundResult,
}

impl TournamentReport {
    pub(super) fn warn(&mut self, line: u64, message: String) {
        let mut finding = Finding::new(Code::InconsistentReport, Default::default(), message);
        (finding.line, finding.column) = (line, 1);
        self.findings.push(finding);
    }
}
