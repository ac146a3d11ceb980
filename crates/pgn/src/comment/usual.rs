//! The comment that servers put on every move: `[%eval 0.31] [%clk 0:04:58]`, or either half.

use super::Evaluation;
use super::clock::WrittenTime;
use super::evaluation::command;

/// A comment that is nothing but a score, a clock, or both in that order.
pub(super) struct UsualComment {
    pub score: Option<(Evaluation, Option<u16>)>,
    pub clock: Option<WrittenTime>,
}

impl UsualComment {
    /// The clock has a fixed length, so it is taken off the end and nothing has to be searched for.
    #[inline(always)]
    pub fn parse(comment: &[u8]) -> Option<UsualComment> {
        let (rest, clock) = match comment {
            [
                rest @ ..,
                b'[',
                b'%',
                b'c',
                b'l',
                b'k',
                b' ',
                h,
                b':',
                m1,
                m2,
                b':',
                s1,
                s2,
                b']',
            ] => (rest, Some(WrittenTime::of_digits([*h, *m1, *m2, *s1, *s2])?)),
            _ => (comment, None),
        };
        if rest.is_empty() {
            return Some(UsualComment { score: None, clock });
        }
        let rest = rest.strip_suffix(b" ").unwrap_or(rest);
        let argument = rest.strip_prefix(b"[%eval ")?.strip_suffix(b"]")?;
        let score = few_pawns(argument).map(|score| (score, None)).or_else(|| command(argument))?;
        Some(UsualComment { score: Some(score), clock })
    }
}

/// `0.3` or `-2.54`, with no branch on the sign or the length, which are hard to predict.
#[inline(always)]
fn few_pawns(argument: &[u8]) -> Option<Evaluation> {
    let is_negative = *argument.first()? == b'-';
    let size = &argument[usize::from(is_negative)..];
    let (&[ones, point, tenths], &last) = (size.first_chunk()?, size.last()?);
    let [ones, tenths, last] = [ones, tenths, last].map(|it| i32::from(it.wrapping_sub(b'0')));
    let is_plain = (point == b'.') & (size.len() <= 4) & (ones.max(tenths).max(last) < 10);
    let centipawns = 100 * ones + 10 * tenths + last * i32::from(size.len() == 4);
    is_plain.then_some(Evaluation::Centipawns(centipawns * (1 - 2 * i32::from(is_negative))))
}
