//! What the reviews of one player's games add up to.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use plycheck_chess::{Color, Key};
use plycheck_pgn::game::Game;
use plycheck_pgn::internal::GameExt;
use plycheck_pgn::replay::Line;
use plycheck_query::openings;
use rustc_hash::{FxHashMap, FxHashSet};

use super::game::{GameReview, MoveReview, accuracy_of};
use super::verdict::{Consequence, Grade};
use crate::engine::{EngineError, EnginePool};
use crate::puzzles::SOURCE_TAGS;
use crate::score::score_for;
use crate::{GamePhase, ReportRow};

/// The least seconds on the clock for each row of [`PlayerReview::by_time_left`].
pub const TIME_LEFT: [u32; 7] = [900, 300, 120, 60, 30, 10, 0];
/// With this many centipawns a game counts as won.
const WINNING: i32 = 300;

/// How well some of a player's moves were played.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Performance {
    /// How many games have such moves.
    pub games: u64,
    /// How many moves there are.
    pub moves: u64,
    /// How many have each [`Grade`], the mildest first.
    pub grades: [u64; 3],
    accuracy: Mean,
    points: Mean,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Mean {
    sum: f64,
    count: u32,
}

impl Mean {
    fn add(&mut self, value: Option<f64>) {
        self.sum += value.unwrap_or(0.0);
        self.count += u32::from(value.is_some());
    }

    fn get(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / f64::from(self.count))
    }
}

impl Performance {
    fn add<'a>(&mut self, moves: impl Iterator<Item = &'a MoveReview>, points: Option<f64>) {
        let moves: Vec<&MoveReview> = moves.collect();
        if moves.is_empty() {
            return;
        }
        self.games += 1;
        self.moves += moves.len() as u64;
        for grade in moves.iter().filter_map(|reviewed| reviewed.grade()) {
            self.grades[grade as usize] += 1;
        }
        self.accuracy.add(accuracy_of(moves.into_iter()));
        self.points.add(points);
    }

    /// The mean over the games, from 0 to 100.
    pub fn accuracy(&self) -> Option<f64> {
        self.accuracy.get()
    }

    /// The share of the points, in the games that have a result.
    pub fn score(&self) -> Option<f64> {
        self.points.get()
    }

    /// The share of the moves that are mistakes or blunders.
    pub fn error_rate(&self) -> f64 {
        (self.grades[Grade::Mistake as usize] + self.grades[Grade::Blunder as usize]) as f64
            / self.moves.max(1) as f64
    }
}

/// A bad move, and the game that it is from.
#[derive(Clone, Debug)]
pub struct BadMove {
    /// The game's number in the input.
    pub game: u64,
    /// Who had the other side.
    pub opponent: Option<String>,
    /// The move and its verdict.
    pub reviewed: MoveReview,
    /// The seconds left after it.
    pub clock: Option<f64>,
    /// The moves before it.
    pub history: Line,
    /// The tags that say which game it is.
    pub(super) tags: Arc<[(&'static str, String)]>,
    /// The day of the game, if it is known, in a form that sorts.
    pub(crate) date: Option<String>,
}

impl BadMove {
    /// The moves before it, if it was played in the opening.
    pub fn opening(&self) -> Option<&Line> {
        (GamePhase::of(&self.reviewed.position) == GamePhase::Opening).then_some(&self.history)
    }

    /// The move with its number and its sign.
    pub fn label(&self) -> String {
        let MoveReview { position, mv, .. } = &self.reviewed;
        position.numbered_san(*mv) + self.reviewed.grade().map_or("", Grade::sign)
    }

    /// The best move in its place, in SAN, if that is known.
    pub fn better(&self) -> Option<String> {
        Some(self.reviewed.position.san(*self.reviewed.verdict.as_ref()?.better.first()?))
    }

    /// What it cost in mate or material.
    pub fn consequence(&self) -> Option<&Consequence> {
        self.reviewed.verdict.as_ref()?.consequence.as_ref()
    }

    /// What it did, in words that many moves share.
    pub fn kind(&self) -> &'static str {
        match self.consequence() {
            Some(Consequence::Loses(gain)) if gain.worth() >= 2 => "lost a piece or the exchange",
            Some(Consequence::Loses(_)) => "lost a pawn or so",
            Some(Consequence::Misses(_)) => "missed winning material",
            Some(Consequence::AllowsMate(_)) => "allowed mate",
            Some(Consequence::MissesMate(_)) => "missed a mate",
            Some(Consequence::Stalemates) => "gave stalemate",
            Some(Consequence::WinToDraw | Consequence::WinToLoss) => "threw away a won ending",
            Some(Consequence::DrawToLoss) => "threw away a drawn ending",
            None => "spoilt the position in other ways",
        }
    }

    /// The position before it.
    pub fn row(&self) -> ReportRow {
        let MoveReview { position, verdict, .. } = &self.reviewed;
        let against =
            self.opponent.as_ref().map(|name| format!(", against {name},")).unwrap_or_default();
        let verdict = verdict.as_ref().map(|it| it.sentence(position)).unwrap_or_default();
        let note = format!("Game {}{against} went on {} {verdict}", self.game, self.label());
        ReportRow { line: self.history.clone(), side: position.turn(), note }
    }
}

/// A player's games, looked at together.
#[derive(Clone, Debug, Default)]
pub struct PlayerReview {
    /// All of their moves.
    pub overall: Performance,
    /// With White and with Black.
    pub by_colour: [Performance; 2],
    /// In the order of [`GamePhase::ALL`].
    pub by_phase: [Performance; 3],
    /// In the order of [`TIME_LEFT`], for the moves that have a clock.
    pub by_time_left: [Performance; TIME_LEFT.len()],
    /// The games in which they stood three pawns better at their turn.
    pub when_winning: Performance,
    /// The games in which they stood three pawns worse.
    pub when_losing: Performance,
    /// Every inaccuracy, mistake and blunder, in the order of the games.
    pub bad_moves: Vec<BadMove>,
    by_opening: BTreeMap<(&'static str, usize), Performance>,
}

impl PlayerReview {
    /// Adds the moves that `side` played in a game.
    pub fn add(&mut self, number: u64, game: &Game, side: Color, review: &GameReview) {
        let (moves, points) = (review.moves_by(side), game.result().points(side));
        self.overall.add(moves.clone(), points);
        self.by_colour[side as usize].add(moves.clone(), points);
        for (row, phase) in self.by_phase.iter_mut().zip(GamePhase::ALL) {
            row.add(moves.clone().filter(|it| GamePhase::of(&it.position) == phase), points);
        }
        let clocked: Vec<_> = moves.clone().map(|it| (it, game.clock(it.node))).collect();
        let row_of = |clock: f64| TIME_LEFT.iter().position(|&least| clock >= least.into());
        for (index, row) in self.by_time_left.iter_mut().enumerate() {
            let there = clocked.iter().filter(|(_, clock)| clock.and_then(row_of) == Some(index));
            row.add(there.map(|&(reviewed, _)| reviewed), points);
        }
        for (row, leader) in [(&mut self.when_winning, side), (&mut self.when_losing, !side)] {
            row.add(moves.clone().skip_while(|it| score_for(it.before, leader) < WINNING), points);
        }
        if let Some(opening) = openings::at(game, game.end_of(Game::START)) {
            let family = opening.name.split([':', ',']).next().unwrap_or(opening.name);
            self.by_opening.entry((family, side as usize)).or_default().add(moves, points);
        }
        let tag = |name| Some((name, game.tag(name)?.to_owned()));
        let tags: Arc<[_]> = SOURCE_TAGS.into_iter().filter_map(tag).collect();
        let date = ["Date", "UTCDate"].into_iter().find_map(|name| game.known_tag(name));
        let date = date.map(|date| date.replace('?', "0"));
        for (reviewed, clock) in clocked.into_iter().filter(|(it, _)| it.verdict.is_some()) {
            self.bad_moves.push(BadMove {
                game: number,
                opponent: game.known_tag(&(!side).to_string()).map(str::to_owned),
                reviewed: reviewed.clone(),
                clock,
                history: game.line_to(game.parent(reviewed.node).unwrap_or(Game::START)),
                tags: tags.clone(),
                date: date.clone(),
            });
        }
    }

