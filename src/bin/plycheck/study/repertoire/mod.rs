//! `repertoire`.

mod json;
mod list;
mod report;
mod text;

use std::io::Write;
use std::path::PathBuf;
use std::time::SystemTime;

use clap::Args;
use plycheck::Color;
use plycheck_book::Book;
use plycheck_chess::notation::count;
use plycheck_io::{Batch, OutputSet};
use plycheck_pgn::grammar::printable;
use plycheck_query::matching::Player;
use plycheck_study::StudyError;
use plycheck_study::repertoire::{Departures, Repertoire, Repertoires, write_book};

use super::{NO_PLAYER, PupilChoice, Searching, failure, write_to};
use crate::args::AnswerFormat;
use crate::console::Console;
use crate::failure::{Failure, Verdict};
use crate::numbered_rows::NumberedRows;
use crate::openings::{GameSource, write_line};
use report::RepertoireReport;

#[derive(Args)]
#[command(args_conflicts_with_subcommands = true, disable_help_subcommand = true)]
pub struct RepertoireArgs {
    #[command(subcommand)]
    list: Option<list::ListCommand>,
    /// PGN files or folders whose games and variations are the repertoire [default: all of yours]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Whose repertoire it is [default: what each file's tags, name or lines suggest]
    #[arg(long, value_name = "white|black")]
    side: Option<Color>,
    /// Write all lines as one tree, in place of the report
    #[arg(long, conflicts_with_all = ["games", "check", "format"])]
    merge: bool,
    /// The file for --merge, which is a Polyglot book if it ends in .bin [default: standard output]
    #[arg(long, short, value_name = "FILE", requires = "merge")]
    output: Option<PathBuf>,
    /// Have the engine look for unsound moves
    #[arg(long)]
    check: bool,
    /// One's own games, to see where they left the repertoire
    #[arg(long, value_name = "PATH")]
    games: Vec<PathBuf>,
    /// One's name in those games [default: the pupil, or the setting `name`]
    #[arg(long, value_name = "NAME", requires = "games")]
    player: Option<Player>,
    /// How many rows of each list are shown
    #[arg(long, value_name = "N", default_value = "15")]
    rows: usize,
    /// How the answer is printed
    #[arg(long, default_value = "human")]
    format: AnswerFormat,
    #[command(flatten)]
    learner: PupilChoice,
    #[command(flatten)]
    source: GameSource,
    #[command(flatten)]
    searching: Searching,
}

impl RepertoireArgs {
    pub fn run(
        mut self,
        name: Option<&str>,
        out: &mut dyn Write,
        console: &mut Console,
    ) -> Result<Verdict, Failure> {
        if let Some(command) = self.list {
            return command.run(&self.source.reading, out, console).map(|()| Verdict::Passed);
        }
        if !self.games.is_empty() && self.player.is_none() {
            let name = self.learner.pupil.as_deref().or(name).and_then(|name| name.parse().ok());
            self.player = Some(name.ok_or_else(|| Failure::usage(NO_PLAYER))?);
        }
        let Repertoires { sides, left_out } = self.read(console)?;
        if console.had_error_finding() {
            console.remark("A line with an error counts only up to it.");
        }
        if let Some(side) = self.side.filter(|_| left_out > 0) {
            console.remark(&format!("Left out {} for {}.", count(left_out, "game"), !side));
        }
        if self.merge {
            self.write_merged(&sides, out, console)?;
        } else {
            let (reports, mut numbered) = (self.examine(sides, console)?, NumberedRows::default());
            console.finish();
            for (index, report) in reports.iter().enumerate() {
                match self.format {
                    AnswerFormat::Human => write!(
                        out,
                        "{}{}",
                        "\n".repeat(index),
                        report.text(self.rows, &mut numbered, console.theme)
                    )?,
                    AnswerFormat::Json => write_line(out, report)?,
                }
            }
            out.flush()?;
            if matches!(self.format, AnswerFormat::Human) {
                numbered.offer(console);
            }
        }
        Ok(Verdict::passed_if(!console.had_error_finding()))
    }

