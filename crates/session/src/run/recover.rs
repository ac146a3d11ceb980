//! Keeping the session's unsaved game, and taking back one that an earlier session left.

use std::path::Path;

use super::{CommandResult, let_opponent_answer};
use crate::activity::Activity;
use crate::collection::{Collection, CollectionState};
use crate::recovery::{RecoverableGame, Recovery, RecoveryError};
use crate::reply::{CommandError, Message, Question, Reply};
use crate::session::Session;

impl Session {
    /// Keeps the unsaved game in the state folder from now on, and holds the games that were left
    /// there for [`GamesCommand::Recover`](crate::GamesCommand). It returns the unusable files.
    pub fn start_recovery(&mut self) -> Vec<RecoveryError> {
        let Some(state) = &self.settings.state else { return Vec::new() };
        let (folder, mut errors) = (state.join("recovery"), Vec::new());
        self.recovery = Some(Recovery::new(&folder));
        for game in Recovery::recoverable_games(&folder) {
            match game {
                Ok(game) => self.recoverable.push(game),
                Err(error) => errors.push(error),
            }
        }
        errors
    }

    /// Those that are still on offer, newest first.
    pub fn recoverable_games(&self) -> &[RecoverableGame] {
        &self.recoverable
    }

    /// Leaves them to other sessions.
    pub fn release_recoverable_games(&mut self) {
        self.recoverable.clear();
    }
}

/// Updates the recovery file, and warns if that has stopped working.
pub(super) fn keep(session: &mut Session) -> Option<CommandError> {
    let mut recovery = session.recovery.take()?;
    let work = session.work_set_aside().unwrap_or(&session.current);
    let error = recovery.keep(work, session.opponent());
    session.recovery = Some(recovery);
    error.map(CommandError::NotRecoverable)
}

/// Deletes the session's recovery file, and goes on with `next`.
pub(super) fn replace_file(session: &mut Session, next: Option<Recovery>) {
    std::mem::replace(&mut session.recovery, next).iter_mut().for_each(Recovery::discard);
}

/// Puts the game on the board, with its file and its opponent.
pub(super) fn restore(session: &mut Session, index: usize) -> CommandResult {
    session.recoverable.get(index).ok_or(CommandError::NothingToRecover)?;
    session.confirm_leaving()?;
    let RecoverableGame { file, game } = session.recoverable.remove(index);
    replace_file(session, Some(file));
    (session.current, session.set_aside) = (game.current, None);
    session.activity = game.opponent.map(|(level, side)| Activity::Playing(level, side));
    let location = session.current.locations.first();
    if let Some(Ok((open, _))) = location.map(|it| Collection::load(&it.path, it.options)) {
        session.collection = CollectionState::of(open);
    }
    let playing = game.opponent.map(|(level, side)| Message::Playing(!side, level));
    let message = Message::Recovered(session.file().map(Path::to_owned));
    let reply = session.current.show_cursor().and(message).and_each(playing);
    // In the middle of the game, its move would start a variation.
    let answer = session.current.is_at_end().then(|| let_opponent_answer(session));
    Ok(reply.then(answer.unwrap_or_default()))
}

pub(super) fn discard(session: &mut Session, index: usize) -> CommandResult {
    let game = session.recoverable.get(index).ok_or(CommandError::NothingToRecover)?;
    session.confirm(Question::DiscardRecoverable(game.to_string()))?;
    session.recoverable.remove(index).file.discard();
    Ok(Reply::default())
}
