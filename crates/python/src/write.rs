//! Writing games, by `export` or by `index`.

use std::io;
use std::path::PathBuf;

use plycheck::Options;
use plycheck_database::Indexing;
use plycheck_export::{Export, ExportError, Target};
use plycheck_io::is_database;
use plycheck_pgn::check::OptionSpelling;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

use crate::errors::{InputError, bad_value, not_indexed, unreadable};
use crate::given::PyStream;
use crate::run::finished;

fn not_written(error: ExportError) -> PyErr {
    match error {
        ExportError::Io(error) => error.into(),
        ExportError::Read(error) => unreadable(error),
        ExportError::Spool(error) => PyOSError::new_err(error.to_string()),
        _ => bad_value(error),
    }
}

/// Writes the games of `pgn` to `path`, and returns how many that file has gained.
#[pyfunction]
pub fn write(py: Python<'_>, pgn: PyStream, path: PathBuf, append: bool) -> PyResult<u64> {
    let mut batch =
        plycheck_database::batch(Vec::new(), OptionSpelling::Keyword.of(Options::utf8()));
    PyStream::give(vec![pgn], &mut batch);
    finished(py, move |monitor| {
        if is_database(&path) || path.extension().is_some_and(|it| it.eq_ignore_ascii_case("db")) {
            let report = Indexing { path, ..Indexing::default() }
                .run(&batch, monitor)
                .map_err(not_indexed)?;
            return Ok(report.stored());
        }
        let target = Target::of_path(&path).unwrap_or_default();
        let export = Export { target, output: Some(path), append, ..Export::default() };
        let tally = export
            .run(&batch, plycheck_web::paint, &mut io::sink(), monitor)
            .map_err(not_written)?;
        match tally.is_void {
            true => Err(InputError::new_err("there are no games, so nothing was written")),
            false => Ok(tally.written),
        }
    })
}
