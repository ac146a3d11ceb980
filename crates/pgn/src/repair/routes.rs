//! Rules edits out without replaying them.
//!
//! Every later move needs a piece of its kind that could get there on an empty board. Following
//! only the squares of that kind takes a few instructions a move, and finds most hopeless edits. It
//! never rules out one that would replay.

use plycheck_chess::notation::{Shape, WrittenMove};
use plycheck_chess::{Bitboard, Color, File, Move, Position, Rank, Role, Wing};

use super::edited::{MoveSlot, SlotMove};

/// What one move asks of the pieces of one kind, and does to them.
#[derive(Clone, Copy)]
struct Hop {
    slot: usize,
    /// For each colour, where the piece must come from. With `None`, pieces only arrive.
    from: Option<[Bitboard; 2]>,
    to: Bitboard,
}

/// The moves up to the one that stops a line, sorted by piece and by which of the two players makes
/// them. That is not by colour, since an edit may make the players change sides.
pub(super) struct Routes {
    hops: [[Vec<Hop>; 8]; 2],
    /// For each slot, which player moves there.
    movers: Vec<usize>,
}

impl Routes {
    /// `slots` end with the one that fails.
    pub fn new(slots: &[MoveSlot]) -> Routes {
        let mut routes = Routes { hops: Default::default(), movers: Vec::new() };
        let mut mover = 0;
        for (index, slot) in slots.iter().enumerate() {
            routes.movers.push(mover);
            let mut add = |role: Role, from, to| {
                routes.hops[mover][role as usize].push(Hop { slot: index, from, to });
            };
            match slot.reading {
                SlotMove::Deleted => continue,
                SlotMove::Unreadable => {
                    add(Role::King, Some([Bitboard::EMPTY; 2]), Bitboard::EMPTY)
                }
                SlotMove::Written(WrittenMove { shape: Shape::Castling(wing), .. }) => {
                    add(Role::King, Some([Bitboard::ALL; 2]), on_back_ranks(wing.king_file()));
                    add(Role::Rook, None, on_back_ranks(wing.rook_file()));
                }
                SlotMove::Written(written) if is_plain(written) => {
                    let mut from = Color::ALL.map(|color| written.approaches(color));
                    if let Some(wing) = may_castle(written) {
                        from = from.map(|from| from | Bitboard::BACK_RANKS);
                        add(Role::Rook, None, on_back_ranks(wing.rook_file()));
                    }
                    add(written.role, Some(from), written.to.bit());
                }
                SlotMove::Chosen(mv) if !mv.is_castling() => {
                    add(mv.promotion().unwrap_or(mv.role()), None, mv.to().bit());
                }
                _ => Role::ALL.into_iter().for_each(|role| add(role, None, Bitboard::ALL)),
            }
            mover ^= 1;
        }
        routes
    }

    /// The legal moves in `position` after which play might go on from the slot `resume`.
    pub fn promising_moves(&self, position: &Position, resume: usize) -> Vec<Move> {
        let Some(&replier) = self.movers.get(resume) else { return position.legal_moves() };
        let them = !position.turn();
        // Our move can take their pieces, but not bring them anywhere.
        let is_stuck = |role: Role| {
            is_stuck(&self.hops[replier][role as usize], resume, them, position.pieces(them, role))
        };
        match Role::ALL.into_iter().any(is_stuck) {
            true => Vec::new(),
            false => self.freeing_moves(position, resume, replier ^ 1),
        }
    }

    /// The same where the opponent has one more move to make before the slot `resume`.
    pub fn promising_first_moves(&self, position: &Position, resume: usize) -> Vec<Move> {
        let Some(&mover) = self.movers.get(resume) else { return position.legal_moves() };
        self.freeing_moves(position, resume, mover)
    }

