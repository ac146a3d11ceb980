//! The words about a whole game.

use plycheck_chess::{Color, Ending, Variant};
use plycheck_pgn::finding::Code;
use plycheck_pgn::grammar::{Date, outcome_value};
use plycheck_pgn::time_control::Speed;

use super::interpreter::{
    GAME_FUNCTIONS, Interpreted, Interpreter, POSITION_FUNCTIONS, POSITION_WORDS, choice, is_among,
    term, usage,
};
use crate::condition::{Annotation, GameTest};
use crate::error::QueryErrorKind;
use crate::logic::Logic;
use crate::matching::Player;
use crate::pattern::Notation;
use crate::property::{Field, Property};
use crate::syntax::{Clause, ClauseForm, Sign};
use crate::term::{Reduction, Relation, Term, Value};
use crate::text_pattern::TextPattern;
use crate::variants;

pub(crate) fn condition(
    clause: &Clause<'_>,
    mut notation: Notation,
) -> Interpreted<Logic<GameTest>> {
    if notation.variant == Variant::Standard {
        notation.variant = variants::sole(named_variants(clause));
    }
    Interpreter { notation, eithers: 0 }.logic(clause, Interpreter::game_test, GameTest::mirrored)
}

/// Those in comparisons such as `variant = "atomic"`, which must be known before a position is read.
fn named_variants(clause: &Clause<'_>) -> Vec<Variant> {
    match &clause.form {
        ClauseForm::And(parts) | ClauseForm::Or(parts) => {
            parts.iter().flat_map(named_variants).collect()
        }
        ClauseForm::Compare(left, Sign::Relation(Relation::Equal), right) => {
            match Clause::value_last(left, right).0.map(|side| &side.form) {
                [ClauseForm::Word("variant" | "Variant"), ClauseForm::Text(label)] => {
                    vec![label.parse().unwrap_or_default()]
                }
                _ => Vec::new(),
            }
        }
        _ => Vec::new(),
    }
}

impl Interpreter {
    fn game_test(self, clause: &Clause<'_>) -> Interpreted<Logic<GameTest>> {
        let test = match &clause.form {
            ClauseForm::Call("reaches", _) => return self.reaches(clause.argument()?),
            ClauseForm::Call("player", _) => GameTest::Plays(player(clause)?, None),
            ClauseForm::Call("white", _) => GameTest::Plays(player(clause)?, Some(Color::White)),
            ClauseForm::Call("black", _) => GameTest::Plays(player(clause)?, Some(Color::Black)),
            ClauseForm::Call("finding", _) => GameTest::Finding(clause.read_text(finding_code)?),
            ClauseForm::Call("has", _) => has(clause)?,
            ClauseForm::Compare(left, Sign::Matches, right) => {
                let subject = term(left, property)?;
                let ClauseForm::Text(pattern) = &right.form else {
                    return right.wrong(QueryErrorKind::Usage("Event ~ \"blitz|bullet\""));
                };
                GameTest::Matches(subject, right.blame(TextPattern::new(pattern))?)
            }
            ClauseForm::Compare(left, Sign::Relation(relation), right) => {
                comparison(left, *relation, right)?
            }
            ClauseForm::For(..) | ClauseForm::Then(_) => {
                return clause.wrong(QueryErrorKind::NestedSequence);
            }
            _ => return term(clause, property).and(clause.wrong(QueryErrorKind::NotACondition)),
        };
        Ok(Logic::Test(test))
    }

    fn reaches(self, inside: &Clause<'_>) -> Interpreted<Logic<GameTest>> {
        if let ClauseForm::Call("either", _) = inside.form {
            let plain = self.inside_either(inside)?.reaches(inside.argument()?)?;
            return Ok(plain.or_mirrored(GameTest::mirrored));
        }
        Ok(Logic::Test(GameTest::Reaches(self.sequence(inside)?)))
    }
}

fn player(call: &Clause<'_>) -> Interpreted<Player> {
    call.read_text(|name| name.parse().map_err(|_| QueryErrorKind::EmptyName))
}

pub(crate) fn finding_code(name: &str) -> Result<Code, QueryErrorKind> {
    let names: Vec<&str> = Code::ALL.iter().map(|code| code.name()).collect();
    match Code::ALL[choice(name, "the code of a finding", &names)?] {
        Code::NeedlessResignation | Code::DrawInWonEnding => Err(QueryErrorKind::TablebaseFinding),
        code => Ok(code),
    }
}

