//! Opening names, the position database, and what is built on it.

pub(crate) mod names;
