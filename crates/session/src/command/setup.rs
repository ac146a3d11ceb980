//! The commands that set up a position, and the words for them.

use plycheck_chess::notation::Language;
use plycheck_chess::{Bitboard, Color, File, Piece, Rank, Role, Square};

use super::usage::{Parsed, UsageError};

/// Sets up a position by placing pieces. [`TrainCommand::Stop`](super::TrainCommand) gives that up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SetupCommand {
    /// Makes these edits, to the position on the board unless one is being set up already.
    Edit(Vec<SetupEdit>),
    /// The same, but on an empty board if a king is placed, and with [`SetupCommand::Done`] at once
    /// if the position can be played from.
    Describe(Vec<SetupEdit>),
    /// Starts a game from the position.
    Done,
}

/// One change to a position that is being set up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SetupEdit {
    /// Puts a piece on a square, or takes it off. A king leaves the square where it stood.
    Put(Square, Option<Piece>),
    /// Gives a side the move.
    Turn(Color),
    /// Takes every piece off.
    Clear,
    /// Puts the pieces as at the start of a game.
    Start,
    /// Lets only the rooks of these corners castle.
    Castling(Bitboard),
    /// Says that a pawn has just skipped this square.
    EnPassant(Square),
}

const EXPECTED: &str = "a piece on a square; Ke1 is White's, ke8 Black's, and -e2 clears one";

impl SetupEdit {
    /// The rooks that the letters of a FEN's castling field name.
    pub fn castling(letters: &str) -> Option<SetupEdit> {
        let corner = |letter| {
            let place = "KQkq".find(letter)?;
            let (file, rank) = ([7, 0][place % 2], [0, 7][place / 2]);
            Some(Square::new(File::ALL[file], Rank::ALL[rank]))
        };
        let letters = if matches!(letters, "-" | "none") { "" } else { letters };
        letters.chars().map(corner).collect::<Option<_>>().map(SetupEdit::Castling)
    }

    /// Reads `Ke1 Pe2 ke8 black`, or as books have it, `White: Ke1, e2. Black: Ke8. Black to move`.
    pub(crate) fn parse_all(text: &str, language: Language) -> Parsed<Vec<SetupEdit>> {
        let words = text.split([' ', '\t', '\n', ',', ';', ':', '.']).filter(|it| !it.is_empty());
        let (mut words, mut owner, mut edits) = (words.peekable(), None, Vec::new());
        while let Some(word) = words.next() {
            let lower = word.to_lowercase();
            if let Some(side) = Color::ALL.into_iter().find(|side| side.name() == lower) {
                let is_to_move = words.next_if(|next| next.eq_ignore_ascii_case("to")).is_some();
                words.next_if(|_| is_to_move);
                let owns = !is_to_move
                    && words.peek().is_some_and(|it| placement(it, Some(side), language).is_some());
                owner = owns.then_some(side);
                edits.extend((!owns).then_some(SetupEdit::Turn(side)));
                continue;
            }
            edits.push(match lower.as_str() {
                "pawn" | "pawns" | "and" => continue,
                "clear" => SetupEdit::Clear,
                "start" => SetupEdit::Start,
                "castling" => words.next().and_then(SetupEdit::castling).ok_or_else(|| {
                    UsageError::not(word, "followed by some of KQkq, or by - for none")
                })?,
                "ep" => words
                    .next()
                    .and_then(|it| it.parse().ok())
                    .map(SetupEdit::EnPassant)
                    .ok_or_else(|| {
                        UsageError::not(word, "followed by the square that the pawn has skipped")
                    })?,
                _ => placement(word, owner, language)
                    .ok_or_else(|| UsageError::not(word, EXPECTED))?,
            });
        }
        Ok(edits)
    }
}

/// With no `owner`, a capital letter is White's and a small one Black's.
fn placement(word: &str, owner: Option<Color>, language: Language) -> Option<SetupEdit> {
    let (letter, square) = word.split_at_checked(word.len().checked_sub(2)?)?;
    let (square, capital) = (square.to_ascii_lowercase().parse().ok()?, letter.to_uppercase());
    if letter == "-" {
        return Some(SetupEdit::Put(square, None));
    }
    let own =
        Role::ALL.into_iter().find(|&role| role != Role::Pawn && language.letter(role) == capital);
    let role = own.or(matches!(&*capital, "" | "P").then_some(Role::Pawn))?;
    let by_case =
        (!letter.is_empty()).then_some(if letter == capital { Color::White } else { Color::Black });
    Some(SetupEdit::Put(square, Some(Piece { color: owner.or(by_case)?, role })))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Option<Vec<SetupEdit>> {
        SetupEdit::parse_all(text, Language::English).ok()
    }

    #[test]
    fn a_position_reads_the_same_as_letters_and_as_books_print_it() {
        let short = read("Ke1 Pb4 ke8 bb5 black").unwrap();
        assert_eq!(short.len(), 5);
        assert_eq!(read("White: Ke1, pawn b4. Black: Ke8, Bb5. Black to move").unwrap(), short);
        assert_eq!(read("white ke1 b4 black KE8 bb5 black").unwrap(), short);
        let german = SetupEdit::parse_all("Ke1 Pb4 ke8 lb5 black", "de".parse().unwrap());
        assert_eq!(german.ok(), Some(short));
    }

    #[test]
    fn what_could_be_misread_is_refused() {
        for text in ["e4", "Ke9", "Xe4", "é4", "castling X", "ep", "black to move e4"] {
            assert_eq!(read(text), None, "{text}");
        }
    }

    #[test]
    fn no_jumble_of_words_panics() {
        let parts = ["K", "e", "4", "-", " ", "white", "to", "ep", "castling", "é", "♔", ":"];
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..2000 {
            let text: String = (0..8).filter_map(|_| random.choice(parts)).collect();
            assert!(read(&text).is_none_or(|edits| edits.len() <= 8), "{text}");
        }
    }
}
