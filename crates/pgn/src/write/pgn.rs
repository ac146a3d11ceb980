//! The PGN writer.

use std::fmt;

use plycheck_chess::notation::Language;
use plycheck_chess::{Color, Role, with_best_instructions};

use super::flat_game::NoteKind;
use super::short_text::LONGEST_SAN;
use super::wrap::Lines;
use super::{FlatGame, Ply, ShortText, Style, Token};
use crate::finding::Span;
use crate::game::Game;
use crate::grammar::marks;

impl Style {
    /// The game as PGN, which ends with a line break.
    pub fn pgn(&self, game: &Game) -> String {
        let mut out = Vec::new();
        FlatGame { result: game.marker(), ..FlatGame::of(game) }.write_pgn(self, &mut out);
        String::from_utf8_lossy(&out).into_owned()
    }

    /// The same without the tags.
    pub fn movetext(&self, game: &Game) -> String {
        let mut out = Vec::new();
        FlatGame { result: game.marker(), ..FlatGame::of(game) }.write_movetext(self, &mut out);
        String::from_utf8_lossy(&out).into_owned()
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Style::EXPORT.pgn(self))
    }
}

impl FlatGame {
    /// Appends the game as PGN in UTF-8.
    pub fn write_pgn(&self, style: &Style, out: &mut Vec<u8>) {
        let text = self.text.as_bytes();
        with_best_instructions(
            #[inline(always)]
            || {
                for &(name, value) in &self.tags {
                    if write_short_tag(text, name, value, out).is_none() {
                        write_tag(name.of(text), value.of(text), out);
                    }
                }
            },
        );
        out.push(b'\n');
        self.write_movetext(style, out);
    }

    /// Appends the moves of the main line with a space between them, and nothing else.
    pub fn write_bare_moves(&self, language: Language, out: &mut Vec<u8>) {
        for (index, (_, san)) in self.main_spans().enumerate() {
            if index > 0 {
                out.push(b' ');
            }
            write_san(&self.text, san, language, out);
        }
    }

    fn write_movetext(&self, style: &Style, out: &mut Vec<u8>) {
        let takes_phrases = style.language == Language::English && Lines::can_take_phrases(style);
        with_best_instructions(
            #[inline(always)]
            || self.write_tokens(style, takes_phrases, out),
        );
    }

    #[inline(always)]
    pub(super) fn write_tokens(&self, style: &Style, takes_phrases: bool, out: &mut Vec<u8>) {
        let mut lines = Lines::new(out, style);
        // Black's move needs its number unless it comes straight after White's.
        let mut interrupted = true;
        for annotated in self.annotated_tokens() {
            if takes_phrases && lines.phrase(&annotated, interrupted).is_some() {
                interrupted = !annotated.notes.is_empty();
                continue;
            }
            let has_notes = !annotated.notes.is_empty();
            if has_notes {
                for comment in annotated.spans(NoteKind::CommentBefore) {
                    lines.comment(&self.text, comment);
                    interrupted = true;
                }
            }
            match annotated.token {
                Token::Move(ply) => {
                    if ply.side == Color::White || interrupted {
                        write_move_number(ply, lines.word());
                    }
                    write_san(&self.text, annotated.span, style.language, lines.word());
                }
                Token::Unplayed { is_move: true, .. } => {
                    write_local_san(annotated.text().as_bytes(), style.language, lines.word());
                }
                Token::Unplayed { .. } if !annotated.text().is_empty() => {
                    lines.unread(annotated.text())
                }
                Token::Open => lines.open(b'('),
                Token::Close => lines.close(b')'),
                Token::Start | Token::Unplayed { .. } => {}
            }
            interrupted = !matches!(annotated.token, Token::Move(_) | Token::Unplayed { .. });
            for &nag in annotated.nags {
                lines.word().push(b'$');
                write_number(nag.into(), lines.out);
            }
            if has_notes {
                for comment in annotated.spans(NoteKind::CommentAfter) {
                    lines.comment(&self.text, comment);
                    interrupted = true;
                }
                for escape in annotated.notes(NoteKind::Escape).filter(|_| style.keeps_lines) {
                    lines.escape(escape);
                    interrupted = true;
                }
            }
        }
        lines.word().extend_from_slice(self.result.as_str().as_bytes());
        lines.end_line();
    }
}

