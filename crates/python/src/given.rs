//! Texts and open files, as inputs of the pipeline.

use std::io::{self, Cursor, Read};
use std::sync::Arc;

use plycheck_io::{Batch, GivenInput, Stream};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

/// A `plycheck._input.Stream`: a name, and a function that returns an iterator over the bytes.
#[derive(Debug, FromPyObject)]
pub struct PyStream {
    name: String,
    blocks: Py<PyAny>,
}

impl PyStream {
    /// Has `batch` read these in the place of its paths, if there are any.
    pub fn give(streams: Vec<PyStream>, batch: &mut Batch) {
        if !streams.is_empty() {
            batch.paths = vec!["-".into()];
            batch.given = streams.into_iter().map(|it| Arc::new(it) as _).collect();
        }
    }
}

fn attached<T>(work: impl FnOnce(Python<'_>) -> PyResult<T>) -> io::Result<T> {
    let done = Python::try_attach(work).ok_or_else(|| io::Error::other("Python is ending"))?;
    done.map_err(io::Error::other)
}

impl GivenInput for PyStream {
    fn name(&self) -> &str {
        &self.name
    }

    fn open(&self) -> io::Result<Stream> {
        let blocks = attached(|py| self.blocks.call0(py))?;
        Ok(Box::new(BlockReader { blocks, block: Cursor::default() }))
    }
}

struct BlockReader {
    blocks: Py<PyAny>,
    block: Cursor<Vec<u8>>,
}

impl Read for BlockReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.block.position() == self.block.get_ref().len() as u64 {
            self.block =
                Cursor::new(attached(|py| match self.blocks.bind(py).try_iter()?.next() {
                    Some(block) => Ok(block?.extract::<PyBackedBytes>()?.to_vec()),
                    None => Ok(Vec::new()),
                })?);
        }
        self.block.read(buffer)
    }
}
