//! A condition on the moves of a main line, in the language of queries.

use plycheck_chess::notation::Language;
use plycheck_chess::{Move, Position};

use crate::error::QueryError;
use crate::logic::Logic;
use crate::move_test::{MoveField, MoveTest};
use crate::term::Value;
use crate::{meaning, scan, syntax};

/// A condition on a move, on the position in which it is made, and on values that the caller has.
#[derive(Clone, Debug)]
pub struct MoveCondition(Logic<MoveTest>);

impl MoveCondition {
    /// Reads a condition that may name `fields`, and whose moves are written in `language`.
    ///
    /// # Errors
    /// At the first mistake, with its place.
    pub fn parse(
        text: &str,
        language: Language,
        fields: &[MoveField],
    ) -> Result<MoveCondition, QueryError> {
        let read = |tree| meaning::move_condition(&tree, language, fields);
        let condition = syntax::parse(text).and_then(read);
        condition.map(MoveCondition).map_err(|(span, kind)| QueryError::new(text, span, kind))
    }

    /// The fields that it names, each once.
    pub fn fields(&self) -> Vec<&'static str> {
        let mut names =
            Vec::from_iter(self.0.tests().into_iter().flat_map(MoveTest::fields).copied());
        names.sort_unstable();
        names.dedup();
        names
    }

    /// Clears the entry of `kept` for each of `moves` that fails it. The first is made in `start` and
    /// is ply `first_ply`. `field` gives a field's value for the move at an index.
    pub fn narrow<'a>(
        &'a self,
        (start, moves): (&Position, &[Move]),
        first_ply: u32,
        field: impl Fn(&str, usize) -> Value<'a>,
        kept: &mut [bool],
    ) {
        let scanned = self.0.map(&mut |test| match test {
            MoveTest::Before(inner) | MoveTest::After(inner) => {
                (test, scan::each_position(inner, start, moves, first_ply))
            }
            _ => (test, Vec::new()),
        });
        for (index, is_kept) in kept.iter_mut().enumerate().filter(|(_, is_kept)| **is_kept) {
            let atom = |name: &'a &'static str| Some(field(name, index));
            let truth = scanned.truth(&|(test, passes)| {
                Some(match *test {
                    MoveTest::Before(_) => passes[index],
                    MoveTest::After(_) => passes[index + 1],
                    MoveTest::Compare(left, relation, right) => {
                        relation.holds(&left.value(&atom)?, &right.value(&atom)?)
                    }
                    MoveTest::Matches(term, pattern) => pattern.is_in(&term.value(&atom)?),
                    MoveTest::Known(term) => term.value(&atom)?.is_known(),
                })
            });
            *is_kept = truth == Some(true);
        }
    }
}
