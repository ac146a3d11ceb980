//! Takes the entries in turn, and grows each game in the beam by every way to read the next.

use plycheck_chess::notation::CheckMark;
use plycheck_chess::{Move, Outcome, Position, Role};

use super::entry::Skip;
use super::frontier::{Frontier, Hypothesis, Order};
use super::lattice::{Edge, Lattice, Step};
use super::lookahead::Lookahead;
use super::{Entry, Surplus};
use crate::model::moves::{PossibleMove, result_feature};
use crate::model::slips::Disorder;
use crate::model::{Cost, Model};

/// The cost of two columns' staying out of step for another row, and of their getting back in step.
const STAYS_CROSSED: Cost = 0.3;
const UNCROSSES: Cost = 1.5;
/// How many misses of the lookahead one reading of one entry is taken to undo at most.
const MOST_MISSES_UNDONE: f32 = 2.5;

/// How wide the search is, and what it takes its text for.
#[derive(Clone, Copy, Debug)]
pub struct BeamSettings {
    /// How many games are kept at each entry.
    pub width: usize,
    /// How much costlier than the best one of them may be.
    pub margin: Cost,
    /// How many entries are looked ahead.
    pub horizon: usize,
    /// The cost that is expected of one of those which a game does not explain.
    pub miss: Cost,
    /// The share of that which each further one adds.
    pub after_miss: f32,
    /// How much rarer a slip is than on a scoresheet, as a cost.
    pub slip_rarity: Cost,
    /// The same for a wrong or missing mark.
    pub mark_rarity: Cost,
    /// How many slips a game may suppose.
    pub most_slips: u8,
    /// Whether the text is written in two columns, one of which can slip.
    pub has_columns: bool,
    /// Whether an illegal move may have stood.
    pub allows_illegal: bool,
}

/// One line of entries to be read.
pub(crate) struct Search<'a> {
    pub model: &'a Model,
    pub settings: BeamSettings,
    pub start: Position,
    pub entries: &'a [Entry],
    pub result: Outcome,
}

/// One hypothesis, as it is being grown.
struct Growth<'a> {
    parent: &'a Hypothesis,
    due: usize,
    moves: &'a [PossibleMove],
}

