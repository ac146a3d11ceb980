//! An input and a selection from it, as Python's arguments give them.

use std::ffi::OsString;
use std::num::NonZeroU16;
use std::path::PathBuf;

use plycheck::{Code, Options};
use plycheck_export::stats::{Statistics, StatisticsJson};
use plycheck_export::table::{MoveFilter, RowKind, TableFormat, TableLayout, TableOptions};
use plycheck_io::{Batch, Shard};
use plycheck_pgn::check::OptionSpelling;
use plycheck_query::{Property, Sample, Selection};
use plycheck_verify::Verification;
use pyo3::prelude::*;

use crate::cleaning::CleaningKeywords;
use crate::errors::{InputError, bad_column, bad_query, bad_selection, parsed, unreadable};
use crate::explorer::PyExplorer;
use crate::games::PyGames;
use crate::given::PyStream;
use crate::reading::Reading;
use crate::run::finished;
use crate::table::PyTable;
use crate::values::as_in_json;

/// Which games are read, and how.
#[pyclass(frozen, name = "Request", module = "plycheck._native")]
#[derive(Clone)]
pub struct GameRequest {
    pub batch: Batch,
    pub selection: Selection,
}

/// The files that `paths` stand for, each with whether a shard can seek to its part.
#[pyfunction]
pub fn inputs(py: Python<'_>, paths: Vec<PathBuf>) -> PyResult<Vec<(OsString, bool)>> {
    let with_kind = |path: PathBuf| (path.clone().into_os_string(), Shard::seeks_in(&path));
    py.detach(|| {
        plycheck_io::files(&paths)
            .into_iter()
            .map(|file| file.map(with_kind))
            .collect::<Result<_, _>>()
    })
    .map_err(unreadable)
}

impl GameRequest {
    fn reading(&self, py: Python<'_>, keywords: CleaningKeywords) -> PyResult<Reading> {
        inputs(py, keywords.master.clone())?;
        let dedupes = keywords.dedupe || !keywords.master.is_empty();
        let masters = dedupes.then(|| keywords.master.clone());
        let GameRequest { batch, selection } = self.clone();
        Ok(Reading { batch, selection, masters, cleaning: keywords.cleaning()? })
    }
}

#[pymethods]
impl GameRequest {
    #[new]
    #[pyo3(signature = (paths, streams, criteria, *, shard=None, threads=None, language="en", encoding=None))]
    fn new(
        paths: Vec<PathBuf>,
        streams: Vec<PyStream>,
        criteria: Vec<(String, String)>,
        shard: Option<&str>,
        threads: Option<NonZeroU16>,
        language: &str,
        encoding: Option<&str>,
    ) -> PyResult<GameRequest> {
        let mut options = OptionSpelling::Keyword.of(Options::default());
        options.language = parsed(language)?;
        options.encoding = encoding.map(parsed).transpose()?;
        let criteria = criteria.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let selection = Selection::parse(criteria, options.language).map_err(bad_selection)?;
        plycheck_io::files(&paths)
            .into_iter()
            .try_for_each(|file| file.map(drop))
            .map_err(unreadable)?;

        let mut batch = plycheck_database::batch(paths, options);
        batch.threads = threads.map_or(batch.threads, |threads| threads.get().into());
        batch.shard = shard.map(parsed).transpose()?;
        PyStream::give(streams, &mut batch);
        Ok(GameRequest { batch, selection })
    }

    fn verify<'py>(&self, py: Python<'py>, ignore: Vec<String>) -> PyResult<Bound<'py, PyAny>> {
        let ignore = ignore.iter().map(|code| parsed::<Code>(code)).collect::<PyResult<_>>()?;
        let verification = Verification { ignore, ..Verification::default() };
        let GameRequest { batch, selection } = self.clone();
        let summary = finished(py, move |monitor| {
            Ok(verification.run(&batch, &selection, monitor, &mut |_| Ok(()))?)
        })?;
        as_in_json(py, &summary)
    }

    fn stats<'py>(
        &self,
        py: Python<'py>,
        by: Option<&str>,
        top: Option<usize>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let by: Option<Property> = by.map(parsed).transpose()?;
        let GameRequest { batch, selection } = self.clone();
        let (statistics, loss) = finished(py, move |monitor| {
            Ok((Statistics::of(&batch, &selection, by.as_ref(), monitor), batch.loss))
        })?;
        if statistics.is_partial || loss.is_set() {
            return Err(InputError::new_err("some games are lost, so none are counted"));
        }
        as_in_json(py, &StatisticsJson::new(&statistics, top))
    }

    fn explorer(&self, py: Python<'_>) -> PyResult<PyExplorer> {
        PyExplorer::of(py, self.batch.clone(), self.selection.clone())
    }

    /// Whether the selection goes by the games' numbers.
    #[getter]
    fn needs_numbers(&self) -> bool {
        self.selection.query.needs_numbers()
    }

    /// The numbers of the games that `dedupe` and `master` leave out.
    fn duplicates(&self, py: Python<'_>, cleaning: CleaningKeywords) -> PyResult<Vec<u64>> {
        let reading = self.reading(py, cleaning)?;
        finished(py, move |monitor| Ok(reading.prepared(monitor)?.cleaning.duplicates.to_vec()))
    }

    fn read(&self, py: Python<'_>, cleaning: CleaningKeywords) -> PyResult<PyGames> {
        PyGames::start(self.reading(py, cleaning)?)
    }

    #[pyo3(signature = (cleaning, of_moves, columns, row_where=None, row_sample=None))]
    fn table(
        &self,
        py: Python<'_>,
        cleaning: CleaningKeywords,
        of_moves: bool,
        columns: Vec<String>,
        row_where: Option<&str>,
        row_sample: Option<(String, u64)>,
    ) -> PyResult<PyTable> {
        let sample =
            row_sample.map(|(share, seed)| parsed(&share).map(|share| Sample { share, seed }));
        let filter = MoveFilter::new(row_where, self.batch.options.language, sample.transpose()?);
        let (rows, filter) =
            (if of_moves { RowKind::Moves } else { RowKind::Games }, filter.map_err(bad_query)?);
        let options = TableOptions { rows, columns, filter, ..TableOptions::default() };
        let layout = TableLayout::new(&options, TableFormat::Parquet);
        let layout =
            layout.and_then(|it| it.probing(&self.selection.tablebases)).map_err(bad_column)?;
        let mut reading = self.reading(py, cleaning)?;
        // A tag that the default table has, or that an edit may add, is no slip.
        if !options.columns.is_empty() && !reading.cleaning.has_edits() {
            reading.selection = reading.selection.showing(layout.properties());
        }
        Ok(PyTable::new(reading, layout))
    }
}
