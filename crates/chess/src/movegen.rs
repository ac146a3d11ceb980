//! Legal moves, forwards from the pieces and backwards from a target square.

use super::{Bitboard, Color, Ending, Move, Position, Rank, Role, Square, Variant, Wing, attacks};

impl Position {
    /// Every legal move.
    pub fn legal_moves(&self) -> Vec<Move> {
        let mut moves = Vec::with_capacity(48);
        self.for_each_move(Bitboard::ALL, |mv| moves.push(mv));
        moves
    }

    /// Whether the side to move is mated.
    pub fn is_checkmate(&self) -> bool {
        self.in_check && self.mate_or_stalemate() == Some(Ending::Checkmate)
    }

    /// Whether the side to move has no legal move and is not in check, so that the game is drawn.
    pub fn is_stalemate(&self) -> bool {
        !self.in_check && self.mate_or_stalemate() == Some(Ending::Stalemate)
    }

    /// Why there is no legal move: checkmate, stalemate, or an ending of the variant's own.
    pub fn mate_or_stalemate(&self) -> Option<Ending> {
        let ending = || match self.variant_ending() {
            Some(ending) => ending,
            None if self.in_check => Ending::Checkmate,
            None if self.variant == Variant::Antichess => Ending::NoMovesLeft,
            None => Ending::Stalemate,
        };
        (!self.has_legal_move()).then(ending)
    }

    /// The side that has won on the board.
    pub fn winner(&self) -> Option<Color> {
        self.mate_or_stalemate()?.outcome(self.turn()).winner()
    }

    /// Whether the side to move can move at all.
    pub fn has_legal_move(&self) -> bool {
        self.any_legal_move().is_some()
    }

    /// Any legal move. Usually some piece can take a single step, and that is quick to see.
    pub fn any_legal_move(&self) -> Option<Move> {
        if self.is_variant() {
            return self.find_variant_move(Bitboard::ALL, Bitboard::ALL, &mut |_| true);
        }
        if let Some(mv) =
            quick_move(self, Bitboard::ALL).or_else(|| self.king_steps(!self.ours).next())
        {
            return Some(mv);
        }
        // In Chess960, a king with no step may still castle.
        let sources = if self.castling.has_any() { Bitboard::ALL } else { !self.our_king.bit() };
        self.find_move(sources, Bitboard::ALL, |_| true)
    }

    /// The king's legal moves to `open` squares, castling aside.
    #[inline(always)]
    fn king_steps(&self, open: Bitboard) -> impl Iterator<Item = Move> {
        let (king, others) = (self.our_king, self.occupied() ^ self.our_king.bit());
        (attacks::on_empty_board(Role::King, king) & open)
            .filter(move |&to| self.attackers(to, !self.turn(), others).is_empty())
            .map(move |to| Move::plain(Role::King, king, to, self.theirs.contains(to)))
    }

    /// Visits the legal moves whose [`Move::target`] is in `targets`.
    #[inline]
    pub fn for_each_move(&self, targets: Bitboard, mut visit: impl FnMut(Move)) {
        self.find_move(Bitboard::ALL, targets, |mv| {
            visit(mv);
            false
        });
    }

    /// The first legal move from `sources` to `targets` that `wanted` accepts.
    #[inline]
    pub fn find_move(
        &self,
        sources: Bitboard,
        targets: Bitboard,
        mut wanted: impl FnMut(Move) -> bool,
    ) -> Option<Move> {
        if self.is_variant() {
            std::hint::cold_path();
            return self.variant_moves(sources, targets).into_iter().find(|&mv| wanted(mv));
        }
        let king = self.our_king;
        let open = targets & !self.ours;
        let answers = open & self.check_answers(king);
        let pinned = self.pinned(king);
        for role in [Role::Pawn, Role::Knight, Role::Bishop, Role::Rook, Role::Queen] {
            for from in sources & self.ours & self.by_role(role) {
                let mut reach = answers & self.reach(role, from);
                if pinned.contains(from) {
                    reach &= attacks::between(king, from) | attacks::beyond(king, from);
                }
                for to in reach {
                    let mv = Move::plain(role, from, to, self.theirs.contains(to));
                    if role == Role::Pawn && Bitboard::BACK_RANKS.contains(to) {
                        let promotions = Role::PROMOTIONS.map(|role| mv.promoting(role));
                        if let Some(mv) = promotions.into_iter().find(|&mv| wanted(mv)) {
                            return Some(mv);
                        }
                    } else if wanted(mv) {
                        return Some(mv);
                    }
                }
            }
        }
        if let Some(to) = self.skipped.filter(|&to| targets.contains(to)) {
            let captors = self.en_passant_captors(to) & sources;
            if let Some(mv) = captors.map(|from| Move::en_passant(from, to)).find(|&mv| wanted(mv))
            {
                return Some(mv);
            }
        }
        if !sources.contains(king) {
            return None;
        }
        self.king_steps(open)
            .chain(
                (self.castling & self.ours & targets)
                    .filter_map(|rook| self.castle(Wing::of(king, rook)).ok()),
            )
            .find(|&mv| wanted(mv))
    }

    /// Whether nothing stands between the squares.
    #[inline(always)]
    pub(crate) fn is_clear(&self, a: Square, b: Square) -> bool {
        (attacks::between(a, b) & self.occupied()).is_empty()
    }

    /// Whether nothing stands between the squares, and no piece of the mover's on the second.
    #[inline(always)]
    pub(crate) fn is_open(&self, from: Square, to: Square) -> bool {
        (attacks::between(to, from) & self.occupied() | to.bit() & self.ours).is_empty()
    }

