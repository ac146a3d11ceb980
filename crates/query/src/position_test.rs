//! The tests on one position, and sequences of them.
//!
//! `on`, `material`, `pawns` and `position` all come down to counting pieces on masks, so the scan
//! and the bounds need to know only a few kinds of test.

use std::ops::RangeInclusive;

use plycheck_chess::notation::{CheckMark, Shape, WrittenMove};
use plycheck_chess::{Bitboard, Color, Move, Piece, Pocket, Position, Role, Variant};
use plycheck_tablebase::Tablebases;

use crate::logic::Logic;
use crate::term::{Relation, Term};

/// The ranks in reverse order.
fn upside_down(squares: Bitboard) -> Bitboard {
    Bitboard(squares.0.swap_bytes())
}

/// One kind of piece and some squares.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PieceOn {
    pub piece: Piece,
    pub squares: Bitboard,
}

impl PieceOn {
    /// Where the pieces of its kind stand, on its squares or not.
    #[inline(always)]
    pub fn standing(self, position: &Position) -> Bitboard {
        position.pieces(self.piece.color, self.piece.role)
    }

    fn mirrored(self) -> PieceOn {
        let piece = Piece { color: !self.piece.color, ..self.piece };
        PieceOn { piece, squares: upside_down(self.squares) }
    }
}

/// Pieces to count. Each kind stands once, so none is counted twice.
#[derive(Clone, Debug, Default)]
pub(crate) struct PieceSet(pub Vec<PieceOn>);

impl PieceSet {
    pub fn of(words: impl IntoIterator<Item = PieceOn>) -> PieceSet {
        let mut kinds: Vec<PieceOn> = Vec::new();
        for word in words {
            match kinds.iter_mut().find(|kind| kind.piece == word.piece) {
                Some(kind) => kind.squares |= word.squares,
                None => kinds.push(word),
            }
        }
        PieceSet(kinds)
    }

    #[inline(always)]
    pub fn count(&self, position: &Position) -> u32 {
        let found = |all: Bitboard, kind: &PieceOn| all | kind.standing(position) & kind.squares;
        self.0.iter().fold(Bitboard::EMPTY, found).len()
    }

    fn mirrored(&self) -> PieceSet {
        PieceSet(self.0.iter().map(|kind| kind.mirrored()).collect())
    }
}

/// A number that a position has.
#[derive(Clone, Debug)]
pub(crate) enum Measure {
    Ply,
    Count(PieceSet),
    /// It is missing where the tables do not have the position.
    Stored(TableMetric, Tablebases),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum TableMetric {
    Wdl,
    Dtz,
}

impl TableMetric {
    pub fn of(self, position: &Position, tablebases: &Tablebases) -> Option<i32> {
        match self {
            TableMetric::Wdl => tablebases.wdl(position).ok().map(|wdl| wdl as i32),
            TableMetric::Dtz => tablebases.dtz(position).ok(),
        }
    }
}

/// A move with only those details that were written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MovePattern {
    written: WrittenMove,
    from: Bitboard,
    to: Bitboard,
}

impl MovePattern {
    pub fn new(written: WrittenMove) -> MovePattern {
        // A bare `e5` is a step forward, but `a8=Q` is any promotion there.
        let is_bare_promotion = written.must_promote()
            && (written.from_file, written.from_rank) == (Some(written.to.file()), None);
        let from = if is_bare_promotion { Bitboard::ALL } else { written.sources() };
        MovePattern { written, from, to: written.to.bit() }
    }

