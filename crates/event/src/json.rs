//! A tournament as one JSON object.

use plycheck_verify::FindingJson;
use serde::{Serialize, Serializer};

use crate::encounter::{Encounter, RoundResult};
use crate::finding::EventFinding;
use crate::match_statistics::MatchStatistics;
use crate::points::Points;
use crate::results::Pairing;
use crate::standings::StandingsLine;
use crate::system::Match;
use crate::teams::TeamStandings;
use crate::tiebreak::{Term, TieBreak, TieBreakValue};
use crate::tournament::{TieBreakSource, Tournament};

/// The object that stands for a [`Tournament`].
#[derive(Serialize)]
pub struct EventJson<'a> {
    event: Option<&'a str>,
    system: &'static str,
    partial: bool,
    tiebreaks: Vec<String>,
    tiebreak_source: &'static str,
    tiebreak_rules: &'static str,
    standings: Vec<StandingJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    teams: Option<Vec<TeamJson<'a>>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    matches: Vec<MatchJson<'a>>,
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    match_statistics: Option<MatchStatisticsJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<ExplanationJson<'a>>,
    rounds: Vec<RoundJson<'a>>,
    findings: Vec<EventFindingJson<'a>>,
}

/// An object with a field for each tie-break, in their order.
struct ByTieBreak<T>(Vec<(String, T)>);

impl<T> ByTieBreak<T> {
    fn of(order: &[TieBreak], line: &StandingsLine, value: impl Fn(&TieBreakValue) -> T) -> Self {
        ByTieBreak(
            order.iter().map(TieBreak::to_string).zip(line.tie_breaks.iter().map(value)).collect(),
        )
    }
}

impl<T: Serialize> Serialize for ByTieBreak<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(code, value)| (code, value)))
    }
}

#[derive(Serialize)]
struct StandingJson<'a> {
    rank: usize,
    number: u32,
    name: &'a str,
    title: Option<&'a str>,
    rating: Option<u16>,
    fide_id: Option<u64>,
    federation: Option<&'a str>,
    team: Option<&'a str>,
    points: f64,
    games: usize,
    tiebreaks: ByTieBreak<Option<f64>>,
    sonneborn_berger: f64,
    buchholz: f64,
    wins: usize,
    draws: usize,
    losses: usize,
    performance: Option<i32>,
    rating_change: Option<f64>,
    k_factor: Option<u8>,
    results: Vec<ResultJson<'a>>,
}

#[derive(Serialize)]
struct ResultJson<'a> {
    game: Option<u64>,
    round: Option<u32>,
    side: Option<&'static str>,
    opponent: Option<&'a str>,
    points: Option<f64>,
    forfeit: bool,
}

#[derive(Serialize)]
struct TeamJson<'a> {
    rank: usize,
    number: u32,
    name: &'a str,
    match_points: f64,
    game_points: f64,
    board_points: Vec<f64>,
    tiebreaks: ByTieBreak<Option<f64>>,
    wins: usize,
    draws: usize,
    losses: usize,
}

#[derive(Serialize)]
struct MatchJson<'a> {
    round: Option<u32>,
    sides: [&'a str; 2],
    points: [f64; 2],
    results: Vec<ResultJson<'a>>,
}

/// A figure that is not finite is written as null.
#[derive(Serialize)]
struct MatchStatisticsJson<'a> {
    players: [&'a str; 2],
    wins: usize,
    draws: usize,
    losses: usize,
    pentanomial: [usize; 5],
    elo: f64,
    elo_error: f64,
    los: f64,
}

#[derive(Serialize)]
struct ExplanationJson<'a> {
    name: &'a str,
    terms: ByTieBreak<Vec<TermJson<'a>>>,
}

#[derive(Serialize)]
struct TermJson<'a> {
    round: Option<u32>,
    opponent: Option<&'a str>,
    value: f64,
    cut: bool,
    note: Option<&'static str>,
}

#[derive(Serialize)]
struct RoundJson<'a> {
    round: Option<u32>,
    games: Vec<GameJson<'a>>,
}

#[derive(Serialize)]
struct GameJson<'a> {
    game: Option<u64>,
    board: String,
    white: Option<&'a str>,
    black: Option<&'a str>,
    result: &'static str,
    plies: Option<u32>,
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

