//! What plycheck's own crates do with a game beyond the promised library.

use rustc_hash::FxHashSet;

use super::{Game, NodeContent, NodeId, Visit};
use crate::finding::{Code, Finding};
use crate::grammar::Date;
use crate::replay::{Laws, Line};
use crate::time_control::TimeControl;

/// What plycheck's own crates need of a [`Game`].
pub trait GameExt {
    /// What leads to `node`.
    fn content(&self, node: NodeId) -> &NodeContent;
    /// Every move in the order of PGN, with the brackets of the variations.
    fn visits(&self) -> impl Iterator<Item = Visit> + '_;
    /// The moves that lead to `node`, with their own history of repetitions.
    fn line_to(&self, node: NodeId) -> Line;
    /// Which continuation is taken at each step to `node`. Unlike an id, this outlasts saving.
    fn route(&self, node: NodeId) -> Vec<usize>;
    /// The last playable node along a [`GameExt::route`].
    fn follow_route(&self, route: &[usize]) -> NodeId;
    /// The node that a finding is about, given the last one that is written at or before it. One
    /// about a position goes to the move that led there.
    fn node_of(&self, finding: &Finding, written_at: NodeId) -> NodeId;
    /// Makes these nodes the continuations of `parent`, in this order.
    fn set_children(&mut self, parent: NodeId, children: &[NodeId]);
    /// The values of the tags, all but Result.
    fn tag_values_mut(&mut self) -> impl Iterator<Item = &mut String>;
    /// The Date tag, or the UTCDate tag that Lichess gives in its place.
    fn date(&self) -> Option<Date>;
    /// The rules that applied on the game's date.
    fn laws(&self) -> Laws;
    /// The TimeControl tag, if it can be read.
    fn time_control(&self) -> Option<TimeControl>;
    /// One step of [`Game::graft`]: adds the move at `theirs` and its notes after `parent`.
    fn adopt(&mut self, parent: NodeId, other: &Game, theirs: NodeId) -> NodeId;
    /// Adds to `node` the comments and glyphs at `theirs` that it lacks.
    fn adopt_notes(&mut self, node: NodeId, other: &Game, theirs: NodeId);
}

impl GameExt for Game {
    fn content(&self, node: NodeId) -> &NodeContent {
        &self.node(node).content
    }

    fn visits(&self) -> impl Iterator<Item = Visit> + '_ {
        self.walk()
    }

    fn line_to(&self, node: NodeId) -> Line {
        Line::new(
            *self.position(Game::START),
            self.path(node).into_iter().map_while(|node| self.move_at(node)),
        )
    }

    fn route(&self, node: NodeId) -> Vec<usize> {
        let choice =
            |&node: &NodeId| self.children(self.node(node).parent).position(|child| child == node);
        self.path(node).iter().filter_map(choice).collect()
    }

    fn follow_route(&self, route: &[usize]) -> NodeId {
        let step = |node: &mut NodeId, &choice: &usize| {
            *node = self.children(*node).nth(choice).filter(|&child| self.is_playable(child))?;
            Some(*node)
        };
        route.iter().scan(Game::START, step).last().unwrap_or(Game::START)
    }

    fn node_of(&self, finding: &Finding, written_at: NodeId) -> NodeId {
        let is_about_position = matches!(
            finding.code,
            Code::MissedDrawClaim
                | Code::PlayAfterEnd
                | Code::ResultContradictsBoard
                | Code::WinnerCannotMate
        );
        let ply = finding.ply.filter(|_| is_about_position);
        ply.and_then(|ply| self.played_line().nth(ply as usize)).unwrap_or(written_at)
    }

    fn set_children(&mut self, parent: NodeId, children: &[NodeId]) {
        let node = self.node_mut(parent);
        (node.first_child, node.last_child) = (Game::START, Game::START);
        for &child in children {
            let linked = self.node_mut(child);
            (linked.parent, linked.next_sibling) = (parent, Game::START);
            self.link(parent, child);
        }
    }

    fn tag_values_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.tags.iter_mut().map(|(_, value)| value)
    }

    fn date(&self) -> Option<Date> {
        ["Date", "UTCDate"]
            .into_iter()
            .find_map(|name| Date::parse(self.known_tag(name)?.as_bytes()))
    }

    fn laws(&self) -> Laws {
        Laws::on(self.tag("Date").and_then(|date| Date::parse(date.as_bytes())))
    }

    fn time_control(&self) -> Option<TimeControl> {
        TimeControl::of(|name| self.tag(name).map(Into::into))
    }

    fn adopt(&mut self, parent: NodeId, other: &Game, theirs: NodeId) -> NodeId {
        let node = match other.content(theirs) {
            NodeContent::Start => parent,
            NodeContent::Move(mv) => self.follow(parent, *mv),
            NodeContent::Unplayed(word) => self.add_unplayed(parent, (**word).clone()),
        };
        self.adopt_notes(node, other, theirs);
        node
    }

    fn adopt_notes(&mut self, node: NodeId, other: &Game, theirs: NodeId) {
        fn add_new(ours: &mut Vec<String>, theirs: &[String]) {
            let known: FxHashSet<&String> = ours.iter().collect();
            let new: Vec<_> = theirs.iter().filter(|one| !known.contains(one)).cloned().collect();
            ours.extend(new);
        }
        let Some(notes) = &other.node(theirs).notes else { return };
        let ours = self.notes_mut(node);
        add_new(&mut ours.before, &notes.before);
        add_new(&mut ours.after, &notes.after);
        add_new(&mut ours.escapes, &notes.escapes);
        notes.nags.iter().for_each(|&nag| self.add_nag(node, nag));
    }
}
