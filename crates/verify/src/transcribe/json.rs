//! A transcribed game as JSON.

use std::collections::BTreeMap;

use plycheck_pgn::scoresheet::{ReadMove, Transcription};
use serde::Serialize;

use super::TranscribedGame;

/// One game's object. It has all its fields even if nothing could be read.
#[derive(Default, Serialize)]
pub struct TranscriptionJson {
    sheets: Vec<String>,
    error: Option<String>,
    fits: bool,
    tags: BTreeMap<String, String>,
    result: Option<&'static str>,
    moves: Vec<MoveJson>,
    dropped: Vec<DroppedJson>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct MoveJson {
    ply: usize,
    san: String,
    written: Vec<Option<String>>,
    confidence: f64,
    doubtful: bool,
    disputed: bool,
    alternatives: Vec<AlternativeJson>,
}

#[derive(Serialize)]
struct AlternativeJson {
    san: String,
    confidence: f64,
}

#[derive(Serialize)]
struct DroppedJson {
    ply: usize,
    written: Vec<Option<String>>,
}

/// Rounded down, so that no doubtful move shows the confidence of a sure one.
fn rounded(confidence: f32) -> f64 {
    (f64::from(confidence) * 1000.0).floor() / 1000.0
}

fn as_typed(cells: &[Option<String>]) -> Vec<Option<String>> {
    let as_typed = |text: &String| if text.is_empty() { "?".into() } else { text.clone() };
    cells.iter().map(|cell| cell.as_ref().map(as_typed)).collect()
}

impl MoveJson {
    fn new((read, ply): (&ReadMove, usize)) -> MoveJson {
        let others = read.alternatives.iter();
        MoveJson {
            ply,
            san: read.position.san(read.mv),
            written: as_typed(&read.written),
            confidence: rounded(read.confidence),
            doubtful: read.is_doubtful(),
            disputed: read.is_disputed,
            alternatives: others
                .map(|it| AlternativeJson {
                    san: read.position.san(it.mv),
                    confidence: rounded(it.confidence),
                })
                .collect(),
        }
    }
}

impl TranscriptionJson {
    /// The object for `game`.
    pub fn new(game: &TranscribedGame) -> TranscriptionJson {
        let sheets = game.paths.iter().map(|path| path.to_string_lossy().into_owned()).collect();
        match &game.reading {
            Ok(reading) => TranscriptionJson { sheets, ..TranscriptionJson::of(reading) },
            Err(error) => {
                TranscriptionJson { sheets, error: Some(error.to_string()), ..Default::default() }
            }
        }
    }

    fn of(reading: &Transcription) -> TranscriptionJson {
        let dropped = reading.dropped.iter();
        TranscriptionJson {
            fits: reading.fits(),
            tags: reading.head.tags().map(|(name, value)| (name.into(), value.into())).collect(),
            result: Some(reading.head.result().as_str()),
            moves: reading.moves.iter().zip(1..).map(MoveJson::new).collect(),
            dropped: dropped
                .map(|it| DroppedJson { ply: it.ply, written: as_typed(&it.written) })
                .collect(),
            notes: reading.notes.iter().map(ToString::to_string).collect(),
            ..Default::default()
        }
    }
}
