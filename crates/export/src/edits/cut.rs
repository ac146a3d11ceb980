//! Cutting games short, at either end.

use std::str::FromStr;

use plycheck_pgn::game::{Game, NodeId};
use plycheck_pgn::internal::GameExt;

use super::node_after;
use crate::DrawnGame;

/// The stretch of each game that is kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cut {
    /// The position from which the game starts.
    pub from: Option<CutPoint>,
    /// The position at which it stops.
    pub to: Option<CutPoint>,
}

/// A position of the main line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CutPoint {
    /// After this many half-moves.
    After(u32),
    /// This many half-moves before the end.
    BeforeEnd(u32),
    /// Where the query was met. A game that met it as a whole is not cut.
    Match,
}

/// A text that names no [`CutPoint`].
#[derive(Debug, thiserror::Error)]
#[error("give a number of half-moves, such as 16 or -10, or `match`")]
pub struct CutPointError;

impl FromStr for CutPoint {
    type Err = CutPointError;

    fn from_str(text: &str) -> Result<CutPoint, CutPointError> {
        let point = match text.strip_prefix('-') {
            _ if text == "match" => Ok(CutPoint::Match),
            Some(left) => left.parse().map(CutPoint::BeforeEnd),
            None => text.parse().map(CutPoint::After),
        };
        point.map_err(|_| CutPointError)
    }
}

impl CutPoint {
    fn ply(self, plies: u32, matched: Option<u32>) -> Option<u32> {
        match self {
            CutPoint::After(ply) => Some(ply),
            CutPoint::BeforeEnd(left) => Some(plies.saturating_sub(left)),
            CutPoint::Match => matched,
        }
    }
}

impl Cut {
    /// Whether a game that replays for `plies` half-moves has the position to start from.
    pub(crate) fn fits(self, plies: u32, matched: Option<u32>) -> bool {
        self.from.and_then(|from| from.ply(plies, matched)).is_none_or(|from| from <= plies)
    }

    /// Says whether there was anything to cut.
    pub(super) fn apply(self, drawn_game: &mut DrawnGame, matched: Option<u32>) -> bool {
        if self == Cut::default() {
            return false;
        }
        let game = &mut drawn_game.game;
        let plies = game.main_line().count() as u32;
        let [from, to] = [self.from, self.to].map(|point| point?.ply(plies, matched));
        let start = game.last_playable(node_after(game, from.unwrap_or(0)));
        if let Some(to) = to.map(|to| to.max(game.ply(start))) {
            let nodes = std::iter::once(Game::START).chain(game.nodes());
            let ends: Vec<NodeId> = nodes.filter(|&node| game.ply(node) == to).collect();
            for end in ends {
                game.set_children(end, &[]);
            }
        }
        game.start_at(start);
        drawn_game.reseat_findings();
        true
    }
}
