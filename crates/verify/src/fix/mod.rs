//! `fix`: copies a collection, mending what can be mended for certain.
//!
//! The workers mend the games of each chunk. The calling thread asks about those that are left,
//! tells a [`FixListener`] of the changes, and writes the chunk with the mended games in their
//! places.

mod amendment;
mod game;
mod notation;
mod results;
mod sink;

use std::io;
use std::ops::{ControlFlow, Range};
use std::path::PathBuf;

use plycheck_pgn::check::{Status, Verifier};
use plycheck_pgn::finding::Span;
use plycheck_pgn::grammar::{Decoder, printable, title};
use plycheck_pgn::input::{Content, Item, Walk};
use plycheck_pgn::repair::{Splice, spliced};

pub use amendment::{Amendment, GameFate, Mending};
use game::Mender;
use plycheck_io::{Batch, ChunkResult, InputFindings, Monitor};
use sink::MendedFile;

/// A run of `fix`.
#[derive(Clone, Debug, Default)]
pub struct Fix {
    /// Where the games go. With none, the changes are only told, and there may be many inputs.
    pub output: Option<PathBuf>,
    /// Whether results are put right too.
    pub results: bool,
    /// Whether a game that replays is renumbered even where its numbers skip whole moves.
    pub closes_gaps: bool,
}

/// Why a run stopped.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The output could not be written, or the listener failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// There is one output, and this is a second input.
    #[error("`fix` mends one file at a time, and {} is a second", printable(.0))]
    SecondFile(String),
}

/// Where a game stands in the input.
#[derive(Clone, Copy, Debug)]
pub struct GameInFile<'a> {
    /// The file's name.
    pub file: &'a str,
    /// The game's first line, from 1.
    pub line: u64,
    /// Which game of the file it is, from 1.
    pub number: u64,
}

/// Hears what `fix` does, and chooses where no repair is certain.
pub trait FixListener {
    /// A game was changed, or has something that was left. They come in the order of the input.
    fn mended(&mut self, game: GameInFile<'_>, mending: &Mending) -> io::Result<()>;

    /// Whether [`FixListener::choose`] is to be asked.
    fn is_choosing(&self) -> bool;

    /// The index of one of the suggestions of the obstacle in `stuck`, or `None` to leave the game
    /// broken. `title` names its players.
    fn choose(
        &mut self,
        game: GameInFile<'_>,
        title: &str,
        stuck: &Mending,
    ) -> io::Result<Option<usize>>;
}

/// How a run went.
#[derive(Clone, Debug, Default)]
pub struct FixSummary {
    /// How many files were read.
    pub files: u64,
    /// Whether some input could not be read. Then nothing is written.
    pub has_lost_input: bool,
    /// The input's encoding, if some bytes were not valid in it and were written as U+FFFD.
    pub lossy_encoding: Option<&'static str>,
    fates: [u64; 5],
}

impl FixSummary {
    /// How many games met `fate`.
    pub fn games_with(&self, fate: GameFate) -> u64 {
        self.fates[fate as usize]
    }

    /// How many games there were.
    pub fn games(&self) -> u64 {
        self.fates.iter().sum()
    }
}

/// What a worker made of one chunk.
#[derive(Default)]
struct MendedChunk {
    /// For each fate, how many of the games that need no word met it.
    fates: [u64; 5],
    games: Vec<MendedGame>,
    faults: InputFindings,
}

/// A game that needs a word.
struct MendedGame {
    index: u64,
    range: Range<usize>,
    line: u64,
    mending: Mending,
}

impl Fix {
    /// Mends the games of `batch`.
    pub fn run(
        &self,
        batch: &Batch,
        listener: &mut dyn FixListener,
        monitor: &mut dyn Monitor,
    ) -> Result<FixSummary, Error> {
        let create = |path| MendedFile::create(path, batch);
        let mut output = self.output.as_deref().map(create).transpose()?;
        let (mut summary, mut second_file) = (FixSummary::default(), None);
        let take = |mut done: ChunkResult<'_, MendedChunk>, monitor: &mut dyn Monitor| {
            summary.files += u64::from(done.chunk.is_first);
            if summary.files > 1 && output.is_some() {
                second_file = Some(done.file.to_owned());
                return Ok(ControlFlow::Break(()));
            }
            let splices = self.settle(batch, &mut done, listener, &mut summary)?;
            done.output.faults.refuse(monitor);
            if let Some(output) = &mut output {
                output.write(done.chunk, &spliced(done.chunk.bytes(), &splices))?;
            }
            Ok::<_, io::Error>(ControlFlow::Continue(()))
        };
        batch.run_until(monitor, |walk, _| self.work(walk), take)?;
        if let Some(file) = second_file {
            return Err(Error::SecondFile(file));
        }
        summary.has_lost_input = batch.loss.is_set();
        if let Some(output) = output.filter(|_| !summary.has_lost_input || summary.games() > 0) {
            summary.lossy_encoding = output.lossy_encoding;
            output.commit()?;
        }
        Ok(summary)
    }

