//! The engine, what it last said, and the second one that follows the board.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use plycheck_chess::Position;
use plycheck_study::engine::{self, BackgroundAnalysis, Engine, EngineLines, EngineSetup, Limit};

use crate::current_game::CurrentGame;
use crate::reply::{CommandError, Message, Reply, ReplyPart};

/// How much of an engine's line is shown.
const SHOWN_PLIES: usize = 10;

/// Is called, on another thread, with each result of the engine that follows the board.
pub type AnalysisListener = Box<dyn FnMut(&Reply) + Send>;

#[derive(Default)]
pub(crate) struct EngineState {
    /// Started when it is first needed, and again after a fault.
    engine: Option<Box<dyn Engine>>,
    last: Option<EngineLines>,
    background: Option<BackgroundAnalysis>,
    /// The position that the background engine was last shown.
    shown: Option<Position>,
    shared: Arc<SharedResults>,
}

#[derive(Default)]
struct SharedResults {
    results: Mutex<BackgroundResults>,
    arrived: Condvar,
}

#[derive(Default)]
struct BackgroundResults {
    latest: Option<EngineLines>,
    has_failed: bool,
    listener: Option<AnalysisListener>,
    /// The last result, if there was no listener to take it.
    unread: Option<Reply>,
    /// Whether a result for the position that was last shown has yet to be waited for.
    is_expected: bool,
}

impl SharedResults {
    fn results(&self) -> MutexGuard<'_, BackgroundResults> {
        self.results.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn deliver(&self, result: Result<EngineLines, engine::EngineError>) {
        let mut results = self.results();
        let reply = match result.map(shortened) {
            Ok(found) => {
                Reply::of(ReplyPart::LiveLines(Box::new(results.latest.insert(found).clone())))
            }
            Err(error) => {
                results.has_failed = true;
                Reply::of(CommandError::from(error)).and(Message::EngineFollows(false))
            }
        };
        match &mut results.listener {
            Some(listener) => listener(&reply),
            None => results.unread = Some(reply),
        }
        self.arrived.notify_all();
    }
}

fn shortened(mut found: EngineLines) -> EngineLines {
    found.lines.iter_mut().for_each(|line| line.moves.truncate(SHOWN_PLIES));
    found
}

impl EngineState {
    fn take_engine(&mut self, setup: &EngineSetup) -> Result<Box<dyn Engine>, CommandError> {
        Ok(self.engine.take().map_or_else(|| setup.start(), Ok)?)
    }

    /// The engine, which is started if it is not running.
    pub fn engine(&mut self, setup: &EngineSetup) -> Result<&dyn Engine, CommandError> {
        let engine = self.take_engine(setup)?;
        Ok(&**self.engine.insert(engine))
    }

    /// Asks the engine for its best lines at the cursor.
    pub fn consult(
        &mut self,
        current: &CurrentGame,
        setup: &EngineSetup,
        (time, lines): (Duration, usize),
        stop: &AtomicBool,
    ) -> Result<EngineLines, CommandError> {
        current.require_position()?;
        if !current.position().has_legal_move() {
            return Err(CommandError::NoLegalMove(current.status()));
        }
        let mut engine = self.take_engine(setup)?;
        let lines = engine.analyse(&current.line(), Limit::Time(time), lines, stop)?;
        let engine = self.engine.insert(engine).name().to_owned();
        let found = shortened(EngineLines { engine, position: *current.position(), lines });
        // The numbers that `add` takes are those that were shown last.
        self.shared.results().latest = None;
        Ok(self.last.insert(found).clone())
    }

    /// The last answer of either engine, if it was about `position`.
    pub fn known(&self, position: &Position) -> Option<EngineLines> {
        let answers = [self.shared.results().latest.clone(), self.last.clone()];
        answers.into_iter().flatten().find(|found| found.position == *position)
    }

    /// Takes `setup` for both engines from now on, unless it cannot be started.
    pub fn change(&mut self, setup: &EngineSetup) -> Result<(), CommandError> {
        (self.engine, self.last) = (Some(setup.start()?), None);
        if self.is_following() { self.start_following(setup) } else { Ok(()) }
    }

    pub fn is_following(&self) -> bool {
        self.background.is_some() && !self.shared.results().has_failed
    }

    pub fn start_following(&mut self, setup: &EngineSetup) -> Result<(), CommandError> {
        let engine = self.take_engine(setup)?;
        self.stop_following();
        let shared = self.shared.clone();
        self.background = Some(BackgroundAnalysis::start(engine, setup.lines(), move |result| {
            shared.deliver(result)
        }));
        Ok(())
    }

    pub fn stop_following(&mut self) {
        (self.background, self.shown) = (None, None);
        let mut results = self.shared.results();
        (results.has_failed, results.is_expected) = (false, false);
    }

    /// Shows the background engine the board, if that has changed. With none it rests.
    pub fn follow(&mut self, current: Option<&CurrentGame>) {
        let current =
            current.filter(|it| it.require_position().is_ok() && it.position().has_legal_move());
        let position = current.map(|current| *current.position());
        let Some(background) = &mut self.background else { return };
        if std::mem::replace(&mut self.shown, position) != position {
            let mut results = self.shared.results();
            (results.unread, results.is_expected) = (None, position.is_some());
            background.show(current.map(|current| current.line()));
        }
    }

    pub fn listen(&self, listener: AnalysisListener) {
        self.shared.results().listener = Some(listener);
    }

    /// The first result for the position that was last shown, once it is there.
    pub fn wait(&self, stop: &AtomicBool) -> Reply {
        const POLL: Duration = Duration::from_millis(50);
        let mut results = self.shared.results();
        if !std::mem::take(&mut results.is_expected) || results.listener.is_some() {
            return Reply::default();
        }
        while results.unread.is_none() && !results.has_failed && !stop.load(Ordering::Relaxed) {
            results = self
                .shared
                .arrived
                .wait_timeout(results, POLL)
                .unwrap_or_else(PoisonError::into_inner)
                .0;
        }
        results.unread.take().unwrap_or_default()
    }
}
