//! The tablebases and the opening book, in which the position on the board is looked up.

use plycheck_book::{Book, BookError, BookMoves};
use plycheck_chess::Position;
use plycheck_pgn::replay::{Laws, Line};
use plycheck_study::engine::{Decision, perfect_decision};
use plycheck_tablebase::Tablebases;

use crate::reply::{LookupReply, Reply};

#[derive(Default)]
pub(crate) struct LookupState {
    pub tablebases: Tablebases,
    /// Whether the tables say nothing unless they are asked.
    pub is_quiet: bool,
    pub book: Option<Book>,
    /// The unusable tables that have been mentioned, so that each is only once.
    mentioned: Vec<plycheck_tablebase::TableError>,
}

impl LookupState {
    pub fn book_moves(&mut self, position: &Position) -> Option<Result<BookMoves, BookError>> {
        self.book.as_mut().map(|book| book.moves(position))
    }

    /// What the computer does at the end of `game` without thinking, if anything.
    pub fn decide(&mut self, game: &Line, random: &mut fastrand::Rng) -> Option<Decision> {
        perfect_decision(game, &self.tablebases, random).or_else(|| {
            // A book knows nothing of repetitions.
            let found =
                self.book_moves(&game.end).filter(|_| game.claims(Laws::on(None)).is_empty());
            found?.ok()?.choose(random).map(Decision::Play)
        })
    }

    /// A word on each table that has newly turned out to be unusable.
    pub fn table_errors(&mut self) -> Reply {
        let mut errors = self.tablebases.take_errors();
        errors.retain(|error| !self.mentioned.contains(error));
        self.mentioned.extend(errors.iter().cloned());
        Reply::default().and_each(errors.into_iter().map(LookupReply::UnusableTable))
    }
}
