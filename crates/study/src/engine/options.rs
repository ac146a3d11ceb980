//! An engine's options: those that it offers, and the values that the user gives them.

use std::fmt;
use std::str::FromStr;

use plycheck_chess::notation::list;

use super::EngineErrorKind;

pub(super) const LINES: &str = "MultiPV";
pub(super) const CHESS960: &str = "UCI_Chess960";
pub(super) const VARIANT: &str = "UCI_Variant";
pub(super) const THREADS: &str = "Threads";

/// A value for an option, read from `NAME=VALUE`, or from `NAME` alone for a button.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EngineOption {
    pub(super) name: String,
    pub(super) value: String,
}

/// Text that is no [`EngineOption`].
#[derive(Debug, thiserror::Error)]
#[error("write an option as NAME=VALUE, on one line, as in Hash=256")]
pub struct ParseOptionError;

impl FromStr for EngineOption {
    type Err = ParseOptionError;

    fn from_str(text: &str) -> Result<EngineOption, ParseOptionError> {
        let (name, value) = text.split_once('=').unwrap_or((text, ""));
        // A line break would start another command.
        if name.trim().is_empty() || text.contains(char::is_control) {
            return Err(ParseOptionError);
        }
        let name = if name.trim().eq_ignore_ascii_case("lines") { LINES } else { name.trim() };
        Ok(EngineOption { name: name.to_owned(), value: value.trim().to_owned() })
    }
}

impl EngineOption {
    /// Whether it has this name, in any letter case.
    pub fn is_called(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// Empty for a button.
    pub fn value(&self) -> &str {
        &self.value
    }

    /// The command that sets it, in the engine's own spelling, if the engine takes this value.
    pub(super) fn command(&self, offered: &[OfferedOption]) -> Result<String, EngineErrorKind> {
        let Some(OfferedOption { name, kind, .. }) =
            offered.iter().find(|option| self.is_called(&option.name))
        else {
            let offered = offered.iter().map(|option| option.name.clone()).collect();
            return Err(EngineErrorKind::NoSuchOption { name: self.name.clone(), offered });
        };
        match kind.spelling(&self.value) {
            Some(_) if *kind == OptionKind::Button => Ok(format!("setoption name {name}")),
            Some(value) => Ok(format!("setoption name {name} value {value}")),
            None => Err(EngineErrorKind::BadValue {
                name: name.clone(),
                value: self.value.clone(),
                kind: kind.to_string(),
            }),
        }
    }
}

/// An option as an engine declares it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OfferedOption {
    /// It may hold spaces.
    pub name: String,
    /// The values that it takes.
    pub kind: OptionKind,
    /// Its value unless it is set.
    pub default: String,
}

/// The values that an option takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OptionKind {
    /// True or false.
    Switch,
    /// A whole number from the first to the second.
    Number(i64, i64),
    /// One of these words.
    Choice(Vec<String>),
    /// None: setting it does something.
    Button,
    /// Any text.
    Text,
}

impl OptionKind {
    fn spelling(&self, value: &str) -> Option<String> {
        match self {
            OptionKind::Switch => match value.to_ascii_lowercase().as_str() {
                "true" | "on" => Some("true".into()),
                "false" | "off" => Some("false".into()),
                _ => None,
            },
            OptionKind::Number(least, most) => {
                let number: i64 = value.parse().ok()?;
                (*least..=*most).contains(&number).then(|| number.to_string())
            }
            OptionKind::Choice(words) => {
                words.iter().find(|word| word.eq_ignore_ascii_case(value)).cloned()
            }
            OptionKind::Button => value.is_empty().then(String::new),
            OptionKind::Text if value.is_empty() => Some("<empty>".into()),
            OptionKind::Text => Some(value.to_owned()),
        }
    }
}

impl fmt::Display for OptionKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            OptionKind::Switch => f.write_str("true or false"),
            OptionKind::Number(i64::MIN, i64::MAX) => f.write_str("a number"),
            OptionKind::Number(least, most) => write!(f, "a number from {least} to {most}"),
            OptionKind::Choice(words) => f.write_str(&list(words, "or")),
            OptionKind::Button => f.write_str("no value"),
            OptionKind::Text => f.write_str("text"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn command(text: &str) -> Result<String, String> {
        let offered = [
            ("Hash", OptionKind::Number(1, 64)),
            ("Clear Hash", OptionKind::Button),
            ("Ponder", OptionKind::Switch),
            ("SyzygyPath", OptionKind::Text),
        ]
        .map(|(name, kind)| OfferedOption {
            name: name.into(),
            kind,
            default: String::new(),
        });
        let option: EngineOption =
            text.parse().map_err(|error: ParseOptionError| error.to_string())?;
        option.command(&offered).map_err(|kind| kind.to_string())
    }

    #[test]
    fn an_option_is_sent_in_the_engines_spelling() {
        assert_eq!(command("hash = 32").unwrap(), "setoption name Hash value 32");
        assert_eq!(command("clear hash").unwrap(), "setoption name Clear Hash");
        assert_eq!(command("ponder=ON").unwrap(), "setoption name Ponder value true");
        assert_eq!(command("SyzygyPath=/a b=c").unwrap(), "setoption name SyzygyPath value /a b=c");
    }

    #[test]
    fn what_the_engine_would_ignore_or_obey_as_a_command_is_refused() {
        assert!(command("Hash=65").unwrap_err().contains("from 1 to 64"));
        assert!(command("Hsah=1").unwrap_err().contains("it has Hash, Clear Hash"));
        assert!(command("SyzygyPath=a\nquit").unwrap_err().contains("on one line"));
    }
}
