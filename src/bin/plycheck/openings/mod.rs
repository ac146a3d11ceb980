//! The commands of the database and the explorer, and the flags that they share.

mod explore;
mod index;
mod json;
mod novelty;
mod prepare;
pub mod show;

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum};
use plycheck::{Color, Game, Language, Position};
use plycheck_chess::notation::count;
use plycheck_database::explorer::{Error, Explorer, GameFilter};
use plycheck_io::Batch;
use plycheck_pgn::grammar::Date;
use plycheck_pgn::replay::Line;
use plycheck_query::matching::{Player, Range};
use plycheck_query::openings;
use plycheck_query::{Filter, Query, Selection};

use crate::args::{Reading, Sharing};
use crate::console::Console;
use crate::failure::{Failure, Verdict};
use crate::selecting::{Portion, parse_query};

#[derive(Subcommand)]
pub enum OpeningCommand {
    /// Build a database of games, or add games to one
    Index(index::IndexArgs),
    /// Show what has been played in a position
    Explore(explore::ExploreArgs),
    /// List the games that reach a position
    Games(explore::GamesArgs),
    /// Print the main lines from a position
    Tree(explore::TreeArgs),
    /// Report on a player's openings: what they play, what has changed, and where they do worst
    #[command(mut_arg("player", |player| player.required(true)))]
    Prepare(prepare::PrepareArgs),
    /// Find where games leave those of a database
    Novelty(novelty::NoveltyArgs),
    /// Find opening lines by name or ECO code
    Opening {
        /// Words of the name, or a code
        #[arg(required = true)]
        words: Vec<String>,
    },
}

impl OpeningCommand {
    pub fn run(self, out: &mut dyn Write, console: &mut Console) -> Result<Verdict, Failure> {
        let text = match self {
            OpeningCommand::Index(args) => return args.run(out, console),
            OpeningCommand::Novelty(args) => return args.run(out, console),
            OpeningCommand::Explore(args) => args.run(console)?,
            OpeningCommand::Games(args) => args.run(console)?,
            OpeningCommand::Tree(args) => args.run(console)?,
            OpeningCommand::Prepare(args) => args.run(console)?,
            OpeningCommand::Opening { words } => opening_list(&words.join(" "), console)?,
        };
        console.finish();
        out.write_all(text.as_bytes())?;
        Ok(Verdict::passed_if(!console.had_error_finding()))
    }
}

