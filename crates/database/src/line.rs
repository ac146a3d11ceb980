//! A game's main line as it is stored: where it starts, and two bytes a move.

use plycheck_chess::notation::Fen;
use plycheck_chess::{Bitboard, Color, Move, Position, Rank, Role, Variant, packed};

use crate::bytes::{ByteReader, push_string};
use plycheck_query::openings;

/// The two low bits of the first byte, which has the number of the variant above them. A FEN follows
/// the last two.
const USUAL: u8 = 0;
const UNPLAYABLE: u8 = 1;
const SET_UP: u8 = 2;
const CHESS960: u8 = 3;

pub(crate) type PackedMove = [u8; 2];

#[inline(always)]
pub(crate) fn unpack(bytes: PackedMove) -> Move {
    packed::unpack(u16::from_le_bytes(bytes))
}

#[derive(Clone, Copy)]
pub(crate) struct StoredLine<'a> {
    /// `None` if the tags name no position that can be played from.
    pub start: Option<Position>,
    /// Whether that is the usual one for its rules.
    pub(crate) has_usual_start: bool,
    pub(crate) packed: &'a [PackedMove],
}

/// The squares of the pawns that cannot have moved. No game that moves from one gets to `position`.
#[inline]
fn unmoved_pawns(position: &Position) -> Bitboard {
    let at_home = |side, rank| position.pieces(side, Role::Pawn) & Bitboard::rank(rank);
    match position.variant() {
        Variant::Standard => {
            at_home(Color::White, Rank::Second) | at_home(Color::Black, Rank::Seventh)
        }
        _ => Bitboard::EMPTY,
    }
}

/// Where a game first reaches a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FirstVisit {
    pub ply: u32,
    /// What was played then, unless the game ends there.
    pub next: Option<Move>,
}

impl<'a> StoredLine<'a> {
    pub(crate) fn encode(
        start: Option<&Position>,
        moves: impl ExactSizeIterator<Item = Move>,
    ) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(1 + 2 * moves.len());
        let variant = start.map_or(0, |start| (start.variant() as u8) << 2);
        match start {
            None => bytes.push(UNPLAYABLE),
            Some(start) if start.is_usual_start() => bytes.push(variant | USUAL),
            Some(start) => {
                bytes.push(variant | if start.is_chess960() { CHESS960 } else { SET_UP });
                push_string(&mut bytes, start.fen().as_bytes());
            }
        }
        bytes.extend(moves.flat_map(|mv| packed::pack(mv).to_le_bytes()));
        bytes
    }

    #[inline(always)]
    pub(crate) fn read(bytes: &'a [u8]) -> Option<StoredLine<'a>> {
        let mut reader = ByteReader(bytes);
        let [first] = reader.array()?;
        let (variant, kind) = (*Variant::ALL.get(usize::from(first >> 2))?, first & 3);
        let start = match kind {
            _ if first == USUAL => Some(Position::default()),
            USUAL => Some(Position::start_of(variant)),
            UNPLAYABLE => None,
            _ => Some(Fen::parse_as(reader.string()?, variant, kind == CHESS960).ok()?.position),
        };
        Some(StoredLine { start, has_usual_start: kind == USUAL, packed: reader.0.as_chunks().0 })
    }

    #[inline]
    pub fn moves(&self) -> impl ExactSizeIterator<Item = Move> + use<'a> {
        self.packed.iter().map(|&bytes| unpack(bytes))
    }

    /// The moves that the explorer follows: a null move ends them.
    #[inline]
    pub(crate) fn real_moves(&self) -> impl Iterator<Item = Move> + use<'a> {
        self.moves().take_while(|mv| !mv.is_null())
    }

    fn positions(&self) -> impl Iterator<Item = Position> + use<'a> {
        let mut moves = self.moves();
        std::iter::successors(self.start, move |last| Some(last.after(moves.next()?)))
    }

    pub(crate) fn position(&self, ply: usize) -> Option<Position> {
        let mut position = self.start?;
        self.moves().take(ply).for_each(|mv| position.advance(mv));
        Some(position)
    }

    /// Where it last stands in a position that has a name.
    pub(crate) fn named_ply(&self) -> Option<u8> {
        openings::last_named(self.positions()).map(|(ply, _)| ply as u8)
    }

    /// Where the line first reaches `target`.
    #[inline]
    pub(crate) fn first_visit(&self, target: &Position) -> Option<FirstVisit> {
        let (mut position, mut moves) = (self.start?, self.real_moves());
        let mut captures = match target.variant() {
            variant if variant != position.variant() => return None,
            variant if !variant.has_irreversible_captures() => u32::MAX,
            _ => position.occupied().len().checked_sub(target.occupied().len())?,
        };
        let unmoved = unmoved_pawns(target);
        for ply in 0.. {
            let next = moves.next();
            if position.repeats(target) {
                return Some(FirstVisit { ply, next });
            }
            if unmoved.contains(next?.from()) {
                return None;
            }
            captures = captures.checked_sub(next?.is_capture().into())?;
            position.advance(next?);
        }
        None
    }
}
