//! Places where the move numbers run ahead of the moves and stay ahead: some moves are lost there.

use plycheck_chess::Position;

use super::written::ReplayedLine;
use crate::finding::Span;
use crate::grammar::MoveNumber;

/// Moves from another position seldom replay further than this.
const REPLAYS_BY_CHANCE: usize = 16;

/// How many half-moves come before the one that a number announces.
pub(super) fn half_moves_before(number: MoveNumber) -> i64 {
    2 * (i64::from(number.number) - 1) + i64::from(number.elided)
}

/// At least one whole move that the numbers count and the text lacks.
#[derive(Clone, Copy)]
pub(super) struct NumberGap {
    /// The last word whose number is in step, and that number; none at the game's start.
    pub before: Option<(usize, MoveNumber)>,
    /// The first word whose number is ahead.
    pub word: usize,
    pub number: MoveNumber,
    pub span: Span,
    /// How many are lost.
    pub half_moves: i64,
}

impl NumberGap {
    /// Whether it is short enough to be filled by a search.
    pub fn is_one_move(&self) -> bool {
        self.half_moves == 2
    }

    /// Whether the word at `failure` is near enough to fail for want of the lost moves.
    pub fn accounts_for(&self, failure: usize) -> bool {
        let first = self.before.map_or(0, |(word, _)| word + 1);
        (first..=self.word + REPLAYS_BY_CHANCE).contains(&failure)
    }
}

/// The gaps of a line, whether or not it replays up to them.
pub(super) fn gaps<'a>(played: &ReplayedLine<'a>) -> impl Iterator<Item = NumberGap> + use<'a> {
    let numbered = played.line.words.iter().enumerate().filter_map(|(index, word)| {
        let (number, span) = word.number?;
        Some((index, number, span, half_moves_before(number) - index as i64))
    });
    let mut numbered = numbered.peekable();
    // Only a broken game from the usual position is known to have lost its first moves. A set-up
    // position or a side line may be numbered from anywhere.
    let opens_game = played.is_main && played.game.start == Position::default();
    let is_broken = played.failure().is_some();
    let mut lead = (opens_game && is_broken).then_some(0);
    let mut before = None;
    std::iter::from_fn(move || {
        loop {
            let (word, number, span, new_lead) = numbered.next()?;
            let old_lead = *lead.get_or_insert(new_lead);
            // A number that the next one does not follow is only miswritten.
            let next_lead = numbered.peek().map_or(new_lead, |&(.., lead)| lead);
            if new_lead != old_lead && (next_lead - old_lead).abs() < (next_lead - new_lead).abs() {
                continue;
            }
            lead = Some(new_lead);
            let before = before.replace((word, number));
            // A last number has none to bear it out, so it takes a broken line to do that.
            if new_lead - old_lead >= 2 && (numbered.peek().is_some() || is_broken) {
                return Some(NumberGap {
                    before,
                    word,
                    number,
                    span,
                    half_moves: new_lead - old_lead,
                });
            }
        }
    })
}
