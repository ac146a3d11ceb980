//! How likely a move is to be written as some cell.

use plycheck_chess::notation::CheckMark;
use plycheck_chess::{Position, Role};

use super::moves::{PossibleMove, row};
use super::tables::*;
use super::{Cell, Cost, Feature, Model, Parts, Spelling};

/// The cost of one of eight letters or digits, chosen blindly.
const ANY_LETTER: Cost = 2.08;

/// How the cells can be out of step with the moves: the columns of [`ORDER`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Disorder {
    /// They are not.
    None,
    /// A half-move has no cell.
    Missing,
    /// A whole move has none.
    MissingPair,
    /// A cell stands for no move.
    Extra,
    /// Two cells in a row stand for none.
    ExtraPair,
    /// A cell, or a row, repeats the one before it.
    Doubled,
    /// Two cells have changed places.
    Swapped,
    /// A cell is an illegal move that stood on the board.
    Stood,
}

impl Disorder {
    /// Its weight.
    pub fn feature(self) -> Feature {
        ORDER.at(0, self as usize)
    }
}

/// How a cell differs from a move.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mismatch {
    /// The cost of the move's being written so.
    pub cost: Cost,
    /// How many of the piece, the file, the rank, the origin and the like are wrong.
    pub wrong_parts: u8,
    /// How many marks are there without cause, or are `x` and missing.
    pub wrong_marks: u8,
    /// Whether the sign of a check is missing.
    pub lacks_check_sign: bool,
    /// The reading of the cell that comes nearest; none if the cell is nothing like the move.
    spelling: Option<u8>,
}

impl Mismatch {
    const UNRELATED: u8 = 3;

    /// Whether the cell has nothing to do with the move.
    pub fn is_unrelated(self) -> bool {
        self.spelling.is_none()
    }
}

impl Model {
    /// How `cell` differs from a move of `position`. A blank one differs from none.
    #[inline]
    pub fn mismatch(&self, cell: &Cell, position: &Position, mv: &PossibleMove) -> Mismatch {
        let Some(parts) = cell.parts() else { return Mismatch::default() };
        let cost = self[RELATION.at(0, 1)] + parts.cost_by_chance();
        let mut best = Mismatch { cost, wrong_parts: Mismatch::UNRELATED, ..Mismatch::default() };
        for (index, spelling) in cell.spellings.iter().enumerate() {
            let mut sum = spelling.cost;
            if let Some(found) = compare(spelling, position, mv, |feature| sum += self[feature]) {
                // Whoever has got one part wrong is likelier to get another wrong.
                let relief = self[FURTHER_SLIP.at(0, 1)] - self[FURTHER_SLIP.at(1, 1)];
                let further = f32::from(found.wrong_parts.saturating_sub(1));
                let cost = sum + found.cost - further * relief;
                if cost < best.cost {
                    best = Mismatch { cost, spelling: Some(index as u8), ..found };
                }
            }
        }
        best
    }

    /// Shows `note` each weight that counts in [`Model::mismatch`], for fitting.
    pub fn slip_features(
        &self,
        cell: &Cell,
        position: &Position,
        mv: &PossibleMove,
        mut note: impl FnMut(Feature),
    ) {
        let found = self.mismatch(cell, position, mv);
        if cell.is_blank() {
            return note(EMPTY_BOX.at(0, 0));
        }
        note(RELATION.at(0, found.is_unrelated().into()));
        if let Some(index) = found.spelling {
            compare(&cell.spellings[usize::from(index)], position, mv, &mut note);
            note(FURTHER_SLIP.at(0, (found.wrong_parts > 0).into()));
            if found.wrong_parts > 0 {
                note(FURTHER_SLIP.at(1, (found.wrong_parts > 1).into()));
            }
        }
    }
}

impl Parts {
    /// The cost of just these parts being written where no move calls for them.
    pub(crate) fn cost_by_chance(&self) -> Cost {
        let given = [
            self.role.is_some(),
            self.from_file.is_some() || self.from_rank.is_some(),
            self.victim.is_some() || self.captures == Some(true),
            self.file.is_some() || self.castles.is_some(),
            self.rank.is_some() || self.castles.is_some(),
            self.check.is_some_and(|sign| sign != CheckMark::None),
        ];
        ANY_LETTER * given.iter().filter(|&&is_given| is_given).count() as Cost
    }
}

