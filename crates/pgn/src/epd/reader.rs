//! A stream of EPD as a stream of PGN, line for line, so that a finding has the file's own line.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use plycheck_chess::Variant;
use plycheck_chess::notation::typography::{blank, skip_blanks};
use plycheck_chess::notation::{Fen, implied_variant};

use super::operations::{PREFIX, REST_TAG, VARIANT, operation, tag_value};
use crate::grammar::{MAX_GAME_BYTES, MAX_TAGS, is_placeholder};

const UNKNOWN_ROSTER: &[u8] =
    br#"[Site "?"] [Date "????.??.??"] [Round "?"] [White "?"] [Black "?"] [Result "*"] *"#;

fn is_comment(line: &[u8]) -> bool {
    matches!(line, [b'#' | b';' | b'%', ..] | [b'/', b'/', ..])
}

/// Whether the first bytes of a file are lines of positions, and not PGN with a FEN for a title.
pub fn looks_like_epd(start: &[u8]) -> bool {
    let lines = start.split(|byte| b"\r\n".contains(byte)).map(skip_blanks);
    let mut lines = lines.filter(|line| !line.is_empty() && !is_comment(line));
    lines.next().is_some_and(|first| Fen::placement(split_field(first).0).is_ok())
        && !lines.any(|line| line.starts_with(b"[") || line.starts_with(b"1."))
}

/// Reads EPD, and gives PGN with a game on each line that has a position.
pub struct EpdReader<R> {
    input: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    line: Vec<u8>,
    game: io::Cursor<Vec<u8>>,
}

impl<R: Read> EpdReader<R> {
    /// UTF-16 is known by its byte order mark. All other bytes are passed on as they are.
    pub fn new(input: R) -> EpdReader<R> {
        let input =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        EpdReader { input: BufReader::new(input), line: Vec::new(), game: io::Cursor::default() }
    }

    /// Reads the next line, and returns the byte that ends it, if any does.
    fn read_line(&mut self) -> io::Result<Option<u8>> {
        loop {
            let bytes = self.input.fill_buf()?;
            let end = memchr::memchr2(b'\n', b'\r', bytes);
            let (length, closing) = (end.unwrap_or(bytes.len()), end.map(|end| bytes[end]));
            // This much is enough for the game to be refused.
            if self.line.len() <= MAX_GAME_BYTES {
                self.line.extend_from_slice(&bytes[..length]);
            }
            self.input.consume(length + usize::from(end.is_some()));
            if end.is_some() || length == 0 {
                return Ok(closing);
            }
        }
    }
}

impl<R: Read> Read for EpdReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.game.fill_buf()?.is_empty() {
            let closing = self.read_line()?;
            self.game.set_position(0);
            let game = self.game.get_mut();
            game.clear();
            push_game(skip_blanks(&self.line), game);
            game.extend(closing);
            self.line.clear();
        }
        self.game.read(buffer)
    }
}

/// The first field of a position, and what follows it.
fn split_field(text: &[u8]) -> (&[u8], &[u8]) {
    let text = skip_blanks(text);
    let ends = |&at: &usize| text[at] <= b' ' || text[at] == b';' || blank(&text[at..]).is_ok();
    text.split_at((0..text.len()).find(ends).unwrap_or(text.len()))
}

fn push_tag(name: &[&[u8]], value: &[u8], game: &mut Vec<u8>) {
    game.push(b'[');
    game.extend(name.concat());
    game.extend(b" \"");
    for &byte in value {
        game.extend(b"\\\"".contains(&byte).then_some(b'\\').into_iter().chain([byte]));
    }
    game.extend(b"\"] ");
}

/// The Variant tag under which a FEN with these `castling` flags means what it does by itself.
fn implied_label(fen: &[u8], castling: &[u8]) -> Option<&'static [u8]> {
    let read = || Fen::parse_unlabelled(fen, Variant::Standard);
    let is_chess960 = || castling != b"-" && read().is_ok_and(|fen| fen.position.is_chess960());
    let label = implied_variant(fen).map(Variant::label);
    label.or_else(|| is_chess960().then_some("Chess960")).map(str::as_bytes)
}

fn push_game(line: &[u8], game: &mut Vec<u8>) {
    let line = &line[..line.iter().rposition(|&byte| byte > b' ').map_or(0, |last| last + 1)];
    if line.is_empty() {
        return;
    }
    if is_comment(line) {
        return game.extend(b";".iter().chain(line.strip_prefix(b";").unwrap_or(line)));
    }
    let (mut fields, mut rest): ([&[u8]; 6], _) = ([b"", b"", b"-", b"-", b"0", b"1"], line);
    let (mut place, mut checks) = (0, None);
    loop {
        let (text, after) = split_field(rest);
        match (place, text) {
            (_, []) => break,
            (4.., [b'0'..=b'9', b'+', b'0'..=b'9'] | [b'+', _, b'+', _]) if checks.is_none() => {
                checks = Some(text);
            }
            (4..6, b"-") => place += 1,
            // Many suites have whole FENs, with the two counters after the four fields.
            _ if place < 4 || place < 6 && text.iter().all(u8::is_ascii_digit) => {
                fields[place] = text;
                place += 1;
            }
            _ => break,
        }
        rest = after;
    }
    let (mut operations, mut others) = (Vec::<(&[u8], &[u8])>::new(), Vec::new());
    while operations.len() <= MAX_TAGS
        && let Ok((after, (opcode, operands))) = operation(skip_blanks(rest))
    {
        match operations.iter().any(|(earlier, _)| earlier.eq_ignore_ascii_case(opcode)) {
            true => others.extend([opcode, b" ", operands, b"; "].concat()),
            false => operations.push((opcode, tag_value(opcode, operands))),
        }
        rest = after;
    }
    others.extend(rest.iter().skip_while(|&&byte| byte <= b' ' || byte == b';'));
    let value = |wanted: &[u8]| operations.iter().find(|it| it.0 == wanted).map(|it| it.1);
    fields[4] = value(b"hmvc").unwrap_or(fields[4]);
    fields[5] = value(b"fmvn").unwrap_or(fields[5]);

    push_tag(&[b"Event"], value(b"id").unwrap_or(b"?"), game);
    let given = fields.into_iter().take_while(|field| !field.is_empty()).chain(checks);
    let mut fen = given.collect::<Vec<_>>().join(&b' ');
    // Such a tag would say that the position is the usual one.
    if is_placeholder(&fen) {
        fen.push(b'/');
    }
    push_tag(&[b"FEN"], &fen, game);
    if let Some(label) = value(VARIANT.as_bytes()).or_else(|| implied_label(&fen, fields[2])) {
        push_tag(&[b"Variant"], label, game);
    }
    for (opcode, value) in operations.iter().filter(|it| it.0 != VARIANT.as_bytes()) {
        push_tag(&[PREFIX.as_bytes(), opcode], value, game);
    }
    if !others.is_empty() {
        push_tag(&[REST_TAG.as_bytes()], others.trim_ascii_end(), game);
    }
    game.extend(br#"[SetUp "1"] "#.iter().chain(UNKNOWN_ROSTER));
}
