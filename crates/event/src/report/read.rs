//! Reads a whole report, and holds its lines against each other.

use plycheck_chess::notation::count;
use plycheck_pgn::grammar::{Encoding, decode_file};
use rustc_hash::FxHashMap;

use super::data::TournamentReport;
use super::line::{Line, ReportError, ReportErrorKind};
use super::player_line::{self, PlayerLine, round_column};
use super::{date, scoring, special_lines, team_lines};
use crate::encounter::{Encounter, RoundResult};
use crate::points::{Points, Scoring};
use crate::system::PairingSystem;
use crate::tiebreak::TeamScore;

/// The records that are worked out anew when a report is written.
const REWRITTEN: [&str; 9] = ["001", "012", "062", "072", "082", "162", "202", "212", "XXS"];

impl TournamentReport {
    /// The most bytes that a report may have. One of 9,999 players has a tenth of them.
    pub const MOST_BYTES: usize = 32 << 20;

    /// Whether a file that starts with `head` is a report.
    pub fn starts(head: &[u8]) -> bool {
        let (text, _) = decode_file(head, Some(Encoding::UTF_8));
        let is_record = |line: &str| {
            let codes = ["001 ", "012 ", "022 ", "032 ", "042 ", "062 ", "092 ", "XXR "];
            codes.iter().any(|code| line.starts_with(code))
        };
        lines(&text).take(8).any(|(_, line)| is_record(line)) && !text.contains("[Event")
    }

    /// Reads the report in `bytes`. What is not UTF-8 or UTF-16 is in `encoding`, or else guessed.
    pub fn parse(
        file: &str,
        bytes: &[u8],
        encoding: Option<Encoding>,
    ) -> Result<TournamentReport, ReportError> {
        let at_start = |kind| Line::new(file, 1, "").error(1, kind);
        if bytes.len() > TournamentReport::MOST_BYTES {
            return Err(at_start(ReportErrorKind::TooLarge(TournamentReport::MOST_BYTES >> 20)));
        }
        let (text, guess) = decode_file(bytes, encoding);
        // A report that was pasted from a web page has no-break spaces.
        let text = text.replace('\u{a0}', " ");
        if let Some((number, line)) = lines(&text).find(|(_, line)| line.starts_with('\u{1b}')) {
            let kind =
                ReportErrorKind::Field(line.chars().take(8).collect(), "the code of a record");
            return Err(Line::new(file, number, "").error(1, kind));
        }
        // Programs add rulers and captions, which are no records.
        let is_record = |(_, text): &(u64, &str)| {
            let code = text.split(char::is_whitespace).next().unwrap_or_default();
            code.len() == 3 && code.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'#')
        };
        let records = lines(&text).filter(is_record);
        let lines: Vec<Line<'_>> =
            records.map(|(number, text)| Line::new(file, number, text)).collect();
        let all = |code: &'static str| lines.iter().filter(move |line| line.code() == code);

