//! Proves short forced mates.

use plycheck_chess::{Bitboard, Move, Position, Rank, Role, attacks};

/// The longest mate that is searched for in games, in moves.
pub const LONGEST_MATE: u8 = 3;

/// The fewest moves, up to `most`, in which the side to move forces mate.
pub fn shortest(position: &Position, most: u8) -> Option<u8> {
    (1..=most).find(|&moves| key_move(position, moves).is_some())
}

/// A move that mates in at most `moves`, itself included.
pub fn key_move(position: &Position, moves: u8) -> Option<Move> {
    let mates = |mv| forces_mate(position, mv, moves);
    match moves {
        0 => None,
        1 => find_check(position, mates),
        _ => position.find_move(Bitboard::ALL, Bitboard::ALL, mates),
    }
}

/// Whether `mv` mates in at most `moves`, itself included.
pub fn forces_mate(position: &Position, mv: Move, moves: u8) -> bool {
    let after = position.after(mv);
    match moves {
        0 => false,
        1 => after.is_checkmate(),
        _ => !has_escape(&after, moves - 1) && !after.is_stalemate(),
    }
}

/// A defence after which there is no mate in `moves`.
pub fn escape(position: &Position, moves: u8) -> Option<Move> {
    find_defence(position, |mv| key_move(&position.after(mv), moves).is_none())
}

/// The defence that lasts longest against a mate in `moves`.
pub fn longest_defence(position: &Position, moves: u8) -> Option<Move> {
    (1..moves).rev().find_map(|fewer| escape(position, fewer)).or_else(|| position.any_legal_move())
}

/// The moves of a mate in `moves` against the longest defence.
pub fn line(position: &Position, moves: u8) -> Vec<Move> {
    let (mut position, mut line) = (*position, Vec::new());
    for left in (1..=moves).rev() {
        let Some(attack) = key_move(&position, left) else { break };
        position = position.after(attack);
        line.push(attack);
        let Some(defence) = longest_defence(&position, left - 1) else { break };
        position = position.after(defence);
        line.push(defence);
    }
    line
}

/// Whether there is an [`escape`]. After a check the attacker has few moves, so checks come first.
fn has_escape(position: &Position, moves: u8) -> bool {
    let holds = |mv| key_move(&position.after(mv), moves).is_none();
    let is_new_and_holds = |mv| !position.after(mv).is_check() && holds(mv);
    match moves {
        ..=1 => find_defence(position, holds).is_some(),
        _ => find_check(position, holds)
            .or_else(|| find_defence(position, is_new_and_holds))
            .is_some(),
    }
}

/// The first reply that `holds`. A capture is the likeliest.
pub(crate) fn find_defence(
    position: &Position,
    mut holds: impl FnMut(Move) -> bool,
) -> Option<Move> {
    let captures = position.theirs();
    let capture = position.find_move(Bitboard::ALL, captures, &mut holds);
    capture.or_else(|| position.find_move(Bitboard::ALL, !captures, holds))
}

/// The first check that `wanted` accepts, found without playing most of the other moves.
pub(crate) fn find_check(
    position: &Position,
    mut wanted: impl FnMut(Move) -> bool,
) -> Option<Move> {
    let (us, occupied) = (position.turn(), position.occupied());
    let king = position.king(!us);
    let [pawn, knight, bishop, rook] = [Role::Pawn, Role::Knight, Role::Bishop, Role::Rook]
        .map(|role| attacks::of(role, !us, king, occupied));
    let checks_from = |role| match role {
        Role::Pawn => pawn,
        Role::Knight => knight,
        Role::Bishop => bishop,
        Role::Rook => rook,
        Role::Queen => bishop | rook,
        Role::King => Bitboard::EMPTY,
    };
    // These may check from elsewhere: by discovery, promotion, en passant or castling.
    let mut special = position.pieces(us, Role::Pawn);
    if position.en_passant().is_none() {
        special &= Bitboard::rank(us.relative_rank(Rank::Seventh));
    }
    for slider in position.sliders_aimed_at(king) & position.ours() {
        let screen = attacks::between(king, slider) & occupied;
        special |= if screen.has_several() { Bitboard::EMPTY } else { screen };
    }
    if (position.castling_rooks() & position.ours()).has_any() {
        special |= position.king(us).bit();
    }
    let direct = position.find_move(!special, pawn | knight | bishop | rook, |mv| {
        checks_from(mv.role()).contains(mv.to()) && wanted(mv)
    });
    if direct.is_some() || (special & position.ours()).is_empty() {
        return direct;
    }
    position.find_move(special, Bitboard::ALL, |mv| position.after(mv).is_check() && wanted(mv))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_check_is_found_and_nothing_else() {
        let mut random = fastrand::Rng::with_seed(7);
        for game in 0..60 {
            let mut position = Position::chess960([518, 16 * game][game as usize % 2]).unwrap();
            for _ in 0..200 {
                let (all, mut found) = (position.legal_moves(), Vec::new());
                find_check(&position, |mv| {
                    found.push(mv);
                    false
                });
                let checks: Vec<_> =
                    all.iter().filter(|&&mv| position.after(mv).is_check()).collect();
                let is_same =
                    checks.len() == found.len() && checks.iter().all(|mv| found.contains(mv));
                assert!(is_same, "{}", position.fen());
                let Some(mv) = random.choice(all) else { break };
                position.advance(mv);
            }
        }
    }

    #[test]
    fn the_shortest_mate_is_found_however_quiet_its_moves() {
        let found = |fen: &str| shortest(&fen.parse().unwrap(), 3);
        assert_eq!(found("5rk1/5p1p/5Pp1/8/8/8/3Q4/6K1 w - - 0 1"), Some(2));
        assert_eq!(found("k7/8/2K5/8/8/8/8/7R w - - 0 1"), Some(2));
        assert_eq!(shortest(&Position::default(), 3), None);
    }
}
