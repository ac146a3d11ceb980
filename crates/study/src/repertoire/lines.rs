//! One side's lines, and the way to each of their positions.

use std::collections::VecDeque;

use plycheck_chess::{Color, Move, Position};
use plycheck_pgn::replay::Line;

use super::graph::{Link, LinkId, MoveGraph, PositionId};

/// One side's prepared moves. A move of that side that is marked `?` or `??` is no part of it, nor
/// is what only follows from one; the opponent's mistakes are, with their refutations.
pub struct Repertoire {
    pub(super) side: Color,
    pub(super) graph: MoveGraph,
    /// Each file's name, and how many games come before it.
    files: Vec<(String, u32)>,
    /// The positions from which all others are reached, the standard one first.
    pub(super) roots: Vec<(PositionId, Position)>,
    /// For each position, the last step of the shortest way to it.
    pub(super) reached_by: Vec<ReachedBy>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ReachedBy {
    Never,
    /// By its place among the roots.
    Root(u32),
    By(LinkId),
}

/// A position in which one's own side is given more than one move.
pub struct Conflict<'a> {
    /// Where it is.
    pub position_id: PositionId,
    /// Each move, and the first game that gives it.
    pub moves: Vec<(Move, GameOrigin<'a>)>,
}

/// A game of a repertoire's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameOrigin<'a> {
    /// `None` if there is only one.
    pub file: Option<&'a str>,
    /// Within its file, from 1.
    pub game: u32,
}

impl Repertoire {
    pub(super) fn new(side: Color, graph: MoveGraph, files: Vec<(String, u32)>) -> Repertoire {
        let mut starts: Vec<_> =
            graph.starts.iter().map(|&(position_id, start, _)| (position_id, start)).collect();
        starts.sort_by_key(|(_, start)| !start.repeats(&Position::default()));
        let mut repertoire =
            Repertoire { side, graph, files, roots: Vec::new(), reached_by: Vec::new() };
        repertoire.find_reachable(starts);
        repertoire
    }

    /// Whose it is.
    pub fn side(&self) -> Color {
        self.side
    }

    /// How many positions it has, with either side to move.
    pub fn positions(&self) -> usize {
        self.reached_by.iter().filter(|&&reached| reached != ReachedBy::Never).count()
    }

    /// Where the lines begin: the standard position if the files have it.
    pub fn start(&self) -> Position {
        self.roots.first().map_or_else(Position::default, |&(_, position)| position)
    }

    /// `None` if the repertoire does not reach the position.
    pub fn position_id(&self, position: &Position) -> Option<PositionId> {
        self.graph
            .position_id(position)
            .filter(|position_id| self.reached_by[position_id.index()] != ReachedBy::Never)
    }

    /// The moves that it gives in `position`, for either side.
    pub fn prepared(&self, position: &Position) -> Vec<Move> {
        self.position_id(position)
            .map(|position_id| self.moves(position_id).collect())
            .unwrap_or_default()
    }

    /// The moves that it gives at `position_id`.
    pub fn moves(&self, position_id: PositionId) -> impl Iterator<Item = Move> {
        self.links(position_id).map(|(_, link)| link.mv)
    }

    /// Whether the files have `mv` in `position` as a mistake of one's own.
    pub fn rejects(&self, position: &Position, mv: Move) -> bool {
        let is_rejected = |(_, link): (LinkId, &Link)| link.mv == mv && !self.admits(link);
        self.graph
            .position_id(position)
            .is_some_and(|position_id| self.graph.links_from(position_id).any(is_rejected))
    }

    /// What the files say about `mv` in `position`, even if it is marked as a mistake.
    pub fn comment(&self, position: &Position, mv: Move) -> Option<String> {
        let mut links = self.graph.links_from(self.graph.position_id(position)?);
        let (id, _) = links.find(|(_, link)| link.mv == mv)?;
        Some(self.graph.annotations.get(&id)?.prose()).filter(|prose| !prose.is_empty())
    }

    /// The shortest way to `position_id`.
    pub fn line(&self, position_id: PositionId) -> Line {
        let (mut at, mut moves) = (position_id, Vec::new());
        while let ReachedBy::By(id) = self.reached_by[at.index()] {
            moves.push(self.graph.link(id).mv);
            at = self.graph.link(id).from;
        }
        let start = match self.reached_by[at.index()] {
            ReachedBy::Root(number) => self.roots[number as usize].1,
            _ => self.start(),
        };
        Line::new(start, moves.into_iter().rev())
    }

