//! One edit to many games of a file, which leaves the bytes of the others as they are.

use std::path::{Path, PathBuf};

use plycheck_io::FileLock;
use plycheck_pgn::check::Options;
use plycheck_pgn::game::Game;

use super::GameFile;
use crate::reply::CommandError;

/// A file that is changed in memory, and locked until it is written or dropped.
pub(crate) struct EditedFile {
    file: GameFile,
    pub changes: usize,
    _lock: FileLock,
}

impl EditedFile {
    /// `edit` says how many changes it has made to a game.
    pub fn new(
        path: &Path,
        options: Options,
        edit: impl Fn(&mut Game) -> usize,
    ) -> Result<EditedFile, CommandError> {
        let lock = FileLock::acquire(path)?;
        let (mut file, mut changes) = (GameFile::load(path, options)?.0, 0);
        if let Some(cause) = file.damage {
            return Err(CommandError::Damaged(cause));
        }
        for index in 0..file.len() {
            let mut game = file.game(index)?;
            let made = edit(&mut game);
            if made > 0 {
                let (bytes, _) = file.encode(&file.written(&game), Some(index), None)?;
                file.put(Some(index), &bytes);
                changes += made;
            }
        }
        Ok(EditedFile { file, changes, _lock: lock })
    }

    pub fn write(mut self) -> Result<PathBuf, CommandError> {
        self.file.write().map(|()| self.file.path)
    }
}
