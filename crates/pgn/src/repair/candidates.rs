//! The likeliest readings of a broken line, as edits to its text.

use plycheck_chess::{Move, Outcome, Position};

use super::stopped_line::StoppedLine;
use crate::beam::{BeamSettings, Entry, Path, Search, Surplus};
use crate::finding::Action;
use crate::model::moves::PossibleMove;
use crate::model::slips::Disorder;
use crate::model::{Cost, Model};

/// How many positions may be looked at for one game, over all its lines.
pub(super) const MOST_POSITIONS: usize = 60_000;
/// How many separate slips one line may have.
pub(super) const MOST_SLIPS: u8 = 4;
/// A game in a file has about one slip where a scoresheet has twelve, and nearly all its marks.
const FILE_SEARCH: BeamSettings = BeamSettings {
    width: 90,
    margin: 14.0,
    horizon: 100,
    miss: 7.0,
    after_miss: 0.6,
    slip_rarity: 2.5,
    mark_rarity: 3.0,
    most_slips: MOST_SLIPS,
    has_columns: false,
    allows_illegal: false,
};
/// How many readings are looked at, and how many repairs are offered.
const MOST_READINGS: usize = 48;
pub(super) const MOST_SHOWN: usize = 5;
/// An edit that does not get to the end must get so far past the failure to be shown.
const LEAST_PROGRESS: usize = 6;
/// An illegal move that ends a record may really have been played, with no earlier one to blame.
const BLAMING_EARLIER: Cost = 3.0;

/// What an edit undoes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slip {
    /// The word says too little, but nothing that is wrong: `Nd7` for `Nbd7`, or `Nf9`.
    Incomplete,
    /// One part is wrong, such as the file or the piece.
    Miswritten,
    /// More is wrong, or the word stands for no move.
    Garbled,
    Missing,
    MissingPair,
    Doubled,
    Swapped,
    KingsCentred,
    /// A word that is nothing like a move.
    Remark,
}

