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
//! [`Reader::headers`] reads only the tags, and a [`Game`] also parses from a string. [`Position`]
//! and [`Move`] give the rules alone. With `default-features = false` the crate leaves out the
//! command line and all that only it needs. The library never prints, exits, or panics on input.

pub use plycheck_chess::notation::{FenError, Language, MoveError, ParseError, Reason};
pub use plycheck_chess::{
    Bitboard, Color, DrawRule, Ending, File, Key, Move, Outcome, Piece, Pocket, Position, Rank,
    Role, Square, Variant, Wing,
};
pub use plycheck_pgn::check::{Options, Report, Status};
pub use plycheck_pgn::comment::{ClockTime, Evaluation, MoveFacts};
pub use plycheck_pgn::finding::{
    Action, Code, Finding, MarkedBoard, MissedClaim, Severity, Suggestion,
};
pub use plycheck_pgn::game::{Game, NodeId, Notes, TreeReport};
pub use plycheck_pgn::grammar::{EncodeError, Encoding, Forfeit};
pub use plycheck_pgn::reader::{Entry, GameError, Header, HeaderEntry, Headers, Reader, Record};
pub use plycheck_pgn::replay::DrawClaim;
pub use plycheck_pgn::replay::winnable::{cannot_mate, is_dead};
