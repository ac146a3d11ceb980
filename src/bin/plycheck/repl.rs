//! The terminal's front end to a session: a line editor, or a piped script.

use std::io::{self, BufRead, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use clap::Args;
use plycheck::internal::{
    Monitor, Recovery, Refusal, Reply, Request, Risk, Session, Settings, Statements,
};
use rustyline::error::ReadlineError;

use crate::args::Reading;
use crate::console::Console;
use crate::editor::{Editor, state_folder};

#[derive(Args, Default)]
pub struct ReplArgs {
    /// A PGN file to open
    pub path: Option<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
}

pub struct Repl<'a> {
    session: Arc<Mutex<Session>>,
    console: &'a mut Console,
    /// `None` for a script, which has no prompt and no questions.
    editor: Option<Editor>,
    recovery: Arc<Mutex<Option<Recovery>>>,
    refused_any: bool,
}

#[derive(PartialEq)]
enum Flow {
    Go,
    /// The rest of a paste makes no sense after this.
    Refused,
    Quit,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl ReplArgs {
    /// Runs until the input ends or the user quits. `opening` is a command to begin with.
    pub fn run(self, opening: Option<String>, console: &mut Console) -> io::Result<bool> {
        let settings = Settings {
            options: self.reading.options(),
            theme: console.theme,
            ..Settings::default()
        };
        let editor = io::stdin().is_terminal().then(Editor::new).transpose()?;
        if editor.is_some() {
            let interrupt = settings.interrupt.clone();
            ctrlc::set_handler(move || interrupt.store(true, Ordering::Relaxed))
                .map_err(io::Error::other)?;
        }
        let session = Arc::new(Mutex::new(Session::new(settings)));
        let mut repl =
            Repl { session, console, editor, recovery: Arc::default(), refused_any: false };
        let restored = repl.editor.is_some() && repl.offer_recovery(opening.is_none())?;
        if let Some(path) = self.path.filter(|_| !restored) {
            let reply = locked(&repl.session)
                .load(&path)
                .map_err(|refusal| io::Error::other(refusal.message))?;
            repl.show(&reply)?;
        } else if repl.editor.is_some() && opening.is_none() && !restored {
            repl.statement("board")?;
            writeln!(
                io::stdout(),
                "Type a move such as e4, or `help`. New to chess? Try `learn`."
            )?;
        }
        if let Some(command) = opening
            && repl.statement(&command)? == Flow::Refused
        {
            return Err(io::Error::other("nothing to do"));
        }
        if repl.editor.is_some() { repl.converse() } else { repl.follow_script() }
    }
}

impl Repl<'_> {
    fn show(&self, reply: &Reply) -> io::Result<()> {
        io::stdout().write_all(reply.render(self.console.theme, self.editor.is_some()).as_bytes())
    }

    fn follow_script(&mut self) -> io::Result<bool> {
        let mut statements = Statements::default();
        let mut lines = io::stdin().lock().split(b'\n');
        loop {
            let line = lines.next().transpose()?;
            let ready = match &line {
                Some(line) => statements.push(&plycheck::internal::decode(line)),
                None => statements.flush().into_iter().collect(),
            };
            for statement in ready {
                if self.statement(&statement)? == Flow::Quit {
                    return Ok(!self.refused_any);
                }
            }
            if line.is_none() {
                return Ok(!self.refused_any);
            }
        }
    }

    fn converse(&mut self) -> io::Result<bool> {
        let mut statements = Statements::default();
        while let Some(editor) = &mut self.editor {
            let session = locked(&self.session);
            let (prompt, completer) = (session.prompt(), session.completer());
            drop(session);
            let text = match editor
                .read(if statements.is_pending() { "... " } else { &prompt }, completer)
            {
                Ok(text) => text,
                Err(ReadlineError::Interrupted) => {
                    statements.flush();
                    continue;
                }
                Err(ReadlineError::Eof) => "quit".into(),
                Err(error) => return Err(io::Error::other(error)),
            };
            let mut ready: Vec<String> =
                text.split(['\n', '\r']).flat_map(|line| statements.push(line)).collect();
            // A paste is complete as it stands, even without a result.
            if text.trim().contains(['\n', '\r']) && !statements.is_inside_brackets() {
                ready.extend(statements.flush());
            }
            for statement in ready {
                match self.statement(&statement)? {
                    Flow::Go => {}
                    Flow::Refused => break,
                    Flow::Quit => return Ok(true),
                }
            }
        }
        Ok(true)
    }

    fn statement(&mut self, text: &str) -> io::Result<Flow> {
        let mut answer = locked(&self.session).run(text);
        if let Err(refusal @ Refusal { risk: Some(risk), .. }) = &answer {
            let agreed = match &mut self.editor {
                Some(editor) => editor.ask(&refusal.render(), false)?,
                None => *risk == Risk::Unsaved,
            };
            if agreed {
                answer = locked(&self.session).run_confirmed(text);
            }
        }
        let reply = match answer {
            Ok(reply) => reply,
            Err(refusal) => {
                self.refused_any = true;
                match (refusal.risk, &self.editor) {
                    (None, _) => self.console.error(&refusal.render().replace('\n', "\n       ")),
                    (Some(_), None) => {
                        self.console.error(&format!("{} Add --force for yes.", refusal.render()))
                    }
                    (Some(_), Some(_)) => {}
                }
                return Ok(Flow::Refused);
            }
        };
        if let Err(error) = keep(&self.recovery, &self.session) {
            self.console.error(&format!("{error}; this game will not be recovered after a crash"));
        }
        self.show(&reply)?;
        match reply.request {
            Some(Request::Quit) => {
                locked(&self.recovery).iter_mut().for_each(Recovery::discard);
                return Ok(Flow::Quit);
            }
            Some(Request::Serve) | None => {}
        }
        Ok(Flow::Go)
    }

    /// Offers the games that earlier REPLs left unsaved, and says whether one was taken.
    fn offer_recovery(&mut self, wanted: bool) -> io::Result<bool> {
        let (Some(editor), Some(folder)) = (&mut self.editor, state_folder()) else {
            return Ok(false);
        };
        let folder = folder.join("recovery");
        *locked(&self.recovery) = Some(Recovery::new(&folder));
        for orphan in Recovery::orphans(&folder).into_iter().filter(|_| wanted) {
            match orphan {
                Err(path) => self.console.remark(&format!(
                    "{} is from a newer plycheck and is left as it is.",
                    path.display()
                )),
                Ok(orphan)
                    if editor.ask(
                        &format!(
                            "An unsaved game was left behind ({}). Restore it?",
                            orphan.describe()
                        ),
                        true,
                    )? =>
                {
                    let (recovery, reply) = orphan.restore(&mut locked(&self.session));
                    *locked(&self.recovery) = Some(recovery);
                    self.show(&reply)?;
                    return Ok(true);
                }
                Ok(orphan) if editor.ask("Delete it for good?", false)? => orphan.discard(),
                Ok(_) => {}
            }
        }
        Ok(false)
    }
}

/// Updates the recovery file. After one failure it gives up, so that the user is told only once.
fn keep(recovery: &Mutex<Option<Recovery>>, session: &Mutex<Session>) -> io::Result<()> {
    let mut recovery = locked(recovery);
    let kept = recovery.as_mut().map_or(Ok(()), |recovery| recovery.keep(&locked(session)));
    kept.inspect_err(|_| *recovery = None)
}
