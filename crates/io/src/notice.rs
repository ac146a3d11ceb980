//! What a run tells its user beside its results.

use std::fmt;

use plycheck_pgn::finding::Finding;
use plycheck_pgn::grammar::{EncodingGuess, printable};

use super::ReadError;

/// Hears how a run is getting on.
pub trait Monitor {
    /// Of `total` bytes on disk, `read` have been taken in, and `games` games are done.
    fn progress(&mut self, _read: u64, _total: Option<u64>, _games: u64) {}

    /// Something that the user should know. The run goes on.
    fn notice(&mut self, notice: Notice);
}

/// Collects the notices.
#[derive(Debug, Default)]
pub struct Notices(pub Vec<Notice>);

impl Monitor for Notices {
    fn notice(&mut self, notice: Notice) {
        self.0.push(notice);
    }
}

/// Something about the input that is not part of the results. It prints as a line that is safe for
/// a terminal.
#[derive(Debug)]
pub enum Notice {
    /// An input could not be read.
    Unreadable(ReadError),
    /// A finding, in a command whose results are something else.
    Finding(FileFinding),
    /// An error finding that cost games, in a command that needs them all.
    Lost(FileFinding),
    /// A game is past the size limit, and was passed over.
    TooLong {
        /// Its file.
        file: String,
        /// Its number there, from 1.
        game: u64,
    },
    /// A file is not UTF-8, and no encoding was named.
    GuessedEncoding {
        /// The file.
        file: String,
        /// What it was read as.
        guess: EncodingGuess,
    },
    /// So many games of variants were passed over by work that is for standard chess only.
    VariantsPassedOver(u64),
    /// A query asks for a tag that none of the games had.
    AbsentTag {
        /// Its name.
        name: String,
        /// A field or a tag that may have been meant.
        meant: Option<String>,
    },
}

impl Notice {
    /// A finding of `file`, to be mentioned.
    pub fn finding(file: &str, finding: &Finding) -> Notice {
        Notice::Finding(FileFinding::new(file, finding))
    }

    /// Whether some of the input was not read.
    pub fn is_failure(&self) -> bool {
        matches!(self, Notice::Unreadable(_) | Notice::Lost(_) | Notice::TooLong { .. })
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Notice::Unreadable(error) => error.fmt(f),
            Notice::Finding(finding) | Notice::Lost(finding) => finding.fmt(f),
            Notice::TooLong { file, game } => {
                write!(f, "{}: game {game} is too long to be read", printable(file))
            }
            Notice::GuessedEncoding { file, guess } => write!(
                f,
                "{} is not UTF-8 and was read as {}, which is a guess: it then has `{}`.",
                printable(file),
                guess.encoding.name(),
                printable(&guess.example)
            ),
            Notice::VariantsPassedOver(games) => write!(
                f,
                "Passed over {} of variants, since this is for standard chess only.",
                plycheck_chess::notation::count(*games, "game")
            ),
            Notice::AbsentTag { name, meant } => {
                write!(f, "No game has the tag {}", printable(name))?;
                match meant {
                    Some(meant) => write!(f, "; did you mean `{meant}`?"),
                    None => f.write_str("."),
                }
            }
        }
    }
}

/// A finding and the file that it is in. It prints as [`one_line`].
#[derive(Clone, Debug)]
pub struct FileFinding {
    /// The file's name.
    pub file: String,
    /// The finding, with its line and column.
    pub finding: Box<Finding>,
}

impl FileFinding {
    /// A copy of both.
    pub fn new(file: &str, finding: &Finding) -> FileFinding {
        FileFinding { file: file.to_owned(), finding: Box::new(finding.clone()) }
    }
}

impl fmt::Display for FileFinding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&one_line(&self.file, &self.finding))
    }
}

/// `file:line:column: severity[code]: message`, safe for a terminal.
pub fn one_line(file: &str, finding: &Finding) -> String {
    let Finding { line, column, severity, code, message, .. } = finding;
    let (file, message) = (printable(file), printable(message));
    format!("{file}:{line}:{column}: {}[{code}]: {message}", severity.name())
}
