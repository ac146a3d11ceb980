//! Why a written move cannot be played, in words that a beginner understands.

use super::variant_refusal::{self, Refusal};
use super::{Reason, Shape, WrittenMove, list, piece_on};
use crate::{Bitboard, CastlingError, File, Move, Position, Rank, Role, Square, Wing, attacks};

/// Why a text names no single legal move. It prints as the cause, in a sentence.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct MoveError {
    cause: String,
    reason: Option<Reason>,
    candidates: Vec<Move>,
    squares: Bitboard,
}

impl MoveError {
    /// The rule broken; `None` if the move is ambiguous or unreadable.
    pub fn reason(&self) -> Option<Reason> {
        self.reason
    }

    /// The legal moves that fit an ambiguous one.
    pub fn candidates(&self) -> &[Move] {
        &self.candidates
    }

    /// The squares that the sentence speaks of.
    pub fn squares(&self) -> Bitboard {
        self.squares
    }

    pub(super) fn unreadable(text: &str) -> MoveError {
        let cause = format!("`{text}` is not a move");
        MoveError { cause, reason: None, candidates: Vec::new(), squares: Bitboard::EMPTY }
    }

    /// The whole sentence for the move shown as `label`.
    pub fn sentence(&self, label: &str) -> String {
        let verdict = if self.reason.is_some() { "illegal" } else { "ambiguous" };
        format!("{label} is {verdict}: {}", self.cause)
    }
}

fn illegal(reason: Reason, squares: impl IntoIterator<Item = Square>, cause: String) -> MoveError {
    let squares = squares.into_iter().collect();
    MoveError { cause, reason: Some(reason), candidates: Vec::new(), squares }
}

fn by_variant((reason, squares, cause): Refusal) -> MoveError {
    illegal(reason, squares, cause)
}

fn ambiguous(
    position: &Position,
    candidates: Vec<Move>,
    squares: Bitboard,
    why: String,
) -> MoveError {
    let cause =
        format!("{why}; write {}", list(candidates.iter().map(|&mv| position.san(mv)), "or"));
    MoveError { cause, reason: None, candidates, squares }
}

impl WrittenMove {
    /// Why [`WrittenMove::resolve`] found nothing. The tests run from the plainest fault to the
    /// subtlest, and each keeps only the pieces that passed the one before.
    #[cold]
    pub fn refusal(self, position: &Position) -> MoveError {
        let us = position.turn();
        if let Some(ending) = position.mate_or_stalemate() {
            let cause = format!("the game is over, because {}", ending.clause(us));
            let marked = position.checkers() | position.pieces(us, Role::King);
            return illegal(Reason::GameOver, marked, cause);
        }
        let mv = self.in_position(position);
        match mv.shape {
            Shape::Null => unanswered_check(position, position.checkers()),
            Shape::Drop => variant_refusal::of_drop(position, mv.role, mv.to)
                .map_or_else(|| unanswered_check(position, position.checkers()), by_variant),
            Shape::Castling(wing) => castling_error(position, wing),
            Shape::Squares => {
                let from = mv.sources().lowest();
                let cause = match position.role_at(from) {
                    Some(_) => {
                        format!("{} is {}'s, and it is {us}'s move", piece_on(position, from), !us)
                    }
                    None => format!("there is no piece on {from}"),
                };
                illegal(Reason::NoSuchPiece, [from], cause)
            }
            Shape::Files => mv.files_error(position),
            Shape::Described => mv.description_error(position),
            Shape::Piece => {
                mv.movement_error(position).unwrap_or_else(|| mv.king_or_promotion_error(position))
            }
        }
    }

