//! The replies that a repertoire does not answer, and how likely each is.
//!
//! Chance flows from the start: evenly over one's own moves, and over the opponent's as often as
//! the database has them. Each position is looked up once, and a repetition ends its line.

use std::collections::BinaryHeap;

use plycheck_chess::{Move, Position};
use plycheck_database::explorer::Explorer;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Repertoire, Spot};
use crate::Error;

/// In a repertoire with more positions for the opponent than this, only the likeliest are looked up.
pub const MOST_LOOKUPS: usize = 20_000;

/// A reply of the opponent's that has no answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RepertoireGap {
    /// Where it is played.
    pub spot: Spot,
    /// The reply.
    pub reply: Move,
    /// Of meeting it in a game, if one keeps to the repertoire.
    pub chance: f64,
    /// How many games of the database have it.
    pub games: u64,
    /// Whether the prepared line simply ends here.
    pub line_ends: bool,
}

/// How well a repertoire meets what is played.
#[derive(Clone, Debug, PartialEq)]
pub struct Coverage {
    /// The share of games that reach the end of a prepared line.
    pub covered: f64,
    /// The share of games that go on into positions past [`MOST_LOOKUPS`]. They count as covered.
    pub unexamined: f64,
    /// The likeliest first.
    pub gaps: Vec<RepertoireGap>,
}

/// A share of one position's chance, and where it goes.
struct Outflow {
    mv: Move,
    share: f64,
    /// `None` for a gap.
    to: Option<Spot>,
    games: u64,
    line_ends: bool,
}

type Outflows = FxHashMap<Spot, Vec<Outflow>>;

impl Repertoire {
    /// Holds the repertoire against the explorer's games.
    pub fn coverage(&self, explorer: &mut Explorer) -> Result<Coverage, Error> {
        let mut coverage = Coverage { covered: 1.0, unexamined: 0.0, gaps: Vec::new() };
        let Some(&(root, _)) = self.roots.first() else { return Ok(coverage) };
        let outflows = self.likeliest_outflows(root, explorer)?;
        let mut chances = FxHashMap::from_iter([(root, 1.0)]);
        for spot in in_order_of_flow(root, &outflows) {
            let arriving = chances.get(&spot).copied().unwrap_or(0.0);
            for &Outflow { mv: reply, share, to, games, line_ends } in &outflows[&spot] {
                let chance = arriving * share;
                match to {
                    Some(to) if outflows.contains_key(&to) => {
                        *chances.entry(to).or_default() += chance
                    }
                    Some(_) => coverage.unexamined += chance,
                    None => {
                        coverage.covered -= if line_ends { 0.0 } else { chance };
                        coverage.gaps.push(RepertoireGap { spot, reply, chance, games, line_ends });
                    }
                }
            }
        }
        let place = |gap: &RepertoireGap| (gap.spot, gap.reply.code());
        coverage.gaps.sort_by(|a, b| b.chance.total_cmp(&a.chance).then(place(a).cmp(&place(b))));
        coverage.covered = coverage.covered.max(0.0);
        Ok(coverage)
    }

    fn likeliest_outflows(&self, root: Spot, explorer: &mut Explorer) -> Result<Outflows, Error> {
        // The bits of a float that is not negative are in the order of its value.
        let mut open = BinaryHeap::from([(1.0_f64.to_bits(), root)]);
        let (mut all, mut lookups) = (Outflows::default(), 0);
        while let Some((chance, spot)) = open.pop().filter(|_| lookups < MOST_LOOKUPS) {
            if all.contains_key(&spot) {
                continue;
            }
            let position = self.line(spot).end;
            lookups += usize::from(position.turn() != self.side);
            let outflows = self.outflows(spot, &position, explorer)?;
            let onward =
                |flow: &Outflow| Some(((f64::from_bits(chance) * flow.share).to_bits(), flow.to?));
            open.extend(outflows.iter().filter_map(onward));
            all.insert(spot, outflows);
        }
        Ok(all)
    }

    fn outflows(
        &self,
        from: Spot,
        position: &Position,
        explorer: &mut Explorer,
    ) -> Result<Vec<Outflow>, Error> {
        let is_own = position.turn() == self.side;
        let choices: Vec<(Move, u64)> = match is_own {
            true => self.moves(from).map(|mv| (mv, 1)).collect(),
            false => {
                let played = explorer.continuations(position)?.into_iter();
                played.map(|row| (row.mv, row.tally.games)).filter(|row| row.1 > 0).collect()
            }
        };
        let total: u64 = choices.iter().map(|&(_, games)| games).sum();
        let outflow = |(mv, games): (Move, u64)| {
            let known = self.spot(&position.after(mv));
            Outflow {
                mv,
                share: games as f64 / total as f64,
                to: known.filter(|&next| is_own || self.has_moves(next)),
                games,
                line_ends: known.is_some() || !self.has_moves(from),
            }
        };
        Ok(choices.into_iter().map(outflow).collect())
    }
}

/// Each position comes before all that it leads to, repetitions aside.
fn in_order_of_flow(root: Spot, outflows: &Outflows) -> Vec<Spot> {
    let (mut seen, mut finished) = (FxHashSet::from_iter([root]), Vec::new());
    let mut way = vec![(root, outflows[&root].iter())];
    while let Some((spot, onward)) = way.last_mut() {
        match onward
            .find_map(|flow| flow.to.filter(|to| outflows.contains_key(to) && seen.insert(*to)))
        {
            Some(next) => way.push((next, outflows[&next].iter())),
            None => {
                finished.push(*spot);
                way.pop();
            }
        }
    }
    finished.reverse();
    finished
}
