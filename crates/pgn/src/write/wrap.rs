//! Fills lines, and breaks none where that would change what the text means.

use std::hint::select_unpredictable;

use plycheck_chess::Color;

use super::flat_game::{Note, NoteKind, slice};
use super::{AnnotatedToken, ShortText, Style, Token};
use crate::finding::Span;
use crate::grammar::marks;

/// The longest comment that can be a [`CommandRun`].
const WINDOW: usize = 32;

/// A command such as `[%clk 0:03:00]` stays on one line up to this many bytes.
const LONGEST_COMMAND: usize = 316;

pub(super) struct Lines<'a> {
    pub out: &'a mut Vec<u8>,
    width: usize,
    keeps_lines: bool,
    line_start: usize,
    /// The space before the word being written, which becomes a line break if the word is too long.
    gap: Option<usize>,
    /// The next word joins the text before it.
    glued: bool,
}

impl<'a> Lines<'a> {
    pub fn new(out: &'a mut Vec<u8>, &Style { width, keeps_lines, .. }: &Style) -> Lines<'a> {
        Lines { line_start: out.len(), out, width, keeps_lines, gap: None, glued: true }
    }

    /// Starts a word; the caller writes it to the buffer returned.
    #[inline(always)]
    pub fn word(&mut self) -> &mut Vec<u8> {
        if !std::mem::take(&mut self.glued) {
            self.settle();
            self.gap = Some(self.out.len());
            self.out.push(b' ');
        }
        self.out
    }

    /// Writes an opening sign, which stays with the word after it.
    #[inline(always)]
    pub fn open(&mut self, sign: u8) {
        self.word().push(sign);
        self.glued = true;
    }

    /// Writes a closing sign, which stays with the word before it unless that fills a line.
    #[inline(always)]
    pub fn close(&mut self, sign: u8) {
        let word_start = self.gap.map_or(self.line_start, |gap| gap + 1);
        self.glued |= self.out.len() - word_start < self.width;
        self.word().push(sign);
    }

    pub fn end_line(&mut self) {
        self.settle();
        self.out.push(b'\n');
        (self.line_start, self.glued) = (self.out.len(), true);
    }

    #[inline(always)]
    fn settle(&mut self) {
        if let Some(gap) = self.gap.take()
            && self.out.len() - self.line_start > self.width
        {
            self.out[gap] = b'\n';
            self.line_start = gap + 1;
        }
    }

    /// Writes a space at which no line may break.
    fn tie(&mut self) {
        self.out.push(b' ');
        self.glued = true;
    }

    /// Writes a word that could not be played, so that it stays such a word.
    pub fn unread(&mut self, text: &str) {
        // At the start of a line, it would be an escape.
        if text.starts_with('%') {
            self.tie();
        }
        // Control characters would make the file look binary.
        let is_control = |letter: char| letter < ' ' && !letter.is_ascii_whitespace();
        self.word().extend_from_slice(text.replace(is_control, "\u{FFFD}").as_bytes());
        // With the next word on the same line, it could open a tag.
        if text.contains('[') {
            self.end_line();
        }
    }

    /// Writes a line that starts with `%`.
    pub fn escape(&mut self, text: &str) {
        if self.out.len() > self.line_start {
            self.end_line();
        }
        self.out.push(b'%');
        self.out.extend(text.bytes().map(printing));
        self.end_line();
    }

    /// Whether no word of a [`Lines::phrase`] fills a line, and its comment may be refilled.
    pub fn can_take_phrases(style: &Style) -> bool {
        style.width > 2 * WINDOW && !style.keeps_lines
    }

    /// Writes a move with its number and perhaps a [`CommandRun`], as nearly all are, and nothing
    /// for any other token. Where the lines break is hard to predict, so that takes no branch.
    #[inline(always)]
    pub fn phrase(&mut self, annotated: &AnnotatedToken<'_>, is_interrupted: bool) -> Option<()> {
        let (Token::Move(ply), [], false) = (annotated.token, annotated.nags, self.glued) else {
            return None;
        };
        let comment = match annotated.notes {
            [] => None,
            [Note { kind: NoteKind::CommentAfter, text }] => {
                let window =
                    annotated.source.as_bytes().get(text.range().start..)?.first_chunk()?;
                Some((window, CommandRun::of(window, text.range().len())?))
            }
            _ => return None,
        };
        let (start, width, mut line_start) = (self.out.len(), self.width, self.line_start);
        let mut settle = |gap: usize, end: usize| {
            let is_too_long = end - line_start > width;
            line_start = select_unpredictable(is_too_long, gap + 1, line_start);
            select_unpredictable(is_too_long, b'\n', b' ')
        };
        let mut gap = self.gap?;
        self.out[gap] = settle(gap, start);
        gap = start;
        ShortText::<96>::append(
            self.out,
            #[inline(always)]
            |text| {
                let mut next_word = |text: &mut ShortText<'_, _>| {
                    text.set(gap - start, settle(gap, start + text.len()));
                    gap = start + text.len();
                    text.push(b" ");
                };
                text.push(b" ");
                if ply.side == Color::White || is_interrupted {
                    text.push_number(ply.number.into());
                    text.push_first(ply.side.pick(1, 3), b"... ");
                    next_word(text);
                }
                text.push_san(annotated);
                let Some((window, CommandRun { start: mut from, mut ends })) = comment else {
                    return;
                };
                next_word(text);
                text.push(b"{");
                loop {
                    let end = ends.trailing_zeros() as usize + 1;
                    text.push_first(end - from, &window[from..][..WINDOW]);
                    (from, ends) = (end + 1, ends & (ends - 1));
                    if ends == 0 {
                        break text.push(b"}");
                    }
                    next_word(text);
                }
            },
        );
        (self.gap, self.line_start) = (Some(gap), line_start);
        Some(())
    }

