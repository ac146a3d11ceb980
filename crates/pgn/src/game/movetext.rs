//! Movetext as it is typed or given in a flag. It goes through the same grammar, replay and builder
//! as a file, but the first fault refuses all of it.

use std::fmt;

use plycheck_chess::notation::{Language, WrittenMove, move_label};
use plycheck_chess::{Color, Position};

use super::{Game, GameBuilder};
use crate::check::{OptionSpelling, likely_cause};
use crate::grammar::{Decoder, Encoding, Event, MoveNumber, Parser, SyntaxError, TagsEnd, quote};
use crate::replay::{Line, Location, Observer, Replay};

/// Why movetext is refused. It prints as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MovetextError {
    /// The first thing that is wrong.
    pub kind: MovetextErrorKind,
    /// Where in the text that is.
    pub offset: usize,
    /// How many half-moves of the main line were played before it.
    pub plies: u32,
    /// All that could be read, with the moves from the fault on unplayed, for a search for repairs.
    pub tree: Box<Game>,
}

/// What can be wrong with movetext.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MovetextErrorKind {
    /// A move is illegal or ambiguous.
    Refused {
        /// The move as typed.
        text: String,
        /// What that says.
        written: Box<WrittenMove>,
        /// Where it was to be played.
        position: Box<Position>,
    },
    /// A word is no token.
    Unreadable {
        /// The word.
        word: String,
        /// Whether it is the first, and so may be meant as something else.
        opens_text: bool,
        /// The language of the piece letters.
        language: Language,
    },
    /// A move number is out of step.
    Number {
        /// The number as typed.
        text: String,
        /// Whose move it is.
        side: Color,
        /// The right number.
        due: u32,
    },
    /// Brackets or braces do not match, or a variation is out of place.
    Structure(SyntaxError),
    /// This text follows the result or is a tag.
    AfterEnd(String),
}

impl fmt::Display for MovetextError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(OptionSpelling::default(), f)
    }
}

impl MovetextError {
    /// Writes its sentence for a front end that sets options with `spelling`.
    pub fn write(&self, spelling: OptionSpelling, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            MovetextErrorKind::Refused { text, written, position } => {
                f.write_str(&written.refusal(position).sentence(&move_label(position, text)))
            }
            MovetextErrorKind::Unreadable { word, language, .. } => {
                write!(
                    f,
                    "`{word}` is not a move{}",
                    likely_cause(word.as_bytes(), *language, spelling)
                )
            }
            MovetextErrorKind::Number { text, side, due } => {
                write!(f, "the number says `{text}`, but this is {side}'s move {due}")
            }
            MovetextErrorKind::Structure(SyntaxError::VariationWithoutMove) => {
                f.write_str("a variation must come after the move that it replaces")
            }
            MovetextErrorKind::Structure(SyntaxError::TooDeep) => {
                f.write_str("the variations are nested too deeply")
            }
            MovetextErrorKind::Structure(_) => f.write_str("a brace or a bracket is not matched"),
            MovetextErrorKind::AfterEnd(text) if text.starts_with('[') => {
                write!(f, "`{text}` is a tag, but only moves belong here")
            }
            MovetextErrorKind::AfterEnd(text) => {
                write!(f, "`{text}` comes after the end of the game")
            }
        }
    }
}

impl std::error::Error for MovetextError {}

/// Whether move numbers count.
#[derive(Clone, Copy, PartialEq, Eq)]
enum TypedNumbers {
    Ignored,
    InStep,
}

/// Watches a replay for the first fault.
struct FirstError<'a> {
    text: &'a [u8],
    language: Language,
    numbers: TypedNumbers,
    /// With its offset.
    found: Option<(MovetextErrorKind, usize)>,
}

impl FirstError<'_> {
    fn word(&self, at: Location) -> String {
        quote(at.span.of(self.text), Some(Encoding::UTF_8))
    }

    fn note(&mut self, at: Location, fault: MovetextErrorKind) {
        self.found = Some((fault, at.span.start as usize));
    }
}

impl Observer for FirstError<'_> {
    fn number(&mut self, number: MoveNumber, position: Option<&Position>, at: Location) {
        let Some(position) = position.filter(|_| self.numbers == TypedNumbers::InStep) else {
            return;
        };
        let (side, due) = (position.turn(), position.move_number());
        if self.found.is_none() && !number.fits(due, side) {
            self.note(at, MovetextErrorKind::Number { text: self.word(at), side, due });
        }
    }

    fn unplayed(&mut self, written: WrittenMove, position: Option<&Position>, at: Location) {
        if let (None, Some(position)) = (&self.found, position) {
            let (written, position) = (Box::new(written), Box::new(*position));
            self.note(at, MovetextErrorKind::Refused { text: self.word(at), written, position });
        }
    }

    fn event(&mut self, event: Event, at: Location) {
        let (None, Event::Error(fault)) = (&self.found, event) else { return };
        self.note(
            at,
            match fault {
                SyntaxError::Unreadable => MovetextErrorKind::Unreadable {
                    word: self.word(at),
                    opens_text: at.span.start == 0,
                    language: self.language,
                },
                _ => MovetextErrorKind::Structure(fault),
            },
        );
    }
}

