//! Taking in what others have written to the open files.

use plycheck_io::FileVersion;
use plycheck_pgn::game::Game;
use plycheck_pgn::internal::GameExt;

use super::CommandResult;
use super::enter::errors;
use crate::collection::{Collection, GameFile, GameLookup};
use crate::current_game::{CurrentGame, FileLocation};
use crate::reply::{CommandError, FileMessage, FrontEndRequest, Reply, ReplyPart};
use crate::session::Session;

/// A file that cannot be read just now may be half written, so what is known of it stays.
pub(super) fn refresh(session: &mut Session) -> Reply {
    session.explorer_state.refresh();
    let recounted = refresh_collection(session);
    let reply = refresh_game(session).unwrap_or_default();
    let reply = if reply.parts.is_empty() { reply.and_each(recounted) } else { reply };
    let shown = &mut session.current.file_change;
    for part in &reply.parts {
        if let ReplyPart::File(news) = part
            && (news.is_conflict() || !shown.as_ref().is_some_and(FileMessage::is_conflict))
        {
            *shown = Some(news.clone());
        }
    }
    reply
}

fn refresh_collection(session: &mut Session) -> Option<FileMessage> {
    let open = session.collection.open.as_mut()?;
    if !open.take_change() {
        return None;
    }
    let (fresh, _) = Collection::load(open.path(), open.options()).ok()?;
    let message = FileMessage::Recounted(fresh.path().to_owned(), fresh.len());
    let is_recounted = fresh.len() != open.len();
    session.collection.update(fresh);
    is_recounted.then_some(message)
}

fn refresh_game(session: &mut Session) -> Option<Reply> {
    let location = session.current.locations.first_mut()?;
    let stamp = FileVersion::of(&location.path);
    if std::mem::replace(&mut location.stamp, stamp) == location.stamp {
        return None;
    }
    let location = location.clone();
    Some(match game_in_file(session, &location).ok()? {
        GameInFile::Same(fresh) => {
            session.current.locations[0] = FileLocation { pgn: location.pgn, ..*fresh };
            let is_settled = session.current.file_change.take_if(|it| it.is_conflict()).is_some();
            session.revision += u64::from(is_settled);
            return None;
        }
        GameInFile::Gone => Reply::of(FileMessage::Gone(location.path)),
        GameInFile::Other(..) if location.lacks_changes_to(session.game()) => {
            Reply::of(FileMessage::ChangedOnBothSides(location.path))
                .and(FrontEndRequest::OfferReload)
        }
        GameInFile::Other(game, location) => take(session, *game, *location),
    })
}

/// Puts the game on the board as its file has it.
pub(super) fn reload(session: &mut Session) -> CommandResult {
    let location = session.current.locations.first().ok_or(CommandError::NoFile)?;
    let (file, _) = GameFile::load(&location.path, location.options)?;
    let (GameLookup::Intact(index) | GameLookup::Changed(index)) = file.locate(location) else {
        return Err(CommandError::Gone(location.path.clone()));
    };
    let game = file.game(index)?;
    session.confirm_leaving()?;
    let location = file.location(index, &game);
    Ok(take(session, game, location))
}

/// The game on the board, as its file now has it.
enum GameInFile {
    Same(Box<FileLocation>),
    Other(Box<Game>, Box<FileLocation>),
    Gone,
}

fn game_in_file(session: &Session, location: &FileLocation) -> Result<GameInFile, CommandError> {
    let loaded;
    let file = match session
        .collection
        .file_at(&location.path)
        .filter(|open| open.stamp == location.stamp)
    {
        _ if location.stamp.is_none() => return Ok(GameInFile::Gone),
        Some(open) => open,
        None => {
            loaded = GameFile::load(&location.path, location.options)?.0;
            &loaded
        }
    };
    Ok(match file.locate(location) {
        GameLookup::Intact(index) => {
            GameInFile::Same(Box::new(file.location(index, &file.game(index)?)))
        }
        GameLookup::Gone => GameInFile::Gone,
        GameLookup::Changed(index) => {
            let game = file.game(index)?;
            let location = Box::new(file.location(index, &game));
            GameInFile::Other(Box::new(game), location)
        }
    })
}

/// A cursor at the end of the game stays at its end, and any other stays in its place.
fn take(session: &mut Session, game: Game, location: FileLocation) -> Reply {
    let old = &mut session.current;
    let was_at_end = old.cursor == old.game.end_of(Game::START);
    let cursor = match was_at_end {
        true => game.end_of(Game::START),
        false => game.follow_route(&old.game.route(old.cursor)),
    };
    let (message, mut locations) =
        (FileMessage::Reloaded(location.path.clone()), std::mem::take(&mut old.locations));
    locations[0] = location;
    session.current = CurrentGame::new(game, old.side);
    (session.current.cursor, session.current.locations) = (cursor, locations);
    session.current.show_cursor().and(message).then(errors(session.game()))
}
