//! One entry of a book.

use plycheck_chess::{Move, Position, Role};

use crate::key::polyglot_key;

/// A move in a position, and its weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct WeightedMove {
    pub(crate) key: u64,
    pub(crate) code: u16,
    pub(crate) weight: u16,
}

/// A move as a book writes it. In castling the king takes its rook.
pub(crate) fn move_code(mv: Move) -> u16 {
    let promotion = Role::ALL.iter().position(|&role| Some(role) == mv.promotion()).unwrap_or(0);
    (mv.target().index() | mv.from().index() << 6 | promotion << 12) as u16
}

impl WeightedMove {
    /// The size of an entry in a file.
    pub const BYTES: usize = 16;

    /// `None` for a null move, and in a variant.
    pub fn new(position: &Position, mv: Move, weight: u16) -> Option<WeightedMove> {
        let key = polyglot_key(position).filter(|_| !mv.is_null())?;
        Some(WeightedMove { key, code: move_code(mv), weight })
    }

    /// The entry as a file has it.
    pub fn to_bytes(self) -> [u8; WeightedMove::BYTES] {
        let [key, code, weight] = [self.key.into(), self.code.into(), u128::from(self.weight)];
        (key << 64 | code << 48 | weight << 32).to_be_bytes()
    }

    /// The entry that a file has in these bytes.
    pub fn from_bytes(bytes: [u8; WeightedMove::BYTES]) -> WeightedMove {
        let bits = u128::from_be_bytes(bytes);
        let (key, code, weight) = ((bits >> 64) as u64, (bits >> 48) as u16, (bits >> 32) as u16);
        WeightedMove { key, code, weight }
    }
}
