//! Writes an event as FIDE's report.

use std::collections::BTreeMap;

use crate::encounter::{Encounter, RoundResult};
use crate::entrant::Entrant;
use crate::names::name_words;
use crate::points::{Points, Scoring};
use crate::report::{NAME_WIDTH, TEAM_WIDTH, result_code};
use crate::standings::StandingsLine;
use crate::tournament::Tournament;

/// An event that does not fit the columns of a report.
#[derive(Debug, thiserror::Error)]
pub enum WriteReportError {
    /// Start numbers have four digits.
    #[error("a report holds at most 9,999 players and 400 rounds")]
    TooLarge,
    /// This player's games cannot be set in columns that agree with the opponents'.
    #[error(
        "a report has one game for each player and round, and the games of {0} do not fit that"
    )]
    NoRounds(String),
}

impl Tournament {
    /// As TRF-16 with the later records for points and tie-breaks. It is in Windows-1252, since
    /// pairing programs count its columns in bytes; other letters are transliterated.
    pub fn to_report(&self, title: Option<&str>) -> Result<Vec<u8>, WriteReportError> {
        let mut by_number: Vec<&StandingsLine> = self.standings.iter().collect();
        by_number.sort_by_key(|line| self.players[line.index].number);
        let cells = self.columns()?;
        let players = by_number.iter().map(|line| self.player_line(line, &cells[line.index]));

        let mut records = self.records(title);
        records.sort_by(|a, b| a.get(..3).cmp(&b.get(..3)));
        let is_about_teams =
            |line: &String| line.starts_with("013") || line.starts_with(['3', '8']);
        let (teams, head): (Vec<String>, Vec<String>) =
            records.into_iter().partition(is_about_teams);
        let lines = head.into_iter().chain(players).chain(teams.iter().map(|it| in_columns(it)));
        let text: String = lines.map(|line| single_bytes(line.trim_end()) + "\r\n").collect();
        Ok(encoding_rs::WINDOWS_1252.encode(&text).0.into_owned())
    }

    /// For each player, the encounter in each column. A round of several games takes several.
    fn columns(&self) -> Result<Vec<Vec<Option<&Encounter>>>, WriteReportError> {
        let mut widths = BTreeMap::<Option<u32>, usize>::new();
        let rounds =
            self.standings.iter().flat_map(|it| it.encounters.chunk_by(|a, b| a.round == b.round));
        for games in rounds {
            let width = widths.entry(games[0].round).or_default();
            *width = games.len().max(*width);
        }
        // A round that has no game at all still has its column.
        let last = widths.keys().flatten().max().copied().unwrap_or(0);
        if self.players.len() > 9_999 || last > 400 || widths.values().sum::<usize>() > 400 {
            return Err(WriteReportError::TooLarge);
        }
        (1..last).for_each(|round| _ = widths.entry(Some(round)).or_insert(1));
        let mut cells = vec![Vec::new(); self.players.len()];
        for line in &self.standings {
            for (&round, &width) in &widths {
                let games = line.encounters.iter().filter(|met| met.round == round).map(Some);
                cells[line.index].extend(games.chain(std::iter::repeat(None)).take(width));
            }
        }
        for (player, row) in cells.iter().enumerate() {
            let is_answered = |(column, met): (usize, &Option<&Encounter>)| {
                let opponent = met.and_then(|met| met.opponent);
                opponent.is_none_or(|it| {
                    cells[it][column].is_some_and(|it| it.opponent == Some(player))
                })
            };
            if !row.iter().enumerate().all(is_answered) {
                return Err(WriteReportError::NoRounds(self.players[player].name.clone()));
            }
        }
        Ok(cells)
    }

    fn player_line(&self, line: &StandingsLine, cells: &[Option<&Encounter>]) -> String {
        let Entrant { number, name, rating, title, fide_id, federation, sex, birth_date, .. } =
            &self.players[line.index];
        let text = |value: &Option<String>| single_bytes(value.as_deref().unwrap_or_default());
        let figure =
            |value: Option<u64>| value.map(|it| it.to_string()).filter(|it| it.len() <= 11);
        let points = line.encounters.iter().map(|met| met.points).sum::<Points>() + line.adjustment;
        let points = format!("{:.*}", usize::from(points.value() < 100.0), points.value());
        let mut written = format!(
            "001 {number:4} {:1.1}{:>3.3} {:NAME_WIDTH$.NAME_WIDTH$} {:>4} {:3.3} {:>11} {:10.10} {points:>4} {:4}",
            text(sex),
            text(title),
            single_bytes(name),
            text(&figure(rating.map(u64::from))),
            text(federation),
            text(&figure(*fide_id)),
            text(birth_date),
            line.rank,
        );
        let absent = Encounter::new(None, RoundResult::Absent, &Scoring::GAMES);
        for met in cells.iter().map(|met| met.unwrap_or(&absent)) {
            let (side, code) = (met.side.map_or('-', |side| side.pick('w', 'b')), result_code(met));
            written += &match met.opponent {
                Some(opponent) => format!("  {:4} {side} {code}", self.players[opponent].number),
                None => format!("  0000 - {code}"),
            };
        }
        written
    }

