//! Who met whom: the crosstable, and the matches of teams or of a knockout.

use std::collections::BTreeSet;

use plycheck_event::{Encounter, Match, PairingSystem, RoundResult, StandingsLine};
use plycheck_export::{PageCell, PageTable};

use super::cells::{EventCells, cell, known, table};

/// How many columns of a crosstable come before its games.
pub const CROSSTABLE_LEAD: usize = 3;

pub fn crosstable(cells: EventCells<'_>) -> PageTable {
    let (event, standings) = (cells.event, &cells.event.standings);
    let mut places = vec![0; standings.len()];
    (1..).zip(standings).for_each(|(place, line)| places[line.index] = place);
    let is_grid = event.system == PairingSystem::AllPlayAll && !event.is_team_event;
    // A column is an opponent's place, or a round. Without rounds, it is a player's nth game.
    let has_rounds = event.pairings.iter().any(|pairing| pairing.label.number.is_some());
    let placed = |line: &StandingsLine| -> Vec<(Option<usize>, Encounter)> {
        let column = |(nth, met): (usize, &Encounter)| match (is_grid, has_rounds) {
            (true, _) => (met.opponent.map(|opponent| places[opponent]), *met),
            (false, true) => (met.round.map(|round| round as usize), *met),
            (false, false) => (Some(nth + 1), *met),
        };
        line.encounters
            .iter()
            .filter(|met| met.result != RoundResult::Absent)
            .enumerate()
            .map(column)
            .collect()
    };
    let mut columns: BTreeSet<Option<usize>> =
        standings.iter().flat_map(placed).map(|it| it.0).collect();
    columns.extend((1..=places.len()).filter(|_| is_grid).map(Some));

    let word = |met: &Encounter| match met.opponent {
        _ if is_grid => cells.score(met),
        Some(other) => {
            let side = met.side.map_or("", |side| side.pick("w", "b"));
            format!("{}{side}{}", places[other], cells.score(met))
        }
        None => format!("bye{}", cells.score(met)),
    };
    let row = |line: &StandingsLine| {
        let (place, games) = (places[line.index], placed(line));
        let games = |&column: &Option<usize>| match is_grid && column == Some(place) {
            true => cell("x"),
            false => cells.linked(games.iter().filter(|it| it.0 == column).map(|it| &it.1), word),
        };
        let lead = [cell(place), cells.name(line.index), cell(line.points)];
        lead.into_iter().chain(columns.iter().map(games)).collect()
    };
    let mut table =
        table("Crosstable", &["No", "Name", "Points"], standings.iter().map(row).collect());
    table.headings.extend(columns.iter().map(|column| match column {
        Some(number) if !is_grid && has_rounds => format!("R{number}"),
        Some(number) => number.to_string(),
        None => "Other".into(),
    }));
    if !is_grid {
        table.note = "A cell gives the opponent's number, the colour and the score. ".into();
    }
    table.note += "A forfeit is + or -, and * has no result yet.";
    PageTable { is_folded: !is_grid, lead_columns: 2, ..table }
}

/// `games` heads the column of the single results, and `name` gives a side's.
pub fn matches(
    cells: EventCells<'_>,
    matches: &[Match],
    games: &str,
    name: impl Fn(usize) -> PageCell,
) -> PageTable {
    let row = |Match { round, sides, points, games }: &Match| {
        let result = cell(format_args!("{:.0}-{:.0}", points[0], points[1]));
        vec![
            known(*round),
            name(sides[0]),
            result,
            name(sides[1]),
            cells.linked(games, |it| cells.score(it)),
        ]
    };
    let headings = ["Round", "Name", "Result", "Opponent", games];
    let note = format!("{games} are from the side of the first name.");
    PageTable { note, ..table("Matches", &headings, matches.iter().map(row).collect()) }
}
