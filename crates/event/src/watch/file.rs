//! One file of a broadcast, read again and again.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use plycheck_chess::notation::count;
use plycheck_pgn::check::Options;
use plycheck_pgn::finding::Code;
use plycheck_pgn::grammar::Event;
use plycheck_pgn::input::{Item, Walk};
use plycheck_pgn::replay::{Location, Observer};

use super::board::{BoardKey, LiveBoard};
use plycheck_io::{
    Batch, ChunkResult, FileVersion, InputFindings, Monitor, Notice, Notices, ReadError,
    ReadErrorKind,
};

/// Some file systems keep times to two seconds, so a file that has just changed may change again
/// without showing it.
const SETTLING: Duration = Duration::from_secs(3);
/// How long something must stay in a file before it is believed, where a rewrite in place could make
/// it up by joining the new text to the old.
const CONFIRMING: Duration = Duration::from_millis(600);
/// How long a board stays after it was last seen in a file that seemed whole.
const LINGERING: Duration = Duration::from_secs(5);
/// A longer file is read in chunks.
const MOST_AT_ONCE: u64 = 8 << 20;
/// How many games one file may hold.
const MOST_BOARDS: usize = 10_000;

/// A file holds more games than a broadcast does.
#[derive(Debug, thiserror::Error)]
#[error("a watched file may hold at most {}", count(MOST_BOARDS, "game"))]
pub struct TooManyBoardsError;

#[derive(Default)]
pub(super) struct WatchedFile {
    pub boards: BTreeMap<BoardKey, TrackedBoard>,
    /// Why the last reading failed.
    pub trouble: Option<Notice>,
    /// What it was at the last reading.
    version: Option<FileVersion>,
    /// It is read at every poll up to the first after this moment.
    unsettled_until: Option<Instant>,
}

pub(super) struct TrackedBoard {
    pub live: LiveBoard,
    /// The identities of its conditions, each with when it was first seen.
    first_seen: Vec<(u64, Instant)>,
    was_closed: bool,
    /// Whether only one reading has shown it, which may have joined two games' tags.
    is_new: bool,
    absent_since: Option<Instant>,
    appeared: Instant,
    /// When its last move was first seen.
    moved: Instant,
}

/// A game as one reading found it.
struct BoardSnapshot {
    live: LiveBoard,
    /// Whether it has its closing marker.
    is_closed: bool,
    /// Whether its last word is known to be whole.
    ends_in_blank: bool,
}

#[derive(Default)]
struct MarkerSeen(bool);

impl Observer for MarkerSeen {
    fn event(&mut self, event: Event, _: Location) {
        self.0 |= matches!(event, Event::Marker(_));
    }
}

impl WatchedFile {
    /// Reads the file again if it may have changed.
    pub fn refresh(
        &mut self,
        path: &Path,
        options: Options,
        now: Instant,
    ) -> Result<(), TooManyBoardsError> {
        let version = FileVersion::of(path);
        if version != self.version || version.is_none() {
            (self.version, self.unsettled_until) = (version, Some(now + SETTLING));
        }
        let Some(until) = self.unsettled_until else { return Ok(()) };
        let (snapshots, trouble) = read(path, options)?;
        // A file that its writer has locked must be tried again.
        let is_unreadable = matches!(trouble, Some(Notice::Unreadable(_)));
        self.unsettled_until = Some(until).filter(|&until| now < until || is_unreadable);
        self.trouble = trouble.filter(|_| is_unreadable || now >= until);
        self.take(snapshots, now);
        Ok(())
    }

    /// Notes that the file is no longer in its folder.
    pub fn lose(&mut self, now: Instant) {
        (self.version, self.trouble) = (None, None);
        self.boards.values_mut().for_each(|board| _ = board.absent_since.get_or_insert(now));
    }

    /// Drops the boards that have been gone for a while.
    pub fn forget_absent(&mut self, now: Instant) {
        self.boards
            .retain(|_, board| board.absent_since.is_none_or(|since| now < since + LINGERING));
    }

