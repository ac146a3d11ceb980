//! What one learner has learnt, kept by position.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use plycheck_chess::notation::{count, list};
use plycheck_chess::{Color, Move, Position};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::schedule::Card;
use crate::games::games_of;
use crate::puzzles::Puzzle;
use crate::repertoire::Repertoire;

const FIRST_RATING: u16 = 1000;
/// So many mistakes are asked for the first time in one sitting.
const NEW_MISTAKES: usize = 10;

/// All that is remembered about one learner. Positions are kept as EPD.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrainingProgress {
    /// By position and then by the move in UCI, so that a move that is changed in the repertoire is
    /// new again.
    pub(super) moves: BTreeMap<String, BTreeMap<String, Card>>,
    pub(super) rating: u16,
    /// How many puzzles have counted for the rating.
    pub(super) rated_puzzles: u32,
    /// Whether each puzzle that was tried has been solved.
    pub(super) puzzles: BTreeMap<String, bool>,
    /// The one that was last used is last.
    #[serde(default)]
    pub(super) repertoires: Vec<RepertoireFile>,
    #[serde(default)]
    pub(super) missed_puzzles: BTreeMap<String, MissedPuzzle>,
    #[serde(default)]
    pub(super) mistakes: BTreeMap<String, KeptMistake>,
    /// First tries at puzzles, by theme.
    #[serde(default)]
    pub(super) themes: BTreeMap<String, Tally>,
    /// Whose mistakes are kept, where the user has not said who they are.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) assumed_name: Option<String>,
    /// How many steps of the built-in lesson are done, while it is unfinished.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) lesson_steps: Option<usize>,
}

/// A file or a folder on a learner's list of repertoires.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RepertoireFile {
    /// Where it is.
    pub path: PathBuf,
    /// The side that was named for it.
    #[serde(serialize_with = "write_side", deserialize_with = "read_side")]
    pub side: Option<Color>,
}

fn write_side<S: Serializer>(side: &Option<Color>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(side.map_or("any", Color::name))
}

fn read_side<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Color>, D::Error> {
    Ok(String::deserialize(deserializer)?.parse().ok())
}

impl RepertoireFile {
    /// Whether `path` names it, even if it is gone.
    pub fn is_at(&self, path: &Path) -> bool {
        let resolved =
            |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
        resolved(&self.path) == resolved(path)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct MissedPuzzle {
    pub pgn: String,
    pub card: Card,
}

/// A mistake or a blunder in a game of the learner's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct KeptMistake {
    /// As a puzzle.
    pub pgn: String,
    /// What it did.
    pub kind: String,
    pub date: Option<String>,
    /// In points of Win%.
    pub loss: u8,
    pub answers: Answers,
    /// `None` until it has been asked.
    pub card: Option<Card>,
}

/// Whether the engine has looked for the moves that would have done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Answers {
    Unknown,
    Known,
    /// The move of the game is among them.
    NoneBetter,
}

/// How many of some questions were answered right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    /// Without help.
    pub right: usize,
    /// In all.
    pub tried: usize,
}

/// What a daily sitting would ask. It prints as in `2 missed puzzles and 5 repertoire moves`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DueCounts {
    /// Puzzles that were missed.
    pub puzzles: usize,
    /// Mistakes of one's own games.
    pub mistakes: usize,
    /// Positions of one's repertoires.
    pub moves: usize,
}

impl fmt::Display for DueCounts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            (self.puzzles, "missed puzzle", ""),
            (self.mistakes, "mistake", " from your games"),
            (self.moves, "repertoire move", ""),
        ];
        let parts = parts.into_iter().filter(|part| part.0 > 0);
        let text = list(parts.map(|(number, noun, rest)| count(number, noun) + rest), "and");
        f.write_str(if text.is_empty() { "nothing" } else { &text })
    }
}

/// How much of a repertoire is to be drilled. It prints as a sentence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Workload {
    /// The positions in which the player has a prepared move.
    pub positions: usize,
    /// Those that are new or due.
    pub due: usize,
    /// Those that are new.
    pub new: usize,
    /// How long until the first of the others falls due.
    pub next: Option<Duration>,
}

impl fmt::Display for Workload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(wait) = self.next.filter(|_| self.due == 0) else {
            let (due, all) = (count(self.due, ""), count(self.positions, "position"));
            return write!(
                f,
                "Due for drilling: {due} of {all}, {} of them new.",
                count(self.new, "")
            );
        };
        let wait = match wait.as_secs().div_ceil(3600) {
            hours @ ..36 => count(hours, "hour"),
            hours => count((hours + 12) / 24, "day"),
        };
        write!(f, "Nothing is due; the next position will be in {wait}.")
    }
}

impl Default for TrainingProgress {
    fn default() -> TrainingProgress {
        TrainingProgress {
            moves: BTreeMap::new(),
            rating: FIRST_RATING,
            rated_puzzles: 0,
            puzzles: BTreeMap::new(),
            repertoires: Vec::new(),
            missed_puzzles: BTreeMap::new(),
            mistakes: BTreeMap::new(),
            themes: BTreeMap::new(),
            assumed_name: None,
            lesson_steps: None,
        }
    }
}

impl TrainingProgress {
    /// The solver's level, on the scale of Lichess's puzzles.
    pub fn rating(&self) -> u16 {
        self.rating
    }

    /// The learner's repertoires. The one that was last used is last.
    pub fn repertoires(&self) -> &[RepertoireFile] {
        &self.repertoires
    }

    /// Whether a daily sitting has anything to draw on.
    pub fn has_material(&self) -> bool {
        !(self.repertoires.is_empty() && self.missed_puzzles.is_empty() && self.mistakes.is_empty())
    }

