//! Which squares a piece attacks.
//!
//! Sliders use kindergarten bitboards: one multiplication gathers a line's occupancy into six bits
//! that index a table. The tables take 8 KiB, so they stay in the first-level cache, are built at
//! compile time, and need no particular processor.

use super::{Bitboard, Color, Role, Square};

type Step = (i32, i32);

const A_FILE: u64 = 0x0101_0101_0101_0101;
const B_FILE: u64 = A_FILE << 1;
const C2_TO_H7: u64 = 0x0080_4020_1008_0400;

const ALONG_RANK: [Step; 2] = [(1, 0), (-1, 0)];
const ALONG_FILE: [Step; 2] = [(0, 1), (0, -1)];
const RISING: [Step; 2] = [(1, 1), (-1, -1)];
const FALLING: [Step; 2] = [(1, -1), (-1, 1)];
const STRAIGHT: [Step; 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];
const DIAGONAL: [Step; 4] = [(1, 1), (-1, -1), (1, -1), (-1, 1)];
const AROUND: [Step; 8] = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1)];
const JUMPS: [Step; 8] = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

/// The squares reached from `square` by repeating each step up to and including a blocker.
const fn slide(square: usize, steps: &[Step], blockers: u64) -> u64 {
    let (mut reached, mut i) = (0, 0);
    while i < steps.len() {
        let (mut file, mut rank) = (square as i32 % 8 + steps[i].0, square as i32 / 8 + steps[i].1);
        while 0 <= file && file < 8 && 0 <= rank && rank < 8 {
            let bit = 1 << (rank * 8 + file);
            reached |= bit;
            if blockers & bit != 0 {
                break;
            }
            file += steps[i].0;
            rank += steps[i].1;
        }
        i += 1;
    }
    reached
}

const fn from_every_square(steps: &[Step], blockers: u64) -> [u64; 64] {
    let (mut table, mut square) = ([0; 64], 0);
    while square < 64 {
        table[square] = slide(square, steps, blockers);
        square += 1;
    }
    table
}

static RANKS: [u64; 64] = from_every_square(&ALONG_RANK, 0);
static RISING_DIAGONALS: [u64; 64] = from_every_square(&RISING, 0);
static FALLING_DIAGONALS: [u64; 64] = from_every_square(&FALLING, 0);

/// Row of [`REACH`] for the pawns that capture on a square; Black's is the next one.
const PAWN_CAPTURES: usize = 8;
/// Row of [`REACH`] for the pawns that step onto a square; Black's is the next one.
const PAWN_STEPS: usize = 10;

/// For each role and square, where such a piece can come from on an empty board.
static REACH: [[u64; 64]; 12] = {
    let mut table = [[0; 64]; 12];
    table[Role::Knight as usize] = from_every_square(&JUMPS, !0);
    table[Role::King as usize] = from_every_square(&AROUND, !0);
    table[Role::Bishop as usize] = from_every_square(&DIAGONAL, 0);
    table[Role::Rook as usize] = from_every_square(&STRAIGHT, 0);
    table[Role::Queen as usize] = from_every_square(&AROUND, 0);
    table[PAWN_CAPTURES] = from_every_square(&[(1, -1), (-1, -1)], !0);
    table[PAWN_CAPTURES + 1] = from_every_square(&[(1, 1), (-1, 1)], !0);
    // A gap on the third rank lets the slide run on to the pawn's home square.
    table[PAWN_STEPS] = from_every_square(&[(0, -1)], !(0xFF << 16));
    table[PAWN_STEPS + 1] = from_every_square(&[(0, 1)], !(0xFF << 40));
    table
};

/// By file and inner occupancy: a rank's attacks, repeated on all eight ranks.
static ACROSS: [[u64; 64]; 8] = {
    let (mut table, mut i) = ([[0; 64]; 8], 0);
    while i < 8 * 64 {
        let (file, inner) = (i / 64, i % 64);
        table[file][inner] = slide(file, &ALONG_RANK, (inner as u64) << 1) * A_FILE;
        i += 1;
    }
    table
};

/// By rank and gathered occupancy: the attacks along the a-file.
static UPWARD: [[u64; 64]; 8] = {
    let (mut table, mut i) = ([[0; 64]; 8], 0);
    while i < 8 * 64 {
        let (rank, mut blockers, mut bit) = (i / 64, 0u64, 0);
        while bit < 6 {
            blockers |= ((i >> bit) as u64 & 1) << (8 * (bit + 1));
            bit += 1;
        }
        let gathered = (blockers.wrapping_mul(C2_TO_H7) >> 58) as usize;
        table[rank][gathered] = slide(rank * 8, &ALONG_FILE, blockers);
        i += 1;
    }
    table
};

#[inline(always)]
fn across(line: u64, square: Square, occupied: Bitboard) -> u64 {
    ACROSS[square.index() % 8][((occupied.0 & line).wrapping_mul(B_FILE) >> 58) as usize] & line
}

#[inline(always)]
pub(crate) fn bishop(square: Square, occupied: Bitboard) -> Bitboard {
    let rising = across(RISING_DIAGONALS[square.index()], square, occupied);
    Bitboard(rising | across(FALLING_DIAGONALS[square.index()], square, occupied))
}

/// What a rook attacks, up to and including the `occupied` squares.
#[inline(always)]
pub fn rook(square: Square, occupied: Bitboard) -> Bitboard {
    let (file, rank) = (square.index() % 8, square.index() / 8);
    let gathered = (((occupied.0 >> file) & A_FILE).wrapping_mul(C2_TO_H7) >> 58) as usize;
    Bitboard((UPWARD[rank][gathered] << file) | across(RANKS[square.index()], square, occupied))
}

