//! Finds combinations that win material.
//!
//! It counts nothing but material and only ever asks "can the attacker reach this lead?", which is
//! what makes it quick enough for every position of a collection. The attacker plays forcing moves;
//! the defender may play anything.

use std::cell::Cell;

use plycheck_chess::{Bitboard, Move, Position, Role};

use crate::engine::mate::{self, find_check, find_defence};
use crate::material::{captured, lead};

/// The least gain, and the least lead after it, in pawns.
const WORTHWHILE: i32 = 2;
/// With a bigger lead than this the game is won without a combination.
const COMFORTABLE: i32 = 3;
/// A gain is not measured beyond a queen.
const MOST_GAIN: i32 = 9;
const MOST_MOVES: usize = 4;
/// How many positions it may take to find the key move, and then to work out its line. Past that
/// there is no puzzle.
const NODES_FOR_KEY: u32 = 2_000;
const NODES_FOR_LINE: u32 = 30_000;
/// The biggest first, which settles an exchange soonest.
const VICTIMS: [Role; 5] = [Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::Pawn];

/// One of the solver's moves, those that are as good, and the best defence.
pub(super) struct Turn {
    pub mv: Move,
    pub others: Vec<Move>,
    pub defence: Option<Move>,
}

/// How much further the attacker may go.
#[derive(Clone, Copy)]
struct ForcingBudget {
    /// Further checks, before only captures are left.
    checks: u8,
    /// Checks by the defender that may be sat out.
    delays: u8,
}

const SHORT: ForcingBudget = ForcingBudget { checks: 0, delays: 2 };
const LONG: ForcingBudget = ForcingBudget { checks: 1, delays: 2 };

/// A position and the lead of its side to move, which is carried along and never counted again.
#[derive(Clone, Copy)]
struct Balance {
    position: Position,
    lead: i32,
}

impl Balance {
    fn after(&self, mv: Move) -> Balance {
        let taken = captured(&self.position, mv).map_or(0, Role::worth);
        let promoted = mv.promotion().map_or(0, |role| role.worth() - 1);
        Balance { position: self.position.after(mv), lead: -(self.lead + taken + promoted) }
    }
}

pub(super) struct CombinationSearch {
    nodes_left: Cell<u32>,
}

impl CombinationSearch {
    /// The solution, if exactly one move wins clearly more than plain captures do. With
    /// `take_hanging`, a piece that is simply there to be taken counts too.
    pub fn solve(position: &Position, take_hanging: bool) -> Option<Vec<Turn>> {
        let start = Balance { position: *position, lead: lead(position, position.turn()) };
        if position.is_check() || !(-MOST_GAIN..=COMFORTABLE).contains(&start.lead) {
            return None;
        }
        let search = CombinationSearch { nodes_left: Cell::new(NODES_FOR_KEY) };
        let goals = start.lead + 1..=start.lead + MOST_GAIN;
        let grabbed =
            goals.take_while(|&goal| search.takes(&start, goal)).last().unwrap_or(start.lead);
        let is_hanging = grabbed >= start.lead + 3 && grabbed >= WORTHWHILE;
        let goal = match is_hanging {
            true if take_hanging => grabbed - 1,
            _ if grabbed > COMFORTABLE => return None,
            _ => grabbed.max(0) + WORTHWHILE,
        };
        let [key] = search.winners(&start, goal, LONG)[..] else { return None };
        if search.nodes_left.replace(NODES_FOR_LINE) == 0 {
            return None;
        }
        let solution = search.play_out(start, key, goal)?;
        let is_a_puzzle = solution.len() > 1 || take_hanging;
        (is_a_puzzle && !search.is_spent()).then_some(solution)
    }

    fn is_spent(&self) -> bool {
        self.nodes_left.replace(self.nodes_left.get().saturating_sub(1)) == 0
    }

    /// Whether the side to move gets a lead of `goal` by captures alone.
    fn takes(&self, at: &Balance, goal: i32) -> bool {
        let (position, needed) = (&at.position, goal - at.lead);
        if (needed <= 0 && !position.is_check()) || self.is_spent() {
            return true;
        }
        let keeps = |mv| !self.takes(&at.after(mv), 1 - goal);
        if position.is_check() {
            // Two kings could check each other for ever.
            return position.halfmove_clock() > 120 || find_defence(position, keeps).is_some();
        }
        let us = position.turn();
        for role in VICTIMS.into_iter().take_while(|role| role.worth() >= needed) {
            for victim in position.pieces(!us, role) {
                let captors = position.attackers(victim, us, position.occupied());
                if captors.has_any() && position.find_move(captors, victim.bit(), keeps).is_some() {
                    return true;
                }
            }
        }
        let pawns = position.pieces(us, Role::Pawn);
        let queens = |mv: Move| mv.promotion() == Some(Role::Queen) && keeps(mv);
        (pawns.forward(us) & Bitboard::BACK_RANKS).has_any()
            && position.find_move(pawns, Bitboard::BACK_RANKS, queens).is_some()
    }

