//! The checks: each file turns what the replay saw into findings of one kind.

mod claims;
mod clocks;
#[cfg(feature = "cross-check")]
mod cross;
mod moves;
mod notation;
mod result;
mod syntax;
mod tags;

pub use clocks::GameClocks;
#[cfg(feature = "cross-check")]
pub use cross::cross_check;
pub use syntax::likely_cause;

use crate::finding::{Code, Finding, Span};
use crate::grammar::token::skip_word;
use crate::grammar::{Encoding, Forfeit, Head, MAX_GAME_BYTES, Parser, Tag, Visitor};
use crate::replay::{DrawScan, Laws, Line, Observer, Replay, Start};
use plycheck_chess::notation::Language;
use plycheck_chess::{Ending, Outcome, Position};

/// How to read a file.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The language of the piece letters.
    pub language: Language,
    /// The encoding of text that is not valid UTF-8, if it is not to be guessed.
    pub encoding: Option<Encoding>,
}

#[doc(hidden)]
impl Options {
    /// The same options, for text in `encoding`.
    pub fn with_encoding(self, encoding: Option<Encoding>) -> Options {
        Options { encoding, ..self }
    }

    /// For text that this crate has written.
    pub fn utf8() -> Options {
        Options { encoding: Some(Encoding::UTF_8), ..Options::default() }
    }
}

/// The verdict on a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Status {
    /// It has no error finding.
    #[default]
    Valid,
    /// It has an error finding.
    Invalid,
    /// It is of a variant other than standard chess or Chess960, and was not replayed.
    Skipped,
}

impl Status {
    /// `valid`, `invalid` or `skipped`.
    pub fn name(self) -> &'static str {
        ["valid", "invalid", "skipped"][self as usize]
    }
}

/// What checking one game found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The verdict.
    pub status: Status,
    /// The Result tag, else the closing marker.
    pub result: Outcome,
    /// How far the main line replayed, in half-moves.
    pub plies: u32,
    /// Where the main line stands then; `None` if it had no position to start from.
    pub final_position: Option<Position>,
    /// What holds in that position.
    pub ending: Option<Ending>,
    /// The findings, in the order of the text.
    pub findings: Vec<Finding>,
    #[doc(hidden)]
    pub tags: Vec<Tag>,
    /// Whether the main line replayed to its end.
    #[doc(hidden)]
    pub complete: bool,
    /// What its tags or comments say of a game that was not played.
    #[doc(hidden)]
    pub forfeit: Option<Forfeit>,
}

#[doc(hidden)]
impl Report {
    pub fn has(&self, code: Code) -> bool {
        self.findings.iter().any(|finding| finding.code == code)
    }

    pub fn errors(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.is_error())
    }

    /// Adds a finding that was made after the checks.
    pub fn add(&mut self, finding: Finding) {
        if finding.is_error() {
            self.status = Status::Invalid;
        }
        let at = self.findings.partition_point(|earlier| earlier.span.start <= finding.span.start);
        self.findings.insert(at, finding);
    }
}

/// Where the moves of a game come from: its text after a [`Head`], or a tree.
pub(crate) trait MoveSource: Copy {
    /// Shows them to `visitor`, and returns the game's length in `text`.
    fn show(self, parser: &mut Parser, text: &[u8], visitor: &mut impl Visitor) -> usize;
}

impl MoveSource for Head {
    #[inline(always)]
    fn show(self, parser: &mut Parser, text: &[u8], visitor: &mut impl Visitor) -> usize {
        parser.movetext(text, self, visitor)
    }
}

/// Parses, replays and checks one game after another, reusing its buffers.
pub struct Verifier {
    /// How it reads.
    pub options: Options,
    /// The grammar.
    pub parser: Parser,
    /// Of the last game.
    pub report: Report,
    /// The main line of the last game.
    pub line: Line,
    /// The rules that applied to the last game.
    pub laws: Laws,
    scan: DrawScan,
    last_tags: tags::LastTags,
}

impl Verifier {
    /// One that has checked no game yet.
    pub fn new(options: Options) -> Verifier {
        let parser = Parser::new(options.language);
        Verifier {
            options,
            parser,
            report: Report::default(),
            line: Line::default(),
            laws: Laws::on(None),
            scan: DrawScan::default(),
            last_tags: tags::LastTags::default(),
        }
    }

    /// Checks the game at the start of `text`, showing its replay to `observer`, and returns the
    /// game's length.
    #[inline]
    pub fn game(&mut self, text: &[u8], observer: &mut impl Observer) -> usize {
        let head = self.read_tags(text);
        self.check_moves(text, head, observer)
    }

