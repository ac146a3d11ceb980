//! Running one statement: its questions, its reply and what the reply asks for.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use plycheck::Language;
use plycheck_session::{
    Command, CommandError, Consent, FrontEndRequest, GamesCommand, Message, Question, Reply,
    ReplyPart, Session,
};
use plycheck_web::{ServeError, Server};

use super::editor::{Editor, print_above_prompt};
use super::locked;
use super::show::{self, Screen};
use super::subcommand;
use crate::console::Console;
use crate::failure::Failure;

pub struct Repl<'a> {
    pub session: Arc<Mutex<Session>>,
    pub console: &'a mut Console,
    /// `None` for a script, which has no prompt and no questions.
    pub editor: Option<Editor>,
    pub server: Option<Server>,
    pub refused_any: bool,
    /// How many rows above the prompt are a board that the next one may be drawn over.
    pub board_rows: Option<usize>,
    /// Whether the keys that step through the game show its notation too.
    pub is_reading: bool,
    /// The session's, as of the last reply.
    language: Language,
    port: u16,
    program: fn() -> clap::Command,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Flow {
    Go,
    /// The rest of a paste makes no sense after this.
    Refused,
    Quit,
}

impl<'a> Repl<'a> {
    pub fn new(
        session: Session,
        console: &'a mut Console,
        editor: Option<Editor>,
        port: u16,
        program: fn() -> clap::Command,
    ) -> Self {
        Repl {
            language: session.options().language,
            session: Arc::new(Mutex::new(session)),
            console,
            editor,
            server: None,
            refused_any: false,
            board_rows: None,
            is_reading: false,
            port,
            program,
        }
    }

    pub fn screen(&self) -> Screen {
        Screen::new(self.console.theme, self.editor.is_some(), self.language)
    }

    pub fn show(&mut self, reply: &Reply) -> io::Result<()> {
        let screen = self.screen();
        let text = screen.reply(reply);
        if !text.is_empty() {
            let fits =
                |rows: &usize| self.console.theme.height().is_none_or(|height| *rows < height);
            self.board_rows = show::is_only_board(reply).then(|| screen.rows(&text)).filter(fits);
        }
        io::stdout().write_all(text.as_bytes())
    }

    pub fn greet(&mut self) -> io::Result<()> {
        let hint = "Type a move such as e4, or `help`. New to chess? Type `learn`.";
        io::stdout().write_all(self.screen().hint(hint).as_bytes())
    }

    /// Starts the browser's board, unless it is running, and prints its address.
    pub fn serve(&mut self) -> Result<(), ServeError> {
        if self.server.is_none() {
            let (session, theme) = (self.session.clone(), self.console.theme);
            let printer = Mutex::new(self.editor.as_mut().and_then(Editor::printer));
            let on_reply = move |reply: &Reply| {
                let (language, mut printer) =
                    (locked(&session).options().language, locked(&printer));
                let text = Screen::new(theme, printer.is_some(), language).reply(reply);
                print_above_prompt(&mut printer, text);
            };
            self.server = Some(Server::start(self.session.clone(), self.port, Box::new(on_reply))?);
        }
        if let Some(server) = &self.server {
            writeln!(io::stdout(), "The board is at {}", server.url())?;
        }
        Ok(())
    }

    pub fn statement(&mut self, text: &str) -> Result<Flow, Failure> {
        self.board_rows = None;
        let language = locked(&self.session).options().language;
        let (command, consent) = match Command::parse(text, language) {
            Ok(parsed) => parsed,
            Err(error) => return Ok(self.refuse(&show::usage(&error))),
        };
        if self.show_file_changes()? && command.is_tied_to_board() {
            return Ok(self.refuse("the board has just changed, so look at it and type that again"));
        }
        self.command(command, consent)
    }

    /// Shows what others have written to the open files, and says whether that moved the board.
    pub fn show_file_changes(&mut self) -> Result<bool, Failure> {
        let before = *locked(&self.session).position();
        let reply = locked(&self.session).refresh();
        self.show(&reply)?;
        if reply.request() == Some(FrontEndRequest::OfferReload)
            && self.answer(&Question::Reload)? == Some(Consent::Given)
        {
            self.command(Command::Games(GamesCommand::Reload), Consent::Given)?;
        }
        Ok(*locked(&self.session).position() != before)
    }

