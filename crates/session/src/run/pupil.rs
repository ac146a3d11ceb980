//! Whose progress is kept.

use plycheck_study::training::ProgressStore;

use super::CommandResult;
use crate::command::PupilCommand;
use crate::reply::{CommandError, Question, Reply, StudyMessage, TrainingMessage};
use crate::session::Session;

impl Session {
    /// Says so if the pupil has no progress yet, since the name may be misspelt.
    pub fn announce_new_pupil(&self) -> Reply {
        let is_new = |name: &&str| {
            ProgressStore::open(self.settings.state.as_deref()).is_ok_and(|it| !it.has_pupil(name))
        };
        let name = self.pupil().filter(is_new).map(str::to_owned);
        Reply::default().and_each(name.map(StudyMessage::NewPupil))
    }
}

pub(super) fn run(session: &mut Session, command: PupilCommand) -> CommandResult {
    let mut store = session.progress()?;
    let reply = match command {
        PupilCommand::List => {
            let pupils = store.pupils().map(|(name, it)| (name.to_owned(), it.weaknesses()));
            Reply::of(StudyMessage::Class(pupils.collect()))
        }
        PupilCommand::Choose(name) => {
            store = store.for_pupil(name.as_deref());
            session.settings.pupil = store.pupil().map(str::to_owned);
            let reply = end_exercises(session).then(session.announce_new_pupil());
            store.enrol();
            let weaknesses = store.progress().weaknesses();
            session.offer_rows(weaknesses.positions.clone());
            reply.and(StudyMessage::Learner(session.settings.pupil.clone(), weaknesses))
        }
        PupilCommand::Remove(name) if !store.has_pupil(&name) => {
            return Err(CommandError::NoSuchPupil(name));
        }
        PupilCommand::Remove(name) => {
            session.confirm(Question::RemovePupil(name.clone()))?;
            store.remove_pupil(&name);
            session.settings.pupil.take_if(|pupil| !store.has_pupil(pupil));
            end_exercises(session).and(StudyMessage::PupilRemoved(name))
        }
    };
    Ok(reply.and_each(store.take_save_error().map(CommandError::from)))
}

/// They would go on counting for the learner who began them.
fn end_exercises(session: &mut Session) -> Reply {
    let score = session.training_score();
    session.activity.take_if(|_| score.is_some());
    Reply::default().and_each(score.map(TrainingMessage::Stopped))
}