    #[inline(always)]
    pub fn fits(&self, mv: Move, after: &Position) -> bool {
        let written = &self.written;
        let takes_route = || {
            self.from.contains(mv.from())
                && !mv.is_null()
                && !mv.is_drop()
                && (mv.is_capture() || !written.has_capture_mark())
                && (written.promotion.is_none() || written.promotion == mv.promotion())
        };
        let is_the_move = match written.shape {
            Shape::Piece => {
                self.to.contains(mv.target())
                    && mv.role() == written.role
                    && !mv.is_castling()
                    && takes_route()
            }
            Shape::Squares => {
                (self.to.contains(mv.to()) || self.to.contains(mv.target())) && takes_route()
            }
            Shape::Files => {
                mv.role() == written.role && mv.to().file() == written.to.file() && takes_route()
            }
            Shape::Drop => mv.is_drop() && mv.role() == written.role && self.to.contains(mv.to()),
            Shape::Castling(wing) => mv.wing() == Some(wing),
            Shape::Null => mv.is_null(),
            Shape::Described => false,
        };
        is_the_move
            && match written.check {
                CheckMark::None => true,
                CheckMark::Check => after.is_check(),
                CheckMark::Mate => {
                    (after.is_check() || after.is_variant()) && after.winner().is_some()
                }
            }
    }

    /// The kind of piece that the move leaves on the board and where, if the text says.
    pub fn destination(&self) -> Option<(Role, Bitboard)> {
        let is_plain = self.written.shape == Shape::Piece && !self.written.must_promote();
        is_plain.then_some((self.written.role, self.to))
    }
}

#[derive(Clone, Debug)]
pub(crate) enum PositionTest {
    Count(PieceSet, RangeInclusive<u32>),
    /// The pieces of a kind stand on these squares and no others.
    Exactly(PieceOn),
    /// The rooks that may castle, and the square of a legal en passant capture.
    Rights(Bitboard),
    /// The game is of this variant, and White and Black hold this beside the board.
    Holds(Variant, [Holdings; 2]),
    Compare(Term<Measure>, Relation, Term<Measure>),
    Played(MovePattern),
    Turn(Color),
    Check,
    /// The main line ends here.
    Final,
}

/// A side's pocket, and the checks that it has given.
pub(crate) type Holdings = (Pocket, u8);

pub(crate) fn holdings(position: &Position) -> [Holdings; 2] {
    Color::ALL.map(|side| (position.pocket(side), position.checks_given(side)))
}

pub(crate) fn rights(position: &Position) -> Bitboard {
    position.castling_rooks() | position.en_passant().into_iter().collect()
}

impl PositionTest {
    pub fn mirrored(&self) -> PositionTest {
        let mut measure = |measure: &Measure| match measure {
            Measure::Ply | Measure::Stored(..) => measure.clone(),
            Measure::Count(pieces) => Measure::Count(pieces.mirrored()),
        };
        match self {
            PositionTest::Count(pieces, range) => {
                PositionTest::Count(pieces.mirrored(), range.clone())
            }
            PositionTest::Exactly(kind) => PositionTest::Exactly(kind.mirrored()),
            PositionTest::Rights(squares) => PositionTest::Rights(upside_down(*squares)),
            PositionTest::Compare(left, relation, right) => {
                PositionTest::Compare(left.map(&mut measure), *relation, right.map(&mut measure))
            }
            PositionTest::Played(pattern) => PositionTest::Played(MovePattern {
                from: upside_down(pattern.from),
                to: upside_down(pattern.to),
                ..*pattern
            }),
            &PositionTest::Holds(variant, [white, black]) => {
                PositionTest::Holds(variant, [black, white])
            }
            PositionTest::Turn(side) => PositionTest::Turn(!*side),
            PositionTest::Check | PositionTest::Final => self.clone(),
        }
    }
}

/// A condition that `length` positions in a row meet.
#[derive(Clone, Debug)]
pub(crate) struct Streak {
    pub condition: Logic<PositionTest>,
    pub length: u32,
}

/// Streaks of which each starts after the one before it has ended.
#[derive(Clone, Debug)]
pub(crate) struct PositionSequence(pub Vec<Streak>);

impl PositionSequence {
    pub fn single(condition: Logic<PositionTest>) -> PositionSequence {
        PositionSequence(vec![Streak { condition, length: 1 }])
    }

    pub fn mirrored(&self) -> PositionSequence {
        self.map(&mut PositionTest::mirrored)
    }

    pub fn map(&self, change: &mut impl FnMut(&PositionTest) -> PositionTest) -> PositionSequence {
        let changed = |streak: &Streak| Streak {
            condition: streak.condition.map(change),
            length: streak.length,
        };
        PositionSequence(self.0.iter().map(changed).collect())
    }
}
