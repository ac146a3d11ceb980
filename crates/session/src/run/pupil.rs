//! Whose progress is kept.

use super::CommandResult;
use crate::command::PupilCommand;
use crate::reply::{CommandError, Question, Reply, StudyMessage};
use crate::session::Session;

pub(super) fn run(session: &mut Session, command: PupilCommand) -> CommandResult {
    let mut store = session.progress()?;
    let message = match command {
        PupilCommand::List => {
            let pupils = store.pupils().map(|(name, it)| (name.to_owned(), it.weaknesses()));
            StudyMessage::Class(pupils.collect())
        }
        PupilCommand::Choose(name) => {
            end_exercises(session);
            store = store.for_pupil(name.as_deref());
            store.enrol();
            session.settings.pupil = store.pupil().map(str::to_owned);
            let weaknesses = store.progress().weaknesses();
            session.offer_rows(weaknesses.positions.clone());
            StudyMessage::Learner(session.settings.pupil.clone(), weaknesses)
        }
        PupilCommand::Remove(name) if !store.has_pupil(&name) => {
            return Err(CommandError::NoSuchPupil(name));
        }
        PupilCommand::Remove(name) => {
            session.confirm(Question::RemovePupil(name.clone()))?;
            end_exercises(session);
            store.remove_pupil(&name);
            session.settings.pupil.take_if(|pupil| !store.has_pupil(pupil));
            StudyMessage::PupilRemoved(name)
        }
    };
    Ok(Reply::of(message).and_each(store.take_save_error().map(CommandError::from)))
}

/// They would go on counting for the learner who began them.
fn end_exercises(session: &mut Session) {
    session.activity.take_if(|activity| activity.exercise().is_some());
}
