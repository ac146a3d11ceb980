//! A sequence of legal moves with its history.

use std::hint::cold_path;

use plycheck_chess::{Move, Position};

const STRIDE: usize = 16;

/// A third occurrence comes eight half-moves after the first at the soonest, and is declared one
/// before.
pub(super) const SHORTEST_RUN: u32 = 7;

/// One half-move. It is kept small, since a game may have millions.
#[derive(Clone, Copy, Debug)]
pub struct HalfMove {
    pub mv: Move,
    /// Where the move is written in its game.
    pub offset: u32,
}

/// Legal moves one after another, with what the draw rules need of their history.
#[derive(Clone, Debug, Default)]
pub struct Line {
    /// The position before the first move.
    pub start: Position,
    /// The moves.
    pub steps: Vec<HalfMove>,
    /// The position after the last move.
    pub end: Position,
    /// The position after every [`STRIDE`] moves, from which the others are replayed.
    checkpoints: Vec<Position>,
    /// The plies at which the half-move clock reaches [`SHORTEST_RUN`].
    pub(super) long_runs: Vec<u32>,
}

impl Line {
    /// The line that these legal moves make from `start`.
    pub fn new(start: Position, moves: impl IntoIterator<Item = Move>) -> Line {
        let mut line = Line { start, end: start, ..Line::default() };
        moves.into_iter().for_each(|mv| line.push(mv));
        line
    }

    /// Plays a legal move at its end.
    pub fn push(&mut self, mv: Move) {
        let after = self.end.after(mv);
        self.record(HalfMove { mv, offset: 0 }, &after);
        self.end = after;
    }

    /// Like [`Line::push`], but leaves `end` to the caller.
    #[inline(always)]
    pub(super) fn record(&mut self, step: HalfMove, after: &Position) {
        self.steps.push(step);
        if self.steps.len().is_multiple_of(STRIDE) {
            cold_path();
            self.checkpoints.push(*after);
        }
        if after.halfmove_clock() == SHORTEST_RUN {
            cold_path();
            self.long_runs.push(self.plies());
        }
    }

    pub(super) fn restart(&mut self, start: Position) {
        self.start = start;
        self.steps.clear();
        self.checkpoints.clear();
        self.long_runs.clear();
        self.steps.shrink_to(4096);
        self.checkpoints.shrink_to(4096 / STRIDE);
    }

    /// How many half-moves it has.
    pub fn plies(&self) -> u32 {
        self.steps.len() as u32
    }

    /// The moves.
    pub fn moves(&self) -> impl ExactSizeIterator<Item = Move> + '_ {
        self.steps.iter().map(|step| step.mv)
    }

    /// The position after `ply` half-moves.
    pub fn position(&self, ply: u32) -> Position {
        let strides = ply as usize / STRIDE;
        let mut position = strides.checked_sub(1).map_or(self.start, |last| self.checkpoints[last]);
        for step in &self.steps[strides * STRIDE..ply as usize] {
            position.advance(step.mv);
        }
        position
    }

    /// Every position from `ply` to the end, with its ply.
    pub fn positions_from(&self, ply: u32) -> impl Iterator<Item = (u32, Position)> + '_ {
        let mut position = self.position(ply);
        (ply..=self.plies()).map(move |at| {
            if at > ply {
                position.advance(self.steps[at as usize - 1].mv);
            }
            (at, position)
        })
    }

    /// The plies before `ply` at which `position` stood, if it arises at `ply`.
    pub fn occurrences(&self, position: &Position, ply: u32) -> Vec<u32> {
        let is_bounded = position.variant().has_irreversible_captures();
        let reversible = if is_bounded { position.halfmove_clock() } else { ply };
        let since = self.positions_from(ply.saturating_sub(reversible).min(self.plies()));
        since
            .take_while(|&(at, _)| at < ply)
            .filter(|(_, earlier)| earlier.repeats(position))
            .map(|(at, _)| at)
            .collect()
    }

    /// `at the start`, or `after 12... Kg7`.
    pub fn when(&self, ply: u32) -> String {
        match ply.checked_sub(1) {
            Some(last) => {
                format!("after {}", self.position(last).numbered_san(self.steps[last as usize].mv))
            }
            None => "at the start".into(),
        }
    }
}
