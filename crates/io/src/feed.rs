//! Deals out the inputs, in order, as tasks for the workers.

use std::collections::VecDeque;

use plycheck_pgn::check::Options;
use plycheck_pgn::grammar::{Parser, Place};
use plycheck_pgn::input::{Chunker, Content};

use super::file_chunk::{FileChunk, FileName};
use super::paths::Input;
use super::source::{Opener, Section, Sections, Share, Timing};
use super::store_feed::{StoredFeed, StoredTask};
use super::{Batch, GameNumbers, ReadError, Shard, Stream};

/// The size of the chunks that shards take in turn. Every shard must cut at the same places.
const SHARD_CHUNK_BYTES: usize = 64 << 10;

#[expect(clippy::large_enum_variant, reason = "a task is moved once, for thousands of games")]
pub(crate) enum Task {
    One(Result<FileChunk, ReadError>),
    /// Small files, which the worker opens itself so that the others need not wait for that.
    Files(Box<Feed>),
    Stored(StoredTask),
}

impl Task {
    /// How much memory it holds already.
    pub fn bytes(&self) -> usize {
        if let Task::One(Ok(file_chunk)) = self { file_chunk.chunk.buffer.len() } else { 0 }
    }

    pub fn file_chunks(self, parser: &mut Parser) -> Vec<Result<FileChunk, ReadError>> {
        match self {
            Task::One(file_chunk) => vec![file_chunk],
            Task::Files(mut files) => {
                std::iter::from_fn(|| files.next_file_chunk(parser)).collect()
            }
            Task::Stored(task) => task.file_chunks(),
        }
    }
}

/// An input that waits for its turn.
struct WaitingInput {
    input: Result<Input, ReadError>,
    /// Its place among the inputs, which decides the shard that gets its first chunk.
    index: u64,
    opened: Option<Sections>,
}

/// The section that is being cut into chunks.
struct OpenSection {
    name: FileName,
    chunker: Chunker<Stream>,
    share: Share,
    starts_file: bool,
    /// How many lines of the file lie before the section.
    lines_before: u64,
}

pub(crate) struct Feed {
    waiting: VecDeque<WaitingInput>,
    sections: Option<Sections>,
    section: Option<OpenSection>,
    stored: StoredFeed,
    /// Counts the chunks of the open input, from the input's index.
    turn: u64,
    /// Where the last section of the open input ended, if one has.
    reached: Option<Place>,
    opener: Opener,
    options: Options,
    threads: usize,
    shard: Option<Shard>,
    numbers: GameNumbers,
    chunk_bytes: usize,
}

impl Feed {
    pub fn new(batch: &Batch, inputs: Vec<Result<Input, ReadError>>, opener: Opener) -> Feed {
        let Batch { options, threads, shard, numbers, chunk_bytes, .. } = *batch;
        let waiting =
            (0..).zip(inputs).map(|(index, input)| WaitingInput { input, index, opened: None });
        Feed {
            waiting: waiting.collect(),
            sections: None,
            section: None,
            stored: StoredFeed::new(batch, opener.read.clone()),
            turn: 0,
            reached: None,
            opener,
            options,
            threads,
            shard,
            numbers,
            chunk_bytes: shard.map_or(chunk_bytes, |_| SHARD_CHUNK_BYTES),
        }
    }

    /// The next task, of about `chunk_bytes`.
    pub fn next_task(
        &mut self,
        chunk_bytes: usize,
        buffer: Vec<u8>,
        parser: &mut Parser,
    ) -> Option<Task> {
        if self.shard.is_none() {
            self.chunk_bytes = chunk_bytes;
        }
        if let Some(file_chunk) = self.continue_input(buffer, parser) {
            return Some(Task::One(file_chunk));
        }
        let waiting = loop {
            if let Some(task) = self.stored.next() {
                return Some(Task::Stored(task));
            }
            let small_files = self.take_small_files();
            if !small_files.is_empty() {
                break small_files;
            }
            let file_chunk = self.open_next()?.err().map(Err);
            if let Some(file_chunk) = file_chunk.or_else(|| self.continue_input(Vec::new(), parser))
            {
                return Some(Task::One(file_chunk));
            }
        };
        let opener = self.opener.clone();
        Some(Task::Files(Box::new(Feed {
            waiting,
            sections: None,
            section: None,
            stored: self.stored.closed(),
            opener,
            ..*self
        })))
    }

