//! One engine, and a pool of them.

use std::num::{NonZeroU8, NonZeroU16, NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use plycheck::Position;
use plycheck_io::ReadError;
use plycheck_pgn::replay::Line;
use plycheck_study::engine::{
    self, Engine, EngineErrorKind, EnginePool, EngineSetup, Limit, Variation,
};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;

use crate::errors::{EngineError, bad_value, parsed, unreadable};
use crate::place::line_to;
use crate::run::stoppable;
use crate::values::{pawns_and_mate, value};

fn failed(error: engine::EngineError) -> PyErr {
    use EngineErrorKind::{BadValue, NoSuchOption};
    match error {
        engine::EngineError::Start { program, cause } => unreadable(ReadError::new(program, cause)),
        engine::EngineError::Failed { kind: NoSuchOption { .. } | BadValue { .. }, .. } => {
            bad_value(error)
        }
        _ => EngineError::new_err(error.to_string()),
    }
}

fn setup(program: Option<PathBuf>, options: &[String]) -> PyResult<EngineSetup> {
    let options = options.iter().map(|option| parsed(option)).collect::<PyResult<_>>()?;
    Ok(EngineSetup { program, options, ..EngineSetup::default() })
}

/// The keywords `depth`, `nodes` and `time`.
#[derive(FromPyObject)]
struct LimitKeywords(Option<NonZeroU8>, Option<NonZeroU64>, Option<f64>);

impl LimitKeywords {
    fn limit(self) -> PyResult<Option<Limit>> {
        Ok(match self {
            LimitKeywords(None, None, None) => None,
            LimitKeywords(Some(depth), None, None) => Some(Limit::Depth(depth.get())),
            LimitKeywords(None, Some(nodes), None) => Some(Limit::Nodes(nodes.get())),
            LimitKeywords(None, None, Some(seconds @ ..1e9)) => {
                Some(Limit::Time(Duration::try_from_secs_f64(seconds).map_err(bad_value)?))
            }
            LimitKeywords(None, None, Some(_)) => {
                return Err(bad_value("`time` is a number of seconds"));
            }
            _ => return Err(PyTypeError::new_err("give only one of `depth`, `nodes` and `time`")),
        })
    }
}

fn engine_lines<'py>(
    py: Python<'py>,
    position: Position,
    lines: Vec<Variation>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let spelled = |found: Variation| {
        let line = Line::new(position, found.moves);
        let played = line.positions_from(0).zip(line.moves());
        let (san, uci): (Vec<_>, Vec<_>) =
            played.map(|((_, it), mv)| (it.san(mv), it.uci(mv))).unzip();
        let (pawns, mate) = pawns_and_mate(Some(found.score));
        value(py, "EngineLine", (pawns, mate, found.depth, san, uci))
    };
    lines.into_iter().map(spelled).collect()
}

/// A running engine or pool, until it is closed.
struct Open<T>(Mutex<Option<T>>);

impl<T: Send> Open<T> {
    fn lock(&self, py: Python<'_>) -> MutexGuard<'_, Option<T>> {
        self.0.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner)
    }

    fn ask<A: Send>(
        &self,
        py: Python<'_>,
        stop: &AtomicBool,
        question: impl FnOnce(&mut T) -> Result<A, engine::EngineError> + Send,
    ) -> PyResult<A> {
        let mut guard = self.lock(py);
        let running = guard.as_mut().ok_or_else(|| bad_value("the engine is closed"))?;
        stoppable(py, stop, || question(running))?.map_err(failed)
    }

    fn close(&self, py: Python<'_>) {
        let running = self.lock(py).take();
        py.detach(|| drop(running));
    }
}

#[pyclass(frozen, name = "Engine", module = "plycheck._native")]
pub struct PyEngine {
    engine: Open<Box<dyn Engine>>,
    #[pyo3(get)]
    name: String,
    /// Each name with its default.
    #[pyo3(get)]
    options: Vec<(String, String)>,
}

#[pymethods]
impl PyEngine {
    #[new]
    fn new(py: Python<'_>, program: Option<PathBuf>, options: Vec<String>) -> PyResult<PyEngine> {
        let setup = setup(program, &options)?;
        let engine = py.detach(|| setup.start()).map_err(failed)?;
        let options =
            engine.options().iter().map(|it| (it.name.clone(), it.default.clone())).collect();
        Ok(PyEngine {
            name: engine.name().to_owned(),
            options,
            engine: Open(Mutex::new(Some(engine))),
        })
    }

    fn analyse<'py>(
        &self,
        position: &Bound<'py, PyAny>,
        limit: LimitKeywords,
        lines: NonZeroUsize,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let (py, game, limit, stop) =
            (position.py(), line_to(position)?, limit.limit()?, AtomicBool::new(false));
        let found = self.engine.ask(py, &stop, |engine| {
            let limit = limit.unwrap_or(Limit::Depth(engine.usual_depth()));
            match game.end.has_legal_move() {
                true => engine.analyse(&game, limit, lines.get(), &stop),
                false => Ok(Vec::new()),
            }
        })?;
        engine_lines(py, game.end, found)
    }

    fn new_game(&self, py: Python<'_>) -> PyResult<()> {
        self.engine.ask(py, &AtomicBool::new(false), |engine| engine.new_game())
    }

    fn close(&self, py: Python<'_>) {
        self.engine.close(py);
    }
}

#[pyclass(frozen, name = "EnginePool", module = "plycheck._native")]
pub struct PyEnginePool {
    pool: Open<EnginePool>,
    interrupt: Arc<AtomicBool>,
    #[pyo3(get)]
    description: String,
}

#[pymethods]
impl PyEnginePool {
    #[new]
    fn new(
        py: Python<'_>,
        program: Option<PathBuf>,
        options: Vec<String>,
        limit: LimitKeywords,
        threads: Option<NonZeroU16>,
    ) -> PyResult<PyEnginePool> {
        let (setup, limit, interrupt) =
            (setup(program, &options)?, limit.limit()?, Arc::<AtomicBool>::default());
        let all_cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let cores = threads.map_or_else(all_cores, |threads| threads.get().into());
        let pool = py
            .detach(|| EnginePool::start(&setup, limit, cores, interrupt.clone()))
            .map_err(failed)?;
        Ok(PyEnginePool {
            description: pool.description(),
            pool: Open(Mutex::new(Some(pool))),
            interrupt,
        })
    }

    fn analyse<'py>(
        &self,
        py: Python<'py>,
        positions: Vec<Bound<'py, PyAny>>,
        lines: NonZeroUsize,
    ) -> PyResult<Vec<Vec<Bound<'py, PyAny>>>> {
        let games: Vec<Line> = positions.iter().map(line_to).collect::<PyResult<_>>()?;
        let ends = Vec::from_iter(games.iter().map(|game| game.end));
        let found =
            self.pool.ask(py, &self.interrupt, |pool| pool.analyse_each(games, lines.get()))?;
        ends.into_iter().zip(found).map(|(end, lines)| engine_lines(py, end, lines)).collect()
    }

    fn close(&self, py: Python<'_>) {
        self.pool.close(py);
    }
}
