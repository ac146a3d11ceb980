//! Takes every game of an input through the fixer.

use std::io;
use std::ops::{ControlFlow, Range};

use plycheck_pgn::check::{Status, Verifier};
use plycheck_pgn::finding::Span;
use plycheck_pgn::grammar::{Decoder, printable, title};
use plycheck_pgn::input::{Content, Item, Walk};
use plycheck_pgn::internal::ReportExt;
use plycheck_pgn::repair::{Splice, spliced};

use super::change::{FixStatus, GameFix};
use super::game::{self, GameFixer};
use super::options::Fix;
use super::sink::FixedFile;
use plycheck_io::{Batch, ChunkResult, InputFindings, Monitor};

/// Why a run stopped.
#[derive(Debug, thiserror::Error)]
pub enum FixError {
    /// The output could not be written, or the listener failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// There is one output, and this is a second input.
    #[error("fixing takes one file at a time, and {} is a second", printable(.0))]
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
    fn fixed(&mut self, game: GameInFile<'_>, game_fix: &GameFix) -> io::Result<()>;

    /// Whether [`FixListener::choose`] is to be asked.
    fn is_choosing(&self) -> bool;

    /// The index of one of the suggestions of the error in `stuck`, or `None` to leave the game
    /// broken. `title` names its players.
    fn choose(
        &mut self,
        game: GameInFile<'_>,
        title: &str,
        stuck: &GameFix,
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
    statuses: [u64; 5],
}

impl FixSummary {
    /// How many games have `status`.
    pub fn games_with(&self, status: FixStatus) -> u64 {
        self.statuses[status as usize]
    }

    /// How many games there were.
    pub fn games(&self) -> u64 {
        self.statuses.iter().sum()
    }
}

/// What a worker made of one chunk.
#[derive(Default)]
struct FixedChunk {
    /// For each status, how many of the games that need no report have it.
    statuses: [u64; 5],
    games: Vec<FixedGame>,
    findings: InputFindings,
}

/// A game that is reported.
struct FixedGame {
    index: u64,
    range: Range<usize>,
    line: u64,
    game_fix: GameFix,
}

impl Fix {
    /// Fixes the games of `batch`.
    pub fn run(
        &self,
        batch: &Batch,
        listener: &mut dyn FixListener,
        monitor: &mut dyn Monitor,
    ) -> Result<FixSummary, FixError> {
        let create = |path| FixedFile::create(path, batch);
        let mut output = self.output.as_deref().map(create).transpose()?;
        let (mut summary, mut second_file) = (FixSummary::default(), None);
        let take = |mut done: ChunkResult<'_, FixedChunk>, monitor: &mut dyn Monitor| {
            summary.files += u64::from(done.chunk.is_first);
            if summary.files > 1 && output.is_some() {
                second_file = Some(done.file.to_owned());
                return Ok(ControlFlow::Break(()));
            }
            let splices = self.report_chunk(batch, &mut done, listener, &mut summary)?;
            done.output.findings.refuse(monitor);
            if let Some(output) = &mut output {
                output.write(done.chunk, &spliced(done.chunk.bytes(), &splices))?;
            }
            Ok::<_, io::Error>(ControlFlow::Continue(()))
        };
        batch.run_until(monitor, |walk, _| self.work(walk), take)?;
        if let Some(file) = second_file {
            return Err(FixError::SecondFile(file));
        }
        summary.has_lost_input = batch.loss.is_set();
        if let Some(output) = output.filter(|_| !summary.has_lost_input || summary.games() > 0) {
            summary.lossy_encoding = output.lossy_encoding;
            output.commit()?;
        }
        Ok(summary)
    }

    fn work(&self, walk: &mut Walk<'_>) -> FixedChunk {
        let mut chunk = FixedChunk::default();
        while let Some(item) = walk.next(&mut ()) {
            let game = match item {
                Item::Game(game) => game,
                Item::Finding(finding) => {
                    chunk.findings.add(walk.file, &finding);
                    continue;
                }
            };
            let report = &walk.verifier.report;
            let game_fix = if walk.chunk.content == Content::Oversized {
                game::given_up(game.text, report, None)
            } else if report.status == Status::Skipped {
                GameFix::untouched(FixStatus::OtherVariant)
            } else if game::has_work(self, report) {
                GameFixer::new(self, walk.verifier, game.text).fix(&mut |_, _, _| None)
            } else {
                GameFix::untouched(FixStatus::Sound)
            };
            if matches!(game_fix.status, FixStatus::Sound | FixStatus::OtherVariant)
                && game_fix.doubt.is_none()
            {
                chunk.statuses[game_fix.status as usize] += 1;
            } else {
                let line = walk.place(game.offset).line;
                chunk.games.push(FixedGame {
                    index: game.index,
                    range: game.range(),
                    line,
                    game_fix,
                });
            }
        }
        chunk
    }

    /// Asks, tells and counts for one chunk, and returns the changes to its text.
    fn report_chunk(
        &self,
        batch: &Batch,
        done: &mut ChunkResult<'_, FixedChunk>,
        listener: &mut dyn FixListener,
        summary: &mut FixSummary,
    ) -> io::Result<Vec<Splice>> {
        summary.statuses.iter_mut().zip(done.output.statuses).for_each(|(sum, more)| *sum += more);
        let mut splices = Vec::new();
        for FixedGame { index, range, line, mut game_fix } in std::mem::take(&mut done.output.games)
        {
            let game = GameInFile { file: done.file, line, number: done.games_before + index + 1 };
            let error_left = game_fix.error_left.as_ref();
            if listener.is_choosing()
                && error_left.is_some_and(|(_, it)| !it.suggestions.is_empty())
            {
                let mut verifier = Verifier::new(done.chunk.options(batch.options));
                let text = &done.chunk.bytes()[range.clone()];
                game_fix = self.fix_interactively(listener, game, text, &mut verifier)?;
            }
            summary.statuses[game_fix.status as usize] += 1;
            listener.fixed(game, &game_fix)?;
            let span = Span::new(range.start, range.end);
            splices.extend(game_fix.text.map(|text| Splice::replace(span, text)));
        }
        Ok(splices)
    }

    /// Fixes a game again, this time asking wherever no repair is certain.
    fn fix_interactively(
        &self,
        listener: &mut dyn FixListener,
        game: GameInFile<'_>,
        text: &[u8],
        verifier: &mut Verifier,
    ) -> io::Result<GameFix> {
        let mut failure = None;
        let mut ask = |text: &[u8], verifier: &Verifier, stuck: &GameFix| {
            let decoder = Decoder::new(text, verifier.options.encoding);
            let title = title(|name| decoder.find(verifier.report.tags(), name));
            let answer = listener.choose(game, &title, stuck);
            answer.map_err(|error| failure = Some(error)).ok().flatten()
        };
        verifier.game(text, &mut ());
        let game_fix = GameFixer::new(self, verifier, text).fix(&mut ask);
        failure.map_or(Ok(game_fix), Err)
    }
}
