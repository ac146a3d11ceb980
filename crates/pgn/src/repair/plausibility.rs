//! How surprising a move is from a player who sees one exchange ahead.
//!
//! Each legal move gets an appeal from a few traits, and its probability grows exponentially with
//! that. So a piece left hanging costs twice: when it is put there, and each time it is not taken.

use rustc_hash::FxHashMap;

use super::slip::Cost;
use plycheck_chess::{Bitboard, Color, Key, Move, Position, Role, Square, attacks};

/// The share of moves that are played for reasons too deep to see here.
const INSCRUTABLE: f32 = 0.02;
/// What judging one move takes, in half-moves replayed.
const WORK_A_MOVE: usize = 6;

/// Remembers the positions that it has judged, since rival repairs share many of theirs.
#[derive(Default)]
pub(super) struct MoveJudge {
    /// By position and the square of a capture that led to it: the weight of all its moves together,
    /// and how many there are.
    known: FxHashMap<(Key, Option<Square>), (f32, usize)>,
    judged: usize,
}

impl MoveJudge {
    /// The cost of `mv` being the move played in `position`, which `last` led to.
    pub fn surprise(&mut self, position: &Position, last: Option<Move>, mv: Move) -> Cost {
        if mv.is_null() {
            return 0.0;
        }
        let outlook = Outlook::of(position, last);
        let known = self.known.entry((position.key(), outlook.captured_on));
        let (total, choices) = *known.or_insert_with(|| {
            let (mut total, mut choices) = (0.0, 0);
            position.for_each_move(Bitboard::ALL, |legal| {
                total += appeal(position, &outlook, legal).exp();
                choices += 1;
            });
            self.judged += choices;
            (total, choices)
        });
        self.judged += 1;
        let share = appeal(position, &outlook, mv).exp() / total;
        -((1.0 - INSCRUTABLE) * share + INSCRUTABLE / choices as f32).ln()
    }

    /// The work done since this was last asked, in half-moves replayed.
    pub fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.judged) * WORK_A_MOVE
    }
}

/// What the moves of one position are all measured against.
struct Outlook {
    captured_on: Option<Square>,
    /// The mover's pieces that could be taken at a profit.
    threatened: Bitboard,
    /// The greatest such profit.
    at_risk: i32,
    is_endgame: bool,
}

impl Outlook {
    fn of(position: &Position, last: Option<Move>) -> Outlook {
        let (mut threatened, mut at_risk) = (Bitboard::EMPTY, 0);
        for square in position.ours() {
            let stake = at_stake(position, square, !position.turn());
            if stake > 0 {
                threatened |= square.bit();
                at_risk = at_risk.max(stake);
            }
        }
        Outlook {
            captured_on: last.filter(|last| last.is_capture()).map(Move::to),
            threatened,
            at_risk,
            is_endgame: (position.occupied() & !position.by_role(Role::Pawn)).len() <= 8,
        }
    }
}

fn appeal(position: &Position, outlook: &Outlook, mv: Move) -> f32 {
    let &Outlook { captured_on, threatened, at_risk, is_endgame } = outlook;
    if mv.is_castling() {
        return 2.8;
    }
    let (us, role, from, to) = (position.turn(), mv.role(), mv.from(), mv.to());
    let after = position.after(mv);
    let taken = position.role_at(to).map_or(i32::from(mv.is_en_passant()), Role::worth);
    let promoted = mv.promotion().map_or(0, |role| role.worth() - 1);
    let gain = taken + promoted - at_stake(&after, to, !us);
    let still_at_risk = (threatened & !from.bit()).map(|square| at_stake(&after, square, !us));
    let rescued = at_risk - still_at_risk.max().unwrap_or(0);
    let targets = attacks::of(role, us, to, after.occupied()) & after.ours();
    let threatens = gain >= 0 && targets.into_iter().any(|square| at_stake(&after, square, us) > 0);
    let recaptures = captured_on == Some(to);
    let placing = |square| placing(role, us, square, is_endgame);
    let material = |pawns: i32| pawns.signum() as f32 * (pawns.abs() as f32).sqrt();
    let traits = [
        (mv.is_capture(), 1.2),
        (recaptures, 1.6),
        (after.is_check(), 1.0),
        (threatens, 0.7),
        (role == Role::King && !is_endgame, -0.4),
        (role == Role::Queen, -0.4),
    ];
    let bonus: f32 = traits.iter().filter(|(holds, _)| *holds).map(|(_, bonus)| bonus).sum();
    1.6 * material(gain) + 1.5 * material(rescued) + placing(to) - placing(from) + bonus
}

