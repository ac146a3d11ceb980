//! Files of the games that are left out, in the bytes that they had.

use std::io::{self, Write};
use std::path::Path;

use plycheck_pgn::grammar::Decoder;
use plycheck_pgn::input::{Chunk, Content, WideEncoding};

use plycheck_io::{Output, OutputSet};

use crate::joining::GameSeparator;

pub(crate) struct SideFile {
    output: Output,
    /// The wide encoding of the first game, if it had one. Unlike others, it must hold throughout.
    encoding: Option<Option<WideEncoding>>,
    /// Whether the last game was oversized, so that more of it may follow.
    is_unfinished: bool,
    separator: GameSeparator,
}

impl SideFile {
    pub fn create(path: Option<&Path>, files: &OutputSet) -> io::Result<Option<SideFile>> {
        let output = path.map(|path| files.create_pgn(path)).transpose()?;
        Ok(output.map(|output| SideFile {
            output,
            encoding: None,
            is_unfinished: false,
            separator: GameSeparator::after(Vec::new()),
        }))
    }

    /// Adds a whole game that was read from a file in the encoding `wide`.
    pub fn game(&mut self, text: &[u8], wide: Option<WideEncoding>) -> io::Result<()> {
        self.begin(text, wide)?;
        self.write(if text.contains(&b'\r') { b"\r\n\r\n" } else { b"\n\n" })
    }

    /// Adds a game of `chunk`, which may be only the first part of an oversized one.
    pub fn game_of(&mut self, text: &[u8], chunk: &Chunk) -> io::Result<()> {
        self.is_unfinished = chunk.content == Content::Oversized;
        if self.is_unfinished { self.begin(text, chunk.wide) } else { self.game(text, chunk.wide) }
    }

    /// Is shown each chunk before its games, and takes the rest of an oversized game.
    pub fn follow(&mut self, chunk: &Chunk) -> io::Result<()> {
        self.is_unfinished &= chunk.content == Content::Overflow;
        if self.is_unfinished { self.write(chunk.bytes()) } else { Ok(()) }
    }

    pub fn finish(self) -> Output {
        self.output
    }

    fn begin(&mut self, text: &[u8], wide: Option<WideEncoding>) -> io::Result<()> {
        if self.encoding.is_none() {
            self.encoding = Some(wide);
            self.output.write_all(&wide.map(WideEncoding::mark).unwrap_or_default())?;
        }
        let separator = self.separator.before(text);
        self.write(separator)?;
        self.write(text)
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self.encoding.flatten() {
            Some(wide) => {
                self.output.write_all(&wide.encode(&Decoder::new(bytes, None).decode(bytes)))
            }
            None => self.output.write_all(bytes),
        }
    }
}
