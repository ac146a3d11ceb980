//! A PGN file or a database, as numbered games.

use std::path::{Path, PathBuf};

use plycheck_database::NumberedGames;
use plycheck_io::{Batch, FileVersion, Notice, is_database};
use plycheck_pgn::check::Options;
use plycheck_pgn::game::Game;

use super::GameFile;
use crate::reply::CommandError;

pub(crate) enum Collection {
    File(GameFile),
    /// Its games stay on disk until one is asked for.
    Database {
        path: PathBuf,
        stamp: Option<FileVersion>,
        games: NumberedGames,
        options: Options,
    },
}

impl Collection {
    /// The collection at `path`, and all that came up in reading it.
    pub fn load(path: &Path, options: Options) -> Result<(Collection, Vec<Notice>), CommandError> {
        if !is_database(path) {
            let (file, notices) = GameFile::load(path, options)?;
            return Ok((Collection::File(file), notices));
        }
        let stamp = FileVersion::of(path);
        let games =
            NumberedGames::open(path, options.encoding, Batch::new(Vec::new(), options).threads)?;
        Ok((Collection::Database { path: path.to_owned(), stamp, games, options }, Vec::new()))
    }

    pub fn path(&self) -> &Path {
        match self {
            Collection::File(GameFile { path, .. }) | Collection::Database { path, .. } => path,
        }
    }

    pub fn options(&self) -> Options {
        match self {
            Collection::File(file) => file.options,
            Collection::Database { options, .. } => *options,
        }
    }

    /// The collection as the input of a search or an export.
    pub fn batch(&self) -> Batch {
        plycheck_database::batch(vec![self.path().to_owned()], self.options())
    }

    /// Whether the file is there and has changed since this was last asked.
    pub fn take_change(&mut self) -> bool {
        let now = FileVersion::of(self.path());
        let (Collection::File(GameFile { stamp, .. }) | Collection::Database { stamp, .. }) = self;
        std::mem::replace(stamp, now) != *stamp && stamp.is_some()
    }

    pub fn len(&self) -> usize {
        match self {
            Collection::File(file) => file.len(),
            Collection::Database { games, .. } => games.count() as usize,
        }
    }

    pub fn game(&self, index: usize) -> Result<Game, CommandError> {
        let game = match self {
            Collection::File(file) => (index < file.len()).then(|| file.game(index)).transpose()?,
            Collection::Database { games, .. } => {
                games.record(index as u64 + 1)?.map(|record| record.game())
            }
        };
        game.ok_or_else(|| CommandError::NoSuchGame(self.path().to_owned(), self.len()))
    }
}
