//! The commands that read a scoresheet and settle its doubtful moves.

use super::arguments::path;
use super::usage::Parsed;
use super::{Command, GivenMove, PathCommand};

/// The line that parts two typed sheets.
const OTHER_SHEET: &str = "other";

/// Works with a scoresheet. An answer is about the move that comes after the cursor.
#[derive(Clone, Debug)]
pub enum SheetCommand {
    /// Reads the text of one sheet, or of both, and goes to the first doubtful move.
    Read(String, Option<String>),
    /// The move is one of the [choices](crate::SheetQuestion::choices), counted from 1. With 0, what
    /// is written there stands for no move.
    Choose(usize),
    /// The move is this one.
    Answer(GivenMove),
    /// Goes to the next doubtful move.
    NextDoubt,
    /// Keeps the game as it stands, and puts the sheet away.
    Close,
}

/// One file or two; or, on the lines after the verb, the sheets themselves.
pub(super) fn transcribe(text: &str) -> Parsed {
    if text.is_empty()
        || text.contains('\n')
        || text.starts_with("1. ")
        || text.starts_with("1.") && text.contains(" 2.")
    {
        let lines: Vec<&str> = text.lines().collect();
        let mut sheets = lines
            .splitn(2, |line| line.trim().eq_ignore_ascii_case(OTHER_SHEET))
            .map(|lines| lines.join("\n"));
        return Ok(Command::Sheet(SheetCommand::Read(
            sheets.next().unwrap_or_default(),
            sheets.next(),
        )));
    }
    let quote = text.chars().next().filter(|first| "\"'".contains(*first));
    let end = quote.map_or(text.find(' '), |quote| text[1..].find(quote).map(|at| at + 2));
    Ok(Command::Path(
        match end.filter(|&end| end < text.len() && !path(text).is_ok_and(|whole| whole.is_file()))
        {
            Some(end) => {
                PathCommand::Transcribe(path(&text[..end])?, Some(path(text[end..].trim())?))
            }
            None => PathCommand::Transcribe(path(text)?, None),
        },
    ))
}
