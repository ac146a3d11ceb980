//! Writing the game, a list of games or a report in some format.

use std::io;
use std::path::Path;

use plycheck_export::{DrawnGame, Export, Painter, Target};
use plycheck_io::{Notices, replace_file};
use plycheck_pgn::game::Game;
use plycheck_query::Selection;

use super::CommandResult;
use super::save::require_not_open;
use crate::collection::{GameList, holds_bytes, require_pgn_name};
use crate::command::ExportScope;
use crate::reply::{CommandError, ExplorerReply, FileMessage, Question, Reply, ReplyPart};
use crate::session::Session;

pub(super) fn print(session: &Session, format: Target) -> CommandResult {
    if format.is_picture() {
        return Err(CommandError::NeedsFile);
    }
    let text =
        String::from_utf8(rendered(session, format)?).map_err(|_| CommandError::NeedsFile)?;
    Ok(Reply::of(ReplyPart::Text(text)))
}

pub(super) fn to_file(
    session: &mut Session,
    what: ExportScope,
    format: Option<Target>,
    path: &Path,
) -> CommandResult {
    let format = format.or(Target::of_path(path)).unwrap_or(Target::Pgn);
    let is_just_found = |list: &GameList| list.is_latest && list.is_found;
    let wants_list = match what {
        ExportScope::Latest => session.collection.list.as_ref().is_some_and(is_just_found),
        ExportScope::Game => false,
        ExportScope::Matches => true,
    };
    require_free(session, path)?;
    if wants_list {
        return matches(session, format, path);
    }
    replace_file(path, &rendered(session, format)?)?;
    Ok(Reply::of(FileMessage::Wrote(path.to_owned())))
}

pub(super) fn preparation(session: &mut Session, games: Selection, path: &Path) -> CommandResult {
    require_pgn_name(path)?;
    require_free(session, path)?;
    let report = super::explore::prepare(session, games)?;
    let games = report.to_games(&mut session.explorer_state.explorer)?;
    let texts: Vec<String> = games.iter().map(Game::to_string).collect();
    replace_file(path, texts.join("\n").as_bytes())?;
    let written = FileMessage::WroteGames(games.len() as u64, path.to_owned());
    Ok(Reply::of(ExplorerReply::Player(report)).and(written))
}

fn require_free(session: &Session, path: &Path) -> Result<(), CommandError> {
    if session.collection.file_at(path).is_some() || session.current.location_in(path).is_some() {
        return Err(CommandError::IsOpen(path.to_owned()));
    }
    require_not_open(session, path)?;
    if holds_bytes(path) { session.confirm(Question::ReplaceFile(path.to_owned())) } else { Ok(()) }
}

fn painter(session: &Session) -> Painter {
    session.settings.painter.unwrap_or(|_, _| Err(Box::new(CommandError::NoPainter)))
}

fn rendered(session: &Session, format: Target) -> Result<Vec<u8>, CommandError> {
    let mut drawn = DrawnGame::new(session.game().clone(), session.check_game().findings);
    drawn.game.move_marker_to_comment();
    Ok(plycheck_export::render(format, &drawn, session.cursor(), session.side(), painter(session))?)
}

fn matches(session: &mut Session, target: Target, path: &Path) -> CommandResult {
    let painter = painter(session);
    let listed = session.collection.current_list(&session.settings.interrupt)?;
    let (open, list) = listed.filter(|(_, list)| list.len() > 0).ok_or(CommandError::NoList)?;
    let (output, selection) = (Some(path.to_owned()), list.selection());
    let (job, mut notices) =
        (Export { target, output, selection, ..Export::default() }, Notices::default());
    let tally = job.run(&open.batch(), painter, &mut io::sink(), &mut notices)?;
    Ok(Reply::default()
        .and_each(notices.0)
        .and(FileMessage::WroteGames(tally.written, path.to_owned())))
}