        let mut players: Vec<PlayerLine> =
            all("001").map(player_line::read).collect::<Result<_, _>>()?;
        if text.contains("0\x000\x001\0") {
            return Err(at_start(ReportErrorKind::UnmarkedUtf16));
        } else if players.is_empty() {
            return Err(at_start(ReportErrorKind::NoPlayers));
        }
        let mut report = TournamentReport { file: file.to_owned(), guess, ..Default::default() };
        let indices = report.link(&mut players)?;
        report.players = players.iter().map(|line| line.player.clone()).collect();
        let player = |number| indices.get(&number).copied();
        team_lines::read(&mut report, &lines, player)?;
        all("299").try_for_each(|line| special_lines::read(&mut report, line, player))?;
        for line in all("240").filter(|_| report.teams.entries.is_empty()) {
            let (round, result) = team_lines::bye(line)?;
            for (column, number) in line.numbers(11, 4)? {
                let unknown = || line.error(column, ReportErrorKind::UnknownNumber(number));
                let rounds = &mut players[player(number).ok_or_else(unknown)?].rounds;
                // A bye that is booked for a later round counts once that round is there.
                let cell = rounds.get_mut(round as usize - 1);
                cell.filter(|it| it.result == RoundResult::Absent)
                    .into_iter()
                    .for_each(|it| it.result = result);
            }
        }
        let mut stated = None;
        for line in &lines {
            match line.code() {
                "162" | "XXS" => stated = Some(scoring::stated(line, stated.unwrap_or_default())?),
                _ => report.take(line)?,
            }
        }
        report.first_day =
            report.first_day.or_else(|| date::day(&all("132").next()?.field(92..=99)));
        report.score(players, stated);
        report.findings.sort_by_key(|found| found.finding.line);
        Ok(report)
    }

    /// Takes what a line says of the whole event.
    fn take(&mut self, line: &Line<'_>) -> Result<(), ReportError> {
        let (code, value) = (line.code(), line.rest());
        let mut is_kept = !REWRITTEN.contains(&code);
        match code {
            _ if value.is_empty() => is_kept = false,
            // The lines that the teams were read from come first among those kept.
            "013" | "310" => {
                is_kept = self.kept_lines.first().is_some_and(|it| !it.starts_with(code))
            }
            "012" => self.name = Some(value.to_owned()),
            "042" | "052" => {
                let day = date::day(value);
                *(if code == "042" { &mut self.first_day } else { &mut self.last_day }) = day;
                is_kept = day.is_none();
                if day.is_none() && code == "042" {
                    let message = format!(
                        "`{value}` is no date like 2026/03/14, and the first day decides which rules apply"
                    );
                    self.warn(line.number, message);
                }
            }
            "062" => {
                let stated = value.split(' ').next().and_then(|it| it.parse::<usize>().ok());
                if let Some(stated) = stated.filter(|&stated| stated > self.players.len()) {
                    let listed = self.players.len();
                    self.warn(
                        line.number,
                        format!(
                            "there should be {}, but {listed} are listed",
                            count(stated, "player")
                        ),
                    );
                }
            }
            "092" => self.system = self.system.or(system(value)),
            "192" => {
                let value = value.to_ascii_uppercase();
                self.system = system(&value).or(self.system);
                let first_score = value.split('_').find(|part| ["MP", "GP"].contains(part));
                self.teams.ranked_by = (first_score == Some("GP")).then_some(TeamScore::GamePoints);
            }
            "142" | "XXR" => {
                self.planned_rounds = line.number(4..=line.letters.len(), "a number of rounds")?
            }
            "202" | "212" => self.tie_breaks = Some((line.number, value.to_owned())),
            _ => {}
        }
        self.kept_lines.extend(is_kept.then(|| line.text.to_owned()));
        Ok(())
    }

    /// Gives every line all the rounds, turns its opponents into indices, and checks that they
    /// answer each other. Returns the index of each start number.
    fn link(&mut self, lines: &mut [PlayerLine]) -> Result<FxHashMap<u32, usize>, ReportError> {
        let file = self.file.clone();
        let error =
            |line: &PlayerLine, column, kind| Line::new(&file, line.line, "").error(column, kind);
        let mut indices = FxHashMap::default();
        for (index, line) in lines.iter().enumerate() {
            if indices.insert(line.player.number, index).is_some() {
                return Err(error(line, 5, ReportErrorKind::RepeatedNumber(line.player.number)));
            }
        }
        let rounds = lines.iter().map(|line| line.rounds.len() as u32).max().unwrap_or(0);
        for line in lines.iter_mut() {
            let absent = |round| Encounter::new(Some(round), RoundResult::Absent, &Scoring::GAMES);
            line.rounds.extend((line.rounds.len() as u32 + 1..=rounds).map(absent));
            for at in 0..line.rounds.len() {
                let Some(number) = line.rounds[at].opponent.map(|it| it as u32) else { continue };
                let unknown =
                    || error(line, round_column(at), ReportErrorKind::UnknownNumber(number));
                line.rounds[at].opponent = Some(*indices.get(&number).ok_or_else(unknown)?);
            }
        }
        for (index, line) in lines.iter().enumerate() {
            for (at, ours) in line.rounds.iter().enumerate() {
                let Some(opponent) = ours.opponent else { continue };
                let (other, theirs) = (&lines[opponent], &lines[opponent].rounds[at]);
                if theirs.opponent != Some(index) || opponent == index {
                    return Err(error(
                        line,
                        round_column(at),
                        ReportErrorKind::OneSidedPairing(other.line),
                    ));
                } else if ours.side.is_some() && ours.side == theirs.side {
                    return Err(error(
                        line,
                        round_column(at) + 5,
                        ReportErrorKind::SameColour(other.line),
                    ));
                } else if index < opponent && !agree(ours.result, theirs.result) {
                    let message = format!(
                        "in round {}, {} has `{}` and {} has `{}`; each counts as it stands",
                        at + 1,
                        line.player.name,
                        ours.result.name(),
                        other.player.name,
                        theirs.result.name(),
                    );
                    self.warn(line.line, message);
                }
            }
        }
        Ok(indices)
    }

    fn score(&mut self, mut lines: Vec<PlayerLine>, stated: Option<Scoring>) {
        let is_scored = |met: &Encounter| met.opponent.is_some() && met.result != RoundResult::Open;
        let last = lines.iter().filter_map(|line| line.rounds.iter().rposition(is_scored)).max();
        let played = last.map_or(0, |last| last as u32 + 1);
        // Some programs leave all the totals at nought.
        if lines.iter().all(|line| line.points <= Some(Points::ZERO)) {
            lines.iter_mut().for_each(|line| line.points = None);
        }
        self.scoring = stated.unwrap_or_else(|| scoring::shown(&lines, &self.special, played));
        for (player, mut line) in lines.into_iter().enumerate() {
            let total = scoring::other_total((player, &line), &self.scoring, &self.special, played);
            if let Some((total, stated)) = total.zip(line.points) {
                let name = &line.player.name;
                self.warn(
                    line.line,
                    format!(
                        "{name} has {stated} points, but the results give {total}, and those count"
                    ),
                );
            }
            for met in &mut line.rounds {
                let usual = met.result.points(&self.scoring);
                met.points = self.special.worth(player, met).unwrap_or(usual);
            }
            self.encounters.push(line.rounds);
        }
    }
}

