//! Adding up the moves of any number of games: sorted runs in a temporary file, merged at the end.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::PathBuf;

use crate::entry::WeightedMove;

/// How many sums are held in memory: 48 MiB of them.
const ROOM: usize = 2 << 20;
const SUM_BYTES: usize = 18;
/// How many sums of a run are read at a time.
const PAGE: u64 = 1024;

/// What some games add up to for one move in one position.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct MoveSum {
    key: u64,
    code: u16,
    weight: u32,
    games: u32,
}

impl MoveSum {
    /// Takes `other` in if it is the same move, and says whether it was.
    fn absorb(&mut self, other: &MoveSum) -> bool {
        let is_same = (self.key, self.code) == (other.key, other.code);
        if is_same {
            self.weight = self.weight.saturating_add(other.weight);
            self.games = self.games.saturating_add(other.games);
        }
        is_same
    }

    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let [key, weight, games] = [self.key.into(), self.weight.into(), u128::from(self.games)];
        out.write_all(&self.code.to_le_bytes())?;
        out.write_all(&(key << 64 | weight << 32 | games).to_le_bytes())
    }

    fn read(&[low, high, ref rest @ ..]: &[u8; SUM_BYTES]) -> MoveSum {
        let (code, bits) = (u16::from_le_bytes([low, high]), u128::from_le_bytes(*rest));
        MoveSum { key: (bits >> 64) as u64, code, weight: (bits >> 32) as u32, games: bits as u32 }
    }
}

/// Sorted sums: some in memory, the last first, and the later ones in the temporary file.
struct Run {
    page: Vec<MoveSum>,
    unread: Range<u64>,
}

impl Run {
    fn next(&mut self, spill: Option<&mut File>) -> io::Result<Option<MoveSum>> {
        if let Some(file) = spill.filter(|_| self.page.is_empty() && !self.unread.is_empty()) {
            let count = PAGE.min(self.unread.end - self.unread.start);
            let mut bytes = vec![0; count as usize * SUM_BYTES];
            file.seek(SeekFrom::Start(self.unread.start * SUM_BYTES as u64))?;
            file.read_exact(&mut bytes)?;
            self.page.extend(bytes.as_chunks().0.iter().rev().map(MoveSum::read));
            self.unread.start += count;
        }
        Ok(self.page.pop())
    }
}

/// A book in the making.
pub struct BookBuilder {
    least_games: u32,
    folder: Option<PathBuf>,
    pub(crate) room: usize,
    sums: Vec<MoveSum>,
    spill: Option<File>,
    runs: Vec<Run>,
}

impl BookBuilder {
    /// For a book of the moves that are added at least `least_games` times. A temporary file goes to
    /// `folder` if there is one, since the system's may be small.
    pub fn new(least_games: u32, folder: Option<PathBuf>) -> BookBuilder {
        let (sums, runs) = (Vec::new(), Vec::new());
        BookBuilder { least_games, folder, room: ROOM, sums, spill: None, runs }
    }

    /// Counts one game for a move, and adds to its weight.
    pub fn add(&mut self, WeightedMove { key, code, weight }: WeightedMove) -> io::Result<()> {
        self.sums.push(MoveSum { key, code, weight: weight.into(), games: 1 });
        if self.sums.len() < self.room {
            return Ok(());
        }
        self.sort();
        // Early moves repeat so much that their sums may never need the disk.
        if self.sums.len() < self.room / 2 {
            return Ok(());
        }
        let file = match (self.spill.take(), &self.folder) {
            (Some(file), _) => file,
            (None, Some(folder)) => tempfile::tempfile_in(folder)?,
            (None, None) => tempfile::tempfile()?,
        };
        let start = self.runs.last().map_or(0, |run| run.unread.end);
        self.runs.push(Run { page: Vec::new(), unread: start..start + self.sums.len() as u64 });
        let mut out = BufWriter::new(self.spill.insert(file));
        self.sums.drain(..).try_for_each(|sum| sum.write(&mut out))?;
        out.flush()
    }

    fn sort(&mut self) {
        self.sums.sort_unstable_by_key(|sum| (sum.key, sum.code));
        self.sums.dedup_by(|later, earlier| earlier.absorb(later));
    }

    /// Writes the book, and returns the number of its entries. A move that weighs nothing is left out.
    pub fn finish(mut self, out: &mut dyn Write) -> io::Result<u64> {
        self.sort();
        let BookBuilder { least_games, mut sums, mut spill, mut runs, .. } = self;
        sums.reverse();
        runs.push(Run { page: sums, unread: 0..0 });
        let mut heads = BinaryHeap::new();
        for (index, run) in runs.iter_mut().enumerate() {
            heads.extend(run.next(spill.as_mut())?.map(|sum| Reverse((sum, index))));
        }
        let (mut out, mut position, mut entries) = (BufWriter::new(out), Vec::<MoveSum>::new(), 0);
        while let Some(Reverse((sum, index))) = heads.pop() {
            heads.extend(runs[index].next(spill.as_mut())?.map(|sum| Reverse((sum, index))));
            if !position.last_mut().is_some_and(|last| last.absorb(&sum)) {
                position.push(sum);
            }
            if heads.peek().is_none_or(|Reverse((next, _))| next.key != sum.key) {
                position.retain(|sum| sum.weight > 0 && sum.games >= least_games);
                entries += position.len() as u64;
                write_position(&mut position, &mut out)?;
            }
        }
        out.flush().map(|()| entries)
    }
}

/// Writes the moves of one position, heaviest first and scaled to 16 bits, and empties the list.
fn write_position(moves: &mut Vec<MoveSum>, out: &mut impl Write) -> io::Result<()> {
    const MOST: u64 = u16::MAX as u64;
    moves.sort_by_key(|sum| Reverse(sum.weight));
    let heaviest = moves.first().map_or(0, |sum| u64::from(sum.weight)).max(MOST);
    moves.drain(..).try_for_each(|MoveSum { key, code, weight, .. }| {
        let weight = ((u64::from(weight) * MOST + heaviest / 2) / heaviest).max(1) as u16;
        out.write_all(&WeightedMove { key, code, weight }.to_bytes())
    })
}
