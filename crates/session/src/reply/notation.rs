//! A game laid out for reading.

use plycheck_chess::Color;
use plycheck_pgn::comment::without_commands;
use plycheck_pgn::game::{Game, NodeId, Visit};
use plycheck_pgn::internal::GameExt;

/// The moves with their variations and comments.
#[derive(Clone, Debug)]
pub struct Notation {
    /// The players or the event, if the game names any.
    pub title: Option<String>,
    /// In the order of PGN.
    pub paragraphs: Vec<NotationParagraph>,
    /// Whether all is to be shown, however little room there is.
    pub is_whole: bool,
}

/// Moves of one line, up to where a variation branches off.
#[derive(Clone, Debug, Default)]
pub struct NotationParagraph {
    /// How many variations it is inside.
    pub depth: usize,
    /// Whether a variation starts with it.
    pub starts_variation: bool,
    /// What it holds.
    pub items: Vec<NotationItem>,
}

/// A part of a paragraph.
#[derive(Clone, Debug)]
pub enum NotationItem {
    /// A move with its glyphs and, where that is usual, its number; or the result.
    Move(String),
    /// The same, with the cursor on it.
    Cursor(String),
    /// What is written for people.
    Comment(String),
}

impl Notation {
    pub(crate) fn of(game: &Game, cursor: NodeId, is_whole: bool) -> Notation {
        let (mut paragraphs, mut open) = (Vec::new(), NotationParagraph::default());
        open.items.extend((cursor == Game::START).then(|| NotationItem::Cursor("start".into())));
        open.comment(&game.prose(Game::START));
        for visit in game.visits() {
            let depth = match visit {
                Visit::Node(node) => {
                    open.add(game, node, node == cursor);
                    continue;
                }
                Visit::Open => open.depth + 1,
                Visit::Close => open.depth.saturating_sub(1),
            };
            let starts_variation = visit == Visit::Open;
            let next = NotationParagraph { depth, starts_variation, items: Vec::new() };
            paragraphs.push(std::mem::replace(&mut open, next));
        }
        open.items.push(NotationItem::Move(game.result().to_string()));
        paragraphs.push(open);
        paragraphs.retain(|paragraph| !paragraph.items.is_empty());
        let is_named = ["White", "Black", "Event"].iter().any(|tag| game.known_tag(tag).is_some());
        Notation { title: is_named.then(|| game.title()), paragraphs, is_whole }
    }
}

impl NotationParagraph {
    fn add(&mut self, game: &Game, node: NodeId, is_cursor: bool) {
        let (notes, before) = (game.notes(node), game.before(node));
        self.comment(&notes.before.join(" "));
        let follows_move = !matches!(self.items.last(), None | Some(NotationItem::Comment(_)));
        let is_bare = before.turn() == Color::Black && follows_move && game.ply(node) > 1;
        let label = match game.move_at(node).filter(|_| is_bare) {
            Some(mv) => before.san(mv),
            None => game.label(node),
        };
        let text = label + &game.glyphs(node);
        self.items.push(if is_cursor {
            NotationItem::Cursor(text)
        } else {
            NotationItem::Move(text)
        });
        self.comment(&notes.after.join(" "));
    }

    fn comment(&mut self, text: &str) {
        let prose = without_commands(text, |_| true);
        self.items.extend((!prose.trim().is_empty()).then_some(NotationItem::Comment(prose)));
    }
}
