//! Files that appear whole or not at all.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempPath;

use super::error::{WriteErrorKind, cannot_write};
use super::{FileLock, Packing, paths};
use crate::is_database;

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

    fn finish(self) -> io::Result<File> {
        match self {
            Packer::Plain(writer) => Ok(writer.into_inner()?),
            Packer::Zstd(encoder) => encoder.finish(),
            Packer::Gzip(encoder) => encoder.finish(),
            Packer::Bzip2(encoder) => encoder.finish(),
        }
    }
}

/// The files that a run reads, and so must not write. Make it once for many outputs.
#[derive(Default)]
pub struct Protected {
    files: BTreeSet<FileId>,
    stdin: Option<same_file::Handle>,
    /// Otherwise every database is protected too: it may be the only copy of its games.
    writes_database: bool,
}

/// What all the names of one file share. Unlike a handle, it keeps no file open.
#[cfg(unix)]
type FileId = (u64, u64);
#[cfg(not(unix))]
type FileId = PathBuf;

#[cfg(unix)]
fn file_id(path: &Path) -> Option<FileId> {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(path).ok().map(|metadata| (metadata.dev(), metadata.ino()))
}

#[cfg(not(unix))]
fn file_id(path: &Path) -> Option<FileId> {
    fs::canonicalize(path).ok()
}

impl Protected {
    /// The files that `paths` stand for.
    pub fn new(paths: &[PathBuf]) -> Protected {
        let mut protected = Protected::default();
        for input in paths::expand(paths).into_iter().flatten() {
            match input.is_stdin() {
                true => protected.stdin = same_file::Handle::stdin().ok(),
                false => protected.files.extend(file_id(&input.path)),
            }
        }
        protected
    }

    /// Whether `path` leads to one of them.
    pub fn holds(&self, path: &Path) -> bool {
        file_id(path).is_some_and(|file| self.files.contains(&file))
            || (self.stdin.is_some() && self.stdin == same_file::Handle::from_path(path).ok())
    }
}

/// A file that is written beside its target and takes its place on [`Output::commit`]. It is packed
/// if its name says so. Errors name the file.
pub struct Output {
    packer: Packer,
    destination: Finished,
}