    /// Every move that forces a lead of `goal`.
    fn winners(&self, at: &Balance, goal: i32, budget: ForcingBudget) -> Vec<Move> {
        let mut winners = Vec::new();
        at.position.for_each_move(Bitboard::ALL, |mv| {
            let after = at.after(mv);
            let wins = match mv.is_capture() || after.position.is_check() || at.position.is_check()
            {
                true => self.has_no_defence(&after, goal, budget),
                false => {
                    self.takes(&after.after(Move::NULL), goal)
                        && self.has_no_defence(&after, goal, SHORT)
                }
            };
            winners.extend(wins.then_some(mv));
        });
        winners
    }

    /// Whether the defender, who is to move, cannot stop the attacker from reaching `goal`.
    fn has_no_defence(&self, at: &Balance, goal: i32, budget: ForcingBudget) -> bool {
        let holds = |mv| !self.reaches(&at.after(mv), goal, budget);
        !self.is_spent()
            && find_defence(&at.position, holds).is_none()
            && !at.position.is_stalemate()
    }

    /// Whether the attacker, who is to move, reaches `goal`.
    fn reaches(&self, at: &Balance, goal: i32, budget: ForcingBudget) -> bool {
        if self.takes(at, goal) {
            return true;
        }
        let wins = |mv, rest| self.has_no_defence(&at.after(mv), goal, rest);
        if at.position.is_check() && budget.delays > 0 {
            let rest = ForcingBudget { delays: budget.delays - 1, checks: 0 };
            return find_defence(&at.position, |mv| wins(mv, rest)).is_some();
        }
        match budget.checks.checked_sub(1) {
            Some(checks) => {
                find_check(&at.position, |mv| wins(mv, ForcingBudget { checks, ..budget }))
                    .is_some()
            }
            None => mate::key_move(&at.position, 1).is_some(),
        }
    }

    /// The line from `key` against the best defence, until the material is in hand.
    fn play_out(&self, mut at: Balance, key: Move, goal: i32) -> Option<Vec<Turn>> {
        let mut turn = Turn { mv: key, others: Vec::new(), defence: None };
        let mut solution = Vec::new();
        while solution.len() < MOST_MOVES {
            at = at.after(turn.mv);
            if self.is_in_hand(&at, goal) {
                solution.push(turn);
                return Some(solution);
            }
            let (defence, gain) = self.best_defence(&at, goal)?;
            solution.push(Turn { defence: Some(defence), ..turn });
            at = at.after(defence);
            turn = self.follow_up(&at, goal, gain)?;
        }
        None
    }

    /// Whether the attacker has `goal`, and the defender, who is to move, cannot take it back.
    fn is_in_hand(&self, at: &Balance, goal: i32) -> bool {
        -at.lead >= goal && !self.takes(at, 1 - goal)
    }

    /// The reply that gives up least, and the attacker's lead after it.
    fn best_defence(&self, at: &Balance, goal: i32) -> Option<(Move, i32)> {
        let mut best: Option<(Move, i32)> = None;
        let mut replies = at.position.legal_moves();
        // Of two that lose as much, a check only puts it off, and a capture is the natural try.
        replies.sort_by_key(|&mv| (at.position.after(mv).is_check(), !mv.is_capture()));
        for mv in replies {
            let (after, ceiling) = (at.after(mv), best.map_or(goal + MOST_GAIN, |best| best.1));
            if ceiling > goal && !self.reaches(&after, ceiling, LONG) {
                let reached =
                    (goal + 1..ceiling).take_while(|&more| self.reaches(&after, more, LONG));
                best = Some((mv, reached.last().unwrap_or(goal)));
            }
        }
        best
    }

    /// The move that simply takes the material, or else one that reaches `gain`; and all others that
    /// reach `goal`.
    fn follow_up(&self, at: &Balance, goal: i32, gain: i32) -> Option<Turn> {
        let mut others = self.winners(at, goal, SHORT);
        let lead_after = |&mv: &Move| -at.after(mv).lead;
        let plain = others.iter().copied().filter(|&mv| self.is_in_hand(&at.after(mv), goal));
        let longer = |budget| self.winners(at, gain, budget).into_iter().max_by_key(lead_after);
        let mv = plain.max_by_key(lead_after).or_else(|| longer(SHORT)).or_else(|| longer(LONG))?;
        others.retain(|&other| other != mv);
        Some(Turn { mv, others, defence: None })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(fen: &str, take_hanging: bool) -> Option<String> {
        let position: Position = fen.parse().unwrap();
        CombinationSearch::solve(&position, take_hanging).map(|turns| position.san(turns[0].mv))
    }

    #[test]
    fn a_fork_wins_unless_its_square_is_guarded() {
        assert_eq!(key("r3k3/7p/8/3N4/8/8/7P/4K3 w - - 0 1", false).unwrap(), "Nc7+");
        assert_eq!(key("r2bk3/7p/8/3N4/8/8/7P/2B1K3 w - - 0 1", false), None);
    }

    #[test]
    fn a_piece_that_hangs_counts_only_on_request() {
        let hanging = "4k3/7p/8/3n4/8/8/6BP/4K3 w - - 0 1";
        assert_eq!((key(hanging, true).as_deref(), key(hanging, false)), (Some("Bxd5"), None));
    }
}
