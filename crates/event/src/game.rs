//! What an event needs to know of one game.

use std::hash::{Hash, Hasher};

use plycheck_chess::{Color, Outcome};
use plycheck_pgn::check::Report;
use plycheck_pgn::grammar::{Decoder, Forfeit, Tag, is_known, rating_value};
use plycheck_pgn::internal::{RecordExt, ReportExt};
use plycheck_pgn::reader::Record;
use plycheck_pgn::replay::Line;
use xxhash_rust::xxh3::Xxh3;

use super::{Points, RoundLabel};

/// What pairing programs write for the opponent of a player who has none.
const BYES: [&str; 7] =
    ["bye", "spielfrei", "freilos", "exempt", "descanso", "riposo", "not paired"];

/// How a game was scored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameScore {
    /// Won over the board.
    Win(Color),
    /// Drawn.
    Draw,
    /// Half a point for this side and none for the other.
    HalfPoint(Color),
    /// Won because the opponent did not play.
    Forfeit(Color),
    /// Lost by both.
    DoubleForfeit,
    /// It has no result yet.
    Open,
}

impl GameScore {
    pub(crate) fn of(report: &Report) -> GameScore {
        match (report.forfeit, report.result) {
            (Some(Forfeit::Win(side)), _) => GameScore::Forfeit(side),
            (Some(Forfeit::Double), _) => GameScore::DoubleForfeit,
            (None, Outcome::Win(side)) => GameScore::Win(side),
            (None, Outcome::Draw) => GameScore::Draw,
            (None, Outcome::HalfPoint(side)) => GameScore::HalfPoint(side),
            (None, Outcome::Unknown) => GameScore::Open,
        }
    }

    /// What it gives `side` (Article 10.1).
    pub fn points(self, side: Color) -> Option<Points> {
        match self {
            GameScore::Win(winner) | GameScore::Forfeit(winner) if winner == side => {
                Some(Points::WIN)
            }
            GameScore::Draw => Some(Points::DRAW),
            GameScore::HalfPoint(scorer) if scorer == side => Some(Points::DRAW),
            GameScore::Open => None,
            _ => Some(Points::default()),
        }
    }

    /// Whether it was scored without being played.
    pub fn is_forfeit(self) -> bool {
        matches!(self, GameScore::Forfeit(_) | GameScore::DoubleForfeit)
    }

    /// `1-0`, `0-1`, `1/2-1/2` or `*`; for a forfeit `+/-`, `-/+` or `-/-`.
    pub fn as_str(self) -> &'static str {
        match self {
            GameScore::Win(side) => Outcome::Win(side).as_str(),
            GameScore::Draw => Outcome::Draw.as_str(),
            GameScore::HalfPoint(side) => Outcome::HalfPoint(side).as_str(),
            GameScore::Forfeit(side) => side.pick("+/-", "-/+"),
            GameScore::DoubleForfeit => "-/-",
            GameScore::Open => Outcome::Unknown.as_str(),
        }
    }
}

/// One side of a game, as its tags give it.
#[derive(Clone, Debug, Default)]
pub struct EventSeat {
    /// `None` for a bye or an unknown player.
    pub name: Option<String>,
    /// The Elo rating.
    pub rating: Option<u16>,
    /// Such as `GM`.
    pub title: Option<String>,
    /// The FIDE ID.
    pub fide_id: Option<u64>,
    /// Who that is, as an index into [`Tournament::players`](super::Tournament::players).
    pub player: Option<usize>,
}

/// One game of an event.
#[derive(Clone, Debug)]
pub struct EventGame {
    /// From 1, through the whole input.
    pub number: u64,
    /// The name of its file.
    pub file: String,
    /// The Event tag.
    pub event: Option<String>,
    /// The Date tag.
    pub date: Option<String>,
    /// Its round and board.
    pub round: RoundLabel,
    /// White and Black.
    pub seats: [EventSeat; 2],
    /// Its result.
    pub score: GameScore,
    /// False for a copy of a game that counts in its place.
    pub counts: bool,
    /// Its text, and the report on it.
    pub record: Record,
    /// A digest of the start position and the moves.
    pub(crate) moves: u64,
}

impl EventGame {
    /// `line` is the record's main line. Its file and number are for the caller to fill in.
    pub(crate) fn new(record: Record, line: &Line) -> EventGame {
        let (report, decoder) = (record.report(), record.decoder());
        let tag = |name: &str| known_tag(&decoder, report.tags(), name);
        let is_bye = |name: &String| {
            let word = name.trim_matches(|letter: char| !letter.is_alphanumeric());
            word.is_empty() || BYES.iter().any(|bye| word.eq_ignore_ascii_case(bye))
        };
        let seat = |side: Color| EventSeat {
            name: tag(&side.to_string()).filter(|name| !is_bye(name)),
            rating: tag(&format!("{side}Elo"))
                .and_then(|rating| rating_value(rating.as_bytes()))
                .filter(|&rating| rating > 0),
            title: tag(&format!("{side}Title")),
            fide_id: tag(&format!("{side}FideId"))
                .and_then(|id| id.parse().ok())
                .filter(|&id| id > 0),
            player: None,
        };
        let mut moves = Xxh3::new();
        line.start.key().hash(&mut moves);
        line.moves().for_each(|mv| mv.hash(&mut moves));
        report.errors().for_each(|error| error.move_text.hash(&mut moves));
        EventGame {
            number: 0,
            file: String::new(),
            event: tag("Event"),
            date: tag("Date"),
            round: RoundLabel::parse(tag("Round").as_deref(), tag("Board").as_deref()),
            seats: Color::ALL.map(seat),
            score: GameScore::of(report),
            counts: true,
            moves: moves.finish(),
            record,
        }
    }

    /// White's and Black's indices among the players.
    pub fn players(&self) -> [Option<usize>; 2] {
        [self.seats[0].player, self.seats[1].player]
    }

    /// The same with the lower first, whoever had White.
    pub(crate) fn pair(&self) -> [Option<usize>; 2] {
        let mut pair = self.players();
        pair.sort_unstable();
        pair
    }
}

/// The value of the tag called `name`, unless it only says that nothing is known.
pub(crate) fn known_tag(decoder: &Decoder<'_>, tags: &[Tag], name: &str) -> Option<String> {
    let value = decoder.named(tags, name)?;
    let value = value.trim();
    is_known(value).then(|| value.to_owned())
}
