//! Changing a game's tree.

use super::{Game, Node, NodeContent, NodeId, Notes};
use crate::game::GameExt;
use plycheck_chess::{Move, Position};

impl Game {
    /// Plays `mv` at `node` and returns the node after it. A move that is there already is
    /// followed; another one starts a variation. It is `None` if the move is not legal there.
    pub fn play(&mut self, node: NodeId, mv: Move) -> Option<NodeId> {
        self.position(node).play(mv).filter(|_| self.is_playable(node))?;
        Some(self.follow(node, mv))
    }

    /// Adds a comment after the move at `node`, or before the first move at the start.
    pub fn add_comment(&mut self, node: NodeId, text: &str) {
        let comments = &mut self.notes_mut(node).after;
        // Nearly always there is one, and a first push would make room for four.
        comments.reserve_exact(usize::from(comments.is_empty()));
        comments.push(text.trim().to_owned());
    }

    /// Gives the move at `node` a numeric annotation glyph. One of the six that judge a move, from
    /// `!` to `?!`, takes the place of another.
    ///
    /// ```
    /// let mut game: plycheck::Game = "1. g4! $15 *".parse()?;
    /// let first = game.main_line().next().unwrap();
    /// game.add_nag(first, 2);
    /// game.remove_nag(first, 15);
    /// assert_eq!(game.nags(first), [2]);
    /// # Ok::<(), plycheck::GameError>(())
    /// ```
    pub fn add_nag(&mut self, node: NodeId, nag: u8) {
        let (nags, judges) = (&mut self.notes_mut(node).nags, |nag: &u8| (1..=6).contains(nag));
        if judges(&nag) {
            nags.retain(|old| !judges(old));
            nags.insert(0, nag);
        } else if !nags.contains(&nag) {
            nags.push(nag);
        }
    }

    /// Takes a glyph off the move at `node`.
    pub fn remove_nag(&mut self, node: NodeId, nag: u8) {
        self.notes_mut(node).nags.retain(|&old| old != nag);
    }

    /// Takes `node` and all that follows it out of the tree. If it was the main continuation, the
    /// first variation takes its place. The start is no move, and cannot be removed.
    ///
    /// ```
    /// let mut game: plycheck::Game = "1. e4 (1. d4 d5) e5 *".parse()?;
    /// let queens_pawn = game.children(plycheck::Game::START).nth(1).unwrap();
    /// game.remove(queens_pawn);
    /// assert!(game.to_string().ends_with("1. e4 e5 *\n"));
    /// # Ok::<(), plycheck::GameError>(())
    /// ```
    pub fn remove(&mut self, node: NodeId) {
        let parent = self.node(node).parent;
        let others: Vec<NodeId> = self.children(parent).filter(|&child| child != node).collect();
        self.set_children(parent, &others);
    }

    /// Makes `node` the main continuation of its parent.
    ///
    /// ```
    /// let mut game: plycheck::Game = "1. e4 (1. d4 d5) e5 *".parse()?;
    /// let queens_pawn = game.children(plycheck::Game::START).nth(1).unwrap();
    /// game.promote(queens_pawn);
    /// assert!(game.to_string().ends_with("1. d4 (1. e4 e5) 1... d5 *\n"));
    /// # Ok::<(), plycheck::GameError>(())
    /// ```
    pub fn promote(&mut self, node: NodeId) {
        let parent = self.node(node).parent;
        let mut children: Vec<NodeId> = self.children(parent).collect();
        children.sort_by_key(|&child| child != node);
        self.set_children(parent, &children);
    }

    /// Makes the position at `node` the start. What follows it keeps its ids, and the rest leaves
    /// the tree.
    pub fn start_at(&mut self, node: NodeId) {
        if node == Game::START {
            return;
        }
        let (children, plies): (Vec<NodeId>, _) = (self.children(node).collect(), self.ply(node));
        self.node_mut(Game::START).position = *self.position(node);
        self.set_children(Game::START, &children);
        for node in &mut self.nodes {
            node.ply = node.ply.saturating_sub(plies);
        }
        self.plies_cut += plies;
        self.describe_start();
    }

    /// Like [`Game::play`], for a move that is known to be legal.
    pub fn follow(&mut self, node: NodeId, mv: Move) -> NodeId {
        self.child_with(node, mv).unwrap_or_else(|| self.branch(node, mv))
    }

    /// The continuation of `node` that plays `mv`, if there is one.
    pub fn child_with(&self, node: NodeId, mv: Move) -> Option<NodeId> {
        self.children(node).find(|&child| self.move_at(child) == Some(mv))
    }

    /// Adds `mv` as a new continuation even if it is there already.
    pub fn branch(&mut self, node: NodeId, mv: Move) -> NodeId {
        self.attach(node, NodeContent::Move(mv), self.position(node).after(mv))
    }

    #[inline]
    pub(super) fn attach(
        &mut self,
        parent: NodeId,
        content: NodeContent,
        position: Position,
    ) -> NodeId {
        let node = NodeId(self.nodes.len() as u32);
        self.nodes.push(Node::new(content, position, self.ply(parent) + 1, parent));
        self.link(parent, node);
        node
    }

    #[inline]
    pub(super) fn link(&mut self, parent: NodeId, node: NodeId) {
        match std::mem::replace(&mut self.node_mut(parent).last_child, node) {
            Game::START => self.node_mut(parent).first_child = node,
            last => self.node_mut(last).next_sibling = node,
        }
    }

    /// Takes every side line out.
    pub fn strip_variations(&mut self) {
        for index in 0..self.nodes.len() {
            self.nodes[index].next_sibling = Game::START;
            self.nodes[index].last_child = self.nodes[index].first_child;
        }
    }

    /// The comments and glyphs at `node`, to be changed.
    pub fn notes_mut(&mut self, node: NodeId) -> &mut Notes {
        self.node_mut(node).notes.get_or_insert_default()
    }

    /// Those of every node that has any.
    pub fn all_notes_mut(&mut self) -> impl Iterator<Item = &mut Notes> {
        self.nodes.iter_mut().filter_map(|node| node.notes.as_deref_mut())
    }

    /// Adds the move at `theirs` and its notes as a new continuation of `parent`.
    fn copy(&mut self, parent: NodeId, other: &Game, theirs: NodeId) -> NodeId {
        let copy = self.attach(parent, other.content(theirs).clone(), *other.position(theirs));
        self.node_mut(copy).notes.clone_from(&other.node(theirs).notes);
        copy
    }

    /// Adds the moves, variations and notes of `other`, which starts from the position at `node`.
    /// Moves that are there already are followed. It returns the end of `other`'s main line.
    pub fn graft(&mut self, node: NodeId, other: &Game) -> NodeId {
        self.adopt_notes(node, other, Game::START);
        let mut copies = vec![node; other.nodes.len()];
        for theirs in other.nodes() {
            let parent = copies[other.node(theirs).parent.0 as usize];
            copies[theirs.0 as usize] = self.adopt(parent, other, theirs);
        }
        other.main_line().last().map_or(node, |end| copies[end.0 as usize])
    }

    /// A game with the same tags and only the moves that lead to `end`.
    pub fn line_as_game(&self, end: NodeId) -> Game {
        let root = Node::new(NodeContent::Start, *self.position(Game::START), 0, Game::START);
        let mut game = Game { tags: self.tags.clone(), nodes: vec![root], ..*self };
        game.node_mut(Game::START).notes.clone_from(&self.node(Game::START).notes);
        self.path(end).into_iter().fold(Game::START, |parent, node| game.copy(parent, self, node));
        game
    }
}
