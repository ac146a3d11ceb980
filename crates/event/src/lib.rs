//! A tournament as a whole: its players and standings, and what is wrong across its games.
//!
//! Workers check each game and boil it down to an [`EventGame`]. Without a report, the names are
//! sorted into players (`roster`), copies of a game are set aside (`pairings`), and the rounds are
//! held against each other for what is missing (`coverage`). With a [`TournamentReport`], its
//! players and results count, and the games are held against it (`entry_list`, `reconcile`).
//!
//! Either way each player then has a row of [`Encounter`]s. All else is worked out from those rows:
//! the `system`, the `teams`' own rows, each `tiebreak` and the `standings`.

pub mod watch;

mod checks;
mod coverage;
mod encounter;
mod entrant;
mod entry_list;
mod event_names;
mod fill_tags;
mod finding;
mod game;
mod json;
mod match_statistics;
mod names;
mod options;
mod pairings;
mod points;
mod rating;
mod read;
mod reconcile;
mod report;
mod report_file;
mod results;
mod roster;
mod special_points;
mod standings;
mod swiss;
mod system;
mod teams;
mod tiebreak;
mod tournament;
mod write_report;

#[cfg(test)]
mod tests;

pub use encounter::{Encounter, RoundResult};
pub use entrant::Entrant;
pub use finding::EventFinding;
pub use game::{EventGame, EventSeat, GameScore};
pub use json::EventJson;
pub use match_statistics::MatchStatistics;
pub use options::{EventError, EventOptions};
pub use plycheck_query::matching::RoundLabel;
pub use points::Points;
pub use rating::RatingFigures;
pub use report::{ReportError, ReportErrorKind, TournamentReport};
pub use report_file::{ReportFileError, take_report};
pub use results::Pairing;
pub use standings::StandingsLine;
pub use system::{Match, PairingSystem};
pub use teams::{Team, TeamStandings};
pub use tiebreak::{Term, TermBasis, TieBreak, TieBreakError, TieBreakRules, TieBreakValue};
pub use tournament::{PlayerFigures, TieBreakSource, Tournament};
pub use write_report::WriteReportError;
