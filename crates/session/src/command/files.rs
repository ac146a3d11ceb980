//! The commands for the open collection, the explorer, and files that they name.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use plycheck_database::explorer::GameOrder;
use plycheck_export::Target;
use plycheck_pgn::grammar::Encoding;
use plycheck_query::Selection;
use plycheck_study::engine::EngineOption;
use plycheck_study::puzzles::PuzzleFilter;

use super::study::RepertoireCommand;

/// Which game of a collection is meant.
#[derive(Clone, Debug)]
pub enum GameChoice {
    /// By its place in the collection.
    Number(NonZeroUsize),
    /// By its Round tag, or by words in its tags. Only one game may fit.
    Words(String),
    /// The one after the game that was last opened: in the last list, or else in the collection.
    Next,
    /// The one before it.
    Previous,
}

/// Works with the collection that is open.
#[derive(Clone, Debug)]
pub enum GamesCommand {
    /// Lists the games whose tags hold every one of these words. With none, and a database in
    /// place of a file, it lists those that reach the position.
    List(String),
    /// Lists the explorer's games that reach the position, under its filter.
    Here(GameOrder),
    /// Lists the games that meet a query, or that reach the position.
    Find(Option<Selection>),
    /// Shows the next page of the last list.
    More,
    /// Shows the last list again, as far as it has been shown or gone through.
    ListAgain,
    /// Opens the one of the [files nearby](crate::Session::files_nearby) that has this name.
    LoadNearby(String),
    /// Opens a game.
    Open(GameChoice),
    /// Writes the game to the file that it came from, or adds it to the open one.
    Save,
    /// Writes the game to a new file in the session's folder, under a name that is free.
    SaveAsNew,
    /// Saves the game in a copy of its whole file in UTF-8, and goes on with that copy.
    SaveAsUtf8,
    /// Restores one of the [recoverable games](crate::Session::recoverable_games), from 0.
    Recover(usize),
    /// Deletes one of them.
    DiscardRecoverable(usize),
    /// Takes the game as its file now has it.
    Reload,
    /// Reads the open file again, in this encoding.
    Encoding(Encoding),
    /// Gives the game in a format that is text.
    Print(Target),
}

/// Works with the database that is open.
#[derive(Clone, Debug)]
pub enum ExploreCommand {
    /// Shows what has been played at the cursor.
    Show,
    /// Does so after every move, or stops.
    Follow(bool),
    /// Counts only some games from now on.
    Filter(Selection),
    /// Opens one of the top games, or of those last listed at this position.
    Top(NonZeroUsize),
    /// Returns to the game that was set aside for one of those.
    OwnGame,
    /// Adds the explorer's game on the board to the game that was set aside for it. With no such
    /// game, it adds the engine's best line.
    AddLine,
    /// The main lines from the cursor, so many half-moves deep.
    Tree(u8),
    /// Names the opening on the board.
    NameOpening,
    /// Finds named lines, and puts the first on the board.
    FindOpening(String),
    /// Puts another of those on the board.
    PickOpening(NonZeroUsize),
    /// Reports on the openings of the one player whom these games have, under the filter.
    Prepare(Selection),
    /// Finds where the game leaves the database.
    Novelty,
}

/// What an export holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportScope {
    /// The matches of a search that has just been made, and otherwise the game.
    Latest,
    /// The game on the board.
    Game,
    /// The games of the last list.
    Matches,
}

/// Reads or writes a file that it names.
#[derive(Clone, Debug)]
pub enum PathCommand {
    /// Opens a collection at its first game.
    Load(PathBuf),
    /// The same, but a PGN file that does not exist yet is opened empty.
    LoadOrBegin(PathBuf),
    /// Reads a scoresheet, or both of a game.
    Transcribe(PathBuf, Option<PathBuf>),
    /// Writes the game as PGN.
    Save(PathBuf),
    /// Adds the game to the end of a file.
    Append(PathBuf),
    /// Writes games in this format, or in the one that the extension names.
    Export(ExportScope, Option<Target>, PathBuf),
    /// Does [`ExploreCommand::Prepare`], and writes the report's lines and games as PGN.
    Prepare(Selection, PathBuf),
    /// Explores a database or a PGN file from now on.
    Database(PathBuf),
    /// Takes the Syzygy tables of this folder from now on.
    Tablebases(PathBuf),
    /// Opens a Polyglot book, from which the computer then plays.
    Book(PathBuf),
    /// Follows a lesson.
    Learn(PathBuf),
    /// Solves the set-up positions of a PGN file, or the puzzles of Lichess's table.
    Puzzles(PathBuf, PuzzleFilter),
    /// Works with a repertoire, and takes it as the one that is meant from now on.
    Repertoire(PathBuf, RepertoireCommand),
    /// Analyses with this program from now on.
    Engine(PathBuf),
    /// Sets an option of the engine. Some options name files.
    EngineOption(EngineOption),
}
