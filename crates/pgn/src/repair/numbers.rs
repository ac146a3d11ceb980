//! Puts the move numbers back in step with the moves.

use crate::finding::Span;
use crate::finding::Splice;
use crate::grammar::{Event, MoveNumber, Parser};
use crate::replay::{Line, Location, Numbering, Observer, Played, Replay, Start};
use plycheck_chess::notation::WrittenMove;
use plycheck_chess::{Color, Position};

/// What makes the numbers right, as far as `text` replays. A game without numbers gets none.
pub fn renumbering(text: &[u8], parser: &mut Parser) -> Vec<Splice> {
    let (mut tags, mut line) = (Vec::new(), Line::default());
    let head = parser.head(text, &mut tags);
    let start = Start::of(text, &tags);
    let mut numberer = Numberer {
        numbering: Numbering::of(&start),
        waiting: None,
        follows_move: false,
        is_numbered: false,
        splices: Vec::new(),
    };
    let mut nobody = ();
    let mut replay = Replay::new(start.position(), &mut line, (&mut numberer, &mut nobody));
    parser.movetext(text, head, &mut replay);
    replay.finish();
    numberer.splices
}

struct Numberer {
    numbering: Numbering,
    /// A number whose move has not come yet.
    waiting: Option<(MoveNumber, Span)>,
    /// Whether a move came last, so that Black's reply needs no number.
    follows_move: bool,
    is_numbered: bool,
    splices: Vec<Splice>,
}

impl Numberer {
    fn drop_waiting(&mut self) {
        self.splices.extend(self.waiting.take().map(|(_, span)| Splice::replace(span, "")));
    }
}

impl Observer for Numberer {
    fn number(&mut self, number: MoveNumber, position: Option<&Position>, at: Location) {
        let Some(position) = position else { return };
        self.numbering.due(number, position);
        self.drop_waiting();
        (self.waiting, self.is_numbered) = (Some((number, at.span)), true);
    }

    fn played(&mut self, played: &Played<'_>, at: Location) {
        let (due, side) = (self.numbering.due_at(played.before), played.before.turn());
        let right = MoveNumber { number: due, elided: side == Color::Black };
        let follows_move = std::mem::replace(&mut self.follows_move, true);
        let Some((number, span)) = self.waiting.take() else {
            if side == Color::White && self.is_numbered {
                self.splices.push(Splice::insert(at.span.start, format!("{right} ")));
            }
            return;
        };
        if number != right {
            let is_needless = side == Color::Black && follows_move && !number.elided;
            let with = if is_needless { String::new() } else { right.to_string() };
            self.splices.push(Splice::replace(span, with));
        }
    }

    fn unplayed(&mut self, _: WrittenMove, _: Option<&Position>, _: Location) {
        self.waiting = None;
    }

    fn event(&mut self, event: Event, _: Location) {
        match event {
            Event::Nag(_) | Event::Nonstandard(_) | Event::Escape => return,
            Event::Close | Event::Marker(_) => self.drop_waiting(),
            Event::Open | Event::Error(_) => self.waiting = None,
            Event::Comment => {}
        }
        self.follows_move = false;
    }
}
