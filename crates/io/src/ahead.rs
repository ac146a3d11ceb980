//! Unpacking on a thread of its own, some way ahead of the reader.

use std::io::{self, BufRead, Cursor, Read};

use crossbeam_channel::{Receiver, Sender, bounded};

use super::Stream;

const BLOCK_BYTES: usize = 256 << 10;

/// Blocks that have been read, to be filled again. A fresh one costs a fault on each page.
#[derive(Clone)]
pub(crate) struct SpareBlocks(Sender<Vec<u8>>, Receiver<Vec<u8>>);

impl Default for SpareBlocks {
    fn default() -> SpareBlocks {
        let (sender, receiver) = bounded(128);
        SpareBlocks(sender, receiver)
    }
}

impl SpareBlocks {
    /// Two ends of a pipe that holds up to `room` bytes.
    pub fn pipe(&self, room: usize) -> (PipeWriter, Stream) {
        let (sender, blocks) = bounded(room / BLOCK_BYTES);
        let reader = PipeReader { blocks, current: Cursor::default(), spare: self.0.clone() };
        (PipeWriter { blocks: sender, spare: self.1.clone() }, Box::new(reader))
    }

    /// The same bytes as `stream`, of which a new thread reads up to `room` ahead. The thread ends
    /// when the result is dropped.
    pub fn read_ahead(&self, mut stream: Stream, room: usize) -> io::Result<Stream> {
        let (writer, reader) = self.pipe(room);
        std::thread::Builder::new().spawn(move || writer.copy_from(&mut stream))?;
        Ok(reader)
    }
}

pub(crate) struct PipeWriter {
    blocks: Sender<io::Result<Vec<u8>>>,
    spare: Receiver<Vec<u8>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum CopyOutcome {
    Whole,
    /// The stream failed, and the reader has been told.
    Broken,
    /// The reader has gone.
    Unwanted,
}

impl PipeWriter {
    /// Passes on all of `stream`, and then the error that ended it, if one did.
    pub fn copy_from(self, stream: &mut impl Read) -> CopyOutcome {
        loop {
            let mut block = self.spare.try_recv().unwrap_or_default();
            let filled = fill(&mut block, stream);
            let is_last = block.len() < BLOCK_BYTES;
            if !block.is_empty() && self.blocks.send(Ok(block)).is_err() {
                return CopyOutcome::Unwanted;
            }
            match filled {
                Ok(()) if is_last => return CopyOutcome::Whole,
                Ok(()) => {}
                Err(error) => {
                    self.fail(error);
                    return CopyOutcome::Broken;
                }
            }
        }
    }

    pub fn fail(self, error: io::Error) {
        let _ = self.blocks.send(Err(error));
    }
}

/// Leaves in `block` what could be read, also after an error. A used block is not cleared first.
fn fill(block: &mut Vec<u8>, stream: &mut impl Read) -> io::Result<()> {
    block.resize(BLOCK_BYTES, 0);
    let mut filled = 0;
    let outcome = loop {
        match stream.read(&mut block[filled..]) {
            Ok(length) if length > 0 && filled + length < BLOCK_BYTES => filled += length,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            last => break last.map(|length| filled += length),
        }
    };
    block.truncate(filled);
    outcome
}

struct PipeReader {
    blocks: Receiver<io::Result<Vec<u8>>>,
    current: Cursor<Vec<u8>>,
    spare: Sender<Vec<u8>>,
}

impl Read for PipeReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.current.fill_buf()?.is_empty() {
            let used = std::mem::take(&mut self.current).into_inner();
            if used.capacity() > 0 {
                let _ = self.spare.try_send(used);
            }
            if let Ok(block) = self.blocks.recv() {
                self.current = Cursor::new(block?);
            }
        }
        self.current.read(buffer)
    }
}
