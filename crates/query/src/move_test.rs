//! The tests on one move of a main line.

use crate::logic::Logic;
use crate::position_test::PositionTest;
use crate::term::{Relation, Term};
use crate::text_pattern::TextPattern;

/// A value that the caller of a [`MoveCondition`](crate::MoveCondition) has for each move.
#[derive(Clone, Copy, Debug)]
pub struct MoveField {
    /// Its name in a condition.
    pub name: &'static str,
    /// Whether it is never text.
    pub is_number: bool,
}

/// A field is given by its name.
#[derive(Clone, Debug)]
pub(crate) enum MoveTest {
    /// On the position in which the move is made.
    Before(Logic<PositionTest>),
    /// On the position after it, which knows the move and whether it is the last.
    After(Logic<PositionTest>),
    Compare(Term<&'static str>, Relation, Term<&'static str>),
    Matches(Term<&'static str>, TextPattern),
    Known(Term<&'static str>),
}

impl MoveTest {
    pub fn fields(&self) -> Vec<&&'static str> {
        match self {
            MoveTest::Before(_) | MoveTest::After(_) => Vec::new(),
            MoveTest::Compare(left, _, right) => [left.atoms(), right.atoms()].concat(),
            MoveTest::Matches(term, _) | MoveTest::Known(term) => term.atoms(),
        }
    }

    pub fn mirrored(&self) -> MoveTest {
        match self {
            MoveTest::Before(test) => MoveTest::Before(test.map(&mut PositionTest::mirrored)),
            MoveTest::After(test) => MoveTest::After(test.map(&mut PositionTest::mirrored)),
            other => other.clone(),
        }
    }
}
