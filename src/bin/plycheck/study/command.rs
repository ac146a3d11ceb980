//! Which of the commands runs.

use std::io::Write;

use clap::Subcommand;

use super::{annotate, puzzles, repertoire, review};
use crate::console::Console;
use crate::failure::{Failure, Verdict};

#[derive(Subcommand)]
pub enum StudyCommand {
    /// Review games with an engine, and write its verdicts into the PGN
    Annotate(annotate::AnnotateArgs),
    /// Look across a player's games for where and when they go wrong
    #[command(mut_arg(crate::selecting::flag_id("player"), |player| player.help("Whose games are reviewed; give it again for another of their names [default: the pupil, or the setting `name`]").help_heading(None)))]
    Review(Box<review::ReviewArgs>),
    /// Merge a repertoire, and find its gaps, conflicts and unsound moves
    Repertoire(Box<repertoire::RepertoireArgs>),
    /// Find the mates and combinations in games, and write them as puzzles or a worksheet
    #[command(mut_arg(crate::selecting::flag_id("player"), |player| player.help("Only the chances that this player had").help_heading(None)))]
    Puzzles(puzzles::PuzzlesArgs),
}

impl StudyCommand {
    /// `name` is the user's, if that is set.
    pub fn run(
        self,
        name: Option<&str>,
        out: &mut dyn Write,
        console: &mut Console,
    ) -> Result<Verdict, Failure> {
        match self {
            StudyCommand::Annotate(args) => args.run(out, console),
            StudyCommand::Review(args) => args.run(name, out, console),
            StudyCommand::Repertoire(args) => args.run(name, out, console),
            StudyCommand::Puzzles(args) => args.run(out, console),
        }
    }
}
