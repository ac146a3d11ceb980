//! Moving the cursor.

use std::num::NonZeroUsize;

use plycheck_chess::Color;
use plycheck_pgn::game::{Game, NodeId};

use super::CommandResult;
use crate::command::StepCommand;
use crate::current_game::CurrentGame;
use crate::reply::CommandError;

pub(super) fn run(current: &mut CurrentGame, command: StepCommand) -> CommandResult {
    let (game, cursor) = (&current.game, current.cursor);
    current.cursor = match command {
        StepCommand::Next(steps) => ahead(game, cursor, steps.get())?,
        StepCommand::Previous(steps) => {
            let back = std::iter::successors(game.parent(cursor), |&node| game.parent(node));
            back.take(steps.get()).last().ok_or(CommandError::AtStart)?
        }
        StepCommand::First => Game::START,
        StepCommand::Last => game.end_of(cursor),
        StepCommand::ToMove(number, side) => numbered(game, cursor, number, side)?,
        StepCommand::ToNode(Game::START) => Game::START,
        StepCommand::ToNode(node) if !game.nodes().any(|known| known == node) => {
            return Err(CommandError::NoSuchNode);
        }
        StepCommand::ToNode(node) => node,
        StepCommand::Follow(number) => continuation(current, number)?,
        StepCommand::Back => game.parent(variation(current)?).unwrap_or(Game::START),
    };
    Ok(current.show_cursor())
}

/// The playable continuation of this number at the cursor.
pub(super) fn continuation(
    current: &CurrentGame,
    number: NonZeroUsize,
) -> Result<NodeId, CommandError> {
    let node = current.game.children(current.cursor).nth(number.get() - 1);
    node.filter(|&node| current.game.is_playable(node))
        .ok_or(CommandError::NoSuchContinuation(number.get()))
}

/// The first move of the side line that the cursor is in.
pub(super) fn variation(current: &CurrentGame) -> Result<NodeId, CommandError> {
    current.game.branch_of(current.cursor).ok_or(CommandError::InMainLine)
}

fn ahead(game: &Game, cursor: NodeId, steps: usize) -> Result<NodeId, CommandError> {
    let playable = game.continuation(cursor).take_while(|&node| game.is_playable(node));
    playable.take(steps).last().ok_or_else(|| match game.next(cursor) {
        Some(stuck) => CommandError::Unplayable(game.label(stuck)),
        None => CommandError::AtEnd,
    })
}

fn numbered(game: &Game, cursor: NodeId, number: u32, side: Color) -> Result<NodeId, CommandError> {
    let end = game.end_of(cursor);
    let is_wanted = |&node: &NodeId| {
        let before = game.before(node);
        (before.move_number(), before.turn()) == (number, side)
    };
    game.path(end)
        .into_iter()
        .find(is_wanted)
        .ok_or_else(|| CommandError::NoSuchMove(game.label(end)))
}
