//! The names of the tags that a game has had so far, since a repeated one starts the next game.

use rustc_hash::FxHashSet;

/// Up to this many digests are searched one by one.
const FEW: usize = 48;

#[derive(Default)]
pub(super) struct Names {
    /// One bit is set for each name, so most new names need no search.
    filter: [u64; 8],
    few: Vec<u64>,
    more: FxHashSet<u64>,
}

impl Names {
    #[inline]
    pub fn clear(&mut self) {
        self.filter = [0; 8];
        self.few.clear();
        if !self.more.is_empty() {
            self.more = FxHashSet::default();
        }
    }

    #[inline(never)]
    pub fn contains(&self, digest: u64) -> bool {
        self.few.contains(&digest) || self.more.contains(&digest)
    }

    /// Adds a name and says whether it is new.
    #[inline(always)]
    pub fn insert(&mut self, digest: u64) -> bool {
        let (word, bit) = ((digest >> 61) as usize, 1 << (digest >> 55 & 63));
        if self.filter[word] & bit != 0 && self.contains(digest) {
            return false;
        }
        self.filter[word] |= bit;
        if self.few.len() < FEW {
            self.few.push(digest);
        } else {
            std::hint::cold_path();
            self.more.insert(digest);
        }
        true
    }
}
