//! What a report says.

use std::collections::BTreeMap;

use plycheck_pgn::finding::Code;
use plycheck_pgn::grammar::EncodingGuess;

use crate::encounter::{Encounter, RoundResult};
use crate::entrant::Entrant;
use crate::finding::EventFinding;
use crate::points::{Points, Scoring};
use crate::special_points::SpecialPoints;
use crate::system::PairingSystem;
use crate::teams::Team;
use crate::tiebreak::TeamScore;

/// A tournament as its pairing program reports it to FIDE.
#[derive(Clone, Debug, Default)]
pub struct TournamentReport {
    /// The name of its file.
    pub(crate) file: String,
    /// What it was read as, if it is not Unicode and nobody said.
    pub(crate) guess: Option<EncodingGuess>,
    pub(crate) name: Option<String>,
    /// A number like 20240309.
    pub(crate) first_day: Option<u32>,
    pub(crate) last_day: Option<u32>,
    pub(crate) system: Option<PairingSystem>,
    pub(crate) planned_rounds: Option<u32>,
    /// The line's number and its codes. They are read only if no others are asked for.
    pub(crate) tie_breaks: Option<(u64, String)>,
    pub(crate) scoring: Scoring,
    pub(crate) special: SpecialPoints,
    pub(crate) players: Vec<Entrant>,
    /// For each player, one for each round.
    pub(crate) encounters: Vec<Vec<Encounter>>,
    pub(crate) teams: TeamRecords,
    /// The lines that are written back as they are.
    pub(crate) kept_lines: Vec<String>,
    pub(crate) findings: Vec<EventFinding>,
}

/// What a report says of teams, beyond who plays for them.
#[derive(Clone, Debug, Default)]
pub(crate) struct TeamRecords {
    /// Each team's start number and name.
    pub entries: Vec<(u32, String)>,
    /// Whether the event is said to be one of individuals.
    pub are_clubs: bool,
    /// For each team, its line's number, and the match points and game points that it states.
    pub totals: Vec<(u64, [Option<Points>; 2])>,
    /// Of the match points, and of the game points.
    pub special: [SpecialPoints; 2],
    /// By round and player, the board from 0, where a team left the order of its list.
    pub boards: BTreeMap<(Option<u32>, usize), usize>,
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

impl TeamRecords {
    pub(super) fn index(&self, number: u32) -> Option<usize> {
        self.entries.iter().position(|entry| entry.0 == number)
    }
}

impl TournamentReport {
    pub(super) fn warn(&mut self, line: u64, message: String) {
        self.findings.push(self.warning(line, message));
    }

    fn warning(&self, line: u64, message: String) -> EventFinding {
        let mut found = EventFinding::across(Code::InconsistentReport, Vec::new(), message);
        (found.finding.line, found.finding.column) = (line, 1);
        EventFinding { file: Some(self.file.clone()), ..found }
    }

    /// Holds the totals that the teams' lines state against those that have been worked out.
    pub(crate) fn check_teams(&self, teams: &[Team]) -> Vec<EventFinding> {
        let mut findings = Vec::new();
        for (at, score) in ["match points", "game points"].into_iter().enumerate() {
            let stated = self.teams.totals.iter().map(|&(line, totals)| (line, totals[at]));
            // Some programs leave all the totals at nought.
            let has_totals = stated.clone().any(|(_, total)| total > Some(Points::ZERO));
            for ((line, stated), team) in stated.zip(teams).filter(|_| has_totals) {
                let (name, total) = (&team.name, [team.match_points, team.game_points][at]);
                findings.extend(stated.filter(|&stated| stated != total).map(|stated| {
                    let fault =
                        format!("{name} has {stated} {score}, but the results give {total}");
                    self.warning(line, fault + ", and those count")
                }));
            }
        }
        findings
    }
}
