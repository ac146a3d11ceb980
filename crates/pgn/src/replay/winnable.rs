//! Whether a side can still mate by any series of legal moves. All use of chasolver is here.

use std::cell::RefCell;
use std::collections::VecDeque;

use chasolver_board as board;

use super::Line;
use super::solver_filter::solver_is_sure_to_fail;
use plycheck_chess::{Color, File, Move, Position, Rank, Role, Square, Wing};

/// What the full search found out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Winnability {
    /// The side can mate, by these moves of both.
    MatesBy(Vec<Move>),
    /// It is proved that it cannot.
    CannotMate,
    /// The search gave up.
    Undecided,
}

/// Whether it is proved that `side` can never mate, by any series of legal moves. It takes
/// microseconds in positions from games, and can take seconds in composed ones. In a variant it
/// says whether the material proves that `side` cannot win.
///
/// ```
/// use plycheck::{Color, Position, cannot_mate};
///
/// let position: Position = "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1".parse()?;
/// assert!(cannot_mate(&position, Color::Black) && !cannot_mate(&position, Color::White));
/// # Ok::<(), plycheck::FenError>(())
/// ```
pub fn cannot_mate(position: &Position, side: Color) -> bool {
    if position.is_variant() {
        return position.lacks_winning_material(side);
    }
    !solver_is_sure_to_fail(position, side) && solver_proves(position, side)
}

/// Whether it is proved that neither side can mate, which ends the game (Article 5.2.2).
///
/// ```
/// let locked = "4k3/8/8/p2p2p1/P2P2P1/8/8/4K3 w - - 0 1".parse()?;
/// assert!(plycheck::is_dead(&locked));
/// # Ok::<(), plycheck::FenError>(())
/// ```
pub fn is_dead(position: &Position) -> bool {
    if position.is_variant() {
        return Color::ALL.iter().all(|&side| position.lacks_winning_material(side));
    }
    Color::ALL.iter().all(|&side| !solver_is_sure_to_fail(position, side))
        && Color::ALL.iter().all(|&side| solver_proves(position, side))
}

/// The first ply at which a line that ends dead is proved so. Every position after a dead one is
/// dead, so the search can leap, which matters because one proof can take a second.
pub fn dead_since(line: &Line) -> u32 {
    let dead = |ply| is_dead(&line.position(ply));
    let (mut known, mut leap) = (line.plies(), 1);
    // Most positions die with a capture or a pawn move.
    let since = known.saturating_sub(line.end.halfmove_clock());
    if since + 1 < known && dead(since) {
        known = since;
    }
    while leap <= known && dead(known - leap) {
        known -= leap;
        leap *= 2;
    }
    while leap > 1 {
        leap /= 2;
        if leap <= known && dead(known - leap) {
            known -= leap;
        }
    }
    known
}

/// The full search, which can take many seconds.
pub fn winnability(position: &Position, side: Color) -> Winnability {
    // A mate without castling is still a mate; only the proof that there is none needs the rights.
    let Some((solver_board, exact)) = to_board(position) else { return Winnability::Undecided };
    match chasolver::winnability(&solver_board, color(side)) {
        Some(chasolver::Winnability::Winnable { helpmate }) => {
            let mut position = *position;
            let moves = helpmate.iter().map(|mv| {
                let mv = position.parse_move(&mv.to_string()).ok()?;
                position = position.after(mv);
                Some(mv)
            });
            moves.collect::<Option<_>>().map_or(Winnability::Undecided, Winnability::MatesBy)
        }
        Some(chasolver::Winnability::Unwinnable) if exact => Winnability::CannotMate,
        _ => Winnability::Undecided,
    }
}

/// One answer can take seconds, and a position is asked about again for each thing that is shown of
/// it, so each thread remembers its last answers.
fn solver_proves(position: &Position, side: Color) -> bool {
    const REMEMBERED: usize = 32;
    thread_local! {
        static ANSWERS: RefCell<VecDeque<(Position, Color, bool)>> = const { RefCell::new(VecDeque::new()) };
    }
    if position.by_color(side).len() == 1 {
        return true;
    }
    ANSWERS.with_borrow_mut(|answers| {
        let known = answers.iter().find(|answer| answer.1 == side && answer.0.repeats(position));
        if let Some(&(.., is_proved)) = known {
            return is_proved;
        }
        let is_proved = to_board(position).is_some_and(|(board, exact)| {
            exact && chasolver::is_unwinnable_fast(&board, color(side))
        });
        answers.truncate(REMEMBERED - 1);
        answers.push_front((*position, side, is_proved));
        is_proved
    })
}

fn color(side: Color) -> board::Color {
    side.pick(board::Color::White, board::Color::Black)
}

