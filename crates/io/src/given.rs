//! Inputs that a caller opens itself, such as a text in memory or a file in a cloud.

use std::fmt::Debug;
use std::io::{self, Read};

use crate::packing::unpack;
use crate::{Packing, ReadErrorKind, Stream};

/// PGN, plain or packed, that has no path.
pub trait GivenInput: Debug + Send + Sync {
    /// What messages and tables call it.
    fn name(&self) -> &str;

    /// Its bytes from the start. Each run opens it once.
    fn open(&self) -> io::Result<Stream>;
}

/// Its name says nothing of its packing, since the caller may have unpacked it.
pub(crate) fn unpacked(input: &dyn GivenInput) -> Result<Stream, ReadErrorKind> {
    let (mut stream, mut start) = (input.open()?, Vec::new());
    stream.by_ref().take(4).read_to_end(&mut start)?;
    let packing = match start[..] {
        // pzstd, with which Lichess packs, starts with a frame that is to be skipped.
        [0x28, 0xB5, 0x2F, 0xFD] | [0x50..=0x5F, 0x2A, 0x4D, 0x18] => Some(Packing::Zstd),
        [0x1F, 0x8B, ..] => Some(Packing::Gzip),
        [b'B', b'Z', b'h', b'1'..=b'9'] => Some(Packing::Bzip2),
        _ => None,
    };
    unpack(packing, Box::new(io::Cursor::new(start).chain(stream)))
}
