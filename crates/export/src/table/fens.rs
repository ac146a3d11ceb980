//! The FENs of one game, each made from the one before: most moves change two ranks and the counters.

use plycheck_chess::{Bitboard, Color, Move, Position, Role, Square};
use plycheck_pgn::write::ShortText;

/// Follows a line, and writes what [`Position::fen`] gives for its positions.
pub(super) struct FenSequence<'a> {
    /// It is only brought up to date after a move that [`FenParts`] cannot follow.
    position: Position,
    /// The moves from that position on, and how many of them have been passed.
    moves: &'a [Move],
    passed: usize,
    parts: Option<FenParts>,
}

impl<'a> FenSequence<'a> {
    pub fn new(start: &Position, moves: &'a [Move]) -> FenSequence<'a> {
        FenSequence { position: *start, moves, passed: 0, parts: None }
    }

    /// Goes on by one of the moves.
    #[inline(always)]
    pub fn advance(&mut self) {
        let mv = self.moves[self.passed];
        self.passed += 1;
        if self.parts.as_mut().is_some_and(|parts| !parts.follow(mv)) {
            self.parts = None;
        }
    }

    /// Appends the FEN.
    #[inline(always)]
    pub fn push(&mut self, out: &mut Vec<u8>) {
        match &self.parts {
            Some(parts) => parts.push(out),
            None => self.push_anew(out),
        }
    }

    #[cold]
    fn push_anew(&mut self, out: &mut Vec<u8>) {
        let (passed, ahead) = self.moves.split_at(std::mem::take(&mut self.passed));
        passed.iter().for_each(|&mv| self.position.advance(mv));
        let mut fen = String::with_capacity(128);
        self.position.push_fen(&mut fen);
        out.extend_from_slice(fen.as_bytes());
        (self.moves, self.parts) = (ahead, FenParts::of(&self.position, &fen));
    }
}

/// The FEN of a position with no capture en passant, in pieces.
struct FenParts {
    /// Each rank's letters, a byte a file, with 0 for an empty square.
    letters: [u64; 8],
    occupied: Bitboard,
    /// The kings and rooks that may castle.
    castlers: Bitboard,
    /// Each rank as it is written, padded with slashes.
    ranks: [u64; 8],
    /// A byte for each rank, from the eighth: its length with one slash.
    lengths: u64,
    castling: ([u8; 4], usize),
    halfmove_clock: u32,
    half_moves: u32,
}

impl FenParts {
    /// There are none where a plain move can change more: in a variant, and in Chess960, where the
    /// letter for a right depends on the other rooks.
    fn of(position: &Position, fen: &str) -> Option<FenParts> {
        let rooks = position.castling_rooks();
        if position.is_variant() || (position.is_chess960() && rooks.has_any()) {
            return None;
        }
        let field = fen.as_bytes().rsplit(|&byte| byte == b' ').nth(3)?;
        let sides = Color::ALL.into_iter().filter(|&it| (rooks & position.by_color(it)).has_any());
        let letter = |code: u8| b"\0PNBRQKpnbrqk\0\0\0"[usize::from(code % 16)];
        let board = position.board_codes().map(letter);
        let mut parts = FenParts {
            letters: std::array::from_fn(|rank| u64::from_le_bytes(board.as_chunks().0[rank])),
            occupied: position.occupied(),
            castlers: sides.fold(rooks, |all, side| all | position.king(side).bit()),
            ranks: Default::default(),
            lengths: 0,
            castling: (std::array::from_fn(|at| field.get(at).map_or(0, |&it| it)), field.len()),
            halfmove_clock: position.halfmove_clock(),
            half_moves: position.half_moves(),
        };
        (0..8).for_each(|rank| parts.spell(rank));
        Some(parts)
    }

    /// Plays a move. It is false, and the parts are spoilt, after a promotion, a null move, and a move
    /// that makes or allows a capture en passant.
    #[inline(always)]
    fn follow(&mut self, mv: Move) -> bool {
        self.halfmove_clock = (self.halfmove_clock + 1) * u32::from(!mv.resets_clock());
        self.half_moves += 1;
        let (from, to) = (mv.from(), mv.target());
        if (self.castlers & (from.bit() | to.bit())).has_any() {
            self.lose_rights(from.bit() | to.bit());
            if let Some(wing) = mv.wing() {
                self.shift(from, mv.to());
                self.shift(to, Square::new(wing.rook_file(), to.rank()));
                return true;
            }
        }
        let letter = self.shift(from, to);
        let (row, bit) = (self.letters[to.index() / 8 % 8], to.index() % 8 * 8);
        let is_opposed = |row: u64| row >> bit & 0xFF == letter ^ u64::from(b'p' ^ b'P');
        let is_double_step = (mv.role() == Role::Pawn) & (from.index().abs_diff(to.index()) == 16);
        !(mv.is_special() | is_double_step & (is_opposed(row << 8) | is_opposed(row >> 8)))
    }

    /// Drops the rights to castle whose king or rook stands on one of `squares`.
    #[cold]
    fn lose_rights(&mut self, squares: Bitboard) {
        const RIGHTS: [(u8, u64); 4] =
            [(b'K', 0x90), (b'Q', 0x11), (b'k', 0x90 << 56), (b'q', 0x11 << 56)];
        let left = self.castlers & !squares;
        let (mut field, mut length) = (*b"----", 0);
        self.castlers = Bitboard::EMPTY;
        for (letter, pair) in RIGHTS.into_iter().filter(|&(_, pair)| left.0 & pair == pair) {
            (field[length], length) = (letter, length + 1);
            self.castlers |= Bitboard(pair);
        }
        self.castling = (field, length.max(1));
    }

