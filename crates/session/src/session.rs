//! The parts of a session, put together.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use plycheck_chess::{Color, Position};
use plycheck_database::explorer::Continuation;
use plycheck_export::Painter;
use plycheck_pgn::check::Options;
use plycheck_pgn::game::{Game, NodeId, TreeReport};
use plycheck_pgn::replay::DrawClaim;
use plycheck_study::engine::{EngineLines, EngineSetup, Level};

use crate::activity::Activity;
use crate::analysing::{Analysing, AnalysisListener};
use crate::command::{Completer, Consent};
use crate::exploring::Exploring;
use crate::reply::{Exercise, Question, Refusal, Reply, Standing};
use crate::sheet::Scoresheet;
use crate::shelf::{Collection, GameShelf};

/// How a session reads and analyses.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Language and encoding, for files and for typed moves.
    pub options: Options,
    /// The engine to analyse with.
    pub engine: EngineSetup,
    /// What draws a game that is exported as a picture or a page.
    pub painter: Option<Painter>,
    /// The folder in which things are kept from one run to the next.
    pub state: Option<PathBuf>,
    /// Set by the front end to stop a long command.
    pub interrupt: Arc<AtomicBool>,
}

/// A game, a place in it, and all that has been opened beside it.
pub struct Session {
    pub(crate) settings: Settings,
    pub(crate) sheet: Scoresheet,
    pub(crate) shelf: GameShelf,
    pub(crate) exploring: Exploring,
    pub(crate) analysing: Analysing,
    pub(crate) activity: Option<Activity>,
    /// The repertoire that was last used, and its side.
    pub(crate) repertoire: Option<(PathBuf, Option<Color>)>,
    pub(crate) random: fastrand::Rng,
    /// The user's answer, for the command that is running.
    pub(crate) consent: Consent,
    pub(crate) revision: u64,
}

impl Session {
    /// A new game from the standard position.
    pub fn new(settings: Settings) -> Session {
        Session {
            settings,
            sheet: Scoresheet::new(Game::default(), Color::White),
            shelf: GameShelf::default(),
            exploring: Exploring::default(),
            analysing: Analysing::default(),
            activity: None,
            repertoire: None,
            random: fastrand::Rng::new(),
            consent: Consent::Unasked,
            revision: 0,
        }
    }

    /// Grows with every command that is not refused, so a front end can tell when to redraw.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// How files and typed moves are read.
    pub fn options(&self) -> Options {
        self.settings.options
    }

    /// The game on the board.
    pub fn game(&self) -> &Game {
        &self.sheet.game
    }

    /// The place in the game that the board shows.
    pub fn cursor(&self) -> NodeId {
        self.sheet.cursor
    }

    /// The position at the cursor.
    pub fn position(&self) -> &Position {
        self.sheet.position()
    }

    /// The side at the bottom of the board.
    pub fn side(&self) -> Color {
        self.sheet.side
    }

    /// Who has offered a draw that is still open.
    pub fn offer(&self) -> Option<Color> {
        self.sheet.offer
    }

    /// Whether no further move is due at the cursor.
    pub fn is_over(&self) -> bool {
        self.sheet.is_over()
    }

    /// Whether the game differs from what was last loaded or saved.
    pub fn is_unsaved(&self) -> bool {
        self.sheet.is_unsaved()
    }

    /// How the game stands at the cursor.
    pub fn standing(&self) -> Standing {
        self.sheet.standing()
    }

    /// The claims open to the player to move, each with the move to declare if it needs one.
    pub fn claims(&self) -> Vec<DrawClaim> {
        self.sheet.claims()
    }

    /// The game's findings, each at its move and with its repairs.
    pub fn checkup(&self) -> TreeReport {
        self.sheet.game.check()
    }

    /// The file that [`GamesCommand::Save`](crate::GamesCommand::Save) would write to.
    pub fn file(&self) -> Option<&Path> {
        self.shelf.usual_target(&self.sheet)
    }

    /// The file or database whose games are listed and opened.
    pub fn collection(&self) -> Option<&Path> {
        self.shelf.open.as_ref().map(Collection::path)
    }

    /// How that is read.
    pub fn collection_options(&self) -> Option<Options> {
        self.shelf.open.as_ref().map(Collection::options)
    }

    /// The engine that has been named, if any.
    pub fn engine_program(&self) -> Option<&Path> {
        self.settings.engine.program.as_deref()
    }

    /// Whether the explorer has games, and not only the named lines.
    pub fn has_database(&self) -> bool {
        self.exploring.explorer.has_games()
    }

    /// The task that is waiting for a move, in a lesson, puzzles or a drill.
    pub fn exercise(&self) -> Option<Exercise> {
        self.activity.as_ref()?.exercise()
    }

    /// The computer's level and colour, if it is playing.
    pub fn opponent(&self) -> Option<(Level, Color)> {
        match self.activity {
            Some(Activity::Playing(level, side)) => Some((level, side)),
            _ => None,
        }
    }

    /// Whether the engine follows the board.
    pub fn engine_follows(&self) -> bool {
        self.analysing.is_following()
    }

    /// What the engine has found so far in the position at the cursor. It never waits.
    pub fn live_lines(&self) -> Option<EngineLines> {
        self.analysing.known(self.position()).filter(|_| self.exercise().is_none())
    }

    /// Has `listener` told each result of the engine that follows the board.
    pub fn listen_to_engine(&self, listener: AnalysisListener) {
        self.analysing.listen(listener);
    }

    /// For a front end with no listener, such as a script: waits for that engine's first result,
    /// if the board has changed since the last call.
    pub fn wait_for_engine(&self) -> Reply {
        self.analysing.wait(&self.settings.interrupt)
    }

    /// The explorer's moves at the cursor, commonest first. Without a database they are the named
    /// ones, with no games.
    pub fn explorer_rows(&mut self) -> Vec<Continuation> {
        self.exploring.moves(&self.sheet)
    }

    /// A completer for the session as it stands.
    pub fn completer(&mut self) -> Completer {
        Completer::new(*self.position(), self.settings.options.language, self.shelf.players())
    }

    /// Refuses, unless the user has said yes.
    pub(crate) fn confirm(&self, question: Question) -> Result<(), Refusal> {
        match self.consent {
            Consent::Given => Ok(()),
            Consent::Unasked | Consent::Withheld => Err(question.into()),
        }
    }

    pub(crate) fn confirm_leaving(&self) -> Result<(), Refusal> {
        if self.is_unsaved() { self.confirm(Question::Discard) } else { Ok(()) }
    }

    /// Puts another game on the board. It counts as saved.
    pub(crate) fn start(&mut self, game: Game) {
        self.sheet = Scoresheet::new(game, self.sheet.side);
        self.activity = None;
        self.shelf.list.iter_mut().for_each(|list| list.is_latest = false);
    }
}
