//! What lies between games: telling titles and notes from games that have no tags.

use nom::Parser as _;
use nom::combinator::opt;

use super::Parser;
use super::tag::starts_tag;
use super::token::{
    comment_body, dots, loose_move_number, marker, move_number, nag, skip_word, split_line, wrapper,
};
use plycheck_chess::notation::typography::skip_blanks;
use plycheck_chess::notation::written::{square, written};
use plycheck_chess::notation::{Language, Shape, WrittenMove};

/// The text before a game.
#[derive(Clone, Debug)]
pub struct Gap {
    /// From the first to the last byte that is neither blank nor a `;` or `%` line.
    pub stray: Option<std::ops::Range<usize>>,
    /// Where the game starts; the length of the text if none does.
    pub end: usize,
}

/// How far any decision about the start or end of a game looks ahead.
pub(crate) const LOOKAHEAD: usize = 2048;

fn near(input: &[u8]) -> &[u8] {
    &input[..input.len().min(LOOKAHEAD)]
}

/// Where the next tag starts, if that is near. A chunk may end there, so no decision looks past it.
fn next_tag(input: &[u8]) -> Option<usize> {
    memchr::memchr_iter(b'[', near(input)).find(|&at| starts_tag(&input[at..]))
}

impl Parser {
    /// Finds the next game in `text`.
    #[inline]
    pub fn gap(&self, text: &[u8]) -> Gap {
        self.gap_with_lines(text, |_| {})
    }

    /// The same, showing `visit` each line before the game that starts with `;` or `%`.
    #[inline]
    pub fn gap_with_lines<'a>(&self, text: &'a [u8], mut visit: impl FnMut(&'a [u8])) -> Gap {
        let offset = |rest: &[u8]| text.len() - rest.len();
        let mut stray: Option<std::ops::Range<usize>> = None;
        // Comments belong to a game without tags that follows them, and are stray otherwise.
        let mut before_comments = None;
        // No brace before this offset is closed, which saves looking again for each.
        let mut unclosed_until = 0;
        let mut rest = skip_blanks(text);
        while !rest.is_empty() && !starts_tag(rest) {
            let mut after = None;
            match rest {
                [b';' | b'%', ..] => {
                    let (line, after) = split_line(rest);
                    visit(line);
                    rest = skip_blanks(after);
                    continue;
                }
                [b'{', body @ ..] if offset(rest) >= unclosed_until => match comment_body(body) {
                    (end, (_, true)) => {
                        before_comments.get_or_insert((offset(rest), stray.clone()));
                        after = Some(end);
                    }
                    (end, _) => unclosed_until = offset(end),
                },
                [b'[', ..] if let Ok((end, ())) = wrapper(rest) => {
                    before_comments = None;
                    after = Some(end);
                }
                _ if opens_movetext(
                    self.language,
                    next_tag(rest).map_or(near(rest), |at| &rest[..at]),
                ) =>
                {
                    let (end, stray) = before_comments.unwrap_or((offset(rest), stray));
                    return Gap { stray, end };
                }
                _ => {}
            }
            let after = after.unwrap_or_else(|| {
                before_comments = None;
                let ends =
                    |&at: &usize| matches!(rest[at], b'\n' | b'\r') || starts_tag(&rest[at..]);
                let stops = memchr::memchr3_iter(b'\n', b'\r', b'[', rest);
                &rest[stops.filter(|&at| at > 0).find(ends).unwrap_or(rest.len())..]
            });
            stray = Some(stray.map_or(offset(rest), |earlier| earlier.start)..offset(after));
            rest = skip_blanks(after);
        }
        Gap { stray, end: offset(rest) }
    }
}

/// Whether text without tags is a game: a numbered move, or a move and a second token.
fn opens_movetext(language: Language, input: &[u8]) -> bool {
    let real_move = |input| written(language, input).ok().filter(|(_, mv)| names_a_square(mv));
    if let Ok((rest, _)) = loose_move_number(input)
        && marker(input).is_err()
    {
        let rest = skip_blanks(rest);
        let rest = skip_blanks(opt(dots).parse(rest).map_or(rest, |(rest, _)| rest));
        // A miswritten first move must not turn a game into a title.
        let mut words = words(split_line(rest).0);
        let first = words.next().is_some_and(|word| resembles_move(language, word));
        return first || words.take(3).filter(|word| resembles_move(language, word)).count() >= 2;
    }
    real_move(input).is_some_and(|(rest, _)| {
        let rest = skip_blanks(rest);
        matches!(rest, [] | [b'{' | b'(' | b',', ..])
            || resembles_move(language, rest)
            || marker(rest).is_ok()
            || nag(rest).is_ok()
            || loose_move_number(rest).is_ok()
    })
}

/// Prose has dashes, and words such as `de` and `castles`, that would pass for the other moves.
fn names_a_square(mv: &WrittenMove) -> bool {
    match mv.shape {
        Shape::Described => mv.role != plycheck_chess::Role::King,
        shape => !matches!(shape, Shape::Null | Shape::Files),
    }
}

/// Each word of `text`, with all that follows it.
fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let starts =
        std::iter::successors(Some(skip_blanks(text)), |word| Some(skip_blanks(skip_word(word))));
    starts.take_while(|word| !word.is_empty())
}

/// Whether a word is a move, or would be in another language.
fn resembles_move(language: Language, word: &[u8]) -> bool {
    let word = loose_move_number(word).map_or(word, |(rest, _)| rest);
    let bare = &word[..word.len() - skip_word(word).len()];
    written(language, word).is_ok_and(|(_, mv)| names_a_square(&mv))
        || (bare.len() <= 7
            && (1..bare.len()).any(|at| matches!(square(&bare[at..]), Ok(([] | [b'+' | b'#'], _)))))
}

/// Whether a move or a result stands among the first words of `text`.
pub(super) fn holds_moves(language: Language, text: &[u8]) -> bool {
    let bare = text.trim_ascii_end();
    // A closing result need not stand apart: `(2. d4)1-0`.
    let closes = |at: usize| {
        matches!(marker(&bare[at..]), Ok(([], _)))
            && !bare[..at].last().is_some_and(u8::is_ascii_digit)
    };
    bare.ends_with(b"*")
        || (bare.len().saturating_sub(8)..bare.len()).any(closes)
        || words(near(text)).any(|word| resembles_move(language, word) || marker(word).is_ok())
}

/// The first move in text that belongs to no game, if it has a move number and two words like moves
/// in any letter case or in descriptive notation.
pub fn first_move(language: Language, text: &[u8]) -> Option<&[u8]> {
    let mut words = words(text).skip_while(|word| move_number(word).is_err());
    let mut next_move = || {
        words.find_map(|word| {
            let word = loose_move_number(word).map_or(word, |(rest, _)| rest);
            let word = &word[..word.len() - skip_word(word).len()];
            let is_descriptive =
                matches!(word, [b'P' | b'N' | b'B' | b'Q', b'-', b'K' | b'Q' | b'B', ..]);
            (is_descriptive || resembles_move(language, &word.to_ascii_lowercase())).then_some(word)
        })
    };
    next_move().filter(|_| next_move().is_some())
}

/// Whether `input` is a title or note: prose all the way to the next tag or the end.
pub(super) fn is_trailing_prose(language: Language, input: &[u8]) -> bool {
    let end = next_tag(input).or((input.len() < LOOKAHEAD).then_some(input.len()));
    // In a game that is quoted in a mail, each `>` would pass for a title.
    let is_quoted = skip_blanks(input).starts_with(b">");
    !is_quoted && end.is_some_and(|end| !holds_moves(language, &input[..end]))
}
