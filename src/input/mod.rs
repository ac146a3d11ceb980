//! From a stream of bytes to chunks of whole games, and through the games of a chunk.

mod chunker;
mod sniff;
mod walk;
mod wide;

pub(crate) use chunker::{CHUNK_BYTES, Chunk, Chunker, Content};
pub(crate) use sniff::holds_tags;
pub(crate) use walk::{GameText, Item, Walk};
pub(crate) use wide::Wide;
