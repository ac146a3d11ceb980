//! The packed values of one part of a table.
//!
//! A symbol is a value or a pair of symbols. Symbols are written in a canonical Huffman code, in
//! blocks of one size, and a sparse index says near which block an index lies. Every read is
//! checked, and `None` means that the file cannot be right.

use std::ops::Range;

/// Reads a file from its start.
pub(crate) struct Cursor<'a> {
    pub file: &'a [u8],
    pub at: usize,
}

impl Cursor<'_> {
    /// Passes `length` bytes, and says where they are.
    pub fn skip(&mut self, length: usize) -> Option<Range<usize>> {
        let end = self.at.checked_add(length).filter(|&end| end <= self.file.len())?;
        Some(std::mem::replace(&mut self.at, end)..end)
    }

    /// A little-endian number of `width` bytes.
    pub fn number(&mut self, width: usize) -> Option<usize> {
        number_at(self.file, self.skip(width)?, width, 0)
    }

    pub fn align(&mut self, multiple: usize) {
        self.at = self.at.next_multiple_of(multiple);
    }
}

/// The number after `index` others in a list of little-endian numbers of `width` bytes.
pub(crate) fn number_at(
    file: &[u8],
    list: Range<usize>,
    width: usize,
    index: usize,
) -> Option<usize> {
    let bytes = file.get(list)?.chunks_exact(width).nth(index)?;
    Some(bytes.iter().rfold(0, |number, &byte| number << 8 | usize::from(byte)))
}

/// The right half of a symbol that is a value.
const NO_SYMBOL: usize = 0xFFF;
/// The most values that a symbol stands for.
const LONGEST_SYMBOL: usize = 256;

struct Symbol {
    /// The value, or the first of the pair.
    left: usize,
    right: usize,
    /// How many values it stands for.
    values: usize,
}

/// The codes of one length.
struct CodeLength {
    bits: usize,
    /// The lowest of them, in the upper bits.
    lowest_code: u64,
    lowest_symbol: usize,
}

/// The sections of a part. The file has all parts' first sections, then all second ones, and so on.
#[derive(Clone, Copy)]
pub(crate) enum Section {
    SparseIndex,
    BlockLengths,
    Blocks,
}

pub(crate) struct PackedValues {
    block_bytes: usize,
    /// How many indices there are to an entry of the sparse index.
    span: u64,
    /// The shortest first.
    code_lengths: Vec<CodeLength>,
    symbols: Vec<Symbol>,
    /// By [`Section`]. Until they are located, they start at 0.
    sections: [Range<usize>; 3],
}

impl PackedValues {
    /// Reads the header of a part with `size` values.
    pub fn read(cursor: &mut Cursor<'_>, size: u64) -> Option<PackedValues> {
        let mut power_of_two = || Some(1_usize << cursor.number(1).filter(|&bits| bits < 31)?);
        let (block_bytes, span) = (power_of_two()?, power_of_two()? as u64);
        let (spare_lengths, blocks) = (cursor.number(1)?, cursor.number(4)?);
        let (longest, shortest) = (cursor.number(1)?, cursor.number(1)?);
        if shortest == 0 || shortest > longest || longest > 32 {
            return None;
        }
        let mut code_lengths = Vec::new();
        for bits in shortest..=longest {
            code_lengths.push(CodeLength {
                bits,
                lowest_code: 0,
                lowest_symbol: cursor.number(2)?,
            });
        }
        let mut code = 0;
        for at in (1..code_lengths.len()).rev() {
            let longer = code_lengths[at].lowest_symbol;
            let length = &mut code_lengths[at - 1];
            code = (code + length.lowest_symbol.checked_sub(longer)? as u64) / 2;
            length.lowest_code = code << (64 - length.bits);
        }
        let symbols = read_symbols(cursor)?;
        let sections = [
            0..usize::try_from(size.div_ceil(span)).ok()?.checked_mul(6)?,
            0..blocks.checked_add(spare_lengths)?.checked_mul(2)?,
            0..blocks.checked_mul(block_bytes)?,
        ];
        Some(PackedValues { block_bytes, span, code_lengths, symbols, sections })
    }

