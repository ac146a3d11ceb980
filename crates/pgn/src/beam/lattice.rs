//! All the games that a search kept, as a graph in which each path is one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use plycheck_chess::Move;

use crate::model::slips::Disorder;
use crate::model::{Cost, either};

/// One move of a reading, or one entry that it passes over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// The index of the entry that is due. A missing move comes before it.
    pub due: u16,
    /// That of the entry which is read: another only where two are swapped.
    pub entry: u16,
    /// How the entries are out of step here.
    pub disorder: Disorder,
    /// None where the entry stands for no move.
    pub mv: Option<Move>,
    /// Whether another piece of its kind could have gone there.
    pub(crate) has_rival: bool,
}

impl Step {
    /// Whether it is a move that no entry stands for.
    pub fn is_missing(&self) -> bool {
        matches!(self.disorder, Disorder::Missing | Disorder::MissingPair)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub from: u32,
    pub to: u32,
    pub cost: Cost,
    /// None for the end of the game.
    pub step: Option<Step>,
}

/// One reading.
pub(crate) struct Path {
    pub steps: Vec<Step>,
    pub cost: Cost,
}

/// Node 0 is the start, and the last is the end. The edges are in the order of the nodes that they
/// lead to, and each leads to a later node.
pub(crate) struct Lattice {
    pub(super) edges: Vec<Edge>,
    pub(super) nodes: usize,
    /// How many entries its games account for.
    pub reach: usize,
    /// Whether a likely game met an illegal move of the kind that players overlook.
    pub met_overlooked_move: bool,
}

impl Lattice {
    /// For each node, the paths that lead there, put together by `join`.
    fn forward(
        &self,
        cost: impl Fn(&Edge) -> Cost,
        join: impl Fn(Cost, Cost) -> Cost,
    ) -> Vec<Cost> {
        let mut costs = vec![Cost::INFINITY; self.nodes];
        costs[0] = 0.0;
        for edge in &self.edges {
            let through = costs[edge.from as usize] + cost(edge);
            costs[edge.to as usize] = join(costs[edge.to as usize], through);
        }
        costs
    }

    /// The cost of the text, whichever game was played.
    pub fn total_cost(&self) -> Cost {
        self.forward(|edge| edge.cost, either)[self.nodes - 1]
    }

    /// Each step that is not hopeless, with its probability. A step comes once for each position.
    pub fn shares(&self) -> Vec<(Step, f32)> {
        let before = self.forward(|edge| edge.cost, either);
        let mut after = vec![Cost::INFINITY; self.nodes];
        after[self.nodes - 1] = 0.0;
        let mut shares = Vec::new();
        for edge in self.edges.iter().rev() {
            let (from, onward) = (edge.from as usize, edge.cost + after[edge.to as usize]);
            after[from] = either(after[from], onward);
            let share = (before[self.nodes - 1] - before[from] - onward).exp();
            shares.extend(edge.step.filter(|_| share > 1e-7).map(|step| (step, share)));
        }
        shares
    }

    /// The readings from the likeliest on.
    pub fn paths(&self) -> impl Iterator<Item = Path> {
        self.paths_by(|_, cost| cost)
    }

    /// The readings in the order of another cost, which is given each step and its usual cost.
    pub fn paths_by(
        &self,
        cost: impl Fn(Option<Step>, Cost) -> Cost,
    ) -> impl Iterator<Item = Path> {
        let cost = move |edge: &Edge| cost(edge.step, edge.cost);
        let least = self.forward(&cost, Cost::min);
        // Paths grow backwards from the end. Each is an edge, and the index of the rest of the path.
        let mut tails: Vec<(Edge, Option<usize>)> = Vec::new();
        // Costs are not negative, so their bits sort as they do.
        let end = self.nodes - 1;
        let mut open = BinaryHeap::from([(Reverse(least[end].to_bits()), None::<usize>)]);
        std::iter::from_fn(move || {
            loop {
                let (Reverse(bits), tail) = open.pop()?;
                let (total, node) =
                    (Cost::from_bits(bits), tail.map_or(end, |at| tails[at].0.from as usize));
                if node == 0 {
                    let links = std::iter::successors(tail, |&at| tails[at].1);
                    return Some(Path {
                        steps: links.filter_map(|at| tails[at].0.step).collect(),
                        cost: total,
                    });
                }
                let first = self.edges.partition_point(|edge| (edge.to as usize) < node);
                for edge in self.edges[first..].iter().take_while(|edge| edge.to as usize == node) {
                    let detour = least[edge.from as usize] + cost(edge) - least[node];
                    open.push((Reverse((total + detour).to_bits()), Some(tails.len())));
                    tails.push((*edge, tail));
                }
            }
        })
    }
}
