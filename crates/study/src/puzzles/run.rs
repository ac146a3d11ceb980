//! Handing puzzles out: those of many games, or some of Lichess's table.

use std::collections::VecDeque;
use std::io;
use std::ops::ControlFlow;
use std::path::Path;

use plycheck_io::{Batch, Monitor, Packing, open};
use plycheck_query::Selection;
use rustc_hash::FxHashSet;

use super::lichess::{PuzzleRow, each_row};
use super::{MinedPuzzle, ONLY_MOVE, Puzzle, PuzzleFilter, PuzzleMiner, confirm, solved_test};
use crate::StudyError;
use crate::engine::mate::LONGEST_MATE;
use crate::engine::{EnginePool, JobHandle};
use crate::games::{BadFile, each_game};

/// What mining found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MiningReport {
    /// How many games were searched.
    pub games: u64,
    /// How many puzzles were found.
    pub puzzles: u64,
    /// How many of them are mates.
    pub mates: u64,
    /// How many of them are only-moves in endings.
    pub only_moves: u64,
    /// How many of them were missed in their games.
    pub missed: u64,
    /// How many others the engine did not confirm.
    pub refuted: u64,
}

impl MiningReport {
    fn pass_if_confirmed(
        &mut self,
        handle: JobHandle<Option<MinedPuzzle>>,
        out: &mut dyn FnMut(Puzzle) -> io::Result<()>,
    ) -> Result<(), StudyError> {
        let Some(mined) = handle.wait()? else {
            self.refuted += 1;
            return Ok(());
        };
        self.puzzles += 1;
        self.mates += u64::from(mined.is_mate);
        self.only_moves += u64::from(!mined.is_mate && mined.puzzle.themes().contains(ONLY_MOVE));
        self.missed += u64::from(mined.is_missed);
        Ok(out(mined.puzzle)?)
    }
}

impl PuzzleMiner {
    /// Gives `out` the puzzles of the selected games, each position once. A combination
    /// is given only if the engine of `pool` confirms it.
    pub fn run(
        &self,
        batch: &Batch,
        selection: &Selection,
        pool: &EnginePool,
        out: &mut dyn FnMut(Puzzle) -> io::Result<()>,
        monitor: &mut dyn Monitor,
    ) -> Result<MiningReport, StudyError> {
        let is_wanted = |moves| self.mate_in.as_ref().is_none_or(|range| range.contains(&moves));
        if !(1..=LONGEST_MATE).any(is_wanted) {
            return Err(StudyError::MateTooLong);
        }
        let (mut report, mut seen) = (MiningReport::default(), FxHashSet::default());
        let mut asked = VecDeque::new();
        let take = |_: &str, _, puzzles: Vec<MinedPuzzle>| {
            for mined in puzzles.into_iter().filter(|it| seen.insert(it.puzzle.position().key())) {
                asked.push_back(pool.submit(move |engine| {
                    Ok((mined.is_proven || confirm::holds(&mined.puzzle, engine)?).then_some(mined))
                }));
                let surplus = asked.len().saturating_sub(4 * pool.size());
                asked
                    .drain(..surplus)
                    .try_for_each(|handle| report.pass_if_confirmed(handle, out))?;
            }
            Ok(())
        };
        let mine = |game| {
            let game = solved_test(&game).unwrap_or(game);
            let mut puzzles = self.only_moves(&game, &selection.tablebases);
            puzzles.extend(self.mine(&game));
            puzzles
        };
        let counts = each_game(batch, selection, BadFile::Error, monitor, mine, take)?;
        asked.into_iter().try_for_each(|handle| report.pass_if_confirmed(handle, out))?;
        report.games = counts.matched;
        if counts.read == 0 { Err(StudyError::NoGames) } else { Ok(report) }
    }
}

/// Whether a file is named like Lichess's table of puzzles: `.csv` or `.tsv`, packed or not.
pub fn is_table(path: &Path) -> bool {
    matches!(Packing::inner_extension(path).as_deref(), Some("csv" | "tsv"))
}

/// What was made of a table's rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TableReport {
    /// How many became puzzles.
    pub puzzles: u64,
    /// How many that were wanted have a position or a move that is not legal.
    pub bad_rows: u64,
    /// The line of the first of those.
    pub first_bad_line: u64,
}

impl TableReport {
    pub(crate) fn read(&mut self, row: &PuzzleRow<'_>) -> Option<Puzzle> {
        let puzzle = row.puzzle();
        if puzzle.is_none() && self.bad_rows == 0 {
            self.first_bad_line = row.line();
        }
        self.bad_rows += u64::from(puzzle.is_none());
        self.puzzles += u64::from(puzzle.is_some());
        puzzle
    }
}

pub(crate) fn each_table_row(
    path: &Path,
    visit: impl FnMut(&PuzzleRow<'_>) -> ControlFlow<()>,
) -> Result<(), StudyError> {
    each_row(open(path)?, visit)
        .map_err(|cause| StudyError::PuzzleTable { path: path.to_owned(), cause })
}

/// Gives `out` the first `most` puzzles of a table that pass `filter`.
pub fn copy_table(
    path: &Path,
    filter: &PuzzleFilter,
    most: u64,
    out: &mut dyn FnMut(Puzzle) -> io::Result<()>,
) -> Result<TableReport, StudyError> {
    let (mut report, mut written) = (TableReport::default(), Ok(()));
    each_table_row(path, |row| {
        if report.puzzles >= most || written.is_err() {
            return ControlFlow::Break(());
        }
        if let Some(puzzle) = row.passes(filter).then(|| report.read(row)).flatten() {
            written = out(puzzle);
        }
        ControlFlow::Continue(())
    })?;
    Ok(written.map(|()| report)?)
}
