//! Suggestions for the games of variants: one move replaced, put in or taken out.
//!
//! The search for standard chess knows how its pieces travel and how people play it. This one knows
//! only what is legal, so it ranks by how far the line then replays, and no repair of its is certain.

use std::cmp::Reverse;

use plycheck_chess::notation::{WrittenMove, count, move_label};
use plycheck_chess::{Move, Position};

use super::spelling::Speller;
use crate::finding::{Action, Span, Splice, SuggestedEdit, Suggestion};
use crate::grammar::{Event, MoveSource, Parser, SyntaxError, Tag, printable, quote};
use crate::options::Options;
use crate::replay::{Line, Location, Observer, Played, Replay, Start};
use crate::report::Report;

/// How many half-moves before the refused one the slip may lie.
const LOOK_BACK: usize = 24;
/// How many half-moves after it are taken as evidence.
const LOOK_AHEAD: usize = 200;
/// An edit that the next half-moves confirm may be any move; another must be spelled much alike.
const CONFIRMING_PLIES: usize = 4;
/// A longer game is not searched.
const MOST_BYTES: usize = 1 << 20;
const MOST_LINES: usize = 20;
const MOST_SUGGESTIONS: usize = 5;

/// Fills in the suggestions of the refused moves in `report`, which is about a variant's game.
pub(super) fn suggest(
    text: &[u8],
    source: impl MoveSource,
    parser: &mut Parser,
    options: Options,
    report: &mut Report,
) {
    for (span, suggestions) in breaks(text, &report.tags, source, parser, options) {
        let mut here = report.findings.iter_mut().filter(|it| it.span.start == span.start);
        if let Some(finding) = here.find(|it| it.is_error() && it.move_text.is_some()) {
            finding.suggestions = suggestions;
        }
    }
}

/// The first word that stops a line of the game `text`, and its repairs, if it is a variant's game.
pub(super) fn first_break(
    text: &[u8],
    parser: &mut Parser,
    options: Options,
) -> Option<(Span, Vec<Suggestion>)> {
    let mut tags = Vec::new();
    let head = parser.head(text, &mut tags);
    breaks(text, &tags, head, parser, options).into_iter().next()
}

/// For each broken line: the word that stops it, and its repairs, best first.
fn breaks(
    text: &[u8],
    tags: &[Tag],
    source: impl MoveSource,
    parser: &mut Parser,
    options: Options,
) -> Vec<(Span, Vec<Suggestion>)> {
    let start = Start::of(text, tags);
    let Some(start) = start.position().filter(|it| it.is_variant() && text.len() <= MOST_BYTES)
    else {
        return Vec::new();
    };
    let (mut lines, mut main_line) = (LineCollector::default(), Line::default());
    lines.current.reached = Some(*start);
    let mut nobody = ();
    let mut replay = Replay::new(Some(start), &mut main_line, (&mut lines, &mut nobody));
    source.show(parser, text, &mut replay);
    replay.finish();
    let LineCollector { mut broken, current, outer } = lines;
    broken.extend(outer.into_iter().chain([current]).filter(|line| line.failure.is_some()));
    broken.sort_by_key(|line| line.failure.map(|failure| line.words[failure].span));
    let speller = Speller::new(text, options);
    let repair = |line: &WrittenLine| {
        let (failure, search) =
            (line.failure?, LineSearch { line, text, options, speller: &speller });
        Some((line.words[failure].span, search.suggestions(failure)))
    };
    broken.iter().take(MOST_LINES).filter_map(repair).collect()
}

/// What stands in the place of one move.
struct Word {
    /// `None` if it cannot be read.
    written: Option<WrittenMove>,
    span: Span,
    /// Where the glyphs that follow it end.
    end: u32,
    ply: u32,
}

