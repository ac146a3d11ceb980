//! Which columns there are, and their types.

use plycheck_query::{Field, MoveField, Property, QueryErrorKind};

use super::cells::CellType;
use super::tensors::{BOARD_BYTES, LEGAL_BYTES};

/// What a row is about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RowKind {
    /// A game.
    #[default]
    Games,
    /// A move of a game's main line.
    Moves,
}

/// A column with one value for a whole game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum GameColumn {
    Property(Property),
    File,
    Moves,
    StartFen,
    FinalFen,
    Findings,
    Tags,
    MatchPly,
}

/// A column with a value for each move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MoveColumn {
    Ply,
    MoveNumber,
    Turn,
    Mover,
    MoverRating,
    OpponentRating,
    MoverResult,
    San,
    Uci,
    Fen,
    Board,
    Legal,
    Key,
    Wdl,
    Dtz,
    Clock,
    Spent,
    Eval,
    Mate,
    Depth,
    Nags,
    Comment,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum ColumnSource {
    Game(GameColumn),
    Move(MoveColumn),
}

const fn field(field: Field) -> GameColumn {
    GameColumn::Property(Property::Field(field))
}

/// The columns of a game that queries do not have.
const GAME_COLUMNS: [(&str, GameColumn, CellType); 7] = [
    ("file", GameColumn::File, CellType::Text),
    ("moves", GameColumn::Moves, CellType::Text),
    ("start_fen", GameColumn::StartFen, CellType::Text),
    ("final_fen", GameColumn::FinalFen, CellType::Text),
    ("findings", GameColumn::Findings, CellType::Text),
    ("tags", GameColumn::Tags, CellType::Text),
    ("match_ply", GameColumn::MatchPly, CellType::Integer),
];

const MOVE_COLUMNS: [(&str, MoveColumn, CellType); 22] = [
    ("ply", MoveColumn::Ply, CellType::Integer),
    ("move_number", MoveColumn::MoveNumber, CellType::Integer),
    ("turn", MoveColumn::Turn, CellType::Text),
    ("mover", MoveColumn::Mover, CellType::Text),
    ("mover_rating", MoveColumn::MoverRating, CellType::Integer),
    ("opponent_rating", MoveColumn::OpponentRating, CellType::Integer),
    ("mover_result", MoveColumn::MoverResult, CellType::Real),
    ("san", MoveColumn::San, CellType::Text),
    ("uci", MoveColumn::Uci, CellType::Text),
    ("fen", MoveColumn::Fen, CellType::Text),
    ("board", MoveColumn::Board, CellType::Bytes(BOARD_BYTES)),
    ("legal", MoveColumn::Legal, CellType::Bytes(LEGAL_BYTES)),
    ("key", MoveColumn::Key, CellType::Text),
    ("wdl", MoveColumn::Wdl, CellType::Integer),
    ("dtz", MoveColumn::Dtz, CellType::Integer),
    ("clock", MoveColumn::Clock, CellType::Real),
    ("spent", MoveColumn::Spent, CellType::Real),
    ("eval", MoveColumn::Eval, CellType::Real),
    ("mate", MoveColumn::Mate, CellType::Integer),
    ("depth", MoveColumn::Depth, CellType::Integer),
    ("nags", MoveColumn::Nags, CellType::Text),
    ("comment", MoveColumn::Comment, CellType::Text),
];

const DEFAULT_FOR_GAMES: &str = "id Event Site date Round White Black Result WhiteElo BlackElo \
    TimeControl Termination eco opening plies status ending findings final_fen moves";
const DEFAULT_FOR_MOVES: &str = "id game ply san uci fen clock eval mate";

/// One column of a table.
#[derive(Clone, Debug)]
pub struct ColumnSpec {
    name: String,
    cell_type: CellType,
    pub(super) source: ColumnSource,
}

impl ColumnSpec {
    pub(super) fn named(name: &str) -> Result<ColumnSpec, QueryErrorKind> {
        let column =
            |source, cell_type| Ok(ColumnSpec { name: name.to_owned(), cell_type, source });
        if let Some((_, source, cells)) = GAME_COLUMNS.into_iter().find(|known| known.0 == name) {
            return column(ColumnSource::Game(source), cells);
        }
        if let Some((_, source, cells)) = MOVE_COLUMNS.into_iter().find(|known| known.0 == name) {
            return column(ColumnSource::Move(source), cells);
        }
        let others =
            GAME_COLUMNS.map(|known| known.0).into_iter().chain(MOVE_COLUMNS.map(|known| known.0));
        let property = Property::among(name, others)?;
        let cells = if property.is_number() { CellType::Integer } else { CellType::Text };
        column(ColumnSource::Game(GameColumn::Property(property)), cells)
    }

