//! All that a session can be asked to do.

mod arguments;
mod complete;
mod files;
mod lookup;
mod parse;
mod result;
mod selection;
mod setup;
mod sheet;
mod statements;
mod study;
mod training;
mod usage;
mod verb;
mod verbs;
mod words;

use std::num::NonZeroUsize;

use plycheck_chess::notation::Language;
use plycheck_chess::{Color, Position, Role, Square};
use plycheck_pgn::game::NodeId;

pub use complete::{Completer, Completion};
pub use files::{ExploreCommand, ExportScope, GameChoice, GamesCommand, PathCommand};
pub use lookup::LookupCommand;
pub use result::EnteredResult;
pub use selection::parse_selection;
pub use setup::{SetupCommand, SetupEdit};
pub use sheet::SheetCommand;
pub use statements::Statements;
pub use study::{EngineCommand, PupilCommand, RepertoireCommand, RepertoireTask, TrainCommand};
pub use usage::UsageError;
pub use verb::Verb;
pub(crate) use words::{is_fen, without_semicolons};

/// One thing to do. The variant says what it may touch: see [`Command::access`].
#[derive(Clone, Debug)]
pub enum Command {
    /// An empty line, or a remark in a script.
    Nothing,
    /// Explain one command, or list them all.
    Help(Option<&'static Verb>),
    /// Leave the session.
    Quit,
    /// Add moves.
    Enter(EnterCommand),
    /// Read a scoresheet, or settle its moves.
    Sheet(SheetCommand),
    /// Move the cursor.
    Step(StepCommand),
    /// Change what is recorded.
    Edit(EditCommand),
    /// What the players and the arbiter do besides moving.
    Player(PlayerCommand),
    /// Set up a position.
    Setup(SetupCommand),
    /// Show something of the game.
    Look(LookCommand),
    /// Work with the collection that is open.
    Games(GamesCommand),
    /// Work with the database that is open.
    Explore(ExploreCommand),
    /// Look the position up in the tablebases or the book that are open.
    Lookup(LookupCommand),
    /// Work with the engine that the session was given.
    Engine(EngineCommand),
    /// Work with the built-in exercises, or with the one that is running.
    Train(TrainCommand),
    /// Read or write a file that the command names. No other variant holds a path.
    Path(PathCommand),
    /// Serve the session to a browser.
    Serve,
    /// Have the front end run one of the program's commands: its name, and then its arguments.
    Program(Vec<String>),
}

/// How far a command reaches beyond the session's memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    /// It touches no file and no program.
    Memory,
    /// It may use the files and the engine that have been chosen already, and names none.
    Chosen,
    /// It names a file or a program, or opens a port. Only the terminal may give it.
    Named,
}

impl Command {
    /// How far the command reaches.
    pub fn access(&self) -> Access {
        match self {
            Command::Nothing
            | Command::Help(_)
            | Command::Quit
            | Command::Enter(_)
            | Command::Sheet(_)
            | Command::Step(_)
            | Command::Edit(_)
            | Command::Player(_)
            | Command::Setup(_)
            | Command::Look(_) => Access::Memory,
            Command::Games(_)
            | Command::Explore(_)
            | Command::Lookup(_)
            | Command::Engine(_)
            | Command::Train(_) => Access::Chosen,
            Command::Path(_) | Command::Serve | Command::Program(_) => Access::Named,
        }
    }

    /// Whether it changes the game at the cursor, and so is meant for the very board that the user
    /// saw. A claim with no move is not: it is to be ruled on as the game stands.
    pub fn is_tied_to_board(&self) -> bool {
        matches!(
            self,
            Command::Enter(_)
                | Command::Sheet(_)
                | Command::Edit(_)
                | Command::Player(PlayerCommand::Resign | PlayerCommand::Claim(Some(_)))
        )
    }
}

/// The user's answer to the [`Question`](crate::Question) that a command may raise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Consent {
    /// None has been put.
    #[default]
    Unasked,
    /// Yes, or `--force`.
    Given,
    /// No. Only a question that has another way needs this answer passed on.
    Withheld,
}

/// Where a command's reply is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Surface {
    /// Earlier replies stay in sight. So the next exercise follows an answer at once, and a game
    /// opens at its end, where moves are added.
    #[default]
    Terminal,
    /// One board is drawn over and over. So an answer stays on it until [`TrainCommand::Next`], and
    /// a game opens at its start, with its moves beside it.
    Page,
}

/// One move as the user gave it. It need not be legal: a refusal says why it is not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GivenMove {
    /// In any notation.
    Typed(String),
    /// A piece taken from one square to another, and what a pawn is to become.
    Squares(Square, Square, Option<Role>),
    /// A piece from the pocket, put on a square.
    Drop(Role, Square),
}

