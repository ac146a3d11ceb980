//! Opening a collection, searching it and opening its games.

use std::path::Path;

use plycheck_chess::notation::Language;
use plycheck_database::explorer::{Explorer, GameOrder};
use plycheck_export::Target;
use plycheck_pgn::check::Options;
use plycheck_pgn::game::Game;
use plycheck_pgn::grammar::Encoding;
use plycheck_query::{Query, Selection};

use super::enter::present;
use super::{CommandResult, explore, export, recover, refresh, save};
use crate::collection::{Collection, CollectionState, GameFile, GameList};
use crate::command::{GameChoice, GamesCommand};
use crate::reply::{CommandError, FileMessage, Reply};
use crate::session::Session;

pub(super) fn run(session: &mut Session, command: GamesCommand) -> CommandResult {
    let has_only_database =
        session.collection.file().is_none() && session.explorer_state.explorer.has_games();
    match command {
        GamesCommand::List(words)
            if words.is_empty() && has_only_database && !ends_stored_game(session) =>
        {
            list_here(session, GameOrder::Rating)
        }
        GamesCommand::List(words) => list(session, Query::of_words(&words).into(), false),
        GamesCommand::Here(order) => list_here(session, order),
        GamesCommand::Find(Some(selection)) => list(session, selection, true),
        GamesCommand::Find(None) => {
            session.current.require_position()?;
            list(session, Query::reaching(session.position()).into(), true)
        }
        GamesCommand::ListAgain => list_again(session),
        GamesCommand::LoadNearby(name) if session.files_nearby().contains(&name) => {
            load(session, &session.collection.folder().join(name))
        }
        GamesCommand::LoadNearby(name) => Err(CommandError::NotNearby(name)),
        GamesCommand::More => more(session),
        GamesCommand::Open(GameChoice::Number(row))
            if session.explorer_state.list.is_some() && has_only_database =>
        {
            let listed = session.explorer_state.listed(row.get() - 1)?;
            explore::open(session, &listed)
        }
        GamesCommand::Open(GameChoice::Number(number)) => open(session, number.get() - 1),
        GamesCommand::Open(GameChoice::Words(words)) => open_named(session, words),
        GamesCommand::Open(GameChoice::Previous) => open_neighbour(session, |[before, _]| before),
        GamesCommand::Open(GameChoice::Next) => open_neighbour(session, |[_, after]| after),
        GamesCommand::SaveAsNew => save::to_new_file(session),
        GamesCommand::SaveAsUtf8 => save::to_utf8_copy(session),
        GamesCommand::Recover(index) => recover::restore(session, index),
        GamesCommand::DiscardRecoverable(index) => recover::discard(session, index),
        GamesCommand::Save => {
            session.require_no_exercise()?;
            let path = session.file().ok_or(CommandError::NoFile)?.to_owned();
            save::to_usual_file(session, &path)
        }
        GamesCommand::Reload => refresh::reload(session),
        GamesCommand::Encoding(encoding) => read_again(session, encoding),
        GamesCommand::Print(format) => export::print(session, format),
    }
}

/// Only the game itself reaches such a position, so the list that is wanted is the collection's.
fn ends_stored_game(session: &Session) -> bool {
    let current = &session.current;
    let is_stored = current.game.known_tag("White").is_some() && !current.is_unsaved();
    session.collection.open.is_some() && is_stored && current.is_at_end()
}

pub(super) fn load(session: &mut Session, path: &Path) -> CommandResult {
    load_at(session, path, session.file_options(), 0)
}

pub(super) fn load_or_begin(session: &mut Session, path: &Path) -> CommandResult {
    let is_new = match path.metadata() {
        Ok(metadata) => metadata.is_file() && metadata.len() == 0,
        Err(_) => {
            std::path::absolute(path).is_ok_and(|path| path.parent().is_some_and(Path::is_dir))
        }
    };
    if !is_new || Target::of_path(path) != Some(Target::Pgn) {
        return load(session, path);
    }
    session.collection = CollectionState::of(Collection::File(GameFile::empty(path)));
    Ok(session.current.show_cursor().and(FileMessage::Begun(path.to_owned())))
}

