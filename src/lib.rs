//! Reads, verifies and writes chess games in PGN.
//!
//! A [`Reader`] streams the games of a file. Each comes with a [`Report`] that says how far it
//! replayed and lists its [`Finding`]s, and can be turned into a [`Game`] tree.
//!
//! ```
//! use plycheck::{Code, Entry, Reader, Status};
//!
//! let pgn = "1. d4 e6 2. Nc3 Bb4 3. Ne4 *";
//! for entry in Reader::new(pgn.as_bytes()) {
//!     let Entry::Game(record) = entry? else { continue };
//!     let report = record.report();
//!     assert_eq!((report.status, report.plies), (Status::Invalid, 4));
//!
//!     let illegal = report.findings.iter().find(|finding| finding.code == Code::IllegalMove);
//!     assert_eq!(
//!         illegal.map(|finding| finding.message.as_str()),
//!         Some("3. Ne4 is illegal: the knight on c3 is pinned by the bishop on b4"),
//!     );
//! }
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! [`Position`] and [`Move`] give the rules alone. With `default-features = false` the crate leaves
//! out the command line and all that only it needs. The library never prints, exits, or panics on
//! input.

// Without the program, some of the core's helpers have no caller.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// `docs/architecture.md` gives the order in which these build on each other.
mod check;
mod chess;
mod finding;
mod game;
mod input;
mod notation;
mod pgn;
mod reader;
mod repair;
mod replay;

#[cfg(feature = "cli")]
mod analysis;
#[cfg(feature = "cli")]
mod batch;
#[cfg(feature = "cli")]
mod engine;
#[cfg(feature = "cli")]
mod export;
#[cfg(feature = "cli")]
mod fix;
#[cfg(feature = "cli")]
mod matching;
#[cfg(feature = "cli")]
mod openings;
#[cfg(feature = "cli")]
mod picture;
#[cfg(feature = "cli")]
mod render;
#[cfg(feature = "cli")]
mod report;
#[cfg(feature = "cli")]
mod select;
#[cfg(feature = "cli")]
mod session;
#[cfg(feature = "cli")]
mod web;

pub use check::{Options, Report, Status};
pub use chess::{
    Color, DrawRule, Ending, File, Move, Outcome, Piece, Position, Rank, Role, Square,
};
pub use finding::{Action, Code, Finding, MissedClaim, Severity, Suggestion};
pub use game::{Game, NodeId};
pub use notation::{FenError, Language, MoveError, ParseError, Reason};
pub use pgn::Encoding;
pub use reader::{Entry, Reader, Record};

/// What the `plycheck` program is built from. It is not part of the library's interface and may
/// change in any release.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod internal {
    pub use crate::analysis::{Annotate, Mine};
    pub use crate::batch::{Batch, Monitor, NoInput, Output};
    pub use crate::engine::{Level, Limit, read_engine_line, self_play};
    pub use crate::export::{Export, Target};
    pub use crate::fix::{Chooser, Fix};
    pub use crate::matching::{Player, Range};
    pub use crate::notation::{count, list};
    pub use crate::openings::{Explorer, Lookup, Repertoire, Review, Scope, index, list_openings};
    pub use crate::pgn::printable;
    pub use crate::render::{Theme, decode};
    pub use crate::report::{Format, Playback, Verify, explain};
    pub use crate::session::{
        Completer, LESSON, Orphan, Recovery, Refusal, Reply, Request, Risk, Session, Settings,
        Statements,
    };
    pub use crate::web::Server;
}