    fn take_small_files(&mut self) -> VecDeque<WaitingInput> {
        // Each file costs some work beyond its bytes, which keeps a task of empty ones bounded.
        let weight = |file: &WaitingInput| Some(file.input.as_ref().ok()?.plain_size()? + 2048);
        let mut room = self.chunk_bytes as u64;
        let fitting = self.waiting.iter().map_while(|file| {
            room = room.checked_sub(weight(file)?)?;
            Some(())
        });
        let count = fitting.count();
        self.waiting.drain(..count).collect()
    }

    fn next_file_chunk(&mut self, parser: &mut Parser) -> Option<Result<FileChunk, ReadError>> {
        loop {
            if let Some(file_chunk) = self.continue_input(Vec::new(), parser) {
                return Some(file_chunk);
            }
            if let Err(error) = self.open_next()? {
                return Some(Err(error));
            }
        }
    }

    /// Opens the next input, if there is one.
    fn open_next(&mut self) -> Option<Result<(), ReadError>> {
        let WaitingInput { input, index, opened } = self.waiting.pop_front()?;
        Some(input.and_then(|input| {
            if input.is_database {
                return self.stored.open(&input.path, index);
            }
            (self.turn, self.reached) = (index, None);
            self.sections = Some(opened.unwrap_or_else(|| self.opener.open(&input, Timing::Now)));
            self.unpack_ahead();
            Ok(())
        }))
    }

    /// Gives each other thread one of the next packed files.
    fn unpack_ahead(&mut self) {
        let ahead = if self.threads > 1 { self.threads } else { 0 };
        for file in self.waiting.iter_mut().take(ahead) {
            if let (Ok(input), None) = (&file.input, &file.opened)
                && input.packing().is_some()
                && input.size.is_some()
            {
                file.opened = Some(self.opener.open(input, Timing::Early));
            }
        }
    }

    /// The next chunk of the open input that is to be worked or counted.
    fn continue_input(
        &mut self,
        mut buffer: Vec<u8>,
        parser: &mut Parser,
    ) -> Option<Result<FileChunk, ReadError>> {
        loop {
            match self.cut(std::mem::take(&mut buffer), parser) {
                Some(Ok(file_chunk))
                    if file_chunk.is_foreign && self.numbers == GameNumbers::Unneeded =>
                {
                    buffer = file_chunk.chunk.buffer;
                }
                Some(file_chunk) => return Some(file_chunk),
                None => match self.sections.as_mut()?.next() {
                    Some(Ok(section)) => self.start(section),
                    Some(Err(error)) => return Some(Err(error)),
                    None => self.sections = None,
                },
            }
        }
    }

    fn start(&mut self, Section { name, stream, share, starts_file }: Section) {
        self.reached = self.reached.filter(|_| !starts_file);
        let lines_before = self.reached.map_or(0, |place| place.line - 1);
        let chunker = Chunker::new(stream, self.options, self.chunk_bytes);
        self.section = Some(OpenSection { name, chunker, share, starts_file, lines_before });
    }

    fn cut(
        &mut self,
        buffer: Vec<u8>,
        parser: &mut Parser,
    ) -> Option<Result<FileChunk, ReadError>> {
        let section = self.section.as_mut()?;
        section.chunker.set_chunk_bytes(self.chunk_bytes);
        let mut chunk = match section.chunker.next(buffer, parser) {
            Some(Ok(chunk)) => chunk,
            Some(Err(error)) => return Some(Err(ReadError::new(&*section.name.plain, error))),
            None => {
                let end = section.chunker.place();
                self.reached = Some(Place { line: end.line + section.lines_before, ..end });
                self.section = None;
                return None;
            }
        };
        let restarts_count = chunk.is_first && self.reached.is_none();
        // The rest of an oversized game stays with its start.
        self.turn += u64::from(chunk.content != Content::Overflow);
        chunk.is_first &= section.starts_file;
        chunk.start.line += section.lines_before;
        let is_foreign = match section.share {
            Share::Own => false,
            Share::Foreign => true,
            Share::Dealt => self.shard.is_some_and(|shard| !shard.has_turn(self.turn - 1)),
        };
        Some(Ok(FileChunk { file: section.name.clone(), chunk, restarts_count, is_foreign }))
    }
}
