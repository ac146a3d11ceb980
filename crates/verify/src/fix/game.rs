//! Fixes one game: its moves, then its result, its numbers and its notation.

use plycheck_chess::Outcome;
use plycheck_pgn::check::{Report, Status, Verifier};
use plycheck_pgn::finding::{Code, Finding, Suggestion};
use plycheck_pgn::grammar::{Locator, Place, line_breaks};
use plycheck_pgn::internal::{FindingExt, SuggestionExt};
use plycheck_pgn::repair::{self, Break, renumbering, spliced};

use super::change::{Change, FixStatus, GameFix, TextEdit};
use super::options::Fix;
use super::{notation, results};

/// How many broken lines of one game are repaired. Each takes a search of its own.
const MOST_LINES: usize = 32;
/// The game is checked again after each, so a huge one gets fewer.
const MOST_BYTES_RECHECKED: usize = 2 << 20;

/// Picks one of the suggestions of a game's remaining error, given the game as it stands and the verifier
/// that has checked it.
pub(super) type Ask<'a> = dyn FnMut(&[u8], &Verifier, &GameFix) -> Option<usize> + 'a;

/// One game being fixed.
pub(super) struct GameFixer<'a> {
    fix: &'a Fix,
    /// Its report is always on `text`.
    verifier: &'a mut Verifier,
    text: Vec<u8>,
    changes: Vec<(u64, Change)>,
    /// Whether a move was put in or taken out.
    has_shifted: bool,
    /// Whether the user chose a repair.
    was_asked: bool,
}

/// Whether a game has a finding that `fix` acts on.
pub(super) fn has_work(fix: &Fix, report: &Report) -> bool {
    let is_unscored = report.result == Outcome::Unknown
        && report.ending.is_some()
        && report.final_position.is_some_and(|end| !end.has_legal_move());
    report.status == Status::Invalid
        || (fix.results && is_unscored)
        || report.findings.iter().any(|finding| match finding.code {
            Code::WrongMoveNumber | Code::WrongMark | Code::NonstandardNotation => true,
            Code::ResultMismatch | Code::MissingResult => fix.results,
            _ => false,
        })
}

/// Leaves a broken game as it is. `open` is the break that no certain repair was found for.
pub(super) fn given_up(text: &[u8], report: &Report, open: Option<Break>) -> GameFix {
    let is_open =
        |error: &&Finding| open.as_ref().is_some_and(|open| open.span.start == error.span().start);
    let mut error_left = report.errors().find(is_open).or(report.errors().next()).cloned();
    if let (Some(error_left), Some(open)) = (&mut error_left, open) {
        error_left.suggestions = open.suggestions;
    }
    let error_left = error_left.map(|finding| with_line(text, finding));
    GameFix { error_left, doubt: doubt(text, report), ..GameFix::untouched(FixStatus::Broken) }
}

fn doubt(text: &[u8], report: &Report) -> Option<(u64, Finding)> {
    let is_doubt =
        |finding: &&Finding| matches!(finding.code, Code::MissingMoves | Code::IllegalMoveStood);
    report.findings.iter().find(is_doubt).map(|finding| with_line(text, finding.clone()))
}

fn with_line(text: &[u8], finding: Finding) -> (u64, Finding) {
    (line_breaks(&text[..text.len().min(finding.span().start as usize)]), finding)
}

