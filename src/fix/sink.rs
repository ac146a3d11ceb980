//! Writes the mended file in the encoding that it was read in.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use encoding_rs::{Decoder, UTF_8};

use crate::batch::{Batch, Monitor, Output, Packing};
use crate::input::Chunk;

pub(super) struct Sink {
    output: Output,
    /// Whether UTF-16 is to start with a byte order mark.
    is_marked: bool,
    /// Holds the start of a character that a chunk ends in the middle of.
    decoder: Decoder,
    warned: bool,
}

/// Whether a file that is said to be in UTF-16 shows that it has no byte order mark. The reader
/// drops the mark without a trace, and a stream cannot be read twice.
fn lacks_mark(path: &Path) -> bool {
    let mut start = [0; 2];
    Packing::of(path).is_none()
        && path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && encoding_rs::Encoding::for_bom(&start).is_none()
}

impl Sink {
    pub fn create(path: &Path, batch: &Batch) -> io::Result<Sink> {
        Ok(Sink {
            output: Output::create(path, &batch.paths)?,
            is_marked: batch.options.encoding.is_none()
                || !batch.paths.iter().any(|input| lacks_mark(input)),
            decoder: UTF_8.new_decoder_without_bom_handling(),
            warned: false,
        })
    }

    /// Writes `bytes`, which stand for `chunk`.
    pub fn write(
        &mut self,
        chunk: &Chunk,
        bytes: &[u8],
        monitor: &mut dyn Monitor,
    ) -> io::Result<()> {
        let Some(encoding) = chunk.transcoded_from.map(|wide| wide.0) else {
            return self.output.write_all(bytes);
        };
        let room = self.decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default();
        let mut text = String::with_capacity(room);
        let _all_fits = self.decoder.decode_to_string(bytes, &mut text, false);
        if text.contains(char::REPLACEMENT_CHARACTER) && !std::mem::replace(&mut self.warned, true)
        {
            let name = encoding.name();
            monitor
                .remark(&format!("warning: bytes that are not valid {name} are written as U+FFFD"));
        }
        let encoding = crate::pgn::Encoding(encoding);
        if chunk.is_first && self.is_marked {
            self.output.write_all(&encoding.byte_order_mark())?;
        }
        self.output.write_all(&encoding.encode(&text))
    }

    pub fn commit(self) -> io::Result<()> {
        self.output.commit()
    }
}
