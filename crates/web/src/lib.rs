//! Diagrams, pages and the live board, with their artwork and scripts.
//!
//! [`paint`] draws what `export` has gathered. A [`Server`] shows a session to a browser on this
//! machine: a request passes the `guard`, is routed by `router`, and can change the session only
//! through an `action`, which `perform` turns into commands. The page asks for the `state` a few times
//! a second, and so sees the terminal's moves too.

mod action;
mod draft;
mod feedback;
mod guard;
mod lookup;
mod perform;
mod picture;
mod router;
mod server;
mod sheet_state;
mod state;

pub use picture::paint;
pub use server::{ServeError, Server};
