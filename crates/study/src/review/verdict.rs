//! How bad a move is, and what it costs in words.

use std::fmt;

use plycheck_chess::{Move, Position};
use plycheck_pgn::comment::Evaluation;

use super::position_eval::PositionEval;
use crate::material::MaterialGain;
use crate::score::{chances, mate_for, score_for};

/// How bad a move is, by the thresholds that Lichess uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    /// `?!`
    Inaccuracy,
    /// `?`
    Mistake,
    /// `??`
    Blunder,
}

impl Grade {
    /// The mildest first.
    pub const ALL: [Grade; 3] = [Grade::Inaccuracy, Grade::Mistake, Grade::Blunder];

    /// Its numeric annotation glyph.
    pub fn nag(self) -> u8 {
        [6, 2, 4][self as usize]
    }

    /// `?!`, `?` or `??`.
    pub fn sign(self) -> &'static str {
        ["?!", "?", "??"][self as usize]
    }

    /// With a capital.
    pub fn name(self) -> &'static str {
        ["Inaccuracy", "Mistake", "Blunder"][self as usize]
    }

    /// For the move in `position` that turns `before` into `after`.
    pub(crate) fn of(position: &Position, before: Evaluation, after: Evaluation) -> Option<Grade> {
        let side = position.turn();
        // A mate that is lost or allowed matters less where the game is decided anyway.
        let by_margin = |centipawns| match centipawns {
            1000.. => Grade::Inaccuracy,
            701.. => Grade::Mistake,
            _ => Grade::Blunder,
        };
        let is_mate = |score, side| mate_for(score, side).is_some();
        if is_mate(before, !side) || is_mate(after, side) {
            return None;
        }
        if is_mate(before, side) {
            return Some(by_margin(score_for(after, side)));
        }
        if is_mate(after, !side) {
            return Some(by_margin(score_for(before, !side)));
        }
        match chances(before, side) - chances(after, side) {
            0.3.. => Some(Grade::Blunder),
            0.2.. => Some(Grade::Mistake),
            0.1.. => Some(Grade::Inaccuracy),
            _ => None,
        }
    }
}

/// What the engine's line shows about a bad move. It prints as in `loses the queen`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Consequence {
    /// The opponent mates in so many moves.
    AllowsMate(u32),
    /// The player had a mate in so many moves.
    MissesMate(u32),
    /// The opponent has no move, and the game is drawn.
    Stalemates,
    /// By the tablebases, a won ending is drawn.
    WinToDraw,
    /// By the tablebases, a won ending is lost.
    WinToLoss,
    /// By the tablebases, a drawn ending is lost.
    DrawToLoss,
    /// The opponent wins this.
    Loses(MaterialGain),
    /// The player could have won this.
    Misses(MaterialGain),
}

impl fmt::Display for Consequence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Consequence::AllowsMate(moves) => write!(f, "allows mate in {moves}"),
            Consequence::MissesMate(moves) => write!(f, "misses mate in {moves}"),
            Consequence::Stalemates => f.write_str("gives stalemate"),
            Consequence::WinToDraw => f.write_str("throws away the win"),
            Consequence::WinToLoss => f.write_str("throws away the win, and loses"),
            Consequence::DrawToLoss => f.write_str("throws away the draw"),
            Consequence::Loses(gain) if gain.is_promotion() => f.write_str("lets a pawn promote"),
            Consequence::Loses(gain) => write!(f, "loses {gain}"),
            Consequence::Misses(gain) if gain.is_promotion() => f.write_str("misses a promotion"),
            Consequence::Misses(gain) => write!(f, "misses winning {gain}"),
        }
    }
}

/// A bad move's verdict.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MoveVerdict {
    /// How bad it is.
    pub grade: Grade,
    /// `None` where the harm is not a matter of mate or material.
    pub consequence: Option<Consequence>,
    /// The best line in its place; empty if that is not known.
    pub better: Vec<Move>,
}