#[derive(Default)]
struct WrittenLine {
    words: Vec<Word>,
    /// The position before each word, as far as the line was played.
    positions: Vec<Position>,
    /// The position after the last move that was played.
    reached: Option<Position>,
    /// The word that stops it.
    failure: Option<usize>,
}

#[derive(Default)]
struct LineCollector {
    current: WrittenLine,
    outer: Vec<WrittenLine>,
    broken: Vec<WrittenLine>,
}

impl WrittenLine {
    fn push(&mut self, written: Option<WrittenMove>, before: Option<Position>, at: Location) {
        self.words.push(Word { written, span: at.span, end: at.span.end, ply: at.ply });
        self.positions.extend(before);
    }

    /// `before` is `None` if the line has stopped already.
    fn push_unplayed(
        &mut self,
        written: Option<WrittenMove>,
        before: Option<Position>,
        at: Location,
    ) {
        let before = before.filter(|_| self.failure.is_none());
        self.failure = self.failure.or(before.map(|_| self.words.len()));
        self.push(written, before, at);
    }
}

impl Observer for LineCollector {
    fn played(&mut self, played: &Played<'_>, at: Location) {
        self.current.push(Some(*played.written), Some(*played.before), at);
        self.current.reached = Some(*played.after);
    }

    fn unplayed(&mut self, written: WrittenMove, position: Option<&Position>, at: Location) {
        self.current.push_unplayed(Some(written), position.copied(), at);
    }

    fn event(&mut self, event: Event, at: Location) {
        match event {
            Event::Error(SyntaxError::Unreadable) => {
                self.current.push_unplayed(None, self.current.reached, at);
            }
            Event::Nag(_) => {
                let last = self.current.words.last_mut().filter(|it| at.span.start <= it.end + 1);
                last.into_iter().for_each(|word| word.end = at.span.end);
            }
            Event::Open => {
                let WrittenLine { words, positions, .. } = &self.current;
                let reached = positions.get(words.len().wrapping_sub(1)).copied();
                let side = WrittenLine { reached, ..WrittenLine::default() };
                self.outer.push(std::mem::replace(&mut self.current, side));
            }
            Event::Close => {
                let closed =
                    std::mem::replace(&mut self.current, self.outer.pop().unwrap_or_default());
                self.broken.extend(Some(closed).filter(|line| line.failure.is_some()));
            }
            _ => {}
        }
    }
}

/// One edit, and how it fares.
#[derive(Clone, Copy)]
struct Trial {
    word: usize,
    action: Action,
    mv: Option<Move>,
    /// The first word that does not replay after it.
    stop: usize,
    /// How unlike the written text it is.
    cost: usize,
}

struct LineSearch<'a> {
    line: &'a WrittenLine,
    text: &'a [u8],
    options: Options,
    speller: &'a Speller,
}

