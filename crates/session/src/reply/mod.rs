//! What a session answers. Text in it may hold anything that a user or a file supplied.

mod engine;
mod files;
mod game;
mod lists;
mod news;
mod question;
mod refusal;
mod repertoire;
mod rulings;
mod training;

use plycheck_chess::{Move, Position, Square};
use plycheck_io::Notice;
use plycheck_pgn::finding::Finding;

use crate::command::Verb;

pub use engine::{EngineOverview, ReviewedGame};
pub use files::FileNews;
pub use game::{Alternative, Arrival, BoardView, Overview, SheetMove};
pub use lists::{Explored, GamePage, GameRow};
pub use news::{Deed, News};
pub use plycheck_study::engine::EngineLines;
pub use question::Question;
pub use refusal::{Refusal, RefusedLine};
pub use repertoire::RepertoireNews;
pub use rulings::{Announcement, ClaimRuling, Conclusion, Difference, Standing};
pub use training::{Exercise, ExerciseKind, Judgement, Objection, TrainingScore};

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
    Arrival(Box<Arrival>),
    /// How the game stands.
    Standing(Standing),
    /// Something that has been done or found.
    News(News),
    /// Something that has happened to a file.
    File(FileNews),
    /// Something that came up in reading a file.
    Notice(Notice),
    /// A failure that did not stop the command.
    Trouble(Box<Refusal>),
    /// The examination of a draw claim.
    Ruling(Box<ClaimRuling>),
    /// Findings, in order. The first that has repairs is the one that a plain `Fix` is about.
    Findings(Vec<Finding>),
    /// Text that was asked for as it is: a FEN, PGN, an export, a tag's value or comments.
    Text(String),
    /// Legal moves in a position: all, or those of the piece on a square.
    LegalMoves(Position, Option<Square>, Vec<Move>),
    /// The moves of the line through the cursor, and those after them that cannot be played.
    History(Vec<SheetMove>, Vec<String>),
    /// The game at a glance.
    Overview(Box<Overview>),
    /// The continuations at the cursor, the main one first.
    Variations(Vec<Alternative>),
    /// Names and values of tags.
    Tags(Vec<(String, String)>),
    /// A page of a list of games.
    Games(Box<GamePage>),
    /// What the explorer found.
    Explored(Box<Explored>),
    /// An engine's best lines.
    Lines(Box<EngineLines>),
    /// The same, from the engine that follows the board.
    LiveLines(Box<EngineLines>),
    /// The engine and its options.
    Engine(EngineOverview),
    /// The engine's verdicts on the game.
    Review(Box<ReviewedGame>),
    /// Something about a repertoire.
    Repertoire(RepertoireNews),
    /// A new task. It stays in [`Session::exercise`](crate::Session::exercise) until it is done.
    Exercise(Box<Exercise>),
    /// What came of an answer to one.
    Judgement(Judgement),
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
    Arrival(Arrival),
    Standing(Standing),
    News(News),
    File(FileNews),
    Notice(Notice),
    Trouble(Refusal),
    Ruling(ClaimRuling),
    Overview(Overview),
    Games(GamePage),
    Explored(Explored),
    Lines(EngineLines),
    Engine(EngineOverview),
    Review(ReviewedGame),
    Repertoire(RepertoireNews),
    Exercise(Exercise),
    Judgement(Judgement),
    Request(FrontEndRequest)
);
