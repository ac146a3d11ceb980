//! The conditions that the short criteria, such as `rating` and `eco`, stand for.

use std::fmt::Display;
use std::str::FromStr;

use plycheck_pgn::grammar::Date;
use plycheck_pgn::time_control::{Speed, TimeControl};

use crate::condition::GameTest;
use crate::error::QueryErrorKind;
use crate::logic::Logic;
use crate::matching::Range;
use crate::meaning::{field_value, finding_code};
use crate::pattern::{self, Material, Notation};
use crate::position_test::{PositionSequence, PositionTest};
use crate::property::{Field, Property, RATING_TAGS};
use crate::tag_condition::TagCondition;
use crate::term::{Relation, Term};

type Condition = Logic<GameTest>;
pub(crate) type ReadCondition = Result<Condition, QueryErrorKind>;

pub(crate) fn parsed<T: FromStr<Err: Display>>(text: &str) -> Result<T, QueryErrorKind> {
    text.trim().parse().map_err(|cause: T::Err| QueryErrorKind::Value(cause.to_string()))
}

fn compare(property: Property, relation: Relation, value: Term<Property>) -> Condition {
    Logic::Test(GameTest::Compare(Term::Atom(property), relation, value))
}

fn bounded<T>(range: &Range<T>, bound: impl Fn(Relation, &T) -> Condition) -> Condition {
    let low = range.low.iter().map(|low| bound(Relation::AtLeast, low));
    Logic::all(low.chain(range.high.iter().map(|high| bound(Relation::AtMost, high))))
}

pub(crate) fn between(property: &Property, range: &Range<u64>) -> Condition {
    bounded(range, |relation, &n| compare(property.clone(), relation, Term::Number(n as f64)))
}

pub(crate) fn field_between(field: Field, range: &str) -> ReadCondition {
    Ok(between(&Property::Field(field), &parsed(range)?))
}

pub(crate) fn field_is(field: Field, text: &str) -> ReadCondition {
    let value = Term::Text(field_value(field, text.trim())?.into());
    Ok(compare(Property::Field(field), Relation::Equal, value))
}

pub(crate) fn rating(range: &str) -> ReadCondition {
    // Zero or a higher number in a rating's tag is a mistake or a stand-in for "unknown".
    const HIGHEST: u64 = 4500;
    let Range { low, high } = parsed(range)?;
    let range = Range { low: low.or(Some(1)), high: high.or(Some(HIGHEST)) };
    Ok(Logic::all(RATING_TAGS.map(|tag| between(&Property::Tag(tag.into()), &range))))
}

pub(crate) fn date(range: &str) -> ReadCondition {
    Ok(bounded(&parsed::<Range<Date>>(range)?, |relation, &date| {
        Logic::Test(GameTest::Dated(Property::Field(Field::Date), relation, date))
    }))
}

/// A speed, or a TimeControl tag in which `+0` may be left out.
pub(crate) fn time_control(text: &str) -> ReadCondition {
    if let Ok(speed) = text.parse::<Speed>() {
        return field_is(Field::Speed, speed.name());
    } else if text != "-" && TimeControl::parse(text.as_bytes()).is_none() {
        return Err(QueryErrorKind::TimeControl);
    }
    let bare = text.trim_end_matches("+0");
    Ok(Logic::any([bare.to_owned(), format!("{bare}+0")].map(|text| {
        compare(Property::Tag("TimeControl".into()), Relation::Equal, Term::Text(text))
    })))
}

pub(crate) fn finding(code: &str) -> ReadCondition {
    Ok(Logic::Test(GameTest::Finding(finding_code(code)?)))
}

pub(crate) fn reaches(position: Logic<PositionTest>) -> Condition {
    Logic::Test(GameTest::Reaches(PositionSequence::single(position)))
}

pub(crate) fn position(text: &str, notation: Notation) -> ReadCondition {
    pattern::whole_position(text, notation).map(reaches)
}

pub(crate) fn material(text: &str) -> ReadCondition {
    Ok(reaches(text.parse::<Material>()?.0).or_mirrored(GameTest::mirrored))
}

pub(crate) fn eco(range: &str) -> ReadCondition {
    Ok(bounded(&parsed(range)?, |relation, EcoPrefix(start)| {
        let code =
            if relation == Relation::AtMost { format!("{start:9<3}") } else { start.clone() };
        compare(Property::Field(Field::Eco), relation, Term::Text(code))
    }))
}

/// For each tag, one of the wanted values and none of the unwanted ones.
pub(crate) fn tags(conditions: &[TagCondition]) -> Condition {
    let test = |condition: &TagCondition| Logic::Test(GameTest::Tagged(condition.clone()));
    Logic::all(conditions.iter().map(|condition| {
        if condition.is_negated {
            return test(condition).negated();
        }
        let name = condition.property.to_string();
        let is_alternative = |other: &&TagCondition| {
            !other.is_negated && other.property.to_string().eq_ignore_ascii_case(&name)
        };
        Logic::any(conditions.iter().filter(is_alternative).map(test))
    }))
}

/// An ECO code or the start of one.
#[derive(Clone, Debug)]
struct EcoPrefix(String);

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
