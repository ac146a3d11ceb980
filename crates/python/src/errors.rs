//! Our errors as Python's exceptions.

use std::fmt::Display;
use std::io;
use std::str::FromStr;

use plycheck_database::IndexError;
use plycheck_export::table::ColumnError;
use plycheck_io::{Notice, ReadError, ReadErrorKind};
use plycheck_query::{SelectionError, SelectionErrorKind};
use plycheck_tablebase::{TableError, TableErrorKind};
use pyo3::create_exception;
use pyo3::exceptions::{PyOSError, PyRuntimeError, PyUserWarning, PyValueError};
use pyo3::prelude::*;

create_exception!(plycheck, QueryError, PyValueError, "A mistake in a query.");
create_exception!(
    plycheck,
    MoveError,
    PyValueError,
    "A move that cannot be played. `reason` names the rule that it breaks, if it is a move at all."
);
create_exception!(
    plycheck,
    InputError,
    PyValueError,
    "A file is damaged or is not PGN, so games are lost."
);
create_exception!(
    plycheck,
    InputWarning,
    PyUserWarning,
    "Something about the input that may matter, such as a guess at its encoding."
);
create_exception!(plycheck, EngineError, PyRuntimeError, "An engine has failed or refused.");

pub fn bad_value(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// The value that an argument names.
pub fn parsed<T: FromStr<Err: Display>>(text: &str) -> PyResult<T> {
    text.parse().map_err(bad_value)
}

pub fn bad_move(py: Python<'_>, message: String, reason: Option<&str>) -> PyErr {
    let error = MoveError::new_err(message);
    error.value(py).setattr("reason", reason).err().unwrap_or(error)
}

pub fn bad_table(error: TableError) -> PyErr {
    match error.kind {
        TableErrorKind::Io(_) => match std::fs::metadata(&error.path) {
            Err(cause) => unreadable(ReadError::new(error.path, cause)),
            Ok(_) => PyOSError::new_err(error.to_string()),
        },
        _ => InputError::new_err(error.to_string()),
    }
}

pub fn not_indexed(error: IndexError) -> PyErr {
    match error {
        IndexError::Database(error) => unreadable(error.into()),
        IndexError::Io(error) => error.into(),
        IndexError::Spool(error) => PyOSError::new_err(error.to_string()),
        _ => bad_value(error),
    }
}

pub fn bad_column(error: ColumnError) -> PyErr {
    match error {
        ColumnError::AboutMoves(_) => bad_value(format_args!("{error}; use `plycheck.moves`")),
        ColumnError::NoTablebases(_) => bad_value(format_args!("{error}; pass `syzygy=`")),
        _ => bad_value(error),
    }
}

/// A criterion is a keyword here, with `_` for `-`.
pub fn bad_selection(SelectionError { criterion, kind }: SelectionError) -> PyErr {
    let keyword = criterion.replace('-', "_");
    match kind {
        SelectionErrorKind::Query(error) => bad_query(error),
        SelectionErrorKind::Tables(error) => bad_table(error),
        kind => bad_value(format_args!("`{keyword}`: {kind}")),
    }
}

pub fn bad_query(error: plycheck_query::QueryError) -> PyErr {
    let [before, mistake, after] = error.excerpt();
    let (indent, carets) =
        (" ".repeat(before.chars().count()), "^".repeat(mistake.chars().count().max(1)));
    QueryError::new_err(format!("{error}\n  {before}{mistake}{after}\n  {indent}{carets}"))
}

/// Python picks the subclass, such as `FileNotFoundError`, by the number.
pub fn unreadable(error: ReadError) -> PyErr {
    match error.cause {
        // An open file's own exception is raised as it is.
        ReadErrorKind::Io(cause) if cause.get_ref().is_some_and(|it| it.is::<PyErr>()) => {
            cause.into()
        }
        ReadErrorKind::Io(ref cause)
            if cfg!(unix)
                && let Some(number) = cause.raw_os_error() =>
        {
            // Python shows the number itself.
            let words = cause.to_string().replace(&format!(" (os error {number})"), "");
            PyOSError::new_err((number, words, error.path.into_os_string()))
        }
        ReadErrorKind::Io(ref cause) => io::Error::new(cause.kind(), error.to_string()).into(),
        _ => InputError::new_err(error.to_string()),
    }
}

pub fn lost(notice: Notice) -> PyErr {
    match notice {
        Notice::Unreadable(error) => unreadable(error),
        other => InputError::new_err(other.to_string()),
    }
}

/// The words for a notice, with what can be done about it in Python.
pub fn describe(notice: &Notice) -> String {
    match notice {
        Notice::GuessedEncoding { .. } => format!("{notice} `encoding=` settles it."),
        _ => notice.to_string(),
    }
}

pub fn warn(py: Python<'_>, message: &str) -> PyResult<()> {
    py.import("plycheck._warnings")?.call_method1("warn", (message,)).map(drop)
}
