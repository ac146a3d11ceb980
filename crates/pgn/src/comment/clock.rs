//! The ways in which comments write times.

use crate::time_control::{ClockTime, decimal};

/// A time of one, two or three numbers with colons between them.
#[derive(Clone, Copy)]
pub(super) struct WrittenTime {
    /// Its value if the last number counts seconds.
    pub time: ClockTime,
    /// Its value if it may as well be hours and minutes.
    pub in_hours: Option<ClockTime>,
}

impl WrittenTime {
    /// From the digits of `1:29:58`, the form that is on every move of a server's games.
    #[inline(always)]
    pub fn of_digits(digits: [u8; 5]) -> Option<WrittenTime> {
        let digits = digits.map(|digit| i32::from(digit.wrapping_sub(b'0')));
        let [h @ ..10, m1 @ ..6, m2 @ ..10, s1 @ ..6, s2 @ ..10] = digits else { return None };
        let time = ClockTime::from_seconds(h * 3600 + (m1 * 10 + m2) * 60 + s1 * 10 + s2);
        Some(WrittenTime { time, in_hours: None })
    }

    #[inline]
    pub fn parse(text: &[u8]) -> Option<WrittenTime> {
        const SIXTY: i64 = 60_000;
        /// No game over the board starts with so many hours.
        const TEN: i64 = 10_000;
        if let [h, b':', m1, m2, b':', s1, s2] = *text
            && let Some(written) = WrittenTime::of_digits([h, m1, m2, s1, s2])
        {
            return Some(written);
        }
        let (sign, text) = text.strip_prefix(b"-").map_or((1, text), |rest| (-1, rest));
        let (mut rest, first) = decimal(text).ok()?;
        let (mut millis, mut last, mut numbers) = (first.thousandths, first, 1);
        while let [b':', after @ ..] = rest {
            if last.has_point || numbers == 3 {
                return None;
            }
            // ChessBase breaks its lines after a colon too.
            (rest, last) = decimal(after.trim_ascii_start()).ok()?;
            if last.thousandths >= SIXTY {
                return None;
            }
            (millis, numbers) = (millis * 60 + last.thousandths, numbers + 1);
        }
        let is_doubtful = numbers == 2 && !last.has_point && first.thousandths < TEN && millis > 0;
        rest.is_empty().then(|| WrittenTime {
            time: ClockTime::from_millis(sign * millis),
            in_hours: is_doubtful.then_some(ClockTime::from_millis(sign * millis * 60)),
        })
    }
}

/// The time that a move took. Nobody gives that without its seconds.
pub(super) fn elapsed(text: &[u8]) -> Option<ClockTime> {
    WrittenTime::parse(text).map(|written| written.time).filter(|&time| time >= ClockTime::ZERO)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_prints_as_it_is_read() {
        for text in ["1:29:58", "0:00:01.5", "0:00:00.052", "-0:00:05", "72:00:00"] {
            assert_eq!(WrittenTime::parse(text.as_bytes()).unwrap().time.to_string(), text);
        }
    }
}
