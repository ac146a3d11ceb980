//! Lists of a collection's games, a page at a time.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};

use plycheck_event::RoundLabel;
use plycheck_io::{Notice, Notices};
use plycheck_pgn::game::Game;
use plycheck_pgn::grammar::{Parser, TagName};
use plycheck_query::matching::{Range, fold};
use plycheck_query::{ChunkSelector, Query, SelectedItem, Selection};

use super::Collection;
use super::file::GameHead;
use crate::reply::{GamePage, GameRow, Refusal};

/// How many games a page has. With a heading, a hint and the prompt, they fit 24 lines.
pub(crate) const PAGE: usize = 20;

/// Which games a list has.
#[derive(Clone)]
pub(crate) enum ListScope {
    All,
    /// Those whose main tags hold every word, whatever its case and accents.
    Words(String),
    /// Those of a round and a board.
    Board(u32, u32),
    Query(Query),
}

/// A game in a list.
#[derive(Clone, Copy)]
struct ListEntry {
    index: usize,
    /// Where it met the query, if that was about positions.
    ply: Option<u32>,
}

pub(crate) struct GameList {
    pub sought: ListScope,
    /// Whether nothing has been put on the board or changed there since the list was made.
    pub is_latest: bool,
    entries: Vec<ListEntry>,
    is_outdated: bool,
    shown: usize,
}

impl ListScope {
    /// `5.12` is a round and a board.
    pub fn of_words(text: &str) -> ListScope {
        match round_and_board(text) {
            Some((round, board)) => ListScope::Board(round, board),
            None if text.is_empty() => ListScope::All,
            None => ListScope::Words(fold(text)),
        }
    }

    pub fn fits(&self, head: &GameHead<'_>) -> bool {
        use TagName::{Black, Date, Event, Result, Round, Site, White};
        match self {
            ListScope::All | ListScope::Query(_) => true,
            ListScope::Words(words) => {
                let values =
                    [White, Black, Result, Date, Event, Round, Site].map(|name| head.get(name));
                let all = fold(&values.join(" "));
                words.split([' ', ',']).all(|word| all.contains(word))
            }
            ListScope::Board(round, board) => {
                let label = RoundLabel::parse(Some(&head.get(Round)), Some(&head.named("Board")));
                label.number == Some(*round) && label.board.first() == Some(board)
            }
        }
    }
}

fn round_and_board(text: &str) -> Option<(u32, u32)> {
    let (round, board) = text.trim().split_once('.')?;
    // Four digits are a year.
    round.parse().ok().filter(|_| round.len() < 4).zip(board.parse().ok())
}

impl GameList {
    /// Goes through the collection, unless `stop` is set on the way.
    pub fn new(
        open: &Collection,
        sought: ListScope,
        stop: &AtomicBool,
    ) -> Result<(GameList, Vec<Notice>), Refusal> {
        let mut notices = Notices::default();
        let entries = match sought {
            _ if open.len() == 0 => Vec::new(),
            ListScope::All => (0..open.len()).map(|index| ListEntry { index, ply: None }).collect(),
            _ => search(open, &sought, stop, &mut notices)?,
        };
        // The rest was said when the file was opened.
        notices
            .0
            .retain(|notice| matches!(notice, Notice::AbsentTag { .. } | Notice::Unreadable(_)));
        Ok((GameList { sought, is_latest: true, entries, is_outdated: false, shown: 0 }, notices.0))
    }

    pub(super) fn outdate(&mut self) {
        self.is_outdated = true;
    }

    /// Makes the list afresh if the collection has changed, and keeps the page.
    pub fn bring_up_to_date(
        &mut self,
        open: &Collection,
        stop: &AtomicBool,
    ) -> Result<(), Refusal> {
        if self.is_outdated {
            self.entries = GameList::new(open, self.sought.clone(), stop)?.0.entries;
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

    pub fn has_more(&self) -> bool {
        self.shown < self.len()
    }

    pub fn next_page(&mut self, open: &Collection) -> Result<GamePage, Refusal> {
        let entries = self.entries.iter().skip(self.shown).take(PAGE);
        let rows = entries.map(|&entry| row(open, entry)).collect::<Result<Vec<_>, _>>()?;
        let skipped = self.shown;
        self.shown += rows.len();
        let is_found = matches!(self.sought, ListScope::Query(_));
        Ok(GamePage { rows, skipped, total: self.len(), is_found })
    }

    /// The same games, for a command that reads the collection itself.
    pub fn selection(&self) -> Selection {
        match &self.sought {
            ListScope::All => Selection::default(),
            ListScope::Query(query) => query.clone().into(),
            ListScope::Words(_) | ListScope::Board(..) => {
                let numbers = self.entries.iter().map(|entry| Range::from(entry.index as u64 + 1));
                Query::numbered(numbers).into()
            }
        }
    }
}

fn search(
    open: &Collection,
    sought: &ListScope,
    stop: &AtomicBool,
    notices: &mut Notices,
) -> Result<Vec<ListEntry>, Refusal> {
    let query = if let ListScope::Query(query) = sought { query.clone() } else { Query::default() };
    let (batch, mut entries) = (open.batch(), Vec::new());
    let work = |selector: &mut ChunkSelector<'_, '_>| {
        let (mut parser, mut found) = (None, Vec::new());
        while let Some(pick) = selector.next() {
            let SelectedItem::Match(game, hit) = pick else { continue };
            let options = selector.walk.chunk.options(batch.options);
            let parser = parser.get_or_insert_with(|| Parser::new(options.language));
            if sought.fits(&GameHead::read(game.text, options.encoding, parser)) {
                found.push((game.index, hit.ply));
            }
        }
        found
    };
    Selection::from(query).run_until(&batch, notices, work, |done, _| {
        for &(index, ply) in &done.output {
            entries.push(ListEntry { index: (done.games_before_in_input + index) as usize, ply });
        }
        match stop.load(Ordering::Relaxed) {
            true => Err(Refusal::Interrupted),
            false => Ok(ControlFlow::Continue(())),
        }
    })?;
    Ok(entries)
}

fn row(open: &Collection, ListEntry { index, ply }: ListEntry) -> Result<GameRow, Refusal> {
    let game = match open.game(index) {
        Err(Refusal::TooLong(_)) => Game::default(),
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
