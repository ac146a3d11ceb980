//! Finds the end of a game without reading its moves.
//!
//! Only a few bytes can end movetext or change how it goes on. Blocks of bytes are searched for
//! those at once, with comments masked out, and wherever one turns up the grammar itself takes over
//! until it has read a move.

use std::ops::ControlFlow::{Break, Continue};

use plycheck_chess::notation::WrittenMove;
use plycheck_chess::with_best_instructions;

use super::byte_search::marks;
use super::movetext::MovetextState;
use super::{Parser, TagsEnd, Visitor};
use crate::finding::Span;

/// As many bytes as a mask has bits.
const BLOCK: usize = 64;

/// Where the last move that the grammar read starts.
struct LastMove(Option<usize>);

impl Visitor for LastMove {
    fn written(&mut self, _: &WrittenMove, span: Span) {
        self.0 = Some(span.start as usize);
    }
}

impl Parser {
    /// The length of the game whose tags were just read: what [`Parser::movetext`] returns.
    pub fn pass_over(&mut self, text: &[u8], head: TagsEnd) -> usize {
        let mut last_move = LastMove(None);
        let mut reading = MovetextState::new(text, head, &mut last_move);
        let (mut rest, mut doubt) = (&text[head.end..], head.end);
        loop {
            while reading.visitor.0.is_none_or(|start| start < doubt) {
                match self.any_token(&mut reading, rest) {
                    Continue(after) => rest = after,
                    Break(end) => return end,
                }
            }
            let from = text.len() - rest.len();
            let stop = with_best_instructions(
                #[inline(always)]
                || first_stop(rest),
            );
            doubt = from + stop.offset;
            rest = &rest[token_before(&rest[..stop.offset], stop.in_comment)..];
        }
    }
}

/// Where plain moves and comments end.
struct ScanStop {
    offset: usize,
    in_comment: bool,
}

/// Whether a byte outside comments may be part of a result, or open a tag, a variation or a line
/// that is not movetext. It does not branch.
#[inline(always)]
fn is_sign(byte: u8) -> bool {
    let punctuation = (byte.wrapping_sub(b'%') <= b'/' - b'%') & (byte != b'+') & (byte != b'.');
    punctuation | (byte | 1 == b';') | (byte == b'[') | !byte.is_ascii()
}

#[inline(always)]
fn first_stop(input: &[u8]) -> ScanStop {
    let (mut offset, mut in_comment) = (0, false);
    // The two bytes after a block tell what its last one is.
    while let Some(window) = input[offset..].first_chunk::<{ BLOCK + 2 }>() {
        let (Some(block), Some(next)) = (window.first_chunk::<BLOCK>(), window[1..].first_chunk())
        else {
            break;
        };
        let opens = marks(block, block, |byte, _| byte == b'{');
        let closes = marks(block, block, |byte, _| byte == b'}');
        // The borrow of each opening brace runs on to the closing one.
        let inside = closes.wrapping_sub(opens).wrapping_sub(in_comment.into());
        let inside_before = inside << 1 | u64::from(in_comment);
        if (inside & !inside_before != opens) | (inside_before & !inside != closes) {
            break;
        }
        let controls = marks(block, block, |byte, _| byte < b' ');
        // `0.5` is a result too.
        let signs =
            marks(block, next, |byte, next| is_sign(byte) | (byte == b'.') & (next == b'5'));
        let mut doubts = signs & !inside | controls;
        while doubts != 0 {
            let at = doubts.trailing_zeros() as usize;
            if !is_harmless(input, offset + at) {
                return ScanStop { offset: offset + at, in_comment: inside >> at & 1 == 1 };
            }
            doubts &= doubts - 1;
        }
        (offset, in_comment) = (offset + BLOCK, inside >> (BLOCK - 1) == 1);
    }
    ScanStop { offset, in_comment }
}

/// Whether the byte at `at` is castling's dash, or a line break before neither a tag nor a gap.
#[inline(always)]
fn is_harmless(input: &[u8], at: usize) -> bool {
    match input[at..] {
        [b'-', b'O', ..] | [b'\r', b'\n', ..] | [b'\n', b'[', b'%', ..] => true,
        [b'\n' | b'\r', next, ..] => next.is_ascii_graphic() && next != b'[',
        _ => false,
    }
}

/// Where the grammar can start so as to read whatever holds the byte that follows `plain`.
fn token_before(plain: &[u8], in_comment: bool) -> usize {
    if in_comment {
        return memchr::memrchr(b'{', plain).unwrap_or(0);
    }
    // A result may have spaces in it, but none starts more than one word before its first sign.
    let word_start = |text: &[u8]| {
        text.iter().rposition(|&byte| byte <= b' ' || byte == b'}').map_or(0, |end| end + 1)
    };
    word_start(plain[..word_start(plain)].trim_ascii_end())
}
