//! Reads the games that `filter`, `find` and `games` are about.

use plycheck_chess::notation::Language;
use plycheck_query::{Selection, SelectionErrorKind};

use super::parse::{UsageError, split_word};

/// The shell's selecting flags, and then a query as the rest of the line.
pub fn parse_selection(mut text: &str, language: Language) -> Result<Selection, UsageError> {
    let mut criteria = Vec::new();
    while let Some(flag) = text.strip_prefix("--") {
        let (name, rest) = flag.split_once([' ', '=']).unwrap_or((flag, ""));
        text = rest.trim_start();
        if name == "where" && !text.starts_with(['"', '\'']) {
            break;
        }
        let value;
        (value, text) = quoted_word(text)?;
        criteria.push((name, value));
    }
    criteria.extend((!text.is_empty()).then_some(("where", text)));
    Selection::parse(criteria, language).map_err(|error| match error.kind {
        SelectionErrorKind::Query(error) => error.into(),
        kind => UsageError::Value(format!("--{}: {kind}", error.criterion)),
    })
}

/// The first word, or all that stands between two quotation marks, and the rest.
fn quoted_word(text: &str) -> Result<(&str, &str), UsageError> {
    let Some(mark) = text.chars().next().filter(|first| matches!(first, '"' | '\'')) else {
        return Ok(split_word(text));
    };
    let (word, rest) = text[1..].split_once(mark).ok_or(UsageError::OpenQuote)?;
    Ok((word, rest.trim_start()))
}
