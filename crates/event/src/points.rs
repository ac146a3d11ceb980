//! Points, added without rounding, and what each result is worth.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Sub};

/// A score or a tie-break's value. It counts hundredths, so that sums are exact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Points(i64);

impl Points {
    /// One point.
    pub const ONE: Points = Points(100);
    /// Half a point.
    pub const HALF: Points = Points(50);
    /// No point.
    pub const ZERO: Points = Points(0);
    pub(crate) const HUNDREDTH: Points = Points(1);

    /// As a number.
    pub fn value(self) -> f64 {
        self.0 as f64 / 100.0
    }

    pub(crate) fn hundredths(self) -> i64 {
        self.0
    }

    pub(crate) fn whole(number: impl TryInto<i32>) -> Points {
        Points(100 * i64::from(number.try_into().unwrap_or(i32::MAX)))
    }

    /// Reads `4.5` or `4,5`, below 10,000.
    pub(crate) fn parse(text: &str) -> Option<Points> {
        let number: f64 = text.trim().replace(',', ".").parse().ok()?;
        (number.abs() < 10_000.0).then(|| Points((number * 100.0).round() as i64))
    }

    pub(crate) fn times(self, other: Points) -> Points {
        Points(self.0.saturating_mul(other.0) / 100)
    }

    /// To the nearest multiple of `step`, with a half rounded up.
    pub(crate) fn mean(values: impl Iterator<Item = Points>, step: Points) -> Option<Points> {
        let (sum, count) = values.fold((0, 0), |(sum, count), value| (sum + value.0, count + 1));
        let divisor = count * step.0;
        (count > 0).then(|| Points((2 * sum + divisor).div_euclid(2 * divisor) * step.0))
    }
}

impl Add for Points {
    type Output = Points;

    fn add(self, other: Points) -> Points {
        Points(self.0.saturating_add(other.0))
    }
}

impl Sub for Points {
    type Output = Points;

    fn sub(self, other: Points) -> Points {
        Points(self.0 - other.0)
    }
}

impl Sum for Points {
    fn sum<I: Iterator<Item = Points>>(points: I) -> Points {
        points.fold(Points::ZERO, Add::add)
    }
}

impl fmt::Display for Points {
    /// With the precision that is asked for, by default one decimal, or more if the value has them.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let needed = usize::from(self.0 % 100 != 0) + usize::from(self.0 % 10 != 0);
        write!(f, "{:.*}", f.precision().unwrap_or(1).max(needed), self.value())
    }
}

/// What an event gives for each result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Scoring {
    pub win: Points,
    pub draw: Points,
    pub loss: Points,
    /// For a forfeit or a round without a game.
    pub absence: Points,
    pub pairing_bye: Points,
}

impl Scoring {
    /// Article 10.1 of the Laws.
    pub const GAMES: Scoring = Scoring::new(Points::ONE, Points::HALF, Points::ZERO);
    pub const MATCHES: Scoring = Scoring {
        pairing_bye: Points::ONE,
        ..Scoring::new(Points(200), Points::ONE, Points::ZERO)
    };

    pub const fn new(win: Points, draw: Points, loss: Points) -> Scoring {
        Scoring { win, draw, loss, absence: Points::ZERO, pairing_bye: win }
    }
}

impl Default for Scoring {
    fn default() -> Scoring {
        Scoring::GAMES
    }
}