    /// Moves a piece, and returns its letter.
    #[inline(always)]
    fn shift(&mut self, from: Square, to: Square) -> u64 {
        let [(old_rank, old_bit), (rank, bit)] =
            [from, to].map(|square| (square.index() / 8 % 8, square.index() % 8 * 8));
        let letter = self.letters[old_rank] >> old_bit & 0xFF;
        self.letters[old_rank] &= !(0xFF << old_bit);
        self.letters[rank] = self.letters[rank] & !(0xFF << bit) | letter << bit;
        self.occupied = self.occupied & !from.bit() | to.bit();
        self.spell(old_rank);
        self.spell(rank);
        letter
    }

    #[inline(always)]
    fn spell(&mut self, rank: usize) {
        let RankShape { digits, steps, slashes, length } =
            RANK_SHAPES[(self.occupied.0 >> (8 * rank) & 0xFF) as usize];
        let mut spelling = self.letters[rank] | digits;
        for (moved, bits) in steps.into_iter().zip([8, 16, 32]) {
            spelling = spelling & !moved | (spelling & moved) >> bits;
        }
        self.ranks[rank] = spelling | slashes;
        let place = 56 - 8 * rank;
        self.lengths = self.lengths & !(0xFF << place) | u64::from(length + 1) << place;
    }

    #[inline(always)]
    fn push(&self, out: &mut Vec<u8>) {
        // One product gives every offset, so that no store waits for the one before.
        let (start, ends) = (out.len(), self.lengths.wrapping_mul(u64::MAX / 0xFF));
        out.extend_from_slice(&[b'/'; 72]);
        let Some(room) = out.last_chunk_mut::<72>() else { return };
        for (at, rank) in (ends << 8).to_le_bytes().into_iter().zip(self.ranks.iter().rev()) {
            room[usize::from(at % 64)..][..8].copy_from_slice(&rank.to_le_bytes());
        }
        out.truncate(start + (ends >> 56) as usize - 1);
        ShortText::<48>::append(
            out,
            #[inline(always)]
            |text| {
                text.push(&[b' ', b"wb"[self.half_moves as usize % 2], b' ']);
                text.push_first(self.castling.1, &self.castling.0);
                text.push(b" - ");
                text.push_number(self.halfmove_clock.into());
                text.push(b" ");
                text.push_number((self.half_moves / 2 + 1).into());
            },
        );
    }
}

/// How a rank with certain squares occupied is written, with no branch for each square.
#[derive(Clone, Copy)]
struct RankShape {
    /// The length of each gap, as a digit on its first square.
    digits: u64,
    /// The bytes that move down by one place, then by two, then by four, to close the gaps.
    steps: [u64; 3],
    /// What fills the bytes after it.
    slashes: u64,
    length: u8,
}

static RANK_SHAPES: [RankShape; 256] = {
    let empty = RankShape { digits: 0, steps: [0; 3], slashes: 0x2F2F_2F2F_2F2F_2F2F, length: 0 };
    let (mut shapes, mut square) = ([empty; 256], 0);
    while square < 256 * 8 {
        let (occupied, file, shape) = (square / 8, square % 8, &mut shapes[square / 8]);
        let gap = ((occupied | 0x100) >> file).trailing_zeros() as u64;
        let starts_gap = gap > 0 && (occupied << 1 | 1) >> file & 1 == 1;
        if starts_gap {
            shape.digits |= (b'0' as u64 + gap) << (8 * file);
        }
        if starts_gap || gap == 0 {
            let (distance, mut step) = (file - shape.length as usize, 0);
            while step < 3 {
                if distance >> step & 1 == 1 {
                    shape.steps[step] |= 0xFF << (8 * (file - distance % (1 << step)));
                }
                step += 1;
            }
            (shape.length, shape.slashes) = (shape.length + 1, shape.slashes << 8);
        }
        square += 1;
    }
    shapes
};

#[cfg(test)]
mod tests {
    use plycheck_chess::Variant;

    use super::*;

    #[test]
    fn each_fen_is_the_positions() {
        let mut rng = fastrand::Rng::with_seed(5);
        let others = [
            "r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R3K2R b KQkq - 990 990",
            "rnbqkbnr/pppppppp/pppppppp/pppppppp/PPPPPPPP/PPPPPPPP/PPPPPPPP/RNBQKBNR w KQkq - 0 1000000000",
        ];
        let mut starts = Vec::from(others.map(|fen| fen.parse().unwrap()));
        starts.push(Position::default());
        starts.extend((0..3).map(|_| Position::chess960(rng.u16(..960)).unwrap()));
        starts.extend(Variant::ALL.iter().copied().map(Position::start_of));
        for start in starts.repeat(8) {
            let (mut positions, mut moves) = (vec![start], Vec::new());
            while let Some(&position) = positions.get(moves.len()).filter(|_| moves.len() < 200) {
                let legal = position.legal_moves();
                let rare = legal.iter().copied().find(|mv| mv.is_special() && rng.bool());
                let Some(mv) = rare.or(rng.choice(legal.iter().copied())) else { break };
                moves.push(mv);
                positions.push(position.after(mv));
            }
            let mut fens = FenSequence::new(&start, &moves);
            for position in &positions[..moves.len()] {
                if rng.u8(..8) > 0 {
                    let mut fen = Vec::new();
                    fens.push(&mut fen);
                    assert_eq!(String::from_utf8(fen).unwrap(), position.fen());
                }
                fens.advance();
            }
        }
    }
}
