//! `index`: its flags, and its closing report.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use plycheck_chess::notation::{count, list};
use plycheck_database::{FORMAT, IndexError, IndexReport, Indexing};
use plycheck_pgn::grammar::printable;

use crate::args::BulkReading;
use crate::console::Console;
use crate::failure::{Failure, Verdict};
use crate::selecting::Selecting;

#[derive(Args)]
pub struct IndexArgs {
    /// Files (also .zst, .gz, .bz2, .zip), folders, databases, or - for standard input
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The database
    #[arg(long, value_name = "FILE")]
    db: PathBuf,
    /// To which half-move the explorer has its answers ready [default: as before, or 40]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    plies: Option<u8>,
    /// Keep only the fullest copy of each game, as `export --dedupe` does, also among those that are there
    #[arg(long)]
    dedupe: bool,
    #[command(flatten)]
    selecting: Selecting,
    #[command(flatten)]
    reading: BulkReading,
}

impl IndexArgs {
    pub fn run(self, out: &mut dyn Write, console: &mut Console) -> Result<Verdict, Failure> {
        let batch = self.reading.batch(self.paths);
        let selection = self.selecting.selection(batch.options.language)?;
        let indexing =
            Indexing { path: self.db, plies: self.plies, selection, dedupe: self.dedupe };
        let report = indexing.run(&batch, console).map_err(|error| match error {
            IndexError::NoGames => Failure::no_input(error),
            _ => error.into(),
        })?;
        console.finish();
        let name = indexing.path.to_string_lossy();
        out.write_all(closing_report(&report, &printable(&name)).as_bytes())?;
        Ok(Verdict::passed_if(report.is_sound()))
    }
}

/// `3 invalid and 1 of another variant`, of the counts that are not 0.
pub fn counts<const N: usize>(kinds: [(u64, &str); N]) -> Option<String> {
    let some = kinds.into_iter().filter(|&(games, _)| games > 0);
    let words: Vec<String> =
        some.map(|(games, kind)| format!("{} {kind}", count(games, ""))).collect();
    (!words.is_empty()).then(|| list(words, "and"))
}

fn closing_report(report: &IndexReport, name: &str) -> String {
    let mut text = String::new();
    if let Some((format, games)) = report.migrated {
        text += &format!(
            "Migrated {name} from format {format} to format {FORMAT}, with its {}.\n",
            count(games, "game")
        );
    }
    text += &format!("Indexed {} to {} plies", count(report.added, "game"), report.depth);
    let left_out = counts([
        (report.known, "already there"),
        (report.copies, "with a fuller copy"),
        (report.oversized, "too long to be read"),
    ]);
    text.extend(left_out.map(|games| format!("; left out {games}")));
    text += ".\n";
    if report.removed > 0 {
        text += &format!("Removed {} with a fuller copy.\n", count(report.removed, "earlier game"));
    }
    let uncounted = counts([
        (report.invalid, "invalid"),
        (report.skipped, "of other variants"),
        (report.versions, "already there with other annotations"),
    ]);
    text.extend(uncounted.map(|games| format!("Stored, but not for the explorer: {games}.\n")));
    if report.invalid > 0 {
        text += &format!("`plycheck verify {name}` says what is wrong with the invalid ones.\n");
    }

    let size = match report.bytes {
        bytes @ ..1_000_000 => format!("{} kB", bytes.div_ceil(1000)),
        bytes => format!("{:.1} MB", bytes as f64 / 1e6),
    };
    text += &format!("{name} holds {} in {size}", count(report.games, "game"));
    let each = report.bytes.checked_div(report.games);
    text.extend(each.map(|bytes| format!(", {} a game", count(bytes, "byte"))));
    text += ".\n";
    if let Some(error) = &report.compaction_error {
        text += &format!("The games are stored, but the file could not be compacted: {error}\n");
    }
    if report.has_many_copies() {
        let copies = count(report.likely_copies, "");
        text += &format!(
            "About {copies} of them seem to be copies, which skew the statistics; --dedupe removes them.\n"
        );
    }
    text
}
