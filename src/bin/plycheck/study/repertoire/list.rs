//! `repertoire list`, `add` and `remove`: the list of one's repertoires.

use std::io::Write;
use std::path::PathBuf;

use clap::Subcommand;
use plycheck::Color;
use plycheck_chess::notation::count;
use plycheck_io::shown;
use plycheck_study::repertoire::Repertoires;
use plycheck_study::training::{ProgressStore, RepertoireFile};

use crate::args::Reading;
use crate::console::Console;
use crate::failure::Failure;
use crate::study::{PupilChoice, failure};

#[derive(Subcommand)]
pub enum ListCommand {
    /// Name your repertoires, which a bare `drill` asks
    List {
        #[command(flatten)]
        learner: PupilChoice,
    },
    /// Put files or folders on that list
    Add {
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
        /// Whose repertoire it is [default: what each file's tags, name or lines suggest]
        #[arg(long, value_name = "white|black")]
        side: Option<Color>,
        #[command(flatten)]
        learner: PupilChoice,
    },
    /// Take them off the list; the files and your progress stay
    Remove {
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
        #[command(flatten)]
        learner: PupilChoice,
    },
}

pub fn read(
    file: &RepertoireFile,
    reading: &Reading,
    console: &mut Console,
) -> Result<Repertoires, Failure> {
    Repertoires::read(&reading.batch(vec![file.path.clone()]), file.side, console).map_err(failure)
}

impl ListCommand {
    /// Makes the change, and prints the list as it then stands.
    pub fn run(
        self,
        reading: &Reading,
        out: &mut dyn Write,
        console: &mut Console,
    ) -> Result<(), Failure> {
        let (ListCommand::List { learner }
        | ListCommand::Add { learner, .. }
        | ListCommand::Remove { learner, .. }) = &self;
        let mut store = learner.store()?;
        match self {
            ListCommand::List { .. } => {}
            ListCommand::Add { files, side, .. } => {
                for file in files.into_iter().map(|path| RepertoireFile { path, side }) {
                    read(&file, reading, console)?;
                    if console.had_unreadable() {
                        return Err(Failure::usage(format_args!(
                            "{} is not added",
                            shown(&file.path)
                        )));
                    }
                    store.add_repertoire(&file);
                }
            }
            ListCommand::Remove { files, .. } => {
                for path in files {
                    let unknown = || {
                        Failure::usage(format_args!(
                            "{} is not among your repertoires",
                            shown(&path)
                        ))
                    };
                    store.remove_repertoire(&path).ok_or_else(unknown)?;
                }
            }
        }
        store.take_save_error().map_or(Ok(()), Err)?;
        print(&store, reading, out, console)
    }
}

fn print(
    store: &ProgressStore,
    reading: &Reading,
    out: &mut dyn Write,
    console: &mut Console,
) -> Result<(), Failure> {
    if store.progress().repertoires().is_empty() {
        console.remark("You have no repertoires; `plycheck repertoire add FILE` adds one.");
    }
    for file in store.progress().repertoires() {
        let sides = read(file, reading, console).map(|read| read.sides).unwrap_or_default();
        let sizes = sides
            .iter()
            .map(|it| format!("{} for {}", count(it.positions(), "position"), it.side()));
        let sizes = if sides.is_empty() {
            "no lines can be read".into()
        } else {
            Vec::from_iter(sizes).join(", ")
        };
        writeln!(out, "{}: {sizes}", shown(&file.path))?;
    }
    Ok(())
}
