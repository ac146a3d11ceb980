//! A series of exercises: the steps of a lesson, or puzzles.

use std::collections::VecDeque;

use plycheck_io::{Batch, Monitor};
use plycheck_pgn::game::Game;
use plycheck_pgn::replay::Line;

use super::{ExerciseState, ProgressError, ProgressStore, PuzzleSet, Revision};
use crate::engine::EngineError;
use crate::engine::mate::LONGEST_MATE;
use crate::games::{BadFile, games_of, read_games};
use crate::puzzles::Puzzle;
use crate::{ReportRow, StudyError};

/// One sitting with a lesson or with puzzles.
pub struct ExerciseSession {
    source: ExerciseSource,
    current: Option<ExerciseState>,
    /// The steps of a lesson that an earlier sitting did.
    done_before: usize,
    done: usize,
    solved: usize,
    unplayable: usize,
    missed: Vec<ReportRow>,
}

enum ExerciseSource {
    /// With a store, its place is kept there.
    Lesson(VecDeque<Game>, Option<ProgressStore>),
    Puzzles(PuzzleSet, ProgressStore),
    Revision(Revision, ProgressStore),
}

/// What is told about a puzzle once it is over.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PuzzleResult {
    /// Separated by spaces.
    pub themes: String,
    /// The puzzle's rating, if it has one.
    pub rating: Option<u16>,
    /// The solver's rating before and after, if the puzzle counted for it.
    pub level: Option<(u16, u16)>,
}

impl ExerciseSession {
    fn new(source: ExerciseSource) -> ExerciseSession {
        ExerciseSession {
            source,
            current: None,
            done_before: 0,
            done: 0,
            solved: 0,
            unplayable: 0,
            missed: Vec::new(),
        }
    }

    /// The built-in lesson, whose place is kept in any `store`. If it `resumes`, it starts there.
    pub fn first_lesson(store: Option<ProgressStore>, resumes: bool) -> ExerciseSession {
        let mut steps = VecDeque::from(games_of(crate::LESSON));
        let kept = store.as_ref().and_then(|store| store.progress().lesson_steps);
        let done_before = kept.filter(|&done| resumes && done < steps.len()).unwrap_or(0);
        steps.drain(..done_before);
        ExerciseSession {
            done_before,
            ..ExerciseSession::new(ExerciseSource::Lesson(steps, store))
        }
    }

    /// A lesson in which each game is a step.
    pub fn lesson(batch: &Batch, monitor: &mut dyn Monitor) -> Result<ExerciseSession, StudyError> {
        let mut steps = VecDeque::new();
        match read_games(batch, BadFile::Error, monitor, |_, game| steps.push_back(game))? {
            0 => Err(StudyError::NoGames),
            _ => Ok(ExerciseSession::new(ExerciseSource::Lesson(steps, None))),
        }
    }

    /// Puzzles, whose results go to `store`.
    pub fn puzzles(set: PuzzleSet, store: ProgressStore) -> ExerciseSession {
        ExerciseSession::new(ExerciseSource::Puzzles(set, store))
    }

    /// The missed puzzles and the mistakes that are due, whose results go to `store`.
    pub fn revision(revision: Revision, store: ProgressStore) -> ExerciseSession {
        ExerciseSession::new(ExerciseSource::Revision(revision, store))
    }

    /// Those that were not solved without a hint or a wrong try.
    pub fn missed(&self) -> &[ReportRow] {
        &self.missed
    }

    /// Why a mistake could not be asked, if that has happened since the last call.
    pub fn take_engine_error(&mut self) -> Option<EngineError> {
        let ExerciseSource::Revision(revision, _) = &mut self.source else { return None };
        revision.engine_error.take()
    }

    /// Whether it is a lesson.
    pub fn is_lesson(&self) -> bool {
        matches!(self.source, ExerciseSource::Lesson(..))
    }

    /// The exercise that is under way.
    pub fn current(&mut self) -> Option<&mut ExerciseState> {
        self.current.as_mut()
    }

    /// The number of the exercise that is under way, and how many there are, unless they are chosen
    /// by the solver's level.
    pub fn place(&self) -> (usize, Option<usize>) {
        let left = match &self.source {
            ExerciseSource::Lesson(steps, _) => Some(steps.len()),
            ExerciseSource::Puzzles(set, _) => (!set.follows_level).then(|| set.left()),
            ExerciseSource::Revision(revision, _) => Some(revision.left()),
        };
        let number = self.done_before + self.done + 1;
        (number, left.map(|left| number + left))
    }

    /// How many were solved without a hint or a wrong try, and how many are over.
    pub fn score(&self) -> (usize, usize) {
        (self.solved, self.done)
    }

