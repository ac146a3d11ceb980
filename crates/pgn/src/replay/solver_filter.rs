//! A cheap test for positions in which chasolver's fast search would find no proof.
//!
//! That search costs more than replaying the game, and a hundred times more where pawns look locked.
//! The reasoning here follows the stages of chasolver 3.0.0, and a test holds it against the solver.

use plycheck_chess::{Bitboard, Color, Move, Position, Rank, Role, Square, attacks, quick_move};

/// Whether the fast search cannot prove that `side` is unable to mate.
pub(super) fn solver_is_sure_to_fail(position: &Position, side: Color) -> bool {
    let Some((position, first)) = &after_forced_moves(position) else { return false };
    let officers = position.by_role(Role::Knight)
        | position.by_role(Role::Rook)
        | position.by_role(Role::Queen);
    let is_blocked = enough_pawns_are_blocked(position, side);
    if is_blocked && pawns_share_files(position) {
        // With pawns and bishops only, it has further searches to try.
        let pawns = position.by_role(Role::Pawn).len();
        let follows_checks = pawns >= 6 && position.is_check();
        let exhausts = pawns >= 10 && position.by_role(Role::Bishop).is_empty();
        let only_analyses = officers.has_any() || !(follows_checks || exhausts);
        let is_open = |later: Position| {
            only_analyses && can_surround_king(&later, side) || king_frees_a_pawn(&later, side)
        };
        if !opening_line(position, side).any(is_open) {
            return false;
        }
    }
    let depth = match officers.has_any() {
        true => 4,
        false if is_blocked => 15,
        false => 7,
    };
    has_lasting_line(position, *first, side, depth)
}

/// The first positions of a line in which the pawns clear the way for each other. What can be
/// reached from one of them can be reached from its start.
fn opening_line(start: &Position, side: Color) -> impl Iterator<Item = Position> {
    const PLIES: usize = 12;
    let next = move |position: &Position| {
        let mut best = None;
        position.for_each_move(Bitboard::ALL, |mv| {
            let is_pawns = mv.role() == Role::Pawn;
            let gains = mv.is_capture() && (is_pawns || position.turn() == side);
            let rank = (gains, is_pawns, !mv.is_capture());
            best = best.filter(|&(other, _)| other >= rank).or(Some((rank, mv)));
        });
        Some(position.after(best?.1))
    };
    std::iter::successors(Some(*start), next).take(PLIES).filter(Position::has_legal_move)
}

/// Whether both kings can step to and fro for ever, which is a line that lasts and needs no move to
/// be played. With the kings off the board, neither can uncover a check on the other.
fn kings_can_shuffle(position: &Position) -> bool {
    let others = position.occupied() & !position.by_role(Role::King);
    let second_square = |color: Color, barred: Bitboard| {
        let king = position.king(color);
        let is_safe = |&square: &Square| position.attackers(square, !color, others).is_empty();
        let mut steps = step(Role::King, king.bit()) & !others & !barred;
        is_safe(&king).then(|| steps.find(is_safe)).flatten()
    };
    second_square(Color::White, Bitboard::EMPTY).is_some_and(|white| {
        second_square(Color::Black, white.bit() | step(Role::King, white.bit())).is_some()
    })
}

/// Where the solver starts: the first position with a choice of moves, and one of them.
fn after_forced_moves(position: &Position) -> Option<(Position, Move)> {
    let mut position = *position;
    for _ in 0..4 {
        let first = position.any_legal_move()?;
        if quick_move(&position, !first.from().bit()).is_some()
            || position.find_move(Bitboard::ALL, Bitboard::ALL, |mv| mv != first).is_some()
        {
            return Some((position, first));
        }
        position.advance(first);
    }
    None
}

/// The solver's first stage succeeds only if every line runs out of moves or of mating material
/// within its depth. One line that lasts settles that.
fn has_lasting_line(position: &Position, first: Move, side: Color, depth: u32) -> bool {
    let (mut position, mut next) = (*position, Some(first));
    for ply in 0..depth {
        // A check is the usual reason why the kings cannot shuffle at once.
        let may_shuffle = ply < 2 && !position.is_check() && has_mating_material(&position, side);
        if may_shuffle && kings_can_shuffle(&position) {
            return true;
        }
        let Some(mv) = next else { return false };
        position.advance(mv);
        next = position.any_legal_move();
    }
    next.is_some() && has_mating_material(&position, side)
}

fn has_mating_material(position: &Position, side: Color) -> bool {
    let enough =
        position.by_role(Role::Pawn) | position.by_role(Role::Rook) | position.by_role(Role::Queen);
    (enough & position.by_color(side)).has_any()
}

/// The solver searches deeper only where enough pawns stand head to head.
fn enough_pawns_are_blocked(position: &Position, side: Color) -> bool {
    let pawns = |color| position.pieces(color, Role::Pawn);
    let blocked = pawns(side).forward(side) & (pawns(!side) | position.king(!side).bit());
    blocked.len() >= (position.by_role(Role::Pawn).len() / 2).saturating_sub(2).max(1)
}

