//! The record 001: a player, and a cell for each round.

use plycheck_chess::Color;

use super::line::{Line, ReportError, ReportErrorKind};
use crate::encounter::{Encounter, RoundResult};
use crate::entrant::Entrant;
use crate::points::{Points, Scoring};

pub(crate) const NAME_WIDTH: usize = 33;
pub(super) const MOST_ROUNDS: usize = 400;
/// Each title, and what reports before 2016 have for it.
const TITLES: [(&str, &str); 8] = [
    ("GM", "G"),
    ("IM", "M"),
    ("FM", "F"),
    ("CM", "C"),
    ("WGM", "WG"),
    ("WIM", "WM"),
    ("WFM", "WF"),
    ("WCM", "WC"),
];

pub(super) struct PlayerLine {
    pub line: u64,
    pub player: Entrant,
    pub points: Option<Points>,
    /// Their opponents are still start numbers.
    pub rounds: Vec<Encounter>,
}

/// Where the cell of the round with this index starts.
pub(super) fn round_column(index: usize) -> usize {
    92 + 10 * index
}

pub(super) fn read(line: &Line<'_>) -> Result<PlayerLine, ReportError> {
    if line.letters.len() >= round_column(MOST_ROUNDS) {
        let kind = ReportErrorKind::TooManyRounds(MOST_ROUNDS);
        return Err(line.error(round_column(MOST_ROUNDS), kind));
    }
    line.read_around(15..=47, |line, name| {
        line.require_blank([4, 9, 14, 48, 53, 57, 69, 80, 85, 90, 91])?;
        let title = line.field(11..=13).to_ascii_uppercase();
        let title = TITLES.iter().find(|(new, old)| title == *new || title == *old);
        let no_number =
            || line.error(5, ReportErrorKind::Field(line.field(5..=8), "a start number"));
        let number = line.number(5..=8, "a start number")?.ok_or_else(no_number)?;
        let player = Entrant {
            number,
            name: if name.is_empty() { format!("No. {number}") } else { name },
            rating: line.number(49..=52, "a rating")?,
            title: title.map(|(title, _)| (*title).to_owned()),
            fide_id: line.number(58..=68, "a FIDE ID")?,
            federation: line.known(54..=56),
            sex: line.known(10..=10),
            birth_date: line.known(70..=79),
            ..Entrant::default()
        };
        let points = line.points(81..=84)?;
        let cells = (0..).take_while(|&index| round_column(index) <= line.letters.len());
        let rounds = cells.map(|index| round(line, index)).collect::<Result<_, _>>()?;
        Ok(PlayerLine { line: line.number, player, points, rounds })
    })
}

fn round(line: &Line<'_>, index: usize) -> Result<Encounter, ReportError> {
    use RoundResult::*;
    let at = round_column(index);
    line.require_blank([at + 4, at + 6, at + 8, at + 9])?;
    let opponent: Option<usize> = line.number(at..=at + 3, "an opponent's start number")?;
    let side = line.read(at + 5..=at + 5, "a colour: w, b or -", |field| match field {
        "w" | "W" => Some(Some(Color::White)),
        "b" | "B" => Some(Some(Color::Black)),
        "-" => Some(None),
        _ => None,
    })?;
    let code = line.field(at + 7..=at + 7).to_ascii_uppercase();
    let result = match (code.as_str(), opponent.is_some()) {
        ("1" | "W", true) => Win,
        ("=" | "½" | "D", true) => Draw,
        ("0" | "L", true) => Loss,
        ("+" | "F", true) => ForfeitWin,
        ("-" | "Z", true) => ForfeitLoss,
        ("" | "*" | "?" | "X", true) => Open,
        // Before 2016, a bye was written as a game against nobody.
        ("U" | "1" | "W", false) => PairingBye,
        ("F" | "+", false) => FullBye,
        ("H" | "=" | "½" | "D", false) => HalfBye,
        ("" | "Z" | "-" | "0" | "L" | "A", false) => Absent,
        (_, has_opponent) => {
            let what = match has_opponent {
                true => "the result of a game: 1, =, 0, +, -, W, D or L",
                false => "a bye: U, F, H or Z",
            };
            return Err(line.error(at + 7, ReportErrorKind::Field(code, what)));
        }
    };
    Ok(Encounter {
        side: side.flatten().filter(|_| opponent.is_some()),
        opponent,
        is_rated: !matches!(code.as_str(), "W" | "D" | "L"),
        ..Encounter::new(Some(index as u32 + 1), result, &Scoring::GAMES)
    })
}

pub(crate) fn result_code(met: &Encounter) -> char {
    let game = |rated, unrated| if met.is_rated { rated } else { unrated };
    match met.result {
        RoundResult::Win => game('1', 'W'),
        RoundResult::Draw => game('=', 'D'),
        RoundResult::Loss => game('0', 'L'),
        RoundResult::ForfeitWin => '+',
        RoundResult::ForfeitLoss => '-',
        RoundResult::PairingBye => 'U',
        RoundResult::FullBye => 'F',
        RoundResult::HalfBye => 'H',
        RoundResult::Absent => 'Z',
        RoundResult::Open => ' ',
    }
}
