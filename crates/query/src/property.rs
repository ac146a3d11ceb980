//! The fields and tags of a game, which queries compare, `stats` groups by and tables hold.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use plycheck_chess::Outcome;
use plycheck_pgn::grammar::{Date, outcome_value};
use plycheck_pgn::time_control::Speed;

use crate::candidate::Candidate;
use crate::error::{QueryErrorKind, nearest};
use crate::term::Value;

/// Something about a game that is worked out, where a tag is only read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    /// Its number in the input.
    Game,
    /// The main line's length in half-moves.
    Plies,
    /// The Result tag, else the closing marker.
    Result,
    /// `valid`, `invalid` or `skipped`.
    Status,
    /// How it ends on the board.
    Ending,
    /// The Date tag, else the UTCDate tag.
    Date,
    /// The year of that date.
    Year,
    /// The number that the Round tag starts with.
    Round,
    /// A [`Speed`] by its name.
    Speed,
    /// The code of the last named position.
    Eco,
    /// The name of that position.
    Opening,
    /// The digest of its tags and main line.
    Id,
    /// The name of its variant, `standard`, `chess960`, or `other` if it is skipped.
    Variant,
}

impl Field {
    /// Every field, with its name.
    pub const NAMED: [(&str, Field); 13] = [
        ("game", Field::Game),
        ("plies", Field::Plies),
        ("result", Field::Result),
        ("status", Field::Status),
        ("ending", Field::Ending),
        ("date", Field::Date),
        ("year", Field::Year),
        ("round", Field::Round),
        ("speed", Field::Speed),
        ("eco", Field::Eco),
        ("opening", Field::Opening),
        ("id", Field::Id),
        ("variant", Field::Variant),
    ];

    /// Its name in a query.
    pub fn name(self) -> &'static str {
        Field::NAMED[self as usize].0
    }

    /// `None` while it depends on moves that have not been read.
    fn value(self, game: &dyn Candidate) -> Option<Value<'_>> {
        let number =
            |number: Option<u32>| number.map_or(Value::Missing, |n| Value::Number(n.into()));
        let word =
            |word: Option<&'static str>| word.map_or(Value::Missing, |w| Value::Text(w.into()));
        Some(match self {
            Field::Game => Value::Number(game.number() as f64),
            Field::Id => Value::Text(game.id()?.to_string().into()),
            Field::Variant => word(Some(crate::variants::field(|name| game.tag(name)))),
            Field::Plies => number(Some(game.game_summary()?.plies)),
            Field::Result => word(Some(result(game)?.as_str())),
            Field::Status => word(Some(game.game_summary()?.status.name())),
            Field::Ending => word(game.game_summary()?.ending.map(|ending| ending.name())),
            Field::Date => date(game).map_or(Value::Missing, |(text, _)| Value::Text(text)),
            Field::Year => number(year(game).map(u32::from)),
            Field::Round => number(game.tag("Round").and_then(|tag| leading_number(&tag))),
            Field::Speed => word(Speed::of(|name| game.tag(name)).map(Speed::name)),
            Field::Eco => word(game.game_summary().map(|_| game.opening())?.map(|named| named.eco)),
            Field::Opening => {
                word(game.game_summary().map(|_| game.opening())?.map(|named| named.name))
            }
        })
    }
}

fn result(game: &dyn Candidate) -> Option<Outcome> {
    match game.game_summary() {
        Some(game_summary) => Some(game_summary.result),
        None => outcome_value(game.tag("Result")?.as_bytes()),
    }
}

fn date(game: &dyn Candidate) -> Option<(Cow<'_, str>, Date)> {
    ["Date", "UTCDate"].into_iter().find_map(|name| {
        let text = game.tag(name).filter(|text| !text.starts_with("????"))?;
        Date::parse(text.as_bytes()).map(|date| (text, date))
    })
}

fn year(game: &dyn Candidate) -> Option<u16> {
    let year = |name| Date::parse(game.tag(name)?.as_bytes())?.year().filter(|&year| year > 0);
    year("Date").or_else(|| year("UTCDate"))
}