    /// The files that are named, or else all on the learner's list, which then count as named.
    fn read(&mut self, console: &mut Console) -> Result<Repertoires, Failure> {
        if !self.files.is_empty() {
            let batch = self.source.reading.batch(self.files.clone());
            return Repertoires::read(&batch, self.side, console).map_err(failure);
        }
        let mut all = Repertoires::default();
        for file in self.learner.store()?.progress().repertoires() {
            self.files.push(file.path.clone());
            match list::read(file, &self.source.reading, console) {
                Err(Failure::NoInput(_)) => {}
                read => all.join(read?),
            }
        }
        all.sides.retain(|repertoire| self.side.is_none_or(|side| repertoire.side() == side));
        if all.sides.is_empty() {
            return Err(Failure::usage(
                "name a repertoire's file; `plycheck repertoire add FILE` remembers one",
            ));
        }
        Ok(all)
    }

    fn write_merged(
        &self,
        sides: &[Repertoire],
        out: &mut dyn Write,
        console: &mut Console,
    ) -> Result<(), Failure> {
        if console.had_unreadable() {
            return Err(Failure::usage(
                "nothing is written, since a part of the repertoire is missing",
            ));
        }
        let batch = Batch::new(self.files.clone(), Default::default());
        if let Some(path) = self.output.as_deref().filter(|path| Book::is_named(path)) {
            let files = OutputSet::new(&batch);
            let mut output = files.create(path)?;
            let moves = count(write_book(sides, &mut output)?, "move");
            files.commit_with(output)?;
            console.remark(&format!("The book has {moves}."));
            return Ok(());
        }
        write_to(self.output.as_deref(), &batch, out, |out| {
            Ok(sides
                .iter()
                .flat_map(Repertoire::merged)
                .try_for_each(|game| writeln!(out, "{game}"))?)
        })?;
        for repertoire in sides {
            let positions = count(repertoire.positions(), "position");
            let conflicts = count(repertoire.conflicts().count(), "conflict");
            console.remark(&format!(
                "Merged {positions} for {}, with {conflicts}.",
                repertoire.side()
            ));
        }
        Ok(())
    }

    fn examine(
        &self,
        sides: Vec<Repertoire>,
        console: &mut Console,
    ) -> Result<Vec<RepertoireReport>, Failure> {
        let games = self.source.reading.batch(self.games.clone());
        let mut explorer = self.source.explorer(&self.source.batch(&[]), console)?;
        let follow = |player| Departures::of(&sides, &games, player, console);
        let followed = self.player.as_ref().map(follow).transpose().map_err(failure)?;
        if let Some(Departures { elsewhere: games @ 1.., .. }) = followed {
            console.remark(&format!(
                "Passed over {} from another start position.",
                count(games, "game")
            ));
        }
        let mut departures = followed.into_iter().flat_map(|it| it.by_repertoire);
        // Naming a depth asks for the engine as plainly as --check does.
        let is_checked = self.check || self.searching.limit().is_some();
        let start_engine = || self.searching.pool(games.threads, crate::signals::catch_interrupt());
        let pool = is_checked.then(start_engine).transpose().map_err(failure)?;
        let store = self.learner.store();
        let store = store.inspect_err(|error| console.remark(&printable(&error.to_string()))).ok();
        let report = |repertoire: Repertoire| {
            let (own, now) = (std::slice::from_ref(&repertoire), SystemTime::now());
            let unsound = pool.as_ref().map(|pool| {
                repertoire.unsound_moves(pool, console).map(|moves| (pool.description(), moves))
            });
            Ok(RepertoireReport {
                workload: store.as_ref().map(|store| store.progress().workload(own, now)),
                coverage: explorer
                    .has_games()
                    .then(|| repertoire.coverage(&mut explorer))
                    .transpose()?,
                departures: departures.next(),
                unsound: unsound.transpose()?,
                repertoire,
            })
        };
        sides.into_iter().map(report).collect::<Result<_, StudyError>>().map_err(failure)
    }
}
