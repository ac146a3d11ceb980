//! Why a line is no command.

use plycheck_chess::notation::FenError;
use plycheck_query::QueryError;

pub(super) type Parsed<T = super::Command> = Result<T, UsageError>;

/// Why a line is no command.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum UsageError {
    /// An argument is missing, or there is one too many.
    #[error("usage: {usage}\nfor example: {example}")]
    Shape {
        /// The command's name and arguments.
        usage: String,
        /// A whole line that uses it.
        example: &'static str,
    },
    /// An argument is not the kind of thing that belongs there.
    #[error("`{text}` is not {expected}")]
    Argument {
        /// What was typed.
        text: String,
        /// What belongs there.
        expected: &'static str,
    },
    /// `help` was asked about a word that is near no command.
    #[error("there is no command `{0}`; `help` lists them")]
    NoSuchCommand(String),
    /// The command has no such flag.
    #[error("`{0}` is not a flag of this command")]
    UnknownFlag(String),
    /// A quotation mark has no partner.
    #[error("a quote is not closed")]
    OpenQuote,
    /// A square, side, language, name or range cannot be read.
    #[error("{0}")]
    Value(String),
    /// A query has a mistake.
    #[error(transparent)]
    Query(#[from] QueryError),
    /// A position cannot be read.
    #[error("{}", .0.sentence())]
    Fen(#[from] FenError),
}

impl UsageError {
    pub(super) fn not(text: &str, expected: &'static str) -> UsageError {
        UsageError::Argument { text: text.to_owned(), expected }
    }
}
