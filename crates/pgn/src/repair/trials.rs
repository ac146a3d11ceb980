//! Tries every single edit at and before the move that stops an edited line.

use plycheck_chess::notation::Shape;
use plycheck_chess::{Move, Position};

use super::edited::{EditedLine, LineEdit, SlotMove};
use super::evidence::{LOOKBACK, StoppedLine, number_lead};
use super::routes::Routes;
use super::slip::{Slip, centres_king};
use super::spelling::Speller;

/// Two kings, one of them perhaps put down twice.
const MOST_KING_PLACINGS: usize = 3;
/// What choosing the edits to try at one slot takes, in half-moves replayed.
const WORK_A_SLOT: usize = 40;

/// How many more half-moves may be tried. Counting them, not time, keeps results reproducible.
pub(super) struct SearchBudget(pub usize);

impl SearchBudget {
    pub fn spend(&mut self, half_moves: usize) {
        self.0 = self.0.saturating_sub(half_moves);
    }

    pub fn is_spent(&self) -> bool {
        self.0 == 0
    }
}

/// An edit under which an edited line gets past the move that stopped it.
#[derive(Clone, Copy)]
pub(super) struct EditTrial {
    pub at: usize,
    pub edit: LineEdit,
    pub slip: Slip,
    /// How many slots are left when it stops again.
    pub left: usize,
}

/// Which edits are tried.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum EditRange {
    /// The small ones, a wholly wrong square, and any move for the one that fails.
    Likely,
    /// An earlier move that is wrong in two other parts.
    Garbled,
    /// Any other move in the place of an earlier one, and a whole move lost without a trace.
    Unlikely,
}

struct Bench<'a> {
    broken: &'a StoppedLine<'a>,
    edited: &'a EditedLine,
    range: EditRange,
    failure: usize,
    routes: Routes,
    budget: &'a mut SearchBudget,
    passed: Vec<EditTrial>,
}

/// The edits that help `edited`, which does not play to its end, from its failure backwards.
pub(super) fn trials(
    broken: &StoppedLine<'_>,
    edited: &EditedLine,
    range: EditRange,
    budget: &mut SearchBudget,
) -> Vec<EditTrial> {
    let (mut played, mut end) = (Vec::with_capacity(edited.slots.len()), broken.start);
    let failure = edited.play(0, broken.start, |index, before, mv, after| {
        played.push((index, *before, Some(mv)));
        end = *after;
    });
    played.push((failure, end, None));
    budget.spend(failure);
    let Some(routes) = edited.slots.get(..=failure).map(Routes::new) else { return Vec::new() };
    let mut bench = Bench { broken, edited, range, failure, routes, budget, passed: Vec::new() };
    for (at, position, mv) in played.into_iter().rev().take(LOOKBACK + 1) {
        if bench.is_unedited(at, 1) && !bench.budget.is_spent() {
            bench.budget.spend(WORK_A_SLOT);
            bench.replacements(at, &position, mv);
            if range == EditRange::Unlikely {
                bench.pairs(at, &position, Slip::SkippedPair);
            } else if range == EditRange::Likely {
                bench.insertions(at, &position);
                bench.deletions(at, &position);
                bench.swaps(at, &position);
            }
        }
    }
    bench.passed
}

