//! What the Round and Board tags say.

/// Where in an event a game was played.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RoundLabel {
    /// 3 for `3.14`.
    pub number: Option<u32>,
    /// The numbers after the round's, or else the Board tag's: a board, a team match and its board,
    /// or one game of a knockout match.
    pub board: Vec<u32>,
}

impl RoundLabel {
    /// Reads `3`, `3.14`, `3.2.1` or `Round 3`.
    pub fn parse(round: Option<&str>, board: Option<&str>) -> RoundLabel {
        let mut parts = numbers(round);
        let number = parts.next();
        let mut places: Vec<u32> = parts.collect();
        let board: Vec<u32> = numbers(board).collect();
        if !places.ends_with(&board) {
            places.extend(board);
        }
        RoundLabel { number, board: places }
    }

    /// Whether it is that round's game on that board.
    pub fn is_at(&self, round: u32, board: u32) -> bool {
        self.number == Some(round) && self.board.first() == Some(&board)
    }

    /// Sorts by round and board, with unknown rounds last.
    pub fn order(&self) -> (u32, &[u32]) {
        (self.number.unwrap_or(u32::MAX), &self.board)
    }
}

fn numbers(value: Option<&str>) -> impl Iterator<Item = u32> {
    let parts = value.unwrap_or_default().split(|letter: char| !letter.is_ascii_digit());
    parts.filter_map(|part| part.parse().ok())
}

impl std::fmt::Display for RoundLabel {
    /// `3.14`, `3`, `?.14` or `?`.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.number {
            Some(number) => write!(f, "{number}")?,
            None => f.write_str("?")?,
        }
        self.board.iter().try_for_each(|place| write!(f, ".{place}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_board_comes_from_either_tag() {
        for (round, board, label) in [
            (Some("3.14"), None, "3.14"),
            (Some("3"), Some("14"), "3.14"),
            (Some("3.14"), Some("14"), "3.14"),
            (Some("03.2"), Some("1"), "3.2.1"),
            (Some("Round 3"), None, "3"),
            (Some("final"), Some("2"), "?.2"),
            (None, None, "?"),
        ] {
            assert_eq!(RoundLabel::parse(round, board).to_string(), label);
        }
    }
}
