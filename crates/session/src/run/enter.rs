//! Adding moves.

use plycheck_chess::{Move, Outcome};
use plycheck_pgn::check::{Options, Status, Verifier};
use plycheck_pgn::finding::{Code, Finding, Severity};
use plycheck_pgn::game::{Game, NodeId};
use plycheck_pgn::grammar::{Place, TagName, quote};
use plycheck_pgn::internal::{GameExt, RecordExt, ReportExt};
use plycheck_pgn::reader::Record;

use super::{CommandResult, let_opponent_answer, train};
use crate::command::{EnterCommand, EnteredResult, GivenMove, is_fen};
use crate::current_game::{ChangeScope, CurrentGame, as_saved, read_move};
use crate::reply::{Change, CommandError, Message, Question, Reply, ReplyPart};
use crate::session::Session;

/// How moves go into the game and its history.
#[derive(Clone, Copy)]
enum EntryMode {
    /// Each is a change of its own.
    Typed,
    /// All are one change.
    Pasted,
    /// One move takes the place of the line that goes on from the cursor.
    MainLine,
}

pub(super) fn run(session: &mut Session, command: EnterCommand) -> CommandResult {
    match command {
        EnterCommand::Move(given) => one_move(session, &given, EntryMode::Typed),
        EnterCommand::MainLineMove(given) => one_move(session, &given, EntryMode::MainLine),
        EnterCommand::Line(text) => movetext(session, &text, EntryMode::Typed),
        EnterCommand::Paste(text) => paste(session, text.trim_start_matches('\u{FEFF}').trim()),
        EnterCommand::Keep => {
            let rest = with_pending_line(session, CurrentGame::keep)?;
            Ok(session
                .current
                .show_cursor()
                .and(Message::Kept(rest))
                .then(let_opponent_answer(session)))
        }
    }
}

fn paste(session: &mut Session, text: &str) -> CommandResult {
    if text.starts_with('[') || text.starts_with("1.") && !text.starts_with("1..") {
        whole_game(session, text)
    } else if is_fen(text) {
        replace_game(session, Game::new(text.parse()?))?;
        session.current.mark_saved();
        Ok(session.current.show_cursor().and(Message::NewPosition))
    } else {
        movetext(session, text, EntryMode::Pasted)
    }
}

fn replace_game(session: &mut Session, game: Game) -> Result<(), CommandError> {
    session.confirm_leaving()?;
    session.activity = None;
    session.current.paste(game);
    Ok(())
}

fn movetext(session: &mut Session, text: &str, mode: EntryMode) -> CommandResult {
    if session.exercise().is_some() {
        return one_move(session, &GivenMove::Typed(text.to_owned()), mode);
    }
    session.current.require_position()?;
    let language = session.settings.options.language;
    let moves = session.current.read(text, language, session.opponent().is_none())?;
    line(session, &moves, mode)
}

fn one_move(session: &mut Session, given: &GivenMove, mode: EntryMode) -> CommandResult {
    session.current.require_position()?;
    let mv = read_move(session.position(), given, session.settings.options.language)?;
    if session.exercise().is_some() {
        return Ok(train::judge(session, mv));
    }
    let mut moves = Game::new(*session.position());
    moves.follow(Game::START, mv);
    line(session, &moves, mode)
}

fn line(session: &mut Session, moves: &Game, mode: EntryMode) -> CommandResult {
    let main_line: Vec<Move> = moves.main_line().filter_map(|node| moves.move_at(node)).collect();
    confirm_moves(session, session.cursor(), &main_line)?;
    let current = &mut session.current;
    let (branch, old) = (current.game.branch_of(current.cursor), current.game.result());
    match mode {
        EntryMode::Typed => current.enter(moves),
        EntryMode::Pasted => {
            current.change(Change::Paste, ChangeScope::Game, |current| current.enter(moves))
        }
        EntryMode::MainLine => {
            let change = Change::Move(current.position().numbered_line(main_line));
            current.change_moves(change, ChangeScope::ChildrenOf(current.cursor), |current| {
                current.enter(moves);
                current.game.promote(current.cursor);
            });
        }
    }
    // The head of a scoresheet and its moves may disagree.
    let overruled = overruled_result(old, &current.game);
    let reply = current.show_cursor().and_each(overruled).then(let_opponent_answer(session));
    let now = session.game().branch_of(session.cursor());
    Ok(reply.and_each((now.is_some() && now != branch).then_some(Message::InVariation)))
}

/// What to say if a change of the moves has replaced the result `old`.
pub(super) fn overruled_result(old: Outcome, game: &Game) -> Option<Message> {
    (![Outcome::Unknown, game.result()].contains(&old))
        .then(|| Message::ResultSet(old, game.result()))
}

