//! Bounds on a whole main line, by which a search rules a stored game out without replaying it.

use plycheck_chess::{Bitboard, Color, Piece, Role};

use crate::logic::Truth;
use crate::position_test::{PieceSet, PositionSequence, PositionTest};

/// What holds for every position of a main line. Each array goes by colour, then by the order of
/// [`Role::ALL`]. A bound may be looser than the truth, but never tighter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineBounds {
    /// The fewest pieces of each kind.
    pub fewest: [[u8; 6]; 2],
    /// The squares on which a piece of that kind ever stands.
    pub squares: [[Bitboard; 6]; 2],
}

impl LineBounds {
    /// The bounds that every game keeps.
    pub const ANY: LineBounds =
        LineBounds { fewest: [[0; 6]; 2], squares: [[Bitboard::ALL; 6]; 2] };

    pub(crate) fn rules_out(&self, sequence: &PositionSequence) -> bool {
        let truth = |test: &PositionTest| self.truth(test);
        sequence.0.iter().any(|streak| streak.condition.truth(&truth) == Some(false))
    }

    /// The test's answer, if it is the same in every position.
    fn truth(&self, test: &PositionTest) -> Truth {
        let is_possible = match test {
            PositionTest::Count(pieces, range) => {
                let (fewest, most) = self.count(pieces);
                if range.contains(&fewest) && range.contains(&most) {
                    return Some(true);
                }
                fewest <= *range.end() && *range.start() <= most
            }
            PositionTest::Exactly(kind) => {
                let (fewest, visited) = self.bounds(kind.piece);
                (kind.squares & !visited).is_empty() && fewest <= kind.squares.len()
            }
            PositionTest::Played(pattern) => pattern.destination().is_none_or(|(role, to)| {
                let lands = |color| (self.bounds(Piece { color, role }).1 & to).has_any();
                Color::ALL.into_iter().any(lands)
            }),
            _ => true,
        };
        if is_possible { None } else { Some(false) }
    }

    fn count(&self, pieces: &PieceSet) -> (u32, u32) {
        let (mut low, mut high) = (0, 0);
        for kind in &pieces.0 {
            let (fewest, visited) = self.bounds(kind.piece);
            low += if (visited & !kind.squares).is_empty() { fewest } else { 0 };
            high += (visited & kind.squares).len();
        }
        (low, high)
    }

    #[inline]
    fn bounds(&self, piece: Piece) -> (u32, Bitboard) {
        let side = piece.color as usize;
        let kind = match piece.role {
            Role::Pawn => 0,
            Role::Knight => 1,
            Role::Bishop => 2,
            Role::Rook => 3,
            Role::Queen => 4,
            Role::King => 5,
        };
        (self.fewest[side][kind].into(), self.squares[side][kind])
    }
}
