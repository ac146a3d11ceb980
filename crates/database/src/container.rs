//! The file: a header that points at the table of contents, and records.
//!
//! Whatever points at a record also holds its checksum, so no byte is used unchecked. The table of
//! contents is the last record, so a file that is cut off lacks it. Bytes after it are from an
//! addition that is under way or was killed. Format 2 points at it from the end of the file.

use std::fs::File;
use std::io::{self, Read, Seek, Write};

use plycheck_io::DATABASE_MAGIC as MAGIC;
use xxhash_rust::xxh3::xxh3_64;

use crate::bytes::{ByteReader, push_number};
use crate::error::{DatabaseErrorKind, DatabasePart, FORMAT};

const SIGNATURE_BYTES: usize = 24;
const HEADER_BYTES: usize = SIGNATURE_BYTES + Extent::BYTES;
/// No record that is written unpacks to more: a block ends once it is large, and a game at the
/// limit of size may triple in UTF-8.
pub(crate) const MOST_UNPACKED_BYTES: usize = 160 << 20;
const ZSTD_LEVEL: i32 = 3;

/// The magic, the version, and its complement, which tells a newer format from a damaged one.
fn signature(version: u32) -> Vec<u8> {
    [&MAGIC[0][..], MAGIC[1], &version.to_le_bytes(), &(!version).to_le_bytes()].concat()
}

fn header(contents: Extent) -> Vec<u8> {
    let mut header = signature(FORMAT);
    contents.push(&mut header);
    header
}

/// Where a record is, and its checksum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Extent {
    offset: u64,
    length: u32,
    checksum: u32,
}

impl Extent {
    const BYTES: usize = 16;

    pub fn length(&self) -> u64 {
        self.length.into()
    }

    pub fn push(&self, out: &mut Vec<u8>) {
        out.extend(self.offset.to_le_bytes());
        out.extend(self.length.to_le_bytes());
        out.extend(self.checksum.to_le_bytes());
    }

    #[inline]
    pub fn read(reader: &mut ByteReader<'_>) -> Option<Extent> {
        Some(Extent {
            offset: u64::from_le_bytes(reader.array()?),
            length: u32::from_le_bytes(reader.array()?),
            checksum: u32::from_le_bytes(reader.array()?),
        })
    }
}

/// An open file, which any number of threads may read at once.
pub(crate) struct Container {
    file: File,
    pub length: u64,
    pub format: u32,
    /// The table of contents, as of when the file was opened.
    pub last: Extent,
}

impl Container {
    /// Also returns the last record.
    pub fn open(file: File) -> Result<(Container, Vec<u8>), DatabaseErrorKind> {
        let length = file.metadata()?.len();
        if length == 0 {
            return Err(DatabaseErrorKind::Empty);
        }
        let mut container = Container { length, file, format: FORMAT, last: Extent::default() };
        let start = container.bytes(0, SIGNATURE_BYTES, DatabasePart::Header)?;
        let version = u32::from_le_bytes([start[16], start[17], start[18], start[19]]);
        if start != signature(version) || version < 2 {
            return Err(DatabaseErrorKind::Damaged(DatabasePart::Header));
        } else if version > FORMAT {
            return Err(DatabaseErrorKind::Newer(version));
        }
        container.format = version;
        loop {
            container.last = container.place_of_last()?;
            container.length = container.file.metadata()?.len();
            match container.read(container.last, DatabasePart::Contents) {
                // The header was read in the very moment in which an addition replaced it.
                Err(_) if container.place_of_last()? != container.last => {}
                record => return Ok((container, record?)),
            }
        }
    }

    fn place_of_last(&self) -> Result<Extent, DatabaseErrorKind> {
        let offset = match self.format {
            2 => self.length.saturating_sub(Extent::BYTES as u64),
            _ => SIGNATURE_BYTES as u64,
        };
        let bytes = self.bytes(offset, Extent::BYTES, DatabasePart::Contents)?;
        // Cut inside its table of contents, format 2 may end in the place of another record.
        let is_last =
            |it: &Extent| self.format > 2 || it.offset.checked_add(it.length()) == Some(offset);
        let last = Extent::read(&mut ByteReader(&bytes)).filter(is_last);
        last.ok_or(DatabaseErrorKind::Damaged(DatabasePart::Contents))
    }

