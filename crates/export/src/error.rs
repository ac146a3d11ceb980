//! Why an export was not made.

use std::io;
use std::path::PathBuf;

use plycheck_chess::notation::count;

use super::{PageContent, PainterError};
use crate::edits::TagEditError;
use crate::table::{ColumnError, RowsTooLargeError};
use plycheck_io::{SpoolError, shown};

/// Why an export was not made. Files are put in place only once all of them are whole.
#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    /// Writing failed. The error names the file.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file to append to cannot be read.
    #[error(transparent)]
    Read(#[from] plycheck_io::ReadError),
    /// Games could not be held back.
    #[error(transparent)]
    Spool(#[from] SpoolError),
    /// A picture could not be drawn.
    #[error("{0}")]
    Painter(PainterError),
    /// A picture was to be split, deduplicated or appended.
    #[error("pictures and pages cannot be deduplicated, split or appended to; export to PGN first")]
    WholePicture,
    /// The stream was to be split or appended to.
    #[error("splitting and appending need a file name")]
    NoFileName,
    /// Numbered parts were to be appended to.
    #[error("numbered parts cannot be appended to")]
    AppendToNumbered,
    /// A ply was named for another format than a diagram.
    #[error("a ply picks the position of a diagram, and this is none")]
    PlyWithoutDiagram,
    /// Two of the outputs are this one file.
    #[error("two of the outputs name the same file, {}", shown(.0))]
    SameFile(PathBuf),
    /// A master file was not read whole, so its games would be written again.
    #[error("nothing was written, because a master file could not be read whole")]
    UnreadMaster,
    /// The file to append to is in UTF-16.
    #[error("{} is in UTF-16, and games are written in UTF-8; export it to a new file first", shown(.0))]
    AppendToWide(PathBuf),
    /// The table to append to has other columns.
    #[error("{} has other columns, so these rows cannot be appended to it", shown(.0))]
    OtherColumns(PathBuf),
    /// The table cannot have the columns that were asked for.
    #[error(transparent)]
    Columns(#[from] ColumnError),
    /// The one game of a table is too large for it.
    #[error(transparent)]
    RowsTooLarge(#[from] RowsTooLargeError),
    /// Rows or columns were named for a format that is no table.
    #[error("rows, columns and the formula guard apply to csv and parquet only")]
    NoTable,
    /// These parts of an earlier split would stand among the new ones.
    #[error("nothing was written, because {} of an earlier run would stay beside the new ones, such as {}; remove the old parts, append to them, or choose another name", count(.0.len(), "part"), shown(&.0[0]))]
    EarlierParts(Vec<PathBuf>),
    /// The options of a book were named for another format.
    #[error("a least number of games and a side apply to a book only")]
    NoBook,
    /// A game of a variant was to go into a book.
    #[error("books are for standard chess, and this game is of a variant")]
    VariantInBook,
    /// A book was to be appended to, or packed.
    #[error(
        "engines seek in a book, so it cannot be packed or appended to; write a .bin file from all the games"
    )]
    WholeBook,
    /// A Parquet file was to be appended to.
    #[error("Parquet cannot be appended to; write another file, and read them as one")]
    AppendToParquet,
    /// A Parquet file was to be packed.
    #[error("Parquet is packed already, and could not be read if packed again; name it .parquet")]
    PackedParquet,
    /// A tag cannot be changed as asked.
    #[error(transparent)]
    Tags(#[from] TagEditError),
    /// More than one game was selected for a diagram or an animation.
    #[error("a picture shows one game, and there are several")]
    SeveralGames,
    /// No game was left for a worksheet, or one that has no FEN tag.
    #[error("a worksheet needs games that start from a FEN")]
    NoPuzzle,
    /// No game was selected for a picture.
    #[error("there is nothing to draw: no selected game has a position")]
    NothingToDraw,
    /// The diagram's ply is past the game's end.
    #[error("there is no such ply: the game replays for {}", count(*.plies, "half-move"))]
    NoSuchPly {
        /// How far the game replays.
        plies: u32,
    },
    /// The selected games do not fit on a page.
    #[error("{} match, and {}", count(*.selected, "game"), page_limits())]
    PageFull {
        /// How many were selected.
        selected: u64,
        /// How many of them fit.
        fitting: u64,
    },
    /// The first selected game does not fit on a page.
    #[error("{}, and the game has more", page_limits())]
    GameTooLong,
}

fn page_limits() -> String {
    format!(
        "a page holds at most {}, {} and {} MiB of tags and comments",
        count(PageContent::MOST_GAMES, "game"),
        count(PageContent::MOST_PLIES, "half-move"),
        PageContent::MOST_TEXT_BYTES >> 20
    )
}
