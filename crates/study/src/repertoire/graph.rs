//! The moves of many games, merged by position.
//!
//! It keeps no board, only keys and moves, so that a position costs some fifty bytes.

use indexmap::IndexSet;
use plycheck_chess::{Color, Move, Position};
use plycheck_pgn::comment::without_commands;
use plycheck_pgn::game::{Game, NodeId};
use rustc_hash::FxHashMap;

/// A position of a repertoire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PositionId(u32);

impl PositionId {
    pub(super) fn all(count: usize) -> impl Iterator<Item = PositionId> {
        (0..count as u32).map(PositionId)
    }

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// The number of a [`Link`], from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct LinkId(std::num::NonZeroU32);

impl LinkId {
    fn at(index: usize) -> LinkId {
        LinkId(std::num::NonZeroU32::MIN.saturating_add(index as u32))
    }
}

/// A move from one position to another.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub from: PositionId,
    pub to: PositionId,
    pub mv: Move,
    pub mover: Color,
    /// Whether any game gives it `?` or `??`.
    pub is_marked_bad: bool,
    /// The first game that has it, counted from 0 through all files.
    pub game: u32,
    sibling: Option<LinkId>,
}

/// What the games say about a move, each thing once.
#[derive(Default)]
pub(super) struct Annotations {
    pub nags: Vec<u8>,
    pub comments: IndexSet<String>,
}

#[derive(Default)]
pub(super) struct MoveGraph {
    /// In halves, since a `u64` beside a `u32` would waste four bytes.
    by_key: FxHashMap<(u32, u32), PositionId>,
    first_links: Vec<Option<LinkId>>,
    links: Vec<Link>,
    /// Where games begin, with the comments that stand before their moves.
    pub starts: Vec<(PositionId, Position, Annotations)>,
    start_numbers: FxHashMap<PositionId, usize>,
    pub annotations: FxHashMap<LinkId, Annotations>,
}

fn halves(position: &Position) -> (u32, u32) {
    let key = position.key().0;
    (key as u32, (key >> 32) as u32)
}

impl MoveGraph {
    /// `number` counts the games from 0 through all files.
    pub fn add(&mut self, game: &Game, number: u32) {
        for node in game.nodes().filter(|&node| game.is_playable(node)) {
            let Some((mv, parent)) = game.move_at(node).zip(game.parent(node)) else { continue };
            if mv.is_null() {
                continue;
            }
            let from = self.insert(halves(game.position(parent)));
            // After a null move a line starts afresh.
            if game.move_at(parent).is_none_or(Move::is_null) {
                self.start_at(from, game.position(parent))
                    .add(game.nags(parent), comments(game, parent));
            }
            let to = self.insert(halves(game.position(node)));
            let mover = game.position(parent).turn();
            let link =
                Link { from, to, mv, mover, is_marked_bad: false, game: number, sibling: None };
            let id = self.join(link);
            self.link_mut(id).is_marked_bad |=
                game.nags(node).iter().any(|nag| matches!(nag, 2 | 4));
            if !game.nags(node).is_empty() || comments(game, node).next().is_some() {
                self.annotations.entry(id).or_default().add(game.nags(node), comments(game, node));
            }
        }
    }

    /// Takes in the moves of `other`, after its own.
    pub fn absorb(mut self, mut other: MoveGraph) -> MoveGraph {
        let mut keys: Vec<_> = other.by_key.into_iter().collect();
        keys.sort_unstable_by_key(|&(_, position_id)| position_id);
        let renumbered: Vec<PositionId> =
            keys.into_iter().map(|(key, _)| self.insert(key)).collect();
        for (position_id, position, annotations) in other.starts {
            self.start_at(renumbered[position_id.index()], &position)
                .add(&annotations.nags, annotations.comments);
        }
        for (index, link) in other.links.into_iter().enumerate() {
            let (from, to) = (renumbered[link.from.index()], renumbered[link.to.index()]);
            let id = self.join(Link { from, to, sibling: None, ..link });
            self.link_mut(id).is_marked_bad |= link.is_marked_bad;
            if let Some(annotations) = other.annotations.remove(&LinkId::at(index)) {
                self.annotations
                    .entry(id)
                    .or_default()
                    .add(&annotations.nags, annotations.comments);
            }
        }
        self
    }

