//! Puzzles from endings: the tablebases show that one move alone keeps the win or the draw.

use plycheck_chess::{Move, Position};
use plycheck_pgn::game::Game;
use plycheck_tablebase::{ForcedResult, Tablebases};

use super::mine::in_the_game;
use super::{MinedPuzzle, Puzzle, PuzzleMiner, THEMES_TAG, set_up};

/// The theme of these puzzles.
pub const ONLY_MOVE: &str = "onlyMove";
/// With fewer moves to choose from, a guess would do.
const LEAST_CHOICE: usize = 3;
const LONGEST_SOLUTION: usize = 3;

/// The one move that keeps the result, and that result.
fn only_move(position: &Position, tablebases: &Tablebases) -> Option<(Move, ForcedResult)> {
    let answer = tablebases.answer(position).ok().filter(|answer| answer.gap.is_none())?;
    let [mv] = answer.best_moves().collect::<Vec<_>>()[..] else { return None };
    // A solver does not see the fifty-move count.
    let fresh = position.without_halfmove_clock();
    let is_only_anyway =
        fresh == *position || only_move(&fresh, tablebases) == Some((mv, answer.result));
    (answer.moves.len() >= LEAST_CHOICE && is_only_anyway).then_some((mv, answer.result))
}

/// A reply that keeps the result and leaves one move again, with that move.
fn next_turn(position: &Position, tablebases: &Tablebases) -> Option<[Move; 2]> {
    let answer = tablebases.answer(position).ok()?;
    let testing = |reply| Some([reply, only_move(&position.after(reply), tablebases)?.0]);
    answer.best_moves().filter_map(testing).find(|[_, mv]| !mv.is_capture())
}

impl PuzzleMiner {
    /// The only-moves of a game: each that was missed, and the first of each run that was found.
    pub(super) fn only_moves(&self, game: &Game, tablebases: &Tablebases) -> Vec<MinedPuzzle> {
        let (mut is_in_run, mut puzzles) = ([false; 2], Vec::new());
        let is_wanted = self.wanted_sides(game);
        for node in game.played_line().filter(|_| self.mate_in.is_none()) {
            let position = game.position(node);
            if !tablebases.may_have(position) || !is_wanted[position.turn() as usize] {
                continue;
            }
            let is_in_run = &mut is_in_run[position.turn() as usize];
            let Some((mv, result)) = only_move(position, tablebases) else {
                *is_in_run = false;
                continue;
            };
            let played = game.next(node).and_then(|next| game.move_at(next));
            let is_missed = played.is_some_and(|played| played != mv);
            let is_plain = mv.is_capture() || mv.promotion().is_some() || *is_in_run;
            // A mate makes a puzzle of its own kind.
            if position.after(mv).is_checkmate() || !is_missed && (is_plain || self.missed) {
                continue;
            }
            *is_in_run = !is_missed;
            let puzzle = write(set_up(game, position), mv, result, played, tablebases);
            if puzzle.passes(&self.filter) {
                puzzles.push(MinedPuzzle { puzzle, is_mate: false, is_missed, is_proven: true });
            }
        }
        puzzles
    }
}

fn write(
    mut game: Game,
    first: Move,
    result: ForcedResult,
    played: Option<Move>,
    tablebases: &Tablebases,
) -> Puzzle {
    let position = *game.position(Game::START);
    let mut end = game.follow(Game::START, first);
    for _ in 1..LONGEST_SOLUTION {
        let Some(turn) = next_turn(game.position(end), tablebases) else { break };
        end = turn.into_iter().fold(end, |node, mv| game.follow(node, mv));
    }
    let (verb, theme) =
        if result == ForcedResult::Win { ("wins", "advantage") } else { ("draws", "equality") };
    game.add_comment(Game::START, &format!("{} {verb}, and only one move does.", position.turn()));
    game.add_comment(end, &in_the_game(&position, played, played != Some(first)));
    game.set_tag(THEMES_TAG, &format!("{theme} {ONLY_MOVE} endgame"));
    Puzzle { game }
}
