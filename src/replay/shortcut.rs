//! A cheap test for positions in which chasolver's fast search would find no proof.
//!
//! That search costs more than replaying the game, and a hundred times more where pawns look locked.
//! The reasoning here follows the stages of chasolver 3.0.0, and a test holds it against the solver.

use crate::chess::{Bitboard, Color, Position, Rank, Role, attacks};

/// Whether the fast search cannot prove that `side` is unable to mate.
pub(super) fn solver_is_sure_to_fail(position: &Position, side: Color) -> bool {
    let officers =
        position.all(Role::Knight) | position.all(Role::Rook) | position.all(Role::Queen);
    if pawns_may_be_locked(position, side) {
        // In check, or with many pawns and nothing else, it has further searches to try.
        let crowded = position.all(Role::Pawn).len() >= 10
            && (officers | position.all(Role::Bishop)).is_empty();
        if position.is_check() || crowded || !can_surround_king(position, side) {
            return false;
        }
    }
    has_lasting_line(position, side, if officers.has_any() { 4 } else { 15 })
}

/// After any forced moves, the solver's first stage succeeds only if every line runs out of moves
/// or of mating material within its depth. One line that lasts settles that.
fn has_lasting_line(position: &Position, side: Color, depth: u32) -> bool {
    let mut choices = 0;
    let mut next = position.find_move(Bitboard::ALL, Bitboard::ALL, |_| {
        choices += 1;
        choices == 2
    });
    let mut position = *position;
    for _ in 0..depth {
        let Some(mv) = next else { return false };
        position = position.after(mv);
        next = position.first_move();
    }
    let enough = position.all(Role::Pawn) | position.all(Role::Rook) | position.all(Role::Queen);
    next.is_some() && (enough & position.side(side)).has_any()
}

/// Whether the solver might try its analysis of blocked positions: both sides have pawns on the
/// same files, and enough of them stand head to head.
fn pawns_may_be_locked(position: &Position, side: Color) -> bool {
    let pawns = |color| position.pieces(color, Role::Pawn);
    let files = |color: Color| {
        let bits = (pawns(color) & !Bitboard::rank(color.rank(Rank::Seventh))).0;
        [32, 16, 8].into_iter().fold(bits, |bits, shift| bits | bits >> shift) as u8
    };
    files(Color::White) == files(Color::Black) && {
        let blocked = pawns(side).forward(side) & (pawns(!side) | position.king(!side).bit());
        blocked.len() >= (position.all(Role::Pawn).len() / 2).saturating_sub(2).max(1)
    }
}

/// That analysis works out every square that each piece might ever reach, and gives up if `side`
/// might attack a square of the other king and all around it. Letting pieces wander over empty
/// squares only finds fewer squares than it does, so if these are enough, it gives up.
fn can_surround_king(position: &Position, side: Color) -> bool {
    // With a single piece beside the king, the analysis has rules of its own.
    if position.side(side).len() <= 2 {
        return false;
    }
    let empty = !position.occupied();
    let mut attacked = Bitboard::EMPTY;
    for role in [Role::Knight, Role::Bishop, Role::Rook, Role::Queen] {
        let mobile =
            position.pieces(side, role).filter(|from| (step(role, from.bit()) & empty).has_any());
        attacked |= step(role, wander(role, mobile.collect(), empty));
    }
    let region = king_region(position, !side);
    let surrounds =
        |attacked: Bitboard| (region & attacked & !step(Role::King, !attacked)).has_any();
    if surrounds(attacked) {
        return true;
    }
    // A pawn gets through if all that stands on its file can be taken, and may then be anywhere.
    let takeable = position.side(!side)
        & !position.all(Role::King)
        & (attacked | step(Role::King, king_region(position, side)) & !guarded(position, !side));
    let gets_through = position.pieces(side, Role::Pawn).any(|pawn| {
        let ahead = pawn.bit().forward(side);
        let path = ahead | attacks::beyond(pawn, ahead.lowest());
        (path & !empty & !takeable).is_empty()
    });
    let anywhere = empty.flat_map(|square| attacks::pawn(side, square));
    gets_through && surrounds(attacked | anywhere.collect())
}

fn king_region(position: &Position, side: Color) -> Bitboard {
    wander(Role::King, position.king(side).bit(), !position.occupied() & !guarded(position, !side))
}

/// The squares that `side` attacks, its bishops seeing through each other.
fn guarded(position: &Position, side: Color) -> Bitboard {
    let blockers = position.occupied() & !position.pieces(side, Role::Bishop);
    let of_role =
        |role| position.pieces(side, role).map(move |from| attacks::of(role, side, from, blockers));
    Role::ALL.into_iter().flat_map(of_role).fold(Bitboard::EMPTY, |all, some| all | some)
}

/// All that pieces can reach from `start` by single steps over `open` squares.
fn wander(role: Role, start: Bitboard, open: Bitboard) -> Bitboard {
    let (mut reached, mut frontier) = (start, start);
    while frontier.has_any() {
        frontier = step(role, frontier) & open & !reached;
        reached |= frontier;
    }
    reached
}

/// One step of a piece other than a pawn, from each square of a set.
fn step(role: Role, from: Bitboard) -> Bitboard {
    const NOT_A: u64 = !0x0101_0101_0101_0101;
    let left = |set: u64| (set & NOT_A) >> 1;
    let right = |set: u64| (set << 1) & NOT_A;
    let vertical = |set: u64, ranks: u32| set << (8 * ranks) | set >> (8 * ranks);
    let beside = left(from.0) | right(from.0);
    Bitboard(match role {
        Role::Knight => {
            vertical(beside, 2) | vertical(left(left(from.0)) | right(right(from.0)), 1)
        }
        Role::Bishop => vertical(beside, 1),
        Role::Rook => beside | vertical(from.0, 1),
        _ => beside | vertical(beside | from.0, 1),
    })
}
