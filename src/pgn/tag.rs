//! One tag pair, quoted well or badly.

use std::borrow::Cow;

use memchr::memchr3;
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while1};
use nom::combinator::value;

use super::block::{Block, WIDTH, find_byte, find_in_pair};
use super::token::split_line;
use crate::finding::Span;
use crate::notation::typography::{curly_quote, skip_blanks, skip_spaces};
use crate::notation::{NO_MATCH, Parsed};

/// The tags that the replay or the checks look at, in any letter case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TagName {
    Event,
    Site,
    Date,
    Round,
    White,
    Black,
    Result,
    Fen,
    SetUp,
    Variant,
    WhiteElo,
    BlackElo,
    EventDate,
    UtcDate,
    Other,
}

const NAMES: [(&str, TagName); 14] = [
    ("Event", TagName::Event),
    ("Site", TagName::Site),
    ("Date", TagName::Date),
    ("Round", TagName::Round),
    ("White", TagName::White),
    ("Black", TagName::Black),
    ("Result", TagName::Result),
    ("FEN", TagName::Fen),
    ("SetUp", TagName::SetUp),
    ("Variant", TagName::Variant),
    ("WhiteElo", TagName::WhiteElo),
    ("BlackElo", TagName::BlackElo),
    ("EventDate", TagName::EventDate),
    ("UTCDate", TagName::UtcDate),
];

/// Stands for a name whatever its letter case. It takes in a block's worth of bytes at a time.
const fn digest_of(name: &[u8]) -> u64 {
    let (mut digest, mut part, mut i) = (0, 0, 0);
    while i < name.len() {
        part |= ((name[i] | 0x20) as u128) << (8 * (i % WIDTH));
        i += 1;
        if i % WIDTH == 0 || i == name.len() {
            (digest, part) = (add_to_digest(digest, part), 0);
        }
    }
    digest
}

#[inline(always)]
const fn add_to_digest(digest: u64, part: u128) -> u64 {
    let high = (digest ^ (part >> 64) as u64) as u128 * 0x243F_6A88_85A3_08D3;
    (part as u64 ^ high as u64 ^ (high >> 64) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// [`digest_of`] the first `length` bytes of a block.
#[inline(always)]
fn digest_of_prefix(block: &[u8; WIDTH], length: usize) -> u64 {
    static PREFIXES: [u128; WIDTH] = {
        let (mut masks, mut length) = ([0; WIDTH], 0);
        while length < WIDTH {
            masks[length] = (1 << (8 * length)) - 1;
            length += 1;
        }
        masks
    };
    let lowered = u128::from_le_bytes(*block) | u128::from_le_bytes([0x20; WIDTH]);
    add_to_digest(0, lowered & PREFIXES[length])
}

const fn slot_of(digest: u64) -> usize {
    (digest >> 51) as usize % 64
}

static BY_DIGEST: [(u64, TagName); 64] = {
    let (mut table, mut i) = ([(0, TagName::Other); 64], 0);
    while i < NAMES.len() {
        let digest = digest_of(NAMES[i].0.as_bytes());
        assert!(table[slot_of(digest)].0 == 0, "two names share a slot");
        table[slot_of(digest)] = (digest, NAMES[i].1);
        i += 1;
    }
    table
};

impl TagName {
    /// The Seven Tag Roster, in its order.
    pub const ROSTER: [TagName; 7] = {
        use TagName::*;
        [Event, Site, Date, Round, White, Black, Result]
    };

    pub fn of(name: &[u8]) -> TagName {
        TagName::from_digest(digest_of(name))
    }

    #[inline(always)]
    fn from_digest(digest: u64) -> TagName {
        let (known, name) = BY_DIGEST[slot_of(digest)];
        std::hint::select_unpredictable(known == digest, name, TagName::Other)
    }

    /// [`TagName::spelling`], filled up with zeros to a size that is quick to copy.
    #[inline]
    pub fn padded_spelling(self) -> Option<&'static [u8; WIDTH]> {
        static PADDED: [[u8; WIDTH]; NAMES.len()] = {
            let (mut table, mut i) = ([[0; WIDTH]; NAMES.len()], 0);
            while i < NAMES.len() {
                let name = NAMES[i].0.as_bytes();
                table[i].split_at_mut(name.len()).0.copy_from_slice(name);
                i += 1;
            }
            table
        };
        PADDED.get(self as usize)
    }

    /// The standard's spelling.
    pub fn spelling(self) -> Option<&'static str> {
        NAMES.get(self as usize).map(|&(spelling, _)| spelling)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quoting {
    Sound,
    /// A quote or a closing backslash in the value is not escaped.
    Unescaped,
    /// The quotes are missing or not the plain kind, or the bracket is missing.
    Unclosed,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tag {
    pub known: TagName,
    pub quoting: Quoting,
    pub name: Span,
    /// Between the quotes, still escaped.
    pub value: Span,
}

impl Tag {
    pub fn find(tags: &[Tag], name: TagName) -> Option<&Tag> {
        tags.iter().find(|tag| tag.known == name)
    }
}

/// The opening of a tag: what follows its name, the name, and the name's digest.
#[inline(always)]
fn opening(input: &[u8]) -> Parsed<'_, (&[u8], u64)> {
    let (rest, _) = tag("[").parse(input)?;
    // `%` keeps `[%clk "…` out; the other signs occur in names that programs have made up.
    let in_name = |byte: u8| NAME_BYTES[usize::from(byte)];
    let (rest, name) = take_while1(in_name)
        .parse(if rest.first().is_some_and(|&b| in_name(b)) { rest } else { skip_spaces(rest) })?;
    Ok((rest, (name, digest_of(name))))
}

static NAME_BYTES: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric()
            || matches!(byte, b'_' | b'-' | b'+' | b'#' | b'=' | b':' | b'.' | b'/');
        byte += 1;
    }
    table
};

