//! Rows as a stream of Arrow batches. The cells' buffers are handed over as they are.

use std::convert::Infallible;
use std::iter::repeat_n;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::ffi::FFI_ArrowSchema;
use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::types::{Date32Type, Float64Type, Int64Type};
use arrow_array::{
    ArrayRef, Date32Array, FixedSizeBinaryArray, Float64Array, Int64Array, LargeStringArray,
    RecordBatch, RecordBatchReader,
};
use arrow_buffer::{BooleanBuffer, Buffer, NullBuffer, OffsetBuffer};
use arrow_schema::{ArrowError, DataType, Field, Schema, SchemaRef};
use plycheck_export::table::{
    CellType, CellValues, Cells, GatheredRows, RowBatch, RowKind, TableLayout,
};
use plycheck_io::GameNumbers;
use plycheck_query::ChunkSelector;
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use crate::errors::bad_value;
use crate::reading::Reading;
use crate::run::Run;

/// So many games that lack rows are named, and the rest are counted.
const MOST_NAMED: u64 = 20;

/// Rows that are read anew for each consumer.
#[pyclass(frozen, name = "Rows", module = "plycheck._native")]
#[derive(Clone)]
pub struct PyTable {
    reading: Reading,
    layout: TableLayout,
    schema: SchemaRef,
}

impl PyTable {
    pub fn new(mut reading: Reading, layout: TableLayout) -> PyTable {
        reading.batch.numbers =
            if layout.needs_numbers() { GameNumbers::OnWorkers } else { GameNumbers::Unneeded };
        let fields = layout.columns().iter().map(|column| {
            let data_type = match column.cell_type() {
                CellType::Integer => DataType::Int64,
                CellType::Real => DataType::Float64,
                CellType::Text => DataType::LargeUtf8,
                CellType::Date => DataType::Date32,
                CellType::Bytes(width) => DataType::FixedSizeBinary(width as i32),
            };
            Field::new(column.name(), data_type, true)
        });
        let schema = Arc::new(Schema::new(fields.collect::<Vec<_>>()));
        PyTable { reading, layout, schema }
    }

    fn start(self) -> PyResult<Run<Result<RecordBatch, ArrowError>>> {
        Run::start(move |sender| {
            let Reading { batch, selection, cleaning, .. } =
                match self.reading.clone().prepared(&mut &*sender) {
                    Ok(reading) => reading,
                    Err(error) => return sender.fail(error),
                };
            let work = |selector: &mut ChunkSelector<'_, '_>| {
                let GatheredRows { rows, findings, incomplete } =
                    self.layout.gather(selector, &cleaning);
                ((!rows.run_ends.is_empty()).then(|| self.record_batch(rows)), findings, incomplete)
            };
            let mut games = 0;
            let Ok(_) = selection.run_until(&batch, &mut &*sender, work, |done, monitor| {
                let (rows, findings, incomplete) = done.output;
                // Before the rows, since a reader may stop at any of them.
                for reason in incomplete {
                    games += 1;
                    if games <= MOST_NAMED {
                        sender.warn(format!("{reason}; the moves from there on have no rows"));
                    }
                }
                findings.refuse(monitor);
                Ok::<_, Infallible>(sender.send(rows))
            });
            if games > MOST_NAMED {
                sender.warn(format!("in all, {games} games have moves without rows"));
            }
        })
    }

    fn record_batch(&self, rows: RowBatch<'_>) -> Result<RecordBatch, ArrowError> {
        let arrays = self.layout.columns().iter().zip(rows.columns).map(|(column, cells)| {
            let is_per_row = column.is_about_moves() || self.layout.rows() == RowKind::Games;
            array(cells, column.cell_type())
                .map(|array| if is_per_row { array } else { for_each_move(&array, &rows.run_ends) })
        });
        RecordBatch::try_new(self.schema.clone(), arrays.collect::<Result<_, _>>()?)
    }
}

