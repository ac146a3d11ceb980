//! The explorer.

use std::sync::{Mutex, PoisonError};

use plycheck_database::explorer::{ExplorationJson, Explorer, ExplorerError, GameOrder};
use plycheck_io::Batch;
use plycheck_query::{Selection, openings};
use pyo3::prelude::*;

use crate::errors::{bad_value, not_indexed, unreadable};
use crate::game::{Origin, PyGame};
use crate::game_state::GameState;
use crate::place::line_to;
use crate::run::finished;
use crate::values::as_in_json;

#[pyclass(frozen, name = "Explorer", module = "plycheck._native")]
pub struct PyExplorer(Mutex<Explorer>);

fn no_answer(error: ExplorerError) -> PyErr {
    match error {
        ExplorerError::Database(error) => unreadable(error.into()),
        ExplorerError::Index(error) => not_indexed(error),
        _ => bad_value(error),
    }
}

impl PyExplorer {
    pub fn of(py: Python<'_>, batch: Batch, selection: Selection) -> PyResult<PyExplorer> {
        let explorer = finished(py, move |monitor| {
            match batch.paths.is_empty() {
                true => Explorer::default().narrowed(selection),
                false => Explorer::of_games(&batch, selection, monitor),
            }
            .map_err(no_answer)
        })?;
        Ok(PyExplorer(Mutex::new(explorer)))
    }

    fn ask<T: Send>(
        &self,
        py: Python<'_>,
        question: impl FnOnce(&mut Explorer) -> Result<T, ExplorerError> + Send,
    ) -> PyResult<T> {
        py.detach(|| question(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner)))
            .map_err(no_answer)
    }
}

#[pymethods]
impl PyExplorer {
    fn explore<'py>(&self, position: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let (py, line) = (position.py(), line_to(position)?);
        let found = self.ask(py, |explorer| explorer.explore(&line.end, openings::along(&line)))?;
        as_in_json(py, &ExplorationJson::of(&found))
    }

    fn games(
        &self,
        position: &Bound<'_, PyAny>,
        sort: &str,
        limit: Option<usize>,
    ) -> PyResult<Vec<PyGame>> {
        let order = match sort {
            "rating" => GameOrder::Rating,
            "date" => GameOrder::Date,
            _ => return Err(bad_value("`sort` takes \"rating\" or \"date\"")),
        };
        let end = line_to(position)?.end;
        self.ask(position.py(), |explorer| {
            let all = explorer.games(&end, order)?;
            let games =
                explorer.page(&all, 0..limit.unwrap_or(all.len()))?.into_iter().map(|listed| {
                    let origin = Origin {
                        number: Some(listed.number),
                        match_ply: Some(listed.ply),
                        ..Origin::default()
                    };
                    Ok(PyGame::of(GameState::of_tree(explorer.game(&listed)?), origin))
                });
            games.collect()
        })
    }
}