    pub fn command(&mut self, command: Command, consent: Consent) -> Result<Flow, Failure> {
        let mut outcome = locked(&self.session).run(command.clone(), consent);
        if let Err(CommandError::Asks(question)) = &outcome {
            outcome = match self.answer(question)? {
                Some(Consent::Withheld) if !question.has_other_way() => return Ok(Flow::Refused),
                Some(consent) => locked(&self.session).run(command, consent),
                None => return Ok(self.refuse(&format!("{question} Add --force for yes."))),
            };
        }
        match outcome {
            Ok(reply) => self.show_reply(&reply),
            Err(refusal) => {
                let flow = self.refuse(&self.screen().refusal(&refusal));
                io::stdout().write_all(self.screen().after_refusal(&refusal).as_bytes())?;
                Ok(flow)
            }
        }
    }

    /// The user's answer; `None` where a script has to give one and has not.
    fn answer(&mut self, question: &Question) -> Result<Option<Consent>, Failure> {
        if self.editor.is_none() {
            return Ok(question.in_script());
        }
        let agreed = self.ask(question, false)?;
        Ok(Some(if agreed { Consent::Given } else { Consent::Withheld }))
    }

    /// Puts a question to the user; a script is taken to give the default.
    pub fn ask(&mut self, question: impl Display, default: bool) -> Result<bool, Failure> {
        let question = self.screen().fitted(question);
        self.board_rows = None;
        self.editor.as_mut().map_or(Ok(default), |editor| editor.ask(&question, default))
    }

    fn refuse(&mut self, cause: &str) -> Flow {
        (self.refused_any, self.board_rows) = (true, None);
        self.console.error(&self.screen().complaint(cause));
        Flow::Refused
    }

    /// The lines of `eval on` appear above the prompt when they are ready. A script has no prompt
    /// to keep free, and gets them in their place.
    fn show_engine_lines(&mut self, reply: &Reply) -> io::Result<()> {
        let screen = self.screen();
        let Some(editor) = &mut self.editor else {
            let found = locked(&self.session).wait_for_engine();
            return self.show(&found);
        };
        let begins =
            |part: &ReplyPart| matches!(part, ReplyPart::Message(Message::EngineFollows(true)));
        if reply.parts.iter().any(begins) {
            let mut printer = editor.printer();
            let print = move |reply: &Reply| print_above_prompt(&mut printer, screen.reply(reply));
            locked(&self.session).listen_to_engine(Box::new(print));
        }
        Ok(())
    }

    fn run_subcommand(&mut self, words: &[String]) -> Flow {
        let theme = self.console.theme;
        let arguments =
            subcommand::arguments((self.program)(), words, &locked(&self.session), theme);
        match arguments.and_then(|arguments| Ok(subcommand::run(&arguments)?)) {
            Ok(true) => {
                let session = locked(&self.session);
                let reads_games = !matches!(&*words[0], "explain" | "settings");
                if reads_games && session.is_unsaved() && session.file().is_some() {
                    self.console.remark(
                        "That leaves out this game's unsaved changes; `save` first to count them.",
                    );
                }
                Flow::Go
            }
            Ok(false) => {
                self.refused_any = true;
                Flow::Refused
            }
            Err(refusal) => self.refuse(&show::cause(&refusal)),
        }
    }

    fn show_reply(&mut self, reply: &Reply) -> Result<Flow, Failure> {
        self.language = locked(&self.session).options().language;
        self.show(reply)?;
        self.is_reading = reply.parts.iter().any(|part| matches!(part, ReplyPart::Notation(_)));
        for part in &reply.parts {
            if let (ReplyPart::Message(Message::Kept(rest)), Some(editor)) =
                (part, &mut self.editor)
            {
                editor.propose(rest);
            }
        }
        self.show_engine_lines(reply)?;
        match reply.request() {
            Some(FrontEndRequest::Quit) => return Ok(Flow::Quit),
            Some(FrontEndRequest::Serve) => {
                self.serve().unwrap_or_else(|error| self.console.error(&error.to_string()));
            }
            Some(FrontEndRequest::Program(words)) => return Ok(self.run_subcommand(&words)),
            Some(FrontEndRequest::OfferReload) | None => {}
        }
        Ok(Flow::Go)
    }
}
