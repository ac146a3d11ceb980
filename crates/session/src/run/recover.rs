//! Keeping the session's unsaved game, and taking back one that an earlier session left.

use std::io;
use std::path::Path;

use super::{CommandResult, let_opponent_answer};
use crate::activity::Activity;
use crate::collection::{Collection, CollectionState};
use crate::recovery::{RecoverableGame, Recovery};
use crate::reply::{CommandError, Message, Question, Reply};
use crate::session::Session;

impl Recovery {
    /// Brings the file up to date; it goes when there is nothing unsaved.
    pub fn keep(&mut self, session: &Session) -> io::Result<()> {
        self.write(session.work_set_aside().unwrap_or(&session.current), session.opponent())
    }
}

impl RecoverableGame {
    /// Puts the game on the board, with its file and its opponent. Its recovery file goes on as
    /// the session's own.
    pub fn restore(self, session: &mut Session) -> (Recovery, Reply) {
        session.current = self.game.current;
        session.activity = self.game.opponent.map(|(level, side)| Activity::Playing(level, side));
        session.revision += 1;
        let location = session.current.locations.first();
        if let Some(Ok((open, _))) =
            location.map(|location| Collection::load(&location.path, location.options))
        {
            session.collection = CollectionState::of(open);
        }
        let playing = self.game.opponent.map(|(level, side)| Message::Playing(!side, level));
        let message = Message::Recovered(session.file().map(Path::to_owned));
        let reply = session.current.show_cursor().and(message).and_each(playing);
        // In the middle of the game, its move would start a variation.
        let answer = session.current.is_at_end().then(|| let_opponent_answer(session));
        (self.file, reply.then(answer.unwrap_or_default()))
    }
}

impl Session {
    /// Holds games that were left behind, for [`GamesCommand::Recover`](crate::GamesCommand).
    pub fn offer_recovery(&mut self, games: Vec<RecoverableGame>) {
        self.recoverable = games;
    }

    /// Those that are still on offer.
    pub fn recoverable_games(&self) -> &[RecoverableGame] {
        &self.recoverable
    }

    /// The recovery file of a game that a command has restored. It goes on as the session's own.
    pub fn take_restored_file(&mut self) -> Option<Recovery> {
        self.restored.take()
    }
}

pub(super) fn restore(session: &mut Session, index: usize) -> CommandResult {
    session.recoverable.get(index).ok_or(CommandError::NothingToRecover)?;
    session.confirm_leaving()?;
    let (file, reply) = session.recoverable.remove(index).restore(session);
    session.restored = Some(file);
    Ok(reply)
}

pub(super) fn discard(session: &mut Session, index: usize) -> CommandResult {
    let game = session.recoverable.get(index).ok_or(CommandError::NothingToRecover)?;
    session.confirm(Question::DiscardRecoverable(game.to_string()))?;
    session.recoverable.remove(index).discard();
    Ok(Reply::default())
}