#[inline(always)]
fn needs_escape(byte: u8) -> bool {
    (byte == b'"') | (byte == b'\\') | (byte < b' ')
}

/// The length of `span`, and the `N` bytes from its start on, if they hold it.
#[inline(always)]
fn window<const N: usize>(source: &[u8], span: Span) -> Option<(usize, &[u8; N])> {
    let window = source.get(span.range().start..)?.first_chunk()?;
    Some((span.range().len(), window)).filter(|&(length, _)| length <= N)
}

/// Writes a tag whose parts are short and need no escape, and nothing for any other.
#[inline(always)]
fn write_short_tag(source: &[u8], name: Span, value: Span, out: &mut Vec<u8>) -> Option<()> {
    let ((name_length, name), (value_length, value)) =
        (window::<16>(source, name)?, window::<64>(source, value)?);
    let plain = marks(value, value, |byte, _| needs_escape(byte)).trailing_zeros() as usize;
    (plain >= value_length).then(|| {
        ShortText::<96>::append(out, |text| {
            text.push(b"[");
            text.push_first(name_length, name);
            text.push(b" \"");
            text.push_first(value_length, value);
            text.push(b"\"]\n");
        });
    })
}

fn write_tag(name: &[u8], value: &[u8], out: &mut Vec<u8>) {
    out.push(b'[');
    out.extend_from_slice(name);
    out.extend_from_slice(b" \"");
    if value.iter().fold(false, |found, &byte| found | needs_escape(byte)) {
        for &byte in value {
            out.extend(matches!(byte, b'"' | b'\\').then_some(b'\\'));
            out.push(byte.max(b' '));
        }
    } else {
        out.extend_from_slice(value);
    }
    out.extend_from_slice(b"\"]\n");
}

#[inline(always)]
fn write_san(source: &str, san: Span, language: Language, out: &mut Vec<u8>) {
    // Copying a fixed size and cutting it back spares a call and its branches.
    let source = source.as_bytes();
    match window::<LONGEST_SAN>(source, san) {
        Some((length, window)) if language == Language::English => {
            let end = out.len() + length;
            out.extend_from_slice(window);
            out.truncate(end);
        }
        _ => write_local_san(san.of(source), language, out),
    }
}

#[cold]
fn write_local_san(san: &[u8], language: Language, out: &mut Vec<u8>) {
    // No other language has a letter for the pawn in `P@e4`.
    if language == Language::English {
        return out.extend_from_slice(san);
    }
    for &byte in san {
        match Role::ALL.into_iter().find(|role| role.letter() == char::from(byte)) {
            Some(role) => out.extend_from_slice(language.letter(role).as_bytes()),
            None => out.push(byte),
        }
    }
}

#[inline(always)]
fn write_move_number(ply: Ply, out: &mut Vec<u8>) {
    write_number(ply.number, out);
    match ply.side {
        Color::White => out.push(b'.'),
        Color::Black => out.extend_from_slice(b"..."),
    }
}

/// Avoids the formatting machinery, since this runs for every move of an export.
#[inline(always)]
fn write_number(number: u32, out: &mut Vec<u8>) {
    let last_digit = |number: u32| b'0' + (number % 10) as u8;
    match number {
        0..10 => out.push(last_digit(number)),
        10..100 => out.extend_from_slice(&[last_digit(number / 10), last_digit(number)]),
        _ => {
            let places = (0..=number.ilog10()).rev();
            out.extend(places.map(|place| last_digit(number / 10_u32.pow(place))));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_tag_is_written_like_any_other() {
        let (mut random, mut short) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..2000 {
            let mut source = vec![b'a'; 120];
            source[random.usize(..120)] = random.choice(*b"\"\\\n\xC3").unwrap();
            let (name, value) =
                (Span::new(0, random.usize(1..20)), Span::new(20, random.usize(20..90)));
            let (mut quick, mut plain) = (Vec::new(), Vec::new());
            if write_short_tag(&source, name, value, &mut quick).is_some() {
                write_tag(name.of(&source), value.of(&source), &mut plain);
                short += 1;
            }
            assert_eq!(quick, plain);
        }
        assert!(short > 1000, "{short}");
    }
}
