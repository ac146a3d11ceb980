//! Tells a report from the games among the paths.

use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};

use plycheck_io::{Packing, ReadError, shown};
use plycheck_pgn::grammar::Encoding;

use crate::report::{ReportError, TournamentReport};

/// Enough for a report's first lines.
const HEAD_BYTES: u64 = 1024;

/// Why the paths give no report.
#[derive(Debug, thiserror::Error)]
pub enum ReportFileError {
    /// Its file cannot be read.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// It has a mistake.
    #[error(transparent)]
    Report(#[from] ReportError),
    /// There is more than one.
    #[error("{} and {} are both reports; give one at a time", shown(.0), shown(.1))]
    Several(PathBuf, PathBuf),
}

/// Takes the report out of `paths`, and reads it.
pub fn take_report(
    paths: &mut Vec<PathBuf>,
    encoding: Option<Encoding>,
) -> Result<Option<TournamentReport>, ReportFileError> {
    let reports: Vec<PathBuf> = paths.extract_if(.., |path| is_report(path)).collect();
    let path = match &reports[..] {
        [] => return Ok(None),
        [path] => path,
        [first, second, ..] => return Err(ReportFileError::Several(first.clone(), second.clone())),
    };
    let (name, source): (String, Box<dyn Read>) = match path.as_os_str() == "-" {
        true => ("<stdin>".into(), Box::new(io::stdin())),
        false => (shown(path), plycheck_io::open(path)?),
    };
    let mut bytes = Vec::new();
    let read = source.take(TournamentReport::MOST_BYTES as u64 + 1).read_to_end(&mut bytes);
    read.map_err(|error| ReadError::new(path, error))?;
    Ok(Some(TournamentReport::parse(&name, &bytes, encoding)?))
}

/// By its name, or else by its first lines: Swiss-Manager and Vega name theirs `.txt`.
fn is_report(path: &Path) -> bool {
    if path.as_os_str() == "-" {
        return io::stdin().lock().fill_buf().is_ok_and(TournamentReport::starts);
    }
    let head = || {
        let mut head = Vec::new();
        plycheck_io::open(path).ok()?.take(HEAD_BYTES).read_to_end(&mut head).ok()?;
        Some(head)
    };
    match Packing::inner_extension(path).as_deref() {
        Some("trf" | "trfx") => true,
        Some("pgn") => false,
        _ => path.is_file() && head().is_some_and(|head| TournamentReport::starts(&head)),
    }
}
