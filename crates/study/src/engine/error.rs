//! What can go wrong with an engine.

use std::io;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;

use plycheck_chess::Variant;
use plycheck_chess::notation::MoveError;

/// Why there is no analysis.
#[derive(Debug, thiserror::Error)]
pub enum EngineError {
    /// The program could not be run.
    #[error("cannot start the engine {}: {cause}", program.display())]
    Start {
        /// As it was named.
        program: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The engine ran, and failed or refused.
    #[error("the engine {engine} {kind}")]
    Failed {
        /// Its name.
        engine: String,
        /// What it did.
        kind: EngineErrorKind,
    },
    /// The user stopped the work.
    #[error("the analysis was interrupted")]
    Interrupted,
}

impl EngineError {
    /// Whether the engine is sound, and only does not play the game's variant.
    pub fn is_about_variant(&self) -> bool {
        matches!(self, EngineError::Failed { kind: EngineErrorKind::NoVariant(_), .. })
    }
}

/// What a running engine did wrong, or cannot do.
#[derive(Debug, thiserror::Error)]
pub enum EngineErrorKind {
    /// Its output ended, with its exit status if that is known.
    #[error("has quit{}", .0.map(|status| format!(" ({status})")).unwrap_or_default())]
    Quit(Option<ExitStatus>),
    /// It did not finish a handshake.
    #[error("did not answer `{command}` in {wait:?}; is it a UCI engine?")]
    Silent {
        /// What it was sent.
        command: &'static str,
        /// How long it was given.
        wait: Duration,
    },
    /// It ignored `stop`.
    #[error("has stopped answering")]
    Hung,
    /// It named a move that cannot be played.
    #[error("sent the illegal move `{text}`: {cause}")]
    IllegalMove {
        /// As it was sent.
        text: String,
        /// Why it is illegal.
        cause: Box<MoveError>,
    },
    /// It chose a move without judging the position.
    #[error("gave a move but no score")]
    NoScore,
    /// It lacks the option UCI_Chess960.
    #[error("does not play Chess960")]
    NoChess960,
    /// It does not offer this variant in an option UCI_Variant.
    #[error("does not play {}", .0.in_words())]
    NoVariant(Variant),
    /// An option was given that it does not offer.
    #[error("has no option `{name}`; it has {}", if offered.is_empty() { "none".into() } else { offered.join(", ") })]
    NoSuchOption {
        /// As it was given.
        name: String,
        /// The names of those that it has.
        offered: Vec<String>,
    },
    /// An option was given a value that it cannot have.
    #[error("takes {kind} for {name}, not `{value}`")]
    BadValue {
        /// The option.
        name: String,
        /// As it was given.
        value: String,
        /// What it takes.
        kind: String,
    },
}
