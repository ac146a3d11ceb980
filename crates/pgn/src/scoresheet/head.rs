//! Sets the tags and the title of a sheet apart from its rows.

use plycheck_chess::notation::Language;

use super::error::SheetError;
use super::labels::{column, fields};
use super::table::typed_lines;
use super::tokens::{Token, tokens};
use crate::check::Verifier;
use crate::game::{Game, read_game};
use crate::grammar::strict_date;
use crate::model::Cell;
use crate::options::Options;

/// The game that the tags and any title make, and the rows with those lines left empty.
pub(super) fn head_of(text: &str, language: Language) -> Result<(Game, String), SheetError> {
    let lines = typed_lines(text, text.lines().find(|it| is_row(it, language)).unwrap_or_default());
    let first_row = lines.iter().position(|line| is_row(line, language)).unwrap_or(0);
    let (mut tags, mut typed, mut titles) = (String::new(), Vec::new(), Vec::new());
    let (mut body, mut verifier) = (String::new(), Verifier::new(Options::utf8()));
    for (index, line) in lines.iter().map(|line| line.trim_matches(' ')).enumerate() {
        let words = line.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty());
        let is_heads = words.clone().all(|word| column(word).is_some());
        if line.starts_with('[') && line.contains('"') {
            if index > first_row
                && tags.contains(line.split(' ').next().unwrap_or(line))
                && !body.trim().is_empty()
            {
                return Err(SheetError::SecondGame(index + 1));
            }
            let end = line.rfind(']').map_or(line.len(), |at| at + 1);
            if read_game(&line.as_bytes()[..end], &mut verifier).next(Game::START).is_some() {
                return Err(SheetError::Tag(index + 1));
            }
            tags += &format!("{}\n", &line[..end]);
            body += &line[end..];
        } else if let Some(fields) = fields(line) {
            typed.extend(fields.into_iter().filter(|(_, value)| !value.is_empty()));
        } else if index < first_row {
            titles.extend((!is_heads).then_some(line));
        } else if !is_heads || words.count() < 2 {
            body += line;
        }
        body.push('\n');
    }
    // Only a PGN tag can set the starting position.
    tags.extend(
        typed.extract_if(.., |it| it.0 == "FEN").map(|(_, it)| format!("[FEN \"{it}\"]\n")),
    );
    let mut head = read_game(format!("{tags}\n").as_bytes(), &mut verifier);
    if head.next(Game::START).is_some()
        || !head.is_playable(Game::START)
        || head.position(Game::START).is_variant()
    {
        return Err(SheetError::NoStart);
    }
    for (name, value) in typed {
        let strict = match name {
            "Result" if ["draw", "remis"].contains(&&*value.to_lowercase()) => {
                Some("1/2-1/2".into())
            }
            "Date" => year_first(value),
            _ => None,
        };
        if !head.set_tag(name, strict.as_deref().unwrap_or(value)) {
            head.add_comment(Game::START, &format!("{name}: {value}"));
        }
    }
    titles.iter().for_each(|line| head.add_comment(Game::START, line));
    Ok((head, body))
}

/// `14.3.2026` or `3/14/2026` as PGN has it. `3/4/2026` could be either of two days, and is left for
/// `verify` to point out.
fn year_first(date: &str) -> Option<String> {
    let [first, second, year] = Vec::from_iter(date.split(['.', '/', '-']).map(str::trim))[..]
    else {
        return None;
    };
    let strict =
        |month, day| strict_date(&format!("{year}.{month}.{day}")).filter(|_| year.len() == 4);
    match (strict(second, first), strict(first, second).filter(|_| !date.contains('.'))) {
        (Some(one), Some(other)) => (one == other).then_some(one),
        (one, other) => one.or(other),
    }
}

/// Whether a line starts with a move, or with a number that a move or an empty box follows.
fn is_row(line: &str, language: Language) -> bool {
    let mut words = tokens(line, language).filter(|token| *token != Token::EmptyField).take(4);
    let is_move = |word: &str| Cell::new(word, language).written.is_some();
    match words.next() {
        Some(Token::Cell(word)) => is_move(word) && word.contains(|it: char| it.is_ascii_digit()),
        Some(Token::Number(..) | Token::Digits(..)) => words.any(|token| match token {
            Token::Cell(word) => word.split(['|', '=']).any(is_move),
            token => token == Token::EmptyBox,
        }),
        _ => false,
    }
}
