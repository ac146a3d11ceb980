//! What has been done or found, where a sentence says it all.

use std::fmt::{self, Display};
use std::path::PathBuf;

use plycheck_chess::notation::{Language, count, list, piece_on};
use plycheck_chess::{Color, Move, Outcome, Position, Role, Square, Variant};
use plycheck_pgn::check::Status;
use plycheck_pgn::grammar::Forfeit;
use plycheck_pgn::replay::winnable::Winnability;
use plycheck_query::openings::Opening;
use plycheck_study::engine::Level;

/// A change that can be taken back. Moves are named with their numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// This move was played.
    Move(String),
    /// The line that starts with this move was promoted.
    Promotion(String),
    /// The line that starts with this move was deleted.
    Deletion(String),
    /// This move was replaced.
    Replacement(String),
    /// The comments at this move were changed.
    Comment(String),
    /// The glyphs of this move were changed.
    Glyphs(String),
    /// The tags of these names were set or removed.
    Tags(Vec<String>),
    /// A game, a position or moves were pasted.
    Paste,
    /// The board and the players were named.
    Pairing,
    /// Lots were drawn for colours.
    Lots,
    /// A draw was offered.
    DrawOffer,
    /// A draw was declined.
    DrawDeclined,
    /// A repair was applied.
    Repair,
    /// A scoresheet was read.
    Sheet,
    /// This move of a scoresheet was settled.
    SheetAnswer(String),
    /// An engine's line was added.
    EngineLine,
    /// The moves of another game were added.
    GameLine,
    /// An engine's verdicts were written into the game.
    Annotation,
    /// This result was set.
    Result(Outcome),
    /// A player resigned.
    Resignation,
    /// The players agreed a draw.
    Agreement,
    /// A flag fell.
    FlagFall,
    /// A draw was claimed, perhaps by declaring this move.
    Claim(Option<String>),
}

impl Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Change::Move(label) => f.write_str(label),
            Change::Promotion(label) => write!(f, "the promotion of {label}"),
            Change::Deletion(label) => write!(f, "the deletion of {label}"),
            Change::Replacement(label) => write!(f, "the replacement of {label}"),
            Change::Comment(label) => write!(f, "the change of the comment at {label}"),
            Change::Glyphs(label) => write!(f, "the change of the glyphs at {label}"),
            Change::Tags(names) => {
                let noun = if names.len() == 1 { "tag" } else { "tags" };
                write!(f, "the change of the {} {noun}", list(names, "and"))
            }
            Change::Paste => f.write_str("the paste"),
            Change::Pairing => f.write_str("the pairing"),
            Change::Lots => f.write_str("the drawing of lots"),
            Change::DrawOffer => f.write_str("the offer of a draw"),
            Change::DrawDeclined => f.write_str("the refusal of the draw"),
            Change::Sheet => f.write_str("the scoresheet"),
            Change::SheetAnswer(label) => write!(f, "the answer about {label}"),
            Change::Repair => f.write_str("the repair"),
            Change::EngineLine => f.write_str("the engine's line"),
            Change::GameLine => f.write_str("the line from another game"),
            Change::Annotation => f.write_str("the annotation"),
            Change::Result(result) => write!(f, "the result {result}"),
            Change::Resignation => f.write_str("the resignation"),
            Change::Agreement => f.write_str("the agreed draw"),
            Change::FlagFall => f.write_str("the flag fall"),
            Change::Claim(None) => f.write_str("the claim"),
            Change::Claim(Some(label)) => write!(f, "the claim with {label}"),
        }
    }
}

