//! The compiled half of the Python package. `python/plycheck` is the half that users call.
//!
//! A `request` is an input and a selection. It starts a `run` of the pipeline on threads of its own,
//! which yields `games` or a `table`. A `game` and each `node` of its tree share one `game_state`.

mod book;
mod cleaning;
mod diagram;
mod engine;
mod errors;
mod event;
mod explorer;
mod game;
mod game_state;
mod games;
mod given;
mod history;
mod node;
mod place;
mod position;
mod reading;
mod request;
mod run;
mod scoresheets;
mod table;
mod tablebases;
mod values;
mod write;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::book::PyBook;
    #[pymodule_export]
    use crate::engine::{PyEngine, PyEnginePool};
    #[pymodule_export]
    use crate::errors::{EngineError, InputError, InputWarning, MoveError, QueryError};
    #[pymodule_export]
    use crate::event::event;
    #[pymodule_export]
    use crate::explorer::PyExplorer;
    #[pymodule_export]
    use crate::game::{PyGame, TagEditor};
    #[pymodule_export]
    use crate::games::PyGames;
    #[pymodule_export]
    use crate::node::PyNode;
    #[pymodule_export]
    use crate::position::PyPosition;
    #[pymodule_export]
    use crate::request::{GameRequest, inputs};
    #[pymodule_export]
    use crate::scoresheets::{transcribe, transcribe_folder};
    #[pymodule_export]
    use crate::table::PyTable;
    #[pymodule_export]
    use crate::tablebases::PyTablebases;
    #[pymodule_export]
    use crate::write::write;
}
