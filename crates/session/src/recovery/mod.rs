//! Keeps the unsaved game on disk, so that a kill or a closed terminal loses nothing.
//!
//! Each running session has a file of its own and holds a lock beside it. A file whose lock is free
//! was left behind.

mod format;

use std::fmt::{self, Display};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use plycheck_chess::Color;
use plycheck_chess::notation::count;
use plycheck_io::replace_file;
use plycheck_study::engine::Level;

use crate::current_game::CurrentGame;
pub use format::RecoveryError;
use format::StoredGame;

/// One session's recovery file.
pub(crate) struct Recovery {
    path: PathBuf,
    /// Taken when there is first something to keep.
    lock: Option<File>,
    kept: String,
    has_failed: bool,
}

/// An unsaved game that an earlier session left behind. It prints as its players and length.
pub struct RecoverableGame {
    pub(crate) file: Recovery,
    pub(crate) game: StoredGame,
}

/// Takes the lock beside `path`, unless a running session has it.
fn lock(path: &Path) -> io::Result<File> {
    // Windows does not lock a file that is open only for appending.
    let file =
        File::options().create(true).read(true).append(true).open(path.with_extension("lock"))?;
    file.try_lock()?;
    Ok(file)
}

impl Recovery {
    /// A file in `folder`, which is made when it is first needed.
    pub fn new(folder: &Path) -> Recovery {
        let name = format!("{}-{:08x}.pgn", std::process::id(), fastrand::u32(..));
        Recovery { path: folder.join(name), lock: None, kept: String::new(), has_failed: false }
    }

    /// Brings the file up to date; it goes when there is nothing unsaved. Of several failures in a
    /// row only the first is returned, so that the user is told once.
    pub fn keep(
        &mut self,
        current: &CurrentGame,
        opponent: Option<(Level, Color)>,
    ) -> Option<io::Error> {
        let error = self.write(current, opponent).err();
        let is_known = std::mem::replace(&mut self.has_failed, error.is_some());
        error.filter(|_| !is_known)
    }

    fn write(&mut self, current: &CurrentGame, opponent: Option<(Level, Color)>) -> io::Result<()> {
        if !current.is_unsaved() {
            self.discard();
            return Ok(());
        }
        if self.lock.is_none() {
            fs::create_dir_all(self.path.parent().unwrap_or(Path::new(".")))?;
            self.lock = Some(lock(&self.path)?);
        }
        let text = format::write(current, opponent);
        if text != self.kept {
            replace_file(&self.path, text.as_bytes())?;
            self.kept = text;
        }
        Ok(())
    }

    /// Removes the file.
    pub fn discard(&mut self) {
        if self.lock.is_some() {
            // At worst a leftover is offered back once more.
            let _ = fs::remove_file(&self.path);
            let _ = fs::remove_file(self.path.with_extension("lock"));
        }
        (self.lock, self.kept) = (None, String::new());
    }

    /// The games left behind in `folder`, newest first.
    pub fn recoverable_games(folder: &Path) -> Vec<Result<RecoverableGame, RecoveryError>> {
        let entries =
            fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut paths: Vec<PathBuf> = entries
            .filter(|path| path.extension().is_some_and(|extension| extension == "pgn"))
            .collect();
        paths.sort_by_cached_key(|path| {
            std::cmp::Reverse(path.metadata().and_then(|metadata| metadata.modified()).ok())
        });
        let open = |path: PathBuf| {
            let lock = Some(lock(&path).ok()?);
            // Its session may have ended properly since the folder was read.
            let bytes = fs::read(&path).ok().or_else(|| path.exists().then(Vec::new))?;
            let game = format::read(&path, &bytes);
            Some(game.map(|game| RecoverableGame {
                file: Recovery { path, lock, kept: String::new(), has_failed: false },
                game,
            }))
        };
        paths.into_iter().filter_map(open).collect()
    }
}

impl Display for RecoverableGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let game = &self.game.current.game;
        write!(f, "{}, {}", game.title(), count(game.main_line().count(), "half-move"))
    }
}
