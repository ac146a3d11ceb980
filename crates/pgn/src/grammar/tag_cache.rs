//! The names of tags: which of them a game has had, since a repeated one may start the next game, and
//! what the grammar made of each opening such as `[Site "`.

use rustc_hash::FxHashMap;

use super::byte_search::find_byte;
use super::{MAX_TAGS, Quoting, Tag, TagName};

const SLOTS: usize = 256;
/// The name and the space after it fit a key.
const KEY_BYTES: usize = 16;

/// What an opening stands for.
#[derive(Clone, Copy)]
pub(super) struct TagOpening {
    key: u128,
    length: u8,
    pub known: TagName,
    id: usize,
}

pub(super) struct TagNames {
    /// For each name in lower case, its place in `last_games`.
    ids: FxHashMap<Vec<u8>, usize>,
    /// The last game that had each name.
    last_games: Vec<u64>,
    game: u64,
    /// Each slot holds the last opening that fell to it.
    openings: Box<[TagOpening; SLOTS]>,
}

/// The text between a bracket and the next quote as one number, and its length.
#[inline(always)]
fn key(line: &[u8]) -> Option<(u128, usize)> {
    static MASKS: [u128; KEY_BYTES + 1] = {
        let (mut masks, mut length) = ([!0; KEY_BYTES + 1], 0);
        while length < KEY_BYTES {
            masks[length] = (1 << (8 * length)) - 1;
            length += 1;
        }
        masks
    };
    let [b'[', inside @ ..] = line.first_chunk::<33>()? else { return None };
    let length = find_byte(inside, |byte| byte == b'"')?;
    Some((u128::from_le_bytes(*inside.first_chunk()?) & MASKS.get(length)?, length))
}

#[inline(always)]
fn slot_of(key: u128) -> usize {
    let folded = key as u64 ^ (key >> 64) as u64;
    (folded.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 56) as usize % SLOTS
}

impl TagNames {
    pub fn new() -> TagNames {
        let none = TagOpening { key: 0, length: u8::MAX, known: TagName::Other, id: 0 };
        let openings = Box::new([none; SLOTS]);
        TagNames { ids: FxHashMap::default(), last_games: Vec::new(), game: 0, openings }
    }

    #[inline]
    pub fn begin_game(&mut self) {
        if self.last_games.len() > MAX_TAGS {
            *self = TagNames::new();
        }
        self.game += 1;
    }

    /// Whether this game has had a tag of this name, in any letter case.
    pub fn has_met(&self, name: &[u8]) -> bool {
        self.ids.get(&name.to_ascii_lowercase()).is_some_and(|&id| self.last_games[id] == self.game)
    }

    /// Notes that this game has `tag`, with which `line`, the tail of `text`, starts.
    pub fn meet(&mut self, tag: &Tag, text: &[u8], line: &[u8]) {
        let name = tag.name.of(text);
        let id = *self.ids.entry(name.to_ascii_lowercase()).or_insert(self.last_games.len());
        self.last_games.resize(self.ids.len(), 0);
        self.last_games[id] = self.game;
        if let Some((key, length)) = key(line)
            && tag.quoting != Quoting::SpacedName
            && line[1..=length].strip_suffix(b" ") == Some(name)
        {
            self.openings[slot_of(key)] =
                TagOpening { key, length: length as u8, known: tag.known, id };
        }
    }

    /// What follows the opening at the start of `line`, if that is one that was met before.
    #[inline(always)]
    pub fn recall<'a>(&self, line: &'a [u8]) -> Option<(&'a [u8], TagOpening)> {
        let (key, length) = key(line)?;
        let opening = self.openings[slot_of(key)];
        (opening.key == key && usize::from(opening.length) == length)
            .then(|| (&line[length + 2..], opening))
    }

    /// Like [`TagNames::meet`], and says whether the name is new to this game.
    #[inline(always)]
    pub fn meet_again(&mut self, opening: TagOpening) -> bool {
        std::mem::replace(&mut self.last_games[opening.id], self.game) != self.game
    }
}
