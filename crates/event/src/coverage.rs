//! Which of an event's games seem to be missing.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use plycheck_chess::notation::{count, list};
use plycheck_pgn::finding::Code;

use crate::entrant::Entrant;
use crate::finding::EventFinding;
use crate::game::EventGame;
use crate::system::PairingSystem;

/// A longer list in a message is cut short.
const MOST_LISTED: usize = 8;
/// Byes excuse one player in so many from a round.
const PLAYERS_A_BYE: usize = 10;

/// How often each two players met.
fn meetings(games: &[EventGame]) -> BTreeMap<[usize; 2], usize> {
    let mut meetings = BTreeMap::new();
    for game in games.iter().filter(|game| game.counts) {
        if let [Some(first), Some(second)] = game.pair()
            && first != second
        {
            *meetings.entry([first, second]).or_default() += 1;
        }
    }
    meetings
}

pub(crate) fn missing_games(
    games: &[EventGame],
    players: &[Entrant],
    system: PairingSystem,
    has_teams: bool,
) -> Vec<EventFinding> {
    let mut rounds: BTreeMap<u32, Vec<&EventGame>> = BTreeMap::new();
    for game in games.iter().filter(|game| game.counts) {
        let Some(number) = game.round.number else { continue };
        rounds.entry(number).or_default().push(game);
    }
    let mut causes = Vec::from_iter(missing_rounds(&rounds));
    // In a match, the number after the round's is that of the game.
    if matches!(system, PairingSystem::Swiss | PairingSystem::AllPlayAll) {
        causes.extend(missing_boards(&rounds));
    }
    match system {
        _ if has_teams => {}
        PairingSystem::Knockout | PairingSystem::Match => {}
        PairingSystem::AllPlayAll => causes.extend(missing_pairs(games, players)),
        PairingSystem::Swiss => causes.extend(absences(&rounds, players.len())),
    }
    let finding = |cause| {
        EventFinding::across(
            Code::MissingGames,
            Vec::new(),
            format!("{cause}, so the standings may be partial"),
        )
    };
    causes.into_iter().map(finding).collect()
}

/// The numbers from `first` up that `present`, which rises, passes over.
fn holes(first: u32, present: impl Iterator<Item = u32>) -> Vec<RangeInclusive<u32>> {
    let (mut holes, mut due) = (Vec::new(), first);
    for number in present {
        holes.extend((number > due).then(|| due..=number - 1));
        due = due.max(number.saturating_add(1));
    }
    holes
}

/// The first few of `total` items.
pub(crate) fn shortened(items: impl Iterator<Item = String>, total: usize) -> String {
    let more = (total > MOST_LISTED).then(|| format!("{} more", total - MOST_LISTED));
    list(items.take(MOST_LISTED).chain(more), "and")
}

/// `round 3`, or `rounds 1 to 4 and 7`.
fn named(noun: &str, holes: &[RangeInclusive<u32>]) -> Option<String> {
    let range = |hole: &RangeInclusive<u32>| match hole.start() == hole.end() {
        true => hole.start().to_string(),
        false => format!("{} to {}", hole.start(), hole.end()),
    };
    let first = holes.first()?;
    let plural = if holes.len() == 1 && first.start() == first.end() { "" } else { "s" };
    Some(format!("{noun}{plural} {}", shortened(holes.iter().map(range), holes.len())))
}

fn missing_rounds(rounds: &BTreeMap<u32, Vec<&EventGame>>) -> Option<String> {
    Some(format!("there is no game of {}", named("round", &holes(1, rounds.keys().copied()))?))
}

fn missing_boards(rounds: &BTreeMap<u32, Vec<&EventGame>>) -> Vec<String> {
    let (mut causes, mut last_board) = (Vec::new(), 0);
    for (round, games) in rounds {
        let boards: BTreeSet<u32> =
            games.iter().filter_map(|game| game.round.board.first().copied()).collect();
        let (Some(&first), Some(&last)) = (boards.first(), boards.last()) else { continue };
        // Some broadcasts number the games on from round to round.
        let runs_on = last_board > 0 && first > last_board;
        let start = if runs_on { last_board + 1 } else { 1 };
        let unplaced = games.iter().filter(|game| game.round.board.is_empty()).count();
        let holes = holes(start, boards.into_iter());
        let lacking: usize =
            holes.iter().map(|hole| (hole.end() - hole.start()) as usize + 1).sum();
        let boards = named("board", &holes).filter(|_| lacking > unplaced);
        causes.extend(boards.map(|boards| format!("round {round} has no game on {boards}")));
        last_board = last;
    }
    causes
}

/// The pairs that met less often than most.
fn missing_pairs(games: &[EventGame], players: &[Entrant]) -> Option<String> {
    let meetings = meetings(games);
    let (cycles, _) = *crate::roster::by_frequency(meetings.values().copied()).first()?;
    let pairs = (0..players.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
    let in_full = meetings.values().filter(|&&games| games >= cycles).count();
    let total = players.len() * (players.len() - 1) / 2 - in_full;
    let lacking = pairs
        .filter(|pair| meetings.get(pair).is_none_or(|&games| games < cycles))
        .map(|[first, second]| format!("{} against {}", players[first].name, players[second].name));
    (total > 0).then(|| {
        let (pairings, lacking) = (count(total, "pairing"), shortened(lacking, total));
        format!("for all to play all, a game is lacking in {pairings}: {lacking}")
    })
}

/// The rounds that lack more players than byes and withdrawals account for.
fn absences(rounds: &BTreeMap<u32, Vec<&EventGame>>, players: usize) -> Option<String> {
    let present = |games: &Vec<&EventGame>| {
        games.iter().flat_map(|game| game.players()).flatten().collect::<BTreeSet<usize>>().len()
    };
    let present: Vec<(u32, usize)> =
        rounds.iter().map(|(&round, games)| (round, present(games))).collect();
    let is_thin = |&&(_, present): &&(u32, usize)| players - present > 1 + players / PLAYERS_A_BYE;
    let thin: Vec<&(u32, usize)> = present.iter().filter(is_thin).collect();
    let most = thin.iter().map(|&&(_, present)| present).max()?;
    let mut spans: Vec<RangeInclusive<u32>> = Vec::new();
    for &&(round, _) in &thin {
        let start =
            spans.pop_if(|span| *span.end() + 1 == round).map_or(round, |span| *span.start());
        spans.push(start..=round);
    }
    let (at_most, each) = if thin.len() > 1 { ("at most", "each of ") } else { ("only", "") };
    Some(format!(
        "{at_most} {most} of the {players} players have a game in {each}{}",
        named("round", &spans)?
    ))
}
