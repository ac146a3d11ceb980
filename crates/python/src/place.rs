//! The position that an engine, a book, a tablebase or the explorer is asked about.

use plycheck::Position;
use plycheck_pgn::replay::Line;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::errors::bad_value;
use crate::game::PyGame;
use crate::node::PyNode;
use crate::position::PyPosition;

/// The known moves that lead to a position, a node, the end of a game, or a FEN.
pub fn line_to(place: &Bound<'_, PyAny>) -> PyResult<Line> {
    if let Ok(position) = place.cast::<PyPosition>() {
        Ok(position.get().0.line())
    } else if let Ok(node) = place.cast::<PyNode>() {
        node.get().line(place.py())
    } else if place.is_instance_of::<PyGame>() {
        line_to(&place.getattr("end")?)
    } else if let Ok(fen) = place.extract::<String>() {
        Ok(Line::new(fen.parse::<Position>().map_err(|error| bad_value(error.sentence()))?, []))
    } else {
        let given = place.get_type().name()?;
        Err(PyTypeError::new_err(format!(
            "a Position, a Node, a Game or a FEN is needed, not {given}"
        )))
    }
}
