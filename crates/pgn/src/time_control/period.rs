//! One period of a time control, and the ways in which it is written.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case};
use nom::character::complete::{one_of, space0, space1, u32 as number};
use nom::combinator::{opt, recognize, value, verify};
use nom::sequence::{preceded, terminated};
use plycheck_chess::notation::Parsed;

use super::clock_time::{ClockTime, decimal};

pub(super) const MINUTE: i64 = 60;
pub(super) const HOUR: i64 = 60 * MINUTE;

/// One period of a time control.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Period {
    /// How many moves it is for; `None` for the rest of the game.
    pub moves: Option<u32>,
    /// The time that each player gets at its start.
    pub time: ClockTime,
    /// What each move adds.
    pub increment: ClockTime,
    /// How long the clock waits at each move.
    pub delay: ClockTime,
}

/// What the text of a period says of its unit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PeriodForm {
    /// A bare number.
    Bare,
    /// It names its unit.
    WithUnit,
    /// `G/60` or `SD/30`, whose bare number is not in seconds.
    American,
}

/// One period. A bare number is read as seconds.
pub(super) fn period(input: &[u8]) -> Parsed<'_, (Period, PeriodForm)> {
    let count = terminated(verify(number, |&moves| moves > 0), tag("/"));
    let whole_game = (alt((tag_no_case("SD"), tag_no_case("G"))), opt(tag("/")), space0);
    let (rest, (moves, whole_game, (time, has_unit))) =
        (opt(count), opt(whole_game), duration).parse(input)?;
    let extra = |word, sign| {
        let name = (alt((tag_no_case(word), sign)), opt(tag("/")), space0);
        let before = (space0, opt(one_of(";,")), space0, name);
        opt(preceded(before, terminated(duration, opt(per_move))))
    };
    let sign = |letters| recognize(one_of(letters));
    let (rest, (increment, delay)) =
        (extra("inc", sign("+|")), extra("delay", sign("dD"))).parse(rest)?;
    let [increment, delay] = [increment, delay].map(|part| part.unwrap_or_default().0);
    let form = match (has_unit, whole_game) {
        (true, _) => PeriodForm::WithUnit,
        (false, Some(_)) => PeriodForm::American,
        (false, None) => PeriodForm::Bare,
    };
    Ok((rest, (Period { moves, time, increment, delay }, form)))
}

/// What stands between two periods.
pub(super) fn separator(input: &[u8]) -> Parsed<'_, &[u8]> {
    alt((recognize((space0, one_of(":,;"), space0)), space1)).parse(input)
}

/// `/move` or `per move`.
pub(super) fn per_move(input: &[u8]) -> Parsed<'_, ()> {
    value((), (space0, alt((tag("/"), tag_no_case("per"))), space0, tag_no_case("move")))
        .parse(input)
}

/// A time, and whether it names its unit. Without one it counts seconds.
pub(super) fn duration(input: &[u8]) -> Parsed<'_, (ClockTime, bool)> {
    // As on a clock. Nobody means periods by such numbers, and `1:30` has two meanings.
    if let [hours @ b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9', after @ ..] = input
        && !matches!(after, [b'0'..=b'9' | b'/', ..])
    {
        let sixtieths = || preceded(tag(":"), verify(number, |&part| part < 60));
        let (rest, (minutes, seconds)) = (sixtieths(), sixtieths()).parse(&input[1..])?;
        let seconds = (u32::from(hours - b'0') * 60 + minutes) * 60 + seconds;
        return Ok((rest, (ClockTime::from_seconds(seconds as i32), true)));
    }
    let (rest, size) = decimal(input)?;
    let (rest, unit) = match rest {
        // The S of `SD` is no unit.
        [] | [b'+' | b':', ..] | [b' ', b'S' | b's', b'D' | b'd', ..] => (rest, None),
        _ => opt(preceded(space0, unit_in_seconds)).parse(rest)?,
    };
    // No clock holds more than a few years, and this keeps every later product in range.
    let millis = (size.thousandths * unit.unwrap_or(1)).min(1 << 40);
    Ok((rest, (ClockTime::from_millis(millis), unit.is_some())))
}

fn unit_in_seconds(input: &[u8]) -> Parsed<'_, i64> {
    let word = |full, short, letter| {
        let plural = terminated(alt((tag_no_case(full), tag_no_case(short))), opt(tag("s")));
        alt((plural, tag_no_case(letter)))
    };
    alt((
        value(24 * HOUR, (tag_no_case("day"), opt(tag("s")))),
        value(1, alt((word("second", "sec", "s"), tag("''"), tag("\""), tag("\\\"")))),
        value(MINUTE, alt((word("minute", "min", "m"), tag("'")))),
        value(HOUR, word("hour", "hr", "h")),
    ))
    .parse(input)
}
