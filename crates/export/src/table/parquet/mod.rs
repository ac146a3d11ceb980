//! Rows as Parquet: flat, nullable columns in row groups of bounded size, packed with zstd.
//!
//! A worker turns each game's cells into bytes (`staged`), which can be held back, dropped or dealt
//! out like a game's text. The `writer` collects them, and has each full row group encoded on a
//! thread of its own (`encode`). Where a group ends depends only on the games.

mod encode;
mod staged;
#[cfg(test)]
mod tests;
mod writer;

pub use writer::ParquetWriter;
