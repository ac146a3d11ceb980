//! Reading a repertoire's files, and adding a line to them or taking one out.

use std::path::{Path, PathBuf};

use plycheck_chess::{Color, Move, Position};
use plycheck_pgn::game::{Game, NodeId};
use plycheck_pgn::internal::GameExt;
use plycheck_study::StudyError;
use plycheck_study::repertoire::{Repertoire, Repertoires, SIDE_TAG, remove_move};
use plycheck_study::training::{ProgressStore, RepertoireFile};

use super::CommandResult;
use crate::collection::{EditedFile, SaveMode, reading, store};
use crate::current_game::CurrentGame;
use crate::reply::{CommandError, Question, RepertoireMessage, Reply};
use crate::session::Session;

/// One repertoire for each side that `file` is for, and what came up in reading it.
pub(super) fn read(
    session: &Session,
    file: &RepertoireFile,
) -> Result<(Vec<Repertoire>, Reply), CommandError> {
    let batch = plycheck_database::batch(vec![file.path.clone()], session.file_options());
    let (read, notices) = reading(|notices| Repertoires::read(&batch, file.side, notices))?;
    Ok((read.sides, Reply::default().and_each(notices)))
}

/// The same for all on the learner's list, or those of one side. One that cannot be read is named,
/// and does not stop the others.
pub(super) fn read_listed(
    session: &Session,
    store: &ProgressStore,
    side: Option<Color>,
) -> (Vec<Repertoire>, Reply) {
    let (mut all, mut reply) = (Repertoires::default(), Reply::default());
    for file in store.progress().repertoires().iter().rev() {
        match read(session, file) {
            Ok((sides, notices)) => {
                all.join(Repertoires { sides, ..Repertoires::default() });
                reply = reply.then(notices);
            }
            Err(error) => {
                reply = reply.and(CommandError::ListedFile(file.path.clone(), error.into()))
            }
        }
    }
    all.sides.retain(|repertoire| side.is_none_or(|side| repertoire.side() == side));
    (all.sides, reply)
}

/// The moves up to the cursor, as a game with no tags.
fn game_on_board(current: &CurrentGame, with_notes: bool) -> Game {
    let (source, mut line) = (&current.game, Game::new(*current.game.position(Game::START)));
    source.path(current.cursor).into_iter().fold(Game::START, |parent, node: NodeId| {
        match (with_notes, source.move_at(node)) {
            (false, Some(mv)) => line.follow(parent, mv),
            _ => line.adopt(parent, source, node),
        }
    });
    line
}

/// Whether the game is no more than that.
pub(super) fn is_just(current: &CurrentGame, with_notes: bool) -> bool {
    current.game.to_string() == game_on_board(current, with_notes).to_string()
}

/// The file that gets the line on the board, and the repertoire that it is a part of. Unless a side
/// or a one-sided file is named, the line is for the side that made its last move.
fn destination(
    session: &Session,
    progress: &ProgressStore,
    named: Option<&RepertoireFile>,
    side: Option<Color>,
) -> Result<(PathBuf, Color, Option<Repertoire>), CommandError> {
    let side = side.or(named.and_then(|file| file.side)).unwrap_or(!session.position().turn());
    let sides = match named {
        Some(file) if !file.path.metadata().is_ok_and(|it| it.len() > 0) => Vec::new(),
        Some(file) => match read(session, file) {
            Err(CommandError::Study(StudyError::EmptyRepertoire)) => Vec::new(),
            read => read?.0,
        },
        None => read_listed(session, progress, Some(side)).0,
    };
    let known = sides.into_iter().max_by_key(|it| it.side() == side);
    let nearest = known.as_ref().and_then(|it| it.file_for(&session.current.line()));
    let one_file = named.map(|file| &*file.path).filter(|path| !path.is_dir());
    let path = one_file.or(nearest.map(Path::new)).ok_or(CommandError::NoRepertoireFor(side))?;
    Ok((path.to_owned(), known.as_ref().map_or(side, Repertoire::side), known))
}

/// Adds the line on the board to the end of a file, where merging by position will find it.
pub(super) fn add(
    session: &mut Session,
    progress: &ProgressStore,
    named: Option<&RepertoireFile>,
    side: Option<Color>,
) -> CommandResult {
    session.current.require_position()?;
    session.current.require_standard("a repertoire")?;
    session.current.require_move()?;
    let (path, side, known) = destination(session, progress, named, side)?;
    let mut line = game_on_board(&session.current, true);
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
    let mut reply = Reply::of(RepertoireMessage::Added(path.clone(), side, new.len()));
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
        store(&line, guess, &path, SaveMode::AtEnd(session.file_options()), session.consent)?;
    }
    if is_just(&session.current, true) && !new.is_empty() {
        session.current.mark_saved();
    }
    Ok(reply)
}

/// Takes the move at the cursor, and all that follows it, out of every file of one side: the one
/// that is named, or else the one that has it, or else the one that made it.
pub(super) fn remove(
    session: &mut Session,
    progress: &ProgressStore,
    side: Option<Color>,
) -> CommandResult {
    let (game, cursor) = (session.game(), session.cursor());
    let (position, mv) =
        (*game.before(cursor), game.move_at(cursor).ok_or(CommandError::NoMoveYet)?);
    let (mut sides, notices) = read_listed(session, progress, side);
    sides.retain(|it| it.prepared(&position).contains(&mv) || it.rejects(&position, mv));
    let repertoire = sides.into_iter().max_by_key(|it| it.side() == position.turn());
    let repertoire = repertoire.ok_or(CommandError::OutOfRepertoire)?;
    let is_others =
        |game: &Game| game.tag(SIDE_TAG).and_then(|it| it.parse().ok()) == Some(!repertoire.side());
    let edit = |path: &str| {
        // In a file of both sides, the tags tell the games apart.
        let file = RepertoireFile { path: path.into(), side: None };
        let has_both = read(session, &file).is_ok_and(|(sides, _)| sides.len() > 1);
        EditedFile::new(&file.path, session.file_options(), |game| {
            if has_both && is_others(game) { 0 } else { remove_move(game, &position, mv) }
        })
    };
    let mut edited = repertoire.files().into_iter().map(edit).collect::<Result<Vec<_>, _>>()?;
    edited.retain(|file| file.changes > 0);
    let (label, plies) = (position.numbered_san(mv), edited.iter().map(|file| file.changes).sum());
    session.confirm(Question::RemoveLine(label.clone(), repertoire.side(), plies))?;
    edited.into_iter().try_fold(notices, |reply, file| {
        let plies = file.changes;
        Ok(reply.and(RepertoireMessage::Removed(file.write()?, label.clone(), plies)))
    })
}
