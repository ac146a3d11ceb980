//! An engine's score, and the forms of `[%eval]`.

use std::fmt;

use nom::Parser;
use nom::bytes::complete::tag;
use nom::character::complete::{multispace0, satisfy, u16 as number};
use nom::combinator::{all_consuming, opt};
use nom::sequence::preceded;
use plycheck_chess::notation::Parsed;

use crate::time_control::{Decimal, decimal};

/// An engine's verdict, from White's side. It prints as `[%eval]` has it, and `{:+}` gives an
/// advantage its sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evaluation {
    /// Hundredths of a pawn.
    Centipawns(i32),
    /// Moves to mate; negative if Black mates.
    Mate(i32),
}

impl Evaluation {
    /// White's winning chances from -1 to 1, by the logistic curve that Lichess fitted to its games.
    pub fn chances(self) -> f64 {
        match self {
            Evaluation::Centipawns(score) => {
                2.0 / (1.0 + (-0.003_682_08 * f64::from(score)).exp()) - 1.0
            }
            Evaluation::Mate(moves) => f64::from(moves.signum()),
        }
    }
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Evaluation::Centipawns(score) if f.sign_plus() && score != 0 => {
                write!(f, "{:+.2}", f64::from(score) / 100.0)
            }
            Evaluation::Centipawns(score) => write!(f, "{:.2}", f64::from(score) / 100.0),
            Evaluation::Mate(moves) => write!(f, "#{moves}"),
        }
    }
}

/// A score before its unit and its side are known: `-0.31`, `31`, `#-3`, `+M5`.
#[derive(Clone, Copy)]
pub(super) struct WrittenScore {
    /// 1 or -1.
    pub sign: i32,
    pub is_signed: bool,
    pub is_mate: bool,
    pub size: Decimal,
}

impl WrittenScore {
    pub fn whole(self) -> i32 {
        (self.size.thousandths / 1000) as i32
    }

    pub fn as_pawns(self) -> Option<Evaluation> {
        let centipawns = i32::try_from((self.size.thousandths + 5) / 10).ok()?;
        Some(Evaluation::Centipawns(self.sign * centipawns))
    }
}

#[inline]
pub(super) fn score(input: &[u8]) -> Parsed<'_, WrittenScore> {
    let sign = || opt(satisfy(|sign| matches!(sign, '+' | '-')));
    let mate = opt(satisfy(|sign| matches!(sign, '#' | 'M')));
    let (rest, (before, mate, after, size)) = (sign(), mate, sign(), decimal).parse(input)?;
    let written_sign = before.or(after);
    let sign = if written_sign == Some('-') { -1 } else { 1 };
    Ok((
        rest,
        WrittenScore { sign, is_signed: written_sign.is_some(), is_mate: mate.is_some(), size },
    ))
}

/// The argument of `[%eval]`: the score, and the depth if one follows a comma.
pub(super) fn command(argument: &[u8]) -> Option<(Evaluation, Option<u16>)> {
    /// ChessBase writes a mate in `n` moves as this less `n`.
    const MATE: i32 = 32_767;
    const LONGEST_MATE: i32 = 767;
    let depth = opt(preceded((tag(","), multispace0), number));
    let (_, (score, depth)) = all_consuming((score, depth)).parse(argument).ok()?;
    let (sign, whole) = (score.sign, score.whole());
    // Everyone else writes pawns with a point, so a whole number with a depth is ChessBase's.
    let is_chessbase = depth.is_some() && !score.size.has_point;
    let evaluation = if score.is_mate {
        (!score.size.has_point).then_some(Evaluation::Mate(sign * whole))?
    } else if !score.size.has_point && (MATE - LONGEST_MATE..=MATE).contains(&whole) {
        Evaluation::Mate(sign * (MATE - whole))
    } else if is_chessbase {
        Evaluation::Centipawns(sign * whole)
    } else {
        score.as_pawns()?
    };
    Some((evaluation, depth.filter(|&depth| depth > 0)))
}
