//! Talking to a person: the offer of a recovered game, the prompt, and the keys that step through the game.

use std::io::{self, Write};

use plycheck_pgn::grammar::printable;
use plycheck_session::{
    Command, Consent, GamesCommand, LookCommand, Session, Statements, StepCommand,
};

use super::editor::PromptInput;
use super::locked;
use super::runner::{Flow, Repl};
use crate::failure::Failure;

impl Repl<'_> {
    /// Starts this session's recovery file, and names those of earlier ones that cannot be used.
    pub fn start_recovery(&mut self) {
        for error in locked(&self.session).start_recovery() {
            self.console.remark(&printable(&error.to_string()));
        }
    }

    /// Offers the games that earlier REPLs left unsaved, and says whether one was taken.
    pub fn offer_recovery(&mut self) -> Result<bool, Failure> {
        let mut index = 0;
        loop {
            let game =
                locked(&self.session).recoverable_games().get(index).map(|it| it.to_string());
            let Some(game) = game else { return Ok(false) };
            if self.ask(format!("An unsaved game was left behind ({game}). Restore it?"), true)? {
                self.command(Command::Games(GamesCommand::Recover(index)), Consent::Given)?;
                return Ok(true);
            } else if self.ask("Delete it for good?", false)? {
                let discard = Command::Games(GamesCommand::DiscardRecoverable(index));
                self.command(discard, Consent::Given)?;
            } else {
                index += 1;
            }
        }
    }

    /// Reads and runs lines until the user quits.
    pub fn run_interactively(&mut self) -> Result<(), Failure> {
        let mut statements = Statements::default();
        while let Some(editor) = &mut self.editor {
            let mut session = locked(&self.session);
            let prompt = match (statements.is_pending(), &self.server) {
                (true, _) => "... ".into(),
                // The editor cannot change its prompt when a move is made in the browser.
                (false, Some(_)) => "> ".into(),
                (false, None) => {
                    let pupil = session.pupil().map(|name| format!("{}: ", printable(name)));
                    pupil.unwrap_or_default() + &prompt(&session)
                }
            };
            let completer = session.completer();
            drop(session);
            let flow = match editor.read(&prompt, completer)? {
                PromptInput::Line(text) => self.typed(&text, &mut statements)?,
                PromptInput::End => self.typed("quit", &mut statements)?,
                PromptInput::Step(step) => self.step(step)?,
                PromptInput::Cancelled => {
                    statements.flush();
                    self.board_rows = None;
                    Flow::Go
                }
            };
            if flow == Flow::Quit {
                break;
            }
        }
        Ok(())
    }

    fn typed(&mut self, text: &str, statements: &mut Statements) -> Result<Flow, Failure> {
        self.board_rows = None;
        if !statements.is_pending()
            && locked(&self.session).is_faulty_sheet(&text.replace('\r', "\n"))
        {
            return self.statement(&format!(
                "transcribe\n{}\n",
                text.replace("\r\n", "\n").replace('\r', "\n")
            ));
        }
        let was_in_sheet = statements.is_in_sheet();
        let mut ready: Vec<String> =
            text.split(['\n', '\r']).flat_map(|line| statements.push(line)).collect();
        // A paste is complete as it stands, even without a result.
        if text.trim().contains(['\n', '\r']) && !statements.is_inside_brackets() {
            ready.extend(statements.flush());
        }
        if statements.is_in_sheet() && !was_in_sheet {
            let hint = "Type rows such as `1. e4 e5`, with ? for an empty box. `other` starts the second \
                        sheet, and an empty line ends.";
            io::stdout().write_all(self.screen().hint(hint).as_bytes())?;
        }
        if text.trim().is_empty() && !statements.is_pending() {
            self.show_file_changes()?;
        }
        for statement in ready {
            match self.statement(&statement)? {
                Flow::Go => {}
                stopped => return Ok(stopped),
            }
        }
        Ok(Flow::Go)
    }

    /// Draws the next board in the place of the prompt, and of the last board if that is above it.
    fn step(&mut self, step: StepCommand) -> Result<Flow, Failure> {
        erase(1)?;
        self.show_file_changes()?;
        // At either end of the line the key does nothing.
        let outcome = locked(&self.session).run(Command::Step(step), Consent::Unasked);
        if let Ok(mut reply) = outcome {
            if self.is_reading {
                let read = Command::Look(LookCommand::Read { is_whole: false });
                reply = reply
                    .then(locked(&self.session).run(read, Consent::Unasked).unwrap_or_default());
            }
            // The browser's moves and the engine's lines are printed without passing through here.
            let is_alone = self.server.is_none() && !locked(&self.session).engine_follows();
            erase(self.board_rows.filter(|_| is_alone).unwrap_or(0))?;
            self.show(&reply)?;
        }
        Ok(Flow::Go)
    }
}

/// Clears so many rows above the cursor, and goes to the first of them.
fn erase(rows: usize) -> io::Result<()> {
    if rows == 0 {
        Ok(())
    } else {
        write!(io::stdout(), "\x1b[{rows}F\x1b[J").and_then(|()| io::stdout().flush())
    }
}

/// `12. White> `, or the result once the game is over.
fn prompt(session: &Session) -> String {
    let (game, position) = (session.game(), session.position());
    let (number, turn) = (position.move_number(), position.turn());
    match game.branch_of(session.cursor()) {
        _ if session.draft().is_some() => "setup> ".into(),
        None if session.is_over() => format!("{}> ", game.result()),
        None => format!("{number}{} {turn}> ", turn.pick(".", "...")),
        Some(_) => format!("{number}{} {turn} (variation)> ", turn.pick(".", "...")),
    }
}
