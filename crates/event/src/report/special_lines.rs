//! The record 299: a kind of result, match points, game points, a round, and whom it is about.

use super::data::TournamentReport;
use super::line::{Line, ReportError, ReportErrorKind};
use crate::encounter::RoundResult;
use crate::special_points::Assignment;

/// Where the last four fields start: in the format's table, and in its example. Programs follow either.
const LAYOUTS: [[usize; 4]; 2] = [[8, 14, 20, 24], [7, 12, 17, 21]];

/// The start numbers are the teams', if there are any. `player` finds a player's index by one.
pub(super) fn read(
    report: &mut TournamentReport,
    line: &Line<'_>,
    player: impl Fn(u32) -> Option<usize>,
) -> Result<(), ReportError> {
    let what = "a result: W, D, L, F, H, Z, + or -";
    let result = line.read(5..=5, what, |code| match code.to_ascii_uppercase().as_str() {
        "W" => Some(RoundResult::Win),
        "D" => Some(RoundResult::Draw),
        "L" => Some(RoundResult::Loss),
        "F" => Some(RoundResult::FullBye),
        "H" => Some(RoundResult::HalfBye),
        "Z" => Some(RoundResult::Absent),
        "+" => Some(RoundResult::ForfeitWin),
        "-" => Some(RoundResult::ForfeitLoss),
        _ => None,
    })?;
    let fields = |[matches, games, round, sides]: [usize; 4]| {
        let gaps = [6..matches, matches + 4..games, games + 4..round, round + 3..sides];
        line.require_blank(gaps.into_iter().flatten())?;
        let points = [line.points(matches..=matches + 3)?, line.points(games..=games + 3)?];
        Ok((points, line.number(round..=round + 2, "a round")?, line.numbers(sides, 4)?))
    };
    let ([match_points, game_points], round, numbers) =
        fields(LAYOUTS[0]).or_else(|error: ReportError| fields(LAYOUTS[1]).or(Err(error)))?;
    let teams = &mut report.teams;
    let is_for_teams = !teams.entries.is_empty() && !teams.are_clubs;
    let side = |(column, number): (usize, u32)| {
        let index = if is_for_teams { teams.index(number) } else { player(number) };
        index.ok_or_else(|| line.error(column, ReportErrorKind::UnknownNumber(number)))
    };
    let sides = numbers.into_iter().map(side).collect::<Result<_, _>>()?;
    let assigned = |points| Assignment { result, points, round, sides: Clone::clone(&sides) };
    if is_for_teams {
        teams.special[0].0.extend(match_points.map(assigned));
        // A match that was played has the game points of its boards.
        let game_points = game_points.filter(|_| !result.is_some_and(RoundResult::is_played));
        teams.special[1].0.extend(game_points.map(assigned));
    } else {
        report.special.0.extend(game_points.or(match_points).map(assigned));
    }
    Ok(())
}
