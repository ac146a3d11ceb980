//! `verify`: checks every game of an input, counts what it finds, and lists as much as is wanted.

pub mod fix;
pub mod transcribe;

mod endings;
mod json;
mod summary;

use std::io;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use plycheck_pgn::check::Verifier;
use plycheck_pgn::finding::{Code, Finding, Severity};
use plycheck_pgn::input::{GameText, Walk};
use plycheck_pgn::internal::RecordExt;
use plycheck_pgn::reader::Record;

pub use json::FindingJson;
pub use summary::Summary;

use plycheck_io::{Batch, ChunkResult, GameNumbers, Monitor};
use plycheck_query::{ChunkSelector, SelectedItem, Selection};
use plycheck_tablebase::Tablebases;

/// A run of `verify`.
#[derive(Clone)]
pub struct Verification {
    /// How the findings are handed over.
    pub listing: FindingList,
    /// The least severity that is listed. The rest are still counted.
    pub level: Severity,
    /// Codes that are neither listed nor counted.
    pub ignore: Vec<Code>,
    /// Whether games without a finding are listed too, as JSON or as records.
    pub all_games: bool,
    /// Whether repairs are searched for where a move cannot be played.
    pub suggests: bool,
    /// A further check of each game, after the usual ones.
    pub extra_check: Option<fn(&[u8], &mut Verifier)>,
}

/// Makes a line about a finding in a file.
pub type LineWriter = Arc<dyn Fn(&str, &Finding) -> String + Send + Sync>;

/// The form in which findings are handed over. Text is made on all threads.
#[derive(Clone)]
pub enum FindingList {
    /// They are only counted.
    None,
    /// A line of JSON for each game.
    Json,
    /// A line for each finding.
    Lines(LineWriter),
    /// As data, but only the first findings of each code.
    Records {
        /// How many of each.
        most_per_code: u64,
    },
}

/// A part of the list, in input order.
pub enum Listed<'a> {
    /// Of [`FindingList::Json`] or [`FindingList::Lines`].
    Text(&'a [u8]),
    /// A game of this file, with the findings that are listed.
    Game(&'a str, &'a Record),
    /// A finding of this file that belongs to no game.
    Finding(&'a str, &'a Finding),
}

/// What a worker made of a chunk.
#[derive(Default)]
struct VerifiedChunk {
    summary: Summary,
    text: Vec<u8>,
    /// Offsets in `text` of a 0 in place of a game's number, which only the end of the pipeline knows.
    numbers: Vec<(usize, u64)>,
    entries: Vec<PendingEntry>,
}

enum PendingEntry {
    Game(Box<Record>),
    Finding(Box<Finding>),
}

/// How many more findings of each code may be listed.
struct ListingQuota([u64; Code::ALL.len()]);

impl ListingQuota {
    fn admits(&mut self, finding: &Finding) -> bool {
        let left = &mut self.0[finding.code as usize];
        left.checked_sub(1).inspect(|&fewer| *left = fewer).is_some()
    }
}

impl Default for Verification {
    fn default() -> Verification {
        Verification {
            listing: FindingList::None,
            level: Severity::Note,
            ignore: Vec::new(),
            all_games: false,
            suggests: true,
            extra_check: None,
        }
    }
}

