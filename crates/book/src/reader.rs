//! Looking positions up in a book, which stays on disk.

use std::cmp::Reverse;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use plycheck_chess::{Move, Position};

use crate::entry::{WeightedMove, move_code};
use crate::key::polyglot_key;

/// The format has no signature, so this many entries at each of some places must look like a book.
const SAMPLE: u64 = 256;
const SAMPLED_PLACES: u64 = 64;
/// No position has more moves, even if it stands in several books that were joined.
const MOST_ENTRIES: u64 = 1024;

/// A book that cannot be read, or cannot be asked.
#[derive(Debug, thiserror::Error)]
#[error("cannot read {}: {kind}", path.display())]
pub struct BookError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong.
    pub kind: BookErrorKind,
}

/// What keeps a book from being read.
#[derive(Debug, thiserror::Error)]
pub enum BookErrorKind {
    /// The system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It ends in the middle of an entry.
    #[error("it is cut off, or is no Polyglot book: its size is no multiple of 16 bytes")]
    CutOff,
    /// Its entries are out of order, or are no moves.
    #[error(
        "it is damaged, or is no Polyglot book: its entries are not moves in the order of their keys"
    )]
    NotABook,
    /// The position is of a game with other rules.
    #[error("books are for standard chess, and this is a variant")]
    Variant,
}

/// A move that a book has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BookMove {
    /// The move, which is legal.
    pub mv: Move,
    /// How often it is chosen, beside the others.
    pub weight: u32,
}

/// What a book has for a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BookMoves {
    /// The position.
    pub position: Position,
    /// The heaviest first.
    pub moves: Vec<BookMove>,
}

impl BookMoves {
    fn total(&self) -> u32 {
        self.moves.iter().map(|it| it.weight).sum()
    }

    /// How often a move of this weight is chosen, from 0 to 1.
    pub fn share(&self, weight: u32) -> f64 {
        f64::from(weight) / f64::from(self.total().max(1))
    }

    /// A move, drawn by weight. One that weighs nothing is never played.
    pub fn choose(&self, random: &mut fastrand::Rng) -> Option<Move> {
        let mut left = random.choice(0..self.total())?;
        let is_drawn =
            |it: &&BookMove| left.checked_sub(it.weight).map(|rest| left = rest).is_none();
        self.moves.iter().find(is_drawn).map(|it| it.mv)
    }
}

/// An open book.
#[derive(Debug)]
pub struct Book {
    path: PathBuf,
    file: File,
    entries: u64,
}

impl Book {
    /// Whether a file is named like a book.
    pub fn is_named(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bin"))
    }

    /// Opens the file at `path`, if it looks like a book.
    pub fn open(path: &Path) -> Result<Book, BookError> {
        Book::open_checked(path).map_err(|kind| BookError { path: path.to_owned(), kind })
    }

    fn open_checked(path: &Path) -> Result<Book, BookErrorKind> {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        if size % WeightedMove::BYTES as u64 != 0 {
            return Err(BookErrorKind::CutOff);
        }
        let entries = size / WeightedMove::BYTES as u64;
        let (mut book, mut sample) = (Book { path: path.to_owned(), file, entries }, Vec::new());
        for first in (0..entries).step_by((entries / SAMPLED_PLACES).max(SAMPLE) as usize) {
            sample.extend(book.read(first, SAMPLE)?);
        }
        // Key 0 is where some programs keep a header of text.
        let is_move = |entry: &WeightedMove| entry.key == 0 || entry.code >> 12 <= 4;
        let is_blank = sample.last().is_some_and(|last| last.key == 0);
        match sample.is_sorted_by_key(|it| it.key) && sample.iter().all(is_move) && !is_blank {
            true => Ok(book),
            false => Err(BookErrorKind::NotABook),
        }
    }

    /// Its file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// How many entries it has.
    pub fn entries(&self) -> u64 {
        self.entries
    }

    /// Its legal moves for `position`.
    pub fn moves(&mut self, position: &Position) -> Result<BookMoves, BookError> {
        let key = polyglot_key(position).ok_or(BookErrorKind::Variant);
        let entries = key.and_then(|key| Ok(self.entries_of(key)?));
        let entries = entries.map_err(|kind| BookError { path: self.path.clone(), kind })?;
        let weighed = |mv| {
            let own = entries.iter().filter(|entry| entry.code == move_code(mv));
            let weight = own.map(|entry| u32::from(entry.weight)).reduce(|a, b| a + b)?;
            Some(BookMove { mv, weight })
        };
        let mut moves: Vec<BookMove> =
            position.legal_moves().into_iter().filter_map(weighed).collect();
        moves.sort_by_key(|it| (Reverse(it.weight), move_code(it.mv)));
        Ok(BookMoves { position: *position, moves })
    }

    fn entries_of(&mut self, key: u64) -> io::Result<Vec<WeightedMove>> {
        let (mut low, mut high) = (0, self.entries);
        while low < high {
            let middle = low.midpoint(high);
            match self.read(middle, 1)?.iter().any(|entry| entry.key < key) {
                true => low = middle + 1,
                false => high = middle,
            }
        }
        Ok(self.read(low, MOST_ENTRIES)?.into_iter().take_while(|it| it.key == key).collect())
    }

    fn read(&mut self, first: u64, most: u64) -> io::Result<Vec<WeightedMove>> {
        let mut bytes = vec![0; most.min(self.entries - first) as usize * WeightedMove::BYTES];
        self.file.seek(SeekFrom::Start(first * WeightedMove::BYTES as u64))?;
        self.file.read_exact(&mut bytes)?;
        Ok(bytes.as_chunks().0.iter().copied().map(WeightedMove::from_bytes).collect())
    }
}
