//! Runs the real binary in a folder of its own.

pub mod games;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

/// The program under test. CI names the optimised one.
pub const BINARY: &str = match option_env!("PLYCHECK_BINARY") {
    Some(path) => path,
    None => env!("CARGO_BIN_EXE_plycheck"),
};

pub fn fixture(name: &str) -> String {
    format!("{}/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))
}

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    pub fn records(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
    }

    pub fn games(&self) -> Vec<Value> {
        self.records().into_iter().filter(|record| record["type"] == "game").collect()
    }

    pub fn summary(&self) -> Value {
        self.records().pop().unwrap_or_else(|| panic!("no record: {self:?}"))
    }

    /// Checks the exit status.
    #[track_caller]
    pub fn exits(self, status: i32) -> Run {
        assert_eq!(self.status, status, "\n{}\n{}", self.out, self.err);
        self
    }

    /// Checks the exit status, and that each text is on standard output.
    #[track_caller]
    pub fn prints(self, status: i32, texts: &[&str]) -> Run {
        let missing = texts.iter().find(|text| !self.out.contains(*text));
        assert_eq!(missing, None, "not on standard output:\n{}\nbeside:\n{}", self.out, self.err);
        self.exits(status)
    }

    /// Checks the exit status, and that each text is on standard error.
    #[track_caller]
    pub fn reports(self, status: i32, texts: &[&str]) -> Run {
        let missing = texts.iter().find(|text| !self.err.contains(*text));
        assert_eq!(missing, None, "not on standard error:\n{}\nbeside:\n{}", self.err, self.out);
        self.exits(status)
    }
}

pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Sandbox {
        Sandbox(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Sandbox {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    /// Whatever is installed, it uses the built-in engine unless told otherwise.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.0.path()).env("PLYCHECK_ENGINE", "builtin");
        command.env("HOME", self.0.path()).env("XDG_STATE_HOME", self.path("state"));
        command.env("XDG_CONFIG_HOME", self.path("config")).env_remove("PLYCHECK_SETTINGS");
        if self.path("settings.toml").exists() {
            command.env("PLYCHECK_SETTINGS", self.path("settings.toml"));
        }
        for setting in ["NAME", "DB", "TABLEBASES", "THREADS", "LANGUAGE", "ENCODING"] {
            command.env_remove(format!("PLYCHECK_{setting}"));
        }
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn feed(&self, args: &[&str], input: impl AsRef<[u8]>) -> Run {
        let mut command = self.command(BINARY);
        let mut child = command
            .args(args)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
        std::thread::spawn(move || stdin.write_all(&input));
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            status: output.status.code().expect("it crashed"),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    pub fn run(&self, args: &[&str]) -> Run {
        self.feed(args, "")
    }

    /// Every game's record.
    pub fn verify(&self, args: &[&str]) -> Run {
        self.run(&[&["verify", "--format", "json", "--all-games"], args].concat())
    }

    pub fn repl(&self, script: &str) -> Run {
        self.feed(&["repl"], script)
    }
}
