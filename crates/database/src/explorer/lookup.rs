//! What has been played in a position.

use std::cmp::Reverse;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use plycheck_chess::{Move, Position};
use plycheck_pgn::check::Options;
use plycheck_pgn::game::Game;

use super::filter::PlayerNames;
use super::{
    Continuation, Counted, Error, Exploration, GameFilter, GameOrder, GameTally, ListedGame,
    MoveOrder,
};
use crate::{
    DEFAULT_PLIES, Database, DatabaseFile, FirstVisit, GameFacts, GameId, GameSet, IndexReport,
    PositionSummary, ReachingGame, decode_move,
};
use plycheck_io::{Batch, Monitor};
use plycheck_query::Selection;
use plycheck_query::openings::{self, Opening};

const SHOWN_ORDERS: usize = 3;

/// A source of statistics. Without games it knows only the named lines. A clone shares the games.
#[derive(Clone, Default)]
pub struct Explorer {
    file: Option<DatabaseFile>,
    threads: usize,
    indexed: Option<IndexReport>,
    filter: GameFilter,
    player: PlayerNames,
    /// The games that count, unless all do or the file is still of format 1.
    chosen: Option<Arc<GameSet>>,
    has_answered: bool,
}

/// All the games that reach a position, in some order. [`Explorer::page`] says more of them.
#[derive(Clone, Debug)]
pub struct GamesReaching {
    position: Position,
    games: Vec<ReachingGame>,
}

impl GamesReaching {
    /// Some games that an explorer has listed for `position`, in this order.
    pub fn of<'a>(position: &Position, games: impl Iterator<Item = &'a ListedGame>) -> Self {
        let sighting = |game: &ListedGame| ReachingGame {
            game: game.number - 1,
            arrival: FirstVisit { ply: game.ply, next: game.next },
            rating_sum: game.ratings.iter().flatten().map(|&rating| u32::from(rating)).sum(),
            year: game.year,
            day: 0,
        };
        GamesReaching { position: *position, games: games.map(sighting).collect() }
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.games.len()
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.games.is_empty()
    }

    /// The year of each game and its move in the position, where it has both.
    pub fn dated_moves(&self) -> impl Iterator<Item = (u16, Move)> {
        self.games.iter().filter_map(|game| game.year.zip(game.arrival.next))
    }
}

impl Explorer {
    /// Opens a database that `index` made. It keeps the games that the file has now.
    pub fn open(path: &Path) -> Result<Explorer, Error> {
        let threads = Batch::new(Vec::new(), Options::default()).threads;
        Ok(Explorer { file: Some(DatabaseFile::open(path)?), threads, ..Explorer::default() })
    }

    /// The same explorer, which searches on this many threads.
    pub fn with_threads(self, threads: usize) -> Explorer {
        Explorer { threads, ..self }
    }

    /// Whether a file is a database of any kind, rather than PGN.
    pub fn is_database(path: &Path) -> bool {
        plycheck_io::is_database(path)
    }

    /// Opens a batch that is one database, and indexes any other into a temporary one.
    pub fn of_games(batch: &Batch, monitor: &mut dyn Monitor) -> Result<Explorer, Error> {
        Explorer::of_selection(batch, Selection::default(), monitor)
    }

    /// Like [`Explorer::of_games`], for some of the games.
    pub fn of_selection(
        batch: &Batch,
        selection: Selection,
        monitor: &mut dyn Monitor,
    ) -> Result<Explorer, Error> {
        if let [path] = &batch.paths[..]
            && selection.is_everything()
            && batch.shard.is_none()
            && Explorer::is_database(path)
        {
            return Ok(Explorer::open(path)?.with_threads(batch.threads));
        }
        let (database, report) = Database::temporary(batch, selection, monitor)?;
        if report.added == 0 {
            return Err(Error::NoValidGame);
        }
        Ok(Explorer {
            file: Some(DatabaseFile::Current(Arc::new(database))),
            threads: batch.threads,
            indexed: Some(report),
            ..Explorer::default()
        })
    }

