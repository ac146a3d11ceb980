//! The library's way in: the games of a stream, one at a time.

mod record;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::io::{self, Read};

pub use record::{GameError, Header, Record, RecordExt};

use crate::check::{Options, Verifier};
use crate::finding::Finding;
use crate::input::{CHUNK_BYTES, Chunker, Item, Walk};

/// Streams the games of a PGN file and checks each. Memory does not grow with their number.
///
/// It buffers its input, and does not unpack it.
pub struct Reader<R> {
    games: GameStream<R, Entry>,
    suggests: bool,
}

/// Streams the tags of a PGN file's games and passes over their moves. [`Reader::headers`] makes one.
pub struct Headers<R>(GameStream<R, HeaderEntry>);

/// What a [`Reader`] yields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Entry {
    /// A game, valid or not.
    Game(Box<Record>),
    /// A finding that belongs to no game, such as text between two.
    Finding(Box<Finding>),
}

/// What [`Headers`] yields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum HeaderEntry {
    /// A game whose moves have not been looked at.
    Game(Box<Header>),
    /// A finding that belongs to no game, such as a file that is cut off.
    Finding(Box<Finding>),
}

impl<R: Read> Reader<R> {
    /// Reads English piece letters and detects the encoding.
    pub fn new(input: R) -> Reader<R> {
        Reader::with_options(input, Options::default())
    }

    /// Reads as `options` say.
    pub fn with_options(input: R, options: Options) -> Reader<R> {
        let chunker = Chunker::new(input, options, CHUNK_BYTES);
        let verifier = Verifier::new(options);
        let games = GameStream { chunker, verifier, games: 0, bytes: 0, ready: VecDeque::new() };
        Reader { games, suggests: true }
    }

    /// Leaves out the search for repairs, which takes far longer than checking a broken game.
    ///
    /// ```
    /// use plycheck::{Entry, Reader, Status};
    ///
    /// let mut reader = Reader::new(&b"1. e4 e5 2. Nf4 Nc6 *"[..]).without_suggestions();
    /// let Some(Ok(Entry::Game(record))) = reader.next() else { panic!() };
    /// assert_eq!(record.report().status, Status::Invalid);
    /// assert!(record.report().findings.iter().all(|finding| finding.suggestions.is_empty()));
    /// ```
    pub fn without_suggestions(self) -> Reader<R> {
        Reader { suggests: false, ..self }
    }

    /// Reads only the tags from here on. [`Header::check`] replays a game that turns out to matter.
    ///
    /// ```
    /// use plycheck::{HeaderEntry, Reader};
    ///
    /// let pgn = r#"[White "White, A."] 1. e4 * [White "White, B."] 1. d4 d5 *"#;
    /// let mut plies = Vec::new();
    /// for entry in Reader::new(pgn.as_bytes()).headers() {
    ///     let HeaderEntry::Game(header) = entry? else { continue };
    ///     if header.tag("White").as_deref() == Some("White, B.") {
    ///         plies.push(header.check().report().plies);
    ///     }
    /// }
    /// assert_eq!(plies, [2]);
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn headers(self) -> Headers<R> {
        let GameStream { chunker, verifier, games, bytes, ready } = self.games;
        let ready = ready.into_iter().map(|entry| match entry {
            Entry::Game(record) => HeaderEntry::Game(Box::new(record.into_header())),
            Entry::Finding(finding) => HeaderEntry::Finding(finding),
        });
        Headers(GameStream { chunker, verifier, games, bytes, ready: ready.collect() })
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = io::Result<Entry>;

    fn next(&mut self) -> Option<io::Result<Entry>> {
        let mut entry = self.games.next(
            |verifier, text| verifier.game(text, &mut ()),
            |header, verifier| Entry::Game(Box::new(header.with_report(verifier.report.clone()))),
            Entry::Finding,
        )?;
        if let (true, Ok(Entry::Game(record))) = (self.suggests, &mut entry) {
            record.suggest();
        }
        Some(entry)
    }
}

impl<R: Read> Iterator for Headers<R> {
    type Item = io::Result<HeaderEntry>;

    fn next(&mut self) -> Option<io::Result<HeaderEntry>> {
        self.0.next(
            Verifier::skim,
            |header, _| HeaderEntry::Game(Box::new(header)),
            HeaderEntry::Finding,
        )
    }
}

/// Goes through a stream a chunk at a time, and makes an entry `E` of each game and finding.
struct GameStream<R, E> {
    chunker: Chunker<R>,
    verifier: Verifier,
    /// How many games and bytes the chunks so far held.
    games: u64,
    bytes: u64,
    ready: VecDeque<E>,
}

impl<R: Read, E> GameStream<R, E> {
    fn next(
        &mut self,
        read: impl Fn(&mut Verifier, &[u8]) -> usize,
        of_game: impl Fn(Header, &Verifier) -> E,
        of_finding: fn(Box<Finding>) -> E,
    ) -> Option<io::Result<E>> {
        while self.ready.is_empty() {
            let chunk = match self.chunker.next(Vec::new(), &mut self.verifier.parser)? {
                Ok(chunk) => chunk,
                Err(error) => return Some(Err(error)),
            };
            let mut walk = Walk::new("", &chunk, &mut self.verifier);
            while let Some(item) = walk.next_by(&read) {
                self.ready.push_back(match item {
                    Item::Finding(mut finding) => {
                        finding.origin = self.bytes;
                        of_finding(finding)
                    }
                    Item::Game(game) => {
                        self.games += 1;
                        let header = Header::of(self.games, self.bytes, &mut walk, &game);
                        of_game(header, walk.verifier)
                    }
                });
            }
            self.bytes += chunk.bytes().len() as u64;
        }
        self.ready.pop_front().map(Ok)
    }
}
