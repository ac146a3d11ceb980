//! A table as it is asked for, and the columns that it then has.

use plycheck_query::{Property, QueryErrorKind};
use plycheck_tablebase::Tablebases;

use super::cells::CellType;
use super::column::{self, ColumnSpec, RowKind};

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
    /// Text, which holds no `board`.
    Csv,
    /// Typed columns.
    Parquet,
}

/// A table as it is asked for. The default is a row a game, with the default columns.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TableOptions {
    /// What a row is about.
    pub rows: RowKind,
    /// The names of the columns, or none for the default ones.
    pub columns: Vec<String>,
    /// Whether CSV keeps a spreadsheet from running a cell.
    pub guard: FormulaGuard,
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
    /// `board` was asked for in CSV.
    #[error("the column `board` is 64 bytes, which CSV cannot hold; take `fen`, or write Parquet")]
    BoardInCsv,
}

/// The columns of a table.
#[derive(Clone, Debug)]
pub struct TableLayout {
    pub(super) rows: RowKind,
    format: TableFormat,
    pub(super) columns: Vec<ColumnSpec>,
    pub(super) guard: FormulaGuard,
    pub(super) tablebases: Tablebases,
}

impl TableLayout {
    /// The table that `options` ask for.
    ///
    /// # Errors
    /// If a column does not exist or does not fit the rows or the format.
    pub fn new(options: &TableOptions, format: TableFormat) -> Result<TableLayout, ColumnError> {
        let TableOptions { rows, guard, .. } = *options;
        let tablebases = Tablebases::default();
        if options.columns.is_empty() {
            return Ok(TableLayout {
                rows,
                format,
                columns: column::defaults(rows),
                guard,
                tablebases,
            });
        }
        let mut columns: Vec<ColumnSpec> = Vec::new();
        for name in options.columns.iter().map(|name| name.trim()) {
            let column = ColumnSpec::named(name).map_err(ColumnError::Unknown)?;
            if rows == RowKind::Games && column.is_about_moves() {
                return Err(ColumnError::AboutMoves(name.to_owned()));
            }
            if format == TableFormat::Csv && column.cell_type() == CellType::Board {
                return Err(ColumnError::BoardInCsv);
            }
            if columns.iter().any(|earlier| earlier.name() == name) {
                return Err(ColumnError::Repeated(name.to_owned()));
            }
            columns.push(column);
        }
        Ok(TableLayout { rows, format, columns, guard, tablebases })
    }

    /// The same table, with `wdl` and `dtz` from `tablebases`.
    ///
    /// # Errors
    /// If it has such a column, and there are no tables.
    pub fn probing(self, tablebases: &Tablebases) -> Result<TableLayout, ColumnError> {
        match self.columns.iter().find(|it| it.needs_tablebases() && tablebases.is_empty()) {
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

    /// The tags and fields that its columns show.
    pub fn properties(&self) -> impl Iterator<Item = &Property> {
        self.columns.iter().filter_map(ColumnSpec::property)
    }

    /// Whether a column has the games' numbers.
    pub fn needs_numbers(&self) -> bool {
        self.columns.iter().any(ColumnSpec::is_game_number)
    }
}
