//! Where in a repertoire's files a line belongs, and taking a move out of them.

use plycheck_chess::{Move, Position};
use plycheck_pgn::game::{Game, NodeId};
use plycheck_pgn::internal::GameExt;
use plycheck_pgn::replay::Line;

use super::Repertoire;

impl Repertoire {
    /// The names of the files that give it moves.
    pub fn files(&self) -> Vec<&str> {
        let mut files: Vec<&str> = self.graph.games().map(|game| self.file_of(game)).collect();
        files.sort_unstable();
        files.dedup();
        files
    }

    /// The file that follows `line` furthest, or else the first.
    pub fn file_for(&self, line: &Line) -> Option<&str> {
        let game_with = |((_, position), mv): ((u32, Position), Move)| {
            let mut links = self.graph.links_from(self.graph.position_id(&position)?);
            links.find(|(_, link)| link.mv == mv).map(|(_, link)| link.game)
        };
        let latest = line.positions_from(0).zip(line.moves()).filter_map(game_with).last();
        latest.or(self.graph.games().next()).map(|game| self.file_of(game))
    }
}

/// Takes `mv` out of `game` wherever it is played in `position`, with all that follows it, and
/// returns how many half-moves that is.
pub fn remove_move(game: &mut Game, position: &Position, mv: Move) -> usize {
    let is_it = |game: &Game, node: NodeId| {
        game.move_at(node) == Some(mv) && game.before(node).repeats(position)
    };
    let before = game.nodes().count();
    for node in game.nodes().filter(|&node| is_it(game, node)).collect::<Vec<_>>() {
        let Some(parent) = game.parent(node) else { continue };
        let others: Vec<NodeId> = game.children(parent).filter(|&child| child != node).collect();
        game.set_children(parent, &others);
    }
    before - game.nodes().count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{game, movetext};

    #[test]
    fn a_move_goes_in_every_move_order() {
        let mut lines = game("1. d4 Nf6 (1... e6 2. c4 Nf6 3. g3 d5) 2. c4 e6 3. g3 (3. Nc3) *");
        let position = game("1. d4 Nf6 2. c4 e6 *").positions().last().unwrap();
        assert_eq!(remove_move(&mut lines, &position, position.parse_move("g3").unwrap()), 3);
        assert_eq!(movetext(&lines), "1. d4 Nf6 (1... e6 2. c4 Nf6) 2. c4 e6 3. Nc3 *");
    }
}
