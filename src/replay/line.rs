//! A sequence of legal moves with its history.

use crate::chess::{Key, Move, Position};

/// One half-move. It is kept small, since a game may have millions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    /// Of the position after the move.
    pub key: Key,
    pub mv: Move,
    /// Where the move is written in its game.
    pub offset: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Line {
    pub start: Position,
    pub steps: Vec<Step>,
    pub end: Position,
}

impl Line {
    pub fn new(start: Position, moves: impl IntoIterator<Item = Move>) -> Line {
        let mut line = Line { start, steps: Vec::new(), end: start };
        moves.into_iter().for_each(|mv| line.push(mv));
        line
    }

    pub fn push(&mut self, mv: Move) {
        let after = self.end.after(mv);
        self.record(mv, &after, 0);
        self.end = after;
    }

    pub(super) fn restart(&mut self, start: Position) {
        self.start = start;
        self.steps.clear();
        self.steps.shrink_to(4096);
    }

    /// Like [`Line::push`], but leaves `end` to the caller.
    #[inline(always)]
    pub(super) fn record(&mut self, mv: Move, after: &Position, offset: u32) {
        self.steps.push(Step { key: after.key(), mv, offset });
    }

    pub fn plies(&self) -> u32 {
        self.steps.len() as u32
    }

    pub fn moves(&self) -> impl ExactSizeIterator<Item = Move> + '_ {
        self.steps.iter().map(|step| step.mv)
    }

    /// The key of the position after `ply` half-moves.
    #[inline]
    pub fn key(&self, ply: u32) -> Key {
        ply.checked_sub(1).map_or_else(|| self.start.key(), |last| self.steps[last as usize].key)
    }

    /// Every position, from the start to the end.
    pub fn positions(&self) -> impl Iterator<Item = Position> + '_ {
        let mut moves = self.moves();
        std::iter::successors(Some(self.start), move |position| Some(position.after(moves.next()?)))
    }

    /// The position after `ply` half-moves. It is replayed from the start.
    pub fn position(&self, ply: u32) -> Position {
        self.moves().take(ply as usize).fold(self.start, |position, mv| position.after(mv))
    }

    /// The plies before `until` at which the position with this key stood.
    pub fn occurrences(&self, key: Key, until: u32) -> Vec<u32> {
        (0..until).filter(|&ply| self.key(ply) == key).collect()
    }

    /// `at the start`, or `after 12... Kg7`, for each of some rising plies.
    pub fn describe(&self, plies: &[u32]) -> Vec<String> {
        let mut before = (0..).zip(self.positions().zip(self.moves()));
        let describe = |&ply: &u32| match ply
            .checked_sub(1)
            .and_then(|last| before.find(|(at, _)| *at == last))
        {
            Some((_, (position, mv))) => format!("after {}", position.numbered(mv)),
            None => "at the start".into(),
        };
        plies.iter().map(describe).collect()
    }
}
