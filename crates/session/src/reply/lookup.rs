//! Replies from the tablebases and the opening book.

use std::fmt;
use std::path::PathBuf;

use plycheck_book::BookMoves;
use plycheck_chess::notation::count;
use plycheck_query::openings::Opening;
use plycheck_tablebase::{ForcedResult, TableError, TablebaseAnswer};

/// What the tablebases or the book have. It prints as a sentence, without the moves.
#[derive(Clone, Debug)]
pub enum LookupReply {
    /// The result of the position and of every move.
    Tablebase(TablebaseAnswer, TablebaseDetail),
    /// The book's moves, and the name of the position.
    Book(BookMoves, Option<Opening>),
    /// Tables of up to so many men are open.
    TablebasesOpened(u32),
    /// Whether the tables speak after every move from here on.
    TablebaseFollows(bool),
    /// A table has turned out to be unusable.
    UnusableTable(TableError),
    /// The book in this file is open, and has so many entries.
    BookOpened(PathBuf, u64),
    /// No book is open any more.
    BookClosed,
}

/// How much of an answer is for showing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TablebaseDetail {
    /// All of it, since it was asked for.
    Asked,
    /// The results of the moves, which follow the board.
    Following,
    /// The position's result alone. The user is playing the computer, and is to find the moves.
    ResultOnly,
}

/// A position's result, as in `White wins` or `Draw, by the fifty-move rule`.
pub fn tablebase_verdict(answer: &TablebaseAnswer) -> String {
    match answer.result {
        ForcedResult::Win => format!("{} wins", answer.position.turn()),
        ForcedResult::Loss => format!("{} wins", !answer.position.turn()),
        ForcedResult::Draw if answer.is_fifty_move_draw => "Draw, by the fifty-move rule".into(),
        ForcedResult::Draw => "Draw".into(),
    }
}

impl fmt::Display for LookupReply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            LookupReply::Tablebase(answer, _) => {
                write!(f, "Tablebase: {}.", tablebase_verdict(answer))
            }
            LookupReply::Book(found, _) => {
                write!(f, "The book has {} here.", count(found.moves.len(), "move"))
            }
            LookupReply::TablebasesOpened(men) => {
                write!(f, "Tablebases of up to {men} men are open.")
            }
            LookupReply::TablebaseFollows(true) => write!(f, "The tablebases follow the board."),
            LookupReply::TablebaseFollows(false) => {
                write!(f, "The tablebases answer only when asked.")
            }
            LookupReply::UnusableTable(error) => write!(f, "An ending stays unknown: {error}."),
            LookupReply::BookOpened(path, entries) => {
                let entries = count(*entries, "move");
                write!(
                    f,
                    "The book {} has {entries}, and the computer plays from it.",
                    path.display()
                )
            }
            LookupReply::BookClosed => write!(f, "No book is open."),
        }
    }
}