    /// Reads the tags of the game at the start of `text` into the report, and nothing else.
    #[inline]
    pub fn read_tags(&mut self, text: &[u8]) -> Head {
        self.report.findings.clear();
        self.parser.head(text, &mut self.report.tags)
    }

    /// The length of the game whose tags were just read. It can still be checked afterwards.
    #[inline]
    pub fn pass_over(&mut self, text: &[u8], head: Head) -> usize {
        self.parser.pass_over(text, head)
    }

    /// Reads the tags of the game at the start of `text`, and returns the game's length.
    pub fn skim(&mut self, text: &[u8]) -> usize {
        let head = self.read_tags(text);
        self.pass_over(text, head)
    }

    /// The rest of [`Verifier::game`], for the game whose tags were just read.
    #[inline]
    pub fn check_moves(&mut self, text: &[u8], head: Head, observer: &mut impl Observer) -> usize {
        self.judge(text, head, observer)
    }

    /// Checks the game whose tags are in the report.
    #[inline]
    pub(crate) fn judge(
        &mut self,
        text: &[u8],
        moves: impl MoveSource,
        observer: &mut impl Observer,
    ) -> usize {
        let report = &mut self.report;
        report.findings.clear();
        let start = Start::of(text, &report.tags);
        let mut checks = moves::MoveChecks::new(text, self.options, &mut report.findings, &start);
        let facts = tags::check(&report.tags, &start, &mut self.last_tags, &mut checks);
        let mut replay = Replay::new(start.position(), &mut self.line, (&mut checks, observer));
        let length = moves.show(&mut self.parser, text, &mut replay);
        report.complete = replay.finish() && !checks.lost_moves;
        let marker = checks.marker;

        report.result = facts.result.or(marker).map_or(Outcome::Unknown, |(outcome, _)| outcome);
        report.plies = self.line.plies();
        report.final_position = start.position().map(|_| self.line.end);
        report.ending = None;
        report.forfeit = facts.forfeit.or_else(|| Forfeit::parse(marker?.1.of(text)));
        if report.plies < 2 && report.complete && report.forfeit.is_none() {
            report.forfeit = result::named_forfeit(&text[..length], &report.tags, report.result);
        }
        self.laws = facts.laws;
        let record = Replayed {
            text: &text[..length],
            line: &self.line,
            result: report.result,
            result_span: marker
                .or(facts.result)
                .map_or(Span::new(length, length), |(_, span)| span),
            complete: report.complete,
        };
        result::check_marker(&record, facts.result, marker, &mut report.findings);
        if start.position().is_some() {
            let on_board = result::check_board(&record, &mut report.findings);
            let automatic =
                claims::check(&record, facts.laws, on_board, &mut self.scan, &mut report.findings);
            report.ending = on_board.or(automatic);
        }

        let skipped = matches!(start, Start::OtherVariant(_));
        if skipped {
            report.findings.retain(|finding| {
                matches!(finding.code, Code::UnsupportedVariant | Code::LimitExceeded)
            });
        }
        if report.findings.iter().any(crate::repair::needs_diagnosis) {
            let text = &text[..length];
            crate::repair::diagnose(text, moves, &mut self.parser, self.options, report);
        }
        report.findings.sort_by_key(|finding| finding.span.start);
        report.status = match report.findings.iter().any(Finding::is_error) {
            true => Status::Invalid,
            false if skipped => Status::Skipped,
            false => Status::Valid,
        };
        length
    }

    /// Refuses the game whose first part is `text`.
    pub fn oversized(&mut self, text: &[u8]) {
        self.report = Report::default();
        self.line = Line::default();
        self.parser.head(text, &mut self.report.tags);
        let message =
            format!("the game is longer than {} MiB and is not checked", MAX_GAME_BYTES >> 20);
        self.report.add(Finding::new(Code::LimitExceeded, Span::default(), message));
    }
}

/// A game after its replay.
struct Replayed<'a> {
    text: &'a [u8],
    line: &'a Line,
    result: Outcome,
    result_span: Span,
    complete: bool,
}

impl Replayed<'_> {
    /// Where the move from `ply` is written; after the last move, where the result is.
    fn span_at(&self, ply: u32) -> Span {
        self.line.steps.get(ply as usize).map_or(self.result_span, |step| {
            let rest = &self.text[step.offset as usize..];
            Span::between(self.text, rest, skip_word(rest))
        })
    }
}
