//! `verify`: its flags, and what it prints.

mod human;
mod lines;
mod summary;

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use plycheck::{Code, Finding, Severity};
use plycheck_chess::notation::count;
use plycheck_pgn::check::{GameClocks, Verifier};
use plycheck_query::SYZYGY;
use plycheck_verify::{FindingList, Listed, Summary, Verification};

pub use human::describe;

use crate::args::{BulkReading, code};
use crate::console::Console;
use crate::failure::{Failure, Verdict};
use crate::selecting::Selecting;

const MOST_PER_CODE: u64 = 20;

/// How findings are printed.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum FindingFormat {
    /// Like a compiler, with excerpts and boards
    #[value(alias = "text")]
    Human,
    /// One line a finding: file:line:column: severity[code]: message
    Short,
    /// JSON Lines: a record for each game with findings, then a summary
    Json,
    /// Annotations for GitHub Actions
    Github,
}

#[derive(Args)]
pub struct VerifyArgs {
    /// Files (also .zst, .gz, .bz2, .zip), folders, databases, or - for standard input
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How findings are printed
    #[arg(long, default_value = "human")]
    format: FindingFormat,
    #[command(flatten)]
    filter: FindingFilter,
    /// Codes that make the exit status 1, even as a note
    #[arg(long, value_name = "CODE,…", value_delimiter = ',', value_parser = code(), hide_possible_values = true)]
    deny: Vec<Code>,
    /// Exit with 1 on a warning too
    #[arg(long)]
    strict: bool,
    /// Run every check, but print only the summary
    #[arg(long, short)]
    quiet: bool,
    /// List the games without findings too, in the human and JSON formats
    #[arg(long)]
    all_games: bool,
    /// Print more than 20 findings of each code in the human format
    #[arg(long)]
    show_all: bool,
    /// Search for no repairs, which is much quicker where many games are broken
    #[arg(long)]
    no_suggestions: bool,
    /// Check the clock times in the comments too
    #[arg(long, conflicts_with = "cross_check")]
    clocks: bool,
    /// Replay each game with pgn-reader too, and report any disagreement
    #[arg(long, hide = !cfg!(feature = "cross-check"))]
    cross_check: bool,
    #[command(flatten)]
    selecting: Selecting,
    #[command(flatten)]
    reading: BulkReading,
}

/// Which findings count, and which of those are shown.
#[derive(Args)]
pub struct FindingFilter {
    /// The least severity shown
    #[arg(long, default_value = "note", value_parser = severity())]
    pub level: Severity,
    /// Codes to leave out of the output, the counts and the exit status
    #[arg(long, value_name = "CODE,…", value_delimiter = ',', value_parser = code(), hide_possible_values = true)]
    pub ignore: Vec<Code>,
}

impl FindingFilter {
    pub fn shows(&self, finding: &Finding) -> bool {
        finding.severity >= self.level && !self.ignore.contains(&finding.code)
    }
}

fn check_clocks(text: &[u8], verifier: &mut Verifier) {
    GameClocks::read(text, verifier).check(text, verifier);
}

pub fn severity() -> impl TypedValueParser<Value = Severity> {
    const ALL: [Severity; 3] = [Severity::Note, Severity::Warning, Severity::Error];
    PossibleValuesParser::new(ALL.map(Severity::name)).map(|name| {
        ALL.into_iter().find(|severity| severity.name() == name).unwrap_or(Severity::Note)
    })
}

#[cfg(feature = "cross-check")]
fn cross_check() -> Result<fn(&[u8], &mut Verifier), Failure> {
    Ok(|text, verifier| plycheck_pgn::check::cross_check(text, &mut verifier.report))
}

#[cfg(not(feature = "cross-check"))]
fn cross_check() -> Result<fn(&[u8], &mut Verifier), Failure> {
    Err(Failure::usage("--cross-check needs a build with `--features cross-check`"))
}

