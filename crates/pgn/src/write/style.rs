//! The layout of written PGN.

use plycheck_chess::notation::Language;

/// How PGN is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    /// The most bytes in a line of moves, unless one word is longer.
    pub width: usize,
    /// Whether comments keep their own line breaks, and lines that start with `%` are kept.
    pub keeps_lines: bool,
    /// The language of the piece letters.
    pub language: Language,
}

impl Style {
    /// The standard's export format.
    pub const EXPORT: Style = Style { width: 79, keeps_lines: false, language: Language::English };

    /// For a game that goes back into its author's file.
    pub const AS_WRITTEN: Style = Style { keeps_lines: true, ..Style::EXPORT };
}

impl Default for Style {
    fn default() -> Style {
        Style::EXPORT
    }
}
