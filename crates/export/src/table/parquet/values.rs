//! Values in Parquet's plain encoding: their dictionary, and their bounds.

use parquet::data_type::{ByteArray, FixedLenByteArray};
use parquet::file::statistics::{Statistics, ValueStatistics};
use rustc_hash::FxHashMap;

use crate::table::cells::CellType;

/// The size of the length before a text.
const LENGTH_BYTES: usize = 4;

/// Longer bounds would swell the footer, which every reader loads whole.
const LONGEST_BOUND: usize = 128;

/// Takes the first value off `values`, and returns it with and without any length before it.
#[inline(always)]
fn split_off_first<'a>(cell_type: CellType, values: &mut &'a [u8]) -> Option<[&'a [u8]; 2]> {
    let (skipped, size) = match cell_type {
        CellType::Integer | CellType::Real => (0, size_of::<i64>()),
        CellType::Date => (0, size_of::<i32>()),
        CellType::Bytes(width) => (0, width),
        CellType::Text => (LENGTH_BYTES, u32::from_le_bytes(*values.first_chunk()?) as usize),
    };
    let whole = values.split_off(..skipped + size)?;
    Some([whole, &whole[skipped..]])
}

/// The different values of a column, in the order in which they came.
#[derive(Default)]
pub(super) struct Dictionary {
    pub values: Vec<u8>,
    /// Numbers, and other values that fit a number together with their length.
    short: FxHashMap<u64, u32>,
    long: FxHashMap<Box<[u8]>, u32>,
}

impl Dictionary {
    pub fn len(&self) -> u32 {
        (self.short.len() + self.long.len()) as u32
    }

    /// How many bits an index needs.
    pub fn width(&self) -> u32 {
        (self.len().max(2) - 1).ilog2() + 1
    }

    /// Appends the index of each of `values`.
    pub fn look_up(&mut self, cell_type: CellType, mut values: &[u8], indices: &mut Vec<u32>) {
        if matches!(cell_type, CellType::Integer | CellType::Real) {
            let numbers = values.as_chunks().0.iter();
            return indices.extend(numbers.map(|it| self.index_by(u64::from_le_bytes(*it), it)));
        }
        while let (before, Some([whole, bare])) = (values, split_off_first(cell_type, &mut values))
        {
            indices.push(if bare.len() < size_of::<u64>() {
                // Reading on into the next value spares a branch on the length.
                let window = first_eight(&before[whole.len() - bare.len()..]).swap_bytes();
                let end = 1 << (8 * bare.len());
                self.index_by(window & (end - 1) | end, whole)
            } else {
                self.long.get(bare).copied().unwrap_or_else(|| self.add_long(bare, whole))
            });
        }
    }

    #[inline(always)]
    fn index_by(&mut self, key: u64, value: &[u8]) -> u32 {
        // The low bits of most floats are zero, and would hash badly.
        let key = key ^ key >> 32;
        self.short.get(&key).copied().unwrap_or_else(|| self.add_short(key, value))
    }

    #[cold]
    fn add_short(&mut self, key: u64, value: &[u8]) -> u32 {
        self.values.extend_from_slice(value);
        self.short.insert(key, self.len());
        self.len() - 1
    }

    fn add_long(&mut self, key: &[u8], value: &[u8]) -> u32 {
        self.values.extend_from_slice(value);
        self.long.insert(key.into(), self.len());
        self.len() - 1
    }
}

/// A number that orders texts by their first eight bytes.
#[inline(always)]
fn first_eight(bytes: &[u8]) -> u64 {
    match bytes.first_chunk() {
        Some(&eight) => u64::from_be_bytes(eight),
        None => u64::from_be_bytes(std::array::from_fn(|at| bytes.get(at).map_or(0, |&it| it))),
    }
}

/// The least and the greatest value of a column. Each comes after a number that orders it, which
/// mostly spares comparing the bytes.
#[derive(Default)]
pub(super) struct Bounds(Option<[(u64, Vec<u8>); 2]>);

impl Bounds {
    pub fn include(&mut self, cell_type: CellType, mut values: &[u8]) {
        const SIGN: u64 = 1 << 63;
        while let Some([_, value]) = split_off_first(cell_type, &mut values) {
            let bits = first_eight(value).swap_bytes();
            let rank = match cell_type {
                CellType::Real if bits & SIGN != 0 => !bits,
                CellType::Real | CellType::Integer => bits ^ SIGN,
                CellType::Date => bits << 32 ^ SIGN,
                CellType::Text | CellType::Bytes(_) => first_eight(value),
            };
            let owned = || (rank, value.to_vec());
            let [least, most] = self.0.get_or_insert_with(|| [owned(), owned()]);
            if (rank, value) < (least.0, &least.1) {
                *least = owned();
            } else if (rank, value) > (most.0, &most.1) {
                *most = owned();
            }
        }
    }

    pub fn into_statistics(self, cell_type: CellType, nulls: usize) -> Statistics {
        let bounds = self.0.map(|both| both.map(|(_, value)| value));
        let bounds = bounds.filter(|both| both.iter().all(|it| it.len() <= LONGEST_BOUND));
        let bits = |value: Vec<u8>| first_eight(&value).swap_bytes();
        match cell_type {
            CellType::Integer => statistics(bounds, nulls, |it| bits(it) as i64).into(),
            CellType::Date => statistics(bounds, nulls, |it| bits(it) as i32).into(),
            CellType::Real => statistics(bounds, nulls, |it| f64::from_bits(bits(it)))
                .with_nan_count(Some(0))
                .into(),
            CellType::Text => statistics(bounds, nulls, ByteArray::from).into(),
            CellType::Bytes(_) => statistics(bounds, nulls, FixedLenByteArray::from).into(),
        }
    }
}

fn statistics<T>(
    bounds: Option<[Vec<u8>; 2]>,
    nulls: usize,
    typed: impl Fn(Vec<u8>) -> T,
) -> ValueStatistics<T> {
    let (least, most) = bounds.map(|both| both.map(typed).into()).unzip();
    ValueStatistics::new(least, most, None, Some(nulls as u64), false)
}
