//! Changing what is recorded.

use std::num::NonZeroUsize;

use plycheck_pgn::finding::Code;
use plycheck_pgn::game::{Game, NodeId};

use super::enter::{errors, overruled_result, put_tag, with_pending_line};
use super::step::{continuation, variation};
use super::{CommandResult, let_opponent_answer};
use crate::command::{Consent, EditCommand, GivenMove};
use crate::current_game::{ChangeScope, CurrentGame, read_move};
use crate::reply::{Change, CommandError, Message, Reply, ReplyPart};
use crate::session::Session;

pub(super) fn run(session: &mut Session, command: EditCommand) -> CommandResult {
    session.require_no_exercise()?;
    let before = *session.position();
    let (old, opponent) = (session.game().result(), session.opponent().map(|(_, side)| side));
    let current = &mut session.current;
    let reply = match command {
        EditCommand::Undo(changes) => {
            let changes =
                current.undo(changes.get(), opponent, session.consent == Consent::Given)?;
            return Ok(current.show_cursor().and(Message::TookBack(changes)));
        }
        EditCommand::Redo(changes) => {
            let changes = current.redo(changes.map(NonZeroUsize::get))?;
            return Ok(current.show_cursor().and(Message::Restored(changes)));
        }
        EditCommand::SetTags(tags) => return set_tags(current, &tags),
        EditCommand::AddComment(text) => {
            edit_notes(current, Change::Comment, |game, node| game.add_comment(node, &text))
        }
        EditCommand::AddGlyph(nag) => {
            current.require_move()?;
            edit_notes(current, Change::Glyphs, |game, node| game.add_nag(node, nag))
        }
        EditCommand::SetNotes { preface, comment, nags } => {
            set_notes(current, preface, comment, nags)?
        }
        EditCommand::Promote(number) => promote(current, number)?,
        EditCommand::Delete(number) => delete(current, number)?,
        EditCommand::Replace(given) => replace(session, &given)?,
        EditCommand::Fix { finding: None, choice } if current.pending_repairs() > 0 => {
            with_pending_line(session, |current| fix(current, None, choice))?
        }
        EditCommand::Fix { finding, choice } => fix(current, finding, choice)?,
    };
    let reply = reply.and_each(overruled_result(old, session.game()));
    // The line may now end where it is the computer's turn.
    let is_new_end =
        *session.position() != before && session.game().next(session.cursor()).is_none();
    Ok(if is_new_end { reply.then(let_opponent_answer(session)) } else { reply })
}

fn promote(current: &mut CurrentGame, number: Option<NonZeroUsize>) -> CommandResult {
    let node = number.map_or_else(|| variation(current), |number| continuation(current, number))?;
    let (label, parent) =
        (current.game.label(node), current.game.parent(node).unwrap_or(Game::START));
    let change = Change::Promotion(label.clone());
    current.change_moves(change, ChangeScope::ChildrenOf(parent), |it| it.game.promote(node));
    Ok(Reply::of(Message::Promoted(label)))
}

fn delete(current: &mut CurrentGame, number: Option<NonZeroUsize>) -> CommandResult {
    let game = &current.game;
    let node = match number.map(NonZeroUsize::get) {
        None => current.cursor,
        Some(number) => game
            .children(current.cursor)
            .nth(number - 1)
            .ok_or(CommandError::NoSuchContinuation(number))?,
    };
    let parent = game.parent(node).ok_or(CommandError::NothingToDelete)?;
    let (label, after) = (game.label(node), game.continuation(node).count());
    let change = Change::Deletion(label.clone());
    current.change_moves(change, ChangeScope::ChildrenOf(parent), |it| it.game.remove(node));
    current.cursor = parent;
    Ok(current.show_cursor().and(Message::Deleted(label, after)))
}

