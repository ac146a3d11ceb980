//! One game as it stands in a file.

use std::borrow::Cow;
use std::str::FromStr;

use crate::check::{Options, Report, Verifier};
use crate::finding::FindingExt;
use crate::finding::{Code, Finding, Span};
use crate::game::Game;
use crate::grammar::{Decoder, Locator, Place, Tag};
use crate::input::{Content, GameText, Walk};

/// One game as it stands in a file, and the report on it.
#[derive(Clone, Debug)]
pub struct Record {
    pub(crate) number: u64,
    pub(crate) place: Place,
    pub(crate) text: Vec<u8>,
    pub(crate) options: Options,
    pub(crate) report: Report,
    offset: u64,
}

impl Record {
    /// Which game of its file this is, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The line on which it starts, from 1.
    pub fn line(&self) -> u64 {
        self.place.line
    }

    /// How many bytes of its file come before it.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// The game as written. A file in UTF-16 or another wide encoding has been turned into UTF-8.
    pub fn bytes(&self) -> &[u8] {
        &self.text
    }

    /// What the checks found.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// The value of a tag, whose name may be in any letter case.
    pub fn tag(&self, name: &str) -> Option<String> {
        self.decoder().named(&self.report.tags, name).map(Cow::into_owned)
    }

    /// Builds the tree of moves, comments and variations.
    pub fn game(&self) -> Game {
        crate::game::read_game(&self.text, &mut Verifier::new(self.options))
    }

    pub(super) fn suggest(&mut self) {
        crate::repair::suggest(&self.text, self.options, &mut self.report);
    }

    pub(super) fn into_header(self) -> Header {
        let is_oversized = self.text.len() + 2 * crate::grammar::LOOKAHEAD
            > crate::grammar::MAX_GAME_BYTES
            && self.report.has(Code::LimitExceeded);
        let Record { number, place, text, options, report, offset } = self;
        Header { number, place, text, options, tags: report.tags, offset, is_oversized }
    }
}

/// What plycheck's own crates need of a [`Record`].
pub trait RecordExt {
    /// Searches for the repairs of a game that has been checked, and finds its findings' places.
    fn new(number: u64, place: Place, text: &[u8], options: Options, report: Report) -> Self;
    /// With a report that is left as it is, so its findings must have their places.
    fn located(number: u64, place: Place, text: &[u8], options: Options, report: Report) -> Record;
    /// Checks the game that `text` starts with.
    fn check(number: u64, place: Place, text: &[u8], options: Options) -> Record;
    /// Turns its bytes into text.
    fn decoder(&self) -> Decoder<'_>;
    /// Where it starts in its file.
    fn place(&self) -> Place;
    /// How it was read.
    fn options(&self) -> Options;
    /// The report, to be changed.
    fn report_mut(&mut self) -> &mut Report;
    /// Counts so many more games before it.
    fn add_to_number(&mut self, games: u64);
}

impl RecordExt for Record {
    fn new(number: u64, place: Place, text: &[u8], options: Options, report: Report) -> Record {
        let mut record = Record::located(number, place, text, options, report);
        record.suggest();
        Locator::new(text, place, options.encoding).locate(&mut record.report.findings);
        record
    }

    fn located(number: u64, place: Place, text: &[u8], options: Options, report: Report) -> Record {
        Record { number, place, text: text.to_vec(), options, report, offset: 0 }
    }

    fn check(number: u64, place: Place, text: &[u8], options: Options) -> Record {
        let mut verifier = Verifier::new(options);
        let length = verifier.game(text, &mut ());
        Record::new(number, place, &text[..length], options, verifier.report)
    }

    fn decoder(&self) -> Decoder<'_> {
        Decoder::new(&self.text, self.options.encoding)
    }

    #[inline]
    fn place(&self) -> Place {
        self.place
    }

    #[inline]
    fn options(&self) -> Options {
        self.options
    }

    fn report_mut(&mut self) -> &mut Report {
        &mut self.report
    }

    fn add_to_number(&mut self, games: u64) {
        self.number += games;
    }
}

/// One game of a file, of which only the tags have been read.
#[derive(Clone, Debug)]
pub struct Header {
    number: u64,
    place: Place,
    text: Vec<u8>,
    options: Options,
    tags: Vec<Tag>,
    offset: u64,
    /// The text is only the start of a game that is past the limit.
    is_oversized: bool,
}

