//! From a row of a report to the board.

use std::num::NonZeroUsize;

use plycheck_pgn::game::Game;
use plycheck_study::ReportRow;

use super::{CommandResult, explore};
use crate::reply::{CommandError, StudyMessage};
use crate::session::Session;

/// Opens a row of this session's last report, or else of the last one that the program made.
pub(super) fn open(session: &mut Session, number: NonZeroUsize) -> CommandResult {
    if session.rows.is_empty()
        && let Some(folder) = &session.settings.state
    {
        session.rows = ReportRow::load_all(folder)?;
    }
    let row = session.rows.get(number.get() - 1).cloned();
    let row = row.ok_or(CommandError::NoSuchRow(session.rows.len()))?;
    let game = row.game();
    explore::confirm_leaving_search(session, &game)?;
    session.start(game);
    (session.current.side, session.current.cursor) = (row.side, session.game().end_of(Game::START));
    Ok(session.current.show_cursor().and(StudyMessage::Row(row.note)))
}
