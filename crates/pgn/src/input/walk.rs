//! Goes through the games of one chunk.

use super::{Chunk, Content, holds_tags};
use crate::check::Verifier;
use crate::finding::FindingExt;
use crate::finding::{Code, Finding, Span};
use crate::grammar::{Decoder, Locator, Place, first_move, line_breaks, quote};
use crate::replay::Observer;
use plycheck_chess::notation::count;

/// What a [`Walk`] yields.
pub enum Item<'a> {
    /// A game.
    Game(GameText<'a>),
    /// It belongs to no game, and has its line and column.
    Finding(Box<Finding>),
}

/// One game in its chunk.
#[derive(Clone, Copy)]
pub struct GameText<'a> {
    /// From its first tag to its last token.
    pub text: &'a [u8],
    /// Where it starts in the chunk.
    pub offset: usize,
    /// How many games come before it in the chunk.
    pub index: u64,
}

impl GameText<'_> {
    /// Where it stands in the chunk.
    pub fn range(&self) -> std::ops::Range<usize> {
        self.offset..self.offset + self.text.len()
    }
}

/// Goes through the games of one chunk, and the text between them.
pub struct Walk<'a> {
    /// The file's name, for messages. It says so if lines are not counted from the file's start.
    pub file: &'a str,
    /// The name alone.
    pub file_name: &'a str,
    /// The chunk.
    pub chunk: &'a Chunk,
    /// Holds the report on the game that was yielded last.
    pub verifier: &'a mut Verifier,
    /// How many games it has yielded.
    pub games: u64,
    /// Whether it has yielded an error that belongs to no game, so that games were lost.
    pub has_lost_games: bool,
    offset: usize,
    locator: Locator<'a>,
    fault: Option<&'a Finding>,
}

impl<'a> Walk<'a> {
    /// Starts before the chunk's first game.
    pub fn new(file: &'a str, chunk: &'a Chunk, verifier: &'a mut Verifier) -> Walk<'a> {
        verifier.options.encoding = chunk.encoding;
        let passed_over = matches!(chunk.content, Content::Overflow | Content::NotPgn);
        let offset = if passed_over { chunk.bytes().len() } else { 0 };
        let locator = Locator::new(chunk.bytes(), chunk.start, chunk.encoding);
        Walk {
            file,
            file_name: file,
            chunk,
            verifier,
            games: 0,
            has_lost_games: false,
            offset,
            locator,
            fault: chunk.fault.as_ref(),
        }
    }

    /// Checks the next game, showing its replay to `observer`.
    #[inline]
    pub fn next(&mut self, observer: &mut impl Observer) -> Option<Item<'a>> {
        self.next_by(|verifier, text| verifier.game(text, observer))
    }

    /// Finds the next game and reads its tags, without checking it.
    pub fn skim(&mut self) -> Option<Item<'a>> {
        self.next_by(Verifier::skim)
    }

    /// Leaves the next game to `read`, which gets the rest of the chunk and returns the game's length.
    #[inline]
    pub fn next_by(
        &mut self,
        read: impl FnOnce(&mut Verifier, &'a [u8]) -> usize,
    ) -> Option<Item<'a>> {
        let mut bytes = self.chunk.bytes();
        if let Some(listed) = &self.chunk.listed {
            let bounds = listed.bounds.get(self.games as usize)?;
            (self.offset, bytes) = (bounds.start, &bytes[..bounds.end]);
        } else {
            let gap = self.verifier.parser.gap(&bytes[self.offset..]);
            let before = self.offset;
            self.offset += gap.end;
            if let Some(stray) = gap.stray {
                let span = Span::new(before + stray.start, before + stray.end);
                return Some(self.located(self.stray_text(span)));
            }
            if self.offset == bytes.len() {
                return self.fault.take().map(|fault| self.located(fault.clone()));
            }
        }
        let (offset, rest) = (self.offset, &bytes[self.offset..]);
        self.offset += if self.chunk.content == Content::Oversized {
            self.verifier.oversized(rest);
            rest.len()
        } else {
            read(self.verifier, rest)
        };
        self.games += 1;
        Some(Item::Game(GameText {
            text: &bytes[offset..self.offset],
            offset,
            index: self.games - 1,
        }))
    }

    /// Passes the next game if a search of its database has ruled it out. Its text is empty.
    #[inline]
    pub fn pass_ruled_out(&mut self) -> Option<GameText<'a>> {
        let bounds = self.chunk.listed.as_ref()?.bounds.get(self.games as usize)?;
        bounds.is_empty().then(|| {
            self.games += 1;
            GameText { text: &[], offset: bounds.start, index: self.games - 1 }
        })
    }

    /// The place of an offset in the chunk. Offsets must come in rising order.
    pub fn place(&mut self, offset: usize) -> Place {
        self.locator.place(offset)
    }

    /// Fills in the places of the findings on `game`, and returns the game's own.
    pub fn locate(&mut self, game: &GameText<'_>) -> Place {
        let place = self.place(game.offset);
        Locator::new(game.text, place, self.chunk.encoding)
            .locate(&mut self.verifier.report.findings);
        place
    }

    /// Turns the bytes of `game` into text.
    pub fn decoder(&self, game: &GameText<'a>) -> Decoder<'a> {
        Decoder::new(game.text, self.chunk.encoding)
    }

    fn located(&mut self, mut finding: Finding) -> Item<'a> {
        self.has_lost_games |= finding.is_error();
        self.locator.locate(std::slice::from_mut(&mut finding));
        Item::Finding(Box::new(finding))
    }

    #[cold]
    fn stray_text(&self, span: Span) -> Finding {
        let text = span.of(self.chunk.bytes());
        let as_saved = self.chunk.wide.map(|wide| wide.encode(&String::from_utf8_lossy(text)));
        if as_saved.map_or(text.contains(&0) && holds_tags(text), |bytes| holds_tags(&bytes)) {
            let message = "the file changes to or from UTF-16 here, and the games in this part are not read; join only files of one encoding";
            return Finding::new(Code::NotPgn, span, message);
        }
        let extent = match line_breaks(text) {
            0 => String::new(),
            breaks => format!(" ({})", count(breaks + 1, "line")),
        };
        let first = first_move(self.verifier.options.language, text)
            .map(|word| quote(word, self.chunk.encoding));
        let doubt = if first.is_some() {
            ", but seems to hold moves; a game without tags must start a line, in algebraic notation"
        } else {
            ""
        };
        let message =
            format!("`{}`{extent} belongs to no game{doubt}", quote(text, self.chunk.encoding));
        Finding { move_text: first, ..Finding::new(Code::StrayText, span, message) }
    }
}
