//! Setting up a position by placing pieces.

use plycheck_chess::Role;

use super::{CommandResult, pairing};
use crate::command::{
    Command, EnterCommand, LookCommand, SetupCommand, SetupEdit, StartingPoint, TrainCommand,
};
use crate::reply::{CommandError, PositionDraft, Reply, ReplyPart, StudyMessage};
use crate::session::Session;

/// What `command` means while a position is being set up; `None` if it means what it always does.
pub(super) fn intercept(session: &mut Session, command: &Command) -> Option<CommandResult> {
    session.draft.as_ref()?;
    Some(match command {
        Command::Nothing
        | Command::Help(_)
        | Command::Quit
        | Command::Serve
        | Command::Setup(_) => {
            return None;
        }
        Command::Enter(EnterCommand::Line(text)) if text.eq_ignore_ascii_case("done") => {
            done(session)
        }
        Command::Enter(EnterCommand::Line(text)) => {
            let edits = SetupEdit::parse_all(text, session.settings.options.language);
            edits.map(|edits| edit(session, &edits)).map_err(CommandError::SetupWords)
        }
        Command::Look(LookCommand::Board) => Ok(edit(session, &[])),
        Command::Look(LookCommand::Flip) => {
            session.current.side = !session.current.side;
            Ok(edit(session, &[]))
        }
        Command::Train(TrainCommand::Stop) => {
            session.draft = None;
            Ok(session.current.show_cursor().and(StudyMessage::SetupStopped))
        }
        _ => Err(CommandError::InSetup),
    })
}

pub(super) fn run(session: &mut Session, command: SetupCommand) -> CommandResult {
    session.require_no_exercise()?;
    session.current.require_standard("setting up a position")?;
    match command {
        SetupCommand::Edit(edits) => Ok(edit(session, &edits)),
        SetupCommand::Describe(edits) if session.draft.is_some() => Ok(edit(session, &edits)),
        SetupCommand::Describe(mut edits) => {
            session.confirm_leaving()?;
            let places_king = |edit: &SetupEdit| matches!(edit, SetupEdit::Put(_, Some(piece)) if piece.role == Role::King);
            if edits.iter().any(places_king) {
                edits.insert(0, SetupEdit::Clear);
            }
            let unfinished = edit(session, &edits);
            Ok(done(session).unwrap_or(unfinished))
        }
        SetupCommand::Done => done(session),
    }
}

fn edit(session: &mut Session, edits: &[SetupEdit]) -> Reply {
    let is_new = session.draft.is_none();
    let draft = session.draft.get_or_insert_with(|| PositionDraft::of(session.current.position()));
    edits.iter().for_each(|&edit| draft.apply(edit));
    Reply::of(ReplyPart::Draft {
        draft: Box::new(draft.clone()),
        side: session.current.side,
        is_new,
    })
}

fn done(session: &mut Session) -> CommandResult {
    let position = session.draft.as_ref().ok_or(CommandError::NothingToStop)?.position()?;
    let reply = pairing::new_game(session, StartingPoint::SetUp(position))?;
    session.draft = None;
    Ok(reply)
}
