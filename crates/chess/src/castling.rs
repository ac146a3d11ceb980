//! The conditions for castling (Article 3.8.2), which cover Chess960 as they stand.

use super::{Bitboard, Color, Move, Position, Square, Wing, attacks};

/// The first condition that stops a castling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CastlingError {
    NoRight,
    Blocked(Square),
    InCheck,
    Crosses { square: Square, attacker: Square },
    Lands { square: Square, attacker: Square },
}

impl Position {
    /// The rook with which `color` still has the right to castle on `wing`, whether or not that is
    /// legal just now.
    ///
    /// ```
    /// use plycheck::{Color, Position, Wing};
    ///
    /// let position: Position = "r3k2r/8/8/8/8/8/8/R3K2R w Kq - 0 1".parse()?;
    /// assert_eq!(position.castling_rook(Color::White, Wing::King), "h1".parse().ok());
    /// assert_eq!(position.castling_rook(Color::White, Wing::Queen), None);
    /// # Ok::<(), plycheck::FenError>(())
    /// ```
    #[inline]
    pub fn castling_rook(&self, color: Color, wing: Wing) -> Option<Square> {
        let king = self.king(color);
        (self.castling & self.by_color(color)).find(|&rook| Wing::of(king, rook) == wing)
    }

    /// The castling move of the side to move, or what stops it.
    pub(crate) fn castle(&self, wing: Wing) -> Result<Move, CastlingError> {
        let rook = self.castling_rook(self.turn(), wing).ok_or(CastlingError::NoRight)?;
        let king = self.king(self.turn());
        let king_to = Square::new(wing.king_file(), king.rank());
        let rook_to = Square::new(wing.rook_file(), king.rank());
        let others = self.occupied() & !king.bit() & !rook.bit();
        let crossed = attacks::between(king, king_to);
        let needed = crossed | attacks::between(rook, rook_to) | king_to.bit() | rook_to.bit();
        if let Some(square) = (needed & others).first() {
            return Err(CastlingError::Blocked(square));
        }
        if self.in_check {
            return Err(CastlingError::InCheck);
        }
        let sheltered = self.sheltered(self.turn());
        let attacker = |square, occupied: Bitboard| {
            self.attackers(square, !self.turn(), occupied)
                .first()
                .filter(|_| !sheltered.contains(square))
        };
        for square in crossed {
            if let Some(attacker) = attacker(square, others | rook.bit()) {
                return Err(CastlingError::Crosses { square, attacker });
            }
        }
        // In Chess960 the rook may have been shielding the square where the king lands.
        match attacker(king_to, others | rook_to.bit()) {
            Some(attacker) => Err(CastlingError::Lands { square: king_to, attacker }),
            None => Ok(Move::castling(king, rook)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::Reason;

    #[test]
    fn a_castling_rook_cannot_shield_its_king_in_chess960() {
        let position: Position = "7k/8/8/8/8/8/8/qR2K3 w B - 0 1".parse().unwrap();
        assert_eq!(
            position.parse_move("O-O-O").unwrap_err().reason(),
            Some(Reason::CastlingIntoCheck)
        );
        assert_eq!(
            Position::chess960(0).unwrap().fen(),
            "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq - 0 1"
        );
        assert_eq!(Position::chess960(518).unwrap().fen(), Position::default().fen());
    }
}
