//! The open collection: its games, the list that was last made of them, and saving.

mod collection;
mod file;
mod listing;
mod store;

use std::path::Path;
use std::sync::Arc;

use crate::reply::Refusal;
use crate::sheet::{Scoresheet, is_same_file};
pub(crate) use collection::Collection;
pub(crate) use file::{GameFile, Whereabouts, require_named_file};
pub(crate) use listing::{GameList, PAGE};
pub(crate) use store::{Placing, Stored, require_pgn_name, store};

#[derive(Default)]
pub(crate) struct GameShelf {
    pub open: Option<Collection>,
    pub list: Option<GameList>,
    /// The players' names, gathered when they are first asked for.
    players: Option<Arc<[String]>>,
}

impl GameShelf {
    pub fn of(open: Collection) -> GameShelf {
        GameShelf { open: Some(open), ..GameShelf::default() }
    }

    pub fn require(&self) -> Result<&Collection, Refusal> {
        self.open.as_ref().ok_or(Refusal::NoCollection)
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
    pub fn usual_target<'a>(&'a self, sheet: &'a Scoresheet) -> Option<&'a Path> {
        let home = sheet.homes.first().map(|home| home.path.as_path());
        home.or(self.file().map(|open| open.path.as_path())).filter(|path| !path.is_dir())
    }

    pub fn players(&mut self) -> Arc<[String]> {
        if self.players.is_none() {
            self.players = Some(self.file().into_iter().flat_map(GameFile::players).collect());
        }
        self.players.clone().unwrap_or_default()
    }
}
