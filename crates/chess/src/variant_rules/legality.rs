//! Which moves a variant allows.

use crate::{Bitboard, Color, Move, Position, Rank, Role, Square, Variant, Wing, attacks};

/// The rule that is broken by a move which its piece can make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum VariantMoveError {
    ExposesKing,
    CaptureCompulsory,
    KingCaptures,
    ExplodesOwnKing,
    GivesCheck,
}

impl Position {
    /// Whether an attack on the king of `color` is a check.
    #[inline]
    pub(crate) fn can_be_checked(&self, color: Color) -> bool {
        match self.variant {
            Variant::Antichess => false,
            Variant::Horde => self.pieces(color, Role::King).has_any(),
            Variant::Atomic => {
                self.by_role(Role::King).has_several()
                    && !self.sheltered(color).contains(self.king(color))
            }
            _ => true,
        }
    }

    /// Where the king of `color` cannot be taken: in Atomic, beside the other one.
    #[inline]
    pub(crate) fn sheltered(&self, color: Color) -> Bitboard {
        attacks::on_empty_board(Role::King, self.king(!color))
            & Bitboard::all_if(self.variant == Variant::Atomic)
    }

    /// What is wrong with `mv`, which leads to `after`, in a game that is not over.
    #[inline]
    pub(crate) fn broken_rule(&self, mv: Move, after: &Position) -> Option<VariantMoveError> {
        let explodes = self.variant == Variant::Atomic && mv.is_capture();
        Some(match self.variant {
            Variant::Antichess if mv.is_capture() || !self.can_capture() => return None,
            Variant::Antichess => VariantMoveError::CaptureCompulsory,
            _ if explodes && mv.role() == Role::King => VariantMoveError::KingCaptures,
            _ if explodes && self.blast(mv).contains(self.our_king) => {
                VariantMoveError::ExplodesOwnKing
            }
            _ if after.checkers_of_mover().has_any() => VariantMoveError::ExposesKing,
            Variant::RacingKings if after.in_check => VariantMoveError::GivesCheck,
            _ => return None,
        })
    }

    /// Whether a move that its piece can make is legal.
    #[inline(never)]
    pub(crate) fn variant_allows(&self, mv: Move) -> bool {
        self.variant_ending().is_none() && self.broken_rule(mv, &self.variant_after(mv)).is_none()
    }

    /// Whether any piece of the side to move attacks one of the other's, whatever becomes of a king.
    fn can_capture(&self) -> bool {
        let (us, occupied) = (self.turn(), self.occupied());
        let ahead = self.pieces(us, Role::Pawn).forward(us);
        let [not_a, not_h] = [0xFEFE_FEFE_FEFE_FEFE_u64, 0x7F7F_7F7F_7F7F_7F7F];
        let mut attacked = Bitboard((ahead.0 & not_a) >> 1 | (ahead.0 & not_h) << 1);
        for role in [Role::Knight, Role::Bishop, Role::Rook, Role::Queen, Role::King] {
            for from in self.pieces(us, role) {
                attacked |= attacks::of(role, us, from, occupied);
            }
        }
        (attacked & self.theirs).has_any() || self.skipped.is_some()
    }

    /// The squares on which the side to move can drop such a piece, if its king is left aside.
    #[inline]
    pub(crate) fn drop_squares(&self, role: Role) -> Bitboard {
        let barred = self.occupied() | Bitboard::BACK_RANKS & Bitboard::all_if(role == Role::Pawn);
        !barred & Bitboard::all_if(self.pocket(self.turn()).count(role) > 0)
    }

    /// The drop of such a piece on `to`, if it is legal.
    pub(crate) fn legal_drop(&self, role: Role, to: Square) -> Option<Move> {
        let squares = self.drop_squares(role) & self.check_answers(self.our_king);
        squares.contains(to).then(|| Move::drop(role, to))
    }

    /// The first rank, if the pawns of the side to move may make a double step from there.
    #[inline]
    pub(crate) fn horde_rank(&self) -> Bitboard {
        Bitboard::rank(self.turn().relative_rank(Rank::First))
            & Bitboard::all_if(self.variant == Variant::Horde)
    }

    /// Every legal move from `sources` to `targets`.
    #[inline(never)]
    pub(crate) fn variant_moves(&self, sources: Bitboard, targets: Bitboard) -> Vec<Move> {
        let mut moves = Vec::with_capacity(64);
        self.find_variant_move(sources, targets, &mut |mv| {
            moves.push(mv);
            false
        });
        moves
    }

    /// The first legal move from `sources` to `targets` that `wanted` accepts.
    pub(crate) fn find_variant_move(
        &self,
        sources: Bitboard,
        targets: Bitboard,
        wanted: &mut dyn FnMut(Move) -> bool,
    ) -> Option<Move> {
        if self.variant_ending().is_some() {
            return None;
        }
        let must_capture = self.variant == Variant::Antichess && self.can_capture();
        let is_legal = |mv: Move| match self.variant {
            Variant::Antichess => mv.is_capture() || !must_capture,
            _ => self.broken_rule(mv, &self.variant_after(mv)).is_none(),
        };
        for from in sources & self.ours {
            let role = self.role_at(from)?;
            for to in self.variant_reach(role, from) & targets {
                let mv = self.move_between(role, from, to);
                let promotes = role == Role::Pawn && Bitboard::BACK_RANKS.contains(to);
                let found = if promotes {
                    let mut moves = self.variant.promotions().iter().map(|&new| mv.promoting(new));
                    moves.find(|&mv| is_legal(mv) && wanted(mv))
                } else {
                    Some(mv).filter(|&mv| is_legal(mv) && wanted(mv))
                };
                if found.is_some() {
                    return found;
                }
            }
        }
        let king = self.our_king;
        let rooks = self.castling & self.ours & targets & Bitboard::all_if(sources.contains(king));
        let castlings = rooks.filter_map(|rook| self.castle(Wing::of(king, rook)).ok());
        let drops = self.pocket(self.turn()).contents().flat_map(|(role, _)| {
            let squares = self.drop_squares(role) & self.check_answers(king) & sources & targets;
            squares.map(move |to| Move::drop(role, to))
        });
        castlings.chain(drops).find(|&mv| wanted(mv))
    }

    /// Where a piece can step or capture, en passant included.
    fn variant_reach(&self, role: Role, from: Square) -> Bitboard {
        let (us, mut reach) = (self.turn(), self.reach(role, from) & !self.ours);
        if role == Role::Pawn {
            let step = (from.bit() & self.horde_rank()).forward(us) & !self.occupied();
            reach |= step.forward(us) & !self.occupied();
            reach |= attacks::pawn(us, from) & self.skipped.into_iter().collect();
        }
        reach
    }
}
