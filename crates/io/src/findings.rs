//! What is wrong with an input beside its games, treated alike by every command.

use plycheck_pgn::finding::Finding;

use super::{FileFinding, Monitor, Notice};

/// The findings of a chunk that belong to no game.
#[derive(Default)]
pub struct InputFindings {
    /// Games were lost to these.
    pub errors: Vec<FileFinding>,
    /// Stray text that may have been meant as a game.
    pub doubts: Vec<FileFinding>,
    /// How many pieces of stray text there are, titles and notes included.
    pub strays: u64,
}

impl InputFindings {
    /// Takes a finding that belongs to no game.
    pub fn add(&mut self, file: &str, finding: &Finding) {
        if finding.is_error() {
            return self.errors.push(FileFinding::new(file, finding));
        }
        self.strays += 1;
        self.doubts.extend(finding.move_text.as_ref().map(|_| FileFinding::new(file, finding)));
    }

    /// Tells the user, and says whether there is no error.
    pub fn report(&self, monitor: &mut dyn Monitor) -> bool {
        for fault in self.doubts.iter().chain(&self.errors) {
            monitor.notice(Notice::Finding(fault.clone()));
        }
        self.errors.is_empty()
    }

    /// Like [`InputFindings::report`], for a command that counts an input with an error as unreadable.
    pub fn refuse(&self, monitor: &mut dyn Monitor) {
        self.doubts.iter().for_each(|doubt| monitor.notice(Notice::Finding(doubt.clone())));
        self.errors.iter().for_each(|error| monitor.notice(Notice::Lost(error.clone())));
    }
}