fn leading_number(text: &str) -> Option<u32> {
    nom::character::complete::u32::<_, ()>(text.trim()).ok().map(|(_, number)| number)
}

/// A field, or a tag by its name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Property {
    /// A word in lower case.
    Field(Field),
    /// A capitalised word.
    Tag(String),
}

impl Property {
    /// Its value in `game`; `None` while it depends on moves that have not been read.
    pub fn value<'a>(&self, game: &'a dyn Candidate) -> Option<Value<'a>> {
        match self {
            Property::Field(field) => field.value(game),
            Property::Tag(name) => Some(game.tag(name).map_or(Value::Missing, Value::Tag)),
        }
    }

    /// Whether its values are known to be whole numbers.
    pub fn is_number(&self) -> bool {
        const ENDINGS: [&str; 6] = ["elo", "rating", "ratingdiff", "fideid", "uscf", "plycount"];
        match self {
            Property::Field(field) => {
                matches!(field, Field::Game | Field::Plies | Field::Year | Field::Round)
            }
            Property::Tag(name) => ENDINGS.iter().any(|ending| {
                let start = name.len().checked_sub(ending.len());
                start.is_some_and(|start| {
                    name.as_bytes()[start..].eq_ignore_ascii_case(ending.as_bytes())
                })
            }),
        }
    }

    /// The tag's name, if it is a tag.
    pub fn tag_name(&self) -> Option<&str> {
        match self {
            Property::Tag(name) => Some(name),
            Property::Field(_) => None,
        }
    }

    /// The property that `word` names. `others` are further words that would have been right.
    pub fn among<'a>(
        word: &str,
        others: impl IntoIterator<Item = &'a str>,
    ) -> Result<Property, QueryErrorKind> {
        if let Some(&(_, field)) = Field::NAMED.iter().find(|(name, _)| *name == word) {
            return Ok(Property::Field(field));
        }
        if word.starts_with(|first: char| first.is_ascii_uppercase()) && is_tag_name(word) {
            return Ok(Property::Tag(word.to_owned()));
        }
        let mut known: Vec<&str> = others.into_iter().collect();
        known.extend(Field::NAMED.map(|(name, _)| name));
        known.extend(USUAL_TAGS);
        Err(QueryErrorKind::UnknownName { word: word.to_owned(), meant: nearest(word, known) })
    }
}

/// The field or the usual tag that an absent tag's name may be a slip for.
pub(crate) fn likelier_name(tag: &str) -> Option<String> {
    let is_usual = ["Date", "Round", "Result"]
        .iter()
        .chain(&USUAL_TAGS)
        .any(|usual| usual.eq_ignore_ascii_case(tag));
    let names = Field::NAMED.map(|(name, _)| name).into_iter().chain(USUAL_TAGS);
    nearest(tag, names).filter(|_| !is_usual)
}

/// Whether a file can have a tag of this name.
pub(crate) fn is_tag_name(word: &str) -> bool {
    !word.is_empty()
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-+#:./ ".contains(&byte))
}

/// White's and Black's.
pub const RATING_TAGS: [&str; 2] = ["WhiteElo", "BlackElo"];

/// The tags that are offered for a word that is no field.
pub(crate) const USUAL_TAGS: [&str; 19] = [
    "Event",
    "Site",
    "White",
    "Black",
    "WhiteElo",
    "BlackElo",
    "WhiteTitle",
    "BlackTitle",
    "WhiteTeam",
    "BlackTeam",
    "WhiteFideId",
    "BlackFideId",
    "TimeControl",
    "Termination",
    "Variant",
    "Annotator",
    "EventDate",
    "UTCDate",
    "FEN",
];

impl FromStr for Property {
    type Err = QueryErrorKind;

    fn from_str(word: &str) -> Result<Property, QueryErrorKind> {
        Property::among(word.trim(), [])
    }
}

impl fmt::Display for Property {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Property::Field(field) => field.name(),
            Property::Tag(name) => name,
        })
    }
}
