//! What has been played in a position.

use std::cmp::Reverse;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use plycheck_chess::{Color, Move, Position};
use plycheck_pgn::check::Options;
use plycheck_pgn::game::Game;

use super::error::ExplorerError;
use super::exploration::{Continuation, Counted, Exploration, GameOrder, ListedGame, MoveOrder};
use crate::contents::GameIndex;
use crate::database::Database;
use crate::index::IndexReport;
use crate::line::FirstVisit;
use crate::open::Purpose;
use crate::players::{PlayerMarks, Spellings, distinct};
use crate::reaching::{GameSet, ReachingGame};
use crate::summary::{GameTally, PositionSummary, decode_move};
use plycheck_io::{Batch, Monitor};
use plycheck_query::Selection;
use plycheck_query::matching::Player;
use plycheck_query::openings::{self, Opening};

const SHOWN_ORDERS: usize = 3;
/// How many names are offered for one that nobody has.
const MOST_NEAR_NAMES: usize = 3;

/// A source of statistics. Without games it knows only the named lines. A clone shares the games.
#[derive(Clone, Default)]
pub struct Explorer {
    database: Option<Arc<Database>>,
    threads: usize,
    indexed: Option<IndexReport>,
    selection: Selection,
    /// The games that count, unless all do.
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
        let reaching = |game: &ListedGame| ReachingGame {
            game: game.number - 1,
            first_visit: FirstVisit { ply: game.ply, next: game.next },
            rating_sum: game.ratings.iter().flatten().map(|&rating| u32::from(rating)).sum(),
            year: game.year,
            day: 0,
        };
        GamesReaching { position: *position, games: games.map(reaching).collect() }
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
        self.games.iter().filter_map(|game| game.year.zip(game.first_visit.next))
    }
}

impl Explorer {
    /// Opens a database. It keeps the games that the file has now.
    pub fn open(path: &Path) -> Result<Explorer, ExplorerError> {
        Explorer::open_on(path, Batch::new(Vec::new(), Options::default()).threads)
    }

    fn open_on(path: &Path, threads: usize) -> Result<Explorer, ExplorerError> {
        let database = Some(Arc::new(Database::open(path, Purpose::Exploring, threads)?));
        Ok(Explorer { database, threads, ..Explorer::default() })
    }

    /// Whether a file is a database of any kind, rather than PGN.
    pub fn is_database(path: &Path) -> bool {
        plycheck_io::is_database(path)
    }

    /// Counts the games of `selection` in `batch`. Unless that is one database, it is indexed into a
    /// temporary one.
    pub fn of_games(
        batch: &Batch,
        selection: Selection,
        monitor: &mut dyn Monitor,
    ) -> Result<Explorer, ExplorerError> {
        if let [path] = &batch.paths[..]
            && batch.shard.is_none()
            && Explorer::is_database(path)
        {
            let explorer = Explorer::open_on(path, batch.threads)?;
            // The names in its index are those that were read when it was made.
            if !explorer.database.iter().any(|it| it.contents.is_reread(batch.options.encoding)) {
                return explorer.narrowed(selection);
            }
        }
        // A database leaves copies out, and so counts and numbers games otherwise than its input.
        let goes_by_input = selection.limit.is_some() || selection.query.needs_numbers();
        let indexed = if goes_by_input { selection.clone() } else { Selection::default() };
        let (database, report) = Database::temporary(batch, indexed, monitor)?;
        if report.added == 0 {
            return Err(ExplorerError::NoValidGame);
        }
        let explorer = Explorer {
            database: Some(Arc::new(database)),
            threads: batch.threads,
            indexed: Some(report),
            ..Explorer::default()
        };
        if goes_by_input {
            Ok(Explorer { selection, ..explorer })
        } else {
            explorer.narrowed(selection)
        }
    }

    /// Counts all games of one database, PGN file or folder.
    pub fn of_path(
        path: &Path,
        options: Options,
        monitor: &mut dyn Monitor,
    ) -> Result<Explorer, ExplorerError> {
        let batch = crate::input::batch(vec![path.to_owned()], options);
        Explorer::of_games(&batch, Selection::default(), monitor)
    }

    /// Whether it has more than the named lines.
    pub fn has_games(&self) -> bool {
        self.database.is_some()
    }

    /// Whether its database has format 1, which is converted each time that it is opened.
    pub fn has_old_format(&self) -> bool {
        self.database.as_ref().is_some_and(|database| database.format == 1)
    }

    /// What became of the games, if they were read from PGN.
    pub fn indexed(&self) -> Option<&IndexReport> {
        self.indexed.as_ref()
    }

    /// Which games count.
    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    /// The colour of the player whose games count, if they all have the same.
    pub fn side(&self) -> Option<Color> {
        self.selection.query.player()?.1
    }

    /// An explorer of the same source that counts the games of `selection`.
    pub fn narrowed(&self, selection: Selection) -> Result<Explorer, ExplorerError> {
        if selection.is_everything() {
            return Ok(Explorer { selection, chosen: None, ..self.clone() });
        }
        let database = self.database.as_ref().ok_or(ExplorerError::NoGames)?;
        let chosen = database.choose(&selection, self.threads)?;
        if let Some((player, _)) = selection.query.player().filter(|_| chosen.is_empty()) {
            let names = database.players()?;
            if !names.iter().flatten().any(|name| player.matches(name)) {
                return Err(unknown(player, &names));
            }
        }
        Ok(Explorer { selection, chosen: Some(Arc::new(chosen)), ..self.clone() })
    }

