//! Where the variants depart from standard chess.
//!
//! A position carries its variant, and each rule of standard chess that a variant changes hands over
//! to this module after one test. The code here is plain rather than quick: it makes a move on a
//! copy, and then looks whether that broke a rule.

mod endings;
mod legality;
mod play;
mod setup;

#[cfg(test)]
mod tests;

pub(crate) use legality::VariantMoveError;

use crate::{Bitboard, Color, Pocket, Position, Variant};

impl Position {
    /// The rules that it is played by.
    #[inline]
    pub fn variant(&self) -> Variant {
        self.variant
    }

    /// Whether those are other than the rules of standard chess and Chess960.
    #[inline]
    pub fn is_variant(&self) -> bool {
        self.variant != Variant::Standard
    }

    /// What a side holds in Crazyhouse. In any other game it is empty.
    #[inline]
    pub fn pocket(&self, color: Color) -> Pocket {
        self.pockets[color as usize]
    }

    /// The pieces that were pawns, and go into a pocket as pawns. Only Crazyhouse keeps track.
    pub fn promoted(&self) -> Bitboard {
        self.promoted
    }

    /// How many checks a side has given in Three-check. In any other game it is 0.
    #[inline]
    pub fn checks_given(&self, color: Color) -> u8 {
        self.checks[color as usize]
    }

    /// What a variant adds to a key.
    #[inline(never)]
    pub(crate) fn variant_key(&self) -> u64 {
        let mix = |word: u64| {
            let word = (word ^ word >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            (word ^ word >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9)
        };
        let [white, black] = self.pockets.map(|pocket| u64::from(pocket.0));
        let small = u32::from_le_bytes([self.variant as u8, self.checks[0], self.checks[1], 0]);
        mix(mix(mix(small.into()) ^ white ^ black << 32) ^ self.promoted.0)
    }
}
