//! An engine's opinion of the prepared moves.

use plycheck_chess::Move;
use plycheck_io::Monitor;
use plycheck_pgn::comment::Evaluation;
use plycheck_pgn::replay::Line;

use super::{PositionId, Repertoire};
use crate::engine::{self, EngineHandle, EnginePool};
use crate::review::{MoveVerdict, PositionEval};

/// A prepared move that the engine calls an inaccuracy or worse.
#[derive(Clone, Debug)]
pub struct UnsoundMove {
    /// Where it is played.
    pub position_id: PositionId,
    /// The move.
    pub mv: Move,
    /// The evaluation with the best move.
    pub before: Evaluation,
    /// The evaluation with this one.
    pub after: Evaluation,
    /// The verdict.
    pub verdict: MoveVerdict,
}

impl Repertoire {
    /// Has each of one's own moves judged, and returns the bad ones, the worst first.
    pub fn unsound_moves(
        &self,
        pool: &EnginePool,
        monitor: &mut dyn Monitor,
    ) -> Result<Vec<UnsoundMove>, engine::EngineError> {
        let total = self.own_positions().count() as u64;
        let questions = self.own_positions().map(|(position_id, _)| {
            let (line, moves) =
                (self.line(position_id), self.moves(position_id).collect::<Vec<_>>());
            pool.submit(move |engine| judge(engine, position_id, &line, &moves))
        });
        let mut unsound = Vec::new();
        for (done, answer) in (1..).zip(pool.answers(questions)) {
            unsound.extend(answer?);
            monitor.progress(done, Some(total), 0);
        }
        unsound.sort_by_key(|found| std::cmp::Reverse(found.verdict.grade));
        Ok(unsound)
    }
}

fn judge(
    engine: &mut EngineHandle<'_>,
    position_id: PositionId,
    line: &Line,
    moves: &[Move],
) -> Result<Vec<UnsoundMove>, engine::EngineError> {
    let best = PositionEval::new(&line.end, engine.best(line)?);
    let mut unsound = Vec::new();
    for &mv in moves.iter().filter(|&mv| best.line.first() != Some(mv)) {
        let mut longer = line.clone();
        longer.push(mv);
        let reached = PositionEval::new(&longer.end, engine.best(&longer)?);
        let (before, after) = (best.score, reached.score);
        let verdict = MoveVerdict::of(&line.end, mv, &best, &reached);
        unsound.extend(verdict.map(|verdict| UnsoundMove {
            position_id,
            mv,
            before,
            after,
            verdict,
        }));
    }
    Ok(unsound)
}
