//! The built-in engine's opinion of a quiet position.

use plycheck_chess::{Bitboard, Color, Position, Rank, Role, Square, attacks};
use plycheck_tablebase::lone_pawn_wins;

/// The worth of all the pieces other than pawns at the start, in pawns.
const FULL_PHASE: i32 = 62;
/// What a pawn that must promote is worth beyond a pawn. It is less than the queen, so that it does.
const SURE_PROMOTION: i32 = 400;

pub(super) fn value(role: Role) -> i32 {
    match role {
        Role::Knight => 315,
        Role::Bishop => 325,
        _ => 100 * role.worth(),
    }
}

/// In centipawns, for the side to move.
pub(super) fn evaluate(position: &Position) -> i32 {
    let pieces = |side| {
        Role::ALL[1..]
            .iter()
            .map(|&role| role.worth() * position.pieces(side, role).len() as i32)
            .sum::<i32>()
    };
    let (us, them) = (position.turn(), !position.turn());
    let (ours, theirs) = (pieces(us), pieces(them));
    let phase = (ours + theirs).min(FULL_PHASE);
    let mut score = 10 + worth(position, us, phase) - worth(position, them, phase);
    if phase == 0 {
        return in_pawn_ending(position, score);
    }
    let (leader, lead) = if score > 0 { (us, ours - theirs) } else { (them, theirs - ours) };
    if position.pieces(leader, Role::Pawn).is_empty() && lead < 4 {
        // Without pawns, less than a rook more seldom wins.
        return score / 8;
    }
    if lead >= 4 && phase < 24 {
        // To mate, drive the king to the edge and bring one's own up.
        let (own_king, other_king) = (position.king(leader), position.king(!leader));
        score += score.signum()
            * (60 - 10 * centrality(other_king) - 6 * i32::from(own_king.distance(other_king)));
    }
    score
}

/// Whether there are only kings and pawns.
pub(super) fn is_pawn_ending(position: &Position) -> bool {
    position.occupied().len() == position.by_role(Role::Pawn).len() + 2
}

/// Corrects the usual `score` by what decides pawn endings.
fn in_pawn_ending(position: &Position, score: i32) -> i32 {
    let (us, them) = (position.turn(), !position.turn());
    let has_pawns = |side| position.pieces(side, Role::Pawn).has_any();
    let sign = if has_pawns(us) { 1 } else { -1 };
    match lone_pawn_wins(position) {
        Some(true) => return score + sign * SURE_PROMOTION,
        Some(false) => return 0,
        None => {}
    }
    // A race is won by two moves or more: with less, both sides get a queen.
    let score = match [us, them].map(|side| half_moves_to_promote(position, side)) {
        [Some(ours), theirs] if theirs.is_none_or(|it| it > ours + 3) => score + SURE_PROMOTION,
        [ours, Some(theirs)] if ours.is_none_or(|it| it > theirs + 3) => score - SURE_PROMOTION,
        _ => score,
    };
    if has_pawns(if score > 0 { us } else { them }) { score } else { 0 }
}

/// How soon `side` promotes a pawn that the other king cannot catch, by the rule of the square.
fn half_moves_to_promote(position: &Position, side: Color) -> Option<u8> {
    let waits = u8::from(position.turn() != side);
    let run = |pawn: Square| {
        let goal = Square::new(pawn.file(), side.relative_rank(Rank::Eighth));
        let steps = pawn.distance(goal).min(5);
        let is_free = is_passed(pawn, side, position.pieces(!side, Role::Pawn))
            && ((attacks::between(pawn, goal) | goal.bit()) & position.occupied()).is_empty();
        (is_free && position.king(!side).distance(goal) > steps + waits)
            .then_some(2 * steps + waits)
    };
    position.pieces(side, Role::Pawn).filter_map(run).min()
}

/// From 0 in a corner to 6 in the centre.
fn centrality(square: Square) -> i32 {
    let inward = |index: i32| index.min(7 - index);
    inward(square.file() as i32) + inward(square.rank() as i32)
}

fn worth(position: &Position, side: Color, phase: i32) -> i32 {
    let blend =
        |opening: i32, ending: i32| (opening * phase + ending * (FULL_PHASE - phase)) / FULL_PHASE;
    let (pawns, their_pawns) =
        (position.pieces(side, Role::Pawn), position.pieces(!side, Role::Pawn));
    let mut total = if position.pieces(side, Role::Bishop).has_several() { 30 } else { 0 };
    for role in Role::ALL {
        for square in position.pieces(side, role) {
            let (advance, centre) = (side.relative_rank(square.rank()) as i32, centrality(square));
            let mobility = || {
                (attacks::of(role, side, square, position.occupied()) & !position.by_color(side))
                    .len() as i32
            };
            let on_file = (pawns & Bitboard::file(square.file())).len() as i32;
            let undeveloped =
                blend(15 * i32::from(square.rank() == side.relative_rank(Rank::First)), 0);
            total += value(role)
                + match role {
                    Role::Pawn => {
                        let passed = i32::from(is_passed(square, side, their_pawns))
                            * blend(2, 4)
                            * advance
                            * advance;
                        blend(if centre >= 5 { 4 * centre } else { centre }, 4 * advance) + passed
                            - 8 * (on_file - 1)
                    }
                    Role::Knight => 7 * centre - 20 - undeveloped,
                    Role::Bishop => 3 * mobility() - 15 - undeveloped,
                    Role::Rook => 2 * mobility() + 15 * i32::from(on_file == 0),
                    Role::Queen => mobility() + undeveloped,
                    Role::King => {
                        let shelter =
                            (attacks::on_empty_board(Role::King, square) & pawns).len() as i32;
                        blend(10 * shelter - 14 * centre, 8 * centre)
                    }
                };
        }
    }
    total
}

/// Whether no enemy pawn stands ahead of this one, on its file or beside it.
fn is_passed(pawn: Square, side: Color, mut enemies: Bitboard) -> bool {
    !enemies.any(|other| {
        other.file().distance(pawn.file()) <= 1
            && side.relative_rank(other.rank()) > side.relative_rank(pawn.rank())
    })
}
