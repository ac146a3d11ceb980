//! The built-in search: alpha-beta with iterative deepening, a table of positions and a quiescence
//! search.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use plycheck_chess::{Bitboard, Key, Move, Position, Role};
use plycheck_pgn::replay::Line;
use plycheck_tablebase::lone_pawn_wins;
use rustc_hash::FxHashMap;

use super::evaluate::{evaluate, value};

pub(super) const MATE: i32 = 100_000;
pub(super) const MOST_PLIES: i32 = 64;
/// Scores beyond this are mates.
const DECIDED: i32 = MATE - 2 * MOST_PLIES;
/// The least search still sees one move ahead, unless a composed position makes that endless.
const NODES_FOR_FIRST_LOOK: u64 = 100_000;
/// How far past its depth a search follows checks and captures.
const MOST_EXTRA_PLIES: i32 = 12;
const MOST_TABLE_ENTRIES: usize = 1 << 20;
/// How much a half-move can gain in centipawns, beside the piece that it takes.
const MARGIN: i32 = 150;

/// How much a search may do. Without a deadline, it gives the same answer on every machine.
#[derive(Clone, Copy)]
pub(super) struct SearchLimits<'a> {
    pub depth: u8,
    pub nodes: u64,
    pub deadline: Option<Instant>,
    pub stop: &'a AtomicBool,
}

/// A move of the position that is searched.
#[derive(Clone, Copy)]
pub(super) struct RootMove {
    pub mv: Move,
    /// For the side to move, with the bias.
    pub score: i32,
    bias: i32,
}

/// What an earlier visit to a position found.
#[derive(Clone, Copy)]
struct TableEntry {
    best: Option<Move>,
    depth: i32,
    least: i32,
    most: i32,
}

pub(super) struct AlphaBeta<'a> {
    limits: SearchLimits<'a>,
    table: FxHashMap<Key, TableEntry>,
    /// How often each kind of piece has refuted something by a quiet move to each square.
    history_scores: [[[i32; 64]; 8]; 2],
    /// The positions of the game and of the line being searched.
    history: Vec<Key>,
    nodes: u64,
    /// The depth that has been searched in full.
    pub reached: u8,
}

