//! A game on a board and a collection beside it, driven by typed commands.
//!
//! A front end builds a [`Command`], hands it to [`Session::run`], and shows the [`Reply`] or the
//! [`CommandError`]. The terminal gets its commands from [`Command::parse`], and the browser builds the
//! same values from its buttons. Replies are data. Those that amount to one sentence print as that
//! sentence, without any advice on what to type or click, which is each front end's own.
//!
//! | Module | Holds |
//! |---|---|
//! | `command` | The commands, and how a line becomes one |
//! | `reply` | What comes back |
//! | `current_game` | The game, the cursor, the history, and what the Laws say about them |
//! | `collection` | The open collection, and saving |
//! | `explorer_state`, `engine_state`, `lookup_state`, `activity` | The explorer, the engine, the tablebases and the book, and a lesson, drill or opponent |
//! | `run` | What each command does to those parts, none of which knows the [`Session`] |
//! | `recovery` | The copy of an unsaved game that outlasts a crash |

mod activity;
mod collection;
mod command;
mod current_game;
mod engine_state;
mod explorer_state;
mod lookup_state;
mod recovery;
mod reply;
mod run;
mod session;
#[cfg(test)]
mod tests;

pub use command::*;
pub use engine_state::AnalysisListener;
pub use recovery::{RecoverableGame, RecoveryError};
pub use reply::*;
pub use session::{Session, Settings};
