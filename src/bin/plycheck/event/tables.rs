//! A tournament as tables of plain text, which the terminal, CSV and the bulletin all show.

use clap::ValueEnum;
use plycheck_event::{EventFinding, Pairing, PairingSystem, Tournament};
use plycheck_export::{PageCell, PageTable};

use super::cells::{EventCells, cell, known, table};
use super::{crosstable, standings};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum EventSection {
    Teams,
    Standings,
    Matches,
    Crosstable,
    Rounds,
    Findings,
}

impl EventSection {
    /// Whether it is written without being named.
    pub fn suits(self, event: &Tournament) -> bool {
        let has_matches = matches!(event.system, PairingSystem::Knockout | PairingSystem::Match);
        match self {
            EventSection::Teams => event.is_team_event,
            EventSection::Crosstable => !has_matches || event.is_team_event,
            _ => true,
        }
    }

    /// With a table for each round, and none that is empty.
    pub fn tables(self, cells: EventCells<'_>) -> Vec<PageTable> {
        if self != EventSection::Rounds || cells.event.players.len() == 2 {
            return Vec::from_iter(Some(self.whole(cells)).filter(|table| !table.rows.is_empty()));
        }
        let round = |(number, pairings): (Option<u32>, &[Pairing])| {
            let caption = number.map_or("Games without a round".into(), |n| format!("Round {n}"));
            PageTable { is_folded: true, ..results(cells, &caption, pairings) }
        };
        cells.event.rounds().map(round).collect()
    }

    /// As one table.
    pub fn whole(self, cells: EventCells<'_>) -> PageTable {
        let event = cells.event;
        match (self, &event.teams) {
            (EventSection::Teams, Some(teams)) => standings::teams(event, teams),
            (EventSection::Teams, None) => {
                table("Teams", &["Rank", "Team", "MP", "GP"], Vec::new())
            }
            (EventSection::Standings, _) => standings::players(cells),
            (EventSection::Matches, Some(teams)) if event.is_team_event => {
                crosstable::matches(cells, &teams.matches, "Boards", |at| {
                    cell(&teams.teams[at].name)
                })
            }
            (EventSection::Matches, _) => {
                crosstable::matches(cells, &event.matches, "Scores", |at| cells.name(at))
            }
            (EventSection::Crosstable, _) => crosstable::crosstable(cells),
            (EventSection::Rounds, _) => results(cells, "Results", &event.pairings),
            (EventSection::Findings, _) => findings(event),
        }
    }
}

fn results(cells: EventCells<'_>, caption: &str, pairings: &[Pairing]) -> PageTable {
    let event = cells.event;
    let row = |pairing: &Pairing| {
        let [white, black] = pairing.players.map(|it| it.map_or(cell("-"), |at| cells.name(at)));
        let [white_rating, black_rating] =
            pairing.players.map(|it| known(it.and_then(|at| event.players[at].rating)));
        let game = pairing.game.map(|game| &event.games[game]);
        vec![
            cell(&pairing.label),
            white,
            white_rating,
            PageCell { games: vec![pairing.game], ..cell(pairing.score.as_str()) },
            black,
            black_rating,
            known(game.map(|game| game.record.report().plies.div_ceil(2))),
            known(game.map(|game| game.number)),
        ]
    };
    let label = if event.players.len() == 2 { "Round" } else { "Board" };
    let headings = [label, "White", "WhiteElo", "Result", "Black", "BlackElo", "Moves", "Game"];
    table(caption, &headings, pairings.iter().map(row).collect())
}

fn findings(event: &Tournament) -> PageTable {
    let row = |found: &EventFinding| {
        let numbers = found.games.iter().map(|&at| event.games[at].number.to_string());
        let games = found.games.iter().copied().map(Some).collect();
        vec![
            cell(found.finding.severity.name()),
            cell(found.finding.code),
            PageCell { games, ..cell(numbers.collect::<Vec<_>>().join(" ")) },
            cell(sentence(event, found)),
        ]
    };
    let rows = gravest_first(event).into_iter().map(row).collect();
    let table = table("Findings", &["Severity", "Code", "Games", "Message"], rows);
    PageTable { is_folded: true, minor_columns: Vec::new(), ..table }
}

/// The findings by severity and code, and otherwise in their own order.
pub fn gravest_first(event: &Tournament) -> Vec<&EventFinding> {
    let mut findings: Vec<&EventFinding> = event.findings.iter().collect();
    findings.sort_by_key(|found| (std::cmp::Reverse(found.finding.severity), found.finding.code));
    findings
}

/// The message, after the board and the players if it is about one game alone.
pub fn sentence(event: &Tournament, found: &EventFinding) -> String {
    let advice = found.finding.suggestions.first().map(|best| format!("; {}", best.message));
    let message = format!("{}{}", found.finding.message, advice.unwrap_or_default());
    match (&found.file, &found.games[..]) {
        (Some(_), &[game]) => {
            let game = &event.games[game];
            let [white, black] = [0, 1].map(|side| game.seats[side].name.as_deref().unwrap_or("?"));
            format!("{} {white} - {black}: {message}", game.round)
        }
        _ => message,
    }
}
