//! The library as its users see it. These tests also run with `--no-default-features`.

#[path = "../program/common/games.rs"]
mod games;
mod grammar;
mod reading;
mod rules;
mod variants;
