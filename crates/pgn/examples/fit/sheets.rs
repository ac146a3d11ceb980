//! The real scoresheets: a line of JSON for each game.

use std::error::Error;

use plycheck_chess::notation::Language;
use plycheck_pgn::scoresheet::Sheet;
use serde_json::Value;

pub struct SheetGame {
    /// One sheet or two, each with its cells as they were typed.
    pub sheets: Vec<(Sheet, Vec<String>)>,
    /// The game that both sheets give together, where that is known.
    pub reference: Vec<String>,
    /// Every third game is kept aside from the fitting, with both its sheets.
    pub is_held_out: bool,
}

/// The games whose sheets start at the first move.
pub fn load(path: &str) -> Result<Vec<SheetGame>, Box<dyn Error>> {
    let words = |list: &Value| -> Vec<String> {
        list.as_array().into_iter().flatten().filter_map(Value::as_str).map(String::from).collect()
    };
    let mut games = Vec::new();
    for (index, line) in std::fs::read_to_string(path)?.lines().enumerate() {
        let game: Value = serde_json::from_str(line)?;
        let mut sheets = Vec::new();
        for cells in game["sheets"].as_array().into_iter().flatten().map(words) {
            let boxes: Vec<&str> =
                cells.iter().map(|cell| if cell.is_empty() { "?" } else { cell }).collect();
            let rows = boxes
                .chunks(2)
                .zip(1..)
                .map(|(row, number)| format!("{number}. {}\n", row.join(" ")));
            sheets.push((Sheet::parse(&rows.collect::<String>(), Language::English)?, cells));
        }
        if game.get("second_page").is_none() {
            games.push(SheetGame {
                sheets,
                reference: words(&game["reference"]),
                is_held_out: index % 3 == 2,
            });
        }
    }
    Ok(games)
}
