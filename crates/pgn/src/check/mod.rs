//! The checks: each file turns what the replay saw into findings of one kind.

mod claims;
mod clocks;
#[cfg(feature = "cross-check")]
mod cross;
mod moves;
mod notation;
mod operations;
mod replayed;
mod result;
mod syntax;
mod tags;
mod verifier;

pub use clocks::GameClocks;
#[cfg(feature = "cross-check")]
pub use cross::cross_check;
pub use syntax::likely_cause;
pub use verifier::Verifier;

pub use crate::options::{OptionSpelling, Options};
pub use crate::report::{Report, Status};
