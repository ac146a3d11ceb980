//! The few bytes that are written for each move: numbers, squares and names.
//!
//! Room for them is made once. Each part is then copied at a fixed size and counted at its own, which
//! spares a call, a check of capacity and a branch on its length.

use plycheck_chess::{Move, Position};

use super::AnnotatedToken;

/// No SAN is longer.
pub(super) const LONGEST_SAN: usize = 8;

/// The digits of each number, and in the last byte how many they are.
static SMALL_NUMBERS: [[u8; 4]; 1000] = {
    let (mut table, mut number) = ([[0; 4]; 1000], 0);
    while number < table.len() {
        let digits = 1 + (number >= 10) as usize + (number >= 100) as usize;
        let (mut place, mut rest) = (digits, number);
        while place > 0 {
            place -= 1;
            (table[number][place], rest) = (b'0' + (rest % 10) as u8, rest / 10);
        }
        table[number][3] = digits as u8;
        number += 1;
    }
    table
};

/// Text of up to `ROOM` bytes at the end of a buffer. Its writer must know that it fits.
pub struct ShortText<'a, const ROOM: usize> {
    room: &'a mut [u8; ROOM],
    length: usize,
}

impl<const ROOM: usize> ShortText<'_, ROOM> {
    /// Appends what `write` pushes.
    #[inline(always)]
    pub fn append(out: &mut Vec<u8>, write: impl FnOnce(&mut ShortText<'_, ROOM>)) {
        let start = out.len();
        out.extend_from_slice(&[0; ROOM]);
        let Some(room) = out.last_chunk_mut() else { return };
        let mut text = ShortText { room, length: 0 };
        write(&mut text);
        let end = start + text.length;
        out.truncate(end);
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.length
    }

    #[inline(always)]
    pub(super) fn set(&mut self, at: usize, byte: u8) {
        self.room[at] = byte;
    }

    /// Pushes all of `bytes`.
    #[inline(always)]
    pub fn push(&mut self, bytes: &[u8]) {
        self.push_first(bytes.len(), bytes);
    }

    /// Pushes the first `count` of `bytes`. There must be room for all.
    #[inline(always)]
    pub fn push_first(&mut self, count: usize, bytes: &[u8]) {
        self.room[self.length..self.length + bytes.len()].copy_from_slice(bytes);
        self.length += count;
    }

    /// Pushes a number, in up to 20 bytes.
    #[inline(always)]
    pub fn push_number(&mut self, number: u64) {
        match usize::try_from(number).ok().and_then(|number| SMALL_NUMBERS.get(number)) {
            Some(digits) => self.push_first(usize::from(digits[3] % 4), digits),
            None => {
                let digits = number.ilog10() as usize + 1;
                let mut rest = number;
                for place in self.room[self.length..][..digits].iter_mut().rev() {
                    (*place, rest) = (b'0' + (rest % 10) as u8, rest / 10);
                }
                self.length += digits;
            }
        }
    }

    /// Pushes a move that was played, which is in strict SAN and takes up to 8 bytes.
    #[inline(always)]
    pub fn push_san(&mut self, played: &AnnotatedToken<'_>) {
        let (source, range) = (played.source.as_bytes(), played.span.range());
        match source.get(range.start..).and_then(<[u8]>::first_chunk::<LONGEST_SAN>) {
            Some(window) if range.len() <= LONGEST_SAN => self.push_first(range.len(), window),
            _ => self.push(played.span.of(source)),
        }
    }

    /// Pushes a move of the game that begins at `start`, in up to 5 bytes.
    #[inline(always)]
    pub fn push_uci(&mut self, start: &Position, mv: Move) {
        if mv.is_special() {
            std::hint::cold_path();
            // Of a position, only whether it is Chess960 matters here.
            return self.push(start.uci(mv).as_bytes());
        }
        let [from, to] = [mv.from(), mv.target()].map(|square| square.index() as u8);
        self.push(&[b'a' + from % 8, b'1' + from / 8, b'a' + to % 8, b'1' + to / 8]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_moves_are_written_as_usual() {
        let (mut out, mut expected) = (Vec::new(), String::new());
        for number in (0..1100).chain([u64::MAX]) {
            ShortText::<20>::append(&mut out, |text| text.push_number(number));
            expected += &number.to_string();
        }
        let position: Position = "1n2k3/P7/8/3pP3/8/8/8/R3K2R w KQ d6 0 9".parse().unwrap();
        for mv in position.legal_moves().into_iter().chain([Move::NULL]) {
            ShortText::<5>::append(&mut out, |text| text.push_uci(&position, mv));
            expected += &position.uci(mv);
        }
        assert_eq!(String::from_utf8(out).unwrap(), expected);
    }
}
