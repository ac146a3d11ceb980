//! The rules, for one position at a time.

use plycheck::{Move, Position, Square, Variant};
use pyo3::prelude::*;
use std::collections::HashMap;

use crate::errors::{MoveError, bad_value};

/// A position, which never changes: `play` returns the next. `Position()` is the start, and
/// `Position(fen)` any other; `variant="atomic"` and the like give it other rules. Two are equal if the Laws count them as a repetition.
#[pyclass(frozen, name = "Position", module = "plycheck")]
pub struct PyPosition(pub Position);

impl PyPosition {
    /// With Chess960 rights as the rooks' files, since `KQkq` would be read as standard chess.
    fn exact_fen(&self) -> String {
        let (fen, rooks) = (self.0.fen(), self.0.castling_rooks());
        let letter = |rook: Square| match rook.rank().digit() {
            '1' => rook.file().letter().to_ascii_uppercase(),
            _ => rook.file().letter(),
        };
        let rights: String = rooks.into_iter().map(letter).collect();
        let mut fields: Vec<&str> = fen.split(' ').collect();
        if self.0.is_chess960() && !rights.is_empty() {
            fields[2] = &rights;
        }
        fields.join(" ")
    }

    fn read(&self, py: Python<'_>, text: &str) -> PyResult<Move> {
        self.0.parse_move(text).or_else(|cause| {
            let is_move = cause.reason().is_some() || !cause.candidates().is_empty();
            let error =
                MoveError::new_err(if is_move { cause.sentence(text) } else { cause.to_string() });
            error.value(py).setattr("reason", cause.reason().map(|reason| reason.name()))?;
            Err(error)
        })
    }
}

#[pymethods]
impl PyPosition {
    #[new]
    #[pyo3(signature = (fen=None, *, variant=None))]
    fn new(fen: Option<&str>, variant: Option<&str>) -> PyResult<PyPosition> {
        let variant = variant.map(str::parse::<Variant>).transpose().map_err(bad_value)?;
        let position = match (fen, variant) {
            (None, variant) => Ok(Position::start_of(variant.unwrap_or_default())),
            (Some(fen), None) => fen.parse(),
            (Some(fen), Some(variant)) => Position::from_fen(fen, variant),
        };
        Ok(PyPosition(position.map_err(|error| bad_value(error.sentence()))?))
    }

    /// "standard", which Chess960 is too, or a name such as "three-check".
    #[getter]
    fn variant(&self) -> &'static str {
        self.0.variant().name()
    }

    /// Its FEN.
    #[getter]
    fn fen(&self) -> String {
        self.0.fen()
    }

    /// "white" or "black".
    #[getter]
    fn turn(&self) -> &'static str {
        self.0.turn().name()
    }

    /// 64 bytes from a1 to h8, as in the column `board`.
    #[getter]
    fn board(&self) -> [u8; 64] {
        self.0.board_codes()
    }

    /// Whether the side to move is in check.
    #[getter]
    fn is_check(&self) -> bool {
        self.0.is_check()
    }

    /// Whether the side to move is mated.
    #[getter]
    fn is_checkmate(&self) -> bool {
        self.0.is_checkmate()
    }

    /// Whether the side to move has no move and is not in check.
    #[getter]
    fn is_stalemate(&self) -> bool {
        self.0.is_stalemate()
    }

    /// The FEN letter of the piece on a square such as "e4", or None.
    fn piece_at(&self, square: &str) -> PyResult<Option<char>> {
        let square: Square = square.parse().map_err(bad_value)?;
        Ok(self.0.piece_at(square).map(|piece| piece.letter()))
    }

    /// Every legal move, in SAN.
    fn legal_moves(&self) -> Vec<String> {
        self.0.legal_moves().into_iter().map(|mv| self.0.san(mv)).collect()
    }

    /// The position after a move in SAN, UCI or any other usual form. Raises MoveError.
    fn play(&self, py: Python<'_>, r#move: &str) -> PyResult<PyPosition> {
        Ok(PyPosition(self.0.after(self.read(py, r#move)?)))
    }

    /// A move in SAN. Raises MoveError.
    fn san(&self, py: Python<'_>, r#move: &str) -> PyResult<String> {
        Ok(self.0.san(self.read(py, r#move)?))
    }

    /// A move in UCI. Raises MoveError.
    fn uci(&self, py: Python<'_>, r#move: &str) -> PyResult<String> {
        Ok(self.0.uci(self.read(py, r#move)?))
    }

    /// Why a move cannot be played, in words, or None if it can.
    fn why_illegal(&self, r#move: &str) -> Option<String> {
        self.0.parse_move(r#move).err().map(|cause| cause.to_string())
    }

    fn __eq__(&self, other: &PyPosition) -> bool {
        self.0.repeats(&other.0)
    }

    fn __hash__(&self) -> u64 {
        self.0.key().0
    }

    fn __getnewargs_ex__(&self) -> ((String,), HashMap<&'static str, &'static str>) {
        ((self.exact_fen(),), HashMap::from([("variant", self.variant())]))
    }

    fn __repr__(&self) -> String {
        let variant = self.0.is_variant().then(|| format!(", variant={:?}", self.variant()));
        format!("Position({:?}{})", self.exact_fen(), variant.unwrap_or_default())
    }
}
