//! Looking into a repertoire, adding to it, and drilling it.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use plycheck_chess::{Color, Move, Position};
use plycheck_io::{Notice, Notices};
use plycheck_pgn::game::{Game, NodeId};
use plycheck_pgn::internal::GameExt;
use plycheck_study::repertoire::{Repertoire, Repertoires, SIDE_TAG};
use plycheck_study::training::{Drill, ProgressStore};

use super::{CommandResult, train};
use crate::activity::DrillTraining;
use crate::collection::{SaveMode, require_named_file, store};
use crate::command::{RepertoireCommand, RepertoireTask};
use crate::current_game::{CurrentGame, is_same_file};
use crate::reply::{CommandError, RepertoireMessage, Reply, TrainingMessage};
use crate::session::Session;

/// Works with `named`, the last repertoire of this sitting, the open file, or the last one before.
pub(super) fn run(
    session: &mut Session,
    named: Option<PathBuf>,
    command: RepertoireCommand,
) -> CommandResult {
    let mut store = ProgressStore::open(session.settings.state.as_deref());
    let earlier = store.as_ref().ok().and_then(|store| store.progress().last_repertoire());
    let path_of = |known: &Option<(PathBuf, _)>| known.as_ref().map(|(path, _)| path.clone());
    let open =
        session.collection().filter(|_| command.task != RepertoireTask::Add).map(Path::to_owned);
    let path = named.or(path_of(&session.repertoire)).or(open).or(path_of(&earlier));
    let path = path.ok_or(CommandError::NoRepertoire)?;
    require_named_file(&path)?;
    let mut known = session.repertoire.iter().chain(&earlier);
    let side =
        command.side.or(known.find(|(last, _)| is_same_file(last, &path)).and_then(|last| last.1));
    let reply = match command.task {
        RepertoireTask::Add => add(session, &path, side)?,
        task => {
            let (Repertoires { sides, .. }, notices) = read(session, &path, side)?;
            let reply = match task {
                RepertoireTask::Show => show(session, &path, &sides)?,
                _ => drill(session, sides, task == RepertoireTask::DrillFromHere)?,
            };
            Reply::default().and_each(notices).then(reply)
        }
    };
    store.iter_mut().for_each(|store| store.remember_repertoire(&path, side));
    session.repertoire = Some((path, side));
    Ok(reply)
}

fn read(
    session: &Session,
    path: &Path,
    side: Option<Color>,
) -> Result<(Repertoires, Vec<Notice>), CommandError> {
    let batch = plycheck_database::batch(vec![path.to_owned()], session.settings.options);
    train::reading(|notices: &mut Notices| Repertoires::read(&batch, side, notices))
}

fn show(session: &Session, path: &Path, repertoires: &[Repertoire]) -> CommandResult {
    let store = ProgressStore::open(session.settings.state.as_deref())?;
    let position = session.position();
    Ok(repertoires.iter().fold(Reply::default(), |reply, repertoire| {
        let due = store.progress().workload(std::slice::from_ref(repertoire), SystemTime::now());
        let prepared = repertoire.prepared(position).into_iter();
        let moves = prepared
            .map(|mv| (position.numbered_san(mv), repertoire.comment(position, mv)))
            .collect();
        let opened =
            RepertoireMessage::Opened(path.to_owned(), repertoire.side(), repertoire.positions());
        let is_reached = repertoire.position_id(position).is_some();
        reply
            .and(opened)
            .and(TrainingMessage::Due(due))
            .and(RepertoireMessage::Prepared { is_reached, moves })
    }))
}

fn drill(
    session: &mut Session,
    mut repertoires: Vec<Repertoire>,
    from_here: bool,
) -> CommandResult {
    let lead_in = from_here.then(|| session.game().line_to(session.cursor()));
    repertoires.retain_mut(|repertoire| !from_here || repertoire.keep_from(session.position()));
    let side = repertoires.first().ok_or(CommandError::OutOfRepertoire)?.side();
    if repertoires.iter().all(|repertoire| repertoire.own_positions().next().is_none()) {
        return Err(CommandError::EmptyRepertoire(side));
    }
    let store = ProgressStore::open(session.settings.state.as_deref())?;
    // Moves that were only typed to get here stay on the board, so nothing is lost.
    if from_here && is_just(&session.current, &line_on_board(&session.current, false)) {
        session.current.mark_saved();
    }
    train::begin(
        session,
        DrillTraining::new(Drill::new(repertoires, lead_in, store, SystemTime::now())),
    )
}

/// The moves up to the cursor as a game with no tags.
fn line_on_board(current: &CurrentGame, with_notes: bool) -> Game {
    let (source, mut line) = (&current.game, Game::new(*current.game.position(Game::START)));
    source.path(current.cursor).into_iter().fold(Game::START, |parent, node: NodeId| {
        match (with_notes, source.move_at(node)) {
            (false, Some(mv)) => line.follow(parent, mv),
            _ => line.adopt(parent, source, node),
        }
    });
    line
}

fn is_just(current: &CurrentGame, line: &Game) -> bool {
    current.game.to_string() == line.to_string()
}

/// Adds the line on the board to the end of the file, where merging by position will find it.
fn add(session: &mut Session, path: &Path, side: Option<Color>) -> CommandResult {
    session.current.require_position()?;
    session.current.require_standard("a repertoire")?;
    session.current.require_move()?;
    let (mut line, last_mover) =
        (line_on_board(&session.current, true), !session.position().turn());
    let is_all = is_just(&session.current, &line);
    let known = match path.metadata().is_ok_and(|file| file.len() > 0) {
        true => {
            read(session, path, side)?.0.sides.into_iter().max_by_key(|it| it.side() == last_mover)
        }
        false => None,
    };
    let side = known.as_ref().map(Repertoire::side).or(side).unwrap_or(last_mover);
    let steps = line.main_line().filter_map(|node| Some((*line.before(node), line.move_at(node)?)));
    let prepared =
        |position: &Position| known.as_ref().map(|it| it.prepared(position)).unwrap_or_default();
    let new: Vec<(Position, Move)> =
        steps.filter(|(position, mv)| !prepared(position).contains(mv)).collect();
    let is_rejected = |(position, mv): &&(Position, Move)| {
        known.as_ref().is_some_and(|it| it.rejects(position, *mv))
    };
    if let Some((position, mv)) = new.iter().find(is_rejected) {
        return Err(CommandError::MarkedAsMistake(position.numbered_san(*mv)));
    }
    let mut reply = Reply::of(RepertoireMessage::Added(path.to_owned(), side, new.len()));
    for (position, mv) in new.iter().filter(|(position, _)| position.turn() == side) {
        let others: Vec<String> =
            prepared(position).into_iter().map(|mv| position.san(mv)).collect();
        let conflict = (!others.is_empty())
            .then(|| RepertoireMessage::Conflict(position.numbered_san(*mv), others));
        reply = reply.and_each(conflict);
    }
    if !new.is_empty() {
        line.set_tag("Event", &format!("Repertoire for {side}"));
        line.set_tag(SIDE_TAG, side.name());
        let guess = session.current.locations.first().and_then(|location| location.guess);
        store(&line, guess, path, SaveMode::AtEnd(session.settings.options), session.consent)?;
    }
    if is_all && !new.is_empty() {
        session.current.mark_saved();
    }
    Ok(reply)
}
