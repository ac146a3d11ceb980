//! Which inputs are EPD.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use plycheck_pgn::epd::{EpdReader, looks_like_epd};

use super::{Packing, Stream};

/// Whether a file is named like EPD, packed or not.
pub(crate) fn is_named_epd(path: &Path) -> bool {
    matches!(Packing::inner_extension(path).as_deref(), Some("epd" | "fen"))
}

pub(crate) fn has_pgn_extension(path: &Path) -> bool {
    Packing::inner_extension(path).as_deref() == Some("pgn")
}

/// The input called `name` as PGN. Where the name says nothing, the first line does.
pub(crate) fn as_pgn(name: &str, stream: Stream) -> Stream {
    match Path::new(name) {
        path if is_named_epd(path) => Box::new(EpdReader::new(stream)),
        path if has_pgn_extension(path) => stream,
        _ => {
            Box::new(Undecided { unread: Some(BufReader::new(stream)), pgn: Box::new(io::empty()) })
        }
    }
}

/// It looks only when it is first read, since a pipe may have nothing yet.
struct Undecided {
    unread: Option<BufReader<Stream>>,
    pgn: Stream,
}

impl Read for Undecided {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let is_epd =
            self.unread.as_mut().map(|it| it.fill_buf().map(looks_like_epd)).transpose()?;
        if let Some((stream, is_epd)) = self.unread.take().zip(is_epd) {
            self.pgn = if is_epd { Box::new(EpdReader::new(stream)) } else { Box::new(stream) };
        }
        self.pgn.read(buffer)
    }
}
