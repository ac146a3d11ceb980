//! A selection as a database applies it, before any text is made.

use std::sync::atomic::Ordering;
use std::sync::{Mutex, PoisonError};

use crate::block::StoredBlock;
use crate::database::Database;
use crate::error::DatabaseError;
use crate::open::Purpose;
use crate::search::StoredGame;
use crate::threads::map_in_order;
use plycheck_io::{Batch, FileKind};
use plycheck_query::{Candidate, Preselection};

/// How many blocks are counted before the counts are merged.
const BLOCKS_A_TURN: usize = 16;

pub(crate) fn each_match(
    preselection: &Preselection,
    block: &StoredBlock<'_>,
    mut visit: impl FnMut(&StoredGame<'_>),
) -> Result<(), DatabaseError> {
    for (name, is_seen) in &preselection.tags {
        for game in block.games().take_while(|_| !is_seen.load(Ordering::Relaxed)) {
            is_seen.fetch_or(block.tags(game)?.get(name).is_some(), Ordering::Relaxed);
        }
    }
    block.each_match(&preselection.selection.query, |_| true, |game| visit(game))
}

/// Counts the selected games without making their text, in no order, if `batch` is one sound
/// database that needs no converting. The pipeline does the same for any other, or says why not.
pub fn tally<T: Send>(
    preselection: &Preselection,
    batch: &Batch,
    new: impl Fn() -> T + Sync,
    add: impl Fn(&mut T, &dyn Candidate) + Sync,
    merge: impl Fn(&mut T, T) + Sync,
) -> Option<T> {
    if preselection.selection.limit.is_some() || batch.shard.is_some() || batch.paths.len() != 1 {
        return None;
    }
    let path = &batch.paths[0];
    FileKind::of(path).ok().filter(|kind| *kind == FileKind::Database)?;
    let database = Database::open(path, Purpose::Reading, batch.threads).ok()?;
    if database.contents.is_reread(batch.options.encoding) {
        return None;
    }
    let (all, blocks) = (Mutex::new(new()), database.contents.blocks.len());
    let count = |first: usize| -> Option<()> {
        let mut some = new();
        for index in first..blocks.min(first + BLOCKS_A_TURN) {
            let block = database.block(index).ok()?;
            block
                .games()
                .all(|game| matches!(block.is_unreplayed(game), Ok(false)))
                .then_some(())?;
            each_match(preselection, &block, |game| add(&mut some, game)).ok()?;
        }
        merge(&mut all.lock().unwrap_or_else(PoisonError::into_inner), some);
        Some(())
    };
    let turns = map_in_order(batch.threads, (0..blocks).step_by(BLOCKS_A_TURN), count);
    all.into_inner().ok().filter(|_| turns.iter().all(Option::is_some))
}
