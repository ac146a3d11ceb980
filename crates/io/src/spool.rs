//! A temporary file of records, for the jobs that must see all games before they write any.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;

/// A temporary file could not be made, written or read.
#[derive(Debug, thiserror::Error)]
#[error("cannot use a temporary file: {0}")]
pub struct SpoolError(#[from] io::Error);

/// Records that are written once and then read in any order.
pub struct Spool {
    file: BufWriter<File>,
    /// Where each record starts, and where the last one ends.
    bounds: Vec<u64>,
}

impl Spool {
    /// In `folder` if there is one, since the system's temporary folder may be small.
    pub fn new(folder: Option<&Path>) -> Result<Spool, SpoolError> {
        let file = match folder.and_then(|folder| tempfile::tempfile_in(folder).ok()) {
            Some(file) => file,
            None => tempfile::tempfile()?,
        };
        Ok(Spool { file: BufWriter::with_capacity(1 << 16, file), bounds: vec![0] })
    }

    /// How many records it has.
    pub fn records(&self) -> usize {
        self.bounds.len() - 1
    }

    /// All records are pushed before any is read.
    pub fn push(&mut self, record: &[u8]) -> Result<(), SpoolError> {
        self.bounds.push(self.bounds[self.records()] + record.len() as u64);
        Ok(self.file.write_all(record)?)
    }

    /// The record that was pushed after `index` others.
    pub fn get(&mut self, index: usize) -> Result<Vec<u8>, SpoolError> {
        let (start, end) = (self.bounds[index], self.bounds[index + 1]);
        let mut record = vec![0; (end - start) as usize];
        self.file.seek(SeekFrom::Start(start))?;
        self.file.get_mut().read_exact(&mut record)?;
        Ok(record)
    }
}
