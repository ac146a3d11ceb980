//! The threads, and the order and bounds that they keep.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Mutex;
use std::time::Instant;

use crossbeam_channel::{Receiver, Sender, bounded, unbounded};
use plycheck_pgn::check::Verifier;
use plycheck_pgn::input::Walk;

use super::feed::{Feed, Task};
use super::file_chunk::FileChunk;
use super::frames::WaitingRuns;
use super::pace::Pace;
use super::slice::BytesRead;
use super::source::Opener;
use super::{
    Batch, ChunkResult, FileKind, GameNumbers, GamesBefore, LossFlag, Monitor, Notice, ReadError,
    ReadErrorKind, paths,
};

/// Threads would cost more than they save on a few games.
const LEAST_FOR_THREADS: u64 = 16 << 10;

/// A chunk after its work. One that is another shard's has no output.
struct WorkedChunk<T> {
    file_chunk: FileChunk,
    games: u64,
    output: Option<T>,
    has_lost_games: bool,
    /// Where its buffer goes when it has been delivered.
    recycle: Sender<Vec<u8>>,
}

/// What one thread works with.
struct Worker {
    verifier: Verifier,
    /// Its own buffers come back to it, since filling another core's takes half as long again.
    spare: Receiver<Vec<u8>>,
    recycle: Sender<Vec<u8>>,
}

impl Worker {
    fn new(batch: &Batch) -> Worker {
        let (recycle, spare) = bounded(4);
        Worker { verifier: Verifier::new(batch.options), spare, recycle }
    }
}

type Results<T> = Vec<Result<WorkedChunk<T>, ReadError>>;

/// Where the results of a task will be. `None` only takes up room in the queue.
type Slot<T> = Option<Receiver<Results<T>>>;

/// What came of asking for a task.
enum Turn {
    Worked,
    QueueIsFull,
    /// The input has ended, or the results are no longer wanted.
    Finished,
}

impl Batch {
    /// Runs `work` on every chunk, on all threads, and `take` on the results, in order.
    pub fn run<T: Send, E>(
        &self,
        monitor: &mut dyn Monitor,
        work: impl Fn(&mut Walk<'_>) -> T + Sync,
        mut take: impl FnMut(ChunkResult<'_, T>, &mut dyn Monitor) -> Result<(), E>,
    ) -> Result<(), E> {
        let take = |done: ChunkResult<'_, T>, monitor: &mut dyn Monitor| {
            take(done, monitor).map(ControlFlow::Continue)
        };
        self.run_until(monitor, |walk, _| work(walk), take)
    }

    /// Like [`Batch::run`], but `take` may stop early. With
    /// [`GameNumbers::OnWorkers`], `work` is told how many games come before its chunk.
    pub fn run_until<T: Send, E>(
        &self,
        monitor: &mut dyn Monitor,
        work: impl Fn(&mut Walk<'_>, Option<GamesBefore>) -> T + Sync,
        mut take: impl FnMut(ChunkResult<'_, T>, &mut dyn Monitor) -> Result<ControlFlow<()>, E>,
    ) -> Result<(), E> {
        let inputs = paths::expand(&self.paths);
        let total = inputs.iter().flatten().map(|input| input.size).sum();
        let plain: Option<u64> = inputs.iter().flatten().map(|input| input.plain_size()).sum();
        // A database may be added to meanwhile, and its checksums catch any other change.
        let versions = Vec::from_iter(
            inputs
                .iter()
                .flatten()
                .filter(|input| !input.is_database || !has_checksums(&input.path))
                .filter_map(|input| Some((input.path.clone(), input.version.clone()?))),
        );
        let opener = Opener::new(self);
        let mut delivery = Delivery::new(self, opener.read.clone(), total);
        let pool = ThreadPool {
            batch: self,
            runs: opener.runs.clone(),
            tasks: Mutex::new(TaskQueue {
                feed: Feed::new(self, inputs, opener),
                last_count: None,
            }),
            pace: Pace::new(self.chunk_bytes),
            work: &work,
        };
        let is_small = plain.is_some_and(|bytes| bytes < LEAST_FOR_THREADS);
        let others = match total {
            _ if is_small || self.threads <= 1 => 0,
            Some(_) => self.threads - 1,
            // A pipe may keep its reader waiting, and results should not wait with it.
            None => self.threads,
        };
        pool.run(others, |results| delivery.deliver(results, monitor, &mut take))?;
        for (path, _) in versions.into_iter().filter(|(path, old)| old.was_changed_in_place(path)) {
            self.loss.set();
            monitor.notice(Notice::Unreadable(ReadError::new(path, ReadErrorKind::Changed)));
        }
        Ok(())
    }
}

fn has_checksums(path: &Path) -> bool {
    FileKind::of(path).is_ok_and(|kind| kind == FileKind::Database)
}

/// The feed, and the end of the chain along which workers pass the count of games.
struct TaskQueue {
    feed: Feed,
    last_count: Option<Receiver<GamesBefore>>,
}

/// A task, and its link in that chain. The first task has no count to wait for.
struct Assignment {
    task: Task,
    count_before: Option<Receiver<GamesBefore>>,
    count_after: Option<Sender<GamesBefore>>,
}

/// What the workers share.
struct ThreadPool<'a, T> {
    batch: &'a Batch,
    runs: WaitingRuns,
    tasks: Mutex<TaskQueue>,
    pace: Pace,
    work: &'a (dyn Fn(&mut Walk<'_>, Option<GamesBefore>) -> T + Sync),
}