/// Something that has been done or found. It prints as a sentence.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Message {
    /// A game has started from the usual array.
    NewGame,
    /// A game has started from the Chess960 array of this number.
    NewChess960(u16),
    /// A game of this variant has started.
    NewVariant(Variant),
    /// A game has started from a set-up position.
    NewPosition,
    /// A game is on the board: its number in the collection if it has one, its title and its result.
    Opened(Option<usize>, String, Outcome),
    /// What was pasted has taken the place of the game on the board.
    PastedGame,
    /// These pasted moves have joined the game, in a variation or not.
    PastedLine {
        /// The moves, numbered.
        moves: String,
        /// Whether they end in a variation.
        is_variation: bool,
    },
    /// The game has these moves already.
    KnownLine(String),
    /// The new game has kept the tags of the event that this describes.
    SameEvent(String),
    /// The head of the scoresheet is filled in: its Round tag, title and result.
    Paired(Option<String>, String, Outcome),
    /// The game is recorded as not played.
    Forfeited(Forfeit),
    /// The open file has no player of this name yet.
    NewName(String),
    /// The good moves of a refused line were played, and this is the rest of it.
    Kept(String),
    /// The moves that were entered start a side line.
    InVariation,
    /// These changes were taken back, given in the order in which they were made.
    TookBack(Vec<Change>),
    /// These changes were restored.
    Restored(Vec<Change>),
    /// The line that starts with this move was promoted.
    Promoted(String),
    /// This move was deleted, and so many half-moves after it.
    Deleted(String, usize),
    /// A repair was applied, and so many half-moves replay.
    Repaired(u32),
    /// The game has this status, and so many half-moves replay.
    Checked(Status, u32),
    /// The move at the cursor, with its glyphs as they now are.
    Marked(String),
    /// There is no comment at the cursor.
    NoComment,
    /// The lots gave White to the first of these, and Black to the second.
    Lots([String; 2]),
    /// The lots gave this side to the player who asked.
    Lot(Color),
    /// This side has declined a draw.
    Declined(Color),
    /// The computer has declined a draw.
    ComputerDeclined,
    /// The result is now the second of these, and was the first.
    ResultSet(Outcome, Outcome),
    /// Whether a side can still mate from a position.
    Prospect(Position, Color, Winnability),
    /// The search for this side's mate was interrupted.
    SearchStopped(Color),
    /// Piece letters are read in this language.
    Language(Language),
    /// The explorer counts the games of this file.
    ExplorerSource(PathBuf),
    /// The name of the opening on the board.
    Opening(Option<Opening>),
    /// These moves of an engine's were added.
    AddedLine {
        /// The moves, numbered.
        moves: String,
        /// Whether they went into a variation of the last move, since the game ends here.
        varies_last_move: bool,
    },
    /// The piece on this square should move, says an exercise or the engine of this name.
    HintPiece(Position, Square, Option<String>),
    /// This move should be played, says an exercise or the engine of this name.
    HintMove(Position, Move, Option<String>),
    /// The user has this side against the computer.
    Playing(Color, Level),
    /// The computer has stopped playing.
    StoppedPlaying,
    /// Whether the engine follows the board from now on.
    EngineFollows(bool),
    /// This engine is running with the new setting.
    EngineSet(String),
    /// A game that an earlier session left unsaved is on the board, and would be saved to this file.
    Recovered(Option<PathBuf>),
    /// The Laws ended the game at this moment.
    EndedAt(String),
}

/// What a player must know to begin.
fn aim(variant: Variant) -> &'static str {
    match variant {
        Variant::Crazyhouse => "a piece that you take can be dropped as your own, as in N@f3",
        Variant::ThreeCheck => "the third check wins",
        Variant::KingOfTheHill => "a king on d4, e4, d5 or e5 wins",
        Variant::RacingKings => "the first king on the eighth rank wins, and nobody may give check",
        Variant::Horde => "White must mate, and Black must take every piece",
        Variant::Atomic => "a capture blows up the captor and all but pawns around it",
        Variant::Antichess => "captures are compulsory, and whoever cannot move wins",
        _ => "mate wins",
    }
}

