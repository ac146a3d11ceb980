//! The parts of a session, put together.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use plycheck_chess::{Color, Position};
use plycheck_database::explorer::{Continuation, Explorer};
use plycheck_export::Painter;
use plycheck_pgn::check::Options;
use plycheck_pgn::game::{Game, NodeId, TreeReport};
use plycheck_pgn::replay::DrawClaim;
use plycheck_study::ReportRow;
use plycheck_study::engine::{EngineError, EnginePool, EngineSetup, Level, Limit};
use plycheck_study::training::ProgressStore;

use crate::activity::Activity;
use crate::collection::{Collection, CollectionState};
use crate::command::{Completer, Consent, Surface};
use crate::current_game::CurrentGame;
use crate::engine_state::{AnalysisListener, EngineState};
use crate::explorer_state::ExplorerState;
use crate::lookup_state::LookupState;
use crate::recovery::{RecoverableGame, Recovery};
use crate::reply::{
    CollectionPlace, CommandError, Exercise, FileMessage, GameStatus, PositionDraft, Question,
    Reply, TrainingScore,
};

/// How a session reads and analyses.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Language and encoding, for files and for typed moves.
    pub options: Options,
    /// Whether that language holds only for what is typed, so that PGN is read in English.
    pub is_language_only_typed: bool,
    /// The engine to analyse with.
    pub engine: EngineSetup,
    /// How many of them may work through a game at once. One always may.
    pub threads: usize,
    /// What draws a game that is exported as a picture or a page.
    pub painter: Option<Painter>,
    /// The folder in which things are kept from one run to the next.
    pub state: Option<PathBuf>,
    /// The user's name in their games.
    pub name: Option<String>,
    /// The pupil whose progress is kept, in the place of the user's.
    pub pupil: Option<String>,
    /// Set by the front end to stop a long command.
    pub interrupt: Arc<AtomicBool>,
}

impl Settings {
    pub(crate) fn start_engines(&self, limit: Option<Limit>) -> Result<EnginePool, EngineError> {
        EnginePool::start(&self.engine, limit, self.threads.max(1), self.interrupt.clone())
    }
}

pub(crate) struct SetAsideGame {
    pub current: CurrentGame,
    /// Whether it has unsaved changes beyond a few moves that led to a search.
    pub is_work: bool,
}

/// A game, a place in it, and all that has been opened beside it.
pub struct Session {
    pub(crate) settings: Settings,
    pub(crate) current: CurrentGame,
    pub(crate) collection: CollectionState,
    pub(crate) explorer_state: ExplorerState,
    pub(crate) engine_state: EngineState,
    pub(crate) lookup_state: LookupState,
    pub(crate) activity: Option<Activity>,
    /// The user's game, while one of the explorer's is on the board.
    pub(crate) set_aside: Option<SetAsideGame>,
    /// The position that is being set up.
    pub(crate) draft: Option<PositionDraft>,
    /// The rows of the last report; none if that was the program's, which has left them in a file.
    pub(crate) rows: Vec<ReportRow>,
    pub(crate) random: fastrand::Rng,
    /// The user's answer, for the command that is running.
    pub(crate) consent: Consent,
    /// Where that command's reply is shown.
    pub(crate) surface: Surface,
    pub(crate) revision: u64,
    /// What earlier sessions left unsaved, while it is on offer.
    pub(crate) recoverable: Vec<RecoverableGame>,
    /// Where the unsaved game is kept. A script has no such file.
    pub(crate) recovery: Option<Recovery>,
}

