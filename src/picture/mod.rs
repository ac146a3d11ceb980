//! Boards to look at: diagrams, animations and a page to share.

use std::io;

use crate::chess::Color;
use crate::game::{Game, NodeId};
use crate::reader::Record;

/// The most games that one page holds.
pub(crate) const MOST_GAMES: usize = 500;

/// The position at `node`, with `side` at the bottom.
pub(crate) fn svg(_game: &Game, _node: NodeId, _side: Color) -> String {
    String::new()
}

/// The main line as an animation.
pub(crate) fn gif(_game: &Game, _side: Color) -> io::Result<Vec<u8>> {
    Err(io::Error::other("animations are not available yet"))
}

/// One self-contained page that shows these games and their findings.
pub(crate) fn html(_title: &str, _records: &[Record], _side: Color) -> io::Result<String> {
    Err(io::Error::other("pages are not available yet"))
}