impl Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Message::NewGame => write!(f, "New game."),
            Message::NewVariant(variant) => write!(f, "{variant}: {}.", aim(*variant)),
            Message::NewChess960(number) => write!(f, "Chess960, position {number}."),
            Message::NewPosition => write!(f, "New game from that position."),
            Message::Opened(Some(number), title, result) => {
                write!(f, "Game {number}: {title}, {result}")
            }
            Message::Opened(None, title, result) => write!(f, "{title}, {result}"),
            Message::PastedGame => write!(f, "The paste has opened as a new game."),
            Message::PastedLine { moves, is_variation } => {
                let place = if *is_variation { "as a variation" } else { "to the main line" };
                write!(f, "Added {moves} {place}.")
            }
            Message::KnownLine(moves) => write!(f, "The game has {moves} already."),
            Message::SameEvent(event) => write!(f, "It keeps the tags of {event}."),
            Message::Paired(Some(round), title, result) => {
                write!(f, "Round {round}: {title}, {result}")
            }
            Message::Paired(None, title, result) => write!(f, "{title}, {result}"),
            Message::Forfeited(forfeit) => write!(f, "It is a forfeit, {}.", forfeit.as_str()),
            Message::NewName(name) => {
                write!(
                    f,
                    "No player of the file is called {name}, so the name is taken as it is. Check that it is whole."
                )
            }
            Message::Kept(rest) => write!(f, "Still to be entered: {rest}"),
            Message::InVariation => write!(f, "This is a variation."),
            Message::TookBack(changes) => write!(f, "Took back {}.", names(changes)),
            Message::Restored(changes) => write!(f, "Restored {}.", names(changes)),
            Message::Promoted(label) => {
                write!(f, "{label} is now the line, and the move that was is a variation.")
            }
            Message::Deleted(label, 0) => write!(f, "Deleted {label}."),
            Message::Deleted(label, after) => {
                write!(f, "Deleted {label} and the {} after it.", count(*after, "half-move"))
            }
            Message::Repaired(plies) => {
                write!(f, "Repaired; {} replay.", count(*plies, "half-move"))
            }
            Message::Checked(status, plies) => {
                write!(f, "The game is {}: {} replay.", status.name(), count(*plies, "half-move"))
            }
            Message::Marked(label) => f.write_str(label),
            Message::NoComment => write!(f, "There is no comment here."),
            Message::Lots([white, black]) => write!(f, "{white} has White, and {black} has Black."),
            Message::Lot(side) => write!(f, "The player who asked has {side}."),
            Message::Declined(side) => write!(f, "{side} declines the draw."),
            Message::ComputerDeclined => write!(f, "The computer declines, and wants to play on."),
            Message::ResultSet(old, new) if old == new || *old == Outcome::Unknown => {
                write!(f, "The result is {new}.")
            }
            Message::ResultSet(old, new) => write!(f, "The result is {new}; it was {old}."),
            Message::Prospect(position, side, prospect) => {
                write_prospect(f, position, *side, prospect)
            }
            Message::SearchStopped(side) => write!(f, "The search for {side} was stopped."),
            Message::Language(language) => {
                let letters = Role::ALL.into_iter().rev().filter(|&role| role != Role::Pawn);
                let letters = list(letters.map(|role| language.letter(role)), "and");
                write!(f, "The piece letters are {letters}.")
            }
            Message::ExplorerSource(path) => write!(f, "Exploring {}.", path.display()),
            Message::Opening(Some(opening)) => write!(f, "{opening}"),
            Message::Opening(None) => write!(f, "This position has no name."),
            Message::AddedLine { moves, .. } => write!(f, "Added {moves}."),
            Message::HintPiece(position, square, engine) if position.role_at(*square).is_none() => {
                write!(f, "Look at a drop on {square}{}.", says(engine))
            }
            Message::HintPiece(position, square, engine) => {
                write!(f, "Look at {}{}.", piece_on(position, *square), says(engine))
            }
            Message::HintMove(position, mv, engine) => {
                write!(f, "Play {}{}.", position.san(*mv), says(engine))
            }
            Message::Playing(side, level) => {
                write!(f, "You have {side} against the built-in engine, level {}.", level.name())
            }
            Message::EngineFollows(true) => write!(f, "The engine follows the board."),
            Message::EngineFollows(false) => write!(f, "The engine no longer follows the board."),
            Message::EngineSet(engine) => write!(f, "That is set for {engine}."),
            Message::StoppedPlaying => {
                write!(f, "The computer has stopped playing; you move for both sides.")
            }
            Message::Recovered(None) => write!(f, "Restored. The game is not saved yet."),
            Message::Recovered(Some(path)) => {
                write!(f, "Restored. The game is not saved in {} yet.", path.display())
            }
            Message::EndedAt(when) => write!(f, "That was {when}."),
        }
    }
}

fn write_prospect(
    f: &mut fmt::Formatter<'_>,
    position: &Position,
    side: Color,
    prospect: &Winnability,
) -> fmt::Result {
    match prospect {
        Winnability::MatesBy(moves) if moves.is_empty() => write!(f, "{side} has mated."),
        Winnability::MatesBy(moves) => {
            let moves = position.numbered_line(moves.iter().copied());
            write!(f, "{side} can still mate, for example by {moves}")
        }
        Winnability::CannotMate => write!(f, "{side} cannot mate by any series of legal moves."),
        Winnability::Undecided => {
            write!(f, "For {side}, neither a mate nor a proof that there is none was found.")
        }
    }
}

fn says(engine: &Option<String>) -> String {
    engine.as_ref().map(|name| format!(", says {name}")).unwrap_or_default()
}

fn names(changes: &[Change]) -> String {
    match changes {
        [first, _, _, _, .., last] => format!("{} changes, from {first} to {last}", changes.len()),
        _ => list(changes, "and"),
    }
}