impl<T: Send> ThreadPool<'_, T> {
    /// Starts so many `others` as workers. The calling thread delivers the results, and unless that
    /// makes too many threads, it works while the next result is not there, which spares it sleeping.
    fn run<E>(
        &self,
        others: usize,
        mut deliver: impl FnMut(Results<T>) -> Result<ControlFlow<()>, E>,
    ) -> Result<(), E> {
        std::thread::scope(|scope| {
            let ((queue, slots), (wake, woken)) = (unbounded(), bounded(others));
            let workers = (0..others).map_while(|_| {
                let (queue, woken) = (queue.clone(), woken.clone());
                let serve = move || self.serve(&queue, &woken);
                std::thread::Builder::new().spawn_scoped(scope, serve).ok()
            });
            let is_worker = workers.count() < self.batch.threads.max(1);
            let mut own = is_worker.then(move || (queue, Worker::new(self.batch)));
            let mut work_until = |is_there: &dyn Fn() -> bool| {
                while !is_there()
                    && let Some((queue, worker)) = &mut own
                {
                    match self.take_turn(queue, worker) {
                        Turn::Worked => {}
                        Turn::QueueIsFull => break,
                        Turn::Finished => own = None,
                    }
                }
            };
            loop {
                work_until(&|| !slots.is_empty());
                let Ok(slot) = slots.recv() else { return Ok(()) };
                let _ = wake.try_send(());
                let Some(slot): Slot<T> = slot else { continue };
                work_until(&|| !slot.is_empty());
                // A slot stays empty only if its worker panicked, which the scope passes on.
                let Ok(results) = slot.recv() else { return Ok(()) };
                if deliver(results)?.is_break() {
                    return Ok(());
                }
            }
        })
    }

    fn serve(&self, queue: &Sender<Slot<T>>, woken: &Receiver<()>) {
        let mut worker = Worker::new(self.batch);
        loop {
            // The calling thread leaves this to the others, since they would wait for its deliveries.
            while self.runs.unpack_one() {}
            match self.take_turn(queue, &mut worker) {
                Turn::Worked => {}
                Turn::QueueIsFull if woken.recv().is_ok() => {}
                Turn::QueueIsFull | Turn::Finished => return,
            }
        }
    }

    /// A worker queues a slot for its result before it lets go of the feed. That keeps the order,
    /// and the queue's length bounds the chunks in flight.
    fn take_turn(&self, queue: &Sender<Slot<T>>, worker: &mut Worker) -> Turn {
        let Ok(mut tasks) = self.tasks.lock() else { return Turn::Finished };
        if queue.len() >= 3 * self.batch.threads.max(1) {
            return Turn::QueueIsFull;
        }
        let Some(assignment) = self.assign(&mut tasks, worker) else { return Turn::Finished };
        let (result, slot) = bounded(1);
        // A huge game takes many slots, so that only a few are ever held at once.
        let padding = (assignment.task.bytes() >> 21).min(2 * self.batch.threads);
        let mut slots = [Some(slot)].into_iter().chain(std::iter::repeat_n(None, padding));
        if slots.any(|slot| queue.send(slot).is_err()) {
            return Turn::Finished;
        }
        drop(tasks);
        result.send(self.perform(assignment, worker)).map_or(Turn::Finished, |()| Turn::Worked)
    }

    fn assign(&self, tasks: &mut TaskQueue, worker: &mut Worker) -> Option<Assignment> {
        let (buffer, parser) =
            (worker.spare.try_recv().unwrap_or_default(), &mut worker.verifier.parser);
        let task = tasks.feed.next_task(self.pace.chunk_bytes(), buffer, parser)?;
        let (count_after, last_count) =
            (self.batch.numbers == GameNumbers::OnWorkers).then(|| bounded(1)).unzip();
        Some(Assignment {
            task,
            count_before: std::mem::replace(&mut tasks.last_count, last_count),
            count_after,
        })
    }

    fn perform(&self, assignment: Assignment, worker: &mut Worker) -> Results<T> {
        let Worker { verifier, recycle, .. } = worker;
        let Assignment { task, count_before, mut count_after } = assignment;
        let file_chunks = task.file_chunks(&mut verifier.parser);
        let is_alone = self.batch.threads <= 1;
        // Counting comes first, so that the next worker waits for that and not for the work.
        let counted = file_chunks.iter().flatten().filter(|_| count_after.is_some() && !is_alone);
        let counts: Vec<_> =
            counted.map(|file_chunk| (file_chunk, count_games(file_chunk, verifier))).collect();
        let start = count_before.and_then(|count| count.recv().ok()).unwrap_or_default();
        let mut before = count_after.is_some().then_some(start);
        if let Some(next) = count_after.take_if(|_| !is_alone) {
            let _ = next.send(
                counts
                    .iter()
                    .fold(start, |sum, (file_chunk, games)| sum.at(file_chunk).and(*games)),
            );
        }
        let begun = Instant::now();
        let mut work_on = |file_chunk: FileChunk| {
            before = before.map(|count| count.at(&file_chunk));
            let (games, output, has_lost_games) = if file_chunk.is_foreign {
                (count_games(&file_chunk, verifier), None, false)
            } else {
                // A database keeps the language of each game.
                let options = file_chunk.chunk.options(self.batch.options);
                let mut own =
                    (options.language != verifier.options.language).then(|| Verifier::new(options));
                let mut walk = Walk::new(
                    &file_chunk.file.in_messages,
                    &file_chunk.chunk,
                    own.as_mut().unwrap_or(verifier),
                );
                walk.file_name = &file_chunk.file.plain;
                let output = (self.work)(&mut walk, before);
                (walk.games, Some(output), walk.has_lost_games)
            };
            before = before.map(|count| count.and(games));
            WorkedChunk { file_chunk, games, output, has_lost_games, recycle: recycle.clone() }
        };
        let results =
            file_chunks.into_iter().map(|file_chunk| file_chunk.map(&mut work_on)).collect();
        self.pace.record(begun.elapsed());
        if let Some((next, after)) = count_after.zip(before) {
            let _ = next.send(after);
        }
        results
    }
}

