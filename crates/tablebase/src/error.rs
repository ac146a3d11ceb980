//! Why a folder, a table or a position gives no answer.

use std::io;
use std::path::PathBuf;

/// A folder or a table that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot read {}: {kind}", path.display())]
pub struct TableError {
    /// The folder or the file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub kind: TableErrorKind,
}

/// What can be wrong with a folder or a table.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TableErrorKind {
    /// The system refused, in these words.
    #[error("{0}")]
    Io(String),
    /// No file in the folder is named like a table.
    #[error("it holds no Syzygy table, such as KQvK.rtbw")]
    NoTables,
    /// The file does not start as its extension promises.
    #[error("it is not the kind of Syzygy table that its name says")]
    OtherKind,
    /// The file is a table for other pieces than its name has.
    #[error("it is the table of another ending than its name says")]
    OtherMaterial,
    /// The file is not as long as a table must be.
    #[error("the table is cut off; fetch it again")]
    CutOff,
    /// The file's checksum or its contents cannot be right.
    #[error("the table is damaged; fetch it again")]
    Damaged,
}

impl From<io::Error> for TableErrorKind {
    fn from(error: io::Error) -> TableErrorKind {
        TableErrorKind::Io(error.to_string())
    }
}

/// Why the tables say nothing of a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ProbeError {
    /// No folder has been named.
    #[error("no tablebases are open")]
    NoTablebases,
    /// The position is of a game with other rules.
    #[error("tablebases are for standard chess, and this is a variant")]
    Variant,
    /// The position has more men than the largest table, which has so many.
    #[error("the tables have positions of up to {0} men")]
    TooManyMen(u32),
    /// A side may still castle.
    #[error("the tables have no position in which a side may still castle")]
    Castling,
    /// The file of this name is needed, and is not there.
    #[error("the table {0} is missing")]
    Missing(String),
    /// A file that is needed cannot be used.
    #[error(transparent)]
    Table(#[from] TableError),
    /// The tables round by a half-move, and a search could not make up for it.
    #[error("the fifty-move count is too close for the tables to tell")]
    TooClose,
}