    /// The legal moves that leave none of the pieces of the player `mover` stuck.
    fn freeing_moves(&self, position: &Position, resume: usize, mover: usize) -> Vec<Move> {
        let us = position.turn();
        let is_stuck =
            |role: Role, squares| is_stuck(&self.hops[mover][role as usize], resume, us, squares);
        let mut stuck =
            Role::ALL.into_iter().filter(|&role| is_stuck(role, position.pieces(us, role)));
        let must_move = match (stuck.next(), stuck.next()) {
            (None, _) => Bitboard::ALL,
            (Some(role), None) => position.by_role(role),
            (Some(_), Some(_)) => Bitboard::EMPTY,
        };
        // Castling and promotion place two kinds of piece.
        let seventh =
            Bitboard::rank(us.relative_rank(Rank::Seventh)) & position.by_role(Role::Pawn);
        let sources = must_move | seventh | position.king(us).bit();
        let mut moves = Vec::new();
        position.find_move(sources, Bitboard::ALL, |mv| {
            let moved = position.pieces(us, mv.role()) ^ mv.from().bit() ^ mv.to().bit();
            let is_free = must_move.contains(mv.from()) && !is_stuck(mv.role(), moved);
            if is_free || mv.is_castling() || mv.promotion().is_some() {
                moves.push(mv);
            }
            false
        });
        moves
    }
}

/// Whether pieces of one kind, which stand on `squares`, cannot make the hops from the slot `resume`
/// on. Captures are not followed, so some of the squares may really be empty.
fn is_stuck(hops: &[Hop], resume: usize, color: Color, mut squares: Bitboard) -> bool {
    for hop in &hops[hops.partition_point(|hop| hop.slot < resume)..] {
        if let Some(from) = hop.from {
            let origins = from[color as usize] & squares;
            if origins.is_empty() {
                return true;
            }
            if !origins.has_several() {
                squares &= !origins;
            }
        }
        squares |= hop.to;
    }
    false
}

fn on_back_ranks(file: File) -> Bitboard {
    Bitboard::file(file) & Bitboard::BACK_RANKS
}

/// Whether it names a kind of piece and its square, and does not promote.
fn is_plain(written: WrittenMove) -> bool {
    written.shape == Shape::Piece
        && Color::ALL.into_iter().any(|color| written.approaches(color).has_any())
}

/// `Kg1` may stand for castling.
fn may_castle(written: WrittenMove) -> Option<Wing> {
    let lands = |wing: &Wing| on_back_ranks(wing.king_file()).contains(written.to);
    Wing::ALL.into_iter().find(lands).filter(|_| written.role == Role::King)
}

#[cfg(test)]
mod tests {
    use plycheck_chess::notation::Language;
    use plycheck_chess::notation::written::written;

    use super::super::edited::EditedLine;
    use super::*;

    #[test]
    fn no_move_is_ruled_out_after_which_the_line_plays() {
        let (mut rng, mut playable, mut ruled_out) = (fastrand::Rng::with_seed(7), 0, 0);
        for _ in 0..30 {
            let (mut positions, mut slots) = (vec![Position::default()], Vec::new());
            while let Some(mv) = rng.choice(positions[slots.len()].legal_moves())
                && slots.len() < 140
            {
                let before = positions[slots.len()];
                let text = if rng.u8(..30) == 0 { before.uci(mv) } else { before.san(mv) };
                let (_, word) = written(Language::English, text.as_bytes()).unwrap();
                slots.push(MoveSlot { reading: SlotMove::Written(word), word: 0, edit: None });
                positions.push(before.after(mv));
            }
            for (at, position) in positions.iter().enumerate().take(slots.len()) {
                let end = slots.len().min(at + rng.usize(1..12));
                let line = EditedLine { slots: slots[at..end].to_vec(), slips: Vec::new() };
                let resume = rng.usize(..2);
                let promising = Routes::new(&line.slots).promising_moves(position, resume);
                for mv in position.legal_moves() {
                    let plays = line.play(resume, position.after(mv), |_, _, _, _| {}) == end - at;
                    assert!(!plays || promising.contains(&mv), "{mv:?} in {}", position.fen());
                    playable += usize::from(plays);
                    ruled_out += usize::from(!promising.contains(&mv));
                }
            }
        }
        assert!(playable > 1000 && ruled_out > playable, "{playable} and {ruled_out}");
    }
}
