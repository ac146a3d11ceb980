//! Matching what users type, names and ranges, against what games say.

mod player;
mod range;

pub use player::Player;
pub(crate) use player::surname;
pub use range::{Range, RangeError};

/// `text` for comparing: in lower case and without accents.
pub fn fold(text: &str) -> String {
    deunicode::deunicode(text).to_ascii_lowercase()
}
