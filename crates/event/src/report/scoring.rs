//! The points that a report gives for each result: as it states them, or as its totals show.

use super::line::{Line, ReportError, ReportErrorKind};
use super::player_line::PlayerLine;
use crate::encounter::RoundResult;
use crate::points::{Points, Scoring};
use crate::special_points::SpecialPoints;

/// Reads the records 162 and 362, as `W 3.0    D 1.0`, and XXS, as `WW=3 BW=3 PAB=1`.
pub(super) fn stated(line: &Line<'_>, usual: Scoring) -> Result<Scoring, ReportError> {
    let (mut scoring, mut pairing_bye) = (usual, None);
    let mut rest = line.rest();
    while !rest.is_empty() {
        let column = line.text.chars().count() - rest.chars().count() + 1;
        let wrong = |text: &str| {
            line.error(column, ReportErrorKind::Field(text.to_owned(), "a result and its points"))
        };
        let (name, after) = rest.split_at(rest.find(|it: char| !it.is_alphabetic()).unwrap_or(0));
        let after = after.trim_start_matches([' ', '=']);
        let (number, after) = after.split_once(' ').unwrap_or((after, ""));
        let points = Points::parse(number).ok_or_else(|| wrong(rest))?;
        match name.to_ascii_uppercase().as_str() {
            "W" | "WW" | "BW" | "TW" => scoring.win = points,
            "D" | "WD" | "BD" | "TD" => scoring.draw = points,
            "L" | "WL" | "BL" | "TL" => scoring.loss = points,
            "A" | "Z" | "ZPB" | "FL" => scoring.absence = points,
            "P" | "PAB" => pairing_bye = Some(points),
            // These follow from the others. Where they do not, the players' totals show it.
            "X" | "FW" | "FPB" | "HPB" => {}
            _ => return Err(wrong(name)),
        }
        rest = after.trim_start();
    }
    let usual_bye = if usual.pairing_bye == usual.win { scoring.win } else { scoring.draw };
    Ok(Scoring { pairing_bye: pairing_bye.unwrap_or(usual_bye), ..scoring })
}

/// The points of a player's results, if the line's total is neither that nor what they were after
/// `played` rounds.
pub(super) fn other_total(
    (player, line): (usize, &PlayerLine),
    scoring: &Scoring,
    special: &SpecialPoints,
    played: u32,
) -> Option<Points> {
    let worth = |met| special.worth(player, met).unwrap_or(met.result.points(scoring));
    let totals = [played, u32::MAX].map(|rounds| {
        let earned: Points = line.rounds.iter().take(rounds as usize).map(worth).sum();
        earned + special.adjustment(player, Some(rounds))
    });
    (!totals.contains(&line.points?)).then_some(totals[0])
}

/// The usual way of scoring that most totals agree with. A tie goes to the Laws' own.
pub(super) fn shown(lines: &[PlayerLine], special: &SpecialPoints, played: u32) -> Scoring {
    let halves = |count: i32| Points::HALF.times(Points::whole(count));
    let systems = [[2, 1, 0], [6, 2, 0], [4, 2, 0], [6, 4, 2], [6, 3, 0]].map(|it| it.map(halves));
    let with_byes = |[win, draw, loss]: [Points; 3]| {
        [win, draw, loss]
            .map(|pairing_bye| Scoring { pairing_bye, ..Scoring::new(win, draw, loss) })
    };
    let has_results = |(_, line): &(_, &PlayerLine)| {
        line.rounds.iter().any(|it| it.result != RoundResult::Absent)
    };
    let misfits = |scoring: &Scoring| {
        let lines = lines.iter().enumerate().filter(has_results);
        lines.filter_map(|line| other_total(line, scoring, special, played)).count()
    };
    systems.into_iter().flat_map(with_byes).min_by_key(misfits).unwrap_or_default()
}
