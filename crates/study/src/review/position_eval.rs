//! What a position is worth, and how what is learnt later in a game changes that.

use std::sync::atomic::AtomicBool;

use plycheck_chess::{Color, Move, Position};
use plycheck_pgn::comment::Evaluation;
use plycheck_pgn::replay::Line;

use crate::engine::{Limit, Variation, best_lines};
use crate::score::{CEILING, mate_for, score_for};

const LONGEST_LINE: usize = 12;
/// Ten times as many name the piece no more often as a strong engine does.
const GLANCE_NODES: u64 = 300;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PositionEval {
    pub score: Evaluation,
    pub tablebase_winner: Option<Color>,
    /// How deep the engine searched; `None` if the score is not the engine's of this run.
    pub depth: Option<u32>,
    /// The best play from here; empty if the game is over, or the score came without it.
    pub line: Vec<Move>,
    /// Whether the score rests on moves that were played and that the engine had not chosen.
    pub is_shown: bool,
    /// Whether it comes from the tablebases, and so outranks any search.
    pub is_exact: bool,
}

impl PositionEval {
    pub fn bare(score: Evaluation) -> PositionEval {
        PositionEval {
            score,
            tablebase_winner: None,
            depth: None,
            line: Vec::new(),
            is_shown: false,
            is_exact: false,
        }
    }

    /// From an engine's best line, of which there is none if the game is over.
    pub fn new(position: &Position, best: Option<Variation>) -> PositionEval {
        match best {
            Some(Variation { score, tablebase_winner, mut moves, depth }) => {
                moves.truncate(LONGEST_LINE);
                let depth = Some(depth.max(1));
                PositionEval { tablebase_winner, depth, line: moves, ..PositionEval::bare(score) }
            }
            None if let Some(winner) = position.winner() => {
                PositionEval::bare(Evaluation::Mate(winner.pick(1, -1)))
            }
            None => PositionEval::bare(Evaluation::Centipawns(0)),
        }
    }

    /// The best line, or else the built-in engine's from a glance, which is enough to name a piece
    /// that hangs.
    pub fn line_or_guess(&self, position: &Position) -> Vec<Move> {
        if !self.line.is_empty() {
            return self.line.clone();
        }
        let (game, never) = (Line::new(*position, []), AtomicBool::new(false));
        let guess = best_lines(&game, Limit::Nodes(GLANCE_NODES), 1, &never).pop();
        guess.map(|line| line.moves).unwrap_or_default()
    }

    /// Takes in what is known of the positions after some moves. That is one half-move deeper, and
    /// may rest on a combination that the players showed and the engine had not seen.
    pub fn learn(&mut self, position: &Position, continuations: &[(Move, &PositionEval)]) {
        let side = position.turn();
        let mut carried: Vec<PositionEval> =
            continuations.iter().map(|&(mv, after)| self.carried(position, mv, after)).collect();
        // The engine looked at this position after the next, so where it disagrees with a score
        // that was only its own, it has the last word.
        let is_overruled = continuations.iter().any(|(mv, after)| {
            self.line.first() == Some(mv)
                && (after.is_shown || mate_for(after.score, !side).is_some())
        });
        if !is_overruled {
            carried.push(self.clone());
        }
        if let Some(best) = carried.into_iter().max_by_key(|option| score_for(option.score, side)) {
            *self = best;
        }
    }

    /// The worth of `position` if `mv` is played.
    fn carried(&self, position: &Position, mv: Move, after: &PositionEval) -> PositionEval {
        let (side, sign) = (position.turn(), position.turn().pick(1, -1));
        // One defence that is mated does not prove that all are.
        let is_unproven = mate_for(after.score, !side).is_some()
            && mate_for(self.score, !side).is_none()
            && position.legal_moves().len() > 1;
        let score = match mate_for(after.score, side) {
            Some(_) if position.after(mv).winner().is_some() => Evaluation::Mate(sign),
            Some(moves) => Evaluation::Mate(sign * (moves.min(1000) as i32 + 1)),
            None if is_unproven => {
                Evaluation::Centipawns(sign * score_for(self.score, side).min(-CEILING))
            }
            None => after.score,
        };
        let line = [mv].into_iter().chain(after.line.iter().copied()).take(LONGEST_LINE).collect();
        let tablebase_winner =
            self.tablebase_winner.filter(|_| self.tablebase_winner == after.tablebase_winner);
        let is_shown = after.is_shown || is_unproven || self.line.first() != Some(&mv);
        PositionEval { score, tablebase_winner, depth: self.depth, line, is_shown, is_exact: false }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_worse_score_is_carried_back_only_if_the_game_showed_it() {
        let start = Position::default();
        let e4 = start.parse_move("e4").unwrap();
        let learnt = |is_shown| {
            let mut own =
                PositionEval { line: vec![e4], ..PositionEval::bare(Evaluation::Centipawns(30)) };
            let after =
                PositionEval { is_shown, ..PositionEval::bare(Evaluation::Centipawns(-600)) };
            own.learn(&start, &[(e4, &after)]);
            own.score
        };
        assert_eq!([false, true].map(learnt), [30, -600].map(Evaluation::Centipawns));
    }
}