    /// Each family of openings with the player's colour in it, the commonest first.
    pub fn by_opening(&self) -> Vec<(&'static str, Color, &Performance)> {
        let rows = self.by_opening.iter().filter(|(_, row)| row.games > 0);
        let mut rows: Vec<_> =
            rows.map(|(&(name, side), row)| (name, Color::ALL[side], row)).collect();
        rows.sort_by_key(|&(_, _, row)| Reverse(row.games));
        rows
    }

    /// The mistakes and blunders, those that gave most away first.
    pub fn worst(&self) -> Vec<&BadMove> {
        let is_grave = |bad_move: &&BadMove| bad_move.reviewed.grade() >= Some(Grade::Mistake);
        let mut worst: Vec<&BadMove> = self.bad_moves.iter().filter(is_grave).collect();
        worst.sort_by(|a, b| b.reviewed.loss().total_cmp(&a.reviewed.loss()));
        worst
    }

    /// Has an engine name the better move in the first `rows` of [`PlayerReview::worst`] and of
    /// [`PlayerReview::repeated_mistakes`], where an evaluation came without one.
    pub fn find_better_moves(
        &mut self,
        rows: usize,
        start_engine: impl FnOnce() -> Result<EnginePool, EngineError>,
    ) -> Result<(), EngineError> {
        let id = |it: &BadMove| (it.game, it.history.plies());
        let repeated = self.repeated_mistakes().into_iter().take(rows).map(|it| it[0]);
        let listed = repeated.chain(self.worst().into_iter().take(rows));
        let open: FxHashSet<_> = listed.filter(|it| it.better().is_none()).map(id).collect();
        if open.is_empty() {
            return Ok(());
        }
        let open = Vec::from_iter(self.bad_moves.iter_mut().filter(|it| open.contains(&id(it))));
        let found = start_engine()?.analyse_each(open.iter().map(|it| it.history.clone()), 1)?;
        for (BadMove { reviewed, .. }, lines) in open.into_iter().zip(found) {
            let better = lines.into_iter().next().filter(|best| best.moves[0] != reviewed.mv);
            if let Some((verdict, better)) = reviewed.verdict.as_mut().zip(better) {
                verdict.better = better.moves;
            }
        }
        Ok(())
    }

    /// The positions in which the player went wrong more than once, the commonest first, each as
    /// one move of each game.
    pub fn repeated_mistakes(&self) -> Vec<Vec<&BadMove>> {
        let mut by_position: FxHashMap<Key, Vec<&BadMove>> = FxHashMap::default();
        for bad_move in &self.bad_moves {
            let there = by_position.entry(bad_move.reviewed.position.key()).or_default();
            if there.last().is_none_or(|last| last.game != bad_move.game) {
                there.push(bad_move);
            }
        }
        let mut repeated: Vec<_> = by_position.into_values().filter(|it| it.len() > 1).collect();
        repeated.sort_by_key(|it| {
            (Reverse(it.len()), it[0].game, it[0].reviewed.position.half_moves())
        });
        repeated
    }
}
