//! The key under which a book files a position.

use plycheck_chess::{Color, Position, Role, Wing};

use crate::numbers::NUMBERS;

const CASTLING: usize = 768;
const EN_PASSANT: usize = 772;
const WHITE_TO_MOVE: usize = 780;

/// The position's Polyglot key, or `None` in a variant. Unlike [`Position::key`], it counts an en
/// passant capture that a pin forbids.
pub fn polyglot_key(position: &Position) -> Option<u64> {
    if position.is_variant() {
        return None;
    }
    let mut key = position.turn().pick(NUMBERS[WHITE_TO_MOVE], 0);
    for side in Color::ALL {
        for (kind, role) in Role::ALL.into_iter().enumerate() {
            let numbers = &NUMBERS[64 * (2 * kind + side.pick(1, 0))..];
            position.pieces(side, role).for_each(|square| key ^= numbers[square.index()]);
        }
        for wing in Wing::ALL.into_iter().filter(|&it| position.castling_rook(side, it).is_some()) {
            key ^= NUMBERS[CASTLING + side.pick(0, 2) + wing.pick(0, 1)];
        }
    }
    let skipped = position.pseudo_legal_en_passant();
    Some(key ^ skipped.map_or(0, |square| NUMBERS[EN_PASSANT + square.file() as usize]))
}
