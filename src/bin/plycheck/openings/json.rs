//! The explorer's answers as JSON.

use std::io::{self, Write};

use plycheck::Game;
use plycheck_chess::Position;
use plycheck_database::explorer::{
    Continuation, Exploration, Explorer, GamesReaching, ListedGame, MoveOrder,
};
use plycheck_query::openings::Opening;
use plycheck_study::novelty::Novelty;
use serde::ser::{Error, SerializeSeq};
use serde::{Serialize, Serializer};

/// How many games of a list are in memory at once. Each page unpacks the tags of most blocks.
const PAGE_ROWS: usize = 1 << 15;

pub fn write_line(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    let mut out = io::BufWriter::new(out);
    serde_json::to_writer(&mut out, value)?;
    writeln!(out)?;
    out.flush()
}

#[derive(Serialize)]
pub struct ExplorationJson<'a> {
    fen: String,
    opening: Option<Opening>,
    games: u64,
    moves: Vec<MoveJson>,
    top_games: Vec<GameJson<'a>>,
    move_orders: Vec<MoveOrderJson>,
}

#[derive(Serialize)]
struct MoveJson {
    san: String,
    uci: String,
    games: u64,
    white: u64,
    draws: u64,
    black: u64,
    average_elo: Option<u64>,
    last_year: Option<u16>,
    opening: Option<Opening>,
}

#[derive(Serialize)]
struct MoveOrderJson {
    moves: String,
    games: u64,
}

impl ExplorationJson<'_> {
    pub fn of(found: &Exploration) -> ExplorationJson<'_> {
        let played = |&Continuation { mv, opening, tally }| MoveJson {
            san: found.position.san(mv),
            uci: found.position.uci(mv),
            games: tally.games,
            white: tally.white,
            draws: tally.draws,
            black: tally.black,
            average_elo: tally.average_rating(),
            last_year: tally.last_year,
            opening,
        };
        let order = |order: &MoveOrder| MoveOrderJson {
            moves: Position::start_of(found.position.variant())
                .numbered_line(order.moves.iter().copied()),
            games: order.games,
        };
        ExplorationJson {
            fen: found.position.fen(),
            opening: found.opening,
            games: found.total.games,
            moves: found.moves.iter().map(played).collect(),
            top_games: found.top.iter().map(GameJson::of).collect(),
            move_orders: found.orders.iter().map(order).collect(),
        }
    }
}

#[derive(Serialize)]
struct GameJson<'a> {
    white: &'a str,
    black: &'a str,
    white_elo: Option<u16>,
    black_elo: Option<u16>,
    result: &'static str,
    year: Option<u16>,
    date: Option<&'a str>,
    event: Option<&'a str>,
    game: u64,
    ply: u32,
    next: Option<String>,
}

impl GameJson<'_> {
    fn of(game: &ListedGame) -> GameJson<'_> {
        GameJson {
            white: &game.players[0],
            black: &game.players[1],
            white_elo: game.ratings[0],
            black_elo: game.ratings[1],
            result: game.result.as_str(),
            year: game.year,
            date: game.date.as_deref(),
            event: game.event.as_deref(),
            game: game.number,
            ply: game.ply,
            next: game.next.map(|mv| game.position.san(mv)),
        }
    }
}

#[derive(Serialize)]
pub struct GameListJson<'a> {
    fen: String,
    games: usize,
    list: PagedGames<'a>,
}

/// The first `rows` of a list, which are read as they are written.
struct PagedGames<'a> {
    explorer: &'a Explorer,
    all: &'a GamesReaching,
    rows: usize,
}

impl<'a> GameListJson<'a> {
    pub fn of(at: &Position, explorer: &'a Explorer, all: &'a GamesReaching, rows: usize) -> Self {
        GameListJson { fen: at.fen(), games: all.len(), list: PagedGames { explorer, all, rows } }
    }
}

impl Serialize for PagedGames<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(Some(self.rows))?;
        for first in (0..self.rows).step_by(PAGE_ROWS) {
            let page = self.explorer.page(self.all, first..self.rows.min(first + PAGE_ROWS));
            for game in &page.map_err(S::Error::custom)? {
                list.serialize_element(&GameJson::of(game))?;
            }
        }
        list.end()
    }
}

#[derive(Serialize)]
pub struct NoveltyJson<'a> {
    file: &'a str,
    game: u64,
    white: Option<&'a str>,
    black: Option<&'a str>,
    ply: u32,
    r#move: Option<String>,
    copies: u64,
    known: ExplorationJson<'a>,
}

impl<'a> NoveltyJson<'a> {
    pub fn of(file: &'a str, number: u64, game: &'a Game, novelty: &'a Novelty) -> Self {
        NoveltyJson {
            file,
            game: number,
            white: game.tag("White"),
            black: game.tag("Black"),
            ply: novelty.ply,
            r#move: novelty.played.map(|mv| novelty.known.position.san(mv)),
            copies: novelty.copies as u64,
            known: ExplorationJson::of(&novelty.known),
        }
    }
}