    /// Why a description, such as `BxN` or `N-B3`, fits no move or several.
    fn description_error(self, position: &Position) -> MoveError {
        let description = self.description().copied().unwrap_or_default();
        let (us, name) = (position.turn(), self.role.name());
        let (movers, targets) = (description.movers(position), description.targets(position));
        let candidates = self.described_moves(position);
        if !candidates.is_empty() {
            let why = format!("it fits {} moves", candidates.len());
            let squares = candidates.iter().flat_map(|mv| [mv.from(), mv.to()]).collect();
            return ambiguous(position, candidates, squares, why);
        }
        if movers.is_empty() {
            let there = if position.pieces(us, self.role).is_empty() { "" } else { " there" };
            return illegal(Reason::NoSuchPiece, [], format!("{us} has no {name}{there}"));
        }
        let to_square = |to| {
            let origins = position.origins(self.role, to) & movers;
            origins.map(move |from| position.move_between(self.role, from, to))
        };
        let moves: Vec<Move> = targets.flat_map(to_square).collect();
        let towards = |to: Square, from_file| WrittenMove {
            from_file,
            promotion: self.promotion,
            ..WrittenMove::new(Shape::Piece, self.role, to)
        };
        let captures = self.has_capture_mark();
        if let Some(mv) = moves.iter().find(|&&mv| description.fits(position, mv, captures)) {
            return towards(mv.to(), Some(mv.from().file())).king_or_promotion_error(position);
        }
        if captures {
            let victim = match (description.target.role, targets == Bitboard::ALL) {
                (Some(role), true) => format!("a {}", role.name()),
                (Some(role), false) => format!("a {} there", role.name()),
                (None, _) => "anything there".into(),
            };
            let cause = format!("no {name} of {us}'s can take {victim}");
            return illegal(Reason::NothingToCapture, movers, cause);
        }
        if let Some(&mv) = moves.iter().find(|&&mv| position.play(mv).is_some()) {
            let cause = format!(
                "it would take {}; write {}",
                piece_on(position, mv.to()),
                position.san(mv)
            );
            return illegal(Reason::OutOfReach, [mv.from(), mv.to()], cause);
        }
        let only = targets.first().filter(|_| !targets.has_several());
        let step = only.map(|to| towards(to, (self.role == Role::Pawn).then(|| to.file())));
        step.and_then(|step| step.movement_error(position)).unwrap_or_else(|| {
            let cause = format!("no {name} of {us}'s can go to {}", list(targets, "or"));
            illegal(Reason::OutOfReach, movers | targets, cause)
        })
    }

    /// Why two files name no single capture.
    fn files_error(self, position: &Position) -> MoveError {
        let (us, targets) = (position.turn(), self.capture_targets(position));
        let pawns = position.pieces(us, Role::Pawn) & self.sources();
        let [from, to] = [self.from_file.unwrap_or(File::A), self.to.file()].map(File::letter);
        let mut candidates = position.legal_moves();
        candidates.retain(|mv| pawns.contains(mv.from()) && targets.contains(mv.to()));
        if pawns.is_empty() {
            illegal(Reason::NoSuchPiece, [], format!("{us} has no pawn on the {from}-file"))
        } else if targets.is_empty() {
            let cause = format!("no pawn on the {from}-file can capture on the {to}-file");
            illegal(Reason::NothingToCapture, pawns, cause)
        } else if candidates.is_empty() {
            let mut first = self;
            (first.shape, first.to) = (Shape::Piece, targets.lowest());
            first.king_or_promotion_error(position)
        } else {
            let why = format!("pawns can capture on {}", list(targets, "and"));
            ambiguous(position, candidates, pawns | targets, why)
        }
    }

    fn movement_error(self, position: &Position) -> Option<MoveError> {
        let (us, to, name) = (position.turn(), self.to, self.role.name());
        let pieces = position.pieces(us, self.role) & self.sources();
        if pieces.is_empty() {
            let place = match (self.from_file, self.from_rank) {
                (Some(file), Some(rank)) => format!(" on {}", Square::new(file, rank)),
                (Some(file), None) => format!(" on the {}-file", file.letter()),
                (None, Some(rank)) => format!(" on rank {}", rank.digit()),
                (None, None) => String::new(),
            };
            return Some(illegal(Reason::NoSuchPiece, [to], format!("{us} has no {name}{place}")));
        }
        let diagonal = self.from_file != Some(to.file());
        let aimed = pieces & position.approaches(self.role, to, diagonal);
        let Some(from) = aimed.min_by_key(|&from| blockers(position, from, to).len()) else {
            return Some(self.out_of_reach(position, pieces));
        };
        if position.ours().contains(to) {
            let own = position.role_at(to).map_or("piece", Role::name);
            return Some(illegal(
                Reason::OwnPiece,
                [from, to],
                format!("{us}'s own {own} stands on {to}"),
            ));
        }
        if (position.origins(self.role, to) & pieces).has_any() {
            return None;
        }
        let mover = piece_on(position, from);
        if self.role == Role::Pawn && diagonal {
            let beside = Square::new(to.file(), from.rank());
            let passed = position.pieces(!us, Role::Pawn).contains(beside);
            return Some(if passed && from.rank() == us.relative_rank(Rank::Fifth) {
                let cause = format!(
                    "the pawn on {beside} can be taken en passant only straight after its double step, \
                     and that was not the last move"
                );
                illegal(Reason::EnPassantExpired, [from, beside], cause)
            } else {
                let cause = format!("{mover} moves diagonally only to capture, and {to} is empty");
                illegal(Reason::NothingToCapture, [from, to], cause)
            });
        }
        let nearest = blockers(position, from, to).min_by_key(|&square| from.distance(square));
        let blocker = nearest.unwrap_or(to);
        let aside = if nearest.is_none() { ": pawns capture only diagonally" } else { "" };
        let cause = format!("{mover} is blocked by {}{aside}", piece_on(position, blocker));
        Some(illegal(Reason::PathBlocked, [from, blocker, to], cause))
    }

