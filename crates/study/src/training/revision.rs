//! The missed puzzles and the mistakes of one's own games that are due.

use std::collections::VecDeque;
use std::time::SystemTime;

use plycheck_pgn::game::Game;
use plycheck_pgn::replay::Line;
use plycheck_tablebase::Tablebases;

use super::progress::{Answers, TrainingProgress};
use super::schedule::Card;
use super::store::ProgressStore;
use crate::engine::{EngineError, EnginePool, JobHandle};
use crate::puzzles::Puzzle;
use crate::review::find_answers;

/// What a sitting has yet to ask of them.
pub struct Revision {
    // The handles come before the pool, so that they are cancelled before it waits for its engines.
    queue: VecDeque<Question>,
    _pool: Option<EnginePool>,
    now: SystemTime,
    pub(super) engine_error: Option<EngineError>,
}

enum Question {
    Ready(Puzzle),
    /// A mistake, by its EPD, for which the engine is finding the moves that would have done.
    WithEngine(String, JobHandle<Option<Puzzle>>),
}

impl Revision {
    /// What is due at `now`. An engine is started only if a mistake comes for the first time, and
    /// works while the others are asked.
    pub fn new(
        progress: &TrainingProgress,
        now: SystemTime,
        tablebases: &Tablebases,
        start_engine: impl FnOnce() -> Result<EnginePool, EngineError>,
    ) -> Revision {
        let mistakes = progress.due_mistakes(now);
        let needs_engine = mistakes.iter().any(|(_, it)| it.answers == Answers::Unknown);
        let (pool, engine_error) = match needs_engine.then(start_engine).transpose() {
            Ok(pool) => (pool, None),
            Err(error) => (None, Some(error)),
        };
        let puzzles = progress.due_puzzles(now).filter_map(|it| Puzzle::stored(&it.pgn));
        let mut queue: VecDeque<Question> = puzzles.map(Question::Ready).collect();
        queue.extend(mistakes.into_iter().filter_map(|(epd, mistake)| {
            let puzzle = Puzzle::stored(&mistake.pgn)?;
            if mistake.answers == Answers::Known {
                return Some(Question::Ready(puzzle));
            }
            let line = Line::new(*puzzle.position(), []);
            Some(Question::WithEngine(
                epd.clone(),
                find_answers(pool.as_ref()?, tablebases, line, puzzle),
            ))
        }));
        Revision { queue, _pool: pool, now, engine_error }
    }

    pub(super) fn left(&self) -> usize {
        self.queue.len()
    }

    /// The next exercise. A mistake that the engine does not find to be one is never asked.
    pub(super) fn take(&mut self, store: &mut ProgressStore) -> Option<Game> {
        loop {
            let (epd, handle) = match self.queue.pop_front()? {
                Question::Ready(puzzle) => return Some(puzzle.game),
                Question::WithEngine(epd, handle) => (epd, handle),
            };
            let Ok(found) = handle.wait().map_err(|error| self.engine_error = Some(error)) else {
                continue;
            };
            store.update(|progress| {
                let Some(mistake) = progress.mistakes.get_mut(&epd) else { return };
                (mistake.answers, mistake.pgn) = match &found {
                    Some(puzzle) => (Answers::Known, puzzle.game.to_string()),
                    None => (Answers::NoneBetter, String::new()),
                };
            });
            if let Some(puzzle) = found {
                return Some(puzzle.game);
            }
        }
    }

    /// Sets when `puzzle` comes again.
    pub(super) fn record(&self, store: &mut ProgressStore, puzzle: &Puzzle, is_solved: bool) {
        let (epd, now) = (puzzle.position().epd(), self.now);
        let revised = |card: Card| if is_solved { card.known(now) } else { card.missed(now) };
        store.update(|progress| {
            if let Some(mistake) = progress.mistakes.get_mut(&epd) {
                mistake.card = Some(revised(mistake.card.unwrap_or(Card::NEW)));
            }
            if let Some(missed) = progress.missed_puzzles.get_mut(&epd) {
                missed.card = revised(missed.card);
                *progress.puzzles.entry(epd.clone()).or_default() |= is_solved;
            }
        });
    }
}
