//! The tokens of movetext other than moves.

use std::fmt;

use memchr::{memchr2, memchr3};
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{is_a, tag, tag_no_case, take_while_m_n};
use nom::character::complete::{alpha1, one_of, u8 as byte_number, u32 as number};
use nom::combinator::{eof, not, opt, peek, value, verify};
use nom::multi::many1_count;
use nom::sequence::{preceded, terminated};

use super::byte_search::marks;
use plycheck_chess::notation::typography::{
    any_of, blank, curly_quote, dash, ellipsis, half, look_up, skip_blanks, skip_spaces, word_end,
};
use plycheck_chess::notation::written::{en_passant_suffix, square};
use plycheck_chess::notation::{NO_MATCH, Parsed};
use plycheck_chess::{Color, Outcome};

/// A move number as it is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MoveNumber {
    /// The number.
    pub number: u32,
    /// Whether more than one dot follows, which announces Black's move.
    pub elided: bool,
}

impl MoveNumber {
    /// Whether it is right for move `due` of `side`. Three dots may only come before Black's.
    pub fn fits(self, due: u32, side: Color) -> bool {
        self.number == due && !(self.elided && side == Color::White)
    }

    /// How long it is, as [`move_number`] reads it.
    #[inline(always)]
    pub(super) fn strict_length(self) -> u32 {
        2 + u32::from(self.number > 9) + u32::from(self.number > 99) + 2 * u32::from(self.elided)
    }
}

impl fmt::Display for MoveNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.number, if self.elided { "..." } else { "." })
    }
}

/// `12.` or `12...`, up to 999. Longer numbers are rare enough to count as loose ones.
#[inline(always)]
pub(super) fn move_number(input: &[u8]) -> Parsed<'_, MoveNumber> {
    let value = |digit: &u8| u32::from(digit - b'0');
    // None starts with 0, since `0.5` opens a result.
    let (rest, number) = match input {
        [a @ b'1'..=b'9', b @ b'0'..=b'9', b'.', rest @ ..] => (rest, 10 * value(a) + value(b)),
        [a @ b'1'..=b'9', b'.', rest @ ..] => (rest, value(a)),
        [a @ b'1'..=b'9', b @ b'0'..=b'9', c @ b'0'..=b'9', b'.', rest @ ..] => {
            (rest, 100 * value(a) + 10 * value(b) + value(c))
        }
        _ => return Err(NO_MATCH),
    };
    match rest {
        [b'.', b'.', rest @ ..] => Ok((rest, MoveNumber { number, elided: true })),
        [b'.', ..] => Err(NO_MATCH),
        _ => Ok((rest, MoveNumber { number, elided: false })),
    }
}

/// A number with any dots or none.
pub(super) fn loose_move_number(input: &[u8]) -> Parsed<'_, MoveNumber> {
    let (rest, number) = verify(number, |&number| number < 1_000_000_000).parse(input)?;
    let (after, ()) = alt((dots, terminated(word_end, not(one_of("-/:"))))).parse(rest)?;
    Ok((
        after,
        MoveNumber { number, elided: rest.len() - after.len() > 1 || ellipsis(rest).is_ok() },
    ))
}

/// Adds to a number the dots that stand apart from it, as in `2. ... Nf6`.
pub(super) fn with_later_dots((rest, number): (&[u8], MoveNumber)) -> (&[u8], MoveNumber) {
    let next = skip_blanks(rest);
    match dots(next) {
        // A single one only closes a number that has none: `2 . e4`.
        Ok((after, ())) if next.len() - after.len() > 1 || ellipsis(next).is_ok() => {
            (after, MoveNumber { elided: true, ..number })
        }
        _ => (rest, number),
    }
}

pub(super) fn dots(input: &[u8]) -> Parsed<'_, ()> {
    value((), many1_count(alt((value((), tag(".")), ellipsis)))).parse(input)
}

