//! The members of a zip archive, as streams.
//!
//! A member borrows its archive, so a thread owns both and sends the bytes over.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom};
use std::path::Path;

use crossbeam_channel::{Receiver, Sender, bounded};
use plycheck_pgn::input::holds_tags;
use zip::ZipArchive;
use zip::read::{ZipFile, read_zipfile_from_stream};

use super::ahead::{Poured, SpareBlocks};
use super::paths::is_named_pgn;
use super::{ReadErrorKind, Stream};

/// How much of a member with another name is searched for tags.
const PEEK_BYTES: u64 = 128 << 10;

pub(crate) struct Member {
    /// None for a fault of the whole archive.
    pub name: Option<String>,
    pub bytes: Result<Stream, ReadErrorKind>,
}

/// The members that hold games. Each is unpacked up to `room` bytes ahead of its reader.
pub(crate) fn members(
    file: impl Read + Seek + Send + 'static,
    spare: SpareBlocks,
    room: usize,
) -> io::Result<Receiver<Member>> {
    let (sender, receiver) = bounded(1);
    std::thread::Builder::new().spawn(move || {
        let mut sending = Sending { sender, spare, room, any: false };
        if let Err(fault) = sending.archive(&mut BufReader::new(file)) {
            sending.refuse(None, fault);
        }
    })?;
    Ok(receiver)
}

struct Sending {
    sender: Sender<Member>,
    spare: SpareBlocks,
    room: usize,
    any: bool,
}

impl Sending {
    fn archive(&mut self, file: &mut BufReader<impl Read + Seek>) -> Result<(), ReadErrorKind> {
        match ZipArchive::new(&mut *file) {
            Ok(archive) if archive.has_duplicate_names() => {
                let (start, end) = (archive.offset(), archive.central_directory_start());
                self.in_stored_order(file, start, end)?
            }
            Ok(mut archive) => self.listed(&mut archive)?,
            Err(_) => return self.unlisted(file),
        }
        if self.any { Ok(()) } else { Err(ReadErrorKind::EmptyArchive) }
    }

    fn listed(&mut self, archive: &mut ZipArchive<impl Read + Seek>) -> Result<(), ReadErrorKind> {
        for index in 0..archive.len() {
            let entry = archive.by_index_data(index)?;
            let (name, is_encrypted) = (entry.name()?.into_owned(), entry.encrypted());
            match archive.by_index(index) {
                Ok(mut member) => {
                    if self.member(&mut member)? == Poured::Unwanted {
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
            && let Some(mut member) = read_zipfile_from_stream(file)?
            && self.member(&mut member)? != Poured::Unwanted
        {}
        Ok(())
    }

    /// A download that was cut off has lost the list at its end, but its first members are whole.
    fn unlisted(&mut self, file: &mut BufReader<impl Read + Seek>) -> Result<(), ReadErrorKind> {
        file.rewind()?;
        if !file.fill_buf()?.starts_with(b"PK") {
            return Err(ReadErrorKind::NotZip);
        }
        while let Ok(Some(mut member)) = read_zipfile_from_stream(file) {
            if self.member(&mut member)? != Poured::Whole {
                return Ok(());
            }
        }
        // As a stream that breaks off, it becomes a finding like any other file that is cut short.
        let (inlet, bytes) = self.spare.pipe(self.room);
        let _ = self.sender.send(Member { name: None, bytes: Ok(bytes) });
        inlet.fail(io::Error::new(
            ErrorKind::UnexpectedEof,
            "the archive's list of members is missing",
        ));
        Ok(())
    }

    /// Sends a member that is named like PGN or starts like it.
    fn member(&mut self, member: &mut ZipFile<'_, impl Read>) -> Result<Poured, ReadErrorKind> {
        let (name, mut start) = (member.name()?.into_owned(), Vec::new());
        if !is_named_pgn(Path::new(&name)) {
            let peeked = member.take(PEEK_BYTES).read_to_end(&mut start);
            if let Err(error) = peeked {
                self.refuse(Some(name), error.into());
                return Ok(Poured::Broken);
            }
            if !holds_tags(&start) {
                return Ok(Poured::Whole);
            }
        }
        self.any = true;
        let (inlet, bytes) = self.spare.pipe(self.room);
        Ok(match self.sender.send(Member { name: Some(name), bytes: Ok(bytes) }) {
            // A reader that gives up on this member may still want the next.
            Ok(()) => match inlet.pour(&mut start.as_slice().chain(member)) {
                Poured::Broken => Poured::Broken,
                Poured::Whole | Poured::Unwanted => Poured::Whole,
            },
            Err(_) => Poured::Unwanted,
        })
    }

    fn refuse(&mut self, name: Option<String>, fault: ReadErrorKind) {
        self.any = true;
        let _ = self.sender.send(Member { name, bytes: Err(fault) });
    }
}

/// The first member, whatever it holds.
pub(crate) fn first_member(file: std::fs::File) -> Result<Stream, ReadErrorKind> {
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(|_| ReadErrorKind::NotZip)?;
    archive.by_index(0)?;
    let (inlet, bytes) = SpareBlocks::default().pipe(1 << 20);
    std::thread::Builder::new().spawn(move || match archive.by_index(0) {
        Ok(mut member) => _ = inlet.pour(&mut member),
        Err(error) => inlet.fail(error.into()),
    })?;
    Ok(bytes)
}
