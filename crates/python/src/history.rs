//! A position with the moves that repetitions are counted over, and reading the next ones.

use plycheck::{Game, Move, NodeId, Position};
use plycheck_chess::notation::Language;
use plycheck_pgn::check::OptionSpelling;
use plycheck_pgn::game::MovetextErrorKind;
use plycheck_pgn::internal::FromMovetext;
use plycheck_pgn::replay::Line;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::errors::bad_move;

/// The moves from the last one that cannot be undone, that one included.
#[derive(Clone)]
pub struct History {
    pub start: Position,
    pub moves: Vec<Move>,
    pub end: Position,
}

/// Whether nothing before the move that led to `position` can recur.
fn is_fresh(position: &Position) -> bool {
    position.halfmove_clock() == 0 && position.variant().has_irreversible_captures()
}

impl History {
    pub fn new(position: Position) -> History {
        History { start: position, moves: Vec::new(), end: position }
    }

    pub fn at(game: &Game, node: NodeId) -> History {
        let (mut moves, mut at) = (Vec::new(), node);
        while let Some((mv, parent)) = game.move_at(at).zip(game.parent(at)) {
            moves.push(mv);
            if is_fresh(game.position(std::mem::replace(&mut at, parent))) {
                break;
            }
        }
        moves.reverse();
        History { start: *game.position(at), moves, end: *game.position(node) }
    }

    pub fn after(&self, mv: Move) -> History {
        let end = self.end.after(mv);
        match is_fresh(&end) {
            true => History { start: self.end, moves: vec![mv], end },
            false => History { start: self.start, moves: [&self.moves[..], &[mv]].concat(), end },
        }
    }

    pub fn line(&self) -> Line {
        Line::new(self.start, self.moves.iter().copied())
    }
}

/// The legal move that `text` names, or a null move out of check.
pub fn read_move(py: Python<'_>, position: &Position, text: &str) -> PyResult<Move> {
    if matches!(text, "--" | "0000") && position.play(Move::NULL).is_some() {
        return Ok(Move::NULL);
    }
    position.parse_move(text).map_err(|cause| {
        let is_move = cause.reason().is_some() || !cause.candidates().is_empty();
        let message = if is_move { cause.sentence(text) } else { cause.to_string() };
        bad_move(py, message, cause.reason().map(|reason| reason.name()))
    })
}

/// The tree that movetext, or moves one by one, make from `start`.
pub fn read_movetext(start: Position, moves: &Bound<'_, PyAny>) -> PyResult<Game> {
    let movetext: String = match moves.is_instance_of::<PyString>() {
        true => moves.extract()?,
        false => PyString::new(moves.py(), " ").call_method1("join", (moves,))?.extract()?,
    };
    Game::from_moves(start, &movetext, Language::English).map_err(|error| {
        let reason = match &error.kind {
            MovetextErrorKind::Refused { written, position, .. } => {
                written.refusal(position).reason().map(|reason| reason.name())
            }
            _ => None,
        };
        let message = std::fmt::from_fn(|f| error.write(OptionSpelling::Keyword, f));
        bad_move(moves.py(), message.to_string(), reason)
    })
}
