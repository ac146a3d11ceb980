//! A game of PGN as a candidate: first its tags, and its moves only if they matter.

use std::borrow::Cow;
use std::cell::OnceCell;

use plycheck_chess::notation::WrittenMove;
use plycheck_chess::{Move, Position};
use plycheck_pgn::check::{Report, Status, Verifier};
use plycheck_pgn::comment::{CommentReader, without_commands};
use plycheck_pgn::finding::{Code, Span};
use plycheck_pgn::grammar::{Decoder, Event, SyntaxError, TagsEnd, Visitor};
use plycheck_pgn::internal::ReportExt;
use plycheck_pgn::replay::{Line, Location, Observer, Played};
use plycheck_pgn::time_control::TimeControl;

use crate::candidate::{Candidate, GameSummary};
use crate::game_id::GameId;
use crate::matcher::{EarlyVerdict, Hit, Matcher};
use crate::openings::{self, Opening};

/// The game that a [`Verifier`] has read last.
pub struct CheckedGame<'a> {
    number: u64,
    decoder: Decoder<'a>,
    verifier: &'a Verifier,
    game_summary: Option<GameSummary>,
    opening: OnceCell<Option<Opening>>,
}

impl<'a> CheckedGame<'a> {
    /// The game `text`, which `verifier` has just checked. Its summary leaves out whether it has
    /// clocks, evaluations, comments or variations, which takes another pass: see [`GameSummary::of`].
    pub fn new(verifier: &'a mut Verifier, text: &'a [u8], number: u64) -> CheckedGame<'a> {
        let game_summary = GameSummary::brief(verifier, text);
        CheckedGame::with(verifier, text, number, Some(game_summary))
    }

    fn with(
        verifier: &'a Verifier,
        text: &'a [u8],
        number: u64,
        game_summary: Option<GameSummary>,
    ) -> CheckedGame<'a> {
        let decoder = Decoder::new(text, verifier.options.encoding);
        CheckedGame { number, decoder, verifier, game_summary, opening: OnceCell::new() }
    }

    /// What checking it found.
    pub fn report(&self) -> &'a Report {
        &self.verifier.report
    }

    /// Its main line.
    pub fn line(&self) -> &'a Line {
        &self.verifier.line
    }

    /// Its text.
    pub fn decoder(&self) -> &Decoder<'a> {
        &self.decoder
    }
}

impl Candidate for CheckedGame<'_> {
    fn number(&self) -> u64 {
        self.number
    }

    fn tag(&self, name: &str) -> Option<Cow<'_, str>> {
        self.decoder.named(self.report().tags(), name)
    }

    fn game_summary(&self) -> Option<GameSummary> {
        self.game_summary
    }

    fn opening(&self) -> Option<Opening> {
        *self.opening.get_or_init(|| {
            self.report().final_position?;
            openings::in_bulk(&self.line().start, self.line().steps.iter().map(|step| step.mv))
        })
    }

    fn id(&self) -> Option<GameId> {
        let (result, report, line) = (self.game_summary?.result, self.report(), self.line());
        let tags =
            report.tags().iter().map(|tag| (self.decoder.name(tag), self.decoder.value(tag)));
        let start = report.final_position.is_some().then_some(&line.start);
        Some(GameId::new(tags, result, start, line.moves()))
    }
}

impl GameSummary {
    /// All that is known of the game `text`, which `verifier` has just checked.
    pub fn of(verifier: &mut Verifier, text: &[u8]) -> GameSummary {
        let game_summary = GameSummary::reported(&verifier.report);
        if game_summary.findings.contains(Code::LimitExceeded) {
            return game_summary;
        }
        let comments = CommentReader::new(TimeControl::from_tags(text, verifier.report.tags()));
        let mut scan = AnnotationScan { text, game_summary, comments, depth: 0, written: 0 };
        verifier.parser.game(text, &mut scan);
        let plies =
            if game_summary.status == Status::Skipped { scan.written } else { game_summary.plies };
        GameSummary { plies, ..scan.game_summary }
    }

    /// Like [`GameSummary::of`], but it may leave the annotations out, which saves a pass.
    pub fn brief(verifier: &mut Verifier, text: &[u8]) -> GameSummary {
        match verifier.report.status {
            Status::Skipped => GameSummary::of(verifier, text),
            Status::Valid | Status::Invalid => GameSummary::reported(&verifier.report),
        }
    }

    fn reported(report: &Report) -> GameSummary {
        GameSummary {
            result: report.result,
            plies: report.plies,
            status: report.status,
            ending: report.ending,
            findings: report.findings.iter().map(|finding| finding.code).collect(),
            ..GameSummary::default()
        }
    }
}

