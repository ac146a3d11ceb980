//! Comments that `export` adds.

use plycheck_pgn::finding::Code;
use plycheck_pgn::game::{Game, NodeId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::DrawnGame;

/// Which moves get their FEN as a comment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FenComments {
    /// Every move that was played, in side lines too.
    All,
    /// The last move of the main line.
    Last,
}

impl FenComments {
    pub(super) fn add_to(self, game: &mut Game) {
        let mut nodes: Vec<NodeId> = match self {
            FenComments::All => game.nodes().collect(),
            FenComments::Last => vec![game.end_of(Game::START)],
        };
        nodes.retain(|&node| game.is_playable(node));
        for node in nodes {
            add_once(game, node, &game.position(node).fen());
        }
    }
}

/// Writing the game mends these, so they would be false in it.
const MENDED: [Code; 5] = [
    Code::WrongMark,
    Code::NonstandardNotation,
    Code::MissingTag,
    Code::MissingResult,
    Code::WrongMoveNumber,
];

pub(super) fn findings(DrawnGame { game, findings, .. }: &mut DrawnGame) {
    let evened = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    // An earlier export may have written them in.
    let mut known = FxHashMap::<NodeId, FxHashSet<String>>::default();
    for (node, finding) in findings.iter().filter(|(_, finding)| !MENDED.contains(&finding.code)) {
        // The closing marker comes after any last variation, but is about the main line.
        let is_astray = !finding.variation && game.branch_of(*node).is_some();
        let node = if is_astray { game.end_of(Game::START) } else { *node };
        let message = finding.message.replace('{', "(").replace('}', ")");
        let comment = format!("{} {}: {message}", finding.severity.name(), finding.code);
        let known = known.entry(node).or_insert_with(|| game.comments(node).map(evened).collect());
        if known.insert(evened(&comment)) {
            game.add_comment(node, &comment);
        }
    }
}

/// Adds a comment unless an earlier export has done so.
pub(super) fn add_once(game: &mut Game, node: NodeId, comment: &str) {
    let is_same = |known: &str| known.split_whitespace().eq(comment.split_whitespace());
    if !game.comments(node).any(is_same) {
        game.add_comment(node, comment);
    }
}
