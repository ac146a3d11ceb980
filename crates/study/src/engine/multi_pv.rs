//! From the `info` lines of one search to its best lines.
//!
//! A search that is stopped leaves lines of two depths, and some whose score is only a bound. So
//! lines are kept by their first move, not by their rank, and the best keeps its own score.

use std::cmp::Reverse;

use plycheck_chess::{Color, Move, Position};
use plycheck_pgn::comment::Evaluation;

use super::protocol::{Info, MoverScore};
use super::{EngineErrorKind, Variation};
use crate::score::score_for;

/// UCI has no word for a tablebase result. Stockfish gives a win as 87 to 200 pawns, which no
/// evaluation of its own reaches. A draw it gives as 0, like any level position.
const LEAST_TABLEBASE_WIN: i32 = 8_000;

pub(super) struct MultiPv {
    position: Position,
    /// The latest exact line and the latest bound for each first move; the newest is last.
    reported: Vec<ReportedLine>,
    /// The first move that was last given at each rank.
    ranks: Vec<Option<Move>>,
    /// The score of an engine that sends no moves with it.
    bare: Option<Variation>,
}

struct ReportedLine {
    line: Variation,
    is_bound: bool,
}

pub(super) fn legal(position: &Position, text: &str) -> Result<Move, EngineErrorKind> {
    position.parse_move(text).map_err(|cause| EngineErrorKind::IllegalMove {
        text: text.chars().take(20).collect(),
        cause: Box::new(cause),
    })
}

impl MultiPv {
    pub fn new(position: Position, lines: usize) -> MultiPv {
        let ranks = vec![None; lines.min(position.legal_moves().len())];
        MultiPv { position, reported: Vec::new(), ranks, bare: None }
    }

    pub fn record(&mut self, info: &Info<'_>) -> Result<(), EngineErrorKind> {
        let rank = info.rank.unwrap_or(1).wrapping_sub(1);
        let Some(score) = info.score.filter(|_| rank < self.ranks.len()) else { return Ok(()) };
        let line = self.variation(info, score);
        let Some(text) = info.moves.first() else {
            if rank == 0 && (!info.bound || self.bare.is_none()) {
                self.bare = Some(line);
            }
            return Ok(());
        };
        let first = legal(&self.position, text)?;
        self.ranks[rank] = Some(first);
        self.reported.retain(|old| old.line.moves[0] != first || (info.bound && !old.is_bound));
        self.reported.push(ReportedLine { line, is_bound: info.bound });
        Ok(())
    }

    /// The line in an `info`, as far as it is legal.
    fn variation(&self, info: &Info<'_>, score: MoverScore) -> Variation {
        let step = |position: &mut Position, text: &&str| {
            let mv = position.parse_move(text).ok()?;
            position.advance(mv);
            Some(mv)
        };
        let sign = self.position.turn().pick(1, -1);
        let score = match score {
            MoverScore::Centipawns(score) => Evaluation::Centipawns(sign * score),
            MoverScore::Mate(moves) => Evaluation::Mate(sign * moves),
        };
        let is_tablebase_win = |&side: &Color| {
            matches!(score, Evaluation::Centipawns(_))
                && score_for(score, side) >= LEAST_TABLEBASE_WIN
        };
        Variation {
            score,
            tablebase_winner: Color::ALL
                .into_iter()
                .find(is_tablebase_win)
                .filter(|_| info.has_tablebase_hits),
            depth: info.depth.unwrap_or(0),
            moves: info.moves.iter().scan(self.position, step).collect(),
        }
    }

    fn latest(&self, first: Move, is_bound: bool) -> Option<&Variation> {
        let is_it = |reported: &&ReportedLine| {
            reported.is_bound == is_bound && reported.line.moves[0] == first
        };
        self.reported.iter().find(is_it).map(|reported| &reported.line)
    }

    /// A move's exact line, unless that is several depths older than its bound.
    fn line(&self, first: Move) -> Option<&Variation> {
        match (self.latest(first, false), self.latest(first, true)) {
            (Some(exact), Some(bound)) if exact.depth + 1 < bound.depth => Some(bound),
            (exact, bound) => exact.or(bound),
        }
    }

