//! Whole sessions, driven by lines.

mod board;
mod editing;
mod exercises;
mod history;
mod lists;
mod recovery;
mod saving;
mod scoresheets;

use std::path::PathBuf;

use plycheck_chess::notation::Language;
use plycheck_pgn::write::Style;
use tempfile::TempDir;

use crate::*;

/// A session with a folder of its own, for which `@` stands in a line.
struct TestSession {
    session: Session,
    folder: TempDir,
}

impl TestSession {
    fn new() -> TestSession {
        TestSession::in_language(Language::English)
    }

    fn in_language(language: Language) -> TestSession {
        let mut settings = Settings::default();
        settings.options.language = language;
        TestSession { session: Session::new(settings), folder: TempDir::new().unwrap() }
    }

    /// A sitting that has loaded `a.pgn` with these bytes.
    fn with(bytes: impl AsRef<[u8]>) -> TestSession {
        let mut test = TestSession::new();
        test.write("a.pgn", bytes);
        test.run("load @a.pgn");
        test
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    fn read(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    fn answer(&mut self, line: &str, consent: Consent) -> Result<Reply, CommandError> {
        let line = line.replace('@', &self.path("").to_string_lossy());
        let (command, _) = Command::parse(&line, self.session.options().language).unwrap();
        self.session.run(command, consent)
    }

    /// Runs lines that are parted by ` / ` and raise no question, and returns the last reply.
    #[track_caller]
    fn run(&mut self, lines: &str) -> Reply {
        let mut reply = Reply::default();
        for line in lines.split(" / ") {
            match self.answer(line, Consent::Unasked) {
                Ok(next) => reply = next,
                Err(refusal) => panic!("{line}: {refusal}"),
            }
        }
        reply
    }

    /// Runs a command as the browser does, with a yes to any question.
    fn on_page(&mut self, command: Command) -> Result<Reply, CommandError> {
        self.session.run_on(Surface::Page, command, Consent::Given)
    }

    #[track_caller]
    fn refused(&mut self, line: &str) -> CommandError {
        let before = (self.session.game().to_string(), self.session.cursor());
        let Err(refusal) = self.answer(line, Consent::Unasked) else { panic!("{line} was run") };
        assert_eq!((self.session.game().to_string(), self.session.cursor()), before);
        refusal
    }

    fn moves(&self) -> String {
        Style::AS_WRITTEN.movetext(self.session.game()).trim_end().replace('\n', " ")
    }

    fn label(&self) -> String {
        self.session.game().label(self.session.cursor())
    }
}

fn file_message(reply: Reply) -> Vec<FileMessage> {
    let message = |part| if let ReplyPart::File(message) = part { Some(message) } else { None };
    reply.parts.into_iter().filter_map(message).collect()
}

/// A game of round 5 with these players and moves.
fn board(number: u32, white: &str, black: &str, moves: &str) -> String {
    format!(
        "[Event \"Open\"]\n[Round \"5.{number}\"]\n[White \"{white}\"]\n[Black \"{black}\"]\n\n{moves}\n\n"
    )
}