    /// Like [`Explorer::of_games`], for one database, PGN file or folder.
    pub fn of_path(
        path: &Path,
        options: Options,
        monitor: &mut dyn Monitor,
    ) -> Result<Explorer, Error> {
        Explorer::of_games(&crate::batch(vec![path.to_owned()], options), monitor)
    }

    /// Whether it has more than the named lines.
    pub fn has_games(&self) -> bool {
        self.file.is_some()
    }

    /// Whether its database has format 1, which is converted in passing for all but plain questions.
    pub fn has_old_format(&self) -> bool {
        matches!(self.file, Some(DatabaseFile::Old(_)))
    }

    /// What became of the games, if they were read from PGN.
    pub fn indexed(&self) -> Option<&IndexReport> {
        self.indexed.as_ref()
    }

    /// Which games count.
    pub fn filter(&self) -> &GameFilter {
        &self.filter
    }

    /// The names that are taken for the filter's player.
    pub fn spellings(&self) -> &[String] {
        &self.player.spellings
    }

    /// Counts only some of the games from now on. A filter that is refused changes nothing.
    pub fn narrow(&mut self, filter: GameFilter) -> Result<(), Error> {
        let player = match (&self.file, &filter.player) {
            (None, _) if filter.is_narrow() => return Err(Error::NoGames),
            (Some(DatabaseFile::Current(games)), Some(player)) => {
                PlayerNames::find(player, &games.players()?)?
            }
            (Some(DatabaseFile::Old(games)), Some(player)) => {
                PlayerNames::find(player, &[games.players()?])?
            }
            _ => PlayerNames::default(),
        };
        self.chosen = match &self.file {
            Some(DatabaseFile::Current(games)) if filter.is_narrow() => {
                let wanted = |list, facts: &GameFacts| filter.accepts(facts, player.marks(list));
                Some(Arc::new(games.choose(wanted, filter.query.as_ref(), self.threads)?))
            }
            _ => None,
        };
        (self.filter, self.player) = (filter, player);
        Ok(())
    }

    /// An explorer of the same games with another filter, for a long series of questions.
    pub fn narrowed(&mut self, filter: GameFilter) -> Result<Explorer, Error> {
        self.database()?;
        let mut narrowed = self.clone();
        narrowed.narrow(filter)?;
        Ok(narrowed)
    }

    /// An explorer that does not count `games`.
    pub fn without(&mut self, games: &[ListedGame]) -> Result<Explorer, Error> {
        let all = self.database()?.games();
        let mut chosen = self.chosen.as_deref().cloned().unwrap_or_else(|| GameSet::all(all));
        games.iter().for_each(|game| chosen.remove(game.number - 1));
        Ok(Explorer { chosen: Some(Arc::new(chosen)), ..self.clone() })
    }

    /// The games in the current format.
    fn database(&mut self) -> Result<Arc<Database>, Error> {
        let file = self.file.as_ref().ok_or(Error::NoGames)?;
        let database = file.current(DEFAULT_PLIES, self.threads)?;
        if self.has_old_format() {
            let file = Some(DatabaseFile::Current(database.clone()));
            let mut converted = Explorer { file, threads: self.threads, ..Explorer::default() };
            converted.narrow(self.filter.clone())?;
            *self = converted;
        }
        if std::mem::replace(&mut self.has_answered, true) && self.chosen.is_some() {
            database.keep_blocks();
        }
        Ok(database)
    }

    fn summary(&mut self, position: &Position) -> Result<PositionSummary, Error> {
        match &self.file {
            None => return Ok(PositionSummary::default()),
            Some(DatabaseFile::Old(old))
                if self.filter.query.is_none() && position.half_moves() < old.depth.into() =>
            {
                let wanted = |facts: &GameFacts| self.filter.accepts(facts, self.player.marks(0));
                let summary = old.summary(position, self.filter.is_narrow().then_some(&wanted))?;
                if summary.moves.iter().any(|&(code, _)| code != 0) {
                    return Ok(summary);
                }
            }
            Some(_) => {}
        }
        Ok(self.database()?.summary(position, self.chosen.as_deref(), self.threads)?)
    }