    /// How many games were passed over since the last call, for want of a solution that can be played.
    pub fn take_unplayable(&mut self) -> usize {
        std::mem::take(&mut self.unplayable)
    }

    /// Why progress could not be saved, if that has happened since the last call.
    pub fn take_save_error(&mut self) -> Option<ProgressError> {
        match &mut self.source {
            ExerciseSource::Lesson(_, store) => store.as_mut()?.take_save_error(),
            ExerciseSource::Puzzles(_, store) | ExerciseSource::Revision(_, store) => {
                store.take_save_error()
            }
        }
    }

    /// Sets up the next exercise, if there is one.
    pub fn advance(&mut self) {
        self.current = loop {
            let next = match &mut self.source {
                ExerciseSource::Lesson(steps, _) => steps.pop_front().map(|step| (step, 0)),
                ExerciseSource::Revision(revision, store) => {
                    revision.take(store).map(|game| (game, 0))
                }
                ExerciseSource::Puzzles(set, store) => {
                    set.take(store.progress().rating()).map(|puzzle| {
                        // One with themes has been examined by whoever made it.
                        let unwritten_mate =
                            if puzzle.themes().is_empty() { LONGEST_MATE } else { 0 };
                        (puzzle.game, unwritten_mate)
                    })
                }
            };
            match next.map(|(game, unwritten_mate)| ExerciseState::new(game, unwritten_mate)) {
                Some(None) => self.unplayable += 1,
                exercise => break exercise.flatten(),
            }
        };
    }

    /// Counts the exercise that has just been solved or given up, and remembers a puzzle's result.
    pub fn conclude(&mut self) -> Option<PuzzleResult> {
        let exercise = self.current.take()?;
        let is_solved = exercise.is_flawless();
        self.done += 1;
        self.solved += usize::from(is_solved);
        if let ExerciseSource::Lesson(left, Some(store)) = &mut self.source {
            let done = (!left.is_empty()).then_some(self.done_before + self.done);
            store.update(|progress| progress.lesson_steps = done);
        }
        let puzzle = Puzzle { game: exercise.source().clone() };
        self.missed.extend((!is_solved).then(|| with_answer(&puzzle)));
        let (set, store) = match &mut self.source {
            ExerciseSource::Puzzles(set, store) => (set, store),
            ExerciseSource::Revision(revision, store) => {
                revision.record(store, &puzzle, is_solved);
                return None;
            }
            ExerciseSource::Lesson(..) => return None,
        };
        let rating = set.follows_level.then(|| puzzle.rating());
        let mut level = None;
        store.update(|progress| level = progress.record_puzzle(&puzzle, rating, is_solved));
        Some(PuzzleResult { themes: puzzle.themes().to_owned(), rating, level })
    }
}

fn with_answer(puzzle: &Puzzle) -> ReportRow {
    let (game, position) = (&puzzle.game, puzzle.position());
    let answer = position.numbered_line(game.main_line().map_while(|node| game.move_at(node)));
    let note = format!("{} The answer is {answer}.", game.prose(Game::START)).trim().to_owned();
    ReportRow { line: Line::new(*position, []), side: position.turn(), note }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::PuzzleFilter;
    use crate::training::Attempt;

    /// Solves or fails ten built-in puzzles, and returns their positions and ratings.
    fn sitting(folder: &std::path::Path, solves: bool) -> Vec<(String, u16)> {
        let store = ProgressStore::open(Some(folder)).unwrap();
        let set = PuzzleSet::builtin(&PuzzleFilter::default(), store.progress()).unwrap();
        let mut session = ExerciseSession::puzzles(set, store);
        let one = |_| {
            session.advance();
            let exercise = session.current().unwrap();
            let (fen, solution) = (exercise.position().fen(), exercise.clone().give_up());
            match solves {
                true => solution.iter().step_by(2).for_each(|commented| {
                    assert!(!matches!(exercise.attempt(commented.mv), Attempt::Wrong(_)), "{fen}");
                }),
                false => drop(exercise.give_up()),
            }
            (fen, session.conclude().unwrap().rating.unwrap())
        };
        (0..10).map(one).collect()
    }

    #[test]
    fn puzzles_follow_the_solver_and_those_solved_do_not_return() {
        let [strong, weak] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let (first, second) = (sitting(strong.path(), true), sitting(strong.path(), true));
        assert!(first[9].1 > first[0].1 + 200, "{first:?}");
        assert!(second.iter().all(|puzzle| !first.contains(puzzle)));
        let failed = sitting(weak.path(), false);
        assert!(failed[9].1 + 200 < failed[0].1, "{failed:?}");
    }
}
