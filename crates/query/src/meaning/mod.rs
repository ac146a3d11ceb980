//! From a query's syntax to its condition: which words exist, what they take, and where they belong.

mod game;
mod interpreter;
mod moves;
mod position;

pub(crate) use game::{condition, field_value, finding_code};
pub(crate) use moves::move_condition;
