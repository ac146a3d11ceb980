//! The PGN writer.

use std::fmt;

use plycheck_chess::notation::Language;
use plycheck_chess::{Color, Role, with_best_instructions};

use super::flat_game::NoteKind;
use super::wrap::Lines;
use super::{FlatGame, Ply, Style, Token};
use crate::finding::Span;
use crate::game::Game;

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
        for (name, value) in &self.tags {
            write_tag(name.of(text), value.of(text), out);
        }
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

    /// The same with their numbers, as in `3... Nf6 4. d3`.
    pub fn write_numbered_moves(&self, language: Language, out: &mut Vec<u8>) {
        let mut moves = self.main_spans();
        let Some((first, san)) = moves.next() else { return };
        write_move_number(first, out);
        out.push(b' ');
        write_san(&self.text, san, language, out);
        for (ply, san) in moves {
            out.push(b' ');
            if ply.side == Color::White {
                write_number(ply.number, out);
                out.extend_from_slice(b". ");
            }
            write_san(&self.text, san, language, out);
        }
    }

    fn write_movetext(&self, style: &Style, out: &mut Vec<u8>) {
        with_best_instructions(
            #[inline(always)]
            || self.write_tokens(style, out),
        );
    }

    #[inline(always)]
    fn write_tokens(&self, style: &Style, out: &mut Vec<u8>) {
        let mut lines = Lines::new(out, style);
        // Black's move needs its number unless it comes straight after White's.
        let mut interrupted = true;
        for annotated in self.annotated_tokens() {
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

#[inline]
fn write_tag(name: &[u8], value: &[u8], out: &mut Vec<u8>) {
    out.push(b'[');
    out.extend_from_slice(name);
    out.extend_from_slice(b" \"");
    let is_special = |byte: u8| (byte == b'"') | (byte == b'\\') | (byte < b' ');
    if value.iter().fold(false, |found, &byte| found | is_special(byte)) {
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
    /// No SAN is longer. Copying a fixed size and cutting it back spares a call and its branches.
    const LONGEST: usize = 8;
    let (source, range) = (source.as_bytes(), san.range());
    match source.get(range.start..).and_then(<[u8]>::first_chunk::<LONGEST>) {
        Some(window) if language == Language::English && range.len() <= LONGEST => {
            let end = out.len() + range.len();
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
