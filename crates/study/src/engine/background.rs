//! An engine that follows a board from a thread of its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::Duration;

use crossbeam_channel::{Sender, unbounded};
use plycheck_pgn::replay::Line;

use super::{Engine, EngineError, EngineLines, Limit, Variation};

/// A quick look, and then a proper one. After that the engine rests.
const SEARCH_TIMES: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(5)];
/// The second look is reported if it has another move, or moves the winning chances by this much.
const NOTABLE_CHANGE: f64 = 0.05;

/// Analyses whichever position it was last shown, and never makes its owner wait.
pub struct BackgroundAnalysis {
    positions: Option<Sender<(Line, Arc<AtomicBool>)>>,
    /// Ends the search of the position that was shown last.
    outdated: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl BackgroundAnalysis {
    /// `report` is called on the engine's thread with each result. An error is the last one.
    pub fn start(
        mut engine: Box<dyn Engine>,
        lines: usize,
        report: impl Fn(Result<EngineLines, EngineError>) + Send + 'static,
    ) -> BackgroundAnalysis {
        let (positions, shown) = unbounded::<(Line, Arc<AtomicBool>)>();
        let thread = std::thread::spawn(move || {
            let outcome = shown.iter().try_for_each(|(game, outdated)| {
                look(&mut *engine, &game, lines, &outdated, &|analysis| report(Ok(analysis)))
            });
            outcome.unwrap_or_else(|error| report(Err(error)));
        });
        BackgroundAnalysis {
            positions: Some(positions),
            outdated: Arc::default(),
            thread: Some(thread),
        }
    }

    /// Leaves the earlier position for the end of `game`, or for none.
    pub fn show(&mut self, game: Option<Line>) {
        std::mem::take(&mut self.outdated).store(true, Ordering::Relaxed);
        if let (Some(positions), Some(game)) = (&self.positions, game) {
            // After a fault, which has been reported, nobody listens.
            let _ = positions.send((game, self.outdated.clone()));
        }
    }
}

fn look(
    engine: &mut dyn Engine,
    game: &Line,
    lines: usize,
    outdated: &AtomicBool,
    report: &dyn Fn(EngineLines),
) -> Result<(), EngineError> {
    let is_wanted = || game.end.has_legal_move() && !outdated.load(Ordering::Relaxed);
    let mut reported: Option<Variation> = None;
    for time in SEARCH_TIMES.into_iter().take_while(|_| is_wanted()) {
        let lines = engine.analyse(game, Limit::Time(time), lines, outdated)?;
        let is_news = reported.as_ref().is_none_or(|earlier| {
            earlier.moves[0] != lines[0].moves[0]
                || (earlier.score.chances() - lines[0].score.chances()).abs() >= NOTABLE_CHANGE
        });
        if is_news && is_wanted() {
            reported = Some(lines[0].clone());
            report(EngineLines { engine: engine.name().to_owned(), position: game.end, lines });
        }
    }
    Ok(())
}

impl Drop for BackgroundAnalysis {
    fn drop(&mut self) {
        self.show(None);
        self.positions = None;
        // Its engine must have quit before the program does.
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
