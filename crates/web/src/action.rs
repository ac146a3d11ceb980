//! All that a browser can ask for. No action holds a path, a program or a line of commands; a
//! file is only ever picked from those that the session lists.

use std::fmt::Display;
use std::num::NonZeroUsize;
use std::str::FromStr;

use plycheck_chess::{Color, Move, Position, Role, Variant};
use plycheck_session::GivenMove;
use plycheck_study::engine::Level;
use serde::{Deserialize, Deserializer};

use crate::draft::DraftEdit;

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
        #[serde(default, deserialize_with = "parsed")]
        variant: Variant,
        bot: Option<Bot>,
    },
    /// Changes the position that is being set up, which begins as the one on the board.
    Setup(Vec<DraftEdit>),
    /// Starts a game from it.
    SetupDone(Option<Bot>),
    /// Plays on from the position on the board.
    PlayOn(Bot),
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
    /// The text of a scoresheet, and of the other player's.
    Transcribe(String, String),
    /// One of the choices for the sheet's next move, from 1; 0 for no move.
    SheetChoice(usize),
    /// That move as it is typed.
    SheetAnswer(String),
    NextDoubt,
    CloseSheet,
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
    /// All that is due.
    Daily,
    /// Whose progress is kept; the user's, if it is empty.
    Pupil(String),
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
    /// From that game to one's own.
    OwnGame,
    /// The same, with its moves as a line.
    AddGame,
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

/// A move as UCI writes it: `e7e8q` or `N@f3`. It need not be legal.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Coordinates(GivenMove);

impl Coordinates {
    pub fn given(&self) -> GivenMove {
        self.0.clone()
    }

    pub fn legal_in(&self, position: &Position) -> Option<Move> {
        let fits = |mv: &Move| match self.0 {
            GivenMove::Squares(from, to, promotion) => {
                let named = if position.is_chess960() { mv.target() } else { mv.to() };
                !mv.is_drop() && (mv.from(), named, mv.promotion()) == (from, to, promotion)
            }
            GivenMove::Drop(role, to) => mv.is_drop() && (mv.role(), mv.to()) == (role, to),
            GivenMove::Typed(_) => false,
        };
        position.legal_moves().into_iter().find(fits)
    }
}

impl TryFrom<String> for Coordinates {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Coordinates, Self::Error> {
        let role = |letter: u8| {
            Role::ALL.into_iter().find(|role| role.letter() == letter.to_ascii_uppercase().into())
        };
        let square = |at: usize| text.get(at..at + 2)?.parse().ok();
        let read = || {
            Some(match *text.as_bytes() {
                [letter, b'@', _, _] => GivenMove::Drop(role(letter)?, square(2)?),
                [_, _, _, _] => GivenMove::Squares(square(0)?, square(2)?, None),
                [_, _, _, _, new] => GivenMove::Squares(square(0)?, square(2)?, Some(role(new)?)),
                _ => return None,
            })
        };
        read()
            .map(Coordinates)
            .ok_or("a move is two squares, as in e2e4 or e7e8q, or a drop, as in N@f3")
    }
}