impl<'a> AlphaBeta<'a> {
    pub fn new(limits: SearchLimits<'a>) -> AlphaBeta<'a> {
        AlphaBeta {
            limits,
            table: FxHashMap::default(),
            history_scores: [[[0; 64]; 8]; 2],
            history: Vec::new(),
            nodes: 0,
            reached: 0,
        }
    }

    /// The best `lines` moves, when each is liked by `bias` centipawns more than it deserves.
    pub fn think(
        &mut self,
        game: &Line,
        lines: usize,
        mut bias: impl FnMut() -> i32,
    ) -> Vec<RootMove> {
        let position = game.end;
        let recent = game.positions_from(game.plies().saturating_sub(position.halfmove_clock()));
        self.history = recent.map(|(_, position)| position.key()).collect();
        let first_look = |mv| RootMove { mv, score: -evaluate(&position.after(mv)), bias: bias() };
        let mut ranked: Vec<RootMove> =
            position.legal_moves().into_iter().map(first_look).collect();
        ranked.sort_by_key(|root| Reverse(root.score));
        while self.reached < self.limits.depth {
            let Some(deeper) = self.rank(&position, &ranked, lines) else { break };
            (ranked, self.reached) = (deeper, self.reached + 1);
            let is_proven = |root: &RootMove| MATE - root.score.abs() <= self.reached.into();
            if ranked.iter().take(lines).all(is_proven) {
                break;
            }
        }
        ranked.truncate(lines);
        ranked
    }

    fn rank(
        &mut self,
        position: &Position,
        moves: &[RootMove],
        lines: usize,
    ) -> Option<Vec<RootMove>> {
        let mut ranked: Vec<RootMove> = Vec::new();
        for &root in moves {
            // A mate is never blurred, or the search would not close in on it.
            let shifted = |score: i32, by| if score.abs() < DECIDED { score + by } else { score };
            // A move only needs an exact score if it beats the last of the lines asked for.
            let floor = ranked.get(lines - 1).map_or(-MATE, |last| shifted(last.score, -root.bias));
            let (after, depth) = (position.after(root.mv), i32::from(self.reached));
            let mut score = floor + 1;
            if floor > -MATE {
                score = -self.search(&after, depth, 1, -floor - 1, -floor)?;
            }
            if score > floor {
                score = -self.search(&after, depth, 1, -MATE, -floor)?;
            }
            let score = shifted(score, root.bias);
            let place = ranked.partition_point(|better| better.score >= score);
            ranked.insert(place, RootMove { score, ..root });
        }
        Some(ranked)
    }

    /// `first`, and the best play after it as far as that is known.
    pub fn line(&self, position: &Position, first: Move) -> Vec<Move> {
        let mut position = *position;
        let moves = std::iter::successors(Some(first), |&mv| {
            position.advance(mv);
            self.table.get(&position.key())?.best.filter(|&next| position.play(next).is_some())
        });
        moves.take(usize::from(self.reached) + 2).collect()
    }

    fn is_spent(&mut self) -> bool {
        self.nodes += 1;
        let SearchLimits { nodes, deadline, stop, .. } = self.limits;
        (self.reached > 0 || self.nodes > NODES_FOR_FIRST_LOOK)
            && self.nodes.is_multiple_of(128)
            && (self.nodes > nodes
                || stop.load(Ordering::Relaxed)
                || deadline.is_some_and(|deadline| Instant::now() > deadline))
    }

    fn is_drawn(&self, position: &Position, key: Key) -> bool {
        let clock = position.halfmove_clock();
        self.history.iter().rev().take(clock as usize).any(|&earlier| earlier == key)
            || (clock >= 100 && !position.is_checkmate())
            || lone_pawn_wins(position) == Some(false)
    }

    /// The score for the side to move, or `None` once a limit is reached.
    fn search(
        &mut self,
        position: &Position,
        depth: i32,
        ply: i32,
        alpha: i32,
        beta: i32,
    ) -> Option<i32> {
        let key = position.key();
        if self.is_drawn(position, key) || position.is_stalemate() {
            return Some(0);
        }
        if depth <= 0 || ply >= MOST_PLIES {
            return self.quiesce(position, ply, alpha, beta);
        }
        if self.is_spent() {
            return None;
        }
        let is_null_window = beta - alpha == 1;
        let known = self.table.get(&key).copied();
        match known.filter(|known| is_null_window && known.depth >= depth) {
            Some(known) if known.least >= beta => return Some(known.least),
            Some(known) if known.most <= alpha => return Some(known.most),
            _ => {}
        }
        self.history.push(key);
        let (score, best) =
            match is_null_window && self.is_null_move_cutoff(position, depth, ply, beta)? {
                true => (beta, None),
                false => {
                    let moves = self.ordered(position, known.and_then(|known| known.best));
                    self.try_moves(position, &moves, depth, ply, alpha, beta)?
                }
            };
        self.history.pop();
        if self.table.len() < MOST_TABLE_ENTRIES || known.is_some() {
            // A mate's score depends on the way to it, so only that it is decisive is kept.
            let least = if score > alpha && score > -DECIDED { score.min(DECIDED) } else { -MATE };
            let most = if score < beta && score < DECIDED { score.max(-DECIDED) } else { MATE };
            let best = best.or(known.and_then(|known| known.best));
            self.table.insert(key, TableEntry { best, depth, least, most });
        }
        Some(score)
    }

    /// Whether the side to move keeps `beta` even if it passes.
    fn is_null_move_cutoff(
        &mut self,
        position: &Position,
        depth: i32,
        ply: i32,
        beta: i32,
    ) -> Option<bool> {
        let pieces = position.ours() & !position.by_role(Role::Pawn);
        // With only pawns, having to move is often the trouble.
        if position.is_check() || beta.abs() >= DECIDED || !pieces.has_several() {
            return Some(false);
        }
        let lead = evaluate(position) - beta;
        if lead < 0 || depth <= 2 {
            return Some(lead >= MARGIN * depth);
        }
        let passed = position.after(Move::NULL).without_halfmove_clock();
        Some(-self.search(&passed, depth - 3, ply + 1, -beta, 1 - beta)? >= beta)
    }

    /// The score, and the move that raised it above `alpha`.
    fn try_moves(
        &mut self,
        position: &Position,
        moves: &[Move],
        depth: i32,
        ply: i32,
        mut alpha: i32,
        beta: i32,
    ) -> Option<(i32, Option<Move>)> {
        let (mut best, mut best_move) = (ply - MATE, None);
        for (index, &mv) in moves.iter().enumerate() {
            let after = position.after(mv);
            let deeper = depth - 1 + i32::from(after.is_check());
            let is_quiet = !(mv.is_capture() || position.is_check() || after.is_check());
            // A late quiet move gets a shallow look first.
            let reduction = match index {
                4.. if is_quiet && depth >= 3 => 1 + i32::from(index >= 12),
                _ => 0,
            };
            let mut score = alpha + 1;
            if index > 0 {
                score = -self.search(&after, deeper - reduction, ply + 1, -alpha - 1, -alpha)?;
            }
            if score > alpha && (index == 0 || reduction > 0 || score < beta) {
                score = -self.search(&after, deeper, ply + 1, -beta, -alpha)?;
            }
            best = best.max(score);
            if score > alpha {
                (alpha, best_move) = (score, Some(mv));
            }
            if score >= beta {
                let side = &mut self.history_scores[position.turn() as usize];
                let refuted = &mut side[mv.role() as usize][mv.to().index()];
                *refuted = (*refuted + i32::from(is_quiet) * depth * depth).min(1 << 24);
                break;
            }
        }
        Some((best, best_move))
    }

    /// Plays out the captures.
    fn quiesce(&mut self, position: &Position, ply: i32, alpha: i32, beta: i32) -> Option<i32> {
        if self.is_spent() {
            return None;
        }
        if ply >= MOST_PLIES.min(i32::from(self.reached) + MOST_EXTRA_PLIES) {
            return Some(evaluate(position));
        }
        let mut best = if position.is_check() { ply - MATE } else { evaluate(position) };
        if best >= beta {
            return Some(best);
        }
        let moves = match position.is_check() {
            true => self.ordered(position, None),
            false => sound_captures(position),
        };
        for mv in moves {
            best =
                best.max(-self.quiesce(&position.after(mv), ply + 1, -beta, -alpha.max(best))?);
            if best >= beta {
                break;
            }
        }
        Some(best)
    }

    fn ordered(&self, position: &Position, first: Option<Move>) -> Vec<Move> {
        let history_scores = &self.history_scores[position.turn() as usize];
        let mut moves = position.legal_moves();
        moves.sort_unstable_by_key(|&mv| match mv.is_capture() {
            _ if Some(mv) == first => i32::MIN,
            true => -(1 << 28) - mvv_lva(position, mv),
            false if mv.promotion() == Some(Role::Queen) => -(1 << 28),
            false => -history_scores[mv.role() as usize][mv.to().index()],
        });
        moves
    }
}

fn victim(position: &Position, mv: Move) -> i32 {
    value(position.role_at(mv.to()).unwrap_or(Role::Pawn))
}

/// Highest for the capture of the biggest piece by the smallest.
fn mvv_lva(position: &Position, mv: Move) -> i32 {
    16 * victim(position, mv) - value(mv.role())
}

/// The captures and promotions that do not plainly lose the piece, the greediest first.
pub(crate) fn sound_captures(position: &Position) -> Vec<Move> {
    let mut moves = Vec::new();
    position.for_each_move(position.theirs() | Bitboard::BACK_RANKS, |mv| {
        let is_defended = || {
            let occupied = position.occupied() ^ mv.from().bit();
            position.attackers(mv.to(), !position.turn(), occupied).has_any()
        };
        let gains = mv.promotion().map_or(mv.is_capture(), |role| role == Role::Queen);
        if gains && (victim(position, mv) + 50 >= value(mv.role()) || !is_defended()) {
            moves.push(mv);
        }
    });
    moves.sort_unstable_by_key(|&mv| -mvv_lva(position, mv));
    moves
}
