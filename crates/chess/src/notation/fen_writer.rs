//! Writing FEN. A table of moves has one in each row, so it is put together on the stack.

use super::fen::outermost;
use crate::{Bitboard, Color, Position, Rank, Role, Wing};

/// Room for the longest FEN of standard chess, which has 102 bytes.
const ROOM: usize = 128;

struct FenText {
    bytes: [u8; ROOM],
    length: usize,
}

impl FenText {
    #[inline(always)]
    fn push(&mut self, byte: u8) {
        self.push_if(true, byte);
    }

    /// Where the gaps on a board are is hard to predict, so this does not branch.
    #[inline(always)]
    fn push_if(&mut self, is_wanted: bool, byte: u8) {
        self.bytes[self.length % ROOM] = byte;
        self.length += usize::from(is_wanted);
    }

    #[inline(always)]
    fn push_number(&mut self, number: u32) {
        let digits = number.checked_ilog10().unwrap_or(0) as usize + 1;
        let mut rest = number;
        for place in (self.length..self.length + digits).rev() {
            self.bytes[place % ROOM] = b'0' + (rest % 10) as u8;
            rest /= 10;
        }
        self.length += digits;
    }

    fn as_str(&self) -> &str {
        str::from_utf8(&self.bytes[..self.length]).unwrap_or_default()
    }
}

impl Position {
    /// The FEN. It names an en passant square only if the capture is legal, and gives Chess960
    /// rights as X-FEN. Crazyhouse has its pockets in brackets, and Three-check the checks that are
    /// left before the counters.
    pub fn fen(&self) -> String {
        let mut text = String::new();
        self.push_fen(&mut text);
        text
    }

    /// The first four fields of the FEN, which leave out the counters.
    ///
    /// ```
    /// let start = plycheck::Position::default();
    /// assert_eq!(start.epd(), "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -");
    /// ```
    pub fn epd(&self) -> String {
        let mut text = String::new();
        self.push_epd(&mut text);
        text
    }

    /// Appends [`Position::fen`].
    pub fn push_fen(&self, out: &mut String) {
        let mut text = self.first_four_fields();
        if self.is_variant() {
            self.push_variant_fields(text.as_str(), out);
            text.length = 0;
        }
        for counter in [self.halfmove_clock(), self.move_number()] {
            text.push(b' ');
            text.push_number(counter);
        }
        out.push_str(text.as_str());
    }

    /// Appends [`Position::epd`].
    pub fn push_epd(&self, out: &mut String) {
        let text = self.first_four_fields();
        if self.is_variant() {
            return self.push_variant_fields(text.as_str(), out);
        }
        out.push_str(text.as_str());
    }

    /// The squares from a1 to h8: 0 if empty, 1 to 6 for `PNBRQK` and 7 to 12 for `pnbrqk`.
    pub fn board_codes(&self) -> [u8; 64] {
        const NUMBERS: [u8; 16] = [0, 1, 2, 6, 0, 3, 4, 5, 0, 7, 8, 12, 0, 9, 10, 11];
        self.square_codes().map(|code| NUMBERS[usize::from(code % 16)])
    }

    /// For each square, its role's bits, plus eight for a black piece.
    #[inline(always)]
    fn square_codes(&self) -> [u8; 64] {
        /// Each bit of the index, as a byte.
        static SPREAD: [u64; 256] = {
            let (mut table, mut i) = ([0; 256], 0);
            while i < 256 * 8 {
                table[i / 8] |= ((i as u64 / 8) >> (i % 8) & 1) << (i % 8 * 8);
                i += 1;
            }
            table
        };
        let [low, middle, high] = self.planes;
        let planes =
            [low, middle, high, self.by_color(Color::Black)].map(|plane| plane.0.to_le_bytes());
        let mut codes = [0; 64];
        for (rank, row) in codes.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            let bit = |plane: usize| SPREAD[usize::from(planes[plane][rank])] << plane;
            *row = (bit(0) | bit(1) | bit(2) | bit(3)).to_le_bytes();
        }
        codes
    }

    #[inline(always)]
    fn first_four_fields(&self) -> FenText {
        let mut text = FenText { bytes: [0; ROOM], length: 0 };
        self.write_placement(&mut text);
        text.push(self.turn().pick(b'w', b'b'));
        text.push(b' ');
        self.write_castling(&mut text);
        text.push(b' ');
        match self.en_passant() {
            Some(square) => {
                text.push(square.file().letter() as u8);
                text.push(square.rank().digit() as u8);
            }
            None => text.push(b'-'),
        }
        text
    }

    /// The first field and a space.
    #[inline(always)]
    fn write_placement(&self, text: &mut FenText) {
        let codes = self.square_codes();
        for rank in Rank::ALL.into_iter().rev() {
            let mut next_file = 0;
            for square in self.occupied() & Bitboard::rank(rank) {
                let gap = square.file() as u8 - next_file;
                text.push_if(gap > 0, b'0' + gap);
                text.push(b" PNK BRQ pnk brq"[usize::from(codes[square.index()] % 16)]);
                next_file = square.file() as u8 + 1;
            }
            text.push_if(next_file < 8, b'8' - next_file);
            text.push(if rank == Rank::First { b' ' } else { b'/' });
        }
    }

    #[inline(always)]
    fn write_castling(&self, text: &mut FenText) {
        if self.castling_rooks().is_empty() {
            return text.push(b'-');
        }
        for color in Color::ALL {
            for wing in Wing::ALL {
                let Some(rook) = self.castling_rook(color, wing) else { continue };
                let rooks = self.pieces(color, Role::Rook) & Bitboard::rank(rook.rank());
                let is_outer = rook == wing.corner(color)
                    || outermost(rooks, self.king(color), wing) == Some(rook);
                let flag =
                    if is_outer { wing.pick(b'k', b'q') } else { rook.file().letter() as u8 };
                text.push(color.pick(flag.to_ascii_uppercase(), flag));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_fen_fits() {
        let rows = "rnbqkbnr/pppppppp/pppppppp/pppppppp/PPPPPPPP/PPPPPPPP/PPPPPPPP/RNBQKBNR";
        let fen = format!("{rows} w KQkq - 1000000000 1000000000");
        assert_eq!(fen.parse::<Position>().unwrap().fen(), fen);
    }

    #[test]
    fn the_board_is_numbered_from_a1() {
        let codes = Position::default().board_codes();
        assert_eq!(codes[..9], [4, 2, 3, 5, 6, 3, 2, 4, 1]);
        assert_eq!((codes[30], &codes[55..]), (0, &[7, 10, 8, 9, 11, 12, 9, 8, 10][..]));
    }
}
