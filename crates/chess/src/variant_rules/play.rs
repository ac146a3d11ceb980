//! What a move does in a variant.

use crate::{Bitboard, Color, Move, Position, Rank, Role, Variant, attacks};

impl Position {
    /// The position after a move that its piece can make, legal or not.
    #[inline(never)]
    pub(crate) fn variant_after(&self, mv: Move) -> Position {
        let (mut next, mover) = (*self, self.turn());
        next.move_pieces(mv);
        if self.variant == Variant::Atomic && mv.is_capture() {
            next.explode(self.blast(mv));
        }
        // No rule reads the clock in Crazyhouse, and python-chess lets it run on at any drop.
        next = next.with_turn_passed(mv.resets_clock() && !mv.is_drop());
        let kings = next.by_role(Role::King);
        (next.our_king, next.their_king) =
            ((kings & next.ours).lowest(), (kings & next.theirs).lowest());
        // A double step from the first rank, as in Horde, cannot be taken en passant.
        if mv.role() == Role::Pawn && mv.from().rank() == mover.relative_rank(Rank::Second) {
            next.note_double_step(mv.from(), mv.target());
        }
        next.in_check = next.checkers().has_any();
        next.update_holdings(self, mv);
        next
    }

    /// The pieces that a capture blows up in Atomic, with the square where it takes place.
    #[inline]
    pub(crate) fn blast(&self, mv: Move) -> Bitboard {
        let around = attacks::on_empty_board(Role::King, mv.target());
        around & self.occupied() & !self.by_role(Role::Pawn) | mv.target().bit()
    }

    fn explode(&mut self, blast: Bitboard) {
        for color in Color::ALL {
            if (self.pieces(color, Role::King) & blast).has_any() {
                self.castling &= !self.by_color(color);
            }
        }
        self.clear(blast);
    }

    /// Sets the pockets, the promoted pieces and the checks to what `mv` makes of those in `before`.
    #[inline]
    pub(crate) fn update_holdings(&mut self, before: &Position, mv: Move) {
        let mover = before.turn() as usize;
        if self.variant == Variant::ThreeCheck {
            self.checks = before.checks;
            self.checks[mover] = self.checks[mover].saturating_add(self.in_check.into());
        } else if self.variant == Variant::Crazyhouse {
            (self.pockets, self.promoted) = (before.pockets, before.promoted);
            let (from, to, pocket) = (mv.from(), mv.target(), &mut self.pockets[mover]);
            if mv.is_drop() {
                *pocket = pocket.without(mv.role());
            } else if mv.is_capture() {
                let taken = before.role_at(to).filter(|_| !before.promoted.contains(to));
                *pocket = pocket.with(taken.unwrap_or(Role::Pawn));
            }
            if !mv.is_null() {
                let is_promoted = before.promoted.contains(from) || mv.promotion().is_some();
                self.promoted &= !(from.bit() | to.bit());
                self.promoted |= to.bit() & Bitboard::all_if(is_promoted);
            }
        }
    }
}
