//! Whether a side can still mate by any series of legal moves. All use of chasolver is here.

use chasolver::Winnability;
use chasolver_board as board;

use super::Line;
use super::shortcut::solver_is_sure_to_fail;
use crate::chess::{Bitboard, Color, File, Move, Position, Rank, Role, Square, Wing};

/// What the full search found out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Prospect {
    MatesBy(Vec<Move>),
    CannotMate,
    Undecided,
}

/// Whether it is proved that `side` can never mate.
pub(crate) fn cannot_mate(position: &Position, side: Color) -> bool {
    !solver_is_sure_to_fail(position, side) && solver_proves(position, side)
}

pub(crate) fn is_dead(position: &Position) -> bool {
    Color::ALL.iter().all(|&side| !solver_is_sure_to_fail(position, side))
        && Color::ALL.iter().all(|&side| solver_proves(position, side))
}

/// The first ply at which a line that ends dead is proved so. Every position after a dead one is
/// dead, so the search can leap, which matters because one proof can take a second.
pub(crate) fn dead_since(line: &Line) -> u32 {
    let dead = |ply| is_dead(&line.position(ply));
    let (mut known, mut leap) = (line.plies(), 1);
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
pub(crate) fn prospect(position: &Position, side: Color) -> Prospect {
    // A mate without castling is still a mate; only the proof that there is none needs the rights.
    let Some((solver_board, exact)) = to_board(position) else { return Prospect::Undecided };
    match chasolver::winnability(&solver_board, color(side)) {
        Some(Winnability::Winnable { helpmate }) => {
            let mut position = *position;
            let moves = helpmate.iter().map(|mv| {
                let mv = position.parse_move(&mv.to_string()).ok()?;
                position = position.after(mv);
                Some(mv)
            });
            moves.collect::<Option<_>>().map_or(Prospect::Undecided, Prospect::MatesBy)
        }
        Some(Winnability::Unwinnable) if exact => Prospect::CannotMate,
        _ => Prospect::Undecided,
    }
}

fn solver_proves(position: &Position, side: Color) -> bool {
    position.side(side).len() == 1
        || to_board(position).is_some_and(|(board, exact)| {
            exact && chasolver::is_unwinnable_fast(&board, color(side))
        })
}

fn color(side: Color) -> board::Color {
    side.pick(board::Color::White, board::Color::Black)
}

/// The position for chasolver, and whether it could hold all the castling rights.
fn to_board(position: &Position) -> Option<(board::Board, bool)> {
    // Its move list has no room for more than a real set of pieces.
    if Color::ALL.iter().any(|&side| position.side(side).len() > 16) {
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
        let at_home = position.king(side) == Square::new(File::E, side.rank(Rank::First));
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
    use super::*;

    #[test]
    fn the_cheap_test_changes_no_answer() {
        let mut random = fastrand::Rng::with_seed(7);
        let (mut skipped, mut proved) = (0, 0);
        for fen in [
            "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
            "2b1k3/8/p1p1p1p1/8/8/P1P1P1P1/8/2B1K3 w - - 0 1",
            "4k3/8/1p2p2p/pPp1PpP1/P1P2P1P/8/8/4K3 w - - 0 1",
            "7k/5K2/6P1/8/8/8/q7/6R1 w - - 0 1",
            "rn2k1b1/8/p1p1p1p1/P1P1P1P1/8/8/8/R1B1K1N1 w - - 0 1",
            "2b1k3/2p5/1pPp1p1p/1P1P1P1P/8/8/8/2B1K2B b - - 0 1",
            "4k3/8/8/p2p2p1/P2P2P1/8/8/4K3 w - - 0 1",
            "1k6/p1p5/P1P4p/7P/8/8/8/4KB2 w - - 0 1",
        ] {
            for _ in 0..40 {
                let mut position: Position = fen.parse().unwrap();
                for _ in 0..300 {
                    for side in Color::ALL {
                        let (skip, proof) = (
                            solver_is_sure_to_fail(&position, side),
                            solver_proves(&position, side),
                        );
                        assert!(!(skip && proof), "{side} in {}", position.fen());
                        skipped += u32::from(skip);
                        proved += u32::from(proof);
                    }
                    let Some(mv) = random.choice(position.legal_moves()) else { break };
                    position = position.after(mv);
                }
            }
        }
        assert!(skipped > 10_000 && proved > 1_000, "{skipped} skipped, {proved} proved");
    }
}
