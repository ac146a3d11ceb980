//! The legal moves that a description fits.

use super::{CheckMark, WrittenMove};
use crate::{Color, File, Move, Position, Rank, Role, Square, Wing};

/// How surely the piece on `square` began on the queen's wing, or if negative on the king's. A
/// position keeps no history, so this goes by where it stands. Knights change wings too often for any
/// square but their first to tell.
fn queenside_likeness(role: Role, color: Color, square: Square) -> i8 {
    match (role, square.file(), color.relative_rank(square.rank())) {
        (Role::Bishop, ..) => 1 - 2 * i8::from(square.is_light() == color.pick(true, false)),
        (Role::Rook, file, _) => -(file as i8),
        (_, File::B, Rank::First) => 1,
        (_, File::G, Rank::First) => -1,
        _ => 0,
    }
}

/// Keeps the moves whose piece on `square` is likeliest to have begun on `wing`.
fn keep_wing(moves: &mut Vec<Move>, position: &Position, wing: Wing, square: fn(Move) -> Square) {
    let likeness = |&mv: &Move| {
        let piece = position.piece_at(square(mv));
        piece.map_or(0, |it| queenside_likeness(it.role, it.color, square(mv)) * wing.pick(-1, 1))
    };
    let most = moves.iter().map(likeness).max().unwrap_or(0);
    moves.retain(|mv| likeness(mv) == most);
}

impl WrittenMove {
    /// The legal moves that fit a described one. A wing or a check sign only chooses among several.
    pub fn described_moves(&self, position: &Position) -> Vec<Move> {
        let Some(description) = self.description() else { return Vec::new() };
        let mut moves = Vec::new();
        let targets = description.targets(position);
        position.for_each_move(targets, |mv| {
            if description.fits(position, mv, self.has_capture_mark())
                && mv.promotion() == self.promotion
            {
                moves.push(mv);
            }
        });
        if let Some(wing) = description.mover.wing {
            keep_wing(&mut moves, position, wing, Move::from);
        }
        if let Some(wing) = description.target.wing.filter(|_| !description.castles) {
            keep_wing(&mut moves, position, wing, Move::to);
        }
        if self.check != CheckMark::None && moves.len() > 1 {
            let fit = |&mv: &Move| (position.after(mv).check_mark() as u8).min(self.check as u8);
            let best = moves.iter().map(fit).max();
            moves.retain(|mv| Some(fit(mv)) == best);
        }
        moves
    }

    /// Whether it is in English descriptive notation, as far as that differs from algebraic.
    pub fn is_descriptive(&self) -> bool {
        self.description().is_some_and(|description| description.is_descriptive)
    }
}