/// Whether two opponents can have these results. Both may lose (Article 11.8 of the Laws).
fn agree(ours: RoundResult, theirs: RoundResult) -> bool {
    ours.is_played() == theirs.is_played()
        && ours.is_forfeit() == theirs.is_forfeit()
        && ours.standard_points() + theirs.standard_points() <= Points::ONE
}

fn system(description: &str) -> Option<PairingSystem> {
    let systems = [
        ("knock", PairingSystem::Knockout),
        ("swiss dutch dubov burstein schweiz suiz suisse svizz", PairingSystem::Swiss),
        ("robin berger all-play-all rundenturnier", PairingSystem::AllPlayAll),
    ];
    // The program Swiss-Manager runs every system.
    let description = description.to_ascii_lowercase().replace("swiss-manager", "");
    let is_named = |words: &str| words.split(' ').any(|word| description.contains(word));
    systems.into_iter().find(|(words, _)| is_named(words)).map(|(_, system)| system)
}

/// With their numbers, and without blanks or a DOS end of file round them. The format ends a line
/// with a carriage return alone.
fn lines(text: &str) -> impl Iterator<Item = (u64, &str)> {
    let lines = text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'));
    let is_padding = |letter: char| letter.is_whitespace() || "\0\u{1a}\u{feff}".contains(letter);
    (1..).zip(lines.map(move |line| line.trim_matches(is_padding))).filter(|(_, it)| !it.is_empty())
}
