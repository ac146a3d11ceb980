//! A place in a game's tree: the start, or the position after one move.

use plycheck::{Game, NodeId};
use plycheck_pgn::comment::{ClockTime, Evaluation, MoveFacts, without_commands};
use plycheck_pgn::game::Notes;
use plycheck_pgn::internal::GameExt;
use plycheck_pgn::replay::Line;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::diagram::DiagramOptions;
use crate::errors::bad_value;
use crate::game_state::SharedGame;
use crate::history::{History, read_move, read_movetext};
use crate::position::PyPosition;
use crate::values::pawns_and_mate;

/// The start of a game, or a move in it that replays. A change to it changes its game.
#[pyclass(frozen, name = "Node", module = "plycheck")]
pub struct PyNode {
    /// The game that it is in.
    #[pyo3(get)]
    game: Py<PyAny>,
    state: SharedGame,
    id: NodeId,
}

fn require_position(tree: &Game, node: NodeId) -> PyResult<()> {
    tree.is_playable(node)
        .then_some(())
        .ok_or_else(|| bad_value("the game has no position to start from"))
}

fn prose(comments: &[String]) -> String {
    without_commands(&comments.join(" "), |_| true)
}

/// A number in thousandths or hundredths, if it is one that a comment can hold.
fn scaled(number: f64, factor: f64) -> PyResult<i32> {
    let scaled = Some((number * factor).round()).filter(|it| it.abs() <= f64::from(i32::MAX));
    Ok(scaled.ok_or_else(|| bad_value(format_args!("{number} is out of range")))? as i32)
}

impl PyNode {
    pub fn root(state: SharedGame, game: Py<PyAny>) -> PyNode {
        PyNode { game, state, id: Game::START }
    }

    fn other(&self, py: Python<'_>, id: NodeId) -> PyNode {
        PyNode { game: self.game.clone_ref(py), state: self.state.clone(), id }
    }

    fn look<T>(&self, py: Python<'_>, look: impl FnOnce(&Game) -> T) -> T {
        look(self.state.lock(py).tree())
    }

    fn edit<T>(
        &self,
        py: Python<'_>,
        change: impl FnOnce(&mut Game) -> PyResult<T>,
    ) -> PyResult<T> {
        self.state.lock(py).edit(change)
    }

    fn edit_notes(&self, py: Python<'_>, change: impl FnOnce(&mut Notes)) -> PyResult<()> {
        self.edit(py, |tree| {
            change(tree.notes_mut(self.id));
            Ok(())
        })
    }

    fn require_move(&self) -> PyResult<()> {
        (self.id != Game::START)
            .then_some(())
            .ok_or_else(|| bad_value("the root of a game is no move"))
    }

    fn facts(&self, py: Python<'_>) -> MoveFacts {
        self.look(py, |tree| tree.facts(self.id))
    }

    fn set_time(&self, py: Python<'_>, name: &str, seconds: Option<f64>) -> PyResult<()> {
        if seconds.is_some_and(|seconds| seconds < 0.0) {
            return Err(bad_value("a time cannot be negative"));
        }
        let millis = seconds.map(|seconds| scaled(seconds, 1000.0)).transpose()?;
        self.set_command(py, name, millis.map(|it| ClockTime::from_millis(it.into()).to_string()))
    }

    /// Those of the nodes that `list` names whose moves replay.
    pub fn nodes(&self, py: Python<'_>, list: impl FnOnce(&Game) -> Vec<NodeId>) -> Vec<PyNode> {
        self.look(py, |tree| {
            let played = list(tree).into_iter().filter(|&id| tree.is_playable(id));
            played.map(|id| self.other(py, id)).collect()
        })
    }

    /// The moves that lead here.
    pub fn line(&self, py: Python<'_>) -> PyResult<Line> {
        self.look(py, |tree| require_position(tree, self.id).map(|()| tree.line_to(self.id)))
    }
}

#[pymethods]
impl PyNode {
    /// The node before it, or None at the root.
    #[getter]
    fn parent(&self, py: Python<'_>) -> Option<PyNode> {
        self.look(py, |tree| tree.parent(self.id)).map(|id| self.other(py, id))
    }

    /// The main continuation, or None.
    #[getter]
    fn next(&self, py: Python<'_>) -> Option<PyNode> {
        let next = self.look(py, |tree| tree.next(self.id).filter(|&id| tree.is_playable(id)));
        next.map(|id| self.other(py, id))
    }

