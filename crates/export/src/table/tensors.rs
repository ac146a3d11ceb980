//! A position as bytes, for a learner.

use plycheck_chess::{Bitboard, Move, Position, Role, Square};

/// The column `board`: from a1 to h8, 0 for an empty square, 1 to 6 for `PNBRQK`, 7 to 12 for `pnbrqk`.
pub(super) const BOARD_BYTES: usize = 64;
pub(super) const LEGAL_BYTES: usize = 64 * 64 / 8;

/// The column `legal`: bit 64 × from + to is set for each legal move, lowest bit first. The squares
/// are those of UCI, and a drop comes from the square on which it lands.
pub fn legal_mask(position: &Position) -> [u8; LEGAL_BYTES] {
    let mut mask = [0; LEGAL_BYTES];
    position.for_each_move(Bitboard::ALL, |mv| {
        let to = if position.is_chess960() { mv.target() } else { mv.to() };
        let bit = 64 * mv.from().index() + to.index();
        mask[bit / 8] |= 1 << (bit % 8);
    });
    mask
}

/// Changing a few squares takes a fraction of the time of reading all from a position.
#[inline]
pub(super) fn move_on_board(board: &mut [u8; BOARD_BYTES], mv: Move) {
    let (from, target) = (mv.from(), mv.target());
    let mut piece = std::mem::take(&mut board[from.index()]);
    if let Some(wing) = mv.wing() {
        let rook = std::mem::take(&mut board[target.index()]);
        board[Square::new(wing.rook_file(), from.rank()).index()] = rook;
    } else if mv.is_en_passant() {
        board[Square::new(target.file(), from.rank()).index()] = 0;
    } else if let Some(promoted) = mv.promotion() {
        // A side's codes follow the order of the roles, from the pawn's.
        piece += Role::ALL.iter().take_while(|&&role| role != promoted).count() as u8;
    }
    board[mv.to().index()] = piece;
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn a_legal_move_sets_the_bit_of_its_squares_in_uci() {
        let set_up =
            ["r3k3/1P6/8/3pP3/8/8/8/R3K2R w KQq d6 0 9", "4k3/8/8/8/8/8/8/1R3KR1 w GB - 0 9"];
        for position in set_up.map(|fen| fen.parse::<Position>().unwrap()) {
            let mask = legal_mask(&position);
            let bits = (0..4096_u32).filter(|&bit| mask[bit as usize / 8] >> (bit % 8) & 1 == 1);
            let squares =
                |bit| format!("{}{}", Square::from_index(bit / 64), Square::from_index(bit % 64));
            let uci = position.legal_moves().into_iter().map(|mv| position.uci(mv)[..4].to_owned());
            assert_eq!(BTreeSet::from_iter(bits.map(squares)), uci.collect());
        }
    }

    #[test]
    fn a_changed_board_is_the_positions() {
        let mut rng = fastrand::Rng::with_seed(5);
        let mut specials = [0; 3];
        for _ in 0..60 {
            let mut position = Position::chess960(rng.u16(..960)).unwrap();
            let mut board = position.board_codes();
            for _ in 0..150 {
                let legal = position.legal_moves();
                let rare = legal.iter().copied().find(|mv| mv.is_castling() || mv.is_en_passant());
                let Some(mv) = rare.or(rng.choice(legal.iter().copied())) else { break };
                let kinds = [mv.is_castling(), mv.is_en_passant(), mv.promotion().is_some()];
                specials.iter_mut().zip(kinds).for_each(|(sum, is)| *sum += u32::from(is));
                move_on_board(&mut board, mv);
                position.advance(mv);
                assert_eq!(board, position.board_codes(), "{}", position.fen());
            }
        }
        assert!(specials.iter().all(|&count| count > 5), "{specials:?}");
    }
}