/// For its analysis of blocked positions, both sides must also have pawns on the same files.
fn pawns_share_files(position: &Position) -> bool {
    let files = |color: Color| {
        let pawns = position.pieces(color, Role::Pawn);
        let bits = (pawns & !Bitboard::rank(color.relative_rank(Rank::Seventh))).0;
        [32, 16, 8].into_iter().fold(bits, |bits, shift| bits | bits >> shift) as u8
    };
    files(Color::White) == files(Color::Black)
}

/// That analysis works out every square that each piece might ever reach, and gives up if `side`
/// might attack a square of the other king and all around it. Letting pieces wander over empty
/// squares only finds fewer squares than it does, so if these are enough, it gives up.
fn can_surround_king(position: &Position, side: Color) -> bool {
    // With a single piece beside the king, the analysis has rules of its own.
    if position.by_color(side).len() <= 2 {
        return false;
    }
    let empty = !position.occupied();
    let mut attacked = Bitboard::EMPTY;
    for role in [Role::Knight, Role::Bishop, Role::Rook, Role::Queen] {
        let mobile =
            position.pieces(side, role).filter(|from| (step(role, from.bit()) & empty).has_any());
        attacked |= step(role, flood_fill(role, mobile.collect(), empty));
    }
    let guarded = guarded_by(position, side, position.occupied());
    let region = flood_fill(Role::King, position.king(!side).bit(), empty & !guarded);
    (region & attacked & !step(Role::King, !attacked)).has_any()
}

/// Whether the king of `side` can eat a way for a pawn, while the other king has room to wait in
/// and every other piece stands still. Then `side` can queen, and the solver proves nothing false.
fn king_frees_a_pawn(position: &Position, side: Color) -> bool {
    const ROOMY: u32 = 12;
    let kings = position.by_role(Role::King);
    // Neither king shelters a square for long, and each can step out of the other's way.
    let region = |color: Color, standing: Bitboard| {
        let open = !standing & !guarded_by(position, !color, standing);
        flood_fill(Role::King, position.king(color).bit(), open) & open
    };
    let mut standing = position.occupied() & !kings;
    let is_roomy = |color: Color| {
        let near_other = step(Role::King, position.king(!color).bit());
        let open = region(color, standing) & !near_other;
        let room = flood_fill(Role::King, position.king(color).bit(), open) & open;
        // A pawn that advances takes squares from the other king, but not those on its home rank.
        room.len() >= ROOMY && (room & Bitboard::rank(color.relative_rank(Rank::First))).len() >= 4
    };
    // A king in check may stand beyond a wall, and be forced back.
    if position.is_check() || !Color::ALL.into_iter().all(is_roomy) {
        return false;
    }
    while !has_free_pawn(position, side, !standing) {
        let loose = standing & position.by_color(!side) & !guarded_by(position, !side, standing);
        let within_reach = loose & step(Role::King, region(side, standing));
        if within_reach.is_empty() {
            return false;
        }
        standing ^= within_reach;
    }
    true
}

/// Whether a pawn of `side` has only `open` squares ahead of it.
fn has_free_pawn(position: &Position, side: Color, open: Bitboard) -> bool {
    position.pieces(side, Role::Pawn).any(|pawn| {
        let ahead = pawn.bit().forward(side);
        ((ahead | attacks::beyond(pawn, ahead.lowest())) & !open).is_empty()
    })
}

/// The squares that `side` attacks if only the pieces on `standing` are left, its bishops seeing
/// through each other.
fn guarded_by(position: &Position, side: Color, standing: Bitboard) -> Bitboard {
    let blockers = standing & !position.pieces(side, Role::Bishop);
    let mut guarded = Bitboard::EMPTY;
    for role in Role::ALL {
        for from in position.pieces(side, role) & standing {
            guarded |= attacks::of(role, side, from, blockers);
        }
    }
    guarded
}

/// All that pieces can reach from `start` by single steps over `open` squares.
fn flood_fill(role: Role, start: Bitboard, open: Bitboard) -> Bitboard {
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether each king has a step that can be played and taken back, by the legal moves.
    fn kings_return(start: &Position) -> bool {
        let steps = |position: &Position| {
            let is_step =
                |mv: &Move| mv.role() == Role::King && !mv.is_capture() && !mv.is_castling();
            Vec::from_iter(
                position.legal_moves().into_iter().filter(is_step).map(|mv| position.after(mv)),
            )
        };
        let ends = (0..4).fold(vec![*start], |all, _| all.iter().flat_map(steps).collect());
        ends.iter().any(|end| end.board_codes() == start.board_codes())
    }

    #[test]
    fn kings_that_can_shuffle_do_return() {
        let (mut random, mut counts) = (fastrand::Rng::with_seed(9), [0; 2]);
        for fen in
            ["r3k3/8/8/8/8/8/8/R1B1K3 w - - 0 1", "7k/5K2/6P1/8/8/8/q7/6R1 w - - 0 1"].repeat(10)
        {
            let mut position: Position = fen.parse().unwrap();
            for _ in 0..40 {
                let can_shuffle = kings_can_shuffle(&position);
                assert!(!can_shuffle || kings_return(&position), "{}", position.fen());
                counts[usize::from(can_shuffle)] += 1;
                let Some(mv) = random.choice(position.legal_moves()) else { break };
                position.advance(mv);
            }
        }
        assert!(counts.iter().all(|&count| count > 50), "{counts:?}");
    }
}
