//! The records about teams: who plays for them on which board, and their byes and forfeits.

use super::data::{TeamRecords, TournamentReport, UnplayedMatch};
use super::line::{Line, ReportError, ReportErrorKind};
use super::player_line::MOST_ROUNDS;
use super::scoring;
use crate::encounter::RoundResult;
use crate::points::Scoring;

pub(crate) const TEAM_WIDTH: usize = 32;
/// A later board is left in the order of the team's list.
const MOST_BOARDS: usize = 200;

/// `player` finds a player's index by the start number.
pub(super) fn read(
    report: &mut TournamentReport,
    lines: &[Line<'_>],
    player: impl Fn(u32) -> Option<usize>,
) -> Result<(), ReportError> {
    let all = |code: &'static str| lines.iter().filter(move |line| line.code() == code);
    // The newer record takes the place of the older, which a report may have too.
    let is_new = all("310").next().is_some();
    for (nth, line) in (1..).zip(all(if is_new { "310" } else { "013" })) {
        let (name, first) = if is_new { (9..=40, 74) } else { (5..=36, 37) };
        let number = if is_new { line.number(5..=7, "a team's number")? } else { None };
        let columns = name.start() - 1..*name.end();
        let (name, totals, members, mut letters) = line.read_around(name, |line, name| {
            let total = |columns| if is_new { line.points(columns) } else { Ok(None) };
            Ok((
                name,
                [total(55..=60)?, total(62..=67)?],
                line.numbers(first, 4)?,
                line.letters.clone(),
            ))
        })?;
        // It is kept with a column for each letter, however it was padded.
        letters.resize(letters.len().max(columns.end), ' ');
        letters.splice(columns, format!("{name:TEAM_WIDTH$.TEAM_WIDTH$}").chars());
        report.kept_lines.push(letters.into_iter().collect());
        for (order, (column, number)) in members.into_iter().enumerate() {
            let unknown = || line.error(column, ReportErrorKind::UnknownNumber(number));
            let member = &mut report.players[player(number).ok_or_else(unknown)?];
            if member.team.replace(name.clone()).is_some() {
                return Err(line.error(column, ReportErrorKind::RepeatedNumber(number)));
            }
            member.team_order = Some(order);
        }
        report.teams.totals.push((line.number, totals));
        report.teams.entries.push((number.unwrap_or(nth), name));
    }
    let teams = &mut report.teams;
    if teams.entries.is_empty() {
        return Ok(());
    }
    let is_individual = |line: &Line<'_>| line.rest().to_lowercase().starts_with("individual");
    teams.are_clubs = !is_new && all("092").any(is_individual);
    for line in all("300") {
        let round = round(line, 5)?;
        for (column, number) in line.numbers(17, 4)? {
            let unknown = || line.error(column, ReportErrorKind::UnknownNumber(number));
            let board = Some((column - 17) / 5).filter(|&board| board < MOST_BOARDS);
            let seat = (Some(round), player(number).ok_or_else(unknown)?);
            teams.boards.extend(board.map(|board| (seat, board)));
        }
    }
    for line in all("362") {
        teams.scoring = Some(scoring::stated(line, Scoring::MATCHES)?);
    }
    for line in all("320") {
        let scoring = teams.scoring.get_or_insert(Scoring::MATCHES);
        scoring.pairing_bye = line.points(5..=8)?.unwrap_or(scoring.pairing_bye);
        teams.bye_points = line.points(10..=13)?;
        for (column, number) in line.numbers(15, 3)?.into_iter().take(MOST_ROUNDS) {
            let (round, team) = ((column as u32 - 11) / 4, team(teams, line, column, number)?);
            let result = RoundResult::PairingBye;
            teams.unplayed.push(UnplayedMatch { round, team, opponent: None, result });
        }
    }
    for line in all("240") {
        let (round, result) = bye(line)?;
        for (column, number) in line.numbers(11, 4)? {
            let team = team(teams, line, column, number)?;
            teams.unplayed.push(UnplayedMatch { round, team, opponent: None, result });
        }
    }
    for line in all("330") {
        let round = round(line, 8)?;
        let side = |column: usize| {
            let number = line.number(column..=column + 2, "a team's number")?;
            team(teams, line, column, number.unwrap_or(0))
        };
        let sides = [side(12)?, side(16)?];
        for at in 0..2 {
            let is_win = matches!(line.field(5 + at..=5 + at).as_str(), "+" | "1" | "W" | "w");
            let result = if is_win { RoundResult::ForfeitWin } else { RoundResult::ForfeitLoss };
            let opponent = Some(sides[1 - at]).filter(|&other| other != sides[at]);
            teams.unplayed.push(UnplayedMatch { round, team: sides[at], opponent, result });
        }
    }
    Ok(())
}

fn team(
    teams: &TeamRecords,
    line: &Line<'_>,
    column: usize,
    number: u32,
) -> Result<usize, ReportError> {
    teams.index(number).ok_or_else(|| line.error(column, ReportErrorKind::UnknownNumber(number)))
}

fn round(line: &Line<'_>, column: usize) -> Result<u32, ReportError> {
    let round = line.number::<u32>(column..=column + 2, "a round")?;
    let wrong =
        || line.error(column, ReportErrorKind::Field(line.field(column..=column + 2), "a round"));
    round.filter(|&round| round as usize <= MOST_ROUNDS).ok_or_else(wrong)
}

/// The round and the kind of the byes in a record 240, which are teams' or else players'.
pub(super) fn bye(line: &Line<'_>) -> Result<(u32, RoundResult), ReportError> {
    let result = line.read(5..=5, "a bye: F, H or Z", |kind| match kind {
        "F" | "f" => Some(RoundResult::FullBye),
        "H" | "h" => Some(RoundResult::HalfBye),
        "Z" | "z" => Some(RoundResult::Absent),
        _ => None,
    })?;
    Ok((round(line, 7)?, result.unwrap_or(RoundResult::Absent)))
}