    /// The pieces of `role` that can go to `to` if their king's safety is left aside.
    #[inline]
    pub fn origins(&self, role: Role, to: Square) -> Bitboard {
        let captures = self.theirs.contains(to) || self.skipped == Some(to);
        let aimed = self.approaches(role, to, captures) & self.ours & self.by_role(role);
        aimed.filter(|&from| self.is_open(from, to)).collect()
    }

    /// Where a piece of the side to move can come from to reach `to` on an empty board.
    #[inline]
    pub(crate) fn approaches(&self, role: Role, to: Square, captures: bool) -> Bitboard {
        let (us, usual) = (self.turn(), attacks::approaches(role, self.turn(), to, captures));
        if self.is_variant() && role == Role::Pawn && !captures {
            return usual | to.bit().forward(!us).forward(!us) & self.horde_rank();
        }
        usual
    }

    /// The move of one of [`Position::origins`], without any promotion.
    pub(crate) fn move_between(&self, role: Role, from: Square, to: Square) -> Move {
        if self.skipped == Some(to) && role == Role::Pawn {
            return Move::en_passant(from, to);
        }
        Move::plain(role, from, to, self.theirs.contains(to))
    }

    /// Those of [`Position::origins`] whose move is legal.
    #[inline(never)]
    pub fn legal_origins(&self, role: Role, to: Square) -> Bitboard {
        self.origins(role, to).filter(|&from| self.keeps_king_safe(role, from, to)).collect()
    }

    /// Whether the move of one of [`Position::origins`] is legal.
    #[inline(always)]
    pub(crate) fn keeps_king_safe(&self, role: Role, from: Square, to: Square) -> bool {
        let en_passant = role == Role::Pawn && self.skipped == Some(to);
        !(en_passant || self.is_variant() || self.risks_king(from))
            || self.allows(self.move_between(role, from, to))
    }

    /// Where a piece can step or capture, en passant aside, own pieces included.
    #[inline(always)]
    pub(super) fn reach(&self, role: Role, from: Square) -> Bitboard {
        let attacked = attacks::of(role, self.turn(), from, self.occupied());
        if role != Role::Pawn {
            return attacked;
        }
        let step = from.bit().forward(self.turn()) & !self.occupied();
        let second =
            (step & Bitboard::rank(self.turn().relative_rank(Rank::Third))).forward(self.turn());
        attacked & self.theirs | step | second & !self.occupied()
    }

    /// The squares on which a piece other than the king deals with any check.
    #[inline]
    pub(super) fn check_answers(&self, king: Square) -> Bitboard {
        if !self.in_check {
            return Bitboard::ALL;
        }
        let answer = |checker: Square| attacks::between(king, checker) | checker.bit();
        self.checkers().fold(Bitboard::ALL, |answers, checker| answers & answer(checker))
    }

    #[inline]
    fn pinned(&self, king: Square) -> Bitboard {
        (self.sliders_aimed_at(king) & self.theirs)
            .map(|slider| attacks::between(king, slider) & self.occupied())
            .filter(|shields| !shields.has_several())
            .fold(Bitboard::EMPTY, |pinned, shield| pinned | shield)
    }

    /// The number of move sequences of length `depth`: the usual proof of a move generator.
    pub fn perft(&self, depth: u32) -> u64 {
        let mut count = 0;
        match depth {
            0 => count = 1,
            1 => self.for_each_move(Bitboard::ALL, |_| count += 1),
            _ => self.for_each_move(Bitboard::ALL, |mv| count += self.after(mv).perft(depth - 1)),
        }
        count
    }
}

/// A single step of a pawn or a slider on `sources`, if one is plainly legal in standard chess.
#[inline(always)]
pub fn quick_move(position: &Position, sources: Bitboard) -> Option<Move> {
    if position.in_check {
        return None;
    }
    let (movers, empty) = (position.ours & sources, !position.occupied());
    let behind_free = (empty & !Bitboard::BACK_RANKS).forward(!position.turn());
    let mut pawns = behind_free & movers & position.by_role(Role::Pawn);
    if let Some(from) = pawns.find(|&from| !position.risks_king(from)) {
        let to = from.bit().forward(position.turn()).lowest();
        return Some(Move::plain(Role::Pawn, from, to, false));
    }
    for from in movers & position.planes[2] {
        let role = position.role_at(from)?;
        let steps = attacks::on_empty_board(role, from) & attacks::on_empty_board(Role::King, from);
        if let Some(to) = (steps & empty).first().filter(|_| !position.risks_king(from)) {
            return Some(Move::plain(role, from, to, false));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn perft_matches_the_published_counts() {
        for (fen, depth, nodes) in [
            ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 5, 4_865_609),
            ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 4, 4_085_603),
            ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 6, 11_030_083),
            ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1", 4, 422_333),
            ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", 4, 2_103_487),
            (
                "r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10",
                4,
                3_894_594,
            ),
            ("bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf - 2 9", 4, 326_672),
            ("2nnrbkr/p1qppppp/8/1ppb4/6PP/3PP3/PPP2P2/BQNNRBKR w HEhe - 1 9", 4, 667_366),
            ("b1q1rrkb/pppppppp/3nn3/8/P7/1PPP4/4PPPP/BQNNRKRB w GE - 1 9", 4, 273_318),
        ] {
            assert_eq!(fen.parse::<Position>().unwrap().perft(depth), nodes, "{fen}");
        }
    }
}
