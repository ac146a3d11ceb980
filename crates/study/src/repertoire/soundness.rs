//! An engine's opinion of the prepared moves.

use std::collections::VecDeque;

use plycheck_chess::Move;
use plycheck_io::Monitor;
use plycheck_pgn::comment::Evaluation;
use plycheck_pgn::replay::Line;

use super::{Repertoire, Spot};
use crate::engine::{self, Consultation, EnginePool};
use crate::review::{Appraisal, Misstep};

/// A prepared move that the engine calls an inaccuracy or worse.
#[derive(Clone, Debug)]
pub struct UnsoundMove {
    /// Where it is played.
    pub spot: Spot,
    /// The move.
    pub mv: Move,
    /// The evaluation with the best move.
    pub before: Evaluation,
    /// The evaluation with this one.
    pub after: Evaluation,
    /// The verdict.
    pub misstep: Misstep,
}

impl Repertoire {
    /// Has each of one's own moves judged, and returns the bad ones, the worst first.
    pub fn unsound_moves(
        &self,
        pool: &EnginePool,
        monitor: &mut dyn Monitor,
    ) -> Result<Vec<UnsoundMove>, engine::Error> {
        let total = self.own_positions().count() as u64;
        let mut questions = self.own_positions().map(|(spot, _)| {
            let (line, moves) = (self.line(spot), self.moves(spot).collect::<Vec<_>>());
            pool.submit(move |engine| judge(engine, spot, &line, &moves))
        });
        let mut asked: VecDeque<_> = questions.by_ref().take(4 * pool.size()).collect();
        let (mut unsound, mut done) = (Vec::new(), 0);
        while let Some(ticket) = asked.pop_front() {
            unsound.extend(ticket.wait()?);
            asked.extend(questions.next());
            done += 1;
            monitor.progress(done, Some(total), 0);
        }
        unsound.sort_by_key(|found| std::cmp::Reverse(found.misstep.grade));
        Ok(unsound)
    }
}

fn judge(
    engine: &mut Consultation<'_>,
    spot: Spot,
    line: &Line,
    moves: &[Move],
) -> Result<Vec<UnsoundMove>, engine::Error> {
    let best = Appraisal::new(&line.end, engine.best(line)?);
    let mut unsound = Vec::new();
    for &mv in moves.iter().filter(|&mv| best.line.first() != Some(mv)) {
        let mut longer = line.clone();
        longer.push(mv);
        let reached = Appraisal::new(&longer.end, engine.best(&longer)?);
        if let Some(misstep) = Misstep::of(&line.end, mv, &best, &reached) {
            unsound.push(UnsoundMove {
                spot,
                mv,
                before: best.score,
                after: reached.score,
                misstep,
            });
        }
    }
    Ok(unsound)
}
