//! The rules, for one position at a time.

use plycheck::{Color, Game, Move, NodeId, Piece, Position, Role, Square, Variant};
use plycheck_book::polyglot_key;
use plycheck_chess::notation::Fen;
use plycheck_chess::{Bitboard, attacks};
use plycheck_export::table::legal_mask;
use plycheck_pgn::replay::{Laws, Line};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyList, PyString};

use crate::diagram::{DiagramOptions, as_text};
use crate::errors::{bad_value, parsed};
use crate::history::{History, read_move};
use crate::values::value;

/// A position, which never changes: `play` returns the next. `Position()` is the start, and
/// `Position(fen)` any other. It remembers the moves that the draw rules need. Two are equal if the
/// Laws count them as a repetition.
#[pyclass(frozen, name = "Position", module = "plycheck")]
pub struct PyPosition(pub History);

impl PyPosition {
    fn now(&self) -> &Position {
        &self.0.end
    }
}

fn names(squares: impl IntoIterator<Item = Square>) -> Vec<String> {
    squares.into_iter().map(|square| square.to_string()).collect()
}

fn piece_of(letter: char) -> PyResult<Piece> {
    let mut pieces =
        Color::ALL.into_iter().flat_map(|color| Role::ALL.map(|role| Piece { color, role }));
    pieces
        .find(|piece| piece.letter() == letter)
        .ok_or_else(|| bad_value("a piece is one of KQRBNP, or of kqrbnp for Black"))
}

#[pymethods]
impl PyPosition {
    #[new]
    #[pyo3(signature = (fen=None, *, chess960=None, variant=None))]
    fn new(
        fen: Option<&str>,
        chess960: Option<bool>,
        variant: Option<&str>,
    ) -> PyResult<PyPosition> {
        let (chess960, variant) = match variant {
            Some(name) if name.eq_ignore_ascii_case("chess960") => (Some(true), None),
            _ => (chess960, variant.map(parsed::<Variant>).transpose()?),
        };
        let start = || Position::start_of(variant.unwrap_or(Variant::Standard)).fen();
        let fen = fen.map_or_else(start, str::to_owned);
        let found =
            variant.map_or_else(|| fen.parse(), |variant| Position::from_fen(&fen, variant));
        let position = found.and_then(|found| match chess960 {
            Some(is_960) => {
                Fen::parse_as(fen.as_bytes(), found.variant(), is_960).map(|it| it.position)
            }
            None => Ok(found),
        });
        Ok(PyPosition(History::new(position.map_err(|error| bad_value(error.sentence()))?)))
    }

    /// The start of Chess960 with this number, from 0 to 959.
    #[staticmethod]
    fn from_chess960(number: i64) -> PyResult<PyPosition> {
        let start = number.try_into().ok().and_then(Position::chess960);
        Ok(PyPosition(History::new(
            start.ok_or_else(|| bad_value("the starts of Chess960 are 0 to 959"))?,
        )))
    }

    /// Its FEN.
    #[getter]
    fn fen(&self) -> String {
        self.now().fen()
    }

    /// Its FEN without the counters.
    #[getter]
    fn epd(&self) -> String {
        self.now().epd()
    }

    /// Its Polyglot key as in the column `key`: 16 hexadecimal digits, or None in a variant.
    #[getter]
    fn key(&self) -> Option<String> {
        polyglot_key(self.now()).map(|key| format!("{key:016x}"))
    }

