//! One file: its header, and the value that it stores for a position.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use plycheck_chess::{Color, Piece, Position, Role};

use crate::checksum;
use crate::error::TableErrorKind;
use crate::index::{Indexing, SquareNumber, file_from_edge, pawn_number};
use crate::material::{MOST_MEN, Material};
use crate::values::{Cursor, PackedValues, Section, number_at};
use crate::wdl::Wdl;

/// Which of an ending's two files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TableKind {
    Wdl,
    Dtz,
}

impl TableKind {
    pub const ALL: [TableKind; 2] = [TableKind::Wdl, TableKind::Dtz];

    pub fn extension(self) -> &'static str {
        ["rtbw", "rtbz"][self as usize]
    }

    fn magic(self) -> [u8; 4] {
        [[0x71, 0xE8, 0x23, 0x5D], [0xD7, 0x66, 0x0C, 0xA5]][self as usize]
    }
}

// The flags of a part. All but the last are about DTZ.
const BLACK_TO_MOVE: usize = 1;
const IS_MAPPED: usize = 2;
const WINS_IN_PLIES: usize = 4;
const LOSSES_IN_PLIES: usize = 8;
const HAS_WIDE_MAPS: usize = 16;
const IS_CONSTANT: usize = 128;

/// The values for one side to move and, with pawns, one file of the leading pawn.
struct Part {
    indexing: Indexing,
    flags: usize,
    values: PartValues,
    /// What a DTZ value stands for in a win, a loss, a cursed win and a blessed loss.
    maps: [Range<usize>; 4],
}

enum PartValues {
    Constant(usize),
    Packed(PackedValues),
}

impl Part {
    fn map_width(&self) -> usize {
        if self.flags & HAS_WIDE_MAPS == 0 { 1 } else { 2 }
    }
}

type FileBytes = Box<dyn AsRef<[u8]> + Send + Sync>;

pub(crate) struct Table {
    file: FileBytes,
    /// With the colours that the table has.
    material: Material,
    sides: usize,
    /// By the leading pawn's file, and then by the side to move.
    parts: Vec<Part>,
}

/// What a DTZ table has for a position.
pub(crate) enum StoredDtz {
    /// The half-moves to the next capture, pawn move or mate, without their sign.
    Plies(i32),
    /// It has only the positions in which the other side moves.
    OtherSide,
}

fn load(path: &Path) -> std::io::Result<FileBytes> {
    const MOST_READ_BYTES: u64 = 1 << 20;
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    if file.metadata()?.len() <= MOST_READ_BYTES {
        file.read_to_end(&mut bytes)?;
        return Ok(Box::new(bytes));
    }
    // SAFETY: a table is written once and never changed, and every read of it is checked.
    #[expect(unsafe_code, reason = "a table may be larger than the memory")]
    let mapped = unsafe { memmap2::Mmap::map(&file) }?;
    Ok(Box::new(mapped))
}

impl Table {
    /// Opens the file at `path`, whose name promises `named` and `kind`.
    pub fn open(path: &Path, named: Material, kind: TableKind) -> Result<Table, TableErrorKind> {
        let file = load(path)?;
        let bytes = (*file).as_ref();
        if bytes.len() >= 4 && !bytes.starts_with(&kind.magic()) {
            return Err(TableErrorKind::OtherKind);
        }
        if bytes.len() % 64 != 16 {
            return Err(TableErrorKind::CutOff);
        }
        if checksum::is_damaged(bytes) {
            return Err(TableErrorKind::Damaged);
        }
        Table::parse(file, named, kind)
    }

    /// Reads the header of a file whose checksum is not in question.
    pub fn parse(
        file: FileBytes,
        named: Material,
        kind: TableKind,
    ) -> Result<Table, TableErrorKind> {
        let sides = if kind == TableKind::Wdl && !named.is_symmetric() { 2 } else { 1 };
        let mut cursor = Cursor { file: (*file).as_ref(), at: 4 };
        let indexings =
            read_indexings(&mut cursor, named, sides).ok_or(TableErrorKind::OtherMaterial)?;
        let material = Material::of_pieces(&indexings[0].pieces);
        let mut parts = read_parts(&mut cursor, indexings, kind).ok_or(TableErrorKind::Damaged)?;
        for section in [Section::SparseIndex, Section::BlockLengths, Section::Blocks] {
            for part in &mut parts {
                if let PartValues::Packed(values) = &mut part.values {
                    values.locate(section, &mut cursor).ok_or(TableErrorKind::CutOff)?;
                }
            }
        }
        Ok(Table { file, material, sides, parts })
    }

    /// The stored value, which need not be right where a capture is at least as good.
    pub fn wdl(&self, position: &Position) -> Option<Wdl> {
        let (part, _, index) = self.find(position)?;
        Wdl::ALL.get(self.value(part, index)?).copied()
    }

