//! What each command does. There is a file for each kind of command.

mod edit;
mod engine;
mod enter;
mod explore;
mod export;
mod games;
mod look;
mod pairing;
mod player;
mod refresh;
mod repertoire;
mod save;
mod step;
mod train;

use crate::command::{Command, PathCommand};
use crate::reply::{FrontEndRequest, Refusal, Reply, ReplyPart};
use crate::session::Session;
pub(crate) use engine::let_opponent_answer;
pub(crate) use refresh::refresh;

type Ran = Result<Reply, Refusal>;

pub(crate) fn command(session: &mut Session, command: Command) -> Ran {
    let leaves_list = matches!(
        command,
        Command::Enter(_) | Command::Edit(_) | Command::Player(_) | Command::Train(_)
    );
    let reply = match command {
        Command::Nothing => Reply::default(),
        Command::Help(verb) => Reply::of(ReplyPart::Help(verb)),
        Command::Quit => session.confirm_leaving().map(|()| Reply::of(FrontEndRequest::Quit))?,
        Command::Serve => Reply::of(FrontEndRequest::Serve),
        Command::Program(words) => Reply::of(FrontEndRequest::Program(words)),
        Command::Enter(command) => enter::run(session, command)?,
        Command::Step(command) => step::run(&mut session.sheet, command)?,
        Command::Edit(command) => edit::run(session, command)?,
        Command::Player(command) => player::run(session, command)?,
        Command::Look(command) => look::run(&mut session.sheet, command)?,
        Command::Games(command) => games::run(session, command)?,
        Command::Explore(command) => explore::run(session, command)?,
        Command::Engine(command) => engine::run(session, command)?,
        Command::Train(command) => train::run(session, command)?,
        Command::Path(command) => with_path(session, command)?,
    };
    if let Some(list) = session.shelf.list.as_mut().filter(|_| leaves_list) {
        list.is_latest = false;
    }
    Ok(reply)
}

fn with_path(session: &mut Session, command: PathCommand) -> Ran {
    match command {
        PathCommand::Load(path) => games::load(session, &path),
        PathCommand::LoadOrBegin(path) => games::load_or_begin(session, &path),
        PathCommand::Save(path) => save::save(session, &path),
        PathCommand::Append(path) => save::append(session, &path),
        PathCommand::Export(what, format, path) => export::to_file(session, what, format, &path),
        PathCommand::Dossier(path) => export::dossier(session, &path),
        PathCommand::Database(path) => explore::use_database(session, &path),
        PathCommand::Learn(path) => train::lesson(session, &path),
        PathCommand::Puzzles(path, filter) => train::puzzles(session, Some(&path), &filter),
        PathCommand::Repertoire(path, command) => repertoire::run(session, Some(path), command),
        PathCommand::Engine(program) => engine::use_program(session, program),
        PathCommand::EngineOption(option) => engine::set_option(session, option),
    }
}
