//! The review of one game: asking the engines, and judging each move by their answers.

use std::sync::Arc;

use plycheck_chess::{Color, DrawRule, Move, Position};
use plycheck_pgn::comment::Evaluation;
use plycheck_pgn::finding::Finding;
use plycheck_pgn::game::{Game, NodeId};
use plycheck_pgn::internal::GameExt;
use plycheck_pgn::replay::Line;
use plycheck_tablebase::Tablebases;
use rustc_hash::FxHashMap;

use super::accuracy::{self, MoveAccuracy};
use super::endings::exact_eval;
use super::position_eval::PositionEval;
use super::verdict::{Grade, MoveVerdict};
use crate::engine::{EngineError, EnginePool, JobHandle};
use crate::score::{chances, win_percent};

/// So many positions go to one engine, the last first, so that it has the later ones in mind. The
/// number is fixed so that the verdicts do not depend on how many engines there are.
const POSITIONS_PER_JOB: usize = 16;
/// What Lichess takes the starting position to be worth.
const FIRST_MOVE: Evaluation = Evaluation::Centipawns(15);

/// A move, and what it did to the evaluation.
#[derive(Clone, Debug, PartialEq)]
pub struct MoveReview {
    /// Its place in the game.
    pub node: NodeId,
    /// The position in which it was played.
    pub position: Position,
    /// The move.
    pub mv: Move,
    /// The evaluation with the best move.
    pub before: Evaluation,
    /// The evaluation with this one.
    pub after: Evaluation,
    /// How deep the engine searched for `after`; `None` if that did not come from it.
    pub depth: Option<u32>,
    /// The winner that a tablebase gives after it, if it gave none or another before.
    pub tablebase_winner: Option<Color>,
    /// `None` if the move is good enough.
    pub verdict: Option<MoveVerdict>,
    /// `None` outside the main line, and for a mate, which Lichess does not count.
    accuracy: Option<MoveAccuracy>,
}

/// A draw that could have been claimed, and what playing on was worth. It prints as one sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClaimReview {
    /// Where the claim was open.
    pub node: NodeId,
    /// The position there; the player to move had the claim.
    pub position: Position,
    /// Its ground.
    pub rule: DrawRule,
    /// The position's worth without the draw.
    pub worth: Evaluation,
}

impl std::fmt::Display for ClaimReview {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (side, number) = (self.position.turn(), self.position.move_number());
        let judgement = match chances(self.worth, side) {
            ..=-0.1 => "was a mistake",
            0.1.. => "was right",
            _ => "cost nothing",
        };
        write!(f, "{side} could have claimed a draw at move {number} ({}); ", self.rule.name())?;
        write!(f, "the position was worth {:+}, so playing on {judgement}.", self.worth)
    }
}

/// How well a game was played.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GameReview {
    /// The main line, in order.
    pub moves: Vec<MoveReview>,
    /// The moves of the variations, if they were asked for.
    pub variations: Vec<MoveReview>,
    /// The draws that were not claimed.
    pub claims: Vec<ClaimReview>,
}

impl GameReview {
    /// The main line's moves by `side`.
    pub fn moves_by(&self, side: Color) -> impl Iterator<Item = &MoveReview> + Clone {
        self.moves.iter().filter(move |reviewed| reviewed.position.turn() == side)
    }

    /// From 0 to 100; `None` if `side` has no move that counts.
    pub fn accuracy(&self, side: Color) -> Option<f64> {
        accuracy_of(self.moves_by(side))
    }

    /// How many of the moves by `side` have this grade.
    pub fn count(&self, side: Color, grade: Grade) -> usize {
        self.moves_by(side).filter(|reviewed| reviewed.grade() == Some(grade)).count()
    }
}

impl MoveReview {
    /// `None` if the move is good enough.
    pub fn grade(&self) -> Option<Grade> {
        self.verdict.as_ref().map(|verdict| verdict.grade)
    }

    /// How many points of Win% the move gave away.
    pub fn loss(&self) -> f64 {
        let side = self.position.turn();
        (win_percent(self.before, side) - win_percent(self.after, side)).max(0.0)
    }
}

pub(super) fn accuracy_of<'a>(moves: impl Iterator<Item = &'a MoveReview>) -> Option<f64> {
    accuracy::overall(moves.filter_map(|reviewed| reviewed.accuracy))
}

