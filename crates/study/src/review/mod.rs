//! Judging moves with an engine: in one game, written into its PGN, or across a player's games.
//!
//! The engines evaluate each position, and what they learn late in a game is carried back to the
//! positions before it. A move's verdict follows from the evaluations on either side of it.

mod accuracy;
mod annotate;
mod blunders;
mod endings;
mod game;
mod marks;
mod player;
mod player_games;
mod position_eval;
mod verdict;

pub use annotate::{Annotated, Annotator};
pub(crate) use blunders::find_answers;
pub use game::{ClaimReview, GameReview, MoveReview};
pub use player::{BadMove, Performance, PlayerReview, TIME_LEFT};
pub use player_games::{PlayerReport, PlayerReviewer};
pub(crate) use position_eval::PositionEval;
pub use verdict::{Consequence, Grade, MoveVerdict};
