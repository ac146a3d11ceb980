//! When a move is asked again, by the SM-2 rule with two grades: known and missed.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

const DAY: u64 = 24 * 60 * 60;
/// A move falls due this much early, so that one can train at about the same hour each day.
const LEEWAY: u64 = DAY / 4;
const LONGEST_DAYS: u32 = 365;
/// In hundredths: SM-2's first and least factor, and what its grade 2 takes off.
const FIRST_EASE: u32 = 250;
const LEAST_EASE: u32 = 130;
const EASE_LOST: u32 = 32;

/// What is remembered about one prepared move, or one exercise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Card {
    /// In seconds since 1970.
    due: u64,
    /// The last interval; 0 after a miss.
    days: u32,
    /// By how much the interval grows, in hundredths.
    ease: u32,
}

fn seconds(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs())
}

impl Card {
    pub const NEW: Card = Card { due: 0, days: 0, ease: FIRST_EASE };

    /// How long until it is due; zero if it is.
    pub fn wait(self, now: SystemTime) -> Duration {
        let wait = self.due.saturating_sub(seconds(now));
        // A longer one was set by a clock that ran ahead.
        let is_possible = wait <= (u64::from(self.days) + 1) * DAY;
        Duration::from_secs(if is_possible { wait } else { 0 })
    }

    /// The most overdue card has the lowest.
    pub fn urgency(self) -> u64 {
        self.due
    }

    /// How often it has been missed, as far as its ease tells.
    pub fn misses(self) -> u32 {
        FIRST_EASE.saturating_sub(self.ease).div_ceil(EASE_LOST)
    }

    /// Knowing a move before it is due proves nothing new.
    pub fn known(self, now: SystemTime) -> Card {
        if !self.wait(now).is_zero() {
            return self;
        }
        let days = match self.days {
            0 => 1,
            1 => 6,
            days => days.saturating_mul(self.ease).div_ceil(100).clamp(1, LONGEST_DAYS),
        };
        Card { due: seconds(now) + u64::from(days) * DAY - LEEWAY, days, ..self }
    }

    pub fn missed(self, now: SystemTime) -> Card {
        Card {
            due: seconds(now),
            days: 0,
            ease: self.ease.saturating_sub(EASE_LOST).max(LEAST_EASE),
        }
    }
}
