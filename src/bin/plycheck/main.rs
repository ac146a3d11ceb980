//! The `plycheck` program: arguments in, text and an exit status out.

mod args;
mod cli;
mod console;
mod event;
mod explain;
mod export;
mod failure;
mod fix;
mod help;
mod manual;
mod numbered_rows;
mod openings;
mod output;
mod repl;
mod replay;
mod selecting;
mod settings;
mod signals;
mod stats;
mod study;
mod terminal;
mod transcribe;
mod verify;
mod watch;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{ColorChoice, CommandFactory, FromArgMatches};

use cli::{Cli, Job};
use console::Console;
use failure::{Failure, Verdict};
use settings::Settings;

fn main() -> ExitCode {
    let settings = match Settings::load() {
        Ok(settings) => settings,
        Err(failure) => {
            // Help and the version need no settings.
            if let Err(asked) = help::grouped(Cli::command()).try_get_matches()
                && !asked.use_stderr()
            {
                asked.exit()
            }
            return exit_status(Err(failure), Console::new(ColorChoice::Auto, false));
        }
    };
    // Laying out the help takes longer than checking a game, so it waits until it may be shown.
    let program = || settings.apply(Cli::command());
    let with_help = |_| help::grouped(program()).get_matches();
    let matches = program().try_get_matches().unwrap_or_else(with_help);
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    signals::tidy_on_signals();
    let mut console = Console::new(cli.color, cli.ascii);
    let outcome = run(cli, &settings, &mut console);
    if let (Err(Failure::NoPath), Some(name)) = (&outcome, matches.subcommand_name()) {
        let mut program = program();
        program.build();
        let usage = program.find_subcommand_mut(name).map(clap::Command::render_usage);
        console.remark(&usage.unwrap_or_default().to_string());
    }
    exit_status(outcome, console)
}

fn exit_status(outcome: Result<Verdict, Failure>, mut console: Console) -> ExitCode {
    console.finish();
    match outcome {
        _ if console.pipe_is_closed() => ExitCode::SUCCESS,
        Err(Failure::ClosedPipe) => ExitCode::SUCCESS,
        Ok(_) | Err(Failure::NoInput(_)) if console.had_unreadable() => ExitCode::from(2),
        Err(Failure::NoInput(message) | Failure::Stopped(message)) => {
            console.error(&message);
            ExitCode::from(2)
        }
        Err(Failure::NoPath) => {
            console.error("name a PGN file or a folder, or pipe games in");
            ExitCode::from(2)
        }
        Ok(Verdict::Failed) => ExitCode::from(1),
        Ok(Verdict::Passed) => ExitCode::SUCCESS,
    }
}

fn run(cli: Cli, settings: &Settings, console: &mut Console) -> Result<Verdict, Failure> {
    let out = &mut console.stdout();
    if cli.db.is_some() && cli.job.is_some() {
        return Err(Failure::usage(
            "--db goes after the command, as in `plycheck explore --db FILE`",
        ));
    }
    let job = match cli.job {
        Some(job) => job,
        None => {
            let db = cli.db.into_iter().flat_map(|db| ["--db".into(), db]);
            let words = ["plycheck".into(), "repl".into()].into_iter().chain(db);
            Job::from_arg_matches(&settings.apply(Cli::command()).try_get_matches_from(words)?)?
        }
    };
    let verdict = match job {
        Job::Repl(command) => command.run(Cli::command, settings, out, console)?,
        Job::Study(command) => command.run(settings.name(), out, console)?,
        Job::Verify(args) => args.run(out, console)?,
        Job::Replay(args) => args.run(out, console)?,
        Job::Export(args) => args.run(out, console)?,
        Job::Opening(command) => command.run(out, console)?,
        Job::Stats(args) => args.run(out, console)?,
        Job::Fix(args) => args.run(out, console)?,
        Job::Transcribe(args) => args.run(out, console)?,
        Job::Event(args) => args.run(out, console)?,
        Job::Watch(args) => args.run(out, console)?,
        Job::Explain { code } => print(out, explain::explain(code, console.theme).as_bytes())?,
        Job::Settings => print(out, settings.describe(console.theme).as_bytes())?,
        Job::Completions { shell } => print(out, &manual::completions(shell))?,
        Job::Man { folder } => manual::write_pages(folder.as_deref(), out)?,
    };
    out.flush()?;
    Ok(verdict)
}

fn print(out: &mut dyn Write, text: &[u8]) -> io::Result<Verdict> {
    out.write_all(text).map(|()| Verdict::Passed)
}
