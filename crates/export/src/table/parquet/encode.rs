//! The types and encodings of the columns, and one row group in them.

use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::{Compression, Encoding, LogicalType, Repetition, Type as Physical, ZstdLevel};
use parquet::column::writer::{
    ColumnCloseResult, ColumnWriter, ColumnWriterImpl, get_column_writer,
};
use parquet::data_type::{ByteArray, DataType};
use parquet::errors::{ParquetError, Result};
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::{ColumnDescPtr, SchemaDescriptor, Type};

use super::staged::StagedGame;
use crate::table::cells::CellType;
use crate::table::column::{ColumnSpec, RowKind};
use crate::table::layout::TableLayout;

/// Packing FENs is much of the work. Level 1 makes them a fifth smaller and takes a third longer.
const ZSTD_LEVEL: i32 = -1;
/// So many rows of a column are handed to its writer at once, while they are still in the cache.
const BATCH_ROWS: usize = 1024;

/// The pages of one column in one row group, and their entry in the footer.
pub(super) type EncodedColumn = (Bytes, ColumnCloseResult);

pub(super) struct RowGroupEncoder {
    pub schema: SchemaDescriptor,
    pub properties: Arc<WriterProperties>,
    /// For each column, whether a game has a cell for each row, and not one for all its moves.
    is_per_row: Vec<bool>,
}

impl RowGroupEncoder {
    pub fn new(layout: &TableLayout) -> Result<RowGroupEncoder> {
        let is_per_row: Vec<bool> = (layout.columns().iter())
            .map(|column| column.is_about_moves() || layout.rows() == RowKind::Games)
            .collect();
        let mut properties = WriterProperties::builder()
            .set_created_by(concat!("plycheck version ", env!("CARGO_PKG_VERSION")).into())
            .set_compression(Compression::ZSTD(ZstdLevel::try_new(ZSTD_LEVEL)?))
            .set_statistics_enabled(EnabledStatistics::Chunk);
        for (column, &is_per_row) in layout.columns().iter().zip(&is_per_row) {
            let path = || column.name().into();
            // Differences are quicker to find than a dictionary's entries, and most are 0 or 1.
            let is_integer = column.cell_type() == CellType::Integer;
            if is_integer {
                properties = properties.set_column_encoding(path(), Encoding::DELTA_BINARY_PACKED);
            }
            if is_integer || (is_per_row && column.seldom_repeats()) {
                properties = properties.set_column_dictionary_enabled(path(), false);
            }
        }
        let fields = layout.columns().iter().map(field).collect::<Result<_>>()?;
        let schema = Type::group_type_builder("schema").with_fields(fields).build()?;
        let schema = SchemaDescriptor::new(schema.into());
        Ok(RowGroupEncoder { schema, properties: properties.build().into(), is_per_row })
    }

    /// Encodes the `staged` games. Their texts are not copied until they stand in a page.
    pub fn encode(&self, staged: &Bytes) -> Result<Vec<EncodedColumn>> {
        let mut unread = &staged[..];
        let mut games: Vec<_> = std::iter::from_fn(|| StagedGame::split_off(&mut unread)).collect();
        let text = |cell: &[u8]| ByteArray::from(staged.slice_ref(cell));
        let number = |cell: &[u8]| cell.try_into().unwrap_or_default();
        let encode_column = |(column, &is_per_row): (&ColumnDescPtr, &bool)| {
            let mut pages = TrackedWrite::new(Vec::new());
            let page_writer = Box::new(SerializedPageWriter::new(&mut pages));
            let cells = ColumnCells { games: &mut games, is_per_row };
            let entry =
                match get_column_writer(column.clone(), self.properties.clone(), page_writer) {
                    ColumnWriter::Int64ColumnWriter(writer) => {
                        cells.write(writer, |cell| i64::from_le_bytes(number(cell)))
                    }
                    ColumnWriter::Int32ColumnWriter(writer) => {
                        cells.write(writer, |cell| i64::from_le_bytes(number(cell)) as i32)
                    }
                    ColumnWriter::DoubleColumnWriter(writer) => {
                        cells.write(writer, |cell| f64::from_le_bytes(number(cell)))
                    }
                    ColumnWriter::ByteArrayColumnWriter(writer) => cells.write(writer, text),
                    ColumnWriter::FixedLenByteArrayColumnWriter(writer) => {
                        cells.write(writer, |cell| text(cell).into())
                    }
                    _ => Err(ParquetError::NYI("no column has this type".into())),
                }?;
            Ok((pages.into_inner()?.into(), entry))
        };
        self.schema.columns().iter().zip(&self.is_per_row).map(encode_column).collect()
    }
}

fn field(column: &ColumnSpec) -> Result<Arc<Type>> {
    let of = |physical| Type::primitive_type_builder(column.name(), physical);
    let field = match column.cell_type() {
        CellType::Integer => of(Physical::INT64),
        CellType::Real => of(Physical::DOUBLE),
        CellType::Text => of(Physical::BYTE_ARRAY).with_logical_type(Some(LogicalType::String)),
        CellType::Date => of(Physical::INT32).with_logical_type(Some(LogicalType::Date)),
        CellType::Bytes(width) => of(Physical::FIXED_LEN_BYTE_ARRAY).with_length(width as i32),
    };
    field.with_repetition(Repetition::OPTIONAL).build().map(Arc::new)
}

/// The next column of every game in a row group.
struct ColumnCells<'a, 'g> {
    games: &'a mut [StagedGame<'g>],
    is_per_row: bool,
}

impl ColumnCells<'_, '_> {
    fn write<T: DataType>(
        self,
        mut writer: ColumnWriterImpl<'_, T>,
        value_of: impl Fn(&[u8]) -> T::T,
    ) -> Result<ColumnCloseResult> {
        // A row's definition level is 1 if it has a value, and 0 if it is null.
        let (mut values, mut levels) = (Vec::new(), Vec::new());
        for game in self.games {
            let rows = game.rows;
            let read = match self.is_per_row {
                true => game.next_column(rows, |cell| {
                    levels.push(i16::from(cell.is_some()));
                    values.extend(cell.map(&value_of));
                }),
                false => game.next_column(1, |cell| {
                    levels.resize(levels.len() + rows, i16::from(cell.is_some()));
                    if let Some(cell) = cell {
                        values.resize(values.len() + rows, value_of(cell));
                    }
                }),
            };
            read.ok_or_else(|| ParquetError::EOF("a game's rows are cut off".into()))?;
            if levels.len() >= BATCH_ROWS {
                writer.write_batch(&values, Some(&levels), None)?;
                values.clear();
                levels.clear();
            }
        }
        writer.write_batch(&values, Some(&levels), None)?;
        writer.close()
    }
}
