//! Sets the cells of two sheets side by side.

use super::Sheet;
use crate::model::{Cell, Parts};

/// What it counts against an alignment to pair unlike cells, and to open and to widen a gap.
const UNLIKE: u32 = 8;
const GAP: u32 = 9;
const WIDER_GAP: u32 = 4;
/// Two sheets of one game agree in at least this share of the moves that both have.
const LEAST_AGREEMENT: f32 = 0.5;

/// The indices of the cells of each sheet that stand for one half-move.
pub(super) type CellPair = [Option<usize>; 2];

/// How many of the piece, the file and the rank two cells give differently.
fn differences(a: &Parts, b: &Parts) -> u32 {
    fn differ<T: PartialEq>(a: Option<T>, b: Option<T>) -> u32 {
        u32::from(a.zip(b).is_some_and(|(a, b)| a != b))
    }
    match a.castles.is_some() == b.castles.is_some() {
        true => {
            differ(a.castles, b.castles)
                + differ(a.role, b.role)
                + differ(a.file, b.file)
                + differ(a.rank, b.rank)
        }
        false => 3,
    }
}

fn distance(a: &Cell, b: &Cell) -> u32 {
    match a.parts().zip(b.parts()) {
        Some((a, b)) => [0, UNLIKE / 2, UNLIKE - 1, UNLIKE][differences(a, b) as usize],
        None => UNLIKE / 4,
    }
}

/// The cheapest alignment. Either sheet may stop early for nothing.
pub(super) fn align(a: &Sheet, b: &Sheet) -> Vec<CellPair> {
    let (a, b): (Vec<&Cell>, Vec<&Cell>) = (a.cells().collect(), b.cells().collect());
    // How far each way on takes the two sheets.
    const WAYS: [(usize, usize); 3] = [(1, 1), (1, 0), (0, 1)];
    // By the cells that are due and the way that led there: the cost of the rest, and the way on.
    let mut table = vec![vec![[(0, 0); 3]; b.len() + 1]; a.len() + 1];
    for (i, j) in (0..a.len()).rev().flat_map(|i| (0..b.len()).rev().map(move |j| (i, j))) {
        let paired = distance(a[i], b[j]);
        table[i][j] = [0, 1, 2].map(|last| {
            let by = |way: usize| {
                let cost = if way == 0 {
                    paired
                } else if way == last {
                    WIDER_GAP
                } else {
                    GAP
                };
                (cost + table[i + WAYS[way].0][j + WAYS[way].1][way].0, way)
            };
            by(0).min(by(1)).min(by(2))
        });
    }
    let (mut pairs, mut i, mut j, mut way) = (Vec::new(), 0, 0, 0);
    while i < a.len() || j < b.len() {
        way = if j == b.len() {
            1
        } else if i == a.len() {
            2
        } else {
            table[i][j][way].1
        };
        let (down, across) = WAYS[way];
        pairs.push([(down == 1).then_some(i), (across == 1).then_some(j)]);
        (i, j) = (i + down, j + across);
    }
    pairs
}

/// The share of the shorter sheet's moves that the other has too, if it is too small for one game.
pub(super) fn poor_agreement(a: &Sheet, b: &Sheet, pairs: &[CellPair]) -> Option<f32> {
    let cells = |&[i, j]: &CellPair| Some((&a.boxes[i?].cell, &b.boxes[j?].cell));
    let both = || pairs.iter().filter_map(cells).map(|(a, b)| a.parts().zip(b.parts()));
    let alike = both().flatten().filter(|(a, b)| differences(a, b) == 0).count();
    let compared = a.boxes.len().min(b.boxes.len()) - both().filter(Option::is_none).count();
    Some(alike as f32 / compared.max(1) as f32).filter(|&share| share < LEAST_AGREEMENT)
}

/// Whether two sheets have enough moves in common to be of one game.
pub fn are_of_one_game(a: &Sheet, b: &Sheet) -> bool {
    poor_agreement(a, b, &align(a, b)).is_none()
}
