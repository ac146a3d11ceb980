//! The line editor: history, completion, keys and questions.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use plycheck_session::{Completer, Completion, StepCommand};
use rustyline::completion::{FilenameCompleter, Pair};
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{
    Cmd, CompletionType, ConditionalEventHandler, Config, Context, EventContext, EventHandler,
    ExternalPrinter, KeyCode, KeyEvent, Modifiers, RepeatCount,
};

use super::locked;
use crate::failure::Failure;
use crate::settings::state_folder;

const STEP_KEYS: [(KeyCode, StepCommand); 4] = [
    (KeyCode::Left, StepCommand::Previous(NonZeroUsize::MIN)),
    (KeyCode::Right, StepCommand::Next(NonZeroUsize::MIN)),
    (KeyCode::Home, StepCommand::First),
    (KeyCode::End, StepCommand::Last),
];

pub struct Editor {
    lines: rustyline::Editor<LineHelper, FileHistory>,
    history: Option<PathBuf>,
    /// The key that ended the last line, if it was one that steps.
    pressed: Arc<Mutex<Option<StepCommand>>>,
    /// What the next line starts out as.
    proposal: String,
}

/// What the user did at the prompt.
pub enum PromptInput {
    Line(String),
    Step(StepCommand),
    Cancelled,
    End,
}

/// A key that steps through the game on an empty line, and otherwise moves in the line as usual.
struct StepKey {
    step: StepCommand,
    pressed: Arc<Mutex<Option<StepCommand>>>,
}

impl ConditionalEventHandler for StepKey {
    fn handle(
        &self,
        _: &rustyline::Event,
        _: RepeatCount,
        _: bool,
        context: &EventContext<'_>,
    ) -> Option<Cmd> {
        context.line().is_empty().then(|| {
            *locked(&self.pressed) = Some(self.step);
            Cmd::AcceptLine
        })
    }
}

struct LineHelper(Completer);

impl rustyline::Helper for LineHelper {}
impl rustyline::highlight::Highlighter for LineHelper {}
impl rustyline::validate::Validator for LineHelper {}

impl rustyline::hint::Hinter for LineHelper {
    type Hint = String;
}

impl rustyline::completion::Completer for LineHelper {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let pair = |word| Pair { replacement: format!("{word} "), display: word };
        match self.0.complete(&line[..cursor]) {
            Completion::Words(start, words) => Ok((start, words.into_iter().map(pair).collect())),
            Completion::Path(start) => complete_path(&line[..cursor], start),
        }
    }
}

/// A path is the rest of the line, so it is completed as if it stood in quotes, with no escapes.
fn complete_path(line: &str, start: usize) -> rustyline::Result<(usize, Vec<Pair>)> {
    let (files, quoted) = (FilenameCompleter::new(), format!("'{}", &line[start..]));
    match files.complete_path(&quoted, quoted.len())? {
        (1, found) if !found.is_empty() => Ok((start, found)),
        _ => files.complete_path(line, line.len()),
    }
}

/// Prints above the line being typed, from another thread.
pub type Printer = Box<dyn ExternalPrinter + Send>;

/// Neither the browser nor the engine depends on the terminal, so a failure is passed over.
pub fn print_above_prompt(printer: &mut Option<Printer>, text: String) {
    match printer {
        Some(printer) => drop(printer.print(text)),
        None => drop(io::stdout().write_all(text.as_bytes())),
    }
}

impl Editor {
    pub fn new() -> Result<Editor, Failure> {
        let config =
            Config::builder().completion_type(CompletionType::List).max_history_size(2000)?;
        let mut lines = rustyline::Editor::with_config(config.build())?;
        let folder = state_folder().filter(|folder| std::fs::create_dir_all(folder).is_ok());
        let history = folder.map(|folder| folder.join("history"));
        // The history is a convenience: there is none on the first run, and none in a read-only home.
        let _ = history.as_ref().map(|path| lines.load_history(path));
        let pressed = Arc::default();
        for (key, step) in STEP_KEYS {
            let handler = Box::new(StepKey { step, pressed: Arc::clone(&pressed) });
            lines.bind_sequence(KeyEvent(key, Modifiers::NONE), EventHandler::Conditional(handler));
        }
        Ok(Editor { lines, history, pressed, proposal: String::new() })
    }

    pub fn read(&mut self, prompt: &str, completer: Completer) -> Result<PromptInput, Failure> {
        self.lines.set_helper(Some(LineHelper(completer)));
        let line = match self
            .lines
            .readline_with_initial(prompt, ("", &std::mem::take(&mut self.proposal)))
        {
            Err(ReadlineError::Interrupted) => return Ok(PromptInput::Cancelled),
            Err(ReadlineError::Eof) => return Ok(PromptInput::End),
            line => line?,
        };
        if line.len() < 1000
            && self.lines.add_history_entry(line.trim())?
            && let Some(path) = &self.history
        {
            let _ = self.lines.append_history(path);
        }
        Ok(locked(&self.pressed).take().map_or(PromptInput::Line(line), PromptInput::Step))
    }

    /// Has the next line start out as `text`, with the cursor before it.
    pub fn propose(&mut self, text: &str) {
        self.proposal = text.replace(char::is_control, " ");
    }

    pub fn printer(&mut self) -> Option<Printer> {
        Some(Box::new(self.lines.create_external_printer().ok()?))
    }

    /// Asks until the answer is yes or no. If the input ends instead, nothing has been agreed to.
    pub fn ask(&mut self, question: &str, default: bool) -> Result<bool, Failure> {
        let choices = if default { "[Y/n]" } else { "[y/N]" };
        let mut prompt = format!("{question} {choices} ");
        loop {
            let answer =
                self.lines.readline(&prompt).map(|answer| answer.trim().to_ascii_lowercase());
            match answer.as_deref() {
                Ok(_) if locked(&self.pressed).take().is_some() => {}
                Ok("") => return Ok(default),
                Ok("y" | "yes") => return Ok(true),
                Ok("n" | "no") | Err(ReadlineError::Interrupted) => return Ok(false),
                Ok(_) => prompt = format!("Please answer yes or no. {choices} "),
                Err(_) => {
                    return Err(Failure::usage(
                        "the input ended; any unsaved game is offered back at the next start",
                    ));
                }
            }
        }
    }
}
