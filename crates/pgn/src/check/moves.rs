//! Watches the replay: refused moves, null moves and move numbers.

use super::Options;
use crate::finding::FindingExt;
use crate::finding::{Code, Finding, Span};
use crate::grammar::{Event, MoveNumber, quote};
use crate::replay::{Location, Numbering, NumbersByPly, Observer, Played, Start};
use plycheck_chess::notation::{WrittenMove, move_label};
use plycheck_chess::{Outcome, Position};

pub(super) struct MoveChecks<'a> {
    pub text: &'a [u8],
    pub options: Options,
    findings: &'a mut Vec<Finding>,
    /// The codes that are reported once a game and have been, as bits.
    reported: u64,
    numbering: Numbering,
    numbers_by_ply: NumbersByPly,
    /// The ply of the last unreadable word, and whether it was in a side line. A line reports one.
    pub last_unreadable: Option<(u32, bool)>,
    pub marker: Option<(Outcome, Span)>,
    /// A bit for each code in the main line, and another for it in variations.
    kinds_added: u128,
    /// An unclosed comment may have swallowed the end of the game.
    pub lost_moves: bool,
}

impl<'a> MoveChecks<'a> {
    #[inline]
    pub fn new(
        text: &'a [u8],
        options: Options,
        findings: &'a mut Vec<Finding>,
        start: &Start,
    ) -> Self {
        let numbering = Numbering::of(start);
        MoveChecks {
            text,
            options,
            findings,
            reported: 0,
            kinds_added: 0,
            numbering,
            numbers_by_ply: numbering.by_ply(start.position(), 0),
            last_unreadable: None,
            marker: None,
            lost_moves: false,
        }
    }

    pub fn quote(&self, span: Span) -> String {
        quote(span.of(self.text), self.options.encoding)
    }

    pub fn add(&mut self, finding: Finding) {
        const MOST_FINDINGS: usize = 10_000;
        // Past the limit, the first of each code is still kept, so the verdict stays right.
        let kind = 1 << (finding.code as u32 + 64 * u32::from(finding.variation));
        if self.findings.len() < MOST_FINDINGS || self.kinds_added & kind == 0 {
            self.findings.push(finding);
        }
        self.kinds_added |= kind;
    }

    pub fn add_at(&mut self, at: Location, finding: Finding) {
        self.add(Finding { variation: at.variation, ..finding.at_ply(at.ply) });
    }

    /// True the first time that it is asked about `code` in a game.
    pub fn is_first(&mut self, code: Code) -> bool {
        let before = self.reported;
        self.reported |= 1 << code as u32;
        before != self.reported
    }

    /// It takes an [`Location`] in parts, which spares the hot loop from storing one.
    #[cold]
    #[inline(never)]
    fn check_number(
        &mut self,
        written: MoveNumber,
        position: &Position,
        span: Span,
        ply: u32,
        variation: bool,
    ) {
        let at = Location { span, ply, variation };
        let expected = self.numbering.due(written, position);
        self.numbers_by_ply = self.numbering.by_ply(Some(position), ply);
        let starts_line = matches!(self.text[..span.start as usize], [.., b'\n' | b'\r']);
        let restarts = written.number == 1 && expected > 1 && starts_line && !variation;
        if restarts && !self.text.starts_with(b"[") {
            // A list of lines would otherwise pass for one game that nobody played.
            if self.is_first(Code::Syntax) {
                let message = "the numbers start again; if a new game starts here, close the one before with its result or *";
                self.add_at(at, Finding::new(Code::Syntax, span, message));
            }
        } else if !written.fits(expected, position.turn()) && self.is_first(Code::WrongMoveNumber) {
            let message = format!(
                "the number says `{}`, but this is {}'s move {expected}",
                self.quote(at.span),
                position.turn()
            );
            self.add_at(at, Finding::new(Code::WrongMoveNumber, at.span, message));
        }
    }

    #[cold]
    pub fn null_move(&mut self, position: &Position, at: Location) {
        if !at.variation {
            let text = self.quote(at.span);
            let message = format!(
                "{} is a null move: {} passes, which the Laws do not allow",
                move_label(position, &text),
                position.turn()
            );
            self.add_at(
                at,
                Finding { move_text: Some(text), ..Finding::new(Code::NullMove, at.span, message) },
            );
        }
    }
}

impl Observer for MoveChecks<'_> {
    #[inline(always)]
    fn number(&mut self, written: MoveNumber, position: Option<&Position>, at: Location) {
        if !self.numbers_by_ply.fits(written, at.ply)
            && let Some(position) = position
        {
            self.check_number(written, position, at.span, at.ply, at.variation);
        }
    }

    #[inline(always)]
    fn played(&mut self, played: &Played<'_>, at: Location) {
        if !played.written.is_plainly(played.mv.is_capture(), played.after.is_check()) {
            self.check_spelling(
                played.written,
                played.mv,
                [played.before, played.after],
                at.span,
                at.ply,
                at.variation,
            );
        }
    }

    #[cold]
    #[inline(never)]
    fn unplayed(&mut self, written: WrittenMove, position: Option<&Position>, at: Location) {
        let Some(position) = position else { return };
        let (error, text) = (written.refusal(position), self.quote(at.span));
        let code = if error.reason().is_some() { Code::IllegalMove } else { Code::AmbiguousMove };
        let finding = Finding::new(code, at.span, error.sentence(&move_label(position, &text)));
        let finding = Finding { move_text: Some(text), reason: error.reason(), ..finding };
        self.add_at(at, finding.showing(position, error.squares()));
    }

    #[inline(always)]
    fn event(&mut self, event: Event, at: Location) {
        match event {
            Event::Comment | Event::Escape | Event::Nag(_) => {}
            Event::Open | Event::Close => {
                self.last_unreadable = self.last_unreadable.filter(|&(_, variation)| !variation)
            }
            Event::Marker(outcome) => self.marker = Some((outcome, at.span)),
            Event::Nonstandard(form) => self.nonstandard_form(form, at),
            Event::Error(fault) => self.syntax_error(fault, at),
        }
    }

    fn line_end(&mut self, before: &Position, after: &Position, at: Location) {
        self.check_mate_mark(before, after, at);
    }
}
