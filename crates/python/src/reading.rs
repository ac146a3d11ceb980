//! The games that `read`, `games` and `moves` work on.

use std::path::PathBuf;

use plycheck_export::{Cleaning, find_duplicates};
use plycheck_io::{Batch, GameNumbers, Monitor};
use plycheck_query::Selection;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

#[derive(Clone)]
pub struct Reading {
    pub batch: Batch,
    pub selection: Selection,
    pub cleaning: Cleaning,
    /// The master files, if copies are still to be sought.
    pub masters: Option<Vec<PathBuf>>,
}

impl Reading {
    /// The same with its copies found, which takes a pass over the input.
    pub fn prepared(mut self, monitor: &mut dyn Monitor) -> PyResult<Reading> {
        if let Some(masters) = self.masters.take() {
            let found =
                find_duplicates(&self.batch, &self.selection, &self.cleaning, &masters, monitor);
            self.cleaning.duplicates =
                found.map_err(|it| PyOSError::new_err(it.to_string()))?.into();
        }
        if !self.cleaning.duplicates.is_empty() {
            self.batch.numbers = GameNumbers::OnWorkers;
        }
        Ok(self)
    }
}
