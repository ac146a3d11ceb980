//! Random shares of games and of moves. They are drawn by the games' ids, so order, files and threads
//! make no difference.

use std::str::FromStr;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::error::QueryErrorKind;
use crate::game_id::GameId;

/// A stretch of the draws, which run from 0 to 1. It is read from `0.01` or `1%`, which start at 0,
/// or from a range such as `0.9..`, so that two shares can have nothing in common.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Share {
    from: f64,
    to: f64,
}

impl FromStr for Share {
    type Err = QueryErrorKind;

    fn from_str(text: &str) -> Result<Share, QueryErrorKind> {
        let bound = |text: &str, open: f64| match text.trim() {
            "" => Some(open),
            text if let Some(percent) = text.strip_suffix('%') => {
                percent.trim().parse().ok().map(|percent: f64| percent / 100.0)
            }
            text => text.parse().ok(),
        };
        let (from, to) = text.split_once("..").unwrap_or(("", text));
        match bound(from, 0.0).zip(bound(to, 1.0)).filter(|_| !text.trim().is_empty()) {
            Some((from, to)) if 0.0 <= from && from <= to && to <= 1.0 => Ok(Share { from, to }),
            _ => Err(QueryErrorKind::Share),
        }
    }
}

/// A random share. With one seed, a larger share holds a smaller one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    /// Which draws are taken.
    pub share: Share,
    /// Which of all such samples it is.
    pub seed: u64,
}

impl Sample {
    pub(crate) fn takes_game(self, game: GameId) -> bool {
        self.takes(&game.0.to_le_bytes())
    }

    /// Whether it has the move at `ply`. That is independent of any sample of the games.
    pub fn takes_move(self, game: GameId, ply: u32) -> bool {
        let mut bytes = [0; 20];
        bytes[..16].copy_from_slice(&game.0.to_le_bytes());
        bytes[16..].copy_from_slice(&ply.to_le_bytes());
        self.takes(&bytes)
    }

    fn takes(self, bytes: &[u8]) -> bool {
        let draw = (xxh3_64_with_seed(bytes, self.seed) >> 11) as f64 / (1_u64 << 53) as f64;
        (self.share.from..self.share.to).contains(&draw)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn taken(share: &str) -> Vec<u128> {
        let sample = Sample { share: share.parse().unwrap(), seed: 7 };
        (0..1000).filter(|&id| sample.takes_game(GameId(id))).collect()
    }

    #[test]
    fn two_ranges_that_meet_have_each_game_once() {
        let (training, test) = (taken("..0.9"), taken("90%.."));
        assert!(training == taken("0.9") && (70..130).contains(&test.len()));
        let mut all = [training, test].concat();
        all.sort_unstable();
        assert_eq!(all, Vec::from_iter(0..1000));
    }

    #[test]
    fn a_share_lies_between_nothing_and_all() {
        for wrong in ["", "2", "-0.1", "0.5..0.4", "0.5..101%", "NaN", "half", "0.1..0.2..0.3"] {
            assert_eq!(wrong.parse::<Share>(), Err(QueryErrorKind::Share), "{wrong}");
        }
    }
}
