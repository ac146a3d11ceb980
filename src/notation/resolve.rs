//! From a written move to the legal move that it names.
//!
//! The search runs backwards from the target square, so no move list is made.

use super::written::written;
use super::{Language, MoveError, Shape, Written};
use crate::chess::{Bitboard, File, Move, Position, Role, Wing};

impl Written {
    /// The one legal move that fits, and the position after it.
    #[inline(always)]
    pub(crate) fn resolve(self, position: &Position) -> Option<(Move, Position)> {
        let mv = if self.shape == Shape::Piece {
            self.piece_move(position)
        } else {
            self.other_move(position)
        }?;
        let next = position.after(mv);
        next.exposers().is_empty().then_some((mv, next))
    }

    /// The move, before the safety of its king is tested.
    #[inline(always)]
    fn piece_move(self, position: &Position) -> Option<Move> {
        let mut origins = position.origins(self.role, self.to) & self.sources();
        if origins.has_several() {
            std::hint::cold_path();
            origins &= position.legal_origins(self.role, self.to);
            if origins.has_several() {
                return None;
            }
        }
        let mv = position.move_between(self.role, origins.first()?, self.to);
        if self.must_promote() | self.promotion.is_some() {
            std::hint::cold_path();
            let role = self.promotion.filter(|role| Role::PROMOTIONS.contains(role))?;
            return self.must_promote().then(|| mv.promoting(role));
        }
        Some(mv)
    }

    #[inline(never)]
    fn other_move(self, position: &Position) -> Option<Move> {
        let named = self.in_position(position);
        match named.shape {
            Shape::Piece => named.piece_move(position),
            Shape::Castling(wing) => position.castle(wing).ok(),
            Shape::Null => Some(Move::PASS),
            Shape::Squares => None,
        }
    }

    #[inline(always)]
    pub(super) fn must_promote(self) -> bool {
        (self.role == Role::Pawn) & Bitboard::BACK_RANKS.contains(self.to)
    }

    /// Names the piece of a move given as two squares, if the side to move has one on the first.
    pub(crate) fn in_position(self, position: &Position) -> Written {
        if self.shape != Shape::Squares {
            return self;
        }
        let Some(from) = (self.sources() & position.ours()).first() else { return self };
        let mut named = self;
        named.role = position.role_at(from).unwrap_or(Role::Pawn);
        named.shape = Shape::Piece;
        let takes_own_rook = position.pieces(position.turn(), Role::Rook).contains(self.to);
        let two_steps = matches!(self.to.file(), File::C | File::G) && from.distance(self.to) > 1;
        let wing = Wing::of(from, self.to);
        let castles = if takes_own_rook {
            position.castling_rook(position.turn(), wing) == Some(self.to)
        } else {
            two_steps && self.to.file() == wing.king_file()
        };
        let along_home_rank = from.rank() == self.to.rank() && Bitboard::BACK_RANKS.contains(from);
        if named.role == Role::King && along_home_rank && castles && self.promotion.is_none() {
            named.shape = Shape::Castling(wing);
        }
        named
    }
}

impl Position {
    /// The legal move that `text` names, in SAN, in UCI or in any form that PGN files are read in.
    ///
    /// ```
    /// let error = plycheck::Position::default().parse_move("Bc4").unwrap_err();
    /// assert_eq!(error.to_string(), "the bishop on f1 is blocked by the pawn on e2");
    /// ```
    ///
    /// # Errors
    /// If the text is no move, or fits no legal move, or fits several. The error says why.
    pub fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        let bare = text.trim().trim_end_matches(['!', '?']);
        match written(Language::English, bare.as_bytes()) {
            Ok(([], mv)) if mv.shape != Shape::Null => {
                mv.resolve(self).map(|(mv, _)| mv).ok_or_else(|| mv.refusal(self))
            }
            _ => Err(MoveError::unreadable(text)),
        }
    }
}