fn load_at(session: &mut Session, path: &Path, options: Options, index: usize) -> CommandResult {
    let (collection, notices) = Collection::load(path, options)?;
    let total = collection.len();
    let first = match collection.game(index) {
        Err(CommandError::TooLong(_)) if total > 1 => None,
        game => Some(game?),
    };
    session.confirm_leaving()?;
    let in_english =
        matches!(&collection, Collection::File(file) if file.options.language != options.language);
    if matches!(collection, Collection::Database { .. }) {
        session.explorer_state.use_games(path, Explorer::open(path)?);
    }
    (session.collection, session.explorer_state.list) = (CollectionState::of(collection), None);
    Ok(first
        .map(|game| put_on_board(session, index, game, None))
        .unwrap_or_default()
        .and_each((total > 1).then_some(FileMessage::Loaded(total)))
        .and_each(
            (in_english && options.language != Language::English)
                .then(|| FileMessage::InEnglish(path.to_owned())),
        )
        .and_each(notices))
}

fn read_again(session: &mut Session, encoding: Encoding) -> CommandResult {
    let file = session.collection.file().ok_or(CommandError::NoCollection)?;
    let (path, options) = (file.path.clone(), file.options.with_encoding(Some(encoding)));
    let index = session.current.location_in(&path).map_or(0, |location| location.index);
    load_at(session, &path, options, index)
}

fn list(session: &mut Session, selection: Selection, is_found: bool) -> CommandResult {
    let open = session.collection.require()?;
    let (mut list, notices) = GameList::new(open, selection, &session.settings.interrupt)?;
    list.is_found = is_found;
    let page = list.next_page(open)?;
    (session.collection.list, session.explorer_state.list) = (Some(list), None);
    Ok(Reply::of(page).and_each(notices))
}

fn list_here(session: &mut Session, order: GameOrder) -> CommandResult {
    session.current.require_position()?;
    let page = session.explorer_state.list_games(session.current.position(), order)?;
    session.collection.list = None;
    Ok(Reply::of(page))
}

fn more(session: &mut Session) -> CommandResult {
    match session.collection.current_list(&session.settings.interrupt)? {
        Some((open, list)) if list.has_more() => list.next_page(open).map(Reply::of),
        Some(_) => Err(CommandError::NoMoreGames),
        None => session.explorer_state.next_page().map(Reply::of),
    }
}

/// Without a list of the collection's games, it makes one of them all.
fn list_again(session: &mut Session) -> CommandResult {
    if session.collection.list.is_none() {
        list(session, Selection::default(), false)?;
    }
    let index = session.collection.index_of(&session.current);
    let listed = session.collection.current_list(&session.settings.interrupt)?;
    let (open, list) = listed.ok_or(CommandError::NoCollection)?;
    list.pages_again(open, index).map(Reply::of)
}

fn open_neighbour(
    session: &mut Session,
    pick: fn([Option<usize>; 2]) -> Option<usize>,
) -> CommandResult {
    session.collection.require()?;
    session.collection.current_list(&session.settings.interrupt)?;
    let index = pick(session.collection.neighbours(&session.current));
    open(session, index.ok_or(CommandError::NoFurtherGame)?)
}

fn open_named(session: &mut Session, words: String) -> CommandResult {
    let collection = session.collection.require()?;
    let (mut list, _) =
        GameList::new(collection, Query::of_words(&words).into(), &session.settings.interrupt)?;
    match list.only() {
        Some(index) => open(session, index),
        None if list.len() == 0 => Err(CommandError::NoMatch(words)),
        None => {
            let page = list.next_page(collection)?;
            (session.collection.list, session.explorer_state.list) = (Some(list), None);
            Err(CommandError::WhichGame(page))
        }
    }
}

fn open(session: &mut Session, index: usize) -> CommandResult {
    let game = session.collection.require()?.game(index)?;
    let listed = session.collection.current_list(&session.settings.interrupt)?;
    let ply = listed.and_then(|(_, list)| list.ply_of(index));
    match ply {
        Some(_) => explore::confirm_leaving_search(session, &game)?,
        None => session.confirm_leaving()?,
    }
    Ok(put_on_board(session, index, game, ply))
}

/// Shows the collection's game at `index`.
fn put_on_board(session: &mut Session, index: usize, game: Game, ply: Option<u32>) -> Reply {
    let location = session.collection.file().map(|file| file.location(index, &game));
    session.start(game);
    session.current.locations.extend(location);
    session.collection.last_opened = Some(index);
    present(session, Some(index + 1), ply)
}
