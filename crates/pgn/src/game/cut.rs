//! Taking the first moves off a game.

use super::{Game, NodeId};

#[doc(hidden)]
impl Game {
    /// Makes the position at `node` the start. What follows it keeps its ids, and the rest leaves
    /// the tree.
    pub fn start_at(&mut self, node: NodeId) {
        if node == Game::START {
            return;
        }
        let (children, plies): (Vec<NodeId>, _) = (self.children(node).collect(), self.ply(node));
        self.node_mut(Game::START).position = *self.position(node);
        self.set_children(Game::START, &children);
        for child in children {
            self.node_mut(child).parent = Game::START;
        }
        for node in &mut self.nodes {
            node.ply = node.ply.saturating_sub(plies);
        }
        self.plies_cut += plies;
        self.describe_start();
    }

    /// How many half-moves [`Game::start_at`] has taken off.
    pub(crate) fn plies_cut(&self) -> u32 {
        self.plies_cut
    }
}