    /// The names under which `player` has games.
    pub fn spellings(&self, player: &Player) -> Result<Spellings, ExplorerError> {
        let database = self.database.as_ref().ok_or(ExplorerError::NoGames)?;
        let names = database.players()?;
        let spellings = database.spellings(player, &names)?;
        if spellings.theirs.is_empty() { Err(unknown(player, &names)) } else { Ok(spellings) }
    }

    /// An explorer of those of its games in which `side` has one of these `names`.
    pub fn played_by(&self, names: &[String], side: Color) -> Result<Explorer, ExplorerError> {
        let database = self.database.as_ref().ok_or(ExplorerError::NoGames)?;
        let is_theirs = |name: &str| names.iter().any(|it| it == name);
        let marks = PlayerMarks::new(&database.players()?, Some(side), is_theirs);
        let (all, mut chosen) = (self.chosen_games(database), Vec::new());
        database.each_of(
            (0..database.games()).filter(|&game| all.contains(game)),
            |block, game| {
                let is_theirs = marks.plays_in(block.segment, &block.facts(game)?);
                chosen.extend(is_theirs.then_some(game));
                Ok(())
            },
        )?;
        Ok(Explorer {
            chosen: Some(Arc::new(GameSet::of(database.games(), chosen))),
            ..self.clone()
        })
    }

    /// An explorer that does not count `games`.
    pub fn without(&mut self, games: &[ListedGame]) -> Result<Explorer, ExplorerError> {
        let database = self.database()?;
        let mut chosen = self.chosen_games(&database);
        games.iter().for_each(|game| chosen.remove(game.number - 1));
        Ok(Explorer { chosen: Some(Arc::new(chosen)), ..self.clone() })
    }

    fn chosen_games(&self, database: &Database) -> GameSet {
        self.chosen.as_deref().cloned().unwrap_or_else(|| GameSet::all(database.games()))
    }

    /// For a question. From the second one on, what a filter makes it read is kept.
    fn database(&mut self) -> Result<Arc<Database>, ExplorerError> {
        let database = self.database.clone().ok_or(ExplorerError::NoGames)?;
        if std::mem::replace(&mut self.has_answered, true) && self.chosen.is_some() {
            database.keep_blocks();
        }
        Ok(database)
    }

    fn summary(&mut self, position: &Position) -> Result<PositionSummary, ExplorerError> {
        if !self.has_games() {
            return Ok(PositionSummary::default());
        }
        Ok(self.database()?.summary(position, self.chosen.as_deref(), self.threads)?)
    }

    /// The moves played in `position`, commonest first; with no games, those of the named lines.
    pub fn continuations(
        &mut self,
        position: &Position,
    ) -> Result<Vec<Continuation>, ExplorerError> {
        self.summary(position).map(|summary| self.moves_of(position, &summary))
    }

    /// The games that reach `position`.
    pub fn total(&mut self, position: &Position) -> Result<GameTally, ExplorerError> {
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
    ) -> Result<Exploration, ExplorerError> {
        let summary = self.summary(position)?;
        let top: Vec<GameIndex> = summary.top.iter().map(|top| top.game).collect();
        let order = |(games, codes): &(u64, Vec<_>)| {
            let step = |position: &mut Position, &code| {
                decode_move(position, code).inspect(|&mv| position.advance(mv))
            };
            MoveOrder {
                games: *games,
                moves: codes.iter().scan(Position::start_of(position.variant()), step).collect(),
            }
        };
        Ok(Exploration {
            position: *position,
            opening,
            counted: match self.has_games() {
                false => Counted::Names,
                true if !self.selection.is_everything() => Counted::FilteredGames,
                true => Counted::AllGames,
            },
            total: summary.total(),
            moves: self.moves_of(position, &summary),
            top: self.listed(&top, position)?,
            orders: summary.orders.iter().take(SHOWN_ORDERS).map(order).collect(),
        })
    }

    /// Every game that reaches `position`, at any ply.
    pub fn games(
        &mut self,
        position: &Position,
        order: GameOrder,
    ) -> Result<GamesReaching, ExplorerError> {
        let mut games = self.database()?.games_reaching(position, self.chosen.as_deref())?;
        match order {
            GameOrder::Rating => {
                games.sort_unstable_by_key(|it| Reverse((it.rating_sum, it.year, it.game)));
            }
            GameOrder::Date => games.sort_unstable_by_key(|it| Reverse((it.year, it.day, it.game))),
        }
        Ok(GamesReaching { position: *position, games })
    }

    /// Some rows of a list that this explorer gave; fewer, where the list ends.
    pub fn page(
        &self,
        list: &GamesReaching,
        rows: Range<usize>,
    ) -> Result<Vec<ListedGame>, ExplorerError> {
        let games = list.games.iter().take(rows.end).skip(rows.start).map(|seen| seen.game);
        self.listed(&games.collect::<Vec<_>>(), &list.position)
    }

    fn listed(
        &self,
        games: &[GameIndex],
        position: &Position,
    ) -> Result<Vec<ListedGame>, ExplorerError> {
        let Some(database) = &self.database else { return Ok(Vec::new()) };
        let headings = database.headings(games, position)?;
        Ok(headings.iter().map(|heading| ListedGame::of(heading, position)).collect())
    }

    /// A game that this explorer has listed, with all its tags, comments and variations.
    pub fn game(&self, listed: &ListedGame) -> Result<Game, ExplorerError> {
        Ok(self
            .database
            .as_ref()
            .ok_or(ExplorerError::NoGames)?
            .record(listed.number - 1, None)?
            .game())
    }
}

fn unknown(player: &Player, names: &[Vec<String>]) -> ExplorerError {
    let mut near = distinct(names.iter().flatten().filter(|name| player.resembles(name)));
    near.truncate(MOST_NEAR_NAMES);
    ExplorerError::UnknownPlayer { player: player.clone(), near }
}
