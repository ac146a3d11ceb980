//! An input and a selection from it, as Python's arguments give them.

use std::io;
use std::num::NonZeroU16;
use std::path::PathBuf;

use plycheck::{Code, Options};
use plycheck_export::table::{RowKind, TableFormat, TableLayout, TableOptions};
use plycheck_io::{Batch, Shard};
use plycheck_pgn::check::OptionSpelling;
use plycheck_query::Selection;
use plycheck_verify::Verification;
use pyo3::prelude::*;

use crate::errors::{bad_column, bad_selection, bad_value, unreadable};
use crate::game::PyGames;
use crate::run::Run;
use crate::table::PyTable;

/// Which games are read, and how.
#[pyclass(frozen, name = "Request", module = "plycheck._native")]
#[derive(Clone)]
pub struct GameRequest {
    pub batch: Batch,
    pub selection: Selection,
}

/// The files that `paths` stand for, each with whether a shard can seek to its part.
#[pyfunction]
pub fn inputs(py: Python<'_>, paths: Vec<PathBuf>) -> PyResult<Vec<(PathBuf, bool)>> {
    let with_kind = |path: PathBuf| (path.clone(), Shard::seeks_in(&path));
    py.detach(|| {
        plycheck_io::files(&paths)
            .into_iter()
            .map(|file| file.map(with_kind))
            .collect::<Result<_, _>>()
    })
    .map_err(unreadable)
}

#[pymethods]
impl GameRequest {
    #[new]
    #[pyo3(signature = (paths, text, criteria, *, shard=None, threads=None, language="en", encoding=None))]
    fn new(
        paths: Vec<PathBuf>,
        text: Option<&[u8]>,
        criteria: Vec<(String, String)>,
        shard: Option<&str>,
        threads: Option<NonZeroU16>,
        language: &str,
        encoding: Option<&str>,
    ) -> PyResult<GameRequest> {
        let mut options = OptionSpelling::Keyword.of(Options::default());
        options.language = language.parse().map_err(bad_value)?;
        options.encoding = encoding.map(str::parse).transpose().map_err(bad_value)?;
        let criteria = criteria.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let selection = Selection::parse(criteria, options.language).map_err(bad_selection)?;
        plycheck_io::files(&paths)
            .into_iter()
            .try_for_each(|file| file.map(drop))
            .map_err(unreadable)?;

        let mut batch = plycheck_database::batch(paths, options);
        batch.threads = threads.map_or(batch.threads, |threads| threads.get().into());
        batch.shard = shard.map(str::parse).transpose().map_err(bad_value)?;
        if let Some(text) = text {
            (batch.paths, batch.text) = (vec!["-".into()], Some(text.into()));
        }
        Ok(GameRequest { batch, selection })
    }

    /// The summary, as JSON.
    fn verify(&self, py: Python<'_>, ignore: Vec<String>) -> PyResult<String> {
        let ignore: Result<Vec<Code>, _> = ignore.iter().map(|code| code.parse()).collect();
        let verification =
            Verification { ignore: ignore.map_err(bad_value)?, ..Verification::default() };
        let GameRequest { batch, selection } = self.clone();
        let mut run = Run::start(move |sender| {
            // Nothing is listed, but the list is asked after each chunk, and so can stop the run.
            let go_on =
                || sender.send(None).continue_value().ok_or(io::ErrorKind::Interrupted.into());
            let summary = verification.run(&batch, &selection, &mut &*sender, &mut |_| go_on());
            let _ = sender.send(summary.ok());
        })?;
        let summary = run.next(py)?;
        run.next(py)?;
        serde_json::to_string(&summary).map_err(bad_value)
    }

    /// Whether the selection goes by the games' numbers.
    #[getter]
    fn needs_numbers(&self) -> bool {
        self.selection.query.needs_numbers()
    }

    fn read(&self) -> PyResult<PyGames> {
        PyGames::start(self.batch.clone(), self.selection.clone())
    }

    fn table(&self, of_moves: bool, columns: Vec<String>) -> PyResult<PyTable> {
        let rows = if of_moves { RowKind::Moves } else { RowKind::Games };
        let options = TableOptions { rows, columns, ..TableOptions::default() };
        let layout = TableLayout::new(&options, TableFormat::Parquet);
        let layout =
            layout.and_then(|it| it.probing(&self.selection.tablebases)).map_err(bad_column)?;
        // A tag that the default table has is no slip.
        let named = layout.properties().filter(|_| !options.columns.is_empty());
        Ok(PyTable::new(self.batch.clone(), self.selection.showing(named), layout))
    }
}
