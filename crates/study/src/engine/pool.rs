//! One engine for each core, sharing a queue of jobs.
//!
//! Every job starts on an engine that has forgotten the others, so no answer depends on the number
//! of engines or on what came before. An engine that fails is replaced for the next job.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded, unbounded};
use plycheck_pgn::replay::Line;

use super::options::THREADS;
use super::{Engine, EngineError, EngineSetup, Limit, Variation};

const POLL: Duration = Duration::from_millis(20);

type EngineJob = Box<dyn FnOnce(&mut EngineSlot) + Send>;

/// Engines that search to one limit.
pub struct EnginePool {
    name: String,
    limit: Limit,
    jobs: Option<Sender<EngineJob>>,
    workers: Vec<JoinHandle<()>>,
    interrupt: Arc<AtomicBool>,
}

/// A worker's engine, which is started when it first has work.
struct EngineSlot {
    setup: EngineSetup,
    engine: Option<Box<dyn Engine>>,
}

/// What a job may ask.
pub(crate) struct EngineHandle<'a> {
    engine: &'a mut dyn Engine,
    cancelled: &'a AtomicBool,
    pub limit: Limit,
}

/// A job whose answer can be waited for. Dropping it cancels the job.
pub(crate) struct JobHandle<T> {
    answer: Receiver<Result<T, EngineError>>,
    cancelled: Arc<AtomicBool>,
    interrupt: Arc<AtomicBool>,
}

impl EnginePool {
    /// Starts the first engine, and others as they are needed until their threads fill `cores`.
    /// With no `limit` they search to their usual depth. Setting `interrupt` ends every wait.
    pub fn start(
        setup: &EngineSetup,
        limit: Option<Limit>,
        cores: usize,
        interrupt: Arc<AtomicBool>,
    ) -> Result<EnginePool, EngineError> {
        let engine = setup.start()?;
        let (name, limit) =
            (engine.name().to_owned(), limit.unwrap_or(Limit::Depth(engine.usual_depth())));
        let (jobs, queue) = unbounded::<EngineJob>();
        let mut first = Some(engine);
        let spawn = |_| {
            let (mut slot, queue) =
                (EngineSlot { setup: setup.clone(), engine: first.take() }, queue.clone());
            std::thread::spawn(move || queue.iter().for_each(|job| job(&mut slot)))
        };
        let engines = (cores / setup.number(THREADS).unwrap_or(1)).max(1);
        let workers = (0..engines).map(spawn).collect();
        Ok(EnginePool { name, limit, jobs: Some(jobs), workers, interrupt })
    }

    /// The engine and its limit, as in `Stockfish 17 at depth 14`.
    pub fn description(&self) -> String {
        format!("{} at {}", self.name, self.limit)
    }

    /// Whether the user has asked for the work to stop.
    pub fn is_interrupted(&self) -> bool {
        self.interrupt.load(Ordering::Relaxed)
    }

    /// The best `lines` at the end of each game, in the games' order; none where there is no legal move.
    pub fn analyse_each(
        &self,
        games: impl IntoIterator<Item = Line>,
        lines: usize,
    ) -> Result<Vec<Vec<Variation>>, EngineError> {
        let ask = |game| self.submit(move |engine| engine.lines(&game, lines));
        self.answers(games.into_iter().map(ask)).collect()
    }

    /// Waits for `jobs` in order. Enough are queued that one slow search leaves no engine idle.
    pub(crate) fn answers<T>(
        &self,
        mut jobs: impl Iterator<Item = JobHandle<T>>,
    ) -> impl Iterator<Item = Result<T, EngineError>> {
        let mut queued: VecDeque<_> = jobs.by_ref().take(16 * self.size()).collect();
        std::iter::from_fn(move || {
            queued.extend(jobs.next());
            queued.pop_front().map(JobHandle::wait)
        })
    }

    /// How many engines may run at once.
    pub(crate) fn size(&self) -> usize {
        self.workers.len()
    }

    pub(crate) fn submit<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut EngineHandle<'_>) -> Result<T, EngineError> + Send + 'static,
    ) -> JobHandle<T> {
        let ((reply, answer), limit) = (bounded(1), self.limit);
        let handle =
            JobHandle { answer, cancelled: Arc::default(), interrupt: self.interrupt.clone() };
        let cancelled = handle.cancelled.clone();
        let job = move |slot: &mut EngineSlot| {
            if !cancelled.load(Ordering::Relaxed) {
                let _ = reply.send(slot.perform(limit, &cancelled, work));
            }
        };
        // If the workers are gone, the handle says so.
        let _ = self.jobs.as_ref().map(|jobs| jobs.send(Box::new(job)));
        handle
    }
}

impl Drop for EnginePool {
    fn drop(&mut self) {
        self.jobs = None;
        self.workers.drain(..).for_each(|worker| drop(worker.join()));
    }
}

impl EngineSlot {
    fn perform<T>(
        &mut self,
        limit: Limit,
        cancelled: &AtomicBool,
        work: impl FnOnce(&mut EngineHandle<'_>) -> Result<T, EngineError>,
    ) -> Result<T, EngineError> {
        let mut engine = self.engine.take().map_or_else(|| self.setup.start(), Ok)?;
        engine.new_game()?;
        let answer = work(&mut EngineHandle { engine: &mut *engine, cancelled, limit });
        let is_harmless =
            |it: &EngineError| matches!(it, EngineError::Interrupted) || it.is_about_variant();
        if answer.as_ref().err().is_none_or(is_harmless) {
            self.engine = Some(engine);
        }
        answer
    }
}

impl EngineHandle<'_> {
    /// The best lines at the end of `game`; none if it has no legal move.
    pub fn lines(&mut self, game: &Line, lines: usize) -> Result<Vec<Variation>, EngineError> {
        if !game.end.has_legal_move() {
            return Ok(Vec::new());
        }
        let found = self.engine.analyse(game, self.limit, lines, self.cancelled)?;
        if self.cancelled.load(Ordering::Relaxed) {
            Err(EngineError::Interrupted)
        } else {
            Ok(found)
        }
    }

    pub fn best(&mut self, game: &Line) -> Result<Option<Variation>, EngineError> {
        Ok(self.lines(game, 1)?.into_iter().next())
    }
}

impl<T> JobHandle<T> {
    pub fn wait(self) -> Result<T, EngineError> {
        loop {
            match self.answer.recv_timeout(POLL) {
                Ok(answer) => return answer,
                Err(RecvTimeoutError::Timeout) if !self.interrupt.load(Ordering::Relaxed) => {}
                Err(_) => return Err(EngineError::Interrupted),
            }
        }
    }
}

impl<T> Drop for JobHandle<T> {
    fn drop(&mut self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }
}
