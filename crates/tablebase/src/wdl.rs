//! What a position is worth to one side.

use std::ops::Neg;

/// Syzygy's value for the side to move, as if a capture or a pawn move had just been made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wdl {
    /// It loses.
    Loss = -2,
    /// It would lose, but for the fifty-move rule.
    BlessedLoss = -1,
    /// Neither side can force mate.
    Draw = 0,
    /// It would win, but for the fifty-move rule.
    CursedWin = 1,
    /// It wins.
    Win = 2,
}

impl Wdl {
    pub(crate) const ALL: [Wdl; 5] =
        [Wdl::Loss, Wdl::BlessedLoss, Wdl::Draw, Wdl::CursedWin, Wdl::Win];

    /// The DTZ of a position with this value whose best move captures or moves a pawn.
    pub(crate) fn dtz_before_zeroing(self) -> i32 {
        [-1, -101, 0, 101, 1][(self as i32 + 2) as usize]
    }
}

impl Neg for Wdl {
    type Output = Wdl;

    fn neg(self) -> Wdl {
        Wdl::ALL[(2 - self as i32) as usize]
    }
}

/// How a game ends for one side with best play, the half-moves already counted included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ForcedResult {
    /// It is mated.
    Loss,
    /// Nobody is, if need be because a draw is claimed after fifty moves.
    Draw,
    /// It mates.
    Win,
}

impl ForcedResult {
    /// `loss`, `draw` or `win`.
    pub fn name(self) -> &'static str {
        ["loss", "draw", "win"][self as usize]
    }
}

impl Neg for ForcedResult {
    type Output = ForcedResult;

    fn neg(self) -> ForcedResult {
        [ForcedResult::Win, ForcedResult::Draw, ForcedResult::Loss][self as usize]
    }
}
