//! How large a game may be.

/// A longer game is refused.
pub const MAX_GAME_BYTES: usize = 32 << 20;
pub(crate) const MAX_DEPTH: u32 = 1_000;
pub(crate) const MAX_TAGS: usize = 10_000;