impl<'a> GameFixer<'a> {
    /// For the game `text`, which `verifier` has checked last.
    pub fn new(fix: &'a Fix, verifier: &'a mut Verifier, text: &[u8]) -> GameFixer<'a> {
        let (text, changes) = (text.to_vec(), Vec::new());
        GameFixer { fix, verifier, text, changes, has_shifted: false, was_asked: false }
    }

    /// If an error would be left, the game stays as it is, unless the user chose a repair in it.
    pub fn fix(mut self, ask: &mut Ask<'_>) -> GameFix {
        let was_broken = self.verifier.report.status == Status::Invalid;
        let open = self.repair_moves(ask);
        if self.fix.results {
            let edits = results::corrections(&self.text, self.verifier);
            self.apply(edits);
        }
        if self.verifier.report.status == Status::Invalid {
            let mut game_fix = given_up(&self.text, &self.verifier.report, open);
            if self.was_asked {
                (game_fix.text, game_fix.changes) = (Some(self.text), self.changes);
            }
            return game_fix;
        }
        self.renumber();
        let report = &self.verifier.report;
        if report.has(Code::WrongMark) || report.has(Code::NonstandardNotation) {
            let edits = notation::respellings(&self.text, self.verifier);
            self.apply(edits);
        }
        let doubt = doubt(&self.text, &self.verifier.report);
        if self.changes.is_empty() {
            return GameFix { doubt, ..GameFix::untouched(FixStatus::Sound) };
        }
        self.changes.sort_by_key(|&(line, _)| line);
        let status = if was_broken { FixStatus::Repaired } else { FixStatus::Tidied };
        GameFix { status, changes: self.changes, error_left: None, doubt, text: Some(self.text) }
    }

    /// Repairs one broken line after another, and returns the first that stays broken.
    fn repair_moves(&mut self, ask: &mut Ask<'_>) -> Option<Break> {
        for _ in 0..MOST_LINES.min(MOST_BYTES_RECHECKED / self.text.len().max(1)) {
            self.verifier.report.findings.iter().find(|finding| repair::stops_line(finding))?;
            let found =
                repair::first_break(&self.text, &mut self.verifier.parser, self.verifier.options)?;
            let choice = match found.suggestions.len() {
                0 => None,
                _ if found.is_certain => Some(0),
                _ => {
                    let stuck = given_up(&self.text, &self.verifier.report, Some(found.clone()));
                    ask(&self.text, self.verifier, &stuck).inspect(|_| self.was_asked = true)
                }
            };
            let Some(chosen) = choice.and_then(|choice| found.suggestions.get(choice)) else {
                return Some(found);
            };
            self.has_shifted |= repair::shifts_moves(chosen);
            self.apply(repair::links(chosen).map(edit).collect());
        }
        None
    }

    /// A gap in the numbers is the only trace of lost moves, so it stays unless the user says so.
    fn renumber(&mut self) {
        let report = &self.verifier.report;
        let is_out_of_step = self.has_shifted || report.has(Code::WrongMoveNumber);
        if !is_out_of_step || (report.has(Code::MissingMoves) && !self.fix.closes_gaps) {
            return;
        }
        let splices = renumbering(&self.text, &mut self.verifier.parser);
        if !splices.is_empty() {
            self.apply(vec![TextEdit { change: Change::Renumbering(splices.len()), splices }]);
        }
    }

    /// Makes the edits, which are in the order of the text, and checks the game again. They
    /// are dropped if the grammar would then see the game end elsewhere or a sound game break.
    fn apply(&mut self, edits: Vec<TextEdit>) {
        if edits.is_empty() {
            return;
        }
        let mut locator = Locator::new(&self.text, Place::START, self.verifier.options.encoding);
        let (mut splices, mut changes) = (Vec::new(), Vec::new());
        for edit in edits {
            let start = edit.splices.first().map_or(0, |splice| splice.span.start);
            changes.push((locator.place(start as usize).line - 1, edit.change));
            splices.extend(edit.splices);
        }
        let (text, before) = (spliced(&self.text, &splices), self.verifier.report.status);
        let length = self.verifier.game(&text, &mut ());
        let broke = before == Status::Valid && self.verifier.report.status != Status::Valid;
        if broke || length < text.trim_ascii_end().len() {
            self.verifier.game(&self.text, &mut ());
        } else {
            self.text = text;
            self.changes.append(&mut changes);
        }
    }
}

fn edit(link: &Suggestion) -> TextEdit {
    let splices = link.edit().splices.clone();
    TextEdit { change: Change::Repair(Box::new(link.clone())), splices }
}
