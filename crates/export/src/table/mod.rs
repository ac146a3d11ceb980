//! Tables with a row for each game or each move.
//!
//! A [`TableLayout`] names the columns. A [`RowBatch`] holds the cells of some games, typed and laid
//! out as Arrow has them, and is then written as CSV or staged for a [`ParquetWriter`].

mod cells;
mod column;
mod csv;
mod fens;
mod game_cells;
mod gather;
mod layout;
mod move_cells;
mod move_filter;
mod parquet;
mod parts;
mod rows;
mod tensors;
#[cfg(test)]
mod tests;

pub use self::parquet::ParquetWriter;
pub use cells::{CellType, CellValues, Cells};
pub use column::{ColumnSpec, RowKind};
pub use gather::GatheredRows;
pub use layout::{ColumnError, FormulaGuard, TableFormat, TableLayout, TableOptions};
pub use move_filter::MoveFilter;
pub use rows::{RowBatch, RowSource, RowsTooLargeError};
pub use tensors::legal_mask;
