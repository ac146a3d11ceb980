//! Rows as Parquet: flat, nullable columns in row groups of bounded size, packed with zstd.
//!
//! A worker encodes each game's cells as Parquet has them ([`RowBatch::encode_for_parquet`]). Those
//! bytes can be held back, dropped or dealt out like a game's text, and the writer only has to
//! append each part to its column.
//!
//! The `parquet` crate would add a minute to a cold build, for a reader and encodings that are not
//! used here.

mod group;
mod thrift;

use std::collections::VecDeque;
use std::io::{self, Write};
use std::ops::Range;
use std::thread::JoinHandle;

use super::cells::BOARD_BYTES;
use super::{CellType, CellValues, Cells, ColumnSpec, RowBatch, TableLayout};
use group::{PackedGroup, RowGroup};
use thrift::Thrift::{self, Encoded, I32, I64, List, Struct, Text};

const MAGIC: &[u8] = b"PAR1";
/// Each group that is being packed holds its memory.
const MOST_PACKERS: usize = 4;

impl RowBatch<'_> {
    /// Appends the rows for [`ParquetWriter::add`]. A game is the number of its rows, and for each
    /// column a byte a cell that says whether it is known, then the size of the known values, and
    /// those in the plain encoding.
    pub fn encode_for_parquet(&self, out: &mut Vec<u8>) {
        for (game, rows) in self.games() {
            out.extend((rows.len() as u32).to_le_bytes());
            for (column, cells) in self.layout.columns.iter().zip(&self.columns) {
                let range = if column.is_about_moves() { rows.clone() } else { game..game + 1 };
                out.extend(range.clone().map(|index| u8::from(cells.is_known(index))));
                out.extend([0; 4]);
                let start = out.len();
                push_plain(cells, range, out);
                let size = (out.len() - start) as u32;
                out[start - 4..start].copy_from_slice(&size.to_le_bytes());
            }
        }
    }
}

/// Appends the known cells of `range`.
fn push_plain(cells: &Cells, range: Range<usize>, out: &mut Vec<u8>) {
    let known = range.filter(|&index| cells.is_known(index));
    match &cells.values {
        CellValues::Integers(values) => known.for_each(|at| out.extend(values[at].to_le_bytes())),
        CellValues::Reals(values) => known.for_each(|at| out.extend(values[at].to_le_bytes())),
        CellValues::Boards(values) => known.for_each(|at| out.extend_from_slice(&values[at])),
        CellValues::Texts { offsets, text } => known.for_each(|at| {
            let bytes = &text.as_bytes()[offsets[at] as usize..offsets[at + 1] as usize];
            out.extend((bytes.len() as u32).to_le_bytes());
            out.extend_from_slice(bytes);
        }),
    }
}

/// Writes one Parquet file, front to back, to the stream that each call is given.
pub struct ParquetWriter<'l> {
    layout: &'l TableLayout,
    open: RowGroup,
    /// The full groups that other threads are packing, in order.
    packing: VecDeque<JoinHandle<io::Result<PackedGroup>>>,
    packers: usize,
    /// The footer's entry for each group that has been written.
    entries: Vec<Vec<u8>>,
    rows: u64,
    bytes: u64,
}

