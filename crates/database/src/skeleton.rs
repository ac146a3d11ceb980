//! A game's text without its tags, moves and move numbers, which are stored by themselves.
//!
//! Each is replaced by one byte that UTF-8 never has, if it is written in the standard's way, and
//! else stays where it is. So the bytes come back exactly, however they were written.

use std::io::Write;

use plycheck_chess::{Move, Position};
use plycheck_pgn::grammar::Tag;
use plycheck_pgn::replay::Line;

use crate::container::MOST_UNPACKED_BYTES;
use crate::line::StoredLine;
use crate::tags::StoredTags;

/// The next tag, as `[Name "value"]`.
const TAG: u8 = 0xF8;
/// The next tag stays in the text.
const ODD_TAG: u8 = 0xF9;
/// The number of the next move.
const NUMBER: u8 = 0xFA;
/// The next move, in SAN.
const MOVE: u8 = 0xFB;
/// The next move stays in the text.
const ODD_MOVE: u8 = 0xFC;
/// The next byte is the text's own. Other encodings than UTF-8 have those above as letters.
const ESCAPE: u8 = 0xFD;

fn push_text(text: &[u8], skeleton: &mut Vec<u8>) {
    for &byte in text {
        if byte >= TAG {
            skeleton.push(ESCAPE);
        }
        skeleton.push(byte);
    }
}

/// Whether there is a comment, a variation or a glyph, in signs or in letters beyond ASCII.
pub(crate) fn has_notes(skeleton: &[u8]) -> bool {
    skeleton.iter().any(|byte| b"{;%($!?=+~".contains(byte) || matches!(*byte, 0x80..TAG | ESCAPE))
}

fn push_tag((name, value): (&[u8], &[u8]), out: &mut Vec<u8>) {
    for part in [b"[", name, b" \"", value, b"\"]"] {
        out.extend_from_slice(part);
    }
}

fn push_move_number(position: &Position, out: &mut Vec<u8>) {
    let digit = |number: u32| b'0' + (number % 10) as u8;
    match position.move_number() {
        number @ ..10 => out.push(digit(number)),
        number @ ..100 => out.extend([digit(number / 10), digit(number)]),
        // Writing to memory cannot fail.
        number => drop(write!(out, "{number}")),
    }
}

/// Plays `mv`, and leaves its SAN in `san`.
fn play(position: &mut Position, mv: Move, san: &mut String) {
    let after = position.after(mv);
    san.clear();
    position.push_san(mv, &after, san);
    *position = after;
}

/// The skeleton of `text`, which has `tags` stored as `stored` and replays as `line`.
pub(crate) fn strip(text: &[u8], tags: &[Tag], stored: StoredTags<'_>, line: &Line) -> Vec<u8> {
    let mut skeleton = Vec::with_capacity(text.len() / 2);
    let (mut copied, mut usual) = (0, Vec::new());
    for (tag, pair) in tags.iter().zip(stored.pairs()) {
        let start = (tag.name.start as usize).saturating_sub(1).clamp(copied, text.len());
        push_text(&text[copied..start], &mut skeleton);
        usual.clear();
        push_tag(pair, &mut usual);
        let is_usual = text[start..].starts_with(&usual);
        skeleton.push(if is_usual { TAG } else { ODD_TAG });
        copied = if is_usual { start + usual.len() } else { start };
    }
    strip_moves(text, copied, line, skeleton)
}

/// Adds to `skeleton` that of `text` from the offset `copied` on.
pub(crate) fn strip_moves(
    text: &[u8],
    mut copied: usize,
    line: &Line,
    mut skeleton: Vec<u8>,
) -> Vec<u8> {
    let (mut position, mut san, mut usual) = (line.start, String::new(), Vec::new());
    for step in &line.steps {
        let start = (step.offset as usize).clamp(copied, text.len());
        let gap = &text[copied..start];
        let number_end = gap.iter().rposition(|byte| !b". \r\n".contains(byte));
        let (numbered, dots) = gap.split_at(number_end.map_or(0, |last| last + 1));
        usual.clear();
        push_move_number(&position, &mut usual);
        let before_number = numbered.strip_suffix(&usual[..]);
        push_text(before_number.unwrap_or(numbered), &mut skeleton);
        skeleton.extend(before_number.map(|_| NUMBER));
        push_text(dots, &mut skeleton);

        play(&mut position, step.mv, &mut san);
        let is_usual = text[start..].starts_with(san.as_bytes());
        skeleton.push(if is_usual { MOVE } else { ODD_MOVE });
        copied = if is_usual { start + san.len() } else { start };
    }
    push_text(&text[copied..], &mut skeleton);
    skeleton
}

/// Appends the text that [`strip`] was given. It is `None` if the parts do not belong together.
pub(crate) fn restore(
    skeleton: &[u8],
    tags: StoredTags<'_>,
    line: &StoredLine<'_>,
    out: &mut Vec<u8>,
) -> Option<()> {
    let (mut tags, mut moves) = (tags.pairs(), line.moves());
    let (mut position, mut san) = (line.start.unwrap_or_default(), String::new());
    let mut bytes = skeleton.iter().copied();
    while let Some(byte) = bytes.next() {
        match byte {
            ..TAG => out.push(byte),
            TAG => push_tag(tags.next()?, out),
            ESCAPE => out.push(bytes.next()?),
            ODD_TAG => drop(tags.next()?),
            _ if out.len() > MOST_UNPACKED_BYTES => return None,
            NUMBER => push_move_number(&position, out),
            MOVE => {
                play(&mut position, moves.next()?, &mut san);
                out.extend_from_slice(san.as_bytes());
            }
            ODD_MOVE => position.advance(moves.next()?),
            _ => return None,
        }
    }
    Some(())
}
