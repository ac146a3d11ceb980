//! Asking an engine, and playing against the built-in one.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use plycheck_chess::{Color, Move};
use plycheck_pgn::finding::Code;
use plycheck_pgn::game::{Game, NodeId};
use plycheck_study::engine::{
    Decision, EngineLines, EngineOption, EngineSetup, Level, Limit, OfferedOption,
};
use plycheck_study::review::Annotator;

use super::{CommandResult, train};
use crate::activity::Activity;
use crate::command::EngineCommand;
use crate::current_game::{ChangeScope, CurrentGame, ends_game};
use crate::reply::{
    Change, CommandError, EngineOverview, Message, Question, Reply, ReplyPart, ReviewedGame,
};
use crate::session::Session;

const HINT_TIME: Duration = Duration::from_millis(500);

pub(super) fn run(session: &mut Session, command: EngineCommand) -> CommandResult {
    match command {
        EngineCommand::Evaluate(time) => {
            let found = consult(session, time, session.settings.engine.lines())?;
            // In an exercise that gives the answer away, so it costs the point as a hint does.
            train::solution(session);
            Ok(Reply::of(found))
        }
        EngineCommand::Follow(follows) => {
            match follows {
                true => session.engine_state.start_following(&session.settings.engine)?,
                false => session.engine_state.stop_following(),
            }
            Ok(Reply::of(Message::EngineFollows(follows)))
        }
        EngineCommand::Add(number) => add(session, number),
        EngineCommand::Hint => hint(session),
        EngineCommand::Annotate { limit, variations } => annotate(session, limit, variations),
        EngineCommand::Describe => describe(session),
        EngineCommand::Wait(wait) => {
            change(session, EngineSetup { wait, ..session.settings.engine.clone() })
        }
        EngineCommand::Play(level, side) => play(session, level, side),
    }
}

/// The options of the last engine do not pass to this one, which may not have them.
pub(super) fn use_program(session: &mut Session, program: PathBuf) -> CommandResult {
    let wait = session.settings.engine.wait;
    change(session, EngineSetup { program: Some(program), options: Vec::new(), wait })?;
    describe(session)
}

pub(super) fn set_option(session: &mut Session, option: EngineOption) -> CommandResult {
    let mut setup = session.settings.engine.clone();
    setup.set(option);
    change(session, setup)
}

fn change(session: &mut Session, setup: EngineSetup) -> CommandResult {
    session.engine_state.change(&setup)?;
    let name = session.engine_state.engine(&setup)?.name().to_owned();
    session.settings.engine = setup;
    Ok(Reply::of(Message::EngineSet(name)))
}

fn describe(session: &mut Session) -> CommandResult {
    let setup = &session.settings.engine;
    let engine = session.engine_state.engine(setup)?;
    let with_value = |offered: &OfferedOption| {
        let given = setup.options.iter().rfind(|given| given.is_called(&offered.name));
        (offered.clone(), given.map(|given| given.value().to_owned()))
    };
    let options = engine.options().iter().map(with_value).collect();
    Ok(Reply::of(EngineOverview { engine: engine.name().to_owned(), options }))
}

fn annotate(session: &mut Session, limit: Option<Limit>, variations: bool) -> CommandResult {
    session.require_no_exercise()?;
    let Session { current, settings, lookup_state, .. } = session;
    current.require_position()?;
    current.game.next(Game::START).ok_or(CommandError::NoMoveYet)?;
    let pool = settings.start_engines(limit)?;
    let findings = current.findings_of(Code::ALL);
    let (game, review) =
        Annotator { pool: &pool, variations, tablebases: &lookup_state.tablebases }
            .annotate(&current.game, &findings)?;
    // The cursor may stand in a line that the last annotation added, and this one has taken out.
    let mut way_back = current.game.path(current.cursor).into_iter().rev();
    let cursor =
        way_back.find(|&node| game.nodes().any(|kept| kept == node)).unwrap_or(Game::START);
    current.change(Change::Annotation, ChangeScope::Game, |current| {
        (current.game, current.cursor) = (game.clone(), cursor)
    });
    Ok(Reply::of(ReviewedGame { engine: pool.description(), game, review }))
}

/// Lets the computer move or claim, if it is its turn.
pub(super) fn let_opponent_answer(session: &mut Session) -> Reply {
    let is_due = |&(_, side): &(Level, Color)| {
        side == session.position().turn() && session.current.require_not_over().is_ok()
    };
    let Some((level, _)) = session.opponent().filter(is_due) else { return Reply::default() };
    let Session { current, random, settings, lookup_state, .. } = session;
    let line = current.line();
    match lookup_state
        .decide(&line, random)
        .or_else(|| level.decide(&line, random, &settings.interrupt))
    {
        Some(Decision::Play(mv)) => {
            current.play(mv);
            current.show_cursor()
        }
        Some(Decision::Claim(declared)) => current.rule_on_claim(declared),
        None => Reply::default(),
    }
}

fn consult(
    session: &mut Session,
    time: Duration,
    lines: usize,
) -> Result<EngineLines, CommandError> {
    let Session { engine_state, current, settings, .. } = session;
    engine_state.consult(current, &settings.engine, (time, lines), &settings.interrupt)
}

