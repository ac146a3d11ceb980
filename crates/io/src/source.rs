//! Opens an input as one or more streams of PGN.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use plycheck_pgn::epd::looks_like_epd;

use super::ahead::SpareBlocks;
use super::archive::Archive;
use super::epd::{as_pgn, has_pgn_extension, is_named_epd};
use super::file_chunk::FileName;
use super::frames::{ParallelFrames, WaitingRuns, frame_start_from, has_several_runs};
use super::given::{self, GivenInput};
use super::packing::{unpack, unpack_zstd};
use super::paths::Input;
use super::shard::{after_border, before_border};
use super::slice::{BytesRead, FileSlice};
use super::{Batch, GameNumbers, Packing, ReadError, ReadErrorKind, Shard, Stream, archive};

/// How much of a packed file is unpacked before its turn comes.
const ROOM: usize = 16 << 20;
/// A smaller file is read whole by every shard: that is quick, and shares it out more evenly.
const LEAST_TO_SEEK: u64 = 4 << 20;

/// A stretch of one file, which starts where a game may.
pub(crate) struct Section {
    pub name: FileName,
    pub stream: Stream,
    pub share: Share,
    pub starts_file: bool,
}

/// Whose games a section holds, when the run is one shard of several.
#[derive(Clone, Copy)]
pub(crate) enum Share {
    Own,
    Foreign,
    /// The shards take its chunks in turn.
    Dealt,
}

pub(crate) type Sections = Box<dyn Iterator<Item = Result<Section, ReadError>> + Send>;

#[derive(Clone)]
pub(crate) struct Opener {
    threads: usize,
    shard: Option<Shard>,
    numbers: GameNumbers,
    given: Vec<Arc<dyn GivenInput>>,
    spare: SpareBlocks,
    pub read: BytesRead,
    pub runs: WaitingRuns,
}

/// Whether an input is opened before its turn, to be unpacked meanwhile.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Timing {
    Now,
    Early,
}

impl Opener {
    pub fn new(batch: &Batch) -> Opener {
        let Batch { threads, shard, numbers, .. } = *batch;
        Opener {
            threads,
            shard,
            numbers,
            given: batch.given.clone(),
            spare: SpareBlocks::default(),
            read: BytesRead::default(),
            runs: WaitingRuns::default(),
        }
    }

    pub fn open(&self, input: &Input, timing: Timing) -> Sections {
        self.try_open(input, timing).unwrap_or_else(|fault| {
            Box::new(std::iter::once(Err(ReadError::new(&input.path, fault))))
        })
    }

    fn try_open(&self, input: &Input, timing: Timing) -> Result<Sections, ReadErrorKind> {
        let only = |name, stream| Box::new(std::iter::once(Ok(whole(name, stream)))) as Sections;
        if input.is_stdin() {
            if self.given.is_empty() {
                return Ok(only("<stdin>", Box::new(self.read.counting(io::stdin()))));
            }
            return Ok(Box::new(self.given.clone().into_iter().map(|input| {
                let stream =
                    given::unpacked(&*input).map_err(|it| ReadError::new(input.name(), it));
                Ok(whole(input.name(), stream?))
            })));
        }
        let (name, packing) = (input.path.to_string_lossy(), input.packing());
        let file = File::open(&input.path)?;
        let stream: Stream = match (packing, input.size) {
            (Some(Packing::Zip), _) => {
                return self.members(&name, Archive::Zip(self.read.counting(file)));
            }
            _ if Packing::inner_extension(&input.path).is_some_and(|inner| inner == "tar") => {
                let stream = unpack(packing, Box::new(self.read.counting(file)))?;
                return self.members(&name, Archive::Tar(stream));
            }
            // Only PGN has borders that a shard can seek.
            _ if is_named_epd(&input.path) => Box::new(self.read.counting(file)),
            (None, Some(size @ LEAST_TO_SEEK..)) if let Some(shard) = self.shard => {
                let file = FileSlice::whole(file, size);
                return self.sections(&name, &file, packing, shard.range(size));
            }
            (Some(Packing::Zstd), Some(size)) if self.threads > 1 || self.shard.is_some() => {
                let file = FileSlice::whole(file, size);
                match (has_several_runs(&file), self.shard) {
                    (true, Some(shard)) if size >= LEAST_TO_SEEK => {
                        let Range { start, end } = shard.range(size);
                        let own = frame_start_from(&file, start)..frame_start_from(&file, end);
                        return self.sections(&name, &file, packing, own);
                    }
                    (true, _) => return Ok(only(&name, self.unpacked(file, packing)?)),
                    (false, _) => Box::new(self.read.counting(file)),
                }
            }
            _ => Box::new(self.read.counting(file)),
        };
        let stream = unpack(packing, stream)?;
        Ok(only(
            &name,
            match timing {
                Timing::Now => stream,
                Timing::Early => self.spare.read_ahead(stream, ROOM)?,
            },
        ))
    }