/// `[Name "`, with a short name of letters only: what follows, and the name's length and digest.
#[inline(always)]
fn plain_opening(input: &[u8]) -> Parsed<'_, (usize, u64)> {
    let Some([b'[', window @ ..]) = input.first_chunk::<{ WIDTH + 2 }>() else {
        return Err(NO_MATCH);
    };
    let [block @ .., _] = window;
    let length = Block(block).letters().trailing_ones() as usize;
    if !(1..WIDTH).contains(&length) || window[length..length + 2] != *b" \"" {
        return Err(NO_MATCH);
    }
    Ok((&input[length + 3..], (length, digest_of_prefix(block, length))))
}

/// Like [`tag_pair`], for the usual tag only: a plain opening, and a value without escapes.
#[inline(always)]
pub(super) fn plain_tag_pair<'a>(text: &[u8], input: &'a [u8]) -> Parsed<'a, (Tag, u64)> {
    // Within a window of fixed size, nothing needs a check of bounds.
    let window = input.first_chunk::<{ 4 * WIDTH }>().ok_or(NO_MATCH)?;
    let (body, (name_length, digest)) = plain_opening(window)?;
    let stops = |byte| (byte == b'"') | (byte <= b'\r');
    let closes = |end: &[u8]| matches!(end, [last, b'"', b']', ..] if *last != b'\\');
    let opening = name_length + 3;
    let length = match body.first_chunk().and_then(|pair| find_in_pair(pair, stops)) {
        Some(length) => Some(length).filter(|length| closes(&window[opening + length - 1..])),
        None => find_byte(&input[opening..], stops)
            .filter(|length| closes(&input[opening + length - 1..])),
    };
    let end = opening + length.ok_or(NO_MATCH)?;
    let start = text.len() - input.len();
    let name = Span::new(start + 1, start + 1 + name_length);
    let value = Span::new(start + opening, start + end);
    let tag = Tag { known: TagName::from_digest(digest), quoting: Quoting::Sound, name, value };
    Ok((&input[end + 2..], (tag, digest)))
}

/// The tag at the start of `input`, which is the tail of `text`, and the digest of its name.
#[inline]
pub(super) fn tag_pair<'a>(text: &[u8], input: &'a [u8]) -> Parsed<'a, (Tag, u64)> {
    let (after_name, (name, digest)) = opening(input)?;
    let known = TagName::from_digest(digest);
    let name_end = text.len() - after_name.len();
    let name = Span::new(name_end - name.len(), name_end);
    if let [b' ', b'"', body @ ..] = after_name
        && let Some(length) = memchr3(b'"', b'\n', b'\r', body)
        && let [b'"', b']', rest @ ..] = &body[length..]
        && !body[..length].ends_with(b"\\")
    {
        let value = Span::between(text, body, &body[length..]);
        return Ok((rest, (Tag { known, quoting: Quoting::Sound, name, value }, digest)));
    }
    let (rest, (body, length, quoting)) = odd_value(known, after_name)?;
    let value = Span::between(text, body, &body[length..]);
    Ok((rest, (Tag { known, quoting, name, value }, digest)))
}

