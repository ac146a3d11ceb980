//! From a written move to the legal move that it names.
//!
//! The search runs backwards from the target square, so no move list is made.

use std::hint::{black_box, cold_path, select_unpredictable};

use super::written::written;
use super::written_move::Detail;
use super::{Language, MoveError, Shape, WrittenMove};
use crate::{Bitboard, File, Move, PlainMove, Position, Role, Square, Variant, Wing};

impl WrittenMove {
    /// The one legal move that fits, and the position after it.
    pub fn resolve(&self, position: &Position) -> Option<(Move, Position)> {
        let mut next = *position;
        self.play(position, &mut next).map(|mv| (mv, next))
    }

    /// Like [`WrittenMove::resolve`], writing to `next`, which holds nothing of use after a failure.
    #[inline(always)]
    pub fn play(&self, board: &Position, next: &mut Position) -> Option<Move> {
        if board.is_variant() {
            return self.play_variant(board, next);
        }
        self.play_standard(board, next)
    }

    /// [`WrittenMove::play`] for a caller that knows the game to be no variant.
    #[inline(always)]
    pub fn play_standard(&self, board: &Position, next: &mut Position) -> Option<Move> {
        let Detail::Plain(plain_move) = &self.detail else { return self.play_unusual(board, next) };
        let PlainMove { role, to, captures, .. } = *plain_move;
        let mut origins = self.approaches(board.turn()) & board.ours() & board.by_role(role);
        if origins.has_several() {
            cold_path();
            for from in origins {
                origins ^= from.bit() & Bitboard::all_if(!board.is_clear(to, from));
            }
            origins &= Bitboard::all_if(!origins.has_several());
        }
        // All but a few moves in a hundred are one piece's plain move, marked as what it is.
        let targets = select_unpredictable(captures, board.theirs(), !board.occupied());
        let from = origins.lowest();
        if origins.is_empty() || !targets.contains(to) || !board.is_clear(to, from) {
            return self.play_unusual(board, next);
        }
        // This makes the compiler read the board and the move afresh. Otherwise it keeps too much
        // in registers, and spills.
        let plain_move = black_box(plain_move);
        board.make_plain_move(from, plain_move, next);
        let was_at_risk = plain_move.role == Role::King || board.is_check();
        (!next.mover_is_exposed(from, was_at_risk)).then(|| plain_move.coming_from(from))
    }

    #[inline(never)]
    fn play_variant(&self, board: &Position, next: &mut Position) -> Option<Move> {
        if board.variant_ending().is_some() {
            return None;
        }
        if matches!(board.variant(), Variant::Horde | Variant::Atomic | Variant::Antichess) {
            let Some(mv) = self.sole_plain_move(board) else {
                return self.play_unusual(board, next);
            };
            *next = board.variant_after(mv);
            return board.broken_rule(mv, next).is_none().then_some(mv);
        }
        // In the others the pieces move, and each side has a king, as in standard chess.
        let mv = self.play_standard(board, next)?;
        next.update_holdings(board, mv);
        (board.variant() != Variant::RacingKings || !next.is_check()).then_some(mv)
    }

    /// The plain move that it names, legal or not, if only one piece can make it.
    #[inline(always)]
    fn sole_plain_move(&self, board: &Position) -> Option<Move> {
        let Detail::Plain(plain_move) = &self.detail else { return None };
        let PlainMove { role, to, captures, .. } = *plain_move;
        let aimed = self.approaches(board.turn()) & board.ours() & board.by_role(role);
        let origins: Bitboard = aimed.filter(|&from| board.is_clear(to, from)).collect();
        let targets = if captures { board.theirs() } else { !board.occupied() };
        let is_sole = origins.has_any() && !origins.has_several() && targets.contains(to);
        is_sole.then(|| plain_move.coming_from(origins.lowest()))
    }

    #[cold]
    #[inline(never)]
    fn play_unusual(&self, board: &Position, next: &mut Position) -> Option<Move> {
        let mv = match self.shape {
            Shape::Piece => self.piece_move(board).or_else(|| self.castling_by_king(board))?,
            Shape::Castling(wing) => board.castle(wing).ok()?,
            Shape::Drop => board.legal_drop(self.role, self.to)?,
            Shape::Null => (!board.is_check()).then_some(Move::NULL)?,
            Shape::Described => <[Move; 1]>::try_from(self.described_moves(board)).ok()?[0],
            Shape::Squares | Shape::Files => {
                let named = Some(self.in_position(board)).filter(|mv| mv.shape != self.shape);
                return named?.play_unusual(board, next);
            }
        };
        *next = *board;
        next.advance(mv);
        Some(mv)
    }

    fn piece_move(&self, position: &Position) -> Option<Move> {
        let origins = position.legal_origins(self.role, self.to) & self.sources();
        let from = origins.first().filter(|_| !origins.has_several())?;
        let mv = position.move_between(self.role, from, self.to);
        match (self.promotion, self.must_promote()) {
            (None, false) => Some(mv),
            (Some(role), true) if position.variant().promotions().contains(&role) => {
                Some(mv.promoting(role))
            }
            _ => None,
        }
    }