impl Verification {
    /// Checks the selected games, and hands the list to `list`.
    pub fn run(
        &self,
        batch: &Batch,
        selection: &Selection,
        monitor: &mut dyn Monitor,
        list: &mut dyn FnMut(Listed<'_>) -> io::Result<()>,
    ) -> io::Result<Summary> {
        let (most, numbers) = match self.listing {
            FindingList::None => (0, GameNumbers::Unneeded),
            FindingList::Records { most_per_code } => (most_per_code, batch.numbers),
            FindingList::Json | FindingList::Lines(_) => (u64::MAX, batch.numbers),
        };
        let batch = Batch { numbers, ..batch.clone() };
        // The workers hear how much room is left, so that they search no repair that is not listed.
        let left = [most; Code::ALL.len()].map(AtomicU64::new);
        let (mut summary, mut quota) = (Summary::default(), ListingQuota([most; _]));
        let work = |selector: &mut ChunkSelector<'_, '_>| {
            self.check(
                selector,
                &selection.tablebases,
                ListingQuota(left.each_ref().map(|left| left.load(Ordering::Relaxed))),
            )
        };
        selection.run_until(&batch, monitor, work, |done, _| {
            summary.add(&done.output.summary);
            summary.files += u64::from(done.chunk.is_first);
            self.hand_over(done, &mut quota, list)?;
            left.iter().zip(quota.0).for_each(|(left, now)| left.store(now, Ordering::Relaxed));
            Ok::<_, io::Error>(ControlFlow::Continue(()))
        })?;
        Ok(summary)
    }

    fn hand_over(
        &self,
        done: ChunkResult<'_, VerifiedChunk>,
        quota: &mut ListingQuota,
        list: &mut dyn FnMut(Listed<'_>) -> io::Result<()>,
    ) -> io::Result<()> {
        let VerifiedChunk { text, numbers, entries, .. } = done.output;
        let mut written = 0;
        for (at, index) in numbers {
            list(Listed::Text(&text[std::mem::replace(&mut written, at + 1)..at]))?;
            list(Listed::Text((done.games_before + index + 1).to_string().as_bytes()))?;
        }
        list(Listed::Text(&text[written..]))?;
        for entry in entries {
            match entry {
                PendingEntry::Finding(finding) if quota.admits(&finding) => {
                    list(Listed::Finding(done.file, &finding))?
                }
                PendingEntry::Finding(_) => {}
                PendingEntry::Game(mut record) => {
                    record.add_to_number(done.games_before);
                    record.report_mut().findings.retain(|finding| quota.admits(finding));
                    if self.all_games || !record.report().findings.is_empty() {
                        list(Listed::Game(done.file, &record))?
                    }
                }
            }
        }
        Ok(())
    }

    fn check(
        &self,
        selector: &mut ChunkSelector<'_, '_>,
        tablebases: &Tablebases,
        mut quota: ListingQuota,
    ) -> VerifiedChunk {
        let mut chunk = VerifiedChunk::default();
        selector.walk.verifier.words_claims = quota.0[Code::MissedDrawClaim as usize] > 0;
        if matches!(self.listing, FindingList::Json) {
            chunk.text.reserve(selector.walk.chunk.bytes().len() / 4);
        }
        while let Some(item) = selector.next() {
            match item {
                SelectedItem::Match(game, _) => {
                    if !tablebases.is_empty() {
                        endings::check(game.text, selector.walk.verifier, tablebases);
                    }
                    self.on_game(selector.walk, &game, &mut quota, &mut chunk)
                }
                SelectedItem::Passed(_) => {}
                SelectedItem::Finding(finding) => {
                    self.on_finding(selector.walk.file, finding, &mut chunk)
                }
            }
        }
        chunk
    }

    fn on_finding(&self, file: &str, finding: Box<Finding>, chunk: &mut VerifiedChunk) {
        if self.ignore.contains(&finding.code) {
            return;
        }
        chunk.summary.count(&finding);
        match &self.listing {
            _ if finding.severity < self.level => {}
            FindingList::None => {}
            FindingList::Json => json::push_file(&mut chunk.text, file, &finding),
            FindingList::Lines(write) => chunk.text.extend(write(file, &finding).bytes()),
            FindingList::Records { .. } => chunk.entries.push(PendingEntry::Finding(finding)),
        }
    }

    #[inline]
    fn on_game<'a>(
        &self,
        walk: &mut Walk<'a>,
        game: &GameText<'a>,
        quota: &mut ListingQuota,
        chunk: &mut VerifiedChunk,
    ) {
        if let Some(check) = self.extra_check {
            check(game.text, walk.verifier);
        }
        let report = &mut walk.verifier.report;
        if !self.ignore.is_empty() {
            report.findings.retain(|finding| !self.ignore.contains(&finding.code));
        }
        chunk.summary.count_game(report);
        if matches!(self.listing, FindingList::None) {
            return;
        }
        report.findings.retain(|finding| finding.severity >= self.level && quota.admits(finding));
        if self.all_games || !report.findings.is_empty() {
            self.list_game(walk, game, chunk);
        }
    }

    fn list_game<'a>(&self, walk: &mut Walk<'a>, game: &GameText<'a>, chunk: &mut VerifiedChunk) {
        let options = walk.verifier.options;
        if self.suggests {
            plycheck_pgn::repair::suggest(game.text, options, &mut walk.verifier.report);
        }
        let place = walk.locate(game);
        let (text, report) = (&mut chunk.text, &walk.verifier.report);
        match &self.listing {
            FindingList::None => {}
            FindingList::Json => {
                let at = json::push_game(text, walk.file, place.line, &walk.decoder(game), report);
                chunk.numbers.push((at, game.index));
            }
            FindingList::Lines(write) => report
                .findings
                .iter()
                .for_each(|finding| text.extend(write(walk.file, finding).bytes())),
            FindingList::Records { .. } => {
                let record =
                    Record::located(game.index + 1, place, game.text, options, report.clone());
                chunk.entries.push(PendingEntry::Game(Box::new(record)));
            }
        }
    }
}
