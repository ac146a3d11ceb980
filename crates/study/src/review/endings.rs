//! What the tablebases make of a game's positions, so that no engine is asked about those.

use plycheck_chess::{Move, Position};
use plycheck_pgn::comment::Evaluation;
use plycheck_tablebase::{ForcedResult, Tablebases};

use super::position_eval::PositionEval;

/// What a won ending is written as, in centipawns. The tables do not say how far off the mate is.
const WON: i32 = 10_000;
/// How far the right way is shown beside a move that spoils the result.
const LINE_PLIES: usize = 8;

/// The exact worth of `position`, in which the game went on with `played`.
pub(super) fn exact_eval(
    position: &Position,
    played: Option<Move>,
    tablebases: &Tablebases,
) -> Option<PositionEval> {
    let result = tablebases.result(position).ok()?;
    if !position.has_legal_move() {
        return Some(PositionEval { is_exact: true, ..PositionEval::new(position, None) });
    }
    let tablebase_winner = match result {
        ForcedResult::Win => Some(position.turn()),
        ForcedResult::Draw => None,
        ForcedResult::Loss => Some(!position.turn()),
    };
    let score = Evaluation::Centipawns(tablebase_winner.map_or(0, |side| side.pick(WON, -WON)));
    let keeps_it = |&mv: &Move| tablebases.result(&position.after(mv)) == Ok(-result);
    let plies = if played.is_some_and(|mv| !keeps_it(&mv)) { LINE_PLIES } else { 1 };
    let mut reached = *position;
    let best_play = std::iter::from_fn(|| {
        let answer = tablebases.answer(&reached).ok().filter(|_| reached.occupied().len() > 2)?;
        answer.best_moves().next().inspect(|&mv| reached.advance(mv))
    });
    let line = best_play.take(plies).collect();
    Some(PositionEval {
        tablebase_winner,
        line,
        is_shown: true,
        is_exact: true,
        ..PositionEval::bare(score)
    })
}
