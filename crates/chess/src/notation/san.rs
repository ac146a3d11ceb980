//! Writing moves in SAN and UCI.

use super::{CheckMark, move_label};
use crate::{Bitboard, File, Move, Position, Rank, Role, Square, attacks};

#[inline]
fn push_square(out: &mut String, square: Square) {
    out.push(square.file().letter());
    out.push(square.rank().digit());
}

/// SAN and UCI write it alike.
fn push_drop(out: &mut String, mv: Move) {
    out.extend([mv.role().letter(), '@']);
    push_square(out, mv.to());
}

impl Position {
    /// A legal move in strict SAN, with its `+` or `#`.
    pub fn san(&self, mv: Move) -> String {
        let mut text = String::new();
        self.push_san(mv, &self.after(mv), &mut text);
        text
    }

    /// A legal move as UCI writes it. In Chess960, castling is the king taking its rook.
    pub fn uci(&self, mv: Move) -> String {
        let mut text = String::new();
        self.push_uci(mv, &mut text);
        text
    }

    /// `3. Nf3` or `3... Nf6`.
    pub fn numbered_san(&self, mv: Move) -> String {
        move_label(self, self.san(mv))
    }

    /// Legal moves one after another: `3... Nf6 4. d3`.
    pub fn numbered_line(&self, moves: impl IntoIterator<Item = Move>) -> String {
        let mut position = *self;
        let words = moves.into_iter().enumerate().map(|(i, mv)| {
            let numbered = i == 0 || position.turn().pick(true, false);
            let word = if numbered { position.numbered_san(mv) } else { position.san(mv) };
            position = position.after(mv);
            word
        });
        words.collect::<Vec<_>>().join(" ")
    }

    /// Appends [`Position::san`]; `after` is the position after the move.
    pub fn push_san(&self, mv: Move, after: &Position, out: &mut String) {
        if mv.is_null() {
            return out.push_str("--");
        }
        if let Some(wing) = mv.wing() {
            out.push_str(wing.pick("O-O", "O-O-O"));
        } else if mv.is_drop() {
            push_drop(out, mv);
        } else {
            if mv.role() != Role::Pawn {
                out.push(mv.role().letter());
            }
            let (file, rank) = self.disambiguator(mv);
            if let Some(file) = file {
                out.push(file.letter());
            }
            if let Some(rank) = rank {
                out.push(rank.digit());
            }
            if mv.is_capture() {
                out.push('x');
            }
            push_square(out, mv.to());
            if let Some(role) = mv.promotion() {
                out.extend(['=', role.letter()]);
            }
        }
        match after.check_mark() {
            CheckMark::None => {}
            CheckMark::Check => out.push('+'),
            CheckMark::Mate => out.push('#'),
        }
    }

    /// Appends [`Position::uci`].
    #[inline]
    pub fn push_uci(&self, mv: Move, out: &mut String) {
        if mv.is_null() {
            return out.push_str("0000");
        } else if mv.is_drop() {
            return push_drop(out, mv);
        }
        push_square(out, mv.from());
        push_square(out, if self.is_chess960() { mv.target() } else { mv.to() });
        out.extend(mv.promotion().map(|role| role.letter().to_ascii_lowercase()));
    }

    /// The sign for the move that led here.
    #[inline]
    pub(crate) fn check_mark(&self) -> CheckMark {
        if self.is_variant() {
            return self.variant_check_mark();
        }
        match self.is_check() {
            false => CheckMark::None,
            true if self.has_legal_move() => CheckMark::Check,
            true => CheckMark::Mate,
        }
    }

    /// As on Lichess, any move after which a side has won has the sign of mate.
    #[inline(never)]
    fn variant_check_mark(&self) -> CheckMark {
        match (self.winner(), self.is_check()) {
            (Some(_), _) => CheckMark::Mate,
            (None, true) => CheckMark::Check,
            (None, false) => CheckMark::None,
        }
    }

    /// What SAN says of the square that a move, other than castling or a drop, comes from.
    #[inline]
    pub fn disambiguator(&self, mv: Move) -> (Option<File>, Option<Rank>) {
        let (role, from, to) = (mv.role(), mv.from(), mv.to());
        if role == Role::Pawn {
            return (mv.is_capture().then(|| from.file()), None);
        }
        let alike =
            attacks::on_empty_board(role, to) & self.ours() & self.by_role(role) & !from.bit();
        if alike.is_empty() {
            return (None, None);
        }
        let mut rivals = Bitboard::EMPTY;
        for rival in alike {
            if self.is_clear(to, rival) && self.keeps_king_safe(role, rival, to) {
                rivals |= rival.bit();
            }
        }
        let shares_file = (rivals & Bitboard::file(from.file())).has_any();
        let shares_rank = (rivals & Bitboard::rank(from.rank())).has_any();
        let needs_file = rivals.has_any() && (!shares_file || shares_rank);
        (needs_file.then(|| from.file()), shares_file.then(|| from.rank()))
    }
}
