//! A tournament as tables of plain text, which the terminal, CSV and the bulletin all show.

use std::collections::BTreeSet;

use clap::ValueEnum;
use plycheck_chess::notation::count;
use plycheck_event::{
    Encounter, Entrant, EventFinding, GameScore, PairingSystem, Points, StandingsLine, Tournament,
};
use plycheck_export::{PageCell, PageTable};

/// How many columns of a crosstable come before its games.
pub const CROSSTABLE_LEAD: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum EventSection {
    Standings,
    Crosstable,
    Rounds,
    Findings,
}

pub struct EventTables<'a> {
    pub event: &'a Tournament,
    /// How half a point is written in a crosstable.
    pub half: &'a str,
}

fn table(caption: &str, headings: &[&str], rows: Vec<Vec<PageCell>>) -> PageTable {
    let headings = headings.iter().map(|&heading| heading.to_owned()).collect();
    PageTable { caption: caption.to_owned(), headings, rows, ..PageTable::default() }
}

fn places(headings: &[&str], some: &[&str]) -> Vec<usize> {
    (0..headings.len()).filter(|&place| some.contains(&headings[place])).collect()
}

fn known(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

impl EventTables<'_> {
    /// A section, with a table for each round.
    pub fn of(&self, section: EventSection) -> Vec<PageTable> {
        if section != EventSection::Rounds {
            return Vec::from_iter(
                Some(self.whole(section)).filter(|table| !table.rows.is_empty()),
            );
        }
        let round = |(number, games): (Option<u32>, Vec<usize>)| {
            let caption = number.map_or("Games without a round".into(), |n| format!("Round {n}"));
            PageTable { is_folded: true, ..self.results(&caption, &games) }
        };
        self.event.rounds().into_iter().map(round).collect()
    }

    /// A section as one table.
    pub fn whole(&self, section: EventSection) -> PageTable {
        match section {
            EventSection::Standings => self.standings(),
            EventSection::Crosstable => self.crosstable(),
            EventSection::Rounds => {
                let games = self.event.rounds().into_iter().flat_map(|(_, games)| games);
                self.results("Results", &games.collect::<Vec<_>>())
            }
            EventSection::Findings => self.findings(),
        }
    }

    fn standings(&self) -> PageTable {
        let is_swiss = self.event.system == PairingSystem::Swiss;
        let row = |line: &StandingsLine| {
            let player = &self.event.players[line.player];
            let [wins, draws, losses] =
                [Points::WIN, Points::DRAW, Points::default()].map(|worth| line.games_worth(worth));
            let cells = [
                line.rank.to_string(),
                player.name.clone(),
                known(player.title.as_ref()),
                known(player.rating),
                format!("{:.1}", line.points.value()),
                line.games().to_string(),
                format!("{:.1}", line.buchholz.value()),
                format!("{:.2}", line.sonneborn_berger.value()),
                wins.to_string(),
                draws.to_string(),
                losses.to_string(),
            ];
            cells.map(PageCell::from).into()
        };
        let headings = [
            "Rank", "Name", "Title", "Rating", "Points", "Games", "Buchholz", "SB", "Won", "Drawn",
            "Lost",
        ];
        let order =
            if is_swiss { "Buchholz, Sonneborn-Berger (SB)" } else { "Sonneborn-Berger (SB)" };
        let note = format!("{}Ties are broken by {order} and wins.", self.caution());
        PageTable {
            note,
            minor_columns: places(&headings, &["Title", "Games", "SB", "Won", "Drawn", "Lost"]),
            ..table("Standings", &headings, self.event.standings.iter().map(row).collect())
        }
    }

    fn caution(&self) -> String {
        let open =
            self.event.games.iter().filter(|game| game.counts && game.score == GameScore::Open);
        match open.count() {
            _ if !self.event.is_partial => String::new(),
            0 => "These standings are partial: games seem to be missing. ".into(),
            open => format!(
                "These standings are partial: no result is known for {}. ",
                count(open, "game")
            ),
        }
    }

    fn crosstable(&self) -> PageTable {
        let standings = &self.event.standings;
        let mut places = vec![0; standings.len()];
        (1..).zip(standings).for_each(|(place, line)| places[line.player] = place);
        let is_swiss = self.event.system == PairingSystem::Swiss;
        // A column is an opponent's place, or a round. Without rounds, it is a player's nth game.
        let has_rounds = self.event.games.iter().any(|game| game.round.number.is_some());
        let column_of = |nth: usize, met: &Encounter| match (is_swiss, has_rounds) {
            (false, _) => met.opponent.map(|opponent| places[opponent]),
            (true, true) => self.event.games[met.game].round.number.map(|round| round as usize),
            (true, false) => Some(nth + 1),
        };
        let all = standings.iter().flat_map(|line| line.encounters.iter().enumerate());
        let mut columns: BTreeSet<Option<usize>> =
            all.map(|(nth, met)| column_of(nth, met)).collect();
        columns.extend((1..=places.len()).filter(|_| !is_swiss).map(Some));

        let row = |line: &StandingsLine| {
            let place = places[line.player];
            let name = self.event.players[line.player].name.clone();
            let lead = [place.to_string(), name, format!("{:.1}", line.points.value())];
            let cell = |&column: &Option<usize>| {
                let met = line.encounters.iter().enumerate();
                let met: Vec<_> = met.filter(|(nth, met)| column_of(*nth, met) == column).collect();
                let text = |(_, met): &(usize, &Encounter)| match met.opponent {
                    _ if !is_swiss => self.score(met).to_owned(),
                    Some(other) => {
                        format!("{}{}{}", places[other], met.side.pick('w', 'b'), self.score(met))
                    }
                    None => format!("bye{}", self.score(met)),
                };
                let text = match !is_swiss && column == Some(place) {
                    true => "x".to_owned(),
                    false => met.iter().map(text).collect::<Vec<_>>().join(" "),
                };
                PageCell { text, game: met.first().map(|(_, met)| met.game) }
            };
            lead.map(PageCell::from).into_iter().chain(columns.iter().map(cell)).collect()
        };
        let mut table =
            table("Crosstable", &["No", "Name", "Points"], standings.iter().map(row).collect());
        table.headings.extend(columns.iter().map(|column| match column {
            Some(number) if is_swiss && has_rounds => format!("R{number}"),
            Some(number) => number.to_string(),
            None => "Other".into(),
        }));
        if is_swiss {
            table.note = "A cell gives the opponent's number, the colour and the score. ".into();
        }
        table.note += "A forfeit is + or -, and * has no result yet.";
        PageTable { is_folded: is_swiss, ..table }
    }

    fn score(&self, met: &Encounter) -> &str {
        let is_forfeit = self.event.games[met.game].score.is_forfeit();
        match met.points {
            None => "*",
            Some(Points::DRAW) => self.half,
            Some(Points::WIN) if is_forfeit => "+",
            Some(Points::WIN) => "1",
            Some(_) if is_forfeit => "-",
            Some(_) => "0",
        }
    }

    fn results(&self, caption: &str, games: &[usize]) -> PageTable {
        let row = |&index: &usize| {
            let game = &self.event.games[index];
            let [white, black] =
                game.players().map(|player| player.map(|at| &self.event.players[at]));
            let name =
                |player: Option<&_>| player.map_or("-".into(), |it: &Entrant| it.name.clone());
            let result = PageCell { text: game.score.as_str().to_owned(), game: Some(index) };
            vec![
                game.round.to_string().into(),
                name(white).into(),
                known(white.and_then(|player| player.rating)).into(),
                result,
                name(black).into(),
                known(black.and_then(|player| player.rating)).into(),
                game.record.report().plies.div_ceil(2).to_string().into(),
                game.number.to_string().into(),
            ]
        };
        let headings =
            ["Board", "White", "WhiteElo", "Result", "Black", "BlackElo", "Moves", "Game"];
        PageTable {
            minor_columns: places(&headings, &["WhiteElo", "BlackElo", "Moves", "Game"]),
            ..table(caption, &headings, games.iter().map(row).collect())
        }
    }

    fn findings(&self) -> PageTable {
        let row = |found: &EventFinding| {
            let numbers = found.games.iter().map(|&at| self.event.games[at].number.to_string());
            let games = numbers.collect::<Vec<_>>().join(" ");
            vec![
                found.finding.severity.name().to_owned().into(),
                found.finding.code.to_string().into(),
                PageCell { text: games, game: found.games.first().copied() },
                sentence(self.event, found).into(),
            ]
        };
        let rows = gravest_first(self.event).into_iter().map(row).collect();
        PageTable {
            is_folded: true,
            ..table("Findings", &["Severity", "Code", "Games", "Message"], rows)
        }
    }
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