fn opening_list(words: &str, console: &Console) -> Result<String, Failure> {
    match &openings::search(words)[..] {
        [] => Err(Failure::usage(format!(
            "no opening is called `{words}`; try a part of its name, or an ECO code"
        ))),
        found => Ok(show::opening_list(found, usize::MAX, console.theme)),
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum AnswerFormat {
    /// Tables
    #[value(alias = "table", alias = "text")]
    Human,
    /// JSON
    Json,
}

/// Which games the explorer counts.
#[derive(Args, Clone)]
#[command(next_help_heading = "Which games count (a range is A..B, A.. or ..B)")]
pub struct Counting {
    /// Only this player's games
    #[arg(long, value_name = "NAME")]
    player: Option<Player>,
    /// Only those in which that player has this colour
    #[arg(long, value_name = "white|black", requires = "player")]
    side: Option<Color>,
    /// Both players' ratings, such as 2500..
    #[arg(long, value_name = "RANGE")]
    rating: Option<Range<u16>>,
    /// The years, such as 2010..2019
    #[arg(long, value_name = "RANGE")]
    years: Option<Range<u16>>,
    /// Only games that meet a query, such as 'Event ~ "olympiad" and plies > 40'
    #[arg(long = "where", value_name = "QUERY")]
    queries: Vec<String>,
}

impl Counting {
    pub fn filter(self, language: Language) -> Result<GameFilter, Failure> {
        let Counting { player, side, rating, years, queries } = self;
        Ok(GameFilter { player, side, rating, years, query: all_of(&queries, language)? })
    }
}

/// What every `--where` asks for, if there is one.
pub fn all_of(queries: &[String], language: Language) -> Result<Option<Query>, Failure> {
    let queries = queries.iter().map(|text| parse_query(text, language));
    Ok(queries.collect::<Result<Vec<_>, _>>()?.into_iter().reduce(Query::and))
}

/// The games that the explorer counts, so that a limit counts only those.
fn as_query(counted: &GameFilter, language: Language) -> Result<Query, Failure> {
    let year = |year: u16| {
        let first_day = u32::from(year) * 10_000 + 101;
        Date { earliest: first_day, latest: first_day + 1130 }
    };
    let dates = |years: &Range<u16>| Range { low: years.low.map(year), high: years.high.map(year) };
    let (rating, date) = (counted.rating.clone(), counted.years.as_ref().map(dates));
    let mut filter = Filter { rating, date, ..Filter::default() };
    let players = match counted.side {
        Some(side) => side.pick(&mut filter.white, &mut filter.black),
        None => &mut filter.player,
    };
    players.extend(counted.player.clone());
    Ok(filter.query(language)?.and(counted.query.clone().unwrap_or_default()))
}

/// Where the explorer's games come from.
#[derive(Args)]
pub struct GameSource {
    /// A database from `plycheck index`
    #[arg(long, value_name = "FILE", env = "PLYCHECK_DB")]
    db: Option<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
}

impl GameSource {
    /// Explores `paths`, or else the database, or else the named lines.
    pub fn explorer(
        &self,
        paths: Vec<PathBuf>,
        filter: GameFilter,
        console: &mut Console,
    ) -> Result<Explorer, Failure> {
        self.explorer_of(&self.reading.batch(paths), Selection::default(), filter, console)
    }

    /// The same, with only the selected games of `batch`.
    fn explorer_of(
        &self,
        batch: &Batch,
        selection: Selection,
        filter: GameFilter,
        console: &mut Console,
    ) -> Result<Explorer, Failure> {
        let mut explorer = match &self.db {
            _ if !batch.paths.is_empty() => Explorer::of_selection(batch, selection, console)
                .map_err(|error| match error {
                    Error::NoValidGame => Failure::no_input(error),
                    _ => error.into(),
                })?,
            Some(db) => Explorer::open(db)?.with_threads(batch.threads),
            None => Explorer::default(),
        };
        console.finish();
        if let Some(report) = explorer.indexed().filter(|it| it.invalid + it.skipped > 0) {
            let (invalid, skipped) = (count(report.invalid, "invalid game"), report.skipped);
            console.remark(&format!("Left out {invalid} and {skipped} of other variants."));
        }
        if let Some(report) = explorer.indexed().filter(|it| it.has_many_copies()) {
            let copies = count(report.likely_copies, "game");
            console.remark(&format!(
                "About {copies} seem to be copies; `plycheck index --dedupe` leaves them out."
            ));
        }
        if explorer.has_old_format() {
            console.remark(index::OLD_FORMAT);
        }
        explorer.narrow(filter)?;
        Ok(explorer)
    }
}

/// A position, and the games to look for it in.
#[derive(Args)]
pub struct PositionQuestion {
    /// A database, or PGN files or folders, in place of --db
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The moves that lead to the position, such as "e4 c5"
    #[arg(long, default_value = "", hide_default_value = true)]
    moves: String,
    /// The position, or the one that --moves start from
    #[arg(long)]
    fen: Option<String>,
    #[command(flatten)]
    source: GameSource,
    #[command(flatten)]
    sharing: Sharing,
    #[command(flatten)]
    counting: Counting,
}

impl PositionQuestion {
    /// The way to the position, and the explorer to ask.
    fn open(self, portion: &Portion, console: &mut Console) -> Result<(Line, Explorer), Failure> {
        let language = self.source.reading.options().language;
        let start = self.fen.as_deref().map(str::parse::<Position>).transpose();
        let start = start.map_err(|error| Failure::usage(error.sentence()))?;
        let game = Game::from_moves(start.unwrap_or_default(), &self.moves, language)?;
        // The pipeline takes a shard or a portion, of a database too.
        let mut paths = self.paths;
        let shard = self.sharing.shard;
        if paths.is_empty() && (shard.is_some() || !portion.is_whole()) {
            paths.extend(self.source.db.clone());
        }
        let filter = self.counting.filter(language)?;
        let selection = match portion.is_whole() {
            true => Selection::default(),
            false => portion.of(as_query(&filter, language)?),
        };
        let batch = Batch { shard, ..self.source.reading.batch(paths) };
        let explorer = self.source.explorer_of(&batch, selection, filter, console)?;
        Ok((game.line_to(game.end_of(Game::START)), explorer))
    }
}
