//! Holds an edited line against all else that the text says: marks, numbers, side lines and the result.

use plycheck_chess::notation::{CheckMark, Shape, WrittenMove};
use plycheck_chess::{Move, Outcome, Position, Role};

use super::edited::{EditedLine, MoveSlot, SlotMove};
use super::slip::{Cost, Slip};
use super::written::{ReplayedLine, WrittenGame, WrittenLine, WrittenWord};
use crate::finding::Action;
use crate::grammar::MoveNumber;

/// How many half-moves before the one that fails a slip is looked for.
pub(super) const LOOKBACK: usize = 160;

const FALSE_MARK: Cost = 6.0;
const MISSING_MARK: Cost = 5.0;
/// A missing mark, from a writer who never uses it.
const UNUSED_MARK: Cost = 2.0;
const NEEDLESS_HINT: Cost = 4.0;
const NUMBER_JUMP: Cost = 5.0;
const BROKEN_SIDE_LINE: Cost = 6.0;
const WRONG_RESULT: Cost = 8.0;
/// How much of a side line is tried.
const SIDE_LINE_PLIES: usize = 12;

/// The part of one broken line in which repairs are sought.
#[derive(Clone, Copy)]
pub(super) struct StoppedLine<'a> {
    pub game: &'a WrittenGame<'a>,
    pub line: &'a WrittenLine,
    pub is_main: bool,
    /// The index of the word that stops it.
    pub failure: usize,
    /// The index of its first word, and the position and ply before that.
    pub first: usize,
    pub start: Position,
    pub ply: u32,
}

/// An edited line, played and weighed.
#[derive(Clone)]
pub(super) struct WeighedLine {
    pub edited: EditedLine,
    pub moves: Vec<Move>,
    /// The index of the word at which it stops, if it does.
    pub stop: Option<usize>,
    /// Whether its last move mates or stalemates.
    pub ends_play: bool,
    /// How often the text speaks against it.
    pub conflicts: u32,
    /// How often it does so from the first edit on, beyond what the slips account for.
    pub late_conflicts: u32,
    pub cost: Cost,
}

/// How many half-moves come before the one that a number announces.
pub(super) fn half_moves_before(number: MoveNumber) -> i64 {
    2 * (i64::from(number.number) - 1) + i64::from(number.elided)
}

/// By how many half-moves a number is ahead of `position`.
pub(super) fn number_lead(number: MoveNumber, position: &Position) -> i64 {
    half_moves_before(number) - i64::from(position.half_moves())
}

#[derive(Default)]
struct Conflicts {
    conflicts: u32,
    cost: Cost,
    number_lead: i64,
    number_jumps: u32,
    /// The word whose number was last accounted for.
    numbered: Option<usize>,
}

impl Conflicts {
    fn conflict_if(&mut self, conflicts: bool, cost: Cost) {
        if conflicts {
            self.conflicts += 1;
            self.cost += cost;
        }
    }

    /// Numbers that stay out of step count once, where they jump.
    fn number(&mut self, slot: &MoveSlot, word: &WrittenWord, position: &Position) {
        let Some((number, _)) = word.number.filter(|_| self.numbered != Some(slot.word)) else {
            return;
        };
        let lead = number_lead(number, position);
        // An inserted move may take the number of the word after it, or leave it.
        if slot.action() != Some(Action::Insert) || lead == self.number_lead {
            self.conflict_if(lead != self.number_lead, NUMBER_JUMP);
            self.number_jumps += u32::from(lead != self.number_lead);
            (self.number_lead, self.numbered) = (lead, Some(slot.word));
        }
    }

    fn mark(&mut self, written: bool, due: bool, habitual: bool) {
        self.conflict_if(written && !due, FALSE_MARK);
        self.conflict_if(due && !written && habitual, MISSING_MARK);
        if due && !written && !habitual {
            self.cost += UNUSED_MARK;
        }
    }

