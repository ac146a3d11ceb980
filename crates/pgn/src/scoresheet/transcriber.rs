//! Reads the sheets of one game, again after each of the user's answers.

use plycheck_chess::{Move, Outcome, Position, Role, Square};
use rustc_hash::FxHashMap;

use super::align::{align, poor_agreement};
use super::confidence::{MOST_CHANGED, confidence, share_of, signs};
use super::{Alternative, DroppedCells, ReadMove, Sheet, SheetError, SheetNote, Transcription};
use crate::beam::{Answer, BeamSettings, Entry, Lattice, Search, Step, mark_doubled};
use crate::game::Game;
use crate::grammar::is_known;
use crate::model::moves::PossibleMove;
use crate::model::slips::Disorder;
use crate::model::{Cell, Cost, Model};

/// The search for a scoresheet.
pub const SHEET_SEARCH: BeamSettings = BeamSettings {
    width: 160,
    margin: 17.0,
    horizon: 30,
    miss: 3.0,
    after_miss: 0.95,
    slip_rarity: 0.0,
    mark_rarity: 0.0,
    most_slips: u8::MAX,
    has_columns: true,
    allows_illegal: false,
};
/// Moves in no order at all can be read at about this cost each, so a sheet that costs more is no
/// game's. A second sheet's slips add to it, and a short sheet is allowed a few.
const CHANCE: Cost = 6.0;
const SECOND_SHEET: Cost = 1.5;
const ALLOWANCE: Cost = 10.0;
const MOST_ALTERNATIVES: usize = 4;
const LEAST_ALTERNATIVE: f32 = 0.002;

/// The sheets of one game, and the answers that have been given about them.
#[derive(Clone, Debug)]
pub struct Transcriber {
    head: Game,
    entries: Vec<Entry>,
    /// For each entry, what the sheets remark after it.
    comments: Vec<Vec<String>>,
    notes: Vec<SheetNote>,
}

/// What a step says, whichever game it is part of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Claim {
    entry: u16,
    is_missing: bool,
    is_swapped: bool,
    mv: Option<MoveName>,
}

/// What SAN says of a move, but for its marks.
type MoveName = (Role, Option<Square>, Square, Option<Role>);

fn name_of(mv: Move, has_rival: bool) -> MoveName {
    let origin = (has_rival || mv.role() == Role::Pawn && mv.is_capture()).then(|| mv.from());
    (mv.role(), origin, mv.target(), mv.promotion())
}

impl Claim {
    fn of(step: Step) -> Claim {
        Claim {
            entry: step.entry,
            is_missing: step.is_missing(),
            is_swapped: step.entry != step.due,
            mv: step.mv.map(|mv| name_of(mv, step.has_rival)),
        }
    }
}

/// How likely each claim is.
struct Shares(FxHashMap<Claim, f32>);

impl Shares {
    fn of(lattice: &Lattice) -> Shares {
        let mut shares = FxHashMap::default();
        lattice
            .shares()
            .into_iter()
            .for_each(|(step, share)| *shares.entry(Claim::of(step)).or_default() += share);
        Shares(shares)
    }

    fn get(&self, claim: Claim) -> f32 {
        self.0.get(&claim).map_or(0.0, |share| share.min(1.0))
    }
}

impl Transcriber {
    /// For one sheet, or for both of a game.
    pub fn new(sheet: &Sheet, other: Option<&Sheet>) -> Result<Transcriber, SheetError> {
        let sheets: Vec<&Sheet> = std::iter::once(sheet).chain(other).collect();
        let (mut head, mut notes) = (sheet.head.clone(), Vec::new());
        notes.extend(sheets.iter().find_map(|sheet| sheet.late_start).map(SheetNote::StartsLate));
        let pairs = match other {
            None => (0..sheet.boxes.len()).map(|at| [Some(at), None]).collect(),
            Some(other) => {
                let pairs = align(sheet, other);
                if let Some(share) = poor_agreement(sheet, other, &pairs) {
                    return Err(SheetError::DifferentGames((100.0 * share) as u32));
                }
                if head.position(Game::START) != other.head.position(Game::START) {
                    return Err(SheetError::DifferentStarts);
                }
                merge_heads(&mut head, &other.head, &mut notes);
                pairs
            }
        };
        let (mut entries, mut comments) = (Vec::new(), Vec::new());
        for (at, pair) in pairs.iter().enumerate() {
            let boxes: Vec<_> =
                sheets.iter().zip(pair).map(|(sheet, at)| Some(&sheet.boxes[(*at)?])).collect();
            let goes_on = |nth: usize| pairs[at..].iter().any(|pair| pair[nth].is_some());
            // A sheet that lacks a row has made one slip, not two.
            let opens_gap =
                |nth: usize| pair[nth].is_none() && (at == 0 || pairs[at - 1][nth].is_some());
            entries.push(Entry {
                cells: boxes.iter().map(|it| it.map(|it| it.cell.clone())).collect(),
                omissions: (0..sheets.len()).filter(|&nth| opens_gap(nth) && goes_on(nth)).count()
                    as u8,
                shortfall: boxes
                    .iter()
                    .flatten()
                    .map(|it| it.shortfall)
                    .min_by_key(|it| it.abs())
                    .unwrap_or(0),
                ..Entry::default()
            });
            let mut remarks: Vec<String> =
                boxes.iter().flatten().flat_map(|it| it.comments.clone()).collect();
            remarks.dedup();
            comments.push(remarks);
        }
        mark_doubled(&mut entries);
        Ok(Transcriber { head, entries, comments, notes })
    }

