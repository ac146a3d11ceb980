//! The pages of one column in one row group.
//!
//! The library writes their headers and the footer. Its own column writer wants an object for each
//! cell, and takes several times as long as filling the pages from the staged bytes.

use bytes::Bytes;
use parquet::basic::{Compression, Encoding};
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::Result;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;
use zstd::bulk::Compressor;
use zstd::zstd_safe::CParameter;

use super::delta::PrefixLengths;
use super::hybrid::{push_packed, push_run};
use super::staged::StagedCells;
use super::values::{Bounds, Dictionary};
use crate::table::cells::CellType;

/// A page is closed after the game that takes it to either of these, while it is still in the cache.
const PAGE_BYTES: usize = 112 << 10;
const PAGE_ROWS: usize = 1 << 14;

/// The pages of one column in one row group, and their entry in the footer.
pub(super) type EncodedColumn = (Bytes, ColumnCloseResult);

/// How a column's values are stored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Storage {
    /// One after another.
    Plain,
    /// Each text without the start that it shares with the one before. They have no bounds.
    Prefixed,
    /// In a dictionary, with an index for each row.
    Indexed,
    /// In a dictionary, with one index for all the moves of a game.
    Runs,
}

impl Storage {
    /// Packing FENs is much of the work. Their matches are long and near, so a small table finds
    /// them. Below level 1 single letters stay unpacked, and the larger file takes as long to write.
    fn packing(self) -> [CParameter; 3] {
        let (level, shortest_match, hash_bits) = match self {
            Storage::Prefixed => (1, 7, 11),
            // Zero is the level's own choice.
            Storage::Plain | Storage::Indexed | Storage::Runs => (-1, 0, 0),
        };
        [
            CParameter::CompressionLevel(level),
            CParameter::MinMatch(shortest_match),
            CParameter::HashLog(hash_bits),
        ]
    }
}

/// The cells of a page that is being filled.
#[derive(Default)]
struct OpenPage {
    /// For each row, 1 if it has a value and 0 if it is null.
    levels: Vec<u8>,
    known: usize,
    values: Vec<u8>,
    indices: Vec<u32>,
    /// In [`Storage::Runs`], how many rows each index stands for.
    runs: Vec<usize>,
    prefixed: PrefixLengths,
}

/// Pages with their headers.
#[derive(Default)]
struct PackedPages {
    bytes: Vec<u8>,
    unpacked_size: usize,
}

impl PackedPages {
    fn push(
        &mut self,
        body: &[u8],
        compressor: &mut Compressor<'_>,
        page: impl FnOnce(Bytes) -> Page,
    ) -> Result<()> {
        let page = CompressedPage::new(page(compressor.compress(body)?.into()), body.len());
        let mut out = TrackedWrite::new(&mut self.bytes);
        self.unpacked_size +=
            SerializedPageWriter::new(&mut out).write_page(page)?.uncompressed_size;
        out.into_inner().map(drop)
    }
}

/// Takes the cells of a column, game by game.
pub(super) struct ColumnEncoder {
    column: ColumnDescPtr,
    cell_type: CellType,
    pub storage: Storage,
    open: OpenPage,
    closed: PackedPages,
    dictionary: Dictionary,
    bounds: Bounds,
    rows: usize,
    nulls: usize,
}

impl ColumnEncoder {
    pub fn new(column: ColumnDescPtr, cell_type: CellType, storage: Storage) -> ColumnEncoder {
        let (open, closed, dictionary, bounds, rows, nulls) = Default::default();
        ColumnEncoder { column, cell_type, storage, open, closed, dictionary, bounds, rows, nulls }
    }

    pub fn add(&mut self, cells: &StagedCells<'_>, compressor: &mut Compressor<'_>) -> Result<()> {
        let open = &mut self.open;
        match cells.levels {
            [] => open.levels.resize(open.levels.len() + cells.rows, u8::from(cells.known > 0)),
            mixed => open.levels.extend_from_slice(mixed),
        }
        open.known += cells.known;
        open.values.extend_from_slice(match self.storage {
            Storage::Prefixed => open.prefixed.take(cells.known, cells.values),
            _ => cells.values,
        });
        if self.storage == Storage::Runs && cells.known > 0 {
            open.runs.push(cells.rows);
        }
        let is_full = open.levels.len() >= PAGE_ROWS || open.values.len() >= PAGE_BYTES;
        if is_full { self.close_page(compressor) } else { Ok(()) }
    }

