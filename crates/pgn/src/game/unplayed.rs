//! Moves that stand in a tree without having been played.

use std::fmt;
use std::ops::Deref;

use plycheck_chess::notation::WrittenMove;
use plycheck_chess::{Color, Move, Position};

use crate::grammar::MoveNumber;

/// A move that could not be played, or a word that is none. As text, it starts with its number.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct UnplayedMove {
    text: String,
    word_start: usize,
    /// The number that stood before it.
    pub number: Option<MoveNumber>,
    /// What it says, if it can be read as a move.
    pub written: Option<WrittenMove>,
}

impl UnplayedMove {
    /// `word` has English piece letters, if it is a move.
    pub fn new(number: Option<MoveNumber>, word: &str, written: Option<WrittenMove>) -> Self {
        let mut text = number.map(|number| format!("{number} ")).unwrap_or_default();
        let word_start = text.len();
        text.push_str(word);
        UnplayedMove { text, word_start, number, written }
    }

    /// The legal move `mv` in strict SAN, numbered if it is White's after so many half-moves.
    pub(super) fn naming(before: &Position, mv: Move, half_moves: u32) -> UnplayedMove {
        let written = WrittenMove::naming(before, mv);
        let is_whites = Color::ALL[half_moves as usize % 2] == Color::White;
        let number = is_whites.then_some(MoveNumber { number: half_moves / 2 + 1, elided: false });
        UnplayedMove::new(number, &written.to_string(), Some(written))
    }

    /// The text without the number.
    pub fn word(&self) -> &str {
        &self.text[self.word_start..]
    }
}

impl Deref for UnplayedMove {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for UnplayedMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