    /// For a position that is worth `wdl`, and whose best move is no capture or pawn move.
    pub fn dtz(&self, position: &Position, wdl: Wdl) -> Option<StoredDtz> {
        let (part, turn, index) = self.find(position)?;
        let fits_both = self.material.is_symmetric() && self.material.sides_with_pawns() == 0;
        if part.flags & BLACK_TO_MOVE != turn as usize && !fits_both {
            return Some(StoredDtz::OtherSide);
        }
        let (map, in_plies) = match wdl {
            Wdl::Win | Wdl::Draw => (0, WINS_IN_PLIES),
            Wdl::Loss => (1, LOSSES_IN_PLIES),
            Wdl::CursedWin => (2, 0),
            Wdl::BlessedLoss => (3, 0),
        };
        let mut value = self.value(part, index)?;
        if part.flags & IS_MAPPED != 0 {
            value = number_at(self.bytes(), part.maps[map].clone(), part.map_width(), value)?;
        }
        let plies = if part.flags & in_plies == 0 { 2 * value } else { value };
        Some(StoredDtz::Plies(plies as i32 + wdl.dtz_before_zeroing().abs()))
    }

    fn bytes(&self) -> &[u8] {
        (*self.file).as_ref()
    }

    fn value(&self, part: &Part, index: u64) -> Option<usize> {
        match &part.values {
            PartValues::Constant(value) => Some(*value),
            PartValues::Packed(values) => values.get(self.bytes(), index),
        }
    }

    /// The part for a position, the side to move in the table's colours, and the index.
    fn find(&self, position: &Position) -> Option<(&Part, Color, u64)> {
        let is_flipped = Material::of(position) != self.material
            || self.material.is_symmetric() && position.turn() == Color::Black;
        let flipped = |color: Color| if is_flipped { !color } else { color };
        let squares_of = |piece: Piece| {
            let squares = position.pieces(flipped(piece.color), piece.role);
            squares
                .map(move |square| square.index() as SquareNumber ^ if is_flipped { 56 } else { 0 })
        };
        let (leader, turn) = (self.parts[0].indexing.pieces[0], flipped(position.turn()));
        let file = match leader.role {
            Role::Pawn => file_from_edge(squares_of(leader).max_by_key(|&it| pawn_number(it))?),
            _ => 0,
        };
        let part = self.parts.get(file as usize * self.sides + turn as usize % self.sides)?;
        let (pieces, mut squares) = (&part.indexing.pieces, [0; MOST_MEN]);
        for (at, &piece) in pieces.iter().enumerate() {
            let earlier = pieces[..at].iter().filter(|&&other| other == piece).count();
            squares[at] = squares_of(piece).nth(earlier)?;
        }
        Some((part, turn, part.indexing.index(&mut squares[..pieces.len()])?))
    }
}

/// `None` unless every part has the men that are `named`, with the pawns first.
fn read_indexings(cursor: &mut Cursor<'_>, named: Material, sides: usize) -> Option<Vec<Indexing>> {
    let pawn_groups = named.sides_with_pawns();
    cursor.number(1).filter(|flags| (flags & 2 != 0) == (pawn_groups > 0))?;
    let mut indexings: Vec<Indexing> = Vec::new();
    for file in 0..if pawn_groups > 0 { 4 } else { 1 } {
        let places = [cursor.number(1)?, if pawn_groups == 2 { cursor.number(1)? } else { 0xFF }];
        let codes = &cursor.file[cursor.skip(named.men())?];
        // Each byte has a half for each side to move.
        for shift in [0, 4].into_iter().take(sides) {
            let piece = |&code: &u8| {
                let role = *Role::ALL.get(usize::from(code >> shift & 7).checked_sub(1)?)?;
                Some(Piece { color: Color::ALL[usize::from(code >> shift >> 3 & 1)], role })
            };
            let pieces: Vec<Piece> = codes.iter().map(piece).collect::<Option<_>>()?;
            let material = Material::of_pieces(&pieces);
            let first = indexings.first().map_or(material, |it| Material::of_pieces(&it.pieces));
            let has_pawns_first = pieces.is_sorted_by_key(|piece| piece.role != Role::Pawn);
            if material.normalized() != named || material != first || !has_pawns_first {
                return None;
            }
            indexings.push(Indexing::new(pieces, places.map(|it| (it >> shift & 15) as u8), file)?);
        }
    }
    cursor.align(2);
    Some(indexings)
}

fn read_parts(
    cursor: &mut Cursor<'_>,
    indexings: Vec<Indexing>,
    kind: TableKind,
) -> Option<Vec<Part>> {
    let mut parts = Vec::new();
    for indexing in indexings {
        let flags = cursor.number(1)?;
        let values = match (flags & IS_CONSTANT != 0, kind) {
            (true, TableKind::Wdl) => PartValues::Constant(cursor.number(1)?),
            (true, TableKind::Dtz) => PartValues::Constant(cursor.skip(1).map(|_| 0)?),
            (false, _) => PartValues::Packed(PackedValues::read(cursor, indexing.size)?),
        };
        parts.push(Part { indexing, flags, values, maps: Default::default() });
    }
    if kind == TableKind::Dtz {
        for part in parts.iter_mut().filter(|part| part.flags & IS_MAPPED != 0) {
            let width = part.map_width();
            cursor.align(width);
            for map in &mut part.maps {
                let length = cursor.number(width)?;
                *map = cursor.skip(length * width)?;
            }
        }
        cursor.align(2);
    }
    Some(parts)
}
