//! Tells a report from the games among the paths.

use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};

use plycheck_event::TournamentReport;
use plycheck_io::{Packing, shown};
use plycheck_pgn::grammar::Encoding;

use crate::failure::Failure;

/// Enough for a report's first lines.
const HEAD_BYTES: u64 = 1024;

/// Takes the report out of `paths`, and reads it.
pub fn take_report(
    paths: &mut Vec<PathBuf>,
    encoding: Option<Encoding>,
) -> Result<Option<TournamentReport>, Failure> {
    let reports: Vec<PathBuf> = paths.extract_if(.., |path| is_report(path)).collect();
    let path = match &reports[..] {
        [] => return Ok(None),
        [path] => path,
        [first, second, ..] => {
            let [first, second] = [first, second].map(|path| shown(path));
            return Err(Failure::usage(format!(
                "{first} and {second} are both reports; give one at a time"
            )));
        }
    };
    let (name, source): (String, Box<dyn Read>) = match path.as_os_str() == "-" {
        true => ("<stdin>".into(), Box::new(io::stdin())),
        false => (shown(path), plycheck_io::open(path)?),
    };
    let mut bytes = Vec::new();
    let read = source.take(TournamentReport::MOST_BYTES as u64 + 1).read_to_end(&mut bytes);
    read.map_err(|error| plycheck_io::ReadError::new(path, error))?;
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
