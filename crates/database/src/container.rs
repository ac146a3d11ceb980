//! The file: a header, records, and at its end the place of the record that lists the others.
//!
//! Whatever points at a record also holds its checksum, so no byte is used unchecked.

use std::fs::File;
use std::io::{self, Read, Write};

use plycheck_io::DATABASE_MAGIC as MAGIC;
use xxhash_rust::xxh3::xxh3_64;

use crate::bytes::{ByteReader, push_number};
use crate::error::{DatabaseErrorKind, DatabasePart, FORMAT};

const HEADER_BYTES: usize = 24;
/// No record that is written unpacks to more: a block ends once it is large, and a game at the
/// limit of size may triple in UTF-8.
pub(crate) const MOST_UNPACKED_BYTES: usize = 160 << 20;
const ZSTD_LEVEL: i32 = 3;

/// The magic, the version, and its complement, which tells a newer format from a damaged one.
fn header(version: u32) -> Vec<u8> {
    [&MAGIC[0][..], MAGIC[1], &version.to_le_bytes(), &(!version).to_le_bytes()].concat()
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
}

impl Container {
    /// Also returns the last record.
    pub fn open(file: File) -> Result<(Container, Vec<u8>), DatabaseErrorKind> {
        let mut container = Container { length: file.metadata()?.len(), file, format: FORMAT };
        if container.length == 0 {
            return Err(DatabaseErrorKind::Empty);
        }
        let start = container.bytes(0, HEADER_BYTES, DatabasePart::Header)?;
        let version = u32::from_le_bytes([start[16], start[17], start[18], start[19]]);
        if start != header(version) || version < 2 {
            return Err(DatabaseErrorKind::Damaged(DatabasePart::Header));
        } else if version > FORMAT {
            return Err(DatabaseErrorKind::Newer(version));
        }
        container.format = version;
        let part = DatabasePart::Contents;
        let end = container.bytes(container.length - Extent::BYTES as u64, Extent::BYTES, part)?;
        // A file that is cut inside its table of contents may end in the place of another record.
        let is_last = |it: &Extent| {
            it.offset.checked_add(u64::from(it.length) + Extent::BYTES as u64)
                == Some(container.length)
        };
        let last = Extent::read(&mut ByteReader(&end)).filter(is_last);
        let last = last.ok_or(DatabaseErrorKind::Damaged(part))?;
        let record = container.read(last, part)?;
        Ok((container, record))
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

/// Writes a file from its first byte to its last.
pub(crate) struct Appender<W> {
    out: W,
    offset: u64,
    packer: zstd::bulk::Compressor<'static>,
}

impl<W: Write> Appender<W> {
    pub fn new(mut out: W) -> io::Result<Appender<W>> {
        out.write_all(&header(FORMAT))?;
        let packer = zstd::bulk::Compressor::new(ZSTD_LEVEL)?;
        Ok(Appender { out, offset: HEADER_BYTES as u64, packer })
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

    /// Ends the file with the record that [`Container::open`] returns.
    pub fn finish(mut self, last: &[u8]) -> io::Result<W> {
        let mut end = Vec::new();
        self.append(last)?.push(&mut end);
        self.out.write_all(&end)?;
        Ok(self.out)
    }
}
