//! Runs every check on one game after another.

use plycheck_chess::Outcome;

use super::replayed::ReplayedGame;
use super::{claims, moves, result, tags};
use crate::finding::FindingExt;
use crate::finding::{Code, Finding, Span};
use crate::grammar::{Forfeit, MAX_GAME_BYTES, MoveSource, Parser, TagsEnd};
use crate::options::Options;
use crate::replay::{DrawScan, Laws, Line, Observer, Replay, Start};
use crate::report::ReportExt;
use crate::report::{Report, Status};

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
    /// Whether missed claims are put into words, which takes longer than finding them. If not, their
    /// findings have a code, a severity and a place only.
    pub words_claims: bool,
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
            words_claims: true,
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
    pub fn read_tags(&mut self, text: &[u8]) -> TagsEnd {
        self.report.findings.clear();
        self.parser.head(text, &mut self.report.tags)
    }

    /// The length of the game whose tags were just read. It can still be checked afterwards.
    #[inline]
    pub fn pass_over(&mut self, text: &[u8], head: TagsEnd) -> usize {
        self.parser.pass_over(text, head)
    }

    /// Reads the tags of the game at the start of `text`, and returns the game's length.
    pub fn skim(&mut self, text: &[u8]) -> usize {
        let head = self.read_tags(text);
        self.pass_over(text, head)
    }

    /// The rest of [`Verifier::game`], for the game whose tags were just read.
    #[inline]
    pub fn check_moves(
        &mut self,
        text: &[u8],
        head: TagsEnd,
        observer: &mut impl Observer,
    ) -> usize {
        self.check_source(text, head, observer)
    }

    /// Checks the game whose tags are in the report.
    #[inline]
    pub(crate) fn check_source(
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
        let record = ReplayedGame {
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
            let (scan, findings) = (&mut self.scan, &mut report.findings);
            let automatic =
                claims::check(&record, facts.laws, on_board, self.words_claims, scan, findings);
            report.ending = on_board.or(automatic);
        }

        let skipped = matches!(start, Start::OtherVariant(..));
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
