//! The scores of games that were not played.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case};
use nom::character::complete::one_of;
use nom::combinator::{all_consuming, not, opt, value, verify};
use nom::sequence::{delimited, terminated};
use plycheck_chess::notation::typography::{dash, skip_spaces, word_end};
use plycheck_chess::notation::{NO_MATCH, Parsed};
use plycheck_chess::{Color, Outcome};

use super::token::score_link;

/// The result of a game that a player did not turn up for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Forfeit {
    /// `+--` or `--+`: this side gets the point.
    Win(Color),
    /// `0-0` or `-:-`: neither does.
    Double,
}

impl Forfeit {
    /// Reads the value of a Result tag.
    #[inline]
    pub fn parse(value: &[u8]) -> Option<Forfeit> {
        match value {
            b"" | b"1-0" | b"0-1" | b"1/2-1/2" | b"*" => None,
            _ => all_consuming(forfeit).parse(value.trim_ascii()).ok().map(|(_, found)| found),
        }
    }

    /// The forfeit that a Termination tag or a comment makes of an unplayed game with this result.
    pub(crate) fn named_in(remark: &[u8], result: Outcome) -> Option<Forfeit> {
        const WORDS: [&str; 14] = [
            "forfeit",
            "forfait",
            "unplayed",
            "not played",
            "default",
            "no show",
            "no-show",
            "walkover",
            "w/o",
            "abandoned",
            "kampflos",
            "incomparecencia",
            "walkower",
            "kontumac",
        ];
        let lower = remark.to_ascii_lowercase();
        let has = |word: &str| memchr::memmem::find(&lower, word.as_bytes()).is_some();
        match result {
            _ if let Some(written) = Forfeit::parse(remark) => {
                (written.outcome() == result).then_some(written)
            }
            Outcome::Win(side) => WORDS.into_iter().any(has).then_some(Forfeit::Win(side)),
            Outcome::Unknown => has("double forfeit").then_some(Forfeit::Double),
            Outcome::Draw | Outcome::HalfPoint(_) => None,
        }
    }

    /// The usual way to write it.
    pub fn as_str(self) -> &'static str {
        match self {
            Forfeit::Win(color) => color.pick("+/-", "-/+"),
            Forfeit::Double => "0-0",
        }
    }

    /// The nearest result that PGN has.
    pub fn outcome(self) -> Outcome {
        match self {
            Forfeit::Win(color) => Outcome::Win(color),
            Forfeit::Double => Outcome::Unknown,
        }
    }
}

/// Most of these are also glyphs or castling, so only their place makes them forfeits.
pub(super) fn forfeit(input: &[u8]) -> Parsed<'_, Forfeit> {
    let (rest, scores) = terminated(alt((signs, digits)), (word_end, not(dash))).parse(input)?;
    match scores {
        (true, false) => Ok((rest, Forfeit::Win(Color::White))),
        (false, true) => Ok((rest, Forfeit::Win(Color::Black))),
        (false, false) => Ok((rest, Forfeit::Double)),
        (true, true) => Err(NO_MATCH),
    }
}

/// `+--`, `+/-`, `+:-`, `+ -` or `+-`. It yields who scores.
fn signs(input: &[u8]) -> Parsed<'_, (bool, bool)> {
    let sign = || alt((value(true, tag("+")), value(false, dash)));
    let link = alt((score_link, value((), (spaces, tag("/"), spaces))));
    let unlinked = (sign(), spaces, sign());
    // Two dashes alone are a null move, or say that nothing is known.
    let unlinked = verify(unlinked, |&(white, (), black)| white != black);
    alt(((sign(), link, sign()), unlinked)).map(|(white, (), black)| (white, black)).parse(input)
}

/// `0-0`, `1F-0F`, `1-0 ff` or `0-1 (forfeit)`.
fn digits(input: &[u8]) -> Parsed<'_, (bool, bool)> {
    let score = || one_of("01").map(|digit| digit == '1');
    let word = || alt((tag_no_case("forfeit"), tag_no_case("ff"), tag_no_case("f")));
    let remark =
        (spaces, alt((delimited(tag("("), word(), tag(")")), terminated(word(), word_end))));
    let (rest, (white, marked, (), black, remark)) =
        (score(), opt(one_of("Ff")), score_link, score(), opt(remark)).parse(input)?;
    let is_forfeit = marked.is_some() || remark.is_some() || !(white || black);
    is_forfeit.then_some((rest, (white, black))).ok_or(NO_MATCH)
}

fn spaces(input: &[u8]) -> Parsed<'_, ()> {
    Ok((skip_spaces(input), ()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forfeits_are_told_from_results() {
        let white = ["+--", "+/-", "+:-", "+-", "+ -", "+ – –", "1F-0F", "1-0 ff", "1-0 (forfeit)"];
        for (values, forfeit) in [
            (&white[..], Some(Forfeit::Win(Color::White))),
            (&["--+", "-/+", "-:+", "- : +", "-+", "0F-1F"], Some(Forfeit::Win(Color::Black))),
            (&["0-0", "0:0", "-:-", "-/-", "---", "0F-0F"], Some(Forfeit::Double)),
            (&["1-0", "*", "-", "--", "0-0-0", "+/+", "1-1", "1-0 f4"], None),
        ] {
            for value in values {
                assert_eq!(Forfeit::parse(value.as_bytes()), forfeit, "{value}");
            }
        }
    }
}
