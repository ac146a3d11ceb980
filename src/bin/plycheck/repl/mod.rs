//! The terminal's front end to a session: a line editor, or a piped script.

mod editor;
mod prompting;
mod runner;
mod script;
mod show;
mod subcommand;

use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use clap::{Args, Subcommand};
use plycheck_chess::Color;
use plycheck_pgn::check::OptionSpelling;
use plycheck_query::matching::Range;
use plycheck_session::{
    Command, CommandError, Consent, EngineCommand, LookCommand, PathCommand, PupilCommand,
    RepertoireCommand, RepertoireTask, Reply, Session, Settings, Surface, TrainCommand,
};
use plycheck_study::LESSON;
use plycheck_study::engine::Level;
use plycheck_study::puzzles::PuzzleFilter;

use crate::args::Reading;
use crate::console::Console;
use crate::failure::{Failure, Verdict};
use crate::settings::{Settings as UserSettings, state_folder};
use crate::signals::catch_interrupt;
use crate::study::{EngineChoice, PupilChoice, pupil_name};
use editor::Editor;
use runner::{Flow, Repl};

/// The commands that open the REPL. Each starts it as the REPL's command of that name would.
#[derive(Subcommand)]
pub enum ReplCommand {
    /// Play, take back, annotate, explore and save; also plain `plycheck`
    Repl {
        /// A PGN file, which need not exist yet, a folder or a database
        path: Option<PathBuf>,
        #[command(flatten)]
        args: ReplArgs,
    },
    /// Play and explore on a board in the browser
    Web {
        /// A PGN file, which need not exist yet, a folder or a database
        path: Option<PathBuf>,
        #[command(flatten)]
        args: ReplArgs,
    },
    /// Play against the computer
    Play {
        /// From 1 to 8, or easy, medium or hard
        level: Level,
        /// Your colour [default: white]
        #[arg(long, value_name = "white|black")]
        side: Option<Color>,
        #[command(flatten)]
        args: ReplArgs,
    },
    /// Learn the rules in ten minutes, or follow a lesson file
    Learn {
        /// A lesson in PGN [default: the built-in one]
        path: Option<PathBuf>,
        /// Print the built-in lesson as PGN, to copy and change
        #[arg(long)]
        print: bool,
        /// Go on with the built-in lesson at the step where it was left
        #[arg(long, conflicts_with = "path")]
        resume: bool,
        #[command(flatten)]
        args: ReplArgs,
    },
    /// Solve puzzles: the built-in ones, those of a PGN file, or Lichess's CSV
    Solve {
        /// A PGN file, or Lichess's puzzle CSV [default: the built-in puzzles]
        path: Option<PathBuf>,
        /// Only puzzles with this theme, such as fork, pin or mateIn2
        #[arg(long = "theme", value_name = "NAME", value_delimiter = ',')]
        themes: Vec<String>,
        /// Only puzzles that are rated so, such as 1200..1400 [default: near your level]
        #[arg(long, value_name = "RANGE")]
        rating: Option<Range<u16>>,
        #[command(flatten)]
        args: ReplArgs,
    },
    /// Put a numbered row of the last report on a board
    Open {
        /// Its number in `review`, `prepare` or `repertoire`
        row: NonZeroUsize,
        #[command(flatten)]
        args: ReplArgs,
    },
    /// Show where each pupil goes wrong, or train as one of them
    Pupil {
        /// The pupil, who may be new [default: list them all]
        #[arg(value_parser = pupil_name)]
        name: Option<String>,
        #[command(flatten)]
        args: ReplArgs,
    },
    /// Rehearse what is due: repertoires, your own mistakes and missed puzzles
    Drill {
        /// Only this repertoire, a PGN file or a folder
        path: Option<PathBuf>,
        /// Short for --side; it needs no path before it
        #[arg(value_name = "white|black", conflicts_with = "side")]
        bare_side: Option<Color>,
        /// Whose repertoire it is [default: what its tags, names or lines suggest]
        #[arg(long, value_name = "white|black")]
        side: Option<Color>,
        #[command(flatten)]
        args: ReplArgs,
    },
}

#[derive(Args)]
pub struct ReplArgs {
    /// A database from `plycheck index`, or a PGN file, for the explorer
    #[arg(long, value_name = "FILE")]
    db: Option<PathBuf>,
    /// A Polyglot opening book, from which the computer plays
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// A folder of Syzygy tablebases, by which the computer plays endings perfectly
    #[arg(long, value_name = "DIR")]
    syzygy: Option<PathBuf>,
    /// The port on this machine for the browser's board [default: any free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    #[command(flatten)]
    learner: PupilChoice,
    #[command(flatten)]
    engine: EngineChoice,
    #[command(flatten)]
    reading: Reading,
}

