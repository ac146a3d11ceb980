//! Marks and spellings that are understood but wrong or not strict. Each is reported once a game.

use super::moves::MoveChecks;
use crate::finding::FindingExt;
use crate::finding::{Code, Finding, Span};
use crate::grammar::NonstandardForm;
use crate::replay::Location;
use plycheck_chess::notation::typography::skip_spaces;
use plycheck_chess::notation::{CheckMark, Language, Shape, WrittenMove, move_label};
use plycheck_chess::{Ending, Move, Position, Role};

impl MoveChecks<'_> {
    /// Looks closer at a move that is not the plainest SAN for what it did.
    #[cold]
    #[inline(never)]
    pub(super) fn check_spelling(
        &mut self,
        written: &WrittenMove,
        mv: Move,
        [before, after]: [&Position; 2],
        span: Span,
        ply: u32,
        variation: bool,
    ) {
        let at = Location { span, ply, variation };
        if mv.is_null() {
            return self.null_move(before, at);
        }
        if written.is_descriptive() {
            self.check_semicolon(after, at);
        }
        if let Some(fault) = mark_fault(written, mv, after)
            && self.is_first(Code::WrongMark)
        {
            self.respell(Code::WrongMark, fault, before, &before.san(mv), at);
        }
        let king_castles = written.shape == Shape::Piece && mv.is_castling();
        let needless_hint = written.shape == Shape::Piece
            && mv.role() != Role::Pawn
            && before.disambiguator(mv) != (written.from_file, written.from_rank);
        // Whoever names a language knows that its letters are not the standard's.
        let is_english = self.options.language == Language::English;
        let respelled = king_castles || (written.is_nonstandard() && is_english);
        if (respelled || needless_hint) && self.is_first(Code::NonstandardNotation) {
            let fault = if king_castles {
                "is read as castling"
            } else if respelled {
                "is not strict SAN"
            } else {
                "says more than is needed about which piece moves"
            };
            self.respell(Code::NonstandardNotation, fault, before, &before.san(mv), at);
        }
    }

    /// Old books part their moves as in `1. P-K4, P-K4; 2. P-Q4`, which would pass for a comment.
    fn check_semicolon(&mut self, after: &Position, at: Location) {
        let rest = &self.text[at.span.range().end..];
        let start = rest.iter().position(|byte| !b"!?.".contains(byte)).unwrap_or(0);
        let Some(comment) = rest[start..].strip_prefix(b";").map(skip_spaces) else { return };
        let digits = comment.iter().take_while(|byte| byte.is_ascii_digit()).count();
        if comment[..digits] == *after.move_number().to_string().as_bytes()
            && self.is_first(Code::Syntax)
        {
            let span = Span::between(self.text, &rest[start..], &rest[start + 1..]);
            let message = "this ; makes a comment of the moves after it; take each such ; out";
            self.add_at(at, Finding::new(Code::Syntax, span, message));
        }
    }

    /// Only a line's last move can mate, so only there can a `+` stand for a `#`.
    pub(super) fn check_mate_mark(&mut self, before: &Position, after: &Position, at: Location) {
        let text = at.span.of(self.text);
        if after.is_check()
            && text.ends_with(b"+")
            && !text.ends_with(b"++")
            && after.is_checkmate()
        {
            let mv = before.legal_moves().into_iter().find(|&mv| before.after(mv) == *after);
            if let Some(mv) = mv.filter(|_| self.is_first(Code::WrongMark)) {
                self.respell(
                    Code::WrongMark,
                    "is mate, not only check",
                    before,
                    &before.san(mv),
                    at,
                );
            }
        }
    }

    fn respell(&mut self, code: Code, fault: &str, before: &Position, san: &str, at: Location) {
        let text = self.quote(at.span);
        let message = format!("{} {fault}; write {san}", move_label(before, &text));
        self.add_at(at, Finding { move_text: Some(text), ..Finding::new(code, at.span, message) });
    }

    #[cold]
    pub(super) fn nonstandard_form(&mut self, form: NonstandardForm, at: Location) {
        if self.is_first(Code::NonstandardNotation) {
            let text = self.quote(at.span);
            let message = match form {
                NonstandardForm::Symbol(nag) => format!("strict PGN writes `{text}` as ${nag}"),
                NonstandardForm::Marker(outcome) => {
                    format!("strict PGN writes `{text}` as {outcome}")
                }
                NonstandardForm::Filler => format!("strict PGN has no `{text}` here"),
            };
            self.add_at(at, Finding::new(Code::NonstandardNotation, at.span, message));
        }
    }
}

#[inline]
fn mark_fault(written: &WrittenMove, mv: Move, after: &Position) -> Option<&'static str> {
    // Bare coordinates never carry marks.
    let marks_expected = written.shape != Shape::Squares;
    // Programs differ in the sign for a move that ends the game by a variant's own rule.
    let ends_variant = || {
        after
            .mate_or_stalemate()
            .is_some_and(|it| !matches!(it, Ending::Checkmate | Ending::Stalemate))
    };
    match (written.check, after.is_check()) {
        (CheckMark::Check, true) | (CheckMark::None, false) => {}
        _ if after.is_variant() && ends_variant() => {}
        (CheckMark::None, true) if marks_expected => {
            return Some(if after.is_checkmate() {
                "is mate but has no #"
            } else {
                "gives check but has no +"
            });
        }
        (CheckMark::Check, false) => return Some("does not give check"),
        (CheckMark::Mate, _) if !after.is_checkmate() => return Some("is not mate"),
        _ => {}
    }
    match (written.has_capture_mark(), mv.is_capture()) {
        (true, false) => Some("captures nothing"),
        (false, true) if marks_expected && written.shape != Shape::Files => {
            Some("captures but has no x")
        }
        _ => None,
    }
}
