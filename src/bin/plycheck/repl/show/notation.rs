//! A game to read: variations indented, comments wrapped, and the cursor marked.

use plycheck_chess::notation::count;
use plycheck_pgn::grammar::printable;
use plycheck_session::{Notation, NotationItem, NotationParagraph};

use super::Screen;
use crate::terminal::measure_text_width;

const WIDEST: usize = 78;
/// The board, the move with a comment, the title, the counts of hidden lines and the prompt.
const OTHER_ROWS: usize = 16;
const LEAST_ROWS: usize = 7;

/// One row of text, and whether the cursor is in it.
type Row = (String, bool);

impl Screen {
    /// In a terminal, as much round the cursor as leaves room for the board.
    pub(super) fn notation(self, notation: &Notation) -> String {
        let width = self.theme.width().map_or(WIDEST, |width| width.min(WIDEST));
        let rows: Vec<Row> =
            notation.paragraphs.iter().flat_map(|it| self.paragraph(it, width)).collect();
        let height = self.theme.height().filter(|_| self.is_interactive && !notation.is_whole);
        let room = height
            .map_or(rows.len(), |it| it.saturating_sub(OTHER_ROWS).max(LEAST_ROWS))
            .min(rows.len());
        let cursor = rows.iter().position(|row| row.1).unwrap_or(0);
        let first = cursor.saturating_sub(room / 2).min(rows.len() - room);
        let mut text = notation.title.as_ref().map(|title| self.notice(title)).unwrap_or_default();
        text.extend(rows[first..first + room].iter().map(|(row, _)| format!("{row}\n")));
        if room < rows.len() {
            let (last, all) = (first + room, count(rows.len(), ""));
            text += &self.hint(format!(
                "Lines {} to {last} of {all}; `read all` shows every one.",
                first + 1
            ));
        }
        text
    }

    fn paragraph(self, paragraph: &NotationParagraph, width: usize) -> Vec<Row> {
        let indent = " ".repeat((3 * paragraph.depth).min(width / 2));
        let mut first = indent.clone();
        if paragraph.starts_variation && first.len() >= 2 {
            first.replace_range(first.len() - 2.., if self.theme.ascii { "- " } else { "└ " });
        }
        let (mut rows, mut row, mut used) = (Vec::new(), (first, false), indent.len());
        for item in &paragraph.items {
            for word in self.words(item, paragraph.depth) {
                let length = measure_text_width(&word);
                if used > indent.len() && used + 1 + length > width {
                    rows.push(std::mem::replace(&mut row, (indent.clone(), false)));
                    used = indent.len();
                }
                let gap = if used > indent.len() { " " } else { "" };
                row.0.extend([gap, &word]);
                row.1 |= matches!(item, NotationItem::Cursor(_));
                used += gap.len() + length;
            }
        }
        rows.push(row);
        rows
    }

    /// The pieces that are not to be broken.
    fn words(self, item: &NotationItem, depth: usize) -> Vec<String> {
        match item {
            NotationItem::Cursor(text) => {
                let style = anstyle::Style::new().invert();
                vec![self.theme.paint(style, format_args!("[{}]", printable(text)))]
            }
            NotationItem::Move(text) if depth == 0 => vec![self.theme.bold(printable(text))],
            NotationItem::Move(text) => vec![printable(text).into_owned()],
            NotationItem::Comment(text) => {
                let braced = format!("{{{}}}", text.trim());
                braced.split_whitespace().map(|word| self.theme.dim(printable(word))).collect()
            }
        }
    }
}
