//! What `export` leaves out and changes, for a program that takes the games as data instead of files.
//!
//! Such games cannot be held back until their copies are known, so those are found in a pass before.

use std::path::PathBuf;
use std::sync::Arc;

use plycheck_chess::Position;
use plycheck_io::{Batch, FileFinding, GameNumbers, InputFindings, Monitor, SpoolError};
use plycheck_pgn::check::Status;
use plycheck_pgn::game::Game;
use plycheck_pgn::input::{GameText, Walk};
use plycheck_pgn::internal::RecordExt;
use plycheck_pgn::reader::Record;
use plycheck_pgn::write::FlatGame;
use plycheck_query::dedupe::{Dedupe, Identity};
use plycheck_query::{ChunkSelector, GameSummary, Hit, SelectedItem, Selection};

use crate::drawing::DrawnGame;
use crate::edits::Edits;

/// Which of the selected games stay, and how they are changed. By default all stay as they are.
#[derive(Clone, Debug, Default)]
pub struct Cleaning {
    /// Whether games with errors, and games of unknown variants, are left out.
    pub valid_only: bool,
    /// The numbers of games that are left out, in rising order, as [`find_duplicates`] gives them. They
    /// need a batch with [`GameNumbers::OnWorkers`].
    pub duplicates: Arc<[u64]>,
    /// What is done to each game.
    pub edits: Edits,
}

impl Cleaning {
    /// Whether it changes games.
    pub fn has_edits(&self) -> bool {
        self.edits != Edits::default()
    }

    /// Whether the last match of `selector` stays. If an error keeps it from reaching the ply that it
    /// is to start from, that goes to `findings`.
    pub fn keeps<'w>(
        &self,
        selector: &mut ChunkSelector<'_, 'w>,
        text: &GameText<'w>,
        hit: Hit,
        findings: &mut InputFindings,
    ) -> bool {
        let walk = &mut *selector.walk;
        let is_valid = walk.verifier.report.status == Status::Valid;
        if is_valid || !self.valid_only {
            if self.edits.cut.fits(walk.verifier.report.plies, hit.ply) {
                return self.duplicates.binary_search(&hit.number).is_err();
            } else if !is_valid {
                walk.locate(text);
                let error = walk.verifier.report.errors().next();
                findings.doubts.extend(error.map(|error| FileFinding::new(walk.file, error)));
            }
        }
        selector.decline();
        false
    }

    /// What a game becomes: one game, or one for each variation.
    pub fn edited(&self, record: &Record, hit: Hit) -> Vec<Game> {
        let mut games = Vec::new();
        self.edits.apply(DrawnGame::of("", record), hit.ply, |part| games.push(part.game));
        games
    }
}

/// The game that `walk` has just checked, numbered within its chunk and without suggestions.
pub fn walk_record<'w>(walk: &mut Walk<'w>, text: &GameText<'w>) -> Record {
    let place = walk.locate(text);
    let (options, report) = (walk.verifier.options, walk.verifier.report.clone());
    Record::located(text.index + 1, place, text.text, options, report)
}

/// The numbers of those games that `cleaning` keeps of which another, or one in `masters`, is a fuller
/// copy. A shard's copies are sought in the whole input, so that the shards together have each game once.
///
/// # Errors
/// If there is no room for a temporary file.
pub fn find_duplicates(
    batch: &Batch,
    selection: &Selection,
    cleaning: &Cleaning,
    masters: &[PathBuf],
    monitor: &mut dyn Monitor,
) -> Result<Vec<u64>, SpoolError> {
    let whole = Batch { shard: None, numbers: GameNumbers::OnWorkers, ..batch.clone() };
    let (mut dedupe, mut numbers) = (Dedupe::new(None)?, Vec::new());
    Selection::default().run(
        &Batch { paths: masters.to_vec(), ..whole.clone() },
        monitor,
        |selector| identities(selector, &Cleaning::default()),
        |done, monitor| {
            done.output.1.refuse(monitor);
            done.output.0.iter().try_for_each(|(_, _, identity)| {
                dedupe.add(identity, Dedupe::MASTER).map(|()| numbers.push(None))
            })
        },
    )?;
    let limit = selection.limit.filter(|_| batch.shard.is_none());
    // The pass that takes the games tells of the same input again.
    Selection { limit, ..selection.clone() }.run(
        &whole,
        &mut ProgressOnly(monitor),
        |selector| identities(selector, cleaning),
        |done, _| {
            numbers.extend(done.output.0.iter().map(|&(number, ..)| Some(number)));
            done.output.0.iter().try_for_each(|(_, size, identity)| dedupe.add(identity, *size))
        },
    )?;
    let judged = numbers.into_iter().zip(dedupe.duplicates()?);
    Ok(judged.filter_map(|(number, is_copy)| number.filter(|_| is_copy)).collect())
}

struct ProgressOnly<'a>(&'a mut dyn Monitor);

impl Monitor for ProgressOnly<'_> {
    fn progress(&mut self, read: u64, total: Option<u64>, games: u64) {
        self.0.progress(read, total, games);
    }

    fn notice(&mut self, _: plycheck_io::Notice) {}
}

/// The number, the size and the identity of each game that stays.
fn identities(
    selector: &mut ChunkSelector<'_, '_>,
    cleaning: &Cleaning,
) -> (Vec<(u64, usize, Identity)>, InputFindings) {
    let (mut games, mut findings) = (Vec::new(), InputFindings::default());
    while let Some(item) = selector.next() {
        match item {
            SelectedItem::Match(text, hit) => {
                if cleaning.keeps(selector, &text, hit, &mut findings) {
                    let walk = &mut *selector.walk;
                    let identity = Identity::of(&walk.decoder(&text), walk.verifier);
                    games.push((hit.number, text.text.len(), identity));
                }
            }
            SelectedItem::Passed(_) => {}
            SelectedItem::Finding(finding) => findings.add(selector.walk.file, &finding),
        }
    }
    (games, findings)
}

/// The summary of a game that may have been cut since it was checked.
pub(crate) fn summary_after_edits(
    checked: GameSummary,
    checked_end: Option<&Position>,
    edited: &FlatGame,
) -> GameSummary {
    let Some(end) = edited.end() else { return checked };
    GameSummary {
        result: edited.result(),
        plies: edited.main_moves().count() as u32,
        ending: checked.ending.filter(|_| Some(end) == checked_end),
        ..checked
    }
}
