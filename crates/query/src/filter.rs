//! The selecting flags, which are shorthand for a query.

use std::str::FromStr;

use plycheck_chess::notation::Language;
use plycheck_chess::{Color, Ending, Outcome};
use plycheck_pgn::finding::Code;
use plycheck_pgn::grammar::Date;
use plycheck_pgn::time_control::{Speed, TimeControl};

use super::condition::GameTest;
use super::logic::Logic;
use super::position_test::SpellSeries;
use super::property::is_tag_name;
use super::term::{Relation, Term};
use super::{Field, Material, Property, Query, QueryErrorKind, Value, pattern};
use crate::matching::{Player, Range, fold};

type Condition = Logic<GameTest>;

/// Conditions that a game must all meet. Each list is met by any of its values, or by being empty.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// The game's number in the input.
    pub numbers: Vec<Range<u64>>,
    /// A player with either colour.
    pub player: Vec<Player>,
    /// The player with White.
    pub white: Vec<Player>,
    /// The player with Black.
    pub black: Vec<Player>,
    /// For each tag, one of the wanted values and none of the unwanted ones.
    pub tags: Vec<TagCondition>,
    /// Both players' ratings.
    pub rating: Option<Range<u16>>,
    /// The date, whatever its unknown digits are.
    pub date: Option<Range<Date>>,
    /// The result.
    pub result: Vec<Outcome>,
    /// The main line's length in half-moves.
    pub plies: Option<Range<u32>>,
    /// The time control.
    pub time_control: Vec<ClockWanted>,
    /// How the game ends on the board.
    pub ending: Vec<Ending>,
    /// A position of the main line, as a FEN or as moves.
    pub position: Vec<String>,
    /// Material in the main line, for either colour.
    pub material: Vec<Material>,
    /// The code of a finding.
    pub finding: Vec<Code>,
    /// The code of the last named position.
    pub eco: Vec<Range<EcoPrefix>>,
    /// Words in the name of that position.
    pub opening: Vec<String>,
}

impl Filter {
    /// The query that these conditions stand for.
    ///
    /// # Errors
    /// If a position cannot be read, with its moves in `language`.
    pub fn query(&self, language: Language) -> Result<Query, QueryErrorKind> {
        let positions: Result<Vec<_>, _> =
            self.position.iter().map(|text| pattern::whole_position(text, language)).collect();
        let reaches = |position| Logic::Test(GameTest::Reaches(SpellSeries::single(position)));
        let plays = |player: &Player, side| Logic::Test(GameTest::Plays(player.clone(), side));
        Ok(Query(Logic::all([
            any_of(&self.numbers, |range| between(Field::Game, range, |&n| Term::Number(n as f64))),
            any_of(&self.rating, rated),
            any_of(&self.result, |result| is(Field::Result, result.as_str())),
            any_of(&self.date, dated),
            any_of(&self.time_control, ClockWanted::condition),
            any_of(&self.player, |player| Logic::any(Color::ALL.map(|side| plays(player, side)))),
            any_of(&self.white, |player| plays(player, Color::White)),
            any_of(&self.black, |player| plays(player, Color::Black)),
            tagged(&self.tags),
            any_of(&self.plies, |range| between(Field::Plies, range, |&n| Term::Number(n.into()))),
            any_of(&self.ending, |ending| is(Field::Ending, ending.name())),
            any_of(&self.finding, |&code| Logic::Test(GameTest::Finding(code))),
            any_of(positions?, reaches),
            any_of(&self.material, |material| {
                reaches(material.0.clone()).or_mirrored(GameTest::mirrored)
            }),
            any_of(&self.eco, coded),
            any_of(&self.opening, |words| Logic::Test(GameTest::OpeningWords(words.clone()))),
        ])))
    }
}

/// No condition at all if there are no values.
fn any_of<T>(values: impl IntoIterator<Item = T>, condition: impl Fn(T) -> Condition) -> Condition {
    let parts: Vec<Condition> = values.into_iter().map(condition).collect();
    if parts.is_empty() { Logic::default() } else { Logic::any(parts) }
}

fn compare(property: Property, relation: Relation, value: Term<Property>) -> Condition {
    Logic::Test(GameTest::Compare(Term::Atom(property), relation, value))
}

fn is(field: Field, text: &str) -> Condition {
    compare(Property::Field(field), Relation::Equal, Term::Text(text.into()))
}

fn bounded<T>(range: &Range<T>, bound: impl Fn(Relation, &T) -> Condition) -> Condition {
    let low = range.low.iter().map(|low| bound(Relation::AtLeast, low));
    Logic::all(low.chain(range.high.iter().map(|high| bound(Relation::AtMost, high))))
}

fn between<T>(field: Field, range: &Range<T>, term: impl Fn(&T) -> Term<Property>) -> Condition {
    bounded(range, |relation, bound| compare(Property::Field(field), relation, term(bound)))
}

impl Query {
    /// The games with these numbers.
    pub fn numbered(numbers: impl IntoIterator<Item = Range<u64>>) -> Query {
        let filter = Filter { numbers: numbers.into_iter().collect(), ..Filter::default() };
        // Only a position can be refused, and this filter has none.
        filter.query(Language::English).unwrap_or_default()
    }
}

