//! How likely a move is to be played (`moves`), and to be written as some cell (`slips`).
//!
//! Both are sums of weights, which `examples/fit` learns from real games and scoresheets and writes
//! to `weights.txt` and `openings.txt`.

mod cell;
pub mod moves;
pub mod slips;
mod weights;

pub use cell::Cell;
pub(crate) use cell::{Parts, Spelling};
pub use weights::{Feature, Model, Table, tables};

/// How unlikely something is: minus the natural logarithm of its probability. Costs add up.
pub type Cost = f32;

/// The cost of one or the other of two things that exclude each other.
pub(crate) fn either(a: Cost, b: Cost) -> Cost {
    if a.max(b).is_finite() { a.min(b) - (-(a - b).abs()).exp().ln_1p() } else { a.min(b) }
}
