//! The table of contents: where each block of games and each page of the index is.

use std::ops::Range;

use plycheck_pgn::grammar::Encoding;

use crate::bytes::{ByteReader, push_list, push_number, push_string};
use crate::container::Extent;

/// A game's place in the database, from 0.
pub(crate) type GameIndex = u64;

/// The most games in a block. Its sets of findings are numbered in one byte.
pub(crate) const BLOCK_GAMES: u64 = 256;

/// The records of a block. Each has one thing about every game, so a search reads only what it needs.
#[derive(Clone, Copy)]
pub(crate) enum BlockColumn {
    Facts,
    Moves,
    Tags,
    Skeletons,
    Digests,
}

/// A few hundred games in a row.
#[derive(Clone, Debug)]
pub(crate) struct BlockEntry {
    pub games: Range<GameIndex>,
    /// Their lines, from 0, in the PGN that the database stands for.
    pub lines: Range<u64>,
    /// In the order of [`BlockColumn`].
    pub columns: [Extent; 5],
    /// What their text was read in where it is not UTF-8, if any of it is not.
    pub encoding: Option<Encoding>,
}

impl BlockEntry {
    /// Whether the user has `named` another encoding than the one that its tags were stored by.
    pub fn is_reread(&self, named: Option<Encoding>) -> bool {
        self.encoding.zip(named).is_some_and(|(stored, named)| stored != named)
    }
}

/// As many blocks as are indexed in memory at a time, and their index.
#[derive(Clone, Debug, Default)]
pub(crate) struct Segment {
    pub blocks: Range<usize>,
    pub games: Range<GameIndex>,
    /// How many of the games the explorer counts. Nothing reads it, but the format has it.
    pub counted: u64,
    /// The names of the players, which the games' facts number.
    pub players: Extent,
    pub postings: Vec<Extent>,
    pub summaries: Vec<Extent>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Contents {
    /// To which ply the positions themselves are indexed; 0 for no index at all.
    pub depth: u8,
    pub blocks: Vec<BlockEntry>,
    pub segments: Vec<Segment>,
}

impl Contents {
    pub fn games(&self) -> u64 {
        self.blocks.last().map_or(0, |block| block.games.end)
    }

    /// Whether [`BlockEntry::is_reread`] holds for any block.
    pub fn is_reread(&self, named: Option<Encoding>) -> bool {
        self.blocks.iter().any(|block| block.is_reread(named))
    }

    /// The number of the segment that has this block.
    pub fn segment_of(&self, block: usize) -> usize {
        self.segments.partition_point(|segment| segment.blocks.end <= block)
    }

    pub fn add_block(
        &mut self,
        games: u64,
        lines: u64,
        columns: [Extent; 5],
        encoding: Option<Encoding>,
    ) {
        let first_game = self.games();
        let first_line = self.blocks.last().map_or(0, |block| block.lines.end);
        self.blocks.push(BlockEntry {
            games: first_game..first_game + games,
            lines: first_line..first_line + lines,
            columns,
            encoding,
        });
    }

    /// A segment with no index yet, of the blocks that belong to none.
    pub fn open_segment(&self) -> Segment {
        let last = self.segments.last();
        Segment {
            blocks: last.map_or(0, |last| last.blocks.end)..self.blocks.len(),
            games: last.map_or(0, |last| last.games.end)..self.games(),
            ..Segment::default()
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = vec![self.depth];
        push_list(&mut out, &self.segments, |segment, out| {
            push_list(out, &self.blocks[segment.blocks.clone()], |block, out| {
                push_number(out, block.games.end - block.games.start);
                push_number(out, block.lines.end - block.lines.start);
                block.columns.iter().for_each(|column| column.push(out));
                push_string(out, block.encoding.map_or("", Encoding::name).as_bytes());
            });
            push_number(out, segment.counted);
            segment.players.push(out);
            push_list(out, &segment.postings, Extent::push);
            push_list(out, &segment.summaries, Extent::push);
        });
        out
    }

    pub fn read(bytes: &[u8], format: u32) -> Option<Contents> {
        let reader = &mut ByteReader(bytes);
        let [depth] = reader.array()?;
        let mut contents = Contents { depth, ..Contents::default() };
        for _ in 0..reader.number::<usize>()? {
            for _ in 0..reader.number::<usize>()? {
                let games = reader.number().filter(|&games| games <= BLOCK_GAMES)?;
                let lines = reader.number::<u32>()?;
                let mut columns = [Extent::default(); 5];
                for column in &mut columns {
                    *column = Extent::read(reader)?;
                }
                let encoding = match if format > 2 { reader.string()? } else { b"" } {
                    b"" => None,
                    name => Some(str::from_utf8(name).ok()?.parse().ok()?),
                };
                contents.add_block(games, lines.into(), columns, encoding);
            }
            let segment = Segment {
                counted: reader.number()?,
                players: Extent::read(reader)?,
                postings: reader.list(Extent::read)?,
                summaries: reader.list(Extent::read)?,
                ..contents.open_segment()
            };
            contents.segments.push(segment);
        }
        Some(contents)
    }
}
