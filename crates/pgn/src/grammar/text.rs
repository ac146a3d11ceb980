//! Turning the bytes of a game into text, which is done only for what is shown or written.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::{Quoting, Tag, TagName, unescape};
use crate::finding::Span;
use plycheck_chess::notation::{ParseError, parse_error};

/// A character encoding. It parses from a label such as `utf-8`, `latin1` or `windows-1251`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(crate) &'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = ParseError;

    fn from_str(label: &str) -> Result<Encoding, ParseError> {
        let label = if label.eq_ignore_ascii_case("latin-1") { "latin1" } else { label };
        let found = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        found.map(Encoding).ok_or_else(|| {
            parse_error(format!(
                "`{label}` names no encoding; try utf-8, latin1, windows-1251 or utf-16le"
            ))
        })
    }
}

impl Encoding {
    /// UTF-8.
    pub const UTF_8: Encoding = Encoding(encoding_rs::UTF_8);

    /// The name, such as `windows-1250`. It parses back.
    pub fn name(self) -> &'static str {
        self.0.name()
    }

    /// The text of `bytes`, unless they are not valid in this encoding.
    pub fn decode(self, bytes: &[u8]) -> Option<Cow<'_, str>> {
        self.0.decode_without_bom_handling_and_without_replacement(bytes)
    }

    /// The bytes of `text`, unless it has a character that this encoding lacks.
    pub fn encode(self, text: &str) -> Result<Cow<'_, [u8]>, EncodeError> {
        // encoding_rs, like a browser, never writes UTF-16.
        if self.0 == encoding_rs::UTF_16LE {
            return Ok(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
        } else if self.0 == encoding_rs::UTF_16BE {
            return Ok(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
        }
        let (bytes, _, is_lossy) = self.0.encode(text);
        let is_lacking = |letter: &char| self.0.encode(letter.encode_utf8(&mut [0; 4])).2;
        match is_lossy.then(|| text.chars().find(is_lacking)).flatten() {
            Some(letter) => Err(EncodeError { letter, encoding: self }),
            None => Ok(bytes),
        }
    }
}

/// A character that an encoding cannot hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} cannot hold `{letter}`", encoding.name())]
pub struct EncodeError {
    /// The first such character of the text.
    pub letter: char,
    /// The encoding.
    pub encoding: Encoding,
}

/// A guess at the encoding of the text of a file that is not UTF-8.
#[derive(Clone, Debug)]
pub struct EncodingGuess {
    /// The encoding.
    pub encoding: Encoding,
    /// A name, or else other text, as it reads in that encoding. The user can tell if it is right.
    pub example: String,
}

impl EncodingGuess {
    /// From the tags and comments of `bytes` that are not UTF-8, if there are any.
    pub fn of(bytes: &[u8]) -> Option<EncodingGuess> {
        // The detector takes about a millisecond for each kilobyte.
        const ENOUGH: usize = 8 << 10;
        let (mut evidence, mut example, mut before) = (Vec::new(), None, &b""[..]);
        for piece in pieces(bytes, false) {
            if evidence.len() < ENOUGH && as_utf8(piece).is_none() {
                evidence.extend(piece.iter().take(ENOUGH));
                let is_name = before.ends_with(b"[White \"") || before.ends_with(b"[Black \"");
                example = example
                    .filter(|&(was_name, _)| was_name || !is_name)
                    .or(Some((is_name, piece)));
            }
            before = piece;
        }
        let (_, example) = example?;
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&evidence, false);
        // A Western domain tips doubtful cases to Latin-1, which the PGN standard names.
        let encoding = Encoding(detector.guess(Some(b"de"), Utf8Detection::Deny));
        let example = example.strip_suffix(b"\"").unwrap_or(example).trim_ascii();
        Some(EncodingGuess { encoding, example: quote(example, Some(encoding)) })
    }
}

