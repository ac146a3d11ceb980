//! King and pawn against king, worked out here and so known without any file.

use std::sync::OnceLock;

use plycheck_chess::{Bitboard, Color, Position, Rank, Role, Square, attacks};

/// For one square of a white pawn, by the side to move and by White's king: the squares of Black's
/// king with which White wins.
type Wins = [[Bitboard; 64]; 2];

/// Whether the side with the pawn wins, if the men are two kings and a pawn. It takes no account of
/// the fifty-move count.
pub fn lone_pawn_wins(position: &Position) -> Option<bool> {
    let is_standard_trio = position.occupied().len() == 3 && !position.is_variant();
    let pawn = position.by_role(Role::Pawn).first().filter(|_| is_standard_trio)?;
    let side = position.piece_at(pawn)?.color;
    let seen = |square: Square| Square::new(square.file(), side.relative_rank(square.rank()));
    let turn = if position.turn() == side { Color::White } else { Color::Black };
    let losing = wins(seen(pawn))[turn as usize][seen(position.king(side)).index()];
    Some(losing.contains(seen(position.king(!side))))
}

fn wins(pawn: Square) -> &'static Wins {
    static BY_PAWN: [OnceLock<Box<Wins>>; 64] = [const { OnceLock::new() }; 64];
    BY_PAWN[pawn.index()].get_or_init(|| Box::new(solve(pawn)))
}

fn around(square: Square) -> Bitboard {
    attacks::on_empty_board(Role::King, square)
}

/// Goes back from the pawn moves that win, until no further position turns out to be won.
fn solve(pawn: Square) -> Wins {
    let (attacked, mut won) = (attacks::pawn(Color::White, pawn), [[Bitboard::EMPTY; 64]; 2]);
    loop {
        let before = won;
        for king in !pawn.bit() {
            let open = !(around(king) | king.bit() | attacked);
            let by_king = (around(king) & !pawn.bit()).map(|to| won[1][to.index()]);
            let by_any = by_king.fold(won_by_pawn_move(pawn, king), |all, some| all | some);
            let white = by_any & open & !pawn.bit();
            // Taking the pawn is a move too, and is never among White's wins.
            let is_lost = |&other: &Square| {
                (around(other) & open).has_any() && (around(other) & open & !white).is_empty()
            };
            let black = (!(around(king) | king.bit() | pawn.bit())).filter(is_lost).collect();
            (won[0][king.index()], won[1][king.index()]) = (white, black);
        }
        if won == before {
            return won;
        }
    }
}

/// The squares of Black's king with which a move of the pawn wins.
fn won_by_pawn_move(pawn: Square, king: Square) -> Bitboard {
    let ahead = |square: Square| square.bit().forward(Color::White).find(|&it| it != king);
    let Some(next) = ahead(pawn) else { return Bitboard::EMPTY };
    let won = match next.rank() {
        // Where a queen would stalemate, a rook wins.
        Rank::Eighth if around(king).contains(next) => Bitboard::ALL,
        Rank::Eighth => !around(next),
        rank => {
            let further = ahead(next).filter(|_| rank == Rank::Third);
            let squares = further.into_iter().chain([next]);
            squares.fold(Bitboard::EMPTY, |all, square| all | wins(square)[1][king.index()])
        }
    };
    won & !next.bit()
}
