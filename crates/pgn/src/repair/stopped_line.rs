//! The part of a broken line in which repairs are sought, as entries for the beam.

use plycheck_chess::notation::Shape;
use plycheck_chess::{File, Outcome, Position, Rank, Role, Square};

use super::gaps::half_moves_before;
use super::written::{ReplayedLine, WrittenGame, WrittenLine, WrittenWord};
use crate::beam::{Entry, Surplus, mark_doubled};
use crate::grammar::quote;
use crate::model::Cell;

/// How many half-moves before and after the one that fails are searched.
const REACH: usize = 160;
/// How much of a side line is tried.
const SIDE_LINE_PLIES: usize = 12;
/// Two kings, one of them perhaps put down twice.
const MOST_KING_PLACINGS: usize = 3;

pub(super) struct StoppedLine<'a> {
    pub game: &'a WrittenGame<'a>,
    pub line: &'a WrittenLine,
    pub is_main: bool,
    /// The index of the word that stops it.
    pub failure: usize,
    /// The index of the first word that is searched, and the position and ply before that.
    pub first: usize,
    pub start: Position,
    pub ply: u32,
}

impl<'a> StoppedLine<'a> {
    pub fn new(played: &ReplayedLine<'a>, failure: usize) -> StoppedLine<'a> {
        let &ReplayedLine { game, line, is_main, .. } = played;
        let first = failure.saturating_sub(REACH);
        let (start, ply) = (played.positions[first], played.ply + first as u32);
        StoppedLine { game, line, is_main, failure, first, start, ply }
    }

    /// How many half-moves are written after the one that fails.
    pub fn later(&self) -> usize {
        self.line.words.len() - self.failure - 1
    }

    /// An entry for each word that is searched.
    pub fn entries(&self) -> Vec<Entry> {
        let words = &self.line.words[self.first..self.line.words.len().min(self.failure + REACH)];
        let mut entries: Vec<Entry> = words.iter().map(|word| Entry::of(self.cell(word))).collect();
        mark_doubled(&mut entries);
        let branches = &self.line.branches;
        let searched = &branches[branches.partition_point(|branch| branch.word < self.first)..];
        for branch in searched.iter().take_while(|branch| branch.word < self.first + words.len()) {
            let moves = self.game.lines[branch.line].words.iter().map_while(|word| word.written);
            entries[branch.word - self.first].side_line = moves.take(SIDE_LINE_PLIES).collect();
        }
        let numbers = words
            .iter()
            .enumerate()
            .filter_map(|(at, word)| Some((at, half_moves_before(word.number?.0))));
        let opening = (self.start == Position::default()).then_some((0, 0));
        let numbers: Vec<(usize, i64)> = opening.into_iter().chain(numbers).collect();
        for pair in numbers.windows(2) {
            let shortfall = pair[1].1 - pair[0].1 - (pair[1].0 - pair[0].0) as i64;
            // A whole move is lost between two rows, and half of one in either place of its row.
            let places = match shortfall {
                2 => pair[1].0..pair[1].0 + 1,
                1 => pair[0].0..pair[1].0 + 1,
                -1 => pair[0].0..pair[1].0,
                _ => continue,
            };
            entries[places].iter_mut().for_each(|entry| entry.shortfall = shortfall as i8);
        }
        if self.is_main && self.later() < REACH {
            let centres = |word: &WrittenWord| {
                word.written.is_some_and(|mv| {
                    mv.shape == Shape::Piece && centres_king(mv.role, mv.to, self.game.result)
                })
            };
            let last = words.iter().zip(&mut entries).rev().take(MOST_KING_PLACINGS);
            last.take_while(|(word, _)| centres(word))
                .for_each(|(_, entry)| entry.surplus = Some(Surplus::KingCentred));
        }
        entries
    }

    fn cell(&self, word: &WrittenWord) -> Cell {
        let options = self.game.options;
        let text = quote(word.span.of(self.game.text), options.encoding);
        let mut cell = Cell::parsed(&text, word.written, options.language);
        if !self.game.marks_captures {
            cell.disregard_capture_mark();
        }
        cell
    }
}

/// Whether a move puts a king where it signals `result` to an electronic board: on a light centre
/// square if White won, on a dark one if Black did.
pub fn centres_king(role: Role, to: Square, result: Outcome) -> bool {
    role == Role::King
        && matches!(to.file(), File::D | File::E)
        && matches!(to.rank(), Rank::Fourth | Rank::Fifth)
        && result.winner().is_none_or(|winner| to.is_light() == winner.pick(true, false))
}
