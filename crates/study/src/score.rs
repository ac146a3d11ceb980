//! Evaluations from one player's side.

use plycheck_chess::Color;
use plycheck_pgn::comment::Evaluation;

/// Beyond this many centipawns Lichess counts every advantage, and a mate, alike.
pub(crate) const CEILING: i32 = 1000;
const MATE: i32 = 10_000_000;

/// A number that is higher the better `score` is for `side`. Short of a mate it is in centipawns.
pub(crate) fn score_for(score: Evaluation, side: Color) -> i32 {
    let for_white = match score {
        Evaluation::Centipawns(score) => score.clamp(-MATE / 2, MATE / 2),
        Evaluation::Mate(moves) => moves.signum() * MATE - moves.clamp(-1000, 1000),
    };
    side.pick(for_white, -for_white)
}

/// In how many moves `side` mates, if it does.
pub(crate) fn mate_for(score: Evaluation, side: Color) -> Option<u32> {
    match score {
        Evaluation::Mate(moves) if score_for(score, side) > 0 => Some(moves.unsigned_abs()),
        _ => None,
    }
}

/// The winning chances of `side`, from -1 to 1.
pub(crate) fn chances(score: Evaluation, side: Color) -> f64 {
    score.chances() * side.pick(1.0, -1.0)
}

/// What Lichess calls Win%: from 0 to 100.
pub(crate) fn win_percent(score: Evaluation, side: Color) -> f64 {
    50.0 + 50.0 * Evaluation::Centipawns(score_for(score, side).clamp(-CEILING, CEILING)).chances()
}