/// Notes what stands among the moves.
struct AnnotationScan<'a> {
    text: &'a [u8],
    game_summary: GameSummary,
    comments: CommentReader,
    depth: u32,
    /// The main line's moves, and its words that may be moves of another variant, such as `Nc3/H`.
    written: u32,
}

impl Visitor for AnnotationScan<'_> {
    fn written(&mut self, _: &WrittenMove, _: Span) {
        self.written += u32::from(self.depth == 0);
    }

    fn event(&mut self, event: Event, span: Span) {
        match event {
            Event::Open => (self.depth, self.game_summary.variations) = (self.depth + 1, true),
            Event::Close => self.depth = self.depth.saturating_sub(1),
            Event::Error(SyntaxError::Unreadable) => self.written += u32::from(self.depth == 0),
            Event::Comment => self.comment(span.of(self.text)),
            _ => {}
        }
    }
}

impl AnnotationScan<'_> {
    fn comment(&mut self, text: &[u8]) {
        let game_summary = &mut self.game_summary;
        self.comments.begin_half_move(self.written.saturating_sub(1));
        self.comments.read(text);
        let facts = self.comments.facts();
        game_summary.clocks |= facts.clock.is_some();
        game_summary.evals |= facts.evaluation.is_some();
        let bare = text.trim_ascii();
        let is_one_command =
            bare.starts_with(b"[%") && memchr::memchr(b']', bare) == Some(bare.len() - 1);
        if !game_summary.comments && !is_one_command {
            game_summary.comments =
                !without_commands(&String::from_utf8_lossy(text), |_| true).is_empty();
        }
    }
}

/// Hands the main line to a matcher. It stays a move behind the replay, whose newest position is
/// still being stored.
struct LineFeeder<'m, 'q> {
    matcher: &'m mut Matcher<'q>,
    last: Option<Move>,
}

impl LineFeeder<'_, '_> {
    #[inline(always)]
    fn feed(&mut self, position: &Position) {
        self.matcher.take(self.last, position);
    }
}

impl Observer for LineFeeder<'_, '_> {
    #[inline(always)]
    fn played(&mut self, played: &Played<'_>, at: Location) {
        if !at.variation {
            self.feed(played.before);
            self.last = Some(played.mv);
        }
    }
}

/// How far a game was read to put it to a query.
pub(crate) enum MatchOutcome {
    /// The tags settled it, and the moves have not been looked at.
    ByTags(Option<Hit>),
    /// It was checked, and has this length.
    Replayed(Option<Hit>, usize),
}

impl Matcher<'_> {
    /// Puts the game `text` to the query. If it matches, `verifier` holds the report on it.
    pub fn check(&mut self, verifier: &mut Verifier, text: &[u8], number: u64) -> Option<Hit> {
        let head = verifier.read_tags(text);
        match self.try_game(verifier, text, head, number) {
            MatchOutcome::ByTags(hit) => {
                hit.inspect(|_| _ = verifier.check_moves(text, head, &mut ()))
            }
            MatchOutcome::Replayed(hit, _) => hit,
        }
    }

    /// Judges the game at the start of `text`, whose tags `verifier` has just read.
    pub(crate) fn try_game(
        &mut self,
        verifier: &mut Verifier,
        text: &[u8],
        head: TagsEnd,
        number: u64,
    ) -> MatchOutcome {
        // An encoding is guessed from the whole game, as it will be when the game is written.
        let end =
            if text[..head.end].is_ascii() { head.end } else { verifier.pass_over(text, head) };
        match self.judge_early(&CheckedGame::with(verifier, &text[..end], number, None), None) {
            EarlyVerdict::Rejected => return MatchOutcome::ByTags(None),
            EarlyVerdict::Accepted => return MatchOutcome::ByTags(Some(Hit { number, ply: None })),
            EarlyVerdict::NeedsMoves => {}
        }
        let mut feeder = LineFeeder { matcher: self, last: None };
        let length = verifier.check_moves(text, head, &mut feeder);
        if let Some(position) = &verifier.report.final_position {
            feeder.feed(position);
        }
        MatchOutcome::Replayed(self.conclude(verifier, &text[..length], number), length)
    }

    /// Judges a game that was too long to be checked.
    pub(crate) fn try_oversized(
        &mut self,
        verifier: &mut Verifier,
        text: &[u8],
        number: u64,
    ) -> Option<Hit> {
        self.judge_early(&CheckedGame::with(verifier, text, number, None), None);
        self.conclude(verifier, text, number)
    }

    fn conclude(&mut self, verifier: &mut Verifier, text: &[u8], number: u64) -> Option<Hit> {
        if !self.asks_for_annotations {
            return self.decide(&CheckedGame::new(verifier, text, number));
        }
        let game_summary = GameSummary::of(verifier, text);
        self.decide(&CheckedGame::with(verifier, text, number, Some(game_summary)))
    }
}