impl Bench<'_> {
    fn is_unedited(&self, at: usize, length: usize) -> bool {
        let slots = self.edited.slots.get(at..at + length);
        slots.is_some_and(|slots| slots.iter().all(|slot| slot.edit.is_none()))
    }

    fn text(&self, at: usize) -> &[u8] {
        self.broken.line.words[self.edited.slots[at].word].span.of(self.broken.game.text)
    }

    /// Keeps the edit if play gets past the failure from `position`, at the slot `resume`.
    fn attempt(
        &mut self,
        at: usize,
        edit: LineEdit,
        slip: Slip,
        resume: usize,
        position: Position,
    ) {
        if self.budget.is_spent() {
            return;
        }
        let stop = self.edited.play(resume, position, |_, _, _, _| {});
        self.budget.spend(stop.saturating_sub(resume) + 2);
        if stop > self.failure {
            self.passed.push(EditTrial { at, edit, slip, left: self.edited.slots.len() - stop });
        }
    }

    fn replacements(&mut self, at: usize, position: &Position, read: Option<Move>) {
        let game = self.broken.game;
        let speller = std::cell::LazyCell::new(|| Speller::new(game.text, game.options));
        let moves = self.routes.promising_moves(position, at + 1);
        for mv in moves.into_iter().filter(|&mv| Some(mv) != read) {
            let slip = match self.edited.slots[at].reading {
                SlotMove::Written(written) => Slip::between(written, mv, position),
                _ => Slip::behind(self.text(at), &speller.spell(&position.san(mv))),
            };
            let is_tried = match slip {
                _ if at == self.failure => self.range == EditRange::Likely,
                Slip::Garbled => self.range != EditRange::Likely,
                Slip::Unrelated => self.range == EditRange::Unlikely,
                _ => self.range == EditRange::Likely,
            };
            if is_tried {
                self.attempt(at, LineEdit::Replace(mv), slip, at + 1, position.after(mv));
            }
        }
    }

    fn insertions(&mut self, at: usize, position: &Position) {
        for mv in self.routes.promising_moves(position, at) {
            self.attempt(at, LineEdit::Insert(mv, None), Slip::Missing, at, position.after(mv));
        }
        // Any two moves are too many to try, except where the numbers skip one.
        let words = &self.broken.line.words;
        let word = self.edited.slots[at].word;
        let Some((number, _)) = words[word].number else { return };
        let previous = words[..word].iter().rev().take(2).find_map(|word| word.number);
        let skips =
            previous.is_none_or(|(previous, _)| previous.number < number.number.saturating_sub(1));
        if skips && number_lead(number, position) == 2 {
            self.pairs(at, position, Slip::MissingPair);
        }
    }

    fn pairs(&mut self, at: usize, position: &Position, slip: Slip) {
        for first in self.routes.promising_first_moves(position, at) {
            let between = position.after(first);
            self.budget.spend(WORK_A_SLOT / 4);
            for second in self.routes.promising_moves(&between, at) {
                self.attempt(
                    at,
                    LineEdit::Insert(first, Some(second)),
                    slip,
                    at,
                    between.after(second),
                );
            }
        }
    }

    fn deletions(&mut self, at: usize, position: &Position) {
        let slots = &self.edited.slots;
        let rest = slots.len() - at;
        let centres = |slot: usize| match slots[slot].reading {
            SlotMove::Written(written) if written.shape == Shape::Piece => {
                centres_king(written.role, written.to, self.broken.game.result)
            }
            _ => false,
        };
        if self.broken.is_main && rest <= MOST_KING_PLACINGS && (at..slots.len()).all(centres) {
            return self.attempt(
                at,
                LineEdit::Delete(rest),
                Slip::KingsCentred,
                slots.len(),
                *position,
            );
        }
        for length in [1, 2] {
            let repeats = at >= length
                && self.is_unedited(at, length)
                && (at..at + length).all(|slot| self.text(slot) == self.text(slot - length));
            let is_remark = matches!(slots[at].reading, SlotMove::Unreadable)
                && self.text(at).len() > 3
                && self.text(at).iter().all(u8::is_ascii_alphabetic);
            let slip = match length {
                _ if repeats => Slip::Doubled,
                1 if is_remark => Slip::Remark,
                1 => Slip::Unrelated,
                _ => continue,
            };
            self.attempt(at, LineEdit::Delete(length), slip, at + length, *position);
        }
    }

    /// White's and Black's moves in each other's column, or one side's in each other's row.
    fn swaps(&mut self, at: usize, position: &Position) {
        for order in [&[1, 0][..], &[2, 1, 0]] {
            let play = |position: Position, &offset: &usize| {
                let mut next = position;
                self.edited.slots[at + offset].reading.play(&position, &mut next).map(|_| next)
            };
            if self.is_unedited(at, order.len())
                && let Some(after) = order.iter().try_fold(*position, play)
            {
                self.attempt(at, LineEdit::Swap(order[0]), Slip::Swapped, at + order.len(), after);
            }
        }
    }
}
