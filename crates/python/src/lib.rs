//! The compiled half of the Python package: the queries, tables and pipeline, run
//! on threads of their own. `python/plycheck` is the half that users call.

mod errors;
mod game;
mod position;
mod request;
mod run;
mod table;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::errors::{InputError, InputWarning, MoveError, QueryError};
    #[pymodule_export]
    use crate::game::{PyGame, PyGames};
    #[pymodule_export]
    use crate::position::PyPosition;
    #[pymodule_export]
    use crate::request::{GameRequest, inputs};
    #[pymodule_export]
    use crate::table::PyTable;
}
