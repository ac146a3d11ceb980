//! Finds the mates and the combinations in games, one puzzle to each.

use std::sync::atomic::AtomicBool;

use plycheck_chess::{Bitboard, Color, Move, Position};
use plycheck_pgn::game::Game;
use plycheck_pgn::replay::Line;
use plycheck_query::matching::{Player, Range};

use super::tactics::{CombinationSearch, Turn};
use super::{Puzzle, PuzzleFilter, THEMES_TAG, set_up, themes};
use crate::engine::{Limit, best_lines, mate};
use crate::games::name_of;
use crate::material::MaterialGain;
use crate::score::score_for;

/// Which puzzles are wanted.
#[derive(Clone, Debug, Default)]
pub struct PuzzleMiner {
    /// Only mates, in so many moves.
    pub mate_in: Option<Range<u8>>,
    /// Only those that the player did not find.
    pub missed: bool,
    /// Only those of the player who has these names, if any are given.
    pub player: Vec<Player>,
    /// Only those of some themes and difficulty.
    pub filter: PuzzleFilter,
}

/// A puzzle from a game.
pub struct MinedPuzzle {
    /// The puzzle.
    pub puzzle: Puzzle,
    /// Whether it ends in mate.
    pub is_mate: bool,
    /// Whether the game went another way.
    pub is_missed: bool,
    /// Whether it needs no engine to confirm it.
    pub is_proven: bool,
}

/// What keeps one side's combination from giving a second puzzle.
#[derive(Clone, Copy, Default)]
struct AlreadyMined {
    /// A mate has been taken, and the side has had a mate ever since.
    mate: bool,
    /// The game is playing a solution out until this ply.
    until: usize,
    /// The squares on which missed solutions began and ended; such a chance may stand for many moves.
    targets: Bitboard,
}

impl PuzzleMiner {
    /// The puzzles of a game's main line. A game that is a puzzle already is taken as it is.
    pub fn mine(&self, game: &Game) -> Vec<MinedPuzzle> {
        if game.tag(THEMES_TAG).is_some() && !self.missed && self.player.is_empty() {
            return self.take(game).into_iter().collect();
        }
        let is_wanted = self.wanted_sides(game);
        let (mut taken, mut puzzles) = ([AlreadyMined::default(); 2], Vec::new());
        for (ply, node) in game.played_line().enumerate() {
            let position = game.position(node);
            let taken = &mut taken[position.turn() as usize];
            if !is_wanted[position.turn() as usize] || ply < taken.until {
                continue;
            }
            let played = game.next(node).and_then(|next| game.move_at(next));
            let found = match self.mate(position) {
                Some(_) if taken.mate => continue,
                Some(moves) => self.mating_solution(position, moves, played),
                None => {
                    taken.mate = false;
                    let is_recapture = game.move_at(node).is_some_and(Move::is_capture);
                    self.combination(position, played, is_recapture)
                }
            };
            let Some((turns, is_missed)) = found.filter(|found| found.1 || !self.missed) else {
                continue;
            };
            let mined = write(game, position, &turns, played, is_missed);
            let targets = turns[0].mv.to().bit() | turns[turns.len() - 1].mv.to().bit();
            let is_repeat = !mined.is_mate && (taken.targets & targets).has_any();
            if is_repeat || !mined.puzzle.passes(&self.filter) {
                continue;
            }
            taken.mate = mined.is_mate;
            match is_missed {
                true => taken.targets |= targets,
                false if mined.is_mate => {}
                false => taken.until = ply + 2 * turns.len(),
            }
            puzzles.push(mined);
        }
        puzzles
    }

    /// Whether White's chances are wanted, and Black's.
    pub(super) fn wanted_sides(&self, game: &Game) -> [bool; 2] {
        Color::ALL.map(|side| self.player.is_empty() || name_of(&self.player, game, side).is_some())
    }

    fn take(&self, game: &Game) -> Option<MinedPuzzle> {
        let (puzzle, end) = (Puzzle { game: game.clone() }, game.end_of(Game::START));
        let is_mate = game.position(end).is_checkmate();
        let moves = u8::try_from(game.ply(end).div_ceil(2)).ok().filter(|_| is_mate);
        let fits = |range: &Range<u8>| moves.is_some_and(|moves| range.contains(&moves));
        let is_wanted = puzzle.passes(&self.filter) && self.mate_in.as_ref().is_none_or(fits);
        is_wanted.then_some(MinedPuzzle { puzzle, is_mate, is_missed: false, is_proven: true })
    }

