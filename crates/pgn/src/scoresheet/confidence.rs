//! How likely a move of a reading is to be the one that was played.
//!
//! The search gives each move its share among the games that it kept. That is too sure where the true
//! game is not among them, which shows in how many cells had to be changed. So a logistic regression
//! on both gives the confidence.

use crate::model::Model;
use crate::model::tables::CONFIDENCE;

/// The confidence from which a move is not doubtful.
pub const SURE: f32 = 0.965;
/// How many half-moves on each side of a move are its neighbours.
const NEIGHBOURS: usize = 6;
/// If more than this share of all cells, or of a move's neighbours, is changed, it is no reading.
pub(super) const MOST_CHANGED: f32 = 0.4;
const MOST_NEIGHBOURS_CHANGED: f32 = 0.55;
/// The greatest confidence there.
const UNFIT: f32 = 0.5;

/// What the regression is given for the move at `index`. `changed` says for each move whether what
/// is written speaks against it.
pub(super) fn signs(share: f32, index: usize, changed: &[bool]) -> [f32; CONFIDENCE.columns] {
    let share = share.clamp(0.001, 0.9999);
    let near =
        &changed[index.saturating_sub(NEIGHBOURS)..changed.len().min(index + NEIGHBOURS + 1)];
    [
        1.0,
        (share / (1.0 - share)).ln(),
        f32::from(changed[index]),
        share_of(near),
        share_of(changed),
    ]
}

pub(super) fn share_of(flags: &[bool]) -> f32 {
    flags.iter().filter(|&&flag| flag).count() as f32 / flags.len().max(1) as f32
}

pub(super) fn confidence(model: &Model, signs: &[f32; CONFIDENCE.columns], fits: bool) -> f32 {
    let sum: f32 =
        signs.iter().enumerate().map(|(at, sign)| sign * model[CONFIDENCE.at(0, at)]).sum();
    let [.., near, _] = *signs;
    let most = if fits && near <= MOST_NEIGHBOURS_CHANGED { 1.0 } else { UNFIT };
    most / (1.0 + (-sum).exp())
}