/// Shows `note` the weight of each part of `spelling`, unless one is castling and the other is not.
#[inline]
fn compare(
    spelling: &Spelling,
    position: &Position,
    possible: &PossibleMove,
    mut note: impl FnMut(Feature),
) -> Option<Mismatch> {
    let (parts, mv, mut found) = (&spelling.parts, possible.mv, Mismatch::default());
    let mut part = |feature: Feature, is_wrong: bool| {
        note(feature);
        found.wrong_parts += u8::from(is_wrong);
    };
    let detail = |row, is_wrong: bool| DETAIL.at(row, is_wrong.into());
    if let Some(sign) = parts.check {
        part(CHECK_MARK.at(possible.check as usize, sign as usize), false);
        found.wrong_marks += u8::from(sign as u8 > possible.check as u8);
        found.lacks_check_sign = sign == CheckMark::None && possible.check != sign;
    }
    if let Some(marked) = parts.captures {
        part(CAPTURE_MARK.at(mv.is_capture().into(), marked.into()), false);
        found.wrong_marks += u8::from(marked != mv.is_capture());
    }
    if let Some(wing) = parts.castles {
        let is_wrong = mv.wing()? != wing;
        part(detail(2, is_wrong), is_wrong);
        return Some(found);
    }
    if let Some(role) = parts.role {
        part(PIECE.at(row(mv.role()), row(role)), role != mv.role());
    }
    if let Some(described) = spelling.descriptive {
        // Its square is right or wrong as a whole.
        if parts.role == Some(mv.role()) && !described.described_moves(position).contains(&mv) {
            part(detail(0, true), true);
        }
        found.cost += 2.0 * ANY_LETTER * f32::from(found.wrong_parts);
        return Some(found);
    }
    let (from, to, is_pawn) = (mv.from(), mv.to(), mv.role() == Role::Pawn);
    if mv.is_castling() && (parts.file, parts.rank) != (Some(to.file()), Some(to.rank())) {
        return None;
    }
    if let Some(file) = parts.file {
        part(FILE.at(to.file() as usize, file as usize), file != to.file());
    }
    if let Some(rank) = parts.rank {
        part(RANK.at(to.rank() as usize, rank as usize), rank != to.rank());
    }
    let is_given = parts.from_file.is_some() || parts.from_rank.is_some();
    let is_false = parts.from_file.is_some_and(|file| file != from.file())
        || parts.from_rank.is_some_and(|rank| rank != from.rank());
    // Where a pawn is taken for a piece, or the reverse, its file stands in the place of the letter.
    let is_other_kind = parts.role.is_some_and(|role| (role == Role::Pawn) != is_pawn);
    let is_long = parts.from_file.is_some() && parts.from_rank.is_some();
    if !(is_other_kind && is_given != is_pawn || is_long && !is_false) {
        let need = if is_pawn && mv.is_capture() { 2 } else { usize::from(possible.has_rival) };
        let is_implied = need == 2 && !is_given && parts.victim.is_some();
        let column = usize::from(is_given || is_implied) + usize::from(is_false);
        part(DISAMBIGUATOR.at(need, column), is_false);
        found.cost += if is_false { ANY_LETTER } else { 0.0 };
    } else if is_other_kind && is_given {
        found.cost += ANY_LETTER;
    }
    if parts.victim.is_some() {
        part(detail(0, parts.victim != possible.victim), parts.victim != possible.victim);
    }
    match (parts.promotion, mv.promotion()) {
        (None, None) => {}
        (None, Some(_)) => part(DETAIL.at(1, 2), false),
        (written, played) => part(detail(1, written != played), written != played),
    }
    if spelling.changes_case || mv.role() == Role::Bishop {
        part(detail(3, spelling.changes_case), spelling.changes_case);
    }
    Some(found)
}
