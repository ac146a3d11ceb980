//! A tournament as one JSON object.

use plycheck_event::{Encounter, EventFinding, EventGame, Points, StandingsLine, Tournament};
use plycheck_verify::FindingJson;
use serde_json::{Value, json};

pub fn object(event: &Tournament, title: Option<&str>) -> Value {
    let round = |(number, games): (Option<u32>, Vec<usize>)| {
        let games: Vec<Value> = games.iter().map(|&at| game(event, &event.games[at])).collect();
        json!({ "round": number, "games": games })
    };
    json!({
        "event": title,
        "system": event.system.name(),
        "partial": event.is_partial,
        "standings": Value::from_iter(event.standings.iter().map(|line| standing(event, line))),
        "rounds": Value::from_iter(event.rounds().into_iter().map(round)),
        "findings": Value::from_iter(event.findings.iter().map(|found| finding(event, found))),
    })
}

fn name(event: &Tournament, player: Option<usize>) -> Option<&str> {
    Some(&event.players[player?].name)
}

fn standing(event: &Tournament, line: &StandingsLine) -> Value {
    let player = &event.players[line.player];
    let result = |met: &Encounter| {
        let game = &event.games[met.game];
        json!({
            "game": game.number,
            "round": game.round.number,
            "side": met.side.name(),
            "opponent": name(event, met.opponent),
            "points": met.points.map(Points::value),
            "forfeit": game.score.is_forfeit(),
        })
    };
    json!({
        "rank": line.rank,
        "name": player.name,
        "title": player.title,
        "rating": player.rating,
        "fide_id": player.fide_id,
        "points": line.points.value(),
        "games": line.games(),
        "sonneborn_berger": line.sonneborn_berger.value(),
        "buchholz": line.buchholz.value(),
        "wins": line.games_worth(Points::WIN),
        "draws": line.games_worth(Points::DRAW),
        "losses": line.games_worth(Points::default()),
        "results": Value::from_iter(line.encounters.iter().map(result)),
    })
}

fn game(event: &Tournament, game: &EventGame) -> Value {
    let [white, black] = game.players().map(|player| name(event, player));
    json!({
        "game": game.number,
        "board": game.round.to_string(),
        "white": white,
        "black": black,
        "result": game.score.as_str(),
        "plies": game.record.report.plies,
    })
}

/// The fields that `verify` gives, less the place if it has none.
fn finding(event: &Tournament, found: &EventFinding) -> Value {
    let mut object = json!(FindingJson::from(&found.finding));
    object["games"] = Value::from_iter(found.games.iter().map(|&at| event.games[at].number));
    if let Some(player) = name(event, found.player) {
        object["player"] = player.into();
    }
    match (&found.file, object.as_object_mut()) {
        (Some(file), Some(fields)) => _ = fields.insert("file".into(), file.as_str().into()),
        (None, Some(fields)) => fields.retain(|name, _| name != "line" && name != "column"),
        (_, None) => {}
    }
    object
}
