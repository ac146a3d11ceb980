//! Turns files of scoresheets into games: one game's, or a folder's on every core.

mod folder;
mod json;

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use plycheck_io::{ReadError, shown};
use plycheck_pgn::check::Options;
use plycheck_pgn::scoresheet::{MAX_SHEET_BYTES, Sheet, SheetError, Transcriber, Transcription};

pub use folder::{games_of_folder, sheet_files};
pub use json::TranscriptionJson;

/// A file, and the sheet that it holds.
pub struct SheetFile {
    /// `-` for standard input.
    pub path: PathBuf,
    /// The sheet, or why it is none.
    pub sheet: Result<Sheet, SheetError>,
}

/// Why a file of a sheet cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum SheetFileError {
    /// It cannot be opened.
    #[error(transparent)]
    Open(#[from] ReadError),
    /// It cannot be read to its end, or listed.
    #[error("cannot read {}: {}", shown(.0), .1)]
    Read(PathBuf, io::Error),
}

impl SheetFile {
    /// Reads no more of the file than a sheet may have.
    pub fn read(path: &Path, options: Options) -> Result<SheetFile, SheetFileError> {
        let input: Box<dyn Read> = match path.as_os_str() == "-" {
            true => Box::new(io::stdin()),
            false => Box::new(plycheck_io::open(path)?),
        };
        let mut bytes = Vec::new();
        let read = input.take(MAX_SHEET_BYTES as u64 + 1).read_to_end(&mut bytes);
        read.map_err(|error| SheetFileError::Read(path.into(), error))?;
        Ok(SheetFile { path: path.into(), sheet: Sheet::from_bytes(&bytes, options) })
    }
}

/// The one or two sheets of a game.
pub struct GameSheets(pub SheetFile, pub Option<SheetFile>);

/// What came of a game's sheets.
pub struct TranscribedGame {
    /// The sheets' files; after an error, those that it is about.
    pub paths: Vec<PathBuf>,
    /// The reading, or why there is none.
    pub reading: Result<Transcription, SheetError>,
}

impl GameSheets {
    fn transcribe(&self) -> TranscribedGame {
        let files: Vec<&SheetFile> = std::iter::once(&self.0).chain(&self.1).collect();
        let mut sheets = Vec::new();
        for SheetFile { path, sheet } in &files {
            match sheet {
                Ok(sheet) => sheets.push(sheet),
                Err(error) => {
                    return TranscribedGame {
                        paths: vec![path.clone()],
                        reading: Err(error.clone()),
                    };
                }
            }
        }
        let reading = Transcriber::new(sheets[0], sheets.get(1).copied()).map(|it| it.read());
        TranscribedGame { paths: files.iter().map(|file| file.path.clone()).collect(), reading }
    }
}

/// Reads each game, on so many threads, and returns them in their order.
pub fn transcribe(games: &[GameSheets], threads: usize) -> Vec<TranscribedGame> {
    let (next, (sender, receiver)) = (AtomicUsize::new(0), std::sync::mpsc::channel());
    std::thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, threads.min(games.len())) {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let mut done = indices.map_while(|at| Some((at, games.get(at)?.transcribe())));
            scope.spawn(move || done.all(|game| sender.send(game).is_ok()));
        }
    });
    let mut done: Vec<(usize, TranscribedGame)> = receiver.into_iter().collect();
    done.sort_by_key(|(at, _)| *at);
    done.into_iter().map(|(_, game)| game).collect()
}
