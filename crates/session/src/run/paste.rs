//! A paste opens a new game or adds a line, says which, and is one change.

use std::io;

use plycheck_chess::{Move, Outcome, Position};
use plycheck_pgn::check::{Options, Verifier};
use plycheck_pgn::epd::{EpdReader, looks_like_epd};
use plycheck_pgn::game::{Game, MovetextErrorKind, read_game_as_written};
use plycheck_pgn::grammar::{Place, quote};
use plycheck_pgn::internal::{RecordExt, ReportExt};
use plycheck_pgn::reader::Record;

use super::CommandResult;
use super::enter::{EntryMode, line, present};
use crate::command::{is_fen, without_semicolons};
use crate::current_game::{CurrentGame, as_saved, read_moves};
use crate::reply::{CommandError, Message, Reply};
use crate::session::Session;

/// What people and programs put before a FEN.
const FEN_LABELS: [&str; 4] = ["position fen", "fen:", "fen", "\""];

pub(super) fn run(session: &mut Session, text: &str) -> CommandResult {
    let text = text.trim_start_matches('\u{FEFF}').trim();
    let is_tag = |line: &str| line.trim_start().starts_with('[') && line.contains(" \"");
    if text.is_empty() {
        Err(CommandError::EmptyPaste)
    } else if text.starts_with("http://") || text.starts_with("https://") {
        Err(CommandError::PastedAddress)
    } else if text.ends_with(';') && looks_like_epd(text.as_bytes()) {
        whole_game(session, &io::read_to_string(EpdReader::new(text.as_bytes()))?)
    } else if let Some((fen, moves)) = split_fen(text) {
        from_position(session, fen.parse()?, moves)
    } else if text.starts_with('[') || text.lines().any(is_tag) {
        whole_game(session, text)
    } else {
        bare_moves(session, &without_semicolons(text))
    }
}

/// The FEN with which `text` opens, and the moves after it.
fn split_fen(text: &str) -> Option<(&str, &str)> {
    let text =
        FEN_LABELS.iter().fold(text, |text, label| match text.split_at_checked(label.len()) {
            Some((start, rest)) if start.eq_ignore_ascii_case(label) => rest.trim_start(),
            _ => text,
        });
    if !is_fen(text) {
        return None;
    }
    let mut rest = text;
    for field in 0.. {
        let word = rest.split(|it: char| it.is_whitespace() || it == '"').next().unwrap_or("");
        let is_field = match field {
            0 => true,
            1 => word.len() == 1,
            2 => !word.contains(|it: char| it.is_ascii_digit() || it == '{'),
            3 => word == "-" || word.parse::<plycheck_chess::Square>().is_ok(),
            _ => word.chars().all(|it| it.is_ascii_digit() || it == '+'),
        };
        if word.is_empty() || !is_field {
            break;
        }
        rest = rest[word.len()..].trim_start();
    }
    let fen = text[..text.len() - rest.len()].trim_end();
    let moves = rest.trim_start_matches('"').trim_start();
    Some((fen, moves.strip_prefix("moves").unwrap_or(moves).trim_start()))
}

fn from_position(session: &mut Session, position: Position, moves: &str) -> CommandResult {
    let mut built = CurrentGame::new(Game::new(position), session.side());
    if moves.is_empty() {
        replace_game(session, built.game)?;
        session.current.mark_saved();
        return Ok(session.current.show_cursor().and(Message::NewPosition));
    }
    built.enter(&read_moves(&position, moves, session.options().language)?);
    open(session, built.game)
}

/// Moves go on from the board, unless they are numbered or playable only from the usual array.
fn bare_moves(session: &mut Session, text: &str) -> CommandResult {
    let (language, usual) = (session.options().language, Position::default());
    let here = read_moves(session.position(), text, language);
    let starts_game = text.starts_with("1.") && !text.starts_with("1..");
    let is_set_up = *session.game().position(Game::START) != usual;
    let goes_on = !starts_game || (is_set_up && session.cursor() == Game::START);
    match (here, read_moves(&usual, text, language)) {
        (Ok(moves), _) if goes_on => add_line(session, &moves),
        (_, Ok(_)) => whole_game(session, text),
        // A game with a slip in it opens, so that it can be repaired.
        (_, Err(CommandError::Moves(refused))) if starts_game && refused.error.plies > 0 => {
            whole_game(session, text)
        }
        (Err(CommandError::Moves(refused)), _)
            if matches!(
                refused.error.kind,
                MovetextErrorKind::Unreadable { opens_text: true, .. }
            ) =>
        {
            Err(CommandError::NotChess(quote(text.as_bytes(), None)))
        }
        (Err(error), _) if goes_on => Err(error),
        (_, Err(error)) => Err(error),
    }
}

fn add_line(session: &mut Session, moves: &Game) -> CommandResult {
    session.require_no_exercise()?;
    session.current.require_position()?;
    let main_line: Vec<Move> = moves.main_line().filter_map(|node| moves.move_at(node)).collect();
    let named = (!main_line.is_empty()).then(|| session.position().numbered_line(main_line));
    let before = as_saved(session.game());
    let reply = line(session, moves, EntryMode::Pasted)?;
    let is_variation = session.game().branch_of(session.cursor()).is_some();
    Ok(reply.and_each(named.map(|moves| match as_saved(session.game()) == before {
        true => Message::KnownLine(moves),
        false => Message::PastedLine { moves, is_variation },
    })))
}

fn whole_game(session: &mut Session, text: &str) -> CommandResult {
    let mut options = Options::utf8();
    let is_pgn = text.trim_start().starts_with('[');
    options.language = if is_pgn { session.file_options() } else { session.options() }.language;
    let record = Record::check(1, Place::START, text.as_bytes(), options);
    let mut game = read_game_as_written(text.as_bytes(), &mut Verifier::new(options));
    let rest = text.as_bytes()[record.bytes().len()..].trim_ascii();
    // Scraps of tags among the moves can join to a tag when saved, which would split the game.
    let saved = as_saved(&game);
    let reread = Record::check(1, Place::START, saved.as_bytes(), Options::utf8());
    let is_split = reread.bytes().len() < saved.trim_end().len();
    let has_tags = !record.report().tags().is_empty();
    if !has_tags && rest.starts_with(b"[") && game.played_line().nth(1).is_none() {
        Err(CommandError::BeforeTheTags(quote(record.bytes().trim_ascii(), None)))
    } else if is_split || (!has_tags && game.next(Game::START).is_none()) {
        Err(CommandError::NotATag(quote(text.as_bytes(), None)))
    } else if rest.starts_with(b"[") || rest.starts_with(b"1.") {
        Err(CommandError::SeveralGames)
    } else if !rest.is_empty() {
        Err(CommandError::AfterTheEnd(quote(rest, None)))
    } else {
        // Bare moves decide a game as typed ones do.
        let end = game.end_of(Game::START);
        if let Some(ending) = game.ending(end).filter(|_| !has_tags)
            && game.result() == Outcome::Unknown
            && game.next(end).is_none()
        {
            game.set_result(ending.outcome(game.position(end).turn()));
        }
        open(session, game)
    }
}

fn open(session: &mut Session, game: Game) -> CommandResult {
    replace_game(session, game)?;
    Ok(Reply::of(Message::PastedGame).then(present(session, None, None)))
}

fn replace_game(session: &mut Session, game: Game) -> Result<(), CommandError> {
    session.confirm_leaving()?;
    session.activity = None;
    session.current.paste(game);
    Ok(())
}
