//! A move that belongs to a position.

use std::fmt;
use std::num::NonZeroU32;

use super::{Role, Square, Wing};

// One byte each, from the lowest: the square left, the target, the role and these flags. For
// castling the target is the rook's square, which is unambiguous in Chess960 too.
const PROMOTION: u8 = 0b111;
const CAPTURE: u8 = 1 << 3;
const EN_PASSANT: u8 = 1 << 4;
const CASTLING: u8 = 1 << 5;
const PASS: u8 = 1 << 6;
const DROP: u8 = 1 << 7;

/// A move, as a [`Position`](super::Position) generated or accepted it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(NonZeroU32);

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Move")
            .field("from", &self.from())
            .field("target", &self.target())
            .field("role", &self.role())
            .field("flags", &self.flags())
            .finish()
    }
}

impl Move {
    /// The null move with which annotators show a threat.
    pub const NULL: Move =
        Move::new(Role::King, Square::from_index(0), Square::from_index(0), PASS);

    #[inline(always)]
    const fn new(role: Role, from: Square, target: Square, flags: u8) -> Move {
        let bits = from.index() as u32
            | (target.index() as u32) << 8
            | (role as u32) << 16
            | (flags as u32) << 24;
        Move(NonZeroU32::new(bits).expect("no role is zero"))
    }

    #[inline(always)]
    fn flags(self) -> u8 {
        (self.0.get() >> 24) as u8
    }

    /// One piece's move, which may capture but does not promote.
    #[inline]
    pub(crate) fn plain(role: Role, from: Square, to: Square, captures: bool) -> Move {
        Move::new(role, from, to, CAPTURE * u8::from(captures))
    }

    /// A capture en passant, onto the square that the other pawn skipped.
    pub(crate) fn en_passant(from: Square, to: Square) -> Move {
        Move::new(Role::Pawn, from, to, CAPTURE | EN_PASSANT)
    }

    /// Castling, given by the squares that king and rook leave.
    pub(crate) fn castling(king: Square, rook: Square) -> Move {
        Move::new(Role::King, king, rook, CASTLING)
    }

    /// A piece from the pocket, put on `to`.
    pub(crate) fn drop(role: Role, to: Square) -> Move {
        Move::new(role, to, to, DROP)
    }

    #[inline]
    pub(crate) fn promoting(self, role: Role) -> Move {
        Move(self.0 | (role as u32) << 24)
    }

    /// The same move from another square, if this one is from a1.
    #[inline(always)]
    pub(super) fn leaving(self, from: Square) -> Move {
        Move(self.0 | from.index() as u32)
    }

    /// The square that the piece leaves; in castling, the king's; in a drop, where it lands.
    #[inline]
    pub fn from(self) -> Square {
        Square::from_index(self.0.get())
    }

    /// The square where the piece lands; in castling, the king's.
    #[inline]
    pub fn to(self) -> Square {
        match self.wing() {
            Some(wing) => Square::new(wing.king_file(), self.from().rank()),
            None => self.target(),
        }
    }

    /// The piece that moves.
    #[inline]
    pub fn role(self) -> Role {
        Role::from_bits((self.0.get() >> 16) as u8).unwrap_or(Role::King)
    }

    /// What the pawn becomes, if it promotes.
    #[inline]
    pub fn promotion(self) -> Option<Role> {
        Role::from_bits(self.flags() & PROMOTION)
    }

    /// Whether it takes a piece, en passant included.
    #[inline]
    pub fn is_capture(self) -> bool {
        self.flags() & CAPTURE != 0
    }

    /// Whether it is castling.
    #[inline]
    pub fn is_castling(self) -> bool {
        self.flags() & CASTLING != 0
    }

    /// Whether it captures en passant.
    #[inline]
    pub fn is_en_passant(self) -> bool {
        self.flags() & EN_PASSANT != 0
    }

    /// Whether it puts a piece from the pocket on the board, as in Crazyhouse.
    #[inline]
    pub fn is_drop(self) -> bool {
        self.flags() & DROP != 0
    }

    /// Whether it is a null move (`--`), whose squares and role mean nothing.
    #[inline]
    pub fn is_null(self) -> bool {
        self.flags() & PASS != 0
    }

    /// Like [`Move::to`], but the rook's square in castling.
    #[inline]
    pub fn target(self) -> Square {
        Square::from_index(self.0.get() >> 8)
    }

    /// The wing, if it is castling.
    #[inline]
    pub fn wing(self) -> Option<Wing> {
        self.is_castling().then(|| Wing::of(self.from(), self.target()))
    }

    /// Whether more happens than one piece going from one square to another.
    #[inline]
    pub fn is_special(self) -> bool {
        self.flags() & !CAPTURE != 0
    }

    /// Whether it restarts the fifty-move count.
    #[inline]
    pub fn resets_clock(self) -> bool {
        ((self.0.get() >> 16) as u8 == Role::Pawn as u8) | self.is_capture()
    }

    /// The squares and any promoted or dropped piece in 15 bits, which name the move in its position. Opening
    /// databases store this, so it is part of their file format.
    #[inline]
    pub fn code(self) -> u16 {
        let promotion =
            u16::from(if self.is_drop() { self.role() as u8 } else { self.flags() & PROMOTION });
        self.from().index() as u16 | (self.target().index() as u16) << 6 | promotion << 12
    }
}
