//! The kinds of line, and how they fit the terminal.

use std::fmt::Display;

use plycheck_database::explorer::Exploration;
use plycheck_pgn::grammar::printable;
use plycheck_session::BoardView;

use super::{Screen, printable_lines};
use crate::openings::show::brief_exploration;
use crate::terminal::{Table, View, measure_text_width, wrapped};

/// A paragraph is no wider than this, however wide the terminal.
const PROSE_WIDTH: usize = 78;
/// The board and the gap after it.
const BOARD_WIDTH: usize = 28;
const BOARD_ROWS: usize = 9;
/// The explorer's table needs this much to be worth having beside the board.
const LEAST_TABLE_WIDTH: usize = 44;
/// The table has a title, a heading and a count of the moves that are left out.
const TABLE_FRAME_ROWS: usize = 3;

/// Breaks the lines that are wider than `room` at spaces, and keeps their indent.
fn broken(text: &str, room: usize) -> String {
    let rows = text.split('\n').flat_map(|line| {
        let (indent, words) = line.split_at(line.len() - line.trim_start_matches(' ').len());
        let rows = wrapped(words, room.saturating_sub(indent.len()));
        rows.into_iter().map(move |row| format!("{indent}{row}"))
    });
    rows.collect::<Vec<_>>().join("\n")
}

impl Screen {
    /// Safe for a terminal, and no wider than it.
    pub fn fitted(self, text: impl Display) -> String {
        broken(&printable_lines(&text.to_string()), self.theme.width().unwrap_or(usize::MAX))
    }

    pub(super) fn text(self, text: impl Display) -> String {
        self.fitted(text) + "\n"
    }

    /// The text after `error: `. An indented line, such as a query with its caret, stays whole.
    pub fn complaint(self, text: &str) -> String {
        const INDENT: &str = "\n       ";
        let room =
            self.theme.width().map_or(usize::MAX, |width| width.saturating_sub(INDENT.len()));
        let fit =
            |line: &str| if line.starts_with(' ') { line.to_owned() } else { broken(line, room) };
        let lines: Vec<String> = printable_lines(text).lines().map(fit).collect();
        lines.join("\n").replace('\n', INDENT)
    }

    /// Something that has just happened in the game.
    pub(super) fn notice(self, text: impl Display) -> String {
        self.theme.bold(self.fitted(text)) + "\n"
    }

    /// Advice on what to type.
    pub fn hint(self, text: impl Display) -> String {
        self.theme.dim(self.fitted(text)) + "\n"
    }

    /// A paragraph, which is broken into lines even in a script.
    pub(super) fn prose(self, text: impl Display) -> String {
        let room = self.theme.width().map_or(PROSE_WIDTH, |width| width.min(PROSE_WIDTH));
        let text = broken(printable(&text.to_string()).trim(), room);
        if text.is_empty() { text } else { text + "\n" }
    }

    /// Names and their values, in two columns.
    pub(super) fn pairs<'a>(self, rows: impl IntoIterator<Item = (&'a str, String)>) -> String {
        let mut table = Table::new(&["", ""]).wrapping();
        for (name, value) in rows {
            table.row([printable(name).into_owned(), printable(&value).into_owned()]);
        }
        table.render(self.theme)
    }

    pub(super) fn board(self, BoardView { position, side, marked }: BoardView) -> String {
        View { position, side, marked }.text(self.theme)
    }

    pub(super) fn has_room_beside(self) -> bool {
        self.theme.width().is_some_and(|width| width >= BOARD_WIDTH + LEAST_TABLE_WIDTH)
    }

    pub(super) fn board_beside(self, view: BoardView, found: &Exploration) -> String {
        let theme =
            self.theme.within(self.theme.width().unwrap_or_default().saturating_sub(BOARD_WIDTH));
        let (board, table) =
            (self.board(view), brief_exploration(found, BOARD_ROWS - TABLE_FRAME_ROWS, theme));
        let (mut left, mut right, mut text) = (board.lines(), table.lines(), String::new());
        loop {
            let (left, right) = match (left.next(), right.next()) {
                (None, None) => return text,
                (left, right) => (left.unwrap_or_default(), right.unwrap_or_default()),
            };
            let gap = if right.is_empty() {
                0
            } else {
                BOARD_WIDTH.saturating_sub(measure_text_width(left))
            };
            text.extend([left, &" ".repeat(gap), right, "\n"]);
        }
    }

    /// The explorer under the board, with as many moves as leave the board on the screen.
    pub(super) fn table_below(self, found: &Exploration) -> String {
        /// The move, an announcement or comment, and the prompt.
        const OTHER_ROWS: usize = 4;
        let room = self.theme.height().unwrap_or(usize::MAX);
        let moves = room.saturating_sub(BOARD_ROWS + TABLE_FRAME_ROWS + OTHER_ROWS).clamp(1, 6);
        brief_exploration(found, moves, self.theme)
    }

    /// How many of the terminal's rows `text` takes.
    pub fn rows(self, text: &str) -> usize {
        let room = self.theme.width().unwrap_or(usize::MAX).max(1);
        text.lines().map(|line| measure_text_width(line).div_ceil(room).max(1)).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_long_lines_are_broken_and_they_keep_their_indent() {
        assert_eq!(broken("a  b\n\n  one two three", 10), "a  b\n\n  one two\n  three");
    }
}
