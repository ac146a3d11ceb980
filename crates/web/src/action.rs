//! All that a browser can ask for. No action holds a path, a program or a line of commands; a
//! file is only ever picked from those that the session lists.

use std::fmt::Display;
use std::num::NonZeroUsize;
use std::str::FromStr;

use plycheck_chess::{Color, Move, Position, Role, Square};
use plycheck_session::GivenMove;
use plycheck_study::engine::Level;
use serde::{Deserialize, Deserializer};

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum PageAction {
    Move(Coordinates),
    /// With the move to declare, if there is one.
    Claim(Option<Coordinates>),
    Resign,
    Draw,
    Accept,
    Decline,
    New {
        chess960: bool,
        bot: Option<Bot>,
    },
    Flip,
    /// A step of the game's data.
    Go(usize),

    Undo,
    Redo,
    Promote,
    Delete,
    /// A finding of the game's data, from 0, and one of its repairs, from 1.
    Fix {
        finding: usize,
        choice: NonZeroUsize,
    },
    /// The comments before and after the move, unless they stay as they are, and its glyphs.
    Annotate {
        preface: Option<String>,
        comment: Option<String>,
        nags: Vec<u8>,
    },
    /// Names and values. An empty value removes its tag.
    Tags(Vec<(String, String)>),
    Paste(String),
    /// To the game's file, or to a new one if it has none.
    Save,
    SaveAsUtf8,
    /// The game as its file has it.
    Reload,
    /// A game that was left unsaved, by its place in the state's list.
    Recover(usize),
    DiscardRecoverable(usize),
    /// One of the files nearby, by its name.
    OpenFile(String),

    Learn,
    ResumeLesson,
    Puzzles,
    /// The set-up positions of the open file.
    OwnPuzzles,
    /// The open file, as this side's repertoire.
    Drill(#[serde(deserialize_with = "parsed")] Color),
    Hint,
    Skip,
    NextExercise,
    Stop,
    Evaluate,
    /// One of the engine's lines.
    Add(NonZeroUsize),

    /// The games whose tags have these words.
    List(String),
    /// The games that meet this query.
    Find(String),
    /// The open file's games that reach the position.
    Here,
    /// The explorer's games that do.
    HereInDatabase,
    More,
    ListAgain,
    PreviousGame,
    NextGame,
    /// A game of the open file, by its number.
    Open(NonZeroUsize),
    /// A game of the explorer's, by its place in the list.
    Top(NonZeroUsize),
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Bot {
    #[serde(deserialize_with = "parsed")]
    pub level: Level,
    /// The person's side.
    #[serde(deserialize_with = "parsed")]
    pub side: Color,
}

fn parsed<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(text: D) -> Result<T, D::Error> {
    String::deserialize(text)?.parse().map_err(serde::de::Error::custom)
}

/// Two squares and perhaps a promotion, as in `e7e8q`. The move need not be legal.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Coordinates(Square, Square, Option<Role>);

impl Coordinates {
    pub fn given(self) -> GivenMove {
        GivenMove::Squares(self.0, self.1, self.2)
    }

    pub fn legal_in(self, position: &Position) -> Option<Move> {
        let Coordinates(from, to, promotion) = self;
        let fits = |mv: &Move| {
            let named = if position.is_chess960() { mv.target() } else { mv.to() };
            (mv.from(), named, mv.promotion()) == (from, to, promotion)
        };
        position.legal_moves().into_iter().find(fits)
    }
}

impl TryFrom<String> for Coordinates {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Coordinates, Self::Error> {
        let read = || {
            let promotion = match text.get(4..)? {
                "" => None,
                "q" => Some(Role::Queen),
                "r" => Some(Role::Rook),
                "b" => Some(Role::Bishop),
                "n" => Some(Role::Knight),
                _ => return None,
            };
            Some(Coordinates(
                text.get(..2)?.parse().ok()?,
                text.get(2..4)?.parse().ok()?,
                promotion,
            ))
        };
        read().ok_or("a move is two squares, as in e2e4 or e7e8q")
    }
}
