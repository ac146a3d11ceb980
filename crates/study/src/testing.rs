//! Games from text, for the tests.

use plycheck_chess::Color;
use plycheck_pgn::game::Game;

use crate::games::games_of;
use crate::repertoire::{Repertoire, RepertoireReader};

pub fn game(text: &str) -> Game {
    games_of(text).remove(0)
}

/// On one line.
pub fn movetext(game: &Game) -> String {
    game.to_string().split_once("\n\n").unwrap().1.trim().replace('\n', " ")
}

pub fn repertoire(text: &str, side: Option<Color>) -> Repertoire {
    let mut reader = RepertoireReader::default();
    games_of(text).iter().for_each(|game| reader.add("lines.pgn", game));
    reader.finish(side).unwrap().sides.remove(0)
}

/// The tables of three men.
pub fn tablebases() -> plycheck_tablebase::Tablebases {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/syzygy");
    plycheck_tablebase::Tablebases::open(folder).unwrap()
}
