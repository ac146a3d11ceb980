//! Cuts a stream into chunks of whole games.
//!
//! The grammar itself says where a game starts, so results never depend on the size of a chunk.

use std::io::{self, Chain, Cursor, ErrorKind, Read};

use encoding_rs::UTF_8;
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use memchr::{memchr2_iter, memrchr, memrchr_iter, memrchr2};

use super::{ListedGames, WideEncoding, sniff};
use crate::check::{OptionSpelling, Options};
use crate::finding::FindingExt;
use crate::finding::{Code, Finding, Span};
use crate::grammar::token::opens_event;
use crate::grammar::{
    Encoding, EncodingGuess, Event, LOOKAHEAD, MAX_GAME_BYTES, Parser, Place, Visitor,
};
use plycheck_chess::notation::typography::skip_blanks;

/// Small enough to stay in a core's own cache between being read and being checked.
pub const CHUNK_BYTES: usize = 512 << 10;

/// How much text is looked at for a guess at the encoding, from the first line that is not UTF-8.
const GUESS_BYTES: usize = 1 << 20;

/// What a chunk holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// Whole games, and the text between them.
    Games,
    /// The start of one game that is past the limit.
    Oversized,
    /// More of that game.
    Overflow,
    /// All or the start of a file that holds no games.
    NotPgn,
}

/// A part of a file that can be read without the others.
pub struct Chunk {
    /// Longer than the content, so that reusing it costs no clearing.
    pub buffer: Vec<u8>,
    length: usize,
    /// What it holds.
    pub content: Content,
    /// Where it starts in its file.
    pub start: Place,
    /// Whether it is the file's first.
    pub is_first: bool,
    /// What its text is in where that is not UTF-8, as named or guessed for the whole file.
    pub encoding: Option<Encoding>,
    /// Set from the chunk on in which the encoding had to be guessed.
    pub guess: Option<EncodingGuess>,
    /// Set if the file had to be turned into UTF-8 for the grammar.
    pub wide: Option<WideEncoding>,
    /// What is wrong with the file, reported after the games.
    pub fault: Option<Finding>,
    /// Set if the games come from a database.
    pub listed: Option<ListedGames>,
}

impl Chunk {
    /// Games in UTF-8 that need no cutting.
    pub fn of_listed(buffer: Vec<u8>, games: ListedGames, start: Place, is_first: bool) -> Chunk {
        Chunk {
            length: buffer.len(),
            buffer,
            content: Content::Games,
            start,
            is_first,
            encoding: Some(Encoding::UTF_8),
            guess: None,
            wide: None,
            fault: None,
            listed: Some(games),
        }
    }

    /// How to read it, in an input that is read as `options` say.
    pub fn options(&self, options: Options) -> Options {
        let language = self.listed.as_ref().map_or(options.language, |games| games.language);
        Options { language, encoding: self.encoding, ..options }
    }

    /// Its bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.buffer[..self.length]
    }
}

enum ChunkSource<R> {
    Unread(R),
    Open(DecodeReaderBytes<Chain<Cursor<Vec<u8>>, R>, Vec<u8>>),
    Ended,
}

/// Cuts one stream into chunks.
pub struct Chunker<R> {
    stream: ChunkSource<R>,
    chunk_bytes: usize,
    /// Read, but part of the next chunk.
    carry: Vec<u8>,
    place: Place,
    encoding: Option<Encoding>,
    guess: Option<EncodingGuess>,
    spelling: OptionSpelling,
    wide: Option<WideEncoding>,
    is_first: bool,
    seen_game: bool,
    overflowing: bool,
    /// Why the stream ended early.
    error: Option<io::Error>,
}

impl<R: Read> Chunker<R> {
    /// Its chunks are about `chunk_bytes` long, or as long as one game needs.
    pub fn new(input: R, options: Options, chunk_bytes: usize) -> Chunker<R> {
        Chunker {
            stream: ChunkSource::Unread(input),
            chunk_bytes: chunk_bytes.max(1),
            carry: Vec::new(),
            place: Place::START,
            encoding: options.encoding,
            spelling: options.spelling,
            guess: None,
            wide: None,
            is_first: true,
            seen_game: false,
            overflowing: false,
            error: None,
        }
    }

    /// Sets about how long the next chunks are.
    pub fn set_chunk_bytes(&mut self, chunk_bytes: usize) {
        self.chunk_bytes = chunk_bytes.max(1);
    }

    /// Where the next chunk starts.
    pub fn place(&self) -> Place {
        self.place
    }

