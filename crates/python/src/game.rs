//! A game: its tags, its verdict and its main line. Its tree is reached through its nodes.

use std::hash::{DefaultHasher, Hash, Hasher};

use plycheck::{Game, Move, Options, Outcome, Position, Variant};
use plycheck_export::TagEditError;
use plycheck_pgn::check::{OptionSpelling, Verifier};
use plycheck_pgn::game::read_game;
use plycheck_pgn::grammar::Place;
use plycheck_pgn::internal::RecordExt;
use plycheck_query::openings;
use plycheck_verify::FindingJson;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyType};

use crate::errors::{bad_value, parsed};
use crate::game_state::{GameState, SharedGame};
use crate::history::{History, read_movetext};
use crate::node::PyNode;
use crate::position::PyPosition;
use crate::values::{as_in_json, value};

/// Where a game was read.
#[derive(Clone, Default, FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
pub struct Origin {
    pub file: Option<String>,
    pub number: Option<u64>,
    pub line: Option<u64>,
    pub match_ply: Option<u32>,
}

/// A game, which may be broken. `Game()` has no moves yet, and `Game("1. e4 (1. d4) e5")` has these.
/// Two are equal if their PGN is.
#[pyclass(frozen, name = "Game", module = "plycheck")]
pub struct PyGame {
    pub origin: Origin,
    pub state: SharedGame,
    tags: PyOnceLock<Py<PyDict>>,
}

impl PyGame {
    pub fn of(state: GameState, origin: Origin) -> PyGame {
        PyGame { origin, state: SharedGame::new(state), tags: PyOnceLock::new() }
    }

    fn spelled(&self, py: Python<'_>, spell: fn(&Position, Move) -> String) -> Vec<String> {
        let moves = self.state.lock(py).with_line(|line| {
            line.positions_from(0).zip(line.moves()).map(|((_, it), mv)| spell(&it, mv)).collect()
        });
        moves.unwrap_or_default()
    }
}