    /// The same column in a format that has a type for dates.
    pub(super) fn with_typed_dates(self) -> ColumnSpec {
        match self.source == ColumnSource::Game(field(Field::Date)) {
            true => ColumnSpec { cell_type: CellType::Date, ..self },
            false => self,
        }
    }

    /// Its heading.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What its cells hold.
    pub fn cell_type(&self) -> CellType {
        self.cell_type
    }

    /// Whether it has a value for each move, rather than one for a game.
    pub fn is_about_moves(&self) -> bool {
        matches!(self.source, ColumnSource::Move(_))
    }

    /// The tag or field that it shows, if it is just that.
    pub(super) fn property(&self) -> Option<&Property> {
        match &self.source {
            ColumnSource::Game(GameColumn::Property(property)) => Some(property),
            _ => None,
        }
    }

    /// Whether it takes more than the replay: SAN, comments, or tags in their strict form.
    pub(super) fn needs_text(&self) -> bool {
        use GameColumn::{Moves, Tags};
        use MoveColumn::*;
        match &self.source {
            ColumnSource::Move(column) => {
                matches!(column, Mover | San | Nags | Comment) || self.needs_comments_read()
            }
            ColumnSource::Game(GameColumn::Property(property)) => {
                let is_written = property.tag_name().is_some()
                    || self.source == ColumnSource::Game(field(Field::Date));
                is_written && self.cell_type == CellType::Text
            }
            ColumnSource::Game(column) => {
                matches!(column, Moves | Tags)
            }
        }
    }

    /// Whether it may look at a tag.
    pub(super) fn needs_tags(&self) -> bool {
        use MoveColumn::*;
        match self.source {
            ColumnSource::Move(column) => matches!(column, Mover | MoverRating | OpponentRating),
            ColumnSource::Game(_) => !self.is_game_number(),
        }
    }

    pub(super) fn needs_comments_read(&self) -> bool {
        use MoveColumn::*;
        matches!(self.source, ColumnSource::Move(Clock | Spent | Eval | Mate | Depth))
    }

    pub(super) fn needs_tablebases(&self) -> bool {
        matches!(self.source, ColumnSource::Move(MoveColumn::Wdl | MoveColumn::Dtz))
    }

    /// Whether nearly all its cells differ, so that a dictionary of them would save nothing.
    pub(super) fn seldom_repeats(&self) -> bool {
        use GameColumn::{FinalFen, Moves, Property as Of, Tags};
        matches!(
            self.source,
            ColumnSource::Move(
                MoveColumn::Fen | MoveColumn::Board | MoveColumn::Legal | MoveColumn::Key
            ) | ColumnSource::Game(Moves | FinalFen | Tags | Of(Property::Field(Field::Id)))
        )
    }

    /// Whether its cells are never null, and mostly start like the one above.
    pub(super) fn shares_prefixes(&self) -> bool {
        self.source == ColumnSource::Move(MoveColumn::Fen)
    }

    pub(super) fn is_game_number(&self) -> bool {
        self.source == ColumnSource::Game(field(Field::Game))
    }
}

/// The columns that a condition on moves may name.
pub(super) fn move_fields() -> Vec<MoveField> {
    let fields = MOVE_COLUMNS.into_iter().filter_map(|(name, _, cell_type)| match cell_type {
        CellType::Bytes(_) => None,
        _ => Some(MoveField { name, is_number: cell_type != CellType::Text }),
    });
    fields.collect()
}

/// The names of the columns of a table for which none are named.
pub(super) fn defaults(rows: RowKind, has_typed_dates: bool) -> Vec<&'static str> {
    match rows {
        // A date without its day is null there, and its year must not go with it.
        RowKind::Games => {
            DEFAULT_FOR_GAMES.split(' ').chain(has_typed_dates.then_some("year")).collect()
        }
        RowKind::Moves => DEFAULT_FOR_MOVES.split(' ').collect(),
    }
}