fn count_games(file_chunk: &FileChunk, verifier: &mut Verifier) -> u64 {
    if let Some(listed) = &file_chunk.chunk.listed {
        return listed.bounds.len() as u64;
    }
    let mut walk = Walk::new(&file_chunk.file.in_messages, &file_chunk.chunk, verifier);
    while walk.skim().is_some() {}
    walk.games
}

impl GamesBefore {
    /// The count where `file_chunk` starts, if this is the count where the one before it ended.
    fn at(self, file_chunk: &FileChunk) -> GamesBefore {
        if file_chunk.restarts_count { GamesBefore { in_file: 0, ..self } } else { self }
    }

    fn and(self, games: u64) -> GamesBefore {
        GamesBefore { in_file: self.in_file + games, in_input: self.in_input + games }
    }
}

/// Hands the results over, on the calling thread.
struct Delivery {
    before: GamesBefore,
    games_done: u64,
    /// Whether the user has been told of a guess at this file's encoding.
    named_guess: bool,
    loss: LossFlag,
    read: BytesRead,
    total: Option<u64>,
    largest_buffer: usize,
}

impl Delivery {
    fn new(batch: &Batch, read: BytesRead, total: Option<u64>) -> Delivery {
        let largest_buffer = batch.chunk_bytes.saturating_mul(4);
        Delivery {
            before: GamesBefore::default(),
            games_done: 0,
            named_guess: false,
            loss: batch.loss.clone(),
            read,
            total,
            largest_buffer,
        }
    }

    fn deliver<T, E>(
        &mut self,
        results: Results<T>,
        monitor: &mut dyn Monitor,
        take: &mut impl FnMut(ChunkResult<'_, T>, &mut dyn Monitor) -> Result<ControlFlow<()>, E>,
    ) -> Result<ControlFlow<()>, E> {
        for result in results {
            let WorkedChunk { file_chunk, games, output, has_lost_games, recycle } = match result {
                Ok(worked) => worked,
                Err(error) => {
                    self.loss.set();
                    monitor.notice(Notice::Unreadable(error));
                    continue;
                }
            };
            let before = self.before.at(&file_chunk);
            self.before = before.and(games);
            self.named_guess &= !file_chunk.restarts_count;
            if let Some(guess) = file_chunk.chunk.guess.clone().filter(|_| !self.named_guess) {
                self.named_guess = true;
                monitor.notice(Notice::GuessedEncoding {
                    file: file_chunk.file.plain.to_string(),
                    guess,
                });
            }
            if let Some(output) = output {
                self.games_done += games;
                let done = ChunkResult {
                    file: &file_chunk.file.in_messages,
                    chunk: &file_chunk.chunk,
                    games_before: before.in_file,
                    games_before_in_input: before.in_input,
                    output,
                };
                if take(done, monitor)?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            // A run that stopped in this chunk did not want what comes after it.
            if has_lost_games {
                self.loss.set();
            }
            if file_chunk.chunk.buffer.len() < self.largest_buffer {
                let _ = recycle.try_send(file_chunk.chunk.buffer);
            }
        }
        monitor.progress(self.read.get(), self.total, self.games_done);
        Ok(ControlFlow::Continue(()))
    }
}