impl LineSearch<'_> {
    fn suggestions(&self, failure: usize) -> Vec<Suggestion> {
        let end = self.line.words.len().min(failure + LOOK_AHEAD);
        let mut trials = Vec::new();
        for word in failure.saturating_sub(LOOK_BACK)..=failure {
            let before = &self.line.positions[word];
            let mut attempt = |action, mv: Option<Move>| {
                let rest = word + usize::from(action != Action::Insert);
                let stop = self.stop(mv.map_or(*before, |mv| before.after(mv)), rest, end);
                if stop > failure {
                    let cost = self.cost(word, action, mv) + usize::from(word != failure);
                    trials.push(Trial { word, action, mv, stop, cost });
                }
            };
            attempt(Action::Delete, None);
            for mv in before.legal_moves() {
                attempt(Action::Replace, Some(mv));
                attempt(Action::Insert, Some(mv));
            }
        }
        // Where the rules leave a few moves, as when a capture is compulsory, any may be meant.
        let is_forced = self.line.positions[failure].legal_moves().len() <= MOST_SUGGESTIONS;
        let is_among_few =
            |it: &Trial| is_forced && (it.word, it.action) == (failure, Action::Replace);
        trials.iter_mut().filter(|it| is_among_few(it)).for_each(|it| it.cost = it.cost.min(2));
        trials.retain(|trial| trial.cost <= 2 || trial.stop > failure + CONFIRMING_PLIES);
        trials.sort_by_key(|trial| (Reverse(trial.stop), trial.cost, Reverse(trial.word)));
        let furthest = trials.first().map(|best| best.stop);
        let best = trials.iter().take_while(|trial| Some(trial.stop) == furthest);
        best.take(MOST_SUGGESTIONS).map(|trial| self.suggestion(trial, failure)).collect()
    }

    /// The first word from `from` on that cannot be played from `position`, or else `end`.
    fn stop(&self, mut position: Position, from: usize, end: usize) -> usize {
        let is_refused = |&word: &usize| {
            let played = self.line.words[word].written.and_then(|it| it.resolve(&position));
            played.map(|(_, after)| position = after).is_none()
        };
        (from..end).find(is_refused).unwrap_or(end)
    }

    fn cost(&self, word: usize, action: Action, mv: Option<Move>) -> usize {
        let (Action::Replace, Some(mv)) = (action, mv) else { return 3 };
        let bare = |text: &[u8]| text.iter().copied().filter(|it| !b"+#!?x".contains(it)).collect();
        let meant: Vec<u8> = bare(&self.speller.spell(&self.line.positions[word].san(mv)));
        let written: Vec<u8> = bare(self.line.words[word].span.of(self.text));
        // What is left of the longer one, between what they start and end with alike.
        let start = meant.iter().zip(&written).take_while(|(a, b)| a == b).count();
        let ends = meant[start..].iter().rev().zip(written[start..].iter().rev());
        meant.len().max(written.len()) - start - ends.take_while(|(a, b)| a == b).count()
    }

    fn suggestion(&self, trial: &Trial, failure: usize) -> Suggestion {
        let (Trial { action, mv, .. }, word) = (*trial, &self.line.words[trial.word]);
        let position = self.line.positions[trial.word];
        let written =
            printable(&quote(word.span.of(self.text), self.options.encoding)).into_owned();
        let san = mv.map_or_else(|| written.clone(), |mv| position.san(mv));
        let label = move_label(&position, &san);
        let question = match action {
            Action::Insert => format!("is {label} missing?"),
            Action::Delete => format!("should {label} go?"),
            Action::Replace if trial.word == failure => format!("did you mean {label}?"),
            Action::Replace => format!("did you mean {label} instead of {written}?"),
        };
        let others = trial.stop - trial.word - usize::from(action != Action::Insert);
        let evidence = match (others, trial.stop == self.line.words.len()) {
            (0, _) => "No later move can confirm it".to_owned(),
            (1, true) => "The other half-move then replays".to_owned(),
            (1, false) => "The next half-move then replays".to_owned(),
            (_, true) => format!("The other {} then replay", count(others, "half-move")),
            (_, false) => format!("The next {} then replay", count(others, "half-move")),
        };
        let edit = SuggestedEdit { span: word.span, written, position, mv, splices: Vec::new() };
        let message = format!("{question} {evidence}");
        let mut suggestion = Suggestion { ply: word.ply, action, san, then: None, message, edit };
        let remark = format!("{{{}}}", super::proposal::remark(&suggestion));
        let (spelled, remark) = (self.speller.spell(&suggestion.san), remark.as_bytes());
        suggestion.edit.splices = match action {
            Action::Replace => {
                let remark = Splice::insert(word.end, [b" ", remark].concat());
                vec![Splice::replace(word.span, spelled), remark]
            }
            Action::Insert => {
                vec![Splice::insert(word.span.start, [&spelled[..], b" ", remark, b" "].concat())]
            }
            Action::Delete => vec![Splice::replace(Span { end: word.end, ..word.span }, remark)],
        };
        suggestion
    }
}
