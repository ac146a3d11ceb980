//! A game's rows on their way to a row group.
//!
//! A game is the number of its rows and the size of the rest. For each column there follow how many
//! cells have a value and the size of those values; a byte for each cell, if some are null and some
//! are not; and the values, in Parquet's plain encoding or as [`stage_prefixed`] has them.

use std::ops::Range;

use super::delta::stage_prefixed;
use crate::table::cells::{CellType, CellValues, Cells};
use crate::table::column::ColumnSpec;
use crate::table::rows::RowBatch;

impl RowBatch<'_> {
    /// Appends the rows for [`ParquetWriter::add`](super::ParquetWriter::add).
    pub fn stage_for_parquet(&self, out: &mut Vec<u8>) {
        for (game, rows) in self.games() {
            let start = push_head(rows.len(), out);
            for (column, cells) in self.layout.columns.iter().zip(&self.columns) {
                let range = if column.is_about_moves() { rows.clone() } else { game..game + 1 };
                push_cells(cells, column, range, out);
            }
            set_size(start, out);
        }
    }
}

/// Appends a count and room for a size, and returns the offset after them.
fn push_head(count: usize, out: &mut Vec<u8>) -> usize {
    out.extend_from_slice([count as u32, 0].map(u32::to_le_bytes).as_flattened());
    out.len()
}

/// Gives the head that ends at `start` the size of all that follows it.
fn set_size(start: usize, out: &mut [u8]) {
    let size = (out.len() - start) as u32;
    out[start - 4..start].copy_from_slice(&size.to_le_bytes());
}

fn push_cells(cells: &Cells, column: &ColumnSpec, range: Range<usize>, out: &mut Vec<u8>) {
    let (known, cell_type) = (cells.count_known(range.clone()), column.cell_type());
    let start = push_head(known, out);
    if let (CellValues::Texts { offsets, text }, true) = (&cells.values, column.shares_prefixes()) {
        stage_prefixed(&offsets[range.start..=range.end], text.as_bytes(), out);
    } else if known == range.len() {
        push_values(&cells.values, cell_type, range, out);
    } else if known > 0 {
        out.extend(range.clone().map(|at| u8::from(cells.is_known(at))));
        let mut at = range.start;
        while let Some(first) = (at..range.end).find(|&at| cells.is_known(at)) {
            at = (first..range.end).find(|&at| !cells.is_known(at)).unwrap_or(range.end);
            push_values(&cells.values, cell_type, first..at, out);
        }
    }
    set_size(start, out);
}

fn push_values(values: &CellValues, cell_type: CellType, range: Range<usize>, out: &mut Vec<u8>) {
    match values {
        CellValues::Integers(days) if cell_type == CellType::Date => {
            out.extend(days[range].iter().flat_map(|&day| (day as i32).to_le_bytes()));
        }
        CellValues::Integers(all) => out.extend(all[range].iter().flat_map(|it| it.to_le_bytes())),
        CellValues::Reals(all) => out.extend(all[range].iter().flat_map(|it| it.to_le_bytes())),
        CellValues::Bytes { width, bytes } => {
            out.extend_from_slice(&bytes[range.start * width..range.end * width]);
        }
        CellValues::Texts { offsets, text } => {
            push_texts(&offsets[range.start..=range.end], text.as_bytes(), out);
        }
    }
}

fn push_texts(offsets: &[i64], text: &[u8], out: &mut Vec<u8>) {
    /// Copying a fixed size spares a short text a call and its branches.
    const SHORT: usize = 8;
    let (cells, mut at) = (offsets.len() - 1, out.len());
    let end = at + 4 * cells + (offsets[cells] - offsets[0]) as usize;
    out.resize(end + SHORT, 0);
    let room = &mut out[..];
    for &[from, to] in offsets.array_windows() {
        let (rest, size) = (&text[from as usize..], (to - from) as usize);
        room[at..at + 4].copy_from_slice(&(size as u32).to_le_bytes());
        match rest.first_chunk::<SHORT>() {
            Some(window) if size <= SHORT => room[at + 4..][..SHORT].copy_from_slice(window),
            _ => room[at + 4..][..size].copy_from_slice(&rest[..size]),
        }
        at += 4 + size;
    }
    out.truncate(end);
}

/// Takes a count, and the bytes that go with it, off `bytes`.
fn split_off_part<'a>(bytes: &mut &'a [u8]) -> Option<(usize, &'a [u8])> {
    let mut number = || Some(u32::from_le_bytes(*bytes.split_off(..4)?.first_chunk()?) as usize);
    let (count, size) = (number()?, number()?);
    Some((count, bytes.split_off(..size)?))
}

/// The columns of one game that are still to be read.
pub(super) struct StagedGame<'a> {
    pub rows: usize,
    columns: &'a [u8],
}

/// One column of one game.
pub(super) struct StagedCells<'a> {
    pub rows: usize,
    /// How many of the rows are not null.
    pub known: usize,
    /// For each row, 1 if it has a value. It is empty if all have one, or none.
    pub levels: &'a [u8],
    /// One for each such row, or one for all the moves of a game.
    pub values: &'a [u8],
}

impl<'a> StagedGame<'a> {
    /// Takes the first game off `bytes`.
    pub fn split_off(bytes: &mut &'a [u8]) -> Option<StagedGame<'a>> {
        split_off_part(bytes).map(|(rows, columns)| StagedGame { rows, columns })
    }

    /// The next column. It is `None` if the bytes end before it.
    pub fn next_column(&mut self, is_per_row: bool) -> Option<StagedCells<'a>> {
        let (rows, (count, bytes)) = (self.rows, split_off_part(&mut self.columns)?);
        let known = if is_per_row { count } else { count * rows };
        let is_mixed = 0 < known && known < rows;
        let (levels, values) = bytes.split_at_checked(if is_mixed { rows } else { 0 })?;
        Some(StagedCells { rows, known, levels, values })
    }
}
