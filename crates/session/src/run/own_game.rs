//! Coming back to one's own game from one of the explorer's, with or without its moves.

use std::num::NonZeroUsize;

use plycheck_chess::{Move, Outcome};
use plycheck_pgn::game::{Game, NodeId};

use super::{CommandResult, engine};
use crate::reply::{Change, CommandError, Question, StudyMessage};
use crate::session::{Session, SetAsideGame};

fn take(session: &mut Session) -> Result<SetAsideGame, CommandError> {
    if session.set_aside.is_some() && session.is_unsaved() {
        session.confirm(Question::Discard)?;
    }
    session.set_aside.take().ok_or(CommandError::InMainLine)
}

pub(super) fn resume(session: &mut Session) -> CommandResult {
    (session.current, session.activity) = (take(session)?.current, None);
    Ok(session.current.show_cursor().and(StudyMessage::GameResumed))
}

/// Adds the game on the board from the position that the two share: up to the cursor if that has
/// moved on, and else to its end. With no game set aside, it adds the engine's best line.
pub(super) fn add_line(session: &mut Session) -> CommandResult {
    let Some(SetAsideGame { current: own, .. }) = &session.set_aside else {
        return engine::add(session, NonZeroUsize::MIN);
    };
    let (shown, cursor) = (session.game(), session.cursor());
    let way: Vec<NodeId> =
        [Game::START].into_iter().chain(shown.path(shown.end_of(cursor))).collect();
    let shared = way.iter().position(|&node| shown.position(node).repeats(own.position()));
    let onward = &way[shared.ok_or(CommandError::NoSharedPosition)? + 1..];
    let length = onward.iter().position(|&node| node == cursor).map_or(onward.len(), |at| at + 1);
    let moves: Vec<Move> = onward[..length].iter().map_while(|&node| shown.move_at(node)).collect();
    let source = source(shown);

    (session.current, session.activity) = (take(session)?.current, None);
    let (new, _) = engine::add_variation(&mut session.current, Change::GameLine, &moves, &source);
    Ok(session.current.show_cursor().and(StudyMessage::GameAdded(new, source)))
}

/// As books cite a game: the players, the event, the year and the result.
fn source(game: &Game) -> String {
    let year = game.known_tag("Date").and_then(|date| date.get(..4)).filter(|it| !it.contains('?'));
    let title = game.title();
    let event = game.known_tag("Event").filter(|event| !title.contains(event));
    let year = year.filter(|year| !event.unwrap_or(&title).contains(year));
    let place = Vec::from_iter(event.into_iter().chain(year)).join(" ");
    let result = Some(game.result()).filter(|&it| it != Outcome::Unknown).map(|it| it.to_string());
    let parts = [title, place].into_iter().chain(result);
    Vec::from_iter(parts.filter(|part| !part.is_empty())).join(", ")
}