impl Search<'_> {
    /// Searches as far as any game gets, and takes from `budget` each position that it looks at.
    pub fn run(&self, budget: &mut usize) -> Lattice {
        let BeamSettings { width, margin, horizon, miss, after_miss, .. } = self.settings;
        let lookahead = Lookahead::new(self.entries, horizon, miss, after_miss);
        let mut lattice =
            Lattice { edges: Vec::new(), nodes: 1, reach: 0, met_overlooked_move: false };
        let (position, order) = (self.start, Order::Straight);
        let outlook = lookahead.cost(&position, position.turn(), 0.., Cost::INFINITY);
        let mut beam = vec![Hypothesis {
            position,
            order,
            recent: [None; 2],
            slips: 0,
            cost: 0.0,
            outlook,
            node: 0,
        }];
        let mut moves = Vec::new();
        let mut has_sign =
            self.entries.iter().flat_map(Entry::present).filter_map(|cell| cell.parts()?.check);
        let marks_checks = has_sign.any(|sign| sign != CheckMark::None);
        for due in 0..self.entries.len() {
            let mut next = Frontier::new(&lookahead, due + 1, width, margin, Cost::INFINITY);
            let (best, mut waiting) = (beam[0].promise(), beam.clone());
            // First come the games that have read the last entry, then those that have since made
            // one lost half-move, and then two.
            for round in 0..3 {
                let mut lost =
                    Frontier::new(&lookahead, due, width.div_ceil(3), margin, best + margin);
                *budget = budget.saturating_sub(waiting.len());
                for parent in &waiting {
                    self.model.weigh_moves(&parent.position, parent.recent, &mut moves);
                    let growth = Growth { parent, due, moves: &moves };
                    self.read_next(&growth, marks_checks, &mut next);
                    self.skip_next(&growth, &mut next);
                    if round == 0 || parent.order == Order::HalfOfLostMove {
                        self.make_lost_move(&growth, &mut lost);
                    }
                    let is_likely = parent.promise() < best + margin / 4.0;
                    lattice.met_overlooked_move |=
                        is_likely && self.overlooked_move(&growth).is_some();
                }
                waiting = lost.close(&mut lattice);
            }
            let grown = next.close(&mut lattice);
            if grown.is_empty() || *budget == 0 {
                break;
            }
            (beam, lattice.reach) = (grown, due + 1);
        }
        let to = lattice.nodes as u32;
        let is_settled =
            |last: &&Hypothesis| matches!(last.order, Order::Straight | Order::Crossed);
        let has_settled = beam.iter().any(|last| is_settled(&last));
        for last in beam.iter().filter(|last| is_settled(last) || !has_settled) {
            let result = result_feature(&last.position, self.result)
                .filter(|_| lattice.reach == self.entries.len());
            let cost = result.map_or(0.0, |feature| self.model[feature]);
            lattice.edges.push(Edge { from: last.node, to, cost, step: None });
        }
        lattice.nodes += 1;
        lattice
    }

    /// Offers what `step` makes of the parent, at a further `cost` and with perhaps one more slip.
    #[inline]
    fn grow(
        &self,
        Growth { parent, due, .. }: &Growth<'_>,
        (entry, disorder, order): (usize, Disorder, Order),
        possible: Option<&PossibleMove>,
        (cost, is_slip): (Cost, bool),
        frontier: &mut Frontier<'_>,
    ) {
        let cost = parent.cost + cost + possible.map_or(0.0, |it| it.cost);
        let slips = parent.slips.saturating_add(is_slip.into());
        let undone = if disorder == Disorder::None {
            MOST_MISSES_UNDONE * self.settings.miss
        } else {
            Cost::INFINITY
        };
        let least = cost + (parent.outlook - undone).max(0.0);
        if slips > self.settings.most_slips || slips > 0 && least > frontier.bound {
            return;
        }
        let (mv, has_rival) = (possible.map(|it| it.mv), possible.is_some_and(|it| it.has_rival));
        let (position, recent) = match possible {
            Some(it) => (it.after, [mv.filter(|mv| !mv.is_null()), parent.recent[0]]),
            None => (parent.position, parent.recent),
        };
        let step = Step { due: *due as u16, entry: entry as u16, disorder, mv, has_rival };
        frontier.offer(
            parent,
            step,
            Hypothesis { position, order, recent, slips, cost, ..**parent },
        );
    }

    /// The cost of a move's being written as `entry`.
    #[inline]
    fn writing_cost(
        &self,
        entry: &Entry,
        position: &Position,
        mv: &PossibleMove,
        marks_checks: bool,
    ) -> Cost {
        entry.answer_cost(mv).unwrap_or_else(|| {
            let of_cell = |cell| {
                let found = self.model.mismatch(cell, position, mv);
                let marks = found.wrong_marks + u8::from(found.lacks_check_sign && marks_checks);
                // An unrelated move does not get round the marks for nothing.
                let marks = marks + u8::from(found.is_unrelated() && found.wrong_parts > 0);
                found.cost + self.settings.mark_rarity * f32::from(marks)
            };
            let omitted = f32::from(entry.omissions) * self.model[Disorder::Missing.feature()];
            entry.present().map(of_cell).sum::<Cost>() + omitted
        })
    }

    fn read_next(&self, growth: &Growth<'_>, marks_checks: bool, next: &mut Frontier<'_>) {
        let &Growth { parent, due, moves } = growth;
        let position = &parent.position;
        let side_line = self.entries[due].side_line_cost(position);
        // With `is_exact`, the entry is only read as it stands.
        let mut read = |index: usize, order: Order, cost: Cost, is_exact: bool| {
            let Some(entry) = self.entries.get(index) else { return };
            let as_written = entry.as_written(position);
            let way = (index, if index == due { Disorder::None } else { Disorder::Swapped }, order);
            let opens_swap = index != due && parent.order == Order::Straight;
            if let Some(mv) = as_written {
                let listed = moves.iter().find(|it| it.mv == mv).copied();
                let possible = listed.unwrap_or_else(|| PossibleMove::new(position, mv));
                let cost =
                    cost + side_line + self.writing_cost(entry, position, &possible, marks_checks);
                self.grow(growth, way, Some(&possible), (cost, opens_swap), next);
            }
            let cost = cost + side_line + self.settings.slip_rarity;
            for possible in moves.iter().filter(|it| !is_exact && Some(it.mv) != as_written) {
                if parent.cost + cost + possible.cost <= next.bound {
                    let cost = cost + self.writing_cost(entry, position, possible, marks_checks);
                    self.grow(growth, way, Some(possible), (cost, true), next);
                }
            }
        };
        let swap = self.model[Disorder::Swapped.feature()] + self.settings.slip_rarity;
        let index = parent.order.entry(due, 0);
        match parent.order {
            Order::Straight => {
                read(due, Order::Straight, 0.0, false);
                read(due + 1, Order::Swapped, swap, true);
                read(due + 2, Order::AmidSwapped, swap, true);
                if self.settings.has_columns {
                    read(due + 1, Order::HalfCrossed, swap + UNCROSSES, true);
                }
            }
            Order::Swapped => read(index, Order::Straight, 0.0, !self.settings.has_columns),
            Order::AmidSwapped => read(index, Order::SwappedRows, 0.0, true),
            Order::SwappedRows => read(index, Order::Straight, 0.0, true),
            Order::Crossed => {
                read(index, Order::HalfCrossed, STAYS_CROSSED, false);
                read(index, Order::Swapped, UNCROSSES, false);
            }
            Order::HalfCrossed => read(index, Order::Crossed, 0.0, false),
            Order::HalfOfLostMove | Order::HalfOfExtraMove => {}
        }
        if let Some(mv) = self.overlooked_move(growth).filter(|_| self.settings.allows_illegal) {
            let (way, cost) =
                ((due, Disorder::Stood, Order::Straight), self.model[Disorder::Stood.feature()]);
            self.grow(growth, way, Some(&PossibleMove::new(position, mv)), (cost, true), next);
        }
    }

    /// The move that is due, if it only disregards a check or the loss of the right to castle.
    fn overlooked_move(&self, Growth { parent, due, .. }: &Growth<'_>) -> Option<Move> {
        let (entry, position) = (&self.entries[*due], &parent.position);
        if parent.order != Order::Straight
            || entry.answer.is_some()
            || entry.as_written(position).is_some()
        {
            return None;
        }
        let mv = entry.present().find_map(|cell| cell.written?.pseudo_legal_move(position))?;
        (position.role_at(mv.to()) != Some(Role::King)).then_some(mv)
    }

    fn skip_next(&self, growth: &Growth<'_>, next: &mut Frontier<'_>) {
        let &Growth { parent, due, moves } = growth;
        let entry = &self.entries[due];
        let cost = |skip| entry.skip_cost(self.model, skip, self.settings.slip_rarity);
        let mut skip =
            |disorder, order, cost| self.grow(growth, (due, disorder, order), None, cost, next);
        let named =
            |surplus, usual| if entry.surplus == Some(surplus) { Disorder::Doubled } else { usual };
        match parent.order {
            // A sheet has empty boxes after its last move.
            Order::Straight if moves.is_empty() && entry.is_blank() => {
                skip(Disorder::Extra, Order::Straight, (0.0, true));
            }
            Order::Straight | Order::Crossed => {
                skip(
                    named(Surplus::Doubled, Disorder::Extra),
                    Order::Straight,
                    (cost(Skip::Single), true),
                );
                if due + 1 < self.entries.len() && entry.answer.is_none() {
                    let disorder = named(Surplus::DoubledPair, Disorder::ExtraPair);
                    skip(disorder, Order::HalfOfExtraMove, (cost(Skip::FirstOfPair), true));
                }
            }
            Order::HalfOfExtraMove => match self.entries[due - 1].surplus {
                Some(Surplus::DoubledPair) if entry.answer.is_none() => {
                    skip(Disorder::Doubled, Order::Straight, (0.0, false));
                }
                _ => skip(Disorder::ExtraPair, Order::Straight, (cost(Skip::SecondOfPair), false)),
            },
            _ => {}
        }
    }

    fn make_lost_move(&self, growth: &Growth<'_>, lost: &mut Frontier<'_>) {
        let &Growth { parent, due, moves } = growth;
        let cost = |loss| self.entries[due].loss_cost(self.model, loss, self.settings.slip_rarity);
        let mut make = |disorder, order, cost: (Cost, bool)| {
            if parent.cost + cost.0 <= lost.bound {
                moves
                    .iter()
                    .for_each(|it| self.grow(growth, (due, disorder, order), Some(it), cost, lost));
            }
        };
        match parent.order {
            Order::Straight => {
                make(Disorder::Missing, Order::Straight, (cost(Disorder::Missing), true));
                make(
                    Disorder::MissingPair,
                    Order::HalfOfLostMove,
                    (cost(Disorder::MissingPair), true),
                );
                if self.settings.has_columns && due + 1 < self.entries.len() {
                    make(
                        Disorder::Missing,
                        Order::Crossed,
                        (cost(Disorder::Missing) + UNCROSSES, true),
                    );
                }
            }
            Order::Crossed => {
                make(Disorder::Missing, Order::Straight, (cost(Disorder::Missing), true))
            }
            Order::HalfOfLostMove => make(Disorder::MissingPair, Order::Straight, (0.0, false)),
            _ => {}
        }
    }
}
