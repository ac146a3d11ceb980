//! Asking the tablebases and the opening book.

use std::path::Path;

use plycheck_book::{Book, BookMoves};
use plycheck_query::openings;
use plycheck_tablebase::{TablebaseAnswer, Tablebases};

use super::CommandResult;
use crate::command::{Command, ExploreCommand, GamesCommand, LookupCommand, PathCommand};
use crate::reply::{CommandError, LookupReply, Reply, TablebaseDetail};
use crate::session::Session;

pub(super) fn run(session: &mut Session, command: LookupCommand) -> CommandResult {
    if matches!(command, LookupCommand::Tablebase | LookupCommand::Book) {
        session.require_no_exercise()?;
        session.current.require_position()?;
    }
    let Session { current, lookup_state, .. } = session;
    Ok(Reply::of(match command {
        LookupCommand::Tablebase => {
            let answer = lookup_state.tablebases.answer(current.position())?;
            LookupReply::Tablebase(answer, TablebaseDetail::Asked)
        }
        LookupCommand::FollowTablebase(follows) => {
            lookup_state.is_quiet = !follows;
            LookupReply::TablebaseFollows(follows)
        }
        LookupCommand::Book => {
            let found =
                lookup_state.book_moves(current.position()).ok_or(CommandError::NoBook)??;
            LookupReply::Book(found, openings::at(&current.game, current.cursor))
        }
        LookupCommand::CloseBook => {
            lookup_state.book = None;
            LookupReply::BookClosed
        }
    }))
}

pub(super) fn use_tablebases(session: &mut Session, folders: &Path) -> CommandResult {
    session.lookup_state.tablebases = Tablebases::open(folders)?;
    let opened = LookupReply::TablebasesOpened(session.lookup_state.tablebases.most_men());
    Ok(Reply::of(opened).then(following(session)))
}

pub(super) fn is_book(path: &Path) -> bool {
    Book::is_named(path) && !plycheck_io::is_database(path)
}

pub(super) fn use_book(session: &mut Session, path: &Path) -> CommandResult {
    let book = session.lookup_state.book.insert(Book::open(path)?);
    Ok(Reply::of(LookupReply::BookOpened(path.to_owned(), book.entries())))
}

/// What the tables say unasked of a position that has just come on the board.
pub(super) fn following(session: &Session) -> Reply {
    let detail = match session.opponent() {
        Some(_) => TablebaseDetail::ResultOnly,
        None => TablebaseDetail::Following,
    };
    let answer = session.tablebase_answer().map(|answer| LookupReply::Tablebase(answer, detail));
    Reply::default().and_each(answer)
}

/// The command with the session's tables in its query, if it has one.
pub(super) fn with_tablebases(
    session: &Session,
    mut command: Command,
) -> Result<Command, CommandError> {
    if let Command::Games(GamesCommand::Find(Some(selection)))
    | Command::Explore(
        ExploreCommand::Filter(selection) | ExploreCommand::Prepare(selection),
    )
    | Command::Path(PathCommand::Prepare(selection, _)) = &mut command
    {
        *selection = std::mem::take(selection).with_tablebases(&session.lookup_state.tablebases)?;
    }
    Ok(command)
}

impl Session {
    /// The tables that are open.
    pub fn tablebases(&self) -> &Tablebases {
        &self.lookup_state.tablebases
    }

    /// What the tables have at the cursor, if they follow the board and the game goes on there.
    pub fn tablebase_answer(&self) -> Option<TablebaseAnswer> {
        let is_wanted = self.may_look_up() && !self.lookup_state.is_quiet;
        let answer = is_wanted.then(|| self.tablebases().answer(self.position()))?.ok();
        answer.filter(|_| self.game().ending(self.cursor()).is_none())
    }

    /// What the open book has at the cursor.
    pub fn book_moves(&mut self) -> Option<BookMoves> {
        let position = self.may_look_up().then(|| *self.position())?;
        self.lookup_state.book_moves(&position)?.ok()
    }

    /// Whether `explore` has a book to show, and no games.
    pub(super) fn has_only_book(&self) -> bool {
        self.lookup_state.book.is_some() && !self.has_database()
    }

    /// In an exercise it would give the answer away.
    fn may_look_up(&self) -> bool {
        self.exercise().is_none() && self.current.require_position().is_ok()
    }
}