    fn encoding(&self) -> Encoding {
        match self.storage {
            Storage::Plain => Encoding::PLAIN,
            Storage::Prefixed => Encoding::DELTA_BYTE_ARRAY,
            Storage::Indexed | Storage::Runs => Encoding::RLE_DICTIONARY,
        }
    }

    /// A page is the size of its levels, the levels, and the values or the indices after their width.
    fn close_page(&mut self, compressor: &mut Compressor<'_>) -> Result<()> {
        let encoding = self.encoding();
        self.storage.packing().into_iter().try_for_each(|it| compressor.set_parameter(it))?;
        let OpenPage { levels, known, values, indices, runs, prefixed } = &mut self.open;
        let (rows, known, mut head) = (levels.len(), std::mem::take(known), Vec::new());
        if known == rows || known == 0 {
            push_run((known > 0).into(), rows, 1, &mut head);
        } else {
            push_packed(levels, 1, &mut head);
        }
        head.splice(..0, (head.len() as u32).to_le_bytes());
        match self.storage {
            Storage::Plain => self.bounds.include(self.cell_type, values),
            Storage::Prefixed => prefixed.finish_page(&mut head),
            // A page at a time, so that the dictionary stays in the cache.
            Storage::Indexed | Storage::Runs => {
                self.dictionary.look_up(self.cell_type, values, indices);
                values.clear();
                head.push(self.dictionary.width() as u8);
            }
        }
        let width = self.dictionary.width();
        values.splice(..0, head);
        if self.storage == Storage::Runs {
            indices.iter().zip(&*runs).for_each(|(&it, &rows)| push_run(it, rows, width, values));
        } else {
            push_packed(indices, width, values);
        }
        self.closed.push(values, compressor, |buf| Page::DataPage {
            buf,
            num_values: rows as u32,
            encoding,
            def_level_encoding: Encoding::RLE,
            rep_level_encoding: Encoding::RLE,
            statistics: None,
        })?;
        (self.rows, self.nulls) = (self.rows + rows, self.nulls + rows - known);
        levels.clear();
        values.clear();
        indices.clear();
        runs.clear();
        Ok(())
    }

    pub fn finish(mut self, compressor: &mut Compressor<'_>) -> Result<EncodedColumn> {
        if !self.open.levels.is_empty() {
            self.close_page(compressor)?;
        }
        let encoding = self.encoding();
        let has_dictionary = encoding == Encoding::RLE_DICTIONARY;
        let (mut first, mut pages) = (PackedPages::default(), self.closed.bytes);
        if has_dictionary {
            self.bounds.include(self.cell_type, &self.dictionary.values);
            first.push(&self.dictionary.values, compressor, |buf| Page::DictionaryPage {
                buf,
                num_values: self.dictionary.len(),
                encoding: Encoding::PLAIN,
                is_sorted: false,
            })?;
            pages = [&first.bytes[..], &pages].concat();
        }
        let metadata = ColumnChunkMetaData::builder(self.column)
            .set_compression(Compression::ZSTD(Default::default()))
            .set_encodings(vec![Encoding::PLAIN, Encoding::RLE, encoding])
            .set_total_compressed_size(pages.len() as i64)
            .set_total_uncompressed_size((first.unpacked_size + self.closed.unpacked_size) as i64)
            .set_num_values(self.rows as i64)
            .set_dictionary_page_offset(has_dictionary.then_some(0))
            .set_data_page_offset(first.bytes.len() as i64)
            .set_statistics(self.bounds.into_statistics(self.cell_type, self.nulls))
            .build()?;
        let entry = ColumnCloseResult {
            bytes_written: pages.len() as u64,
            rows_written: self.rows as u64,
            metadata,
            bloom_filter: None,
            column_index: None,
            offset_index: None,
        };
        Ok((pages.into(), entry))
    }
}