/// The text of a whole file that is not PGN, and the guess that it took. A byte order mark overrules
/// `encoding`.
pub fn decode_file(
    bytes: &[u8],
    encoding: Option<Encoding>,
) -> (Cow<'_, str>, Option<EncodingGuess>) {
    let marked = encoding_rs::Encoding::for_bom(bytes).map(|(marked, _)| marked);
    if let Some(unicode) = marked.or(encoding.map(|it| it.0).filter(|it| !it.is_ascii_compatible()))
    {
        return (unicode.decode(bytes).0, None);
    }
    let guess = if encoding.is_none() { EncodingGuess::of(bytes) } else { None };
    let encoding = encoding.or(guess.as_ref().map(|guess| guess.encoding));
    (Decoder::new(bytes, encoding).decode(bytes), guess)
}

fn as_utf8(bytes: &[u8]) -> Option<Cow<'_, str>> {
    encoding_rs::UTF_8.decode_without_bom_handling_and_without_replacement(bytes)
}

/// The stretches that are each in one encoding: lines, tag values and comments. In an encoding of
/// several bytes, the byte of a brace may be half of a character.
fn pieces(bytes: &[u8], at_braces: bool) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(move |byte| b"\"\n\r".contains(byte) || at_braces && b"{}".contains(byte))
}

/// Decodes the parts of one game. A tag or comment that is valid UTF-8 is read as that, since joined
/// files mix encodings; the others are in the encoding of the file.
pub struct Decoder<'a> {
    /// The whole game.
    pub text: &'a [u8],
    encoding: Encoding,
    /// The whole game, once it has turned out to be text as it stands.
    unchanged: OnceCell<&'a str>,
}

impl<'a> Decoder<'a> {
    /// For the game `text`. Without an `encoding` it is the standard's, Latin-1.
    pub fn new(text: &'a [u8], encoding: Option<Encoding>) -> Decoder<'a> {
        let encoding = encoding.unwrap_or(Encoding(encoding_rs::WINDOWS_1252));
        Decoder { text, encoding, unchanged: OnceCell::new() }
    }

    /// UTF-8 if the whole game is in it, and else the encoding of the file.
    pub fn encoding(&self) -> Encoding {
        if as_utf8(self.text).is_some() { Encoding::UTF_8 } else { self.encoding }
    }

    /// A part of the game as text.
    pub fn decode<'b>(&self, part: &'b [u8]) -> Cow<'b, str> {
        let Encoding(other) = self.encoding;
        let decode =
            |piece| as_utf8(piece).unwrap_or_else(|| other.decode_without_bom_handling(piece).0);
        as_utf8(part).unwrap_or_else(|| {
            pieces(part, other.is_single_byte()).map(decode).collect::<String>().into()
        })
    }

    /// The whole game, if decoding leaves its bytes as they are. Its parts are then only sliced.
    pub(crate) fn unchanged(&self) -> Option<&'a str> {
        let Some(Cow::Borrowed(text)) = as_utf8(self.text) else { return None };
        Some(self.unchanged.get_or_init(|| text))
    }

    /// The part of the game at `span`, as text.
    #[inline]
    pub fn span(&self, span: Span) -> Cow<'a, str> {
        let sliced = self.unchanged.get().and_then(|text| text.get(span.range()));
        sliced.map_or_else(|| self.decode(span.of(self.text)), Cow::Borrowed)
    }

    /// A tag's name, in the standard's spelling if it has one.
    #[inline]
    pub fn name(&self, tag: &Tag) -> Cow<'a, str> {
        match tag.known.spelling() {
            Some(spelling) => spelling.into(),
            None if tag.quoting == Quoting::SpacedName => {
                self.span(tag.name).replace(' ', "_").into()
            }
            None => self.span(tag.name),
        }
    }

    /// A tag's value, without its escapes.
    #[inline]
    pub fn value(&self, tag: &Tag) -> Cow<'a, str> {
        unescape(self.span(tag.value), tag.quoting)
    }

    /// The value of the tag called `name`, in any letter case.
    pub fn named(&self, tags: &[Tag], name: &str) -> Option<Cow<'a, str>> {
        Tag::named(tags, self.text, name).map(|tag| self.value(tag))
    }

    /// The value of a well-known tag.
    pub fn find(&self, tags: &[Tag], name: TagName) -> Option<Cow<'a, str>> {
        Tag::find(tags, name).map(|tag| self.value(tag))
    }
}