/// How well a piece stands on a square, whatever else is on the board.
fn placing(role: Role, color: Color, square: Square, is_endgame: bool) -> f32 {
    let (file, rank) = (square.file() as usize, color.relative_rank(square.rank()) as usize);
    let (by_file, by_rank): ([f32; 4], [f32; 8]) = match role {
        Role::Pawn => ([0.0; 4], [0.0, 0.0, 0.1, 0.3, 0.8, 1.5, 2.6, 2.6]),
        Role::Knight => ([0.0, 0.5, 1.0, 1.1], [0.0, 0.8, 1.3, 1.6, 1.8, 1.8, 1.5, 1.0]),
        Role::Bishop => ([0.0, 0.4, 0.4, 0.6], [0.0, 0.9, 1.1, 1.1, 1.1, 1.1, 0.9, 0.6]),
        Role::Rook => ([0.0, 0.3, 0.7, 0.8], [0.0, -0.3, -0.2, -0.1, 0.0, 0.3, 0.7, 0.4]),
        Role::Queen => ([0.0, 0.2, 0.3, 0.4], [0.0, 0.5, 0.6, 0.6, 0.6, 0.7, 0.7, 0.5]),
        Role::King if is_endgame => {
            ([0.0, 0.6, 0.9, 1.0], [0.0, 0.9, 1.5, 2.0, 2.4, 2.7, 2.7, 2.4])
        }
        Role::King => ([0.4, 0.7, 0.3, 0.0], [0.0, 0.1, -0.3, -0.6, -0.8, -0.8, -0.8, -0.8]),
    };
    by_file[file.min(7 - file)] + by_rank[rank]
}

/// How many pawns' worth `taker` wins by starting an exchange on `square`; it need not start one.
fn at_stake(position: &Position, square: Square, taker: Color) -> i32 {
    let worth = position.role_at(square).map_or(0, Role::worth);
    exchange(position, square, taker, worth, position.occupied())
}

fn exchange(
    position: &Position,
    square: Square,
    taker: Color,
    prize: i32,
    occupied: Bitboard,
) -> i32 {
    const KING: i32 = 100;
    let attackers = position.attackers(square, taker, occupied) & occupied;
    if prize == 0 || attackers.is_empty() {
        return 0;
    }
    let cheapest = Role::ALL
        .into_iter()
        .find_map(|role| Some((role, (attackers & position.by_role(role)).first()?)));
    cheapest.map_or(0, |(role, from)| {
        let worth = if role == Role::King { KING } else { role.worth() };
        (prize - exchange(position, square, !taker, worth, occupied & !from.bit())).max(0)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn taking_a_loose_queen_is_expected_and_leaving_it_is_not() {
        let play = |at: Position, san| at.after(at.parse_move(san).unwrap());
        let position = ["e4", "e5", "Nf3", "Qh4"].into_iter().fold(Position::default(), play);
        let surprise =
            |san| MoveJudge::default().surprise(&position, None, position.parse_move(san).unwrap());
        assert!(surprise("Nxh4") < 0.7, "{}", surprise("Nxh4"));
        assert!(surprise("a3") > 5.0, "{}", surprise("a3"));
    }
}
