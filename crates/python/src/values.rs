//! Answers as the plain values that Python has for them.

use plycheck_pgn::comment::Evaluation;
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use serde::Serialize;

use crate::errors::bad_value;

/// An instance of a class in `plycheck._values`.
pub fn value<'py>(
    py: Python<'py>,
    class: &str,
    fields: impl PyCallArgs<'py>,
) -> PyResult<Bound<'py, PyAny>> {
    static MODULE: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    let module = MODULE.get_or_try_init(py, || py.import("plycheck._values").map(Bound::unbind))?;
    module.bind(py).getattr(class)?.call1(fields)
}

/// The dictionaries and lists that the program's JSON would be read as.
pub fn as_in_json<'py>(py: Python<'py>, answer: &impl Serialize) -> PyResult<Bound<'py, PyAny>> {
    py.import("json")?.call_method1("loads", (serde_json::to_string(answer).map_err(bad_value)?,))
}

/// As the columns `eval` and `mate` have it.
pub fn pawns_and_mate(evaluation: Option<Evaluation>) -> (Option<f64>, Option<i32>) {
    match evaluation {
        Some(Evaluation::Centipawns(score)) => (Some(f64::from(score) / 100.0), None),
        Some(Evaluation::Mate(moves)) => (None, Some(moves)),
        None => (None, None),
    }
}
