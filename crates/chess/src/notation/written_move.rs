//! A move as it was written, before a position says which move it is.

use std::fmt;

use super::description::Description;
use crate::{Bitboard, Color, File, Move, PlainMove, Position, Rank, Role, Square, Wing, attacks};

/// What a written move names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// A kind of piece and where it goes: `Nf3`, `exd5`.
    Piece,
    /// Two squares, whatever stands on the first: `g1f3`.
    Squares,
    /// A pawn's capture by its two files, as on a scoresheet: `ed`. The target's rank means nothing.
    Files,
    /// Less than a square, as in `BxN`, `Rxd` and `P-K4`. Only the piece, the promotion and the
    /// marks mean anything; [`WrittenMove::described_moves`] knows the rest.
    Described,
    /// A piece from the pocket and where it is put: `N@f3`.
    Drop,
    /// `O-O` or `O-O-O`.
    Castling(Wing),
    /// `--`.
    Null,
}

/// The sign after a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CheckMark {
    /// No sign.
    None,
    /// `+`.
    Check,
    /// `#`.
    Mate,
}

/// A move as it was written. Only a position can say which move it is, or whether it is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WrittenMove {
    /// What it names.
    pub shape: Shape,
    /// The piece that moves.
    pub role: Role,
    /// The target square.
    pub to: Square,
    /// For a pawn this is always set: a plain step starts on the file where it ends.
    pub from_file: Option<File>,
    /// The rank that it comes from, if that is given.
    pub from_rank: Option<Rank>,
    /// What it promotes to.
    pub promotion: Option<Role>,
    /// The sign after it.
    pub check: CheckMark,
    pub(super) style: u8,
    /// For each colour, where the piece can come from on an empty board if this is a plain move of
    /// a named piece; otherwise nowhere. It is worked out once here, for every later use.
    pub(super) approaches: [Bitboard; 2],
    pub(super) detail: Detail,
}

// With the word that spells it, a move fills one line of the processor's cache.
const _: () = assert!(size_of::<WrittenMove>() <= 56);

/// What else there is to know of a written move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Detail {
    /// What it does if it is a plain move.
    Plain(PlainMove),
    Described(Description),
}

pub(super) const CAPTURE_MARK: u8 = 1;
pub(super) const NONSTANDARD: u8 = 2;
pub(super) const HINTED: u8 = 4;
/// A king's move to where castling would take it, such as `Kg1`.
const MAY_CASTLE: u8 = 8;

impl WrittenMove {
    /// The null move.
    pub const NULL: WrittenMove = WrittenMove::new(Shape::Null, Role::King, Square::from_index(0));

    /// A move with no sign and no hint of where it comes from.
    pub const fn new(shape: Shape, role: Role, to: Square) -> WrittenMove {
        let (from_file, from_rank, promotion) = (None, None, None);
        WrittenMove {
            shape,
            role,
            to,
            from_file,
            from_rank,
            promotion,
            check: CheckMark::None,
            style: 0,
            approaches: [Bitboard::EMPTY; 2],
            detail: Detail::Plain(PlainMove::NONE),
        }
    }

    pub(super) fn described(description: Description, captures: bool) -> WrittenMove {
        let role = description.mover.role.unwrap_or(Role::Pawn);
        WrittenMove {
            style: CAPTURE_MARK * u8::from(captures),
            detail: Detail::Described(description),
            ..WrittenMove::new(Shape::Described, role, Square::new(File::A, Rank::Fourth))
        }
    }

    pub(super) fn description(&self) -> Option<&Description> {
        match &self.detail {
            Detail::Plain(_) => None,
            Detail::Described(description) => Some(description),
        }
    }

    /// The legal move `mv` as strict SAN has it in `before`.
    pub fn naming(before: &Position, mv: Move) -> WrittenMove {
        let mut named = match mv.wing() {
            _ if mv.is_null() => return WrittenMove { style: NONSTANDARD, ..WrittenMove::NULL },
            Some(wing) => WrittenMove { shape: Shape::Castling(wing), ..WrittenMove::NULL },
            None if mv.is_drop() => WrittenMove::new(Shape::Drop, mv.role(), mv.to()),
            None => {
                let (file, from_rank) = before.disambiguator(mv);
                WrittenMove {
                    from_file: if mv.role() == Role::Pawn { Some(mv.from().file()) } else { file },
                    from_rank,
                    promotion: mv.promotion(),
                    style: CAPTURE_MARK * u8::from(mv.is_capture()),
                    ..WrittenMove::new(Shape::Piece, mv.role(), mv.to())
                }
            }
        };
        named.check = before.after(mv).check_mark();
        named.prepared()
    }

