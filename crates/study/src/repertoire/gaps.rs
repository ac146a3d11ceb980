//! The replies that a repertoire does not answer, and how likely each is.
//!
//! Chance flows from the start: evenly over one's own moves, and over the opponent's as often as
//! the database has them. Each position is looked up once, and a repetition ends its line.

use std::collections::BinaryHeap;

use plycheck_chess::notation::count;
use plycheck_chess::{Move, Position};
use plycheck_database::explorer::Explorer;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{PositionId, Repertoire};
use crate::{ReportRow, StudyError};

/// In a repertoire with more positions for the opponent than this, only the likeliest are looked up.
pub const MOST_LOOKUPS: usize = 20_000;

/// A reply of the opponent's that has no answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RepertoireGap {
    /// Where it is played.
    pub position_id: PositionId,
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
struct Branch {
    mv: Move,
    share: f64,
    /// `None` for a gap.
    to: Option<PositionId>,
    games: u64,
    line_ends: bool,
}

type Branches = FxHashMap<PositionId, Vec<Branch>>;

impl Repertoire {
    /// The position after the reply of `gap`.
    pub fn gap_row(&self, gap: &RepertoireGap) -> ReportRow {
        let mut line = self.line(gap.position_id);
        let (reply, games) = (line.end.numbered_san(gap.reply), count(gap.games, "game"));
        line.push(gap.reply);
        let note =
            format!("Your repertoire has no answer to {reply}, which was played in {games}.");
        ReportRow { line, side: self.side, note }
    }

    /// Holds the repertoire against the explorer's games.
    pub fn coverage(&self, explorer: &mut Explorer) -> Result<Coverage, StudyError> {
        let mut coverage = Coverage { covered: 1.0, unexamined: 0.0, gaps: Vec::new() };
        let Some(&(root, _)) = self.roots.first() else { return Ok(coverage) };
        let branches = self.likeliest_branches(root, explorer)?;
        let mut chances = FxHashMap::from_iter([(root, 1.0)]);
        for position_id in topological_order(root, &branches) {
            let arriving = chances.get(&position_id).copied().unwrap_or(0.0);
            for &Branch { mv: reply, share, to, games, line_ends } in &branches[&position_id] {
                let chance = arriving * share;
                match to {
                    Some(to) if branches.contains_key(&to) => {
                        *chances.entry(to).or_default() += chance
                    }
                    Some(_) => coverage.unexamined += chance,
                    None => {
                        coverage.covered -= if line_ends { 0.0 } else { chance };
                        let gap = RepertoireGap { position_id, reply, chance, games, line_ends };
                        coverage.gaps.push(gap);
                    }
                }
            }
        }
        let place = |gap: &RepertoireGap| (gap.position_id, gap.reply.code());
        coverage.gaps.sort_by(|a, b| b.chance.total_cmp(&a.chance).then(place(a).cmp(&place(b))));
        coverage.covered = coverage.covered.max(0.0);
        Ok(coverage)
    }

    fn likeliest_branches(
        &self,
        root: PositionId,
        explorer: &mut Explorer,
    ) -> Result<Branches, StudyError> {
        // The bits of a float that is not negative are in the order of its value.
        let mut open = BinaryHeap::from([(1.0_f64.to_bits(), root)]);
        let (mut all, mut lookups) = (Branches::default(), 0);
        while let Some((chance, position_id)) = open.pop().filter(|_| lookups < MOST_LOOKUPS) {
            if all.contains_key(&position_id) {
                continue;
            }
            let position = self.line(position_id).end;
            lookups += usize::from(position.turn() != self.side);
            let branches = self.branches(position_id, &position, explorer)?;
            let onward =
                |flow: &Branch| Some(((f64::from_bits(chance) * flow.share).to_bits(), flow.to?));
            open.extend(branches.iter().filter_map(onward));
            all.insert(position_id, branches);
        }
        Ok(all)
    }

    fn branches(
        &self,
        from: PositionId,
        position: &Position,
        explorer: &mut Explorer,
    ) -> Result<Vec<Branch>, StudyError> {
        let is_own = position.turn() == self.side;
        let choices: Vec<(Move, u64)> = match is_own {
            true => self.moves(from).map(|mv| (mv, 1)).collect(),
            false => {
                let played = explorer.continuations(position)?.into_iter();
                played.map(|row| (row.mv, row.tally.games)).filter(|row| row.1 > 0).collect()
            }
        };
        let total: u64 = choices.iter().map(|&(_, games)| games).sum();
        let branch = |(mv, games): (Move, u64)| {
            let known = self.position_id(&position.after(mv));
            Branch {
                mv,
                share: games as f64 / total as f64,
                to: known.filter(|&next| is_own || self.has_moves(next)),
                games,
                line_ends: known.is_some() || !self.has_moves(from),
            }
        };
        Ok(choices.into_iter().map(branch).collect())
    }
}

/// Each position comes before all that it leads to, repetitions aside.
fn topological_order(root: PositionId, branches: &Branches) -> Vec<PositionId> {
    let (mut seen, mut finished) = (FxHashSet::from_iter([root]), Vec::new());
    let mut way = vec![(root, branches[&root].iter())];
    while let Some((position_id, onward)) = way.last_mut() {
        match onward
            .find_map(|flow| flow.to.filter(|to| branches.contains_key(to) && seen.insert(*to)))
        {
            Some(next) => way.push((next, branches[&next].iter())),
            None => {
                finished.push(*position_id);
                way.pop();
            }
        }
    }
    finished.reverse();
    finished
}
