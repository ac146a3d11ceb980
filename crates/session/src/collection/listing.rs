//! Lists of a collection's games, a page at a time.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};

use plycheck_io::{Notice, Notices};
use plycheck_pgn::game::Game;
use plycheck_query::{ChunkSelector, SelectedItem, Selection};

use super::Collection;
use crate::reply::{CommandError, GamePage, GameRow};

/// How many games a page has. With a heading, a hint and the prompt, they fit 24 lines.
pub(crate) const PAGE: usize = 20;

/// A game in a list.
#[derive(Clone, Copy)]
struct ListEntry {
    index: usize,
    /// Where it met the query, if that was about positions.
    ply: Option<u32>,
}

pub(crate) struct GameList {
    selection: Selection,
    /// Whether it answers `find`, so that its games are what an export means.
    pub is_found: bool,
    /// Whether nothing has been put on the board or changed there since the list was made.
    pub is_latest: bool,
    entries: Vec<ListEntry>,
    is_outdated: bool,
    shown: usize,
}

impl GameList {
    /// Goes through the collection, unless `stop` is set on the way.
    pub fn new(
        open: &Collection,
        selection: Selection,
        stop: &AtomicBool,
    ) -> Result<(GameList, Vec<Notice>), CommandError> {
        let mut notices = Notices::default();
        let entries = match open.len() {
            0 => Vec::new(),
            all if selection.is_everything() => {
                (0..all).map(|index| ListEntry { index, ply: None }).collect()
            }
            _ => search(open, &selection, stop, &mut notices)?,
        };
        // The rest was said when the file was opened.
        notices
            .0
            .retain(|notice| matches!(notice, Notice::AbsentTag { .. } | Notice::Unreadable(_)));
        Ok((
            GameList {
                selection,
                is_found: false,
                is_latest: true,
                entries,
                is_outdated: false,
                shown: 0,
            },
            notices.0,
        ))
    }

    pub(super) fn outdate(&mut self) {
        self.is_outdated = true;
    }

    /// Makes the list afresh if the collection has changed, and keeps the page.
    pub(super) fn bring_up_to_date(
        &mut self,
        open: &Collection,
        stop: &AtomicBool,
    ) -> Result<(), CommandError> {
        if self.is_outdated {
            self.entries = GameList::new(open, self.selection(), stop)?.0.entries;
            self.is_outdated = false;
        }
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// The index of its game, if it has just one.
    pub fn only(&self) -> Option<usize> {
        if let [only] = self.entries[..] { Some(only.index) } else { None }
    }

    /// Where the game at `index` met the query.
    pub fn ply_of(&self, index: usize) -> Option<u32> {
        let place = self.entries.binary_search_by_key(&index, |entry| entry.index).ok()?;
        self.entries[place].ply
    }

    /// The listed games before and after the one at `index`. With none, the first is next.
    pub fn neighbours(&self, index: Option<usize>) -> [Option<usize>; 2] {
        let before = self.entries.partition_point(|entry| Some(entry.index) < index);
        let after = self.entries.partition_point(|entry| Some(entry.index) <= index);
        [self.entries[..before].last(), self.entries.get(after)].map(|it| Some(it?.index))
    }

    /// All the pages that have been shown, and those up to the game at `index` if it is near.
    pub fn pages_again(
        &mut self,
        open: &Collection,
        index: Option<usize>,
    ) -> Result<GamePage, CommandError> {
        const NEAR: usize = 50 * PAGE;
        let place = self.entries.partition_point(|entry| Some(entry.index) <= index);
        let reached = Some(place).filter(|&place| place <= self.shown + NEAR).unwrap_or(0);
        let rows = std::mem::take(&mut self.shown).max(reached).max(1).next_multiple_of(PAGE);
        self.next_rows(open, rows)
    }

    pub fn has_more(&self) -> bool {
        self.shown < self.len()
    }

    pub fn next_page(&mut self, open: &Collection) -> Result<GamePage, CommandError> {
        self.next_rows(open, PAGE)
    }

    fn next_rows(&mut self, open: &Collection, rows: usize) -> Result<GamePage, CommandError> {
        let entries = self.entries.iter().skip(self.shown).take(rows);
        let rows = entries.map(|&entry| row(open, entry)).collect::<Result<Vec<_>, _>>()?;
        let skipped = self.shown;
        self.shown += rows.len();
        Ok(GamePage { rows, skipped, total: self.len(), is_found: self.is_found })
    }

    /// The same games, for a command that reads the collection itself.
    pub fn selection(&self) -> Selection {
        self.selection.clone()
    }
}

fn search(
    open: &Collection,
    selection: &Selection,
    stop: &AtomicBool,
    notices: &mut Notices,
) -> Result<Vec<ListEntry>, CommandError> {
    let mut entries = Vec::new();
    let work = |selector: &mut ChunkSelector<'_, '_>| {
        let mut found = Vec::new();
        while let Some(item) = selector.next() {
            if let SelectedItem::Match(game, hit) = item {
                found.push((game.index, hit.ply));
            }
        }
        found
    };
    selection.run_until(&open.batch(), notices, work, |done, _| {
        for &(index, ply) in &done.output {
            entries.push(ListEntry { index: (done.games_before_in_input + index) as usize, ply });
        }
        match stop.load(Ordering::Relaxed) {
            true => Err(CommandError::Interrupted),
            false => Ok(ControlFlow::Continue(())),
        }
    })?;
    Ok(entries)
}

fn row(open: &Collection, ListEntry { index, ply }: ListEntry) -> Result<GameRow, CommandError> {
    let game = match open.game(index) {
        Err(CommandError::TooLong(_)) => Game::default(),
        game => game?,
    };
    let tag = |name| game.known_tag(name).unwrap_or_default().to_owned();
    let node = ply.and_then(|ply| game.played_line().nth(ply as usize));
    Ok(GameRow {
        number: index + 1,
        round: match (tag("Round"), tag("Board")) {
            (round, board) if board.is_empty() || round.contains('.') => round,
            (round, board) => format!("{round}.{board}"),
        },
        players: [tag("White"), tag("Black")],
        result: game.result(),
        date: game.known_tag("Date").map_or_else(|| tag("UTCDate"), str::to_owned),
        event: tag("Event"),
        at: node.map(|node| game.label(node)),
    })
}
