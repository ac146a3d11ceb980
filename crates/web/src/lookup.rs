//! The tablebases and the opening book as the page shows them.

use plycheck_session::{Session, tablebase_verdict};
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct TablebaseData {
    verdict: String,
    /// Best first.
    moves: Vec<MoveResultData>,
}

#[derive(Serialize)]
struct MoveResultData {
    san: String,
    /// For the side that plays it: `win`, `draw` or `loss`, or null if that is not known.
    result: Option<&'static str>,
    label: &'static str,
    dtz: Option<u32>,
}

#[derive(Serialize)]
pub(super) struct BookRow {
    san: String,
    weight: u32,
    /// From 0 to 1.
    share: f64,
}

impl TablebaseData {
    pub fn of(session: &Session) -> Option<TablebaseData> {
        let answer = session.tablebase_answer()?;
        let moves = answer.moves.iter().map(|it| MoveResultData {
            san: answer.position.san(it.mv),
            result: it.result.map(|result| result.name()),
            label: it.label(),
            dtz: it.dtz,
        });
        Some(TablebaseData { verdict: tablebase_verdict(&answer), moves: moves.collect() })
    }
}

impl BookRow {
    pub fn all(session: &mut Session) -> Vec<BookRow> {
        let Some(found) = session.book_moves() else { return Vec::new() };
        let rows = found.moves.iter().map(|it| BookRow {
            san: found.position.san(it.mv),
            weight: it.weight,
            share: found.share(it.weight),
        });
        rows.collect()
    }
}