    fn members(&self, name: &str, archive: Archive) -> Result<Sections, ReadErrorKind> {
        let members = archive::members(archive, self.spare.clone(), ROOM / 4)?;
        let archive = name.to_owned();
        Ok(Box::new(members.into_iter().map(move |member| {
            let packing = member.name.as_ref().and_then(|name| Packing::of(Path::new(name)));
            let name = member.name.map_or(archive.clone(), |name| format!("{archive}/{name}"));
            match member.bytes.and_then(|bytes| unpack(packing, bytes)) {
                Ok(stream) => Ok(whole(&name, stream)),
                Err(fault) => Err(ReadError::new(name, fault)),
            }
        })))
    }

    /// The bytes of a plain file, or of whole zstd frames.
    fn unpacked(&self, part: FileSlice, packing: Option<Packing>) -> io::Result<Stream> {
        let read = self.read.clone();
        Ok(match (packing, self.threads) {
            _ if part.range.is_empty() => Box::new(io::empty()),
            (None, _) => Box::new(read.counting(part)),
            (Some(_), ..=1) => Box::new(unpack_zstd(Box::new(read.counting(part)))?),
            (Some(_), threads) => {
                Box::new(ParallelFrames::new(part, threads, read, self.runs.clone()))
            }
        })
    }

    /// The games that start in `own`, and if they are to be counted, those before and after.
    fn sections(
        &self,
        name: &str,
        file: &FileSlice,
        packing: Option<Packing>,
        own: Range<u64>,
    ) -> Result<Sections, ReadErrorKind> {
        let size = file.range.end;
        let games_in = |range: Range<u64>| -> io::Result<Stream> {
            if range.is_empty() {
                return Ok(Box::new(io::empty()));
            }
            let one_thread = Opener { threads: 1, read: BytesRead::default(), ..self.clone() };
            let overhang = before_border(one_thread.unpacked(file.at(range.end..size), packing)?);
            let bytes = Box::new(self.unpacked(file.at(range.clone()), packing)?.chain(overhang));
            if range.start == 0 { Ok(bytes) } else { after_border(bytes) }
        };
        let (mut name, mut parts) = (FileName::from(name), vec![(own.clone(), Share::Own)]);
        if self.numbers == GameNumbers::Unneeded {
            self.read.add(size - (own.end - own.start));
            // Lines are counted from where the shard starts, and a message must not hide that.
            if let Some(shard) = self.shard.filter(|_| own.start > 0) {
                name.in_messages = format!("{} (shard {shard})", name.plain).into();
            }
        } else {
            parts.insert(0, (0..own.start, Share::Foreign));
            parts.push((own.end..size, Share::Foreign));
        }
        let mut sections = Vec::new();
        for (range, share) in parts.into_iter().filter(|(range, _)| !range.is_empty()) {
            let (name, starts_file) = (name.clone(), range.start == 0);
            sections.push(Ok(Section { name, stream: games_in(range)?, share, starts_file }));
        }
        Ok(Box::new(sections.into_iter()))
    }
}

impl Shard {
    /// Whether a shard of this file is found without unpacking the whole.
    pub fn seeks_in(path: &Path) -> bool {
        let whole = |file: File| Ok(FileSlice::whole(file.try_clone()?, file.metadata()?.len()));
        match Packing::of(path) {
            _ if Packing::inner_extension(path).is_some_and(|inner| inner == "tar") => false,
            _ if is_named_epd(path) => false,
            None => true,
            Some(Packing::Zstd) => {
                File::open(path).and_then(whole).is_ok_and(|file| has_several_runs(&file))
            }
            Some(_) => false,
        }
    }
}

fn whole(name: &str, stream: Stream) -> Section {
    Section {
        name: name.into(),
        stream: as_pgn(name, stream),
        share: Share::Dealt,
        starts_file: true,
    }
}

/// The unpacked bytes of one file that is not PGN. Of a zip archive it is the first member.
pub fn open(path: &Path) -> Result<Stream, ReadError> {
    let unpacked = || match (File::open(path)?, Packing::of(path)) {
        (file, Some(Packing::Zip)) => archive::first_member(file),
        (file, packing) => unpack(packing, Box::new(file)),
    };
    unpacked().map_err(|fault| ReadError::new(path, fault))
}

/// Whether the file at `path` is read as EPD, so that its games' text is not the file's own.
pub fn is_epd(path: &Path) -> bool {
    let starts_so = |stream| BufReader::new(stream).fill_buf().is_ok_and(looks_like_epd);
    is_named_epd(path)
        || !has_pgn_extension(path) && path.is_file() && open(path).is_ok_and(starts_so)
}