fn replace(session: &mut Session, given: &GivenMove) -> CommandResult {
    let (current, language) = (&mut session.current, session.settings.options.language);
    let before = current.game.position(current.require_move()?);
    let (mv, node, mut edited) =
        (read_move(before, given, language)?, current.cursor, current.game.clone());
    edited.replace_move(node, mv);
    current.rewrite(Change::Replacement(current.game.label(node)), edited, node);
    Ok(current.show_cursor().then(errors(&current.game)))
}

fn fix(
    current: &mut CurrentGame,
    finding: Option<usize>,
    choice: Option<NonZeroUsize>,
) -> CommandResult {
    let pick = |offered: usize| match choice {
        Some(choice) => Ok(choice.get() - 1),
        None if offered <= 1 => Ok(0),
        None => Err(CommandError::WhichRepair),
    };
    if finding.is_none() && current.pending_repairs() > 0 {
        current.repair_pending(pick(current.pending_repairs())?)?;
    } else {
        let findings = current.game.check().findings;
        let first = || findings.iter().position(|(_, finding)| !finding.suggestions.is_empty());
        let chosen = finding.or_else(first).and_then(|index| findings.get(index));
        let (node, finding) = chosen.ok_or(CommandError::NoSuchRepair)?;
        let repair = finding.suggestions.get(pick(finding.suggestions.len())?);
        let mut mended = current.game.clone();
        if !repair.is_some_and(|repair| mended.apply(*node, repair)) {
            return Err(CommandError::NoSuchRepair);
        }
        current.rewrite(Change::Repair, mended, current.cursor);
    }
    let plies = current.game.ply(current.game.end_of(Game::START));
    Ok(current.show_cursor().and(Message::Repaired(plies)).then(errors(&current.game)))
}

/// Sets all the tags or none, and shows the doubts that this has raised.
fn set_tags(current: &mut CurrentGame, tags: &[(String, Option<String>)]) -> CommandResult {
    const DOUBTS: &[Code] = &[Code::BadTag, Code::ResultContradictsBoard];
    let known = current.findings_of(DOUBTS);
    let mut edited = current.game.clone();
    tags.iter().try_for_each(|(name, value)| put_tag(&mut edited, name, value.as_deref()))?;
    current.retag(Change::Tags(tags.iter().map(|(name, _)| name.clone()).collect()), edited);
    let mut new = current.findings_of(DOUBTS);
    new.retain(|finding| known.iter().all(|old| old.message != finding.message));
    Ok(Reply::of(ReplyPart::Findings(new)))
}

fn set_notes(
    current: &mut CurrentGame,
    preface: Option<String>,
    comment: Option<String>,
    nags: Option<Vec<u8>>,
) -> CommandResult {
    if nags.is_some() {
        current.require_move()?;
    }
    let change =
        if preface.is_some() || comment.is_some() { Change::Comment } else { Change::Glyphs };
    Ok(edit_notes(current, change, |game, node| {
        let notes = game.notes_mut(node);
        for (comments, text) in [(&mut notes.before, preface), (&mut notes.after, comment)] {
            if let Some(text) = text {
                *comments =
                    Vec::from_iter(Some(text.trim().to_owned()).filter(|it| !it.is_empty()));
            }
        }
        if let Some(nags) = nags {
            game.notes_mut(node).nags.clear();
            nags.into_iter().for_each(|nag| game.add_nag(node, nag));
        }
    }))
}

/// Changes what is written at the cursor, and shows the move if that is about its glyphs.
fn edit_notes(
    current: &mut CurrentGame,
    change: fn(String) -> Change,
    edit: impl FnOnce(&mut Game, NodeId),
) -> Reply {
    let (node, change) = (current.cursor, change(current.game.label(current.cursor)));
    let is_glyphs = matches!(change, Change::Glyphs(_));
    current.change(change, ChangeScope::NotesOf(node), |current| edit(&mut current.game, node));
    Reply::default().and_each(current.label().filter(|_| is_glyphs).map(Message::Marked))
}
