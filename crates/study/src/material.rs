//! What a line of play wins, in pieces and in words.

use std::fmt;

use plycheck_chess::notation::list;
use plycheck_chess::{Color, Move, Position, Role};

use crate::engine::sound_captures;

/// A line is read no further than this, since the end of an engine's line is a guess.
const MOST_PLIES: usize = 10;
/// After so many half-moves with no capture, check or promotion, the fight is over.
const CALM_PLIES: u32 = 3;

/// One side's lead in material, in pawns.
pub fn lead(position: &Position, side: Color) -> i32 {
    let men = |role| position.pieces(side, role).len() as i32;
    let theirs = |role| position.pieces(!side, role).len() as i32;
    let roles = [Role::Pawn, Role::Knight, Role::Bishop, Role::Rook, Role::Queen];
    roles.into_iter().map(|role| role.worth() * (men(role) - theirs(role))).sum()
}

/// What `mv` takes.
pub(crate) fn captured(position: &Position, mv: Move) -> Option<Role> {
    mv.is_capture().then(|| position.role_at(mv.to()).unwrap_or(Role::Pawn))
}

/// The pieces that one side takes and gives, less those that cancel out. It prints as in `a rook
/// for two pawns`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MaterialGain {
    taken: Vec<Role>,
    given: Vec<Role>,
    /// The gain from promotions, in pawns.
    promoted: i32,
}

impl MaterialGain {
    /// What `side` has from the first fight in `moves`.
    pub(crate) fn of(
        start: &Position,
        moves: impl IntoIterator<Item = Move>,
        side: Color,
    ) -> MaterialGain {
        let (mut gain, mut position, mut calm) = (MaterialGain::default(), *start, 0);
        let mut contested = None;
        let mut moves = moves.into_iter().take(MOST_PLIES).fuse();
        while calm < CALM_PLIES {
            // A line may break off in the middle of an exchange.
            let recapture =
                || sound_captures(&position).into_iter().find(|mv| Some(mv.to()) == contested);
            let Some(mv) = moves.next().or_else(recapture) else { break };
            gain.add(&position, mv, side);
            let was_in_check = position.is_check();
            position.advance(mv);
            contested = (mv.is_capture() || mv.promotion().is_some()).then(|| mv.to());
            let is_forcing = contested.is_some() || was_in_check || position.is_check();
            calm = if is_forcing { 0 } else { calm + 1 };
        }
        gain
    }

    fn add(&mut self, position: &Position, mv: Move, side: Color) {
        let is_ours = position.turn() == side;
        let promotion = mv.promotion().map_or(0, |role| role.worth() - 1);
        self.promoted += if is_ours { promotion } else { -promotion };
        let Some(role) = captured(position, mv) else { return };
        let (ours, theirs) = match is_ours {
            true => (&mut self.taken, &mut self.given),
            false => (&mut self.given, &mut self.taken),
        };
        // A new queen that is taken was only a pawn.
        let victims_promotions = if is_ours { -self.promoted } else { self.promoted };
        let is_new = role != Role::Pawn && victims_promotions == role.worth() - 1;
        let role = if is_new { Role::Pawn } else { role };
        if is_new {
            self.promoted = 0;
        }
        match theirs.iter().position(|other| other.worth() == role.worth()) {
            Some(traded) => drop(theirs.remove(traded)),
            None => ours.push(role),
        }
    }

    /// The net gain, in pawns.
    pub fn worth(&self) -> i32 {
        let sum = |roles: &[Role]| roles.iter().map(|role| role.worth()).sum::<i32>();
        sum(&self.taken) - sum(&self.given) + self.promoted
    }

    /// Whether most of the gain is a promotion.
    pub(crate) fn is_promotion(&self) -> bool {
        2 * self.promoted > self.worth().max(0)
    }
}

fn pieces(roles: &[Role]) -> String {
    let named = Role::ALL.into_iter().rev().filter_map(|role| {
        let name = role.name();
        Some(match roles.iter().filter(|&&other| other == role).count() {
            0 => return None,
            1 if role == Role::Queen => "the queen".to_owned(),
            1 => format!("a {name}"),
            2 => format!("two {name}s"),
            3 => format!("three {name}s"),
            many => format!("{many} {name}s"),
        })
    });
    list(named, "and")
}

impl fmt::Display for MaterialGain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.taken[..], &self.given[..]) {
            ([Role::Rook], [Role::Knight | Role::Bishop]) => f.write_str("the exchange"),
            (taken, []) => f.write_str(&pieces(taken)),
            (taken, given) => write!(f, "{} for {}", pieces(taken), pieces(given)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gain(fen: &str, line: &str) -> MaterialGain {
        let start: Position = fen.parse().unwrap();
        let moves = line.split(' ').scan(start, |position, text| {
            let mv = position.parse_move(text).unwrap();
            position.advance(mv);
            Some(mv)
        });
        MaterialGain::of(&start, moves, start.turn())
    }

    #[test]
    fn a_gain_is_named_by_what_does_not_cancel() {
        let fork = "r3k3/8/8/3N4/8/8/8/4K3 w - - 0 1";
        assert_eq!(gain(fork, "Nc7+ Kd7 Nxa8").to_string(), "a rook");
        let guarded = "r3k3/1b6/8/3N4/8/8/8/4K3 w - - 0 1";
        assert_eq!(gain(guarded, "Nc7+ Kd7 Nxa8").to_string(), "the exchange");
        let trade = "4k3/8/2p5/3n4/8/8/6B1/4K3 w - - 0 1";
        assert_eq!(gain(trade, "Bxd5").worth(), 0);
    }

    #[test]
    fn a_new_queen_that_is_taken_was_a_pawn() {
        let promotion = "7r/P3k3/8/8/8/8/8/R3K3 w - - 0 1";
        assert_eq!(gain(promotion, "a8=Q Rxa8 Rxa8").to_string(), "a rook for a pawn");
        assert!(gain(promotion, "a8=Q Kf6").is_promotion());
    }
}
