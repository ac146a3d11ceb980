//! Finds copies of one game: the same moves, or the first part of them, by the same people.
//!
//! Memory holds only hashes of each game. One of all that it says finds exact copies at once, and
//! one of its moves finds the others. A second pass over the spooled games looks up
//! every prefix of each, and compares tags where one is found. Where many games have the same moves,
//! they are filed by their tags first, so time grows in step with the number of games.

mod identity;
mod same_moves;

#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::io;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

pub use identity::Identity;

use plycheck_io::{Spool, SpoolError};
use same_moves::{FEW, SameMovesGroup};

/// How many games of one bucket may prove to be no copy before the rest are taken to be none.
const MOST_MISMATCHES: usize = 64;

/// Takes every game of a collection, and then says which are copies.
pub struct Dedupe {
    games: SpooledGames,
    /// The digests of all that each game says.
    contents: FxHashSet<u128>,
    /// The latest game with each hash, and for each game the one before it with the same.
    latest: FxHashMap<u64, u32>,
    earlier: Vec<Option<u32>>,
}

struct SpooledGames {
    identities: Spool,
    plies: Vec<u32>,
    sizes: Vec<u32>,
    is_copy: Vec<bool>,
    comparisons: u64,
}

/// A game whose copies are being sought among those that have its first `plies` half-moves.
struct Original<'a> {
    number: u32,
    identity: &'a Identity,
    plies: usize,
}

impl Dedupe {
    /// The size of a game that outranks every copy with no more moves.
    pub const MASTER: usize = usize::MAX;

    /// Keeps its temporary file in `folder`, if that is possible.
    pub fn new(folder: Option<&Path>) -> Result<Dedupe, SpoolError> {
        let identities = Spool::new(folder)?;
        let games = SpooledGames {
            identities,
            plies: Vec::new(),
            sizes: Vec::new(),
            is_copy: Vec::new(),
            comparisons: 0,
        };
        Ok(Dedupe {
            games,
            contents: FxHashSet::default(),
            latest: FxHashMap::default(),
            earlier: Vec::new(),
        })
    }

    /// Adds the next game. `size` is the length of its text.
    pub fn add(&mut self, identity: &Identity, size: usize) -> Result<(), SpoolError> {
        let number = self.earlier.len() as u32;
        let is_exact_copy = !self.contents.insert(identity.content);
        // A game that is not even a copy of itself has too few tags to be shown a copy of another.
        let hash =
            identity.hashes().last().filter(|_| !is_exact_copy && identity.is_copy_of(identity));
        self.earlier.push(hash.and_then(|hash| self.latest.insert(hash, number)));
        self.games.sizes.push(u32::try_from(size).unwrap_or(u32::MAX));
        self.games.plies.push(identity.moves.len() as u32);
        self.games.is_copy.push(is_exact_copy);
        self.games.identities.push(&serde_json::to_vec(identity).map_err(io::Error::from)?)
    }

    /// For each game, whether a fuller copy exists. Among copies of one length, the fullest has the
    /// most text, and then comes first.
    pub fn duplicates(mut self) -> Result<Vec<bool>, SpoolError> {
        self.compare()?;
        Ok(self.games.is_copy)
    }

    fn compare(&mut self) -> Result<(), SpoolError> {
        let Dedupe { games, latest, earlier, .. } = self;
        let mut groups = FxHashMap::<u64, SameMovesGroup>::default();
        // Being a copy is not transitive, so only a game that is sure to stay may stand for another.
        let mut numbers = games.fullest_first(0..earlier.len() as u32);
        numbers.sort_by_key(|&number| Reverse(games.plies[number as usize]));
        for number in numbers {
            if games.is_copy[number as usize] {
                continue;
            }
            let identity = &games.read(number)?;
            for (plies, hash) in identity.hashes().enumerate() {
                let Some(&last) = latest.get(&hash) else { continue };
                let original = Original { number, identity, plies };
                let candidates =
                    || std::iter::successors(Some(last), |&candidate| earlier[candidate as usize]);
                if candidates().nth(FEW).is_none() {
                    games.mark_copies(&mut games.fullest_first(candidates()), &original)?;
                    continue;
                }
                let same_moves = match groups.get_mut(&hash) {
                    Some(same_moves) => same_moves,
                    None => groups.entry(hash).or_insert(games.same_moves(candidates())?),
                };
                for bucket in same_moves.buckets_for(identity, plies) {
                    if let Some(candidates) = same_moves.bucket(bucket) {
                        games.mark_copies(candidates, &original)?;
                    }
                }
            }
        }
        Ok(())
    }
}

impl SpooledGames {
    fn read(&mut self, number: u32) -> Result<Identity, SpoolError> {
        let record = self.identities.get(number as usize)?;
        Ok(serde_json::from_slice(&record).map_err(io::Error::from)?)
    }

    fn fullness(&self, number: u32) -> (u32, Reverse<u32>) {
        (self.sizes[number as usize], Reverse(number))
    }

    fn fullest_first(&self, numbers: impl Iterator<Item = u32>) -> Vec<u32> {
        let mut numbers: Vec<u32> = numbers.collect();
        numbers.sort_unstable_by_key(|&number| Reverse(self.fullness(number)));
        numbers
    }

    fn same_moves(
        &mut self,
        numbers: impl Iterator<Item = u32>,
    ) -> Result<SameMovesGroup, SpoolError> {
        let mut same_moves = SameMovesGroup::default();
        for number in self.fullest_first(numbers) {
            same_moves.add(number, &self.read(number)?);
        }
        Ok(same_moves)
    }

    /// Marks the copies among `candidates`, which end with the least full, and takes them out.
    fn mark_copies(
        &mut self,
        candidates: &mut Vec<u32>,
        original: &Original<'_>,
    ) -> Result<(), SpoolError> {
        let is_longer = original.identity.moves.len() > original.plies;
        let fullness = self.fullness(original.number);
        let mut mismatches = Vec::new();
        while mismatches.len() < MOST_MISMATCHES
            && let Some(candidate) =
                candidates.pop_if(|candidate| is_longer || self.fullness(*candidate) < fullness)
        {
            if self.is_copy[candidate as usize] {
                continue;
            }
            self.comparisons += 1;
            if self.read(candidate)?.is_copy_of(original.identity) {
                self.is_copy[candidate as usize] = true;
            } else {
                mismatches.push(candidate);
            }
        }
        candidates.extend(mismatches.into_iter().rev());
        Ok(())
    }
}
