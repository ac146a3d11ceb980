//! Boards to look at: diagrams, animations and a page to share.
//!
//! All of them draw a [`frame::Frame`] with the pieces in `assets/pieces.svg`. The pages get their
//! positions ready-made, so their scripts know no rules.

mod animation;
mod diagram;
mod frame;
mod lettering;
pub(crate) mod page;
mod report;
pub(crate) mod score;

pub(crate) use animation::gif;
pub(crate) use diagram::svg;
pub(crate) use report::{MOST_GAMES, html};

const PIECES: &str = include_str!("../../assets/pieces.svg");

/// `text` as the content of an HTML or XML element, less the characters that XML forbids.
fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            ..' ' | '\u{fffe}' | '\u{ffff}' => escaped.push(' '),
            _ => escaped.push(letter),
        }
    }
    escaped
}