    /// What a daily sitting with `repertoires` would ask at `now`.
    pub fn due(&self, repertoires: &[Repertoire], now: SystemTime) -> DueCounts {
        DueCounts {
            puzzles: self.due_puzzles(now).count(),
            mistakes: self.due_mistakes(now).len(),
            moves: self.workload(repertoires, now).due,
        }
    }

    pub(super) fn due_puzzles(&self, now: SystemTime) -> impl Iterator<Item = &MissedPuzzle> {
        self.missed_puzzles.values().filter(move |puzzle| puzzle.card.wait(now).is_zero())
    }

    /// Those that have been asked before, and then a few new ones.
    pub(super) fn due_mistakes(&self, now: SystemTime) -> Vec<(&String, &KeptMistake)> {
        let is_due = |it: &KeptMistake| it.card.is_some_and(|card| card.wait(now).is_zero());
        let asked = self.mistakes.iter().filter(|(_, mistake)| is_due(mistake));
        asked.chain(self.waiting_mistakes().into_iter().take(NEW_MISTAKES)).collect()
    }

    /// Those that have not been asked yet: the latest games first, and of a day the costliest.
    pub(super) fn waiting_mistakes(&self) -> Vec<(&String, &KeptMistake)> {
        let is_waiting = |it: &KeptMistake| it.card.is_none() && it.answers != Answers::NoneBetter;
        let mut waiting: Vec<_> = self.mistakes.iter().filter(|(_, it)| is_waiting(it)).collect();
        waiting.sort_by_key(|(_, mistake)| Reverse((&mistake.date, mistake.loss)));
        waiting
    }

    /// Version 1 kept only the position of a missed puzzle, by which a built-in one is found again.
    pub(super) fn recover_missed_puzzles(&mut self) {
        for puzzle in games_of(crate::PUZZLES).into_iter().map(|game| Puzzle { game }) {
            if self.puzzles.get(&puzzle.position().epd()) == Some(&false) {
                self.keep_missed(&puzzle);
            }
        }
    }

    fn keep_missed(&mut self, puzzle: &Puzzle) {
        let missed = MissedPuzzle { pgn: puzzle.game.to_string(), card: Card::NEW };
        self.missed_puzzles.entry(puzzle.position().epd()).or_insert(missed);
    }

    /// Whether a puzzle with this position has been solved without help.
    pub(crate) fn has_solved(&self, position: &Position) -> bool {
        self.puzzles.get(&position.epd()) == Some(&true)
    }

    /// What is due of `repertoires` at `now`.
    pub fn workload(&self, repertoires: &[Repertoire], now: SystemTime) -> Workload {
        let mut workload = Workload::default();
        let own = repertoires.iter().flat_map(|it| it.own_positions().map(move |own| (it, own)));
        for (repertoire, (position_id, position)) in own {
            workload.positions += 1;
            let wait =
                self.card(&position, repertoire.moves(position_id), now).map(|card| card.wait(now));
            workload.new += usize::from(wait.is_none());
            match wait.filter(|wait| !wait.is_zero()) {
                Some(wait) => {
                    workload.next = Some(workload.next.map_or(wait, |next| next.min(wait)))
                }
                None => workload.due += 1,
            }
        }
        workload
    }

    /// The card of the best known of `moves`, since any of them is a right answer.
    pub(super) fn card(
        &self,
        position: &Position,
        moves: impl Iterator<Item = Move>,
        now: SystemTime,
    ) -> Option<Card> {
        let cards = self.moves.get(&position.epd())?;
        moves
            .filter_map(|mv| cards.get(&position.uci(mv)).copied())
            .max_by_key(|card| card.wait(now))
    }

    pub(super) fn revise(
        &mut self,
        position: &Position,
        moves: &[Move],
        by: impl Fn(Card) -> Card,
    ) {
        let cards = self.moves.entry(position.epd()).or_default();
        for &mv in moves {
            let card = cards.entry(position.uci(mv)).or_insert(Card::NEW);
            *card = by(*card);
        }
    }

    /// The first try at a puzzle with a rating is a game against it, by Elo's rule. Then the
    /// solver's rating before and after is returned.
    pub(super) fn record_puzzle(
        &mut self,
        puzzle: &Puzzle,
        rating: Option<u16>,
        is_solved: bool,
    ) -> Option<(u16, u16)> {
        let epd = puzzle.position().epd();
        let is_first_try = !self.puzzles.contains_key(&epd);
        for theme in puzzle.themes().split_whitespace().filter(|_| is_first_try) {
            let tally = self.themes.entry(theme.to_owned()).or_default();
            (tally.right, tally.tried) = (tally.right + usize::from(is_solved), tally.tried + 1);
        }
        if is_solved {
            self.missed_puzzles.remove(&epd);
        } else if !self.mistakes.contains_key(&epd) {
            self.keep_missed(puzzle);
        }
        *self.puzzles.entry(epd).or_default() |= is_solved;
        let (own, puzzle) = (f64::from(self.rating), f64::from(rating.filter(|_| is_first_try)?));
        let expected = 1.0 / (1.0 + 10_f64.powf((puzzle - own) / 400.0));
        // It moves fast until it has found the solver.
        let step = (2000.0 / (10.0 + f64::from(self.rated_puzzles))).max(32.0);
        let after = own + step * (f64::from(u8::from(is_solved)) - expected);
        self.rated_puzzles = self.rated_puzzles.saturating_add(1);
        let before = std::mem::replace(&mut self.rating, after.round().clamp(400.0, 3500.0) as u16);
        Some((before, self.rating))
    }
}
