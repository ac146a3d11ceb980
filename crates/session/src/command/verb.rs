//! A word that starts a command, and how its arguments are read.

use plycheck_chess::notation::Language;

use super::usage::{Parsed, UsageError};

/// A word that starts a command, with its help.
#[derive(Debug)]
pub struct Verb {
    /// The word.
    pub name: &'static str,
    /// Other words for it.
    pub aliases: &'static [&'static str],
    /// What it does, as a sentence without its full stop.
    pub summary: &'static str,
    /// A whole line that uses it.
    pub example: &'static str,
    /// Its arguments, as the help shows them.
    arguments: &'static str,
    pub(super) argument_kind: ArgumentKind,
    needs_argument: bool,
    reader: ArgumentReader,
}

#[derive(Clone, Copy, Debug)]
enum ArgumentReader {
    Plain(fn(&str) -> Parsed),
    /// For arguments that may hold moves.
    InLanguage(fn(&str, Language) -> Parsed),
}

/// What may follow a verb, which is also what Tab offers there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ArgumentKind {
    Nothing,
    /// Numbers or names, and perhaps these keywords.
    Words(&'static [&'static str]),
    /// The rest of the line as it is, in which `--force` is only text.
    Text,
    /// Selecting flags and a query.
    Selection,
    Move,
    Path,
    Player,
    Verb,
}

pub(super) const fn verb(
    name: &'static str,
    summary: &'static str,
    reader: fn(&str) -> Parsed,
) -> Verb {
    with_reader(name, summary, ArgumentReader::Plain(reader))
}

pub(super) const fn querying(
    name: &'static str,
    summary: &'static str,
    reader: fn(&str, Language) -> Parsed,
) -> Verb {
    with_reader(name, summary, ArgumentReader::InLanguage(reader))
}

const fn with_reader(name: &'static str, summary: &'static str, reader: ArgumentReader) -> Verb {
    let argument_kind = ArgumentKind::Nothing;
    Verb {
        name,
        aliases: &[],
        summary,
        example: name,
        arguments: "",
        argument_kind,
        needs_argument: false,
        reader,
    }
}

impl Verb {
    pub(super) const fn may_take(
        self,
        argument_kind: ArgumentKind,
        arguments: &'static str,
        example: &'static str,
    ) -> Verb {
        Verb { argument_kind, arguments, example, ..self }
    }

    pub(super) const fn needs(
        self,
        argument_kind: ArgumentKind,
        arguments: &'static str,
        example: &'static str,
    ) -> Verb {
        Verb { needs_argument: true, ..self.may_take(argument_kind, arguments, example) }
    }

    pub(super) const fn or(self, aliases: &'static [&'static str]) -> Verb {
        Verb { aliases, ..self }
    }

    /// The name and the arguments: `undo [N]`.
    pub fn usage(&self) -> String {
        format!("{} {}", self.name, self.arguments).trim_end().to_owned()
    }

    pub(super) fn read(&'static self, argument: &str, language: Language) -> Parsed {
        let fits = match argument {
            "" => !self.needs_argument,
            _ => self.argument_kind != ArgumentKind::Nothing,
        };
        match self.reader {
            _ if !fits => Err(UsageError::Shape { usage: self.usage(), example: self.example }),
            ArgumentReader::Plain(read) => read(argument),
            ArgumentReader::InLanguage(read) => read(argument, language),
        }
    }
}