/// A review whose questions are with the engines.
pub(super) struct PendingReview {
    pub game: Arc<Game>,
    /// The side whose moves get verdicts, if not both.
    pub only_side: Option<Color>,
    /// Each comes after its parent.
    nodes: Vec<NodeId>,
    known: FxHashMap<NodeId, PositionEval>,
    /// The evaluations that the game came with, each with its depth if that is stated.
    written: FxHashMap<NodeId, (PositionEval, Option<u16>)>,
    stretches: Vec<JobHandle<Vec<(NodeId, PositionEval)>>>,
    claims: Vec<JobHandle<Option<ClaimReview>>>,
}

impl PendingReview {
    pub fn new(game: Game, with_variations: bool) -> PendingReview {
        let mut nodes: Vec<NodeId> = game.played_line().collect();
        if with_variations {
            nodes.truncate(1);
            nodes.extend(game.nodes().filter(|&node| game.is_playable(node)));
        }
        let finished = nodes.iter().filter(|&&node| !game.position(node).has_legal_move());
        let known =
            finished.map(|&node| (node, PositionEval::new(game.position(node), None))).collect();
        let game = Arc::new(game);
        PendingReview {
            game,
            only_side: None,
            nodes,
            known,
            written: FxHashMap::default(),
            stretches: Vec::new(),
            claims: Vec::new(),
        }
    }

    /// Takes what the tables know, which no engine and no comment then overrules.
    pub fn consult(&mut self, tablebases: &Tablebases) {
        for &node in &self.nodes {
            let played = self.game.next(node).and_then(|next| self.game.move_at(next));
            let eval = exact_eval(self.game.position(node), played, tablebases);
            self.known.extend(eval.map(|eval| (node, eval)));
        }
    }

    /// Takes the evaluations that the game's comments have, and says whether there were any.
    pub fn reuse_evaluations(&mut self) -> bool {
        let (game, before) = (&self.game, self.known.len());
        for &node in &self.nodes {
            if let Some(eval) = written_eval(game, node) {
                self.known.entry(node).or_insert(eval);
            }
        }
        let reused = self.known.len() > before;
        if reused && *game.position(Game::START) == Position::default() {
            self.known.entry(Game::START).or_insert(PositionEval::bare(FIRST_MOVE));
        }
        reused
    }

    /// Lets each `[%eval]` of `source` overrule a shallower search. The scores of an engine match
    /// are left out, since they are two players' opinions.
    pub fn respect_evaluations(&mut self, source: &Game) {
        let evaluated =
            self.nodes.iter().filter(|&&it| source.command(it, "eval").next().is_some());
        let written = |&node| Some((node, (written_eval(source, node)?, source.facts(node).depth)));
        self.written = evaluated.filter_map(written).collect();
    }

    pub fn needs_engine(&self) -> bool {
        self.known.len() < self.nodes.len()
    }

    pub fn ask(&mut self, pool: &EnginePool) {
        let open: Vec<NodeId> = self
            .nodes
            .iter()
            .rev()
            .copied()
            .filter(|node| !self.known.contains_key(node))
            .collect();
        for stretch in open.chunks(POSITIONS_PER_JOB) {
            let (game, stretch) = (self.game.clone(), stretch.to_vec());
            self.stretches.push(pool.submit(move |engine| {
                let evaluate = |node| {
                    let best = engine.best(&game.line_to(node))?;
                    Ok((node, PositionEval::new(game.position(node), best)))
                };
                stretch.into_iter().map(evaluate).collect()
            }));
        }
    }

    /// Asks about the missed draw claims among the game's findings.
    pub fn ask_about_claims(&mut self, pool: &EnginePool, findings: &[Finding]) {
        for finding in findings {
            let node = finding.ply.and_then(|ply| self.game.played_line().nth(ply as usize));
            let Some((claim, node)) = finding.claim.as_ref().zip(node) else { continue };
            let (position, rule) = (*self.game.position(node), claim.rule);
            self.claims.push(pool.submit(move |engine| {
                // With its history the engine would count on the very draw that is in question.
                let best = engine.best(&Line::new(position.without_halfmove_clock(), []))?;
                Ok(best.map(|best| ClaimReview { node, position, rule, worth: best.score }))
            }));
        }
    }

