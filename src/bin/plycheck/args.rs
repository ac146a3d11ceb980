//! The commands, and the flags that several of them share.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ColorChoice, CommandFactory, Parser, Subcommand};
use plycheck::{Code, Encoding, Language, Options};
use plycheck_io::{Batch, Shard};

use crate::event::EventArgs;
use crate::export::ExportArgs;
use crate::failure::Failure;
use crate::fix::FixArgs;
use crate::openings::OpeningCommand;
use crate::repl::ReplCommand;
use crate::replay::ReplayArgs;
use crate::stats::StatsArgs;
use crate::study::StudyCommand;
use crate::verify::VerifyArgs;
use crate::watch::WatchArgs;

/// Verify, repair, record and analyse chess games in PGN.
#[derive(Parser)]
#[command(version, max_term_width = 100)]
#[command(
    after_help = "`plycheck COMMAND --help` describes a command.\n\nExit status: 0 if all is well, 1 for an error in a game, 2 for wrong usage or a file that cannot be read or written."
)]
pub struct Cli {
    #[command(subcommand)]
    pub job: Option<Job>,
    /// With no command: a database, or a PGN file, for the REPL's explorer
    #[arg(long, value_name = "FILE")]
    pub db: Option<PathBuf>,
    /// When to use colour; `auto` respects NO_COLOR
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        help_heading = "Display"
    )]
    pub color: ColorChoice,
    /// Draw boards and charts in ASCII
    #[arg(long, global = true, help_heading = "Display")]
    pub ascii: bool,
}

#[derive(Subcommand)]
pub enum Job {
    /// Check every game and report what is wrong
    Verify(VerifyArgs),
    /// Show a game move by move, with boards and findings
    Replay(ReplayArgs),
    #[command(flatten)]
    Repl(ReplCommand),
    /// Select, clean, deduplicate and convert games
    Export(Box<ExportArgs>),
    /// Count games: results, players, years, ratings, lengths and openings
    Stats(Box<StatsArgs>),
    /// Repair broken games, and copy the others as they are
    Fix(FixArgs),
    /// Standings, crosstable and faults of a whole tournament
    Event(EventArgs),
    /// Follow a round in progress, and raise an alert where an arbiter is needed
    Watch(WatchArgs),
    #[command(flatten)]
    Opening(OpeningCommand),
    #[command(flatten)]
    Study(StudyCommand),
    /// Describe a finding's code, with an example
    Explain {
        /// A code such as illegal-move; with none, all are listed
        #[arg(value_parser = code(), hide_possible_values = true, ignore_case = true)]
        code: Option<Code>,
    },
    /// Show the settings that are in force, and where each comes from
    Settings,
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Write the man pages
    Man {
        /// A folder for a page on each command [default: the main page, on standard output]
        folder: Option<PathBuf>,
    },
}

pub fn code() -> impl TypedValueParser<Value = Code> {
    PossibleValuesParser::new(Code::ALL.iter().map(|code| code.name()))
        .try_map(|name| name.parse::<Code>())
}

pub fn game_number(text: &str) -> Result<u64, &'static str> {
    text.parse().ok().filter(|&number| number > 0).ok_or("games are numbered from 1")
}

pub fn thread_count(text: &str) -> Result<u16, &'static str> {
    text.parse()
        .ok()
        .filter(|count| (1..=1024).contains(count))
        .ok_or("give a number from 1 to 1024")
}

/// How PGN is read.
#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub struct Reading {
    /// The language of the piece letters: en, de, fr, es, it, nl, pt, ru, pl or cs
    #[arg(long, value_name = "CODE", default_value = "en")]
    language: Language,
    /// The input's encoding, such as windows-1251, where it is not UTF-8 [default: guessed]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
    /// How many threads work [default: one a core]
    #[arg(long, value_name = "N", value_parser = thread_count)]
    threads: Option<u16>,
    /// How many bytes a thread takes at a time, which changes no result
    #[arg(long, value_name = "N", hide = true)]
    chunk_bytes: Option<usize>,
}

impl Reading {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        (options.language, options.encoding) = (self.language, self.encoding);
        options
    }

    pub fn batch(&self, paths: Vec<PathBuf>) -> Batch {
        let batch = plycheck_database::batch(paths, self.options());
        let threads = self.threads.map_or(batch.threads, usize::from);
        Batch { threads, chunk_bytes: self.chunk_bytes.unwrap_or(batch.chunk_bytes), ..batch }
    }

    /// With no path, standard input is read, unless someone would have to type into it.
    pub fn batch_or_stdin(&self, paths: Vec<PathBuf>, command: &str) -> Result<Batch, Failure> {
        if paths.is_empty() && io::stdin().is_terminal() {
            let mut cli = Cli::command();
            cli.build();
            let usage = cli
                .find_subcommand_mut(command)
                .map(clap::Command::render_usage)
                .unwrap_or_default();
            let _ = io::Write::write_all(&mut io::stderr(), format!("{usage}\n").as_bytes());
            return Err(Failure::usage("name a PGN file or a folder, or pipe games in"));
        }
        Ok(self.batch(if paths.is_empty() { vec!["-".into()] } else { paths }))
    }
}

#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub struct Sharing {
    /// Work on only the Kth of N shares of the games, to spread a job over machines
    #[arg(long, value_name = "K/N")]
    pub shard: Option<Shard>,
}

/// How PGN is read by a command whose work can be shared out.
#[derive(Args)]
pub struct BulkReading {
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    sharing: Sharing,
}

impl BulkReading {
    pub fn options(&self) -> Options {
        self.reading.options()
    }

    pub fn batch(&self, paths: Vec<PathBuf>) -> Batch {
        Batch { shard: self.sharing.shard, ..self.reading.batch(paths) }
    }

    pub fn batch_or_stdin(&self, paths: Vec<PathBuf>, command: &str) -> Result<Batch, Failure> {
        Ok(self.batch(self.reading.batch_or_stdin(paths, command)?.paths))
    }
}
