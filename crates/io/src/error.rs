//! Why a file cannot be read or written.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use plycheck_chess::notation::count;
use plycheck_pgn::grammar::printable;

/// A path as a message shows it.
pub fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy()).into_owned()
}

/// An input that cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("cannot read {}: {}", shown(path), printable(&cause.to_string()))]
pub struct ReadError {
    /// The file or folder. A member of an archive stands after the archive's name.
    pub path: PathBuf,
    /// What is wrong with it.
    pub cause: ReadErrorKind,
}

impl ReadError {
    /// The error of reading `path`.
    pub fn new(path: impl Into<PathBuf>, cause: impl Into<ReadErrorKind>) -> ReadError {
        ReadError { path: path.into(), cause: cause.into() }
    }
}

/// What keeps an input from being read.
#[derive(Debug, thiserror::Error)]
pub enum ReadErrorKind {
    /// The system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// A database that is damaged, or of a format that is not read.
    #[error(transparent)]
    Database(Box<dyn std::error::Error + Send + Sync>),
    /// A database, where only PGN will do.
    #[error("it is a database, and this needs a PGN file")]
    NeedsPgn,
    /// A folder in which nothing is named like PGN.
    #[error("the folder holds no .pgn file, plain or packed")]
    EmptyFolder,
    /// A file that was written to or cut short under the run.
    #[error("it changed while it was being read")]
    Changed,
    /// A link that leads back to a folder above it.
    #[error("its symbolic links form a loop")]
    LinkLoop,
    /// A packing for which there is no unpacker here.
    #[error("{0} files are not read; unpack it, or pipe its games in")]
    UnknownPacking(&'static str),
    /// A file that is only named like an archive.
    #[error("it is not a zip archive")]
    NotZip,
    /// An archive in which nothing is named like PGN or starts like it.
    #[error("the archive holds no PGN file")]
    EmptyArchive,
    /// A member of an archive that needs a password.
    #[error("it is encrypted; unpack it with its password first")]
    Encrypted,
    /// A member of an archive that cannot be unpacked.
    #[error(transparent)]
    Member(#[from] zip::result::ZipError),
}

/// A file that cannot be written. It travels inside an [`io::Error`], as `Write` demands.
#[derive(Debug, thiserror::Error)]
pub(crate) struct WriteError {
    path: PathBuf,
    cause: WriteErrorKind,
}

impl fmt::Display for WriteError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = shown(&self.path);
        match &self.cause {
            WriteErrorKind::MissingInput(error) => write!(f, "{error}; {path} is left as it was"),
            cause => write!(f, "cannot write {path}: {cause}"),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum WriteErrorKind {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is also an input; choose another name")]
    IsInput,
    #[error("it is a database, which may be the only copy of its games; choose another name")]
    IsDatabase,
    #[error("standard output holds the report, so name a file")]
    StandardOutput,
    #[error("the file is read-only")]
    ReadOnly,
    #[error("{0} files are not written; name it .pgn, .pgn.zst, .pgn.gz or .pgn.bz2")]
    Packing(&'static str),
    #[error(".{0} files are not written")]
    ForeignFormat(&'static str),
    #[error("it would hold PGN, which a .{0} file does not; name it .pgn")]
    OnlyPgn(&'static str),
    #[error("it would hold a database, which a .{0} file does not; name it .db")]
    OnlyDatabase(&'static str),
    #[error("it is named like a database, which only `plycheck index` writes")]
    NamedDatabase,
    #[error("its symbolic links form a loop")]
    LinkLoop,
    #[error(transparent)]
    MissingInput(ReadError),
    #[error(
        "it is left as it was, because the run was stopped or lost some input; name a new file to get the rest"
    )]
    Incomplete,
    #[error("another program changed it meanwhile, so it is left as that wrote it")]
    Changed,
}

pub(crate) fn cannot_write(path: &Path, cause: impl Into<WriteErrorKind>) -> io::Error {
    let cause = cause.into();
    let kind = match &cause {
        WriteErrorKind::Io(error) => error.kind(),
        WriteErrorKind::ReadOnly => io::ErrorKind::PermissionDenied,
        _ => io::ErrorKind::InvalidInput,
    };
    io::Error::new(kind, WriteError { path: path.to_owned(), cause })
}

/// The input has fewer games than the one that was asked for.
#[derive(Debug, thiserror::Error)]
#[error("there is no game {wanted}: the input holds {}", count(*games, "game"))]
pub struct NoSuchGameError {
    /// The number that was asked for, from 1.
    pub wanted: u64,
    /// How many there are.
    pub games: u64,
}
