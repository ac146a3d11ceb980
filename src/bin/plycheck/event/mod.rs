//! `event`: its flags, and the forms that a tournament is written in.

mod bulletin;
mod cells;
mod crosstable;
mod explain;
mod standings;
mod tables;
mod text;

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use plycheck::{Code, Finding, Severity};
use plycheck_chess::notation::count;
use plycheck_event::{
    EventError, EventJson, EventOptions, PairingSystem, TieBreak, Tournament, take_report,
};
use plycheck_export::PageTable;
use plycheck_export::table::FormulaGuard;
use plycheck_io::{OutputSet, Packing, one_line, shown};
use plycheck_pgn::grammar::printable;

use crate::args::BulkReading;
use crate::console::{Console, Escaping};
use crate::failure::{Failure, Verdict};
use crate::selecting::Selecting;
use crate::terminal::Theme;
use crate::verify::FindingFilter;
use cells::EventCells;
use explain::Explained;
use tables::EventSection;

/// How many faults in the files are told where no list of findings shows them.
const MOST_TOLD: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum EventFormat {
    /// Tables for a terminal
    #[value(alias = "text", alias = "txt")]
    Human,
    /// One object with the standings, the rounds and the findings
    Json,
    /// One table for a spreadsheet
    Csv,
    /// A bulletin: one page with the tables and every game
    #[value(alias = "htm")]
    Html,
    /// FIDE's tournament report
    Trf,
    /// The games, with the report's ratings, titles and FIDE IDs
    Pgn,
}

#[derive(Clone, Copy, ValueEnum)]
enum SystemName {
    Swiss,
    #[value(alias = "round-robin")]
    AllPlayAll,
    Knockout,
    Match,
}

#[derive(Args)]
pub struct EventArgs {
    /// A FIDE report (.trf), games, or both: files (also .zst, .gz, .bz2, .zip), folders, databases, or - for standard input
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How it is written [default: by the extension of -o, else human]
    #[arg(long)]
    format: Option<EventFormat>,
    /// A file to write, in place of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The parts to write; JSON has them all [default: all that suit the event; for CSV the standings, and for a bulletin no findings]
    #[arg(long, value_name = "PART,…", value_delimiter = ',')]
    show: Vec<EventSection>,
    /// The event's name [default: the report's, or the Event tag]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// FIDE's codes in order, such as BH/C1,BH,SB,DE [default: the report's, or those that FIDE recommends]
    #[arg(long, value_name = "CODE,…", value_delimiter = ',')]
    tiebreaks: Option<Vec<TieBreak>>,
    /// How it was paired [default: as the report says, or as the games show]
    #[arg(long)]
    system: Option<SystemName>,
    /// Show how the tie-breaks of one player or team come about; a name or a start number
    #[arg(long, value_name = "WHO")]
    explain: Option<String>,
    /// The standings as they were after this round
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    after_round: Option<u32>,
    /// Everybody's K for the rating change [default: by rating and age]
    #[arg(long, value_name = "K")]
    k_factor: Option<u8>,
    /// Take the games as one event, though their tags name several
    #[arg(long)]
    one_event: bool,
    #[command(flatten)]
    filter: FindingFilter,
    /// Exit with 1 on a warning too
    #[arg(long)]
    strict: bool,
    /// Print more than 20 findings of each code as text
    #[arg(long)]
    show_all: bool,
    #[command(flatten)]
    selecting: Selecting,
    #[command(flatten)]
    reading: BulkReading,
}

