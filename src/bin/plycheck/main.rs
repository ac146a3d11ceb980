//! The `plycheck` program: arguments in, text and an exit status out.

mod args;
mod console;
mod editor;
mod export;
mod fix;
mod repl;
mod verify;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use plycheck::internal::printable;

use args::{Cli, Command};
use console::Console;

fn main() -> ExitCode {
    let cli = Cli::parse();
    let mut console = Console::new(cli.color, cli.ascii);
    let outcome = run(cli, &mut console);
    console.finish();
    match outcome {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            console.error(&printable(&error.to_string()));
            ExitCode::from(2)
        }
        Ok(_) if console.had_unreadable() => ExitCode::from(2),
        Ok(passed) => ExitCode::from(u8::from(!passed)),
    }
}

/// Runs the command, and says whether it found nothing wrong.
fn run(cli: Cli, console: &mut Console) -> io::Result<bool> {
    let mut out = console.stdout();
    let passed = match cli.command.unwrap_or_else(|| Command::Repl(repl::ReplArgs::default())) {
        Command::Repl(args) => args.run(None, console)?,
        Command::Verify(args) => args.run(&mut out, console)?,
        Command::Replay(args) => args.run(&mut out, console)?,
        Command::Export(args) => args.run(&mut out, console)?,
        Command::Fix(args) => args.run(&mut out, console)?,
        Command::Explain { code } => {
            write!(out, "{}", plycheck::internal::explain(code, console.theme))?;
            true
        }
        Command::Completions { shell } => {
            // clap_complete panics on a closed pipe, so it writes to memory.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "plycheck", &mut script);
            out.write_all(&script)?;
            true
        }
    };
    out.flush()?;
    Ok(passed)
}
