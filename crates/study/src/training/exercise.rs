//! One position to solve, from one game of a PGN file.
//!
//! The solver has the side to move. The main line and the variations are the right answers, except
//! for variations marked `?`, whose comments say what is wrong. In a short mate, any move that
//! mates as fast is right.

use plycheck_chess::{Move, Position};
use plycheck_pgn::game::{Game, NodeId};

use crate::engine::mate;

/// Longer mates take too long to prove, and are judged by the file's moves alone.
const LONGEST_WRITTEN_MATE: u32 = 4;

/// An exercise as it stands.
#[derive(Clone)]
pub struct ExerciseState {
    source: Game,
    position: Position,
    /// Where `position` is in the source, until another mate leaves it.
    node: Option<NodeId>,
    mate_in: Option<u8>,
    is_flawless: bool,
}

/// A move, and what its file says about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CommentedMove {
    /// Where it is played.
    pub position: Position,
    /// The move.
    pub mv: Move,
    /// Empty if there is none.
    pub comment: String,
}

/// What became of a try.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(clippy::large_enum_variant, reason = "there is one at a time")]
pub enum Attempt {
    /// The position stays.
    Wrong(WrongMoveReason),
    /// The move and the defence have been played, and another move is to be found.
    Continues([CommentedMove; 2]),
    /// These moves ended the exercise.
    Solved(Vec<CommentedMove>),
}

/// Why a try is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WrongMoveReason {
    /// The file says why.
    Written(String),
    /// It leaves the other side no move.
    Stalemate,
    /// There is a defence.
    NoMate {
        /// In how many moves there is a mate.
        moves: u8,
        /// The defence.
        reply: Move,
    },
    /// The file has another move.
    Other,
}

impl ExerciseState {
    /// `None` if the game is of a variant, or has no solution that can be played. A mate of up to `unwritten_mate`
    /// moves is sought even where the game does not end in one.
    pub(super) fn new(source: Game, unwritten_mate: u8) -> Option<ExerciseState> {
        let (position, end) = (*source.position(Game::START), source.end_of(Game::START));
        if position.is_variant() {
            return None;
        }
        let most = match source.position(end).is_checkmate() {
            true => source.ply(end).div_ceil(2).min(LONGEST_WRITTEN_MATE) as u8,
            false => unwritten_mate,
        };
        let mate_in = mate::shortest(&position, most);
        let exercise =
            ExerciseState { source, position, node: Some(Game::START), mate_in, is_flawless: true };
        (exercise.source.is_playable(Game::START) && exercise.solution().is_some())
            .then_some(exercise)
    }

    /// The game that it comes from.
    pub fn source(&self) -> &Game {
        &self.source
    }

    /// The position in which a move is to be found.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// In how many moves there is a mate to find, if that is proven.
    pub fn mate_in(&self) -> Option<u8> {
        self.mate_in
    }

    /// Whether there has been no wrong try and no hint.
    pub fn is_flawless(&self) -> bool {
        self.is_flawless
    }

    /// The right move. Asking for it costs the point.
    pub fn reveal(&mut self) -> Option<Move> {
        self.is_flawless = false;
        self.solution()
    }

    /// Plays the rest of the solution, and returns its moves.
    pub fn give_up(&mut self) -> Vec<CommentedMove> {
        let mut moves = Vec::new();
        while let Some(mv) = self.reveal() {
            match self.attempt(mv) {
                Attempt::Continues(played) => moves.extend(played),
                Attempt::Solved(played) => return [moves, played].concat(),
                Attempt::Wrong(_) => break,
            }
        }
        moves
    }

    /// Judges a legal move, and plays it if it is right.
    pub fn attempt(&mut self, mv: Move) -> Attempt {
        if !self.is_right(mv) {
            self.is_flawless = false;
            return Attempt::Wrong(self.objection(mv));
        }
        let own = self.play(mv);
        let longest = || mate::longest_defence(&self.position, self.mate_in? - 1);
        let Some(defence) = self.next_written().or_else(longest) else {
            return Attempt::Solved(vec![own]);
        };
        let played = [own, self.play(defence)];
        self.mate_in = self.mate_in.and_then(|moves| mate::shortest(&self.position, moves - 1));
        if self.solution().is_some() {
            Attempt::Continues(played)
        } else {
            Attempt::Solved(played.into())
        }
    }

    fn written(&self, mv: Move) -> Option<NodeId> {
        self.source.children(self.node?).find(|&child| self.source.move_at(child) == Some(mv))
    }

    fn next_written(&self) -> Option<Move> {
        self.source.move_at(self.source.next(self.node?)?)
    }

    fn is_right(&self, mv: Move) -> bool {
        let is_marked_bad = |node| self.source.notes(node).marks_a_wrong_try();
        let is_approved = |node| self.next_written() == Some(mv) || !is_marked_bad(node);
        match self.mate_in {
            Some(moves) => mate::forces_mate(&self.position, mv, moves),
            None => {
                self.written(mv).is_some_and(is_approved) || self.position.after(mv).is_checkmate()
            }
        }
    }

    fn solution(&self) -> Option<Move> {
        let written = self.next_written().filter(|&mv| self.is_right(mv));
        written.or_else(|| mate::key_move(&self.position, self.mate_in?))
    }

    fn play(&mut self, mv: Move) -> CommentedMove {
        let position = self.position;
        (self.node, self.position) = (self.written(mv), position.after(mv));
        CommentedMove {
            position,
            mv,
            comment: self.node.map(|node| self.source.prose(node)).unwrap_or_default(),
        }
    }

    fn objection(&self, mv: Move) -> WrongMoveReason {
        let after = self.position.after(mv);
        let written = self.written(mv).map(|node| self.source.prose(node));
        if let Some(prose) = written.filter(|prose| !prose.is_empty()) {
            return WrongMoveReason::Written(prose);
        }
        if after.is_stalemate() {
            return WrongMoveReason::Stalemate;
        }
        let refuted = |moves| {
            Some(WrongMoveReason::NoMate { moves, reply: mate::escape(&after, moves - 1)? })
        };
        self.mate_in.and_then(refuted).unwrap_or(WrongMoveReason::Other)
    }
}