/// Whether a tag starts here. It looks no further than the opening quote.
pub(super) fn starts_tag(input: &[u8]) -> bool {
    plain_opening(input).is_ok()
        || opening(input).is_ok_and(|(rest, (_, digest))| {
            opening_quote(TagName::from_digest(digest), rest).is_ok()
        })
}

/// Passes the opening quote and says whether it is the plain one. Only a well-known name makes a
/// tag without any: `[Diagram here]` is not one.
fn opening_quote(known: TagName, after_name: &[u8]) -> Parsed<'_, bool> {
    let input = skip_spaces(after_name);
    alt((value(true, tag("\"")), value(false, alt((curly_quote, value((), tag("'")))))))
        .parse(input)
        .or(if known == TagName::Other { Err(NO_MATCH) } else { Ok((input, false)) })
}

/// How far the search for the end of a badly quoted value goes.
const BROKEN_VALUE_BYTES: usize = 1024;

/// Where the value starts, its length and its quoting.
#[cold]
fn odd_value(known: TagName, after_name: &[u8]) -> Parsed<'_, (&[u8], usize, Quoting)> {
    let (body, plain) = opening_quote(known, after_name)?;
    let closes_at = |at: usize| skip_blanks(body[at..].strip_prefix(b"\"")?).strip_prefix(b"]");
    if plain
        && let Some(length) = escaped_length(body)
        && let Some(rest) = closes_at(length)
    {
        return Ok((rest, (body, length, Quoting::Sound)));
    }
    let (line, _) = split_line(&body[..body.len().min(BROKEN_VALUE_BYTES)]);
    if let Some((length, rest)) = (0..line.len()).find_map(|at| Some((at, closes_at(at)?))) {
        return Ok((
            rest,
            (body, length, if plain { Quoting::Unescaped } else { Quoting::Unclosed }),
        ));
    }
    let bracket = line.iter().position(|&byte| byte == b']');
    let inside = line[..bracket.unwrap_or(line.len())].trim_ascii_end();
    let is_quote = |&at: &usize| {
        matches!(&inside[at..], b"\"" | b"'") || matches!(curly_quote(&inside[at..]), Ok(([], ())))
    };
    let length =
        (inside.len().saturating_sub(3)..inside.len()).find(is_quote).unwrap_or(inside.len());
    Ok((&body[bracket.map_or(line.len(), |at| at + 1)..], (body, length, Quoting::Unclosed)))
}

/// The length of a string by the standard's rules. It may run on to a second line, as mail
/// programs wrap them, but not into the next tag.
fn escaped_length(body: &[u8]) -> Option<usize> {
    let (mut at, mut wrapped) = (0, false);
    loop {
        match body.get(at..)? {
            [b'"', ..] => return Some(at),
            [b'\\', b'"' | b'\\', ..] => at += 2,
            rest @ [b'\n' | b'\r', ..] => {
                let next = skip_blanks(rest);
                if wrapped || next.starts_with(b"[") {
                    return None;
                }
                (at, wrapped) = (body.len() - next.len(), true);
            }
            _ => at += 1,
        }
    }
}

/// A decoded value without its escapes, line breaks and NULs.
pub(crate) fn unescape(value: Cow<'_, str>, quoting: Quoting) -> Cow<'_, str> {
    if !value.bytes().any(|byte| matches!(byte, b'\\' | b'\n' | b'\r' | 0)) {
        return value;
    }
    let mut plain = String::with_capacity(value.len());
    let mut letters = value.trim_end_matches(['\n', '\r']).chars().peekable();
    while let Some(letter) = letters.next() {
        match letter {
            '\\' if quoting == Quoting::Sound || letters.peek() == Some(&'"') => {
                plain.push(letters.next_if(|next| matches!(next, '"' | '\\')).unwrap_or('\\'));
            }
            '\n' | '\r' if !plain.ends_with(' ') => plain.push(' '),
            '\n' | '\r' | '\0' => {}
            _ => plain.push(letter),
        }
    }
    plain.into()
}