    /// The next chunk, in `buffer`. Even an empty stream has one.
    pub fn next(&mut self, mut buffer: Vec<u8>, parser: &mut Parser) -> Option<io::Result<Chunk>> {
        if matches!(self.stream, ChunkSource::Ended) && self.carry.is_empty() {
            return self.error.take().map(Err);
        }
        let mut filled = self.carry.len();
        buffer.resize(buffer.len().max(filled), 0);
        buffer[..filled].copy_from_slice(&self.carry);
        let (most, mut wanted) = (MAX_GAME_BYTES + LOOKAHEAD, filled + self.chunk_bytes);
        let (length, content, fault) = loop {
            wanted = wanted.max(if self.is_first { 1024 } else { 0 }).min(most);
            filled = self.fill(&mut buffer, filled, wanted);
            if let Some(cut) = self.cut(&buffer[..filled], filled == most, parser) {
                break cut;
            }
            wanted *= 2;
        };
        if filled == 0
            && self.is_first
            && let Some(error) = self.error.take()
        {
            return Some(Err(error));
        }
        if self.encoding.is_none() && matches!(content, Content::Games | Content::Oversized) {
            filled = self.guess_encoding(&mut buffer, length, filled);
        }
        self.carry.clear();
        if fault.is_none() {
            self.carry.extend_from_slice(&buffer[length..filled]);
        } else {
            self.stream = ChunkSource::Ended;
        }
        let (start, is_first) = (self.place, std::mem::take(&mut self.is_first));
        self.place = start.after(&buffer[..length], self.encoding);
        let (encoding, wide) = (self.encoding, self.wide);
        Some(Ok(Chunk {
            buffer,
            length,
            content,
            start,
            is_first,
            encoding,
            guess: self.guess.clone(),
            wide,
            fault,
            listed: None,
        }))
    }

    /// Guesses if the first `length` bytes are not UTF-8, and returns how many `buffer` then holds.
    /// It reads ahead, so that the guess does not depend on where chunks end.
    fn guess_encoding(&mut self, buffer: &mut Vec<u8>, length: usize, filled: usize) -> usize {
        let valid = encoding_rs::Encoding::utf8_valid_up_to(&buffer[..length]);
        if valid == length {
            return filled;
        }
        let filled = self.fill(buffer, filled, valid + GUESS_BYTES);
        let line = memrchr2(b'\n', b'\r', &buffer[..valid]).map_or(0, |at| at + 1);
        self.guess = EncodingGuess::of(&buffer[line..filled.min(valid + GUESS_BYTES)]);
        self.encoding = self.guess.as_ref().map(|guess| guess.encoding);
        filled
    }

    fn open(&mut self, mut input: R) -> io::Result<()> {
        // A pipe may give the mark a byte at a time.
        let mut start = Vec::new();
        input.by_ref().take(3).read_to_end(&mut start)?;
        let marked = encoding_rs::Encoding::for_bom(&start).map(|(marked, _)| Encoding(marked));
        // The grammar reads UTF-8 and single-byte encodings as they are.
        let wide =
            marked.or(self.encoding).filter(|wide| wide.0 != UTF_8 && !wide.0.is_single_byte());
        self.wide = wide.map(|wide| WideEncoding { encoding: wide, is_marked: marked.is_some() });
        if self.wide.is_some() {
            self.encoding = Some(Encoding(UTF_8));
        }
        let mut builder = DecodeReaderBytesBuilder::new();
        builder.encoding(self.wide.map(|wide| wide.encoding.0)).bom_sniffing(false);
        self.stream = ChunkSource::Open(builder.build(Cursor::new(start).chain(input)));
        Ok(())
    }

    /// Reads until `buffer` holds `wanted` bytes or the stream ends, and returns how many it holds.
    fn fill(&mut self, buffer: &mut Vec<u8>, mut filled: usize, wanted: usize) -> usize {
        while filled < wanted {
            if buffer.len() == filled {
                buffer.resize((filled * 4).clamp(wanted.min(4096), wanted), 0);
            }
            let room = filled..buffer.len().min(wanted);
            match std::mem::replace(&mut self.stream, ChunkSource::Ended) {
                ChunkSource::Ended => break,
                ChunkSource::Unread(input) => self.error = self.open(input).err(),
                ChunkSource::Open(mut input) => match input.read(&mut buffer[room]) {
                    Ok(0) => {}
                    Err(error) if error.kind() != ErrorKind::Interrupted => {
                        self.error = Some(error)
                    }
                    read => {
                        filled += read.unwrap_or(0);
                        self.stream = ChunkSource::Open(input);
                    }
                },
            }
        }
        filled
    }