impl Header {
    /// The game that `walk` has just yielded, in a chunk that comes after `before` bytes.
    pub(super) fn of(number: u64, before: u64, walk: &mut Walk<'_>, game: &GameText<'_>) -> Header {
        Header {
            number,
            place: walk.place(game.offset),
            text: game.text.to_vec(),
            options: walk.verifier.options,
            tags: walk.verifier.report.tags.clone(),
            offset: before + game.offset as u64,
            is_oversized: walk.chunk.content == Content::Oversized,
        }
    }

    pub(super) fn with_report(self, mut report: Report) -> Record {
        let Header { number, place, text, options, offset, .. } = self;
        Locator::new(&text, place, options.encoding).locate(&mut report.findings);
        report.findings.iter_mut().for_each(|finding| finding.origin = offset);
        Record { number, place, text, options, report, offset }
    }

    /// Which game of its file this is, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The line on which it starts, from 1.
    pub fn line(&self) -> u64 {
        self.place.line
    }

    /// How many bytes of its file come before it.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// The whole game as written, as in [`Record::bytes`].
    pub fn bytes(&self) -> &[u8] {
        &self.text
    }

    /// The value of a tag, whose name may be in any letter case.
    pub fn tag(&self, name: &str) -> Option<String> {
        Decoder::new(&self.text, self.options.encoding).named(&self.tags, name).map(Cow::into_owned)
    }

    /// The names and values of the tags, in the order of the file.
    pub fn tags(&self) -> impl Iterator<Item = (String, String)> + '_ {
        let decoder = Decoder::new(&self.text, self.options.encoding);
        self.tags.iter().map(move |tag| (decoder.name(tag).into(), decoder.value(tag).into()))
    }

    /// Replays and checks the game, as a [`Reader`](super::Reader) does.
    pub fn check(self) -> Record {
        let mut verifier = Verifier::new(self.options);
        if self.is_oversized {
            verifier.oversized(&self.text);
        } else {
            verifier.game(&self.text, &mut ());
        }
        let mut record = self.with_report(verifier.report);
        record.suggest();
        record
    }
}

/// Why a text is not one valid game. It prints as a sentence with its place.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {}, column {}: {}", .0.line, .0.column, .0.message)]
pub struct GameError(Box<Finding>);

impl GameError {
    /// The first error in the text.
    pub fn finding(&self) -> &Finding {
        &self.0
    }
}

impl FromStr for Game {
    type Err = GameError;

    /// Reads a text that holds one valid game and nothing else. To keep a broken game, or to read
    /// several, use a [`Reader`](super::Reader).
    ///
    /// ```
    /// use plycheck::Game;
    ///
    /// let game: Game = "1. e4 e5 (1... c5) 2. Nf3 1-0".parse()?;
    /// assert_eq!(game.main_line().count(), 3);
    ///
    /// let error = "1. e4 e5 2. Ke3".parse::<Game>().unwrap_err();
    /// assert_eq!((error.finding().code.name(), error.finding().column), ("illegal-move", 13));
    /// # Ok::<(), plycheck::GameError>(())
    /// ```
    fn from_str(text: &str) -> Result<Game, GameError> {
        let (text, mut verifier) = (text.as_bytes(), Verifier::new(Options::utf8()));
        let refusal = |mut finding: Finding, start: usize| {
            finding.span =
                Span::new(start + finding.span.range().start, start + finding.span.range().end);
            let mut locator = Locator::new(text, Place::START, Options::utf8().encoding);
            locator.locate(std::slice::from_mut(&mut finding));
            GameError(Box::new(finding))
        };
        let outside = |code, message, at| refusal(Finding::new(code, Span::default(), message), at);
        if text.len() > crate::grammar::MAX_GAME_BYTES {
            return Err(outside(Code::LimitExceeded, "the text is too long for one game", 0));
        }
        let gap = verifier.parser.gap(text);
        if gap.stray.is_some() || gap.end == text.len() {
            return Err(outside(Code::NotPgn, "the text does not start with a tag or a move", 0));
        }
        let (game, length) = Game::read_measured(&text[gap.end..], &mut verifier);
        let mut findings = verifier.report.findings.into_iter();
        let is_grave = |found: &Finding| found.is_error() || found.code == Code::UnsupportedVariant;
        if let Some(finding) = findings.find(is_grave) {
            return Err(refusal(finding, gap.end));
        }
        let end = gap.end + length;
        let after = verifier.parser.gap(&text[end..]);
        match after.stray.map_or(after.end, |stray| stray.start) + end {
            more if more < text.len() => {
                Err(outside(Code::StrayText, "more follows the game", more))
            }
            _ => Ok(game),
        }
    }
}
