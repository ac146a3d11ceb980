//! Points, added without rounding.

use std::iter::Sum;

/// A score or a tie-break. It counts quarters, so that sums are exact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Points(u64);

impl Points {
    /// One point.
    pub const WIN: Points = Points(4);
    /// Half a point.
    pub const DRAW: Points = Points(2);

    /// As a number.
    pub fn value(self) -> f64 {
        self.0 as f64 / Points::WIN.0 as f64
    }

    pub(crate) fn times(self, other: Points) -> Points {
        Points(self.0 * other.0 / Points::WIN.0)
    }
}

impl Sum for Points {
    fn sum<I: Iterator<Item = Points>>(points: I) -> Points {
        Points(points.map(|points| points.0).sum())
    }
}
