//! The main lines from a position.

use std::collections::hash_map::Entry;

use plycheck_chess::{Color, Key, Move, Position};
use plycheck_database::explorer::{Continuation, Explorer, ExplorerError};
use rustc_hash::FxHashMap;

/// A main line holds at least one in this many of the games.
const RAREST: u64 = 25;
/// How many moves are followed from one position, with games and with only the named lines.
const WIDEST: usize = 5;
const WIDEST_BY_NAME: usize = 2;

/// The lines that are played often from a position, each position's branches once.
#[derive(Clone, Debug)]
pub struct OpeningTree {
    /// Where the lines begin.
    pub start: Position,
    /// Whose score is of interest.
    pub side: Color,
    /// The moves, each followed by its own branches, the commonest first.
    pub rows: Vec<TreeRow>,
}

/// One move of an [`OpeningTree`].
#[derive(Clone, Debug)]
pub struct TreeRow {
    /// How many moves of the tree come before it.
    pub depth: usize,
    /// The position in which it is played.
    pub before: Position,
    /// The move and its games.
    pub played: Continuation,
    /// The earlier line of the tree that leads to the same position, and has its branches.
    pub transposes_to: Option<Vec<Move>>,
}

impl OpeningTree {
    /// The main lines from `start`, `plies` deep.
    pub fn grow(
        explorer: &mut Explorer,
        start: &Position,
        plies: u8,
        side: Color,
    ) -> Result<OpeningTree, ExplorerError> {
        let games: u64 = explorer.continuations(start)?.iter().map(|row| row.tally.games).sum();
        let mut builder = TreeBuilder {
            width: if explorer.has_games() { WIDEST } else { WIDEST_BY_NAME },
            explorer,
            plies: plies.into(),
            least_games: games.div_ceil(RAREST),
            line: Vec::new(),
            reached: FxHashMap::default(),
            rows: Vec::new(),
        };
        builder.branch(start)?;
        Ok(OpeningTree { start: *start, side, rows: builder.rows })
    }
}

struct TreeBuilder<'a> {
    explorer: &'a mut Explorer,
    plies: usize,
    width: usize,
    least_games: u64,
    /// The moves from the start to the position in hand.
    line: Vec<Move>,
    reached: FxHashMap<Key, Vec<Move>>,
    rows: Vec<TreeRow>,
}

impl TreeBuilder<'_> {
    fn branch(&mut self, position: &Position) -> Result<(), ExplorerError> {
        let depth = self.line.len();
        if depth == self.plies {
            return Ok(());
        }
        for played in self.explorer.continuations(position)?.into_iter().take(self.width) {
            if played.tally.games < self.least_games {
                break;
            }
            let after = position.after(played.mv);
            self.line.push(played.mv);
            let transposes_to = self.earlier_way_to(&after);
            let is_new = transposes_to.is_none();
            self.rows.push(TreeRow { depth, before: *position, played, transposes_to });
            if is_new {
                self.branch(&after)?;
            }
            self.line.pop();
        }
        Ok(())
    }

    /// A longer way is no use, since the depth has cut its branches shorter.
    fn earlier_way_to(&mut self, position: &Position) -> Option<Vec<Move>> {
        match self.reached.entry(position.key()) {
            Entry::Occupied(way) if way.get().len() <= self.line.len() => Some(way.get().clone()),
            entry => {
                entry.insert_entry(self.line.clone());
                None
            }
        }
    }
}
