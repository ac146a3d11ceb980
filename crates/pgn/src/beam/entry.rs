//! All that is written for one half-move, on one sheet or two.

use plycheck_chess::notation::WrittenMove;
use plycheck_chess::{Move, Position, Role};

use crate::model::moves::PossibleMove;
use crate::model::slips::Disorder;
use crate::model::tables::EMPTY_BOX;
use crate::model::{Cell, Cost, Model};

/// The cost of a loss or a surplus that the text itself shows.
const EVIDENT: Cost = 0.5;
/// The cost of going against the user's answer, which only another answer can make necessary.
const CONTRADICTION: Cost = 60.0;
/// The cost of a position from which the side line that is written there cannot be played.
const BROKEN_SIDE_LINE: Cost = 6.0;

/// What the user has said that an entry stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// This move.
    Move(Move),
    /// No move.
    NoMove,
}

/// Why an entry may well stand for no move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Surplus {
    /// It repeats the entry before it.
    Doubled,
    /// It and the next repeat the two before them.
    DoubledPair,
    /// An electronic board saw the kings being set in the centre to show the result.
    KingCentred,
}

/// All that is written for one half-move.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    /// A cell from each sheet, or none where that sheet lacks it.
    pub cells: Vec<Option<Cell>>,
    /// How many sheets pass over it, though they go on.
    pub(crate) omissions: u8,
    /// How many more half-moves the numbers count hereabouts than are written.
    pub(crate) shortfall: i8,
    pub(crate) surplus: Option<Surplus>,
    /// The start of a side line that is given in its place.
    pub(crate) side_line: Vec<WrittenMove>,
    /// Whether the user has said that no move is lost before it.
    pub(crate) follows_directly: bool,
    /// What the user has said of it.
    pub answer: Option<Answer>,
}

impl Entry {
    pub(crate) fn of(cell: Cell) -> Entry {
        Entry { cells: vec![Some(cell)], ..Entry::default() }
    }

    /// The cells that are there.
    pub fn present(&self) -> impl Iterator<Item = &Cell> {
        self.cells.iter().flatten()
    }

    /// Whether no cell says anything of a move.
    pub fn is_blank(&self) -> bool {
        self.present().all(Cell::is_blank)
    }

    /// The legal move that it names just as it stands.
    pub(crate) fn as_written(&self, position: &Position) -> Option<Move> {
        self.present().find_map(|cell| Some(cell.written?.resolve(position)?.0))
    }

    /// The cost of `mv` being the move, if the user has answered.
    pub(super) fn answer_cost(&self, possible: &PossibleMove) -> Option<Cost> {
        // An earlier move may yet be read otherwise, and leave the piece on another square.
        let is_meant = |said: Move, mv: Move| {
            (said.role(), said.target(), said.promotion())
                == (mv.role(), mv.target(), mv.promotion())
                && (said.from() == mv.from() || !possible.has_rival && mv.role() != Role::Pawn)
        };
        self.answer.map(|answer| match answer {
            Answer::Move(said) if is_meant(said, possible.mv) => 0.0,
            _ => CONTRADICTION,
        })
    }

    /// Whether the user has said that it is this move.
    pub(crate) fn is_answered_by(&self, possible: &PossibleMove) -> bool {
        self.answer_cost(possible) == Some(0.0)
    }

    pub(super) fn side_line_cost(&self, position: &Position) -> Cost {
        let end = self.side_line.iter().try_fold(*position, |at, mv| Some(mv.resolve(&at)?.1));
        if end.is_some() { 0.0 } else { BROKEN_SIDE_LINE }
    }

    /// The cost of one or two half-moves being lost just before it. `rarity` adds to it unless the
    /// numbers show the loss.
    pub(super) fn loss_cost(&self, model: &Model, loss: Disorder, rarity: Cost) -> Cost {
        match (loss, self.shortfall) {
            _ if self.follows_directly => CONTRADICTION,
            (Disorder::Missing, 1) | (Disorder::MissingPair, 2) => EVIDENT,
            _ => model[loss.feature()] * self.present().count().max(1) as Cost + rarity,
        }
    }

    /// The cost of its standing for no move: by itself, or as the first or second of two.
    pub(super) fn skip_cost(&self, model: &Model, skip: Skip, rarity: Cost) -> Cost {
        let of_cell = |cell: &Cell| {
            let Some(parts) = cell.parts() else {
                return if cell.text.is_empty() {
                    model[EMPTY_BOX.at(0, 1)]
                } else {
                    EVIDENT + rarity
                };
            };
            parts.cost_by_chance()
                + match skip {
                    Skip::Single if self.shortfall < 0 => EVIDENT,
                    Skip::Single => model[Disorder::Extra.feature()] + rarity,
                    Skip::FirstOfPair => model[Disorder::ExtraPair.feature()] + rarity,
                    Skip::SecondOfPair => 0.0,
                }
        };
        match (self.answer, self.surplus, skip) {
            (Some(Answer::NoMove), ..) => 0.0,
            (Some(Answer::Move(_)), ..) => CONTRADICTION,
            (_, Some(Surplus::KingCentred), Skip::Single) => EVIDENT,
            (_, Some(Surplus::Doubled), Skip::Single) if self.shortfall < 0 => EVIDENT,
            (_, Some(Surplus::Doubled), Skip::Single)
            | (_, Some(Surplus::DoubledPair), Skip::FirstOfPair) => {
                model[Disorder::Doubled.feature()]
            }
            _ => self.present().map(of_cell).sum(),
        }
    }
}

/// How an entry is passed over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Skip {
    Single,
    FirstOfPair,
    SecondOfPair,
}

/// Marks the entries that repeat those before them.
pub(crate) fn mark_doubled(entries: &mut [Entry]) {
    let repeats = |entries: &[Entry], at: usize, distance: usize| {
        let (Some(entry), Some(earlier)) = (entries.get(at), at.checked_sub(distance)) else {
            return false;
        };
        let is_there = |cell: &Cell| entries[earlier].present().any(|it| it.text == cell.text);
        !entry.is_blank() && entry.present().all(is_there)
    };
    for at in 0..entries.len() {
        if repeats(entries, at, 2) && repeats(entries, at + 1, 2) {
            entries[at].surplus = Some(Surplus::DoubledPair);
        } else if repeats(entries, at, 1) {
            entries[at].surplus = Some(Surplus::Doubled);
        }
    }
}
