//! Sets of hashes, which each segment stores in pages so that one can be looked up by itself.
//!
//! The top bits of a key choose its page. A page holds the low `BYTES` bytes of its keys, sorted.

use std::io::{self, Write};

use rustc_hash::FxHashSet;

use crate::container::{Appender, Extent};
use crate::contents::Segment;
use crate::database::Database;
use crate::error::{DatabaseError, DatabasePart};

const KEYS_A_PAGE: usize = if cfg!(test) { 64 } else { 1024 };

/// Which of `parts` equal shares of all keys holds `key`.
pub(crate) fn share_of(key: u64, parts: u64) -> u64 {
    ((u128::from(key) * u128::from(parts)) >> 64) as u64
}

fn stored_part<const BYTES: usize>(key: u64) -> u64 {
    key & (u64::MAX >> (64 - 8 * BYTES))
}

pub(crate) fn write_keys<const BYTES: usize>(
    keys: &[u64],
    out: &mut Appender<impl Write>,
) -> io::Result<Vec<Extent>> {
    let mut pages = vec![Vec::new(); keys.len().div_ceil(KEYS_A_PAGE)];
    for &key in keys {
        let page = share_of(key, pages.len() as u64) as usize;
        pages[page].push(stored_part::<BYTES>(key));
    }
    let write = |mut keys: Vec<u64>| {
        keys.sort_unstable();
        let bytes = keys.iter().flat_map(|key| key.to_le_bytes().into_iter().take(BYTES));
        out.append(&bytes.collect::<Vec<u8>>())
    };
    pages.into_iter().map(write).collect()
}

/// A page, which is read when it is first needed.
struct KeyPage {
    extent: Extent,
    bytes: Option<Vec<u8>>,
}

/// The keys that a database has stored, and those that have come since.
#[derive(Default)]
pub(crate) struct KeySet<'a, const BYTES: usize> {
    stored: Option<(&'a Database, Vec<Vec<KeyPage>>)>,
    added: FxHashSet<u64>,
}

impl<'a, const BYTES: usize> KeySet<'a, BYTES> {
    pub fn of(database: &'a Database, pages: impl Fn(&Segment) -> &Vec<Extent>) -> Self {
        let unread = |segment| {
            pages(segment).iter().map(|&extent| KeyPage { extent, bytes: None }).collect()
        };
        let segments = database.contents.segments.iter().map(unread).collect();
        KeySet { stored: Some((database, segments)), added: FxHashSet::default() }
    }

    pub fn insert(&mut self, key: u64) {
        self.added.insert(key);
    }

    pub fn contains(&mut self, key: u64) -> Result<bool, DatabaseError> {
        if self.added.contains(&key) {
            return Ok(true);
        }
        let Some((database, segments)) = &mut self.stored else { return Ok(false) };
        let widen = |stored: &[u8; BYTES]| {
            let mut bytes = [0; 8];
            bytes[..BYTES].copy_from_slice(stored);
            u64::from_le_bytes(bytes)
        };
        for pages in segments {
            let page = share_of(key, pages.len() as u64) as usize;
            let Some(page) = pages.get_mut(page) else { continue };
            let bytes = match &mut page.bytes {
                Some(bytes) => bytes,
                unread => unread.insert(database.read(page.extent, DatabasePart::Index)?),
            };
            if bytes.as_chunks().0.binary_search_by_key(&stored_part::<BYTES>(key), widen).is_ok() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