    fn out_of_reach(self, position: &Position, pieces: Bitboard) -> MoveError {
        let (to, name) = (self.to, self.role.name());
        let rule = match self.role {
            Role::Pawn if self.from_file != Some(to.file()) => {
                "a pawn captures one square diagonally forward"
            }
            Role::Pawn => "a pawn moves one square forward, or two from its starting square",
            Role::Knight => "a knight moves two squares one way and one to the side",
            Role::Bishop => "a bishop moves along diagonals",
            Role::Rook => "a rook moves along ranks and files",
            Role::Queen => "a queen moves along ranks, files and diagonals",
            Role::King => "a king moves one square",
        };
        let cause = if pieces.contains(to) {
            format!("{} is there already", piece_on(position, to))
        } else {
            let plural = if pieces.has_several() { "s" } else { "" };
            format!("the {name}{plural} on {} cannot reach {to}: {rule}", list(pieces, "and"))
        };
        illegal(Reason::OutOfReach, pieces | to.bit(), cause)
    }

    fn king_or_promotion_error(self, position: &Position) -> MoveError {
        let (role, to) = (self.role, self.to);
        let legal = position.legal_origins(role, to) & self.sources();
        if legal.is_empty() {
            let from = (position.origins(role, to) & self.sources()).lowest();
            return exposed_king(position, position.move_between(role, from, to));
        }
        let promotions = || list(position.variant().promotions().iter().map(|it| it.name()), "or");
        let (reason, cause) = match self.promotion {
            None if self.must_promote() => (
                Reason::PromotionMissing,
                format!("a pawn that reaches {to} must become a {}, as in {to}=Q", promotions()),
            ),
            Some(_) if role != Role::Pawn => {
                (Reason::PromotionInvalid, "only a pawn can promote".into())
            }
            Some(_) if !self.must_promote() => (
                Reason::PromotionInvalid,
                format!("a pawn promotes only on the last rank, and {to} is not on it"),
            ),
            Some(new) if !position.variant().promotions().contains(&new) => (
                Reason::PromotionInvalid,
                format!("a pawn becomes a {}, never a {}", promotions(), new.name()),
            ),
            _ => {
                let candidates = legal.map(|from| position.move_between(role, from, to));
                let why = format!("the {}s on {} can go to {to}", role.name(), list(legal, "and"));
                return ambiguous(position, candidates.collect(), legal | to.bit(), why);
            }
        };
        illegal(reason, legal | to.bit(), cause)
    }
}

fn blockers(position: &Position, from: Square, to: Square) -> Bitboard {
    attacks::between(from, to) & position.occupied()
}

fn name_all(position: &Position, squares: Bitboard) -> String {
    list(squares.map(|square| piece_on(position, square)), "and")
}

fn exposed_king(position: &Position, mv: Move) -> MoveError {
    if let Some(refusal) = variant_refusal::of_move(position, mv) {
        return by_variant(refusal);
    }
    let (attackers, king) =
        (position.after(mv).checkers_of_mover(), position.king(position.turn()));
    let (from, to, names) = (mv.from(), mv.to(), name_all(position, attackers));
    if mv.role() == Role::King {
        let cause = if (attackers & position.by_role(Role::King)).has_any() {
            format!(
                "on {to} the king would stand next to the king on {}",
                position.king(!position.turn())
            )
        } else {
            format!("on {to} the king would be in check from {names}")
        };
        return illegal(Reason::IntoCheck, attackers | from.bit() | to.bit(), cause);
    }
    if (attackers & position.checkers()).has_any() {
        return unanswered_check(position, attackers & position.checkers());
    }
    let cause = if mv.is_en_passant() {
        format!("taking en passant would uncover the king on {king} to {names}")
    } else {
        format!("{} is pinned by {names}", piece_on(position, from))
    };
    illegal(Reason::Pinned, attackers | from.bit() | king.bit(), cause)
}

fn unanswered_check(position: &Position, checkers: Bitboard) -> MoveError {
    let king = position.king(position.turn());
    let cause =
        format!("it leaves the king on {king} in check from {}", name_all(position, checkers));
    illegal(Reason::InCheck, checkers | king.bit(), cause)
}

