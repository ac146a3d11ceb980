//! How a game ends from a position and after each move, with the fifty-move count as it stands.

use std::cmp::Reverse;

use plycheck_chess::{Key, Move, Position, Role};
use rustc_hash::FxHashMap;

use crate::error::ProbeError;
use crate::folder::Tablebases;
use crate::wdl::{ForcedResult, Wdl};

/// After so many half-moves with no capture or pawn move, a draw can be claimed.
const FIFTY_MOVES: u32 = 100;
/// How many positions are looked at to learn whether a rounded DTZ is just short enough.
const MOST_CLOSE_POSITIONS: usize = 20_000;

/// What a move leads to, for the side that plays it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MoveResult {
    /// The move.
    pub mv: Move,
    /// `None` if a table that it needs is missing or unusable.
    pub result: Option<ForcedResult>,
    /// The half-moves to the next capture, pawn move or mate, this one included. It is `None` where
    /// neither side can force mate, or that is not known.
    pub dtz: Option<u32>,
    /// Whether it is a draw only by the fifty-move rule.
    pub is_fifty_move_draw: bool,
}

impl MoveResult {
    /// Its result in a word or two, with a capital.
    pub fn label(&self) -> &'static str {
        match self.result {
            Some(ForcedResult::Win) => "Win",
            Some(ForcedResult::Draw) if self.is_fifty_move_draw => "Draw (50 moves)",
            Some(ForcedResult::Draw) => "Draw",
            Some(ForcedResult::Loss) => "Loss",
            None => "Unknown",
        }
    }
}

/// All that the tables say of a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TablebaseAnswer {
    /// The position.
    pub position: Position,
    /// For the side to move.
    pub result: ForcedResult,
    /// Whether it is a draw only by the fifty-move rule.
    pub is_fifty_move_draw: bool,
    /// Every legal move, best first: the quickest win, and the slowest loss.
    pub moves: Vec<MoveResult>,
    /// Why the result of some move is not known.
    pub gap: Option<ProbeError>,
}

impl TablebaseAnswer {
    /// The moves that are known to keep the result, best first.
    pub fn best_moves(&self) -> impl Iterator<Item = Move> + '_ {
        self.moves.iter().filter(|it| it.result == Some(self.result)).map(|it| it.mv)
    }
}

impl Tablebases {
    /// How the game ends for the side to move, if a draw is claimed as soon as fifty moves allow it.
    /// Repetitions of earlier positions are not counted.
    pub fn result(&self, position: &Position) -> Result<ForcedResult, ProbeError> {
        let decided = match self.wdl(position)? {
            Wdl::Win => ForcedResult::Win,
            Wdl::Loss => ForcedResult::Loss,
            _ => return Ok(ForcedResult::Draw),
        };
        let is_in_time = self.is_won_in_time(position, &mut FxHashMap::default())?;
        Ok(if is_in_time { decided } else { ForcedResult::Draw })
    }

    /// The result of the position and of each of its moves.
    pub fn answer(&self, position: &Position) -> Result<TablebaseAnswer, ProbeError> {
        let (result, mut gap, mut ranked) = (self.result(position)?, None, Vec::new());
        for mv in position.legal_moves() {
            let after = position.after(mv);
            let result = self.result(&after).map_err(|error| gap = Some(error)).ok().map(|it| -it);
            let dtz = self.dtz_with(position, mv).ok().filter(|&dtz| dtz != 0);
            let is_fifty_move_draw = result == Some(ForcedResult::Draw)
                && self.wdl(&after).is_ok_and(|wdl| wdl != Wdl::Draw);
            // In a draw too, the better side presses and the worse one resists.
            let sign = dtz.map_or(0, i32::signum);
            let gain = (mv.promotion().map(Role::worth), mv.is_capture());
            let rank = (Reverse((result, after.is_checkmate(), sign)), dtz, Reverse(gain));
            let dtz = dtz.map(i32::unsigned_abs);
            ranked.push((rank, MoveResult { mv, result, dtz, is_fifty_move_draw }));
        }
        ranked.sort_by_key(|&(rank, _)| rank);
        let moves = ranked.into_iter().map(|(_, it)| it).collect();
        let is_fifty_move_draw = result == ForcedResult::Draw && self.wdl(position)? != Wdl::Draw;
        Ok(TablebaseAnswer { position: *position, result, is_fifty_move_draw, moves, gap })
    }

    /// For a position whose WDL is a win or a loss: whether the half-moves that are left suffice.
    fn is_won_in_time(
        &self,
        position: &Position,
        known: &mut FxHashMap<(Key, u32), bool>,
    ) -> Result<bool, ProbeError> {
        let clock = position.halfmove_clock();
        if clock == 0 || position.is_checkmate() {
            return Ok(true);
        }
        if clock >= FIFTY_MOVES {
            return Ok(false);
        }
        let dtz = self.dtz(position)?;
        if clock + dtz.unsigned_abs() != FIFTY_MOVES {
            return Ok(clock + dtz.unsigned_abs() < FIFTY_MOVES);
        }
        // The DTZ may have been rounded down by the very half-move that is lacking.
        if let Some(&is_in_time) = known.get(&(position.key(), clock)) {
            return Ok(is_in_time);
        }
        if known.len() > MOST_CLOSE_POSITIONS {
            return Err(ProbeError::TooClose);
        }
        let is_winner = dtz > 0;
        let mut is_in_time = !is_winner;
        for after in position.legal_moves().into_iter().map(|mv| position.after(mv)) {
            let stays_won = !is_winner || self.wdl(&after)? == Wdl::Loss;
            if (stays_won && self.is_won_in_time(&after, known)?) == is_winner {
                is_in_time = is_winner;
                break;
            }
        }
        known.insert((position.key(), clock), is_in_time);
        Ok(is_in_time)
    }
}
