//! What the checks find, as data. Rendering belongs to the program.

mod code;
mod span;
mod splice;
mod suggestion;

pub use code::{Code, Severity};
pub use span::Span;
pub use splice::{Splice, spliced};
pub use suggestion::{Action, SuggestedEdit, Suggestion, SuggestionExt};

use std::ops::Range;

use plycheck_chess::notation::Reason;
use plycheck_chess::{Bitboard, Color, DrawRule, Ending, Position};

/// One thing that is wrong with a game or a file, or worth knowing about it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The kind of finding.
    pub code: Code,
    /// How much it matters.
    pub severity: Severity,
    /// What happened, in a sentence. It may quote the input, control characters included.
    pub message: String,
    /// The line in the file, from 1.
    pub line: u64,
    /// The column in characters, from 1.
    pub column: u64,
    /// Half-moves from the game's start to the position in question.
    pub ply: Option<u32>,
    /// Whether it lies in a side line.
    pub variation: bool,
    /// The move as written; for a missed claim, the move to declare.
    pub move_text: Option<String>,
    /// The name of the tag that it is about.
    pub tag: Option<String>,
    /// The rule that an illegal move breaks.
    pub reason: Option<Reason>,
    /// The claim that was missed.
    pub claim: Option<MissedClaim>,
    /// For `play-after-end`, what had ended the game.
    pub ended_by: Option<Ending>,
    /// Up to five repairs, best first.
    pub suggestions: Vec<Suggestion>,
    pub(crate) span: Span,
    /// The position that it is about, where seeing it helps.
    pub board: Option<Box<MarkedBoard>>,
    /// Where in its file the text starts that the span counts from.
    pub(crate) origin: u64,
}

/// A draw that a player could have claimed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MissedClaim {
    /// Who could have claimed.
    pub side: Color,
    /// On what ground.
    pub rule: DrawRule,
    /// How many such chances this side missed in the game.
    pub chances: u32,
    /// For a repetition, the plies at which the position had stood before.
    pub occurrences: Vec<u32>,
}

/// A board that helps to understand a finding.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MarkedBoard {
    /// The position.
    pub position: Position,
    /// The squares that the finding speaks of.
    pub marked: Bitboard,
}

impl Finding {
    /// The bytes of the file that it is about. In a file in UTF-16 or another wide encoding, they
    /// count as in UTF-8.
    ///
    /// ```
    /// use plycheck::{Entry, Reader};
    ///
    /// let pgn = "1. e4 *\n\n1. d4 d5 2. Bd3 *";
    /// let Some(Ok(Entry::Game(second))) = Reader::new(pgn.as_bytes()).nth(1) else { panic!() };
    /// let range = second.report().findings.last().unwrap().byte_range();
    /// assert_eq!(&pgn[range.start as usize..range.end as usize], "Bd3");
    /// ```
    pub fn byte_range(&self) -> Range<u64> {
        self.origin + u64::from(self.span.start)..self.origin + u64::from(self.span.end)
    }

    pub(crate) fn at_ply(self, ply: u32) -> Finding {
        Finding { ply: Some(ply), ..self }
    }

    pub(crate) fn about_tag(self, name: impl Into<String>) -> Finding {
        Finding { tag: Some(name.into()), ..self }
    }

    pub(crate) fn showing(self, position: &Position, marked: Bitboard) -> Finding {
        Finding { board: Some(Box::new(MarkedBoard { position: *position, marked })), ..self }
    }

    pub(crate) fn warning_if(self, grave: bool) -> Finding {
        Finding { severity: if grave { Severity::Warning } else { self.severity }, ..self }
    }

    /// Whether it makes its game invalid.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Whether it is a move that stopped its line.
    pub(crate) fn is_refused_move(&self) -> bool {
        matches!(self.code, Code::IllegalMove | Code::AmbiguousMove) && self.tag.is_none()
    }
}

/// What plycheck's own crates need of a [`Finding`].
pub trait FindingExt {
    /// A finding of its code's usual severity. Line and column are filled in when it is shown.
    fn new(code: Code, span: Span, message: impl Into<String>) -> Self;
    /// What it is about, counted from the start of its game.
    fn span(&self) -> Span;
}

impl FindingExt for Finding {
    fn new(code: Code, span: Span, message: impl Into<String>) -> Finding {
        Finding {
            code,
            severity: code.severity(),
            message: message.into(),
            line: 0,
            column: 0,
            ply: None,
            variation: false,
            move_text: None,
            tag: None,
            reason: None,
            claim: None,
            ended_by: None,
            suggestions: Vec::new(),
            span,
            board: None,
            origin: 0,
        }
    }

    #[inline]
    fn span(&self) -> Span {
        self.span
    }
}
