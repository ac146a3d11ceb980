//! The terminal's front end to a session: a line editor, or a piped script.

mod dialogue;
mod editor;
mod keeper;
mod prompting;
mod script;
mod show;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use clap::{Args, Parser};
use plycheck_query::matching::Range;
use plycheck_session::{
    Command, Consent, LookCommand, PathCommand, Refusal, Reply, Session, Settings, TrainCommand,
};
use plycheck_study::puzzles::PuzzleFilter;

use crate::args::Reading;
use crate::console::Console;
use crate::failure::{Failure, Verdict};
use crate::signals::catch_interrupt;
use crate::study::EngineChoice;
use dialogue::{Dialogue, Flow};
use editor::Editor;

#[derive(Parser)]
pub struct ReplArgs {
    /// A PGN file or a database: the games to open or to start, or the puzzles or the lesson
    path: Option<PathBuf>,
    /// A database from `plycheck index`, or a PGN file, for the explorer
    #[arg(long, value_name = "FILE", env = "PLYCHECK_DB")]
    db: Option<PathBuf>,
    /// The port on this machine for the browser's board [default: any free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    #[command(flatten)]
    engine: EngineChoice,
    #[command(flatten)]
    reading: Reading,
    #[arg(skip)]
    puzzles: PuzzleFilter,
}

#[derive(Args)]
pub struct PuzzleArgs {
    /// Only puzzles with this theme, such as fork, pin or mateIn2
    #[arg(long = "theme", value_name = "NAME", value_delimiter = ',')]
    themes: Vec<String>,
    /// Only puzzles that are rated so, such as 1200..1400 [default: near your level]
    #[arg(long, value_name = "RANGE")]
    rating: Option<Range<u16>>,
    #[command(flatten)]
    repl: ReplArgs,
}

impl PuzzleArgs {
    pub fn run(self, console: &mut Console) -> Result<Verdict, Failure> {
        let puzzles = PuzzleFilter { themes: self.themes, rating: self.rating };
        ReplArgs { puzzles, ..self.repl }.run(Overture::Puzzles, console)
    }
}

/// What a REPL starts with.
#[derive(Clone, Copy, PartialEq)]
pub enum Overture {
    Board,
    Browser,
    Lesson,
    Puzzles,
}

impl Overture {
    fn command(self, path: Option<PathBuf>, puzzles: &PuzzleFilter) -> Option<Command> {
        Some(match (self, path) {
            (Overture::Lesson, None) => Command::Train(TrainCommand::Learn),
            (Overture::Puzzles, None) => Command::Train(TrainCommand::Puzzles(puzzles.clone())),
            (Overture::Lesson, Some(path)) => Command::Path(PathCommand::Learn(path)),
            (Overture::Puzzles, Some(path)) => {
                Command::Path(PathCommand::Puzzles(path, puzzles.clone()))
            }
            (Overture::Board | Overture::Browser, path) => {
                Command::Path(PathCommand::LoadOrBegin(path?))
            }
        })
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Where the history, the recovery files and the progress in training live.
pub fn state_folder() -> Option<PathBuf> {
    let folders = directories::ProjectDirs::from("", "", "plycheck")?;
    Some(folders.state_dir().unwrap_or(folders.data_local_dir()).to_owned())
}

impl ReplArgs {
    /// Runs until the input ends or the user quits.
    pub fn run(self, overture: Overture, console: &mut Console) -> Result<Verdict, Failure> {
        let editor = io::stdin().is_terminal().then(Editor::new).transpose()?;
        let interrupt = match editor {
            Some(_) => catch_interrupt(),
            None => Arc::default(),
        };
        let mut session = Session::new(Settings {
            options: self.reading.options(),
            engine: self.engine.setup(),
            painter: Some(plycheck_web::paint),
            state: state_folder(),
            interrupt,
        });
        let mut start = |command| session.run(command, Consent::Unasked).map_err(fatal);
        self.db.map(|db| start(Command::Path(PathCommand::Database(db)))).transpose()?;
        let greets =
            editor.is_some() && overture.command(self.path.clone(), &self.puzzles).is_none();
        let first = match overture.command(self.path, &self.puzzles) {
            Some(command) => start(command)?,
            None if greets => start(Command::Look(LookCommand::Board))?,
            None => Reply::default(),
        };

        let mut dialogue = Dialogue::new(session, console, editor, self.port.unwrap_or(0));
        if !dialogue.offer_recovery(matches!(overture, Overture::Board | Overture::Browser))? {
            dialogue.show(&first)?;
            if greets {
                dialogue.greet()?;
            }
        }
        if overture == Overture::Browser {
            dialogue.serve()?;
        }
        if dialogue.editor.is_some() {
            return dialogue.converse().map(|()| Verdict::Passed);
        }
        // Started in the background, it has no input, and serves until it is killed.
        while dialogue.follow_script()? != Flow::Quit && overture == Overture::Browser {
            std::thread::park();
        }
        Ok(Verdict::passed_if(!dialogue.refused_any))
    }
}

fn fatal(refusal: Refusal) -> Failure {
    Failure::usage(show::cause(&refusal).replace('\n', "; "))
}
