//! What there is to say and to ask about a scoresheet.

use plycheck_chess::notation::list;
use plycheck_pgn::scoresheet::{Alternative, ReadMove, Transcription};

/// A choice that is less likely is not offered.
const LEAST_OFFERED: f32 = 0.005;
const MOST_LISTED: usize = 6;

/// A step in checking a scoresheet.
#[derive(Clone, Debug)]
pub enum SheetReply {
    /// It has been read.
    Read(Box<Transcription>),
    /// An answer has also changed these moves, given with their numbers.
    AlsoChanged(Vec<String>),
    /// The move after the cursor is to be checked.
    Question(Box<SheetQuestion>),
    /// No move is doubtful.
    Settled,
}

impl SheetReply {
    /// The first few of `labels`, and how many more there are.
    pub fn brief_list(labels: &[String]) -> String {
        let more =
            (labels.len() > MOST_LISTED).then(|| format!("{} more", labels.len() - MOST_LISTED));
        list(labels.iter().take(MOST_LISTED).cloned().chain(more), "and")
    }
}

/// A move of a sheet, and what it may be.
#[derive(Clone, Debug)]
pub struct SheetQuestion {
    /// The move as it was read.
    pub read: ReadMove,
    /// Cells just before it that were passed over.
    pub dropped: Vec<String>,
    /// How many moves of the sheet are doubtful.
    pub doubts: usize,
}

impl SheetQuestion {
    pub(crate) fn about(reading: &Transcription, ply: usize) -> SheetQuestion {
        let dropped =
            reading.dropped.iter().filter(|cells| cells.ply == ply).map(|cells| cells.text());
        let dropped = dropped.filter(|text| !text.is_empty()).collect();
        SheetQuestion {
            read: reading.moves[ply].clone(),
            dropped,
            doubts: reading.doubts().count(),
        }
    }

    /// The move as it was read, and then the likeliest others.
    pub fn choices(&self) -> Vec<Alternative> {
        let ReadMove { mv, confidence, ref alternatives, .. } = self.read;
        let others = alternatives.iter().filter(|other| other.confidence >= LEAST_OFFERED).copied();
        [Alternative { mv, confidence }].into_iter().chain(others).collect()
    }
}
