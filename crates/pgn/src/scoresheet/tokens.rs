//! Splits the rows of a sheet into numbers, cells, comments and a result.

use plycheck_chess::Outcome;
use plycheck_chess::notation::Language;
use plycheck_chess::notation::typography::{dash, skip_spaces};
use plycheck_chess::notation::written::{en_passant_suffix, written};

use crate::grammar::token::marker;
use crate::model::Cell;

/// What parts the cells of a table.
pub(super) const DELIMITERS: [char; 3] = [',', ';', '\t'];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    /// A row's number, and whether dots say that Black's move comes next.
    Number(u32, bool),
    /// Digits alone, which may be a row's number or a miswritten move.
    Digits(u32, &'a str),
    Cell(&'a str),
    /// A box that is marked as empty or unreadable.
    EmptyBox,
    /// Nothing between two delimiters.
    EmptyField,
    /// A sign that is set apart from its move.
    Sign(&'a str),
    Comment(&'a str),
    Result(Outcome),
    LineEnd,
}

pub(super) fn tokens(mut rest: &str, language: Language) -> impl Iterator<Item = Token<'_>> {
    let (mut follows_delimiter, mut opens_line, mut has_begun) = (false, false, false);
    std::iter::from_fn(move || {
        loop {
            let is_padding = |it: char| {
                it.is_whitespace() && !"\t\n".contains(it)
                    || "\"\u{FEFF}\u{200B}\0\u{1A}".contains(it)
            };
            rest = rest.trim_start_matches(is_padding);
            let first = rest.chars().next()?;
            let is_delimiter = DELIMITERS.contains(&first) || first == '|';
            let is_second = std::mem::replace(&mut follows_delimiter, is_delimiter);
            let (length, token) = match is_delimiter {
                true => (1, is_second.then_some(Token::EmptyField)),
                false if opens_line && let Some(remark) = remark(rest, language) => {
                    (remark.len(), Some(Token::Comment(remark)))
                }
                false => token(rest, language),
            };
            // A text that has only prose is refused as that, and not taken for remarks.
            has_begun |= rest[..length].contains(|it: char| it.is_ascii_digit());
            opens_line = first == '\n' && has_begun || opens_line && is_delimiter;
            rest = &rest[length..];
            if token.is_some() {
                return token;
            }
        }
    })
}

/// The line that `text` starts with, up to any result or comment, if it is prose such as
/// `Black resigned after a4`.
fn remark(text: &str, language: Language) -> Option<&str> {
    let line = text.split(['\n', '{']).next().filter(|it| it.starts_with(char::is_alphabetic))?;
    let is_gap = |it: char| it.is_whitespace() || it == '"' || DELIMITERS.contains(&it);
    // A word counts twice as much for prose as a move does against it.
    let (mut lead, mut end) = (0, 0);
    for piece in line.split_inclusive(is_gap) {
        let word = piece.trim_end_matches(is_gap);
        if marker(&line.as_bytes()[end..]).is_ok() || end > 0 && lead <= 0 {
            break;
        } else if word.starts_with(char::is_alphabetic) {
            let is_move =
                word.contains(char::is_numeric) || Cell::new(word, language).written.is_some();
            lead += if is_move { -1 } else { 2 };
        }
        end += piece.len();
    }
    (lead > 1).then(|| line[..end].trim_end_matches(is_gap))
}

/// The token that `text` starts with, if it means anything, and its length.
fn token(text: &str, language: Language) -> (usize, Option<Token<'_>>) {
    let enclosed = |close: char| {
        let end = text.find(close).or(text.find('\n')).unwrap_or(text.len());
        (
            end + usize::from(text[end..].starts_with(close)),
            Some(Token::Comment(text[1..end].trim())),
        )
    };
    // The grammar reads bytes, and may stop inside a character.
    let taken = |rest: &[u8]| Some(text.len() - rest.len()).filter(|&at| text.is_char_boundary(at));
    let ends_word =
        |it: char| it.is_whitespace() || DELIMITERS.contains(&it) || "\"{\0\u{1A}".contains(it);
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let dots = text[digits..].find(|it| !".…)".contains(it)).unwrap_or(text.len() - digits);
    match text.as_bytes()[0] {
        b'\n' => return (1, Some(Token::LineEnd)),
        b'{' => return enclosed('}'),
        b'(' if text.starts_with("(=)") => return (3, Some(Token::Comment("(=)"))),
        b'(' => return enclosed(')'),
        _ => {}
    }
    let time =
        &text[..text.find(|it: char| !it.is_ascii_digit() && it != ':').unwrap_or(text.len())];
    if time.split_once(':').is_some_and(|(first, rest)| !first.is_empty() && rest.len() > 1) {
        return (time.len(), Some(Token::Comment(time)));
    }
    if let Ok((rest, result)) = marker(text.as_bytes())
        && let Some(length) = taken(rest)
    {
        return (length, Some(Token::Result(result)));
    }
    if let (Ok(number), 1..) = (text[..digits].parse(), dots) {
        // A program that has stored the numbers as fractions writes `12.0,`.
        let is_fraction =
            text[digits..].strip_prefix(".0").is_some_and(|it| it.starts_with(DELIMITERS));
        return (digits + dots + usize::from(is_fraction), Some(Token::Number(number, dots > 1)));
    }
    // A move in descriptive notation may have spaces in it.
    let parsed =
        written(language, text.as_bytes()).ok().and_then(|(rest, _)| taken(rest)).unwrap_or(0);
    let mut end = parsed + text[parsed..].find(ends_word).unwrap_or(text.len() - parsed);
    end =
        text[..end].find("(=)").filter(|&at| at > 0).unwrap_or(end).max(text.ceil_char_boundary(1));
    let word = text[..end].trim_end_matches('|');
    let is_stroke = |it: char| "?_.…".contains(it) || dash(it.to_string().as_bytes()).is_ok();
    let token = match word {
        _ if word.chars().all(is_stroke) => Token::EmptyBox,
        "+" | "++" | "#" => Token::Sign(word),
        "!" | "!!" | "!?" | "?!" | "ch" | "mate" => return (end, None),
        _ if word.starts_with('$') => return (end, None),
        _ if en_passant_suffix(word.as_bytes())
            .is_ok_and(|(rest, ())| skip_spaces(rest).is_empty()) =>
        {
            return (end, None);
        }
        _ if let (Ok(number @ 1..), true) = (word.parse(), digits == word.len()) => {
            Token::Digits(number, word)
        }
        _ => Token::Cell(word),
    };
    (word.len().max(1), Some(token))
}
