//! Files, ranks and squares.

/// A column of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[expect(missing_docs, reason = "each variant is its own letter")]
pub enum File {
    A,
    B,
    C,
    D,
    E,
    F,
    G,
    H,
}

impl File {
    /// The files from a to h.
    pub const ALL: [File; 8] =
        [File::A, File::B, File::C, File::D, File::E, File::F, File::G, File::H];

    /// The letter, `a` to `h`.
    pub fn letter(self) -> char {
        char::from(b'a' + self as u8)
    }

    /// How many files apart the two are.
    pub fn distance(self, other: File) -> u8 {
        (self as u8).abs_diff(other as u8)
    }
}

/// A row of the board, counted from White's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[expect(missing_docs, reason = "each variant is its own number")]
pub enum Rank {
    First,
    Second,
    Third,
    Fourth,
    Fifth,
    Sixth,
    Seventh,
    Eighth,
}

impl Rank {
    /// The ranks from 1 to 8.
    pub const ALL: [Rank; 8] = {
        use Rank::*;
        [First, Second, Third, Fourth, Fifth, Sixth, Seventh, Eighth]
    };

    /// The digit, `1` to `8`.
    pub fn digit(self) -> char {
        char::from(b'1' + self as u8)
    }

    /// How many ranks apart the two are.
    pub fn distance(self, other: Rank) -> u8 {
        (self as u8).abs_diff(other as u8)
    }
}

/// One of the 64 squares. It prints and parses as `e4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Square(u8);

impl Square {
    /// The square where `file` and `rank` cross.
    #[inline]
    pub const fn new(file: File, rank: Rank) -> Square {
        Square(rank as u8 * 8 + file as u8)
    }

    /// Its file.
    #[inline]
    pub fn file(self) -> File {
        File::ALL[self.index() % 8]
    }

    /// Its rank.
    #[inline]
    pub fn rank(self) -> Rank {
        Rank::ALL[self.index() / 8]
    }

    /// Whether it is one of the light squares.
    pub fn is_light(self) -> bool {
        (self.file() as u8 + self.rank() as u8) % 2 == 1
    }

    /// a1 is 0 and h8 is 63; higher bits are dropped.
    #[inline]
    pub const fn from_index(index: u32) -> Square {
        Square((index & 63) as u8)
    }

    /// Its number, from 0 for a1 and 1 for b1 to 63 for h8.
    // The mask lets the compiler drop the bounds check of every table look-up.
    #[inline]
    pub const fn index(self) -> usize {
        (self.0 & 63) as usize
    }

    /// How many king moves lie between the two.
    pub fn distance(self, other: Square) -> u8 {
        self.file().distance(other.file()).max(self.rank().distance(other.rank()))
    }
}
