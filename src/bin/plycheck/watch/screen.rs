//! The table of boards, and the screen that keeps it and the latest alerts in view.

use std::collections::VecDeque;
use std::io::{self, Write};

use chrono::{DateTime, Local};
use plycheck::{Code, Finding};
use plycheck_chess::notation::count;
use plycheck_event::GameScore;
use plycheck_event::watch::{Alert, LiveBoard, Watcher};
use plycheck_pgn::comment::ClockTime;
use plycheck_pgn::grammar::printable;

use crate::terminal::{Table, Theme, brief, wrapped};
use crate::verify::FindingFilter;

/// No screen has room for more alerts than this.
const MOST_KEPT: usize = 100;
/// Below this width only the family names are shown.
const FULL_NAMES: usize = 92;
/// Below this one no names are, so that the clocks and the state stay whole.
const ANY_NAMES: usize = 68;
const HOME: &str = "\x1b[H";
const CLEAR_LINE: &str = "\x1b[2K";
const CLEAR_BELOW: &str = "\x1b[J";

pub struct WatchScreen<'a> {
    filter: &'a FindingFilter,
    theme: Theme,
    /// The newest first, each with when it was raised.
    alerts: VecDeque<(DateTime<Local>, Alert)>,
    raised: usize,
    /// What the terminal shows, and the size that it was drawn for.
    drawn: (Vec<String>, usize, usize),
}

