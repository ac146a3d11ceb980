//! The open collection: its games, the list that was last made of them, and saving.

mod file;
mod listing;
mod source;
mod store;

use std::path::Path;
use std::sync::Arc;

use crate::current_game::{CurrentGame, is_same_file};
use crate::reply::CommandError;
pub(crate) use file::{GameFile, GameLookup, require_named_file};
pub(crate) use listing::{GameList, PAGE};
pub(crate) use source::Collection;
pub(crate) use store::{SaveMode, SavedFile, require_pgn_name, store};

#[derive(Default)]
pub(crate) struct CollectionState {
    pub open: Option<Collection>,
    pub list: Option<GameList>,
    /// The players' names, gathered when they are first asked for.
    players: Option<Arc<[String]>>,
}

impl CollectionState {
    pub fn of(open: Collection) -> CollectionState {
        CollectionState { open: Some(open), ..CollectionState::default() }
    }

    pub fn require(&self) -> Result<&Collection, CommandError> {
        self.open.as_ref().ok_or(CommandError::NoCollection)
    }

    /// The open collection, if it is PGN.
    pub fn file(&self) -> Option<&GameFile> {
        match &self.open {
            Some(Collection::File(file)) => Some(file),
            _ => None,
        }
    }

    /// The open collection, if it is the PGN file at `path`.
    pub fn file_at(&self, path: &Path) -> Option<&GameFile> {
        self.file().filter(|open| is_same_file(&open.path, path))
    }

    /// Takes a newer reading of the open collection. Its list is made afresh when next needed.
    pub fn update(&mut self, open: Collection) {
        (self.open, self.players) = (Some(open), None);
        self.list.iter_mut().for_each(GameList::outdate);
    }

    /// The file that a bare `save` writes to.
    pub fn usual_target<'a>(&'a self, current: &'a CurrentGame) -> Option<&'a Path> {
        let location = current.locations.first().map(|location| location.path.as_path());
        location.or(self.file().map(|open| open.path.as_path())).filter(|path| !path.is_dir())
    }

    pub fn players(&mut self) -> Arc<[String]> {
        if self.players.is_none() {
            self.players = Some(self.file().into_iter().flat_map(GameFile::players).collect());
        }
        self.players.clone().unwrap_or_default()
    }
}
