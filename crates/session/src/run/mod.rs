//! What each command does. There is a file for each kind of command.

mod edit;
mod engine;
mod enter;
mod explore;
mod export;
mod games;
mod look;
mod lookup;
mod own_game;
mod pairing;
mod paste;
mod player;
mod pupil;
mod recover;
mod refresh;
mod repertoire;
mod repertoire_files;
mod rows;
mod save;
mod setup;
mod sheet;
mod step;
mod train;

use std::sync::atomic::Ordering;

use crate::command::{
    Command, Consent, EnterCommand, ExploreCommand, LookupCommand, PathCommand, SheetCommand,
    StepCommand, Surface, TrainCommand,
};
use crate::reply::{CommandError, FrontEndRequest, Reply, ReplyPart, StudyMessage};
use crate::session::Session;
use engine::let_opponent_answer;
use enter::EntryMode;

type CommandResult = Result<Reply, CommandError>;

impl Session {
    /// Carries out a command. A refused one leaves the game as it was; if the refusal is a
    /// [`Question`](crate::Question), the command can be run again with the answer.
    pub fn run(&mut self, command: Command, consent: Consent) -> Result<Reply, CommandError> {
        self.run_on(Surface::Terminal, command, consent)
    }

    /// The same, for a reply that is shown on `surface`.
    pub fn run_on(
        &mut self,
        surface: Surface,
        command: Command,
        consent: Consent,
    ) -> Result<Reply, CommandError> {
        self.settings.interrupt.store(false, Ordering::Relaxed);
        (self.surface, self.consent) = (surface, consent);
        let before = *self.position();
        let uses_board = command.is_tied_to_board() || matches!(command, Command::Step(_));
        let command = lookup::with_tablebases(self, command)?;
        let may_come_to_doubt = matches!(command, Command::Step(_) | Command::Edit(_));
        let mut reply = dispatch(self, command)?;
        reply = reply.and_each(may_come_to_doubt.then(|| sheet::pending_question(self)).flatten());
        self.current.file_change.take_if(|change| uses_board && !change.is_conflict());
        if *self.position() != before {
            reply = reply.then(self.explorer_state.following(&self.current));
            reply = reply.then(lookup::following(self));
        }
        reply = reply.then(self.lookup_state.table_errors()).and_each(recover::keep(self));
        self.show_engine_the_board();
        self.revision += 1;
        Ok(reply)
    }

    /// Takes in what others have written to the open files. A front end calls it before each
    /// command, and may do so at any time; it costs little while nothing has changed.
    pub fn refresh(&mut self) -> Reply {
        let reply = refresh::refresh(self);
        self.show_engine_the_board();
        if reply.parts.is_empty() {
            return reply;
        }
        self.revision += 1;
        reply.and_each(recover::keep(self))
    }

    /// In an exercise it would give the answer away, so there it rests.
    fn show_engine_the_board(&mut self) {
        let current = self.exercise().is_none().then_some(&self.current);
        self.engine_state.follow(current);
    }
}