    /// The positions in which one's own side has a prepared move, the earliest first.
    pub fn own_positions(&self) -> impl Iterator<Item = (PositionId, Position)> {
        let mut queue: VecDeque<(PositionId, Position)> = self.roots.iter().copied().collect();
        let all = std::iter::from_fn(move || {
            let (position_id, position) = queue.pop_front()?;
            let onward = self.links(position_id).filter(|&(id, link)| self.arrives_by(id, link));
            queue.extend(onward.map(|(_, link)| (link.to, position.after(link.mv))));
            Some((position_id, position))
        });
        all.filter(|(position_id, position)| {
            position.turn() == self.side && self.has_moves(*position_id)
        })
    }

    /// In the order in which the files reach them.
    pub fn conflicts(&self) -> impl Iterator<Item = Conflict<'_>> {
        let is_conflict = |&position_id: &PositionId| {
            self.reached_by[position_id.index()] != ReachedBy::Never
                && self.links(position_id).nth(1).is_some_and(|(_, link)| link.mover == self.side)
        };
        PositionId::all(self.graph.position_count()).filter(is_conflict).map(|position_id| {
            let moves = self.links(position_id).map(|(_, link)| (link.mv, self.source(link.game)));
            Conflict { position_id, moves: moves.collect() }
        })
    }

    /// Keeps only what follows `position`, and says whether the repertoire has it.
    pub fn keep_from(&mut self, position: &Position) -> bool {
        self.position_id(position)
            .map(|position_id| self.find_reachable([(position_id, *position)]))
            .is_some()
    }

    pub(super) fn has_moves(&self, position_id: PositionId) -> bool {
        self.links(position_id).next().is_some()
    }

    /// With the lines of `other`, which is for the same side, after its own.
    pub(super) fn joined(mut self, other: Repertoire) -> Repertoire {
        let numbers = self.graph.games().chain(self.files.iter().map(|file| file.1));
        let first = numbers.max().map_or(0, |last| last + 1);
        self.files.extend(other.files.into_iter().map(|(name, before)| (name, first + before)));
        Repertoire::new(self.side, self.graph.absorb(other.graph.renumbered(first)), self.files)
    }

    pub(super) fn file_of(&self, game: u32) -> &str {
        &self.file_entry(game).0
    }

    fn file_entry(&self, game: u32) -> &(String, u32) {
        &self.files[self.files.partition_point(|file| file.1 <= game) - 1]
    }

    fn source(&self, game: u32) -> GameOrigin<'_> {
        let (file, before) = self.file_entry(game);
        GameOrigin { file: (self.files.len() > 1).then_some(file), game: game - before + 1 }
    }

    fn admits(&self, link: &Link) -> bool {
        !(link.is_marked_bad && link.mover == self.side)
    }

    fn links(&self, position_id: PositionId) -> impl Iterator<Item = (LinkId, &Link)> {
        self.graph.links_from(position_id).filter(|(_, link)| self.admits(link))
    }

    fn arrives_by(&self, id: LinkId, link: &Link) -> bool {
        self.reached_by[link.to.index()] == ReachedBy::By(id)
    }

    /// Works out what can be reached from `starts`, and how.
    fn find_reachable(&mut self, starts: impl IntoIterator<Item = (PositionId, Position)>) {
        let (mut reached_by, mut roots) =
            (vec![ReachedBy::Never; self.graph.position_count()], Vec::new());
        for (position_id, position) in starts {
            if reached_by[position_id.index()] == ReachedBy::Never {
                reached_by[position_id.index()] = ReachedBy::Root(roots.len() as u32);
                roots.push((position_id, position));
                self.mark_reachable(&mut reached_by, position_id, |link| self.admits(link));
            }
        }
        (self.reached_by, self.roots) = (reached_by, roots);
    }

    fn mark_reachable(
        &self,
        reached_by: &mut [ReachedBy],
        from: PositionId,
        admits: impl Fn(&Link) -> bool,
    ) {
        let mut queue = VecDeque::from([from]);
        while let Some(position_id) = queue.pop_front() {
            for (id, link) in self.graph.links_from(position_id).filter(|(_, link)| admits(link)) {
                if reached_by[link.to.index()] == ReachedBy::Never {
                    reached_by[link.to.index()] = ReachedBy::By(id);
                    queue.push_back(link.to);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{game, repertoire};

    #[test]
    fn ones_own_mistakes_are_left_out_and_the_opponents_are_not() {
        let text = "1. e4 c5 2. Nf3 d6 (2... f5? {Never.} 3. exf5 d5) *";
        let position = game("1. e4 c5 2. Nf3 *").positions().last().unwrap();
        let black = repertoire(text, Some(Color::Black));
        assert_eq!((black.positions(), black.conflicts().count()), (5, 0));
        assert_eq!(black.prepared(&position), [position.parse_move("d6").unwrap()]);
        assert_eq!(black.comment(&position, position.parse_move("f5").unwrap()).unwrap(), "Never.");
        assert_eq!(repertoire(text, Some(Color::White)).own_positions().count(), 3);
    }
}
