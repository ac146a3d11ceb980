//! The numbers and strings of the file format. Fixed numbers are little-endian, others LEB128.

pub(crate) fn push_number(out: &mut Vec<u8>, number: impl Into<u64>) {
    let mut number = number.into();
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

/// The length, and then the bytes.
pub(crate) fn push_string(out: &mut Vec<u8>, bytes: &[u8]) {
    push_number(out, bytes.len() as u64);
    out.extend_from_slice(bytes);
}

/// The number of items, and then each.
pub(crate) fn push_list<T>(out: &mut Vec<u8>, items: &[T], push: impl Fn(&T, &mut Vec<u8>)) {
    push_number(out, items.len() as u64);
    items.iter().for_each(|item| push(item, out));
}

/// Bytes that are still to be read. Each method gives `None` where they do not fit.
#[derive(Clone, Copy)]
pub(crate) struct ByteReader<'a>(pub &'a [u8]);

impl<'a> ByteReader<'a> {
    #[inline]
    pub fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (first, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*first)
    }

    #[inline(always)]
    pub fn number<T: TryFrom<u64>>(&mut self) -> Option<T> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let [byte] = self.array()?;
            number |= u64::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return number.try_into().ok();
            }
        }
        None
    }

    #[inline(always)]
    pub fn string(&mut self) -> Option<&'a [u8]> {
        let length = match *self.0 {
            [short @ ..0x80, ..] => self.array::<1>().map(|_| short.into())?,
            _ => self.number()?,
        };
        let string;
        (string, self.0) = self.0.split_at_checked(length)?;
        Some(string)
    }

    pub fn list<T>(&mut self, read: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.number::<usize>()?).map(|_| read(self)).collect()
    }

    /// The strings from here to the end.
    pub fn strings(mut self) -> impl Iterator<Item = &'a [u8]> {
        std::iter::from_fn(move || self.string())
    }
}

/// Strings one after another, which can be taken by their number.
pub(crate) struct Strings {
    bytes: Vec<u8>,
    places: Vec<std::ops::Range<usize>>,
}

impl Strings {
    /// It is `None` if there are over `most`.
    pub fn new(bytes: Vec<u8>, most: usize) -> Option<Strings> {
        let (mut reader, mut places) = (ByteReader(&bytes), Vec::with_capacity(256));
        while !reader.0.is_empty() {
            let length = reader.string().filter(|_| places.len() < most)?.len();
            let end = bytes.len() - reader.0.len();
            places.push(end - length..end);
        }
        Some(Strings { bytes, places })
    }

    pub fn get(&self, index: usize) -> Option<&[u8]> {
        self.places.get(index).map(|place| &self.bytes[place.clone()])
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        self.places.iter().map(|place| &self.bytes[place.clone()])
    }
}
