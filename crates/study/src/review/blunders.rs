//! A blunder as a puzzle for the player who made it.

use plycheck_pgn::game::Game;
use plycheck_pgn::internal::GameExt;

use super::game::MoveReview;
use super::verdict::Grade;
use crate::GamePhase;
use crate::engine::{EngineError, EngineHandle, EnginePool, JobHandle, Limit, Variation};
use crate::puzzles::{Puzzle, THEMES_TAG, set_up};
use crate::score::mate_for;

/// So many moves are weighed in full. If all of them hold, the others get a glance.
const CANDIDATES: usize = 4;
const SHALLOW: Limit = Limit::Depth(5);
/// A mate of up to so many moves is played out.
const LONGEST_MATE: u32 = 3;

/// Has the engine find every move that would have done. There is no puzzle if on a closer look the
/// move that was played is among them.
pub(super) fn ask(
    pool: &EnginePool,
    game: &Game,
    blunder: &MoveReview,
) -> JobHandle<Option<Puzzle>> {
    let history = game.line_to(game.parent(blunder.node).unwrap_or(Game::START));
    let (puzzle, blunder) = (set_up(game, &blunder.position), blunder.clone());
    pool.submit(move |engine: &mut EngineHandle<'_>| -> Result<_, EngineError> {
        let position = &blunder.position;
        let holding = |mut lines: Vec<Variation>| {
            let best = lines.first().map(|best| best.score);
            lines.retain(|line| {
                best.is_some_and(|best| Grade::of(position, best, line.score).is_none())
            });
            lines
        };
        let mut answers = holding(engine.lines(&history, CANDIDATES)?);
        if answers.len() == CANDIDATES {
            engine.limit = SHALLOW;
            let others = holding(engine.lines(&history, position.legal_moves().len())?);
            answers.extend(others.into_iter().filter(|line| line.moves[0] != blunder.mv));
        }
        let is_sound =
            !answers.is_empty() && answers.iter().all(|line| line.moves[0] != blunder.mv);
        Ok(is_sound.then(|| write(puzzle, &blunder, &answers)))
    })
}

fn write(mut game: Game, blunder: &MoveReview, answers: &[Variation]) -> Puzzle {
    let MoveReview { position, mv, .. } = blunder;
    let task =
        format!("In the game, {} was a blunder. Find a better move.", position.numbered_san(*mv));
    game.add_comment(Game::START, &task);
    let mate = mate_for(answers[0].score, position.turn()).filter(|&moves| moves <= LONGEST_MATE);
    let solution = answers[0].moves.iter().take(mate.map_or(1, |moves| 2 * moves as usize));
    solution.fold(Game::START, |node, &mv| game.follow(node, mv));
    for other in answers.iter().skip(1).filter(|_| mate.is_none()) {
        game.follow(Game::START, other.moves[0]);
    }
    let played = game.follow(Game::START, *mv);
    game.notes_mut(played).nags.push(Grade::Blunder.nag());
    let cost = blunder.verdict.as_ref().and_then(|verdict| verdict.consequence.as_ref());
    let cost = cost.map(|cost| format!(", and it {cost}")).unwrap_or_default();
    game.add_comment(played, &format!("That is the move of the game{cost}."));
    game.set_tag(THEMES_TAG, GamePhase::of(position).name());
    Puzzle { game }
}