    fn work(&self, walk: &mut Walk<'_>) -> MendedChunk {
        let mut chunk = MendedChunk::default();
        while let Some(item) = walk.next(&mut ()) {
            let game = match item {
                Item::Game(game) => game,
                Item::Finding(finding) => {
                    chunk.faults.add(walk.file, &finding);
                    continue;
                }
            };
            let report = &walk.verifier.report;
            let mending = if walk.chunk.content == Content::Oversized {
                game::given_up(game.text, report, None)
            } else if report.status == Status::Skipped {
                Mending::untouched(GameFate::OtherVariant)
            } else if game::has_work(self, report) {
                Mender::new(self, walk.verifier, game.text).mend(&mut |_, _, _| None)
            } else {
                Mending::untouched(GameFate::Sound)
            };
            if matches!(mending.fate, GameFate::Sound | GameFate::OtherVariant)
                && mending.doubt.is_none()
            {
                chunk.fates[mending.fate as usize] += 1;
            } else {
                let line = walk.place(game.offset).line;
                chunk.games.push(MendedGame {
                    index: game.index,
                    range: game.range(),
                    line,
                    mending,
                });
            }
        }
        chunk
    }

    /// Asks, tells and counts for one chunk, and returns the changes to its text.
    fn settle(
        &self,
        batch: &Batch,
        done: &mut ChunkResult<'_, MendedChunk>,
        listener: &mut dyn FixListener,
        summary: &mut FixSummary,
    ) -> io::Result<Vec<Splice>> {
        summary.fates.iter_mut().zip(done.output.fates).for_each(|(sum, more)| *sum += more);
        let mut splices = Vec::new();
        for MendedGame { index, range, line, mut mending } in std::mem::take(&mut done.output.games)
        {
            let game = GameInFile { file: done.file, line, number: done.games_before + index + 1 };
            let obstacle = mending.obstacle.as_ref();
            if listener.is_choosing() && obstacle.is_some_and(|(_, it)| !it.suggestions.is_empty())
            {
                let mut verifier = Verifier::new(done.chunk.options(batch.options));
                let text = &done.chunk.bytes()[range.clone()];
                mending = self.consult(listener, game, text, &mut verifier)?;
            }
            summary.fates[mending.fate as usize] += 1;
            listener.mended(game, &mending)?;
            let span = Span::new(range.start, range.end);
            splices.extend(mending.text.map(|text| Splice::replace(span, text)));
        }
        Ok(splices)
    }

    /// Mends a game again, this time asking wherever no repair is certain.
    fn consult(
        &self,
        listener: &mut dyn FixListener,
        game: GameInFile<'_>,
        text: &[u8],
        verifier: &mut Verifier,
    ) -> io::Result<Mending> {
        let mut failure = None;
        let mut ask = |text: &[u8], verifier: &Verifier, stuck: &Mending| {
            let decoder = Decoder::new(text, verifier.options.encoding);
            let title = title(|name| decoder.find(&verifier.report.tags, name));
            let answer = listener.choose(game, &title, stuck);
            answer.map_err(|error| failure = Some(error)).ok().flatten()
        };
        verifier.game(text, &mut ());
        let mending = Mender::new(self, verifier, text).mend(&mut ask);
        failure.map_or(Ok(mending), Err)
    }
}
