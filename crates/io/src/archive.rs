//! The members of a zip or tar archive, as streams.
//!
//! A member borrows its archive, so a thread owns both and sends the bytes over.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom};
use std::path::Path;

use crossbeam_channel::{Receiver, Sender, bounded};
use plycheck_pgn::input::holds_tags;
use zip::read::read_zipfile_from_stream_with_options;
use zip::{ZipArchive, ZipReadOptions};

use super::ahead::{CopyOutcome, SpareBlocks};
use super::paths::is_named_pgn;
use super::slice::CountingReader;
use super::{ReadErrorKind, Stream};

/// How much of a member with another name is searched for tags.
const PEEK_BYTES: u64 = 128 << 10;

pub(crate) enum Archive {
    Zip(CountingReader<std::fs::File>),
    Tar(Stream),
}

pub(crate) struct Member {
    /// None for a fault of the whole archive.
    pub name: Option<String>,
    pub bytes: Result<Stream, ReadErrorKind>,
}

/// The members that hold games. Each is unpacked up to `room` bytes ahead of its reader.
pub(crate) fn members(
    archive: Archive,
    spare: SpareBlocks,
    room: usize,
) -> io::Result<Receiver<Member>> {
    let (sender, receiver) = bounded(1);
    std::thread::Builder::new().spawn(move || {
        let mut sender = MemberSender { sender, spare, room, any: false };
        let sent = match archive {
            Archive::Zip(file) => sender.zip(&mut BufReader::new(file)),
            Archive::Tar(stream) => sender.tar(stream),
        };
        match sent {
            Ok(()) if sender.any => {}
            Ok(()) => sender.refuse(None, ReadErrorKind::EmptyArchive),
            Err(cause) => sender.refuse(None, cause),
        }
    })?;
    Ok(receiver)
}

struct MemberSender {
    sender: Sender<Member>,
    spare: SpareBlocks,
    room: usize,
    any: bool,
}

impl MemberSender {
    fn tar(&mut self, stream: Stream) -> Result<(), ReadErrorKind> {
        let mut archive = tar::Archive::new(stream);
        for entry in archive.entries()? {
            let mut entry = entry?;
            let name = entry.path()?.to_string_lossy().into_owned();
            let is_file = entry.header().entry_type().is_file();
            if is_file && self.member(name, &mut entry) != CopyOutcome::Whole {
                break;
            }
        }
        Ok(())
    }

    fn zip(&mut self, file: &mut BufReader<impl Read + Seek>) -> Result<(), ReadErrorKind> {
        match ZipArchive::new(&mut *file) {
            Ok(archive) if archive.has_duplicate_names() => {
                let (start, end) = (archive.offset(), archive.central_directory_start());
                self.in_stored_order(file, start, end)
            }
            Ok(mut archive) => self.listed(&mut archive),
            Err(_) => self.unlisted(file),
        }
    }

    fn listed(&mut self, archive: &mut ZipArchive<impl Read + Seek>) -> Result<(), ReadErrorKind> {
        for index in 0..archive.len() {
            let entry = archive.by_index_data(index)?;
            let (name, is_encrypted) = (entry.name()?.into_owned(), entry.encrypted());
            match archive.by_index(index) {
                Ok(mut member) => {
                    if self.member(name, &mut member) == CopyOutcome::Unwanted {
                        break;
                    }
                }
                // Nothing shows whether it holds games, so only a folder is passed over unsaid.
                Err(_) if name.ends_with('/') => {}
                Err(_) if is_encrypted => self.refuse(Some(name), ReadErrorKind::Encrypted),
                Err(error) => self.refuse(Some(name), error.into()),
            }
        }
        Ok(())
    }

    /// The library's list keeps one member of each name, so the others are found where they lie.
    fn in_stored_order(
        &mut self,
        file: &mut BufReader<impl Read + Seek>,
        start: u64,
        end: u64,
    ) -> Result<(), ReadErrorKind> {
        file.seek(SeekFrom::Start(start))?;
        while file.stream_position()? < end
            && self.next_stored(file)?.is_some_and(|copied| copied != CopyOutcome::Unwanted)
        {
        }
        Ok(())
    }

