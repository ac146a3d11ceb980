//! One writer at a time for a file that is read, changed and replaced.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::error::{WriteErrorKind, cannot_write};
use super::output::unfinished;
use super::paths::follow_links;

/// Keeps other writers from a file until it is dropped. Readers are never held up.
///
/// The lock is on a hidden file beside the target, because saving replaces the target, which may
/// not even exist yet. The system releases it if the process dies.
#[derive(Debug)]
pub struct FileLock {
    path: PathBuf,
    _held: Handle,
}

impl FileLock {
    /// Waits for its turn. Take it before reading the file, and drop it after the commit.
    pub fn acquire(target: &Path) -> io::Result<FileLock> {
        FileLock::wait_for(target).map_err(|fault| cannot_write(target, fault))
    }

    fn wait_for(target: &Path) -> Result<FileLock, WriteErrorKind> {
        let target = follow_links(target)?;
        let mut name = OsString::from(".");
        name.extend([target.file_name().unwrap_or_default(), ".lock".as_ref()]);
        let path = target.with_file_name(name);
        loop {
            // Windows locks only a file that is open for reading or for more than appending.
            let file =
                File::options().read(true).write(true).create(true).truncate(false).open(&path)?;
            file.lock()?;
            // The writer before us removes the file that we waited on, and the next makes a new one.
            let held = Handle::from_file(file)?;
            match Handle::from_path(&path) {
                Ok(current) if current == held => {
                    unfinished().insert(path.clone());
                    return Ok(FileLock { path, _held: held });
                }
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error.into()),
                _ => {}
            }
        }
    }
}

impl Drop for FileLock {
    fn drop(&mut self) {
        let mut unfinished = unfinished();
        unfinished.remove(&self.path);
        // One that stays behind is only taken over by the next writer.
        let _ = fs::remove_file(&self.path);
    }
}
