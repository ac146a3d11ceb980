//! One share of an input, for a run that is spread over machines.
//!
//! A large file that can be entered anywhere is cut into ranges of bytes, and a shard reads from
//! the first game after the start of its range to the first game after its end. Of any other file
//! the chunks are dealt out in turn.

use std::fmt;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::str::FromStr;

use super::Stream;

/// The `K`th of `N` shares, written `K/N`. Together they hold each game once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 0.
    index: u32,
    count: u32,
}

/// A text that names no shard.
#[derive(Debug, thiserror::Error)]
#[error("a shard is K/N with K from 1 to N, such as 2/8")]
pub struct ShardError;

impl Shard {
    /// Share `number` of `count`, counted from 1.
    pub fn new(number: u32, count: u32) -> Result<Shard, ShardError> {
        let index = number.checked_sub(1).filter(|&index| index < count).ok_or(ShardError)?;
        Ok(Shard { index, count })
    }

    /// Whether it gets the thing with this number, of things that are dealt out in turn.
    pub fn has_turn(self, turn: u64) -> bool {
        turn % u64::from(self.count) == u64::from(self.index)
    }

    /// Its part of `size` bytes.
    pub(crate) fn range(self, size: u64) -> std::ops::Range<u64> {
        let cut =
            |index: u32| (u128::from(size) * u128::from(index) / u128::from(self.count)) as u64;
        cut(self.index)..cut(self.index + 1)
    }
}

impl FromStr for Shard {
    type Err = ShardError;

    fn from_str(text: &str) -> Result<Shard, ShardError> {
        let (number, count) = text.split_once('/').ok_or(ShardError)?;
        let whole = |text: &str| text.trim().parse().map_err(|_| ShardError);
        Shard::new(whole(number)?, whole(count)?)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index + 1, self.count)
    }
}

/// Reads lines up to a place where a game is sure to start, wherever the stream was entered: an
/// Event tag after a whole line of moves that ends with a result.
struct GameBorder {
    input: BufReader<Stream>,
    line: Cursor<Vec<u8>>,
    at_line_start: bool,
    after_result: bool,
    is_found: bool,
}

impl GameBorder {
    const LONGEST_LINE: u64 = 1 << 20;

    fn new(stream: Stream) -> GameBorder {
        let (input, line) = (BufReader::new(stream), Cursor::default());
        GameBorder { input, line, at_line_start: false, after_result: false, is_found: false }
    }

    fn next_line(&mut self) -> io::Result<()> {
        self.line.set_position(0);
        let line = self.line.get_mut();
        line.clear();
        self.input.by_ref().take(GameBorder::LONGEST_LINE).read_until(b'\n', line)?;
        let is_whole = std::mem::replace(&mut self.at_line_start, line.ends_with(b"\n"));
        self.is_found = is_whole && self.after_result && line.starts_with(b"[Event \"");
        let text = line.trim_ascii();
        if !text.is_empty() {
            let results = ["1-0", "0-1", "1/2-1/2", "*"].map(str::as_bytes);
            self.after_result = is_whole
                && !matches!(text[0], b'[' | b';' | b'%')
                && results.iter().any(|result| text.ends_with(result));
        }
        Ok(())
    }
}

impl Read for GameBorder {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.is_found && self.line.fill_buf()?.is_empty() {
            self.next_line()?;
        }
        if self.is_found { Ok(0) } else { self.line.read(buffer) }
    }
}

/// The bytes before the first sure start of a game.
pub(crate) fn before_border(stream: Stream) -> Stream {
    Box::new(GameBorder::new(stream))
}

/// The bytes from there on.
pub(crate) fn after_border(stream: Stream) -> io::Result<Stream> {
    let mut border = GameBorder::new(stream);
    io::copy(&mut border, &mut io::sink())?;
    Ok(Box::new(border.line.chain(border.input)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seam_is_never_inside_a_game_and_loses_no_byte() {
        let games = [
            "[Event \"A\"]\n\n1. e4 1-0\n\n",
            "[Event \"B\"]\n[Result \"*\"] ; or 1-0\n\n[Event \"twice\"]\n\n1. d4 *\r\n\r\n",
            "[Site \"?\"]\n% 0-1\n[Event \"late\"]\n\n1. c4\n0-1\n",
            "[Event \"D\"]\n\n1. f4 *\n",
        ];
        let text = games.concat();
        let mut borders = Vec::new();
        for entry in 0..text.len() {
            let stream = || Box::new(Cursor::new(text[entry..].to_owned()));
            let before = io::read_to_string(before_border(stream())).unwrap();
            let after = io::read_to_string(after_border(stream()).unwrap()).unwrap();
            assert_eq!(before + &after, text[entry..]);
            borders.push(after);
        }
        borders.dedup();
        assert_eq!(borders, [games[1..].concat(), games[3].to_owned(), String::new()]);
    }

    #[test]
    fn shards_count_from_one() {
        assert_eq!("2/8".parse::<Shard>().unwrap().range(80), 10..20);
        assert!(["0/2", "3/2", "2", "1/0"].iter().all(|text| text.parse::<Shard>().is_err()));
    }
}
