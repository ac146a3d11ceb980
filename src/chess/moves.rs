//! A move that belongs to a position.

use super::{Role, Square, Wing};

const PROMOTION: u8 = 0b111;
const CAPTURE: u8 = 1 << 3;
const EN_PASSANT: u8 = 1 << 4;
const CASTLING: u8 = 1 << 5;
const PASS: u8 = 1 << 6;

/// A move, as a [`Position`](super::Position) generated or accepted it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C, align(4))]
pub struct Move {
    from: Square,
    /// For castling, the rook's square: that is unambiguous in Chess960 too.
    target: Square,
    role: Role,
    flags: u8,
}

impl Move {
    /// The null move with which annotators show a threat.
    pub(crate) const PASS: Move = Move {
        from: Square::from_index(0),
        target: Square::from_index(0),
        role: Role::King,
        flags: PASS,
    };

    #[inline]
    pub(crate) fn plain(role: Role, from: Square, to: Square, captures: bool) -> Move {
        Move { from, target: to, role, flags: CAPTURE * u8::from(captures) }
    }

    pub(crate) fn en_passant(from: Square, to: Square) -> Move {
        Move { from, target: to, role: Role::Pawn, flags: CAPTURE | EN_PASSANT }
    }

    pub(crate) fn castling(king: Square, rook: Square) -> Move {
        Move { from: king, target: rook, role: Role::King, flags: CASTLING }
    }

    #[inline]
    pub(crate) fn promoting(self, role: Role) -> Move {
        Move { flags: self.flags | role as u8, ..self }
    }

    /// The square that the piece leaves; in castling, the king's.
    #[inline]
    pub fn from(self) -> Square {
        self.from
    }

    /// The square where the piece lands; in castling, the king's.
    #[inline]
    pub fn to(self) -> Square {
        match self.wing() {
            Some(wing) => Square::new(wing.king_file(), self.from.rank()),
            None => self.target,
        }
    }

    /// The piece that moves.
    #[inline]
    pub fn role(self) -> Role {
        self.role
    }

    /// What the pawn becomes, if it promotes.
    #[inline]
    pub fn promotion(self) -> Option<Role> {
        Role::from_bits(self.flags & PROMOTION)
    }

    /// Whether it takes a piece, en passant included.
    #[inline]
    pub fn is_capture(self) -> bool {
        self.flags & CAPTURE != 0
    }

    /// Whether it is castling.
    #[inline]
    pub fn is_castling(self) -> bool {
        self.flags & CASTLING != 0
    }

    /// Whether it captures en passant.
    #[inline]
    pub fn is_en_passant(self) -> bool {
        self.flags & EN_PASSANT != 0
    }

    /// Whether it is a null move (`--`), whose squares and role mean nothing.
    #[inline]
    pub fn is_null(self) -> bool {
        self.flags & PASS != 0
    }

    /// Like [`Move::to`], but the rook's square in castling.
    #[inline]
    pub(crate) fn target(self) -> Square {
        self.target
    }

    #[inline]
    pub(crate) fn wing(self) -> Option<Wing> {
        self.is_castling().then(|| Wing::of(self.from, self.target))
    }

    /// Whether more happens than one piece going from one square to another.
    #[inline]
    pub(super) fn is_special(self) -> bool {
        self.flags & !CAPTURE != 0
    }

    /// Whether it restarts the fifty-move count.
    #[inline]
    pub(crate) fn resets_clock(self) -> bool {
        (self.role == Role::Pawn) | self.is_capture()
    }
}
