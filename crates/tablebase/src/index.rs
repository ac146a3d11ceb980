//! The number under which a table keeps a placement of its men.
//!
//! The men fall into groups of like ones. Each group's squares make a number, and these are the
//! digits of the index. The leading group is first mirrored into one corner of the board.

use std::ops::Range;
use std::sync::LazyLock;

use plycheck_chess::Piece;

use crate::material::Material;

/// A square from 0 for a1 to 63 for h8.
pub(crate) type SquareNumber = u64;

/// The triangle a1-d1-d4, into which a table without pawns mirrors its first man.
const TRIANGLE: [SquareNumber; 10] = [1, 2, 3, 10, 11, 19, 0, 9, 18, 27];
const PLACEMENTS_OF_THREE: u64 = 31_332;

/// The placements of two kings that mirroring leaves, in the order of their numbers.
static KING_PAIRS: LazyLock<Vec<[SquareNumber; 2]>> = LazyLock::new(|| {
    let all = TRIANGLE.into_iter().flat_map(|first| (0..64).map(move |second| [first, second]));
    let is_kept = |&[first, second]: &[SquareNumber; 2]| {
        let distance = (first % 8).abs_diff(second % 8).max((first / 8).abs_diff(second / 8));
        distance > 1 && !(is_diagonal(first) && second / 8 > second % 8)
    };
    let mut pairs: Vec<_> = all.filter(is_kept).collect();
    pairs.sort_by_key(|pair| pair.iter().copied().all(is_diagonal));
    pairs
});

fn is_diagonal(square: SquareNumber) -> bool {
    square / 8 == square % 8
}

fn binomial(of: u64, taken: usize) -> u64 {
    (0..taken as u64).fold(1, |ways, done| ways * of.saturating_sub(done) / (done + 1))
}

/// A pawn's file, counted from the nearer edge.
pub(crate) fn file_from_edge(square: SquareNumber) -> u64 {
    (square % 8).min(7 - square % 8)
}

/// From 47 for a2 down to 0 for e7. The pawn with the highest number leads.
pub(crate) fn pawn_number(square: SquareNumber) -> u64 {
    47 - 12 * file_from_edge(square) - 2 * (square / 8 - 1) - square % 8 / 4
}

/// How many placements of `pawns` leading pawns have the first on `file`, below `rank`.
fn pawn_placements(pawns: usize, file: u64, rank: u64) -> u64 {
    (1..rank).map(|rank| binomial(pawn_number(8 * rank + file), pawns - 1)).sum()
}

/// How one part of a table numbers its placements.
pub(crate) struct Indexing {
    /// The men, in the order in which their squares are given.
    pub pieces: Vec<Piece>,
    /// Each group's men, and what its number is multiplied by.
    groups: Vec<(Range<usize>, u64)>,
    sides_with_pawns: usize,
    /// One more than the highest index.
    pub size: u64,
}

impl Indexing {
    /// `places` says which digits the leading group and the other side's pawns are. `file` is that
    /// of the leading pawn. It is `None` if no table can be laid out so.
    pub fn new(pieces: Vec<Piece>, places: [u8; 2], file: u64) -> Option<Indexing> {
        let material = Material::of_pieces(&pieces);
        let sides_with_pawns = material.sides_with_pawns();
        let least_leading = match sides_with_pawns {
            0 => 2 + usize::from(material.has_unique_piece()),
            _ => 1,
        };
        let mut groups: Vec<(Range<usize>, u64)> = vec![(0..least_leading, 0)];
        for at in least_leading..pieces.len() {
            match groups.last_mut().filter(|_| pieces[at] == pieces[at - 1]) {
                Some((men, _)) => men.end += 1,
                None => groups.push((at..at + 1, 0)),
            }
        }
        let placed = sides_with_pawns.max(1);
        let mut others = placed..groups.len();
        let mut size = 1;
        for digit in 0..groups.len() as u8 {
            let group = places[..placed].iter().position(|&place| place == digit);
            let group = group.or_else(|| others.next())?;
            let men = groups.get(group)?.0.clone();
            groups[group].1 = size;
            size *= match group {
                0 if sides_with_pawns > 0 => pawn_placements(men.len(), file, 7),
                0 if material.has_unique_piece() => PLACEMENTS_OF_THREE,
                0 => KING_PAIRS.len() as u64,
                _ if group < sides_with_pawns => binomial(48 - men.start as u64, men.len()),
                _ => binomial(64 - men.start as u64, men.len()),
            };
        }
        Some(Indexing { pieces, groups, sides_with_pawns, size })
    }