/// Adds moves. In an exercise, a move is the answer.
#[derive(Clone, Debug)]
pub enum EnterCommand {
    /// One move at the cursor.
    Move(GivenMove),
    /// The same, in the place of the line that goes on from there, which becomes a variation.
    MainLineMove(GivenMove),
    /// Moves at the cursor, with any numbers, comments, variations and result.
    Line(String),
    /// As one change: a game, or a FEN with any moves, in the place of the game on the board; or
    /// moves to add.
    Paste(String),
    /// The good moves at the start of the line that was last refused.
    Keep,
}

/// Moves the cursor. Continuations are numbered from 1, the main one first.
#[derive(Clone, Copy, Debug)]
pub enum StepCommand {
    /// So many half-moves on.
    Next(NonZeroUsize),
    /// So many half-moves back.
    Previous(NonZeroUsize),
    /// To the start.
    First,
    /// To the end of this line.
    Last,
    /// To the position after a side's move of this number.
    ToMove(u32, Color),
    /// To any place in the tree, even a move that cannot be played.
    ToNode(NodeId),
    /// Along a continuation.
    Follow(NonZeroUsize),
    /// Out of this variation, or else from one of the explorer's games to one's own.
    Back,
}

/// Changes what is recorded.
#[derive(Clone, Debug)]
pub enum EditCommand {
    /// Takes back so many changes.
    Undo(NonZeroUsize),
    /// Restores so many changes, or what the last undo took back.
    Redo(Option<NonZeroUsize>),
    /// Makes a continuation, or this variation, the line that it branches from.
    Promote(Option<NonZeroUsize>),
    /// Deletes a continuation, or the move at the cursor, and all that follows it.
    Delete(Option<NonZeroUsize>),
    /// Puts another move in place of the one at the cursor, and keeps those after it.
    Replace(GivenMove),
    /// Applies a repair to the game, or to the line that was last refused.
    Fix {
        /// The index of its finding in the [check](crate::Session::check_game); else the first that has any.
        finding: Option<usize>,
        /// Which of that finding's repairs; it may be left out if there is only one.
        choice: Option<NonZeroUsize>,
    },
    /// Sets the tags of these names, or removes those that have no value.
    SetTags(Vec<(String, Option<String>)>),
    /// Adds a comment at the cursor.
    AddComment(String),
    /// Marks the move at the cursor.
    AddGlyph(u8),
    /// Replaces what is written at the cursor. A part that is `None` stays.
    SetNotes {
        /// The comment before the move, which may be empty.
        preface: Option<String>,
        /// The comment after it, which may be empty.
        comment: Option<String>,
        /// The glyphs.
        nags: Option<Vec<u8>>,
    },
}

/// Where a new game starts.
#[derive(Clone, Copy, Debug)]
pub enum StartingPoint {
    /// The usual array.
    Standard,
    /// The usual array, and none of the last game's tags.
    Blank,
    /// The Chess960 array of this number, or one at random.
    Chess960(Option<u16>),
    /// The usual start of a variant.
    Variant(plycheck_chess::Variant),
    /// Any position.
    SetUp(Position),
}

/// The head of a scoresheet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pairing {
    /// The round, if it is not that of the last game.
    pub round: Option<u32>,
    /// The board.
    pub board: Option<u32>,
    /// White and Black. Part of a name will do for a player whom the open file has.
    pub players: [String; 2],
    /// The result.
    pub score: Option<EnteredResult>,
}

/// What the players and the arbiter do besides moving.
#[derive(Clone, Debug)]
pub enum PlayerCommand {
    /// Starts a game of the same event.
    New(StartingPoint),
    /// Names the board and the players, of this game if it has none and else of a new one.
    Pairing(Box<Pairing>),
    /// Draws lots for colours between these two, or between the players in the tags.
    Lots(Option<[String; 2]>),
    /// The side to move resigns; against the computer, the person does.
    Resign,
    /// The side that has just moved offers a draw.
    Offer,
    /// The offer is accepted.
    Accept,
    /// The offer is declined.
    Decline,
    /// The side to move claims a draw, with the move that it declares if there is one.
    Claim(Option<GivenMove>),
    /// This side, or the side to move, has run out of time.
    Flag(Option<Color>),
    /// Sets the result.
    Result(EnteredResult),
    /// Finds out whether each side can still mate. It may take seconds.
    Winnable,
    /// Reads piece letters in this language from now on.
    Language(Language),
}

/// Shows something of the game.
#[derive(Clone, Debug)]
pub enum LookCommand {
    /// The board.
    Board,
    /// The board from the other side, from now on.
    Flip,
    /// The legal moves, or those of the piece on a square.
    Moves(Option<Square>),
    /// The position as a FEN.
    Fen,
    /// The game as PGN.
    Pgn,
    /// The moves of this line.
    History,
    /// The moves with their variations and comments: all, or as many as there is room for.
    Read {
        /// Whether all are shown.
        is_whole: bool,
    },
    /// How the game stands.
    Status,
    /// The continuations at the cursor.
    Variations,
    /// The tags, or the one of this name.
    Tags(Option<String>),
    /// The comments at the cursor.
    Comments,
    /// The findings.
    Verify,
}
