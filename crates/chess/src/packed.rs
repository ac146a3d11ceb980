//! A move in 16 bits that need no position to be read. Databases store these, so the layout is part
//! of their file format.
//!
//! From the lowest: six bits for the square left, six for the target, three for the role and one
//! for a capture. The four values of the last two fields that name no role mark the special moves.

use super::{Bitboard, Move, PlainMove, Position, Rank, Role, Square};

const CAPTURE: u16 = 0b1000;
/// A drop has its role in the place of the square left, where a null move has 0.
const PASS_OR_DROP: u16 = 0b0000;
const CASTLING: u16 = 0b0100;
const EN_PASSANT: u16 = 0b1000;
/// The rank that the pawn leaves follows from the target, so the new role takes its place.
const PROMOTION: u16 = 0b1100;

/// The 16 bits of a move.
pub fn pack(mv: Move) -> u16 {
    let from = mv.from().index() as u16;
    let (from, kind) = match mv.promotion() {
        Some(role) => ((from % 8) | ((role as u16) << 3), PROMOTION),
        None if mv.is_null() => (from, PASS_OR_DROP),
        None if mv.is_drop() => (mv.role() as u16, PASS_OR_DROP),
        None if mv.is_castling() => (from, CASTLING),
        None if mv.is_en_passant() => (from, EN_PASSANT),
        None => (from, mv.role() as u16 | (CAPTURE * u16::from(mv.is_capture()))),
    };
    from | (mv.target().index() as u16) << 6 | kind << 12
}

/// The move that [`pack`] made these bits of.
#[inline(always)]
pub fn unpack(bits: u16) -> Move {
    let (from, target) = (Square::from_index(bits.into()), Square::from_index((bits >> 6).into()));
    let kind = bits >> 12;
    match Role::from_bits(kind as u8) {
        Some(role) => Move::plain(role, from, target, kind & CAPTURE != 0),
        None => unpack_special(kind, from, target),
    }
}

/// Plays the move that [`pack`] made these bits of, and returns it. It writes the next position
/// straight to where it is wanted, since a copy would stall on those writes.
#[inline(always)]
pub fn play(before: &Position, bits: u16, after: &mut Position) -> Move {
    let mv = unpack(bits);
    // `after` may still hold a position of another game.
    let is_standard = !(before.is_variant() | after.is_variant());
    match Role::from_bits((bits >> 12) as u8).filter(|_| is_standard) {
        Some(role) => {
            after.chess960 = before.chess960;
            before.make_plain_move(
                mv.from(),
                &PlainMove::new(role, mv.target(), mv.is_capture()),
                after,
            );
        }
        None => *after = before.after(mv),
    }
    mv
}

/// The squares on which a line's moves put pieces: for the side that moves first and then for the
/// other, in the order of [`Role::ALL`].
pub fn target_squares(moves: &[[u8; 2]]) -> [[Bitboard; 6]; 2] {
    let mut by_role = [[Bitboard::EMPTY; 8]; 2];
    for (ply, &bytes) in moves.iter().enumerate() {
        let (bits, own) = (u16::from_le_bytes(bytes), &mut by_role[ply % 2]);
        let role = usize::from(bits >> 12) % 8;
        own[role] |= Square::from_index((bits >> 6).into()).bit();
        // It is special, and has gone to a place that no role has.
        if role % 4 == 0 {
            let mv = unpack(bits);
            own[mv.promotion().unwrap_or(mv.role()) as usize] |= mv.to().bit();
            if let Some(wing) = mv.wing() {
                own[Role::Rook as usize] |= Square::new(wing.rook_file(), mv.from().rank()).bit();
            }
        }
    }
    by_role.map(|own| Role::ALL.map(|role| own[role as usize]))
}

#[cold]
fn unpack_special(kind: u16, from: Square, target: Square) -> Move {
    match kind {
        CASTLING => Move::castling(from, target),
        EN_PASSANT => Move::en_passant(from, target),
        PROMOTION => {
            let rank = if target.rank() == Rank::Eighth { Rank::Seventh } else { Rank::Second };
            let role = Role::from_bits(from.rank() as u8).unwrap_or(Role::Queen);
            let captures = from.file() != target.file();
            Move::plain(Role::Pawn, Square::new(from.file(), rank), target, captures)
                .promoting(role)
        }
        _ => {
            Role::from_bits(from.index() as u8).map_or(Move::NULL, |role| Move::drop(role, target))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_move_comes_back() {
        for fen in [
            "r3k2r/1P6/8/3pP3/8/2N2Q2/8/R1B1K2R w KQkq d6 0 1",
            "r3k2r/8/8/8/3pP3/8/1p6/R3K2R b KQkq e3 0 1",
            "1rk3r1/8/8/8/8/8/8/1RK3R1 w GBgb - 0 1",
            "4k3/1P6/8/8/8/8/8/4K3[QRBNP] w - - 0 1",
        ] {
            let position: Position = fen.parse().unwrap();
            for mv in position.legal_moves().into_iter().chain([Move::NULL]) {
                let mut after = Position::default();
                assert_eq!(
                    (play(&position, pack(mv), &mut after), after),
                    (mv, position.after(mv)),
                    "{fen}"
                );
                let [landed, _] = target_squares(&[pack(mv).to_le_bytes()]);
                for (role, squares) in Role::ALL.into_iter().zip(landed) {
                    let own = |position: &Position, side| position.pieces(side, role);
                    let new = own(&after, position.turn()) & !own(&position, position.turn());
                    assert!((new & !squares).is_empty(), "{mv:?} in {fen}");
                }
            }
        }
    }
}
