//! Games, one at a time. What Python does not ask for is never made.

use std::convert::Infallible;
use std::sync::{Mutex, PoisonError};

use plycheck::{Move, Position, Record, Status};
use plycheck_io::{Batch, InputFindings};
use plycheck_pgn::internal::{RecordExt, ReportExt};
use plycheck_pgn::repair;
use plycheck_pgn::replay::Line;
use plycheck_query::{ChunkSelector, SelectedItem, Selection};
use plycheck_verify::FindingJson;
use pyo3::prelude::*;
use pyo3::sync::{MutexExt, PyOnceLock};
use pyo3::types::{IntoPyDict, PyDict};

use crate::errors::bad_value;
use crate::position::PyPosition;
use crate::run::Run;

/// A game as it stands in its file, and what checking it found. A broken game is one too.
#[pyclass(frozen, name = "Game", module = "plycheck")]
pub struct PyGame {
    /// The name of its file.
    #[pyo3(get)]
    file: String,
    /// The half-move at which it met the query, if the query was about positions.
    #[pyo3(get)]
    match_ply: Option<u32>,
    record: Record,
    line: Line,
    tags: PyOnceLock<Py<PyDict>>,
    findings: PyOnceLock<Py<PyAny>>,
}

impl PyGame {
    /// Each move of the main line, after the position that it is played in.
    fn main_line(&self) -> impl Iterator<Item = (Position, Move)> {
        self.line.positions_from(0).map(|(_, position)| position).zip(self.line.moves())
    }
}

#[pymethods]
impl PyGame {
    /// Which game of its file it is, from 1.
    #[getter]
    fn number(&self) -> u64 {
        self.record.number()
    }

    /// The line on which it starts, from 1.
    #[getter]
    fn line(&self) -> u64 {
        self.record.line()
    }

    /// Its tags, in the order in which they are written.
    #[getter]
    fn tags(&self, py: Python<'_>) -> PyResult<&Py<PyDict>> {
        self.tags.get_or_try_init(py, || {
            let decoder = self.record.decoder();
            let pairs = self
                .record
                .report()
                .tags()
                .iter()
                .map(|tag| (decoder.name(tag), decoder.value(tag)));
            Ok(pairs.into_py_dict(py)?.unbind())
        })
    }

    /// "valid", "invalid", or "skipped" for another variant.
    #[getter]
    fn status(&self) -> &'static str {
        self.record.report().status.name()
    }

    /// "1-0", "0-1", "1/2-1/2" or "*".
    #[getter]
    fn result(&self) -> &'static str {
        self.record.report().result.as_str()
    }

    /// What holds in the final position, such as "checkmate", or None.
    #[getter]
    fn ending(&self) -> Option<&'static str> {
        self.record.report().ending.map(|ending| ending.name())
    }

    /// How many half-moves of the main line replay.
    #[getter]
    fn plies(&self) -> u32 {
        self.record.report().plies
    }

    /// The main line in SAN, as far as it replays.
    #[getter]
    fn moves(&self) -> Vec<String> {
        self.main_line().map(|(position, mv)| position.san(mv)).collect()
    }

    /// The same moves in UCI.
    #[getter]
    fn uci(&self) -> Vec<String> {
        self.main_line().map(|(position, mv)| position.uci(mv)).collect()
    }

    /// The start position and the one after each move. It is empty if there is no start position.
    #[getter]
    fn positions(&self) -> Vec<PyPosition> {
        let positions = self.record.report().final_position.map(|_| self.line.positions_from(0));
        positions.into_iter().flatten().map(|(_, position)| PyPosition(position)).collect()
    }

    /// Its findings, as dictionaries like those of `verify --format json`, with suggestions.
    #[getter]
    fn findings(&self, py: Python<'_>) -> PyResult<&Py<PyAny>> {
        self.findings.get_or_try_init(py, || {
            let json = py.detach(|| {
                let mut report = self.record.report().clone();
                repair::suggest(self.record.bytes(), self.record.options(), &mut report);
                serde_json::to_string(&Vec::from_iter(
                    report.findings.iter().map(FindingJson::from),
                ))
            });
            Ok(py.import("json")?.call_method1("loads", (json.map_err(bad_value)?,))?.unbind())
        })
    }

    /// The game in the standard's export format, or as it was written if it is not valid.
    #[getter]
    fn pgn(&self) -> String {
        match self.record.report().status {
            Status::Valid => self.record.game().to_string(),
            _ => self.record.decoder().decode(self.record.bytes()).into_owned() + "\n",
        }
    }

    fn __str__(&self) -> String {
        self.pgn()
    }

    fn __repr__(&self) -> String {
        format!("<Game {} of {:?}: {}, {}>", self.number(), self.file, self.status(), self.result())
    }
}

/// The selected games of a chunk, numbered within it.
fn gather(selector: &mut ChunkSelector<'_, '_>) -> (Vec<PyGame>, InputFindings) {
    let (mut games, mut findings) = (Vec::new(), InputFindings::default());
    while let Some(pick) = selector.next() {
        let walk = &mut *selector.walk;
        match pick {
            SelectedItem::Match(game, hit) => {
                let place = walk.locate(&game);
                let (options, report) = (walk.verifier.options, walk.verifier.report.clone());
                games.push(PyGame {
                    file: walk.file.to_owned(),
                    match_ply: hit.ply,
                    record: Record::located(game.index + 1, place, game.text, options, report),
                    line: walk.verifier.line.clone(),
                    tags: PyOnceLock::new(),
                    findings: PyOnceLock::new(),
                });
            }
            SelectedItem::Passed(_) => {}
            SelectedItem::Finding(finding) => findings.add(walk.file, &finding),
        }
    }
    (games, findings)
}

/// An iterator over games, which other threads read ahead.
#[pyclass(frozen, name = "Games", module = "plycheck")]
pub struct PyGames(Mutex<(Run<Vec<PyGame>>, std::vec::IntoIter<PyGame>)>);

impl PyGames {
    pub fn start(batch: Batch, selection: Selection) -> PyResult<PyGames> {
        let run = Run::start(move |sender| {
            let Ok(_) = selection.run_until(&batch, &mut &*sender, gather, |done, monitor| {
                let (mut games, findings) = done.output;
                games.iter_mut().for_each(|game| game.record.add_to_number(done.games_before));
                let flow = sender.send(Some(games));
                findings.refuse(monitor);
                Ok::<_, Infallible>(flow)
            });
        })?;
        Ok(PyGames(Mutex::new((run, Vec::new().into_iter()))))
    }
}

#[pymethods]
impl PyGames {
    fn __iter__(this: Py<PyGames>) -> Py<PyGames> {
        this
    }

    fn __next__(&self, py: Python<'_>) -> PyResult<Option<PyGame>> {
        let (run, ready) =
            &mut *self.0.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner);
        // `list(games)` runs no Python code in between, which would notice Ctrl-C.
        py.check_signals()?;
        while ready.len() == 0
            && let Some(games) = run.next(py)?
        {
            *ready = games.into_iter();
        }
        Ok(ready.next())
    }
}
