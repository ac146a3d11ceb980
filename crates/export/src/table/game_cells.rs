//! The cells that a whole game has.

use plycheck_chess::notation::Language;
use plycheck_pgn::finding::Code;
use plycheck_query::Value;

use super::cells::{CellValue, CellValues, Cells, push_words};
use super::column::GameColumn;
use super::parts::RowParts;
use crate::json::TagsJson;

impl RowParts<'_> {
    pub(super) fn fill_game(&self, column: &GameColumn, cells: &mut Cells) {
        let flat_game = self.flat_game;
        match (column, self.ends) {
            (GameColumn::StartFen, Some([start, _])) => cells.write(|text| start.push_fen(text)),
            (GameColumn::FinalFen, Some([_, end])) => cells.write(|text| end.push_fen(text)),
            (GameColumn::StartFen | GameColumn::FinalFen, None) => cells.push(None),
            (GameColumn::Property(property), _) => {
                let value = property.value(self.game).map_or(Value::Missing, Value::known);
                cells.push(match cells.values {
                    CellValues::Integers(_) => value.integer().map(CellValue::Integer),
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
