//! The words about one move: those about a position, and the caller's fields.

use std::ops::Range;

use plycheck_chess::Variant;
use plycheck_chess::notation::Language;

use super::interpreter::{
    GAME_FUNCTIONS, Interpreted, Interpreter, POSITION_WORDS, is_among, term, usage,
};
use crate::error::QueryErrorKind;
use crate::logic::Logic;
use crate::move_test::{MoveField, MoveTest};
use crate::pattern::Notation;
use crate::property::Property;
use crate::syntax::{Clause, ClauseForm, Sign};
use crate::term::Term;
use crate::text_pattern::TextPattern;

pub(crate) fn move_condition(
    clause: &Clause<'_>,
    language: Language,
    fields: &[MoveField],
) -> Interpreted<Logic<MoveTest>> {
    let test = |interpreter: Interpreter, clause: &Clause<'_>| {
        interpreter.move_test(clause, fields).map(Logic::Test)
    };
    let notation = Notation { language, variant: Variant::Standard };
    Interpreter { notation, eithers: 0 }.logic(clause, test, MoveTest::mirrored)
}

impl Interpreter {
    fn move_test(self, clause: &Clause<'_>, fields: &[MoveField]) -> Interpreted<MoveTest> {
        let value = |clause| field_term(clause, fields);
        Ok(match &clause.form {
            ClauseForm::Call("has", _) => MoveTest::Known(value(clause.argument()?)?),
            ClauseForm::Call(name, _) if is_among(&GAME_FUNCTIONS, name) => {
                return clause.wrong(QueryErrorKind::AboutGame);
            }
            ClauseForm::Call("move", _) | ClauseForm::Word("final") => {
                MoveTest::After(self.position_test(clause)?)
            }
            ClauseForm::Call(..) | ClauseForm::Word("check") => {
                MoveTest::Before(self.position_test(clause)?)
            }
            ClauseForm::Compare(left, Sign::Matches, right) => {
                let ClauseForm::Text(pattern) = &right.form else {
                    return right.wrong(QueryErrorKind::Usage("comment ~ \"blunder|mistake\""));
                };
                MoveTest::Matches(value(left)?, right.blame(TextPattern::new(pattern))?)
            }
            ClauseForm::Compare(..) if is_about_position(clause) => {
                MoveTest::Before(self.position_test(clause)?)
            }
            ClauseForm::Compare(left, Sign::Relation(relation), right) => {
                let ([subject, other], _) = Clause::value_last(left, right);
                let is_number = |word| fields.iter().any(|it| it.name == word && it.is_number);
                if let (ClauseForm::Word(word), ClauseForm::Text(_)) = (&subject.form, &other.form)
                    && is_number(*word)
                {
                    return other.wrong(QueryErrorKind::NotANumber);
                }
                MoveTest::Compare(value(left)?, *relation, value(right)?)
            }
            ClauseForm::For(..) | ClauseForm::Then(_) => {
                return clause.wrong(QueryErrorKind::AboutGame);
            }
            _ => return value(clause).and(clause.wrong(QueryErrorKind::NotACondition)),
        })
    }
}

/// Whether a comparison has no other values than `count`, `turn` and `ply`.
fn is_about_position(clause: &Clause<'_>) -> bool {
    match &clause.form {
        ClauseForm::Word(word) => matches!(*word, "turn" | "ply"),
        ClauseForm::Compare(left, _, right) => is_about_position(left) && is_about_position(right),
        ClauseForm::Sum(parts) | ClauseForm::Call(_, parts) => parts.iter().all(is_about_position),
        ClauseForm::Negative(inner) => is_about_position(inner),
        _ => true,
    }
}

fn word(clause: &Clause<'_>) -> Interpreted<(String, Range<usize>)> {
    match clause.form {
        ClauseForm::Word(word) => Ok((word.to_owned(), clause.span.clone())),
        _ => clause.misused(),
    }
}

fn field_term(clause: &Clause<'_>, fields: &[MoveField]) -> Interpreted<Term<&'static str>> {
    let names = || fields.iter().map(|field| field.name);
    let find = |word: &str| names().find(|name| *name == word);
    let words = term(clause, word)?;
    let Some((word, span)) = words.atoms().into_iter().find(|(word, _)| find(word).is_none())
    else {
        return Ok(words.map(&mut |(word, _)| find(word).unwrap_or_default()));
    };
    let kind = match Property::among(word, names().chain(POSITION_WORDS)) {
        _ if POSITION_WORDS.contains(&word.as_str()) => QueryErrorKind::NotAValue,
        Ok(_) => QueryErrorKind::AboutGame,
        Err(unknown) => usage(word).unwrap_or(unknown),
    };
    Err((span.clone(), kind))
}
