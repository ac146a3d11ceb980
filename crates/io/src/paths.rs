//! From the paths on a command line to files.

use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{Packing, ReadError, ReadErrorKind};
use crate::is_database;

pub(crate) struct Input {
    /// `-` for standard input.
    pub path: PathBuf,
    /// Unknown for a pipe.
    pub size: Option<u64>,
    pub is_database: bool,
}

impl Input {
    fn new(path: PathBuf, metadata: &Metadata) -> Input {
        Input { path, size: metadata.is_file().then_some(metadata.len()), is_database: false }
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
    !attributes
        && matches!(
            (
                Packing::inner_extension(path).filter(|it| !is_number(it)).as_deref(),
                Packing::of(path)
            ),
            (Some("pgn"), _)
                | (_, Some(Packing::Zip | Packing::Unknown(".7z" | ".rar")))
                | (None, Some(_))
        )
}

/// The files that `paths` stand for, in order, and an error in place of each that has none.
pub fn files(paths: &[PathBuf]) -> Vec<Result<PathBuf, ReadError>> {
    expand(paths).into_iter().map(|input| Ok(input?.path)).collect()
}

pub(crate) fn expand(paths: &[PathBuf]) -> Vec<Result<Input, ReadError>> {
    let mut inputs = Vec::new();
    for path in paths {
        match fs::metadata(path) {
            _ if path.as_os_str() == "-" => {
                inputs.push(Ok(Input { path: path.clone(), size: None, is_database: false }))
            }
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
