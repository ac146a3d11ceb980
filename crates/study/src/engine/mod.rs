//! Chess engines behind one interface: any UCI program, or the built-in search.
//!
//! An [`EngineSetup`] starts an [`Engine`]. An [`EnginePool`] keeps one at work on every core, and a
//! [`BackgroundAnalysis`] keeps one at work behind a prompt.

mod background;
mod builtin;
mod error;
mod evaluate;
mod levels;
pub mod mate;
mod options;
mod pool;
mod process;
mod protocol;
mod ranking;
mod search;
mod uci;

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

pub use background::BackgroundAnalysis;
pub(crate) use builtin::best_lines;
pub use error::{EngineFault, Error};
pub use levels::{Decision, Level, UnknownLevel, self_play};
pub use options::{EngineOption, OfferedOption, OptionKind, OptionSyntax};
pub use pool::EnginePool;
pub(crate) use pool::{Consultation, Ticket};
pub use protocol::read_engine_line;
pub(crate) use search::sound_captures;

use plycheck_chess::{Move, Outcome, Position};
use plycheck_pgn::comment::Evaluation;
use plycheck_pgn::replay::Line;

/// When a search ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// After so many half-moves of depth.
    Depth(u8),
    /// After so many positions.
    Nodes(u64),
    /// After so long.
    Time(Duration),
}

impl std::fmt::Display for Limit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Limit::Depth(depth) => write!(f, "depth {depth}"),
            Limit::Nodes(nodes) => write!(f, "{nodes} nodes a move"),
            Limit::Time(time) => write!(f, "{time:?} a move"),
        }
    }
}

/// One of an engine's best lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variation {
    /// From White's side.
    pub score: Evaluation,
    /// The result with best play, where the score comes from an endgame tablebase.
    pub tablebase: Option<Outcome>,
    /// In half-moves.
    pub depth: u32,
    /// At least one, and all legal.
    pub moves: Vec<Move>,
}

impl Variation {
    /// The score as people read it: `+0.30`, `#3`, or a tablebase's result.
    pub fn verdict(&self) -> String {
        match self.tablebase.map(Outcome::winner) {
            Some(Some(winner)) => format!("{winner} wins (tablebase)"),
            Some(None) => "draw (tablebase)".into(),
            None => format!("{:+}", self.score),
        }
    }
}

/// What an engine makes of one position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EngineLines {
    /// The engine's name.
    pub engine: String,
    /// The position.
    pub position: Position,
    /// Best first, and at least one.
    pub lines: Vec<Variation>,
}

/// A running engine.
pub trait Engine: Send {
    /// Safe to print.
    fn name(&self) -> &str;

    /// A depth that takes a fraction of a second.
    fn usual_depth(&self) -> u8;

    /// What can be set.
    fn options(&self) -> &[OfferedOption];

    /// Forgets all earlier searches, so that the next ones do not depend on them.
    fn new_game(&mut self) -> Result<(), Error>;

    /// The best lines at the end of `game`, which must have a legal move: at least one, best first.
    /// Setting `stop` ends the search with what it has.
    fn analyse(
        &mut self,
        game: &Line,
        limit: Limit,
        lines: usize,
        stop: &AtomicBool,
    ) -> Result<Vec<Variation>, Error>;
}

/// Which engine to start, and how.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EngineSetup {
    /// A UCI program, or `builtin`. With none it is Stockfish if that is installed, else the
    /// built-in engine.
    pub program: Option<PathBuf>,
    /// Set in this order.
    pub options: Vec<EngineOption>,
    /// How long the engine may take to start, and to take in its options.
    pub wait: Duration,
}

impl Default for EngineSetup {
    fn default() -> EngineSetup {
        EngineSetup { program: None, options: Vec::new(), wait: Duration::from_secs(8) }
    }
}

impl EngineSetup {
    /// The engine that needs no other program.
    pub fn builtin() -> EngineSetup {
        EngineSetup { program: Some("builtin".into()), ..EngineSetup::default() }
    }

    /// Starts the engine and sets its options.
    pub fn start(&self) -> Result<Box<dyn Engine>, Error> {
        match self.program.clone().or_else(stockfish) {
            Some(path) if path.as_os_str() != "builtin" => {
                Ok(Box::new(uci::Uci::start(&path, self)?))
            }
            _ => Ok(Box::new(builtin::Builtin::new(&self.options)?)),
        }
    }

    /// Sets an option in place of any earlier value.
    pub fn set(&mut self, option: EngineOption) {
        self.options.retain(|earlier| !earlier.is_called(&option.name));
        self.options.push(option);
    }

    /// How many lines are shown for a position: the option MultiPV, or three.
    pub fn lines(&self) -> usize {
        self.number(options::LINES).unwrap_or(3)
    }

    fn number(&self, name: &str) -> Option<usize> {
        let option = self.options.iter().rfind(|option| option.is_called(name))?;
        option.value.parse().ok().filter(|&number| number > 0)
    }
}

fn stockfish() -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    // Debian installs it in a folder that is often not on the path.
    let folders = std::env::split_paths(&path)
        .chain(["/usr/games".into()])
        .filter(|folder| folder.is_absolute());
    folders
        .map(|folder| folder.join("stockfish").with_extension(std::env::consts::EXE_EXTENSION))
        .find(|path| path.is_file())
}
