//! Holds each game against the report, and the report against the games.

use std::collections::BTreeMap;

use plycheck_chess::Color;
use plycheck_chess::notation::{count, list};
use plycheck_pgn::finding::{Code, Severity};

use crate::coverage::shortened;
use crate::encounter::{Encounter, RoundResult};
use crate::entrant::Entrant;
use crate::finding::EventFinding;
use crate::game::{EventGame, GameScore};

/// Sets aside the games of someone whom the report lacks.
pub(crate) fn strangers(
    games: &mut [EventGame],
    players: &[Entrant],
    rows: &[Vec<Encounter>],
) -> Vec<EventFinding> {
    let mut findings = Vec::new();
    for (at, game) in games.iter_mut().enumerate() {
        let unknown = game.seats.iter().filter(|seat| seat.player.is_none());
        let names: Vec<&String> = unknown.filter_map(|seat| seat.name.as_ref()).collect();
        if !names.is_empty() {
            let names = list(names.iter().map(|name| format!("`{name}`")), "or");
            let fault =
                format!("no one player of the report is {names}{}", instead(game, players, rows));
            findings.push(mismatch(at, game, Severity::Error, fault));
            game.counts = false;
        }
    }
    findings
}

/// Gives each of the report's encounters its game, and reports where the two differ.
pub(crate) fn link(
    games: &mut [EventGame],
    players: &[Entrant],
    rows: &mut [Vec<Encounter>],
) -> Vec<EventFinding> {
    // Each game with the seat of a player and the index of that player's encounter.
    let mut linked = BTreeMap::new();
    // A game in its right round has the first claim, and then one with the right colours.
    for (needs_round, needs_colour) in [(true, false), (false, true), (false, false)] {
        for (at, game) in games.iter().enumerate().filter(|(_, game)| game.counts) {
            let side = if game.players()[0].is_some() { Color::White } else { Color::Black };
            let [player, opponent] = [side, !side].map(|side| game.players()[side as usize]);
            let Some(player) = player.filter(|_| !linked.contains_key(&at)) else { continue };
            let fits = |met: &Encounter| {
                let needs_round = needs_round || opponent.is_none();
                (met.game.is_none() && met.opponent == opponent)
                    && (!needs_round || met.round == game.round.number)
                    && (!needs_colour || met.side == Some(side))
            };
            let Some(nth) = rows[player].iter().position(fits) else { continue };
            [Some(player), opponent]
                .into_iter()
                .flatten()
                .for_each(|it| rows[it][nth].game = Some(at));
            linked.insert(at, (side, player, nth));
        }
    }
    let mut findings = Vec::new();
    for (at, game) in games.iter_mut().enumerate().filter(|(_, game)| game.counts) {
        match linked.get(&at) {
            Some(&(side, player, nth)) => {
                findings.extend(compare(at, game, side, rows, (player, nth)))
            }
            None => {
                let fault = format!("the report has no such game{}", instead(game, players, rows));
                findings.push(mismatch(at, game, Severity::Error, fault));
                game.counts = false;
            }
        }
    }
    findings
}

fn compare(
    at: usize,
    game: &EventGame,
    side: Color,
    rows: &[Vec<Encounter>],
    (player, nth): (usize, usize),
) -> Option<EventFinding> {
    let ours = &rows[player][nth];
    let theirs = ours.opponent.map_or(RoundResult::Absent, |opponent| rows[opponent][nth].result);
    let is_open = ours.result == RoundResult::Open || game.score == GameScore::Open;
    let points_differ = |side, reported: RoundResult| {
        let result = game.score.result(side);
        result.standard_points() != reported.standard_points()
            || (result == RoundResult::Open) != (reported == RoundResult::Open)
    };
    // PGN has no result for a forfeit, so a game without moves may be one.
    let was_played = game.record.report().plies > 1 && !game.score.is_forfeit();
    let kind_differs = was_played && ours.result.is_forfeit()
        || game.score.is_forfeit() && ours.result.is_played();
    let result_differs = points_differ(side, ours.result)
        || ours.opponent.is_some() && (points_differ(!side, theirs) || kind_differs);
    let reported = match ours.opponent {
        None => ours.result.name(),
        Some(_) if side == Color::White => GameScore::between(ours.result, theirs).as_str(),
        Some(_) => GameScore::between(theirs, ours.result).as_str(),
    };
    let round = ours.round.filter(|&round| game.round.number.is_some_and(|own| own != round));
    let is_reversed = ours.side == Some(!side);
    let faults = [
        round.map(|round| format!("it in round {round}")),
        is_reversed.then(|| "the colours reversed".to_owned()),
        result_differs.then(|| format!("the result {reported}, not {}", game.score.as_str())),
    ];
    // A result that only one of the two has yet is no contradiction.
    let is_grave = round.is_some() || is_reversed || !is_open;
    let faults = list(faults.into_iter().flatten(), "and");
    let severity = if is_grave { Severity::Error } else { Severity::Warning };
    (!faults.is_empty()).then(|| mismatch(at, game, severity, format!("the report has {faults}")))
}

/// Whom the report gives the game's known players in that round.
fn instead(game: &EventGame, players: &[Entrant], rows: &[Vec<Encounter>]) -> String {
    let pairing = |player: usize| {
        let met = rows[player].iter().find(|met| met.round == game.round.number)?;
        let opponent = met.opponent.map_or("nobody", |opponent| &players[opponent].name);
        Some(format!("{} with {opponent}", players[player].name))
    };
    let pairings = list(game.players().into_iter().flatten().filter_map(pairing), "and");
    if pairings.is_empty() { pairings } else { format!("; in that round it pairs {pairings}") }
}

fn mismatch(at: usize, game: &EventGame, severity: Severity, fault: String) -> EventFinding {
    let mut found = EventFinding::across(Code::ReportMismatch, vec![at], fault);
    (found.finding.severity, found.finding.line, found.finding.column) =
        (severity, game.record.line(), 1);
    EventFinding { file: Some(game.file.clone()), ..found }
}

/// For each round, the games that the report has as played and the input lacks.
pub(crate) fn missing_games(players: &[Entrant], rows: &[Vec<Encounter>]) -> Vec<EventFinding> {
    let mut rounds = BTreeMap::<Option<u32>, Vec<[usize; 2]>>::new();
    for (player, row) in rows.iter().enumerate() {
        for met in row.iter().filter(|met| met.game.is_none()) {
            let Some(opponent) = met.played_opponent().filter(|&it| it > player) else { continue };
            let pair =
                met.side.unwrap_or(Color::White).pick([player, opponent], [opponent, player]);
            rounds.entry(met.round).or_default().push(pair);
        }
    }
    let finding = |(round, pairs): (Option<u32>, Vec<[usize; 2]>)| {
        let named = pairs
            .iter()
            .map(|&[white, black]| format!("{} - {}", players[white].name, players[black].name));
        let message = format!(
            "round {} lacks the moves of {} in the report: {}",
            round.unwrap_or_default(),
            count(pairs.len(), "game"),
            shortened(named, pairs.len()),
        );
        EventFinding::across(Code::MissingGames, Vec::new(), message)
    };
    rounds.into_iter().map(finding).collect()
}
