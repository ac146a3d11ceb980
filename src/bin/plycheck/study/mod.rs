//! The commands that judge and teach: `annotate`, `review`, `puzzles` and `repertoire`.

mod annotate;
mod command;
mod learner;
mod page;
mod puzzles;
mod repertoire;
mod review;
pub mod show;
mod verdict_json;

pub use command::StudyCommand;
pub use learner::{PupilChoice, pupil_name};

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use clap::Args;
use plycheck_io::shown;
use plycheck_study::StudyError;
use plycheck_study::engine::{
    EngineError, EngineErrorKind, EngineOption, EnginePool, EngineSetup, Limit, parse_seconds,
};

use crate::failure::Failure;
use crate::output::write_to;

const NO_PLAYER: &str = "say whose games they are with --player, or with the setting `name`";

/// Which engine runs, and how.
#[derive(Args)]
#[command(next_help_heading = "The engine")]
pub struct EngineChoice {
    /// A UCI engine, or `builtin` [default: Stockfish if it is installed, else builtin]
    #[arg(long, value_name = "PATH")]
    engine: Option<PathBuf>,
    /// Sets a UCI option, such as Hash=256, Threads=4, MultiPV=5 or SyzygyPath=FOLDER
    #[arg(long = "option", value_name = "NAME=VALUE")]
    options: Vec<EngineOption>,
    /// How long the engine may take to start [default: 8]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    engine_wait: Option<Duration>,
}

impl EngineChoice {
    pub fn setup(&self) -> EngineSetup {
        let wait = self.engine_wait.unwrap_or(EngineSetup::default().wait);
        EngineSetup { program: self.engine.clone(), options: self.options.clone(), wait }
    }
}

/// The engine, and how hard it looks at each position.
#[derive(Args)]
struct Searching {
    #[command(flatten)]
    engine: EngineChoice,
    /// How deep each position is searched [default: 14, or 6 for the built-in engine]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=60))]
    depth: Option<u8>,
    /// How long each position is searched, such as 0.5, 2s or 200ms
    #[arg(long, value_name = "T", conflicts_with = "depth", value_parser = parse_seconds)]
    time: Option<Duration>,
    /// How many nodes are searched for each position
    #[arg(long, value_name = "N", conflicts_with_all = ["depth", "time"], value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
}

impl Searching {
    fn limit(&self) -> Option<Limit> {
        self.depth.map(Limit::Depth).or(self.time.map(Limit::Time)).or(self.nodes.map(Limit::Nodes))
    }

    /// Setting `interrupt` stops the engines.
    fn pool(&self, cores: usize, interrupt: Arc<AtomicBool>) -> Result<EnginePool, EngineError> {
        EnginePool::start(&self.engine.setup(), self.limit(), cores, interrupt)
    }
}

/// Keeps a closed pipe, and an input that is only empty, apart from other errors.
fn failure(error: impl Into<StudyError>) -> Failure {
    let error = error.into();
    match error {
        StudyError::Engine(error) => Failure::usage(with_hint(&error)),
        StudyError::Io(error) => error.into(),
        StudyError::NoGames | StudyError::NoneSelected(_) | StudyError::EmptyRepertoire => {
            Failure::no_input(error)
        }
        StudyError::UnknownSide => Failure::usage(format_args!("{error} with --side")),
        _ => error.into(),
    }
}

/// What went wrong with an engine, and the flag that helps.
fn with_hint(error: &EngineError) -> String {
    let hint = match error {
        EngineError::Start { .. } => "; `--engine builtin` needs none",
        EngineError::Failed { kind: EngineErrorKind::NoChess960, .. } => {
            "; `--engine builtin` does"
        }
        EngineError::Failed { kind: EngineErrorKind::Silent { .. }, .. } => {
            " `--engine-wait SECONDS` waits longer"
        }
        _ if error.is_about_variant() => {
            "; `--engine` can name one that does, such as Fairy-Stockfish"
        }
        _ => "",
    };
    format!("{error}{hint}")
}

/// An earlier output is worth more than one with no games. `cause` says why there are none.
pub fn spare_earlier_output(
    output: Option<&Path>,
    games: usize,
    cause: &str,
) -> Result<(), Failure> {
    match output.filter(|path| games == 0 && path.metadata().is_ok_and(|file| file.len() > 0)) {
        Some(path) => {
            Err(Failure::usage(format_args!("{cause}, so {} is left as it was", shown(path))))
        }
        None => Ok(()),
    }
}
