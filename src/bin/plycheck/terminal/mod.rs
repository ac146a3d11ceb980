//! Boards and tables as text for a terminal.

mod board;
mod table;

use std::fmt::Display;

use anstyle::{Ansi256Color, AnsiColor, Style};
use terminal_size::terminal_size;

pub use board::{View, pieces_text};
pub use console::measure_text_width;
pub use table::{Table, wrapped};

use plycheck_pgn::finding::{Finding, Severity};
use plycheck_pgn::grammar::printable;

/// What the terminal can show.
#[derive(Clone, Copy, Debug, Default)]
pub struct Theme {
    /// Whether to use colour and other escape sequences.
    pub color: bool,
    /// Whether boards and charts keep to ASCII.
    pub ascii: bool,
    /// How much fits in a line.
    pub room: Room,
}

#[derive(Clone, Copy, Debug, Default)]
pub enum Room {
    /// A file or a pipe.
    #[default]
    Endless,
    /// Whatever the terminal measures at the moment.
    Terminal,
    Columns(usize),
}

impl Theme {
    /// How many columns a line may take, if there is a limit.
    pub fn width(self) -> Option<usize> {
        match self.room {
            Room::Endless => None,
            Room::Terminal => terminal_size().map(|(width, _)| width.0.into()),
            Room::Columns(columns) => Some(columns),
        }
    }

    /// How many lines the terminal shows, if this is one.
    pub fn height(self) -> Option<usize> {
        let size = matches!(self.room, Room::Terminal).then(terminal_size).flatten();
        size.map(|(_, height)| height.0.into())
    }

    /// For a part of the screen.
    pub fn within(self, columns: usize) -> Theme {
        Theme { room: Room::Columns(columns), ..self }
    }

    pub fn paint(self, style: Style, text: impl Display) -> String {
        if self.color { format!("{style}{text}{style:#}") } else { text.to_string() }
    }

    pub fn bold(self, text: impl Display) -> String {
        self.paint(Style::new().bold(), text)
    }

    pub fn dim(self, text: impl Display) -> String {
        self.paint(Style::new().dimmed(), text)
    }

    /// A bar of white, grey and black cells. In colour they are the same on any background.
    pub fn shades(self, cells: [usize; 3]) -> String {
        let signs = if self.ascii {
            ["w", "=", "b"]
        } else if self.color {
            ["█"; 3]
        } else {
            ["░", "▒", "█"]
        };
        let shade = |index: usize| {
            self.paint(
                Ansi256Color([253, 245, 238][index]).on_default(),
                signs[index].repeat(cells[index]),
            )
        };
        (0..3).map(shade).collect()
    }

    pub fn severity(self, severity: Severity, text: impl Display) -> String {
        let color = match severity {
            Severity::Error => AnsiColor::Red,
            Severity::Warning => AnsiColor::Yellow,
            Severity::Note => AnsiColor::Cyan,
        };
        self.paint(color.on_default().bold(), text)
    }
}

/// `severity[code]: message`.
pub fn brief(finding: &Finding, theme: Theme) -> String {
    let label = theme
        .severity(finding.severity, format_args!("{}[{}]", finding.severity.name(), finding.code));
    format!("{label}: {}", printable(&finding.message))
}