    /// The lines, best first, once the engine has chosen `best`.
    pub fn finish(self, best: Move) -> Result<Vec<Variation>, EngineErrorKind> {
        if self.reported.is_empty() {
            let bare = self.bare.ok_or(EngineErrorKind::NoScore)?;
            return Ok(vec![Variation { moves: vec![best], ..bare }]);
        }
        let worth = |line: &Variation| score_for(line.score, self.position.turn());
        let ranked = self.ranks.iter().flatten().copied();
        let displaced = self.reported.iter().rev().map(|reported| reported.line.moves[0]);
        let mut lines: Vec<Variation> = Vec::new();
        for first in [best].into_iter().chain(ranked).chain(displaced) {
            if lines.len() < self.ranks.len() && lines.iter().all(|line| line.moves[0] != first) {
                lines.extend(self.line(first).cloned());
            }
        }
        lines.sort_by_key(|line| (line.moves[0] != best, Reverse(worth(line))));
        if let [chosen, others @ ..] = &mut lines[..] {
            // It was the bound that put this move ahead.
            if others.first().is_some_and(|second| worth(second) > worth(chosen))
                && let Some(bound) = self.latest(best, true)
                && worth(bound) > worth(chosen)
            {
                *chosen = bound.clone();
            }
            // The deeper search has weighed these moves too, and found none of them better.
            for stale in others.iter_mut().filter(|line| worth(line) > worth(chosen)) {
                (stale.score, stale.tablebase_winner) = (chosen.score, chosen.tablebase_winner);
            }
        }
        Ok(lines)
    }
}

#[cfg(test)]
mod tests {
    use super::super::protocol::{UciLine, parse};
    use super::*;

    fn search(position: Position, lines: usize, infos: &[&str], best: &str) -> Vec<Variation> {
        let mut multi_pv = MultiPv::new(position, lines);
        for info in infos {
            let line = format!("info {info}");
            let Some(UciLine::Info(info)) = parse(&line) else { panic!("{line}") };
            multi_pv.record(&info).unwrap();
        }
        multi_pv.finish(position.parse_move(best).unwrap()).unwrap()
    }

    /// What is shown when `last` follows a whole depth with e4, d4 and c4.
    fn after_a_whole_depth(last: &[&str], best: &str) -> String {
        let whole = [
            "depth 9 multipv 1 score cp 50 pv e2e4",
            "depth 9 multipv 2 score cp 30 pv d2d4",
            "depth 9 multipv 3 score cp 10 pv c2c4",
        ];
        let start = Position::default();
        let lines = search(start, 3, &[&whole, last].concat(), best);
        let shown = |line: &Variation| format!("{} {}", start.san(line.moves[0]), line.score);
        lines.iter().map(shown).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn a_final_bound_loses_no_line() {
        let last = [
            "depth 10 multipv 1 score cp 45 pv e2e4",
            "depth 10 multipv 2 score cp 40 lowerbound pv c2c4",
            "depth 9 multipv 3 score cp 30 pv d2d4",
        ];
        assert_eq!(after_a_whole_depth(&last, "e4"), "e4 0.45, d4 0.30, c4 0.10");
    }

    #[test]
    fn a_move_that_overtakes_by_a_bound_has_its_own_score() {
        let known = ["depth 10 multipv 1 score cp 70 lowerbound pv d2d4"];
        assert_eq!(after_a_whole_depth(&known, "d4"), "d4 0.70, e4 0.50, c4 0.10");
        let new = ["depth 10 multipv 1 score cp 70 lowerbound pv g1f3"];
        assert_eq!(after_a_whole_depth(&new, "Nf3"), "Nf3 0.70, d4 0.30, c4 0.10");
    }

    #[test]
    fn a_shallower_line_does_not_outscore_the_best() {
        let last = ["depth 10 multipv 1 score cp 20 pv e2e4"];
        assert_eq!(after_a_whole_depth(&last, "e4"), "e4 0.20, d4 0.20, c4 0.10");
    }

    #[test]
    fn a_best_move_without_a_line_takes_no_others_score() {
        assert_eq!(after_a_whole_depth(&[], "a3"), "e4 0.50, d4 0.30, c4 0.10");
    }

    #[test]
    fn only_a_win_is_taken_for_a_tablebase_result() {
        let ending: Position = "8/8/8/4k3/8/8/4P3/4K3 b - - 0 1".parse().unwrap();
        let result = |score: &str| {
            search(ending, 1, &[&format!("depth 1 score {score} pv e5e4")], "Ke4")[0]
                .tablebase_winner
        };
        assert_eq!(result("cp -19998 tbhits 8"), Some(Color::White));
        assert_eq!(result("cp 8795 tbhits 8"), Some(Color::Black));
        assert_eq!(result("cp 0 tbhits 8"), None);
        assert_eq!(result("mate 9 tbhits 8"), None);
        assert_eq!(result("cp 19998 tbhits 0"), None);
    }
}
