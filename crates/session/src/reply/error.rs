//! Why a command was not carried out.

use std::fmt::{self, Display};
use std::io;
use std::path::PathBuf;

use plycheck_chess::Color;
use plycheck_chess::notation::{FenError, count, list};
use plycheck_io::Notice;
use plycheck_pgn::check::OptionSpelling;
use plycheck_pgn::finding::Suggestion;
use plycheck_pgn::game::MovetextError;
use plycheck_pgn::grammar::Encoding;
use plycheck_pgn::scoresheet::{SheetError, SheetNote};

use super::{GamePage, GameStatus, Question};

/// Typed moves that cannot be played. It prints as the cause.
#[derive(Debug)]
pub struct RefusedLine {
    /// The first fault, and how many good moves come before it.
    pub error: MovetextError,
    /// For an illegal move, the legal ones that come closest, in SAN.
    pub closest: Vec<String>,
    /// Whether there are no others.
    pub are_all: bool,
    /// Edits of this line or of earlier moves under which it could be played, best first.
    pub repairs: Vec<Suggestion>,
}

impl Display for RefusedLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.error.write(OptionSpelling::Command, f)?;
        let label = if self.are_all { "legal here" } else { "closest legal moves" };
        match &self.closest[..] {
            [] => Ok(()),
            closest => write!(f, "\n{label}: {}", list(closest, "or")),
        }
    }
}

