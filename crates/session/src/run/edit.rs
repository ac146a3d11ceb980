//! Changing what is recorded.

use std::num::NonZeroUsize;

use plycheck_pgn::finding::Code;
use plycheck_pgn::game::{Game, NodeId};

use super::Ran;
use super::enter::{errors, overruled_result, put_tag, with_held_line};
use super::step::{continuation, variation};
use crate::command::{Consent, EditCommand, GivenMove};
use crate::reply::{Deed, News, Refusal, Reply, ReplyPart};
use crate::session::Session;
use crate::sheet::{Scoresheet, Touched, read_move};

pub(super) fn run(session: &mut Session, command: EditCommand) -> Ran {
    let (old, opponent) = (session.game().result(), session.opponent().map(|(_, side)| side));
    let sheet = &mut session.sheet;
    let reply = match command {
        EditCommand::Undo(changes) => {
            let deeds = sheet.undo(changes.get(), opponent, session.consent == Consent::Given)?;
            return Ok(sheet.arrive().and(News::TookBack(deeds)));
        }
        EditCommand::Redo(changes) => {
            let deeds = sheet.redo(changes.map(NonZeroUsize::get))?;
            return Ok(sheet.arrive().and(News::Restored(deeds)));
        }
        EditCommand::SetTags(tags) => return set_tags(sheet, &tags),
        EditCommand::AddComment(text) => {
            edit_notes(sheet, Deed::Comment, |game, node| game.add_comment(node, &text))
        }
        EditCommand::AddGlyph(nag) => {
            sheet.require_move()?;
            edit_notes(sheet, Deed::Glyphs, |game, node| game.add_nag(node, nag))
        }
        EditCommand::SetNotes { comment, nags } => set_notes(sheet, comment, nags)?,
        EditCommand::Promote(number) => promote(sheet, number)?,
        EditCommand::Delete(number) => delete(sheet, number)?,
        EditCommand::Replace(given) => replace(session, &given)?,
        EditCommand::Fix { finding: None, choice } if sheet.held_repairs() > 0 => {
            with_held_line(session, |sheet| fix(sheet, None, choice))?
        }
        EditCommand::Fix { finding, choice } => fix(sheet, finding, choice)?,
    };
    Ok(reply.and_each(overruled_result(old, session.game())))
}

fn promote(sheet: &mut Scoresheet, number: Option<NonZeroUsize>) -> Ran {
    let node = number.map_or_else(|| variation(sheet), |number| continuation(sheet, number))?;
    let (label, parent) = (sheet.game.label(node), sheet.game.parent(node).unwrap_or(Game::START));
    sheet.change_moves(Deed::Promotion(label.clone()), Touched::ChildrenOf(parent), |sheet| {
        sheet.game.promote(node);
    });
    Ok(Reply::of(News::Promoted(label)))
}

fn delete(sheet: &mut Scoresheet, number: Option<NonZeroUsize>) -> Ran {
    let game = &sheet.game;
    let node = match number.map(NonZeroUsize::get) {
        None => variation(sheet).unwrap_or(sheet.cursor),
        Some(number) => game
            .children(sheet.cursor)
            .nth(number - 1)
            .ok_or(Refusal::NoSuchContinuation(number))?,
    };
    let parent = game.parent(node).ok_or(Refusal::NothingToDelete)?;
    let (label, after) = (game.label(node), game.continuation(node).count());
    sheet.change_moves(Deed::Deletion(label.clone()), Touched::ChildrenOf(parent), |sheet| {
        sheet.game.remove(node);
        sheet.cursor = parent;
    });
    Ok(sheet.arrive().and(News::Deleted(label, after)))
}