fn rated(range: &Range<u16>) -> Condition {
    // Zero or a higher number in a rating's tag is a mistake or a stand-in for "unknown".
    const HIGHEST: u16 = 4500;
    let range = Range { low: range.low.or(Some(1)), high: range.high.or(Some(HIGHEST)) };
    Logic::all(["WhiteElo", "BlackElo"].map(|tag| {
        bounded(&range, |relation, &rating| {
            compare(Property::Tag(tag.into()), relation, Term::Number(rating.into()))
        })
    }))
}

fn dated(range: &Range<Date>) -> Condition {
    bounded(range, |relation, &date| {
        Logic::Test(GameTest::Dated(Property::Field(Field::Date), relation, date))
    })
}

fn coded(range: &Range<EcoPrefix>) -> Condition {
    bounded(range, |relation, EcoPrefix(start)| {
        let code =
            if relation == Relation::AtMost { format!("{start:9<3}") } else { start.clone() };
        compare(Property::Field(Field::Eco), relation, Term::Text(code))
    })
}

fn tagged(conditions: &[TagCondition]) -> Condition {
    let test = |condition: &TagCondition| Logic::Test(GameTest::Folded(condition.clone()));
    Logic::all(conditions.iter().map(|condition| {
        if condition.is_negated {
            return test(condition).negated();
        }
        let name = condition.property.to_string();
        let is_rival = |other: &&TagCondition| {
            !other.is_negated && other.property.to_string().eq_ignore_ascii_case(&name)
        };
        any_of(conditions.iter().filter(is_rival), test)
    }))
}

/// `Site=London` for a whole value or `Event~olymp` for a part, ignoring case and accents. `!=` and
/// `!~` are their opposites.
#[derive(Clone, Debug)]
pub struct TagCondition {
    pub(crate) property: Property,
    folded: String,
    is_whole: bool,
    is_negated: bool,
}

impl TagCondition {
    /// Whether the value is the one that it names, wanted or not.
    pub(crate) fn is_met(&self, value: &Value<'_>) -> bool {
        let text = fold(value.text().unwrap_or_default());
        if self.is_whole { text.trim() == self.folded } else { text.contains(&self.folded) }
    }
}

impl FromStr for TagCondition {
    type Err = QueryErrorKind;

    fn from_str(text: &str) -> Result<TagCondition, QueryErrorKind> {
        let at = text.find(['=', '~']).ok_or(QueryErrorKind::TagCondition)?;
        let (name, value) = (text[..at].trim_end(), &text[at + 1..]);
        let is_negated = name.ends_with('!');
        let name = name.strip_suffix('!').unwrap_or(name).trim();
        if !is_tag_name(name) || (text[at..].starts_with('=') && value.starts_with(['=', '~'])) {
            return Err(QueryErrorKind::TagCondition);
        }
        let property = if name.eq_ignore_ascii_case("Result") {
            Property::Field(Field::Result)
        } else {
            Property::Tag(name.to_owned())
        };
        let is_whole = text[at..].starts_with('=');
        Ok(TagCondition { property, folded: fold(value.trim()), is_whole, is_negated })
    }
}

/// An ECO code or the start of one.
#[derive(Clone, Debug)]
pub struct EcoPrefix(String);

impl FromStr for EcoPrefix {
    type Err = QueryErrorKind;

    fn from_str(text: &str) -> Result<EcoPrefix, QueryErrorKind> {
        let code = text.to_ascii_uppercase();
        match code.as_bytes() {
            [b'A'..=b'E', digits @ ..]
                if digits.len() <= 2 && digits.iter().all(u8::is_ascii_digit) =>
            {
                Ok(EcoPrefix(code))
            }
            _ => Err(QueryErrorKind::Eco(text.to_owned())),
        }
    }
}

/// A kind of time control, or a particular one.
#[derive(Clone, Debug)]
pub enum ClockWanted {
    /// `bullet`, `blitz`, `rapid` or `classical`.
    Speed(Speed),
    /// A TimeControl tag, in which `+0` may be left out.
    Exactly(String),
}

impl ClockWanted {
    fn condition(&self) -> Condition {
        match self {
            ClockWanted::Speed(speed) => is(Field::Speed, speed.name()),
            ClockWanted::Exactly(tag) => {
                let bare = tag.trim_end_matches("+0");
                any_of([bare.to_owned(), format!("{bare}+0")], |text| {
                    compare(Property::Tag("TimeControl".into()), Relation::Equal, Term::Text(text))
                })
            }
        }
    }
}

impl FromStr for ClockWanted {
    type Err = QueryErrorKind;

    fn from_str(text: &str) -> Result<ClockWanted, QueryErrorKind> {
        if let Ok(speed) = text.parse() {
            return Ok(ClockWanted::Speed(speed));
        }
        let is_control = text == "-" || TimeControl::parse(text.as_bytes()).is_some();
        is_control.then(|| ClockWanted::Exactly(text.into())).ok_or(QueryErrorKind::TimeControl)
    }
}
