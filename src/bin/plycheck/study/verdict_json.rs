//! A bad move in the JSON of `review` and of `repertoire`.

use plycheck::{Evaluation, Move, Position};
use plycheck_study::review::MoveVerdict;
use serde::Serialize;

#[derive(Serialize)]
pub struct VerdictJson {
    fen: String,
    r#move: String,
    verdict: String,
    consequence: Option<String>,
    better: Option<String>,
    eval_before: String,
    eval_after: String,
}

impl VerdictJson {
    pub fn new(
        position: &Position,
        mv: Move,
        verdict: &MoveVerdict,
        [before, after]: [Evaluation; 2],
    ) -> VerdictJson {
        VerdictJson {
            fen: position.fen(),
            r#move: position.numbered_san(mv),
            verdict: verdict.grade.name().to_lowercase(),
            consequence: verdict.consequence.as_ref().map(ToString::to_string),
            better: verdict.better.first().map(|&mv| position.san(mv)),
            eval_before: before.to_string(),
            eval_after: after.to_string(),
        }
    }
}