impl EventArgs {
    pub fn run(self, out: &mut dyn Write, console: &mut Console) -> Result<Verdict, Failure> {
        let format = self.format()?;
        if format == EventFormat::Csv && self.show.len() + usize::from(self.explain.is_some()) > 1 {
            return Err(Failure::usage("CSV holds one table, so name one part for --show"));
        }
        let selection = self.selecting.selection(self.reading.options().language)?;
        let mut batch = self.reading.batch_or_stdin(self.paths.clone())?;
        let path = self.output.as_deref().filter(|path| path.as_os_str() != "-");
        let outputs = OutputSet::new(&batch);
        let create =
            if format == EventFormat::Pgn { OutputSet::create_pgn } else { OutputSet::create };
        let file = path.map(|path| create(&outputs, path)).transpose()?;

        let options = EventOptions {
            report: take_report(&mut batch.paths, batch.options.encoding)?,
            system: self.system.map(|name| match name {
                SystemName::Swiss => PairingSystem::Swiss,
                SystemName::AllPlayAll => PairingSystem::AllPlayAll,
                SystemName::Knockout => PairingSystem::Knockout,
                SystemName::Match => PairingSystem::Match,
            }),
            tie_breaks: self.tiebreaks.clone(),
            last_round: self.after_round,
            k_factor: self.k_factor,
            is_one_event: self.one_event,
        };
        if options.report.is_some() && batch.paths.is_empty() && !selection.is_everything() {
            return Err(Failure::usage(
                "a report has no games to select; --after-round gives the standings after an earlier round",
            ));
        } else if format == EventFormat::Pgn && (options.report.is_none() || batch.paths.is_empty())
        {
            return Err(Failure::usage(
                "PGN is filled from a report, so give both the report and the games",
            ));
        }
        let mut event =
            Tournament::read(&batch, &selection, options, console).map_err(with_hint)?;
        if event.games.is_empty() && !event.has_report() {
            let cause = event.findings.iter().find(|found| found.finding.is_error());
            let cause =
                cause.map(|found| format!(": {}", found.finding.message)).unwrap_or_default();
            return Err(Failure::no_input(format!("there is no game to make an event of{cause}")));
        }
        event.is_partial |= console.had_unreadable() && !event.has_report();
        event.findings.retain(|found| !self.filter.ignore.contains(&found.finding.code));
        let worst = event.findings.iter().map(|found| found.finding.severity).max();
        event.findings.retain(|found| self.filter.shows(&found.finding));

        let theme = if file.is_some() {
            Theme { ascii: console.theme.ascii, ..Theme::default() }
        } else {
            console.theme
        };
        let bytes = self.render(&event, format, theme)?;
        let lists_findings = format == EventFormat::Json
            || self.sections(&event, format).contains(&EventSection::Findings);
        if !lists_findings || file.is_some() {
            tell_faults_of_files(&event, console);
        }
        match (file, path) {
            (Some(mut file), Some(path)) => {
                file.write_all(&bytes)?;
                outputs.commit_with(file)?;
                console.remark(&format!("Wrote {}: {}", shown(path), summary(&event, format)));
            }
            _ if matches!(format, EventFormat::Human | EventFormat::Trf) => {
                out.write_all(&bytes)?
            }
            _ => Escaping::new(out).write_all(&bytes)?,
        }
        let errors = event.findings.iter().filter(|found| found.finding.is_error()).count();
        if errors > 0 && !lists_findings {
            console.remark(&format!(
                "The event has {}; --show findings lists them",
                count(errors, "error")
            ));
        }
        let failing = if self.strict { Severity::Warning } else { Severity::Error };
        Ok(Verdict::passed_if(worst < Some(failing)))
    }

    fn format(&self) -> Result<EventFormat, Failure> {
        match (self.format, self.output.as_deref().and_then(Packing::inner_extension)) {
            (Some(format), _) => Ok(format),
            (None, None) => Ok(EventFormat::Human),
            (None, Some(extension)) => EventFormat::from_str(&extension, true).map_err(|_| {
                Failure::usage(format!("`.{extension}` is not written here; name the file .html, .csv, .json, .trf, .pgn or .txt, or give --format"))
            }),
        }
    }

    fn sections(&self, event: &Tournament, format: EventFormat) -> Vec<EventSection> {
        let is_usual = |section: &EventSection| match format {
            EventFormat::Human => true,
            EventFormat::Csv => matches!(section, EventSection::Teams | EventSection::Standings),
            // A bulletin is for the public, and the findings are for the arbiter.
            EventFormat::Html => *section != EventSection::Findings,
            EventFormat::Json | EventFormat::Trf | EventFormat::Pgn => false,
        };
        match self.show.is_empty() && self.explain.is_none() {
            true => EventSection::value_variants()
                .iter()
                .copied()
                .filter(is_usual)
                .filter(|it| it.suits(event))
                .collect(),
            false => self.show.clone(),
        }
    }

