//! Games, one at a time.

use std::convert::Infallible;
use std::sync::{Mutex, PoisonError};
use std::vec::IntoIter;

use plycheck_export::{Cleaning, walk_record};
use plycheck_io::InputFindings;
use plycheck_query::{ChunkSelector, SelectedItem};
use pyo3::prelude::*;
use pyo3::sync::MutexExt;

use crate::game::{Origin, PyGame};
use crate::game_state::GameState;
use crate::reading::Reading;
use crate::run::Run;

/// The selected games of a chunk, numbered within it.
fn gather(
    selector: &mut ChunkSelector<'_, '_>,
    cleaning: &Cleaning,
) -> (Vec<PyGame>, InputFindings) {
    let (mut games, mut findings) = (Vec::new(), InputFindings::default());
    let has_edits = cleaning.has_edits();
    while let Some(item) = selector.next() {
        match item {
            SelectedItem::Match(text, hit)
                if cleaning.keeps(selector, &text, hit, &mut findings) =>
            {
                let record = walk_record(selector.walk, &text);
                let origin = Origin {
                    file: Some(selector.walk.file.to_owned()),
                    number: Some(record.number()),
                    line: Some(record.line()),
                    match_ply: hit.ply,
                };
                if has_edits && GameState::can_edit(&record) {
                    let states = cleaning.edited(&record, hit).into_iter().map(GameState::of_tree);
                    games.extend(states.map(|state| PyGame::of(state, origin.clone())));
                } else {
                    let line = selector.walk.verifier.line.clone();
                    games.push(PyGame::of(GameState::of_record(record, line), origin));
                }
            }
            SelectedItem::Match(..) | SelectedItem::Passed(_) => {}
            SelectedItem::Finding(finding) => findings.add(selector.walk.file, &finding),
        }
    }
    (games, findings)
}

/// An iterator over games, which other threads read ahead.
#[pyclass(frozen, name = "Games", module = "plycheck")]
pub struct PyGames(Mutex<(Run<Vec<PyGame>>, IntoIter<PyGame>)>);

impl PyGames {
    pub fn start(reading: Reading) -> PyResult<PyGames> {
        let run = Run::start(move |sender| {
            let Reading { batch, selection, cleaning, .. } = match reading.prepared(&mut &*sender) {
                Ok(reading) => reading,
                Err(error) => return sender.fail(error),
            };
            let work = |selector: &mut ChunkSelector<'_, '_>| gather(selector, &cleaning);
            let Ok(_) = selection.run_until(&batch, &mut &*sender, work, |done, monitor| {
                let (mut games, findings) = done.output;
                let numbers = games.iter_mut().flat_map(|game| &mut game.origin.number);
                numbers.for_each(|number| *number += done.games_before);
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
