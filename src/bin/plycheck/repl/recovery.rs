//! Keeps the unsaved game on disk, from any thread.

use std::sync::{Arc, Mutex};

use plycheck_session::{Recovery, Session};

use super::locked;

/// The recovery file, which the terminal and the browser share. A script has none.
#[derive(Clone, Default)]
pub struct SharedRecovery(Arc<Mutex<Option<Recovery>>>);

impl SharedRecovery {
    /// Updates the file. After one failure it gives up, so that the user is told only once.
    pub fn keep(&self, session: &Mutex<Session>) -> Result<(), String> {
        let (mut recovery, mut session) = (locked(&self.0), locked(session));
        if let Some(restored) = session.take_restored_file() {
            recovery.replace(restored).iter_mut().for_each(Recovery::discard);
        }
        let kept = recovery.as_mut().map_or(Ok(()), |recovery| recovery.keep(&session));
        kept.map_err(|error| {
            *recovery = None;
            format!("{error}; this game will not be recovered after a crash")
        })
    }

    pub fn set(&self, recovery: Recovery) {
        *locked(&self.0) = Some(recovery);
    }

    pub fn discard(&self) {
        locked(&self.0).iter_mut().for_each(Recovery::discard);
    }
}
