//! The explorer's answers as JSON.

use plycheck_chess::Position;
use plycheck_query::openings::Opening;
use serde::Serialize;

use super::exploration::{Continuation, Exploration, ListedGame, MoveOrder};

/// The object that stands for an [`Exploration`].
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
    /// Of what was `found`.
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

/// The object that stands for a [`ListedGame`].
#[derive(Serialize)]
pub struct GameJson<'a> {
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
    /// Of `game`.
    pub fn of(game: &ListedGame) -> GameJson<'_> {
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