    /// Writes the comment at `span` of `source`.
    #[inline(never)]
    pub fn comment(&mut self, source: &str, span: Span) {
        let text = slice(source, span).trim().as_bytes();
        if text.contains(&b'}') {
            self.rest_of_line(text);
        } else if self.keeps_lines {
            self.as_written(text);
        } else {
            self.refilled(text);
        }
    }

    /// Braces cannot hold a closing brace; a rest-of-line comment can.
    fn rest_of_line(&mut self, text: &[u8]) {
        self.word().push(b';');
        for word in words(text) {
            self.out.push(b' ');
            self.out.extend_from_slice(word);
        }
        self.end_line();
    }

    fn as_written(&mut self, text: &[u8]) {
        self.open(b'{');
        let line_end = if text.contains(&b'\n') { b'\n' } else { b'\r' };
        for (index, line) in text.split(|&byte| byte == line_end).enumerate() {
            if index > 0 && could_start_game(line) {
                self.out.truncate(self.out.trim_ascii_end().len());
                self.line_start = self.line_start.min(self.out.len());
                self.tie();
            } else if index > 0 {
                self.end_line();
            }
            let line = line.strip_suffix(b"\r").unwrap_or(line);
            self.word().extend(line.iter().copied().map(printing));
        }
        self.out.push(b'}');
    }

    fn refilled(&mut self, text: &[u8]) {
        self.open(b'{');
        let mut in_command = false;
        for word in words(text) {
            let (mut opens_command, mut names_event) = (false, false);
            for bracket in (0..word.len()).filter(|&at| word[at] == b'[') {
                opens_command |= word.get(bracket + 1) == Some(&b'%');
                names_event |= starts_with(&word[bracket..], b"[Event");
            }
            // At the start of a line, these would be an escape and a new game.
            let unsafe_first = word.starts_with(b"%") || names_event;
            if (in_command || unsafe_first) && !self.glued {
                self.tie();
            }
            self.word().extend_from_slice(word);
            in_command = (in_command || opens_command)
                && !word.ends_with(b"]")
                && self.out.len() - self.gap.unwrap_or(self.line_start) < LONGEST_COMMAND;
        }
        self.close(b'}');
    }
}

/// A comment of nothing but commands with one space between them, such as a clock and an
/// evaluation. Most comments are such, so they are recognised with no branch for each byte.
struct CommandRun {
    /// Where the first command starts.
    start: usize,
    /// A bit for the last byte of each.
    ends: u64,
}

impl CommandRun {
    /// Of the comment that is the first `length` bytes of `window`.
    #[inline(always)]
    fn of(window: &[u8; 2 * WINDOW], length: usize) -> Option<CommandRun> {
        let (bytes, next) = (window.first_chunk::<WINDOW>()?, window[1..].first_chunk()?);
        let inside = (length <= WINDOW).then(|| (1_u64 << length) - 1)?;
        let spaces = marks(bytes, next, |byte, _| byte == b' ');
        let opens = marks(bytes, next, |byte, next| (byte == b'[') & (next == b'%'));
        let ends = marks(bytes, next, |byte, _| byte == b']') & inside;
        let odd = marks(bytes, next, |byte, _| (byte < b' ') | (byte == b'}') | (byte == b'['));

        let words = inside & !spaces;
        let (start, last) = (words.trailing_zeros(), words.checked_ilog2()?);
        let (body, inner_ends) = ((2 << last) - (1 << start), ends & !(1 << last));
        let faults = (odd & !opens & inside)
            | (spaces & (spaces >> 1) & body)
            | ((1 << start | inner_ends << 2) & !opens)
            | (inner_ends << 1 & !spaces)
            | (1 << last & !ends);
        (faults == 0).then_some(CommandRun { start: start as usize, ends })
    }
}

/// Whether the reader could take a line of a comment for the first tag of the next game.
fn could_start_game(line: &[u8]) -> bool {
    let names: [&[u8]; 4] = [b"[Event", b"[Site", b"[Date", b"[White"];
    names.iter().any(|name| starts_with(line.trim_ascii_start(), name)) && line.contains(&b'"')
}

fn starts_with(text: &[u8], start: &[u8]) -> bool {
    text.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start))
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte <= b' ').filter(|word| !word.is_empty())
}

/// A space for a control character other than a tab.
fn printing(byte: u8) -> u8 {
    if byte == b'\t' { byte } else { byte.max(b' ') }
}