fn has(call: &Clause<'_>) -> Interpreted<GameTest> {
    let argument = call.argument()?;
    let word = match &argument.form {
        ClauseForm::Word(word) => word,
        ClauseForm::Text(word) => word.as_str(),
        _ => return call.misused(),
    };
    if let Some(&(_, annotation)) = Annotation::NAMED.iter().find(|(name, _)| *name == word) {
        return Ok(GameTest::Annotated(annotation));
    }
    argument
        .blame(Property::among(word, Annotation::NAMED.map(|(name, _)| name)))
        .map(GameTest::Known)
}

fn property(clause: &Clause<'_>) -> Interpreted<Property> {
    match clause.form {
        ClauseForm::Word(word) if POSITION_WORDS.contains(&word) => {
            clause.wrong(QueryErrorKind::OutsideReaches)
        }
        ClauseForm::Word(word) if let Some(usage) = usage(word) => clause.wrong(usage),
        ClauseForm::Word(word) => clause.blame(word.parse()),
        ClauseForm::Call(name, _) if is_among(&POSITION_FUNCTIONS, name) => {
            clause.wrong(QueryErrorKind::OutsideReaches)
        }
        ClauseForm::Call(name, _) if is_among(&GAME_FUNCTIONS, name) => {
            clause.wrong(QueryErrorKind::NotAValue)
        }
        _ => clause.misused(),
    }
}

fn comparison(left: &Clause<'_>, relation: Relation, right: &Clause<'_>) -> Interpreted<GameTest> {
    let ([left, right], exchanged) = Clause::value_last(left, right);
    let relation = if exchanged { relation.reversed() } else { relation };
    let (subject, mut value) = (term(left, property)?, term(right, property)?);
    let Term::Atom(property) = &subject else {
        return Ok(GameTest::Compare(subject, relation, value));
    };
    match (property, &value) {
        (Property::Field(Field::Date), Term::Text(text)) => {
            let date =
                Date::parse(text.as_bytes()).ok_or_else(|| QueryErrorKind::Date(text.clone()));
            return Ok(GameTest::Dated(property.clone(), relation, right.blame(date)?));
        }
        (Property::Field(Field::Date), Term::Number(_) | Term::Reduced(..)) => {
            return right.wrong(QueryErrorKind::Usage("date >= \"2024.03\""));
        }
        (Property::Tag(name), Term::Text(text))
            if (relation.is_ordering() || text.contains(['-', '/']))
                && name.ends_with("Date")
                && let Some(date) = Date::parse(text.as_bytes()) =>
        {
            return Ok(GameTest::Dated(property.clone(), relation, date));
        }
        (Property::Tag(name), Term::Number(_) | Term::Reduced(..))
            if name.ends_with("Date") && value.atoms().is_empty() =>
        {
            return right.wrong(QueryErrorKind::Usage("Date >= \"2024.03\""));
        }
        (Property::Tag(name), Term::Reduced(..))
            if name.eq_ignore_ascii_case("TimeControl") && value.atoms().is_empty() =>
        {
            return right.wrong(QueryErrorKind::Usage("TimeControl = \"180+2\""));
        }
        // Without its quotes, `1-0` is a subtraction.
        (_, Term::Reduced(..))
            if property.to_string().eq_ignore_ascii_case("result") && value.atoms().is_empty() =>
        {
            return right.wrong(QueryErrorKind::Usage("result = \"1-0\""));
        }
        // As texts, 900 would be more than 2000. Other text is in no order with a number.
        (_, Term::Text(text)) if property.is_number() => match Value::Tag(text.into()).number() {
            Some(number) => value = Term::Number(number),
            None if relation.is_ordering() => {
                let number = Term::Reduced(Reduction::Sum, vec![subject]);
                return Ok(GameTest::Compare(number, relation, value));
            }
            None => {}
        },
        (Property::Field(field), Term::Text(text)) => {
            value = Term::Text(right.blame(field_value(*field, text))?.to_owned());
        }
        _ => {}
    }
    Ok(GameTest::Compare(subject, relation, value))
}

/// A field with few values is never compared with one that it cannot have.
pub(crate) fn field_value(field: Field, text: &str) -> Result<&str, QueryErrorKind> {
    let (what, choices): (_, Vec<&str>) = match field {
        Field::Result if let Some(result) = outcome_value(text.as_bytes()) => {
            return Ok(result.as_str());
        }
        Field::Result => {
            ("a result", plycheck_chess::Outcome::ALL.map(|result| result.as_str()).to_vec())
        }
        Field::Variant => return variants::field_value(text),
        Field::Status => ("a status", vec!["valid", "invalid", "skipped"]),
        Field::Ending => ("an ending", Ending::ALL.iter().map(|ending| ending.name()).collect()),
        Field::Speed => ("a speed", Speed::ALL.map(Speed::name).to_vec()),
        _ => return Ok(text),
    };
    Ok(choices[choice(text, what, &choices)?])
}
