//! How to read a file.

use plycheck_chess::notation::Language;

use crate::grammar::Encoding;

/// How to read a file.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The language of the piece letters.
    pub language: Language,
    /// The encoding of text that is not valid UTF-8, if it is not to be guessed.
    pub encoding: Option<Encoding>,
}

impl Options {
    /// The same options, for text in `encoding`.
    pub fn with_encoding(self, encoding: Option<Encoding>) -> Options {
        Options { encoding, ..self }
    }

    /// For English piece letters in UTF-8, as plycheck writes them.
    pub fn utf8() -> Options {
        Options { encoding: Some(Encoding::UTF_8), ..Options::default() }
    }
}
