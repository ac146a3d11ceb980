//! The cells of one column, in the buffers that Arrow specifies.

use std::ops::Range;

/// What the cells of a column hold, where they are not null.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellType {
    /// A whole number of 64 bits.
    Integer,
    /// A floating-point number of 64 bits.
    Real,
    /// UTF-8.
    Text,
    /// A day, held as the whole number of days since 1 January 1970.
    Date,
    /// So many bytes.
    Bytes(usize),
}

/// The values of a column. A null cell has a zero or an empty text in its place.
#[derive(Clone, Debug, PartialEq)]
pub enum CellValues {
    /// Arrow's `int64`.
    Integers(Vec<i64>),
    /// Arrow's `float64`.
    Reals(Vec<f64>),
    /// Arrow's `large_utf8`.
    Texts {
        /// Where each cell starts in `text`, and where the last ends.
        offsets: Vec<i64>,
        /// The cells, one after another.
        text: String,
    },
    /// Arrow's `fixed_size_binary`.
    Bytes {
        /// How many bytes a cell has.
        width: usize,
        /// The cells, one after another.
        bytes: Vec<u8>,
    },
}

/// One cell that is not null.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum CellValue<'a> {
    Integer(i64),
    Real(f64),
    Text(&'a str),
    Bytes(&'a [u8]),
}

/// The cells of a column. A value of another type than the column's is pushed as null.
#[derive(Clone, Debug, PartialEq)]
pub struct Cells {
    /// The values.
    pub values: CellValues,
    /// A bit for each cell, from the lowest of the first byte, that is set unless it is null.
    pub validity: Vec<u8>,
    /// How many cells there are.
    pub count: usize,
}

impl Cells {
    pub(super) fn new(cell_type: CellType) -> Cells {
        let values = match cell_type {
            CellType::Integer | CellType::Date => CellValues::Integers(Vec::new()),
            CellType::Real => CellValues::Reals(Vec::new()),
            CellType::Text => CellValues::Texts { offsets: vec![0], text: String::new() },
            CellType::Bytes(width) => CellValues::Bytes { width, bytes: Vec::new() },
        };
        Cells { values, validity: Vec::new(), count: 0 }
    }

    /// Keeps the first `count` cells.
    #[inline(always)]
    pub(super) fn truncate(&mut self, count: usize) {
        match &mut self.values {
            CellValues::Integers(values) => values.truncate(count),
            CellValues::Reals(values) => values.truncate(count),
            CellValues::Texts { offsets, text } => {
                offsets.truncate(count + 1);
                text.truncate(offsets[count] as usize);
            }
            CellValues::Bytes { width, bytes } => bytes.truncate(count * *width),
        }
        self.validity.truncate(count.div_ceil(8));
        if let Some(partial) = self.validity.get_mut(count / 8) {
            *partial &= (1 << (count % 8)) - 1;
        }
        self.count = count;
    }

    pub(super) fn text_bytes(&self) -> usize {
        if let CellValues::Texts { text, .. } = &self.values { text.len() } else { 0 }
    }

    #[inline(always)]
    pub(super) fn extend<'a>(&mut self, cells: impl Iterator<Item = Option<CellValue<'a>>>) {
        let start = self.count;
        // The type is looked at once for all, and most columns have few nulls.
        let mut nulls = Vec::new();
        let mut null = |index| nulls.push(start + index);
        let end = match &mut self.values {
            CellValues::Integers(values) => {
                values.extend(cells.enumerate().map(|(index, cell)| match cell {
                    Some(CellValue::Integer(number)) => number,
                    _ => (null(index), 0).1,
                }));
                values.len()
            }
            CellValues::Reals(values) => {
                values.extend(cells.enumerate().map(|(index, cell)| match cell {
                    Some(CellValue::Real(number)) => number,
                    _ => (null(index), 0.0).1,
                }));
                values.len()
            }
            _ => return cells.for_each(|cell| self.push(cell)),
        };
        self.mark_known(end);
        nulls.into_iter().for_each(|at| self.validity[at / 8] ^= 1 << (at % 8));
    }

    /// Pushes many texts, of which `write` gives the bytes and where each ends in them. They are
    /// found to be UTF-8 all at once.
    #[inline(always)]
    pub(super) fn write_many(
        &mut self,
        bytes_expected: usize,
        write: impl FnOnce(&mut Vec<u8>, &mut Vec<i64>),
    ) {
        let CellValues::Texts { offsets, text } = &mut self.values else { return };
        let (before, first) = (text.len(), offsets.len());
        // A batch of one game is written in its own memory, and needs no copy.
        let mut bytes = if before == 0 { std::mem::take(text).into_bytes() } else { Vec::new() };
        bytes.reserve(bytes_expected);
        write(&mut bytes, offsets);
        let written = String::from_utf8(bytes).expect("moves and FENs are written in ASCII");
        if before == 0 {
            *text = written;
        } else {
            offsets[first..].iter_mut().for_each(|end| *end += before as i64);
            text.push_str(&written);
        }
        let end = offsets.len() - 1;
        self.mark_known(end);
    }

    #[inline(always)]
    pub(super) fn push(&mut self, cell: Option<CellValue<'_>>) {
        let is_known = match (&mut self.values, cell) {
            (CellValues::Integers(values), Some(CellValue::Integer(number))) => {
                values.push(number);
                true
            }
            (CellValues::Reals(values), Some(CellValue::Real(number))) => {
                values.push(number);
                true
            }
            (CellValues::Bytes { width, bytes }, Some(CellValue::Bytes(more)))
                if more.len() == *width =>
            {
                bytes.extend_from_slice(more);
                true
            }
            (CellValues::Texts { offsets, text }, Some(CellValue::Text(more))) => {
                text.push_str(more);
                offsets.push(text.len() as i64);
                true
            }
            (values, _) => {
                values.push_placeholder();
                false
            }
        };
        self.mark(is_known);
    }

    /// Pushes the text that `write` appends in place.
    #[inline(always)]
    pub(super) fn write(&mut self, write: impl FnOnce(&mut String)) {
        let CellValues::Texts { offsets, text } = &mut self.values else { return self.push(None) };
        write(text);
        offsets.push(text.len() as i64);
        self.mark(true);
    }

    /// Like [`Cells::write`], but no text at all is null.
    pub(super) fn write_unless_empty(&mut self, write: impl FnOnce(&mut String)) {
        let CellValues::Texts { offsets, text } = &mut self.values else { return self.push(None) };
        let start = text.len();
        write(text);
        offsets.push(text.len() as i64);
        let is_known = text.len() > start;
        self.mark(is_known);
    }

    #[inline]
    fn mark(&mut self, is_known: bool) {
        if self.count.is_multiple_of(8) {
            self.validity.push(0);
        }
        self.validity[self.count / 8] |= u8::from(is_known) << (self.count % 8);
        self.count += 1;
    }

    /// Counts the values up to `end` as cells that are not null.
    fn mark_known(&mut self, end: usize) {
        if let Some(partial) = self.validity.get_mut(self.count / 8) {
            *partial |= u8::MAX << (self.count % 8);
        }
        self.validity.resize(end.div_ceil(8), u8::MAX);
        self.truncate(end);
    }

    /// How many of these cells are not null.
    pub(super) fn count_known(&self, range: Range<usize>) -> usize {
        let (first, last) = (range.start / 8, range.end / 8);
        let below = |at: usize| self.validity.get(at / 8).map_or(0, |it| it % (1 << (at % 8)));
        let whole: u32 = self.validity[first..last].iter().map(|byte| byte.count_ones()).sum();
        (whole + below(range.end).count_ones() - below(range.start).count_ones()) as usize
    }

    #[inline]
    pub(super) fn is_known(&self, index: usize) -> bool {
        self.validity[index / 8] >> (index % 8) & 1 == 1
    }

    #[inline]
    pub(super) fn get(&self, index: usize) -> Option<CellValue<'_>> {
        self.is_known(index).then(|| match &self.values {
            CellValues::Integers(values) => CellValue::Integer(values[index]),
            CellValues::Reals(values) => CellValue::Real(values[index]),
            CellValues::Texts { offsets, text } => {
                CellValue::Text(&text[offsets[index] as usize..offsets[index + 1] as usize])
            }
            CellValues::Bytes { width, bytes } => {
                CellValue::Bytes(&bytes[index * width..][..*width])
            }
        })
    }
}

impl CellValues {
    #[inline]
    fn push_placeholder(&mut self) {
        match self {
            CellValues::Integers(values) => values.push(0),
            CellValues::Reals(values) => values.push(0.0),
            CellValues::Texts { offsets, text } => offsets.push(text.len() as i64),
            CellValues::Bytes { width, bytes } => bytes.resize(bytes.len() + *width, 0),
        }
    }
}

/// Appends words with a space between them.
#[inline]
pub(super) fn push_words<T>(
    text: &mut String,
    words: impl IntoIterator<Item = T>,
    mut push: impl FnMut(&mut String, T),
) {
    for (index, word) in words.into_iter().enumerate() {
        if index > 0 {
            text.push(' ');
        }
        push(text, word);
    }
}