    /// What is written for each half-move.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Fixes what a `step` of the last reading stands for.
    pub fn answer(&mut self, step: Step, answer: Answer) {
        let at = usize::from(step.entry);
        if step.is_missing() && answer == Answer::NoMove {
            self.entries[at].follows_directly = true;
            return;
        } else if step.is_missing() {
            let cells = vec![None; self.entries[at].cells.len()];
            self.entries[at].shortfall = i8::from(step.disorder == Disorder::MissingPair);
            self.entries.insert(
                at,
                Entry { cells, shortfall: self.entries[at].shortfall, ..Entry::default() },
            );
            self.comments.insert(at, Vec::new());
        }
        self.entries[at].answer = Some(answer);
    }

    /// The likeliest legal game.
    pub fn read(&self) -> Transcription {
        self.read_with(Model::fitted(), SHEET_SEARCH)
    }

    /// The same by another model or search, for fitting.
    pub fn read_with(&self, model: &Model, settings: BeamSettings) -> Transcription {
        let (start, result) = (*self.head.position(Game::START), self.head.result());
        // A very long sheet gets a narrower beam, and so takes no longer than one of 60 moves.
        let width = settings.width * 120 / self.entries.len().max(120);
        let search = |allows_illegal| {
            let settings = BeamSettings { allows_illegal, width, ..settings };
            Search { model, settings, start, entries: &self.entries, result }
                .run(&mut { usize::MAX })
        };
        let lattice = search(false);
        let (mut shares, mut notes) = (Shares::of(&lattice), self.notes.clone());
        // The game with the fewest wrong moves to expect; among equals, the likeliest.
        let errors = |step: Option<Step>, cost| {
            0.05 * cost + step.map_or(0.0, |step| 1.0 - shares.get(Claim::of(step)))
        };
        let steps = lattice.paths_by(errors).next().map(|path| path.steps).unwrap_or_default();
        if lattice.met_overlooked_move {
            let lattice = search(true);
            if let Some(note) = self.illegal_move(&lattice) {
                notes.push(note);
                shares = Shares::of(&lattice);
            }
        }
        let mut transcription = Transcription {
            head: self.head.clone(),
            moves: Vec::new(),
            dropped: Vec::new(),
            notes,
        };
        let filled = self.entries.iter().filter(|entry| !entry.is_blank());
        let (entries, cells) =
            filled.fold((0, 0), |(entries, cells), it| (entries + 1, cells + it.present().count()));
        let is_chance = lattice.total_cost()
            > CHANCE * entries as f32 + SECOND_SHEET * (cells - entries) as f32 + ALLOWANCE;
        let end = self.follow(model, &steps, &shares, is_chance, &mut transcription);
        let due = end.mate_or_stalemate().map(|ending| ending.outcome(end.turn()));
        if let Some(due) =
            due.filter(|_| transcription.moves.last().is_some_and(|last| !last.is_doubtful()))
        {
            if ![Outcome::Unknown, due].contains(&result) {
                transcription.notes.push(SheetNote::ResultOverruled(result));
            }
            transcription.head.set_result(due);
        }
        transcription
    }

    /// The first illegal move of the likeliest reading, if it has one with a fair chance.
    fn illegal_move(&self, lattice: &Lattice) -> Option<SheetNote> {
        let steps = lattice.paths().next()?.steps;
        let at = steps.iter().position(|step| step.disorder == Disorder::Stood)?;
        let shares =
            lattice.shares().into_iter().filter(|(step, _)| step.disorder == Disorder::Stood);
        let play = |position: Position, mv| position.after(mv);
        let position = steps[..at]
            .iter()
            .filter_map(|step| step.mv)
            .fold(*self.head.position(Game::START), play);
        let cell =
            self.entries[usize::from(steps[at].entry)].present().find(|cell| !cell.is_blank())?;
        let label = plycheck_chess::notation::move_label(&position, &cell.text);
        (shares.map(|(_, share)| share).sum::<f32>() > 0.3)
            .then_some(SheetNote::IllegalMoveStood(label))
    }