fn replace(session: &mut Session, given: &GivenMove) -> Ran {
    let (sheet, language) = (&mut session.sheet, session.settings.options.language);
    let before = sheet.game.position(sheet.require_move()?);
    let (mv, node, mut edited) =
        (read_move(before, given, language)?, sheet.cursor, sheet.game.clone());
    edited.replace_move(node, mv);
    sheet.rewrite(Deed::Replacement(sheet.game.label(node)), edited, node);
    Ok(sheet.arrive().then(errors(&sheet.game)))
}

fn fix(sheet: &mut Scoresheet, finding: Option<usize>, choice: Option<NonZeroUsize>) -> Ran {
    let pick = |offered: usize| match choice {
        Some(choice) => Ok(choice.get() - 1),
        None if offered <= 1 => Ok(0),
        None => Err(Refusal::WhichRepair),
    };
    if finding.is_none() && sheet.held_repairs() > 0 {
        sheet.repair_held(pick(sheet.held_repairs())?)?;
    } else {
        let findings = sheet.game.check().findings;
        let first = || findings.iter().position(|(_, finding)| !finding.suggestions.is_empty());
        let chosen = finding.or_else(first).and_then(|index| findings.get(index));
        let (node, finding) = chosen.ok_or(Refusal::NoSuchRepair)?;
        let repair = finding.suggestions.get(pick(finding.suggestions.len())?);
        let mut mended = sheet.game.clone();
        if !repair.is_some_and(|repair| mended.apply(*node, repair)) {
            return Err(Refusal::NoSuchRepair);
        }
        sheet.rewrite(Deed::Repair, mended, sheet.cursor);
    }
    let plies = sheet.game.ply(sheet.game.end_of(Game::START));
    Ok(sheet.arrive().and(News::Repaired(plies)).then(errors(&sheet.game)))
}

/// Sets all the tags or none, and shows the doubts that this has raised.
fn set_tags(sheet: &mut Scoresheet, tags: &[(String, Option<String>)]) -> Ran {
    let doubts = |game: &Game| {
        let findings = game.check().findings.into_iter().map(|(_, finding)| finding);
        findings
            .filter(|finding| matches!(finding.code, Code::BadTag | Code::ResultContradictsBoard))
    };
    let known: Vec<String> = doubts(&sheet.game).map(|finding| finding.message).collect();
    let mut edited = sheet.game.clone();
    tags.iter().try_for_each(|(name, value)| put_tag(&mut edited, name, value.as_deref()))?;
    sheet.retag(Deed::Tags(tags.iter().map(|(name, _)| name.clone()).collect()), edited);
    let new = doubts(&sheet.game).filter(|finding| !known.contains(&finding.message));
    Ok(Reply::of(ReplyPart::Findings(new.collect())))
}

fn set_notes(sheet: &mut Scoresheet, comment: Option<String>, nags: Option<Vec<u8>>) -> Ran {
    if nags.is_some() {
        sheet.require_move()?;
    }
    let deed = if comment.is_some() { Deed::Comment } else { Deed::Glyphs };
    Ok(edit_notes(sheet, deed, |game, node| {
        if let Some(text) = comment {
            let notes = game.notes_mut(node);
            notes.before.clear();
            notes.after.clear();
            notes.after.extend(Some(text.trim()).filter(|it| !it.is_empty()).map(str::to_owned));
        }
        if let Some(nags) = nags {
            game.notes_mut(node).nags.clear();
            nags.into_iter().for_each(|nag| game.add_nag(node, nag));
        }
    }))
}

/// Changes what is written at the cursor, and shows the move if that is about its glyphs.
fn edit_notes(
    sheet: &mut Scoresheet,
    deed: fn(String) -> Deed,
    edit: impl FnOnce(&mut Game, NodeId),
) -> Reply {
    let (node, deed) = (sheet.cursor, deed(sheet.game.label(sheet.cursor)));
    let is_glyphs = matches!(deed, Deed::Glyphs(_));
    sheet.change(deed, Touched::NotesOf(node), |sheet| edit(&mut sheet.game, node));
    Reply::default().and_each(sheet.label().filter(|_| is_glyphs).map(News::Marked))
}
