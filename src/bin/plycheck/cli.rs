//! The commands.

use std::path::PathBuf;

use clap::{ColorChoice, Parser, Subcommand};
use plycheck::Code;

use crate::args::code;
use crate::event::EventArgs;
use crate::export::ExportArgs;
use crate::fix::FixArgs;
use crate::openings::OpeningCommand;
use crate::repl::ReplCommand;
use crate::replay::ReplayArgs;
use crate::stats::StatsArgs;
use crate::study::StudyCommand;
use crate::transcribe::TranscribeArgs;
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
    /// Turn scoresheets into legal games, and say which moves to check
    Transcribe(TranscribeArgs),
    /// Standings, crosstable and faults of a whole tournament
    #[command(alias = "standings")]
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
