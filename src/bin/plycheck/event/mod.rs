//! `event`: its flags, and the forms that a tournament is written in.

mod json;
mod tables;
mod text;

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use plycheck::{Color, Finding, Severity};
use plycheck_chess::notation::count;
use plycheck_event::{EventGame, Tournament};
use plycheck_export::table::FormulaGuard;
use plycheck_export::{DrawnGame, PageContent, PageTable, Picture};
use plycheck_io::{OutputSet, Packing, shown};
use plycheck_pgn::grammar::printable;

use crate::args::BulkReading;
use crate::console::{Console, Escaping};
use crate::failure::{Failure, Verdict};
use crate::selecting::Selecting;
use crate::verify::FindingFilter;
use tables::{EventSection, EventTables};

use crate::terminal::Theme;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum EventFormat {
    /// Tables for a terminal
    #[value(alias = "human", alias = "txt")]
    Text,
    /// One object with the standings, the rounds and the findings
    Json,
    /// One table for a spreadsheet
    Csv,
    /// A bulletin: one page with the tables and every game
    #[value(alias = "htm")]
    Html,
}

#[derive(Args)]
pub struct EventArgs {
    /// Files (also .zst, .gz, .bz2, .zip), folders, databases, or - for standard input
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How it is written [default: by the extension of -o, else text]
    #[arg(long)]
    format: Option<EventFormat>,
    /// A file to write, in place of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The parts to write; JSON has them all [default: all; for CSV the standings, and for a bulletin all but the findings]
    #[arg(long, value_name = "PART,…", value_delimiter = ',')]
    show: Vec<EventSection>,
    /// The event's name [default: the Event tag]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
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
        if format == EventFormat::Csv && self.show.len() > 1 {
            return Err(Failure::usage("CSV holds one table, so name one part for --show"));
        }
        let selection = self.selecting.selection(self.reading.options().language)?;
        let batch = self.reading.batch_or_stdin(self.paths.clone())?;
        let path = self.output.as_deref().filter(|path| path.as_os_str() != "-");
        let outputs = OutputSet::new(&batch);
        let file = path.map(|path| outputs.create(path)).transpose()?;

        let mut event = Tournament::read(&batch, &selection, console)
            .map_err(|error| Failure::usage(format_args!("{error}; choose some with --where")))?;
        if event.games.is_empty() {
            let cause = event.findings.iter().find(|found| found.finding.is_error());
            let cause =
                cause.map(|found| format!(": {}", found.finding.message)).unwrap_or_default();
            return Err(Failure::no_input(format!("there is no game to make an event of{cause}")));
        }
        event.is_partial |= console.had_unreadable();
        event.findings.retain(|found| !self.filter.ignore.contains(&found.finding.code));
        let worst = event.findings.iter().map(|found| found.finding.severity).max();
        event.findings.retain(|found| self.filter.shows(&found.finding));

        let theme = if file.is_some() {
            Theme { ascii: console.theme.ascii, ..Theme::default() }
        } else {
            console.theme
        };
        let bytes = self.render(&event, format, theme)?;
        match (file, path) {
            (Some(mut file), Some(path)) => {
                file.write_all(&bytes)?;
                outputs.commit_with(file)?;
                console.remark(&format!("Wrote {}: {}", shown(path), text::headline(&event)));
            }
            _ if format == EventFormat::Text => out.write_all(&bytes)?,
            _ => Escaping::new(out).write_all(&bytes)?,
        }
        let failing = if self.strict { Severity::Warning } else { Severity::Error };
        Ok(Verdict::passed_if(worst < Some(failing)))
    }

    fn format(&self) -> Result<EventFormat, Failure> {
        match (self.format, self.output.as_deref().and_then(Packing::inner_extension)) {
            (Some(format), _) => Ok(format),
            (None, None) => Ok(EventFormat::Text),
            (None, Some(extension)) => EventFormat::from_str(&extension, true).map_err(|_| {
                Failure::usage(format!("`.{extension}` is not written here; name the file .html, .csv, .json or .txt, or give --format"))
            }),
        }
    }

    fn render(
        &self,
        event: &Tournament,
        format: EventFormat,
        theme: Theme,
    ) -> Result<Vec<u8>, Failure> {
        let title = self.title.as_deref().or(event.name());
        let sections = match (&self.show[..], format) {
            // A bulletin is for the public, and the findings are for the arbiter.
            ([], EventFormat::Html) => {
                &[EventSection::Standings, EventSection::Crosstable, EventSection::Rounds]
            }
            ([], _) => EventSection::value_variants(),
            (named, _) => named,
        };
        Ok(match format {
            EventFormat::Text => {
                text::report(event, title, sections, self.show_all, theme).into_bytes()
            }
            EventFormat::Json => {
                format!("{}\n", serde_json::to_string(&json::object(event, title))?).into_bytes()
            }
            EventFormat::Csv => csv(&EventTables { event, half: "0.5" }.whole(sections[0])),
            EventFormat::Html => self.bulletin(event, title, sections)?,
        })
    }

    fn bulletin(
        &self,
        event: &Tournament,
        title: Option<&str>,
        sections: &[EventSection],
    ) -> Result<Vec<u8>, Failure> {
        let plies: usize = event.games.iter().map(|game| game.record.report().plies as usize).sum();
        if event.games.len() > PageContent::MOST_GAMES || plies > PageContent::MOST_PLIES {
            return Err(Failure::usage(format!(
                "a bulletin holds at most {} and {}; publish one section at a time, or the tables alone as CSV or text",
                count(PageContent::MOST_GAMES, "game"),
                count(PageContent::MOST_PLIES, "half-move"),
            )));
        }
        let exhibit = |game: &EventGame| {
            let mut exhibit = DrawnGame::of(&game.file, &game.record);
            // An error says why a board stops before its game does.
            let is_public = |finding: &Finding| {
                finding.is_error() || sections.contains(&EventSection::Findings)
            };
            exhibit
                .findings
                .retain(|(_, finding)| is_public(finding) && self.filter.shows(finding));
            exhibit
        };
        let tables = EventTables { event, half: "½" };
        let gallery = PageContent {
            title: title.unwrap_or("Tournament bulletin").to_owned(),
            tables: sections.iter().flat_map(|&section| tables.of(section)).collect(),
            exhibits: event.games.iter().map(exhibit).collect(),
            ..PageContent::default()
        };
        plycheck_web::paint(Picture::Page(&gallery), Color::White).map_err(Failure::usage)
    }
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
