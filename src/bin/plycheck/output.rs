//! The one file, or standard output, to which a command writes games.

use std::io::Write;
use std::path::Path;

use plycheck_io::{Batch, Output, OutputSet};

use crate::console::Escaping;
use crate::failure::Failure;
use crate::signals::is_interrupted;

/// A PGN file of a run that reads `batch`. Make it first, so that a wrong name costs no work.
pub struct PgnFile {
    pub files: OutputSet,
    pub output: Output,
}

impl PgnFile {
    pub fn create(path: &Path, batch: &Batch) -> Result<PgnFile, Failure> {
        let files = OutputSet::new(batch);
        Ok(PgnFile { output: files.create_pgn(path)?, files })
    }

    pub fn commit(self) -> Result<(), Failure> {
        if is_interrupted() {
            self.files.mark_incomplete();
        }
        Ok(self.files.commit_with(self.output)?)
    }
}

/// Runs `write` on the file, which appears only if that succeeds, or else on standard output.
pub fn write_to<T>(
    file: Option<&Path>,
    batch: &Batch,
    out: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write) -> Result<T, Failure>,
) -> Result<T, Failure> {
    let Some(path) = file.filter(|path| path.as_os_str() != "-") else {
        let written = write(&mut Escaping::new(out))?;
        out.flush()?;
        return Ok(written);
    };
    let mut file = PgnFile::create(path, batch)?;
    let written = write(&mut file.output)?;
    file.commit()?;
    Ok(written)
}