    /// Takes the next bytes as one of its sections.
    pub fn locate(&mut self, section: Section, cursor: &mut Cursor<'_>) -> Option<()> {
        if let Section::Blocks = section {
            cursor.align(64);
        }
        let bytes = &mut self.sections[section as usize];
        *bytes = cursor.skip(bytes.len())?;
        Some(())
    }

    pub fn get(&self, file: &[u8], index: u64) -> Option<usize> {
        let (block, mut offset) = self.find_block(file, index)?;
        let blocks = &file[self.sections[Section::Blocks as usize].clone()];
        let mut bytes = blocks.chunks_exact(self.block_bytes).nth(block)?.iter();
        let (mut window, mut filled, mut bits_left) = (0_u64, 0, self.block_bytes as u64 * 8);
        let mut symbol = loop {
            while filled <= 56 {
                window |= u64::from(*bytes.next().unwrap_or(&0)) << (56 - filled);
                filled += 8;
            }
            let length = self.code_lengths.iter().find(|it| window >= it.lowest_code)?;
            let rank = (window - length.lowest_code) >> (64 - length.bits);
            let symbol = self.symbols.get(length.lowest_symbol + rank as usize)?;
            bits_left = bits_left.checked_sub(length.bits as u64)?;
            if offset < symbol.values {
                break symbol;
            }
            offset -= symbol.values;
            (window, filled) = (window << length.bits, filled - length.bits);
        };
        while symbol.right != NO_SYMBOL {
            let (left, right) = (&self.symbols[symbol.left], &self.symbols[symbol.right]);
            (symbol, offset) =
                offset.checked_sub(left.values).map_or((left, offset), |rest| (right, rest));
        }
        Some(symbol.left)
    }

    /// The block that has the value, and how many come before it there.
    fn find_block(&self, file: &[u8], index: u64) -> Option<(usize, usize)> {
        let [sparse_index, lengths, _] = &self.sections;
        let entry = file[sparse_index.clone()].chunks_exact(6).nth((index / self.span) as usize)?;
        let mut entry = Cursor { file: entry, at: 0 };
        // An entry is about the value in the middle of its span.
        let from_middle = (index % self.span) as i64 - (self.span / 2) as i64;
        let (mut block, mut offset) = (entry.number(4)?, entry.number(2)? as i64 + from_middle);
        let values_in = |block| Some(number_at(file, lengths.clone(), 2, block)? as i64 + 1);
        while offset < 0 {
            block = block.checked_sub(1)?;
            offset += values_in(block)?;
        }
        while offset >= values_in(block)? {
            offset -= values_in(block)?;
            block += 1;
        }
        Some((block, offset as usize))
    }
}

fn read_symbols(cursor: &mut Cursor<'_>) -> Option<Vec<Symbol>> {
    let count = cursor.number(2)?;
    let mut symbols = Vec::new();
    for _ in 0..count {
        let halves = cursor.number(3)?;
        symbols.push(Symbol { left: halves & 0xFFF, right: halves >> 12, values: 0 });
    }
    cursor.skip(count % 2)?;
    for symbol in 0..count {
        count_values(&mut symbols, symbol, 0)?;
    }
    Some(symbols)
}

/// The limit on `depth` also refuses a symbol that holds itself.
fn count_values(symbols: &mut [Symbol], symbol: usize, depth: usize) -> Option<usize> {
    let &Symbol { left, right, values } =
        symbols.get(symbol).filter(|_| depth <= LONGEST_SYMBOL)?;
    symbols[symbol].values = match (values, right) {
        (0, NO_SYMBOL) => 1,
        (0, _) => {
            count_values(symbols, left, depth + 1)? + count_values(symbols, right, depth + 1)?
        }
        _ => values,
    };
    Some(symbols[symbol].values).filter(|&values| values <= LONGEST_SYMBOL)
}