impl<'a> EventJson<'a> {
    /// With the terms of one line's tie-breaks, if that is `explained` with everyone's names.
    pub fn new(
        event: &'a Tournament,
        title: Option<&'a str>,
        explained: Option<(&StandingsLine, &[&'a str])>,
    ) -> EventJson<'a> {
        let round = |(round, pairings): (Option<u32>, &[Pairing])| RoundJson {
            round,
            games: pairings.iter().map(|pairing| game(event, pairing)).collect(),
        };
        EventJson {
            event: title,
            system: event.system.name(),
            partial: event.is_partial,
            tiebreaks: event.tie_breaks.iter().map(TieBreak::to_string).collect(),
            tiebreak_source: match event.tie_break_source {
                TieBreakSource::Asked => "asked",
                TieBreakSource::Report => "report",
                TieBreakSource::Recommended => "recommended",
            },
            tiebreak_rules: event.rules.date(),
            standings: event.standings.iter().map(|line| standing(event, line)).collect(),
            teams: event.teams.as_ref().map(|it| teams(event, it)),
            matches: matches(event),
            match_statistics: event.match_statistics.as_ref().map(|it| match_statistics(event, it)),
            explanation: explained.map(|it| explanation(event, it)),
            rounds: event.rounds().map(round).collect(),
            findings: event.findings.iter().map(|found| finding(event, found)).collect(),
        }
    }
}

fn name(event: &Tournament, player: Option<usize>) -> Option<&str> {
    Some(&event.players[player?].name)
}

fn total(value: &TieBreakValue) -> Option<f64> {
    value.total.map(Points::value)
}

fn results<'a>(event: &'a Tournament, encounters: &[Encounter]) -> Vec<ResultJson<'a>> {
    let result = |met: &Encounter| ResultJson {
        game: met.game.map(|game| event.games[game].number),
        round: met.round,
        side: met.side.map(|side| side.name()),
        opponent: name(event, met.opponent),
        points: (met.result != RoundResult::Open).then(|| met.points.value()),
        forfeit: met.result.is_forfeit(),
    };
    let present =
        encounters.iter().filter(|met| met.result != RoundResult::Absent || met.game.is_some());
    present.map(result).collect()
}

fn standing<'a>(event: &'a Tournament, line: &StandingsLine) -> StandingJson<'a> {
    let (player, figures) = (&event.players[line.index], event.figures[line.index]);
    StandingJson {
        rank: line.rank,
        number: player.number,
        name: &player.name,
        title: player.title.as_deref(),
        rating: player.rating,
        fide_id: player.fide_id,
        federation: player.federation.as_deref(),
        team: player.team.as_deref(),
        points: line.points.value(),
        games: line.games(),
        tiebreaks: ByTieBreak::of(event.player_tie_breaks(), line, total),
        sonneborn_berger: figures.sonneborn_berger.value(),
        buchholz: figures.buchholz.value(),
        wins: line.wins,
        draws: line.draws,
        losses: line.losses,
        performance: figures.rating.performance.map(|it| it.value() as i32),
        rating_change: figures.rating.change.map(Points::value),
        k_factor: figures.rating.k_factor,
        results: results(event, &line.encounters),
    }
}

fn teams<'a>(event: &Tournament, teams: &'a TeamStandings) -> Vec<TeamJson<'a>> {
    let order: &[TieBreak] = if event.is_team_event { &event.tie_breaks } else { &[] };
    let team = |line: &StandingsLine| {
        let team = &teams.teams[line.index];
        TeamJson {
            rank: line.rank,
            number: team.number,
            name: &team.name,
            match_points: team.match_points.value(),
            game_points: team.game_points.value(),
            board_points: team.board_points.iter().map(|points| points.value()).collect(),
            tiebreaks: ByTieBreak::of(order, line, total),
            wins: line.wins,
            draws: line.draws,
            losses: line.losses,
        }
    };
    teams.standings.iter().map(team).collect()
}

fn matches(event: &Tournament) -> Vec<MatchJson<'_>> {
    let teams = event.teams.as_ref().filter(|_| event.is_team_event);
    let name =
        |side: usize| teams.map_or_else(|| &*event.players[side].name, |it| &it.teams[side].name);
    let json = |played: &Match| MatchJson {
        round: played.round,
        sides: played.sides.map(name),
        points: played.points.map(Points::value),
        results: results(event, &played.games),
    };
    teams.map_or(&event.matches, |teams| &teams.matches).iter().map(json).collect()
}

fn match_statistics<'a>(
    event: &'a Tournament,
    figures: &MatchStatistics,
) -> MatchStatisticsJson<'a> {
    let MatchStatistics { players, wins, draws, losses, pentanomial, elo, elo_error, los } =
        *figures;
    let players = players.map(|player| &*event.players[player].name);
    let [elo, elo_error, los] = [elo, elo_error, los].map(|it| (it * 100.0).round() / 100.0);
    MatchStatisticsJson { players, wins, draws, losses, pentanomial, elo, elo_error, los }
}

fn explanation<'a>(
    event: &Tournament,
    (line, names): (&StandingsLine, &[&'a str]),
) -> ExplanationJson<'a> {
    let term = |term: &Term| TermJson {
        round: line.encounters[term.encounter].round,
        opponent: line.encounters[term.encounter].opponent.map(|opponent| names[opponent]),
        value: term.value.value(),
        cut: term.is_cut,
        note: term.basis.map(|basis| basis.note().0),
    };
    let terms = ByTieBreak::of(&event.tie_breaks, line, |it| it.terms.iter().map(term).collect());
    ExplanationJson { name: names[line.index], terms }
}

fn game<'a>(event: &'a Tournament, pairing: &Pairing) -> GameJson<'a> {
    let [white, black] = pairing.players.map(|player| name(event, player));
    let game = pairing.game.map(|game| &event.games[game]);
    GameJson {
        game: game.map(|game| game.number),
        board: pairing.label.to_string(),
        white,
        black,
        result: pairing.score.as_str(),
        plies: game.map(|game| game.record.report().plies),
    }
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