    /// Waits for the engines, and tells `progress` how many of how many positions are done.
    pub fn finish(self, mut progress: impl FnMut(u64, u64)) -> Result<GameReview, EngineError> {
        let PendingReview { game, only_side, nodes, mut known, mut written, stretches, claims } =
            self;
        // The answers come last position first, so each learns from those that follow it.
        for stretch in stretches {
            progress(known.len() as u64, nodes.len() as u64);
            for (node, mut eval) in stretch.wait()? {
                let continuation = |child| {
                    Some((game.move_at(child).filter(|mv| !mv.is_null())?, known.get(&child)?))
                };
                let continuations: Vec<_> = game.children(node).filter_map(continuation).collect();
                eval.learn(game.position(node), &continuations);
                if let Some((mut deeper, depth)) = written.remove(&node)
                    && is_deeper(depth, eval.depth)
                {
                    // The deeper score may be what shows the move of the game to be bad.
                    let played = game.next(node).and_then(|next| game.move_at(next));
                    if deeper.line.is_empty() && eval.line.first() != played.as_ref() {
                        deeper.line = eval.line;
                    }
                    eval = deeper;
                }
                known.insert(node, eval);
            }
        }
        let mut review = GameReview::default();
        let mut main_line = game.main_line().peekable();
        for reviewed in nodes.iter().filter_map(|&node| judge(&game, node, &known, only_side)) {
            match main_line.next_if_eq(&reviewed.node) {
                Some(_) => review.moves.push(reviewed),
                None => review.variations.push(reviewed),
            }
        }
        weigh(&mut review.moves);
        for claim in claims {
            review.claims.extend(claim.wait()?);
        }
        Ok(review)
    }
}

/// Whether an evaluation in a game outranks one of this run. One that states no depth may be of
/// any.
pub(super) fn is_deeper(written: Option<u16>, searched: Option<u32>) -> bool {
    written.zip(searched).is_none_or(|(written, searched)| u32::from(written) > searched)
}

fn written_eval(game: &Game, node: NodeId) -> Option<PositionEval> {
    let score = game.evaluation(node).filter(|&score| score != Evaluation::Mate(0))?;
    Some(PositionEval { line: better_line(game, node), ..PositionEval::bare(score) })
}

/// The variation that stands beside a move marked as bad, as Lichess and `annotate` write it.
fn better_line(game: &Game, node: NodeId) -> Vec<Move> {
    let is_bad = |&node: &NodeId| Grade::ALL.iter().any(|bad| game.nags(node).contains(&bad.nag()));
    let better = game.next(node).filter(is_bad).and_then(|_| game.children(node).nth(1));
    let nodes = std::iter::successors(better.filter(|node| !is_bad(node)), |&node| game.next(node));
    nodes.map_while(|node| game.move_at(node).filter(|mv| !mv.is_null())).collect()
}

fn judge(
    game: &Game,
    node: NodeId,
    known: &FxHashMap<NodeId, PositionEval>,
    only_side: Option<Color>,
) -> Option<MoveReview> {
    let (before, after) = (known.get(&game.parent(node)?)?, known.get(&node)?);
    let (position, mv) = (*game.before(node), game.move_at(node)?);
    Some(MoveReview {
        node,
        position,
        mv,
        before: before.score,
        after: after.score,
        depth: after.depth,
        tablebase_winner: after
            .tablebase_winner
            .filter(|_| after.tablebase_winner != before.tablebase_winner),
        verdict: (only_side != Some(!position.turn()))
            .then(|| MoveVerdict::of(&position, mv, before, after))
            .flatten(),
        accuracy: None,
    })
}

fn weigh(moves: &mut [MoveReview]) {
    let Some(first) = moves.first() else { return };
    let counted = moves.iter().filter(|last| last.position.after(last.mv).winner().is_none());
    let scores = [first.before].into_iter().chain(counted.map(|reviewed| reviewed.after));
    let win_percents: Vec<f64> = scores.map(|score| win_percent(score, Color::White)).collect();
    let parts = accuracy::of_moves(&win_percents, first.position.turn() == Color::White);
    for (reviewed, part) in moves.iter_mut().zip(parts) {
        reviewed.accuracy = Some(part);
    }
}