/// The sign between the two scores of a result, with any spaces around it.
pub(super) fn score_link(input: &[u8]) -> Parsed<'_, ()> {
    let (rest, ()) = alt((dash, value((), tag(":")))).parse(skip_spaces(input))?;
    Ok((skip_spaces(rest), ()))
}

#[inline]
pub(crate) fn marker(input: &[u8]) -> Parsed<'_, Outcome> {
    let (rest, outcome) = match input {
        [b'1', b'-', b'0', rest @ ..] => (rest, Outcome::Win(Color::White)),
        [b'0', b'-', b'1', rest @ ..] => (rest, Outcome::Win(Color::Black)),
        _ if let Some(rest) = input.strip_prefix(b"1/2-1/2") => (rest, Outcome::Draw),
        _ => return loose_marker(input),
    };
    if matches!(rest, [] | [b'\n' | b'\r', ..]) { Ok((rest, outcome)) } else { loose_marker(input) }
}

#[inline(never)]
fn loose_marker(input: &[u8]) -> Parsed<'_, Outcome> {
    let scores = alt((
        value(Outcome::Win(Color::White), (tag("1"), score_link, tag("0"))),
        value(Outcome::HalfPoint(Color::Black), (tag("0"), score_link, half)),
        value(Outcome::Win(Color::Black), (tag("0"), score_link, tag("1"))),
        value(Outcome::Draw, (half, score_link, half)),
        value(Outcome::HalfPoint(Color::White), (half, score_link, tag("0"))),
        value(Outcome::Draw, half),
    ));
    // `1 -0-0` and the like are not results.
    let closed = terminated(scores, (word_end, not(one_of("-/"))));
    // Nor are the stars of emphasis, as in `**Nf3**`.
    let star = (tag("*"), not((opt(is_a("*")), alpha1)));
    alt((value(Outcome::Unknown, star), closed)).parse(input)
}

/// The `[pgn]` or `[/pgn]` that a forum or a blog wraps games in.
pub(super) fn wrapper(input: &[u8]) -> Parsed<'_, ()> {
    let settings = preceded(tag(" "), take_while_m_n(0, 256, |byte| byte >= b' ' && byte != b']'));
    value((), (tag("["), opt(tag("/")), tag_no_case("pgn"), opt(settings), tag("]"))).parse(input)
}

/// `$14`, or one of the six suffixes that the standard allows.
pub fn nag(input: &[u8]) -> Parsed<'_, u8> {
    const SUFFIXES: [(&str, u8); 6] =
        [("!!", 3), ("??", 4), ("!?", 5), ("?!", 6), ("!", 1), ("?", 2)];
    alt((preceded(tag("$"), byte_number), |input| look_up(&SUFFIXES, input))).parse(input)
}

/// An assessment written as its sign. Longer spellings come before their prefixes.
pub fn symbol(input: &[u8]) -> Parsed<'_, u8> {
    #[rustfmt::skip]
    const SYMBOLS: [(&str, u8); 38] = [
        ("+--", 20), ("--+", 21), ("+/-", 16), ("-/+", 17), ("+/=", 14), ("=/+", 15), ("=/∞", 44),
        ("=∞", 44), ("+=", 14), ("=+", 15), ("=", 10), ("±", 16), ("∓", 17), ("⩲", 14), ("⩱", 15),
        ("∞", 13), ("~", 13), ("‼", 3), ("⁇", 4), ("⁉", 5), ("⁈", 6), ("□", 7), ("⨀", 22), ("⊙", 22),
        ("○", 26), ("⟳", 32), ("↑", 36), ("→", 40), ("⯹", 44), ("⇆", 132), ("⇄", 132), ("⨁", 138),
        ("⊕", 138), ("∆", 140), ("Δ", 140), ("⌓", 142), ("≤", 143), ("≥", 142),
    ];
    alt((
        |input| look_up(&SYMBOLS, input),
        value(16, (tag("+/"), dash)),
        value(17, (dash, tag("/+"))),
        value(18, (tag("+"), dash)),
        value(19, (dash, tag("+"))),
        value(16, any_of(&[b"\xB1"])),
        value(NOVELTY, novelty),
    ))
    .parse(input)
}