#[pymethods]
impl PyGame {
    #[new]
    #[pyo3(signature = (moves=None, *, start=None, tags=None))]
    fn new(
        py: Python<'_>,
        moves: Option<&Bound<'_, PyAny>>,
        start: Option<&PyPosition>,
        tags: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<PyGame> {
        let start = start.map(|start| start.0.end).unwrap_or_default();
        let tree =
            moves.map_or_else(|| Ok(Game::new(start)), |moves| read_movetext(start, moves))?;
        let game = PyGame::of(GameState::of_tree(tree), Origin::default());
        if let Some(tags) = tags {
            game.tags(py)?.call_method1(py, "update", (tags,))?;
        }
        Ok(game)
    }

    /// The one valid game in a text. `read` also takes several, and broken ones.
    #[staticmethod]
    fn from_pgn(text: &str) -> PyResult<PyGame> {
        Ok(PyGame::of(GameState::of_tree(parsed(text)?), Origin::default()))
    }

    /// The name of the file that it was read from.
    #[getter]
    fn file(&self) -> Option<&str> {
        self.origin.file.as_deref()
    }

    /// Which game of its file it is, from 1.
    #[getter]
    fn number(&self) -> Option<u64> {
        self.origin.number
    }

    /// The line on which it starts, from 1.
    #[getter]
    fn line(&self) -> Option<u64> {
        self.origin.line
    }

    /// The half-move at which it met the query, if the query was about positions.
    #[getter]
    fn match_ply(&self) -> Option<u32> {
        self.origin.match_ply
    }

    /// The digest of its tags and main line, as in the column `id`.
    #[getter]
    fn id(&self, py: Python<'_>) -> String {
        self.state.lock(py).id().to_string()
    }

    /// Its tags, in the order in which they are written. A change to them changes the game.
    #[getter]
    fn tags(&self, py: Python<'_>) -> PyResult<&Py<PyDict>> {
        self.tags.get_or_try_init(py, || {
            let pairs = self.state.lock(py).tags();
            let tags = value(py, "tags_of", (TagEditor(self.state.clone()), pairs))?;
            Ok(tags.cast_into::<PyDict>()?.unbind())
        })
    }

    /// "valid", "invalid", or "skipped" for an unknown variant.
    #[getter]
    fn status(&self, py: Python<'_>) -> &'static str {
        self.state.lock(py).status().name()
    }

    /// "1-0", "0-1", "1/2-1/2" or "*".
    #[getter]
    fn result(&self, py: Python<'_>) -> &'static str {
        self.state.lock(py).result().as_str()
    }

    #[setter]
    fn set_result(&self, py: Python<'_>, result: &str) -> PyResult<()> {
        self.tags(py)?.bind(py).as_any().set_item("Result", result)
    }

    /// What holds in the final position, such as "checkmate", or None.
    #[getter]
    fn ending(&self, py: Python<'_>) -> Option<&'static str> {
        self.state.lock(py).ending().map(|ending| ending.name())
    }

    /// The last named position of the main line, or None.
    #[getter]
    fn opening<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let opening = self.state.lock(py).with_line(openings::along).flatten();
        opening.map(|opening| value(py, "Opening", (opening.eco, opening.name))).transpose()
    }

    /// How many half-moves of the main line replay.
    #[getter]
    fn plies(&self, py: Python<'_>) -> u32 {
        self.state.lock(py).plies()
    }

    /// The main line in SAN, as far as it replays.
    #[getter]
    fn moves(&self, py: Python<'_>) -> Vec<String> {
        self.spelled(py, Position::san)
    }

    /// The same moves in UCI.
    #[getter]
    fn uci(&self, py: Python<'_>) -> Vec<String> {
        self.spelled(py, Position::uci)
    }

    /// The start position and the one after each move. It is empty if there is no start position.
    #[getter]
    fn positions(&self, py: Python<'_>) -> Vec<PyPosition> {
        let positions = self.state.lock(py).with_line(|line| {
            let mut moves = line.moves();
            let next = |last: &History| moves.next().map(|mv| last.after(mv));
            std::iter::successors(Some(History::new(line.start)), next).map(PyPosition).collect()
        });
        positions.unwrap_or_default()
    }

    /// Its findings, as dictionaries like those of `verify --format json`, with suggestions.
    #[getter]
    fn findings<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let (findings, has_places) = py.detach(|| {
            let state = self.state.lock_detached();
            (state.findings().to_vec(), state.record().is_some())
        });
        let placed = |finding| match FindingJson::from(finding) {
            json if has_places => json,
            json => json.without_place(),
        };
        as_in_json(py, &Vec::from_iter(findings.iter().map(placed)))
    }

    /// The game in the standard's export format, or as it was written if it is not valid.
    #[getter]
    pub fn pgn(&self, py: Python<'_>) -> String {
        self.state.lock(py).pgn()
    }

    /// The node before the first move.
    #[getter]
    fn root(this: Py<PyGame>) -> PyNode {
        PyNode::root(this.get().state.clone(), this.into_any())
    }

    /// The last node of the main line.
    #[getter]
    fn end(this: Py<PyGame>, py: Python<'_>) -> PyNode {
        PyGame::root(this).end(py)
    }

    /// The nodes of the main line, one for each move.
    fn mainline(this: Py<PyGame>, py: Python<'_>) -> Vec<PyNode> {
        PyGame::root(this).mainline(py)
    }

    /// The node of every move, variations included, in the order of PGN.
    fn walk(this: Py<PyGame>, py: Python<'_>) -> Vec<PyNode> {
        PyGame::root(this).nodes(py, |tree| tree.nodes().collect())
    }

    fn _repr_svg_(this: Py<PyGame>, py: Python<'_>) -> Option<String> {
        PyGame::end(this, py).svg(py, false, Vec::new()).ok()
    }

    fn __eq__(&self, other: &PyGame, py: Python<'_>) -> bool {
        self.pgn(py) == other.pgn(py)
    }

    fn __hash__(&self, py: Python<'_>) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.pgn(py).hash(&mut hasher);
        hasher.finish()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, PickledGame)> {
        let restore = py.get_type::<PyGame>().getattr("_restore")?;
        let state = self.state.lock(py);
        let as_read = state.record().map(|it| (it.options().language.code(), it.place().column));
        Ok((restore, (state.whole_text(), as_read, self.origin.clone())))
    }

    /// `as_read` has the language and the first column of a game that has not been edited.
    #[classmethod]
    fn _restore(
        _class: &Bound<'_, PyType>,
        text: &str,
        as_read: Option<(String, u64)>,
        origin: Origin,
    ) -> PyResult<PyGame> {
        let mut options = OptionSpelling::Keyword.of(Options::utf8());
        let Some((language, column)) = as_read else {
            let tree = read_game(text.as_bytes(), &mut Verifier::new(options));
            return Ok(PyGame::of(GameState::of_tree(tree), origin));
        };
        options.language = parsed(&language)?;
        let place = Place { line: origin.line.unwrap_or(1), column };
        Ok(PyGame::of(GameState::of_text(text.as_bytes(), place, options), origin))
    }

    fn __str__(&self, py: Python<'_>) -> String {
        self.pgn(py)
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        let origin =
            self.number().zip(self.file()).map(|(number, file)| format!(" {number} of {file:?}"));
        format!("<Game{}: {}, {}>", origin.unwrap_or_default(), self.status(py), self.result(py))
    }
}

type PickledGame = (String, Option<(&'static str, u64)>, Origin);

/// What the dictionary of a game's tags changes that game through.
#[pyclass(frozen, module = "plycheck._native")]
pub struct TagEditor(SharedGame);

#[pymethods]
impl TagEditor {
    /// It returns the value as it will be written.
    fn set(&self, py: Python<'_>, name: &str, value: &str) -> PyResult<String> {
        self.0.lock(py).edit(|tree| {
            // So that the tags of one game can be copied to another with the same start.
            let is_so_already = tree.tag(name) == Some(value)
                || name == "Variant" && value.parse::<Variant>().ok() == Some(tree.position(Game::START).variant());
            match is_so_already || tree.set_tag(name, value) {
                true => Ok(tree.tag(name).unwrap_or(value).to_owned()),
                false if name.eq_ignore_ascii_case("Result") => Err(bad_value(TagEditError::NoResult(value.into()))),
                false => Err(bad_value(format_args!(
                    "the tag `{name}` cannot be set: a name has only letters, digits and underscores, \
                     and FEN, SetUp and Variant follow from `Game(start=…)`"
                ))),
            }
        })
    }

    fn remove(&self, py: Python<'_>, name: &str) -> PyResult<()> {
        self.0.lock(py).edit(|tree| {
            if name.eq_ignore_ascii_case("Result") {
                tree.set_result(Outcome::Unknown);
                return Ok(());
            }
            tree.retain_tags(|other| !other.eq_ignore_ascii_case(name));
            match tree.tag(name) {
                Some(_) => Err(bad_value(format_args!("the moves depend on the tag `{name}`"))),
                None => Ok(()),
            }
        })
    }
}
