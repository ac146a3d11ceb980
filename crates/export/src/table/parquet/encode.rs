//! The types and encodings of the columns, and one row group in them.

use std::sync::Arc;

use parquet::basic::{LogicalType, Repetition, Type as Physical};
use parquet::errors::{ParquetError, Result};
use parquet::schema::types::{SchemaDescriptor, Type};
use zstd::bulk::Compressor;

use super::pages::{ColumnEncoder, EncodedColumn, Storage};
use super::staged::StagedGame;
use crate::table::cells::CellType;
use crate::table::column::{ColumnSpec, RowKind};
use crate::table::layout::TableLayout;

/// The columns of a file.
pub(super) struct FileSchema {
    pub descriptor: SchemaDescriptor,
    forms: Vec<(CellType, Storage)>,
}

impl FileSchema {
    pub fn new(layout: &TableLayout) -> Result<FileSchema> {
        let storage = |column: &ColumnSpec| match layout.rows() {
            RowKind::Moves if !column.is_about_moves() => Storage::Runs,
            _ if column.shares_prefixes() => Storage::Prefixed,
            _ if column.seldom_repeats() => Storage::Plain,
            _ => Storage::Indexed,
        };
        let forms = layout.columns().iter().map(|it| (it.cell_type(), storage(it))).collect();
        let fields = layout.columns().iter().map(field).collect::<Result<_>>()?;
        let schema = Type::group_type_builder("schema").with_fields(fields).build()?;
        Ok(FileSchema { descriptor: SchemaDescriptor::new(schema.into()), forms })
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

/// Takes the games of one row group.
pub(super) struct RowGroupEncoder {
    columns: Vec<ColumnEncoder>,
    compressor: Compressor<'static>,
}

impl RowGroupEncoder {
    pub fn new(schema: &FileSchema) -> Result<RowGroupEncoder> {
        let columns = (schema.descriptor.columns().iter().zip(&schema.forms))
            .map(|(it, &(cell_type, storage))| ColumnEncoder::new(it.clone(), cell_type, storage));
        let compressor = Compressor::default();
        Ok(RowGroupEncoder { columns: columns.collect(), compressor })
    }

    /// Encodes the `staged` games.
    pub fn add(&mut self, mut staged: &[u8]) -> Result<()> {
        while let Some(mut game) = StagedGame::split_off(&mut staged) {
            for column in &mut self.columns {
                let cells = (game.next_column(column.storage != Storage::Runs))
                    .ok_or_else(|| ParquetError::EOF("a game's rows are cut off".into()))?;
                column.add(&cells, &mut self.compressor)?;
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Vec<EncodedColumn>> {
        self.columns.into_iter().map(|column| column.finish(&mut self.compressor)).collect()
    }
}