    /// Works out what every later use of a plain move needs.
    pub(super) fn prepared(mut self) -> WrittenMove {
        if self.shape == Shape::Piece && self.promotion.is_none() && !self.must_promote() {
            let (role, to, captures) = (self.role, self.to, self.has_capture_mark());
            self.approaches = Color::ALL
                .map(|color| attacks::approaches(role, color, to, captures) & self.sources());
            self.detail = Detail::Plain(PlainMove::new(role, to, captures));
            let lands_as_castling =
                Bitboard::BACK_RANKS.contains(to) && matches!(to.file(), File::C | File::G);
            if role == Role::King && lands_as_castling && !captures {
                self.style |= MAY_CASTLE;
            }
        }
        self
    }

    /// Whether it is a king's move that may stand for castling.
    pub(super) fn may_castle(&self) -> bool {
        self.style & MAY_CASTLE != 0
    }

    /// Whether it has an `x`.
    #[inline]
    pub fn has_capture_mark(self) -> bool {
        self.style & CAPTURE_MARK != 0
    }

    /// Whether strict SAN never spells a move this way, in any position.
    #[inline]
    pub fn is_nonstandard(self) -> bool {
        self.style & NONSTANDARD != 0
    }

    /// Whether it is strict SAN, with no disambiguator, for a move that does or does not capture
    /// and give check short of mate.
    #[inline(always)]
    pub fn is_plainly(&self, captures: bool, checks: bool) -> bool {
        (self.style ^ u8::from(captures)) | (self.check as u8 ^ u8::from(checks)) == 0
    }

    /// Where a piece of `color` can come from on an empty board, if the move is plain.
    #[inline(always)]
    pub fn approaches(&self, color: Color) -> Bitboard {
        self.approaches[color as usize]
    }

    /// The squares from which the text lets the piece come.
    pub fn sources(&self) -> Bitboard {
        self.from_file.map_or(Bitboard::ALL, Bitboard::file)
            & self.from_rank.map_or(Bitboard::ALL, Bitboard::rank)
    }

    /// Whether it takes a pawn to the last rank.
    pub fn must_promote(&self) -> bool {
        self.role == Role::Pawn && Bitboard::BACK_RANKS.contains(self.to)
    }

    /// Whether `e.p.` could belong to it.
    pub(super) fn may_be_en_passant(self) -> bool {
        let crosses = self.from_file != Some(self.to.file())
            && matches!(self.to.rank(), Rank::Third | Rank::Sixth);
        let is_described_capture = self.shape == Shape::Described && self.has_capture_mark();
        self.role == Role::Pawn && (crosses || is_described_capture)
    }
}

impl fmt::Display for WrittenMove {
    /// In English letters, and in strict SAN as far as that can be told without a position.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(description) = self.description() {
            description.write(self.has_capture_mark(), f)?;
        }
        let (file, rank) = (self.from_file.map(File::letter), self.from_rank.map(Rank::digit));
        let capture = self.has_capture_mark().then_some('x');
        let (to_file, to_rank) = (Some(self.to.file().letter()), Some(self.to.rank().digit()));
        let promotion = self.promotion.map(Role::letter);
        let mut letters = |letters: &[Option<char>]| {
            letters.iter().flatten().try_for_each(|&letter| fmt::Write::write_char(f, letter))
        };
        let promotes = promotion.map(|_| '=');
        match self.shape {
            Shape::Null => letters(&[Some('-'); 2])?,
            Shape::Castling(wing) => {
                letters(&['O', '-', 'O', '-', 'O'].map(Some)[..wing.pick(3, 5)])?
            }
            Shape::Squares => {
                let promotion = promotion.map(|letter| letter.to_ascii_lowercase());
                letters(&[file, rank, capture, to_file, to_rank, promotion])?;
            }
            Shape::Drop => letters(&[Some(self.role.letter()), Some('@'), to_file, to_rank])?,
            Shape::Described => letters(&[promotes, promotion])?,
            Shape::Files => letters(&[file, capture, to_file, promotes, promotion])?,
            Shape::Piece if self.role == Role::Pawn => {
                let file = file.filter(|_| file != to_file);
                letters(&[file, file.and(capture), to_file, to_rank, promotes, promotion])?;
            }
            Shape::Piece => {
                let role = Some(self.role.letter());
                letters(&[role, file, rank, capture, to_file, to_rank, promotes, promotion])?;
            }
        }
        match self.check {
            CheckMark::None => Ok(()),
            CheckMark::Check => f.write_str("+"),
            CheckMark::Mate => f.write_str("#"),
        }
    }
}