impl Slip {
    pub fn may_take_several_edits(self) -> bool {
        matches!(self, Slip::MissingPair | Slip::Doubled | Slip::Swapped | Slip::KingsCentred)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Edit {
    pub slip: Slip,
    /// The index of the word; for a move that is put in, of the word after it.
    pub word: usize,
    pub position: Position,
    pub mv: Option<Move>,
}

impl Edit {
    pub fn action(&self) -> Action {
        match (self.slip, self.mv) {
            (Slip::Missing | Slip::MissingPair, _) => Action::Insert,
            (_, Some(_)) => Action::Replace,
            (_, None) => Action::Delete,
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Repair {
    pub edits: Vec<Edit>,
    pub moves: Vec<Move>,
    pub cost: Cost,
    /// The index of the word at which it stops, if it does.
    pub stop: Option<usize>,
    /// Whether its last move mates or stalemates.
    pub ends_play: bool,
    /// How many marks speak against it, from its first edit on.
    pub wrong_marks: usize,
}

impl Repair {
    fn loses_a_move(&self) -> bool {
        self.edits.iter().any(|edit| edit.slip == Slip::MissingPair)
    }

    pub fn has_large_edit(&self) -> bool {
        self.edits.iter().any(|edit| matches!(edit.slip, Slip::Garbled | Slip::MissingPair))
    }

    /// Whether it comes to the moves of `other`, or makes all its edits.
    pub fn includes(&self, other: &Repair) -> bool {
        let name =
            |edit: &Edit| (edit.word, edit.action(), edit.mv.map(|mv| (mv.role(), mv.code())));
        let makes = |edit: &Edit| self.edits.iter().any(|own| name(own) == name(edit));
        self.moves == other.moves || other.edits.iter().all(makes)
    }
}

/// The repairs of one line.
pub(super) struct RepairsFound {
    /// Those that are worth showing, best first. None has an edit that it could do without.
    pub ranked: Vec<Repair>,
    /// The likeliest readings, whatever they edit.
    pub readings: Vec<Repair>,
    /// The cost of the text, whichever reading is true.
    pub total_cost: Cost,
}

impl StoppedLine<'_> {
    /// The repairs under which the line replays to its end, or else single edits that get furthest.
    pub(super) fn repairs(&self, budget: &mut usize) -> RepairsFound {
        let (entries, model) = (self.entries(), Model::fitted());
        let is_to_end = self.first + entries.len() == self.line.words.len();
        let result = if self.is_main && is_to_end { self.game.result } else { Outcome::Unknown };
        let mut found = RepairsFound { ranked: Vec::new(), readings: Vec::new(), total_cost: 0.0 };
        // More slips are supposed only while fewer leave something unexplained.
        for most_slips in [1, 2, MOST_SLIPS] {
            let settings = BeamSettings { most_slips, ..FILE_SEARCH };
            let lattice = Search { model, settings, start: self.start, entries: &entries, result }
                .run(budget);
            let is_whole = lattice.reach == entries.len();
            if is_whole
                || most_slips == 1 && self.first + lattice.reach >= self.failure + LEAST_PROGRESS
            {
                let readings = lattice.paths().take(MOST_READINGS);
                let readings = readings.map(|path| self.repair(&entries, &path, lattice.reach));
                found = self.rank(readings.collect(), lattice.total_cost());
            }
            let explains =
                |best: &Repair| best.wrong_marks == 0 && (most_slips > 1 || !best.has_large_edit());
            if is_whole
                && (self.later() < LEAST_PROGRESS || found.ranked.first().is_some_and(explains))
                || *budget == 0
            {
                break;
            }
        }
        found
    }

    fn rank(&self, mut readings: Vec<Repair>, total_cost: Cost) -> RepairsFound {
        readings.retain(|reading| !reading.edits.is_empty());
        let blame = |repair: &Repair| {
            let earlier =
                repair.edits.iter().filter(|edit| self.later() == 0 && edit.word < self.failure);
            repair.cost + BLAMING_EARLIER * earlier.count() as Cost
        };
        readings.sort_by(|a, b| blame(a).total_cmp(&blame(b)));
        let mut ranked: Vec<Repair> = Vec::new();
        for reading in &readings {
            // The move that fails must be explained; a legal move that only looks odd is left alone.
            let has_needless_edit = |other: &Repair| {
                other.edits.len() < reading.edits.len()
                    && other.moves != reading.moves
                    && reading.includes(other)
            };
            // Some lost move explains nearly anything, so it is offered only where one comes first.
            if ranked.len() < MOST_SHOWN
                && ranked.first().is_none_or(|best| best.loses_a_move() || !reading.loses_a_move())
                && ranked
                    .first()
                    .is_none_or(|best| blame(reading) <= blame(best) + FILE_SEARCH.margin)
                && !ranked.iter().any(|better| reading.includes(better))
                && !readings.iter().any(has_needless_edit)
            {
                ranked.push(reading.clone());
            }
        }
        RepairsFound { ranked, readings, total_cost }
    }

    /// The edits of a reading that accounts for the first `reach` entries.
    fn repair(&self, entries: &[Entry], path: &Path, reach: usize) -> Repair {
        let (mut position, mut edits, mut moves, mut wrong_marks) =
            (self.start, Vec::new(), Vec::new(), 0);
        for step in &path.steps {
            let entry = &entries[usize::from(step.entry)];
            let mismatch = step.mv.zip(entry.present().next()).filter(|_| !step.is_missing()).map(
                |(mv, cell)| {
                    (
                        Model::fitted().mismatch(
                            cell,
                            &position,
                            &PossibleMove::new(&position, mv),
                        ),
                        cell,
                    )
                },
            );
            let slip = match (step.disorder, mismatch) {
                (Disorder::Missing, _) => Some(Slip::Missing),
                (Disorder::MissingPair, _) => Some(Slip::MissingPair),
                (Disorder::Swapped, _) => Some(Slip::Swapped),
                (_, None) if entry.surplus == Some(Surplus::KingCentred) => {
                    Some(Slip::KingsCentred)
                }
                (Disorder::Doubled, _) => Some(Slip::Doubled),
                (_, None)
                    if entry.is_blank()
                        && entry
                            .present()
                            .all(|cell| cell.written.is_none() && cell.text.len() > 3) =>
                {
                    Some(Slip::Remark)
                }
                (_, None) => Some(Slip::Garbled),
                _ if entry.as_written(&position) == step.mv => None,
                (_, Some((found, cell))) => Some(match (found.wrong_parts, cell.written) {
                    _ if found.is_unrelated() => Slip::Garbled,
                    (0, _) => Slip::Incomplete,
                    (1, Some(_)) if found.wrong_marks == 0 => Slip::Miswritten,
                    _ => Slip::Garbled,
                }),
            };
            let word = self.first + usize::from(step.due);
            edits.extend(slip.map(|slip| Edit { slip, word, position, mv: step.mv }));
            if let Some((found, _)) = mismatch.filter(|_| !edits.is_empty()) {
                wrong_marks += usize::from(found.wrong_marks)
                    + usize::from(found.lacks_check_sign && self.game.marks_checks);
            }
            if let Some(mv) = step.mv {
                position = position.after(mv);
                moves.push(mv);
            }
        }
        let rest = self.first + reach..self.line.words.len();
        let stop = rest.into_iter().find(|&at| {
            let played = self.line.words[at].written.and_then(|mv| mv.resolve(&position));
            played.map(|(_, after)| position = after).is_none()
        });
        Repair {
            edits,
            moves,
            cost: path.cost,
            stop,
            ends_play: !position.has_legal_move(),
            wrong_marks,
        }
    }
}
