//! The operations whose operands are moves.

use std::ops::Range;

use plycheck_chess::notation::MoveError;
use plycheck_chess::notation::written::en_passant_suffix;
use plycheck_chess::{Move, Position};

/// Best moves, moves to avoid, the predicted variation, and a predicted and a supplied move.
pub(crate) const MOVE_OPCODES: [&str; 5] = ["bm", "am", "pv", "pm", "sm"];

/// An operand that cannot be played.
pub(crate) struct OperandError {
    /// Where it stands among the operands.
    pub place: Range<usize>,
    pub position: Position,
    pub cause: MoveError,
}

/// The moves of an operation, in order. Those of `pv` follow each other, and end at a wrong one.
pub(crate) fn read_moves(
    start: &Position,
    opcode: &str,
    operands: &str,
) -> Vec<Result<Move, OperandError>> {
    let (mut position, mut moves) = (*start, Vec::new());
    for word in operands.split(|letter: char| letter.is_whitespace() || ",\\\"".contains(letter)) {
        let after_number = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let word = after_number.strip_prefix('.').map_or(word, |it| it.trim_start_matches('.'));
        let word = word.trim_end_matches(['!', '?']);
        if word.is_empty() || matches!(en_passant_suffix(word.as_bytes()), Ok(([], ()))) {
            continue;
        }
        let at = nom::Offset::offset(operands, word);
        let wrong = |cause| OperandError { place: at..at + word.len(), position, cause };
        moves.push(position.parse_move(word).map_err(wrong));
        match moves.last().filter(|_| opcode == "pv") {
            Some(Ok(mv)) => position.advance(*mv),
            Some(Err(_)) => break,
            None => {}
        }
    }
    moves
}

/// The moves that can be played of the operation `opcode`, whose tag has the value `operands`.
pub fn playable_moves(start: &Position, opcode: &str, operands: &str) -> Vec<Move> {
    read_moves(start, opcode, operands).into_iter().flatten().filter(|mv| !mv.is_null()).collect()
}