    /// All the lines but the players'.
    fn records(&self, title: Option<&str>) -> Vec<String> {
        let mut lines = self.report.iter().flat_map(|it| it.kept_lines.clone()).collect::<Vec<_>>();
        let rated = self.players.iter().filter(|player| player.rating.is_some()).count();
        let teams = self.teams.as_ref().filter(|_| self.is_team_event);
        lines.extend([
            format!("012 {}", title.unwrap_or_default()),
            format!("062 {}", self.players.len()),
            format!("072 {rated}"),
            format!("082 {}", teams.map_or(0, |teams| teams.teams.len())),
        ]);
        for (code, day) in ["042", "052"].into_iter().zip(self.days) {
            let Some(day) = day else { continue };
            lines.retain(|line| !line.starts_with(code));
            lines.push(format!(
                "{code} {:04}/{:02}/{:02}",
                day / 10_000,
                day / 100 % 100,
                day % 100
            ));
        }
        if self.report.as_ref().and_then(|report| report.system) != Some(self.system) {
            let system = ["Swiss-System", "Round-Robin", "Knockout", "Match"][self.system as usize];
            let is_guess = self.report.as_ref().is_some_and(|it| it.system.is_none());
            lines.retain(|line| !line.starts_with("092") && (is_guess || !line.starts_with("192")));
            lines.push(format!(
                "092 {}: {system}",
                if teams.is_some() { "Team" } else { "Individual" }
            ));
        }
        if let Some(scoring) =
            self.report.as_ref().map(|it| it.scoring).filter(|it| *it != Scoring::GAMES)
        {
            let Scoring { win, draw, loss, absence, pairing_bye } = scoring;
            let worths = "WDLAP".chars().zip([win, draw, loss, absence, pairing_bye]);
            let worths = worths.map(|(code, points)| format!("{code}{:>4}", points.to_string()));
            lines.push(format!("162  {}", worths.collect::<Vec<_>>().join("    ")));
        }
        let score = teams.map(|teams| if teams.is_by_game_points { "GPTS" } else { "MPTS" });
        let codes = self.tie_breaks.iter().map(ToString::to_string);
        let codes: Vec<String> =
            [score.unwrap_or("PTS").to_owned()].into_iter().chain(codes).collect();
        lines.push(format!("212 {}", codes.join(",")));
        if let Some(teams) = teams.filter(|_| self.report.is_none()) {
            lines.extend(teams.teams.iter().map(|team| self.team_line(&team.name)));
        }
        lines
    }

    /// The record 013, with the players in the order of the highest boards on which they sat.
    fn team_line(&self, name: &str) -> String {
        let key = name_words(name);
        let is_member = |line: &&StandingsLine| {
            self.players[line.index].team.as_deref().map(name_words).as_ref() == Some(&key)
        };
        let mut members: Vec<&StandingsLine> = self.standings.iter().filter(is_member).collect();
        members.sort_by_key(|line| {
            let games = line.encounters.iter().filter_map(|met| met.game);
            let boards = games.filter_map(|game| self.games[game].round.board.last());
            (boards.clone().min(), boards.max(), line.index)
        });
        let numbers = members.iter().map(|line| format!("{:4} ", self.players[line.index].number));
        format!("013 {:TEAM_WIDTH$.TEAM_WIDTH$}{}", single_bytes(name), numbers.collect::<String>())
    }
}

/// A team's line in single bytes, with its fields where they were, though a letter may become several.
fn in_columns(line: &str) -> String {
    let start = match line.get(..3) {
        Some("013") => 4,
        Some("310") => 8,
        _ => return line.to_owned(),
    };
    let letters: Vec<char> = line.chars().collect();
    let name = single_bytes(&String::from_iter(letters.iter().skip(start).take(TEAM_WIDTH)));
    let narrow = |letter: &char| format!("{:1.1}", single_bytes(&letter.to_string()));
    let before: String = letters.iter().take(start).map(narrow).collect();
    let after: String = letters.iter().skip(start + TEAM_WIDTH).map(narrow).collect();
    format!("{before}{name:TEAM_WIDTH$.TEAM_WIDTH$}{after}")
}

/// `text` on one line, in the letters that Latin-1 has.
fn single_bytes(text: &str) -> String {
    let mut plain = String::new();
    for letter in text.chars() {
        match letter {
            _ if letter.is_control() => plain.push(' '),
            ..='\u{ff}' => plain.push(letter),
            _ => plain.extend(
                deunicode::deunicode_char(letter)
                    .unwrap_or("?")
                    .chars()
                    .filter(|it| !it.is_control()),
            ),
        }
    }
    plain
}