    /// Every continuation, the main one first.
    #[getter]
    fn variations<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.nodes(py, |tree| tree.children(self.id).collect()))
    }

    /// The last node of its main continuation.
    #[getter]
    pub fn end(&self, py: Python<'_>) -> PyNode {
        self.other(py, self.look(py, |tree| tree.end_of(self.id)))
    }

    /// The nodes of its main continuation, without itself.
    pub fn mainline(&self, py: Python<'_>) -> Vec<PyNode> {
        self.nodes(py, |tree| tree.continuation(self.id).collect())
    }

    /// The nodes from the first move to itself.
    fn path(&self, py: Python<'_>) -> Vec<PyNode> {
        self.nodes(py, |tree| tree.path(self.id))
    }

    /// Whether it is in the game's main line.
    #[getter]
    fn is_mainline(&self, py: Python<'_>) -> bool {
        self.look(py, |tree| tree.branch_of(self.id).is_none())
    }

    /// How many half-moves lead to it.
    #[getter]
    fn ply(&self, py: Python<'_>) -> u32 {
        self.look(py, |tree| tree.ply(self.id))
    }

    /// Its move in SAN, or None at the root.
    #[getter]
    fn san(&self, py: Python<'_>) -> Option<String> {
        self.look(py, |tree| tree.move_at(self.id).map(|mv| tree.before(self.id).san(mv)))
    }

    /// Its move in UCI, or None at the root.
    #[getter]
    fn uci(&self, py: Python<'_>) -> Option<String> {
        self.look(py, |tree| tree.move_at(self.id).map(|mv| tree.before(self.id).uci(mv)))
    }

    /// The position after its move.
    #[getter]
    fn position(&self, py: Python<'_>) -> PyResult<PyPosition> {
        self.look(py, |tree| {
            require_position(tree, self.id).map(|()| PyPosition(History::at(tree, self.id)))
        })
    }

    /// The text after its move, or at the root before the game, without commands such as `[%clk]`.
    #[getter]
    fn comment(&self, py: Python<'_>) -> String {
        self.look(py, |tree| prose(&tree.notes(self.id).after))
    }

    #[setter]
    fn set_comment(&self, py: Python<'_>, text: &str) -> PyResult<()> {
        self.edit_notes(py, |notes| notes.set_prose(text))
    }

    /// The text before its move, as at the start of a variation.
    #[getter]
    fn comment_before(&self, py: Python<'_>) -> String {
        self.look(py, |tree| prose(&tree.notes(self.id).before))
    }

    #[setter]
    fn set_comment_before(&self, py: Python<'_>, text: &str) -> PyResult<()> {
        self.require_move()?;
        self.edit_notes(py, |notes| notes.set_preface(text))
    }

    /// The numbers of its glyphs: 1 is `!`, 2 is `?`, and so on.
    #[getter]
    fn nags<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.look(py, |tree| tree.nags(self.id).to_vec()))
    }

    #[setter]
    fn set_nags(&self, py: Python<'_>, nags: &Bound<'_, PyAny>) -> PyResult<()> {
        self.require_move()?;
        let nag =
            |nag: i64| u8::try_from(nag).map_err(|_| bad_value("a glyph's number is 0 to 255"));
        let nags: Vec<u8> =
            nags.try_iter()?.map(|it| nag(it?.extract()?)).collect::<PyResult<_>>()?;
        self.edit(py, |tree| {
            tree.notes_mut(self.id).nags.clear();
            nags.into_iter().for_each(|nag| tree.add_nag(self.id, nag));
            Ok(())
        })
    }

    /// The seconds left on the mover's clock, or None.
    #[getter]
    fn clock(&self, py: Python<'_>) -> Option<f64> {
        let facts = self.facts(py);
        facts.clock.filter(|_| !facts.has_bad_clock).map(ClockTime::seconds)
    }

    #[setter]
    fn set_clock(&self, py: Python<'_>, seconds: Option<f64>) -> PyResult<()> {
        self.set_time(py, "clk", seconds)
    }

    /// The seconds that its move took, as written or by the clocks, or None.
    #[getter]
    fn spent(&self, py: Python<'_>) -> Option<f64> {
        self.facts(py).spent.map(ClockTime::seconds)
    }

    #[setter]
    fn set_spent(&self, py: Python<'_>, seconds: Option<f64>) -> PyResult<()> {
        self.set_time(py, "emt", seconds)
    }

    /// The evaluation in pawns for White, or None if there is none or it is a mate.
    #[getter]
    fn eval(&self, py: Python<'_>) -> Option<f64> {
        pawns_and_mate(self.look(py, |tree| tree.evaluation(self.id))).0
    }

    #[setter]
    fn set_eval(&self, py: Python<'_>, pawns: Option<f64>) -> PyResult<()> {
        match pawns {
            Some(pawns) => self.set_command(
                py,
                "eval",
                Some(Evaluation::Centipawns(scaled(pawns, 100.0)?).to_string()),
            ),
            None if self.eval(py).is_some() => self.set_command(py, "eval", None),
            None => Ok(()),
        }
    }

    /// The moves to mate, negative if Black mates, or None.
    #[getter]
    fn mate(&self, py: Python<'_>) -> Option<i32> {
        pawns_and_mate(self.look(py, |tree| tree.evaluation(self.id))).1
    }

    #[setter]
    fn set_mate(&self, py: Python<'_>, moves: Option<i16>) -> PyResult<()> {
        match moves {
            Some(moves) => {
                self.set_command(py, "eval", Some(Evaluation::Mate(moves.into()).to_string()))
            }
            None if self.mate(py).is_some() => self.set_command(py, "eval", None),
            None => Ok(()),
        }
    }

    /// How deep the engine searched for its evaluation, or None.
    #[getter]
    fn depth(&self, py: Python<'_>) -> Option<u16> {
        self.facts(py).depth
    }

    /// The argument of a command in its comments, such as "Ge2e4" for "cal", or None.
    fn command(&self, py: Python<'_>, name: &str) -> Option<String> {
        self.look(py, |tree| tree.command(self.id, name).next().map(str::to_owned))
    }

    /// Writes a command in its comments, or with None removes it.
    fn set_command(&self, py: Python<'_>, name: &str, argument: Option<String>) -> PyResult<()> {
        self.edit(py, |tree| match tree.notes_mut(self.id).set_command(name, argument.as_deref()) {
            true => Ok(()),
            false => {
                Err(bad_value("a command's name is one word, and its argument has no bracket"))
            }
        })
    }

    /// The node after a move. One that is there is followed, and another starts a variation.
    fn play(&self, py: Python<'_>, r#move: &str) -> PyResult<PyNode> {
        let mv = read_move(py, &self.position(py)?.0.end, r#move)?;
        Ok(self.other(py, self.edit(py, |tree| Ok(tree.follow(self.id, mv)))?))
    }

    /// Plays moves, or movetext with comments and variations, and returns the last node of that line.
    fn play_line(&self, py: Python<'_>, moves: &Bound<'_, PyAny>) -> PyResult<PyNode> {
        let line = read_movetext(self.position(py)?.0.end, moves)?;
        Ok(self.other(py, self.edit(py, |tree| Ok(tree.graft(self.id, &line)))?))
    }

    /// Makes it the main continuation of its parent, or with `to_mainline` a part of the main line.
    #[pyo3(signature = (*, to_mainline=false))]
    fn promote(&self, py: Python<'_>, to_mainline: bool) -> PyResult<()> {
        self.require_move()?;
        self.edit(py, |tree| {
            let nodes = if to_mainline { tree.path(self.id) } else { vec![self.id] };
            nodes.into_iter().for_each(|node| tree.promote(node));
            Ok(())
        })
    }

    /// Takes its move and all that follows out of the game.
    fn remove(&self, py: Python<'_>) -> PyResult<()> {
        self.require_move()?;
        self.edit(py, |tree| {
            tree.remove(self.id);
            Ok(())
        })
    }

    /// A diagram with its move and the arrows of its comments. `marks` are as for a position.
    #[pyo3(signature = (*, flip=false, marks=Vec::new()))]
    pub fn svg(&self, py: Python<'_>, flip: bool, marks: Vec<String>) -> PyResult<String> {
        let tree = self.look(py, |tree| require_position(tree, self.id).map(|()| tree.clone()))?;
        DiagramOptions { flip, marks }.svg(tree, self.id)
    }

    fn _repr_svg_(&self, py: Python<'_>) -> Option<String> {
        self.svg(py, false, Vec::new()).ok()
    }

    fn __eq__(&self, other: &PyNode) -> bool {
        self.game.is(&other.game) && self.id == other.id
    }

    fn __hash__(&self) -> usize {
        self.game.as_ptr().addr() ^ self.id.index()
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        format!("<Node at {}>", self.look(py, |tree| tree.label(self.id)))
    }
}
