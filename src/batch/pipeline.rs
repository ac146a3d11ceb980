//! The threads, and the order and bounds that they keep.

use std::io;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crossbeam_channel::{Sender, bounded, unbounded};

use super::feed::{Feed, Piece, Task};
use super::{Batch, Done, Monitor, paths};
use crate::check::Verifier;
use crate::input::{Chunk, Walk};

/// A worked chunk: its file, its number of games and what the work gave.
type Worked<T> = Result<(Arc<str>, Chunk, u64, T), String>;

impl Batch {
    /// Runs `work` on every chunk, on all threads, and `take` on the results, in order.
    pub(crate) fn run<T: Send>(
        &self,
        monitor: &mut dyn Monitor,
        work: impl Fn(&mut Walk<'_>) -> T + Sync,
        mut take: impl FnMut(Done<'_, T>, &mut dyn Monitor) -> io::Result<()>,
    ) -> io::Result<()> {
        self.run_until(monitor, work, |done, monitor| {
            take(done, monitor).map(ControlFlow::Continue)
        })
    }

    /// Like [`Batch::run`], but `take` may stop early.
    pub(crate) fn run_until<T: Send>(
        &self,
        monitor: &mut dyn Monitor,
        work: impl Fn(&mut Walk<'_>) -> T + Sync,
        mut take: impl FnMut(Done<'_, T>, &mut dyn Monitor) -> io::Result<ControlFlow<()>>,
    ) -> io::Result<()> {
        let inputs = paths::expand(&self.paths);
        let total: Option<u64> = inputs.iter().flatten().map(|input| input.size).sum();
        let read = Arc::new(AtomicU64::new(0));
        let feed = Feed::new(inputs, self.options, self.chunk_bytes, read.clone());
        let (recycle, spare) = unbounded::<Vec<u8>>();

        let perform = |task: Task, verifier: &mut Verifier| -> Vec<Worked<T>> {
            let on_piece = |piece: Piece, verifier: &mut Verifier| {
                let (file, chunk) = piece?;
                let mut walk = Walk::new(&file, &chunk, verifier);
                let output = work(&mut walk);
                let games = walk.games;
                Ok((file, chunk, games, output))
            };
            match task {
                Task::Piece(piece) => vec![on_piece(piece, verifier)],
                Task::Files(mut files) => std::iter::from_fn(|| {
                    Some(on_piece(files.next_piece(&mut verifier.parser)?, verifier))
                })
                .collect(),
            }
        };

        let (mut games_before, mut total_games) = (0, 0);
        let mut deliver = |results: Vec<Worked<T>>| -> io::Result<ControlFlow<()>> {
            for result in results {
                let (file, chunk, games, output) = match result {
                    Ok(worked) => worked,
                    Err(complaint) => {
                        monitor.unreadable(&complaint);
                        continue;
                    }
                };
                games_before *= u64::from(!chunk.is_first);
                if take(Done { file: &file, chunk: &chunk, games_before, output }, monitor)?
                    .is_break()
                {
                    return Ok(ControlFlow::Break(()));
                }
                games_before += games;
                total_games += games;
                if (self.chunk_bytes..4 * self.chunk_bytes).contains(&chunk.buffer.len())
                    && recycle.len() < 4 * self.threads
                {
                    let _ = recycle.send(chunk.buffer);
                }
            }
            monitor.progress(read.load(Ordering::Relaxed), total, total_games);
            Ok(ControlFlow::Continue(()))
        };

        // Threads would cost more than they save on a few games.
        let is_small = total.is_some_and(|total| total < self.chunk_bytes as u64 / 8);
        let threads = if is_small { 1 } else { self.threads.max(1) };
        // A task needs a ticket, which comes back on delivery: that bounds the chunks in flight.
        let (tickets, taken) = bounded(3 * threads);
        let (queue, slots) = unbounded();
        let source = Mutex::new((feed, Some(queue)));

        // Does one task, for which the caller has taken a ticket. False once there is none left.
        let step = |tickets: &Sender<()>, verifier: &mut Verifier| {
            let mut source = lock_soon(&source);
            let (feed, queue) = &mut *source;
            let task = feed.next_task(spare.try_recv().unwrap_or_default(), &mut verifier.parser);
            let Some((task, open)) = task.zip(queue.as_ref()) else {
                *queue = None;
                return false;
            };
            // A huge game takes more tickets, so that only a few are ever held at once.
            let extra =
                (0..task.bytes() >> 21).take_while(|_| tickets.try_send(()).is_ok()).count();
            // The slot is queued before the feed is let go, which keeps the order.
            let (result, slot) = bounded(1);
            let wanted = open.send((slot, 1 + extra)).is_ok();
            drop(source);
            wanted && result.send(perform(task, verifier)).is_ok()
        };

        std::thread::scope(|scope| {
            // They move in here so that leaving early drops them, and so ends the workers.
            let (taken, slots) = (taken, slots);
            for _ in 1..threads {
                std::thread::Builder::new().spawn_scoped(scope, || {
                    let mut verifier = Verifier::new(self.options);
                    while tickets.send(()).is_ok() && step(&tickets, &mut verifier) {}
                })?;
            }
            // This thread works too, between deliveries, so no core is lost to handing results over.
            let (mut verifier, mut more, mut front) = (Verifier::new(self.options), true, None);
            loop {
                front = front.or_else(|| slots.try_recv().ok());
                let is_ready = front.as_ref().is_some_and(|(slot, _)| !slot.is_empty());
                if !is_ready && more && tickets.try_send(()).is_ok() {
                    more = step(&tickets, &mut verifier);
                    continue;
                }
                let Some((slot, held)) = front.take().or_else(|| slots.recv().ok()) else {
                    return Ok(());
                };
                let results =
                    slot.recv().map_err(|_| io::Error::other("a worker thread stopped"))?;
                if deliver(results)?.is_break() {
                    return Ok(());
                }
                taken.try_iter().take(held).for_each(drop);
            }
        })
    }
}

/// The feed is held for one read, which is over sooner than a sleeping thread wakes.
fn lock_soon<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    const PATIENCE: Duration = Duration::from_micros(150);
    let started = Instant::now();
    while started.elapsed() < PATIENCE {
        if let Ok(guard) = mutex.try_lock() {
            return guard;
        }
        std::hint::spin_loop();
    }
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
