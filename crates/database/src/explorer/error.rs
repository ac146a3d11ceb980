//! Why the explorer has no answer.

use plycheck_chess::notation::list;
use plycheck_pgn::grammar::printable;

use crate::error::{DatabaseError, IndexError};
use plycheck_query::matching::Player;

/// Why the explorer has no answer.
#[derive(Debug, thiserror::Error)]
pub enum ExplorerError {
    /// Its database cannot be read.
    #[error(transparent)]
    Database(#[from] DatabaseError),
    /// Its PGN files cannot be indexed.
    #[error(transparent)]
    Index(#[from] IndexError),
    /// It has only the named lines.
    #[error("this needs games: a database or a PGN file")]
    NoGames,
    /// Its PGN files hold nothing that it can count.
    #[error("there is no valid game to explore")]
    NoValidGame,
    /// No game has the player who was asked for.
    #[error("no player is called {player}{}", offer(.near))]
    UnknownPlayer {
        /// The name that was asked for.
        player: Player,
        /// Some that are like it.
        near: Vec<String>,
    },
}

fn offer(names: &[String]) -> String {
    let quoted = names.iter().map(|name| format!("`{}`", printable(name)));
    if names.is_empty() { String::new() } else { format!("; did you mean {}?", list(quoted, "or")) }
}
