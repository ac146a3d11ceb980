//! The flags of `fix`, and how a run ends.

mod listing;

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use plycheck_chess::notation::count;
use plycheck_io::{Monitor, Notice, shown};
use plycheck_verify::fix::{self, Fix, FixStatus, FixSummary};

use crate::args::Reading;
use crate::console::Console;
use crate::failure::{Failure, Verdict};
use listing::ChangeList;

#[derive(Args)]
pub struct FixArgs {
    /// A PGN file (also .zst, .gz, .bz2, .zip), or - for standard input; with --check or --dry-run,
    /// any files and folders
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Where the games go; packed if the name ends in .zst, .gz or .bz2
    #[arg(long, short, value_name = "FILE", required_unless_present_any = ["dry_run", "check"])]
    output: Option<PathBuf>,
    /// List the changes, and write nothing
    #[arg(long, short = 'n')]
    dry_run: bool,
    /// Like --dry-run, but exit with 1 if any game would change
    #[arg(long, conflicts_with_all = ["output", "interactive"])]
    check: bool,
    /// Ask which repair to make wherever none is certain
    #[arg(long, short)]
    interactive: bool,
    /// Also make the result agree with a mate or stalemate, and fill in a missing one
    #[arg(long)]
    results: bool,
    /// Renumber a game that replays even where its numbers skip whole moves
    #[arg(long)]
    close_gaps: bool,
    #[command(flatten)]
    reading: Reading,
}

impl FixArgs {
    pub fn run(self, out: &mut dyn Write, console: &mut Console) -> Result<Verdict, Failure> {
        let output = self.output.clone().filter(|_| !self.dry_run);
        if let Some(message) = self.usage_error(output.as_ref()) {
            return Err(Failure::usage(message));
        }
        let fix = Fix { output, results: self.results, closes_gaps: self.close_gaps };
        let batch = self.reading.batch(self.paths.clone());
        let mut list = ChangeList { out, theme: console.theme, is_choosing: self.interactive };
        if fix.output.is_some() || self.check {
            console.outlast_reader();
        }
        let summary = match self.interactive {
            true => fix.run(&batch, &mut list, &mut WithoutBar(console)),
            false => fix.run(&batch, &mut list, console),
        };
        let summary = summary.map_err(|error| match error {
            fix::FixError::Io(error) => Failure::from(error),
            error => Failure::from(error),
        })?;
        if let Some(name) = summary.lossy_encoding {
            console
                .remark(&format!("warning: bytes that are not valid {name} are written as U+FFFD"));
        }
        if summary.has_lost_input && summary.games() == 0 {
            console.remark("Nothing was written: the input could not all be read");
            return Ok(Verdict::passed_if(false));
        }
        let changed =
            summary.games_with(FixStatus::Repaired) + summary.games_with(FixStatus::Tidied);
        let ending = match &fix.output {
            Some(path) => format!("Wrote {}", shown(path)),
            None if !self.check => "Nothing was written: this is a dry run".into(),
            None if changed == 0 => "Nothing would change".into(),
            None => format!(
                "Nothing was written: `plycheck fix FILE -o OUT` would change {}",
                count(changed, "game")
            ),
        };
        writeln!(list.out, "{}\n{ending}", headline(&summary))?;
        Ok(Verdict::passed_if(
            summary.games_with(FixStatus::Broken) == 0 && !(self.check && changed > 0),
        ))
    }

    fn usage_error(&self, output: Option<&PathBuf>) -> Option<&'static str> {
        let is_standard = |path: &PathBuf| path.as_os_str() == "-";
        if self.interactive && self.paths.iter().any(is_standard) {
            Some(
                "--interactive reads its answers from standard input, so name a file for the games",
            )
        } else if output.is_some_and(is_standard) {
            Some("standard output lists the changes, so name a file for -o")
        } else if output.is_some() && self.paths.len() > 1 {
            Some("`fix` writes one file at a time; --check and --dry-run take many")
        } else {
            None
        }
    }
}

fn headline(summary: &FixSummary) -> String {
    let games = |status| count(summary.games_with(status), "");
    let mut text = count(summary.games(), "game");
    if summary.files > 1 {
        text += &format!(" in {}", count(summary.files, "file"));
    }
    text += &format!(
        ": {} repaired, {} tidied, {} still broken, {} needed nothing",
        games(FixStatus::Repaired),
        games(FixStatus::Tidied),
        games(FixStatus::Broken),
        games(FixStatus::Sound),
    );
    if summary.games_with(FixStatus::OtherVariant) > 0 {
        text += &format!(", {} of another variant", games(FixStatus::OtherVariant));
    }
    text
}

/// A progress bar would draw over the questions.
struct WithoutBar<'a>(&'a mut Console);

impl Monitor for WithoutBar<'_> {
    fn notice(&mut self, notice: Notice) {
        self.0.notice(notice);
    }
}
