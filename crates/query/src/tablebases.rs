//! Giving a selection the tablebases that `wdl` and `dtz` ask.

use plycheck_io::{Monitor, Notice, ReadError};
use plycheck_tablebase::Tablebases;

use crate::condition::GameTest;
use crate::position_test::{Measure, PositionTest};
use crate::query::Query;
use crate::selection::Selection;

/// A query asks for `wdl` or `dtz`, and no tablebases are named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`wdl` and `dtz` need tablebases, and no folder of them is named")]
pub struct NoTablebasesError;

impl Selection {
    /// The same games, with `tablebases`.
    ///
    /// # Errors
    /// If its query asks for tablebases, and there are none.
    pub fn with_tablebases(self, tablebases: &Tablebases) -> Result<Selection, NoTablebasesError> {
        let mut is_asked = false;
        let mut measure = |measure: &Measure| match measure {
            Measure::Stored(metric, _) => {
                is_asked = true;
                Measure::Stored(*metric, tablebases.clone())
            }
            other => other.clone(),
        };
        let mut position_test = |test: &PositionTest| match test {
            PositionTest::Compare(left, relation, right) => {
                PositionTest::Compare(left.map(&mut measure), *relation, right.map(&mut measure))
            }
            other => other.clone(),
        };
        let query = Query(self.query.0.map(&mut |test| match test {
            GameTest::Reaches(sequence) => GameTest::Reaches(sequence.map(&mut position_test)),
            other => other.clone(),
        }));
        match is_asked && tablebases.is_empty() {
            true => Err(NoTablebasesError),
            false => Ok(Selection { query, tablebases: tablebases.clone(), ..self }),
        }
    }
}

/// Tells `monitor` of each table that has turned out to be unusable.
pub fn report_table_errors(tablebases: &Tablebases, monitor: &mut dyn Monitor) {
    for error in tablebases.take_errors() {
        let cause = std::io::Error::other(error.kind);
        monitor.notice(Notice::Unreadable(ReadError::new(error.path, cause)));
    }
}
