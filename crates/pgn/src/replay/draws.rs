//! Repetition and the move counts: where along a line a draw could be claimed or was automatic.
//!
//! The scan runs after the replay and only enters quiet runs, the stretches between captures and
//! pawn moves, that are long enough to matter and in which some position recurs. In Crazyhouse a
//! capture can be undone and no moves are counted, so the whole game is one run.

use rustc_hash::FxHashMap;

use super::Line;
use super::line::{HalfMove, SHORTEST_RUN};
use crate::grammar::Date;
use plycheck_chess::{Bitboard, DrawRule, Ending, Key, Move, Position, Square};

const FIFTY_MOVES: u32 = 100;
const SEVENTY_FIVE_MOVES: u32 = 150;

/// A draw that the player to move can claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DrawClaim {
    /// On what ground.
    pub rule: DrawRule,
    /// The move to declare, unless the claim already stands on the board.
    pub declared: Option<Move>,
}

/// Which of the automatic draws were in force.
#[derive(Clone, Copy, Debug)]
pub struct Laws {
    fivefold: bool,
    seventy_five: bool,
}

impl Laws {
    /// Today's, unless the date proves the game older than a rule.
    pub fn on(date: Option<Date>) -> Laws {
        let since = |day| date.is_none_or(|date| date.latest >= day);
        Laws { fivefold: since(20170701), seventy_five: since(20140701) }
    }
}

/// A position at which a draw rule has something to say.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DrawState {
    pub ply: u32,
    pub position: Position,
    /// How often the position has stood, this time included.
    pub times: u32,
    third_time_by: Option<Move>,
    fiftieth_by: Option<Move>,
}

impl DrawState {
    /// The claims that are open to the player to move.
    pub fn claims(&self) -> impl Iterator<Item = DrawClaim> {
        let moves = DrawRule::ALL.into_iter().zip([self.third_time_by, self.fiftieth_by]);
        moves.filter_map(|(rule, declared)| match self.stands(rule) {
            true => Some(DrawClaim { rule, declared: None }),
            false => declared.map(|_| DrawClaim { rule, declared }),
        })
    }

    /// Whether `rule` is met as the position stands.
    pub fn stands(&self, rule: DrawRule) -> bool {
        match rule {
            DrawRule::Threefold => self.times >= 3,
            DrawRule::FiftyMoves => counted_plies(&self.position) >= FIFTY_MOVES,
        }
    }

    /// The automatic draw here. Mate takes precedence, and is the caller's to rule out.
    pub fn ending(&self, laws: Laws) -> Option<Ending> {
        if laws.fivefold && self.times >= 5 {
            return Some(Ending::FivefoldRepetition);
        }
        (laws.seventy_five && counted_plies(&self.position) >= SEVENTY_FIVE_MOVES)
            .then_some(Ending::SeventyFiveMoves)
    }
}

/// The half-moves that count towards the rules of 50 and 75 moves.
fn counted_plies(position: &Position) -> u32 {
    if position.variant().has_irreversible_captures() { position.halfmove_clock() } else { 0 }
}

/// The tables of a scan, kept from game to game.
#[derive(Default)]
pub(crate) struct DrawScan {
    times: FxHashMap<Key, u32>,
    /// For positions seen twice: by the squares of the side to move, the squares of the other side.
    /// A move can only reach one of them from a position where the waiting side stands likewise.
    targets: FxHashMap<Bitboard, Bitboard>,
}

impl DrawScan {
    /// The state at the end of `line`, if it is one.
    pub fn at_end(line: &Line) -> Option<DrawState> {
        let quiet = line.steps.iter().rev().take_while(|step| !step.mv.resets_clock()).count();
        let (mut last, plies) = (None, line.plies());
        let (mut scan, visit) = (DrawScan::default(), &mut |state: &DrawState| last = Some(*state));
        match line.start.variant().has_irreversible_captures() {
            true => scan.quiet_run(line, plies - quiet as u32, plies, visit),
            false => scan.whole_game(line, visit),
        }
        last.filter(|state| state.ply == plies)
    }

    /// Visits, in order, every position with a claim or an automatic draw.
    #[inline]
    pub fn run(&mut self, line: &Line, mut visit: impl FnMut(&DrawState)) {
        if !line.start.variant().has_irreversible_captures() {
            return self.whole_game(line, &mut visit);
        }
        // The first run inherits the clock of a set-up position, so even a short one may matter.
        let end_of_run = |from: u32| {
            let steps = line.steps[from as usize..].iter();
            from + steps.take_while(|step| !step.mv.resets_clock()).count() as u32
        };
        self.quiet_run(line, 0, end_of_run(0), &mut visit);
        for &ply in line.long_runs.iter().filter(|&&ply| ply > SHORTEST_RUN) {
            self.quiet_run(line, ply - SHORTEST_RUN, end_of_run(ply), &mut visit);
        }
    }

    /// Scans a game in which any position may recur, from the first whose squares are filled alike
    /// once more.
    #[inline(never)]
    fn whole_game(&mut self, line: &Line, visit: &mut dyn FnMut(&DrawState)) {
        self.times.clear();
        self.times.shrink_to(128);
        // Which squares the side that moves first, and the other, have changed since the start.
        let (mut changed, mut first) = ([Bitboard::EMPTY; 2], None::<u32>);
        self.times.insert(Key(0), 0);
        for (ply, HalfMove { mv, .. }) in (1_u32..).zip(&line.steps) {
            let victim = match mv.is_en_passant() {
                true => Square::new(mv.to().file(), mv.from().rank()),
                false => mv.target(),
            };
            let mover = (ply as usize + 1) % 2;
            if !mv.is_null() {
                changed[mover] ^= mv.from().bit() | mv.target().bit();
            }
            if mv.is_capture() {
                changed[1 - mover] ^= victim.bit();
            }
            let digest = changed[0].0.wrapping_mul(0x9E37_79B9_7F4A_7C15) ^ changed[1].0;
            let earlier = *self.times.entry(Key(digest)).or_insert(ply);
            if earlier < ply {
                first = Some(first.map_or(earlier, |first| first.min(earlier)));
            }
        }
        if let Some(first) = first {
            self.replay_run(line, first, line.plies(), visit);
        }
    }