    /// `Kg1` for a king that cannot step there, but can castle there.
    fn castling_by_king(&self, position: &Position) -> Option<Move> {
        let king = position.king(position.turn());
        let is_meant =
            self.may_castle() && self.sources().contains(king) && king.distance(self.to) > 1;
        let mv = position.castle(Wing::of(king, self.to)).ok()?;
        (is_meant && mv.to() == self.to).then_some(mv)
    }

    /// The squares on which a move given as two files can capture: legally, if it can at all.
    pub(super) fn capture_targets(&self, position: &Position) -> Bitboard {
        let on_file = Bitboard::file(self.to.file());
        let reached_by = |origins: fn(&Position, Role, Square) -> Bitboard| -> Bitboard {
            let reaches =
                |&to: &Square| (origins(position, Role::Pawn, to) & self.sources()).has_any();
            on_file.filter(reaches).collect()
        };
        let legal = reached_by(Position::legal_origins);
        if legal.has_any() { legal } else { reached_by(Position::origins) }
    }

    /// Fills in what a move given as two squares, two files or a description leaves out, if the
    /// position tells.
    pub fn in_position(self, position: &Position) -> WrittenMove {
        match self.shape {
            Shape::Squares => self.with_piece(position),
            Shape::Files => self.with_target(position),
            Shape::Described => self.with_squares(position),
            Shape::Piece | Shape::Drop | Shape::Castling(_) | Shape::Null => self,
        }
    }

    /// A described move as an algebraic one, if it can only be about one piece's move, legal or not.
    fn with_squares(self, position: &Position) -> WrittenMove {
        let Some(description) = self.description() else { return self };
        let mut moves = self.described_moves(position);
        if moves.is_empty() && !description.castles {
            let to_square = |to| {
                let origins = position.origins(self.role, to);
                origins.map(move |from| position.move_between(self.role, from, to))
            };
            moves = description.targets(position).flat_map(to_square).collect();
            moves.retain(|&mv| description.fits(position, mv, self.has_capture_mark()));
        }
        let named = |shape, to| WrittenMove {
            promotion: self.promotion,
            check: self.check,
            style: self.style,
            ..WrittenMove::new(shape, self.role, to)
        };
        match moves[..] {
            [mv] if let Some(wing) = mv.wing() => named(Shape::Castling(wing), self.to),
            [] if description.castles => {
                named(Shape::Castling(description.target.wing.unwrap_or(Wing::King)), self.to)
            }
            [mv] => {
                let (from_file, from_rank) = (Some(mv.from().file()), Some(mv.from().rank()));
                WrittenMove { from_file, from_rank, ..named(Shape::Piece, mv.to()) }
            }
            _ => self,
        }
    }

    fn with_target(mut self, position: &Position) -> WrittenMove {
        let targets = self.capture_targets(position);
        if targets.len() == 1 {
            (self.shape, self.to) = (Shape::Piece, targets.lowest());
        }
        self
    }

    fn with_piece(self, position: &Position) -> WrittenMove {
        let Some(from) = (self.sources() & position.ours()).first() else { return self };
        let mut named = self;
        named.role = position.role_at(from).unwrap_or(Role::Pawn);
        named.shape = Shape::Piece;
        let takes_own_rook = position.pieces(position.turn(), Role::Rook).contains(self.to);
        let two_steps = matches!(self.to.file(), File::C | File::G) && from.distance(self.to) > 1;
        let wing = Wing::of(from, self.to);
        let castles = if takes_own_rook {
            position.castling_rook(position.turn(), wing) == Some(self.to)
        } else {
            two_steps && self.to.file() == wing.king_file()
        };
        let along_home_rank = from.rank() == self.to.rank() && Bitboard::BACK_RANKS.contains(from);
        if named.role == Role::King && along_home_rank && castles && self.promotion.is_none() {
            named.shape = Shape::Castling(wing);
        }
        named
    }
}

impl Position {
    /// The legal move that `text` names, in SAN, in UCI or in any form that PGN files are read in.
    ///
    /// ```
    /// let error = plycheck::Position::default().parse_move("Bc4").unwrap_err();
    /// assert_eq!(error.to_string(), "the bishop on f1 is blocked by the pawn on e2");
    /// ```
    ///
    /// # Errors
    /// If the text is no move, or fits no legal move, or fits several. The error says why.
    pub fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        let bare = text.trim().trim_end_matches(['!', '?']);
        match written(Language::English, bare.as_bytes()) {
            Ok((rest, mv)) if matches!(rest, b"" | b" e.p.") && mv.shape != Shape::Null => {
                mv.resolve(self).map(|(mv, _)| mv).ok_or_else(|| mv.refusal(self))
            }
            _ => Err(MoveError::unreadable(text)),
        }
    }
}
