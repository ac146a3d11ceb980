//! Saving the game.

use std::path::Path;

use plycheck_io::Protected;
use plycheck_pgn::check::Options;

use super::CommandResult;
use crate::collection::{
    Collection, CollectionState, GameFile, SaveMode, SavedFile, free_pgn_name, require_pgn_name,
    store, store_in_utf8,
};
use crate::current_game::is_same_file;
use crate::reply::{CommandError, FileMessage, Reply};
use crate::session::Session;

pub(super) fn save(session: &mut Session, path: &Path) -> CommandResult {
    if session.collection.file_at(path).is_some() || session.current.location_in(path).is_some() {
        return to_usual_file(session, path);
    }
    require_pgn_name(path)?;
    require_not_open(session, path)?;
    let stored = write(session, path, SaveMode::Alone)?;
    Ok(record_location(session, stored, 0))
}

/// Saves the game where it stands in `path`, or else adds it at the end.
pub(super) fn to_usual_file(session: &mut Session, path: &Path) -> CommandResult {
    let mode =
        session.current.location_in(path).map_or_else(|| at_end(session, path), SaveMode::Over);
    let stored = write(session, path, mode)?;
    Ok(record_location(session, stored, 0))
}

pub(super) fn to_new_file(session: &mut Session) -> CommandResult {
    session.require_no_exercise()?;
    append(session, &free_pgn_name(session.collection.folder(), "game"))
}

pub(super) fn to_utf8_copy(session: &mut Session) -> CommandResult {
    let path = session.file().ok_or(CommandError::NoFile)?;
    let (original, _) = GameFile::load(path, reading_options(session, path))?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let stem = &name[..name.to_ascii_lowercase().rfind(".pgn").unwrap_or(name.len())];
    let copy = free_pgn_name(path.parent().unwrap_or(Path::new("")), &format!("{stem}-utf8"));
    let stored =
        store_in_utf8(session.game(), &original, session.current.location_in(path), &copy)?;
    session.collection = CollectionState::default();
    Ok(record_location(session, stored, 0))
}

pub(super) fn append(session: &mut Session, path: &Path) -> CommandResult {
    let stored = write(session, path, at_end(session, path))?;
    // A copy at the end of another file is not where later changes go.
    Ok(record_location(session, stored, usize::MAX))
}

/// Refuses a file from which the session takes its games.
pub(super) fn require_not_open(session: &Session, path: &Path) -> Result<(), CommandError> {
    let open = session.collection().into_iter().chain(session.explorer_state.source());
    match Protected::new(&Vec::from_iter(open.map(Path::to_owned))).holds(path) {
        true => Err(CommandError::IsOpen(path.to_owned())),
        false => Ok(()),
    }
}

fn at_end(session: &Session, path: &Path) -> SaveMode<'static> {
    SaveMode::AtEnd(reading_options(session, path))
}

fn reading_options(session: &Session, path: &Path) -> Options {
    let as_open = session.collection.file_at(path).map(|file| file.options);
    let as_saved = session.current.location_in(path).map(|location| location.options);
    as_open.or(as_saved).unwrap_or(session.file_options())
}

fn write(session: &Session, path: &Path, mode: SaveMode<'_>) -> Result<SavedFile, CommandError> {
    let guess = session.current.locations.first().and_then(|location| location.guess);
    store(session.game(), guess, path, mode, session.consent)
}

/// Notes where the game now stands, as its location of this `rank`.
fn record_location(
    session: &mut Session,
    SavedFile { file, index, message }: SavedFile,
    rank: usize,
) -> Reply {
    let current = &mut session.current;
    let (result, marker) = (current.game.result(), current.game.marker());
    current.mark_saved();
    current.file_change.take_if(|_| rank == 0);
    current.locations.retain(|location| !is_same_file(&location.path, &file.path));
    current
        .locations
        .insert(rank.min(current.locations.len()), file.location(index, &current.game));
    if session.collection.open.is_none() || session.collection.file_at(&file.path).is_some() {
        session.collection.update(Collection::File(file));
    }
    Reply::default()
        .and_each(message)
        .and_each((result != marker).then_some(FileMessage::TwoResults(result, marker)))
}
