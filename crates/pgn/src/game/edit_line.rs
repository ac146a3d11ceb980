//! Changing a move in the middle of a line. What follows is replayed from the new position: a move
//! that no longer fits stays as an unplayed word, and a word that now fits is played.

use plycheck_chess::{Move, Position};

use super::{Game, NodeContent, NodeId, UnplayedMove};
use crate::game::GameExt;

impl Game {
    /// Puts `mv`, which is legal before `node`, in the place of the move there.
    pub fn replace_move(&mut self, node: NodeId, mv: Move) {
        if node == Game::START {
            return;
        }
        let (old, new) = (*self.position(node), self.before(node).after(mv));
        let replaced = self.node_mut(node);
        (replaced.content, replaced.position) = (NodeContent::Move(mv), new);
        self.replay(self.children(node).collect(), old);
    }

    /// Plays `mv`, which is legal before `node`, ahead of the move there and of that move's
    /// variations. It returns the new node.
    pub fn insert_move(&mut self, node: NodeId, mv: Move) -> NodeId {
        let Some(parent) = self.parent(node) else { return self.follow(node, mv) };
        let mut siblings: Vec<NodeId> = self.children(parent).collect();
        let inserted = self.branch(parent, mv);
        let place = siblings.iter().position(|&sibling| sibling == node).unwrap_or_default();
        let moved = if place == 0 { 0..siblings.len() } else { place..place + 1 };
        let moved: Vec<NodeId> = siblings.splice(moved, [inserted]).collect();
        self.set_children(parent, &siblings);
        self.set_children(inserted, &moved);
        self.replay(moved, *self.position(parent));
        inserted
    }

    /// Takes the move at `node` out. The moves after it close up, and its comments go to the move
    /// before.
    pub fn delete_move(&mut self, node: NodeId) {
        let Some(parent) = self.parent(node) else { return };
        let mut siblings: Vec<NodeId> = self.children(parent).collect();
        let Some(place) = siblings.iter().position(|&sibling| sibling == node) else { return };
        let moved: Vec<NodeId> = self.children(node).collect();
        siblings.splice(place..=place, moved.iter().copied());
        self.set_children(node, &[]);
        self.set_children(parent, &siblings);
        if let Some(notes) = self.node_mut(node).notes.take() {
            let kept = self.notes_mut(parent);
            kept.after.extend(notes.before.into_iter().chain(notes.after));
            kept.escapes.extend(notes.escapes);
        }
        self.replay(moved, *self.position(node));
    }

    /// The move at `node` as a word, whether or not it was played.
    pub(crate) fn as_written(&self, node: NodeId) -> UnplayedMove {
        match self.content(node) {
            NodeContent::Start => UnplayedMove::default(),
            NodeContent::Move(mv) => {
                let before = self.before(node);
                UnplayedMove::naming(before, *mv, before.half_moves())
            }
            NodeContent::Unplayed(word) => (**word).clone(),
        }
    }

    /// Adds a continuation that is not played.
    pub(crate) fn add_unplayed(&mut self, parent: NodeId, word: UnplayedMove) -> NodeId {
        self.attach(parent, NodeContent::Unplayed(Box::new(word)), *self.position(parent))
    }

    /// Replays `nodes`, which used to be played in `old_before`, and all that follows them.
    fn replay(&mut self, nodes: Vec<NodeId>, old_before: Position) {
        let mut waiting: Vec<_> = nodes.into_iter().map(|node| (node, old_before)).collect();
        while let Some((node, old_before)) = waiting.pop() {
            waiting.extend(self.children(node).map(|child| (child, *self.position(node))));
            let parent = self.node(node).parent;
            self.node_mut(node).ply = self.ply(parent) + 1;
            let (content, position) = self.replayed(node, &old_before);
            let replayed = self.node_mut(node);
            (replayed.content, replayed.position) = (content, position);
        }
    }

    fn replayed(&self, node: NodeId, old_before: &Position) -> (NodeContent, Position) {
        let parent = self.node(node).parent;
        let (before, is_known) = (self.position(parent), self.is_playable(parent));
        let word = match self.content(node) {
            // The very move is meant, even where its old name has become ambiguous.
            NodeContent::Move(mv) if is_known && let Some(after) = before.play(*mv) => {
                return (NodeContent::Move(*mv), after);
            }
            NodeContent::Move(mv) => {
                let half_moves = self.position(Game::START).half_moves() + self.ply(parent);
                UnplayedMove::naming(old_before, *mv, half_moves)
            }
            NodeContent::Start | NodeContent::Unplayed(_) => self.as_written(node),
        };
        match word.written.filter(|_| is_known).and_then(|written| written.resolve(before)) {
            Some((mv, after)) => (NodeContent::Move(mv), after),
            None => (NodeContent::Unplayed(Box::new(word)), *before),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::tests::{movetext, read};

    /// The node of the main line at `ply`, and the move `san` in the position before it.
    fn at(game: &Game, ply: usize, san: &str) -> (NodeId, Move) {
        let node = game.main_line().nth(ply - 1).unwrap();
        (node, game.before(node).parse_move(san).unwrap())
    }

    #[test]
    fn a_replaced_move_stops_the_line_and_another_frees_it() {
        let mut game = read("1. e4 e5 2. Bc4 (2. Nf3) Nc6 3. Qh5 *");
        let (node, d4) = at(&game, 1, "d4");
        game.replace_move(node, d4);
        assert_eq!(movetext(&game), "1. d4 e5 2. Bc4 (2. Nf3) Nc6 3. Qh5 *");
        assert_eq!(game.ply(game.end_of(Game::START)), 2);
        let (node, e3) = at(&game, 1, "e3");
        game.replace_move(node, e3);
        assert_eq!(game.ply(game.end_of(Game::START)), 5);
    }

    #[test]
    fn an_inserted_move_comes_before_the_variations_too() {
        let mut game = read("1. e4 e5 2. Nf3 3. Bb5 (3. Bc4 Bc5) a6 *");
        let (node, knight) = at(&game, 4, "Nc6");
        let inserted = game.insert_move(node, knight);
        assert_eq!(movetext(&game), "1. e4 e5 2. Nf3 Nc6 3. Bb5 (3. Bc4 Bc5) 3... a6 *");
        assert_eq!((game.parent(node), game.ply(node)), (Some(inserted), 5));
    }

    #[test]
    fn a_deleted_move_leaves_its_comment_and_the_later_moves() {
        let mut game = read("1. e4 e5 e5 {twice} 2. Nf3 Nc6 *");
        let doubled = game.main_line().nth(2).unwrap();
        game.delete_move(doubled);
        assert_eq!(movetext(&game), "1. e4 e5 {twice} 2. Nf3 Nc6 *");
        assert_eq!(game.ply(game.end_of(Game::START)), 4);
    }
}
