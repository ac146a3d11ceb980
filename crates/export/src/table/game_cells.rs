//! The cells that a whole game has.

use plycheck_chess::notation::Language;
use plycheck_pgn::finding::Code;
use plycheck_pgn::grammar::Date;
use plycheck_query::Value;

use super::cells::{CellType, CellValue, Cells, push_words};
use super::column::GameColumn;
use super::parts::RowParts;
use crate::json::TagsJson;

impl RowParts<'_> {
    pub(super) fn fill_game(&self, column: &GameColumn, cell_type: CellType, cells: &mut Cells) {
        let flat_game = self.flat_game;
        match (column, self.ends) {
            (GameColumn::StartFen, Some([start, _])) => cells.write(|text| start.push_fen(text)),
            (GameColumn::FinalFen, Some([_, end])) => cells.write(|text| end.push_fen(text)),
            (GameColumn::StartFen | GameColumn::FinalFen, None) => cells.push(None),
            (GameColumn::Property(property), _) => {
                let value = property.value(self.game).map_or(Value::Missing, Value::known);
                cells.push(match cell_type {
                    CellType::Integer => value.integer().map(CellValue::Integer),
                    CellType::Date => {
                        value.text().and_then(days_since_1970).map(CellValue::Integer)
                    }
                    _ => value.text().map(CellValue::Text),
                });
            }
            (GameColumn::File, _) => cells.push(Some(CellValue::Text(self.file))),
            (GameColumn::MatchPly, _) => {
                cells.push(self.match_ply.map(|ply| CellValue::Integer(ply.into())));
            }
            (GameColumn::Moves, _) => {
                let mut text = Vec::with_capacity(1024);
                flat_game.write_bare_moves(Language::English, &mut text);
                cells.push(str::from_utf8(&text).ok().map(CellValue::Text));
            }
            (GameColumn::Findings, _) => cells.write(|text| {
                let findings = self.game.game_summary().unwrap_or_default().findings;
                let mut names: Vec<&str> = findings.codes().map(Code::name).collect();
                names.sort_unstable();
                push_words(text, names, String::push_str);
            }),
            (GameColumn::Tags, _) => {
                let json = serde_json::to_string(&TagsJson(flat_game));
                cells.push(json.as_deref().ok().map(CellValue::Text));
            }
        }
    }
}

/// `None` unless the date is one certain day of a year that exists.
fn days_since_1970(date: &str) -> Option<i64> {
    const DAYS_BEFORE_1970: i64 = 719_468;
    let date = Date::parse(date.as_bytes()).filter(|date| date.earliest == date.latest)?;
    let year = i64::from(date.year().filter(|&year| year > 0)?);
    let (month, day) = (i64::from(date.earliest / 100 % 100), i64::from(date.earliest % 100));
    // A year that starts in March has its leap day last.
    let (year, month) = if month < 3 { (year - 1, month + 9) } else { (year, month - 3) };
    let leap_days = year / 4 - year / 100 + year / 400;
    Some(365 * year + leap_days + (153 * month + 2) / 5 + day - 1 - DAYS_BEFORE_1970)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_date_is_a_day() {
        let whole = ["1970.01.01", "2000.02.29", "2024-3-9", "1900.03.01", "1858.11.02"];
        assert_eq!(whole.map(days_since_1970), [0, 11_016, 19_791, -25_508, -40_602].map(Some));
        assert_eq!(["1858.??.??", "2024.03", "0000.01.01"].map(days_since_1970), [None; 3]);
    }
}
