//! A game as a tree of moves, with its tags, comments and glyphs.
//!
//! The nodes live in one vector, so neither walking nor dropping a deep tree recurses.

mod check;
mod edit;
mod edit_comments;
mod edit_line;
mod ext;
mod facts;
mod movetext;
mod read;
mod tags;
mod unplayed;

pub use check::TreeReport;
pub use ext::GameExt;
pub use movetext::{FromMovetext, MovetextError, MovetextErrorKind};
pub use read::{GameBuilder, header_tags, read_game, read_game_as_written};
pub use unplayed::UnplayedMove;

use plycheck_chess::{Move, Outcome, Position};

/// A place in a [`Game`]: the start, or the position after one move.
///
/// It is only meaningful to the game that gave it out; another game's methods may panic on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(pub(crate) u32);

impl NodeId {
    /// A small number that no other node of its game has, for a table beside the game.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What leads to a node.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NodeContent {
    /// Nothing: the game starts here.
    Start,
    /// A legal move, or a null move.
    Move(Move),
    /// A move that could not be played, or a word that is none, as it was written.
    Unplayed(Box<UnplayedMove>),
}

/// What is written beside a move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Notes {
    /// Comments that come before the move, as at the start of a variation.
    pub before: Vec<String>,
    /// Its numeric annotation glyphs.
    pub nags: Vec<u8>,
    /// Comments that follow the move.
    pub after: Vec<String>,
    /// The lines after the move that start with `%`, without that sign.
    pub escapes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Node {
    content: NodeContent,
    /// After the move; for an unplayed one, the last position that is known.
    position: Position,
    ply: u32,
    parent: NodeId,
    /// The main continuation. The start is nobody's child, so it stands for none here.
    first_child: NodeId,
    last_child: NodeId,
    next_sibling: NodeId,
    notes: Option<Box<Notes>>,
}

/// One game: tags, and a tree of moves with comments and glyphs. It prints as PGN in the
/// standard's export format.
///
/// ```
/// use plycheck::Game;
///
/// let mut game = Game::default();
/// let mut at = Game::START;
/// for text in ["e4", "c7c5", "nf3"] {
///     at = game.play(at, game.position(at).parse_move(text)?).expect("it is legal here");
/// }
/// game.set_tag("White", "A. N. Other");
/// assert!(game.to_string().ends_with("1. e4 c5 2. Nf3 *\n"));
/// # Ok::<(), plycheck::MoveError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    /// All but Result, which is `result`.
    tags: Vec<(String, String)>,
    result: Outcome,
    /// The closing marker, while it contradicts the result. See [`Game::read_as_written`].
    marker: Option<Outcome>,
    nodes: Vec<Node>,
    /// False if the tags name no position to start from; then no move is played.
    playable: bool,
    /// How many half-moves [`Game::start_at`] has taken off.
    pub(crate) plies_cut: u32,
}

/// A step in writing a tree out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visit {
    /// A move.
    Node(NodeId),
    /// A variation starts.
    Open,
    /// A variation ends.
    Close,
}

impl Notes {
    /// Whether the move has `?`, `??` or `?!`.
    pub fn marks_a_wrong_try(&self) -> bool {
        self.nags.iter().any(|nag| matches!(nag, 2 | 4 | 6))
    }
}

static NO_NOTES: Notes =
    Notes { before: Vec::new(), nags: Vec::new(), after: Vec::new(), escapes: Vec::new() };

impl Default for Game {
    /// A game from the standard position, with no moves yet.
    fn default() -> Game {
        Game::new(Position::default())
    }
}

impl Game {
    /// The position before the first move.
    pub const START: NodeId = NodeId(0);

    /// A game with no moves yet, and with the tags that describe `start`.
    pub fn new(start: Position) -> Game {
        let root = Node::new(NodeContent::Start, start, 0, Game::START);
        let mut game = Game {
            tags: Vec::new(),
            result: Outcome::Unknown,
            nodes: vec![root],
            playable: true,
            plies_cut: 0,
            marker: None,
        };
        game.describe_start();
        game
    }