fn dispatch(session: &mut Session, command: Command) -> CommandResult {
    if let Some(result) = setup::intercept(session, &command) {
        return result;
    }
    let leaves_list = matches!(
        command,
        Command::Enter(_) | Command::Edit(_) | Command::Player(_) | Command::Train(_)
    );
    let reply = match command {
        Command::Nothing => Reply::default(),
        Command::Help(verb) => Reply::of(ReplyPart::Help(verb)),
        Command::Quit => {
            session.confirm_leaving()?;
            recover::replace_file(session, None);
            Reply::of(FrontEndRequest::Quit)
        }
        Command::Serve => Reply::of(FrontEndRequest::Serve),
        Command::Program(words) => {
            if matches!(words.first().map(String::as_str), Some("review" | "repertoire")) {
                session.rows.clear();
            }
            Reply::of(FrontEndRequest::Program(words))
        }
        Command::Setup(command) => setup::run(session, command)?,
        Command::Step(StepCommand::Back)
            if session.set_aside.is_some()
                && session.game().branch_of(session.cursor()).is_none() =>
        {
            own_game::resume(session)?
        }
        Command::Enter(command) if let Some(answer) = sheet::as_answer(session, &command) => {
            sheet::run(session, answer)?
        }
        Command::Enter(command) => entering(session, command)?,
        Command::Sheet(command) => sheet::run(session, command)?,
        Command::Step(command) => step::run(&mut session.current, command)?,
        Command::Edit(command) => edit::run(session, command)?,
        Command::Player(command) => player::run(session, command)?,
        Command::Look(command) => look::run(&mut session.current, command)?,
        Command::Games(command) => games::run(session, command)?,
        Command::Explore(ExploreCommand::Show) if session.has_only_book() => {
            lookup::run(session, LookupCommand::Book)?
        }
        Command::Explore(command) => explore::run(session, command)?,
        Command::Lookup(command) => lookup::run(session, command)?,
        Command::Engine(command) => engine::run(session, command)?,
        Command::Train(command) => training(session, command)?,
        Command::Path(command) => with_path(session, command)?,
    };
    if let Some(list) = session.collection.list.as_mut().filter(|_| leaves_list) {
        list.is_latest = false;
    }
    for part in &reply.parts {
        if let ReplyPart::Study(message) = part
            && let StudyMessage::Sitting(summary) = &**message
        {
            session.offer_rows(summary.wrong.clone());
        }
    }
    Ok(reply)
}

fn entering(session: &mut Session, command: EnterCommand) -> CommandResult {
    match command {
        EnterCommand::Move(given) => enter::one_move(session, &given, EntryMode::Typed),
        EnterCommand::MainLineMove(given) => enter::one_move(session, &given, EntryMode::MainLine),
        EnterCommand::Line(text) => enter::movetext(session, &text),
        EnterCommand::Paste(text) if session.is_faulty_sheet(&text) => {
            sheet::run(session, SheetCommand::Read(text, None))
        }
        EnterCommand::Paste(text) => paste::run(session, &text),
        EnterCommand::Keep => enter::keep(session),
    }
}

fn training(session: &mut Session, command: TrainCommand) -> CommandResult {
    let open = session.collection.require().map(|open| open.path().to_owned());
    match command {
        TrainCommand::Learn => train::first_lesson(session, false),
        TrainCommand::ResumeLesson => train::first_lesson(session, true),
        TrainCommand::Puzzles(filter) => train::puzzles(session, None, &filter),
        TrainCommand::OpenPuzzles => train::puzzles(session, Some(&open?), &Default::default()),
        TrainCommand::OpenRepertoire(command) => repertoire::run(session, Some(open?), command),
        TrainCommand::Repertoire(command) => repertoire::run(session, None, command),
        TrainCommand::OpenRow(number) => rows::open(session, number),
        TrainCommand::Pupil(command) => pupil::run(session, command),
        TrainCommand::Skip => train::skip(session),
        TrainCommand::Next => train::next(session),
        TrainCommand::Stop => train::stop(session),
    }
}

fn with_path(session: &mut Session, command: PathCommand) -> CommandResult {
    match command {
        PathCommand::Load(path) => games::load(session, &path),
        PathCommand::LoadOrBegin(path) => games::load_or_begin(session, &path),
        PathCommand::Transcribe(path, other) => sheet::read_files(session, &path, other.as_deref()),
        PathCommand::Save(path) => save::save(session, &path),
        PathCommand::Append(path) => save::append(session, &path),
        PathCommand::Export(what, format, path) => export::to_file(session, what, format, &path),
        PathCommand::Prepare(games, path) => export::preparation(session, games, &path),
        PathCommand::Tablebases(folders) => lookup::use_tablebases(session, &folders),
        PathCommand::Book(path) => lookup::use_book(session, &path),
        PathCommand::Database(path) if lookup::is_book(&path) => lookup::use_book(session, &path),
        PathCommand::Database(path) => explore::use_database(session, &path),
        PathCommand::Learn(path) => train::lesson(session, &path),
        PathCommand::Puzzles(path, filter) => train::puzzles(session, Some(&path), &filter),
        PathCommand::Repertoire(path, command) => repertoire::run(session, Some(path), command),
        PathCommand::Engine(program) => engine::use_program(session, program),
        PathCommand::EngineOption(option) => engine::set_option(session, option),
    }
}
