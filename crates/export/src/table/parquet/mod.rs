//! Rows as Parquet: flat, nullable columns in row groups of bounded size, packed with zstd.
//!
//! A worker turns each game's cells into bytes (`staged`), which can be held back, dropped or dealt
//! out like a game's text. The `writer` collects them, and has each full row group encoded on a
//! thread of its own (`encode`) into the `pages` of its columns. Where a group ends depends only on the games.

mod delta;
mod encode;
mod hybrid;
mod pages;
mod staged;
#[cfg(test)]
mod tests;
mod values;
mod writer;

pub use writer::ParquetWriter;
