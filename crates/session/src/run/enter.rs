//! Adding moves.

use plycheck_chess::{Move, Outcome};
use plycheck_pgn::check::Status;
use plycheck_pgn::finding::{Code, Finding, Severity};
use plycheck_pgn::game::{Game, NodeId};
use plycheck_pgn::grammar::TagName;
use plycheck_pgn::internal::GameExt;

use super::{CommandResult, let_opponent_answer, train};
use crate::command::{EnteredResult, GivenMove, Surface};
use crate::current_game::{ChangeScope, CurrentGame, read_move};
use crate::reply::{Change, CommandError, Message, Question, Reply, ReplyPart};
use crate::session::Session;

/// How moves go into the game and its history.
#[derive(Clone, Copy)]
pub(super) enum EntryMode {
    /// Each is a change of its own.
    Typed,
    /// All are one change.
    Pasted,
    /// One move takes the place of the line that goes on from the cursor.
    MainLine,
}

pub(super) fn keep(session: &mut Session) -> CommandResult {
    let rest = with_pending_line(session, CurrentGame::keep)?;
    Ok(session.current.show_cursor().and(Message::Kept(rest)).then(let_opponent_answer(session)))
}

pub(super) fn movetext(session: &mut Session, text: &str) -> CommandResult {
    if session.exercise().is_some() {
        return one_move(session, &GivenMove::Typed(text.to_owned()), EntryMode::Typed);
    }
    session.current.require_position()?;
    let language = session.settings.options.language;
    let moves = session.current.read(text, language, session.opponent().is_none())?;
    line(session, &moves, EntryMode::Typed)
}

pub(super) fn one_move(session: &mut Session, given: &GivenMove, mode: EntryMode) -> CommandResult {
    session.current.require_position()?;
    let mv = read_move(session.position(), given, session.settings.options.language)?;
    if session.exercise().is_some() {
        return train::judge(session, mv);
    }
    let mut moves = Game::new(*session.position());
    moves.follow(Game::START, mv);
    line(session, &moves, mode)
}

pub(super) fn line(session: &mut Session, moves: &Game, mode: EntryMode) -> CommandResult {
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

/// Shows a game that has just been put on the board, at `ply` or where games open, with its errors.
pub(super) fn present(session: &mut Session, number: Option<usize>, ply: Option<u32>) -> Reply {
    session.current.go_to_ply(ply.unwrap_or(match session.surface {
        Surface::Terminal => u32::MAX,
        Surface::Page => 0,
    }));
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
