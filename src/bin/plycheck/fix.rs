//! The flags of `fix`.

use std::io::{self, Write};

use clap::Args;

use crate::console::Console;

#[derive(Args)]
pub struct FixArgs {}

impl FixArgs {
    pub fn run(self, _out: &mut dyn Write, _console: &mut Console) -> io::Result<bool> {
        Err(io::Error::other("`fix` is not available yet"))
    }
}