    /// Adds the moves of `steps` to `out`, each with its confidence, and returns the last position.
    fn follow(
        &self,
        model: &Model,
        steps: &[Step],
        shares: &Shares,
        is_chance: bool,
        out: &mut Transcription,
    ) -> Position {
        let mut position = *self.head.position(Game::START);
        // For each entry, how many half-moves are expected to be lost before it beyond those read.
        let mut unread = vec![0.0; self.entries.len()];
        shares
            .0
            .iter()
            .filter(|(claim, _)| claim.is_missing)
            .for_each(|(claim, share)| unread[usize::from(claim.entry)] += share);
        steps
            .iter()
            .filter(|step| step.is_missing())
            .for_each(|step| unread[usize::from(step.entry)] = 0.0);
        let (mut changed, mut own_shares, mut before) = (Vec::new(), Vec::new(), 1.0_f32);
        for &step in steps {
            let (at, claim) = (usize::from(step.entry), Claim::of(step));
            let entry = &self.entries[at];
            let cells: Vec<Option<&Cell>> = entry
                .cells
                .iter()
                .map(|cell| cell.as_ref().filter(|_| !step.is_missing()))
                .collect();
            let written = cells.iter().map(|cell| cell.map(|cell| cell.text.clone())).collect();
            // Doubt about what lies between two moves falls on the later.
            let share = shares.get(claim).min(before).min(1.0 - unread[at] / 2.0);
            let Some(mv) = step.mv else {
                out.dropped.push(DroppedCells { ply: out.moves.len(), written, step });
                out.moves
                    .last_mut()
                    .into_iter()
                    .for_each(|last| last.comments.extend_from_slice(&self.comments[at]));
                changed.last_mut().into_iter().for_each(|last| *last |= !entry.is_blank());
                before = share;
                continue;
            };
            let possible = PossibleMove::new(&position, mv);
            let filled = || cells.iter().flatten().filter(|cell| !cell.is_blank());
            let against = filled()
                .filter(|cell| model.mismatch(cell, &position, &possible).wrong_parts > 0)
                .count();
            let names_it = |cell: &Option<&Cell>| {
                cell.and_then(|cell| cell.written?.resolve(&position)).is_some_and(|it| it.0 == mv)
            };
            let is_answered = !step.is_missing() && entry.is_answered_by(&possible);
            changed.push(
                !is_answered && (step.is_missing() || against > 0 && against == filled().count()),
            );
            own_shares.push(share);
            out.moves.push(ReadMove {
                position,
                mv,
                written,
                is_as_written: cells.iter().map(names_it).collect(),
                is_disputed: against > 0
                    && filled().count() == 2
                    && filled()
                        .any(|cell| Some(cell.parts()) != filled().next().map(|it| it.parts())),
                confidence: 0.0,
                is_answered,
                alternatives: alternatives(&position, claim, shares),
                comments: if step.is_missing() { Vec::new() } else { self.comments[at].clone() },
                step,
                signs: Default::default(),
            });
            (position, before) = (possible.after, 1.0);
        }
        own_shares.last_mut().into_iter().for_each(|last| *last = last.min(before));
        if (is_chance || share_of(&changed) > MOST_CHANGED) && out.fits() {
            out.notes.push(SheetNote::FitsBadly(
                changed.iter().filter(|&&it| it).count(),
                changed.len(),
            ));
        }
        let fits = out.fits();
        for (index, (read, share)) in out.moves.iter_mut().zip(own_shares).enumerate() {
            read.signs = signs(share, index, &changed);
            read.confidence =
                if read.is_answered { 1.0 } else { confidence(model, &read.signs, fits) };
            // The alternatives share no more than the doubt that is left.
            let scale = ((1.0 - read.confidence) / (1.0 - share).max(1e-6)).min(1.0);
            read.alternatives.iter_mut().for_each(|other| other.confidence *= scale);
            read.alternatives.retain(|other| other.confidence >= LEAST_ALTERNATIVE);
        }
        position
    }
}

/// The other legal moves that the search put in the place of `claim`.
fn alternatives(position: &Position, claim: Claim, shares: &Shares) -> Vec<Alternative> {
    let other = |mv: Move| {
        let name = Some(name_of(mv, PossibleMove::new(position, mv).has_rival));
        (name != claim.mv)
            .then(|| Alternative { mv, confidence: shares.get(Claim { mv: name, ..claim }) })
    };
    let mut others: Vec<Alternative> =
        position.legal_moves().into_iter().filter_map(other).collect();
    others.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
    others.truncate(MOST_ALTERNATIVES);
    others
}

/// Adds to `head` the tags and remarks that only `other` has.
fn merge_heads(head: &mut Game, other: &Game, notes: &mut Vec<SheetNote>) {
    let is_given = |value: &&str| is_known(value) && *value != "*";
    for (name, theirs) in other.tags().filter(|(_, value)| is_given(value)) {
        match head.tag(name).filter(is_given) {
            None => drop(head.set_tag(name, theirs)),
            Some(ours) if ours != theirs => {
                notes.push(SheetNote::TagsDiffer(name.into(), [ours.into(), theirs.into()]))
            }
            Some(_) => {}
        }
    }
    for text in other.comments(Game::START) {
        if !head.comments(Game::START).any(|known| known == text) {
            head.add_comment(Game::START, text);
        }
    }
}
