//! The rows that a report leaves for `open`.

use plycheck_study::ReportRow;

use crate::console::Console;
use crate::settings::state_folder;

/// The rows of a report, numbered as they are printed.
#[derive(Default)]
pub struct NumberedRows(pub Vec<ReportRow>);

impl NumberedRows {
    /// It returns the row's number.
    pub fn add(&mut self, row: ReportRow) -> String {
        self.0.push(row);
        self.0.len().to_string()
    }

    /// Keeps them for `open`, and says so. The report stands even if that fails.
    pub fn offer(&self, console: &mut Console) {
        match state_folder().map(|folder| ReportRow::save_all(&self.0, &folder)) {
            _ if self.0.is_empty() => {}
            Some(Ok(())) => console
                .remark("`open N` puts a row on the board, in the REPL or as `plycheck open N`."),
            Some(Err(error)) => {
                console.remark(&format!("The rows cannot be kept for `open`: {error}"))
            }
            None => {}
        }
    }
}
