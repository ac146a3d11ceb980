//! The tie-breaks of FIDE's regulation C.07. Article numbers here are those of that regulation.
//!
//! `code` reads their names. `scoretable` holds what they are worked out from, and `values` works
//! them out, each with its terms, so that the value and its explanation cannot differ. The direct
//! encounter (`direct`) alone depends on who is still tied.

mod code;
mod direct;
mod scoretable;
mod values;

pub(crate) use code::{TeamScore, TieBreakKind};
pub use code::{TieBreak, TieBreakError};
pub(crate) use scoretable::{Scores, Scoretable};
pub use scoretable::{Term, TermBasis, TieBreakRules, TieBreakValue};
pub(crate) use values::values;
