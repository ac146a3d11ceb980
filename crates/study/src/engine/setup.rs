//! Choosing an engine, and starting it.

use std::path::PathBuf;
use std::time::Duration;

use super::{Engine, EngineError, EngineOption, builtin, options, uci};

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
    pub fn start(&self) -> Result<Box<dyn Engine>, EngineError> {
        match self.program.clone().or_else(stockfish) {
            Some(path) if path.as_os_str() != "builtin" => {
                Ok(Box::new(uci::Uci::start(&path, &self.options, self.wait)?))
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

    pub(super) fn number(&self, name: &str) -> Option<usize> {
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
