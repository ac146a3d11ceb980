//! From a file's name to its packing, and from packed bytes to plain ones.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use bzip2::bufread::BzDecoder;
use flate2::bufread::GzDecoder;

use super::ReadErrorKind;

/// Bytes that another thread may read.
pub type Stream = Box<dyn Read + Send>;

/// How a file is packed, by its extension in any letter case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    /// `.zst`
    Zstd,
    /// `.gz`
    Gzip,
    /// `.bz2`
    Bzip2,
    /// `.zip`, which is only read.
    Zip,
    /// One that is neither read nor written, with its extension.
    Unknown(&'static str),
}

impl Packing {
    /// The packing that `path` is named for.
    pub fn of(path: &Path) -> Option<Packing> {
        const UNKNOWN: [&str; 9] =
            [".xz", ".txz", ".7z", ".rar", ".lz", ".lz4", ".lzma", ".br", ".z"];
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "zst" | "zstd" => Some(Packing::Zstd),
            "gz" | "gzip" | "tgz" => Some(Packing::Gzip),
            "bz2" | "bzip2" => Some(Packing::Bzip2),
            "zip" => Some(Packing::Zip),
            other => UNKNOWN.into_iter().find(|known| &known[1..] == other).map(Packing::Unknown),
        }
    }

    /// The extension under any packing, in lower case: `pgn` for `A.PGN.zst`.
    pub fn inner_extension(path: &Path) -> Option<String> {
        if path.extension()?.eq_ignore_ascii_case("tgz") {
            return Some("tar".into());
        }
        let inner = if Packing::of(path).is_some() { Path::new(path.file_stem()?) } else { path };
        Some(inner.extension()?.to_str()?.to_ascii_lowercase())
    }
}

/// Unpacks all the frames of `stream`.
pub(crate) fn unpack(packing: Option<Packing>, stream: Stream) -> Result<Stream, ReadErrorKind> {
    let buffered = |stream| BufReader::with_capacity(64 << 10, stream);
    Ok(match packing {
        Some(Packing::Zstd) => Box::new(unpack_zstd(stream)?),
        Some(Packing::Gzip) => Box::new(Frames(Some(GzDecoder::new(buffered(stream))))),
        Some(Packing::Bzip2) => Box::new(Frames(Some(BzDecoder::new(buffered(stream))))),
        Some(Packing::Unknown(extension)) => return Err(ReadErrorKind::UnknownPacking(extension)),
        Some(Packing::Zip) | None => stream,
    })
}

pub(crate) fn unpack_zstd(stream: Stream) -> io::Result<impl Read + Send> {
    let mut decoder = zstd::Decoder::new(stream)?;
    // Archives packed with `--long` need more than the default window.
    decoder.window_log_max(if cfg!(target_pointer_width = "64") { 31 } else { 30 })?;
    Ok(decoder)
}

/// An unpacker that stops after one frame.
trait FrameDecoder: Read + Sized {
    fn start(input: BufReader<Stream>) -> Self;
    fn rest(self) -> BufReader<Stream>;
}

impl FrameDecoder for GzDecoder<BufReader<Stream>> {
    fn start(input: BufReader<Stream>) -> Self {
        GzDecoder::new(input)
    }

    fn rest(self) -> BufReader<Stream> {
        self.into_inner()
    }
}

impl FrameDecoder for BzDecoder<BufReader<Stream>> {
    fn start(input: BufReader<Stream>) -> Self {
        BzDecoder::new(input)
    }

    fn rest(self) -> BufReader<Stream> {
        self.into_inner()
    }
}

/// One frame after another. Tapes and some servers pad a file with zeros, which gzip itself accepts
/// and the libraries' own readers of many frames do not.
struct Frames<F>(Option<F>);

impl<F: FrameDecoder> Read for Frames<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(mut frame) = self.0.take() {
            let read = frame.read(buffer);
            if !matches!(read, Ok(0)) || buffer.is_empty() {
                self.0 = Some(frame);
                return read;
            }
            let mut rest = frame.rest();
            self.0 = skip_zeros(&mut rest)?.then(|| F::start(rest));
        }
        Ok(0)
    }
}

/// Whether anything follows them.
fn skip_zeros(input: &mut impl BufRead) -> io::Result<bool> {
    loop {
        match input.fill_buf()? {
            [] => return Ok(false),
            [0, ..] => input.consume(1),
            _ => return Ok(true),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn packed(packing: Packing, text: &str) -> Vec<u8> {
        let mut bytes = Vec::new();
        match packing {
            Packing::Gzip => flate2::read::GzEncoder::new(text.as_bytes(), Default::default())
                .read_to_end(&mut bytes),
            _ => bzip2::read::BzEncoder::new(text.as_bytes(), Default::default())
                .read_to_end(&mut bytes),
        }
        .unwrap();
        bytes
    }

    fn unpacked(packing: Packing, bytes: Vec<u8>) -> io::Result<String> {
        io::read_to_string(unpack(Some(packing), Box::new(io::Cursor::new(bytes))).unwrap())
    }

    #[test]
    fn zeros_after_a_frame_are_no_damage_but_other_bytes_are() {
        for packing in [Packing::Gzip, Packing::Bzip2] {
            let padded = [packed(packing, "e4 "), vec![0; 9], packed(packing, "e5"), vec![0; 512]];
            assert_eq!(unpacked(packing, padded.concat()).unwrap(), "e4 e5");
            let damaged = [packed(packing, "e4"), vec![0; 9], b"the rest of a game".to_vec()];
            assert!(unpacked(packing, damaged.concat()).is_err());
        }
    }
}