    fn marks(&mut self, game: &WrittenGame<'_>, written: WrittenMove, mv: Move, after: &Position) {
        if written.shape != Shape::Squares {
            self.mark(written.check != CheckMark::None, after.is_check(), game.marks_checks);
            self.mark(written.has_capture_mark(), mv.is_capture(), game.marks_captures);
        }
        self.conflict_if(written.check == CheckMark::Mate && !after.is_checkmate(), FALSE_MARK);
    }
}

/// Whether it tells apart pieces of which only one can get there. Long algebraic always does.
fn has_needless_hint(written: WrittenMove, mv: Move, before: &Position) -> bool {
    written.shape == Shape::Piece
        && written.role != Role::Pawn
        && written.from_file.is_some() != written.from_rank.is_some()
        && !before.origins(mv.role(), mv.to()).has_several()
}

impl<'a> StoppedLine<'a> {
    pub fn new(played: &ReplayedLine<'a>, failure: usize) -> StoppedLine<'a> {
        let &ReplayedLine { game, line, is_main, .. } = played;
        let first = failure.saturating_sub(LOOKBACK);
        let (start, ply) = (played.positions[first], played.ply + first as u32);
        StoppedLine { game, line, is_main, failure, first, start, ply }
    }

    /// How many half-moves are written after the one that fails.
    pub fn later(&self) -> usize {
        self.line.words.len() - self.failure - 1
    }

    pub fn weigh(&self, edited: EditedLine) -> WeighedLine {
        let (mut tally, mut moves, mut end) =
            (Conflicts::default(), Vec::with_capacity(edited.slots.len()), self.start);
        let first_edit = edited.slots.iter().position(|slot| slot.edit.is_some()).unwrap_or(0);
        let mut early_conflicts = 0;
        let stop = edited.play(0, self.start, |index, before, mv, after| {
            let slot = &edited.slots[index];
            let word = &self.line.words[slot.word];
            tally.number(slot, word, before);
            let written = match (slot.reading, slot.edit) {
                (SlotMove::Written(written), _) => Some(written),
                (_, Some((Action::Replace, slip))) if edited.slips[slip] != Slip::Unrelated => {
                    word.written
                }
                _ => None,
            };
            if let Some(written) = written {
                tally.marks(self.game, written, mv, after);
                tally.conflict_if(has_needless_hint(written, mv, before), NEEDLESS_HINT);
            }
            if slot.action() != Some(Action::Insert) {
                tally.conflict_if(!self.side_line_plays(slot.word, before), BROKEN_SIDE_LINE);
            }
            if index < first_edit {
                early_conflicts = tally.conflicts;
            }
            moves.push(mv);
            end = *after;
        });
        let (stop, result) = (edited.slots.get(stop).map(|slot| slot.word), self.game.result);
        let due = end.mate_or_stalemate().map(|ending| ending.outcome(end.turn()));
        if self.is_main && stop.is_none() && result != Outcome::Unknown {
            tally.conflict_if(due.is_some_and(|due| due != result), WRONG_RESULT);
        }
        let Conflicts { conflicts, cost, number_jumps, .. } = tally;
        // Whoever numbered the moves after one was lost or doubled made the numbers jump once.
        let shifts = edited.slips.iter().any(|slip| matches!(slip, Slip::Missing | Slip::Doubled));
        let excused = u32::from(shifts && number_jumps == 1);
        let late_conflicts = (conflicts - early_conflicts).saturating_sub(excused);
        let cost = cost + edited.cost();
        WeighedLine {
            edited,
            moves,
            stop,
            ends_play: due.is_some(),
            conflicts,
            late_conflicts,
            cost,
        }
    }

    /// Whether the first alternative to a word, if it has one, can be played from `position`.
    fn side_line_plays(&self, word: usize, position: &Position) -> bool {
        let branches = &self.line.branches;
        let next = branches.get(branches.partition_point(|branch| branch.word < word));
        next.filter(|branch| branch.word == word).is_none_or(|branch| {
            let words = self.game.lines[branch.line].words.iter().take(SIDE_LINE_PLIES);
            let mut moves = words.map_while(|word| word.written);
            moves.try_fold(*position, |at, written| Some(written.resolve(&at)?.1)).is_some()
        })
    }
}