impl Session {
    /// A new game from the standard position.
    pub fn new(settings: Settings) -> Session {
        Session {
            settings,
            current: CurrentGame::new(Game::default(), Color::White),
            collection: CollectionState::default(),
            explorer_state: ExplorerState::default(),
            engine_state: EngineState::default(),
            lookup_state: LookupState::default(),
            activity: None,
            set_aside: None,
            draft: None,
            rows: Vec::new(),
            random: fastrand::Rng::new(),
            consent: Consent::Unasked,
            surface: Surface::Terminal,
            revision: 0,
            recoverable: Vec::new(),
            recovery: None,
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

    /// How PGN files and pasted games are read.
    pub fn file_options(&self) -> Options {
        let mut options = self.settings.options;
        if self.settings.is_language_only_typed {
            options.language = Default::default();
        }
        options
    }

    /// The game on the board.
    pub fn game(&self) -> &Game {
        &self.current.game
    }

    /// The place in the game that the board shows.
    pub fn cursor(&self) -> NodeId {
        self.current.cursor
    }

    /// The position at the cursor.
    pub fn position(&self) -> &Position {
        self.current.position()
    }

    /// The side at the bottom of the board.
    pub fn side(&self) -> Color {
        self.current.side
    }

    /// Who has offered a draw that is still open.
    pub fn offer(&self) -> Option<Color> {
        self.current.offer
    }

    /// Whether no further move is due at the cursor.
    pub fn is_over(&self) -> bool {
        self.current.is_over()
    }

    /// Whether the game differs from what was last loaded or saved.
    pub fn is_unsaved(&self) -> bool {
        self.current.is_unsaved()
    }

    /// How the game stands at the cursor.
    pub fn status(&self) -> GameStatus {
        self.current.status()
    }

    /// The claims open to the player to move, each with the move to declare if it needs one.
    pub fn claims(&self) -> Vec<DrawClaim> {
        self.current.claims()
    }

    /// The game's findings, each at its move and with its repairs.
    pub fn check_game(&self) -> TreeReport {
        self.current.game.check()
    }

    /// The file that [`GamesCommand::Save`](crate::GamesCommand::Save) would write to.
    pub fn file(&self) -> Option<&Path> {
        self.collection.usual_target(&self.current)
    }

    /// The file or database whose games are listed and opened.
    pub fn collection(&self) -> Option<&Path> {
        self.collection.open.as_ref().map(Collection::path)
    }

    /// Where the game on the board stands in that collection.
    pub fn collection_place(&self) -> Option<CollectionPlace> {
        self.collection.place(&self.current)
    }

    /// The names of the PGN files beside the open one, or else in the working folder, sorted.
    pub fn files_nearby(&self) -> Vec<String> {
        self.collection.files_nearby()
    }

    /// What others have last done to the game's file. A conflict stays until it is settled, and
    /// other news until the user next moves or edits.
    pub fn file_change(&self) -> Option<&FileMessage> {
        self.current.file_change.as_ref()
    }

    /// How the collection is read.
    pub fn collection_options(&self) -> Option<Options> {
        self.collection.open.as_ref().map(Collection::options)
    }

    /// The engine that has been named, if any.
    pub fn engine_program(&self) -> Option<&Path> {
        self.settings.engine.program.as_deref()
    }

    /// Whether the explorer has games, and not only the named lines.
    pub fn has_database(&self) -> bool {
        self.explorer_state.explorer.has_games()
    }

    /// The task that is waiting for a move, in a lesson, puzzles or a drill.
    pub fn exercise(&self) -> Option<Exercise> {
        self.activity.as_ref()?.exercise()
    }

    /// How well the exercises that are running have gone.
    pub fn training_score(&self) -> Option<TrainingScore> {
        match &self.activity {
            Some(Activity::Training(training)) => Some(training.score()),
            _ => None,
        }
    }

    /// Who would resign: the person who plays the computer, or else the side to move.
    pub fn resigning_side(&self) -> Color {
        self.opponent().map_or(self.position().turn(), |(_, computer)| !computer)
    }

    /// The computer's level and colour, if it is playing.
    pub fn opponent(&self) -> Option<(Level, Color)> {
        match self.activity {
            Some(Activity::Playing(level, side)) => Some((level, side)),
            _ => None,
        }
    }

    /// The pupil whose progress is kept, if it is not the user's.
    pub fn pupil(&self) -> Option<&str> {
        self.settings.pupil.as_deref()
    }

    /// The position that is being set up.
    pub fn draft(&self) -> Option<&PositionDraft> {
        self.draft.as_ref()
    }

    /// Whether the game on the board is one of the explorer's, and the user's own waits.
    pub fn has_game_set_aside(&self) -> bool {
        self.set_aside.is_some()
    }

    /// Where the explorer's games come from, if that is a database.
    pub fn database(&self) -> Option<&Path> {
        self.explorer_state.source().filter(|path| Explorer::is_database(path))
    }

    /// Whether the engine follows the board.
    pub fn engine_follows(&self) -> bool {
        self.engine_state.is_following()
    }

    /// Has `listener` told each result of the engine that follows the board.
    pub fn listen_to_engine(&self, listener: AnalysisListener) {
        self.engine_state.listen(listener);
    }

    /// For a front end with no listener, such as a script: waits for that engine's first result,
    /// if the board has changed since the last call.
    pub fn wait_for_engine(&self) -> Reply {
        self.engine_state.wait(&self.settings.interrupt)
    }

    /// The explorer's moves at the cursor, commonest first. Without a database they are the named
    /// ones, with no games.
    pub fn explorer_rows(&mut self) -> Vec<Continuation> {
        self.explorer_state.moves(&self.current)
    }

    /// A completer for the session as it stands.
    pub fn completer(&mut self) -> Completer {
        Completer::new(*self.position(), self.settings.options.language, self.collection.players())
    }

    /// Refuses, unless the user has said yes.
    pub(crate) fn confirm(&self, question: Question) -> Result<(), CommandError> {
        match self.consent {
            Consent::Given => Ok(()),
            Consent::Unasked | Consent::Withheld => Err(question.into()),
        }
    }

    pub(crate) fn require_no_exercise(&self) -> Result<(), CommandError> {
        self.exercise().map_or(Ok(()), |_| Err(CommandError::InExercise))
    }

    pub(crate) fn confirm_leaving(&self) -> Result<(), CommandError> {
        match self.is_unsaved() {
            true => self.confirm(Question::Discard),
            false => self.confirm_dropping_set_aside(),
        }
    }

    pub(crate) fn confirm_dropping_set_aside(&self) -> Result<(), CommandError> {
        self.work_set_aside().map_or(Ok(()), |_| self.confirm(Question::DiscardSetAside))
    }

    pub(crate) fn work_set_aside(&self) -> Option<&CurrentGame> {
        self.set_aside.as_ref().filter(|own| own.is_work).map(|own| &own.current)
    }

    /// The learner's progress, as its file now has it.
    pub(crate) fn progress(&self) -> Result<ProgressStore, CommandError> {
        Ok(ProgressStore::open(self.settings.state.as_deref())?.for_pupil(self.pupil()))
    }

    /// Makes these the rows that are opened by number, unless there are none.
    pub(crate) fn offer_rows(&mut self, rows: Vec<ReportRow>) {
        if !rows.is_empty() {
            // Only a later run of the program needs the file.
            let _ = self.settings.state.as_deref().map(|folder| ReportRow::save_all(&rows, folder));
            self.rows = rows;
        }
    }

    /// Puts another game on the board. It counts as saved.
    pub(crate) fn start(&mut self, game: Game) {
        self.current = CurrentGame::new(game, self.current.side);
        (self.activity, self.set_aside) = (None, None);
        self.collection.list.iter_mut().for_each(|list| list.is_latest = false);
    }
}
