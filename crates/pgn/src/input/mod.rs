//! From a stream of bytes to chunks of whole games, and through the games of a chunk.

mod chunker;
mod listed;
mod sniff;
mod walk;
mod wide;

pub use chunker::{CHUNK_BYTES, Chunk, Chunker, Content};
pub use listed::ListedGames;
pub use sniff::holds_tags;
pub use walk::{GameText, Item, Walk};
pub use wide::WideEncoding;