    /// How much of `bytes` makes a chunk, or `None` if it takes more to tell.
    fn cut(
        &mut self,
        bytes: &[u8],
        at_limit: bool,
        parser: &mut Parser,
    ) -> Option<(usize, Content, Option<Finding>)> {
        let not_pgn = |kind: &str| {
            Some(Finding::new(Code::NotPgn, Span::default(), format!("the file {kind}")))
        };
        if self.is_first
            && let Some(kind) = sniff::binary(bytes, self.spelling)
        {
            return Some((0, Content::NotPgn, not_pgn(&kind)));
        }
        let ended = matches!(self.stream, ChunkSource::Ended);
        if self.overflowing {
            let next_game = resumption(bytes);
            self.overflowing = next_game.is_none();
            let length = next_game.or(ended.then_some(bytes.len()));
            return length
                .or_else(|| whole_lines(bytes))
                .map(|length| (length, Content::Overflow, None));
        }
        let first_game = parser.gap(bytes).end;
        if ended {
            // A damaged stream is a finding; a failing disk is an error, which `next` returns.
            let begun = !self.is_first || !bytes.is_empty();
            let damaged = |error: &mut io::Error| {
                error.kind() == ErrorKind::UnexpectedEof
                    || (begun && error.raw_os_error().is_none())
            };
            if let Some(error) = self.error.take_if(damaged) {
                return Some(truncated(bytes, &error, parser));
            }
            let empty = || skip_blanks(bytes).is_empty() && !bytes.contains(&0);
            return Some(match !self.seen_game && first_game == bytes.len() && !empty() {
                true => (bytes.len(), Content::NotPgn, not_pgn(sniff::gameless(bytes))),
                false => (bytes.len(), Content::Games, None),
            });
        }
        // The second last Event tag is in another game than the last, so reading from it finds a start.
        let events = memrchr_iter(b'v', bytes)
            .filter_map(|at| at.checked_sub(3))
            .filter(|&at| {
                matches!(bytes[at], b'\n' | b'\r') && bytes[at + 1..].starts_with(b"[Event \"")
            })
            .map(|at| at + 1);
        let near_end = events.skip(1).take(1).find_map(|from| last_game_start(bytes, from, parser));
        if let Some(length) = near_end.or_else(|| last_game_start(bytes, 0, parser)) {
            self.seen_game = true;
            return Some((length, Content::Games, None));
        }
        if !at_limit {
            return None;
        }
        if first_game > LOOKAHEAD {
            return Some((whole_lines(bytes)?.min(first_game), Content::Games, None));
        }
        (self.overflowing, self.seen_game) = (true, true);
        Some((whole_lines(bytes)?, Content::Oversized, None))
    }
}

/// A length that leaves enough of `bytes` to recognise a game that starts near their end.
fn whole_lines(bytes: &[u8]) -> Option<usize> {
    let length = bytes.len().checked_sub(LOOKAHEAD + 16).filter(|&length| length > 16)?;
    let near = length - length.min(LOOKAHEAD);
    let line_start = memrchr(b'\n', &bytes[near..length]).map(|at| near + at + 1);
    Some(line_start.unwrap_or(length + usize::from(bytes[length] == b'\n')))
}

/// Where the game after an oversized one starts: at an Event tag, or at any tag after a blank line.
fn resumption(bytes: &[u8]) -> Option<usize> {
    memchr2_iter(b'\n', b'\r', bytes).map(|at| at + 1).find(|&at| {
        let after_blank =
            [&b"\n\n"[..], b"\n\r\n", b"\r\r"].iter().any(|blank| bytes[..at].ends_with(blank));
        opens_event(&bytes[at..]) || (after_blank && matches!(bytes[at..], [b'[', b'A'..=b'Z', ..]))
    })
}

/// The start of a late game that no further input can move, reading from offset `from`.
fn last_game_start(bytes: &[u8], from: usize, parser: &mut Parser) -> Option<usize> {
    // `from` may be in the middle of a game's tags; once past some movetext, the reading is in step.
    let (mut at, mut in_step, mut found) = (from, from == 0, None);
    let mut tags = Vec::new();
    loop {
        let start = at + parser.gap(&bytes[at..]).end;
        let game = &bytes[start..];
        if game.len() < LOOKAHEAD && !opens_event(game) {
            return found;
        }
        if in_step && at > from {
            // Comments go with the game that follows them.
            let gap = skip_blanks(&bytes[at..start]);
            found = Some(start - memchr::memchr2(b';', b'%', gap).map_or(0, |_| gap.len()));
            if from > 0 {
                return found;
            }
        }
        let head = parser.head(game, &mut tags);
        let length = parser.pass_over(game, head);
        in_step |= length > head.end;
        at = start + length;
    }
}

/// Keeps the games before the one in which the stream broke off.
fn truncated(
    bytes: &[u8],
    error: &io::Error,
    parser: &mut Parser,
) -> (usize, Content, Option<Finding>) {
    struct Closed(bool);
    impl Visitor for Closed {
        fn event(&mut self, event: Event, _: Span) {
            self.0 |= matches!(event, Event::Marker(_));
        }
    }
    let (mut whole, mut at) = (0, 0);
    loop {
        let start = at + parser.gap(&bytes[at..]).end;
        if start == bytes.len() {
            break;
        }
        let mut closed = Closed(false);
        at = start + parser.game(&bytes[start..], &mut closed);
        whole = if closed.0 { at } else { start };
    }
    let state = if error.kind() == ErrorKind::UnexpectedEof { "cut off" } else { "damaged" };
    let message = format!("the file is {state} ({error}); the games from here on are lost");
    (
        whole,
        Content::Games,
        Some(Finding::new(Code::TruncatedInput, Span::new(whole, whole), message)),
    )
}
