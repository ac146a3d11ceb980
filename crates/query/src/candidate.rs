//! What a query may ask of a game, wherever that game is kept.

use std::borrow::Cow;

use plycheck_chess::{Ending, Outcome, Variant};
use plycheck_pgn::check::Status;
use plycheck_pgn::finding::Code;

use crate::game_id::GameId;
use crate::openings::Opening;

/// A game as queries, statistics and tables see it. Its positions go to the
/// [`Matcher`](crate::Matcher) one by one.
pub trait Candidate {
    /// Its number in the input, from 1.
    fn number(&self) -> u64;
    /// The value of a tag, whose name may be in any letter case.
    fn tag(&self, name: &str) -> Option<Cow<'_, str>>;
    /// The rules that it is replayed by; `None` if it is skipped.
    fn variant(&self) -> Option<Variant> {
        crate::variants::rules(|name| self.tag(name)).map(|rules| rules.variant)
    }
    /// What its moves show; `None` while they have not been read.
    fn game_summary(&self) -> Option<GameSummary>;
    /// The last named position of its main line. It is asked only once the summary is known.
    fn opening(&self) -> Option<Opening>;
    /// The digest of its tags and main line; `None` while its moves have not been read.
    fn id(&self) -> Option<GameId>;
}

/// What is known of a game once it has been checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GameSummary {
    /// The Result tag, else the closing marker.
    pub result: Outcome,
    /// How far the main line replayed; for a skipped game, how many half-moves are written.
    pub plies: u32,
    /// The verdict.
    pub status: Status,
    /// What holds in the final position.
    pub ending: Option<Ending>,
    /// The codes of its findings.
    pub findings: CodeSet,
    /// Whether a comment gives a clock.
    pub clocks: bool,
    /// Whether a comment gives an evaluation.
    pub evals: bool,
    /// Whether a comment has text beside commands such as `[%clk]`.
    pub comments: bool,
    /// Whether it has a side line.
    pub variations: bool,
}

/// Some codes of findings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct CodeSet(u64);

const _: () = assert!(Code::ALL.len() <= 64);

impl CodeSet {
    /// Whether `code` is among them.
    pub fn contains(self, code: Code) -> bool {
        self.0 >> code as u32 & 1 == 1
    }

    /// The codes, in the order of [`Code::ALL`].
    pub fn codes(self) -> impl Iterator<Item = Code> {
        Code::ALL.iter().copied().filter(move |&code| self.contains(code))
    }
}

impl FromIterator<Code> for CodeSet {
    fn from_iter<I: IntoIterator<Item = Code>>(codes: I) -> CodeSet {
        CodeSet(codes.into_iter().fold(0, |set, code| set | 1 << code as u32))
    }
}
