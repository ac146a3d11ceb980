//! Syzygy tablebases.

use std::path::PathBuf;

use plycheck::Position;
use plycheck_tablebase::{ForcedResult, MoveResult, ProbeError, Tablebases};
use pyo3::exceptions::PyLookupError;
use pyo3::prelude::*;

use crate::errors::bad_table;
use crate::place::line_to;
use crate::values::value;

/// The Syzygy tables in a folder. Each answer is for the side to move, and a position that they do not
/// have raises LookupError.
#[pyclass(frozen, name = "Tablebases", module = "plycheck")]
pub struct PyTablebases {
    folder: PathBuf,
    tables: Tablebases,
}

impl PyTablebases {
    fn probe<T: Send>(
        &self,
        position: &Bound<'_, PyAny>,
        ask: fn(&Tablebases, &Position) -> Result<T, ProbeError>,
    ) -> PyResult<T> {
        let end = line_to(position)?.end;
        position.py().detach(|| ask(&self.tables, &end)).map_err(|error| match error {
            ProbeError::Table(error) => bad_table(error),
            _ => PyLookupError::new_err(error.to_string()),
        })
    }
}

#[pymethods]
impl PyTablebases {
    #[new]
    fn new(folder: PathBuf) -> PyResult<PyTablebases> {
        Ok(PyTablebases { tables: Tablebases::open(&folder).map_err(bad_table)?, folder })
    }

    /// How many men the largest table has, kings included.
    #[getter]
    fn most_men(&self) -> u32 {
        self.tables.most_men()
    }

    /// From 2 for a win to -2 for a loss, as in the column `wdl`.
    fn wdl(&self, position: &Bound<'_, PyAny>) -> PyResult<i8> {
        Ok(self.probe(position, Tablebases::wdl)? as i8)
    }

    /// The half-moves to the next capture, pawn move or mate, as in the column `dtz`.
    fn dtz(&self, position: &Bound<'_, PyAny>) -> PyResult<i32> {
        self.probe(position, Tablebases::dtz)
    }

    /// "win", "draw" or "loss", with the fifty-move count as it stands.
    fn result(&self, position: &Bound<'_, PyAny>) -> PyResult<&'static str> {
        Ok(self.probe(position, Tablebases::result)?.name())
    }

    /// Every legal move with what it leads to, best first.
    fn moves<'py>(&self, position: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let answer = self.probe(position, Tablebases::answer)?;
        let spelled = |&MoveResult { mv, result, dtz, .. }| {
            let (san, uci) = (answer.position.san(mv), answer.position.uci(mv));
            value(position.py(), "TablebaseMove", (san, uci, result.map(ForcedResult::name), dtz))
        };
        answer.moves.iter().map(spelled).collect()
    }

    fn __getnewargs__(&self) -> (PathBuf,) {
        (self.folder.clone(),)
    }

    fn __repr__(&self) -> String {
        format!("Tablebases({:?})", self.folder)
    }
}
