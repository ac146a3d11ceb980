//! How to read a file.

use plycheck_chess::notation::{Language, list};

use crate::grammar::Encoding;

/// How to read a file.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The language of the piece letters.
    pub language: Language,
    /// The encoding of text that is not valid UTF-8, if it is not to be guessed.
    pub encoding: Option<Encoding>,
    /// How a finding that asks for one of these options writes it.
    pub(crate) spelling: OptionSpelling,
}

/// How the user of a front end sets an option, so that advice can be typed where it is shown.
#[derive(Clone, Copy, Debug, Default)]
pub enum OptionSpelling {
    /// `--language de`
    #[default]
    Flag,
    /// `language de`
    Command,
    /// `language="de"`
    Keyword,
}

impl OptionSpelling {
    /// `options` for a front end that spells them so.
    pub fn of(self, options: Options) -> Options {
        Options { spelling: self, ..options }
    }

    /// The advice to set the option `name` to one of `values`.
    pub(crate) fn advice(self, name: &str, values: &[&str]) -> String {
        match self {
            OptionSpelling::Flag => format!("pass --{name} {}", list(values, "or")),
            OptionSpelling::Command => format!("type {name} {}", list(values, "or")),
            OptionSpelling::Keyword => {
                format!("pass {name}={}", list(values.iter().map(|it| format!("\"{it}\"")), "or"))
            }
        }
    }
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