impl<'l> ParquetWriter<'l> {
    /// Starts a file. With several `threads`, full row groups are packed in the background.
    ///
    /// # Errors
    /// Those of `out`, here and in the other methods.
    pub fn start(
        layout: &'l TableLayout,
        threads: usize,
        out: &mut dyn Write,
    ) -> io::Result<ParquetWriter<'l>> {
        out.write_all(MAGIC)?;
        Ok(ParquetWriter {
            layout,
            open: RowGroup::new(layout),
            packing: VecDeque::new(),
            packers: threads.saturating_sub(1).min(MOST_PACKERS),
            entries: Vec::new(),
            rows: 0,
            bytes: MAGIC.len() as u64,
        })
    }

    /// Adds games that were encoded for the same layout.
    pub fn add(&mut self, mut encoded: &[u8], out: &mut dyn Write) -> io::Result<()> {
        while !encoded.is_empty() {
            encoded = self.open.add_game(encoded).ok_or(io::ErrorKind::InvalidData)?;
            if self.open.is_full() {
                self.close_group(out)?;
            }
        }
        Ok(())
    }

    /// Writes the last rows and the footer.
    pub fn finish(mut self, out: &mut dyn Write) -> io::Result<()> {
        self.await_packers(0, out)?;
        if self.open.rows > 0 {
            let last = self.open.pack()?;
            self.write_group(&last, out)?;
        }
        let root = Struct(vec![(4, Text("schema")), (5, I32(self.layout.columns.len()))]);
        let schema = [root].into_iter().chain(self.layout.columns.iter().map(schema_element));
        let footer = Struct(vec![
            (1, I32(1)),
            (2, List(schema.collect())),
            (3, I64(self.rows)),
            (4, List(self.entries.iter().map(|entry| Encoded(entry)).collect())),
            (6, Text(concat!("plycheck version ", env!("CARGO_PKG_VERSION")))),
        ])
        .to_bytes();
        out.write_all(&[&footer, &(footer.len() as u32).to_le_bytes()[..], MAGIC].concat())
    }

    fn close_group(&mut self, out: &mut dyn Write) -> io::Result<()> {
        if self.packers == 0 {
            let packed = self.open.pack()?;
            return self.write_group(&packed, out);
        }
        self.await_packers(self.packers - 1, out)?;
        let mut full = std::mem::replace(&mut self.open, RowGroup::new(self.layout));
        self.packing.push_back(std::thread::Builder::new().spawn(move || full.pack())?);
        Ok(())
    }

    /// Writes the oldest groups until only `left` are being packed.
    fn await_packers(&mut self, left: usize, out: &mut dyn Write) -> io::Result<()> {
        while self.packing.len() > left
            && let Some(packer) = self.packing.pop_front()
        {
            let packed = packer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            self.write_group(&packed, out)?;
        }
        Ok(())
    }

    fn write_group(&mut self, group: &PackedGroup, out: &mut dyn Write) -> io::Result<()> {
        let mut chunks = Vec::new();
        for (column, pages) in self.layout.columns.iter().zip(&group.columns) {
            out.write_all(&pages.bytes)?;
            chunks.push(pages.entry(column, group.rows, self.bytes));
            self.bytes += pages.bytes.len() as u64;
        }
        let size = group.columns.iter().map(|pages| pages.unpacked_size).sum();
        let entry = Struct(vec![(1, List(chunks)), (2, I64(size)), (3, I64(group.rows))]);
        self.entries.push(entry.to_bytes());
        self.rows += group.rows;
        Ok(())
    }
}

/// The numbers of `INT64`, `DOUBLE`, `BYTE_ARRAY` and `FIXED_LEN_BYTE_ARRAY`.
fn physical_type(cell_type: CellType) -> Thrift<'static> {
    I32(match cell_type {
        CellType::Integer => 2,
        CellType::Real => 5,
        CellType::Text => 6,
        CellType::Board => 7,
    })
}

fn schema_element(column: &ColumnSpec) -> Thrift<'_> {
    const OPTIONAL: usize = 1;
    const UTF8: usize = 0;
    let mut fields = vec![(1, physical_type(column.cell_type()))];
    if column.cell_type() == CellType::Board {
        fields.push((2, I32(BOARD_BYTES)));
    }
    fields.extend([(3, I32(OPTIONAL)), (4, Text(column.name()))]);
    if column.cell_type() == CellType::Text {
        let string = Struct(vec![(1, Struct(Vec::new()))]);
        fields.extend([(6, I32(UTF8)), (10, string)]);
    }
    Struct(fields)
}
