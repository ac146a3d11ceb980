//! The comments of engine matches: `+0.31/18 0.52s` from cutechess and fastchess, and TCEC's
//! `d=41, mt=57422, tl=1747578, wv=0.15`.

use std::ops::Range;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till};
use nom::character::complete::{multispace0, u16 as number};
use nom::combinator::{all_consuming, opt};
use nom::sequence::preceded;
use plycheck_chess::Color;

use super::clock::elapsed;
use super::evaluation::{Evaluation, WrittenScore, score};
use crate::time_control::{ClockTime, decimal};

/// One thing that such a comment says.
#[derive(Clone, Copy)]
pub(super) enum Figure {
    Score(EngineScore),
    Depth(u16),
    /// Anything else that gives the engine's opinion away, such as its line.
    Analysis,
    /// The time taken. A bare number only is one by standing after a score.
    Spent {
        time: Option<ClockTime>,
        is_bare: bool,
    },
    Left(Option<ClockTime>),
}

#[derive(Clone, Copy)]
pub(super) enum EngineScore {
    Whites(WrittenScore),
    Movers(WrittenScore),
    /// Before a time without a unit, Fritz and Arena write White's score and XBoard the mover's.
    Unclear(WrittenScore),
}

impl EngineScore {
    pub fn for_white(self, mover: Color) -> Option<Evaluation> {
        let (score, side) = match self {
            EngineScore::Whites(score) => (score, Color::White),
            EngineScore::Unclear(score) if mover == Color::Black && score.size.thousandths > 0 => {
                return None;
            }
            EngineScore::Movers(score) | EngineScore::Unclear(score) => (score, mover),
        };
        let score = WrittenScore { sign: side.pick(score.sign, -score.sign), ..score };
        match score.is_mate {
            // These programs count a mate in half-moves.
            true => Some(Evaluation::Mate(score.sign * ((score.whole() + 1) / 2))),
            false => score.as_pawns(),
        }
    }
}

/// Visits the figures of `comment` with their places, if a program that runs matches wrote it.
#[inline]
pub(super) fn read_figures(comment: &[u8], mut visit: impl FnMut(Figure, Range<usize>)) {
    // Other programs put their commands in front.
    let mut log = comment.trim_ascii_start();
    while let [b'[', b'%', rest @ ..] = log {
        log = memchr::memchr(b']', rest).map_or(&[], |end| rest[end + 1..].trim_ascii_start());
    }
    if log.is_empty() {
        return;
    }
    let mut visit = |figure, from: &[u8], to: &[u8]| {
        visit(figure, comment.len() - from.len()..comment.len() - to.len());
    };
    let mut rest = match read_opening(log, &mut visit) {
        Some(rest) => rest,
        None if field(log).is_some() => log,
        None => return,
    };
    while !rest.is_empty() {
        rest = rest.strip_prefix(b",").unwrap_or(rest).trim_ascii_start();
        let length = rest.iter().position(|byte| b",[".contains(byte)).unwrap_or(rest.len());
        let text = rest[..length].trim_ascii_end();
        field(text).into_iter().for_each(|figure| visit(figure, rest, &rest[text.len()..]));
        rest = &rest[length.max(1).min(rest.len())..];
    }
}

/// Reads `+0.31/18 0.52s`, of which either half may be missing, and returns what follows.
fn read_opening<'a>(
    log: &'a [u8],
    visit: &mut impl FnMut(Figure, &[u8], &[u8]),
) -> Option<&'a [u8]> {
    // fastchess writes `ERR`, or nothing, for an engine that gave no score.
    let any_score = alt((score.map(Some), opt(tag("ERR")).map(|_| None)));
    let (after_depth, search) = opt((any_score, preceded(tag("/"), number))).parse(log).ok()?;
    let mut gap = (multispace0::<_, ()>, opt(tag(",")), multispace0);
    let (at_time, (_, comma, _)) = gap.parse(after_depth).ok()?;
    let ends_word = |byte: u8| byte.is_ascii_whitespace() || b",[".contains(&byte);
    let (after_time, word) = take_till::<_, _, ()>(ends_word).parse(at_time).ok()?;
    let stands_alone = |rest: &[u8]| matches!(rest.trim_ascii_start(), [] | [b',' | b'[', ..]);
    let written = search.and_then(|(score, _)| score).filter(|it| it.is_mate || it.size.has_point);
    let spent = match with_unit(word) {
        Some(time) if search.is_some() || stands_alone(after_time) => Some((Some(time), false)),
        _ if written.is_none() => return None,
        _ if comma.is_none() && (word == b"?" || elapsed(word).is_some()) => {
            Some((elapsed(word), true))
        }
        _ if stands_alone(after_depth)
            && written.is_some_and(|it| it.is_signed || it.size.thousandths == 0) =>
        {
            None
        }
        _ => return None,
    };
    if let Some((_, depth)) = search {
        let side = if matches!(spent, Some((_, true))) {
            EngineScore::Unclear
        } else {
            EngineScore::Movers
        };
        written.into_iter().for_each(|score| visit(Figure::Score(side(score)), log, log));
        visit(Figure::Depth(depth), log, after_depth);
    }
    let Some((time, is_bare)) = spent else { return Some(after_depth) };
    visit(Figure::Spent { time, is_bare }, at_time, after_time);
    Some(after_time)
}

