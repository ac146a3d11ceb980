//! Matching what users type, names and ranges, against what games say.

mod player;
mod range;
mod round;
mod text;

pub use player::Player;
pub(crate) use player::surname;
pub use range::{Range, RangeError};
pub use round::RoundLabel;
pub use text::fold;
