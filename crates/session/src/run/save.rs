//! Saving the game.

use std::path::Path;

use plycheck_io::Protected;

use super::Ran;
use crate::reply::{FileNews, Question, Refusal, Reply};
use crate::session::Session;
use crate::sheet::is_same_file;
use crate::shelf::{Collection, Placing, Stored, require_pgn_name, store};

pub(super) fn save(session: &mut Session, path: &Path) -> Ran {
    if session.shelf.file_at(path).is_some() || session.sheet.home_at(path).is_some() {
        return to_usual_file(session, path);
    }
    require_pgn_name(path)?;
    confirm_replacing(session, path)?;
    let stored = write(session, path, Placing::Alone)?;
    Ok(settle(session, stored, 0))
}

/// Saves the game where it stands in `path`, or else adds it at the end.
pub(super) fn to_usual_file(session: &mut Session, path: &Path) -> Ran {
    let placing = session.sheet.home_at(path).map_or_else(|| at_end(session, path), Placing::Over);
    let stored = write(session, path, placing)?;
    Ok(settle(session, stored, 0))
}

pub(super) fn append(session: &mut Session, path: &Path) -> Ran {
    let stored = write(session, path, at_end(session, path))?;
    // A copy at the end of another file is not where later changes go.
    Ok(settle(session, stored, usize::MAX))
}

pub(super) fn confirm_replacing(session: &Session, path: &Path) -> Result<(), Refusal> {
    match path.metadata() {
        Ok(metadata) if metadata.is_file() && metadata.len() > 0 => {
            let open = session.collection().into_iter().chain(session.exploring.source());
            if Protected::new(&Vec::from_iter(open.map(Path::to_owned))).holds(path) {
                return Err(Refusal::IsOpen(path.to_owned()));
            }
            session.confirm(Question::ReplaceFile(path.to_owned()))
        }
        _ => Ok(()),
    }
}

fn at_end(session: &Session, path: &Path) -> Placing<'static> {
    let as_open = session.shelf.file_at(path).map(|file| file.options);
    let as_saved = session.sheet.home_at(path).map(|home| home.options);
    Placing::AtEnd(as_open.or(as_saved).unwrap_or(session.settings.options))
}

fn write(session: &Session, path: &Path, placing: Placing<'_>) -> Result<Stored, Refusal> {
    let guess = session.sheet.homes.first().and_then(|home| home.guess);
    store(session.game(), guess, path, placing, session.consent)
}

/// Notes where the game now stands, as the home of this `rank`.
fn settle(session: &mut Session, Stored { file, index, news }: Stored, rank: usize) -> Reply {
    let sheet = &mut session.sheet;
    let (result, marker) = (sheet.game.result(), sheet.game.marker());
    sheet.mark_saved();
    sheet.homes.retain(|home| !is_same_file(&home.path, &file.path));
    sheet.homes.insert(rank.min(sheet.homes.len()), file.home(index, &sheet.game));
    if session.shelf.open.is_none() || session.shelf.file_at(&file.path).is_some() {
        session.shelf.update(Collection::File(file));
    }
    Reply::default()
        .and_each(news)
        .and_each((result != marker).then_some(FileNews::TwoResults(result, marker)))
}