    /// The moves played in `position`, commonest first; with no games, those of the named lines.
    pub fn continuations(&mut self, position: &Position) -> Result<Vec<Continuation>, Error> {
        self.summary(position).map(|summary| self.moves_of(position, &summary))
    }

    /// The games that reach `position`.
    pub fn total(&mut self, position: &Position) -> Result<GameTally, Error> {
        Ok(self.summary(position)?.total())
    }

    fn moves_of(&self, position: &Position, summary: &PositionSummary) -> Vec<Continuation> {
        if !self.has_games() {
            let tally = GameTally::default();
            let named = |(mv, opening)| Continuation { mv, opening: Some(opening), tally };
            return openings::continuations(position).into_iter().map(named).collect();
        }
        let played = |&(code, tally): &(_, GameTally)| {
            let mv = decode_move(position, code)?;
            Some(Continuation { mv, opening: openings::of(&position.after(mv)), tally })
        };
        summary.moves.iter().filter_map(played).collect()
    }

    /// All that is known of `position`, which is called `opening`.
    pub fn explore(
        &mut self,
        position: &Position,
        opening: Option<Opening>,
    ) -> Result<Exploration, Error> {
        let summary = self.summary(position)?;
        let top: Vec<GameId> = summary.top.iter().map(|top| top.game).collect();
        let order = |(games, codes): &(u64, Vec<_>)| {
            let step = |position: &mut Position, &code| {
                decode_move(position, code).inspect(|&mv| position.advance(mv))
            };
            MoveOrder {
                games: *games,
                moves: codes.iter().scan(Position::default(), step).collect(),
            }
        };
        Ok(Exploration {
            position: *position,
            opening,
            counted: match self.has_games() {
                false => Counted::Names,
                true if self.filter.is_narrow() => Counted::FilteredGames,
                true => Counted::AllGames,
            },
            total: summary.total(),
            moves: self.moves_of(position, &summary),
            top: self.listed(&top, position)?,
            orders: summary.orders.iter().take(SHOWN_ORDERS).map(order).collect(),
        })
    }

    /// Every game that reaches `position`, at any ply.
    pub fn games(&mut self, position: &Position, order: GameOrder) -> Result<GamesReaching, Error> {
        let mut games = self.database()?.sightings(position, self.chosen.as_deref())?;
        match order {
            GameOrder::Rating => {
                games.sort_unstable_by_key(|it| Reverse((it.rating_sum, it.year, it.game)));
            }
            GameOrder::Date => games.sort_unstable_by_key(|it| Reverse((it.year, it.day, it.game))),
        }
        Ok(GamesReaching { position: *position, games })
    }

    /// Some rows of a list that this explorer gave; fewer, where the list ends.
    pub fn page(&self, list: &GamesReaching, rows: Range<usize>) -> Result<Vec<ListedGame>, Error> {
        let games = list.games.iter().take(rows.end).skip(rows.start).map(|seen| seen.game);
        self.listed(&games.collect::<Vec<_>>(), &list.position)
    }

    fn listed(&self, games: &[GameId], position: &Position) -> Result<Vec<ListedGame>, Error> {
        let headings = match &self.file {
            None => Vec::new(),
            Some(DatabaseFile::Current(database)) => database.headings(games, position)?,
            Some(DatabaseFile::Old(old)) => old.headings(games, position)?,
        };
        Ok(headings.iter().map(|heading| ListedGame::of(heading, position)).collect())
    }

    /// A game that this explorer has listed, with all its tags, comments and variations.
    pub fn game(&self, listed: &ListedGame) -> Result<Game, Error> {
        let game = listed.number - 1;
        Ok(match self.file.as_ref().ok_or(Error::NoGames)? {
            DatabaseFile::Current(database) => database.record(game)?.game(),
            DatabaseFile::Old(old) => old.game(game)?,
        })
    }
}
