//! What an event needs to know of one game.

use std::hash::{Hash, Hasher};

use plycheck_chess::{Color, Outcome};
use plycheck_pgn::check::Report;
use plycheck_pgn::grammar::{Decoder, Forfeit, Tag, is_known, rating_value};
use plycheck_pgn::internal::{RecordExt, ReportExt};
use plycheck_pgn::reader::Record;
use plycheck_pgn::replay::Line;
use plycheck_query::matching::{RoundLabel, fold};
use xxhash_rust::xxh3::Xxh3;

use crate::encounter::RoundResult;
use crate::names::is_bye;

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

    /// What it is for `side`, against an opponent.
    pub(crate) fn result(self, side: Color) -> RoundResult {
        match self {
            GameScore::Win(winner) if winner == side => RoundResult::Win,
            GameScore::Forfeit(winner) if winner == side => RoundResult::ForfeitWin,
            GameScore::Draw => RoundResult::Draw,
            GameScore::HalfPoint(scorer) if scorer == side => RoundResult::Draw,
            GameScore::Win(_) | GameScore::HalfPoint(_) => RoundResult::Loss,
            GameScore::Forfeit(_) | GameScore::DoubleForfeit => RoundResult::ForfeitLoss,
            GameScore::Open => RoundResult::Open,
        }
    }

    /// From White's result and Black's.
    pub(crate) fn between(white: RoundResult, black: RoundResult) -> GameScore {
        use RoundResult::*;
        match (white, black) {
            (Open, _) | (_, Open) => GameScore::Open,
            (Win | PairingBye | FullBye, _) => GameScore::Win(Color::White),
            (_, Win) => GameScore::Win(Color::Black),
            (ForfeitWin, _) => GameScore::Forfeit(Color::White),
            (_, ForfeitWin) => GameScore::Forfeit(Color::Black),
            (Draw, Draw) | (HalfBye, _) => GameScore::Draw,
            (Draw, _) => GameScore::HalfPoint(Color::White),
            (_, Draw) => GameScore::HalfPoint(Color::Black),
            _ => GameScore::DoubleForfeit,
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
    /// The team's name.
    pub team: Option<String>,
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
    /// The Section tag.
    pub section: Option<String>,
    /// The BroadcastName tag, or else the Event tag.
    pub event: Option<String>,
    /// The Date tag.
    pub date: Option<String>,
    /// Its round and board.
    pub round: RoundLabel,
    /// White and Black.
    pub seats: [EventSeat; 2],
    /// Its result.
    pub score: GameScore,
    /// False for a copy of a game that counts in its place, and for one that the report lacks.
    pub counts: bool,
    /// Its text, and the report on it.
    pub record: Record,
    /// A digest of the start position and the moves.
    pub(crate) moves: u64,
    /// The key of the start position.
    pub(crate) start: u64,
}

impl EventGame {
    /// `line` is the record's main line. Its file and number are for the caller to fill in.
    pub(crate) fn new(record: Record, line: &Line) -> EventGame {
        let (report, decoder) = (record.report(), record.decoder());
        let tag = |name: &str| known_tag(&decoder, report.tags(), name);
        let seat = |side: Color| EventSeat {
            name: tag(&side.to_string()).filter(|name| !is_bye(name)),
            rating: tag(&format!("{side}Elo"))
                .and_then(|rating| rating_value(rating.as_bytes()))
                .filter(|&rating| rating > 0),
            title: tag(&format!("{side}Title")),
            fide_id: tag(&format!("{side}FideId"))
                .and_then(|id| id.parse().ok())
                .filter(|&id| id > 0),
            team: tag(&format!("{side}Team")),
            player: None,
        };
        let is_half_bye = |side: &Color| {
            tag(&side.to_string()).is_some_and(|name| is_bye(&name) && fold(&name).contains("half"))
        };
        let score = match GameScore::of(report) {
            GameScore::Open if Color::ALL.iter().any(is_half_bye) => GameScore::Draw,
            score => score,
        };
        let mut moves = Xxh3::new();
        line.start.key().hash(&mut moves);
        line.moves().for_each(|mv| mv.hash(&mut moves));
        report.errors().for_each(|error| error.move_text.hash(&mut moves));
        EventGame {
            number: 0,
            file: String::new(),
            section: tag("Section"),
            event: tag("BroadcastName").or_else(|| tag("Event")),
            start: line.start.key().0,
            date: tag("Date"),
            round: RoundLabel::parse(tag("Round").as_deref(), tag("Board").as_deref()),
            seats: Color::ALL.map(seat),
            score,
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
