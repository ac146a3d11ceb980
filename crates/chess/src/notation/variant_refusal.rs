//! Why a variant's own rules refuse a move.

use super::{Reason, count, list, piece_on};
use crate::{Bitboard, Move, Position, Role, Square, Variant, VariantMoveError};

/// A rule, the squares that the cause speaks of, and the cause.
pub(super) type Refusal = (Reason, Bitboard, String);

/// Why such a piece cannot be dropped on `to`, unless that is only for a check.
pub(super) fn of_drop(position: &Position, role: Role, to: Square) -> Option<Refusal> {
    let (us, pocket) = (position.turn(), position.pocket(position.turn()));
    let (reason, cause) = if position.variant() != Variant::Crazyhouse {
        let game = position.variant().in_words();
        (
            Reason::NotInPocket,
            format!("pieces are dropped only in Crazyhouse, and this game is {game}"),
        )
    } else if pocket.is_empty() {
        (Reason::NotInPocket, format!("{us}'s pocket is empty"))
    } else if pocket.count(role) == 0 {
        let held = pocket.contents().map(|(role, number)| match number {
            1 => format!("a {}", role.name()),
            _ => count(number, role.name()),
        });
        let (name, held) = (role.name(), list(held, "and"));
        (Reason::NotInPocket, format!("{us} has no {name} in the pocket, only {held}"))
    } else if position.occupied().contains(to) {
        let piece = piece_on(position, to);
        (
            Reason::DropOccupied,
            format!("a piece is dropped on an empty square, and {piece} is there"),
        )
    } else if !position.drop_squares(role).contains(to) {
        (Reason::DropOnBackRank, "a pawn may not be dropped on the first or the last rank".into())
    } else {
        return None;
    };
    Some((reason, to.bit(), cause))
}

/// Why a move that its piece can make is illegal, unless standard chess has the same reason.
pub(super) fn of_move(position: &Position, mv: Move) -> Option<Refusal> {
    let (us, to, after) = (position.turn(), mv.to(), position.after(mv));
    let (king, route) = (position.king(us), mv.from().bit() | to.bit());
    let names = |squares: Bitboard| list(squares.map(|square| piece_on(&after, square)), "and");
    Some(match position.broken_rule(mv, &after)? {
        VariantMoveError::CaptureCompulsory => {
            let captures = position.legal_moves();
            let squares = captures.iter().flat_map(|mv| [mv.from(), mv.to()]).collect();
            let names = list(captures.iter().map(|&mv| position.san(mv)), "or");
            let cause = format!("a capture is compulsory, and {us} can play {names}");
            (Reason::CaptureCompulsory, squares, cause)
        }
        VariantMoveError::KingCaptures => {
            let cause = "in Atomic a king may not capture, since it would blow itself up";
            (Reason::KingCannotCapture, route, cause.into())
        }
        VariantMoveError::ExplodesOwnKing => {
            let cause = format!("the explosion on {to} would blow up {us}'s own king on {king}");
            (Reason::ExplodesOwnKing, route | king.bit(), cause)
        }
        VariantMoveError::GivesCheck => {
            let (checkers, other) = (after.checkers(), position.king(!us));
            let cause = format!(
                "no move may give check in Racing Kings, and {} would attack the king on {other}",
                names(checkers)
            );
            (Reason::GivesCheck, checkers | mv.from().bit() | other.bit(), cause)
        }
        VariantMoveError::ExposesKing => {
            let attackers = after.checkers_of_mover();
            let explodes = position.variant() == Variant::Atomic && mv.is_capture();
            if !explodes || (attackers & position.checkers()).has_any() {
                return None;
            }
            let names = names(attackers);
            let cause =
                format!("the explosion on {to} would uncover the king on {king} to {names}");
            (Reason::Pinned, attackers | route | king.bit(), cause)
        }
    })
}