/// The start of some input, for a message.
pub fn quote(bytes: &[u8], encoding: Option<Encoding>) -> String {
    const SHOWN: usize = 40;
    let (line, _) = super::token::split_line(&bytes[..bytes.len().min(4096)]);
    let text = Decoder::new(line, encoding).decode(line);
    let cut = text.char_indices().nth(SHOWN).map_or(text.len(), |(at, _)| at);
    format!(
        "{}{}",
        &text[..cut],
        if cut < text.len() || line.len() < bytes.len() { "…" } else { "" }
    )
}

/// `text` with every character that could steer a terminal written out as an escape.
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers = |letter: char| {
        letter.is_control() || matches!(letter, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(steers) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for letter in text.chars() {
        match letter {
            '\t' | '\n' | '\r' => shown.extend(letter.escape_default()),
            // Rust's own escape has braces, which would end the comment in PGN that is shown.
            _ if steers(letter) => shown += &format!("\\u{:04x}", u32::from(letter)),
            _ => shown.push(letter),
        }
    }
    shown.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn latin1_names_are_read_as_latin1() {
        for name in [
            "Müller, Jürgen",
            "Wéiß, Å.",
            "Hübner",
            "Sæther, Øystein",
            "Peña, José",
            "Réti",
            "Grünfeld",
            "Þorsteinsson",
            "Ståhlberg",
            "Conceição",
            "Lagrave, François",
            "Ólafsson, Friðrik",
            "Mäki",
            "Niccolò",
            "Sämisch",
            "Ñ",
            "½-½",
            "±",
            "Iñigo",
            "Maróczy, Géza",
            "Tromsø",
            "Zürich",
            "É.",
        ] {
            let game = format!("[White \"{name}\"]\n\n1. e4 *");
            let (bytes, ..) = encoding_rs::WINDOWS_1252.encode(&game);
            let guess = EncodingGuess::of(&bytes).unwrap();
            assert_eq!((guess.encoding.name(), &*guess.example), ("windows-1252", name));
        }
    }

    #[test]
    fn a_stray_byte_leaves_the_other_tags_and_comments_in_utf8() {
        let game = ["[White \"Müller\"] {Réti} e4 {".as_bytes(), b"caf\xE9}"].concat();
        for encoding in [None, "latin1".parse().ok()] {
            assert_eq!(
                Decoder::new(&game, encoding).decode(&game),
                "[White \"Müller\"] {Réti} e4 {café}"
            );
        }
        assert!(EncodingGuess::of("Müller".as_bytes()).is_none());
    }

    #[test]
    fn the_example_is_a_name_where_one_will_do() {
        let guess = EncodingGuess::of(b"[Site \"Z\xFCrich\"]\n[Black \"M\xFCller\"]\n{f\xFCr}");
        assert_eq!(guess.unwrap().example, "Müller");
    }

    #[test]
    fn text_is_encoded_whole_or_refused() {
        let [cyrillic, wide] =
            ["windows-1251", "utf-16be"].map(|name| name.parse::<Encoding>().unwrap());
        assert_eq!(cyrillic.encode("ход").unwrap(), &b"\xF5\xEE\xE4"[..]);
        assert_eq!(
            cyrillic.encode("ход ⩲").unwrap_err().to_string(),
            "windows-1251 cannot hold `⩲`"
        );
        assert_eq!(wide.encode("⩲").unwrap(), &b"\x2A\x72"[..]);
    }

    #[test]
    fn escapes_cannot_reach_a_terminal() {
        assert_eq!(printable("a\u{1b}[2J\u{202E}é"), r"a\u001b[2J\u202eé");
    }
}