/// What a piece other than a pawn attacks on an empty board.
#[inline(always)]
pub fn on_empty_board(role: Role, square: Square) -> Bitboard {
    Bitboard(REACH[role as usize][square.index()])
}

/// What a pawn of `color` attacks.
#[inline(always)]
pub fn pawn(color: Color, square: Square) -> Bitboard {
    Bitboard(REACH[PAWN_CAPTURES + !color as usize][square.index()])
}

/// What any piece attacks on an empty board, found without a branch on its role.
#[inline(always)]
pub(crate) fn threats(role: Role, color: Color, square: Square) -> Bitboard {
    static THREATS: [[[u64; 2]; 64]; 8] = {
        let (mut table, mut i) = ([[[0; 2]; 64]; 8], 0);
        while i < 8 * 64 {
            let (role, square) = (i / 64, i % 64);
            table[role][square] = if role == Role::Pawn as usize {
                [REACH[PAWN_CAPTURES + 1][square], REACH[PAWN_CAPTURES][square]]
            } else {
                [REACH[role][square]; 2]
            };
            i += 1;
        }
        table
    };
    Bitboard(THREATS[role as usize][square.index()][color as usize])
}

/// What any piece attacks.
#[inline(always)]
pub fn of(role: Role, color: Color, square: Square, occupied: Bitboard) -> Bitboard {
    match role {
        Role::Pawn => pawn(color, square),
        Role::Knight | Role::King => on_empty_board(role, square),
        Role::Bishop => bishop(square, occupied),
        Role::Rook => rook(square, occupied),
        Role::Queen => bishop(square, occupied) | rook(square, occupied),
    }
}

/// Where a piece can come from to reach `to` on an empty board. The role of the next move is
/// what a processor predicts worst, so this does not branch on it.
#[inline(always)]
pub(crate) fn approaches(role: Role, color: Color, to: Square, captures: bool) -> Bitboard {
    let pawn_row = PAWN_STEPS - 2 * usize::from(captures) + color as usize;
    let row = std::hint::select_unpredictable(role == Role::Pawn, pawn_row, role as usize);
    Bitboard(REACH[row][to.index()])
}

/// Where a pawn would have to stand to take a double step to `to` en passant.
#[inline(always)]
pub(super) fn double_step_captors(to: Square) -> Bitboard {
    const MIDDLE_RANKS: u64 = 0xFFFF << 24;
    static BESIDE: [u64; 64] = from_every_square(&ALONG_RANK, !0);
    Bitboard(BESIDE[to.index()] & MIDDLE_RANKS)
}

/// For each pair of squares: 0 if they share no line, and otherwise a number for the direction and
/// distance from the first to the second. Whole sets of squares would not fit the first-level cache.
static OFFSETS: [[u8; 64]; 64] = LINES.0;
/// For each such number, the squares in between, rotated as if the first square were a1.
static PATHS: [u64; 256] = LINES.1;
/// The squares between and beyond, in full. Only the rows of the two kings are in use at a time.
static SIGHTS: [[[u64; 2]; 64]; 64] = LINES.2;

#[expect(clippy::type_complexity, reason = "it is taken apart at once")]
const LINES: ([[u8; 64]; 64], [u64; 256], [[[u64; 2]; 64]; 64]) = {
    let (mut offsets, mut paths, mut sights) = ([[0; 64]; 64], [0; 256], [[[0; 2]; 64]; 64]);
    let mut i = 0;
    while i < 64 * AROUND.len() {
        let (from, step) = (i / 8, [AROUND[i % 8]]);
        let ray = slide(from, &step, 0);
        let mut targets = ray;
        while targets != 0 {
            let to = targets.trailing_zeros() as usize;
            let beyond = slide(to, &step, 0);
            let path = ray & !beyond & !(1 << to);
            sights[from][to] = [path, beyond];
            let offset = i % 8 * 8 + path.count_ones() as usize + 1;
            offsets[from][to] = offset as u8;
            paths[offset] = path.rotate_right(from as u32);
            targets &= targets - 1;
        }
        i += 1;
    }
    (offsets, paths, sights)
};

/// The squares strictly between two on a rank, file or diagonal; none if they share no line.
#[inline(always)]
pub fn between(a: Square, b: Square) -> Bitboard {
    Bitboard(PATHS[usize::from(OFFSETS[a.index()][b.index()])].rotate_left(a.index() as u32))
}

/// [`between`] in fewer steps, where the first square seldom changes.
#[inline(always)]
pub(super) fn between_king_and(king: Square, square: Square) -> Bitboard {
    Bitboard(SIGHTS[king.index()][square.index()][0])
}

/// The squares that `b` hides from `a`.
#[inline(always)]
pub fn beyond(a: Square, b: Square) -> Bitboard {
    Bitboard(SIGHTS[a.index()][b.index()][1])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_agree_with_walking_the_rays() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let occupied = random.u64(..) & random.u64(..);
            for square in Bitboard::ALL {
                let walk = |steps: &[Step]| Bitboard(slide(square.index(), steps, occupied));
                assert_eq!(rook(square, Bitboard(occupied)), walk(&STRAIGHT));
                assert_eq!(bishop(square, Bitboard(occupied)), walk(&DIAGONAL));
            }
        }
    }
}
