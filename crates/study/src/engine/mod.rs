//! Chess engines behind one interface: any UCI program, or the built-in search.
//!
//! An [`EngineSetup`] starts an [`Engine`]. An [`EnginePool`] keeps one at work on every core, and a
//! [`BackgroundAnalysis`] keeps one at work behind a prompt.

mod background;
mod builtin;
mod error;
mod evaluate;
mod interface;
mod levels;
pub mod mate;
mod multi_pv;
mod options;
mod perfect_play;
mod pool;
mod process;
mod protocol;
mod search;
mod setup;
mod uci;

pub use background::BackgroundAnalysis;
pub(crate) use builtin::best_lines;
pub use error::{EngineError, EngineErrorKind};
pub use interface::{Engine, EngineLines, Limit, ParseSecondsError, Variation, parse_seconds};
pub use levels::{Decision, Level, ParseLevelError, self_play};
pub use options::{EngineOption, OfferedOption, OptionKind, ParseOptionError};
pub use perfect_play::perfect_decision;
pub use pool::EnginePool;
pub(crate) use pool::{EngineHandle, JobHandle};
pub use protocol::read_engine_line;
pub(crate) use search::sound_captures;
pub use setup::EngineSetup;
