//! The engine, what it last said, and the second one that follows the board.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use plycheck_chess::Position;
use plycheck_study::engine::{self, BackgroundAnalysis, Engine, EngineLines, EngineSetup, Limit};

use crate::reply::{News, Refusal, Reply, ReplyPart};
use crate::sheet::Scoresheet;

/// How much of an engine's line is shown.
const SHOWN_PLIES: usize = 10;

/// Is called, on another thread, with each result of the engine that follows the board.
pub type AnalysisListener = Box<dyn FnMut(&Reply) + Send>;

#[derive(Default)]
pub(crate) struct Analysing {
    /// Started when it is first needed, and again after a fault.
    engine: Option<Box<dyn Engine>>,
    last: Option<EngineLines>,
    kibitzer: Option<BackgroundAnalysis>,
    /// The position that the kibitzer was last shown.
    shown: Option<Position>,
    mailbox: Arc<Mailbox>,
}

#[derive(Default)]
struct Mailbox {
    post: Mutex<Post>,
    arrived: Condvar,
}

#[derive(Default)]
struct Post {
    latest: Option<EngineLines>,
    has_failed: bool,
    listener: Option<AnalysisListener>,
    /// The last result, if there was no listener to take it.
    unread: Option<Reply>,
    /// Whether a result for the position that was last shown has yet to be waited for.
    is_expected: bool,
}

impl Mailbox {
    fn post(&self) -> MutexGuard<'_, Post> {
        self.post.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn deliver(&self, result: Result<EngineLines, engine::EngineError>) {
        let mut post = self.post();
        let reply = match result.map(shortened) {
            Ok(found) => {
                Reply::of(ReplyPart::LiveLines(Box::new(post.latest.insert(found).clone())))
            }
            Err(error) => {
                post.has_failed = true;
                Reply::of(Refusal::from(error)).and(News::EngineFollows(false))
            }
        };
        match &mut post.listener {
            Some(listener) => listener(&reply),
            None => post.unread = Some(reply),
        }
        self.arrived.notify_all();
    }
}

fn shortened(mut found: EngineLines) -> EngineLines {
    found.lines.iter_mut().for_each(|line| line.moves.truncate(SHOWN_PLIES));
    found
}

impl Analysing {
    /// The engine, which is started if it is not running.
    pub fn engine(&mut self, setup: &EngineSetup) -> Result<&dyn Engine, Refusal> {
        let engine = self.engine.take().map_or_else(|| setup.start(), Ok)?;
        Ok(&**self.engine.insert(engine))
    }

    /// Asks the engine for its best lines at the cursor.
    pub fn consult(
        &mut self,
        sheet: &Scoresheet,
        setup: &EngineSetup,
        (time, lines): (Duration, usize),
        stop: &AtomicBool,
    ) -> Result<EngineLines, Refusal> {
        sheet.require_position()?;
        if !sheet.position().has_legal_move() {
            return Err(Refusal::NoLegalMove(sheet.standing()));
        }
        let mut engine = self.engine.take().map_or_else(|| setup.start(), Ok)?;
        let lines =
            engine.analyse(&sheet.game.line_to(sheet.cursor), Limit::Time(time), lines, stop)?;
        let engine = self.engine.insert(engine).name().to_owned();
        let found = shortened(EngineLines { engine, position: *sheet.position(), lines });
        // The numbers that `add` takes are those that were shown last.
        self.mailbox.post().latest = None;
        Ok(self.last.insert(found).clone())
    }

    /// The last answer of either engine, if it was about `position`.
    pub fn known(&self, position: &Position) -> Option<EngineLines> {
        let answers = [self.mailbox.post().latest.clone(), self.last.clone()];
        answers.into_iter().flatten().find(|found| found.position == *position)
    }

    /// Takes `setup` for both engines from now on, unless it cannot be started.
    pub fn change(&mut self, setup: &EngineSetup) -> Result<(), Refusal> {
        (self.engine, self.last) = (Some(setup.start()?), None);
        if self.is_following() { self.start_following(setup) } else { Ok(()) }
    }

    pub fn is_following(&self) -> bool {
        self.kibitzer.is_some() && !self.mailbox.post().has_failed
    }

    pub fn start_following(&mut self, setup: &EngineSetup) -> Result<(), Refusal> {
        let engine = self.engine.take().map_or_else(|| setup.start(), Ok)?;
        self.stop_following();
        let mailbox = self.mailbox.clone();
        self.kibitzer = Some(BackgroundAnalysis::start(engine, setup.lines(), move |result| {
            mailbox.deliver(result)
        }));
        Ok(())
    }

    pub fn stop_following(&mut self) {
        (self.kibitzer, self.shown) = (None, None);
        let mut post = self.mailbox.post();
        (post.has_failed, post.is_expected) = (false, false);
    }

    /// Shows the kibitzer the board, if that has changed. With none it rests.
    pub fn follow(&mut self, sheet: Option<&Scoresheet>) {
        let sheet =
            sheet.filter(|it| it.require_position().is_ok() && it.position().has_legal_move());
        let position = sheet.map(|sheet| *sheet.position());
        let Some(kibitzer) = &mut self.kibitzer else { return };
        if std::mem::replace(&mut self.shown, position) != position {
            let mut post = self.mailbox.post();
            (post.unread, post.is_expected) = (None, position.is_some());
            kibitzer.show(sheet.map(|sheet| sheet.game.line_to(sheet.cursor)));
        }
    }

    pub fn listen(&self, listener: AnalysisListener) {
        self.mailbox.post().listener = Some(listener);
    }

    /// The first result for the position that was last shown, once it is there.
    pub fn wait(&self, stop: &AtomicBool) -> Reply {
        const POLL: Duration = Duration::from_millis(50);
        let mut post = self.mailbox.post();
        if !std::mem::take(&mut post.is_expected) || post.listener.is_some() {
            return Reply::default();
        }
        while post.unread.is_none() && !post.has_failed && !stop.load(Ordering::Relaxed) {
            post = self
                .mailbox
                .arrived
                .wait_timeout(post, POLL)
                .unwrap_or_else(PoisonError::into_inner)
                .0;
        }
        post.unread.take().unwrap_or_default()
    }
}
