//! Lists of games and novelties as JSON.

use std::io::{self, Write};

use plycheck::Game;
use plycheck_chess::Position;
use plycheck_database::explorer::{ExplorationJson, Explorer, GameJson, GamesReaching};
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
