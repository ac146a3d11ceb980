//! The characters that word processors and typesetters put in place of plain ones.
//!
//! The grammar reads undecoded bytes, so each is listed in UTF-8 and, where it has one, in its
//! Windows-1252 form.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::combinator::value;

use super::{NO_MATCH, Parsed};
use crate::Rank;

/// Matches the first of `spellings` that fits.
pub fn any_of<'a>(spellings: &'static [&'static [u8]]) -> impl Fn(&'a [u8]) -> Parsed<'a, ()> {
    move |input| {
        let rest = spellings.iter().find_map(|spelling| input.strip_prefix(*spelling));
        rest.map(|rest| (rest, ())).ok_or(NO_MATCH)
    }
}

/// Matches the first spelling in `table` that fits, and yields its meaning.
pub fn look_up<'a, T: Copy>(table: &[(&str, T)], input: &'a [u8]) -> Parsed<'a, T> {
    let fits = |(text, meaning): &(&str, T)| Some((input.strip_prefix(text.as_bytes())?, *meaning));
    table.iter().find_map(fits).ok_or(NO_MATCH)
}

/// A hyphen, a dash of any length or a minus sign.
pub fn dash(input: &[u8]) -> Parsed<'_, ()> {
    match input {
        [b'-' | 0x96 | 0x97, rest @ ..] => Ok((rest, ())),
        // U+2010 to U+2015, and the minus sign.
        [0xE2, 0x80, 0x90..=0x95, rest @ ..] | [0xE2, 0x88, 0x92, rest @ ..] => Ok((rest, ())),
        _ => Err(NO_MATCH),
    }
}

/// The `x` of a capture: also a colon, a multiplication sign or the Cyrillic letter.
pub(super) fn capture_mark(input: &[u8]) -> Parsed<'_, ()> {
    any_of(&[b"x", b"X", b":", b"\xC3\x97", b"\xD7", b"\xD1\x85", b"\xF5"])(input)
}

/// A rank, from `1` to `8`.
pub(super) fn rank_digit(input: &[u8]) -> Parsed<'_, Rank> {
    match input {
        [digit @ b'1'..=b'8', rest @ ..] => Ok((rest, Rank::ALL[usize::from(digit - b'1')])),
        _ => Err(NO_MATCH),
    }
}

/// `…`.
pub fn ellipsis(input: &[u8]) -> Parsed<'_, ()> {
    any_of(&[b"\xE2\x80\xA6", b"\x85"])(input)
}

/// Half a point: `1/2`, `½` or `0.5`.
pub fn half(input: &[u8]) -> Parsed<'_, ()> {
    alt((any_of(&[b"1/2", b"\xC2\xBD", b"\xBD", b"0.5", b"0,5"]), value((), tag("1⁄2"))))
        .parse(input)
}

/// A typeset quotation mark, opening or closing.
pub fn curly_quote(input: &[u8]) -> Parsed<'_, ()> {
    match input {
        [0x84 | 0x93 | 0x94, rest @ ..]
        | [0xC2, 0xAB | 0xBB, rest @ ..]
        | [0xE2, 0x80, 0x9C..=0x9E, rest @ ..] => Ok((rest, ())),
        _ => Err(NO_MATCH),
    }
}

/// One character that separates tokens and means nothing else.
#[inline]
pub fn blank(input: &[u8]) -> Parsed<'_, ()> {
    match input {
        // With NUL and the Ctrl-Z that closes a DOS file.
        [b' ' | b'\t'..=b'\r' | 0 | 0x1A | 0xA0, rest @ ..] | [0xC2, 0xA0, rest @ ..] => {
            Ok((rest, ()))
        }
        // Fixed-width and zero-width spaces, direction marks, line separators, the byte order mark.
        [0xE2, 0x80, 0x80..=0x8F | 0xA8 | 0xA9 | 0xAF, rest @ ..]
        | [0xE3, 0x80, 0x80, rest @ ..]
        | [0xEF, 0xBB, 0xBF, rest @ ..] => Ok((rest, ())),
        _ => Err(NO_MATCH),
    }
}

/// What follows any blanks, line breaks included.
#[inline]
pub fn skip_blanks(mut input: &[u8]) -> &[u8] {
    while let Ok((rest, ())) = blank(input) {
        input = rest;
    }
    input
}

/// Skips blanks up to the end of the line.
pub fn skip_spaces(mut input: &[u8]) -> &[u8] {
    while let (false, Ok((rest, ()))) = (matches!(input, [b'\n' | b'\r', ..]), blank(input)) {
        input = rest;
    }
    input
}

/// Succeeds, taking nothing, unless a word goes on here.
pub fn word_end(input: &[u8]) -> Parsed<'_, ()> {
    match input {
        // 0xC3 to 0xD1 open the accented Latin, the Greek and the Cyrillic letters.
        [next, ..] if next.is_ascii_alphanumeric() || matches!(next, b'@' | b'_' | 0xC3..=0xD1) => {
            Err(NO_MATCH)
        }
        _ => Ok((input, ())),
    }
}
