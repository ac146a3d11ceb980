//! A game's main line as it is stored: where it starts, and two bytes a move.

use plycheck_chess::notation::Fen;
use plycheck_chess::{Move, Position, packed};

use crate::bytes::{ByteReader, push_string};
use plycheck_query::openings;

/// The first byte. A FEN follows the last two.
const STANDARD: u8 = 0;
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
    pub(crate) is_standard: bool,
    pub(crate) packed: &'a [PackedMove],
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
        match start {
            None => bytes.push(UNPLAYABLE),
            Some(start) if *start == Position::default() => bytes.push(STANDARD),
            Some(start) => {
                bytes.push(if start.is_chess960() { CHESS960 } else { SET_UP });
                push_string(&mut bytes, start.fen().as_bytes());
            }
        }
        bytes.extend(moves.flat_map(|mv| packed::pack(mv).to_le_bytes()));
        bytes
    }

    #[inline(always)]
    pub(crate) fn read(bytes: &'a [u8]) -> Option<StoredLine<'a>> {
        let mut reader = ByteReader(bytes);
        let [kind] = reader.array()?;
        let start = match kind {
            STANDARD => Some(Position::default()),
            UNPLAYABLE => None,
            _ => Some(Fen::parse(reader.string()?, kind == CHESS960).ok()?.position),
        };
        Some(StoredLine { start, is_standard: kind == STANDARD, packed: reader.0.as_chunks().0 })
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
        let mut captures = position.occupied().len().checked_sub(target.occupied().len())?;
        for ply in 0.. {
            let next = moves.next();
            if position.repeats(target) {
                return Some(FirstVisit { ply, next });
            }
            captures = captures.checked_sub(next?.is_capture().into())?;
            position.advance(next?);
        }
        None
    }
}
