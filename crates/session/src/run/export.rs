//! Writing the game, a list of games or a report in some format.

use std::io;
use std::path::Path;

use plycheck_export::{self, DrawnGame, Export, Painter, Target};
use plycheck_io::{Notices, replace_file};
use plycheck_pgn::game::Game;
use plycheck_query::Selection;

use super::Ran;
use super::save::confirm_replacing;
use crate::command::Exported;
use crate::reply::{Explored, FileNews, Refusal, Reply, ReplyPart};
use crate::session::Session;
use crate::sheet::is_same_file;
use crate::shelf::{GameShelf, require_pgn_name};

pub(super) fn print(session: &Session, format: Target) -> Ran {
    if format.is_picture() {
        return Err(Refusal::NeedsFile);
    }
    let text = String::from_utf8(rendered(session, format)?).map_err(|_| Refusal::NeedsFile)?;
    Ok(Reply::of(ReplyPart::Text(text)))
}

pub(super) fn to_file(
    session: &mut Session,
    what: Exported,
    format: Option<Target>,
    path: &Path,
) -> Ran {
    let format = format.or(Target::of_path(path)).unwrap_or(Target::Pgn);
    let is_just_found = |list: &crate::shelf::GameList| list.is_latest && list.is_found;
    let wants_list = match what {
        Exported::Latest => session.shelf.list.as_ref().is_some_and(is_just_found),
        Exported::Game => false,
        Exported::Matches => true,
    };
    require_free(session, path)?;
    if wants_list {
        return matches(session, format, path);
    }
    replace_file(path, &rendered(session, format)?)?;
    Ok(Reply::of(FileNews::Wrote(path.to_owned())))
}

pub(super) fn preparation(session: &mut Session, games: Selection, path: &Path) -> Ran {
    require_pgn_name(path)?;
    require_free(session, path)?;
    let report = super::explore::prepare(session, games)?;
    let games = report.to_games(&mut session.exploring.explorer)?;
    let texts: Vec<String> = games.iter().map(Game::to_string).collect();
    replace_file(path, texts.join("\n").as_bytes())?;
    let written = FileNews::WroteGames(games.len() as u64, path.to_owned());
    Ok(Reply::of(Explored::Player(report)).and(written))
}

fn require_free(session: &Session, path: &Path) -> Result<(), Refusal> {
    let is_open = session.shelf.open.as_ref().is_some_and(|open| is_same_file(open.path(), path));
    if is_open || session.sheet.home_at(path).is_some() {
        return Err(Refusal::IsOpen(path.to_owned()));
    }
    confirm_replacing(session, path)
}

fn painter(session: &Session) -> Painter {
    session.settings.painter.unwrap_or(|_, _| Err(Box::new(Refusal::NoPainter)))
}

fn rendered(session: &Session, format: Target) -> Result<Vec<u8>, Refusal> {
    let exhibit = DrawnGame::new(session.game().clone(), session.checkup().findings);
    Ok(plycheck_export::render(
        format,
        &exhibit,
        session.cursor(),
        session.side(),
        painter(session),
    )?)
}

fn matches(session: &mut Session, target: Target, path: &Path) -> Ran {
    let painter = painter(session);
    let GameShelf { open: Some(open), list: Some(list), .. } = &mut session.shelf else {
        return Err(Refusal::NoList);
    };
    list.bring_up_to_date(open, &session.settings.interrupt)?;
    if list.len() == 0 {
        return Err(Refusal::NoList);
    }
    let (output, selection) = (Some(path.to_owned()), list.selection());
    let (job, mut notices) =
        (Export { target, output, selection, ..Export::default() }, Notices::default());
    let tally = job.run(&open.batch(), painter, &mut io::sink(), &mut notices)?;
    Ok(Reply::default()
        .and_each(notices.0)
        .and(FileNews::WroteGames(tally.written, path.to_owned())))
}
