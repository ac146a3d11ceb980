//! The stable codes of findings, and their severities.

use std::fmt;
use std::str::FromStr;

use plycheck_chess::notation::{ParseError, parse_error};

/// How much a finding matters, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// Worth knowing; the game stands.
    Note,
    /// The record or the result is doubtful.
    Warning,
    /// The game or file is invalid.
    Error,
}

impl Severity {
    /// `note`, `warning` or `error`.
    pub fn name(self) -> &'static str {
        ["note", "warning", "error"][self as usize]
    }
}

macro_rules! codes {
    ($($variant:ident $name:literal $severity:ident $summary:literal)*) => {
        /// The kind of a finding. It prints and parses as its name, such as `illegal-move`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Code { $(#[doc = $summary] $variant,)* }

        impl Code {
            /// Every code.
            pub const ALL: &[Code] = &[$(Code::$variant),*];

            /// The stable name.
            pub fn name(self) -> &'static str {
                match self { $(Code::$variant => $name,)* }
            }

            /// What it means, in one line.
            pub fn summary(self) -> &'static str {
                match self { $(Code::$variant => $summary,)* }
            }

            /// The least severity that a finding of this code has.
            pub fn severity(self) -> Severity {
                match self { $(Code::$variant => Severity::$severity,)* }
            }
        }
    };
}

codes! {
    IllegalMove "illegal-move" Error "A move that the rules do not allow"
    AmbiguousMove "ambiguous-move" Error "A move that two or more pieces could make"
    Syntax "syntax" Error "Unreadable text in a game, or an unclosed comment or variation"
    InvalidFen "invalid-fen" Error "A start position that is unreadable or cannot be played from"
    ResultContradictsBoard "result-contradicts-board" Error "A mate or stalemate with another result"
    TruncatedInput "truncated-input" Error "A packed file that is cut off or damaged"
    LimitExceeded "limit-exceeded" Error "A game past the limits on size, nesting or tags"
    NotPgn "not-pgn" Error "A file that holds no games"
    CrossCheck "cross-check" Error "A game on which the second opinion differs"
    WinnerCannotMate "winner-cannot-mate" Warning "A win by a side that could never mate"
    ResultMismatch "result-mismatch" Warning "A Result tag that differs from the closing marker"
    NullMove "null-move" Warning "A pass in the main line"
    WrongMoveNumber "wrong-move-number" Warning "A move number that is out of step"
    BadTag "bad-tag" Warning "An impossible date, rating or result, or broken quoting"
    MissedDrawClaim "missed-draw-claim" Note "A draw that a player could have claimed"
    PlayAfterEnd "play-after-end" Note "Moves after the Laws had ended the game"
    WrongMark "wrong-mark" Note "A false or missing +, # or x"
    NonstandardNotation "nonstandard-notation" Note "A form that strict PGN writes differently"
    MissingTag "missing-tag" Note "A game without all seven standard tags"
    MissingResult "missing-result" Note "A game without a closing marker"
    StrayText "stray-text" Note "Text between games"
    UnsupportedVariant "unsupported-variant" Note "A game of a variant that is not replayed"
    MissingMoves "missing-moves" Note "A gap in the move numbers"
    IllegalMoveStood "illegal-move-stood" Note "An illegal move that may really have been played"
    ClockJump "clock-jump" Warning "A clock that gains more time than it can"
    BadClock "bad-clock" Warning "A clock time that is negative or unreadable"
    MissingClocks "missing-clocks" Note "Clock times that stop in mid-game"
    ResultSignal "result-signal" Warning "A last king move that may only signal the result"
    UnscoredEnding "unscored-ending" Warning "A game that has ended but has no result"
    DuplicateGame "duplicate-game" Warning "A game that stands twice in an event"
    ConflictingCopies "conflicting-copies" Error "Copies of a game that differ"
    PairedTwice "paired-twice" Error "A player with two opponents in one round"
    InconsistentPlayer "inconsistent-player" Warning "A player with two ratings, FIDE IDs or spellings"
    MissingGames "missing-games" Warning "Rounds or boards that an event seems to lack"
    ClaimAvailable "claim-available" Warning "A draw that can be claimed in a game in progress"
    GameOver "game-over" Error "A game in progress that the Laws have ended"
    NeedlessResignation "needless-resignation" Note "A resignation in a drawn or won ending"
    DrawInWonEnding "draw-in-won-ending" Note "A draw agreed in a won ending"
    ReportMismatch "report-mismatch" Warning "A game that differs from the tournament report"
    InconsistentReport "inconsistent-report" Warning "A tournament report that disagrees with itself"
    RepeatedPairing "repeated-pairing" Warning "Two players who meet again in a Swiss"
    RepeatedColour "repeated-colour" Warning "A player with one colour three times running in a Swiss"
    FlagFall "flag-fall" Warning "A clock that has run out in a game in progress"
    WrongTimeControl "wrong-time-control" Warning "A clock that is set to another time control"
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Code {
    type Err = ParseError;

    fn from_str(name: &str) -> Result<Code, ParseError> {
        let found = Code::ALL.iter().find(|code| code.name().eq_ignore_ascii_case(name.trim()));
        found.copied().ok_or_else(|| parse_error(format!("`{name}` is not the code of a finding")))
    }
}
