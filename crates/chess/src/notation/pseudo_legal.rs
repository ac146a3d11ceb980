//! Moves that break only the rules which players overlook at the board.

use super::{Shape, WrittenMove};
use crate::{CastlingError, File, Move, Position, Rank, Role, Square, Wing, attacks};

impl WrittenMove {
    /// The one move that fits if the king's safety and the right to castle are left aside.
    pub fn pseudo_legal_move(self, position: &Position) -> Option<Move> {
        let named = self.in_position(position);
        match named.shape {
            Shape::Castling(wing) => pseudo_legal_castling(position, wing),
            Shape::Piece => {
                let origins = position.origins(named.role, named.to) & named.sources();
                let from = origins.first().filter(|_| !origins.has_several())?;
                let mv = position.move_between(named.role, from, named.to);
                match (named.promotion, named.must_promote()) {
                    (None, false) => Some(mv),
                    (Some(role), true) if Role::PROMOTIONS.contains(&role) => {
                        Some(mv.promoting(role))
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

fn pseudo_legal_castling(position: &Position, wing: Wing) -> Option<Move> {
    let (us, king) = (position.turn(), position.king(position.turn()));
    let rook = match position.castle(wing) {
        Err(CastlingError::Blocked(_)) => return None,
        Err(CastlingError::NoRight) => Some(wing.corner(us)).filter(|&rook| {
            king == Square::new(File::E, us.relative_rank(Rank::First))
                && position.pieces(us, Role::Rook).contains(rook)
                && (attacks::between(king, rook) & position.occupied()).is_empty()
        }),
        _ => position.castling_rook(us, wing),
    };
    Some(Move::castling(king, rook?))
}
