//! Man pages and shell completions, made from the flags.

use std::io::Write;
use std::path::Path;

use clap::CommandFactory;

use crate::cli::Cli;
use crate::failure::{Failure, Verdict};

/// clap_complete panics on a closed pipe, so it writes to memory.
pub fn completions(shell: clap_complete::Shell) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "plycheck", &mut script);
    script
}

/// A page on each command in `folder`, or else the main page on `out`.
pub fn write_pages(folder: Option<&Path>, out: &mut dyn Write) -> Result<Verdict, Failure> {
    match folder {
        None => clap_mangen::Man::new(Cli::command()).render(out)?,
        Some(folder) => std::fs::create_dir_all(folder)
            .and_then(|()| clap_mangen::generate_to(Cli::command(), folder))
            .map_err(|error| {
                Failure::usage(format!("cannot write to {}: {error}", plycheck_io::shown(folder)))
            })?,
    }
    Ok(Verdict::Passed)
}