impl<'a> WatchScreen<'a> {
    pub fn new(filter: &'a FindingFilter, theme: Theme) -> WatchScreen<'a> {
        WatchScreen { filter, theme, alerts: VecDeque::new(), raised: 0, drawn: Default::default() }
    }

    /// Takes new alerts, and draws the screen again if anything on it has changed.
    pub fn update(
        &mut self,
        out: &mut dyn Write,
        watcher: &Watcher,
        alerts: Vec<Alert>,
    ) -> io::Result<()> {
        self.raised += alerts.len();
        alerts.into_iter().for_each(|alert| self.alerts.push_front((Local::now(), alert)));
        self.alerts.truncate(MOST_KEPT);
        let (width, height) = (self.theme.width().unwrap_or(80), self.theme.height().unwrap_or(24));
        // The cursor rests in the last line.
        let frame = (self.lines(watcher, width, height.saturating_sub(1)), width, height);
        if frame == self.drawn {
            return Ok(());
        }
        // The first frame pushes what the terminal showed into its history.
        let mut text = if self.drawn.0.is_empty() { "\n".repeat(height) } else { String::new() };
        text += HOME;
        frame.0.iter().for_each(|line| text.extend([CLEAR_LINE, line, "\n"]));
        self.drawn = frame;
        out.write_all((text + CLEAR_BELOW).as_bytes())
    }

    /// The alerts get up to half of the screen, and more if the boards leave it.
    fn lines(&self, watcher: &Watcher, width: usize, height: usize) -> Vec<String> {
        let boards = watcher.boards();
        let playing = boards.iter().filter(|board| board.score == GameScore::Open).count();
        let status = format!(
            "{}, {playing} in play, {}. Ctrl-C stops.",
            count(boards.len(), "board"),
            count(self.raised, "alert")
        );
        let mut lines: Vec<String> =
            wrapped(&status, width).iter().map(|it| self.theme.bold(it)).collect();
        let troubles = watcher.troubles().take(2).map(|trouble| format!("Waiting: {trouble}"));
        lines.extend(troubles.flat_map(|trouble| wrapped(&trouble, width)));

        let left = height.saturating_sub(lines.len());
        let room = (left / 2).max(left.saturating_sub(boards.len() + 1));
        let alerts = self.alert_lines(room, width);
        lines.extend(self.board_lines(boards, left - alerts.len(), width));
        lines.extend(alerts);
        lines.truncate(height);
        lines
    }

    /// As many of the latest as fit whole, or else the start of the very latest.
    fn alert_lines(&self, height: usize, width: usize) -> Vec<String> {
        let mut lines = Vec::from_iter(self.alerts.front().map(|_| String::new()));
        for (raised, alert) in &self.alerts {
            let parts = wrapped(&self.alert_line(alert, *raised), width.saturating_sub(2));
            if lines.len() > 1 && lines.len() + parts.len() > height {
                break;
            }
            let indents = std::iter::once("").chain(std::iter::repeat("  "));
            lines.extend(indents.zip(parts).map(|(indent, part)| format!("{indent}{part}")));
        }
        lines.truncate(height);
        lines
    }

    /// Where not all fit, those that need the arbiter stay, and then those that are in play.
    fn board_lines(&self, boards: Vec<&LiveBoard>, height: usize, width: usize) -> Vec<String> {
        let mut order: Vec<usize> = (0..boards.len()).collect();
        if boards.len() >= height {
            let need = |board: &LiveBoard| {
                (
                    board.score == GameScore::Open,
                    self.gravest(board).map(|finding| finding.severity),
                )
            };
            let is_wrong = |board: &LiveBoard| self.gravest(board).is_some_and(Finding::is_error);
            order.sort_by_key(|&at| std::cmp::Reverse((is_wrong(boards[at]), need(boards[at]))));
            order.truncate(height.saturating_sub(2));
            order.sort_unstable();
        }
        let shown: Vec<&LiveBoard> = order.iter().map(|&at| boards[at]).collect();
        let mut lines: Vec<String> = self.table(&shown).lines().map(str::to_owned).collect();
        if shown.len() < boards.len() {
            let more = format!("  and {} more, all watched", boards.len() - shown.len());
            lines.push(self.theme.dim(more.chars().take(width).collect::<String>()));
        }
        lines
    }

    pub fn table(&self, boards: &[&LiveBoard]) -> String {
        if boards.is_empty() {
            return String::new();
        }
        let width = self.theme.width().unwrap_or(usize::MAX);
        let has_names = width >= ANY_NAMES;
        let mut table = Table::new(match has_names {
            true => &[">Board", "White", ">Clock", "Black", ">Clock", ">Last move", "State"],
            false => &[">Board", ">White", ">Black", ">Last move~", "State"],
        });
        let name = |name: &String| {
            let family = name.split(',').next().filter(|_| width < FULL_NAMES);
            printable(family.unwrap_or(name)).into_owned()
        };
        for board in boards {
            let [white, black] = board.title.players.each_ref().map(name);
            let [white_clock, black_clock] = board.clocks.map(clock);
            let mut row = vec![board.title.label.to_string()];
            row.extend(match has_names {
                true => vec![white, white_clock, black, black_clock],
                false => vec![white_clock, black_clock],
            });
            row.extend([board.last_move.clone().unwrap_or_default(), self.state(board)]);
            table.row(row);
        }
        table.render(self.theme)
    }

    pub fn alert_line(&self, alert: &Alert, time: DateTime<Local>) -> String {
        let [white, black] = alert.board.players.each_ref().map(|name| printable(name));
        let place = self.theme.bold(&alert.board.label);
        let time = self.theme.dim(time.format("%H:%M:%S"));
        format!("{time} {place} {white} - {black}: {}", brief(&alert.finding, self.theme))
    }

    /// Of equally grave ones the last, since what holds now is listed after what has happened.
    fn gravest<'b>(&self, board: &'b LiveBoard) -> Option<&'b Finding> {
        let shown = board.findings().filter(|finding| self.filter.shows(finding));
        shown.max_by_key(|finding| finding.severity)
    }

    /// A word for what is wrong, and the result.
    fn state(&self, board: &LiveBoard) -> String {
        let result =
            Some(board.score.as_str().to_owned()).filter(|_| board.score != GameScore::Open);
        let word = self.gravest(board).map(|finding| {
            let word = match finding.code {
                Code::ClaimAvailable => "claim",
                Code::GameOver => "over",
                Code::IllegalMove => "illegal",
                Code::ClockJump | Code::BadClock | Code::MissingClocks | Code::WrongTimeControl => {
                    "clock"
                }
                Code::FlagFall => "flag",
                Code::PairedTwice => "twice",
                Code::ResultContradictsBoard | Code::ResultMismatch | Code::WinnerCannotMate => {
                    "result"
                }
                _ => "record",
            };
            self.theme.severity(finding.severity, word)
        });
        word.into_iter().chain(result).collect::<Vec<_>>().join(" ")
    }
}

/// In whole seconds.
fn clock(time: Option<ClockTime>) -> String {
    let whole = |time: ClockTime| ClockTime::from_millis(time.millis() / 1000 * 1000);
    time.map(|time| whole(time).to_string()).unwrap_or_default()
}
