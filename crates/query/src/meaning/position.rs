//! The words about one position, inside `reaches`.

use plycheck_chess::Color;
use plycheck_tablebase::Tablebases;

use super::interpreter::{
    GAME_FUNCTIONS, Interpreted, Interpreter, POSITION_FUNCTIONS, POSITION_WORDS, choice, is_among,
    term, usage,
};
use crate::error::QueryErrorKind;
use crate::logic::Logic;
use crate::pattern::{self, Material};
use crate::position_test::{
    Measure, PieceOn, PieceSet, PositionSequence, PositionTest, Streak, TableMetric,
};
use crate::property::Property;
use crate::syntax::{Clause, ClauseForm, Sign};
use crate::term::{Relation, Term};

const TURN_USAGE: QueryErrorKind = QueryErrorKind::Usage("turn = \"white\"");

impl Interpreter {
    pub(super) fn sequence(self, clause: &Clause<'_>) -> Interpreted<PositionSequence> {
        let (condition, length) = match &clause.form {
            ClauseForm::Then(parts) => {
                let mut streaks = Vec::new();
                for part in parts {
                    streaks.extend(self.sequence(part)?.0);
                }
                return Ok(PositionSequence(streaks));
            }
            ClauseForm::For(condition, length) => (&**condition, *length),
            _ => (clause, 1),
        };
        let condition =
            self.logic(condition, Interpreter::position_test, PositionTest::mirrored)?;
        Ok(PositionSequence(vec![Streak { condition, length }]))
    }

    pub(super) fn position_test(self, clause: &Clause<'_>) -> Interpreted<Logic<PositionTest>> {
        let notation = self.notation;
        match &clause.form {
            ClauseForm::Word("check") => Ok(Logic::Test(PositionTest::Check)),
            ClauseForm::Word("final") => Ok(Logic::Test(PositionTest::Final)),
            ClauseForm::Call("on", _) => {
                let present = |word| PositionTest::Count(PieceSet::of([word]), 1..=u32::MAX);
                Ok(Logic::all(piece_words(clause)?.into_iter().map(present).map(Logic::Test)))
            }
            ClauseForm::Call("material", _) => Ok(clause.read_text(str::parse::<Material>)?.0),
            ClauseForm::Call("position", _) => {
                clause.read_text(|text| pattern::whole_position(text, notation))
            }
            ClauseForm::Call("pawns", _) => clause.read_text(|text| pattern::pawns(text, notation)),
            ClauseForm::Call("move", _) => {
                let pattern =
                    clause.read_text(|text| pattern::move_pattern(text, notation.language))?;
                Ok(Logic::Test(PositionTest::Played(pattern)))
            }
            ClauseForm::Compare(left, Sign::Relation(relation), right) => {
                comparison(left, *relation, right)
            }
            ClauseForm::Compare(left, Sign::Matches, _) => {
                term(left, measure).and(clause.wrong(QueryErrorKind::InsideReaches))
            }
            ClauseForm::For(..) | ClauseForm::Then(_) => {
                clause.wrong(QueryErrorKind::NestedSequence)
            }
            _ => term(clause, measure).and(clause.wrong(QueryErrorKind::NotACondition)),
        }
    }
}

/// The argument of `on` or `count`. A mistake is placed at its word.
fn piece_words(call: &Clause<'_>) -> Interpreted<Vec<PieceOn>> {
    let argument = call.argument()?;
    let ClauseForm::Text(text) = &argument.form else { return call.misused() };
    pattern::piece_words(text).or_else(|(word, mistake)| {
        // Escapes and wide quotes shift the text against the query.
        if argument.span.len() != text.len() + 2 {
            return argument.wrong(mistake);
        }
        let start = argument.span.start + 1 + nom::Offset::offset(text.as_str(), word);
        Err((start..start + word.len(), mistake))
    })
}

fn measure(clause: &Clause<'_>) -> Interpreted<Measure> {
    match clause.form {
        ClauseForm::Word("ply") => Ok(Measure::Ply),
        ClauseForm::Word("wdl") => Ok(Measure::Stored(TableMetric::Wdl, Tablebases::default())),
        ClauseForm::Word("dtz") => Ok(Measure::Stored(TableMetric::Dtz, Tablebases::default())),
        ClauseForm::Call("count", _) => Ok(Measure::Count(PieceSet::of(piece_words(clause)?))),
        ClauseForm::Word("turn") => clause.wrong(TURN_USAGE),
        ClauseForm::Word("check" | "final") => clause.wrong(QueryErrorKind::NotAValue),
        ClauseForm::Word(word) if let Some(usage) = usage(word) => clause.wrong(usage),
        ClauseForm::Word(word) => clause
            .blame(Property::among(word, POSITION_WORDS).and(Err(QueryErrorKind::InsideReaches))),
        ClauseForm::Call(name, _) if is_among(&GAME_FUNCTIONS, name) => {
            clause.wrong(QueryErrorKind::InsideReaches)
        }
        ClauseForm::Call(name, _) if is_among(&POSITION_FUNCTIONS, name) => {
            clause.wrong(QueryErrorKind::NotAValue)
        }
        _ => clause.misused(),
    }
}

fn comparison(
    left: &Clause<'_>,
    relation: Relation,
    right: &Clause<'_>,
) -> Interpreted<Logic<PositionTest>> {
    let ([left, right], exchanged) = Clause::value_last(left, right);
    let relation = if exchanged { relation.reversed() } else { relation };
    if let ClauseForm::Word("turn") = left.form {
        return turn(relation, right);
    }
    Ok(match (term(left, measure)?, term(right, measure)?) {
        (Term::Atom(Measure::Count(pieces)), Term::Number(bound))
            if bound.fract() == 0.0 && bound <= 64.0 =>
        {
            counted(pieces, relation, bound as u32)
        }
        (left, right) => Logic::Test(PositionTest::Compare(left, relation, right)),
    })
}

fn turn(relation: Relation, side: &Clause<'_>) -> Interpreted<Logic<PositionTest>> {
    let (ClauseForm::Text(name), false) = (&side.form, relation.is_ordering()) else {
        return side.wrong(TURN_USAGE);
    };
    let named = Color::ALL[side.blame(choice(name, "a side", &Color::ALL.map(Color::name)))?];
    Ok(Logic::Test(PositionTest::Turn(if relation == Relation::Equal { named } else { !named })))
}

/// A count against a number as a range, which scans fast and which the bounds can rule out.
fn counted(pieces: PieceSet, relation: Relation, bound: u32) -> Logic<PositionTest> {
    let within = |range| Logic::Test(PositionTest::Count(pieces, range));
    match relation {
        Relation::Equal => within(bound..=bound),
        Relation::Unequal => within(bound..=bound).negated(),
        Relation::Less => within(bound..=u32::MAX).negated(),
        Relation::AtMost => within(0..=bound),
        Relation::Greater => within(bound + 1..=u32::MAX),
        Relation::AtLeast => within(bound..=u32::MAX),
    }
}
