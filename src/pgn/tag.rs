//! One tag pair, quoted well or badly.

use std::borrow::Cow;

use memchr::memchr3;
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while1};
use nom::combinator::value;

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

/// Stands for a name whatever its letter case. It is exact up to nine characters.
#[inline(always)]
const fn add_to_digest(digest: u64, byte: u8) -> u64 {
    digest.wrapping_mul(131).wrapping_add((byte | 0x20) as u64)
}

const fn digest_of(name: &[u8]) -> u64 {
    let (mut digest, mut i) = (0, 0);
    while i < name.len() {
        digest = add_to_digest(digest, name[i]);
        i += 1;
    }
    digest
}

const NAME_SLOTS: u64 = 128;

static BY_DIGEST: [(u64, TagName); NAME_SLOTS as usize] = {
    let (mut table, mut i) = ([(0, TagName::Other); NAME_SLOTS as usize], 0);
    while i < NAMES.len() {
        let digest = digest_of(NAMES[i].0.as_bytes());
        assert!(table[(digest % NAME_SLOTS) as usize].0 == 0, "two names share a slot");
        table[(digest % NAME_SLOTS) as usize] = (digest, NAMES[i].1);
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
        let (known, name) = BY_DIGEST[(digest % NAME_SLOTS) as usize];
        if known == digest { name } else { TagName::Other }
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

/// The tag at the start of `input`, which is the tail of `text`, and the digest of its name.
#[inline(always)]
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
    opening(input)
        .is_ok_and(|(rest, (_, digest))| opening_quote(TagName::from_digest(digest), rest).is_ok())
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
