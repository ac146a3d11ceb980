//! The cells that a whole game has.

use plycheck_chess::notation::Language;
use plycheck_pgn::finding::Code;
use plycheck_pgn::write::Transcript;

use super::cells::{CellValue, push_words};
use super::column::GameColumn;
use super::rows::RowParts;
use super::{CellValues, Cells};
use plycheck_query::{Property, Value};

impl RowParts<'_> {
    fn known(&self, property: &Property) -> Value<'_> {
        property.value(self.game).map_or(Value::Missing, Value::known)
    }

    pub(super) fn fill_game(&self, column: &GameColumn, cells: &mut Cells) {
        let transcript = self.transcript;
        match (column, self.ends) {
            (GameColumn::StartFen, Some([start, _])) => cells.write(|text| start.push_fen(text)),
            (GameColumn::FinalFen, Some([_, end])) => cells.write(|text| end.push_fen(text)),
            (GameColumn::StartFen | GameColumn::FinalFen, None) => cells.push(None),
            (GameColumn::Property(property), _) => {
                let value = self.known(property);
                cells.push(match cells.values {
                    CellValues::Integers(_) => value.integer().map(CellValue::Integer),
                    _ => value.text().map(CellValue::Text),
                });
            }
            (GameColumn::FirstKnown(properties), _) => {
                let mut values = properties.iter().map(|property| self.known(property));
                let value = values.find(|value| value.text().is_some());
                cells.push(value.as_ref().and_then(Value::text).map(CellValue::Text));
            }
            (GameColumn::File, _) => cells.push(Some(CellValue::Text(self.file))),
            (GameColumn::MatchPly, _) => {
                cells.push(self.match_ply.map(|ply| CellValue::Integer(ply.into())));
            }
            (GameColumn::Moves, _) => self.fill_text(cells, Transcript::write_bare_moves),
            (GameColumn::NumberedMoves, _) => {
                self.fill_text(cells, Transcript::write_numbered_moves)
            }
            (GameColumn::Findings, _) => cells.write(|text| {
                let findings = self.game.game_summary().unwrap_or_default().findings;
                let mut names: Vec<&str> = findings.codes().map(Code::name).collect();
                names.sort_unstable();
                push_words(text, names, String::push_str);
            }),
            (GameColumn::Tags, _) => cells.write(|text| {
                let tags = transcript.tags().map(|(name, value)| (name.to_owned(), value.into()));
                text.push_str(&serde_json::Value::Object(tags.collect()).to_string());
            }),
        }
    }

    fn fill_text(&self, cells: &mut Cells, write: fn(&Transcript, Language, &mut Vec<u8>)) {
        let mut text = Vec::with_capacity(1024);
        write(self.transcript, Language::English, &mut text);
        cells.push(str::from_utf8(&text).ok().map(CellValue::Text));
    }
}