    /// Scans the positions from ply `first` to ply `last`.
    fn quiet_run(&mut self, line: &Line, first: u32, last: u32, visit: &mut dyn FnMut(&DrawState)) {
        let inherited = if first == 0 { line.start.halfmove_clock() } else { 0 };
        let near_fifty = inherited.saturating_add(last - first) >= FIFTY_MOVES - 1;
        let steps = &line.steps[first as usize..last as usize];
        if near_fifty || (last - first >= SHORTEST_RUN && may_near_third_time(steps)) {
            self.replay_run(line, first, last, visit);
        }
    }

    #[inline(never)]
    fn replay_run(
        &mut self,
        line: &Line,
        first: u32,
        last: u32,
        visit: &mut dyn FnMut(&DrawState),
    ) {
        self.times.clear();
        self.times.shrink_to(128);
        self.targets.clear();
        self.targets.shrink_to(32);
        let mut position = line.position(first);
        for ply in first..=last {
            if ply > first {
                position.advance(line.steps[ply as usize - 1].mv);
            }
            let times = *self.times.entry(position.key()).and_modify(|it| *it += 1).or_insert(1);
            if times == 2 {
                *self.targets.entry(position.ours()).or_default() |= position.theirs();
            }
            // Until a position has recurred, only the count of moves can give a claim.
            if !self.targets.is_empty() || counted_plies(&position) >= FIFTY_MOVES - 1 {
                let state = self.state(line, ply, position, times);
                if state.claims().next().is_some() {
                    visit(&state);
                }
            }
        }
    }

    fn state(&self, line: &Line, ply: u32, position: Position, times: u32) -> DrawState {
        let can_undo = !position.variant().has_irreversible_captures();
        // Of several moves that would do, the one that was played says most.
        let played = line.steps.get(ply as usize).map(|step| step.mv).filter(|mv| !mv.is_null());
        let find = |targets: Bitboard, claims: &dyn Fn(&Position) -> bool| {
            let does = |mv: Move| (can_undo || !mv.resets_clock()) && claims(&position.after(mv));
            played
                .filter(|&mv| does(mv))
                .or_else(|| position.find_move(Bitboard::ALL, targets, does))
        };
        let seen_twice =
            |after: &Position| self.times.get(&after.key()).is_some_and(|&times| times >= 2);
        let after_losing = |victim: Bitboard| self.targets.get(&(position.theirs() ^ victim));
        let mut targets = after_losing(Bitboard::EMPTY).map(|&to| to & !position.occupied());
        if can_undo && !self.targets.is_empty() {
            let captures = position.theirs().filter_map(|victim| after_losing(victim.bit()));
            targets = captures.copied().chain(targets).reduce(|all, more| all | more);
        }
        let third_time_by = targets.filter(|_| times < 3).and_then(|to| find(to, &seen_twice));
        let one_short = counted_plies(&position) == FIFTY_MOVES - 1;
        let fiftieth_by =
            one_short.then(|| find(Bitboard::ALL, &Position::has_legal_move)).flatten();
        DrawState { ply, position, times, third_time_by, fiftieth_by }
    }
}

/// The squares that a move vacates or fills. That is wrong for castling, but no position from
/// before castling can recur anyway.
#[inline(always)]
fn touched(step: &HalfMove) -> Bitboard {
    step.mv.from().bit() ^ step.mv.target().bit()
}

/// Whether in a quiet run the pieces may stand the same way twice, and later one move away from
/// that. It only follows which squares are left and entered, so it needs no positions.
fn may_near_third_time(steps: &[HalfMove]) -> bool {
    // One bit is set for each arrangement so far, at first for the one with no change.
    let (mut seen, mut changed) = ([0u64; 16], Bitboard::EMPTY);
    seen[0] = 1;
    (1..).zip(&steps[..steps.len() - 3]).any(|(ply, step)| {
        changed ^= touched(step);
        let hash = changed.0.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 54;
        let (word, bit) = (&mut seen[hash as usize / 64], 1 << (hash % 64));
        std::mem::replace(word, *word | bit) & bit != 0 && recurs_and_nears(steps.split_at(ply))
    })
}

/// [`may_near_third_time`] for the arrangement between two stretches of moves.
#[cold]
fn recurs_and_nears((earlier, later): (&[HalfMove], &[HalfMove])) -> bool {
    let add = |changed: &mut [Bitboard; 2], pair: &[HalfMove]| {
        *changed = [changed[0] ^ touched(&pair[0]), changed[1] ^ touched(&pair[1])];
        Some(*changed)
    };
    let none = [Bitboard::EMPTY; 2];
    // The side that moves first must be back in place, and the other all but one piece.
    let nears = |[second, first]: [Bitboard; 2]| first.is_empty() && second.len() <= 2;
    earlier.rchunks_exact(2).scan(none, add).any(|changed| changed == none)
        && later[1..].chunks_exact(2).scan([Bitboard::EMPTY, touched(&later[0])], add).any(nears)
}
