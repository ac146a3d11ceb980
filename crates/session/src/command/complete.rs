//! What Tab can complete.

use std::sync::Arc;

use plycheck_chess::Position;
use plycheck_chess::notation::Language;
use plycheck_pgn::game::Game;
use plycheck_pgn::internal::FromMovetext;
use plycheck_query::matching::fold;

use super::verb::{ArgumentKind, Verb};
use super::words::split_word;

/// Completes lines in one position. It is a copy, so the session is free while a line is typed.
#[derive(Clone, Debug, Default)]
pub struct Completer {
    position: Position,
    language: Language,
    players: Arc<[String]>,
}

/// What the end of a line may become.
#[derive(Debug, PartialEq, Eq)]
pub enum Completion {
    /// Any of these words, in place of the text from this offset on.
    Words(usize, Vec<String>),
    /// A path, which starts at this offset and may hold spaces.
    Path(usize),
}

impl Completer {
    pub(crate) fn new(position: Position, language: Language, players: Arc<[String]>) -> Completer {
        Completer { position, language, players }
    }

    /// What may follow `line`.
    pub fn complete(&self, line: &str) -> Completion {
        let start = line.rfind(' ').map_or(0, |space| space + 1);
        let (earlier, word) = line.split_at(start);
        let verbs = || Verb::all().map(|verb| verb.name.to_owned());
        let (first, argument) = split_word(line.trim_start());
        let verb = Verb::named(first).filter(|_| !earlier.trim().is_empty());
        let mut options: Vec<String> = match verb.map(|verb| verb.argument_kind) {
            Some(ArgumentKind::Path) => return Completion::Path(line.len() - argument.len()),
            Some(ArgumentKind::Player) => return Completion::Words(start, self.names(word)),
            Some(ArgumentKind::Verb) => verbs().collect(),
            Some(ArgumentKind::Move) => self.moves(self.position),
            Some(ArgumentKind::Selection) => plycheck_query::CRITERIA
                .iter()
                .filter(|it| it.name != plycheck_query::SYZYGY)
                .map(|it| format!("--{}", it.name))
                .collect(),
            Some(ArgumentKind::Words(words)) => words.iter().map(|&word| word.to_owned()).collect(),
            Some(ArgumentKind::Nothing | ArgumentKind::Text) => Vec::new(),
            None if earlier.trim().is_empty() => verbs().chain(self.moves(self.position)).collect(),
            None => self.after(earlier).map(|position| self.moves(position)).unwrap_or_default(),
        };
        options.retain(|option| option.starts_with(word));
        options.sort();
        Completion::Words(start, options)
    }

    /// The players whose names start with `word`, whatever its case and accents.
    fn names(&self, word: &str) -> Vec<String> {
        let word = fold(word);
        self.players.iter().filter(|name| fold(name).starts_with(&word)).cloned().collect()
    }

    fn moves(&self, position: Position) -> Vec<String> {
        position
            .legal_moves()
            .into_iter()
            .map(|mv| self.language.spell(&position.san(mv)))
            .collect()
    }

    /// Moves earlier on the line have been played by the time that the last one is.
    fn after(&self, earlier: &str) -> Option<Position> {
        let game = Game::from_moves(self.position, earlier, self.language).ok()?;
        Some(*game.position(game.end_of(Game::START)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_verb_completes_its_own_kind_of_argument() {
        let players = ["Müller, A.".to_owned(), "White, B.".to_owned()].into();
        let completer = Completer::new(Position::default(), Language::English, players);
        for (line, start, word) in [
            ("hist", 0, "history"),
            ("e4 e5 Bb", 6, "Bb5"),
            ("help cl", 5, "claim"),
            ("flag w", 5, "white"),
            ("game mul", 5, "Müller, A."),
        ] {
            assert_eq!(completer.complete(line), Completion::Words(start, vec![word.to_owned()]));
        }
        assert_eq!(completer.complete("append games (1"), Completion::Path(7));
    }
}
