//! Follows a round in progress, in files that a broadcast keeps rewriting.
//!
//! It polls, since network shares send no events. Each change is read whole through the pipeline, so
//! moves that are taken back and files that are replaced need no care. What needs care is a file that
//! is caught half written (`file`), and raising each alert only once.

mod board;
mod clocks;
mod file;
mod hall;

#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, VecDeque};
use std::path::PathBuf;
use std::time::Instant;

use plycheck_pgn::check::Options;
use plycheck_pgn::finding::Finding;
use rustc_hash::FxHashSet;

use board::{BoardCondition, BoardKey};
pub use board::{BoardTitle, LiveBoard};
pub use file::TooManyBoardsError;
use file::{TrackedBoard, WatchedFile};
use plycheck_io::Notice;

use crate::game::GameScore;

/// How many alerts are remembered as raised. That bounds the memory, and is many days' worth.
const MOST_REMEMBERED: usize = 100_000;

/// Something that an arbiter should know now.
#[derive(Clone, Debug)]
pub struct Alert {
    /// In which game.
    pub board: BoardTitle,
    /// What.
    pub finding: Finding,
}

/// The state of a broadcast.
pub struct Watcher {
    paths: Vec<PathBuf>,
    options: Options,
    files: BTreeMap<PathBuf, WatchedFile>,
    /// The paths that led to no file at the last poll.
    lost_paths: Vec<Notice>,
    raised: RaisedAlerts,
}

#[derive(Default)]
struct RaisedAlerts {
    known: FxHashSet<u64>,
    oldest_first: VecDeque<u64>,
}

impl RaisedAlerts {
    fn is_new(&mut self, identity: u64) -> bool {
        if !self.known.insert(identity) {
            return false;
        }
        self.oldest_first.push_back(identity);
        if self.oldest_first.len() > MOST_REMEMBERED
            && let Some(oldest) = self.oldest_first.pop_front()
        {
            self.known.remove(&oldest);
        }
        true
    }
}

/// Of each game, the copy with the most moves, and of those one with a result.
fn furthest<'a>(
    boards: impl Iterator<Item = (&'a BoardKey, &'a TrackedBoard)>,
) -> BTreeMap<&'a BoardKey, &'a TrackedBoard> {
    let progress = |board: &TrackedBoard| (board.live.plies, board.live.score != GameScore::Open);
    let mut furthest = BTreeMap::new();
    for (key, tracked) in boards {
        let shown = furthest.entry(key).or_insert(tracked);
        if progress(tracked) > progress(shown) {
            *shown = tracked;
        }
    }
    furthest
}

impl Watcher {
    /// Follows files and folders, which need not exist yet.
    pub fn new(paths: Vec<PathBuf>, options: Options) -> Watcher {
        let (files, lost_paths, raised) = Default::default();
        Watcher { paths, options, files, lost_paths, raised }
    }

    /// Looks at the files, and returns the alerts that have not been raised before. An error in a
    /// game must be seen by two polls, over half a second apart.
    pub fn poll(&mut self, now: Instant) -> Result<Vec<Alert>, TooManyBoardsError> {
        let mut listed = FxHashSet::default();
        self.lost_paths.clear();
        for found in plycheck_io::files(&self.paths) {
            match found {
                Ok(path) => {
                    self.files.entry(path.clone()).or_default().refresh(
                        &path,
                        self.options,
                        now,
                    )?;
                    listed.insert(path);
                }
                Err(error) => self.lost_paths.push(Notice::Unreadable(error)),
            }
        }
        // While a path leads nowhere, its boards stay as they were last seen.
        let is_awaited = !self.lost_paths.is_empty();
        self.files.retain(|path, file| {
            if !listed.contains(path) && !is_awaited {
                file.lose(now);
            }
            file.forget_absent(now);
            listed.contains(path) || !file.boards.is_empty()
        });
        self.judge_hall(now);
        Ok(self.new_alerts())
    }

    /// Notes what no board's own text shows.
    fn judge_hall(&mut self, now: Instant) {
        let tracked = self.files.values().flat_map(|file| &file.boards);
        let settled = furthest(tracked.filter(|(_, tracked)| tracked.is_settled(now)));
        let mut found = BTreeMap::<BoardKey, Vec<BoardCondition>>::new();
        let live = settled.iter().map(|(&key, tracked)| (key, &tracked.live)).collect();
        let overdue = settled.iter().filter_map(|(&key, tracked)| {
            Some((key.clone(), tracked.live.overdue(tracked.waited(now))?))
        });
        for (key, condition) in hall::conditions(&live).into_iter().chain(overdue) {
            found.entry(key).or_default().push(condition);
        }
        for (key, tracked) in self.files.values_mut().flat_map(|file| &mut file.boards) {
            tracked.live.outer_conditions = found.get(key).cloned().unwrap_or_default();
        }
    }

    /// By round and board. Of a game that stands in several files, the copy with the most moves.
    pub fn boards(&self) -> Vec<&LiveBoard> {
        let furthest = furthest(self.files.values().flat_map(|file| &file.boards));
        let mut boards: Vec<&LiveBoard> = furthest.into_values().map(|it| &it.live).collect();
        boards.sort_by_key(|board| board.title.label.order());
        boards
    }

    /// What cannot be read at present.
    pub fn troubles(&self) -> impl Iterator<Item = &Notice> {
        self.lost_paths.iter().chain(self.files.values().filter_map(|file| file.trouble.as_ref()))
    }

    /// The same, at the end of a watch.
    pub fn into_troubles(self) -> impl Iterator<Item = Notice> {
        self.lost_paths.into_iter().chain(self.files.into_values().filter_map(|file| file.trouble))
    }

    fn new_alerts(&mut self) -> Vec<Alert> {
        let mut alerts = Vec::new();
        for (key, tracked) in self.files.values().flat_map(|file| &file.boards) {
            let board = &tracked.live;
            for condition in board.confirmed() {
                if self.raised.is_new(board::digest((key, condition.identity))) {
                    alerts.push(Alert {
                        board: board.title.clone(),
                        finding: condition.finding.clone(),
                    });
                }
            }
        }
        alerts.sort_by(|a, b| a.board.label.order().cmp(&b.board.label.order()));
        alerts
    }
}
