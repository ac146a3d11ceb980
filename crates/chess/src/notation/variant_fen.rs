//! What the variants add to a FEN: pockets, the mark of a promoted piece, and counts of checks.

use std::fmt::Write;

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{char, u8 as number};
use nom::combinator::{all_consuming, verify};

use crate::{Color, Piece, Pocket, Position, Role, Square, Variant, WINNING_CHECKS};

/// The variant that a FEN shows by its form alone.
pub fn implied_variant(fen: &[u8]) -> Option<Variant> {
    let placement = fen.trim_ascii().split(u8::is_ascii_whitespace).next()?;
    let has_pockets = placement.ends_with(b"]") || !split_pockets(placement).1.is_empty();
    let mut fields = fen.split(u8::is_ascii_whitespace);
    if has_pockets || placement.contains(&b'~') {
        Some(Variant::Crazyhouse)
    } else {
        fields.any(|field| checks_given(field).is_some()).then_some(Variant::ThreeCheck)
    }
}

/// The ranks of a FEN's first field, and its pockets: in brackets, or as Lichess's ninth rank.
pub(super) fn split_pockets(field: &[u8]) -> (&[u8], &[u8]) {
    let mut slashes = (0..field.len()).filter(|&at| field[at] == b'/');
    // With a gap or a king in it, a ninth rank is one rank too many.
    let is_of_board = |byte: &u8| byte.is_ascii_digit() || byte.eq_ignore_ascii_case(&b'k');
    let bracket = field.iter().position(|&byte| byte == b'[');
    match (bracket.zip(field.strip_suffix(b"]")), slashes.nth(7)) {
        (Some((at, field)), _) => (&field[..at], &field[at + 1..]),
        (None, Some(at)) if !field[at..].iter().any(is_of_board) => {
            (&field[..at], &field[at + 1..])
        }
        _ => (field, b""),
    }
}

/// The pockets with these letters, or the first that names no piece for one. A count stops at its
/// limit, which no position may reach.
pub(super) fn pockets(letters: &[u8]) -> Result<[Pocket; 2], u8> {
    let mut pockets = [Pocket::default(); 2];
    for &byte in letters.iter().filter(|_| letters != b"-") {
        let is_named = |role: &Role| role.letter() == char::from(byte.to_ascii_uppercase());
        let role = Role::ALL[..5].iter().copied().find(is_named).ok_or(byte)?;
        let pocket = &mut pockets[usize::from(byte.is_ascii_lowercase())];
        if pocket.count(role) <= Pocket::MOST_PIECES {
            *pocket = pocket.with(role);
        }
    }
    Ok(pockets)
}

/// The checks that each side has given. `3+3` says how many are left, and Lichess's `+0+0` how many
/// were given.
pub(super) fn checks_given(field: &[u8]) -> Option<[u8; 2]> {
    let count = || verify(number::<_, ()>, |&count| count <= WINNING_CHECKS);
    let given = (char('+'), count(), char('+'), count()).map(|(_, white, _, black)| [white, black]);
    let left = (count(), char('+'), count())
        .map(|(white, _, black)| [white, black].map(|left| WINNING_CHECKS - left));
    all_consuming(alt((given, left))).parse(field).ok().map(|(_, checks)| checks)
}

impl Position {
    /// Appends the four `fields` of standard chess with what the variant adds to them.
    #[cold]
    pub(super) fn push_variant_fields(&self, fields: &str, out: &mut String) {
        let (placement, rest) = fields.split_at(fields.find(' ').unwrap_or(0));
        // The letters run from a8 to h1.
        let mut squares = (0..64).map(|at| Square::from_index(at ^ 56));
        for letter in placement.chars() {
            out.push(letter);
            let square = letter
                .is_ascii_alphabetic()
                .then(|| squares.find(|&square| self.occupied().contains(square)));
            out.extend(square.flatten().filter(|&at| self.promoted().contains(at)).map(|_| '~'));
        }
        if self.variant() == Variant::Crazyhouse {
            out.push('[');
            for color in Color::ALL {
                for (role, count) in self.pocket(color).contents() {
                    out.extend((0..count).map(|_| Piece { color, role }.letter()));
                }
            }
            out.push(']');
        }
        out.push_str(rest);
        if self.variant() == Variant::ThreeCheck {
            let [white, black] =
                Color::ALL.map(|color| WINNING_CHECKS.saturating_sub(self.checks_given(color)));
            // Memory takes every write.
            let _ = write!(out, " {white}+{black}");
        }
    }
}
