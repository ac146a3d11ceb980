//! A mistake or a blunder as a puzzle for the player who made it.

use plycheck_chess::{Move, Position};
use plycheck_pgn::game::Game;
use plycheck_pgn::internal::GameExt;
use plycheck_pgn::replay::Line;
use plycheck_tablebase::Tablebases;

use super::player::BadMove;
use super::verdict::Grade;
use crate::GamePhase;
use crate::engine::{EngineError, EngineHandle, EnginePool, JobHandle, Limit, Variation};
use crate::puzzles::{Puzzle, THEMES_TAG};
use crate::score::mate_for;

/// So many moves are weighed in full. If all of them hold, the others get a glance.
const CANDIDATES: usize = 4;
const SHALLOW: Limit = Limit::Depth(5);
/// A mate of up to so many moves is played out.
const LONGEST_MATE: u32 = 3;

impl BadMove {
    /// A puzzle whose only move is that of the game, marked as wrong.
    pub(crate) fn unanswered_puzzle(&self) -> Puzzle {
        let (position, mv) = (self.reviewed.position, self.reviewed.mv);
        let (mut game, grade) =
            (Game::new(position), self.reviewed.grade().unwrap_or(Grade::Mistake));
        self.tags.iter().for_each(|(name, value)| _ = game.set_tag(name, value));
        game.set_tag(THEMES_TAG, GamePhase::of(&position).name());
        let against =
            self.opponent.as_ref().map(|name| format!(" against {name}")).unwrap_or_default();
        let (label, name) = (position.numbered_san(mv), grade.name().to_lowercase());
        let task = format!("In the game{against}, {label} was a {name}. Find a better move.");
        game.add_comment(Game::START, &task);
        let played = game.follow(Game::START, mv);
        game.add_nag(played, grade.nag());
        let cost = self.consequence().map(|cost| format!(", and it {cost}")).unwrap_or_default();
        game.add_comment(played, &format!("That is the move of the game{cost}."));
        Puzzle { game }
    }
}

/// Has the tables, or else the engine, add every move that would have done to a
/// [`BadMove::unanswered_puzzle`], to which `history` leads. There is no puzzle if on a closer look
/// the move that was played is among them.
pub(crate) fn find_answers(
    pool: &EnginePool,
    tablebases: &Tablebases,
    history: Line,
    puzzle: Puzzle,
) -> JobHandle<Option<Puzzle>> {
    let exact = tablebases.answer(&history.end).ok().filter(|answer| answer.gap.is_none());
    pool.submit(move |engine| {
        let played = puzzle.game.next(Game::START).and_then(|node| puzzle.game.move_at(node));
        let answers = match exact {
            Some(exact) => exact.best_moves().map(|mv| vec![mv]).collect(),
            None => searched_answers(engine, &history, played)?,
        };
        let is_sound = !answers.is_empty() && answers.iter().all(|line| Some(line[0]) != played);
        Ok(is_sound.then(|| with_answers(puzzle, &answers)))
    })
}

/// Each move that holds, the best first, or else the whole line of a short mate.
fn searched_answers(
    engine: &mut EngineHandle<'_>,
    history: &Line,
    played: Option<Move>,
) -> Result<Vec<Vec<Move>>, EngineError> {
    let position = &history.end;
    let mut lines = holding(position, engine.lines(history, CANDIDATES)?);
    let is_other = |line: &Variation| Some(line.moves[0]) != played;
    if let Some(best) = lines.first().filter(|_| lines.iter().all(is_other))
        && let Some(moves @ ..=LONGEST_MATE) = mate_for(best.score, position.turn())
    {
        return Ok(vec![best.moves.iter().copied().take(2 * moves as usize).collect()]);
    }
    if lines.len() == CANDIDATES {
        engine.limit = SHALLOW;
        let others = holding(position, engine.lines(history, position.legal_moves().len())?);
        lines.extend(others.into_iter().filter(is_other));
    }
    Ok(lines.iter().map(|line| vec![line.moves[0]]).collect())
}

fn holding(position: &Position, mut lines: Vec<Variation>) -> Vec<Variation> {
    let best = lines.first().map(|best| best.score);
    lines.retain(|line| best.is_some_and(|best| Grade::of(position, best, line.score).is_none()));
    lines
}

fn with_answers(Puzzle { mut game }: Puzzle, answers: &[Vec<Move>]) -> Puzzle {
    for line in answers {
        line.iter().fold(Game::START, |node, &mv| game.follow(node, mv));
    }
    let mut played_last: Vec<_> = game.children(Game::START).collect();
    played_last.rotate_left(1);
    game.set_children(Game::START, &played_last);
    Puzzle { game }
}