/// The temporary files that have not been put in place.
fn unfinished() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    static PATHS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Output {
    /// Starts a file at `path`, which must not be one of the files that `inputs` stand for.
    pub fn create(path: &Path, inputs: &[PathBuf]) -> io::Result<Output> {
        let inputs = if path.exists() { Protected::new(inputs) } else { Protected::default() };
        Output::beside(path, &inputs)
    }

    /// Like [`Output::create`], for the one output that may replace a database.
    pub fn of_database(path: &Path, inputs: &[PathBuf]) -> io::Result<Output> {
        Output::beside(path, &Protected { writes_database: true, ..Protected::new(inputs) })
    }

    /// Like [`Output::create`], for one of many outputs.
    pub fn beside(path: &Path, inputs: &Protected) -> io::Result<Output> {
        Output::open(path, inputs, None).map_err(|fault| cannot_write(path, fault))
    }

    /// Starts with the bytes that `path` holds, and keeps other writers away until the commit. A
    /// packed file gains a frame.
    pub fn append(path: &Path, inputs: &Protected) -> io::Result<Output> {
        let lock = FileLock::acquire(path)?;
        Output::open(path, inputs, Some(lock)).map_err(|fault| cannot_write(path, fault))
    }

    fn open(
        path: &Path,
        inputs: &Protected,
        appending: Option<FileLock>,
    ) -> Result<Output, WriteErrorKind> {
        let packing = match Packing::of(path) {
            _ if path.as_os_str() == "-" => return Err(WriteErrorKind::StandardOutput),
            Some(Packing::Zip) => return Err(WriteErrorKind::Packing(".zip")),
            Some(Packing::Unknown(extension)) => return Err(WriteErrorKind::Packing(extension)),
            packing => packing,
        };
        let (file, replacing) = match fs::metadata(path).ok() {
            Some(metadata) if !metadata.is_file() => {
                (File::options().write(true).open(path)?, None)
            }
            Some(_) if inputs.holds(path) => return Err(WriteErrorKind::IsInput),
            Some(_) if !inputs.writes_database && is_database(path) => {
                return Err(WriteErrorKind::IsDatabase);
            }
            Some(metadata) if metadata.permissions().readonly() => {
                return Err(WriteErrorKind::ReadOnly);
            }
            existing => {
                let target = follow_links(path)?;
                let (mut file, temporary) = temporary_beside(&target)?;
                if let Some(metadata) = existing {
                    file.set_permissions(metadata.permissions())?;
                    if appending.is_some() {
                        io::copy(&mut File::open(path)?, &mut file)?;
                    }
                }
                (file, Some((temporary, target)))
            }
        };
        let destination = Finished { name: path.to_owned(), replacing, _lock: appending };
        Ok(Output { packer: Packer::new(file, packing)?, destination })
    }

    /// Removes every file that is not in place yet, and calls `end` before another can be started.
    pub fn abandon_all(end: impl FnOnce()) {
        let unfinished = unfinished();
        // Some are gone already, and for the others there is nothing more to try.
        unfinished.iter().for_each(|path| drop(fs::remove_file(path)));
        end();
    }

    /// Writes `bytes` as the whole of a file.
    pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
        let mut output = Output::create(path, &[])?;
        output.write_all(bytes)?;
        output.commit()
    }

    /// Puts the finished file in place. Without this, the target stays as it was.
    pub fn commit(self) -> io::Result<()> {
        self.finish()?.commit()
    }

    /// Closes the file, but leaves it under its temporary name.
    pub fn finish(self) -> io::Result<Finished> {
        let Output { packer, destination } = self;
        let is_file = destination.replacing.is_some();
        match packer.finish().and_then(|file| if is_file { file.sync_all() } else { Ok(()) }) {
            Ok(()) => Ok(destination),
            Err(error) => Err(cannot_write(&destination.name, error)),
        }
    }
}

fn temporary_beside(target: &Path) -> io::Result<(File, TempPath)> {
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty());
    let mut unfinished = unfinished();
    let (file, temporary) = tempfile::Builder::new()
        .prefix(".plycheck-")
        .suffix(".tmp")
        .make_in(folder.unwrap_or(Path::new(".")), |path| File::create_new(path))?
        .into_parts();
    unfinished.insert(temporary.to_path_buf());
    Ok((file, temporary))
}

/// A file that is whole, and not yet in place.
pub struct Finished {
    name: PathBuf,
    /// The temporary file and its target. A device or a pipe is written directly.
    replacing: Option<(TempPath, PathBuf)>,
    _lock: Option<FileLock>,
}

impl Finished {
    /// Puts it in place.
    pub fn commit(self) -> io::Result<()> {
        let Some((temporary, target)) = self.replacing else { return Ok(()) };
        let mut unfinished = unfinished();
        unfinished.remove(&*temporary);
        temporary.persist(target).map_err(|failure| cannot_write(&self.name, failure.error))
    }
}

/// The file that `path` leads to, which need not exist: a link is kept and written through.
pub(crate) fn follow_links(path: &Path) -> Result<PathBuf, WriteErrorKind> {
    let mut target = path.to_owned();
    for _ in 0..40 {
        let Ok(link) = fs::read_link(&target) else { return Ok(target) };
        target = target.with_file_name("").join(link);
    }
    Err(WriteErrorKind::LinkLoop)
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.packer {
            Packer::Plain(writer) => writer.write(bytes),
            Packer::Zstd(encoder) => encoder.write(bytes),
            Packer::Gzip(encoder) => encoder.write(bytes),
            Packer::Bzip2(encoder) => encoder.write(bytes),
        }
        .map_err(|error| cannot_write(&self.destination.name, error))
    }

    /// Nothing can be seen before [`Output::commit`], so there is nothing to flush.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
