//! Puzzles: mined from games or read from Lichess's table.
//!
//! A puzzle is a game that starts from a FEN. The comment before its first move is its task, and
//! its main line the solution.

mod confirm;
mod lichess;
mod mine;
mod only_moves;
mod puzzle;
mod run;
mod selection;
mod suite;
mod tactics;
mod themes;

pub use mine::{MinedPuzzle, PuzzleMiner};
pub use only_moves::ONLY_MOVE;
use puzzle::set_up;
pub use puzzle::{Puzzle, PuzzleFilter};
pub(crate) use puzzle::{SOURCE_TAGS, THEMES_TAG};
pub(crate) use run::each_table_row;
pub use run::{MiningReport, TableReport, copy_table, is_table};
pub use selection::spread_by_difficulty;
pub(crate) use suite::solved_test;
pub use themes::{MINED_THEMES, same_words};
