//! The commands for the tablebases and the opening book.

use super::arguments::path;
use super::usage::Parsed;
use super::{Command, PathCommand};

/// Looks the position up in what is open.
#[derive(Clone, Copy, Debug)]
pub enum LookupCommand {
    /// Shows the result of every move.
    Tablebase,
    /// Has the tables speak after every move, or only when asked.
    FollowTablebase(bool),
    /// Shows the book's moves.
    Book,
    /// Closes the book.
    CloseBook,
}

pub(super) fn tablebase(text: &str) -> Parsed {
    Ok(match text {
        "" => Command::Lookup(LookupCommand::Tablebase),
        "on" | "off" => Command::Lookup(LookupCommand::FollowTablebase(text == "on")),
        _ => Command::Path(PathCommand::Tablebases(path(text)?)),
    })
}

pub(super) fn book(text: &str) -> Parsed {
    Ok(match text {
        "" => Command::Lookup(LookupCommand::Book),
        "off" => Command::Lookup(LookupCommand::CloseBook),
        _ => Command::Path(PathCommand::Book(path(text)?)),
    })
}
