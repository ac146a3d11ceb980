//! What the tests of pictures, pages and the live board share.

pub mod driver;
pub mod http;

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Output, Stdio};

use crate::common::{BINARY, Sandbox};

/// Text that would run, or end its element, if it were taken for markup.
pub const MARKUP: &str = "</script></title><img src=x onerror=document.title='run'><!--";

fn plycheck(sandbox: &Sandbox, arguments: &[&str]) -> Command {
    let mut command = sandbox.command(BINARY);
    command.args(arguments);
    command
}

fn spawn(mut command: Command) -> Child {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.spawn().unwrap()
}

/// Runs `export` on `pgn`.
pub fn export(pgn: &str, arguments: &[&str]) -> Output {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", pgn);
    spawn(plycheck(&sandbox, &[&["export", "games.pgn"], arguments].concat()))
        .wait_with_output()
        .unwrap()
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
        let sandbox = Sandbox::new();
        let mut terminal = ServingRepl::start(plycheck(&sandbox, &["repl"]), sandbox);
        terminal.type_line("web");
        terminal.with_url()
    }

    /// `plycheck web` on a file that holds `pgn`.
    pub fn web(pgn: impl AsRef<[u8]>) -> ServingRepl {
        let sandbox = Sandbox::new();
        sandbox.write("game.pgn", pgn);
        ServingRepl::serving(plycheck(&sandbox, &["web", "game.pgn"]), sandbox)
    }

    /// A command that runs `plycheck web` in `sandbox`.
    pub fn serving(command: Command, sandbox: Sandbox) -> ServingRepl {
        ServingRepl::start(command, sandbox).with_url()
    }

    /// Kills the program, and runs plain `plycheck web` in its place.
    pub fn crash_and_restart(mut self) -> ServingRepl {
        let sandbox = std::mem::replace(&mut self.sandbox, Sandbox::new());
        drop(self);
        ServingRepl::serving(plycheck(&sandbox, &["web"]), sandbox)
    }

    /// `plycheck web` on a file that holds `pgn`, on a disk that takes no file of over 512 bytes.
    #[cfg(unix)]
    pub fn on_full_disk(pgn: &str) -> ServingRepl {
        let sandbox = Sandbox::new();
        sandbox.write("game.pgn", pgn);
        let mut command = sandbox.command("sh");
        command.args(["-c", "trap '' XFSZ; ulimit -f 1; exec \"$0\" web game.pgn", BINARY]);
        ServingRepl::serving(command, sandbox)
    }

    /// The same in a folder that cannot be written to. Root can write anywhere, so for root the
    /// program runs as a user who owns nothing.
    #[cfg(unix)]
    pub fn in_read_only_folder(pgn: &str) -> ServingRepl {
        use std::os::unix::{fs::PermissionsExt, process::CommandExt};
        let sandbox = Sandbox::new();
        sandbox.write("shelf/game.pgn", pgn);
        let mut command = plycheck(&sandbox, &["web", "shelf/game.pgn"]);
        if rustix::process::geteuid().is_root() {
            // That user may have no way to the build's folder.
            let copy = sandbox.path("plycheck");
            std::fs::hard_link(BINARY, &copy)
                .or_else(|_| std::fs::copy(BINARY, &copy).map(drop))
                .unwrap();
            command = sandbox.command(copy);
            command.args(["web", "shelf/game.pgn"]).uid(65534).gid(65534);
        }
        for (folder, mode) in [("", 0o755), ("shelf", 0o555)] {
            std::fs::set_permissions(sandbox.path(folder), PermissionsExt::from_mode(mode))
                .unwrap();
        }
        ServingRepl::serving(command, sandbox)
    }

    fn start(command: Command, sandbox: Sandbox) -> ServingRepl {
        let mut child = spawn(command);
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
