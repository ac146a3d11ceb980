//! The opponent in an ending that the tablebases have.

use std::cmp::Reverse;

use plycheck_chess::{Move, Position, Role};
use plycheck_pgn::replay::{Laws, Line};
use plycheck_tablebase::{ForcedResult, Tablebases, Wdl};

use super::Decision;

/// What perfect play does at the end of `game`, if the tables know.
pub fn perfect_decision(
    game: &Line,
    tablebases: &Tablebases,
    random: &mut fastrand::Rng,
) -> Option<Decision> {
    let (position, answer) = (&game.end, tablebases.answer(&game.end).ok()?);
    let claim = game.claims(Laws::on(None)).first().map(|claim| Decision::Claim(claim.declared));
    let repeats = |mv| game.occurrences(&position.after(mv), game.plies() + 1).len();
    let mv = match answer.result {
        ForcedResult::Win => answer.best_moves().min_by_key(|&mv| repeats(mv) >= 2),
        _ if claim.is_some() => return claim,
        ForcedResult::Loss => answer.best_moves().next(),
        ForcedResult::Draw if answer.is_fifty_move_draw => answer.best_moves().next(),
        // All of these draw, so it takes the one that asks the most of the other player.
        ForcedResult::Draw => answer.best_moves().min_by_key(|&mv| {
            let after = position.after(mv);
            let (ease, king) = (ease_of_holding(&after, tablebases), after.king(position.turn()));
            // A king that strays lets its pawn be run down, which ends the exercise early.
            let straying = after.by_role(Role::Pawn).map(|pawn| king.distance(pawn)).min();
            let lasting = (Reverse(mv.is_capture()), ease.can_end_it, straying, repeats(mv));
            (lasting, ease.percent, random.u8(..))
        }),
    };
    mv.map(Decision::Play)
}

/// How easy a drawn position is for the side to move.
struct Ease {
    /// Whether it is stalemated, or can hold by taking something.
    can_end_it: bool,
    /// How many of its moves in a hundred hold.
    percent: usize,
}

fn ease_of_holding(position: &Position, tablebases: &Tablebases) -> Ease {
    let moves = position.legal_moves();
    let holds = |&mv: &Move| tablebases.wdl(&position.after(mv)) != Ok(Wdl::Win);
    let holding: Vec<Move> = moves.iter().copied().filter(holds).collect();
    Ease {
        can_end_it: moves.is_empty() || holding.iter().any(|mv| mv.is_capture()),
        percent: 100 * holding.len() / moves.len().max(1),
    }
}

#[cfg(test)]
mod tests {
    use plycheck_chess::Ending;

    use super::*;
    use crate::testing::tablebases;

    fn played_out(fen: &str) -> (Line, Option<Ending>) {
        let (mut game, mut random) =
            (Line::new(fen.parse().unwrap(), []), fastrand::Rng::with_seed(1));
        let tablebases = tablebases();
        while game.ending(Laws::on(None)).is_none()
            && let Some(Decision::Play(mv)) = perfect_decision(&game, &tablebases, &mut random)
        {
            game.push(mv);
        }
        let ending = game.ending(Laws::on(None));
        (game, ending)
    }

    #[test]
    fn it_wins_on_the_last_half_move_that_the_count_allows() {
        assert_eq!(played_out("8/8/8/4k3/8/8/8/R3K3 w - - 73 90").1, Some(Ending::Checkmate));
        assert_eq!(played_out("8/8/8/4k3/8/8/8/R3K3 w - - 74 90").1, None);
        assert_eq!(played_out("4k3/8/8/8/8/8/4P3/4K3 w - - 0 1").1, Some(Ending::Checkmate));
    }

    #[test]
    fn in_a_drawn_ending_it_keeps_trying() {
        let (game, ending) = played_out("8/8/8/4k3/8/8/4P3/4K3 w - - 0 1");
        assert!(ending != Some(Ending::Checkmate) && game.plies() > 12, "{}", game.plies());
    }
}
