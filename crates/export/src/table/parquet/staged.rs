//! A game's rows on their way to a row group.
//!
//! A game is the number of its rows and the size of the rest. For each column there follow the size
//! of each cell, or [`NULL`], and then the bytes of the cells.

use std::ops::Range;

use crate::table::cells::{CellValues, Cells};
use crate::table::rows::RowBatch;

const NULL: u32 = u32::MAX;

impl RowBatch<'_> {
    /// Appends the rows for [`ParquetWriter::add`](super::ParquetWriter::add).
    pub fn stage_for_parquet(&self, out: &mut Vec<u8>) {
        for (game, rows) in self.games() {
            out.extend([rows.len() as u32, 0].map(u32::to_le_bytes).as_flattened());
            let start = out.len();
            for (column, cells) in self.layout.columns.iter().zip(&self.columns) {
                let range = if column.is_about_moves() { rows.clone() } else { game..game + 1 };
                push_cells(cells, range, out);
            }
            let size = (out.len() - start) as u32;
            out[start - 4..start].copy_from_slice(&size.to_le_bytes());
        }
    }
}

fn push_cells(cells: &Cells, range: Range<usize>, out: &mut Vec<u8>) {
    let known = range.clone().filter(|&at| cells.is_known(at));
    out.extend(range.clone().flat_map(|at| {
        let size = match &cells.values {
            _ if !cells.is_known(at) => NULL,
            CellValues::Integers(_) | CellValues::Reals(_) => 8,
            CellValues::Bytes { width, .. } => *width as u32,
            CellValues::Texts { offsets, .. } => (offsets[at + 1] - offsets[at]) as u32,
        };
        size.to_le_bytes()
    }));
    match &cells.values {
        CellValues::Integers(values) => known.for_each(|at| out.extend(values[at].to_le_bytes())),
        CellValues::Reals(values) => known.for_each(|at| out.extend(values[at].to_le_bytes())),
        CellValues::Bytes { width, bytes } => {
            known.for_each(|at| out.extend_from_slice(&bytes[at * width..][..*width]))
        }
        CellValues::Texts { offsets, text } => out.extend_from_slice(
            &text.as_bytes()[offsets[range.start] as usize..offsets[range.end] as usize],
        ),
    }
}

/// The columns of one game that are still to be read.
pub(super) struct StagedGame<'a> {
    pub rows: usize,
    columns: &'a [u8],
}

impl<'a> StagedGame<'a> {
    /// Takes the first game off `bytes`.
    pub fn split_off(bytes: &mut &'a [u8]) -> Option<StagedGame<'a>> {
        let mut number =
            || Some(u32::from_le_bytes(*bytes.split_off(..4)?.first_chunk()?) as usize);
        let (rows, size) = (number()?, number()?);
        Some(StagedGame { rows, columns: bytes.split_off(..size)? })
    }

    /// Visits the `count` cells of the next column. It is `None` if the bytes end before them.
    #[inline]
    pub fn next_column(
        &mut self,
        count: usize,
        mut visit: impl FnMut(Option<&'a [u8]>),
    ) -> Option<()> {
        for &size in self.columns.split_off(..4 * count)?.as_chunks().0 {
            visit(match u32::from_le_bytes(size) {
                NULL => None,
                size => Some(self.columns.split_off(..size as usize)?),
            });
        }
        Some(())
    }
}
