//! What a move does to a position.

use std::hint::{cold_path, select_unpredictable};

use super::position::plane_mask;
use super::{Bitboard, Move, Position, Role, Square, attacks};

impl Position {
    /// The position after a move that obeys its piece's way of moving.
    #[inline]
    pub(crate) fn after(&self, mv: Move) -> Position {
        let mut next = *self;
        if mv.is_special() {
            self.write_special(mv, &mut next);
        } else {
            self.write_plain(mv.role(), mv.from(), mv.target(), mv.is_capture(), &mut next);
        }
        next
    }

    /// Writes the position after one piece has gone from one square to another. Writing in place
    /// spares the replay a copy that would stall on the stores just made.
    #[inline(always)]
    pub(crate) fn write_plain(
        &self,
        role: Role,
        from: Square,
        to: Square,
        captures: bool,
        next: &mut Position,
    ) {
        let mut moved = *self;
        moved.clear(from.bit() | to.bit());
        moved.put(role, to);
        *next = moved.handed_over((role == Role::Pawn) | captures);

        let aims = attacks::approaches(role, self.turn, self.their_king, true) & to.bit();
        let in_the_way = attacks::between(self.their_king, to) & moved.occupied();
        next.in_check = aims.has_any() & in_the_way.is_empty();
        if self.may_shield(from, self.their_king, self.ours) {
            cold_path();
            next.in_check = next.checkers().has_any();
        }
        if (attacks::double_step_captors(role, from, to) & self.theirs).has_any() {
            cold_path();
            next.note_double_step(from, to);
        }
    }

    #[inline(never)]
    fn note_double_step(&mut self, from: Square, to: Square) {
        let captors =
            attacks::double_step_captors(Role::Pawn, from, to) & self.ours & self.all(Role::Pawn);
        self.skipped = attacks::between(from, to).first().filter(|_| captors.has_any());
    }

    #[inline(never)]
    fn write_special(&self, mv: Move, next: &mut Position) {
        let (from, target, mut moved) = (mv.from(), mv.target(), *self);
        if !mv.is_null() {
            moved.clear(from.bit() | target.bit());
            moved.put(mv.promotion().unwrap_or(mv.role()), mv.to());
        }
        if let Some(wing) = mv.wing() {
            moved.put(Role::Rook, Square::new(wing.rook_file(), from.rank()));
        } else if mv.is_en_passant() {
            moved.clear(Square::new(target.file(), from.rank()).bit());
        }
        *next = moved.handed_over(mv.resets_clock());
        next.in_check = next.checkers().has_any();
    }

    /// Whether a plain move from `from` might leave the mover in check. Most cannot: the king was
    /// safe, stays put, and is not uncovered.
    #[inline(always)]
    pub(crate) fn risks_king(&self, from: Square) -> bool {
        self.in_check | (from == self.our_king) | self.may_shield(from, self.our_king, self.theirs)
    }

    /// Whether the piece on `square` is the first on a line from `king` that holds a slider of
    /// `attackers` further on.
    #[inline(always)]
    fn may_shield(&self, square: Square, king: Square, attackers: Bitboard) -> bool {
        let behind = attacks::beyond(king, square) & attackers & self.planes[2];
        let before = attacks::between(king, square) & self.occupied();
        (behind & Bitboard::all_if(before.is_empty())).has_any()
    }

    /// Passes the turn, once the pieces have moved.
    #[inline(always)]
    fn handed_over(self, resets_clock: bool) -> Position {
        Position {
            ours: self.theirs,
            theirs: self.ours,
            our_king: self.their_king,
            their_king: self.our_king,
            halfmove_clock: select_unpredictable(resets_clock, 0, self.halfmove_clock + 1),
            move_number: self.move_number + self.turn as u32,
            skipped: None,
            turn: !self.turn,
            ..self
        }
    }

    #[inline(always)]
    fn clear(&mut self, squares: Bitboard) {
        for board in &mut self.planes {
            *board &= !squares;
        }
        self.ours &= !squares;
        self.theirs &= !squares;
        self.castling &= !squares;
    }

    /// Puts a piece of the side to move on an empty square.
    #[inline(always)]
    fn put(&mut self, role: Role, square: Square) {
        for (plane, board) in self.planes.iter_mut().enumerate() {
            *board |= square.bit() & plane_mask(role, plane);
        }
        self.castling =
            select_unpredictable(role == Role::King, self.castling & self.theirs, self.castling);
        self.our_king = select_unpredictable(role == Role::King, square, self.our_king);
        self.ours |= square.bit();
    }
}