/// The position for chasolver, and whether it could hold all the castling rights.
fn to_board(position: &Position) -> Option<(board::Board, bool)> {
    // It knows no variant, and its move list has no room for more than a real set of pieces.
    if position.is_variant() || Color::ALL.iter().any(|&side| position.by_color(side).len() > 16) {
        return None;
    }
    let mut builder = board::BoardBuilder::new();
    let mut granted = 0;
    for side in Color::ALL {
        for (role, piece) in Role::ALL.into_iter().zip(board::ALL_PIECES) {
            for square in position.pieces(side, role) {
                builder.piece(board::ALL_SQUARES[square.index()], piece, color(side));
            }
        }
        let at_home = position.king(side) == Square::new(File::E, side.relative_rank(Rank::First));
        let may = |wing: Wing| {
            usize::from(at_home && position.castling_rook(side, wing) == Some(wing.corner(side)))
        };
        granted += may(Wing::King) + may(Wing::Queen);
        builder.castle_rights(
            color(side),
            board::CastleRights::from_index(may(Wing::King) + 2 * may(Wing::Queen)),
        );
    }
    builder.side_to_move(color(position.turn()));
    builder.en_passant(
        position.en_passant().map(|square| board::File::from_index(square.file() as usize)),
    );
    Some((builder.try_into().ok()?, granted == position.castling_rooks().len() as usize))
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use plycheck_chess::{Piece, Setup};

    /// Holds the cheap test against the solver along a random game, and counts skips and proofs.
    fn compare_along_game(
        mut position: Position,
        plies: u32,
        random: &mut Rng,
        tally: &mut [u32; 2],
    ) {
        for _ in 0..plies {
            for side in Color::ALL {
                let skip = solver_is_sure_to_fail(&position, side);
                // A sample of the rest shows that the positions are of the kind that has proofs.
                let proof = (skip || random.u8(..8) == 0) && solver_proves(&position, side);
                assert!(!(skip && proof), "{side} in {}", position.fen());
                *tally = [tally[0] + u32::from(skip), tally[1] + u32::from(proof)];
            }
            let Some(mv) = random.choice(position.legal_moves()) else { break };
            position = position.after(mv);
        }
    }

    #[test]
    fn the_cheap_test_changes_no_answer() {
        let (mut random, mut tally) = (Rng::with_seed(7), [0; 2]);
        for fen in [
            "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
            "2b1k3/8/p1p1p1p1/8/8/P1P1P1P1/8/2B1K3 w - - 0 1",
            "4k3/8/1p2p2p/pPp1PpP1/P1P2P1P/8/8/4K3 w - - 0 1",
            "7k/5K2/6P1/8/8/8/q7/6R1 w - - 0 1",
            "rn2k1b1/8/p1p1p1p1/P1P1P1P1/8/8/8/R1B1K1N1 w - - 0 1",
            "2b1k3/2p5/1pPp1p1p/1P1P1P1P/8/8/8/2B1K2B b - - 0 1",
            "4k3/8/8/p2p2p1/P2P2P1/8/8/4K3 w - - 0 1",
            "1k6/p1p5/P1P4p/7P/8/8/8/4KB2 w - - 0 1",
            "8/8/8/2p1kp1p/1pP2P1P/pP2K3/P7/8 b - - 0 57",
        ] {
            for _ in 0..12 {
                compare_along_game(fen.parse().unwrap(), 300, &mut random, &mut tally);
            }
        }
        assert!(tally[0] > 3_000 && tally[1] > 20, "{tally:?} skipped and proved");
    }

    /// chasolver 3.0.0 takes each step of White's king for a stalemate here.
    #[test]
    fn a_pawn_that_can_be_freed_outweighs_the_solver() {
        let start: Position = "6K1/8/5p1k/3p1P1p/p1pP3P/PpP5/1P6/8 w - - 0 2".parse().unwrap();
        let moves = "Kf7 Kh7 Kxf6 Kg8 Kg6 Kh8 f6 Kg8 Kxh5 Kh8 Kg6 Kg8 f7+ Kh8 f8=Q#".split(' ');
        assert!(moves.fold(start, |it, san| it.after(it.parse_move(san).unwrap())).is_checkmate());
        assert!(!cannot_mate(&start, Color::White));
    }

    /// Pawns head to head in a chain across the board, with the kings and a few pieces anywhere.
    fn walled_position(random: &mut Rng) -> Option<Position> {
        let mut setup = Setup { turn: Color::ALL[random.usize(..2)], ..Setup::empty() };
        let mut rank = random.usize(1..6);
        for file in 0..8 {
            if random.u8(..4) > 0 {
                let gap = usize::from(rank < 5 && random.u8(..8) == 0);
                setup.board[rank * 8 + file] =
                    Some(Piece { color: Color::White, role: Role::Pawn });
                setup.board[(rank + 1 + gap) * 8 + file] =
                    Some(Piece { color: Color::Black, role: Role::Pawn });
            }
            rank = (rank + random.usize(..3) - 1).clamp(1, 5);
        }
        for color in Color::ALL {
            let roles = [Role::Bishop, Role::Bishop, Role::Bishop, Role::Knight, Role::Rook];
            let extras = random.usize(..5).saturating_sub(2);
            for nth in 0..=extras {
                let role = if nth == extras { Role::King } else { random.choice(roles)? };
                let own_half = color.pick(0..32, 32..64);
                let squares = if random.u8(..4) > 0 { own_half } else { 0..64 };
                setup.board[random.usize(squares)].get_or_insert(Piece { color, role });
            }
        }
        setup.validate().ok()
    }

    #[test]
    fn the_cheap_test_changes_no_answer_behind_walls() {
        let (mut random, mut tally) = (Rng::with_seed(8), [0; 2]);
        let rounds = std::env::var("PLYCHECK_WALLS").map_or(1500, |rounds| rounds.parse().unwrap());
        for _ in 0..rounds {
            if let Some(position) = walled_position(&mut random) {
                compare_along_game(position, 4, &mut random, &mut tally);
            }
        }
        assert!(tally[0] > 1_000 && tally[1] > 2, "{tally:?} skipped and proved");
    }
}
