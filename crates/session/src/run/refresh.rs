//! Taking in what others have written to the open files.

use plycheck_pgn::game::Game;

use super::Ran;
use super::enter::errors;
use crate::reply::{FileNews, FrontEndRequest, Refusal, Reply};
use crate::session::Session;
use crate::sheet::{FileStamp, Home, Scoresheet};
use crate::shelf::{Collection, GameFile, Whereabouts};

/// A file that cannot be read just now may be half written, so what is known of it stays.
pub(super) fn refresh(session: &mut Session) -> Reply {
    session.exploring.refresh();
    let recounted = refresh_collection(session);
    let reply = refresh_game(session).unwrap_or_default();
    if reply.parts.is_empty() { reply.and_each(recounted) } else { reply }
}

fn refresh_collection(session: &mut Session) -> Option<FileNews> {
    let open = session.shelf.open.as_mut()?;
    if !open.take_change() {
        return None;
    }
    let (fresh, _) = Collection::load(open.path(), open.options()).ok()?;
    let news = FileNews::Recounted(fresh.path().to_owned(), fresh.len());
    let is_recounted = fresh.len() != open.len();
    session.shelf.update(fresh);
    is_recounted.then_some(news)
}

fn refresh_game(session: &mut Session) -> Option<Reply> {
    let home = session.sheet.homes.first_mut()?;
    let stamp = FileStamp::of(&home.path);
    if std::mem::replace(&mut home.stamp, stamp) == stamp {
        return None;
    }
    let home = home.clone();
    let version = file_version(session, &home).ok()?;
    Some(match version {
        FileVersion::Same(fresh) => {
            session.sheet.homes[0] = Home { pgn: home.pgn, ..*fresh };
            return None;
        }
        FileVersion::Gone => Reply::of(FileNews::Gone(home.path)),
        FileVersion::Other(..) if home.lacks_changes_to(session.game()) => {
            Reply::of(FileNews::ChangedOnBothSides(home.path)).and(FrontEndRequest::OfferReload)
        }
        FileVersion::Other(game, home) => take(session, *game, *home),
    })
}

/// Puts the game on the board as its file has it.
pub(super) fn reload(session: &mut Session) -> Ran {
    let home = session.sheet.homes.first().ok_or(Refusal::NoFile)?;
    let (file, _) = GameFile::load(&home.path, home.options)?;
    let (Whereabouts::Intact(index) | Whereabouts::Changed(index)) = file.locate(home) else {
        return Err(Refusal::Gone(home.path.clone()));
    };
    let game = file.game(index)?;
    session.confirm_leaving()?;
    let home = file.home(index, &game);
    Ok(take(session, game, home))
}

/// The game on the board, as its file now has it.
enum FileVersion {
    Same(Box<Home>),
    Other(Box<Game>, Box<Home>),
    Gone,
}

fn file_version(session: &Session, home: &Home) -> Result<FileVersion, Refusal> {
    let loaded;
    let file = match session.shelf.file_at(&home.path).filter(|open| open.stamp == home.stamp) {
        _ if home.stamp.is_none() => return Ok(FileVersion::Gone),
        Some(open) => open,
        None => {
            loaded = GameFile::load(&home.path, home.options)?.0;
            &loaded
        }
    };
    Ok(match file.locate(home) {
        Whereabouts::Intact(index) => {
            FileVersion::Same(Box::new(file.home(index, &file.game(index)?)))
        }
        Whereabouts::Gone => FileVersion::Gone,
        Whereabouts::Changed(index) => {
            let game = file.game(index)?;
            let home = Box::new(file.home(index, &game));
            FileVersion::Other(Box::new(game), home)
        }
    })
}

/// A cursor at the end of the game stays at its end, and any other stays in its place.
fn take(session: &mut Session, game: Game, home: Home) -> Reply {
    let old = &mut session.sheet;
    let was_at_end = old.cursor == old.game.end_of(Game::START);
    let cursor = match was_at_end {
        true => game.end_of(Game::START),
        false => game.follow_route(&old.game.route(old.cursor)),
    };
    let (news, mut homes) = (FileNews::Reloaded(home.path.clone()), std::mem::take(&mut old.homes));
    homes[0] = home;
    session.sheet = Scoresheet::new(game, old.side);
    (session.sheet.cursor, session.sheet.homes) = (cursor, homes);
    session.sheet.arrive().and(news).then(errors(session.game()))
}
