//! Writing games.
//!
//! Every format reads a [`FlatGame`]: a game laid out flat, in the order in which it is written.
//! A flat game is filled from a tree, or straight from the replay of a game that is one line of
//! legal moves, as nearly all games in a large file are. That way builds no tree and, once its
//! buffers have grown, allocates nothing for a move or a comment.

mod fill;
mod flat_game;
mod pgn;
mod short_text;
mod style;
mod wrap;

#[cfg(test)]
mod tests;

pub use flat_game::{AnnotatedToken, FlatGame, Ply, Token};
pub use short_text::ShortText;
pub use style::Style;
