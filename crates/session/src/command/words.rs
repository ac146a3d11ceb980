//! Parts a line into words and flags.

use super::usage::{Parsed, UsageError};

/// Whether the text opens like a FEN. `1/2-1/2` has only two slashes.
pub(crate) fn is_fen(text: &str) -> bool {
    text.starts_with(char::is_alphanumeric) && split_word(text).0.matches('/').count() > 2
}

/// Books write `1. P-K4, P-K4; 2. P-Q4`, where PGN would read a comment from the semicolon on.
pub(crate) fn without_semicolons(text: &str) -> String {
    let (mut plain, mut comment_end) = (String::new(), None);
    for (at, letter) in text.char_indices() {
        let parts_moves = letter == ';'
            && comment_end.is_none()
            && plain.ends_with(|last: char| !last.is_whitespace())
            && text[at + 1..].trim_start().starts_with(|next: char| next.is_ascii_digit());
        comment_end = match (comment_end, letter) {
            (None, '{') => Some('}'),
            (None, ';') if !parts_moves => Some('\n'),
            (end, _) => end.filter(|&end| end != letter),
        };
        plain.push(if parts_moves { ' ' } else { letter });
    }
    plain
}

pub(super) fn split_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// The first word, or all that stands between two quotation marks, and the rest.
pub(super) fn quoted_word(text: &str) -> Result<(&str, &str), UsageError> {
    let Some(mark) = text.chars().next().filter(|first| matches!(first, '"' | '\'')) else {
        return Ok(split_word(text));
    };
    let (word, rest) = text[1..].split_once(mark).ok_or(UsageError::OpenQuote)?;
    Ok((word, rest.trim_start()))
}

/// The text before the first flag, and each flag with the text up to the next. A flag is a word
/// outside double quotes that starts with `--`, or `-o`, which stands for `--output`.
pub(super) fn split_flags(text: &str) -> (&str, Vec<(&str, &str)>) {
    let (mut starts, mut offset, mut is_quoted) = (Vec::new(), 0, false);
    for word in text.split(' ') {
        starts.extend((!is_quoted && (word.starts_with("--") || word == "-o")).then_some(offset));
        is_quoted ^= word.matches('"').count() % 2 == 1;
        offset += word.len() + 1;
    }
    starts.push(text.len());
    let flags = starts.windows(2).map(|ends| {
        let part = text[ends[0]..ends[1]].trim();
        let (flag, value) = part.split_once([' ', '=']).unwrap_or((part, ""));
        (if flag == "-o" { "--output" } else { flag }, value.trim())
    });
    (text[..starts[0]].trim(), flags.collect())
}

/// The argument of a command that has only this one, given with its flag or without.
pub(super) fn bare_or_flagged<'a>(text: &'a str, name: &str) -> Parsed<&'a str> {
    let (bare, flags) = split_flags(text);
    match flags[..] {
        [] => Ok(bare),
        [(flag, value)] if flag == name && bare.is_empty() => Ok(value),
        [.., (flag, _)] => Err(UsageError::UnknownFlag(flag.to_owned())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_semicolon_between_a_move_and_a_number_goes() {
        assert_eq!(without_semicolons("1. e4, e5; 2. d4;\n2... d5"), "1. e4, e5  2. d4 \n2... d5");
        for kept in ["e4 {a; 2}", "e4 ; 1. d4; 2. c4", "e4; a remark"] {
            assert_eq!(without_semicolons(kept), kept);
        }
    }

    #[test]
    fn flags_are_found_outside_quotes() {
        let flags = vec![("--to", "csv"), ("--output", "\"a --b.csv\"")];
        assert_eq!(split_flags("my games --to=csv -o \"a --b.csv\""), ("my games", flags));
        assert_eq!(split_flags(""), ("", Vec::new()));
    }
}