    fn take(&mut self, snapshots: Vec<BoardSnapshot>, now: Instant) {
        let Some(last) = snapshots.len().checked_sub(1) else { return };
        let leaves_games_open = match &snapshots[..] {
            [only] => only.live.plies > 0 && self.boards.values().all(|board| !board.was_closed),
            _ => snapshots[..last].iter().any(|game| !game.is_closed),
        };
        let mut twins = BTreeMap::<BoardKey, usize>::new();
        let mut old = std::mem::take(&mut self.boards);
        let mut is_whole = true;
        for (index, mut snapshot) in snapshots.into_iter().enumerate() {
            let mut key = snapshot.live.key();
            key.twins = *twins.entry(key.clone()).and_modify(|twins| *twins += 1).or_default();
            if index == last && !snapshot.is_closed {
                // The file is half written, unless its writer does not close games that go on.
                let stays_open = old.get(&key).map_or(leaves_games_open, |known| !known.was_closed);
                is_whole = stays_open && snapshot.ends_in_blank;
                if !is_whole {
                    break;
                }
                snapshot.live.conditions.retain(|condition| condition.finding.code != Code::Syntax);
            }
            let tracked = TrackedBoard::new(snapshot, old.remove(&key), now);
            self.boards.insert(key, tracked);
        }
        for (key, mut board) in old.into_iter().filter(|(_, board)| !(is_whole && board.is_new)) {
            board.absent_since = board.absent_since.or(is_whole.then_some(now));
            self.boards.insert(key, board);
        }
    }
}

impl TrackedBoard {
    fn new(snapshot: BoardSnapshot, before: Option<TrackedBoard>, now: Instant) -> TrackedBoard {
        let BoardSnapshot { mut live, is_closed, .. } = snapshot;
        let known = before.as_ref().map_or(&[][..], |before| &before.first_seen);
        let (mut first_seen, is_new) = (Vec::new(), before.is_none());
        for condition in &mut live.conditions {
            let earlier = known.iter().find(|(identity, _)| *identity == condition.identity);
            let since = earlier.map_or(now, |&(_, since)| since);
            condition.needs_confirming =
                (condition.needs_confirming || is_new) && now < since + CONFIRMING;
            first_seen.push((condition.identity, since));
        }
        let appeared = before.as_ref().map_or(now, |before| before.appeared);
        let unmoved = before.as_ref().filter(|before| before.live.plies == live.plies);
        let moved = unmoved.map_or(now, |before| before.moved);
        let was_closed = is_closed || before.is_some_and(|before| before.was_closed);
        TrackedBoard { live, first_seen, was_closed, is_new, absent_since: None, appeared, moved }
    }

    /// Whether it is in its file, and has been for too long to be the trace of a rewrite.
    pub fn is_settled(&self, now: Instant) -> bool {
        self.absent_since.is_none() && now >= self.appeared + CONFIRMING
    }

    pub fn waited(&self, now: Instant) -> Duration {
        now.saturating_duration_since(self.moved)
    }
}

/// The file's games, and the first thing that kept any from being read.
fn read(
    path: &Path,
    options: Options,
) -> Result<(Vec<BoardSnapshot>, Option<Notice>), TooManyBoardsError> {
    let mut batch = Batch { threads: 1, ..Batch::new(vec![path.to_owned()], options) };
    // All of it is taken in at once, before its writer can get between two chunks.
    batch.chunk_bytes += path.metadata().map_or(0, |file| file.len().min(MOST_AT_ONCE)) as usize;
    let (mut snapshots, mut notices) = (Vec::new(), Notices::default());
    let take = |mut done: ChunkResult<'_, (Vec<BoardSnapshot>, InputFindings)>,
                monitor: &mut dyn Monitor| {
        snapshots.append(&mut done.output.0);
        done.output.1.refuse(monitor);
        match snapshots.len() > MOST_BOARDS {
            true => Err(TooManyBoardsError),
            false => Ok(ControlFlow::Continue(())),
        }
    };
    batch.run_until(&mut notices, |walk, _| snapshots_of(walk), take)?;
    // A broadcast changes all the time, and is then read again.
    notices.0.retain(|it| {
        !matches!(it, Notice::Unreadable(ReadError { cause: ReadErrorKind::Changed, .. }))
    });
    Ok((snapshots, notices.0.into_iter().find(Notice::is_failure)))
}

fn snapshots_of(walk: &mut Walk<'_>) -> (Vec<BoardSnapshot>, InputFindings) {
    let (mut snapshots, mut faults) = (Vec::new(), InputFindings::default());
    loop {
        let mut marker = MarkerSeen::default();
        match walk.next(&mut marker) {
            Some(Item::Game(game)) => snapshots.push(BoardSnapshot {
                live: LiveBoard::of(game.text, walk.verifier),
                is_closed: marker.0,
                ends_in_blank: walk.chunk.bytes().last().is_some_and(u8::is_ascii_whitespace),
            }),
            Some(Item::Finding(finding)) => faults.add(walk.file, &finding),
            None => return (snapshots, faults),
        }
    }
}
