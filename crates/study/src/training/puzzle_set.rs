//! The puzzles for one sitting, chosen from a file of any size in bounded memory.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use plycheck_io::Monitor;
use plycheck_pgn::check::Options;
use plycheck_pgn::game::Game;

use super::TrainingProgress;
use crate::StudyError;
use crate::games::{BadFile, games_of, read_games};
use crate::puzzles::{Puzzle, PuzzleFilter, TableReport, each_table_row, is_table, solved_test};

/// Ratings are kept in bands of this width, so many puzzles in each.
const BAND: u16 = 100;
const BANDS: usize = 40;
const PER_BAND: usize = 50;
/// Reading stops once so many bands on either side of the solver's are full.
const BANDS_AROUND: usize = 2;
/// From a file that is served in its order.
const MOST_IN_ORDER: usize = 2000;
const MOST_THEMES: usize = 100;

/// Puzzles that have not been solved yet, or all of them again if there is no other.
#[derive(Default)]
pub struct PuzzleSet {
    puzzles: Vec<Puzzle>,
    /// Whether the next puzzle is the one nearest to the solver's rating, not the next in the file.
    pub follows_level: bool,
    /// How many were passed over because they have been solved before.
    pub solved_before: u64,
    /// Whether all have been solved before, and come again.
    pub is_repeat: bool,
    /// For a table, its rows that could not be read.
    pub rows: TableReport,
}

/// A set in the making.
struct PuzzleSetBuilder<'a> {
    filter: &'a PuzzleFilter,
    progress: &'a TrainingProgress,
    set: PuzzleSet,
    solved: Vec<Puzzle>,
    bands: [usize; BANDS],
    themes: BTreeSet<String>,
    has_puzzles: bool,
}

fn band(rating: u16) -> usize {
    usize::from(rating / BAND).min(BANDS - 1)
}

impl<'a> PuzzleSetBuilder<'a> {
    fn new(filter: &'a PuzzleFilter, progress: &'a TrainingProgress) -> PuzzleSetBuilder<'a> {
        PuzzleSetBuilder {
            filter,
            progress,
            set: PuzzleSet::default(),
            solved: Vec::new(),
            bands: [0; BANDS],
            themes: BTreeSet::new(),
            has_puzzles: false,
        }
    }

    /// Notes that there is a puzzle with these themes, and says whether there is use for it.
    fn wants(&mut self, rating: Option<u16>, themes: &str) -> bool {
        self.has_puzzles = true;
        // They are only needed to say why nothing was found.
        if self.set.puzzles.is_empty() && self.themes.len() < MOST_THEMES {
            for theme in themes.split_whitespace() {
                if !self.themes.contains(theme) {
                    self.themes.insert(theme.to_owned());
                }
            }
        }
        let has_room = match rating.filter(|_| self.set.follows_level) {
            Some(rating) => self.bands[band(rating)] < PER_BAND,
            None => self.set.puzzles.len() < MOST_IN_ORDER,
        };
        has_room && self.filter.admits(rating, themes)
    }

    fn keep(&mut self, puzzle: Puzzle) {
        if self.progress.has_solved(puzzle.position()) {
            self.set.solved_before += 1;
            self.solved.extend((self.solved.len() < MOST_IN_ORDER).then_some(puzzle));
        } else {
            self.bands[band(puzzle.rating())] += 1;
            self.set.puzzles.push(puzzle);
        }
    }

    fn add_game(&mut self, game: Game) {
        let puzzle = Puzzle { game: solved_test(&game).unwrap_or(game) };
        if puzzle.game.tag("FEN").is_some() {
            self.set.follows_level |= !self.has_puzzles && puzzle.stated_rating().is_some();
            if self.wants(Some(puzzle.rating()), puzzle.themes()) {
                self.keep(puzzle);
            }
        }
    }

    /// The bands that the solver will need, as far as the filter lets them fill.
    fn needed_bands(&self) -> Vec<usize> {
        let admitted =
            || (0..BAND * BANDS as u16).filter(|&it| self.filter.admits_rating(Some(it)));
        let nearest = admitted().min_by_key(|rating| rating.abs_diff(self.progress.rating()));
        let is_near = |at: &usize| nearest.is_some_and(|it| band(it).abs_diff(*at) <= BANDS_AROUND);
        let mut bands: Vec<usize> = admitted().map(band).filter(is_near).collect();
        bands.dedup();
        bands
    }

    fn finish(self) -> Result<PuzzleSet, StudyError> {
        match (self.set.puzzles.is_empty(), self.solved.is_empty()) {
            (false, _) => Ok(self.set),
            (true, false) => Ok(PuzzleSet { puzzles: self.solved, is_repeat: true, ..self.set }),
            _ if self.has_puzzles => {
                Err(StudyError::NoSuchPuzzle { themes: Vec::from_iter(self.themes) })
            }
            _ => Err(StudyError::NoPuzzles),
        }
    }
}

impl PuzzleSet {
    /// From the built-in puzzles.
    pub fn builtin(
        filter: &PuzzleFilter,
        progress: &TrainingProgress,
    ) -> Result<PuzzleSet, StudyError> {
        let mut builder = PuzzleSetBuilder::new(filter, progress);
        builder.set.follows_level = true;
        games_of(crate::PUZZLES).into_iter().for_each(|game| builder.add_game(game));
        builder.finish()
    }

    /// From Lichess's table, or from the games of a PGN file that start from a FEN. Setting `stop`
    /// ends the reading of a table with what it has.
    pub fn read(
        path: &Path,
        options: Options,
        filter: &PuzzleFilter,
        progress: &TrainingProgress,
        stop: &AtomicBool,
        monitor: &mut dyn Monitor,
    ) -> Result<PuzzleSet, StudyError> {
        let mut builder = PuzzleSetBuilder::new(filter, progress);
        if !is_table(path) {
            let batch = plycheck_database::batch(vec![path.to_owned()], options);
            let games = read_games(&batch, BadFile::Error, monitor, |_, it| builder.add_game(it))?;
            return if games == 0 { Err(StudyError::NoGames) } else { builder.finish() };
        }
        builder.set.follows_level = true;
        let needed = builder.needed_bands();
        each_table_row(path, |row| {
            if (row.is_damaged() || builder.wants(row.rating(), row.themes()))
                && let Some(puzzle) = builder.set.rows.read(row)
            {
                builder.keep(puzzle);
            }
            let has_enough = needed.iter().all(|&band| builder.bands[band] >= PER_BAND);
            match has_enough || stop.load(Ordering::Relaxed) {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        })?;
        builder.finish()
    }

    /// How many are left.
    pub fn left(&self) -> usize {
        self.puzzles.len()
    }

    /// Takes out the next puzzle for a solver with this rating.
    pub fn take(&mut self, rating: u16) -> Option<Puzzle> {
        let distance = |&at: &usize| match self.follows_level {
            true => self.puzzles[at].rating().abs_diff(rating),
            false => 0,
        };
        let nearest = (0..self.puzzles.len()).min_by_key(distance)?;
        Some(self.puzzles.remove(nearest))
    }
}