    /// The first bytes of a file of the current format, as they were when it was opened.
    pub fn header(&self) -> Vec<u8> {
        header(self.last)
    }

    /// Where the records end.
    pub fn end(&self) -> u64 {
        self.last.offset + self.last.length()
    }

    /// Whether it has hard links. Each name has a lock of its own, and the others may be backups.
    pub fn has_other_names(&self) -> bool {
        #[cfg(unix)]
        return self.file.metadata().is_ok_and(|it| std::os::unix::fs::MetadataExt::nlink(&it) > 1);
        #[cfg(not(unix))]
        false
    }

    /// A record, which belongs to `part`.
    pub fn read(&self, extent: Extent, part: DatabasePart) -> Result<Vec<u8>, DatabaseErrorKind> {
        let bytes = self.bytes(extent.offset, extent.length as usize, part)?;
        match xxh3_64(&bytes) as u32 == extent.checksum {
            true => Ok(bytes),
            false => Err(DatabaseErrorKind::Damaged(part)),
        }
    }

    /// A record from [`Appender::append_packed`].
    pub fn unpack(&self, extent: Extent, part: DatabasePart) -> Result<Vec<u8>, DatabaseErrorKind> {
        let record = self.read(extent, part)?;
        let mut reader = ByteReader(&record);
        let unpacked = reader
            .number()
            .filter(|&length| length <= MOST_UNPACKED_BYTES)
            .and_then(|length| zstd::bulk::decompress(reader.0, length).ok());
        unpacked.ok_or(DatabaseErrorKind::Damaged(part))
    }

    fn bytes(
        &self,
        offset: u64,
        length: usize,
        part: DatabasePart,
    ) -> Result<Vec<u8>, DatabaseErrorKind> {
        if offset.saturating_add(length as u64) > self.length {
            return Err(DatabaseErrorKind::Damaged(part));
        }
        let mut bytes = vec![0; length];
        ReadAt { file: &self.file, offset }.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}

/// Reads without the file's own position, which threads would have to share.
struct ReadAt<'a> {
    file: &'a File,
    offset: u64,
}

impl Read for ReadAt<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        #[cfg(unix)]
        let length = std::os::unix::fs::FileExt::read_at(self.file, buffer, self.offset)?;
        #[cfg(windows)]
        let length = std::os::windows::fs::FileExt::seek_read(self.file, buffer, self.offset)?;
        self.offset += length as u64;
        Ok(length)
    }
}

/// Writes records one after another.
pub(crate) struct Appender<W> {
    out: W,
    offset: u64,
    packer: zstd::bulk::Compressor<'static>,
}

impl<W: Write> Appender<W> {
    /// Starts a file, with a header that points at nothing yet.
    pub fn new(mut out: W) -> io::Result<Appender<W>> {
        out.write_all(&header(Extent::default()))?;
        Appender::at(out, HEADER_BYTES as u64)
    }

    /// Goes on with a file in which `out` stands at `offset`.
    pub fn at(out: W, offset: u64) -> io::Result<Appender<W>> {
        Ok(Appender { out, offset, packer: zstd::bulk::Compressor::new(ZSTD_LEVEL)? })
    }

    pub fn append(&mut self, record: &[u8]) -> io::Result<Extent> {
        let length = u32::try_from(record.len()).map_err(|_| io::ErrorKind::FileTooLarge)?;
        let extent = Extent { offset: self.offset, length, checksum: xxh3_64(record) as u32 };
        self.out.write_all(record)?;
        self.offset += u64::from(length);
        Ok(extent)
    }

    pub fn append_packed(&mut self, bytes: &[u8]) -> io::Result<Extent> {
        let mut record = Vec::new();
        push_number(&mut record, bytes.len() as u64);
        record.extend(self.packer.compress(bytes)?);
        self.append(&record)
    }

    /// Writes the record that [`Container::open`] returns, and gives the header that points at it.
    pub fn finish(mut self, last: &[u8]) -> io::Result<(W, Vec<u8>)> {
        let last = self.append(last)?;
        Ok((self.out, header(last)))
    }
}

/// Completes a new file with what [`Appender::finish`] gave.
pub(crate) fn with_header<W: Write + Seek>((mut out, header): (W, Vec<u8>)) -> io::Result<W> {
    out.rewind()?;
    out.write_all(&header)?;
    Ok(out)
}