/// What a `name=value` says.
fn field(text: &[u8]) -> Option<Figure> {
    let (name, value) = text.split_at(text.iter().take(5).position(|&byte| byte == b'=')?);
    let value = &value[1..];
    Some(match name {
        b"mt" => Figure::Spent { time: field_time(value), is_bare: false },
        b"tl" => Figure::Left(field_time(value)),
        b"d" if let Ok(([], depth)) = number::<_, ()>(value) => Figure::Depth(depth),
        b"wv" if let Ok((_, score)) = all_consuming(score).parse(value) => {
            Figure::Score(EngineScore::Whites(score))
        }
        b"d" | b"sd" | b"wv" | b"ev" | b"pv" | b"pd" | b"line" => Figure::Analysis,
        _ => return None,
    })
}

/// An engine's comment without its scores, depths and lines, or without its times, or both. It is
/// `None` for any other comment.
pub fn without_engine_figures(comment: &str, scores: bool, times: bool) -> Option<String> {
    let (mut kept, mut from) = (String::new(), None);
    read_figures(comment.as_bytes(), |figure, range| {
        let replacement = match figure {
            Figure::Spent { time: Some(time), is_bare: true } if scores && !times => {
                format!("[%emt {time}]")
            }
            // Without anything in the time's place, the score would pass for the mover's.
            Figure::Spent { is_bare: true, .. } if scores || times => {
                if scores { "" } else { "?" }.to_owned()
            }
            Figure::Spent { .. } | Figure::Left(_) if times => String::new(),
            Figure::Score(_) | Figure::Depth(_) | Figure::Analysis if scores => String::new(),
            _ => return,
        };
        kept.extend([&comment[from.unwrap_or(0)..range.start], &replacement]);
        from = Some(range.end);
    });
    kept.push_str(&comment[from?..]);
    let fields = kept.split(',').map(str::trim).filter(|field| !field.is_empty());
    Some(fields.collect::<Vec<_>>().join(", "))
}

/// `0.52s` or `520ms`.
fn with_unit(text: &[u8]) -> Option<ClockTime> {
    match decimal(text).ok()? {
        (b"s", time) => Some(ClockTime::from_millis(time.thousandths)),
        (b"ms", time) => Some(ClockTime::from_millis(time.thousandths / 1000)),
        _ => None,
    }
}

/// In a field, a bare number counts milliseconds.
fn field_time(text: &[u8]) -> Option<ClockTime> {
    match decimal(text).ok()? {
        ([], time) if !time.has_point => Some(ClockTime::from_millis(time.thousandths / 1000)),
        _ => with_unit(text).or_else(|| elapsed(text)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_and_times_are_taken_out_apart() {
        for (comment, no_scores, no_times) in [
            ("+0.31/18 0.52s", "0.52s", "+0.31/18"),
            (
                "-M4/9, 0.01s, tl=2.5s, n=7, Black mates",
                "0.01s, tl=2.5s, n=7, Black mates",
                "-M4/9, n=7, Black mates",
            ),
            ("d=41, pv=e4 e5, mt=57422, wv=0.15,", "mt=57422", "d=41, pv=e4 e5, wv=0.15"),
            ("0.00/7 1s, line=\"info score cp 0\"", "1s", "0.00/7, line=\"info score cp 0\""),
            ("+0.31/18 5", "[%emt 0:00:05]", "+0.31/18 ?"),
        ] {
            assert_eq!(without_engine_figures(comment, true, false).unwrap(), no_scores);
            assert_eq!(without_engine_figures(comment, false, true).unwrap(), no_times);
        }
        for prose in ["1/2 was offered", "3.5/9, a poor score", "d4, then", "[%clk 0:01:00]"] {
            assert_eq!(without_engine_figures(prose, true, true), None, "{prose}");
        }
    }
}
