//! The open collection: its games, the list that was last made of them, and saving.

mod edited_file;
mod file;
mod folder;
mod listing;
mod source;
mod store;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::current_game::{CurrentGame, is_same_file};
use crate::reply::{CollectionPlace, CommandError};
pub(crate) use edited_file::EditedFile;
pub(crate) use file::{GameFile, GameLookup, reading, require_named_file};
pub(crate) use folder::free_pgn_name;
pub(crate) use listing::{GameList, PAGE};
pub(crate) use source::Collection;
pub(crate) use store::{SaveMode, SavedFile, holds_bytes, require_pgn_name, store, store_in_utf8};

#[derive(Default)]
pub(crate) struct CollectionState {
    pub open: Option<Collection>,
    pub list: Option<GameList>,
    /// The index of the game that was last put on the board.
    pub last_opened: Option<usize>,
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

    /// The open collection and its list, if there is one, made afresh if the collection has changed.
    pub fn current_list(
        &mut self,
        stop: &AtomicBool,
    ) -> Result<Option<(&Collection, &mut GameList)>, CommandError> {
        let (Some(open), Some(list)) = (&self.open, &mut self.list) else { return Ok(None) };
        list.bring_up_to_date(open, stop)?;
        Ok(Some((open, list)))
    }

    /// The file that a bare `save` writes to.
    pub fn usual_target<'a>(&'a self, current: &'a CurrentGame) -> Option<&'a Path> {
        let location = current.locations.first().map(|location| location.path.as_path());
        let open = self.file().filter(|_| !current.is_exercise).map(|open| open.path.as_path());
        location.or(open).filter(|path| !path.is_dir())
    }

    /// The index of the game on the board, if it is one of the collection's.
    pub fn index_of(&self, current: &CurrentGame) -> Option<usize> {
        match self.open.as_ref()? {
            Collection::File(file) => current.location_in(&file.path).map(|it| it.index),
            Collection::Database { .. } => self.last_opened,
        }
    }

    /// The indices of the games before and after the one that was last on the board: in the list,
    /// unless that is empty, and else in the collection.
    pub fn neighbours(&self, current: &CurrentGame) -> [Option<usize>; 2] {
        let index = self.index_of(current).or(self.last_opened);
        if let Some(list) = self.list.as_ref().filter(|list| list.len() > 0) {
            return list.neighbours(index);
        }
        let (next, total) = (index.map_or(0, |it| it + 1), self.open.as_ref().map(Collection::len));
        [index.and_then(|index| index.checked_sub(1)), (Some(next) < total).then_some(next)]
    }

    pub fn place(&self, current: &CurrentGame) -> Option<CollectionPlace> {
        let [has_previous, has_next] = self.neighbours(current).map(|index| index.is_some());
        let number = self.index_of(current).map(|index| index + 1);
        Some(CollectionPlace { number, total: self.open.as_ref()?.len(), has_previous, has_next })
    }

    /// The open folder, that of the open PGN file, or the working folder, as the empty path. A
    /// database may come from the settings, so its folder is not where the user works.
    pub fn folder(&self) -> &Path {
        let open = self.file().map(|file| file.path.as_path());
        open.and_then(|path| if path.is_dir() { Some(path) } else { path.parent() })
            .unwrap_or(Path::new(""))
    }

    pub fn files_nearby(&self) -> Vec<String> {
        folder::pgn_names(self.folder())
    }

    pub fn players(&mut self) -> Arc<[String]> {
        if self.players.is_none() {
            self.players = Some(self.file().into_iter().flat_map(GameFile::players).collect());
        }
        self.players.clone().unwrap_or_default()
    }
}
