//! An engine's check of a combination. A mate needs none: it is proven, and every move that mates
//! as fast is accepted.

use plycheck_pgn::game::Game;
use plycheck_pgn::internal::GameExt;

use super::Puzzle;
use crate::engine::{EngineError, EngineHandle, Variation};
use crate::score::{chances, score_for};

/// The least evaluation of a solution, in centipawns.
const WINNING: i32 = 200;
/// By how much winning chances a solver's move must beat every move that is not accepted.
const MARGIN: f64 = 0.25;
/// And by how many centipawns.
const LEAST_GAP: i32 = 200;
/// A search short of this depth cannot tell whether a lead of a pawn wins too, so there any move
/// that keeps such a lead is a rival.
const TRUSTED_DEPTH: u32 = 10;
const PAWN: i32 = 100;

/// Whether each of the solver's moves wins, and no move that would be refused does nearly as well.
pub(super) fn holds(puzzle: &Puzzle, engine: &mut EngineHandle<'_>) -> Result<bool, EngineError> {
    let game = &puzzle.game;
    let solver = puzzle.position().turn();
    for node in game.played_line().step_by(2) {
        let accepted: Vec<_> =
            game.children(node).filter_map(|child| game.move_at(child)).collect();
        let lines = engine.lines(&game.line_to(node), accepted.len() + 1)?;
        let is_main = |line: &&Variation| accepted.first() == line.moves.first();
        let Some(main) = lines.iter().find(is_main) else { return Ok(false) };
        let is_rival = |line: &Variation| {
            let other = score_for(line.score, solver);
            let is_close = score_for(main.score, solver) - other < LEAST_GAP
                || chances(main.score, solver) - chances(line.score, solver) < MARGIN;
            let may_win = node == Game::START && line.depth < TRUSTED_DEPTH && other >= PAWN;
            !accepted.contains(&line.moves[0]) && (is_close || may_win)
        };
        if score_for(main.score, solver) < WINNING || lines.iter().any(is_rival) {
            return Ok(false);
        }
    }
    Ok(true)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{EnginePool, EngineSetup, Limit};
    use crate::games::games_of;

    fn refuted(setup: &EngineSetup, depth: u8, text: &str) -> Vec<String> {
        let pool =
            EnginePool::start(setup, Some(Limit::Depth(depth)), 2, Default::default()).unwrap();
        let is_combination = |game: &Game| !game.position(game.end_of(Game::START)).is_checkmate();
        let ask = |game| {
            let puzzle = Puzzle { game };
            pool.submit(move |engine| {
                Ok((!holds(&puzzle, engine)?).then(|| puzzle.position().fen()))
            })
        };
        let handles: Vec<_> = games_of(text).into_iter().filter(is_combination).map(ask).collect();
        handles.into_iter().filter_map(|handle| handle.wait().unwrap()).collect()
    }

    #[test]
    fn a_solution_must_win_and_have_no_rival() {
        let fen = "r3k3/6pp/8/3N4/8/8/5PPP/4K3 w - - 0 1";
        let check =
            |moves| refuted(&EngineSetup::builtin(), 4, &format!("[FEN \"{fen}\"] {moves} *"));
        assert!(check("1. Nc7+ Kd7 2. Nxa8").is_empty());
        assert_eq!(check("1. Nb6"), [fen]);
        let won_anyway = "r3k3/8/8/3N4/8/8/1PPP1PPP/4K3 w - - 0 1";
        let puzzle = format!("[FEN \"{won_anyway}\"] 1. Nc7+ Kd7 2. Nxa8 *");
        assert_eq!(refuted(&EngineSetup::builtin(), 4, &puzzle), [won_anyway]);
    }

    #[test]
    #[ignore = "needs Stockfish"]
    fn stockfish_confirms_the_built_in_puzzles() {
        let setup = EngineSetup::default();
        assert!(setup.start().unwrap().name().starts_with("Stockfish"));
        // Another version may judge a few by a hair otherwise.
        let refuted = refuted(&setup, 12, crate::PUZZLES);
        assert!(refuted.len() <= 5, "{refuted:?}");
    }
}
