//! FIDE's tournament report: the lines of TRF-16, and the later records for points, tie-breaks and teams.
//!
//! Each line starts with the code of its record, and has its fields in fixed columns.

mod data;
mod date;
mod line;
mod player_line;
mod read;
mod scoring;
mod special_lines;
mod team_lines;

pub(crate) use data::TeamRecords;
pub use data::TournamentReport;
pub use line::{ReportError, ReportErrorKind};
pub(crate) use player_line::{NAME_WIDTH, result_code};
pub(crate) use team_lines::TEAM_WIDTH;
