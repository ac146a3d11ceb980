//! The explorer's answers as JSON.

use plycheck_chess::Position;
use plycheck_database::explorer::{Continuation, Exploration, ListedGame};
use serde_json::{Value, json};

pub fn exploration(found: &Exploration) -> Value {
    let position = &found.position;
    let moves = found.moves.iter().map(|Continuation { mv, opening, tally }| {
        json!({
            "san": position.san(*mv),
            "uci": position.uci(*mv),
            "games": tally.games,
            "white": tally.white,
            "draws": tally.draws,
            "black": tally.black,
            "average_elo": tally.average_rating(),
            "last_year": tally.last_year,
            "opening": opening,
        })
    });
    let orders = found.orders.iter().map(|order| {
        let moves = Position::default().numbered_line(order.moves.iter().copied());
        json!({"moves": moves, "games": order.games})
    });
    json!({
        "fen": position.fen(),
        "opening": found.opening,
        "games": found.total.games,
        "moves": moves.collect::<Value>(),
        "top_games": found.top.iter().map(game).collect::<Value>(),
        "move_orders": orders.collect::<Value>(),
    })
}

pub fn game(game: &ListedGame) -> Value {
    json!({
        "white": game.players[0],
        "black": game.players[1],
        "white_elo": game.ratings[0],
        "black_elo": game.ratings[1],
        "result": game.result.as_str(),
        "year": game.year,
        "date": game.date,
        "event": game.event,
        "game": game.number,
        "ply": game.ply,
        "next": game.next.map(|mv| game.position.san(mv)),
    })
}
