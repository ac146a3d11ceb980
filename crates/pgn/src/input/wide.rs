//! Files in an encoding that the grammar cannot read as it is, such as UTF-16.

use crate::grammar::Encoding;

/// What a file was in before it was turned into UTF-8, so that it can be written back alike.
#[derive(Clone, Copy, Debug)]
pub struct WideEncoding {
    /// The encoding.
    pub encoding: Encoding,
    /// Whether it started with a byte order mark.
    pub is_marked: bool,
}

impl WideEncoding {
    /// What a copy of the file must start with.
    pub fn mark(self) -> Vec<u8> {
        self.encode(if self.is_marked { "\u{FEFF}" } else { "" })
    }

    /// The bytes of `text`, which was read from the file. Anything else needs [`Encoding::encode`].
    pub fn encode(self, text: &str) -> Vec<u8> {
        match self.encoding.encode(text) {
            Ok(bytes) => bytes.into_owned(),
            // Bytes that were invalid in the file have been read as U+FFFD.
            Err(_) => self.encoding.0.encode(text).0.into_owned(),
        }
    }
}