/// Sets a tag, or removes it. The Result tag is the result.
pub(super) fn put_tag(
    game: &mut Game,
    name: &str,
    value: Option<&str>,
) -> Result<(), CommandError> {
    let known = TagName::of(name.as_bytes());
    let is_done = match value {
        _ if known == TagName::Result => {
            EnteredResult::parse(value.unwrap_or("*")).map(|score| score.record(game)).is_some()
        }
        Some(value) => game.set_tag(name, value),
        None => {
            game.retain_tags(|other| !other.eq_ignore_ascii_case(name));
            game.tag(name).is_none()
        }
    };
    match known {
        _ if is_done => Ok(()),
        TagName::Result => Err(CommandError::BadResult),
        TagName::Fen | TagName::SetUp | TagName::Variant => Err(CommandError::StartTag),
        _ => Err(CommandError::BadTagName),
    }
}

/// Enters the line that was refused, if the game can take its moves.
pub(super) fn with_pending_line<T>(
    session: &mut Session,
    enter: impl FnOnce(&mut CurrentGame) -> Result<T, CommandError>,
) -> Result<T, CommandError> {
    if let Some((at, moves)) = session.current.pending_moves() {
        confirm_moves(session, at, &moves)?;
    }
    enter(&mut session.current)
}

/// Lets `moves` be played from `node`. Those that the game has already need no leave.
fn confirm_moves(
    session: &mut Session,
    mut node: NodeId,
    mut moves: &[Move],
) -> Result<(), CommandError> {
    while let [mv, rest @ ..] = moves
        && let Some(child) = session.game().child_with(node, *mv)
    {
        (node, moves) = (child, rest);
    }
    let Some((_, all_but_last)) = moves.split_last() else { return Ok(()) };
    let cursor = std::mem::replace(&mut session.current.cursor, node);
    let leave = require_open_game(session, all_but_last);
    session.current.is_closed &= leave.is_err() || !session.current.is_at_end();
    session.current.cursor = cursor;
    leave
}

/// Refuses moves after the end of the game, unless the user insists: a scoresheet may go on where
/// the players did not notice an automatic draw.
fn require_open_game(session: &Session, all_but_last: &[Move]) -> Result<(), CommandError> {
    let (current, game) = (&session.current, session.game());
    let mut line = game.line_to(current.cursor);
    let from = line.plies();
    all_but_last.iter().for_each(|&mv| line.push(mv));
    if let Some((ply, ending)) = line.first_ending(game.laws(), from) {
        session.confirm(Question::PlayOn(line.when(ply), ending))
    } else if current.is_concluded_by_players() {
        Err(CommandError::MoveAfterEnd(current.status()))
    } else {
        current.closing_result().map_or(Ok(()), |result| session.confirm(Question::Extend(result)))
    }
}

/// A pasted game takes the place of the one on the board; tags alone are added to it.
fn whole_game(session: &mut Session, text: &str) -> CommandResult {
    let mut options = Options::utf8();
    options.language = session.settings.options.language;
    let record = Record::check(1, Place::START, text.as_bytes(), options);
    let game =
        plycheck_pgn::game::read_game_as_written(text.as_bytes(), &mut Verifier::new(options));
    let rest = text.as_bytes()[record.bytes().len()..].trim_ascii();
    // Scraps of tags among the moves can join to a tag when saved, which would split the game.
    let saved = as_saved(&game);
    let reread = Record::check(1, Place::START, saved.as_bytes(), Options::utf8());
    let is_split = reread.bytes().len() < saved.trim_end().len();
    if is_split || (record.report().tags().is_empty() && game.next(Game::START).is_none()) {
        return Err(CommandError::NotATag(quote(text.as_bytes(), None)));
    }
    if !rest.is_empty() {
        return Err(CommandError::AfterTheEnd(quote(rest, None)));
    }
    if game.next(Game::START).is_none()
        && game.tag("FEN").is_none()
        && game.is_playable(Game::START)
    {
        let (decoder, mut edited) = (record.decoder(), session.game().clone());
        for tag in record.report().tags() {
            // What cannot be set, such as `Variant "Standard"`, says nothing new.
            let _ = put_tag(&mut edited, &decoder.name(tag), Some(&decoder.value(tag)));
        }
        session.current.retag(Change::Paste, edited);
        return Ok(Reply::default());
    }
    replace_game(session, game)?;
    Ok(present(session, None, None))
}

/// Shows a game that has just been put on the board, at `ply` or at its end, with its errors.
pub(super) fn present(session: &mut Session, number: Option<usize>, ply: Option<u32>) -> Reply {
    session.current.go_to_ply(ply.unwrap_or(u32::MAX));
    let game = session.game();
    session
        .current
        .show_cursor()
        .and(Message::Opened(number, game.title(), game.result()))
        .then(errors(game))
}

/// What keeps a game from being valid, with the repairs on offer, and a doubt about its result.
pub(super) fn errors(game: &Game) -> Reply {
    let report = game.check();
    let least = if report.status == Status::Skipped { Severity::Note } else { Severity::Error };
    let is_shown = |it: &Finding| it.severity >= least || it.code == Code::ResultMismatch;
    let shown: Vec<_> = report.findings.into_iter().map(|(_, it)| it).filter(is_shown).collect();
    Reply::default().and_each((!shown.is_empty()).then_some(ReplyPart::Findings(shown)))
}
