//! Tests that run the program. They are one binary, since each further one costs a link.

mod boards;
mod common;

mod books;
mod browser;
mod cases;
mod cross_check;
mod database;
mod determinism;
#[cfg(unix)]
mod docs;
#[cfg(target_os = "linux")]
mod engine;
mod epd;
mod event;
mod export;
mod export_changes;
#[cfg(unix)]
mod faults;

mod openings;
mod packing;
mod pictures;
mod properties;
mod queries;
mod repair;
mod repl;
mod saved;
mod settings;
mod tablebases;
mod tables;
#[cfg(target_os = "linux")]
mod terminal;
mod training;
mod transcribe;
mod variants;
mod verify;
mod web;
mod week;
