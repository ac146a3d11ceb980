//! What a move does to a position.

use std::hint::{cold_path, select_unpredictable};

use super::position::plane_mask;
use super::{Bitboard, Color, Move, Position, Role, Square, attacks};

/// All that follows from a plain move's piece and target alone, whatever the position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PlainMove {
    /// The move, but from a1.
    mv: Move,
    pub role: Role,
    pub to: Square,
    pub captures: bool,
    /// The bits of the half-move clock that survive: all or none.
    clock_mask: i8,
    /// For each colour, what the piece attacks from there on an empty board.
    threats: [Bitboard; 2],
    /// Where a pawn could take it en passant, if it came by a double step.
    captors: Bitboard,
}

impl PlainMove {
    /// Stands in where a move is not plain.
    pub const NONE: PlainMove = PlainMove {
        mv: Move::NULL,
        role: Role::King,
        to: Square::from_index(0),
        captures: false,
        clock_mask: 0,
        threats: [Bitboard::EMPTY; 2],
        captors: Bitboard::EMPTY,
    };

    #[inline(always)]
    pub fn new(role: Role, to: Square, captures: bool) -> PlainMove {
        let mv = Move::plain(role, Square::from_index(0), to, captures);
        let steps = (role == Role::Pawn) & !captures;
        PlainMove {
            mv,
            role,
            to,
            captures,
            clock_mask: -i8::from((role != Role::Pawn) & !captures),
            threats: Color::ALL.map(|color| attacks::threats(role, color, to)),
            captors: attacks::double_step_captors(to) & Bitboard::all_if(steps),
        }
    }

    #[inline(always)]
    pub fn coming_from(&self, from: Square) -> Move {
        self.mv.leaving(from)
    }
}

impl Position {
    /// Like [`Position::play`] without its test, for a move that is known to be legal or for
    /// [`Move::NULL`] out of check. After any other move the position is meaningless.
    #[inline]
    pub fn after(&self, mv: Move) -> Position {
        let mut next = *self;
        next.advance(mv);
        next
    }

    /// Like [`Position::after`], in place.
    pub fn advance(&mut self, mv: Move) {
        if self.is_variant() {
            *self = self.variant_after(mv);
        } else if mv.is_special() {
            self.advance_specially(mv);
        } else {
            let (before, plain_move) =
                (*self, PlainMove::new(mv.role(), mv.target(), mv.is_capture()));
            before.make_plain_move(mv.from(), &plain_move, self);
        }
    }

    /// Writes the position after one piece has gone from one square to another over `next`, which
    /// is of the same game. Writing each field spares the replay a copy, which would stall on the
    /// stores of the move before.
    #[inline(always)]
    pub(crate) fn make_plain_move(
        &self,
        from: Square,
        plain_move: &PlainMove,
        next: &mut Position,
    ) {
        let (role, to, mover) = (plain_move.role, plain_move.to, self.turn());
        let touched = from.bit() | to.bit();
        for (plane, board) in next.planes.iter_mut().enumerate() {
            *board = self.planes[plane] & !touched | to.bit() & plane_mask(role, plane);
        }
        next.castling = self.castling & !touched;
        (next.ours, next.theirs) = (self.theirs & !touched, self.ours ^ touched);
        next.halfmove_clock = (self.halfmove_clock + 1) & plain_move.clock_mask as u32;
        next.half_moves = self.half_moves + 1;
        (next.our_king, next.their_king) = (self.their_king, self.our_king);
        next.skipped = None;

        let aims = plain_move.threats[mover as usize].contains(next.our_king);
        let in_the_way = attacks::between_king_and(next.our_king, to) & next.occupied();
        next.in_check = aims & in_the_way.is_empty();
        if role == Role::King {
            cold_path();
            next.their_king = to;
            next.castling &= next.ours;
        }
        if next.shields(from, next.our_king, next.theirs) {
            next.in_check = next.checkers().has_any();
        }
        // Only pawns and bishops are missing from the middle plane.
        if (plain_move.captors & next.ours & !next.planes[1]).has_any() {
            cold_path();
            next.note_double_step(from, to);
        }
    }

    #[inline(never)]
    pub(super) fn note_double_step(&mut self, from: Square, to: Square) {
        let captors = attacks::double_step_captors(to) & self.ours & self.by_role(Role::Pawn);
        self.skipped = attacks::between(from, to).first().filter(|_| captors.has_any());
    }

    #[inline(never)]
    fn advance_specially(&mut self, mv: Move) {
        self.move_pieces(mv);
        *self = self.with_turn_passed(mv.resets_clock());
        self.in_check = self.checkers().has_any();
    }

    /// Changes the board and the castling rights by any move, and nothing else.
    #[inline(always)]
    pub(super) fn move_pieces(&mut self, mv: Move) {
        let (from, target) = (mv.from(), mv.target());
        if !mv.is_null() {
            self.clear(from.bit() | target.bit());
            self.put(mv.promotion().unwrap_or(mv.role()), mv.to());
        }
        if let Some(wing) = mv.wing() {
            self.put(Role::Rook, Square::new(wing.rook_file(), from.rank()));
        } else if mv.is_en_passant() {
            self.clear(Square::new(target.file(), from.rank()).bit());
        }
    }

    /// Whether a plain move from `from` might leave the mover in check. Most cannot: the king was
    /// safe, stays put, and is not uncovered.
    #[inline(always)]
    pub(crate) fn risks_king(&self, from: Square) -> bool {
        (self.in_check | (from == self.our_king)) || self.shields(from, self.our_king, self.theirs)
    }

    /// Whether the plain move just made from `from` has left the mover in check.
    #[inline(always)]
    pub(crate) fn mover_is_exposed(&self, from: Square, was_at_risk: bool) -> bool {
        (was_at_risk || self.shields(from, self.their_king, self.ours))
            && self.checkers_of_mover().has_any()
    }

    /// Whether the piece on `square` is the first on a line from `king` along which a slider of
    /// `attackers` aims from further on.
    #[inline(always)]
    fn shields(&self, square: Square, king: Square, attackers: Bitboard) -> bool {
        let behind = attacks::beyond(king, square) & attackers & self.planes[2];
        if behind.is_empty() {
            return false;
        }
        cold_path();
        let before = attacks::between_king_and(king, square) & self.occupied();
        (behind & self.sliders_aimed_at(king) & Bitboard::all_if(before.is_empty())).has_any()
    }

    /// Passes the turn, once the pieces have moved.
    #[inline(always)]
    pub(super) fn with_turn_passed(self, resets_clock: bool) -> Position {
        Position {
            ours: self.theirs,
            theirs: self.ours,
            our_king: self.their_king,
            their_king: self.our_king,
            halfmove_clock: select_unpredictable(resets_clock, 0, self.halfmove_clock + 1),
            half_moves: self.half_moves + 1,
            skipped: None,

            ..self
        }
    }

    #[inline(always)]
    pub(super) fn clear(&mut self, squares: Bitboard) {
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
