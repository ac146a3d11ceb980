//! Reviews all of one player's games.

use std::collections::VecDeque;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::{AtomicBool, Ordering};

use plycheck_chess::{Color, Key};
use plycheck_io::{Batch, Monitor};
use plycheck_pgn::game::Game;
use plycheck_query::Selection;
use plycheck_query::matching::Player;
use plycheck_tablebase::Tablebases;
use rustc_hash::FxHashSet;

use super::annotate::report_errors;
use super::game::PendingReview;
use super::{BadMove, Grade, PlayerReview, find_answers};
use crate::StudyError;
use crate::engine::{self, EnginePool, JobHandle};
use crate::games::{name_of, note_variants};
use crate::puzzles::Puzzle;

/// A review of one player's games. No engine is started unless an evaluation is missing or puzzles
/// are wanted.
pub struct PlayerReviewer<'a> {
    /// The names under which they play.
    pub player: Vec<Player>,
    /// Called when an engine is first needed.
    pub start_engine: &'a dyn Fn() -> Result<EnginePool, engine::EngineError>,
    /// Whether the evaluations in the games' comments are used.
    pub reuses_evaluations: bool,
    /// Whether their blunders are made into puzzles.
    pub makes_puzzles: bool,
    /// Set it to end with the games that are done.
    pub interrupt: &'a AtomicBool,
}

/// What a [`PlayerReviewer`] found.
#[derive(Default)]
pub struct PlayerReport {
    /// The games that were reviewed, together.
    pub review: PlayerReview,
    /// The player's name in each way that the games spell it.
    pub spellings: Vec<String>,
    /// How many games came with evaluations.
    pub reused: u64,
    /// The engine and its limit, if one was needed.
    pub engine: Option<String>,
    /// The games on which the engine failed, by number.
    pub failures: Vec<(u64, engine::EngineError)>,
    /// One for each position with a blunder.
    pub puzzles: Vec<Puzzle>,
}

impl PlayerReport {
    /// The player's name as the first game spells it.
    pub fn name(&self) -> &str {
        self.spellings.first().map_or("", String::as_str)
    }
}

/// A review under way.
struct ReviewRun<'a> {
    reviewer: &'a PlayerReviewer<'a>,
    tablebases: &'a Tablebases,
    cores: usize,
    // The handles come before the pool, so that they are cancelled before it waits for its engines.
    queue: VecDeque<(u64, Color, PendingReview)>,
    puzzles: Vec<(u64, JobHandle<Option<Puzzle>>)>,
    pool: Option<EnginePool>,
    blunders: FxHashSet<Key>,
    report: PlayerReport,
}

impl PlayerReviewer<'_> {
    /// Reviews the player's games among those selected.
    pub fn run(
        &self,
        batch: &Batch,
        selection: &Selection,
        monitor: &mut dyn Monitor,
    ) -> Result<PlayerReport, StudyError> {
        let mut run = ReviewRun {
            reviewer: self,
            tablebases: &selection.tablebases,
            cores: batch.threads,
            queue: VecDeque::new(),
            puzzles: Vec::new(),
            pool: None,
            blunders: FxHashSet::default(),
            report: PlayerReport::default(),
        };
        let mut variants = 0;
        let counts = selection.each_record(batch, monitor, |file, record, hit, monitor| {
            report_errors(file, &record, monitor);
            match record.report().final_position.is_some_and(|end| end.is_variant()) {
                true => variants += 1,
                false => run.add(hit.number, record.game(), monitor)?,
            }
            let is_over = self.interrupt.load(Ordering::Relaxed);
            Ok::<_, StudyError>(if is_over { Break(()) } else { Continue(()) })
        })?;
        note_variants(variants, monitor);
        let mut report = run.finish(monitor)?;
        if report.review.overall.games > 0 {
            return Ok(report);
        }
        Err(match (report.failures.pop(), self.player.first()) {
            (Some((_, error)), _) => error.into(),
            (None, Some(player)) if counts.read > 0 => {
                StudyError::AbsentPlayer { player: player.to_string(), games: counts.read }
            }
            (None, _) => StudyError::NoGames,
        })
    }
}

impl ReviewRun<'_> {
    fn pool(&mut self) -> Result<&EnginePool, engine::EngineError> {
        let pool = self.pool.take().map_or_else(self.reviewer.start_engine, Ok)?;
        Ok(self.pool.insert(pool))
    }

    fn add(
        &mut self,
        number: u64,
        game: Game,
        monitor: &mut dyn Monitor,
    ) -> Result<(), engine::EngineError> {
        let named = |side| Some((side, name_of(&self.reviewer.player, &game, side)?));
        let Some((side, name)) = Color::ALL.into_iter().find_map(named) else { return Ok(()) };
        if self.report.spellings.iter().all(|known| known != name) {
            self.report.spellings.push(name.to_owned());
        }
        if game.end_of(Game::START) == Game::START {
            return Ok(());
        }
        let mut pending = PendingReview::new(game, false);
        pending.consult(self.tablebases);
        pending.only_side = Some(side);
        self.report.reused +=
            u64::from(self.reviewer.reuses_evaluations && pending.reuse_evaluations());
        if pending.needs_engine() {
            pending.ask(self.pool()?);
        }
        self.queue.push_back((number, side, pending));
        if self.queue.len() > self.cores { self.conclude_one(monitor) } else { Ok(()) }
    }

    fn conclude_one(&mut self, monitor: &mut dyn Monitor) -> Result<(), engine::EngineError> {
        let Some((number, side, pending)) = self.queue.pop_front() else { return Ok(()) };
        let (game, games) = (pending.game.clone(), self.report.review.overall.games);
        let review = pending.finish(|done, all| monitor.progress(done, Some(all), games));
        let Some(review) = self.noting(number, review) else { return Ok(()) };
        let earlier = self.report.review.bad_moves.len();
        self.report.review.add(number, &game, side, &review);
        let is_wanted = |bad_move: &&BadMove| {
            self.reviewer.makes_puzzles
                && bad_move.reviewed.grade() == Some(Grade::Blunder)
                && self.blunders.insert(bad_move.reviewed.position.key())
        };
        let found = self.report.review.bad_moves[earlier..].iter().filter(is_wanted);
        for (history, puzzle) in
            Vec::from_iter(found.map(|it| (it.history.clone(), it.unanswered_puzzle())))
        {
            let tablebases = self.tablebases;
            let handle = find_answers(self.pool()?, tablebases, history, puzzle);
            self.puzzles.push((number, handle));
        }
        Ok(())
    }

    fn noting<T>(&mut self, number: u64, answer: Result<T, engine::EngineError>) -> Option<T> {
        let failures = &mut self.report.failures;
        // One interruption says it all.
        let is_news = !matches!(failures.last(), Some((_, engine::EngineError::Interrupted)));
        answer.map_err(|error| failures.extend(is_news.then_some((number, error)))).ok()
    }

    fn finish(mut self, monitor: &mut dyn Monitor) -> Result<PlayerReport, engine::EngineError> {
        while !self.queue.is_empty() {
            self.conclude_one(monitor)?;
        }
        for (number, handle) in std::mem::take(&mut self.puzzles) {
            let puzzle = self.noting(number, handle.wait()).flatten();
            self.report.puzzles.extend(puzzle);
        }
        self.report.engine = self.pool.as_ref().map(EnginePool::description);
        Ok(self.report)
    }
}
