//! Plays moves along one line, with all that changes from move to move in local variables.

use plycheck_chess::Position;
use plycheck_chess::notation::WrittenMove;

use super::{HalfMove, Line, LineStatus, Location, Observer, Played, Replay};
use crate::finding::Span;
use crate::grammar::{Event, MoveNumber, Visitor};

/// A [`Replay`] between two events that could change its line. It takes no event but a comment.
/// With `STANDARD`, its game is known to be no variant.
pub(super) struct ActiveLine<'a, O, const STANDARD: bool> {
    now: &'a mut Position,
    /// The position before the last move, and the room for the one after the next.
    other: &'a mut Position,
    ply: u32,
    last_move: &'a mut Span,
    /// `None` in a side line.
    main: Option<&'a mut Line>,
    observer: &'a mut O,
    has_stopped: bool,
}

impl<O: Observer> Replay<'_, O> {
    /// Lends the current line, which is being played, to `run`.
    #[inline(always)]
    pub(super) fn with_active_line<const STANDARD: bool>(
        &mut self,
        run: impl FnOnce(&mut ActiveLine<'_, O, STANDARD>),
    ) {
        let (frame, observer) = (&mut self.frame, &mut self.observer);
        let [even, odd] = &mut frame.positions;
        let (now, other) = if frame.ply.is_multiple_of(2) { (even, odd) } else { (odd, even) };
        let main = self.outer.is_empty().then_some(&mut *self.main);
        let (ply, last_move) = (frame.ply, &mut frame.last_move);
        let mut line =
            ActiveLine { now, other, ply, last_move, main, observer, has_stopped: false };
        run(&mut line);
        frame.ply = line.ply;
        if line.has_stopped {
            frame.status = LineStatus::JustStopped;
        }
    }
}

impl<O, const STANDARD: bool> ActiveLine<'_, O, STANDARD> {
    /// Whether a move has been refused.
    #[inline(always)]
    pub fn has_stopped(&self) -> bool {
        self.has_stopped
    }

    #[inline(always)]
    fn at(&self, span: Span) -> Location {
        Location { span, ply: self.ply, variation: self.main.is_none() }
    }
}

impl<O: Observer, const STANDARD: bool> Visitor for ActiveLine<'_, O, STANDARD> {
    #[inline(always)]
    fn number(&mut self, number: MoveNumber, span: Span) {
        self.observer.number(number, Some(self.now), self.at(span));
    }

    #[inline(always)]
    fn written(&mut self, written: &WrittenMove, span: Span) {
        *self.last_move = span;
        let played = match STANDARD {
            true => written.play_standard(self.now, self.other),
            false => written.play(self.now, self.other),
        };
        let Some(mv) = played else {
            std::hint::cold_path();
            self.has_stopped = true;
            return self.observer.unplayed(*written, Some(self.now), self.at(*self.last_move));
        };
        if let Some(main) = &mut self.main {
            main.record(HalfMove { mv, offset: self.last_move.start }, self.other);
        }
        let at = self.at(*self.last_move);
        self.observer.played(&Played { written, mv, before: self.now, after: self.other }, at);
        std::mem::swap(&mut self.now, &mut self.other);
        self.ply += 1;
    }

    #[inline(always)]
    fn event(&mut self, event: Event, span: Span) {
        self.observer.event(event, self.at(span));
    }
}
