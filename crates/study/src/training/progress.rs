//! What a user has learnt, kept by position in one file.
//!
//! The file is JSON with a version. Every change reads it afresh under a lock and replaces it whole,
//! so that two programs at once lose nothing of each other's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fmt, fs, io};

use plycheck_chess::notation::count;
use plycheck_chess::{Color, Move, Position};
use plycheck_io::{FileLock, replace_file};
use serde::{Deserialize, Serialize};

use super::schedule::Card;
use crate::error::ProgressError;
use crate::repertoire::Repertoire;

const FILE_NAME: &str = "progress.json";
const VERSION: u32 = 1;
const FIRST_RATING: u16 = 1000;

/// All that is remembered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrainingProgress {
    version: u32,
    /// By a position's EPD and then by the move in UCI, so that a move that is changed in the
    /// repertoire is new again.
    moves: BTreeMap<String, BTreeMap<String, Card>>,
    rating: u16,
    /// How many puzzles have counted for the rating.
    rated_puzzles: u32,
    /// Whether each puzzle that was tried has been solved, by its EPD.
    puzzles: BTreeMap<String, bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    repertoire: Option<Box<LastRepertoire>>,
    /// How many steps of the built-in lesson are done, while it is unfinished.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) lesson_steps: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct LastRepertoire {
    path: String,
    side: String,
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
            version: VERSION,
            moves: BTreeMap::new(),
            rating: FIRST_RATING,
            rated_puzzles: 0,
            puzzles: BTreeMap::new(),
            repertoire: None,
            lesson_steps: None,
        }
    }
}

impl TrainingProgress {
    fn read(path: &Path) -> Result<TrainingProgress, ProgressError> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let bytes = match fs::read(path) {
            Ok(bytes) => bytes,
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            Err(cause) => return Err(ProgressError::Unreadable { path: path.to_owned(), cause }),
        };
        let damaged = |cause| ProgressError::Damaged { path: path.to_owned(), cause };
        match serde_json::from_slice(&bytes).map_err(damaged)? {
            Versioned { version: VERSION } => serde_json::from_slice(&bytes).map_err(damaged),
            Versioned { version } => Err(ProgressError::Newer { path: path.to_owned(), version }),
        }
    }

    /// The solver's level, on the scale of Lichess's puzzles.
    pub fn rating(&self) -> u16 {
        self.rating
    }

    /// The repertoire that was last used, and the side that was named for it.
    pub fn last_repertoire(&self) -> Option<(PathBuf, Option<Color>)> {
        let LastRepertoire { path, side } = self.repertoire.as_deref()?;
        Some((path.into(), side.parse().ok()))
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
        position: &Position,
        rating: Option<u16>,
        is_solved: bool,
    ) -> Option<(u16, u16)> {
        let is_first_try = !self.puzzles.contains_key(&position.epd());
        *self.puzzles.entry(position.epd()).or_default() |= is_solved;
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

/// The progress, and the file that keeps it.
pub struct ProgressStore {
    path: Option<PathBuf>,
    progress: TrainingProgress,
    save_error: Option<ProgressError>,
    has_failed: bool,
}

impl ProgressStore {
    /// Reads the file in `folder`, if there is one. Without a folder, nothing outlasts the store.
    pub fn open(folder: Option<&Path>) -> Result<ProgressStore, ProgressError> {
        let path = folder.map(|folder| folder.join(FILE_NAME));
        let progress = path.as_deref().map(TrainingProgress::read).transpose()?.unwrap_or_default();
        Ok(ProgressStore { path, progress, save_error: None, has_failed: false })
    }

    /// As it stood at the last change.
    pub fn progress(&self) -> &TrainingProgress {
        &self.progress
    }

    /// Notes the repertoire for the next sitting. A name that is not Unicode has no form in JSON.
    pub fn remember_repertoire(&mut self, path: &Path, side: Option<Color>) {
        let path = std::path::absolute(path).ok().and_then(|path| path.to_str().map(str::to_owned));
        let last = path.map(|path| {
            Box::new(LastRepertoire { path, side: side.map_or("any", Color::name).to_owned() })
        });
        if self.progress.repertoire != last {
            self.update(|progress| progress.repertoire.clone_from(&last));
        }
    }

    /// Makes a change and saves it. If that fails the training goes on, and the first error is kept.
    pub(super) fn update(&mut self, mut change: impl FnMut(&mut TrainingProgress)) {
        match self.path.as_deref().map(|path| change_file(path, &mut change)) {
            Some(Ok(progress)) => self.progress = progress,
            unsaved => {
                change(&mut self.progress);
                if let Some(Err(save_error)) = unsaved
                    && !std::mem::replace(&mut self.has_failed, true)
                {
                    self.save_error = Some(save_error);
                }
            }
        }
    }

    pub(super) fn take_save_error(&mut self) -> Option<ProgressError> {
        self.save_error.take()
    }
}

fn change_file(
    path: &Path,
    change: impl FnOnce(&mut TrainingProgress),
) -> Result<TrainingProgress, ProgressError> {
    path.parent().map(fs::create_dir_all).transpose()?;
    let _lock = FileLock::acquire(path)?;
    let mut progress = TrainingProgress::read(path)?;
    change(&mut progress);
    replace_file(path, &serde_json::to_vec(&progress).map_err(io::Error::from)?)?;
    Ok(progress)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::repertoire;

    #[test]
    fn format_1_opens_whole() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/formats/progress-1.json");
        let progress = TrainingProgress::read(Path::new(path)).unwrap();
        let now = SystemTime::UNIX_EPOCH + Duration::from_secs(1_800_000_000);
        let workload = progress
            .workload(&[repertoire("1. e4 e5 2. Nf3 Nc6 3. Bb5 *", Some(Color::White))], now);
        let next = Some(Duration::from_secs(3600));
        assert_eq!(workload, Workload { positions: 3, due: 2, new: 1, next });
        assert_eq!(progress.rating(), 1100);
        assert!(progress.has_solved(&"6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1".parse().unwrap()));
    }

    #[test]
    fn writers_at_the_same_time_lose_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let open = || ProgressStore::open(Some(folder.path())).unwrap();
        std::thread::scope(|scope| {
            for writer in 0..4 {
                let mut store = open();
                scope.spawn(move || {
                    for position in (0..5).filter_map(|at| Position::chess960(5 * writer + at)) {
                        store.update(|progress| _ = progress.record_puzzle(&position, None, true));
                    }
                });
            }
        });
        assert_eq!(open().progress().puzzles.len(), 20);
    }

    #[test]
    fn a_file_that_is_damaged_or_newer_is_named_and_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let mut store = ProgressStore::open(Some(folder.path())).unwrap();
        for (text, message) in [("{\"version\":1,", "is damaged"), ("{\"version\":2}", "newer")] {
            fs::write(folder.path().join(FILE_NAME), text).unwrap();
            let error = ProgressStore::open(Some(folder.path())).err().unwrap();
            assert!(error.to_string().contains(message), "{error}");
            store.update(|progress| progress.rating += 1);
            assert_eq!(fs::read_to_string(folder.path().join(FILE_NAME)).unwrap(), text);
        }
        assert!(store.take_save_error().is_some());
        assert_eq!(store.progress().rating(), FIRST_RATING + 2);
    }
}
