//! From the paths on a command line to files.

use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::WalkDir;

use super::error::WriteErrorKind;
use super::{Packing, ReadError, ReadErrorKind};
use crate::is_database;

/// What all the names of one file share. Unlike a handle, it keeps no file open.
#[cfg(unix)]
pub(crate) type FileId = (u64, u64);
#[cfg(not(unix))]
pub(crate) type FileId = PathBuf;

pub(crate) fn file_id(path: &Path) -> Option<FileId> {
    FileVersion::of(path).map(|version| version.id)
}

/// Enough to tell that a file has been written to or replaced.
#[derive(Clone, Debug, PartialEq)]
pub struct FileVersion {
    id: FileId,
    size: u64,
    modified: Option<SystemTime>,
}

impl FileVersion {
    /// `None` if there is no such file.
    pub fn of(path: &Path) -> Option<FileVersion> {
        FileVersion::with(path, &fs::metadata(path).ok()?)
    }

    fn with(_path: &Path, metadata: &Metadata) -> Option<FileVersion> {
        #[cfg(unix)]
        let id = {
            use std::os::unix::fs::MetadataExt;
            (metadata.dev(), metadata.ino())
        };
        #[cfg(not(unix))]
        let id = fs::canonicalize(_path).ok()?;
        let modified = metadata.modified().ok();
        metadata.is_file().then_some(FileVersion { id, size: metadata.len(), modified })
    }

    /// A file that another has taken the name of is still read whole, so that is no change.
    pub fn was_changed_in_place(&self, path: &Path) -> bool {
        FileVersion::of(path).is_some_and(|now| now.id == self.id && now != *self)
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

pub(crate) struct Input {
    /// `-` for standard input.
    pub path: PathBuf,
    /// Unknown for a pipe.
    pub size: Option<u64>,
    pub version: Option<FileVersion>,
    pub is_database: bool,
}

impl Input {
    fn new(path: PathBuf, metadata: &Metadata) -> Input {
        let (size, version) =
            (metadata.is_file().then_some(metadata.len()), FileVersion::with(&path, metadata));
        Input { path, size, version, is_database: false }
    }

    pub fn is_stdin(&self) -> bool {
        self.path.as_os_str() == "-"
    }

    pub fn packing(&self) -> Option<Packing> {
        Packing::of(&self.path).filter(|_| !self.is_database)
    }

    /// How many bytes of PGN it holds, where that is known without reading it.
    pub fn plain_size(&self) -> Option<u64> {
        self.size.filter(|_| self.packing().is_none() && !self.is_database)
    }
}

/// Whether a file in a folder or an archive is named like one that holds games.
pub(crate) fn is_named_pgn(path: &Path) -> bool {
    // macOS leaves a `._` file of attributes beside each real one.
    let attributes =
        path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"));
    // The year in `twic.2024.gz` says nothing of what it holds.
    let is_number = |extension: &String| extension.bytes().all(|byte| byte.is_ascii_digit());
    // Browsers and Notepad add their own extension.
    let is_text = path.to_string_lossy().to_ascii_lowercase().ends_with(".pgn.txt");
    !attributes
        && (is_text
            || matches!(
                (
                    Packing::inner_extension(path).filter(|it| !is_number(it)).as_deref(),
                    Packing::of(path)
                ),
                (Some("pgn" | "tar"), _)
                    | (_, Some(Packing::Zip | Packing::Unknown(".7z" | ".rar")))
                    | (None, Some(_))
            ))
}

/// The files that `paths` stand for, in order, and an error in place of each that has none.
pub fn files(paths: &[PathBuf]) -> Vec<Result<PathBuf, ReadError>> {
    expand(paths).into_iter().map(|input| Ok(input?.path)).collect()
}

/// Fails for the first of `paths` that is not there.
pub(crate) fn require_all(paths: &[PathBuf]) -> Result<(), ReadError> {
    let mut named = paths.iter().filter(|path| path.as_os_str() != "-");
    named.try_for_each(|path| fs::metadata(path).map(drop).map_err(|it| ReadError::new(path, it)))
}

pub(crate) fn expand(paths: &[PathBuf]) -> Vec<Result<Input, ReadError>> {
    let mut inputs = Vec::new();
    for path in paths {
        match fs::metadata(path) {
            _ if path.as_os_str() == "-" => inputs.push(Ok(Input {
                path: path.clone(),
                size: None,
                version: None,
                is_database: false,
            })),
            Err(error) => inputs.push(Err(ReadError::new(path, error))),
            Ok(metadata) if metadata.is_dir() => inputs.extend(search(path)),
            Ok(metadata) => inputs.push(Ok(Input {
                is_database: is_database(path),
                ..Input::new(path.clone(), &metadata)
            })),
        }
    }
    inputs
}

fn search(folder: &Path) -> Vec<Result<Input, ReadError>> {
    let input = |entry: walkdir::DirEntry| {
        if !entry.file_type().is_file() || !is_named_pgn(entry.path()) {
            return Ok(None);
        }
        entry.metadata().map(|metadata| Some(Input::new(entry.into_path(), &metadata)))
    };
    let failure = |error: walkdir::Error| {
        let path = error.path().unwrap_or(folder).to_owned();
        ReadError::new(
            path,
            error.into_io_error().map_or(ReadErrorKind::LinkLoop, ReadErrorKind::Io),
        )
    };
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let found: Vec<_> =
        entries.filter_map(|entry| entry.and_then(input).map_err(failure).transpose()).collect();
    if found.is_empty() {
        vec![Err(ReadError::new(folder, ReadErrorKind::EmptyFolder))]
    } else {
        found
    }
}
