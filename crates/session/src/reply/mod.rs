//! What a session answers. Text in it may hold anything that a user or a file supplied.

mod draft;
mod engine;
mod error;
mod files;
mod game;
mod lists;
mod lookup;
mod message;
mod notation;
mod question;
mod repertoire;
mod rulings;
mod sheet;
mod study;
mod training;

use plycheck_chess::{Color, Move, Position, Square};
use plycheck_io::Notice;
use plycheck_pgn::finding::Finding;

use crate::command::Verb;

pub use draft::{DraftError, PositionDraft};
pub use engine::{EngineOverview, ReviewedGame};
pub use error::{CommandError, RefusedLine};
pub use files::FileMessage;
pub use game::{BoardView, CursorView, GameOverview, HistoryMove, VariationSummary};
pub use lists::{CollectionPlace, ExplorerReply, GamePage, GameRow};
pub use lookup::{LookupReply, TablebaseDetail, tablebase_verdict};
pub use message::{Change, Message};
pub use notation::{Notation, NotationItem, NotationParagraph};
pub use plycheck_study::engine::EngineLines;
pub use question::Question;
pub use repertoire::RepertoireMessage;
pub use rulings::{Announcement, ClaimRuling, GameStatus, PositionDifference, Termination};
pub use sheet::{SheetQuestion, SheetReply};
pub use study::{SittingSummary, StudyMessage};
pub use training::{Exercise, ExerciseKind, TrainingMessage, TrainingScore, WrongAnswer};

/// The answer to a command that was carried out.
#[derive(Default)]
pub struct Reply {
    /// What there is to show, in order.
    pub parts: Vec<ReplyPart>,
}

/// One thing to show.
pub enum ReplyPart {
    /// The board, which was asked for.
    Board(BoardView),
    /// The board after a change.
    Redraw(BoardView),
    /// The cursor has come to a move.
    CursorView(Box<CursorView>),
    /// How the game stands.
    GameStatus(GameStatus),
    /// Something that has been done or found.
    Message(Message),
    /// Something that has happened to a file.
    File(FileMessage),
    /// Something that came up in reading a file.
    Notice(Notice),
    /// A failure that did not stop the command.
    Warning(Box<CommandError>),
    /// The examination of a draw claim.
    Ruling(Box<ClaimRuling>),
    /// Findings, in order. The first that has repairs is the one that a plain `Fix` is about.
    Findings(Vec<Finding>),
    /// Text that was asked for as it is: a FEN, PGN, an export, a tag's value or comments.
    Text(String),
    /// Legal moves in a position: all, or those of the piece on a square.
    LegalMoves(Position, Option<Square>, Vec<Move>),
    /// The moves of the line through the cursor, and those after them that cannot be played.
    History(Vec<HistoryMove>, Vec<String>),
    /// The moves with their variations and comments.
    Notation(Box<Notation>),
    /// The position that is being set up.
    Draft {
        /// As it stands.
        draft: Box<PositionDraft>,
        /// The side at the bottom.
        side: Color,
        /// Whether the setting up has just begun.
        is_new: bool,
    },
    /// Something about a report's rows, a daily sitting, pupils, or a game that is set aside.
    Study(Box<StudyMessage>),
    /// The game at a glance.
    GameOverview(Box<GameOverview>),
    /// The continuations at the cursor, the main one first.
    Variations(Vec<VariationSummary>),
    /// Names and values of tags.
    Tags(Vec<(String, String)>),
    /// A page of a list of games.
    Games(Box<GamePage>),
    /// What the explorer found.
    ExplorerReply(Box<ExplorerReply>),
    /// What the tablebases or the book have.
    Lookup(Box<LookupReply>),
    /// An engine's best lines.
    Lines(Box<EngineLines>),
    /// The same, from the engine that follows the board.
    LiveLines(Box<EngineLines>),
    /// The engine and its options.
    Engine(EngineOverview),
    /// The engine's verdicts on the game.
    Review(Box<ReviewedGame>),
    /// Something about a repertoire.
    Repertoire(RepertoireMessage),
    /// A new task. It stays in [`Session::exercise`](crate::Session::exercise) until it is done.
    Exercise(Box<Exercise>),
    /// What came of an answer to one.
    TrainingMessage(TrainingMessage),
    /// A step in checking a scoresheet.
    Sheet(SheetReply),
    /// Help on one command, or the list of all.
    Help(Option<&'static Verb>),
    /// Something that only the front end can do.
    Request(FrontEndRequest),
}

/// Something that only the front end can do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FrontEndRequest {
    /// End the program.
    Quit,
    /// Serve the session to a browser.
    Serve,
    /// Run one of the program's commands: its name, and then its arguments.
    Program(Vec<String>),
    /// Put [`Question::Reload`], and on a yes run [`GamesCommand::Reload`](crate::GamesCommand).
    OfferReload,
}

impl Reply {
    /// A reply of one part.
    pub fn of(part: impl Into<ReplyPart>) -> Reply {
        Reply { parts: vec![part.into()] }
    }

    /// With one more part.
    pub fn and(mut self, part: impl Into<ReplyPart>) -> Reply {
        self.parts.push(part.into());
        self
    }

    /// With each of these as a further part.
    pub fn and_each(mut self, parts: impl IntoIterator<Item: Into<ReplyPart>>) -> Reply {
        self.parts.extend(parts.into_iter().map(Into::into));
        self
    }

    /// With the parts of a later reply.
    pub fn then(self, later: Reply) -> Reply {
        self.and_each(later.parts)
    }

    /// What the front end is asked to do next.
    pub fn request(&self) -> Option<FrontEndRequest> {
        self.parts.iter().find_map(|part| match part {
            ReplyPart::Request(request) => Some(request.clone()),
            _ => None,
        })
    }
}

macro_rules! parts {
    ($($variant:ident($kind:ty)),*) => {$(
        impl From<$kind> for ReplyPart {
            fn from(value: $kind) -> ReplyPart {
                ReplyPart::$variant(value.into())
            }
        }
    )*};
}

parts!(
    CursorView(CursorView),
    GameStatus(GameStatus),
    Message(Message),
    File(FileMessage),
    Notice(Notice),
    Warning(CommandError),
    Ruling(ClaimRuling),
    GameOverview(GameOverview),
    Games(GamePage),
    ExplorerReply(ExplorerReply),
    Lookup(LookupReply),
    Lines(EngineLines),
    Engine(EngineOverview),
    Review(ReviewedGame),
    Repertoire(RepertoireMessage),
    Notation(Notation),
    Study(StudyMessage),
    Exercise(Exercise),
    TrainingMessage(TrainingMessage),
    Request(FrontEndRequest)
);
