//! The table of contents: where each block of games and each page of the index is.
//!
//! Each segment has a listing in a record of its own, so that an addition writes only the list of
//! those anew. Format 2 has all the listings in one record.

use std::ops::Range;

use plycheck_pgn::grammar::Encoding;

use crate::bytes::{ByteReader, push_list, push_number, push_string};
use crate::container::{Container, Extent};
use crate::error::{DatabaseErrorKind, DatabasePart};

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
    Notes,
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
    /// How many games it has.
    pub fn count(&self) -> usize {
        (self.games.end - self.games.start) as usize
    }

    pub fn part(&self) -> DatabasePart {
        DatabasePart::Games { first: self.games.start + 1, last: self.games.end }
    }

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
    /// The names of the players, which the games' facts number.
    pub players: Extent,
    pub postings: Vec<Extent>,
    pub summaries: Vec<Extent>,
    /// The pages of the keys by which its games are recognised.
    pub game_keys: Vec<Extent>,
    /// Those of the keys of its long main lines.
    pub line_keys: Vec<Extent>,
    /// The record that lists all this, and its blocks.
    pub listing: Extent,
}

impl Segment {
    /// The records of its index.
    pub fn index(&self) -> impl Iterator<Item = Extent> {
        let pages = [&self.postings, &self.summaries, &self.game_keys, &self.line_keys];
        [self.players].into_iter().chain(pages.into_iter().flatten().copied())
    }

    pub fn index_mut(&mut self) -> impl Iterator<Item = &mut Extent> {
        let Segment { players, postings, summaries, game_keys, line_keys, .. } = self;
        let pages = [postings, summaries, game_keys, line_keys];
        [players].into_iter().chain(pages.into_iter().flatten())
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Contents {
    /// To which ply the positions themselves are indexed; 0 for no index at all.
    pub depth: u8,
    /// How many long games have all the moves of an earlier one.
    pub likely_copies: u64,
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

    /// The size of the records that it lists.
    pub fn used_bytes(&self) -> u64 {
        let columns = self.blocks.iter().flat_map(|block| block.columns);
        let rest = self.segments.iter().flat_map(|it| it.index().chain([it.listing]));
        columns.chain(rest).map(|extent| extent.length()).sum()
    }

    /// What [`Segment::listing`] is to point at.
    pub fn listing_of(&self, segment: &Segment) -> Vec<u8> {
        let mut out = Vec::new();
        push_list(&mut out, &self.blocks[segment.blocks.clone()], |block, out| {
            push_number(out, block.count() as u64);
            push_number(out, block.lines.end - block.lines.start);
            block.columns.iter().for_each(|column| column.push(out));
            push_string(out, block.encoding.map_or("", Encoding::name).as_bytes());
        });
        segment.players.push(&mut out);
        let Segment { postings, summaries, game_keys, line_keys, .. } = segment;
        for pages in [postings, summaries, game_keys, line_keys] {
            push_list(&mut out, pages, Extent::push);
        }
        out
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = vec![self.depth];
        push_number(&mut out, self.likely_copies);
        push_list(&mut out, &self.segments, |segment, out| segment.listing.push(out));
        out
    }

    /// From the `last` record of `container`.
    pub fn read(last: &[u8], container: &Container) -> Result<Contents, DatabaseErrorKind> {
        let damaged = || DatabaseErrorKind::Damaged(DatabasePart::Contents);
        let (reader, format) = (&mut ByteReader(last), container.format);
        let [depth] = reader.array().ok_or_else(damaged)?;
        let mut contents = Contents { depth, ..Contents::default() };
        if format == 2 {
            for _ in 0..reader.number::<usize>().ok_or_else(damaged)? {
                contents.read_listing(reader, Extent::default(), format).ok_or_else(damaged)?;
            }
            return Ok(contents);
        }
        contents.likely_copies = reader.number().ok_or_else(damaged)?;
        for listing in reader.list(Extent::read).ok_or_else(damaged)? {
            let bytes = container.read(listing, DatabasePart::Contents)?;
            contents.read_listing(&mut ByteReader(&bytes), listing, format).ok_or_else(damaged)?;
        }
        Ok(contents)
    }

    fn read_listing(
        &mut self,
        reader: &mut ByteReader<'_>,
        listing: Extent,
        format: u32,
    ) -> Option<()> {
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
            self.add_block(games, lines.into(), columns, encoding);
        }
        if format == 2 {
            let _counted_games: u64 = reader.number()?;
        }
        let mut segment = Segment {
            players: Extent::read(reader)?,
            postings: reader.list(Extent::read)?,
            summaries: reader.list(Extent::read)?,
            listing,
            ..self.open_segment()
        };
        if format > 2 {
            segment.game_keys = reader.list(Extent::read)?;
            segment.line_keys = reader.list(Extent::read)?;
        }
        self.segments.push(segment);
        Some(())
    }
}
