//! `watch`: its flags, its loop, and its lines for a pipe.

mod screen;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use chrono::{DateTime, Local, SecondsFormat};
use clap::{Args, ValueEnum};
use plycheck::{Code, Severity};
use plycheck_event::watch::{Alert, Watcher};
use plycheck_io::{Monitor, Notice, shown};
use plycheck_verify::FindingJson;
use serde::Serialize;

use crate::args::{Reading, code};
use crate::console::Console;
use crate::failure::{Failure, Verdict};
use crate::verify::{FindingFilter, severity};
use screen::WatchScreen;

const PAUSE: Duration = Duration::from_millis(200);
/// A single look polls again as if so much time had passed, which confirms what it saw.
const LONG_ENOUGH: Duration = Duration::from_secs(4);
const BELL: &[u8] = b"\x07";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum WatchFormat {
    /// A table of the boards, and the alerts
    #[value(alias = "text")]
    Human,
    /// A line of JSON for each alert
    Json,
}

#[derive(Args)]
pub struct WatchArgs {
    /// The files or folders that a broadcast writes; they need not exist yet
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// How it is shown
    #[arg(long, default_value = "human")]
    format: WatchFormat,
    /// The least severity that raises an alert
    #[arg(long, default_value = "warning", value_parser = severity())]
    level: Severity,
    /// Codes that raise no alert
    #[arg(long, value_name = "CODE,…", value_delimiter = ',', value_parser = code(), hide_possible_values = true)]
    ignore: Vec<Code>,
    /// Ring no bell
    #[arg(long)]
    no_bell: bool,
    /// Show how things stand and stop; exit with 1 if an alert is an error
    #[arg(long)]
    once: bool,
    #[command(flatten)]
    reading: Reading,
}

impl WatchArgs {
    pub fn run(self, out: &mut dyn Write, console: &mut Console) -> Result<Verdict, Failure> {
        let is_stream = |path: &&PathBuf| {
            path.as_os_str() == "-" || path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir())
        };
        if let Some(path) = self.paths.iter().find(is_stream) {
            let path = shown(path);
            return Err(Failure::usage(format!(
                "`watch` follows files and folders, and {path} is neither"
            )));
        }
        let mut watcher = Watcher::new(self.paths.clone(), self.reading.options());
        let filter = FindingFilter { level: self.level, ignore: self.ignore.clone() };
        let mut screen = WatchScreen::new(&filter, console.theme);
        let poll = |watcher: &mut Watcher, now: Instant| -> Result<Vec<Alert>, Failure> {
            let mut alerts = watcher.poll(now)?;
            alerts.retain(|alert| filter.shows(&alert.finding));
            Ok(alerts)
        };
        if self.once {
            let mut alerts = poll(&mut watcher, Instant::now())?;
            alerts.extend(poll(&mut watcher, Instant::now() + LONG_ENOUGH)?);
            alerts.sort_by_key(|alert| (alert.board.label.number, alert.board.label.board.clone()));
            self.list(out, &screen, Some(&watcher), &alerts)?;
            if watcher.boards().is_empty() && watcher.troubles().next().is_none() {
                console.remark("There is no game yet");
            }
            watcher.into_troubles().for_each(|trouble| console.notice(trouble));
            return Ok(Verdict::passed_if(!alerts.iter().any(|alert| alert.finding.is_error())));
        }

        let has_screen = self.format == WatchFormat::Human && io::stdout().is_terminal();
        let (mut has_listed_boards, mut troubles) = (false, Vec::new());
        loop {
            let alerts = poll(&mut watcher, Instant::now())?;
            if !alerts.is_empty() && !self.no_bell {
                ring(out)?;
            }
            if has_screen {
                screen.update(out, &watcher, alerts)?;
            } else {
                let is_first = !has_listed_boards && !watcher.boards().is_empty();
                has_listed_boards |= is_first;
                self.list(out, &screen, is_first.then_some(&watcher), &alerts)?;
                report_new(&mut troubles, &watcher, console);
            }
            out.flush()?;
            std::thread::sleep(PAUSE);
        }
    }

    /// Writes a line for each alert, after the table of `boards` if people are to read it.
    fn list(
        &self,
        out: &mut dyn Write,
        screen: &WatchScreen<'_>,
        boards: Option<&Watcher>,
        alerts: &[Alert],
    ) -> io::Result<()> {
        if let Some(watcher) = boards.filter(|_| self.format == WatchFormat::Human) {
            write!(out, "{}", screen.table(&watcher.boards()))?;
        }
        let time = Local::now();
        alerts.iter().try_for_each(|alert| match self.format {
            WatchFormat::Human => writeln!(out, "{}", screen.alert_line(alert, time)),
            WatchFormat::Json => writeln!(out, "{}", json_line(alert, time)?),
        })
    }
}

/// The bell goes to whichever stream is a terminal, and never into a file.
fn ring(out: &mut dyn Write) -> io::Result<()> {
    if io::stdout().is_terminal() {
        out.write_all(BELL)
    } else if io::stderr().is_terminal() {
        io::stderr().write_all(BELL)
    } else {
        Ok(())
    }
}

/// Says each trouble once, for as long as it lasts.
fn report_new(known: &mut Vec<String>, watcher: &Watcher, console: &mut Console) {
    let troubles: Vec<String> = watcher.troubles().map(Notice::to_string).collect();
    for trouble in troubles.iter().filter(|trouble| !known.contains(trouble)) {
        console.remark(&format!("waiting: {trouble}"));
    }
    *known = troubles;
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "alert")]
struct AlertJson<'a> {
    time: String,
    round: &'a str,
    white: &'a str,
    black: &'a str,
    /// An alert always has the field, so it is null where the finding leaves it out.
    #[serde(skip_serializing_if = "Option::is_none")]
    ply: Option<()>,
    #[serde(flatten)]
    finding: FindingJson<'a>,
}

fn json_line(
    Alert { board, finding }: &Alert,
    time: DateTime<Local>,
) -> serde_json::Result<String> {
    let ([white, black], ply) = (&board.players, finding.ply.is_none().then_some(()));
    let finding = FindingJson::from(finding).without_place();
    let time = time.to_rfc3339_opts(SecondsFormat::Secs, false);
    serde_json::to_string(&AlertJson { time, round: &board.round, white, black, ply, finding })
}
