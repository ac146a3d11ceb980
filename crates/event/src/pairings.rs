//! Games that stand twice, and players who sit at two boards.

use std::collections::BTreeMap;

use plycheck_chess::notation::list;
use plycheck_pgn::finding::Code;

use crate::entrant::Entrant;
use crate::finding::EventFinding;
use crate::game::{EventGame, GameScore};

/// Sets aside the copies of each game, and reports them and the pairings that cannot be.
pub(crate) fn check(
    games: &mut [EventGame],
    players: &[Entrant],
    findings: &mut Vec<EventFinding>,
) {
    let has_white = |player| games.iter().any(|game| game.players()[0] == Some(player));
    let is_match = players.len() == 2 && has_white(0) && has_white(1);
    let mut groups = if is_match { same_games_of_match(games) } else { same_games(games) };
    groups.retain(|group| group.len() > 1);
    for group in groups {
        findings.extend(set_aside_copies(games, &group));
    }
    findings.extend(paired_twice(games, players));
}

fn grouped<K: Ord>(keyed: impl Iterator<Item = (K, usize)>) -> Vec<Vec<usize>> {
    let mut groups: BTreeMap<K, Vec<usize>> = BTreeMap::new();
    keyed.for_each(|(key, game)| groups.entry(key).or_default().push(game));
    let mut groups: Vec<Vec<usize>> = groups.into_values().collect();
    groups.sort_unstable();
    groups
}

/// Engines repeat whole games, so in a match equal games are one only if the rounds name single
/// games, or if they have the same place in two copies of a file.
fn same_games_of_match(games: &[EventGame]) -> Vec<Vec<usize>> {
    let all = || games.iter().zip(0..).filter(|(game, _)| game.counts);
    let in_rounds = || all().filter(|(game, _)| game.round.number.is_some());
    let labelled =
        grouped(in_rounds().map(|(game, at)| ((game.round.order(), game.players()), at)));
    let labels = grouped(in_rounds().map(|(game, at)| (game.round.order(), at))).len();
    let single = labelled.iter().filter(|group| group.len() == 1).count();
    if labels > 0 && (labels == labelled.len() || 2 * single > labelled.len()) {
        return labelled;
    }
    grouped(all().map(|(game, at)| ((game.record.number(), game.record.bytes().trim_ascii()), at)))
}

/// The sets of games that can only be one.
fn same_games(games: &[EventGame]) -> Vec<Vec<usize>> {
    let is_named = |game: &EventGame| game.counts && game.players() != [None, None];
    let named = || games.iter().zip(0..).filter(|(game, _)| is_named(game));
    let in_rounds = named().filter(|(game, _)| game.round.number.is_some());
    let meetings = grouped(in_rounds.map(|(game, at)| ((game.round.number, game.pair()), at)));
    // In a knockout or a double round, most pairs play each other with both colours.
    let is_match = |meeting: &&Vec<usize>| {
        let first = &games[meeting[0]];
        let is_return = |game: &EventGame| {
            game.players() != first.players()
                && (game.moves != first.moves || game.round != first.round)
        };
        meeting.iter().any(|&at| is_return(&games[at]))
    };
    let has_matches = 2 * meetings.iter().filter(is_match).count() > meetings.len();
    let split = |meeting: Vec<usize>| match has_matches {
        true => {
            grouped(meeting.iter().map(|&at| ((&games[at].round.board, games[at].players()), at)))
        }
        false => vec![meeting],
    };
    // Without a round, two games of the same players are one only if all else agrees.
    let unplaced =
        named().filter(|(game, _)| game.round.number.is_none() && game.record.report().plies > 0);
    let unplaced = unplaced
        .map(|(game, at)| ((game.players(), game.moves, &game.date, game.score.as_str()), at));
    meetings.into_iter().flat_map(split).chain(grouped(unplaced)).collect()
}

/// Of copies that differ, the last with a result counts, since a correction comes later.
fn set_aside_copies(games: &mut [EventGame], group: &[usize]) -> Vec<EventFinding> {
    let version =
        |&at: &usize| ((games[at].players(), games[at].moves, games[at].score.as_str()), at);
    let versions = grouped(group.iter().map(version));
    let rank =
        |copies: &&Vec<usize>| (games[copies[0]].score != GameScore::Open, copies.last().copied());
    let kept = versions.iter().max_by_key(rank).map_or(group[0], |copies| copies[0]);
    let numbers = |group: &[usize]| list(group.iter().map(|&at| games[at].number), "and");
    let mut findings = Vec::new();
    for copies in versions.iter().filter(|copies| copies.len() > 1) {
        let game = describe(&games[copies[0]]);
        let message = format!("games {} are the same, {game}; it counts once", numbers(copies));
        findings.push(EventFinding::across(Code::DuplicateGame, copies.clone(), message));
    }
    if versions.len() > 1 {
        let differ = |same: fn(&EventGame, &EventGame) -> bool| {
            group.iter().any(|&at| !same(&games[at], &games[kept]))
        };
        let scores = list(versions.iter().map(|copies| games[copies[0]].score.as_str()), "and");
        let differences = [
            differ(|a, b| a.players() == b.players()).then(|| "colours".to_owned()),
            differ(|a, b| a.moves == b.moves).then(|| "moves".to_owned()),
            differ(|a, b| a.score == b.score).then(|| format!("results ({scores})")),
        ];
        let message = format!(
            "games {} are copies of {}, with different {}; only game {} counts",
            numbers(group),
            describe(&games[kept]),
            list(differences.into_iter().flatten(), "and"),
            games[kept].number,
        );
        findings.push(EventFinding::across(Code::ConflictingCopies, group.to_vec(), message));
    }
    group.iter().for_each(|&at| games[at].counts = at == kept);
    findings
}

fn describe(game: &EventGame) -> String {
    let [white, black] = [0, 1].map(|side| game.seats[side].name.as_deref().unwrap_or("nobody"));
    let round = game.round.number.map(|round| format!(" in round {round}")).unwrap_or_default();
    format!("{white} against {black}{round}")
}

fn paired_twice(games: &[EventGame], players: &[Entrant]) -> Vec<EventFinding> {
    let mut findings = Vec::new();
    let mut report = |player: usize, games: Vec<usize>, fault: String| {
        let message = format!("{} {fault}", players[player].name);
        let finding = EventFinding::across(Code::PairedTwice, games, message);
        findings.push(EventFinding { player: Some(player), ..finding });
    };
    // A player's opponent, if named, and their game.
    type Meeting = (Option<usize>, usize);
    let mut opponents: BTreeMap<(u32, usize), Vec<Meeting>> = BTreeMap::new();
    for (at, game) in games.iter().enumerate().filter(|(_, game)| game.counts) {
        let [white, black] = game.players();
        if let Some(player) = white.filter(|_| white == black) {
            report(player, vec![at], format!("has both colours in game {}", game.number));
        } else if let Some(round) = game.round.number {
            for (player, opponent) in [(white, black), (black, white)] {
                let Some(player) = player else { continue };
                opponents.entry((round, player)).or_default().push((opponent, at));
            }
        }
    }
    for ((round, player), met) in opponents {
        if met.iter().any(|&(opponent, _)| opponent != met[0].0) {
            let meeting = |&(opponent, at): &(Option<usize>, usize)| {
                let name = opponent.map_or("nobody", |opponent| &players[opponent].name);
                format!("{name} in game {}", games[at].number)
            };
            let fault = format!(
                "is paired more than once in round {round}: with {}",
                list(met.iter().map(meeting), "and with")
            );
            report(player, met.iter().map(|&(_, at)| at).collect(), fault);
        }
    }
    findings
}
