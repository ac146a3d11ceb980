//! The one replay: plays a game's events on a board, side lines included.
//!
//! [`Replay`] visits the grammar and tells an [`Observer`] what each move did. The checks and the
//! game tree are both observers. The main line is kept as a [`Line`] for the draw rules.

mod active_line;
mod draws;
mod labels;
mod line;
mod numbering;
mod rulings;
mod solver_filter;
mod start;
pub mod winnable;

pub use draws::{DrawClaim, Laws};
pub(crate) use draws::{DrawScan, DrawState};
pub use labels::{Rules, RulesError};
use line::HalfMove;
pub use line::Line;
pub use numbering::Numbering;
pub(crate) use numbering::NumbersByPly;
pub use start::Start;

use crate::finding::Span;
use crate::grammar::{Event, MoveNumber, Phrases, SyntaxError, Visitor};
use plycheck_chess::notation::WrittenMove;
use plycheck_chess::{Move, Position};

/// Where in a game something stands.
#[derive(Clone, Copy, Debug)]
pub struct Location {
    /// Its text.
    pub span: Span,
    /// Half-moves played so far.
    pub ply: u32,
    /// Whether it is in a side line.
    pub variation: bool,
}

/// A move that was played.
pub struct Played<'a> {
    /// What the text said.
    pub written: &'a WrittenMove,
    /// The move.
    pub mv: Move,
    /// The position in which it was played.
    pub before: &'a Position,
    /// The position that it led to.
    pub after: &'a Position,
}

/// Follows a replay.
pub trait Observer {
    /// `position` is `None` where the line has stopped.
    fn number(&mut self, _: MoveNumber, _position: Option<&Position>, _: Location) {}
    /// A move that was played.
    fn played(&mut self, _: &Played<'_>, _: Location) {}
    /// A move that stops its line; or, with no position, one that comes after the stop.
    fn unplayed(&mut self, _: WrittenMove, _position: Option<&Position>, _: Location) {}
    /// Anything other than a number or a move.
    fn event(&mut self, _: Event, _: Location) {}
    /// A line replayed to its end; `At` is its last move.
    fn line_end(&mut self, _before: &Position, _after: &Position, _: Location) {}
}

impl Observer for () {}

impl<A: Observer, B: Observer> Observer for (&mut A, &mut B) {
    #[inline(always)]
    fn number(&mut self, number: MoveNumber, position: Option<&Position>, at: Location) {
        self.0.number(number, position, at);
        self.1.number(number, position, at);
    }

    #[inline(always)]
    fn played(&mut self, played: &Played<'_>, at: Location) {
        self.0.played(played, at);
        self.1.played(played, at);
    }

    fn unplayed(&mut self, written: WrittenMove, position: Option<&Position>, at: Location) {
        self.0.unplayed(written, position, at);
        self.1.unplayed(written, position, at);
    }

    #[inline(always)]
    fn event(&mut self, event: Event, at: Location) {
        self.0.event(event, at);
        self.1.event(event, at);
    }

    fn line_end(&mut self, before: &Position, after: &Position, at: Location) {
        self.0.line_end(before, after, at);
        self.1.line_end(before, after, at);
    }
}

/// How far the position of a line is known.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LineStatus {
    Playing,
    /// The last move could not be played, but a variation on it still can.
    JustStopped,
    Lost,
}

impl LineStatus {
    /// After a word that is not played.
    fn after_unplayed(self) -> LineStatus {
        if self == LineStatus::Playing { LineStatus::JustStopped } else { LineStatus::Lost }
    }
}

/// The line being read.
#[derive(Clone)]
struct LineState {
    /// The current position is in the slot of the ply's parity, and the one before in the other.
    positions: [Position; 2],
    ply: u32,
    first_ply: u32,
    status: LineStatus,
    last_move: Span,
    opened: Span,
}

impl LineState {
    #[inline(always)]
    fn position(&self) -> &Position {
        &self.positions[self.ply as usize % 2]
    }

    #[inline(always)]
    fn previous(&self) -> &Position {
        &self.positions[(self.ply as usize + 1) % 2]
    }
}

/// Plays one game.
pub struct Replay<'a, O> {
    frame: LineState,
    outer: Vec<LineState>,
    main: &'a mut Line,
    /// Past a limit the rest of the game is only read to find its end.
    abandoned: bool,
    /// Chosen once a game, so that the loop for standard chess has no test for a variant.
    is_standard: bool,
    observer: O,
}

impl<'a, O: Observer> Replay<'a, O> {
    /// With no `start`, every move is passed on unplayed.
    #[inline]
    pub fn new(start: Option<&Position>, main: &'a mut Line, observer: O) -> Self {
        let position = start.copied().unwrap_or_default();
        main.restart(position);
        let frame = LineState {
            positions: [position; 2],
            ply: 0,
            first_ply: 0,
            status: if start.is_some() { LineStatus::Playing } else { LineStatus::Lost },
            last_move: Span::default(),
            opened: Span::default(),
        };
        Replay {
            frame,
            outer: Vec::new(),
            main,
            abandoned: false,
            is_standard: !position.is_variant(),
            observer,
        }
    }

