//! What `~` seeks in a text, without regard to case.

use std::borrow::Cow;

use regex_lite::{Regex, RegexBuilder};

use crate::error::QueryErrorKind;
use crate::term::Value;

#[derive(Clone, Debug)]
pub(crate) enum TextPattern {
    /// `blitz|bullet` and the like, which are found many times faster without an automaton.
    AnyText(Vec<String>),
    Pattern(Regex),
}

impl TextPattern {
    pub fn new(pattern: &str) -> Result<TextPattern, QueryErrorKind> {
        const LARGEST_AUTOMATON: usize = 1 << 20;
        let pattern = lower_beyond_ascii(pattern);
        if !pattern.contains(|sign| r"\.+*?()[]{}^$".contains(sign)) {
            return Ok(TextPattern::AnyText(pattern.split('|').map(str::to_owned).collect()));
        }
        let built = RegexBuilder::new(&pattern)
            .case_insensitive(true)
            .size_limit(LARGEST_AUTOMATON)
            .build();
        built.map(TextPattern::Pattern).map_err(|error| QueryErrorKind::Regex(error.to_string()))
    }

    pub fn is_in(&self, value: &Value<'_>) -> bool {
        let text = match value {
            Value::Missing => return false,
            Value::Number(number) => number.to_string().into(),
            Value::Text(text) | Value::Tag(text) => lower_beyond_ascii(text),
        };
        match self {
            TextPattern::AnyText(parts) => parts.iter().any(|part| holds_part(&text, part)),
            TextPattern::Pattern(regex) => regex.is_match(&text),
        }
    }
}

fn holds_part(text: &str, part: &str) -> bool {
    let mut windows = text.as_bytes().windows(part.len().max(1));
    part.is_empty() || windows.any(|window| window.eq_ignore_ascii_case(part.as_bytes()))
}

/// regex-lite folds the case of ASCII letters only, and its escapes are all ASCII.
fn lower_beyond_ascii(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let mut lowered = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter.is_ascii() {
            lowered.push(letter);
        } else {
            lowered.extend(letter.to_lowercase());
        }
    }
    lowered.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_text_is_found_where_the_automaton_finds_it() {
        for pattern in ["", "a|", "BLITZ|bullet", "ÜRI", "h b", "z-1", "zürich blitz-1 and more"]
        {
            let (plain, grouped) =
                (TextPattern::new(pattern), TextPattern::new(&format!("({pattern})")));
            let (Ok(plain @ TextPattern::AnyText(_)), Ok(grouped)) = (plain, grouped) else {
                panic!("{pattern}")
            };
            for text in ["", "Zürich Blitz-1", "bulle", "A"].map(|text| Value::Tag(text.into())) {
                assert_eq!(plain.is_in(&text), grouped.is_in(&text), "{pattern} in {text:?}");
            }
        }
    }
}
