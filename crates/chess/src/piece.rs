//! Colours and kinds of piece.

use std::ops::Not;

use super::Rank;

/// One of the two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Color {
    /// The side that moves first.
    White,
    /// The side that moves second.
    Black,
}

impl Color {
    /// Both sides, White first.
    pub const ALL: [Color; 2] = [Color::White, Color::Black];

    /// `white` for White and `black` for Black.
    #[inline]
    pub fn pick<T>(self, white: T, black: T) -> T {
        match self {
            Color::White => white,
            Color::Black => black,
        }
    }

    /// The name in lower case, as JSON has it.
    pub fn name(self) -> &'static str {
        self.pick("white", "black")
    }

    /// The rank that this side would call `rank`, counting from its own edge.
    #[inline]
    pub fn relative_rank(self, rank: Rank) -> Rank {
        Rank::ALL[rank as usize ^ (7 * self as usize)]
    }
}

impl Not for Color {
    type Output = Color;

    #[inline]
    fn not(self) -> Color {
        self.pick(Color::Black, Color::White)
    }
}

/// A kind of piece, whatever its colour.
// The values are the bits that the piece sets in a position's three planes. Bit 2 marks a slider,
// and on a slider bit 0 means diagonals and bit 1 ranks and files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// A pawn.
    Pawn = 0b001,
    /// A knight.
    Knight = 0b010,
    /// A king.
    King = 0b011,
    /// A bishop.
    Bishop = 0b101,
    /// A rook.
    Rook = 0b110,
    /// A queen.
    Queen = 0b111,
}

impl Role {
    /// Every role, from the pawn up to the king.
    pub const ALL: [Role; 6] =
        [Role::Pawn, Role::Knight, Role::Bishop, Role::Rook, Role::Queen, Role::King];

    pub(crate) const PROMOTIONS: [Role; 4] = [Role::Queen, Role::Rook, Role::Bishop, Role::Knight];

    #[inline]
    pub(super) fn from_bits(bits: u8) -> Option<Role> {
        use Role::*;
        const BY_BITS: [Option<Role>; 8] = [
            None,
            Some(Pawn),
            Some(Knight),
            Some(King),
            None,
            Some(Bishop),
            Some(Rook),
            Some(Queen),
        ];
        BY_BITS[usize::from(bits & 7)]
    }

    /// The English name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Role::Pawn => "pawn",
            Role::Knight => "knight",
            Role::Bishop => "bishop",
            Role::Rook => "rook",
            Role::Queen => "queen",
            Role::King => "king",
        }
    }

    /// The English capital letter, `P` for a pawn.
    pub fn letter(self) -> char {
        char::from(b" PNK BRQ"[self as usize])
    }

    /// The usual worth in pawns; the king has none.
    #[inline]
    pub fn worth(self) -> i32 {
        [0, 1, 3, 0, 0, 3, 5, 9][self as usize]
    }
}

/// A piece of one colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    /// Whose it is.
    pub color: Color,
    /// What it is.
    pub role: Role,
}

impl Piece {
    /// The letter in a FEN: a capital for White.
    pub fn letter(self) -> char {
        self.color.pick(self.role.letter(), self.role.letter().to_ascii_lowercase())
    }
}
