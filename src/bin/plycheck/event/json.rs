//! A tournament as one JSON object.

use plycheck_event::{Encounter, EventFinding, EventGame, Points, StandingsLine, Tournament};
use plycheck_verify::FindingJson;
use serde::Serialize;

#[derive(Serialize)]
pub struct EventJson<'a> {
    event: Option<&'a str>,
    system: &'static str,
    partial: bool,
    standings: Vec<StandingJson<'a>>,
    rounds: Vec<RoundJson<'a>>,
    findings: Vec<EventFindingJson<'a>>,
}

#[derive(Serialize)]
struct StandingJson<'a> {
    rank: usize,
    name: &'a str,
    title: Option<&'a str>,
    rating: Option<u16>,
    fide_id: Option<u64>,
    points: f64,
    games: usize,
    sonneborn_berger: f64,
    buchholz: f64,
    wins: usize,
    draws: usize,
    losses: usize,
    results: Vec<ResultJson<'a>>,
}

#[derive(Serialize)]
struct ResultJson<'a> {
    game: u64,
    round: Option<u32>,
    side: &'static str,
    opponent: Option<&'a str>,
    points: Option<f64>,
    forfeit: bool,
}

#[derive(Serialize)]
struct RoundJson<'a> {
    round: Option<u32>,
    games: Vec<GameJson<'a>>,
}

#[derive(Serialize)]
struct GameJson<'a> {
    game: u64,
    board: String,
    white: Option<&'a str>,
    black: Option<&'a str>,
    result: &'static str,
    plies: u32,
}

#[derive(Serialize)]
struct EventFindingJson<'a> {
    #[serde(flatten)]
    finding: FindingJson<'a>,
    games: Vec<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    player: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
}

pub fn object<'a>(event: &'a Tournament, title: Option<&'a str>) -> EventJson<'a> {
    let round = |(round, games): (Option<u32>, Vec<usize>)| RoundJson {
        round,
        games: games.iter().map(|&at| game(event, &event.games[at])).collect(),
    };
    EventJson {
        event: title,
        system: event.system.name(),
        partial: event.is_partial,
        standings: event.standings.iter().map(|line| standing(event, line)).collect(),
        rounds: event.rounds().into_iter().map(round).collect(),
        findings: event.findings.iter().map(|found| finding(event, found)).collect(),
    }
}

fn name(event: &Tournament, player: Option<usize>) -> Option<&str> {
    Some(&event.players[player?].name)
}

fn standing<'a>(event: &'a Tournament, line: &StandingsLine) -> StandingJson<'a> {
    let player = &event.players[line.player];
    let result = |met: &Encounter| {
        let game = &event.games[met.game];
        ResultJson {
            game: game.number,
            round: game.round.number,
            side: met.side.name(),
            opponent: name(event, met.opponent),
            points: met.points.map(Points::value),
            forfeit: game.score.is_forfeit(),
        }
    };
    StandingJson {
        rank: line.rank,
        name: &player.name,
        title: player.title.as_deref(),
        rating: player.rating,
        fide_id: player.fide_id,
        points: line.points.value(),
        games: line.games(),
        sonneborn_berger: line.sonneborn_berger.value(),
        buchholz: line.buchholz.value(),
        wins: line.games_worth(Points::WIN),
        draws: line.games_worth(Points::DRAW),
        losses: line.games_worth(Points::default()),
        results: line.encounters.iter().map(result).collect(),
    }
}

fn game<'a>(event: &'a Tournament, game: &EventGame) -> GameJson<'a> {
    let [white, black] = game.players().map(|player| name(event, player));
    let (result, plies) = (game.score.as_str(), game.record.report().plies);
    GameJson { game: game.number, board: game.round.to_string(), white, black, result, plies }
}

fn finding<'a>(event: &'a Tournament, found: &'a EventFinding) -> EventFindingJson<'a> {
    let finding = FindingJson::from(&found.finding);
    EventFindingJson {
        finding: if found.file.is_some() { finding } else { finding.without_place() },
        games: found.games.iter().map(|&at| event.games[at].number).collect(),
        player: name(event, found.player),
        file: found.file.as_deref(),
    }
}
