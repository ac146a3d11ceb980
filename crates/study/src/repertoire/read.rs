//! From files to a repertoire.

use std::path::Path;

use plycheck_chess::{Color, Position};
use plycheck_io::{Batch, Monitor};
use plycheck_pgn::game::Game;
use plycheck_query::Selection;

use super::Repertoire;
use super::graph::MoveGraph;
use crate::Error;
use crate::games::{BadFile, each_game};

/// The tag in which Lichess studies, and a merged file, name their side.
pub const SIDE_TAG: &str = "Orientation";

/// A game of a repertoire's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameOrigin<'a> {
    /// `None` if there is only one.
    pub file: Option<&'a str>,
    /// Within its file, from 1.
    pub game: u32,
}

/// Gathers games into a [`Repertoire`].
#[derive(Default)]
pub struct RepertoireReader {
    graph: MoveGraph,
    files: Vec<(String, u32)>,
    /// Whether a tag, and whether a file's name, speaks for each side.
    tagged: [bool; 2],
    named: [bool; 2],
}

impl RepertoireReader {
    /// Adds every game and variation of the files. A line with an error counts up to the error,
    /// and is reported. It returns how many errors there were.
    pub fn read(&mut self, batch: &Batch, monitor: &mut dyn Monitor) -> Result<u64, Error> {
        let add = |file: &str, _, game: Game| {
            self.add(file, &game);
            Ok(())
        };
        Ok(each_game(batch, &Selection::default(), BadFile::Unreadable, monitor, |game| game, add)?
            .errors)
    }

    /// Adds the next game of `file`.
    pub fn add(&mut self, file: &str, game: &Game) {
        if self.files.last().is_none_or(|(last, _)| last != file) {
            self.files.push((file.to_owned(), self.graph.games));
            let name = Path::new(file).file_name().unwrap_or_default().to_string_lossy();
            let words = name.split(|letter: char| !letter.is_alphabetic());
            for side in Color::ALL {
                let is_side = |word: &str| word.eq_ignore_ascii_case(side.name());
                self.named[side as usize] |= words.clone().any(is_side);
            }
        }
        if let Some(side) = game.tag(SIDE_TAG).and_then(|side| side.parse::<Color>().ok()) {
            self.tagged[side as usize] = true;
        }
        self.graph.add(game);
    }

    /// Without a `side`, it goes by the Orientation tags, else by the names of the files, else by
    /// the shape of the lines.
    pub fn finish(self, side: Option<Color>) -> Result<Repertoire, Error> {
        let RepertoireReader { graph, files, tagged, named } = self;
        if graph.starts.is_empty() {
            return Err(Error::EmptyRepertoire);
        }
        let only = |[white, black]: [bool; 2]| {
            (white != black).then_some(if white { Color::White } else { Color::Black })
        };
        let side = side.or(only(tagged)).or(only(named)).or_else(|| graph.likely_side());
        let side = side.ok_or(Error::UnknownSide)?;
        let mut starts: Vec<_> =
            graph.starts.iter().map(|&(spot, start, _)| (spot, start)).collect();
        starts.sort_by_key(|(_, start)| !start.repeats(&Position::default()));
        let mut repertoire =
            Repertoire { side, graph, files, roots: Vec::new(), arrivals: Vec::new() };
        repertoire.settle(starts);
        Ok(repertoire)
    }
}

impl Repertoire {
    /// Reads files as [`RepertoireReader`] does.
    pub fn read(
        batch: &Batch,
        side: Option<Color>,
        monitor: &mut dyn Monitor,
    ) -> Result<Repertoire, Error> {
        let mut reader = RepertoireReader::default();
        reader.read(batch, monitor)?;
        reader.finish(side)
    }

    pub(super) fn source(&self, game: u32) -> GameOrigin<'_> {
        let (file, before) = &self.files[self.files.partition_point(|file| file.1 <= game) - 1];
        GameOrigin { file: (self.files.len() > 1).then_some(file), game: game - before + 1 }
    }
}
