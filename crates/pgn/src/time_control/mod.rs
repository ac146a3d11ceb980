//! The TimeControl tag: periods, move counts, increments and delays, and a game's speed.

mod clock_time;
mod control;
mod period;
mod speed;

pub use clock_time::ClockTime;
pub(crate) use clock_time::{Decimal, decimal};
pub use control::TimeControl;
pub use speed::Speed;
