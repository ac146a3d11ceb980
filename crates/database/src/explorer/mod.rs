//! The explorer: what has been played in a position, and in which games.

mod error;
mod exploration;
mod json;
mod lookup;

pub use crate::players::Spellings;
pub use crate::summary::GameTally;
pub use error::ExplorerError;
pub use exploration::{Continuation, Counted, Exploration, GameOrder, ListedGame, MoveOrder};
pub use json::{ExplorationJson, GameJson};
pub use lookup::{Explorer, GamesReaching};