    /// The position at `node`. After a move that could not be played, it is the last one known.
    pub fn position(&self, node: NodeId) -> &Position {
        &self.node(node).position
    }

    /// The move that leads to `node`; `None` at the start and where it could not be played.
    pub fn move_at(&self, node: NodeId) -> Option<Move> {
        match self.node(node).content {
            NodeContent::Move(mv) => Some(mv),
            NodeContent::Start | NodeContent::Unplayed(_) => None,
        }
    }

    /// The node before `node`.
    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        (node != Game::START).then(|| self.node(node).parent)
    }

    /// The continuations from `node`, the main one first.
    pub fn children(&self, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        std::iter::successors(self.next(node), |&child| self.next_sibling(child))
    }

    /// The nodes of the main line, after the start.
    pub fn main_line(&self) -> impl Iterator<Item = NodeId> + '_ {
        self.continuation(Game::START)
    }

    /// The comments on the move at `node`, or on the whole game at the start.
    pub fn comments(&self, node: NodeId) -> impl Iterator<Item = &str> {
        let notes = self.notes(node);
        notes.before.iter().chain(&notes.after).map(String::as_str)
    }

    /// The numeric annotation glyphs of the move at `node`: 1 is `!`, 2 is `?`, and so on.
    pub fn nags(&self, node: NodeId) -> &[u8] {
        &self.notes(node).nags
    }

    #[inline]
    fn node(&self, node: NodeId) -> &Node {
        &self.nodes[node.0 as usize]
    }

    fn node_mut(&mut self, node: NodeId) -> &mut Node {
        &mut self.nodes[node.0 as usize]
    }

    /// The comments and glyphs at `node`.
    pub fn notes(&self, node: NodeId) -> &Notes {
        self.node(node).notes.as_deref().unwrap_or(&NO_NOTES)
    }

    /// How many half-moves lead to `node`.
    pub fn ply(&self, node: NodeId) -> u32 {
        self.node(node).ply
    }

    /// The main continuation from `node`.
    pub fn next(&self, node: NodeId) -> Option<NodeId> {
        Some(self.node(node).first_child).filter(|&child| child != Game::START)
    }

    fn next_sibling(&self, node: NodeId) -> Option<NodeId> {
        Some(self.node(node).next_sibling).filter(|&sibling| sibling != Game::START)
    }

    /// Whether the position at `node` is known, so that moves can be played from it.
    pub fn is_playable(&self, node: NodeId) -> bool {
        self.playable && !matches!(&self.node(node).content, NodeContent::Unplayed(_))
    }

    /// The main continuation from `node` to its end.
    pub fn continuation(&self, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        std::iter::successors(self.next(node), |&node| self.next(node))
    }

    /// The last position that the main continuation from `node` is known to reach.
    pub fn end_of(&self, node: NodeId) -> NodeId {
        self.continuation(node).take_while(|&node| self.is_playable(node)).last().unwrap_or(node)
    }

    /// The start and the main line, as far as their positions are known.
    pub fn played_line(&self) -> impl Iterator<Item = NodeId> + '_ {
        let nodes = std::iter::once(Game::START).chain(self.main_line());
        nodes.take_while(|&node| self.is_playable(node))
    }

    /// The positions of [`Game::played_line`].
    pub fn positions(&self) -> impl Iterator<Item = Position> + '_ {
        self.played_line().map(|node| *self.position(node))
    }

    /// The nodes from the first move to `node`.
    pub fn path(&self, node: NodeId) -> Vec<NodeId> {
        let back = std::iter::successors(Some(node), |&node| self.parent(node));
        let mut path: Vec<NodeId> = back.take_while(|&node| node != Game::START).collect();
        path.reverse();
        path
    }

    /// `node`, or the nearest before it whose position is known.
    pub fn last_playable(&self, node: NodeId) -> NodeId {
        let mut back = std::iter::successors(Some(node), |&node| self.parent(node));
        back.find(|&node| self.is_playable(node)).unwrap_or(Game::START)
    }

    /// The move's glyphs as people write them, to follow its SAN: `!? +=`.
    pub fn glyphs(&self, node: NodeId) -> String {
        let sign = |&nag: &u8| match nag {
            1..=6 => ["!", "?", "!!", "??", "!?", "?!"][usize::from(nag) - 1].to_owned(),
            10 => " =".to_owned(),
            13..=19 => {
                format!(" {}", ["~", "+=", "=+", "+/-", "-/+", "+-", "-+"][usize::from(nag) - 13])
            }
            _ => format!(" ${nag}"),
        };
        self.nags(node).iter().map(sign).collect()
    }

    /// The first move of the innermost side line that holds `node`.
    pub fn branch_of(&self, node: NodeId) -> Option<NodeId> {
        let mut back = std::iter::successors(Some(node), |&node| self.parent(node));
        back.find(|&node| self.parent(node).is_some_and(|parent| self.next(parent) != Some(node)))
    }

    /// The position in which the move at `node` was played.
    pub fn before(&self, node: NodeId) -> &Position {
        self.position(self.node(node).parent)
    }

    /// `3... Nf6`, or the written text of a move that was not played.
    pub fn label(&self, node: NodeId) -> String {
        match &self.node(node).content {
            NodeContent::Start => "the start".into(),
            NodeContent::Move(mv) => self.before(node).numbered_san(*mv),
            NodeContent::Unplayed(text) => text.to_string(),
        }
    }

    fn walk(&self) -> impl Iterator<Item = Visit> + '_ {
        enum PendingVisit {
            Continue(NodeId),
            Variation(NodeId),
            Yield(Visit),
        }
        let mut tasks = vec![PendingVisit::Continue(Game::START)];
        std::iter::from_fn(move || {
            loop {
                match tasks.pop()? {
                    PendingVisit::Yield(visit) => return Some(visit),
                    PendingVisit::Continue(parent) => {
                        let Some(node) = self.next(parent) else { continue };
                        tasks.push(PendingVisit::Continue(node));
                        tasks.extend(self.next_sibling(node).map(PendingVisit::Variation));
                        return Some(Visit::Node(node));
                    }
                    PendingVisit::Variation(node) => {
                        tasks.extend(self.next_sibling(node).map(PendingVisit::Variation));
                        tasks.extend([
                            PendingVisit::Yield(Visit::Close),
                            PendingVisit::Continue(node),
                            PendingVisit::Yield(Visit::Node(node)),
                        ]);
                        return Some(Visit::Open);
                    }
                }
            }
        })
    }

    /// Every node but the start, in the order of PGN.
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> + '_ {
        self.walk()
            .filter_map(|visit| if let Visit::Node(node) = visit { Some(node) } else { None })
    }
}

impl Node {
    fn new(content: NodeContent, position: Position, ply: u32, parent: NodeId) -> Node {
        let none = Game::START;
        Node {
            content,
            position,
            ply,
            parent,
            first_child: none,
            last_child: none,
            next_sibling: none,
            notes: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::{Options, Verifier};

    /// The first game of `pgn`, valid or not.
    pub(super) fn read(pgn: &str) -> Game {
        crate::game::read_game(pgn.as_bytes(), &mut Verifier::new(Options::utf8()))
    }

    /// The moves as they are written, on one line.
    pub(super) fn movetext(game: &Game) -> String {
        let pgn = game.to_string();
        pgn.split_once("\n\n").unwrap().1.trim_end().replace('\n', " ")
    }

    #[test]
    fn moves_after_an_error_survive_loading_and_saving() {
        let text = "1. e4 e5 2. Ke3 $4 (2. Nf3 {fine}) Nc6 {still here} 3. oops Bc5 (3... a6) 1-0";
        assert_eq!(movetext(&read(text)), text);
    }
}