    /// A download that was cut off has lost the list at its end, but its first members are whole.
    fn unlisted(&mut self, file: &mut BufReader<impl Read + Seek>) -> Result<(), ReadErrorKind> {
        file.rewind()?;
        if !file.fill_buf()?.starts_with(b"PK") {
            return Err(ReadErrorKind::NotZip);
        }
        while let Ok(Some(copied)) = self.next_stored(file) {
            if copied != CopyOutcome::Whole {
                return Ok(());
            }
        }
        // As a stream that breaks off, it becomes a finding like any other file that is cut short.
        self.any = true;
        let (writer, bytes) = self.spare.pipe(self.room);
        let _ = self.sender.send(Member { name: None, bytes: Ok(bytes) });
        writer.fail(io::Error::new(
            ErrorKind::UnexpectedEof,
            "the archive's list of members is missing",
        ));
        Ok(())
    }

    /// Sends the member whose header comes next in a zip archive, if one does.
    fn next_stored(
        &mut self,
        file: &mut BufReader<impl Read + Seek>,
    ) -> Result<Option<CopyOutcome>, ReadErrorKind> {
        let start = file.stream_position()?;
        let streamed = streamed_member(file)?;
        file.seek(SeekFrom::Start(start))?;
        let (options, next) = streamed.unzip();
        let options = options.unwrap_or_default();
        let Some(mut member) = read_zipfile_from_stream_with_options(file, options)? else {
            return Ok(None);
        };
        let copied = self.member(member.name()?.into_owned(), &mut member);
        drop(member);
        next.map(|next| file.seek(SeekFrom::Start(next))).transpose()?;
        Ok(Some(copied))
    }

    /// Sends a member that is named like PGN or starts like it.
    fn member(&mut self, name: String, member: &mut impl Read) -> CopyOutcome {
        let mut start = Vec::new();
        if !is_named_pgn(Path::new(&name)) {
            if let Err(error) = member.take(PEEK_BYTES).read_to_end(&mut start) {
                self.refuse(Some(name), error.into());
                return CopyOutcome::Broken;
            }
            if !holds_tags(&start) {
                return CopyOutcome::Whole;
            }
        }
        self.any = true;
        let (writer, bytes) = self.spare.pipe(self.room);
        match self.sender.send(Member { name: Some(name), bytes: Ok(bytes) }) {
            // A reader that gives up on this member may still want the next.
            Ok(()) => match writer.copy_from(&mut start.as_slice().chain(member)) {
                CopyOutcome::Broken => CopyOutcome::Broken,
                CopyOutcome::Whole | CopyOutcome::Unwanted => CopyOutcome::Whole,
            },
            Err(_) => CopyOutcome::Unwanted,
        }
    }

    fn refuse(&mut self, name: Option<String>, fault: ReadErrorKind) {
        self.any = true;
        let _ = self.sender.send(Member { name, bytes: Err(fault) });
    }
}

/// A zip that was written to a pipe gives a member's size and checksum only after its bytes. For
/// such a member, this finds them, and where the next header is.
fn streamed_member(
    file: &mut BufReader<impl Read + Seek>,
) -> io::Result<Option<(ZipReadOptions<'static>, u64)>> {
    let mut header = [0; 30];
    file.read_exact(&mut header)?;
    if !header.starts_with(b"PK\x03\x04") || header[6] & 8 == 0 {
        return Ok(None);
    }
    let length = |at: usize| i64::from(u16::from_le_bytes([header[at], header[at + 1]]));
    let start = file.seek(SeekFrom::Current(length(26) + length(28)))?;
    // The last twelve bytes: a signature, the checksum and the size, if they are the descriptor.
    let (mut window, mut read) = (0_u128, 0_u64);
    for byte in file.by_ref().bytes() {
        (window, read) = (window >> 8 | u128::from(byte?) << 88, read + 1);
        let size = read.saturating_sub(12);
        if (window as u32).to_le_bytes() == *b"PK\x07\x08" && (window >> 64) as u32 == size as u32 {
            let mut rest = Vec::new();
            file.take(6).read_to_end(&mut rest)?;
            // With Zip64, both sizes have eight bytes.
            let descriptor = if rest.ends_with(b"PK") { 16 } else { 24 };
            let options = ZipReadOptions::default().override_crc((window >> 32) as u32);
            return Ok(Some((options.override_compressed_size(size), start + size + descriptor)));
        }
    }
    Ok(Some((ZipReadOptions::default().override_compressed_size(read), start + read)))
}

/// The first member, whatever it holds.
pub(crate) fn first_member(file: std::fs::File) -> Result<Stream, ReadErrorKind> {
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(|_| ReadErrorKind::NotZip)?;
    archive.by_index(0)?;
    let (writer, bytes) = SpareBlocks::default().pipe(1 << 20);
    std::thread::Builder::new().spawn(move || match archive.by_index(0) {
        Ok(mut member) => _ = writer.copy_from(&mut member),
        Err(error) => writer.fail(error.into()),
    })?;
    Ok(bytes)
}
