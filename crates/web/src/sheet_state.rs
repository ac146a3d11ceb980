//! A scoresheet that is being checked, as the page shows it.

use plycheck_pgn::scoresheet::ReadMove;
use plycheck_session::Session;
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct SheetData {
    summary: String,
    notes: Vec<String>,
    /// The number of the first move, and whether it is Black's.
    start: (u32, bool),
    /// One for each move of the game.
    cells: Vec<CellData>,
    /// What the move after the cursor may be.
    choices: Vec<ChoiceData>,
    /// Cells just before that move which were passed over.
    dropped: Vec<String>,
}

#[derive(Serialize)]
struct CellData {
    san: String,
    /// What the sheets have, if that is something else.
    written: Option<String>,
    doubtful: bool,
    answered: bool,
}

#[derive(Serialize)]
struct ChoiceData {
    san: String,
    percent: u8,
}

impl SheetData {
    pub fn of(session: &Session) -> Option<SheetData> {
        let (reading, question) = (session.sheet()?, session.sheet_question());
        let cell = |read: &ReadMove| CellData {
            san: read.position.san(read.mv),
            written: read.is_changed().then(|| read.as_written()),
            doubtful: read.is_doubtful(),
            answered: read.is_answered,
        };
        let choices =
            question.iter().flat_map(|question| question.choices()).map(|choice| ChoiceData {
                san: session.position().san(choice.mv),
                percent: (100.0 * choice.confidence) as u8,
            });
        let start = reading.moves.first()?.position;
        Some(SheetData {
            summary: reading.summary(),
            notes: reading.notes.iter().map(ToString::to_string).collect(),
            start: (start.move_number(), start.turn().pick(false, true)),
            cells: reading.moves.iter().map(cell).collect(),
            choices: choices.collect(),
            dropped: question.map(|question| question.dropped).unwrap_or_default(),
        })
    }
}