/// The glyph of a new move.
pub(super) const NOVELTY: u8 = 146;

/// The `N` of a new move. Before a bare square it may as well be a knight set apart from it.
fn novelty(input: &[u8]) -> Parsed<'_, ()> {
    let (rest, ()) =
        terminated(any_of(&[b"N", b"TN"]), peek(alt((eof, is_a(" \t\r\n(){["))))).parse(input)?;
    not((opt(tag("x")), square)).parse(skip_blanks(rest)).map(|_| (rest, ()))
}

/// Signs that add nothing to the moves: a comma, or a check sign or `e.p.` set apart from its move.
pub(super) fn filler(input: &[u8]) -> Parsed<'_, ()> {
    alt((any_of(&[b",", b"++", b"+", b"#"]), en_passant_suffix)).parse(input)
}

/// The scoresheet's sign for a draw offer (Appendix C.12).
pub(super) fn draw_offer(input: &[u8]) -> Parsed<'_, ()> {
    any_of(&[b"(=)"])(input)
}

/// The offset of the `}` in a window that a short comment on one line ends in, if a space follows.
#[inline(always)]
pub(super) fn short_comment_end(window: &[u8; 66]) -> Option<usize> {
    let block = window.first_chunk::<64>()?;
    let stops = marks(block, block, |byte, _| (byte == b'}') | (byte <= b'\r'));
    let end = stops.trailing_zeros() as usize;
    (stops != 0 && window[end..end + 2] == *b"} ").then_some(end)
}

/// What follows a `{`: the comment's length, and whether a `}` closed it. It may run over lines, but
/// not into the next game.
#[inline(never)]
pub(super) fn comment_body(input: &[u8]) -> (&[u8], (usize, bool)) {
    let mut at = 0;
    while let Some(found) = memchr3(b'}', b'\n', b'\r', &input[at..]) {
        at += found + 1;
        if input[at - 1] == b'}' {
            return (&input[at..], (at - 1, true));
        }
        if opens_game(&input[..at], &input[at..]) {
            return (&input[at - 1..], (input[..at].trim_ascii_end().len(), false));
        }
    }
    (&[], (input.trim_ascii_end().len(), false))
}

/// Whether a line starts with the tag that ends any open comment or variation.
#[inline]
pub(crate) fn opens_event(line: &[u8]) -> bool {
    line.starts_with(b"[Event \"") || opens_tag(line, "Event")
}

/// Whether `line` is sure to start a game: with an Event tag, or after a blank line with another
/// that games without one start with.
fn opens_game(before: &[u8], line: &[u8]) -> bool {
    let after_blank =
        || [&b"\n\n"[..], b"\n\r\n", b"\r\r"].iter().any(|blank| before.ends_with(blank));
    opens_event(line)
        || (after_blank() && ["Site", "Date", "White"].iter().any(|name| opens_tag(line, name)))
}

fn opens_tag(line: &[u8], name: &'static str) -> bool {
    let named: Parsed<'_, _> = (tag("["), tag_no_case(name)).parse(skip_spaces(line));
    named.is_ok_and(|(rest, _)| {
        alt((value((), tag("\"")), curly_quote)).parse(skip_spaces(rest)).is_ok()
    })
}

/// Splits before the next line break.
pub(crate) fn split_line(input: &[u8]) -> (&[u8], &[u8]) {
    input.split_at(memchr2(b'\n', b'\r', input).unwrap_or(input.len()))
}

/// Passes a word that is no token: at least one byte, up to a blank or a delimiter.
pub(crate) fn skip_word(input: &[u8]) -> &[u8] {
    let ends = |&at: &usize| {
        // Bytes above ASCII may be the middle of a character.
        matches!(input[at], b'{' | b'(' | b')' | b';' | b'[')
            || (input[at].is_ascii() && blank(&input[at..]).is_ok())
    };
    &input[(1..input.len()).find(ends).unwrap_or(input.len())..]
}
