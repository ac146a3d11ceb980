//! Standard output and error, and the progress bar that shares a terminal with them.

use std::borrow::Cow;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anstream::AutoStream;
use clap::ColorChoice;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use plycheck_chess::notation::count;
use plycheck_io::{Monitor, Notice};
use plycheck_pgn::grammar::printable;

use crate::terminal::{Room, Theme};

/// A run that is over sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(200);

pub struct Console {
    /// For standard output.
    pub theme: Theme,
    color_errors: bool,
    bar: ProgressBar,
    started: Instant,
    bar_is_due: bool,
    had_unreadable: bool,
    had_error_finding: bool,
    pipe: Arc<Pipe>,
}

/// The reader of standard output.
#[derive(Default)]
struct Pipe {
    is_closed: AtomicBool,
    is_dispensable: AtomicBool,
}

/// Standard output, which lifts the bar while it writes.
pub struct Stdout {
    bar: ProgressBar,
    pipe: Arc<Pipe>,
    is_terminal: bool,
}

impl Stdout {
    fn watch(&self, written: io::Result<()>) -> io::Result<()> {
        if written.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            if self.pipe.is_dispensable.load(Ordering::Relaxed) {
                return Ok(());
            }
            self.pipe.is_closed.store(true, Ordering::Relaxed);
        }
        let named = |error: io::Error| {
            io::Error::new(error.kind(), format!("cannot write standard output: {error}"))
        };
        written.map_err(named)
    }
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let shown = if self.is_terminal { without_c1(bytes) } else { bytes.into() };
        self.watch(self.bar.suspend(|| io::stdout().write_all(&shown))).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.watch(io::stdout().flush())
    }
}

/// JSON leaves the controls from U+0080 to U+009F as they are, and a terminal obeys them.
fn without_c1(bytes: &[u8]) -> Cow<'_, [u8]> {
    let is_c1 = |letter: char| letter.is_control() && !letter.is_ascii();
    let Some(text) = str::from_utf8(bytes).ok().filter(|text| text.contains(is_c1)) else {
        return bytes.into();
    };
    let escaped = |letter: char| match is_c1(letter) {
        true => format!("\\u{:04x}", u32::from(letter)),
        false => letter.to_string(),
    };
    text.chars().map(escaped).collect::<String>().into_bytes().into()
}

/// Passes whole games on. On a terminal, it writes their control characters as escapes.
pub struct Escaping<'a> {
    out: &'a mut dyn Write,
    to_terminal: bool,
}

impl<'a> Escaping<'a> {
    pub fn new(out: &'a mut dyn Write) -> Escaping<'a> {
        Escaping { out, to_terminal: io::stdout().is_terminal() }
    }
}

impl Write for Escaping<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.to_terminal {
            return self.out.write(bytes);
        }
        let text = String::from_utf8_lossy(bytes).replace("\r\n", "\n");
        let lines: Vec<_> = text.split('\n').map(printable).collect();
        self.out.write_all(lines.join("\n").as_bytes()).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

impl Console {
    pub fn new(color: ColorChoice, ascii: bool) -> Console {
        let resolve = |automatic| match color {
            ColorChoice::Auto => automatic != anstream::ColorChoice::Never,
            chosen => chosen == ColorChoice::Always,
        };
        // A Windows console shows escape sequences as text until it is asked not to.
        let shows_escapes = anstyle_query::windows::enable_ansi_colors().unwrap_or(true)
            || color == ColorChoice::Always;
        let has_color = |choice| shows_escapes && resolve(choice);
        let room = if io::stdout().is_terminal() { Room::Terminal } else { Room::Endless };
        Console {
            theme: Theme { color: has_color(AutoStream::choice(&io::stdout())), ascii, room },
            color_errors: has_color(AutoStream::choice(&io::stderr())),
            bar: ProgressBar::hidden(),
            started: Instant::now(),
            bar_is_due: io::stderr().is_terminal(),
            had_unreadable: false,
            had_error_finding: false,
            pipe: Arc::default(),
        }
    }

    pub fn stdout(&self) -> BufWriter<Stdout> {
        let is_terminal = io::stdout().is_terminal();
        let stdout = Stdout { bar: self.bar.clone(), pipe: self.pipe.clone(), is_terminal };
        BufWriter::with_capacity(if is_terminal { 0 } else { 64 << 10 }, stdout)
    }

    /// Goes on if the reader of standard output leaves: a file or the exit status is still wanted.
    pub fn outlast_reader(&self) {
        self.pipe.is_dispensable.store(true, Ordering::Relaxed);
    }

    /// Whether the reader of standard output has gone, whatever error that has turned into.
    pub fn pipe_is_closed(&self) -> bool {
        self.pipe.is_closed.load(Ordering::Relaxed)
    }

    /// For standard error.
    pub fn error_theme(&self) -> Theme {
        Theme { color: self.color_errors, ..self.theme }
    }

    pub fn had_unreadable(&self) -> bool {
        self.had_unreadable
    }

    pub fn had_error_finding(&self) -> bool {
        self.had_error_finding
    }

    pub fn error(&mut self, message: &str) {
        let style = anstyle::AnsiColor::Red.on_default().bold();
        let label =
            if self.color_errors { format!("{style}error{style:#}") } else { "error".into() };
        self.remark(&format!("{label}: {message}"));
    }

    /// Says something on standard error.
    pub fn remark(&mut self, message: &str) {
        // There is nowhere left to report that standard error is closed.
        let _ = self.bar.suspend(|| writeln!(io::stderr(), "{message}"));
    }

    /// Writes lines to standard error while the console itself is lent to a run.
    pub fn remarker(&self) -> impl Fn(&str) + use<> {
        let bar = self.bar.clone();
        move |message| drop(bar.suspend(|| writeln!(io::stderr(), "{message}")))
    }

    pub fn finish(&mut self) {
        self.bar.finish_and_clear();
    }
}

impl Monitor for Console {
    fn progress(&mut self, read: u64, total: Option<u64>, games: u64) {
        if self.bar_is_due && self.started.elapsed() > PATIENCE {
            self.bar_is_due = false;
            let template = match total {
                Some(_) => "{wide_bar} {percent:>3}%  {msg}  {eta} left",
                None => "{spinner} {decimal_bytes}  {msg}",
            };
            let style = ProgressStyle::with_template(template)
                .unwrap_or_else(|_| ProgressStyle::default_bar());
            self.bar.set_style(if self.theme.ascii {
                style.progress_chars("=> ").tick_chars(r"|/-\ ")
            } else {
                style
            });
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        if !self.bar.is_hidden() {
            let rate = games as f64 / self.started.elapsed().as_secs_f64();
            let rate = if rate < 100.0 { format!("{rate:.1}") } else { count(rate as u64, "") };
            self.bar.set_length(total.unwrap_or(u64::MAX));
            self.bar.set_message(format!("{}, {rate} a second", count(games, "game")));
            self.bar.set_position(read);
        }
    }

    fn notice(&mut self, notice: Notice) {
        self.had_unreadable |= notice.is_failure();
        self.had_error_finding |= matches!(&notice, Notice::Finding(it) if it.finding.is_error());
        match notice {
            Notice::Unreadable(_) | Notice::TooLong { .. } => self.error(&notice.to_string()),
            Notice::GuessedEncoding { .. } => {
                self.remark(&format!("{notice} If that is wrong, give --encoding NAME."))
            }
            _ => self.remark(&notice.to_string()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_beyond_ascii_become_escapes() {
        assert_eq!(*without_c1("é\u{9b}2J\n".as_bytes()), *"é\\u009b2J\n".as_bytes());
    }
}
