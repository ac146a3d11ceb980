//! The settings file, under the environment and the flags.

use crate::common::{BINARY, Sandbox};

const FILE: &str = "settings.toml";
const GERMAN: &str = "[White \"Weiss, A.\"]\n\n1. e4 e5 2. Sf3 Sc6 *";

fn with_settings(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(FILE, text).write("de.pgn", GERMAN);
    sandbox
}

#[test]
fn a_flag_overrides_the_environment_and_that_the_file() {
    let sandbox = with_settings("\u{FEFF}language = 'de'\r\n");
    sandbox.run(&["verify", "de.pgn"]).prints(0, &["1 valid"]);
    sandbox.run(&["verify", "de.pgn", "--language", "en"]).prints(1, &["1 invalid"]);
    let status = |flags: &[&str]| {
        let mut verify = sandbox.command(BINARY);
        verify.env("PLYCHECK_LANGUAGE", "fr").args(["verify", "de.pgn"]).args(flags);
        verify.output().unwrap().status.code()
    };
    assert_eq!((status(&[]), status(&["--language", "de"])), (Some(1), Some(0)));
}

#[test]
fn the_database_and_the_name_need_no_typing() {
    let sandbox = with_settings("language = 'de'\nname = 'Weiss'\ndatabase = '~/mine.db'");
    sandbox.feed(&[], "Sf3\nfen\n").prints(0, &["5N2"]);
    sandbox.run(&["index", "de.pgn"]).exits(0);
    assert_eq!(sandbox.run(&["explore", "--format", "json"]).summary()["games"], 1);
    sandbox.run(&["review", "de.pgn", "--depth", "1"]).prints(0, &["Weiss"]);
    sandbox.write("other.pgn", "[White \"Other\"] 1. d4 *");
    sandbox.run(&["export", "other.pgn"]).reports(0, &["1 written"]);
}

#[test]
fn a_database_that_is_not_there_counts_alike_in_the_file_and_the_environment() {
    for in_file in [true, false] {
        let sandbox = with_settings(if in_file { "database = 'absent.db'" } else { "" });
        for (name, status) in [("explore", 2), ("repl", 0)] {
            let mut command = sandbox.command(BINARY);
            command.envs((!in_file).then_some(("PLYCHECK_DB", "absent.db")));
            let output = command.arg(name).output().unwrap();
            let is_named = String::from_utf8_lossy(&output.stderr).contains("absent.db");
            assert_eq!((output.status.code(), is_named), (Some(status), status == 2), "{name}");
        }
    }
}

#[test]
fn what_is_in_force_is_shown_with_its_source() {
    let sandbox = with_settings("# Mine\nengine = 'stockfish'\nthreads = 3\ndatabase = 'a.db'\n");
    let shown = sandbox.run(&["settings"]).exits(0).out;
    insta::assert_snapshot!(shown.replace(sandbox.path("").to_str().unwrap(), ""), @r"
      Setting     From             Value
      name        default          none
      engine      PLYCHECK_ENGINE  builtin
      threads     line 3           3
      database    line 4           a.db (not there yet)
      tablebases  default          none
      language    default          en
      encoding    default          guessed
    The settings file is settings.toml.
    ");
}

#[test]
fn a_mistake_is_named_with_its_line() {
    for (line, cause) in [
        ("treads = 2", "`treads` is no setting; the settings are name, engine"),
        ("threads = 0", "`threads`: give a number from 1 to 1024"),
        ("language = 'xx'", "`language`: the languages are en, de"),
        ("encoding = ['a']", "`encoding` takes one text or number"),
        ("engine = stockfish", "a line is like `engine = 'stockfish'`"),
    ] {
        let sandbox = with_settings(&format!("name = 'A'\n\n{line}\n"));
        sandbox.run(&["verify", "de.pgn"]).reports(2, &["settings.toml:3: ", cause]);
    }
}
