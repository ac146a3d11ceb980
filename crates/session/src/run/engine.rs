//! Asking an engine, and playing against the built-in one.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use plycheck_chess::Color;
use plycheck_pgn::game::Game;
use plycheck_study::engine::{
    Decision, EngineLines, EngineOption, EnginePool, EngineSetup, Level, Limit, OfferedOption,
};
use plycheck_study::review::Annotator;

use super::{Ran, train};
use crate::activity::Activity;
use crate::command::EngineCommand;
use crate::reply::{Deed, EngineOverview, News, Question, Refusal, Reply, ReplyPart, ReviewedGame};
use crate::session::Session;
use crate::sheet::Touched;

const HINT_TIME: Duration = Duration::from_millis(500);

pub(super) fn run(session: &mut Session, command: EngineCommand) -> Ran {
    match command {
        EngineCommand::Evaluate(time) => {
            consult(session, time, session.settings.engine.lines()).map(Reply::of)
        }
        EngineCommand::Follow(follows) => {
            match follows {
                true => session.analysing.start_following(&session.settings.engine)?,
                false => session.analysing.stop_following(),
            }
            Ok(Reply::of(News::EngineFollows(follows)))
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
pub(super) fn use_program(session: &mut Session, program: PathBuf) -> Ran {
    let wait = session.settings.engine.wait;
    change(session, EngineSetup { program: Some(program), options: Vec::new(), wait })?;
    describe(session)
}

pub(super) fn set_option(session: &mut Session, option: EngineOption) -> Ran {
    let mut setup = session.settings.engine.clone();
    setup.set(option);
    change(session, setup)
}

fn change(session: &mut Session, setup: EngineSetup) -> Ran {
    session.analysing.change(&setup)?;
    let name = session.analysing.engine(&setup)?.name().to_owned();
    session.settings.engine = setup;
    Ok(Reply::of(News::EngineSet(name)))
}

fn describe(session: &mut Session) -> Ran {
    let setup = &session.settings.engine;
    let engine = session.analysing.engine(setup)?;
    let with_value = |offered: &OfferedOption| {
        let given = setup.options.iter().rfind(|given| given.is_called(&offered.name));
        (offered.clone(), given.map(|given| given.value().to_owned()))
    };
    let options = engine.options().iter().map(with_value).collect();
    Ok(Reply::of(EngineOverview { engine: engine.name().to_owned(), options }))
}

fn annotate(session: &mut Session, limit: Option<Limit>, variations: bool) -> Ran {
    let Session { sheet, settings, .. } = session;
    sheet.require_position()?;
    sheet.game.next(Game::START).ok_or(Refusal::NoMoveYet)?;
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let pool = EnginePool::start(&settings.engine, limit, cores, settings.interrupt.clone())?;
    let findings: Vec<_> =
        sheet.game.check().findings.into_iter().map(|(_, finding)| finding).collect();
    let (game, review) = Annotator { pool: &pool, variations }.annotate(&sheet.game, &findings)?;
    // The cursor may stand in a line that the last annotation added, and this one has taken out.
    let mut way_back = sheet.game.path(sheet.cursor).into_iter().rev();
    let cursor =
        way_back.find(|&node| game.nodes().any(|kept| kept == node)).unwrap_or(Game::START);
    sheet.change(Deed::Annotation, Touched::Game, |sheet| {
        (sheet.game, sheet.cursor) = (game.clone(), cursor)
    });
    Ok(Reply::of(ReviewedGame { engine: pool.description(), game, review }))
}

/// Lets the computer move or claim, if it is its turn.
pub(crate) fn let_opponent_answer(session: &mut Session) -> Reply {
    let is_due =
        |&(_, side): &(Level, Color)| side == session.position().turn() && !session.is_over();
    let Some((level, _)) = session.opponent().filter(is_due) else { return Reply::default() };
    let Session { sheet, random, settings, .. } = session;
    match level.decide(&sheet.game.line_to(sheet.cursor), random, &settings.interrupt) {
        Some(Decision::Play(mv)) => {
            sheet.play(mv);
            sheet.arrive()
        }
        Some(Decision::Claim(declared)) => sheet.rule_on_claim(declared),
        None => Reply::default(),
    }
}

fn consult(session: &mut Session, time: Duration, lines: usize) -> Result<EngineLines, Refusal> {
    let Session { analysing, sheet, settings, .. } = session;
    analysing.consult(sheet, &settings.engine, (time, lines), &settings.interrupt)
}

fn add(session: &mut Session, number: NonZeroUsize) -> Ran {
    let (cursor, sheet) = (session.cursor(), &mut session.sheet);
    let found = session.analysing.known(sheet.position()).ok_or(Refusal::NotEvaluated)?;
    let line = found.lines.get(number.get() - 1).ok_or(Refusal::NoSuchLine)?;
    let moves = &line.moves;
    // At the end of a line there is no move to vary from, so the last one is repeated.
    let last = sheet.game.parent(cursor).zip(sheet.game.move_at(cursor));
    let repeated = last.filter(|_| sheet.game.next(cursor).is_none());
    let parent = repeated.map_or(cursor, |(parent, _)| parent);
    sheet.change_moves(Deed::EngineLine, Touched::ChildrenOf(parent), |sheet| {
        let start = repeated.map_or(cursor, |(parent, mv)| sheet.game.branch(parent, mv));
        let end = moves.iter().fold(start, |node, &mv| sheet.game.branch(node, mv));
        sheet.game.add_comment(end, &format!("[%eval {}]", line.score));
    });
    let moves = found.position.numbered_line(moves.iter().copied());
    Ok(Reply::of(News::AddedLine { moves, varies_last_move: repeated.is_some() }))
}

fn hint(session: &mut Session) -> Ran {
    let position = *session.position();
    let (mv, engine) = match train::solution(session) {
        Some(mv) => (mv, None),
        None => {
            let known = session.analysing.known(&position);
            let found = known.map_or_else(|| consult(session, HINT_TIME, 1), Ok)?;
            (found.lines.first().ok_or(Refusal::NoSuchLine)?.moves[0], Some(found.engine))
        }
    };
    Ok(Reply::of(match session.sheet.hinted.replace(position) == Some(position) {
        true => News::HintMove(position, mv, engine),
        false => News::HintPiece(position, mv.from(), engine),
    }))
}

fn play(session: &mut Session, level: Level, side: Option<Color>) -> Ran {
    if session.sheet.require_not_over().is_err() || session.exercise().is_some() {
        session.confirm_leaving()?;
        session.start(Game::default());
    }
    if let Some(result) = session.sheet.closing_result() {
        session.confirm(Question::Extend(result))?;
        session.sheet.is_closed = false;
    }
    let (human, sheet) = (side.unwrap_or(session.position().turn()), &mut session.sheet);
    (session.activity, sheet.side) = (Some(Activity::Playing(level, !human)), human);
    let seat = (!human).to_string();
    let is_free = sheet.game.known_tag(&seat).is_none_or(|name| name.starts_with("plycheck "));
    if sheet.game.next(Game::START).is_none() && is_free {
        let was_saved = !sheet.is_unsaved();
        let mut edited = sheet.game.clone();
        edited.set_tag(&seat, &format!("plycheck {}", level.name()));
        sheet.retag(Deed::Tags(vec![seat]), edited);
        if was_saved {
            sheet.mark_saved();
        }
    }
    let reply = Reply::of(ReplyPart::Redraw(sheet.view())).and(News::Playing(human, level));
    Ok(reply.then(let_opponent_answer(session)))
}
