//! The games that compete for a place in the beam.

use plycheck_chess::{Key, Position};
use rustc_hash::FxHashMap;

use super::lattice::{Edge, Lattice, Step};
use super::lookahead::Lookahead;
use crate::model::Cost;
use crate::model::moves::RecentMoves;

/// Which entries a game reads next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Order {
    /// Each in its turn.
    Straight,
    /// None until the second half of a lost move is made.
    HalfOfLostMove,
    /// It passes over the second of two.
    HalfOfExtraMove,
    /// The one before the one that is due, and then each in its turn.
    Swapped,
    /// The one that is due, between two of one side that are swapped.
    AmidSwapped,
    /// The earlier of those two.
    SwappedRows,
    /// The second of each two before the first, as where one column has slipped by a row.
    Crossed,
    /// The same, halfway through two.
    HalfCrossed,
}

impl Order {
    /// The index of the `nth` entry that is read from now on, if that of index `due` is due.
    pub fn entry(self, due: usize, nth: usize) -> usize {
        match (self, nth) {
            (Order::HalfOfExtraMove, _) => due + nth + 1,
            (Order::Swapped, 0) | (Order::AmidSwapped, 1) => due - 1,
            (Order::SwappedRows, 0) => due - 2,
            (Order::Crossed, _) => due + (nth ^ 1),
            (Order::HalfCrossed, _) => due - 1 + ((nth + 1) ^ 1),
            _ => due + nth,
        }
    }
}

/// The games that have come to one position at one place in the text. All but `order` and the
/// position are those of the likeliest.
#[derive(Clone, Copy)]
pub(super) struct Hypothesis {
    pub position: Position,
    pub order: Order,
    pub recent: RecentMoves,
    /// How many slips it supposes.
    pub slips: u8,
    pub cost: Cost,
    /// What the next entries are expected to add.
    pub outlook: Cost,
    /// Its number in the lattice, once it has one.
    pub node: u32,
}

impl Hypothesis {
    pub fn promise(&self) -> Cost {
        self.cost + self.outlook
    }
}

pub(super) struct Frontier<'a> {
    lookahead: &'a Lookahead,
    /// The index of the entry that is due for all of them.
    due: usize,
    width: usize,
    margin: Cost,
    /// No game that promises a greater cost can get a place.
    pub bound: Cost,
    known: FxHashMap<(Key, u32, Order), u32>,
    hypotheses: Vec<Hypothesis>,
    edges: Vec<Edge>,
}

impl<'a> Frontier<'a> {
    pub fn new(
        lookahead: &'a Lookahead,
        due: usize,
        width: usize,
        margin: Cost,
        bound: Cost,
    ) -> Self {
        let (known, hypotheses, edges) = Default::default();
        Frontier { lookahead, due, width, margin, bound, known, hypotheses, edges }
    }

    /// Enters `child`, which `step` makes of `parent`. The game as written is never turned away.
    pub fn offer(&mut self, parent: &Hypothesis, step: Step, mut child: Hypothesis) {
        let Hypothesis { position, order, cost, .. } = child;
        let key = (position.key(), position.half_moves(), order);
        let index = if let Some(&index) = self.known.get(&key) {
            let known = &mut self.hypotheses[index as usize];
            if cost < known.cost {
                *known = Hypothesis { outlook: known.outlook, ..child };
            }
            index
        } else {
            let limit = if child.slips == 0 { Cost::INFINITY } else { self.bound - cost };
            let color =
                if order == Order::HalfOfLostMove { !position.turn() } else { position.turn() };
            let entries = (0..).map(|nth| order.entry(self.due, nth));
            child.outlook = self.lookahead.cost(&position, color, entries, limit);
            if child.outlook > limit {
                return;
            }
            self.known.insert(key, self.hypotheses.len() as u32);
            self.hypotheses.push(child);
            if self.hypotheses.len().is_multiple_of(2 * self.width) {
                let mut promises: Vec<Cost> =
                    self.hypotheses.iter().map(Hypothesis::promise).collect();
                self.bound =
                    self.bound.min(*promises.select_nth_unstable_by(self.width, Cost::total_cmp).1);
            }
            self.hypotheses.len() as u32 - 1
        };
        self.bound = self.bound.min(self.hypotheses[index as usize].promise() + self.margin);
        self.edges.push(Edge {
            from: parent.node,
            to: index,
            cost: cost - parent.cost,
            step: Some(step),
        });
    }

    /// Adds the most promising to `lattice`, and returns them, the best first.
    pub fn close(self, lattice: &mut Lattice) -> Vec<Hypothesis> {
        let mut ranked: Vec<(usize, &Hypothesis)> = self.hypotheses.iter().enumerate().collect();
        ranked.sort_by(|a, b| a.1.promise().total_cmp(&b.1.promise()));
        let (mut nodes, mut kept) = (vec![None; ranked.len()], Vec::new());
        for (index, hypothesis) in ranked {
            if hypothesis.slips == 0
                || kept.len() < self.width && hypothesis.promise() <= self.bound
            {
                nodes[index] = Some(lattice.nodes as u32);
                kept.push(Hypothesis { node: lattice.nodes as u32, ..*hypothesis });
                lattice.nodes += 1;
            }
        }
        let first = lattice.edges.len();
        let renumbered = |edge: &Edge| Some(Edge { to: nodes[edge.to as usize]?, ..*edge });
        lattice.edges.extend(self.edges.iter().filter_map(renumbered));
        lattice.edges[first..].sort_by_key(|edge| edge.to);
        kept
    }
}