    fn mate(&self, position: &Position) -> Option<u8> {
        let is_wanted =
            |moves: &u8| self.mate_in.as_ref().is_none_or(|range| range.contains(moves));
        let most = (1..=mate::LONGEST_MATE).rfind(is_wanted)?;
        mate::shortest(position, most)
    }

    /// The solution, and whether the game missed it.
    fn mating_solution(
        &self,
        position: &Position,
        moves: u8,
        played: Option<Move>,
    ) -> Option<(Vec<Turn>, bool)> {
        if self.mate_in.as_ref().is_some_and(|range| !range.contains(&moves)) {
            return None;
        }
        let line = mate::line(position, moves);
        let turn =
            |pair: &[Move]| Turn { mv: pair[0], others: Vec::new(), defence: pair.get(1).copied() };
        let is_missed = played.is_some_and(|mv| !mate::forces_mate(position, mv, moves));
        Some((line.chunks(2).map(turn).collect(), is_missed))
    }

    fn combination(
        &self,
        position: &Position,
        played: Option<Move>,
        is_recapture: bool,
    ) -> Option<(Vec<Turn>, bool)> {
        if self.mate_in.is_some() {
            return None;
        }
        // Taking a piece that hangs is only worth practising where it was overlooked.
        let take_hanging = !is_recapture && played.is_some_and(|mv| !mv.is_capture());
        let turns = CombinationSearch::solve(position, take_hanging)?;
        let is_missed = played.is_some_and(|mv| mv != turns[0].mv);
        is_plausible(position, turns[0].mv).then_some((turns, is_missed))
    }
}

/// A second opinion, from a search that also sees the defender's own combinations.
fn is_plausible(position: &Position, key: Move) -> bool {
    const CLEAR_LEAD: i32 = 150;
    let (game, never) = (Line::new(*position, []), AtomicBool::new(false));
    let best = best_lines(&game, Limit::Nodes(1_000), 1, &never).pop();
    best.is_some_and(|best| {
        best.moves[0] == key && score_for(best.score, position.turn()) >= CLEAR_LEAD
    })
}

fn write(
    source: &Game,
    position: &Position,
    turns: &[Turn],
    played: Option<Move>,
    is_missed: bool,
) -> MinedPuzzle {
    let (mut game, mut end, mut line) = (set_up(source, position), Game::START, Vec::new());
    for Turn { mv, others, defence } in turns {
        let (before, moves) = (end, [*mv].into_iter().chain(*defence));
        end = moves.clone().fold(before, |node, mv| game.follow(node, mv));
        for &other in others {
            game.follow(before, other);
        }
        line.extend(moves);
    }
    let (side, is_mate) = (position.turn(), game.position(end).is_checkmate());
    let task = match is_mate {
        true => format!("{side} mates in {}.", turns.len()),
        false => format!("{side} wins material."),
    };
    let won = match MaterialGain::of(position, line.iter().copied(), side) {
        gain if is_mate || gain.worth() <= 0 || gain.is_promotion() => String::new(),
        gain => format!("That wins {gain}. "),
    };
    game.add_comment(Game::START, &task);
    game.add_comment(end, &(won + &in_the_game(position, played, is_missed)));
    game.set_tag(THEMES_TAG, &themes::of(position, &line).join(" "));
    MinedPuzzle { puzzle: Puzzle { game }, is_mate, is_missed, is_proven: is_mate }
}

/// What became of the chance in `position`, as a sentence.
pub(super) fn in_the_game(position: &Position, played: Option<Move>, is_missed: bool) -> String {
    match played {
        Some(mv) if is_missed => format!("In the game, {} missed it.", position.numbered_san(mv)),
        Some(_) => "It was found in the game.".into(),
        None => "The game ended here.".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{game, movetext};

    fn mined(text: &str) -> Vec<String> {
        let puzzles = PuzzleMiner::default().mine(&game(text));
        puzzles.iter().map(|mined| movetext(&mined.puzzle.game)).collect()
    }

    #[test]
    fn a_chance_that_stands_for_several_moves_is_one_puzzle() {
        let fork =
            "[FEN \"r3k3/7p/8/3N4/8/8/7P/4K3 w - - 0 1\"] 1. h3 h6 2. h4 h5 3. Nc7+ Kd7 4. Nxa8 *";
        let [puzzle] = &mined(fork)[..] else { panic!("{:?}", mined(fork)) };
        assert!(puzzle.starts_with("{White wins material.} 1. Nc7+ K"), "{puzzle}");
        assert!(puzzle.ends_with("{That wins a rook. In the game, 1. h3 missed it.} *"));
        assert_eq!(mined("1. f3 e5 2. g4 a6 3. a3 b6 4. b3 Qh4# 0-1").len(), 1);
    }
}