fn array(
    Cells { values, validity, count }: Cells,
    cell_type: CellType,
) -> Result<ArrayRef, ArrowError> {
    let nulls = NullBuffer::new(BooleanBuffer::new(Buffer::from_vec(validity), 0, count));
    let nulls = Some(nulls).filter(|nulls| nulls.null_count() > 0);
    Ok(match values {
        CellValues::Integers(days) if cell_type == CellType::Date => {
            Arc::new(Date32Array::try_new(days.into_iter().map(|day| day as i32).collect(), nulls)?)
        }
        CellValues::Integers(values) => Arc::new(Int64Array::try_new(values.into(), nulls)?),
        CellValues::Reals(values) => Arc::new(Float64Array::try_new(values.into(), nulls)?),
        CellValues::Texts { offsets, text } => {
            let (offsets, text) =
                (OffsetBuffer::new(offsets.into()), Buffer::from_vec(text.into_bytes()));
            Arc::new(LargeStringArray::try_new(offsets, text, nulls)?)
        }
        CellValues::Bytes { width, bytes } => {
            Arc::new(FixedSizeBinaryArray::try_new(width as i32, Buffer::from_vec(bytes), nulls)?)
        }
    })
}

/// Repeats each game's cell for its moves. Few consumers take Arrow's own encoding of runs.
fn for_each_move(games: &ArrayRef, run_ends: &[i64]) -> ArrayRef {
    fn spread<T: Copy>(cells: impl IntoIterator<Item = T>, run_ends: &[i64]) -> Vec<T> {
        let mut rows = Vec::with_capacity(run_ends.last().map_or(0, |&end| end as usize));
        for (cell, &end) in cells.into_iter().zip(run_ends) {
            rows.extend(repeat_n(cell, end as usize - rows.len()));
        }
        rows
    }
    let nulls = games.nulls().map(|nulls| NullBuffer::from(spread(nulls, run_ends)));
    if let Some(games) = games.as_primitive_opt::<Int64Type>() {
        Arc::new(Int64Array::new(spread(games.values().iter().copied(), run_ends).into(), nulls))
    } else if let Some(games) = games.as_primitive_opt::<Float64Type>() {
        Arc::new(Float64Array::new(spread(games.values().iter().copied(), run_ends).into(), nulls))
    } else if let Some(games) = games.as_primitive_opt::<Date32Type>() {
        Arc::new(Date32Array::new(spread(games.values().iter().copied(), run_ends).into(), nulls))
    } else {
        Arc::new(LargeStringArray::from(spread(games.as_string::<i64>(), run_ends)))
    }
}

#[pymethods]
impl PyTable {
    #[getter]
    fn columns(&self) -> Vec<&str> {
        self.layout.columns().iter().map(|column| column.name()).collect()
    }

    fn schema<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        let schema = FFI_ArrowSchema::try_from(&*self.schema).map_err(bad_value)?;
        PyCapsule::new_with_value(py, schema, c"arrow_schema")
    }

    fn check_signals(&self, py: Python<'_>) -> PyResult<()> {
        py.check_signals()
    }

    fn stream<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        let stream =
            FFI_ArrowArrayStream::new(Box::new(Batches { table: self.clone(), run: None }));
        PyCapsule::new_with_value(py, stream, c"arrow_array_stream")
    }
}

/// Reading starts with the first batch, since some consumers open a stream only for its schema.
struct Batches {
    table: PyTable,
    run: Option<Run<Result<RecordBatch, ArrowError>>>,
}

impl Batches {
    fn try_next(&mut self, py: Python<'_>) -> PyResult<Option<Result<RecordBatch, ArrowError>>> {
        let run = match &mut self.run {
            Some(run) => run,
            None => self.run.insert(self.table.clone().start()?),
        };
        run.next(py)
    }
}

impl Iterator for Batches {
    type Item = Result<RecordBatch, ArrowError>;

    fn next(&mut self) -> Option<Self::Item> {
        Python::try_attach(|py| {
            self.try_next(py).unwrap_or_else(|error| Some(Err(carried(py, &error))))
        })?
    }
}

/// A stream can only carry a message, which as a C string cannot hold a NUL.
fn carried(py: Python<'_>, error: &PyErr) -> ArrowError {
    let message = error.to_string().replace('\0', "");
    // Ctrl-C is pressed again for the caller. Making the message would have swallowed it.
    if error.is_instance_of::<PyKeyboardInterrupt>(py) {
        let _ = py.import("_thread").and_then(|thread| thread.call_method0("interrupt_main"));
    }
    ArrowError::CDataInterface(message)
}

impl RecordBatchReader for Batches {
    fn schema(&self) -> SchemaRef {
        self.table.schema.clone()
    }
}
