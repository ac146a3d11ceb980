//! One tag pair, quoted well or badly.

use std::borrow::Cow;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while_m_n, take_while1};
use nom::combinator::{recognize, value};
use nom::multi::many_m_n;

use super::byte_search::{find_byte, marks};
use super::token::{opens_event, split_line};
use crate::finding::Span;
use plycheck_chess::notation::typography::{curly_quote, skip_blanks, skip_spaces};
use plycheck_chess::notation::{NO_MATCH, Parsed};

/// The tags that the replay or the checks look at, in any letter case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant is its own name")]
pub enum TagName {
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

impl TagName {
    /// In the order of the variants.
    pub const SPELLINGS: [(&'static str, TagName); 14] = [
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

    /// The Seven Tag Roster, in its order.
    pub const ROSTER: [TagName; 7] = {
        use TagName::*;
        [Event, Site, Date, Round, White, Black, Result]
    };

    /// The tag called `name`.
    pub fn of(name: &[u8]) -> TagName {
        let spelled = |(spelling, _): &&(&str, _)| spelling.as_bytes().eq_ignore_ascii_case(name);
        TagName::SPELLINGS.iter().find(spelled).map_or(TagName::Other, |&(_, known)| known)
    }

    /// The standard's spelling.
    pub fn spelling(self) -> Option<&'static str> {
        TagName::SPELLINGS.get(self as usize).map(|&(spelling, _)| spelling)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quoting {
    Sound,
    /// A quote or a closing backslash in the value is not escaped.
    Unescaped,
    /// The quotes are missing or not the plain kind, or the bracket is missing.
    Unclosed,
    /// The value is sound, but the name has a space in it.
    SpacedName,
}

/// Where a tag's name and value stand in their game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tag {
    /// Which of the well-known tags it is.
    pub known: TagName,
    /// How well it is written.
    pub quoting: Quoting,
    /// The name as written.
    pub name: Span,
    /// Between the quotes, still escaped.
    pub value: Span,
}

impl Tag {
    /// The first of `tags` with this name.
    pub fn find(tags: &[Tag], name: TagName) -> Option<&Tag> {
        tags.iter().find(|tag| tag.known == name)
    }

    /// The first of the game `text`'s tags that is called `name`, in any letter case.
    pub fn named<'t>(tags: &'t [Tag], text: &[u8], name: &str) -> Option<&'t Tag> {
        tags.iter().find(|tag| tag.name.of(text).eq_ignore_ascii_case(name.as_bytes()))
    }
}

/// The bracket and the name that open a tag.
fn opening(input: &[u8]) -> Parsed<'_, &[u8]> {
    let (rest, _) = tag("[").parse(input)?;
    if let Ok(found) = take_while1::<_, _, ()>(in_name).parse(skip_spaces(rest)) {
        return Ok(found);
    }
    let (rest, name) = take_while1(in_name).parse(skip_wrap(rest))?;
    tag("\"").parse(skip_wrap(rest)).map(|_| (rest, name))
}

/// `%` keeps `[%clk "…` out; the other signs occur in names that programs have made up.
fn in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_-+#=:./".contains(&byte)
}

/// Skips spaces and one line break, which may stand between any two tokens of a tag.
fn skip_wrap(input: &[u8]) -> &[u8] {
    match skip_spaces(input) {
        [b'\r', b'\n', rest @ ..] | [b'\n' | b'\r', rest @ ..] => skip_spaces(rest),
        rest => rest,
    }
}

/// A tag that is sound but for a name of several words, such as `[Time Control "600"]`.
fn spaced_tag<'a>(text: &[u8], input: &'a [u8]) -> Parsed<'a, Tag> {
    let word = || take_while_m_n(1, 64, in_name);
    let words = recognize((word(), many_m_n(1, 4, (tag(" "), word()))));
    let (after_name, (_, name)) = (tag("["), words).parse(input)?;
    let (body, _) = tag("\"").parse(skip_spaces(after_name))?;
    let (rest, length) = plain_value(body)?;
    let name = Span::between(text, &input[1..], &input[1 + name.len()..]);
    let value = Span::between(text, body, &body[length..]);
    Ok((rest, Tag { known: TagName::Other, quoting: Quoting::SpacedName, name, value }))
}

/// The tag at the start of `input`, which is the tail of `text`.
pub(super) fn tag_pair<'a>(text: &[u8], input: &'a [u8]) -> Parsed<'a, Tag> {
    if let Ok(found) = spaced_tag(text, input) {
        return Ok(found);
    }
    let (after_name, name) = opening(input)?;
    let (known, name_end) = (TagName::of(name), text.len() - after_name.len());
    let name = Span::new(name_end - name.len(), name_end);
    let (body, plain_quote) = opening_quote(known, after_name)?;
    let (rest, (length, quoting)) = match plain_value(body) {
        Ok((rest, length)) if plain_quote => (rest, (length, Quoting::Sound)),
        _ => odd_value(body, plain_quote),
    };
    Ok((rest, Tag { known, quoting, name, value: Span::between(text, body, &body[length..]) }))
}

