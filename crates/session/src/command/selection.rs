//! Reads the games that `filter`, `find`, `games` and `prepare` are about.

use plycheck_chess::notation::Language;
use plycheck_query::{Selection, SelectionErrorKind};

use super::usage::UsageError;
use super::words::quoted_word;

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
    selection_of(criteria, language)
}

/// From the names of flags, without their dashes, and their values.
pub(super) fn selection_of(
    criteria: Vec<(&str, &str)>,
    language: Language,
) -> Result<Selection, UsageError> {
    Selection::parse_leaving_tablebases(criteria, language).map_err(|error| match error.kind {
        SelectionErrorKind::Query(error) => error.into(),
        kind => UsageError::Value(format!("--{}: {kind}", error.criterion)),
    })
}
