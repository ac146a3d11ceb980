//! One row group, which has a single data page for each column.

use std::io;

use super::physical_type;
use super::thrift::Thrift::{self, I32, I64, List, Struct, Text};
use super::thrift::push_varint;
use crate::table::{ColumnSpec, RowKind, TableLayout};

/// A group is closed after the game that takes it past either of these.
const GROUP_BYTES: usize = 16 << 20;
const GROUP_ROWS: usize = 1 << 19;
/// The width of an index into a dictionary, which has at most an entry a row.
const INDEX_BITS: u8 = 24;
/// Packing FENs is much of the work. Level 1 makes them a fifth smaller and takes a third longer.
const ZSTD_LEVEL: i32 = -1;

// The numbers that the format gives to encodings, kinds of page and codecs.
const PLAIN: usize = 0;
const RLE: usize = 3;
const RLE_DICTIONARY: usize = 8;
const DATA_PAGE: usize = 0;
const DICTIONARY_PAGE: usize = 2;
const ZSTD: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
enum CellSpread {
    /// A game has a cell for each of its rows.
    CellARow,
    /// A game's one cell stands for all its moves. It is stored once, as an entry in a dictionary.
    CellAGame,
}

struct OpenColumn {
    spread: CellSpread,
    /// For each row, 1 if it has a value and 0 if it is null.
    levels: Vec<u8>,
    /// In the plain encoding: those of the rows, or of the dictionary.
    values: Vec<u8>,
    /// For each entry of the dictionary, how many rows in a row have it.
    runs: Vec<u32>,
}

pub(super) struct RowGroup {
    columns: Vec<OpenColumn>,
    pub rows: usize,
    bytes: usize,
}

pub(super) struct PackedGroup {
    pub columns: Vec<Pages>,
    pub rows: u64,
}

/// The pages of one column, each after its header.
#[derive(Default)]
pub(super) struct Pages {
    pub bytes: Vec<u8>,
    pub unpacked_size: u64,
    /// How many of the bytes are the dictionary.
    dictionary_size: u64,
}

fn split_count(bytes: &[u8]) -> Option<(usize, &[u8])> {
    bytes.split_first_chunk().map(|(count, rest)| (u32::from_le_bytes(*count) as usize, rest))
}

/// A run of the RLE encoding: `length` times the value whose bytes are given.
fn push_run(length: usize, value: &[u8], out: &mut Vec<u8>) {
    push_varint(2 * length as u64, out);
    out.extend_from_slice(value);
}

impl RowGroup {
    pub fn new(layout: &TableLayout) -> RowGroup {
        let open = |column: &ColumnSpec| {
            let is_shared = layout.rows() == RowKind::Moves && !column.is_about_moves();
            let spread = if is_shared { CellSpread::CellAGame } else { CellSpread::CellARow };
            OpenColumn { spread, levels: Vec::new(), values: Vec::new(), runs: Vec::new() }
        };
        RowGroup { columns: layout.columns().iter().map(open).collect(), rows: 0, bytes: 0 }
    }

    pub fn is_full(&self) -> bool {
        self.bytes >= GROUP_BYTES || self.rows >= GROUP_ROWS
    }

    /// Takes the first game of `encoded`, and returns the others.
    pub fn add_game<'a>(&mut self, encoded: &'a [u8]) -> Option<&'a [u8]> {
        let (rows, mut rest) = split_count(encoded)?;
        for column in &mut self.columns {
            let cells = if column.spread == CellSpread::CellARow { rows } else { 1 };
            let (levels, after) = rest.split_at_checked(cells)?;
            let (size, after) = split_count(after)?;
            let (values, after) = after.split_at_checked(size)?;
            column.values.extend_from_slice(values);
            match column.spread {
                CellSpread::CellARow => column.levels.extend_from_slice(levels),
                CellSpread::CellAGame => {
                    column.levels.resize(self.rows + rows, levels[0]);
                    column.runs.extend((levels[0] == 1).then_some(rows as u32));
                }
            }
            self.bytes += rows + size;
            rest = after;
        }
        self.rows += rows;
        Some(rest)
    }

    /// Packs the rows, and is empty again.
    pub fn pack(&mut self) -> io::Result<PackedGroup> {
        let columns = self.columns.iter_mut().map(OpenColumn::pack).collect::<io::Result<_>>()?;
        self.bytes = 0;
        Ok(PackedGroup { columns, rows: std::mem::take(&mut self.rows) as u64 })
    }
}

impl OpenColumn {
    fn pack(&mut self) -> io::Result<Pages> {
        let mut levels = vec![0; 4];
        for run in self.levels.chunk_by(u8::eq) {
            push_run(run.len(), &run[..1], &mut levels);
        }
        let size = levels.len() as u32 - 4;
        levels[..4].copy_from_slice(&size.to_le_bytes());
        let data_header = |encoding| {
            let rows = self.levels.len();
            (5, Struct(vec![(1, I32(rows)), (2, I32(encoding)), (3, I32(RLE)), (4, I32(RLE))]))
        };
        let mut pages = Pages::default();
        if self.runs.is_empty() {
            self.values.splice(..0, levels);
            pages.push(DATA_PAGE, data_header(PLAIN), &self.values)?;
        } else {
            let header = (7, Struct(vec![(1, I32(self.runs.len())), (2, I32(PLAIN))]));
            pages.push(DICTIONARY_PAGE, header, &self.values)?;
            pages.dictionary_size = pages.bytes.len() as u64;
            let mut indices = vec![INDEX_BITS];
            for (index, &rows) in (0_u32..).zip(&self.runs) {
                push_run(
                    rows as usize,
                    &index.to_le_bytes()[..usize::from(INDEX_BITS / 8)],
                    &mut indices,
                );
            }
            pages.push(DATA_PAGE, data_header(RLE_DICTIONARY), &[levels, indices].concat())?;
        }
        self.levels.clear();
        self.values.clear();
        self.runs.clear();
        Ok(pages)
    }
}

impl Pages {
    /// Adds a page of this kind, with the field of its header that only that kind has.
    fn push(&mut self, kind: usize, details: (u8, Thrift<'_>), page: &[u8]) -> io::Result<()> {
        let (size, packed) = (page.len(), zstd::bulk::compress(page, ZSTD_LEVEL)?);
        let header = Struct(vec![(1, I32(kind)), (2, I32(size)), (3, I32(packed.len())), details]);
        let header = header.to_bytes();
        self.unpacked_size += (header.len() + size) as u64;
        self.bytes.extend(header);
        self.bytes.extend(packed);
        Ok(())
    }

    /// The footer's entry for these pages, which start at `offset` in the file.
    pub fn entry<'a>(&self, column: &'a ColumnSpec, rows: u64, offset: u64) -> Thrift<'a> {
        let has_dictionary = self.dictionary_size > 0;
        let encodings = [PLAIN, RLE].into_iter().chain(has_dictionary.then_some(RLE_DICTIONARY));
        let mut fields = vec![
            (1, physical_type(column.cell_type())),
            (2, List(encodings.map(I32).collect())),
            (3, List(vec![Text(column.name())])),
            (4, I32(ZSTD)),
            (5, I64(rows)),
            (6, I64(self.unpacked_size)),
            (7, I64(self.bytes.len() as u64)),
            (9, I64(offset + self.dictionary_size)),
        ];
        fields.extend(has_dictionary.then_some((11, I64(offset))));
        Struct(vec![(2, I64(0)), (3, Struct(fields))])
    }
}
