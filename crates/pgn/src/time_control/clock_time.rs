//! A time on a chess clock.

use std::fmt;
use std::ops::{Add, Sub};

use plycheck_chess::notation::{NO_MATCH, Parsed};

/// A time on a chess clock, to the millisecond. It prints as `1:29:58`, as `[%clk]` has it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClockTime(i64);

impl ClockTime {
    /// No time.
    pub const ZERO: ClockTime = ClockTime(0);

    /// So many milliseconds.
    pub const fn from_millis(millis: i64) -> ClockTime {
        ClockTime(millis)
    }

    /// So many seconds.
    pub const fn from_seconds(seconds: i32) -> ClockTime {
        ClockTime(seconds as i64 * 1000)
    }

    /// In milliseconds.
    pub const fn millis(self) -> i64 {
        self.0
    }

    /// In seconds.
    pub fn seconds(self) -> f64 {
        self.0 as f64 / 1000.0
    }

    /// Whether this differs from `target` by a smaller factor than `rival` does.
    pub(crate) fn is_nearer(self, target: ClockTime, rival: ClockTime) -> bool {
        let factor = |time: ClockTime| {
            let (time, target) = (time.0.max(1) as f64, target.0.max(1) as f64);
            time.max(target) / time.min(target)
        };
        factor(self) < factor(rival)
    }
}

impl Add for ClockTime {
    type Output = ClockTime;

    fn add(self, other: ClockTime) -> ClockTime {
        ClockTime(self.0.saturating_add(other.0))
    }
}

impl Sub for ClockTime {
    type Output = ClockTime;

    fn sub(self, other: ClockTime) -> ClockTime {
        ClockTime(self.0.saturating_sub(other.0))
    }
}

impl fmt::Display for ClockTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, millis) = (if self.0 < 0 { "-" } else { "" }, self.0.unsigned_abs());
        let seconds = millis / 1000;
        write!(f, "{sign}{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)?;
        match millis % 1000 {
            0 => Ok(()),
            part if part % 100 == 0 => write!(f, ".{}", part / 100),
            part => write!(f, ".{part:03}"),
        }
    }
}

/// A number without a sign, such as `12`, `0.52` or `.5`.
#[derive(Clone, Copy)]
pub(crate) struct Decimal {
    pub thousandths: i64,
    pub has_point: bool,
}

/// Reads up to nine digits before the point, which keeps every later sum in range.
#[inline(always)]
pub(crate) fn decimal(input: &[u8]) -> Parsed<'_, Decimal> {
    let (mut rest, mut thousandths) = (input, 0);
    while let [digit @ b'0'..=b'9', after @ ..] = rest {
        if input.len() - after.len() > 9 {
            return Err(NO_MATCH);
        }
        (rest, thousandths) = (after, thousandths * 10 + 1000 * i64::from(digit - b'0'));
    }
    let has_point = matches!(rest, [b'.', b'0'..=b'9', ..]);
    if has_point {
        let mut place = 100;
        rest = &rest[1..];
        while let [digit @ b'0'..=b'9', after @ ..] = rest {
            thousandths += place * i64::from(digit - b'0');
            (rest, place) = (after, place / 10);
        }
    }
    if rest.len() == input.len() {
        return Err(NO_MATCH);
    }
    Ok((rest, Decimal { thousandths, has_point }))
}
