//! What the tests of pictures, pages and the live board share.

pub mod driver;
pub mod http;

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Output, Stdio};

use crate::common::{BINARY, Sandbox};

/// Text that would run, or end its element, if it were taken for markup.
pub const MARKUP: &str = "</script></title><img src=x onerror=document.title='run'><!--";

fn plycheck(sandbox: &Sandbox, arguments: &[&str]) -> Child {
    let mut command = sandbox.command(BINARY);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.spawn().unwrap()
}

/// Runs `export` on `pgn`.
pub fn export(pgn: &str, arguments: &[&str]) -> Output {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", pgn);
    plycheck(&sandbox, &[&["export", "games.pgn"], arguments].concat()).wait_with_output().unwrap()
}

/// A running program that serves a live board.
pub struct ServingRepl {
    pub url: String,
    pub sandbox: Sandbox,
    child: Child,
    output: Lines<BufReader<ChildStdout>>,
}

impl ServingRepl {
    /// A REPL that has been given `web`.
    pub fn repl() -> ServingRepl {
        let mut terminal = ServingRepl::start(Sandbox::new(), &["repl"]);
        terminal.type_line("web");
        terminal.with_url()
    }

    /// `plycheck web` on a file that holds `pgn`.
    pub fn web(pgn: &str) -> ServingRepl {
        let sandbox = Sandbox::new();
        sandbox.write("game.pgn", pgn);
        ServingRepl::start(sandbox, &["web", "game.pgn"]).with_url()
    }

    fn start(sandbox: Sandbox, arguments: &[&str]) -> ServingRepl {
        let mut child = plycheck(&sandbox, arguments);
        let output = BufReader::new(child.stdout.take().unwrap()).lines();
        ServingRepl { url: String::new(), sandbox, child, output }
    }

    fn with_url(mut self) -> ServingRepl {
        let line = self.read_until("http://");
        self.url = line.split(' ').find(|word| word.starts_with("http://")).unwrap().to_owned();
        self
    }

    pub fn type_line(&mut self, line: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    /// The next line of output that holds `text`.
    pub fn read_until(&mut self, text: &str) -> String {
        let found = self.output.by_ref().map(Result::unwrap).find(|line| line.contains(text));
        found.unwrap_or_else(|| panic!("the program ended without printing {text}"))
    }
}

impl Drop for ServingRepl {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