fn castling_error(position: &Position, wing: Wing) -> MoveError {
    let (us, king) = (position.turn(), position.king(position.turn()));
    let side = wing.pick("kingside", "queenside");
    match position.castle(wing).err().unwrap_or(CastlingError::NoRight) {
        CastlingError::NoRight if !position.variant().has_castling() => illegal(
            Reason::CastlingNoRight,
            [],
            format!("there is no castling in {}", position.variant()),
        ),
        CastlingError::NoRight if position.pieces(us, Role::King).is_empty() => {
            illegal(Reason::NoSuchPiece, [], format!("{us} has no king"))
        }
        CastlingError::NoRight => {
            let corner = wing.corner(us);
            let standard = !position.is_chess960();
            let why = if standard && king != Square::new(File::E, corner.rank()) {
                "the king has moved".into()
            } else if standard && !position.pieces(us, Role::Rook).contains(corner) {
                format!("the rook is no longer on {corner}")
            } else if (position.castling_rooks() & position.ours()).has_any() {
                "that rook has moved before".into()
            } else {
                "the king or that rook has moved before".into()
            };
            illegal(
                Reason::CastlingNoRight,
                [king],
                format!("{us} may no longer castle {side}: {why}"),
            )
        }
        CastlingError::Blocked(square) => {
            let cause = format!("{} is in the way of castling {side}", piece_on(position, square));
            illegal(Reason::CastlingBlocked, [king, square], cause)
        }
        CastlingError::InCheck => {
            let checkers = position.checkers();
            let cause = format!(
                "the king may not castle while in check from {}",
                name_all(position, checkers)
            );
            illegal(Reason::CastlingInCheck, checkers | king.bit(), cause)
        }
        CastlingError::Crosses { square, attacker } => {
            let cause = format!(
                "the king would cross {square}, which {} attacks",
                piece_on(position, attacker)
            );
            illegal(Reason::CastlingThroughCheck, [king, square, attacker], cause)
        }
        CastlingError::Lands { square, attacker } => {
            let cause = format!(
                "the king would land on {square}, which {} attacks",
                piece_on(position, attacker)
            );
            illegal(Reason::CastlingIntoCheck, [king, square, attacker], cause)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refusals_name_the_pieces_and_squares() {
        for (fen, text, reason, cause) in [
            (
                "k4r2/8/8/8/8/8/8/4K2R w K - 0 1",
                "O-O",
                Reason::CastlingThroughCheck,
                "the king would cross f1, which the rook on f8 attacks",
            ),
            (
                "k5r1/8/8/8/8/8/8/4K2R w K - 0 1",
                "e1g1",
                Reason::CastlingIntoCheck,
                "the king would land on g1, which the rook on g8 attacks",
            ),
            (
                "k7/8/8/KPp4r/8/8/8/8 w - c6 0 1",
                "bxc6",
                Reason::Pinned,
                "taking en passant would uncover the king on a5 to the rook on h5",
            ),
            (
                "k7/8/8/4p3/4P3/8/8/K7 w - - 0 1",
                "e5",
                Reason::PathBlocked,
                "the pawn on e4 is blocked by the pawn on e5: pawns capture only diagonally",
            ),
            (
                "8/8/8/2k5/8/2K5/8/8 w - - 0 1",
                "Kc4",
                Reason::IntoCheck,
                "on c4 the king would stand next to the king on c5",
            ),
            (
                "7k/P7/8/8/8/8/8/K7 w - - 0 1",
                "a8=K",
                Reason::PromotionInvalid,
                "a pawn becomes a queen, rook, bishop or knight, never a king",
            ),
        ] {
            let error = fen.parse::<Position>().unwrap().parse_move(text).unwrap_err();
            assert_eq!((error.reason(), &error.to_string()[..]), (Some(reason), cause));
        }
    }

    #[test]
    fn two_files_must_name_one_capture() {
        let position: Position = "4k3/8/3p4/4P3/3p4/4P3/8/4K3 w - - 0 1".parse().unwrap();
        for (text, cause) in [
            ("ed", "pawns can capture on d4 and d6; write exd4 or exd6"),
            ("ef", "no pawn on the e-file can capture on the f-file"),
            ("cd", "White has no pawn on the c-file"),
            ("Kg1", "the king on e1 cannot reach g1: a king moves one square"),
        ] {
            assert_eq!(position.parse_move(text).unwrap_err().to_string(), cause);
        }
    }
}
