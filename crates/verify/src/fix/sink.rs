//! Writes the fixed file in the encoding that it was read in.

use std::io::{self, Write};
use std::path::Path;

use encoding_rs::{Decoder, UTF_8};

use plycheck_io::{Batch, Output, OutputSet};
use plycheck_pgn::input::Chunk;

pub(super) struct FixedFile {
    files: OutputSet,
    output: Output,
    /// Holds the start of a character that a chunk ends in the middle of.
    decoder: Decoder,
    /// The encoding, once some bytes were not valid in it.
    pub lossy_encoding: Option<&'static str>,
}

impl FixedFile {
    pub fn create(path: &Path, batch: &Batch) -> io::Result<FixedFile> {
        let files = OutputSet::new(batch);
        Ok(FixedFile {
            output: files.create_pgn(path)?,
            files,
            decoder: UTF_8.new_decoder_without_bom_handling(),
            lossy_encoding: None,
        })
    }

    /// Writes `bytes`, which stand for `chunk`.
    pub fn write(&mut self, chunk: &Chunk, bytes: &[u8]) -> io::Result<()> {
        let Some(wide) = chunk.wide else {
            return self.output.write_all(bytes);
        };
        let room = self.decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default();
        let mut text = String::with_capacity(room);
        let _all_fits = self.decoder.decode_to_string(bytes, &mut text, false);
        if text.contains(char::REPLACEMENT_CHARACTER) {
            self.lossy_encoding = Some(wide.encoding.name());
        }
        if chunk.is_first {
            self.output.write_all(&wide.mark())?;
        }
        self.output.write_all(&wide.encode(&text))
    }

    pub fn commit(self) -> io::Result<()> {
        self.files.commit_with(self.output)
    }
}