    /// The index of the placement in which each of the men has its square.
    pub fn index(&self, squares: &mut [SquareNumber]) -> Option<u64> {
        let (leading, factor) = self.groups[0].clone();
        let mut index = factor
            * match self.sides_with_pawns {
                0 => leading_pieces(squares, leading.end)?,
                _ => leading_pawns(squares, leading.end),
            };
        for (group, (men, factor)) in self.groups.iter().enumerate().skip(1) {
            squares[men.clone()].sort_unstable();
            let first_rank = if group < self.sides_with_pawns { 8 } else { 0 };
            for (count, &square) in (1..).zip(&squares[men.clone()]) {
                let taken = squares[..men.start].iter().filter(|&&it| it < square).count() as u64;
                index += factor * binomial(square.checked_sub(taken + first_rank)?, count);
            }
        }
        Some(index)
    }
}

fn mirror_if(is_wanted: bool, squares: &mut [SquareNumber], mirror: fn(u64) -> u64) {
    squares.iter_mut().filter(|_| is_wanted).for_each(|square| *square = mirror(*square));
}

fn leading_pawns(squares: &mut [SquareNumber], pawns: usize) -> u64 {
    squares[..pawns].sort_unstable_by_key(|&square| std::cmp::Reverse(pawn_number(square)));
    mirror_if(squares[0] % 8 > 3, squares, |square| square ^ 7);
    squares[1..pawns].sort_unstable_by_key(|&square| pawn_number(square));
    let others = (1..pawns).map(|count| binomial(pawn_number(squares[count]), count));
    pawn_placements(pawns, squares[0] % 8, squares[0] / 8) + others.sum::<u64>()
}

fn leading_pieces(squares: &mut [SquareNumber], men: usize) -> Option<u64> {
    mirror_if(squares[0] % 8 > 3, squares, |square| square ^ 7);
    mirror_if(squares[0] / 8 > 3, squares, |square| square ^ 56);
    let off_diagonal = squares[..men].iter().position(|&square| !is_diagonal(square));
    let is_above = off_diagonal.is_some_and(|man| squares[man] / 8 > squares[man] % 8);
    mirror_if(is_above, squares, |square| square % 8 * 8 + square / 8);
    let &[first, second, third] = &squares[..men] else {
        return Some(KING_PAIRS.iter().position(|pair| pair[..] == squares[..men])? as u64);
    };
    // A man cannot stand where an earlier one does, so those squares are not counted.
    let skipped = [u64::from(second > first), u64::from(third > first) + u64::from(third > second)];
    let below_diagonal = |square: u64| (0..square).filter(|it| it / 8 < it % 8).count() as u64;
    const FIRST_OFF: u64 = 6 * 63 * 62;
    const SECOND_OFF: u64 = FIRST_OFF + 4 * 28 * 62;
    const THIRD_OFF: u64 = SECOND_OFF + 4 * 7 * 28;
    let two_on_diagonal = || first / 8 * 7 + second / 8 - skipped[0];
    Some(match off_diagonal {
        Some(0) => {
            let corner = TRIANGLE.iter().position(|&square| square == first)? as u64;
            (corner * 63 + second - skipped[0]) * 62 + third - skipped[1]
        }
        Some(1) => FIRST_OFF + (first / 8 * 28 + below_diagonal(second)) * 62 + third - skipped[1],
        Some(_) => SECOND_OFF + two_on_diagonal() * 28 + below_diagonal(third),
        None => THIRD_OFF + two_on_diagonal() * 6 + third / 8 - skipped[1],
    })
}
