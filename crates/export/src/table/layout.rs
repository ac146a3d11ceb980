//! A table as it is asked for, and the columns that it then has.

use plycheck_pgn::write::FlatGame;
use plycheck_query::{Property, QueryErrorKind};
use plycheck_tablebase::Tablebases;

use super::cells::CellType;
use super::column::{self, ColumnSpec, RowKind};
use super::move_filter::MoveFilter;

/// Whether a cell that a spreadsheet would run as a formula gets a `'` in front.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FormulaGuard {
    /// It does, unless it is a number.
    #[default]
    On,
    /// Every cell is left as it is.
    Off,
}

/// How a table is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableFormat {
    /// Text, which holds no column of bytes.
    Csv,
    /// Typed columns.
    Parquet,
}

/// A table as it is asked for. The default is a row a game, with the default columns.
#[derive(Clone, Debug, Default)]
pub struct TableOptions {
    /// What a row is about.
    pub rows: RowKind,
    /// The names of the columns, or none for the default ones.
    pub columns: Vec<String>,
    /// Whether CSV keeps a spreadsheet from running a cell.
    pub guard: FormulaGuard,
    /// Which moves become rows.
    pub filter: MoveFilter,
}

impl TableOptions {
    pub(crate) fn is_default(&self) -> bool {
        let TableOptions { rows, columns, guard, filter } = self;
        (*rows, *guard) == Default::default() && columns.is_empty() && filter.is_empty()
    }
}

/// Why there is no table with the columns that were asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ColumnError {
    /// The name is neither a column's nor a tag's.
    #[error("among the columns: {0}")]
    Unknown(QueryErrorKind),
    /// The column is about a move, and the rows are games.
    #[error("the column `{0}` is about a move, and the rows are games")]
    AboutMoves(String),
    /// The column is named twice.
    #[error("the column `{0}` is named twice")]
    Repeated(String),
    /// The column comes from tablebases, and there are none.
    #[error("the column `{0}` needs tablebases, and no folder of them is named")]
    NoTablebases(String),
    /// A column of bytes was asked for in CSV.
    #[error("the column `{0}` is bytes, which CSV cannot hold; take `fen`, or write Parquet")]
    BytesInCsv(String),
    /// Moves are filtered, and the rows are games.
    #[error("a condition on rows and a sample of them are about moves, and the rows are games")]
    FilterOnGames,
}

/// The columns of a table.
#[derive(Clone, Debug)]
pub struct TableLayout {
    pub(super) rows: RowKind,
    format: TableFormat,
    pub(super) columns: Vec<ColumnSpec>,
    pub(super) guard: FormulaGuard,
    pub(super) filter: MoveFilter,
    pub(super) tablebases: Tablebases,
}

impl TableLayout {
    /// The table that `options` ask for.
    ///
    /// # Errors
    /// If a column does not exist or does not fit the rows or the format.
    pub fn new(options: &TableOptions, format: TableFormat) -> Result<TableLayout, ColumnError> {
        let TableOptions { rows, guard, .. } = *options;
        if rows == RowKind::Games && !options.filter.is_empty() {
            return Err(ColumnError::FilterOnGames);
        }
        let has_types = format == TableFormat::Parquet;
        let names = match options.columns.is_empty() {
            true => column::defaults(rows, has_types),
            false => options.columns.iter().map(|name| name.trim()).collect(),
        };
        let mut columns: Vec<ColumnSpec> = Vec::new();
        for name in names {
            let column = ColumnSpec::named(name).map_err(ColumnError::Unknown)?;
            if rows == RowKind::Games && column.is_about_moves() {
                return Err(ColumnError::AboutMoves(name.to_owned()));
            }
            if !has_types && matches!(column.cell_type(), CellType::Bytes(_)) {
                return Err(ColumnError::BytesInCsv(name.to_owned()));
            }
            if columns.iter().any(|earlier| earlier.name() == name) {
                return Err(ColumnError::Repeated(name.to_owned()));
            }
            columns.push(if has_types { column.with_typed_dates() } else { column });
        }
        let (filter, tablebases) = (options.filter.clone(), Tablebases::default());
        Ok(TableLayout { rows, format, columns, guard, filter, tablebases })
    }

    /// The same table, with `wdl` and `dtz` from `tablebases`.
    ///
    /// # Errors
    /// If it has such a column, and there are no tables.
    pub fn probing(self, tablebases: &Tablebases) -> Result<TableLayout, ColumnError> {
        let lacking = self.used_columns().find(|it| it.needs_tablebases() && tablebases.is_empty());
        match lacking {
            Some(column) => Err(ColumnError::NoTablebases(column.name().to_owned())),
            None => Ok(TableLayout { tablebases: tablebases.clone(), ..self }),
        }
    }

    /// What a row is about.
    pub fn rows(&self) -> RowKind {
        self.rows
    }

    /// How it is stored.
    pub fn format(&self) -> TableFormat {
        self.format
    }

    /// The columns, in order.
    pub fn columns(&self) -> &[ColumnSpec] {
        &self.columns
    }

    /// Its own columns, and those that only decide which rows it has.
    pub(super) fn used_columns(&self) -> impl Iterator<Item = &ColumnSpec> {
        self.columns.iter().chain(&self.filter.columns)
    }

    /// The tags and fields that its columns show.
    pub fn properties(&self) -> impl Iterator<Item = &Property> {
        self.columns.iter().filter_map(ColumnSpec::property)
    }

    /// A flat game that keeps what its rows are made from.
    pub(crate) fn flat_game(&self) -> FlatGame {
        // A sample of moves is drawn by the game's id, of which the tags are a part.
        match !self.filter.is_empty() || self.columns.iter().any(ColumnSpec::needs_tags) {
            true => FlatGame::default(),
            false => FlatGame::without_tags(),
        }
    }

    /// Whether a column has the games' numbers.
    pub fn needs_numbers(&self) -> bool {
        self.columns.iter().any(ColumnSpec::is_game_number)
    }
}