impl MoveVerdict {
    /// Judges `mv` by what is known of the positions before and after it.
    pub(crate) fn of(
        position: &Position,
        mv: Move,
        before: &PositionEval,
        after: &PositionEval,
    ) -> Option<MoveVerdict> {
        // The tables do not say how long a mate takes, so a win that they confirm misses none.
        let keeps_win = after.is_exact && after.tablebase_winner == Some(position.turn());
        if mv.is_null() || keeps_win || before.line.first() == Some(&mv) {
            return None;
        }
        let grade = Grade::of(position, before.score, after.score)?;
        let consequence = consequence(position, mv, before, after);
        Some(MoveVerdict { grade, consequence, better: before.line.clone() })
    }

    /// As in `Blunder: loses the queen; Nf3 was best.` It has no other full stop.
    pub fn sentence(&self, position: &Position) -> String {
        let cost = self.consequence.as_ref().map(Consequence::to_string);
        let better = self.better.first().map(|&mv| format!("{} was best", position.san(mv)));
        let reasons: Vec<String> = cost.into_iter().chain(better).collect();
        match reasons.is_empty() {
            true => format!("{}.", self.grade.name()),
            false => format!("{}: {}.", self.grade.name(), reasons.join("; ")),
        }
    }
}

fn consequence(
    position: &Position,
    mv: Move,
    before: &PositionEval,
    after: &PositionEval,
) -> Option<Consequence> {
    /// Material explains a verdict only if each pawn of it costs at least this many centipawns.
    const PER_PAWN: i32 = 40;
    let (side, reached) = (position.turn(), position.after(mv));
    if let Some(moves) = mate_for(after.score, !side) {
        return Some(Consequence::AllowsMate(moves));
    }
    if reached.is_stalemate() {
        return Some(Consequence::Stalemates);
    }
    if before.is_exact && after.is_exact {
        return Some(match (before.tablebase_winner, after.tablebase_winner) {
            (None, _) => Consequence::DrawToLoss,
            (Some(_), None) => Consequence::WinToDraw,
            (Some(_), Some(_)) => Consequence::WinToLoss,
        });
    }
    if let Some(moves) = mate_for(before.score, side) {
        return Some(Consequence::MissesMate(moves));
    }
    // What a piece is worth is known in standard chess only.
    if position.is_variant() {
        return None;
    }
    let played = [mv].into_iter().chain(after.line_or_guess(&reached));
    let lost = MaterialGain::of(position, played, !side);
    let missed = MaterialGain::of(position, before.line_or_guess(position), side);
    let swing = lost.worth() + missed.worth();
    if swing <= 0 || score_for(before.score, side) - score_for(after.score, side) < PER_PAWN * swing
    {
        return None;
    }
    Some(match lost.worth() >= missed.worth() {
        true => Consequence::Loses(lost),
        false => Consequence::Misses(missed),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use Evaluation::{Centipawns, Mate};

    #[test]
    fn lost_and_allowed_mates_are_graded_by_what_else_there_was() {
        let grade = |before, after| Grade::of(&Position::default(), before, after);
        assert_eq!(grade(Mate(2), Centipawns(1500)), Some(Grade::Inaccuracy));
        assert_eq!(grade(Mate(2), Centipawns(800)), Some(Grade::Mistake));
        assert_eq!(grade(Mate(2), Mate(-1)), Some(Grade::Blunder));
        assert_eq!(grade(Centipawns(-1500), Mate(-3)), Some(Grade::Inaccuracy));
        assert_eq!(grade(Centipawns(-700), Mate(-3)), Some(Grade::Blunder));
        assert_eq!(grade(Mate(2), Mate(9)), None);
        assert_eq!(grade(Mate(-9), Mate(-1)), None);
        assert_eq!(grade(Centipawns(0), Centipawns(-60)), Some(Grade::Inaccuracy));
        assert_eq!(grade(Centipawns(0), Centipawns(300)), None);
    }
}
