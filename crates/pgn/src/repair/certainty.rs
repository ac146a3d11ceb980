//! Decides whether a repair may be made without asking.
//!
//! That it is the likeliest is not enough. Where the damage is of another kind, some small edit often
//! fits by chance, and applying it would invent a game that nobody played. So the repair must be
//! small, far likelier than all other readings together, and borne out by the moves after it.

use super::candidates::{Repair, RepairsFound, Slip};
use super::gaps::gaps;
use super::overlooked::replays_past_illegal_move;
use super::stopped_line::StoppedLine;
use super::written::ReplayedLine;

/// The odds that all its rivals together may have against a certain repair.
const MOST_ODDS_AGAINST: f32 = 0.008;
/// How many times a rival counts if it supposes a whole move lost without a trace, or a word that is
/// wrong in several parts. Pens seldom do that, so the model fitted to scoresheets gives it little
/// chance; but a file can be damaged in any way, and such damage is what a small edit passes for.
const LARGE_DAMAGE_WEIGHT: f32 = 25.0;
/// How many half-moves must replay after the failure to confirm a guess, short of a mate.
const LEAST_CONFIRMATION: usize = 3;
/// A certain repair may leave one wrong mark, and another for so many half-moves.
const HALF_MOVES_A_WRONG_MARK: usize = 20;

/// Whether the best repair is certain.
pub(super) fn is_certain(
    played: &ReplayedLine<'_>,
    broken: &StoppedLine<'_>,
    found: &RepairsFound,
) -> bool {
    let Some(repair) = found.ranked.first().filter(|repair| repair.stop.is_none()) else {
        return false;
    };
    let is_evident =
        |slip| matches!(slip, Slip::Incomplete | Slip::Doubled | Slip::KingsCentred | Slip::Remark);
    let guesses = repair.edits.iter().filter(|edit| !is_evident(edit.slip)).count();
    let last_edit = repair.edits.last().map_or(0, |edit| edit.word).max(broken.failure);
    let confirming = broken.line.words.len() - 1 - last_edit;
    let is_borne_out = (repair.ends_play || confirming >= LEAST_CONFIRMATION * guesses)
        && repair.wrong_marks <= 1 + broken.later() / HALF_MOVES_A_WRONG_MARK;
    (guesses == 0 || is_borne_out)
        && repair.edits.iter().all(|edit| edit.slip != Slip::Garbled)
        && fills_the_gaps(played, repair)
        && replays_past_illegal_move(played).is_none()
        && odds_against(repair, found) <= MOST_ODDS_AGAINST
}

/// Whether the whole moves that it puts in are just those which the numbers count and the text lacks.
fn fills_the_gaps(played: &ReplayedLine<'_>, repair: &Repair) -> bool {
    let filled = repair.edits.iter().filter(|edit| edit.slip == Slip::MissingPair).count() / 2;
    gaps(played).all(|gap| gap.is_one_move()) && gaps(played).count() == filled
}

/// A reading that makes this repair and changes a legal move besides is no rival: that slip is as
/// unseen as it would be in a game that replays.
fn odds_against(repair: &Repair, found: &RepairsFound) -> f32 {
    let share = |reading: &Repair| (found.total_cost - reading.cost).exp();
    let (mut own, mut rivals) = (0.0, 0.0);
    for reading in &found.readings {
        match reading.includes(repair) {
            true => own += share(reading),
            false if reading.has_large_edit() => rivals += share(reading) * LARGE_DAMAGE_WEIGHT,
            false => rivals += share(reading),
        }
    }
    let unseen = 1.0 - found.readings.iter().map(share).sum::<f32>();
    (rivals + unseen.max(0.0)) / own
}
