//! Points that an arbiter has assigned: another worth for a kind of result, a penalty or a bonus.

use std::collections::BTreeSet;

use crate::encounter::{Encounter, RoundResult};
use crate::points::Points;

/// What a report's records 299 do to one score: the players', or one of the teams' two.
#[derive(Clone, Debug, Default)]
pub(crate) struct SpecialPoints(pub Vec<Assignment>);

#[derive(Clone, Debug)]
pub(crate) struct Assignment {
    /// The result that is worth `points`. Without one, they are added to the score.
    pub result: Option<RoundResult>,
    pub points: Points,
    /// `None` for any round.
    pub round: Option<u32>,
    /// Indices among the players, or the teams; none for everybody.
    pub sides: BTreeSet<usize>,
}

impl SpecialPoints {
    fn of(&self, side: usize) -> impl Iterator<Item = &Assignment> {
        self.0.iter().filter(move |it| it.sides.is_empty() || it.sides.contains(&side))
    }

    /// What a round is worth, if not the usual. The most particular assignment counts.
    pub fn worth(&self, side: usize, met: &Encounter) -> Option<Points> {
        let fits = |it: &&Assignment| {
            it.result == Some(met.result) && (it.round.is_none() || it.round == met.round)
        };
        let chosen = self.of(side).filter(fits).max_by_key(|it| (!it.sides.is_empty(), it.round));
        chosen.map(|it| it.points)
    }

    /// The sum of a side's penalties and bonuses up to `last_round`.
    pub fn adjustment(&self, side: usize, last_round: Option<u32>) -> Points {
        let is_due = |it: &&Assignment| it.result.is_none() && it.round <= last_round;
        self.of(side).filter(is_due).map(|it| it.points).sum()
    }
}
