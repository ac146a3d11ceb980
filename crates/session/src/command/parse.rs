//! From a line to a command.

use plycheck_chess::notation::Language;

use super::usage::UsageError;
use super::verb::{ArgumentKind, Verb};
use super::words::{is_fen, split_word, without_semicolons};
use super::{Command, Consent, EnterCommand};

impl Command {
    /// Reads a command, moves or a whole game, and the `--force` that may go with it. Moves in a
    /// query are in `language`.
    pub fn parse(line: &str, language: Language) -> Result<(Command, Consent), UsageError> {
        let line = line.trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{FEFF}');
        let (word, argument) = split_word(line);
        let Some(verb) = Verb::named(word) else {
            let (text, consent) = without_force(line);
            return Ok((moves_or_game(text), consent));
        };
        let (text, consent) = match verb.argument_kind {
            ArgumentKind::Text | ArgumentKind::Selection => (argument, Consent::Unasked),
            _ => without_force(argument),
        };
        Ok((verb.read(text, language)?, consent))
    }
}

fn moves_or_game(text: &str) -> Command {
    let is_remark = text.starts_with(['%', '#', ';']) && !text.contains('\n');
    if text.is_empty() || is_remark {
        Command::Nothing
    } else if text.starts_with('[') || is_fen(text) {
        Command::Enter(EnterCommand::Paste(text.to_owned()))
    } else {
        Command::Enter(EnterCommand::Line(without_semicolons(text)))
    }
}

/// The text without a `--force` at either end, and the answer that it stands for.
fn without_force(text: &str) -> (&str, Consent) {
    match text.strip_suffix("--force").or_else(|| text.strip_prefix("--force ")) {
        Some(bare) => (bare.trim(), Consent::Given),
        None => (text, Consent::Unasked),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::command::{Access, EditCommand, PathCommand};

    fn parse(line: &str) -> Result<(Command, Consent), UsageError> {
        Command::parse(line, Language::English)
    }

    #[test]
    fn every_example_is_a_command_of_its_verb() {
        for verb in Verb::all() {
            assert_eq!(split_word(verb.example).0, verb.name);
            assert!(parse(verb.example).is_ok(), "{}", verb.example);
        }
    }

    #[test]
    fn a_line_that_names_a_file_is_marked() {
        let access = |line| parse(line).unwrap().0.access();
        for line in ["load a", "save a", "append a", "export a.html", "db a", "stats", "web"] {
            assert_eq!(access(line), Access::Named, "{line}");
        }
        for line in ["save", "export fen", "learn", "eval", "game 2", "explore"] {
            assert_eq!(access(line), Access::Chosen, "{line}");
        }
        for line in ["e4", "comment save a", "undo", "flag white"] {
            assert_eq!(access(line), Access::Memory, "{line}");
        }
    }

    #[test]
    fn force_is_an_answer_except_in_free_text() {
        assert!(matches!(
            parse("save a.pgn --force"),
            Ok((Command::Path(PathCommand::Save(path)), Consent::Given)) if path.ends_with("a.pgn")
        ));
        assert!(matches!(
            parse("comment use --force"),
            Ok((Command::Edit(EditCommand::AddComment(text)), Consent::Unasked))
                if text == "use --force"
        ));
    }
}