impl VerifyArgs {
    pub fn run(self, out: &mut dyn Write, console: &mut Console) -> Result<Verdict, Failure> {
        if let Some(code) = self.deny.iter().find(|code| self.filter.ignore.contains(code)) {
            return Err(Failure::usage(format!("{code} is both denied and ignored")));
        }
        if let Some((code, needed)) = self.deny.iter().find_map(|&it| Some((it, self.lacks(it)?))) {
            return Err(Failure::usage(format!("{code} is denied, but is found only {needed}")));
        }
        let selection = self.selecting.selection(self.reading.options().language)?;
        let batch = self.reading.batch_or_stdin(self.paths.clone())?;
        let verification = Verification {
            listing: self.listing(),
            level: self.filter.level,
            ignore: self.filter.ignore.clone(),
            all_games: self.all_games,
            suggests: !self.no_suggestions,
            extra_check: match self.clocks {
                true => Some(check_clocks),
                false => self.cross_check.then(cross_check).transpose()?,
            },
        };
        let theme = console.theme;
        let mut printer = human::Printer::new(theme, self.all_games);
        let summary =
            verification.run(&batch, &selection, console, &mut |listed| match listed {
                Listed::Text(text) => out.write_all(text),
                Listed::Game(file, record) => out.write_all(printer.game(file, record).as_bytes()),
                Listed::Finding(file, finding) => {
                    out.write_all(printer.finding(file, finding, None).as_bytes())
                }
            })?;
        match self.format {
            FindingFormat::Json => writeln!(out, "{}", serde_json::to_string(&summary)?)?,
            _ if self.quiet => write!(out, "{}", summary::text(&summary, theme))?,
            FindingFormat::Human => {
                let closing = printer.closing(&summary, self.filter.level);
                write!(out, "{closing}{}", summary::text(&summary, theme))?
            }
            FindingFormat::Short | FindingFormat::Github => {
                out.flush()?;
                console.remark(&summary::headline(&summary));
            }
        }
        out.flush()?;
        Ok(self.judge(&summary, console))
    }

    /// What it takes to find `code`, if this run never looks for it, and so could not fail on it.
    fn lacks(&self, code: Code) -> Option<&'static str> {
        use Code::*;
        match code {
            ClockJump | BadClock | MissingClocks | ResultSignal => {
                (!self.clocks).then_some("with --clocks")
            }
            NeedlessResignation | DrawInWonEnding => {
                (!self.selecting.has(SYZYGY)).then_some("with --syzygy")
            }
            CrossCheck => (!self.cross_check).then_some("with --cross-check"),
            UnscoredEnding | DuplicateGame | ConflictingCopies | PairedTwice | MissingGames
            | InconsistentPlayer | ReportMismatch | InconsistentReport | RepeatedPairing
            | RepeatedColour => Some("by `plycheck event`"),
            ClaimAvailable | GameOver | FlagFall | WrongTimeControl => Some("by `plycheck watch`"),
            _ => None,
        }
    }

    fn listing(&self) -> FindingList {
        let denied = self.deny.clone();
        match self.format {
            _ if self.quiet => FindingList::None,
            FindingFormat::Human if self.show_all => {
                FindingList::Records { most_per_code: u64::MAX }
            }
            FindingFormat::Human => FindingList::Records { most_per_code: MOST_PER_CODE },
            FindingFormat::Json => FindingList::Json,
            FindingFormat::Short => FindingList::Lines(Arc::new(lines::short)),
            FindingFormat::Github => FindingList::Lines(Arc::new(move |file, finding| {
                lines::github(file, finding, &denied)
            })),
        }
    }

    /// A denied note may not even be shown, so the run says why it fails.
    fn judge(&self, summary: &Summary, console: &mut Console) -> Verdict {
        let denied: Vec<String> = (summary.findings().filter(|(code, _)| self.deny.contains(code)))
            .map(|(code, found)| format!("{code} ({})", count(found, "")))
            .collect();
        if !denied.is_empty() {
            console.remark(&format!("Denied: {}", denied.join(", ")));
        }
        let failing = if self.strict { Severity::Warning } else { Severity::Error };
        Verdict::passed_if(denied.is_empty() && summary.worst() < Some(failing))
    }
}
