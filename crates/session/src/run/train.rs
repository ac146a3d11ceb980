//! Starting exercises, and passing the user's moves to them.

use std::path::Path;

use plycheck_chess::Move;
use plycheck_study::puzzles::PuzzleFilter;
use plycheck_study::training::{ExerciseSession, PuzzleSet};

use super::CommandResult;
use crate::activity::{Activity, ExerciseTraining, Training, TrainingContext};
use crate::collection::{reading, require_named_file};
use crate::command::Surface;
use crate::reply::{CommandError, Message, Reply, TrainingMessage};
use crate::session::Session;

/// The lesson needs no progress file, so one that cannot be read is only mentioned.
pub(super) fn first_lesson(session: &mut Session, resumes: bool) -> CommandResult {
    let (lesson, warning) = match session.progress() {
        Ok(store) => (ExerciseSession::first_lesson(Some(store), resumes), None),
        Err(error) => (ExerciseSession::first_lesson(None, resumes), Some(error)),
    };
    Ok(Reply::default().and_each(warning).then(begin(session, ExerciseTraining::new(lesson))?))
}

fn is_answered(session: &Session) -> bool {
    session.exercise().is_some_and(|exercise| exercise.is_answered)
}

pub(super) fn skip(session: &mut Session) -> CommandResult {
    if is_answered(session) {
        return next(session);
    }
    step(session, |training, context| training.skip(context)).ok_or(CommandError::NothingToSkip)
}

pub(super) fn next(session: &mut Session) -> CommandResult {
    if !is_answered(session) {
        return Err(CommandError::NotAnswered);
    }
    Ok(step(session, |training, context| training.advance(context)).unwrap_or_default())
}

pub(super) fn stop(session: &mut Session) -> CommandResult {
    Ok(match session.activity.take().ok_or(CommandError::NothingToStop)? {
        Activity::Playing(..) => Reply::of(Message::StoppedPlaying),
        Activity::Training(mut training) => training.summary(),
    })
}

pub(super) fn lesson(session: &mut Session, path: &Path) -> CommandResult {
    require_named_file(path)?;
    let batch = plycheck_database::batch(vec![path.to_owned()], session.file_options());
    let (exercises, notices) = reading(|notices| ExerciseSession::lesson(&batch, notices))?;
    Ok(Reply::default().and_each(notices).then(begin(session, ExerciseTraining::new(exercises))?))
}

/// With no path, the built-in ones.
pub(super) fn puzzles(
    session: &mut Session,
    path: Option<&Path>,
    filter: &PuzzleFilter,
) -> CommandResult {
    path.map(require_named_file).transpose()?;
    let (options, interrupt) = (session.file_options(), &session.settings.interrupt);
    let store = session.progress()?;
    let (set, notices) = reading(|notices| match path {
        Some(path) => PuzzleSet::read(path, options, filter, store.progress(), interrupt, notices),
        None => PuzzleSet::builtin(filter, store.progress()),
    })?;
    let earlier = match (set.is_repeat, set.solved_before) {
        (true, _) => Some(TrainingMessage::AllSolved),
        (false, solved) => {
            (solved > 0 && !set.follows_level).then_some(TrainingMessage::SolvedBefore(solved))
        }
    };
    let bad_rows = (set.rows.bad_rows > 0)
        .then_some(TrainingMessage::BadRows(set.rows.bad_rows, set.rows.first_bad_line));
    let reply = Reply::default().and_each(notices).and_each(bad_rows).and_each(earlier);
    Ok(reply.then(begin(session, ExerciseTraining::new(ExerciseSession::puzzles(set, store)))?))
}

/// Takes a legal move as the answer to the exercise.
pub(super) fn judge(session: &mut Session, mv: Move) -> CommandResult {
    if is_answered(session) {
        return Err(CommandError::ExerciseAnswered);
    }
    Ok(step(session, |training, context| training.judge(context, mv)).unwrap_or_default())
}

/// The move that the exercise expects. Asking for it costs the point.
pub(super) fn solution(session: &mut Session) -> Option<Move> {
    let Some(Activity::Training(training)) = &mut session.activity else { return None };
    training.exercise().filter(|exercise| !exercise.is_answered)?;
    training.reveal(session.current.position())
}

pub(super) fn begin(session: &mut Session, training: impl Training + 'static) -> CommandResult {
    session.confirm_leaving()?;
    (session.activity, session.set_aside) = (Some(Activity::Training(Box::new(training))), None);
    Ok(step(session, |training, context| training.present(context)).unwrap_or_default())
}

/// Lets the exercises act, if any are running, and ends them after the last.
fn step(
    session: &mut Session,
    act: impl FnOnce(&mut dyn Training, TrainingContext<'_>) -> Reply,
) -> Option<Reply> {
    let Session { activity, current, explorer_state, random, surface, .. } = session;
    let Some(Activity::Training(training)) = activity else { return None };
    let mut reply = act(training.as_mut(), TrainingContext { current, explorer_state, random });
    if *surface == Surface::Terminal && training.exercise().is_some_and(|it| it.is_answered) {
        reply = reply.then(training.advance(TrainingContext { current, explorer_state, random }));
    }
    if training.exercise().is_none() {
        *activity = None;
    }
    // An exercise is not the user's work, so leaving it asks nothing.
    current.mark_saved();
    Some(reply)
}
