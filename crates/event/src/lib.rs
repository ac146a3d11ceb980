//! A tournament as a whole: its players and standings, and what is wrong across its games.
//!
//! Workers check each game and boil it down to an [`EventGame`]. Then the names are sorted into
//! players (`roster`), copies of a game are set aside (`pairings`), the points are added up
//! (`standings`), and the rounds are held against each other for what is missing (`coverage`).

pub mod watch;

mod checks;
mod coverage;
mod finding;
mod game;
mod pairings;
mod points;
mod read;
mod roster;
mod standings;
mod tournament;

#[cfg(test)]
mod tests;

pub use coverage::PairingSystem;
pub use finding::EventFinding;
pub use game::{EventGame, EventSeat, GameScore};
pub use plycheck_query::matching::RoundLabel;
pub use points::Points;
pub use read::TooManyGamesError;
pub use roster::Entrant;
pub use standings::{Encounter, StandingsLine};
pub use tournament::Tournament;