    fn render(
        &self,
        event: &Tournament,
        format: EventFormat,
        theme: Theme,
    ) -> Result<Vec<u8>, Failure> {
        let title = self.title.as_deref().or(event.name());
        let sections = self.sections(event, format);
        let explained = self.explain.as_ref().map(|who| Explained::find(event, who)).transpose()?;
        let explanation = explained.as_ref().map(|explained| explained.table(event));
        Ok(match format {
            EventFormat::Human => {
                text::report(event, title, explanation, &sections, self.show_all, theme)
                    .into_bytes()
            }
            EventFormat::Json => {
                let object = EventJson::new(
                    event,
                    title,
                    explained.as_ref().map(|it| (it.line, &it.names[..])),
                );
                format!("{}\n", serde_json::to_string(&object)?).into_bytes()
            }
            EventFormat::Csv => csv(&explanation
                .unwrap_or_else(|| sections[0].whole(EventCells { event, half: "0.5" }))),
            EventFormat::Html => {
                let cells = EventCells { event, half: "½" };
                let mut tables = Vec::from_iter(explanation);
                if let Some(figures) = &event.match_statistics {
                    let note = standings::match_lines(event, figures).join("\n");
                    tables.push(PageTable {
                        caption: "Match".into(),
                        note,
                        ..PageTable::default()
                    });
                }
                tables.extend(sections.iter().flat_map(|section| section.tables(cells)));
                // An error says why a board stops before its game does.
                let is_shown = |finding: &Finding| {
                    (finding.is_error() || sections.contains(&EventSection::Findings))
                        && self.filter.shows(finding)
                };
                bulletin::bulletin(event, title, tables, is_shown)?
            }
            EventFormat::Trf => event.to_report(title)?,
            EventFormat::Pgn => event
                .games
                .iter()
                .map(|game| event.filled_pgn(game))
                .collect::<String>()
                .into_bytes(),
        })
    }
}

/// Names what may have made the standings wrong: lost games, or a report that contradicts itself.
fn tell_faults_of_files(event: &Tournament, console: &mut Console) {
    let mut faults = event.findings.iter().filter_map(|found| {
        let finding = &found.finding;
        let is_loss =
            finding.is_error() && found.games.is_empty() || finding.code == Code::TruncatedInput;
        let is_told = is_loss || finding.code == Code::InconsistentReport;
        found.file.as_ref().filter(|_| is_told).map(|file| one_line(file, finding))
    });
    faults.by_ref().take(MOST_TOLD).for_each(|line| console.remark(&line));
    if let more @ 1.. = faults.count() {
        console.remark(&format!("And {} more; --show findings lists them", count(more, "")));
    }
}

fn with_hint(error: EventError) -> Failure {
    let hint = match error {
        EventError::TooManyGames => "; choose some with --where",
        EventError::SeveralEvents(_) => {
            "; choose one with --tag Event=NAME or --years, or say --one-event if they belong together"
        }
        EventError::ReportTieBreak { .. } => "; name others with --tiebreaks",
        EventError::NoTeams(_) => "",
    };
    Failure::usage(format_args!("{error}{hint}"))
}

/// What a file that has been written holds.
fn summary(event: &Tournament, format: EventFormat) -> String {
    if format != EventFormat::Pgn {
        return text::headline(event);
    }
    let tags: usize = event.games.iter().map(|game| event.reported_tags(game).len()).sum();
    format!("{}, with {} from the report", count(event.games.len(), "game"), count(tags, "tag"))
}

fn csv(table: &PageTable) -> Vec<u8> {
    let mut out = Vec::new();
    FormulaGuard::On.write_record(table.headings.iter().map(String::as_str), &mut out);
    for row in &table.rows {
        let cells: Vec<_> = row.iter().map(|cell| printable(&cell.text)).collect();
        FormulaGuard::On.write_record(cells.iter().map(AsRef::as_ref), &mut out);
    }
    out
}
