//! One file that is written beside its target, packed as its name says.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use tempfile::TempPath;

use crate::error::{WriteErrorKind, cannot_write};
use crate::packing::Packing;
use crate::paths::follow_links;

enum Packer {
    Plain(BufWriter<File>),
    Zstd(zstd::Encoder<'static, File>),
    Gzip(flate2::write::GzEncoder<File>),
    Bzip2(bzip2::write::BzEncoder<File>),
}

impl Packer {
    fn new(file: File, packing: Option<Packing>) -> io::Result<Packer> {
        Ok(match packing {
            Some(Packing::Zstd) => {
                let mut encoder = zstd::Encoder::new(file, zstd::DEFAULT_COMPRESSION_LEVEL)?;
                encoder.include_checksum(true)?;
                Packer::Zstd(encoder)
            }
            Some(Packing::Gzip) => {
                Packer::Gzip(flate2::write::GzEncoder::new(file, Default::default()))
            }
            Some(Packing::Bzip2) => {
                Packer::Bzip2(bzip2::write::BzEncoder::new(file, Default::default()))
            }
            _ => Packer::Plain(BufWriter::new(file)),
        })
    }

    fn file(&self) -> &File {
        match self {
            Packer::Plain(writer) => writer.get_ref(),
            Packer::Zstd(encoder) => encoder.get_ref(),
            Packer::Gzip(encoder) => encoder.get_ref(),
            Packer::Bzip2(encoder) => encoder.get_ref(),
        }
    }

    fn finish(self) -> io::Result<File> {
        match self {
            Packer::Plain(writer) => Ok(writer.into_inner()?),
            Packer::Zstd(encoder) => encoder.finish(),
            Packer::Gzip(encoder) => encoder.finish(),
            Packer::Bzip2(encoder) => encoder.finish(),
        }
    }
}

/// Has a large file put on the disk while it is being written, so that its end waits for little.
#[derive(Default)]
struct EarlySync {
    bytes_since: usize,
    running: Option<JoinHandle<io::Result<()>>>,
}

impl EarlySync {
    const EVERY_BYTES: usize = 8 << 20;

    fn hear_of(&mut self, bytes: usize, file: &File) -> io::Result<()> {
        self.bytes_since = self.bytes_since.saturating_add(bytes);
        let is_idle = || self.running.as_ref().is_none_or(JoinHandle::is_finished);
        if self.bytes_since >= Self::EVERY_BYTES && is_idle() {
            self.wait()?;
            let file = file.try_clone()?;
            let running = std::thread::Builder::new().spawn(move || file.sync_data())?;
            *self = EarlySync { bytes_since: 0, running: Some(running) };
        }
        Ok(())
    }

    /// The system reports a failed write only once, so no result may be dropped.
    fn wait(&mut self) -> io::Result<()> {
        let Some(running) = self.running.take() else { return Ok(()) };
        running.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

/// A file of an [`OutputSet`](crate::OutputSet) that is being written. Errors name the file.
pub struct Output {
    packer: Packer,
    name: PathBuf,
    /// A device or a pipe has none, and is written directly.
    replacement: Option<Replacement>,
    early_sync: EarlySync,
}

/// A temporary file that is to take the place of its target.
pub(crate) struct Replacement {
    pub temporary: TempPath,
    pub target: PathBuf,
}

/// The hidden files that a signal has to remove. Holding the lock keeps the signal waiting.
pub(crate) fn unfinished() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    static PATHS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every lock and every file that is not in place yet, and calls `end` before anything more
/// can be written in place. A commit that has begun is finished first.
pub fn abandon_outputs(end: impl FnOnce()) {
    let unfinished = unfinished();
    // Some are gone already, and for the others there is nothing more to try.
    unfinished.iter().for_each(|path| drop(fs::remove_file(path)));
    end();
}

/// A new file beside `target`, which `make` creates under the name that it is given.
pub(crate) fn temporary_beside<T>(
    target: &Path,
    make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<(T, TempPath)> {
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty());
    let mut builder = tempfile::Builder::new();
    builder.prefix(".plycheck-").suffix(".tmp");
    Ok(builder.make_in(folder.unwrap_or(Path::new(".")), make)?.into_parts())
}

impl Output {
    /// Starts a file for `path`, with the bytes that are there if it `keeps_contents`.
    pub(crate) fn open(path: &Path, keeps_contents: bool) -> Result<Output, WriteErrorKind> {
        let (file, replacement) = match fs::metadata(path).ok() {
            Some(metadata) if !metadata.is_file() => {
                (File::options().write(true).open(path)?, None)
            }
            Some(metadata) if metadata.permissions().readonly() => {
                return Err(WriteErrorKind::ReadOnly);
            }
            existing => {
                let target = follow_links(path)?;
                let mut unfinished = unfinished();
                let (mut file, temporary) = temporary_beside(&target, |it| File::create_new(it))?;
                unfinished.insert(temporary.to_path_buf());
                drop(unfinished);
                if let Some(metadata) = existing {
                    file.set_permissions(metadata.permissions())?;
                    if keeps_contents {
                        io::copy(&mut File::open(path)?, &mut file)?;
                    }
                }
                (file, Some(Replacement { temporary, target }))
            }
        };
        let packer = Packer::new(file, Packing::of(path))?;
        Ok(Output { packer, name: path.to_owned(), replacement, early_sync: EarlySync::default() })
    }

    /// Closes the file, but leaves it under its temporary name.
    pub(crate) fn close(self) -> io::Result<Option<Replacement>> {
        let Output { packer, name, replacement, mut early_sync } = self;
        let sync = |file: File| if replacement.is_some() { file.sync_all() } else { Ok(()) };
        let closed = early_sync.wait().and_then(|()| packer.finish()).and_then(sync);
        closed.map_err(|error| cannot_write(&name, error))?;
        Ok(replacement)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.packer {
            Packer::Plain(writer) => writer.write(bytes),
            Packer::Zstd(encoder) => encoder.write(bytes),
            Packer::Gzip(encoder) => encoder.write(bytes),
            Packer::Bzip2(encoder) => encoder.write(bytes),
        }
        .and_then(|length| match self.replacement {
            Some(_) => self.early_sync.hear_of(length, self.packer.file()).map(|()| length),
            None => Ok(length),
        })
        .map_err(|error| cannot_write(&self.name, error))
    }

    /// Nothing can be seen before the commit, so there is nothing to flush.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl io::Seek for Output {
    /// Only a file that is not packed can go back.
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        match &mut self.packer {
            Packer::Plain(writer) => writer.seek(to),
            _ => Err(io::ErrorKind::NotSeekable.into()),
        }
        .map_err(|error| cannot_write(&self.name, error))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_file_is_synced_early_and_closes_whole() {
        let folder = tempfile::tempdir().unwrap();
        let mut output = Output::open(&folder.path().join("large.pgn"), false).unwrap();
        let bytes = vec![b'*'; EarlySync::EVERY_BYTES];
        output.write_all(&bytes[1..]).unwrap();
        assert!(output.early_sync.running.is_none());
        output.write_all(b"*").unwrap();
        assert!(output.early_sync.running.is_some());
        let written = output.close().unwrap().unwrap();
        assert!(fs::read(&written.temporary).unwrap() == bytes);
    }
}