    /// Closes the game, and says whether the main line replayed to its end.
    #[inline]
    pub fn finish(mut self) -> bool {
        if !self.outer.is_empty() && !self.abandoned {
            let at = self.at(self.frame.opened);
            self.observer.event(Event::Error(SyntaxError::UnclosedVariation), at);
        }
        // The main line's last moves may be inside a variation that was never closed.
        let closed = self.outer.is_empty();
        if let Some(main) = self.outer.drain(..).next() {
            self.frame = main;
        }
        self.end_line();
        self.main.end = *self.frame.position();
        closed && self.frame.status == LineStatus::Playing
    }

    #[inline(always)]
    fn at(&self, span: Span) -> Location {
        Location { span, ply: self.frame.ply, variation: !self.outer.is_empty() }
    }

    fn end_line(&mut self) {
        let frame = &self.frame;
        if frame.status == LineStatus::Playing && frame.ply > frame.first_ply {
            let at = Location { ply: frame.ply - 1, ..self.at(frame.last_move) };
            self.observer.line_end(frame.previous(), frame.position(), at);
        }
    }

    /// A move that comes after its line has stopped.
    #[cold]
    #[inline(never)]
    fn pass_on(&mut self, written: &WrittenMove, span: Span) {
        if !self.abandoned {
            self.observer.unplayed(*written, None, self.at(span));
            self.frame.status = LineStatus::Lost;
        }
    }

    /// The main line's phrases, as far as they can be played.
    #[inline(always)]
    fn main_phrases<const STANDARD: bool>(&mut self, phrases: &mut Phrases<'_>) {
        self.with_active_line::<STANDARD>(
            #[inline(always)]
            |line| while !line.has_stopped() && phrases.show_next(line) {},
        );
    }

    #[inline(never)]
    fn variant_phrases(&mut self, mut phrases: Phrases<'_>) {
        if self.frame.status == LineStatus::Playing && self.outer.is_empty() {
            self.main_phrases::<false>(&mut phrases);
        }
        self.remaining_phrases(phrases);
    }

    /// Those in a side line, or after a move that stopped its line.
    #[inline(never)]
    fn remaining_phrases(&mut self, mut phrases: Phrases<'_>) {
        while phrases.show_next(self) {}
    }

    /// A side line branches before the move that it follows.
    fn open(&mut self, span: Span) {
        let mut side =
            LineState { opened: span, status: LineStatus::Playing, ..self.frame.clone() };
        match self.frame.status {
            LineStatus::Playing if side.ply > side.first_ply => side.ply -= 1,
            LineStatus::Playing => {
                self.observer.event(Event::Error(SyntaxError::VariationWithoutMove), self.at(span));
                // Which position the moves after it start from is as doubtful.
                (side.status, self.frame.status) = (LineStatus::Lost, LineStatus::Lost);
            }
            LineStatus::JustStopped => {}
            LineStatus::Lost => side.status = LineStatus::Lost,
        }
        side.first_ply = side.ply;
        self.outer.push(std::mem::replace(&mut self.frame, side));
    }

    #[inline(never)]
    fn structure(&mut self, event: Event, span: Span) {
        match event {
            Event::Open => self.open(span),
            Event::Close => self.end_line(),
            Event::Error(SyntaxError::Unreadable) => {
                self.frame.status = self.frame.status.after_unplayed()
            }
            Event::Error(SyntaxError::TooDeep | SyntaxError::TooManyTags) => {
                self.abandoned = true;
                self.frame.status = LineStatus::Lost;
            }
            _ => {}
        }
        self.observer.event(event, self.at(span));
        if event == Event::Close
            && let Some(outer) = self.outer.pop()
        {
            self.frame = outer;
        }
    }
}

impl<O: Observer> Visitor for Replay<'_, O> {
    #[inline(always)]
    fn number(&mut self, number: MoveNumber, span: Span) {
        let at = self.at(span);
        self.observer.number(
            number,
            (self.frame.status == LineStatus::Playing).then(|| self.frame.position()),
            at,
        );
    }

    fn written(&mut self, written: &WrittenMove, span: Span) {
        match self.frame.status {
            LineStatus::Playing => {
                self.with_active_line::<false>(|line| line.written(written, span))
            }
            LineStatus::JustStopped | LineStatus::Lost => self.pass_on(written, span),
        }
    }

    #[inline(always)]
    fn phrases(&mut self, mut phrases: Phrases<'_>) {
        if !self.is_standard {
            return self.variant_phrases(phrases);
        }
        if self.frame.status == LineStatus::Playing && self.outer.is_empty() {
            self.main_phrases::<true>(&mut phrases);
        }
        if !phrases.is_empty() {
            self.remaining_phrases(phrases);
        }
    }

    #[inline(always)]
    fn event(&mut self, event: Event, span: Span) {
        match event {
            _ if self.abandoned => {}
            Event::Comment => self.observer.event(event, self.at(span)),
            _ => self.structure(event, span),
        }
    }
}