impl ReplCommand {
    /// Runs until the input ends or the user quits. `program` describes the program's commands.
    pub fn run(
        self,
        program: fn() -> clap::Command,
        user: &UserSettings,
        out: &mut dyn Write,
        console: &mut Console,
    ) -> Result<Verdict, Failure> {
        use Command::{Engine, Path, Train};
        let serves = matches!(self, ReplCommand::Web { .. });
        let (args, first) = match self {
            ReplCommand::Repl { path, args } | ReplCommand::Web { path, args } => {
                (args, path.map(|path| Path(PathCommand::LoadOrBegin(path))))
            }
            ReplCommand::Play { level, side, args } => {
                (args, Some(Engine(EngineCommand::Play(level, side))))
            }
            ReplCommand::Learn { print: true, .. } => {
                return Ok(out.write_all(LESSON.as_bytes()).map(|()| Verdict::Passed)?);
            }
            ReplCommand::Learn { resume: true, args, .. } => {
                (args, Some(Train(TrainCommand::ResumeLesson)))
            }
            ReplCommand::Learn { path, args, .. } => {
                let named = path.map(|path| Path(PathCommand::Learn(path)));
                (args, named.or(Some(Train(TrainCommand::Learn))))
            }
            ReplCommand::Solve { path, themes, rating, args } => {
                let filter = PuzzleFilter { themes, rating };
                let named = path.map(|path| Path(PathCommand::Puzzles(path, filter.clone())));
                (args, named.or(Some(Train(TrainCommand::Puzzles(filter)))))
            }
            ReplCommand::Open { row, args } => (args, Some(Train(TrainCommand::OpenRow(row)))),
            ReplCommand::Pupil { name, args } => {
                let command =
                    name.map_or(PupilCommand::List, |name| PupilCommand::Choose(Some(name)));
                (args, Some(Train(TrainCommand::Pupil(command))))
            }
            ReplCommand::Drill { mut path, bare_side, side, args } => {
                let only_side = path
                    .as_ref()
                    .filter(|it| !it.exists())
                    .and_then(|it| it.to_str()?.parse().ok());
                path.take_if(|_| only_side.is_some());
                let side = side.or(bare_side).or(only_side);
                let drill = RepertoireCommand { task: RepertoireTask::Drill, side };
                let named = path.map(|path| Path(PathCommand::Repertoire(path, drill)));
                (args, named.or(Some(Train(TrainCommand::Repertoire(drill)))))
            }
        };
        args.run(first, serves, program, user, console)
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl ReplArgs {
    fn run(
        mut self,
        first: Option<Command>,
        serves: bool,
        program: fn() -> clap::Command,
        user: &UserSettings,
        console: &mut Console,
    ) -> Result<Verdict, Failure> {
        let is_language_only_typed = self.reading.language.is_none();
        self.reading.language = self.reading.language.or(user.language());
        let editor = io::stdin().is_terminal().then(Editor::new).transpose()?;
        let interrupt = match editor {
            Some(_) => catch_interrupt(),
            None => Arc::default(),
        };
        let mut session = Session::new(Settings {
            options: OptionSpelling::Command.of(self.reading.options()),
            engine: self.engine.setup(),
            threads: self.reading.batch(Vec::new()).threads,
            painter: Some(plycheck_web::paint),
            state: state_folder(),
            name: user.name().map(str::to_owned),
            pupil: self.learner.pupil,
            is_language_only_typed,
            interrupt,
        });
        let new_pupil = session.announce_new_pupil();
        let surface = if serves { Surface::Page } else { Surface::Terminal };
        let mut start = |command| session.run_on(surface, command, Consent::Unasked).map_err(fatal);
        let sources = [
            self.db.map(PathCommand::Database),
            self.book.map(PathCommand::Book),
            self.syzygy.map(PathCommand::Tablebases),
        ];
        sources
            .into_iter()
            .flatten()
            .try_for_each(|source| start(Command::Path(source)).map(drop))?;
        let greets = editor.is_some() && first.is_none();
        let first = match first {
            Some(command) => start(command)?,
            None if greets => start(Command::Look(LookCommand::Board))?,
            None => Reply::default(),
        };

        let is_training = session.exercise().is_some();
        let mut repl = Repl::new(session, console, editor, self.port.unwrap_or(0), program);
        if serves || repl.editor.is_some() {
            repl.start_recovery();
        }
        // The browser puts the question itself, since its user may never look at the terminal.
        let is_restored = !serves && !is_training && repl.offer_recovery()?;
        if !serves {
            locked(&repl.session).release_recoverable_games();
        }
        if !is_restored {
            repl.show(&new_pupil.then(first))?;
            if greets {
                repl.greet()?;
            }
        }
        if serves {
            repl.serve()?;
        }
        if repl.editor.is_some() {
            return repl.run_interactively().map(|()| Verdict::Passed);
        }
        // Started in the background, it has no input, and serves until it is killed.
        while repl.follow_script()? != Flow::Quit && serves {
            std::thread::park();
        }
        Ok(Verdict::passed_if(!repl.refused_any))
    }
}

fn fatal(refusal: CommandError) -> Failure {
    Failure::usage(show::cause(&refusal).replace('\n', "; "))
}
