//! Kingside and queenside.

use super::{Color, File, Rank, Square};

/// The side of the king on which a rook stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wing {
    /// Towards the h-file.
    King,
    /// Towards the a-file.
    Queen,
}

impl Wing {
    /// Both wings, the kingside first.
    pub const ALL: [Wing; 2] = [Wing::King, Wing::Queen];

    /// The side of `king` on which `rook` stands.
    pub fn of(king: Square, rook: Square) -> Wing {
        if rook > king { Wing::King } else { Wing::Queen }
    }

    /// `kingside` or `queenside`, whichever this is.
    pub fn pick<T>(self, kingside: T, queenside: T) -> T {
        if self == Wing::King { kingside } else { queenside }
    }

    /// Where the king lands in castling.
    pub fn king_file(self) -> File {
        self.pick(File::G, File::C)
    }

    /// Where the rook lands in castling.
    pub fn rook_file(self) -> File {
        self.pick(File::F, File::D)
    }

    /// Where this wing's rook starts in standard chess.
    pub fn corner(self, color: Color) -> Square {
        Square::new(self.pick(File::H, File::A), color.relative_rank(Rank::First))
    }
}