impl Game {
    fn from_movetext(
        start: Position,
        text: &[u8],
        language: Language,
        numbers: TypedNumbers,
    ) -> Result<Game, MovetextError> {
        let mut first = FirstError { text, language, numbers, found: None };
        let (mut builder, mut line) = (GameBuilder::continuing(), Line::default());
        let mut replay = Replay::new(Some(&start), &mut line, (&mut first, &mut builder));
        let length = Parser::new(language).movetext(text, TagsEnd::NONE, &mut replay);
        replay.finish();
        let rest = text[length..].trim_ascii();
        let after_end = || {
            let offset = text.len() - text[length..].trim_ascii_start().len();
            (MovetextErrorKind::AfterEnd(quote(rest, Some(Encoding::UTF_8))), offset)
        };
        let mut game =
            builder.into_tree(&Decoder::new(text, Some(Encoding::UTF_8)), start, language);
        game.describe_start();
        let Some((kind, offset)) = first.found.or_else(|| (!rest.is_empty()).then(after_end))
        else {
            return Ok(game);
        };
        let plies = line.steps.partition_point(|step| (step.offset as usize) < offset) as u32;
        Err(MovetextError { kind, offset, plies, tree: Box::new(game) })
    }
}

/// Makes a [`Game`] of moves as they are typed.
pub trait FromMovetext {
    /// The game that `moves` make from `start`, whatever their numbers say.
    fn from_moves(start: Position, moves: &str, language: Language) -> Result<Game, MovetextError>;
    /// Like [`FromMovetext::from_moves`], but a number must be in step: on a scoresheet, one that is not
    /// means that a move was skipped or typed twice.
    fn from_typed(start: Position, moves: &str, language: Language) -> Result<Game, MovetextError>;
}

impl FromMovetext for Game {
    fn from_moves(start: Position, moves: &str, language: Language) -> Result<Game, MovetextError> {
        Game::from_movetext(start, moves.as_bytes(), language, TypedNumbers::Ignored)
    }

    fn from_typed(start: Position, moves: &str, language: Language) -> Result<Game, MovetextError> {
        Game::from_movetext(start, moves.as_bytes(), language, TypedNumbers::InStep)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::tests::{movetext, read};

    #[test]
    fn the_first_fault_refuses_all() {
        for (moves, sentence) in [
            ("e4 * Ke7 rubbish", "`Ke7 rubbish` comes after the end of the game"),
            ("e4 1-0 e5", "`e5` comes after the end of the game"),
            ("e4\n\nrubbish", "`rubbish` comes after the end of the game"),
            ("e4 [Event \"?\"] d4", "`[Event \"?\"] d4` is a tag, but only moves belong here"),
            ("e4 Ke7", "1... Ke7 is illegal: Black's own pawn stands on e7"),
            (
                "e4 (d4 Nf9)",
                "`Nf9` is not a move: the board has only the files a to h and the ranks 1 to 8",
            ),
            ("e4 {open", "a brace or a bracket is not matched"),
            ("e4 (d4", "a brace or a bracket is not matched"),
        ] {
            let error = Game::from_moves(Position::default(), moves, Language::English);
            assert_eq!(error.unwrap_err().to_string(), sentence);
        }
    }

    #[test]
    fn only_typed_numbers_must_be_in_step() {
        let start = Position::default();
        for moves in ["1. e4 e5 3. Nf3", "1... e4", "1. e4 e5 2. ... Nf3"] {
            assert!(Game::from_moves(start, moves, Language::English).is_ok());
            let error = Game::from_typed(start, moves, Language::English).unwrap_err();
            assert!(matches!(error.kind, MovetextErrorKind::Number { .. }), "{moves}");
        }
    }

    #[test]
    fn movetext_is_grafted_onto_the_moves_that_are_there() {
        let mut game = read("1. e4 e5 {open} 2. Nf3 *");
        let node = game.main_line().next().unwrap();
        let typed = "! e5 {open} (c5 {sharp} 2. Sf3) 2. Lc4 Sf6";
        let other = Game::from_typed(*game.position(node), typed, Language::German).unwrap();
        let end = game.graft(node, &other);
        let expected = "1. e4 $1 e5 {open} (1... c5 {sharp} 2. Nf3) 2. Nf3 (2. Bc4 Nf6) *";
        assert_eq!((movetext(&game).as_str(), game.label(end).as_str()), (expected, "2... Nf6"));
    }
}