    /// "standard", "crazyhouse", "atomic" and so on.
    #[getter]
    fn variant(&self) -> &'static str {
        self.now().variant().name()
    }

    /// Whether it castles as in Chess960.
    #[getter]
    fn is_chess960(&self) -> bool {
        self.now().is_chess960()
    }

    /// "white" or "black".
    #[getter]
    fn turn(&self) -> &'static str {
        self.now().turn().name()
    }

    /// The number of the move that is due, from 1.
    #[getter]
    fn move_number(&self) -> u32 {
        self.now().move_number()
    }

    /// Half-moves since the last capture or pawn move.
    #[getter]
    fn halfmove_clock(&self) -> u32 {
        self.now().halfmove_clock()
    }

    /// The square of a legal capture en passant, or None.
    #[getter]
    fn en_passant(&self) -> Option<String> {
        self.now().en_passant().map(|square| square.to_string())
    }

    /// The squares of the rooks that may still castle.
    #[getter]
    fn castling_rights(&self) -> Vec<String> {
        names(self.now().castling_rooks())
    }

    /// 64 bytes from a1 to h8, as in the column `board`.
    #[getter]
    fn board(&self) -> [u8; 64] {
        self.now().board_codes()
    }

    /// 512 bytes with a bit for each legal move, as in the column `legal`.
    #[getter]
    fn legal(&self) -> [u8; 512] {
        legal_mask(self.now())
    }

    /// The FEN letter on each square that has a piece.
    fn pieces<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let standing =
            |square: Square| Some((square.to_string(), self.now().piece_at(square)?.letter()));
        self.now().occupied().filter_map(standing).into_py_dict(py)
    }

    /// The FEN letter of the piece on a square such as "e4", or None.
    fn piece_at(&self, square: &str) -> PyResult<Option<char>> {
        Ok(self.now().piece_at(parsed(square)?).map(Piece::letter))
    }

    /// The squares of the pieces with a FEN letter, from a1 to h8.
    fn squares_of(&self, piece: char) -> PyResult<Vec<String>> {
        Ok(names(self.now().squares_of(piece_of(piece)?)))
    }

    /// The squares of a side's pieces that attack a square, pinned or not.
    fn attackers(&self, square: &str, side: &str) -> PyResult<Vec<String>> {
        Ok(names(self.now().attackers_of(parsed(square)?, parsed(side)?)))
    }

    /// The squares that the piece on a square attacks or defends.
    fn attacks(&self, square: &str) -> PyResult<Vec<String>> {
        let (square, occupied) = (parsed(square)?, self.now().occupied());
        let reach = |Piece { color, role }| attacks::of(role, color, square, occupied);
        Ok(names(self.now().piece_at(square).map_or(Bitboard::EMPTY, reach)))
    }

    /// The square of the piece that pins the one on a square to its king, or None.
    fn pinned_by(&self, square: &str) -> PyResult<Option<String>> {
        let (square, position): (Square, _) = (parsed(square)?, self.now());
        let pinner = position.piece_at(square).and_then(|Piece { color, .. }| {
            let king = position.pieces(color, Role::King).first()?;
            let mut sliders = position.sliders_aimed_at(king) & position.by_color(!color);
            sliders.find(|&it| attacks::between(king, it) & position.occupied() == square.bit())
        });
        Ok(pinner.map(|square| square.to_string()))
    }

    /// The pieces that a side can drop in Crazyhouse, such as "QPP".
    fn pocket(&self, side: &str) -> PyResult<String> {
        let held = self.now().pocket(parsed(side)?).contents();
        Ok(held
            .flat_map(|(role, count)| std::iter::repeat_n(role.letter(), count as usize))
            .collect())
    }

    /// How many checks a side has given in Three-check.
    fn checks_given(&self, side: &str) -> PyResult<u8> {
        Ok(self.now().checks_given(parsed(side)?))
    }

    /// Whether the side to move is in check.
    #[getter]
    fn is_check(&self) -> bool {
        self.now().is_check()
    }

    /// Whether the side to move is mated.
    #[getter]
    fn is_checkmate(&self) -> bool {
        self.now().is_checkmate()
    }

    /// Whether the side to move has no move and is not in check.
    #[getter]
    fn is_stalemate(&self) -> bool {
        self.now().is_stalemate()
    }

    /// How the game ends here without a claim, or None if it goes on.
    #[getter]
    fn outcome<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let Some(ending) = self.0.line().ending(Laws::on(None)) else { return Ok(None) };
        let result = ending.outcome(self.now().turn());
        value(py, "Outcome", (result.as_str(), ending.name(), result.winner().map(Color::name)))
            .map(Some)
    }

    /// The draws that the side to move can claim.
    fn draw_claims<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let claims = self.0.line().claims(Laws::on(None)).into_iter();
        let san = |mv| self.now().san(mv);
        claims
            .map(|claim| value(py, "DrawClaim", (claim.rule.name(), claim.declared.map(san))))
            .collect()
    }

    /// Whether it is proved that a side can never win, by any series of legal moves.
    fn cannot_mate(&self, side: &str) -> PyResult<bool> {
        Ok(plycheck::cannot_mate(self.now(), parsed(side)?))
    }

    /// Every legal move, in SAN or in UCI.
    #[pyo3(signature = (*, uci=false))]
    fn legal_moves<'py>(&self, py: Python<'py>, uci: bool) -> PyResult<Bound<'py, PyList>> {
        let (position, mut text) = (self.now(), String::new());
        let spelled = |mv| {
            text.clear();
            match uci {
                true => position.push_uci(mv, &mut text),
                false => position.push_san(mv, &position.after(mv), &mut text),
            }
            PyString::new(py, &text)
        };
        PyList::new(py, position.legal_moves().into_iter().map(spelled))
    }

    /// The position after a move in SAN, UCI or any other usual form; "--" passes. Raises MoveError.
    fn play(&self, py: Python<'_>, r#move: &str) -> PyResult<PyPosition> {
        Ok(PyPosition(self.0.after(read_move(py, self.now(), r#move)?)))
    }

    /// A move in SAN. Raises MoveError.
    fn san(&self, py: Python<'_>, r#move: &str) -> PyResult<String> {
        Ok(self.now().san(read_move(py, self.now(), r#move)?))
    }

    /// A move in UCI. Raises MoveError.
    fn uci(&self, py: Python<'_>, r#move: &str) -> PyResult<String> {
        Ok(self.now().uci(read_move(py, self.now(), r#move)?))
    }

    /// A move's squares, its pieces and its kind. Raises MoveError.
    fn describe<'py>(&self, py: Python<'py>, r#move: &str) -> PyResult<Bound<'py, PyAny>> {
        let (position, mv) = (self.now(), read_move(py, self.now(), r#move)?);
        if mv.is_null() {
            return Err(bad_value("a null move has no squares"));
        }
        let letter = |role| Piece { color: position.turn(), role }.letter();
        let victim = Piece {
            color: !position.turn(),
            role: position.role_at(mv.to()).unwrap_or(Role::Pawn),
        };
        let (from, to) = ((!mv.is_drop()).then(|| mv.from().to_string()), mv.to().to_string());
        let (captured, promotion) =
            (mv.is_capture().then(|| victim.letter()), mv.promotion().map(letter));
        let (san, uci, piece) = (position.san(mv), position.uci(mv), letter(mv.role()));
        value(
            py,
            "Move",
            (san, uci, from, to, piece, captured, promotion, mv.is_castling(), mv.is_en_passant()),
        )
    }

    /// Moves one after another, in SAN with their numbers. Raises MoveError.
    fn numbered(&self, py: Python<'_>, moves: Vec<String>) -> PyResult<String> {
        let mut line = Line::new(*self.now(), []);
        moves.iter().try_for_each(|text| read_move(py, &line.end, text).map(|mv| line.push(mv)))?;
        Ok(self.now().numbered_line(line.moves()))
    }

    /// Why a move cannot be played, in words, or None if it can.
    fn why_illegal(&self, py: Python<'_>, r#move: &str) -> Option<String> {
        let refusal = self.now().parse_move(r#move).err()?;
        read_move(py, self.now(), r#move).is_err().then(|| refusal.to_string())
    }

    /// A diagram, with arrows such as "e2e4" and rings such as "d5"; "Rd5" is red.
    #[pyo3(signature = (*, flip=false, marks=Vec::new()))]
    fn svg(&self, flip: bool, marks: Vec<String>) -> PyResult<String> {
        let mut game = Game::new(self.0.start);
        let follow = |node: NodeId, &mv: &Move| game.follow(node, mv);
        let end = self.0.moves.iter().fold(Game::START, follow);
        DiagramOptions { flip, marks }.svg(game, end)
    }

    fn _repr_svg_(&self) -> PyResult<String> {
        self.svg(false, Vec::new())
    }

    fn __eq__(&self, other: &PyPosition) -> bool {
        self.now().repeats(other.now())
    }

    fn __hash__(&self) -> u64 {
        self.now().key().0
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, PickledPosition)> {
        let History { start, moves, .. } = &self.0;
        let moves = moves.iter().map(|&mv| start.uci(mv)).collect();
        let restore = py.import("plycheck._values")?.getattr("restore_position")?;
        Ok((restore, (start.fen(), start.is_chess960(), start.variant().name(), moves)))
    }

    fn __str__(&self) -> String {
        as_text(self.now())
    }

    fn __repr__(&self) -> String {
        let chess960 = if self.is_chess960() { ", chess960=True" } else { "" };
        let variant = self.now().is_variant().then(|| format!(", variant={:?}", self.variant()));
        format!("Position({:?}{chess960}{})", self.fen(), variant.unwrap_or_default())
    }
}

type PickledPosition = (String, bool, &'static str, Vec<String>);
