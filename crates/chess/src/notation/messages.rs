//! The small pieces of English that messages are built from.

use std::fmt::{self, Display};
use std::str::FromStr;

use super::ParseError;
use crate::{Color, Outcome, Position, Role, Square, Variant};

impl Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.file().letter(), self.rank().digit())
    }
}

impl Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.pick("White", "Black"))
    }
}

impl FromStr for Color {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Color, ParseError> {
        match text.to_ascii_lowercase().as_str() {
            "white" | "w" => Ok(Color::White),
            "black" | "b" => Ok(Color::Black),
            _ => Err(ParseError(format!("`{text}` is not a side; say white or black"))),
        }
    }
}

impl FromStr for Variant {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Variant, ParseError> {
        Variant::from_label(text.as_bytes()).ok_or_else(|| {
            let names = list(Variant::ALL.iter().map(|variant| variant.name()), "or");
            ParseError(format!("`{text}` is not a variant; say {names}"))
        })
    }
}

impl Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// `the knight on c3`.
pub fn piece_on(position: &Position, square: Square) -> String {
    format!("the {} on {square}", position.role_at(square).map_or("piece", Role::name))
}

/// `3. Ne4` or `3... Ne4`, for a move played in `position`.
pub fn move_label(position: &Position, text: impl Display) -> String {
    format!("{}{} {text}", position.move_number(), position.turn().pick(".", "..."))
}

/// `a`, `a and b`, or `a, b and c`.
pub fn list<T: Display>(items: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {conjunction} {last}", items.join(", ")) }
}

/// `1 game` or `12,345 games`; with an empty noun, just the number.
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(0);
    let mut text = number.to_string();
    for at in (1..text.len()).rev().skip(2).step_by(3) {
        text.insert(at, ',');
    }
    match (noun, number) {
        ("", _) => text,
        (_, 1) => format!("1 {noun}"),
        _ => format!("{text} {noun}s"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_grouped_and_nouns_agree() {
        let counted = [0, 1, 999, 1000, 1_234_567].map(|number| count(number, "game"));
        assert_eq!(counted, ["0 games", "1 game", "999 games", "1,000 games", "1,234,567 games"]);
    }
}
