//! What a Polyglot book has for a position, as text and as JSON.

use plycheck_book::{BookMove, BookMoves};
use plycheck_chess::notation::count;
use plycheck_query::openings::Opening;
use serde::Serialize;

use super::show::percent;
use crate::terminal::{Table, Theme};

pub fn text(found: &BookMoves, opening: Option<Opening>, theme: Theme) -> String {
    let heading = opening.map_or(String::new(), |opening| theme.bold(opening) + "\n");
    if found.moves.is_empty() {
        return heading + "The book has no move here.\n";
    }
    let mut table = Table::new(&["Book move", ">Weight", ">Share"]);
    for &BookMove { mv, weight } in &found.moves {
        let share = percent(found.share(weight));
        table.row([found.position.numbered_san(mv), count(weight, ""), share]);
    }
    heading + &table.render(theme)
}

#[derive(Serialize)]
pub struct BookJson {
    fen: String,
    opening: Option<Opening>,
    moves: Vec<BookMoveJson>,
}

#[derive(Serialize)]
struct BookMoveJson {
    san: String,
    uci: String,
    weight: u32,
}

impl BookJson {
    pub fn of(BookMoves { position, moves }: &BookMoves, opening: Option<Opening>) -> BookJson {
        let spelled = |&BookMove { mv, weight }| BookMoveJson {
            san: position.san(mv),
            uci: position.uci(mv),
            weight,
        };
        BookJson { fen: position.fen(), opening, moves: moves.iter().map(spelled).collect() }
    }
}