    fn insert(&mut self, key: (u32, u32)) -> PositionId {
        *self.by_key.entry(key).or_insert_with(|| {
            self.first_links.push(None);
            PositionId(self.first_links.len() as u32 - 1)
        })
    }

    fn start_at(&mut self, position_id: PositionId, position: &Position) -> &mut Annotations {
        let number = *self.start_numbers.entry(position_id).or_insert_with(|| {
            self.starts.push((position_id, *position, Annotations::default()));
            self.starts.len() - 1
        });
        &mut self.starts[number].2
    }

    /// Adds `link` after the others of its position, unless it is among them.
    fn join(&mut self, link: Link) -> LinkId {
        let mut last = None;
        for (id, known) in self.links_from(link.from) {
            if known.mv == link.mv {
                return id;
            }
            last = Some(id);
        }
        let id = LinkId::at(self.links.len());
        match last {
            Some(last) => self.link_mut(last).sibling = Some(id),
            None => self.first_links[link.from.index()] = Some(id),
        }
        self.links.push(link);
        id
    }

    /// For each move, the first game that has it.
    pub fn games(&self) -> impl Iterator<Item = u32> {
        self.links.iter().map(|link| link.game)
    }

    /// Counts its games from `first`.
    pub fn renumbered(mut self, first: u32) -> MoveGraph {
        self.links.iter_mut().for_each(|link| link.game += first);
        self
    }

    pub fn position_count(&self) -> usize {
        self.first_links.len()
    }

    pub fn position_id(&self, position: &Position) -> Option<PositionId> {
        self.by_key.get(&halves(position)).copied()
    }

    pub fn start_annotations(&self, position_id: PositionId) -> Option<&Annotations> {
        self.start_numbers.get(&position_id).map(|&number| &self.starts[number].2)
    }

    pub fn link(&self, id: LinkId) -> &Link {
        &self.links[id.0.get() as usize - 1]
    }

    fn link_mut(&mut self, id: LinkId) -> &mut Link {
        &mut self.links[id.0.get() as usize - 1]
    }

    /// In the order in which the games first give them.
    pub fn links_from(&self, position_id: PositionId) -> impl Iterator<Item = (LinkId, &Link)> {
        let ids = std::iter::successors(self.first_links[position_id.index()], |&id| {
            self.link(id).sibling
        });
        ids.map(|id| (id, self.link(id)))
    }

    /// Whose repertoire this looks like: its owner has few choices, and mostly has the last move.
    pub fn likely_side(&self) -> Option<Color> {
        let (mut choices, mut last_moves) = ([0_usize; 2], [0_usize; 2]);
        for link in self.links.iter().filter(|link| !link.is_marked_bad) {
            let is_choice = link.sibling.is_some_and(|other| !self.link(other).is_marked_bad);
            choices[link.mover as usize] += usize::from(is_choice);
            last_moves[link.mover as usize] +=
                usize::from(self.first_links[link.to.index()].is_none());
        }
        let mostly = |counts: [usize; 2]| {
            Color::ALL.into_iter().find(|&side| counts[side as usize] > 2 * counts[!side as usize])
        };
        match (mostly(choices).map(|opponent| !opponent), mostly(last_moves)) {
            (Some(first), Some(second)) if first != second => None,
            (first, second) => first.or(second),
        }
    }
}

/// Clocks and evaluations belong to one game, not to the move.
fn comments(game: &Game, node: NodeId) -> impl Iterator<Item = String> {
    let is_of_the_game = |name: &str| matches!(name, "clk" | "emt" | "eval" | "timestamp");
    let kept = game.comments(node).map(move |comment| without_commands(comment, is_of_the_game));
    kept.filter(|comment| !comment.is_empty())
}

impl Annotations {
    fn add(&mut self, nags: &[u8], comments: impl IntoIterator<Item = String>) {
        for nag in nags {
            if !self.nags.contains(nag) {
                self.nags.push(*nag);
            }
        }
        self.comments.extend(comments);
    }

    /// What is meant for people, as one text.
    pub fn prose(&self) -> String {
        without_commands(
            &Vec::from_iter(self.comments.iter().map(String::as_str)).join(" "),
            |_| true,
        )
    }
}
