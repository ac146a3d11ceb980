//! Mends one game: its moves, then its result, its numbers and its notation.

use plycheck_chess::{Ending, Outcome};
use plycheck_pgn::check::{Report, Status, Verifier};
use plycheck_pgn::finding::{Code, Finding, Suggestion};
use plycheck_pgn::grammar::{Locator, Place, line_breaks};
use plycheck_pgn::repair::{self, Break, renumbering, spliced};

use super::amendment::{Alteration, Amendment, GameFate, Mending};
use super::{Fix, notation, results};

/// How many broken lines of one game are repaired. Each takes a search of its own.
const MOST_LINES: usize = 32;
/// The game is checked again after each, so a huge one gets fewer.
const MOST_BYTES_RECHECKED: usize = 2 << 20;

/// Picks one of the suggestions of a game's obstacle, given the game as it stands and the verifier
/// that has checked it.
pub(super) type Ask<'a> = dyn FnMut(&[u8], &Verifier, &Mending) -> Option<usize> + 'a;

/// One game being mended.
pub(super) struct Mender<'a> {
    fix: &'a Fix,
    /// Its report is always on `text`.
    verifier: &'a mut Verifier,
    text: Vec<u8>,
    amendments: Vec<(u64, Amendment)>,
    /// Whether a move was put in or taken out.
    has_shifted: bool,
    /// Whether the user chose a repair.
    was_asked: bool,
}

/// Whether a game has a finding that `fix` acts on.
pub(super) fn has_work(fix: &Fix, report: &Report) -> bool {
    let is_unscored = report.result == Outcome::Unknown
        && matches!(report.ending, Some(Ending::Checkmate | Ending::Stalemate));
    report.status == Status::Invalid
        || (fix.results && is_unscored)
        || report.findings.iter().any(|finding| match finding.code {
            Code::WrongMoveNumber | Code::WrongMark | Code::NonstandardNotation => true,
            Code::ResultMismatch | Code::MissingResult => fix.results,
            _ => false,
        })
}

/// Leaves a broken game as it is. `open` is the break that no certain repair was found for.
pub(super) fn given_up(text: &[u8], report: &Report, open: Option<Break>) -> Mending {
    let is_open =
        |error: &&Finding| open.as_ref().is_some_and(|open| open.span.start == error.span.start);
    let mut obstacle = report.errors().find(is_open).or(report.errors().next()).cloned();
    if let (Some(obstacle), Some(open)) = (&mut obstacle, open) {
        obstacle.suggestions = open.suggestions;
    }
    let obstacle = obstacle.map(|finding| with_line(text, finding));
    Mending { obstacle, doubt: doubt(text, report), ..Mending::untouched(GameFate::Broken) }
}

fn doubt(text: &[u8], report: &Report) -> Option<(u64, Finding)> {
    let is_doubt =
        |finding: &&Finding| matches!(finding.code, Code::MissingMoves | Code::IllegalMoveStood);
    report.findings.iter().find(is_doubt).map(|finding| with_line(text, finding.clone()))
}

fn with_line(text: &[u8], finding: Finding) -> (u64, Finding) {
    (line_breaks(&text[..text.len().min(finding.span.start as usize)]), finding)
}

impl<'a> Mender<'a> {
    /// For the game `text`, which `verifier` has checked last.
    pub fn new(fix: &'a Fix, verifier: &'a mut Verifier, text: &[u8]) -> Mender<'a> {
        let (text, amendments) = (text.to_vec(), Vec::new());
        Mender { fix, verifier, text, amendments, has_shifted: false, was_asked: false }
    }

    /// If an error would be left, the game stays as it is, unless the user chose a repair in it.
    pub fn mend(mut self, ask: &mut Ask<'_>) -> Mending {
        let was_broken = self.verifier.report.status == Status::Invalid;
        let open = self.repair_moves(ask);
        if self.fix.results {
            let alterations = results::corrections(&self.text, self.verifier);
            self.alter(alterations);
        }
        if self.verifier.report.status == Status::Invalid {
            let mut mending = given_up(&self.text, &self.verifier.report, open);
            if self.was_asked {
                (mending.text, mending.amendments) = (Some(self.text), self.amendments);
            }
            return mending;
        }
        self.renumber();
        let report = &self.verifier.report;
        if report.has(Code::WrongMark) || report.has(Code::NonstandardNotation) {
            let alterations = notation::respellings(&self.text, self.verifier);
            self.alter(alterations);
        }
        let doubt = doubt(&self.text, &self.verifier.report);
        if self.amendments.is_empty() {
            return Mending { doubt, ..Mending::untouched(GameFate::Sound) };
        }
        self.amendments.sort_by_key(|&(line, _)| line);
        let fate = if was_broken { GameFate::Repaired } else { GameFate::Tidied };
        Mending { fate, amendments: self.amendments, obstacle: None, doubt, text: Some(self.text) }
    }

    /// Repairs one broken line after another, and returns the first that stays broken.
    fn repair_moves(&mut self, ask: &mut Ask<'_>) -> Option<Break> {
        for _ in 0..MOST_LINES.min(MOST_BYTES_RECHECKED / self.text.len().max(1)) {
            self.verifier.report.findings.iter().find(|finding| repair::stops_line(finding))?;
            let found = repair::first_break(&self.text, self.verifier)?;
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
            self.alter(repair::links(chosen).map(alteration).collect());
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
        let splices = renumbering(&self.text, self.verifier);
        if !splices.is_empty() {
            self.alter(vec![Alteration {
                amendment: Amendment::Renumbering(splices.len()),
                splices,
            }]);
        }
    }

    /// Makes the alterations, which are in the order of the text, and checks the game again. They
    /// are dropped if the grammar would then see the game end elsewhere or a sound game break.
    fn alter(&mut self, alterations: Vec<Alteration>) {
        if alterations.is_empty() {
            return;
        }
        let mut locator = Locator::new(&self.text, Place::START, self.verifier.options.encoding);
        let (mut splices, mut amendments) = (Vec::new(), Vec::new());
        for alteration in alterations {
            let start = alteration.splices.first().map_or(0, |splice| splice.span.start);
            amendments.push((locator.place(start as usize).line - 1, alteration.amendment));
            splices.extend(alteration.splices);
        }
        let (text, before) = (spliced(&self.text, &splices), self.verifier.report.status);
        let length = self.verifier.game(&text, &mut ());
        let broke = before == Status::Valid && self.verifier.report.status != Status::Valid;
        if broke || length < text.trim_ascii_end().len() {
            self.verifier.game(&self.text, &mut ());
        } else {
            self.text = text;
            self.amendments.append(&mut amendments);
        }
    }
}

fn alteration(link: &Suggestion) -> Alteration {
    let splices = link.edit.splices.clone();
    Alteration { amendment: Amendment::Repair(Box::new(link.clone())), splices }
}
