//! Rows as CSV (RFC 4180), in UTF-8 and with a line feed after each.

use std::io::Write;

use super::cells::CellValue;
use super::layout::{FormulaGuard, TableLayout};
use super::rows::RowBatch;
use plycheck_query::Value;

impl FormulaGuard {
    /// Appends a line with these cells.
    pub fn write_record<'a>(self, cells: impl IntoIterator<Item = &'a str>, out: &mut Vec<u8>) {
        for (index, cell) in cells.into_iter().enumerate() {
            out.extend((index > 0).then_some(b','));
            write_text(cell, self, out);
        }
        out.push(b'\n');
    }

    #[inline]
    fn applies_to(self, text: &str) -> bool {
        if text.as_bytes().first().is_none_or(u8::is_ascii_alphanumeric) {
            return false;
        }
        let is_formula =
            text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
        self == FormulaGuard::On && is_formula && Value::Tag(text.into()).number().is_none()
    }
}

impl TableLayout {
    /// The line of headings.
    pub fn csv_header(&self) -> String {
        // No name has a comma or a quote.
        self.columns.iter().map(|column| column.name()).collect::<Vec<_>>().join(",") + "\n"
    }
}

impl RowBatch<'_> {
    /// Appends a line for each row.
    pub fn write_csv(&self, out: &mut Vec<u8>) {
        for (game, rows) in self.games() {
            for row in rows {
                let start = out.len();
                for (column, cells) in self.layout.columns.iter().zip(&self.columns) {
                    if let Some(cell) = cells.get(if column.is_about_moves() { row } else { game })
                    {
                        write_cell(cell, self.layout.guard, out);
                    }
                    out.push(b',');
                }
                out.pop();
                // Readers pass over an empty line.
                out.extend_from_slice(if out.len() == start { b"\"\"\n" } else { b"\n" });
            }
        }
    }
}

#[inline]
fn write_cell(cell: CellValue<'_>, guard: FormulaGuard, out: &mut Vec<u8>) {
    let mut integer =
        |number: i64| out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
    match cell {
        CellValue::Integer(number) => integer(number),
        CellValue::Real(number) if number == number as i64 as f64 => integer(number as i64),
        // Memory takes every write.
        CellValue::Real(number) => _ = write!(out, "{number}"),
        CellValue::Text(text) => write_text(text, guard, out),
        CellValue::Bytes(_) => {}
    }
}

fn write_text(text: &str, guard: FormulaGuard, out: &mut Vec<u8>) {
    // With no early exit the compiler checks many bytes at once.
    let is_special = |byte: u8| (byte == b',') | (byte == b'"') | (byte == b'\n') | (byte == b'\r');
    let is_quoted = text.bytes().map(|byte| u8::from(is_special(byte))).fold(0, u8::max) > 0;
    if is_quoted {
        out.push(b'"');
    }
    if guard.applies_to(text) {
        out.push(b'\'');
    }
    if !is_quoted {
        return out.extend_from_slice(text.as_bytes());
    }
    let mut rest = text.as_bytes();
    while let Some(quote) = memchr::memchr(b'"', rest) {
        out.extend_from_slice(&rest[..=quote]);
        out.push(b'"');
        rest = &rest[quote + 1..];
    }
    out.extend_from_slice(rest);
    out.push(b'"');
}