pub(super) fn add(session: &mut Session, number: NonZeroUsize) -> CommandResult {
    session.require_no_exercise()?;
    let found = session.engine_state.known(session.position()).ok_or(CommandError::NotEvaluated)?;
    let line = found.lines.get(number.get() - 1).ok_or(CommandError::NoSuchLine)?;
    let moves = found.position.numbered_line(line.moves.iter().copied());
    let comment = format!("[%eval {}]", line.score);
    Ok(Reply::of(
        match add_variation(&mut session.current, Change::EngineLine, &line.moves, &comment) {
            (0, _) => Message::KnownLine(moves),
            (_, varies_last_move) => Message::AddedLine { moves, varies_last_move },
        },
    ))
}

/// Merges `moves` with those at the cursor, and ends the new ones with `comment`. It says how many
/// are new, and whether the game's last move had to be repeated for them.
pub(super) fn add_variation(
    current: &mut CurrentGame,
    change: Change,
    moves: &[Move],
    comment: &str,
) -> (usize, bool) {
    let game = &current.game;
    let (from, new) = first_new_move(game, current.cursor, moves);
    // At the end of the game there is no move to vary from, so the last one is repeated.
    let repeated = game.parent(from).zip(game.move_at(from)).filter(|_| ends_game(game, from));
    let parent = repeated.map_or(from, |(parent, _)| parent);
    if !new.is_empty() {
        current.change_moves(change, ChangeScope::ChildrenOf(parent), |current| {
            let start = repeated.map_or(from, |(parent, mv)| current.game.branch(parent, mv));
            let end = new.iter().fold(start, |node, &mv| current.game.branch(node, mv));
            current.game.add_comment(end, comment);
        });
    }
    (new.len(), repeated.is_some())
}

/// Where `moves` leave those that the game has after `node`, and the rest of them. A variation that
/// repeats the move before it counts as going on from there.
fn first_new_move<'a>(game: &Game, node: NodeId, mut moves: &'a [Move]) -> (NodeId, &'a [Move]) {
    let with_move = |parents: &[NodeId], mv| -> Vec<NodeId> {
        let children = parents.iter().flat_map(|&parent| game.children(parent));
        children.filter(|&child| game.move_at(child) == Some(mv)).collect()
    };
    let mut reached = vec![node];
    if let Some((parent, mv)) = game.parent(node).zip(game.move_at(node)) {
        reached.extend(with_move(&[parent], mv));
    }
    while let [mv, rest @ ..] = moves
        && let further @ [_, ..] = &with_move(&reached, *mv)[..]
    {
        (reached, moves) = (further.to_vec(), rest);
    }
    (reached.iter().copied().find(|&node| !ends_game(game, node)).unwrap_or(reached[0]), moves)
}

fn hint(session: &mut Session) -> CommandResult {
    let position = *session.position();
    let (mv, engine) = match train::solution(session) {
        Some(mv) => (mv, None),
        None if let Ok(answer) = session.tablebases().answer(&position)
            && let Some(mv) = answer.best_moves().next() =>
        {
            (mv, Some("the tablebase".to_owned()))
        }
        None => {
            let known = session.engine_state.known(&position);
            let found = known.map_or_else(|| consult(session, HINT_TIME, 1), Ok)?;
            (found.lines.first().ok_or(CommandError::NoSuchLine)?.moves[0], Some(found.engine))
        }
    };
    Ok(Reply::of(match session.current.hinted.replace(position) == Some(position) {
        true => Message::HintMove(position, mv, engine),
        false => Message::HintPiece(position, mv.from(), engine),
    }))
}

fn play(session: &mut Session, level: Level, side: Option<Color>) -> CommandResult {
    if session.current.require_not_over().is_err() || session.exercise().is_some() {
        session.confirm_leaving()?;
        session.start(Game::default());
    }
    session.current.require_standard("the built-in opponent")?;
    if let Some(result) = session.current.closing_result() {
        session.confirm(Question::Extend(result))?;
        session.current.is_closed = false;
    }
    let (human, current) = (side.unwrap_or(session.position().turn()), &mut session.current);
    (session.activity, current.side) = (Some(Activity::Playing(level, !human)), human);
    let tag = (!human).to_string();
    let is_free = current.game.known_tag(&tag).is_none_or(|name| name.starts_with("plycheck "));
    if current.game.next(Game::START).is_none() && is_free {
        let was_saved = !current.is_unsaved();
        let mut edited = current.game.clone();
        edited.set_tag(&tag, &format!("plycheck {}", level.name()));
        let (own, settings) = (human.to_string(), &session.settings);
        let name = settings
            .pupil
            .as_ref()
            .or(settings.name.as_ref())
            .filter(|_| edited.known_tag(&own).is_none());
        let named = name.is_some_and(|name| edited.set_tag(&own, name)).then_some(own);
        current.retag(Change::Tags([tag].into_iter().chain(named).collect()), edited);
        if was_saved {
            current.mark_saved();
        }
    }
    let reply = Reply::of(ReplyPart::Redraw(current.view())).and(Message::Playing(human, level));
    Ok(reply.then(let_opponent_answer(session)))
}
