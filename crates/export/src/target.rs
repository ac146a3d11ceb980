//! The formats that games are written in.

use std::path::Path;
use std::str::FromStr;

use crate::table::TableFormat;
use plycheck_io::Packing;

/// A format that games are written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Target {
    /// The standard's export format.
    #[default]
    Pgn,
    /// JSON Lines: tags, the move tree, clocks and evaluations.
    Json,
    /// A table as text.
    Csv,
    /// A table with typed columns.
    Parquet,
    /// A line of bare moves a game.
    San,
    /// A line of coordinate moves a game.
    Uci,
    /// Each final position.
    Fen,
    /// Every position.
    Epd,
    /// A Polyglot opening book.
    Book,
    /// A page to step through the games.
    Html,
    /// A diagram of one position.
    Svg,
    /// One game, animated.
    Gif,
    /// Puzzles to print, with their answers.
    Worksheet,
}

/// A word that names no [`Target`].
#[derive(Clone, Debug, thiserror::Error)]
#[error("the formats are {}", Target::ALL.map(Target::name).join(", "))]
pub struct UnknownTargetError;

impl Target {
    /// Every format.
    pub const ALL: [Target; 13] = {
        use Target::*;
        [Pgn, Json, Csv, Parquet, San, Uci, Fen, Epd, Book, Html, Svg, Gif, Worksheet]
    };

    /// Its name, which is also its usual extension.
    pub fn name(self) -> &'static str {
        match self {
            Target::Pgn => "pgn",
            Target::Json => "json",
            Target::Csv => "csv",
            Target::Parquet => "parquet",
            Target::San => "san",
            Target::Uci => "uci",
            Target::Fen => "fen",
            Target::Epd => "epd",
            Target::Book => "bin",
            Target::Html => "html",
            Target::Svg => "svg",
            Target::Gif => "gif",
            Target::Worksheet => "worksheet",
        }
    }

    /// Its other names.
    pub fn aliases(self) -> &'static [&'static str] {
        match self {
            Target::Json => &["jsonl", "ndjson"],
            Target::Book => &["polyglot"],
            Target::Html => &["htm"],
            _ => &[],
        }
    }

    /// The format that a file's extension names, beneath any packing.
    pub fn of_path(path: &Path) -> Option<Target> {
        Packing::inner_extension(path)?.parse().ok()
    }

    /// Whether it takes a [`Painter`](super::Painter).
    pub fn is_picture(self) -> bool {
        matches!(self, Target::Html | Target::Svg | Target::Gif | Target::Worksheet)
    }

    /// The kind of table that it is, if it is one.
    pub(crate) fn table_format(self) -> Option<TableFormat> {
        match self {
            Target::Csv => Some(TableFormat::Csv),
            Target::Parquet => Some(TableFormat::Parquet),
            _ => None,
        }
    }

    /// Whether it has something to say of a game with no position to start from.
    pub(crate) fn holds_any_game(self) -> bool {
        !matches!(
            self,
            Target::Fen
                | Target::Epd
                | Target::Book
                | Target::Svg
                | Target::Gif
                | Target::Worksheet
        )
    }
}

impl FromStr for Target {
    type Err = UnknownTargetError;

    fn from_str(name: &str) -> Result<Target, UnknownTargetError> {
        let name = name.to_ascii_lowercase();
        let is_named =
            |target: &Target| target.name() == name || target.aliases().contains(&&*name);
        Target::ALL.into_iter().find(is_named).ok_or(UnknownTargetError)
    }
}
