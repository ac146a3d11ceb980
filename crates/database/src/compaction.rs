//! Keeps a database that has had many additions quick and small.
//!
//! Each addition is a segment, and the explorer asks every segment. So small neighbours are merged,
//! which writes their games once more at the end of the file. Their old records must stay for
//! whoever is reading them; once those are a third of the file, it is copied without them.

use std::ops::Range;
use std::path::Path;

use plycheck_io::OutputSet;

use crate::container::with_header;
use crate::contents::{BlockColumn, Contents, Segment};
use crate::database::Database;
use crate::error::IndexError;
use crate::open::Purpose;
use crate::writer::{DatabaseWriter, SEGMENT_BYTES, SEGMENT_GAMES};

/// Fewer segments are not worth a merge.
const LEAST_MERGED: usize = 8;
/// A merged segment is at least this many times its largest part, so a game is in few merges.
const LEAST_GROWTH: u64 = 4;

/// Each step is committed by itself, and none changes the games. The caller holds the lock.
pub(crate) fn compact(path: &Path, threads: usize) -> Result<(), IndexError> {
    let mut database = Database::open(path, Purpose::Reading, threads)?;
    let (outputs, runs) = (OutputSet::default(), runs_to_merge(&database.contents));
    if runs.iter().any(|run| run.len() > 1) && !database.container.has_other_names() {
        let mut writer = DatabaseWriter::adding_to(&database, path, &outputs, threads)?;
        for run in runs {
            match &database.contents.segments[run] {
                [only] => writer.keep_segment(&database, only)?,
                several => writer.merge_segments(&database, several)?,
            }
        }
        writer.commit(database.contents.likely_copies)?;
        database = Database::open(path, Purpose::Reading, threads)?;
    }
    let contents = &database.contents;
    if 3 * (contents.used_bytes() + database.container.last.length()) < 2 * database.container.end()
        && !contents.segments.is_empty()
    {
        let output = outputs.create_database(path)?;
        let mut writer = DatabaseWriter::new(output, contents.depth, threads)?;
        contents.segments.iter().try_for_each(|it| writer.keep_segment(&database, it))?;
        outputs.commit_with(with_header(writer.finish(contents.likely_copies)?)?)?;
    }
    Ok(())
}

/// All the segments, in runs that are each to be one.
fn runs_to_merge(contents: &Contents) -> Vec<Range<usize>> {
    let move_bytes = |segment: &Segment| -> u64 {
        let blocks = contents.blocks[segment.blocks.clone()].iter();
        blocks.map(|block| block.columns[BlockColumn::Moves as usize].length()).sum()
    };
    let (mut runs, mut start) = (Vec::new(), 0);
    while start < contents.segments.len() {
        let (mut length, mut games, mut most_games, mut bytes) = (1, 0, 0, 0);
        for (count, segment) in (1..).zip(&contents.segments[start..]) {
            let own = segment.games.end - segment.games.start;
            (games, most_games) = (games + own, most_games.max(own));
            bytes += move_bytes(segment);
            if games > SEGMENT_GAMES || bytes > SEGMENT_BYTES as u64 {
                break;
            } else if count >= LEAST_MERGED && games >= LEAST_GROWTH * most_games {
                length = count;
            }
        }
        runs.push(start..start + length);
        start += length;
    }
    runs
}
