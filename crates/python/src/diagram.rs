//! A board to look at, in a notebook or a terminal.

use plycheck::{Color, File, Game, NodeId, Position, Rank, Square};
use plycheck_export::Picture;
use pyo3::prelude::*;

use crate::errors::bad_value;

pub struct DiagramOptions {
    pub flip: bool,
    /// Arrows and rings as `[%cal]` and `[%csl]` have them, but green if they name no colour.
    pub marks: Vec<String>,
}

impl DiagramOptions {
    pub fn svg(self, mut game: Game, node: NodeId) -> PyResult<String> {
        for mark in &self.marks {
            let squares = mark.strip_prefix(['G', 'R', 'B', 'Y']).unwrap_or(mark);
            let is_square =
                |name: &[u8]| str::from_utf8(name).is_ok_and(|it| it.parse::<Square>().is_ok());
            if !matches!(squares.len(), 2 | 4) || !squares.as_bytes().chunks(2).all(is_square) {
                return Err(bad_value(format_args!(
                    "`{mark}` is no mark, such as e2e4, d5 or Rd5"
                )));
            }
            let colour = if squares.len() == mark.len() { "G" } else { "" };
            game.add_comment(node, &format!("[%cal {colour}{mark}]"));
        }
        let side = if self.flip { Color::Black } else { Color::White };
        let drawn = plycheck_web::paint(Picture::Diagram(&game, node), side).map_err(bad_value)?;
        String::from_utf8(drawn).map_err(bad_value)
    }
}

/// Eight lines of FEN letters and dots, with White at the bottom.
pub fn as_text(position: &Position) -> String {
    let sign = |square| position.piece_at(square).map_or('.', |piece| piece.letter()).to_string();
    let row = |&rank| File::ALL.map(|file| sign(Square::new(file, rank))).join(" ");
    Vec::from_iter(Rank::ALL.iter().rev().map(row)).join("\n")
}
