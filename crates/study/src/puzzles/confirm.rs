//! An engine's check of a puzzle.

use plycheck_pgn::game::Game;

use super::Puzzle;
use crate::engine::{EngineError, EngineHandle, Variation};
use crate::score::{chances, mate_for, score_for};

/// The least evaluation of a solution, in centipawns.
const WINNING: i32 = 200;
/// By how much winning chances a solver's move must beat every move that is not accepted.
const MARGIN: f64 = 0.25;

/// Whether each of the solver's moves wins, and no move that would be refused does nearly as well.
/// In a mate, every move that mates as fast is accepted, so only the mate is checked.
pub(super) fn holds(puzzle: &Puzzle, engine: &mut EngineHandle<'_>) -> Result<bool, EngineError> {
    let game = &puzzle.game;
    let (solver, end) = (puzzle.position().turn(), game.end_of(Game::START));
    if game.position(end).is_checkmate() {
        let best = engine.best(&game.line_to(Game::START))?;
        return Ok(
            best.and_then(|best| mate_for(best.score, solver)) == Some(game.ply(end).div_ceil(2))
        );
    }
    for node in game.played_line().step_by(2) {
        let accepted: Vec<_> =
            game.children(node).filter_map(|child| game.move_at(child)).collect();
        let lines = engine.lines(&game.line_to(node), accepted.len() + 1)?;
        let is_main = |line: &&Variation| accepted.first() == line.moves.first();
        let Some(main) = lines.iter().find(is_main) else { return Ok(false) };
        let is_rival = |line: &Variation| {
            !accepted.contains(&line.moves[0])
                && chances(main.score, solver) - chances(line.score, solver) < MARGIN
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
        let ask = |game| {
            let puzzle = Puzzle { game };
            pool.submit(move |engine| {
                Ok((!holds(&puzzle, engine)?).then(|| puzzle.position().fen()))
            })
        };
        let handles: Vec<_> = games_of(text).into_iter().map(ask).collect();
        handles.into_iter().filter_map(|handle| handle.wait().unwrap()).collect()
    }

    #[test]
    fn a_solution_must_win_and_have_no_rival() {
        let fen = "r3k3/6pp/8/3N4/8/8/5PPP/4K3 w - - 0 1";
        let check =
            |moves| refuted(&EngineSetup::builtin(), 4, &format!("[FEN \"{fen}\"] {moves} *"));
        assert!(check("1. Nc7+ Kd7 2. Nxa8").is_empty());
        assert_eq!(check("1. Nb6"), [fen]);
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
