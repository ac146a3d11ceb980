//! A game's lines as they are written, whether or not they can be played.

use plycheck_chess::notation::{CheckMark, WrittenMove};
use plycheck_chess::{Outcome, Position};

use crate::finding::Span;
use crate::grammar::{
    Event, MoveNumber, Parser, SyntaxError, Tag, TagName, Visitor, outcome_value,
};
use crate::options::Options;
use crate::replay::Start;

/// A longer game is not searched.
const MOST_BYTES: usize = 1 << 20;

/// What stands in the place of one move.
#[derive(Clone, Copy)]
pub(super) struct WrittenWord {
    /// `None` if it cannot be read.
    pub written: Option<WrittenMove>,
    pub span: Span,
    /// Where the glyphs that follow it end.
    pub end: u32,
    pub number: Option<(MoveNumber, Span)>,
}

/// The main line or one side line.
#[derive(Default)]
pub(super) struct WrittenLine {
    pub words: Vec<WrittenWord>,
    /// In the order of the text.
    pub branches: Vec<SideLine>,
}

/// A side line, and the word that it is an alternative to.
#[derive(Clone, Copy)]
pub(super) struct SideLine {
    pub word: usize,
    pub line: usize,
}

pub(super) struct WrittenGame<'a> {
    pub text: &'a [u8],
    pub options: Options,
    pub start: Position,
    pub result: Outcome,
    /// The main line comes first, and every line before its side lines.
    pub lines: Vec<WrittenLine>,
    /// Whether the writer uses `+` at all. If not, its absence says little.
    pub marks_checks: bool,
    /// The same for `x`.
    pub marks_captures: bool,
}

impl<'a> WrittenGame<'a> {
    /// `None` if the game is too long, or has no position to start from.
    pub fn read(text: &'a [u8], parser: &mut Parser, options: Options) -> Option<WrittenGame<'a>> {
        let mut tags = Vec::new();
        let head = parser.head(text, &mut tags);
        WrittenGame::collect(text, &tags, options, |collector| {
            parser.movetext(text, head, collector);
        })
    }

    /// Like [`WrittenGame::read`], for the moves that `visit` shows. Their spans point into `text`.
    pub fn collect(
        text: &'a [u8],
        tags: &[Tag],
        options: Options,
        visit: impl FnOnce(&mut WordCollector<'a>),
    ) -> Option<WrittenGame<'a>> {
        let start = *Start::of(text, tags).position().filter(|_| text.len() <= MOST_BYTES)?;
        let mut collector = WordCollector {
            text,
            lines: vec![WrittenLine::default()],
            current: 0,
            outer: Vec::new(),
            number: None,
            marker: Outcome::Unknown,
        };
        visit(&mut collector);
        let WordCollector { lines, marker, .. } = collector;
        let tagged =
            Tag::find(tags, TagName::Result).and_then(|tag| outcome_value(tag.value.of(text)));
        let moves = || lines.iter().flat_map(|line| &line.words).filter_map(|word| word.written);
        Some(WrittenGame {
            text,
            options,
            start,
            result: tagged.unwrap_or(marker),
            marks_checks: moves().any(|written| written.check != CheckMark::None),
            marks_captures: moves().any(WrittenMove::has_capture_mark),
            lines,
        })
    }

    /// The lines whose start is known, each before its side lines, played as far as they go.
    pub fn played_lines(&self) -> impl Iterator<Item = ReplayedLine<'_>> {
        let mut waiting = vec![(0, self.start, 0)];
        std::iter::from_fn(move || {
            let (index, start, ply) = waiting.pop()?;
            let line = &self.lines[index];
            let mut positions = Vec::with_capacity(line.words.len() + 1);
            positions.push(start);
            let play = |position: &mut Position, word: &WrittenWord| {
                *position = word.written?.resolve(position)?.1;
                Some(*position)
            };
            positions.extend(line.words.iter().scan(start, play));
            waiting.extend(line.branches.iter().rev().filter_map(|branch| {
                Some((branch.line, *positions.get(branch.word)?, ply + branch.word as u32))
            }));
            Some(ReplayedLine { game: self, line, is_main: index == 0, ply, positions })
        })
    }
}

/// A line, played as it is written.
pub(super) struct ReplayedLine<'a> {
    pub game: &'a WrittenGame<'a>,
    pub line: &'a WrittenLine,
    pub is_main: bool,
    /// Half-moves from the game's start to the line's.
    pub ply: u32,
    /// The position before each word, up to the one that stops the line or to after the last.
    pub positions: Vec<Position>,
}

impl ReplayedLine<'_> {
    /// The index of the word that stops the line.
    pub fn failure(&self) -> Option<usize> {
        Some(self.positions.len() - 1).filter(|&played| played < self.line.words.len())
    }
}

pub(super) struct WordCollector<'a> {
    text: &'a [u8],
    lines: Vec<WrittenLine>,
    current: usize,
    outer: Vec<usize>,
    number: Option<(MoveNumber, Span)>,
    marker: Outcome,
}

impl WordCollector<'_> {
    fn push(&mut self, written: Option<WrittenMove>, span: Span, end: u32) {
        let number = self.number.take();
        self.lines[self.current].words.push(WrittenWord { written, span, end, number });
    }
}

impl Visitor for WordCollector<'_> {
    fn number(&mut self, number: MoveNumber, span: Span) {
        self.number = Some((number, span));
    }

    fn written(&mut self, written: &WrittenMove, span: Span) {
        self.push(Some(*written), span, span.end);
    }

    fn event(&mut self, event: Event, span: Span) {
        match event {
            Event::Error(SyntaxError::Unreadable) => {
                let word = span.of(self.text);
                let glyphs = word.iter().skip(1).rev().take_while(|byte| b"!?".contains(byte));
                self.push(None, Span { end: span.end - glyphs.count() as u32, ..span }, span.end);
            }
            Event::Nag(_) => {
                if let Some(word) = self.lines[self.current].words.last_mut()
                    && span.start <= word.end + 1
                {
                    word.end = span.end;
                }
            }
            Event::Open => {
                let line = self.lines.len();
                let parent = &mut self.lines[self.current];
                let replaced = parent.words.len().checked_sub(1);
                parent.branches.extend(replaced.map(|word| SideLine { word, line }));
                self.lines.push(WrittenLine::default());
                self.outer.push(std::mem::replace(&mut self.current, line));
                self.number = None;
            }
            Event::Close => (self.current, self.number) = (self.outer.pop().unwrap_or(0), None),
            Event::Marker(outcome) => self.marker = outcome,
            _ => {}
        }
    }
}
