//! Keeps the work on one chunk short, so that slow games are spread over all threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

const LEAST_BYTES: usize = 4 << 10;
/// Nothing is known yet of what a game costs, and a run that stops early has read little.
const FIRST_BYTES: usize = 16 << 10;
const TIME_A_CHUNK: Duration = Duration::from_millis(25);

/// The size of the next chunk. It changes no result.
pub(crate) struct Pace {
    bytes: AtomicUsize,
    most: usize,
}

impl Pace {
    pub fn new(most: usize) -> Pace {
        Pace { bytes: AtomicUsize::new(FIRST_BYTES.min(most)), most }
    }

    pub fn chunk_bytes(&self) -> usize {
        self.bytes.load(Ordering::Relaxed)
    }

    /// Hears how long the work on a chunk took. One odd chunk moves the size only a little.
    pub fn record(&self, taken: Duration) {
        let bytes = match self.chunk_bytes() {
            bytes if taken > 2 * TIME_A_CHUNK => (bytes / 2).max(LEAST_BYTES),
            bytes if taken < TIME_A_CHUNK / 2 => bytes.saturating_mul(2),
            bytes => bytes,
        };
        self.bytes.store(bytes.min(self.most), Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chunks_grow_while_work_is_quick_and_shrink_when_it_is_slow() {
        let pace = Pace::new(1 << 18);
        (0..10).for_each(|_| pace.record(Duration::from_millis(1)));
        assert_eq!(pace.chunk_bytes(), 1 << 18);
        (0..10).for_each(|_| pace.record(Duration::from_secs(1)));
        assert_eq!(pace.chunk_bytes(), LEAST_BYTES);
    }
}
