//! Boards to look at: diagrams, animations and a page to share.
//!
//! All of them draw a [`highlights::Highlights`] with the pieces in `assets/pieces.svg`. The pages get their
//! positions ready-made, so their scripts know no rules.

mod animation;
mod diagram;
pub(crate) mod game_data;
mod glyphs;
pub(crate) mod highlights;
pub(crate) mod holdings;
mod lettering;
pub(crate) mod page;
mod report;
mod worksheet;

use plycheck_chess::Color;
use plycheck_chess::notation::count;
use plycheck_export::{PageContent, PainterError, Picture};

const PIECES: &str = include_str!("../../assets/pieces.svg");

/// Why a picture was not drawn.
#[derive(Debug, thiserror::Error)]
enum PictureError {
    #[error(
        "the game has {}, and an animation shows at most {}; an HTML page shows a game of any length",
        count(*.0, "half-move"),
        animation::MOST_PLIES
    )]
    LongAnimation(usize),
    #[error(
        "a page holds at most {} and {}, and there are {} and {}",
        count(PageContent::MOST_GAMES, "game"),
        count(PageContent::MOST_PLIES, "half-move"),
        count(*.games, ""),
        count(*.plies, "")
    )]
    LongPage { games: usize, plies: usize },
    #[error("cannot draw the animation: {0}")]
    Gif(#[from] gif::EncodingError),
    #[error("cannot draw the animation: {0}")]
    Svg(#[from] resvg::usvg::Error),
    #[error("there is no room for the picture")]
    Canvas,
    #[error("cannot write the page's data: {0}")]
    Json(#[from] serde_json::Error),
}

/// Draws a picture with `side` at the bottom. This is the painter that `export` is given.
pub fn paint(picture: Picture<'_>, side: Color) -> Result<Vec<u8>, PainterError> {
    Ok(match picture {
        Picture::Diagram(game, node) => diagram::svg(game, node, side).into_bytes(),
        Picture::Animation(game) => animation::gif(game, side)?,
        Picture::Worksheet(content) => worksheet::html(content).into_bytes(),
        Picture::Page(content) => report::html(content, side)?.into_bytes(),
    })
}

/// `text` as the content of an HTML or XML element, less the characters that XML forbids.
pub(crate) fn escape(text: &str) -> String {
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
