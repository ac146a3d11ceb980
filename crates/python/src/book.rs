//! Polyglot opening books.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use plycheck_book::{Book, BookError, BookErrorKind, BookMove, BookMoves};
use plycheck_io::ReadError;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;

use crate::errors::{InputError, bad_value, unreadable};
use crate::place::line_to;
use crate::values::value;

/// A Polyglot book, which stays on disk.
#[pyclass(frozen, name = "Book", module = "plycheck")]
pub struct PyBook {
    path: PathBuf,
    book: Mutex<Book>,
}

fn bad_book(error: BookError) -> PyErr {
    match error.kind {
        BookErrorKind::Io(cause) => unreadable(ReadError::new(error.path, cause)),
        BookErrorKind::Variant => bad_value(error),
        _ => InputError::new_err(error.to_string()),
    }
}

impl PyBook {
    fn find(&self, position: &Bound<'_, PyAny>) -> PyResult<BookMoves> {
        let end = line_to(position)?.end;
        let book = self.book.lock_py_attached(position.py());
        book.unwrap_or_else(PoisonError::into_inner).moves(&end).map_err(bad_book)
    }
}

#[pymethods]
impl PyBook {
    #[new]
    fn new(path: PathBuf) -> PyResult<PyBook> {
        Ok(PyBook { book: Mutex::new(Book::open(&path).map_err(bad_book)?), path })
    }

    /// Its moves for a position, the heaviest first.
    fn moves<'py>(&self, position: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let (py, BookMoves { position, moves }) = (position.py(), self.find(position)?);
        let spelled = |BookMove { mv, weight }| {
            value(py, "BookMove", (position.san(mv), position.uci(mv), weight))
        };
        moves.into_iter().map(spelled).collect()
    }

    /// A move in SAN, drawn by weight, or None if the book has none.
    #[pyo3(signature = (position, *, seed=None))]
    fn choose(&self, position: &Bound<'_, PyAny>, seed: Option<u64>) -> PyResult<Option<String>> {
        let mut random = seed.map_or_else(fastrand::Rng::new, fastrand::Rng::with_seed);
        let found = self.find(position)?;
        Ok(found.choose(&mut random).map(|mv| found.position.san(mv)))
    }

    fn __getnewargs__(&self) -> (PathBuf,) {
        (self.path.clone(),)
    }

    fn __repr__(&self) -> String {
        format!("Book({:?})", self.path)
    }
}
