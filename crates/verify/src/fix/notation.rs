//! Rewrites in strict PGN what was understood but written otherwise.

use plycheck_chess::notation::written::written;
use plycheck_chess::notation::{Language, WrittenMove};
use plycheck_pgn::check::Verifier;
use plycheck_pgn::finding::Span;
use plycheck_pgn::grammar::{Decoder, Event, Forfeit, NonstandardForm, printable};
use plycheck_pgn::repair::{Speller, Splice};
use plycheck_pgn::replay::{Location, Observer, Played};

use super::change::{Change, TextEdit};

/// The changes that make the moves, marks and signs of a game strict. Piece letters stay in the
/// game's language.
pub(super) fn respellings(text: &[u8], verifier: &mut Verifier) -> Vec<TextEdit> {
    let options = verifier.options;
    let mut checker = NotationChecker {
        decoder: Decoder::new(text, options.encoding),
        speller: Speller::new(text, options),
        language: options.language,
        edits: Vec::new(),
    };
    verifier.game(text, &mut checker);
    checker.edits
}

struct NotationChecker<'a> {
    decoder: Decoder<'a>,
    speller: Speller,
    language: Language,
    edits: Vec<TextEdit>,
}

impl NotationChecker<'_> {
    fn shown(&self, span: Span) -> String {
        printable(&self.decoder.span(span)).into_owned()
    }

    fn change(&mut self, change: Change, span: Span, with: impl Into<Vec<u8>>) {
        let splices = vec![Splice::replace(span, with)];
        self.edits.push(TextEdit { change, splices });
    }

    /// In another language only the marks and the disambiguator can be wrong.
    fn says_the_same(&self, old: WrittenMove, strict: &[u8]) -> bool {
        let meaning = |mv: WrittenMove| {
            (mv.shape, mv.check, mv.has_capture_mark(), mv.from_file, mv.from_rank)
        };
        self.language != Language::English
            && written(self.language, strict).is_ok_and(|(_, new)| meaning(new) == meaning(old))
    }
}

impl Observer for NotationChecker<'_> {
    fn played(&mut self, played: &Played<'_>, at: Location) {
        let san = played.before.san(played.mv);
        let strict = self.speller.spell(&san);
        if !played.mv.is_null()
            && strict != at.span.of(self.decoder.text)
            && !self.says_the_same(*played.written, &strict)
        {
            let (position, old) = (*played.before, self.shown(at.span));
            self.change(Change::Spelling { position, old, new: san }, at.span, strict);
        }
    }

    fn event(&mut self, event: Event, at: Location) {
        let strict = match event {
            Event::Nonstandard(NonstandardForm::Symbol(nag)) => format!("${nag}"),
            // Strict PGN would turn a forfeit into a game that was played.
            Event::Nonstandard(NonstandardForm::Marker(_))
                if Forfeit::parse(at.span.of(self.decoder.text)).is_some() =>
            {
                return;
            }
            Event::Nonstandard(NonstandardForm::Marker(outcome)) => outcome.to_string(),
            Event::Nonstandard(NonstandardForm::Filler) => {
                return self.change(Change::Filler(self.shown(at.span)), at.span, "");
            }
            // A draw offer or a side line's result: a filler that the grammar keeps as a comment.
            Event::Comment => {
                let is_this = |last: &mut TextEdit| last.splices[0].span == at.span;
                if self.edits.pop_if(is_this).is_some() {
                    let comment = [b"{", at.span.of(self.decoder.text), b"}"].concat();
                    self.change(Change::Aside(self.shown(at.span)), at.span, comment);
                }
                return;
            }
            _ => return,
        };
        self.change(
            Change::Sign { old: self.shown(at.span), new: strict.clone() },
            at.span,
            strict,
        );
    }
}
