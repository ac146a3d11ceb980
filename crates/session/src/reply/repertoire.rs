//! Replies about a repertoire.

use std::fmt::{self, Display};
use std::path::PathBuf;

use plycheck_chess::Color;
use plycheck_chess::notation::{count, list};

/// Something about a repertoire. It prints as a sentence. Moves are named with their numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RepertoireMessage {
    /// This file, or else all of the learner's, is this side's repertoire, and has so many positions.
    Opened(Option<PathBuf>, Color, usize),
    /// What it has in the position on the board.
    Prepared {
        /// Whether it has the position at all.
        is_reached: bool,
        /// Its moves there, each with its comment.
        moves: Vec<(String, Option<String>)>,
    },
    /// The line on the board has been added to this side's file, with so many half-moves that are
    /// new. With none, nothing has been written.
    Added(PathBuf, Color, usize),
    /// This file has lost this move and what followed it, so many half-moves in all.
    Removed(PathBuf, String, usize),
    /// This file has been put on the list of the learner's repertoires.
    Listed(PathBuf),
    /// It has been taken off.
    Unlisted(PathBuf),
    /// That list is empty.
    NoneListed,
    /// This move of that line now stands beside these others, in SAN.
    Conflict(String, Vec<String>),
}

impl Display for RepertoireMessage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            RepertoireMessage::Removed(path, label, plies) => {
                let plies = count(*plies, "half-move");
                write!(f, "Took {label} out of {}: {plies} in all.", path.display())
            }
            RepertoireMessage::Listed(path) => {
                write!(f, "{} is now one of your repertoires.", path.display())
            }
            RepertoireMessage::Unlisted(path) => {
                write!(
                    f,
                    "{} is no longer one of your repertoires; the file stays.",
                    path.display()
                )
            }
            RepertoireMessage::NoneListed => f.write_str("You have no repertoires."),
            RepertoireMessage::Opened(None, side, positions) => {
                write!(f, "Your repertoire for {side} has {}.", count(*positions, "position"))
            }
            RepertoireMessage::Opened(Some(path), side, positions) => {
                let positions = count(*positions, "position");
                write!(f, "{} is a repertoire for {side} with {positions}.", path.display())
            }
            RepertoireMessage::Prepared { is_reached: false, .. } => {
                write!(f, "It does not reach this position.")
            }
            RepertoireMessage::Prepared { moves, .. } if moves.is_empty() => {
                write!(f, "Its line ends here.")
            }
            RepertoireMessage::Prepared { moves, .. } => {
                let named = moves.iter().map(|(mv, comment)| match comment {
                    Some(comment) => format!("{mv} ({comment})"),
                    None => mv.clone(),
                });
                write!(f, "Here it has {}.", list(named, "and"))
            }
            RepertoireMessage::Added(path, _, 0) => {
                write!(f, "{} has this line already.", path.display())
            }
            RepertoireMessage::Added(path, side, new) => {
                write!(
                    f,
                    "Added the line to {}, for {side}: {}.",
                    path.display(),
                    count(*new, "new half-move")
                )
            }
            RepertoireMessage::Conflict(mv, others) => {
                write!(
                    f,
                    "Beside {mv} it also has {}; either counts in a drill.",
                    list(others, "and")
                )
            }
        }
    }
}