/// Why a command was not carried out. It prints as the cause, which may have several lines.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CommandError {
    /// The command can be run again with the user's answer.
    #[error(transparent)]
    Asks(#[from] Question),
    /// Moves are at fault, and none of them was played.
    #[error("{0}")]
    Moves(Box<RefusedLine>),
    /// One move was needed, and this is not that.
    #[error("`{0}` is not a single move")]
    NotSingle(String),
    /// This text opens like a tag, and is none.
    #[error("`{0}` is not a tag; a tag looks like [White \"Name\"]")]
    NotATag(String),
    /// This text comes before a pasted game.
    #[error("`{0}` comes before the game's tags")]
    BeforeTheTags(String),
    /// This text follows a pasted game.
    #[error("`{0}` comes after the end of the game")]
    AfterTheEnd(String),
    /// A paste holds several games.
    #[error("this text holds more than one game, and a paste opens only one")]
    SeveralGames,
    /// A paste is this text, which has nothing of chess in it.
    #[error("`{0}` is not a game, a position or moves; those are pasted as PGN or as a FEN")]
    NotChess(String),
    /// A paste is the address of a web page.
    #[error("that is an address, and plycheck fetches nothing; paste the game's PGN")]
    PastedAddress,
    /// A paste is blank.
    #[error("there is nothing to paste")]
    EmptyPaste,
    /// A pasted position cannot be read.
    #[error("{}", .0.sentence())]
    Fen(#[from] FenError),
    /// No line with good moves has just been refused.
    #[error("there are no moves to keep")]
    NothingToKeep,
    /// A name fits all these players of the open file.
    #[error("`{}` could be {}", .0, list(.1.iter().map(|name| format!("`{name}`")), "or"))]
    WhichPlayer(String, Vec<String>),
    /// The game's tags name no position, or a variant that is not replayed.
    #[error("this game has no position to play from")]
    NoPosition,
    /// The game has ended, and stands so.
    #[error("the game is over: {0}")]
    GameOver(GameStatus),
    /// The same, for a move.
    #[error("the game is over: {0}")]
    MoveAfterEnd(GameStatus),
    /// The command was meant for an earlier [revision](crate::Session::revision).
    #[error("the game changed elsewhere just then; look at the board and try again")]
    Outdated,
    /// The user has stopped a search.
    #[error("the search was stopped")]
    Interrupted,
    /// The cursor is at the start.
    #[error("no move leads here")]
    NothingToDelete,
    /// A result can only be settled where the game stands.
    #[error("this is not the end of the game's main line")]
    NotAtEnd,
    /// The players have not both moved.
    #[error("a draw can be agreed only once both players have moved (Article 5.2.3)")]
    TooEarlyToAgree,
    /// There is no offer to answer.
    #[error("no draw is on offer")]
    NoOffer,
    /// This does not apply to the variant on the board.
    #[error("{0} is for standard chess only, and this game is {1}")]
    StandardOnly(&'static str, plycheck_chess::Variant),
    /// There is no Chess960 array of that number.
    #[error("Chess960 positions are numbered 0 to 959")]
    NoSuchArray,
    /// The cursor cannot go back.
    #[error("this is the start")]
    AtStart,
    /// The cursor cannot go on.
    #[error("this is the end of the line")]
    AtEnd,
    /// The cursor cannot go to this move.
    #[error("{0} cannot be played")]
    Unplayable(String),
    /// The game has no such place.
    #[error("the game has no such move")]
    NoSuchNode,
    /// The line ends with this move, before the one that was asked for.
    #[error("this line has no such move; it ends at {0}")]
    NoSuchMove(String),
    /// There is no continuation of this number.
    #[error("there is no playable move {0} here")]
    NoSuchContinuation(usize),
    /// The command is about a variation.
    #[error("this is the main line")]
    InMainLine,
    /// The command is about the move at the cursor.
    #[error("no move has been played yet")]
    NoMoveYet,
    /// Only so many changes can be taken back.
    #[error("{}", at_most(*.0, "take back", "taken back"))]
    CannotUndo(usize),
    /// Only the computer has moved.
    #[error("you have made no move to take back")]
    NoOwnMove,
    /// Only so many changes can be restored.
    #[error("{}", at_most(*.0, "restore", "restored"))]
    CannotRedo(usize),
    /// There are several repairs.
    #[error("say which repair, by its number")]
    WhichRepair,
    /// There is none of that number.
    #[error("no such repair is suggested")]
    NoSuchRepair,
    /// The text is no scoresheet, or two are not of one game.
    #[error(transparent)]
    Sheet(#[from] SheetError),
    /// No game is near what the scoresheet says.
    #[error("{0}")]
    SheetMisfit(SheetNote),
    /// The file of a scoresheet cannot be read.
    #[error(transparent)]
    SheetFile(#[from] plycheck_verify::transcribe::SheetFileError),
    /// An answer was given where no move of a scoresheet comes next.
    #[error("no scoresheet is being checked here")]
    NoSheet,
    /// The question has only so many choices.
    #[error("the question has only {}", count(*.0, "choice"))]
    NoSuchChoice(usize),
    /// The side to move has no piece there.
    #[error("{0} has no piece on {1}")]
    NoPiece(Color, plycheck_chess::Square),
    /// The game has no tag of this name.
    #[error("there is no {0} tag")]
    NoSuchTag(String),
    /// The value of a Result tag is none.
    #[error("a result is 1-0, 0-1, 1/2-1/2 or *")]
    BadResult,
    /// FEN, SetUp and Variant cannot be set.
    #[error("that tag follows from the start position")]
    StartTag,
    /// A tag cannot have that name.
    #[error("a tag's name is made of letters, digits and underscores")]
    BadTagName,
    /// The command is about a collection.
    #[error("no file is open")]
    NoCollection,
    /// The game has not come from a file.
    #[error("this game has no file yet")]
    NoFile,
    /// `-` was given as a path.
    #[error("standard input is where the commands come from; name a file")]
    StandardInput,
    /// This collection has only so many games.
    #[error("{} has {}", .0.display(), count(*.1, "game"))]
    NoSuchGame(PathBuf, usize),
    /// No game fits these words.
    #[error("no game matches `{0}`")]
    NoMatch(String),
    /// These games all fit the words.
    #[error("{} match", count(.0.total, "game"))]
    WhichGame(GamePage),
    /// The list has no game beyond the open one.
    #[error("there is no further game that way")]
    NoFurtherGame,
    /// The session's folder has no PGN file of this name.
    #[error("the folder has no PGN file called `{0}`")]
    NotNearby(String),
    /// No unsaved game of that number was left behind.
    #[error("there is no such game to restore")]
    NothingToRecover,
    /// The recovery file cannot be written.
    #[error("{0}; this game will not be recovered after a crash")]
    NotRecoverable(io::Error),
    /// The list has been shown to its end, or there is none.
    #[error("there are no more games to list")]
    NoMoreGames,
    /// The game of this number is beyond the limit.
    #[error("game {0} is too long to be opened")]
    TooLong(usize),
    /// A file cannot be read, for these causes.
    #[error("{}", lines(.0))]
    Unreadable(Vec<Notice>),
    /// No book is open.
    #[error("no book is open")]
    NoBook,
    /// The book cannot be read.
    #[error(transparent)]
    Book(#[from] plycheck_book::BookError),
    /// The folder of tablebases cannot be used.
    #[error(transparent)]
    Tables(#[from] plycheck_tablebase::TableError),
    /// The tablebases do not have the position.
    #[error(transparent)]
    Probe(#[from] plycheck_tablebase::ProbeError),
    /// A query needs tablebases.
    #[error(transparent)]
    NoTablebases(#[from] plycheck_query::NoTablebasesError),
    /// Part of a file cannot be read, for this cause, and would be lost.
    #[error("{0}\nwriting to this file could lose games; save under another name")]
    Damaged(String),
    /// A file's encoding has no place for a letter.
    #[error("{} {} {}, which has no `{letter}`", path.display(), if *is_guess { "seems to be in" } else { "is in" }, encoding.name())]
    Unencodable {
        /// The file.
        path: PathBuf,
        /// Its encoding.
        encoding: Encoding,
        /// Whether that was guessed.
        is_guess: bool,
        /// The first such letter.
        letter: char,
    },
    /// The game has bytes in this file that are not in this encoding, and saving would change them.
    #[error("this game has bytes in {} that are not {}, and saving would change them", .0.display(), .1.name())]
    WrongEncoding(PathBuf, Encoding),
    /// This file is a database.
    #[error("{} is a database, and games are saved as PGN", .0.display())]
    IsDatabase(PathBuf),
    /// This file no longer holds the game.
    #[error("{} no longer holds this game", .0.display())]
    Gone(PathBuf),
    /// No games have been listed.
    #[error("there is no list of games to write")]
    NoList,
    /// A report is about one player, and none or several were named.
    #[error("name one player")]
    NoPlayer,
    /// The session has no painter.
    #[error("this session cannot draw pictures")]
    NoPainter,
    /// The name of this file is that of another format.
    #[error("a game is saved as PGN, and {} names another format", .0.display())]
    NotPgn(PathBuf),
    /// A picture cannot be shown as text.
    #[error("name a file to write it to")]
    NeedsFile,
    /// An export would replace this file, which holds the game or the collection.
    #[error("{} is the file that is open", .0.display())]
    IsOpen(PathBuf),
    /// The explorer has no top game of that number.
    #[error("there is no such game")]
    NoSuchTopGame,
    /// No named line fits these words.
    #[error("no opening is called `{0}`; try a part of its name, or an ECO code")]
    NoSuchOpening(String),
    /// A list of openings or of an engine's lines has none of that number.
    #[error("the list has no such line")]
    NoSuchLine,
    /// The engine has not been asked about this position.
    #[error("the engine has not looked at this position")]
    NotEvaluated,
    /// There is no legal move, and the game stands so.
    #[error("there is no move to look for: {0}")]
    NoLegalMove(GameStatus),
    /// The learner has no repertoire, and no file is open.
    #[error("you have no repertoire yet; name its file")]
    NoRepertoire,
    /// They have none for this side.
    #[error("you have no repertoire for {0}; name its file")]
    NoRepertoireFor(Color),
    /// This file is not on the list of their repertoires.
    #[error("{} is not among your repertoires", .0.display())]
    NotListed(PathBuf),
    /// This file on that list cannot be used, for this cause.
    #[error("your repertoire {} is left out: {}", .0.display(), .1)]
    ListedFile(PathBuf, Box<CommandError>),
    /// There is no pupil of this name.
    #[error("you have no pupil called {0}")]
    NoSuchPupil(String),
    /// The last report has only so many rows.
    #[error("{}", if *.0 == 0 { "no report has rows to open".into() } else { format!("the last report has {}", count(*.0, "row")) })]
    NoSuchRow(usize),
    /// Its rows cannot be read.
    #[error(transparent)]
    Rows(#[from] plycheck_study::ReportRowsError),
    /// The explorer's game does not reach the position at which one's own game stands.
    #[error("this game does not reach the position of your own")]
    NoSharedPosition,
    /// The command makes no sense while a position is being set up.
    #[error("a position is being set up")]
    InSetup,
    /// These words place no pieces.
    #[error(transparent)]
    SetupWords(crate::command::UsageError),
    /// No game can start from the position that is being set up.
    #[error("this position cannot be played from: {0}")]
    Draft(#[from] super::DraftError),
    /// The repertoire does not have the position on the board.
    #[error("the repertoire does not reach this position")]
    OutOfRepertoire,
    /// The line on the board has this move, which the repertoire gives a `?`.
    #[error("the repertoire marks {0} as a mistake; take the mark off there first")]
    MarkedAsMistake(String),
    /// Progress in training cannot be read or saved.
    #[error(transparent)]
    Progress(#[from] plycheck_study::training::ProgressError),
    /// The repertoire has nothing for this side.
    #[error("the repertoire has no move for {0}")]
    EmptyRepertoire(Color),
    /// The command would change or save the board of an exercise.
    #[error("an exercise is not edited, taken back or saved")]
    InExercise,
    /// The exercise takes no more moves.
    #[error("this exercise is done")]
    ExerciseAnswered,
    /// No answer is being shown.
    #[error("there is no answered exercise to go on from")]
    NotAnswered,
    /// No exercise is running.
    #[error("there is no exercise to skip")]
    NothingToSkip,
    /// No exercise is running, and the computer is not playing.
    #[error("there is nothing to stop")]
    NothingToStop,
    /// An export has failed.
    #[error(transparent)]
    Export(#[from] plycheck_export::ExportError),
    /// A database cannot be read.
    #[error(transparent)]
    Database(#[from] plycheck_database::DatabaseError),
    /// The explorer has failed.
    #[error(transparent)]
    Explorer(#[from] plycheck_database::explorer::ExplorerError),
    /// The engine has failed.
    #[error(transparent)]
    Engine(#[from] plycheck_study::engine::EngineError),
    /// A repertoire or the progress in training cannot be used.
    #[error(transparent)]
    Study(#[from] plycheck_study::StudyError),
    /// A file cannot be written.
    #[error(transparent)]
    Io(#[from] io::Error),
}

fn at_most(possible: usize, infinitive: &str, participle: &str) -> String {
    match possible {
        0 => format!("there is nothing to {infinitive}"),
        _ => format!("only {possible} can be {participle}"),
    }
}

fn lines(notices: &[Notice]) -> String {
    notices.iter().map(Notice::to_string).collect::<Vec<_>>().join("\n")
}