/// The name of the tag that `text` is or was meant to be, however badly it is written.
pub fn meant_tag_name(text: &[u8]) -> Option<String> {
    let name = match tag_pair(text, text) {
        Ok((_, tag)) => tag.name.of(text),
        Err(_) => {
            let mut words = text.split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_');
            words.find(|word| !word.is_empty())?
        }
    };
    Some(String::from_utf8_lossy(name).replace(' ', "_"))
}

/// A comment without the tag pairs in it whose names `is_dropped` picks; `None` if it has none.
pub fn without_tags(comment: &str, is_dropped: impl Fn(&str) -> bool) -> Option<String> {
    let (text, mut kept, mut from) = (comment.as_bytes(), String::new(), 0);
    for at in memchr::memchr_iter(b'[', text) {
        if at >= from
            && let Ok((rest, tag)) = tag_pair(text, &text[at..])
            && tag.quoting != Quoting::Unclosed
            && is_dropped(&comment[tag.name.range()].replace(' ', "_"))
        {
            kept.push_str(&comment[from..at]);
            from = text.len() - rest.len();
        }
    }
    (from > 0).then(|| (kept + &comment[from..]).trim().to_owned())
}

/// What follows the opening quote in nearly every tag: a value without escapes, and `"]`. It
/// yields the value's length.
#[inline(always)]
fn plain_value(body: &[u8]) -> Parsed<'_, usize> {
    let length = find_byte(body, ends_plain_value).ok_or(NO_MATCH)?;
    Ok((body[length..].strip_prefix(b"\"]").ok_or(NO_MATCH)?, length))
}

#[inline(always)]
fn ends_plain_value(byte: u8) -> bool {
    (byte == b'"') | (byte == b'\\') | (byte <= b'\r')
}

/// Where the [`plain_value`] ends in a line that starts with a sound name and a quote. A search from
/// the start of the line need not wait for the length of the name.
#[inline(always)]
pub(super) fn plain_value_end(line: &[u8; 130]) -> Option<usize> {
    let [first, second] = line.as_chunks::<64>().0 else { return None };
    let stops = |block| marks(block, block, |byte, _| ends_plain_value(byte));
    let end = match stops(first) & stops(first).wrapping_sub(1) {
        0 => 64 + Some(stops(second)).filter(|&later| later != 0)?.trailing_zeros() as usize,
        after_quote => after_quote.trailing_zeros() as usize,
    };
    (line[end..end + 2] == *b"\"]").then_some(end)
}

/// Whether a tag starts here. It looks no further than the opening quote.
#[inline]
pub(super) fn starts_tag(input: &[u8]) -> bool {
    let opens = |(rest, name)| opening_quote(TagName::of(name), rest).is_ok();
    input.starts_with(b"[") && (opens_event(input) || opening(input).is_ok_and(opens))
}

/// Passes the opening quote and says whether it is the plain one. Only a well-known name makes a
/// tag without any: `[Diagram here]` is not one.
fn opening_quote(known: TagName, after_name: &[u8]) -> Parsed<'_, bool> {
    let input = skip_spaces(after_name);
    if let [b'"', body @ ..] = skip_wrap(input) {
        return Ok((body, true));
    }
    value(false, alt((curly_quote, value((), tag("'")))))
        .parse(input)
        .or(if known == TagName::Other { Err(NO_MATCH) } else { Ok((input, false)) })
}

/// How far the search for the end of a badly quoted value goes.
const BROKEN_VALUE_BYTES: usize = 1024;

/// What follows a value that has escapes or is badly quoted, and its length and quoting.
#[cold]
fn odd_value(body: &[u8], plain: bool) -> (&[u8], (usize, Quoting)) {
    let closes_at = |at: usize| skip_blanks(body[at..].strip_prefix(b"\"")?).strip_prefix(b"]");
    if plain
        && let Some(length) = escaped_length(body)
        && let Some(rest) = closes_at(length)
    {
        return (rest, (length, Quoting::Sound));
    }
    let (line, _) = split_line(&body[..body.len().min(BROKEN_VALUE_BYTES)]);
    if let Some((length, rest)) = (0..line.len()).find_map(|at| Some((at, closes_at(at)?))) {
        return (rest, (length, if plain { Quoting::Unescaped } else { Quoting::Unclosed }));
    }
    let bracket = line.iter().position(|&byte| byte == b']');
    let inside = line[..bracket.unwrap_or(line.len())].trim_ascii_end();
    let is_quote = |&at: &usize| {
        matches!(&inside[at..], b"\"" | b"'") || matches!(curly_quote(&inside[at..]), Ok(([], ())))
    };
    let length =
        (inside.len().saturating_sub(3)..inside.len()).find(is_quote).unwrap_or(inside.len());
    (&body[bracket.map_or(line.len(), |at| at + 1)..], (length, Quoting::Unclosed))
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
#[inline]
pub(crate) fn unescape(value: Cow<'_, str>, quoting: Quoting) -> Cow<'_, str> {
    let is_plain = value.bytes().all(|byte| byte > b'\r' && byte != b'\\');
    if is_plain { value } else { without_escapes(&value, quoting).into() }
}

#[cold]
fn without_escapes(value: &str, quoting: Quoting) -> String {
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
    plain
}
