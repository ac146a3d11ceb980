//! The settings file, under the environment and the flags.

use crate::common::{BINARY, Sandbox, fixture};

const FILE: &str = "settings.toml";
const GAME: &str = "[White \"Weiss, A.\"]\n\n1. e4 e5 2. Nf3 Nc6 *";

fn with_settings(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(FILE, text).write("mine.pgn", GAME);
    sandbox
}

#[test]
fn a_flag_overrides_the_environment_and_that_the_file() {
    let sandbox = with_settings("\u{FEFF}language = 'de'\r\n");
    sandbox.write("sheet.txt", "1. e4 e5\n2. Sf3 Sc6\n3. Lb5 a6\n4. La4 Sf6\n5. De2 Le7\n");
    sandbox.run(&["transcribe", "sheet.txt"]).prints(0, &["3. Bb5 a6"]);
    let status = |flags: &[&str]| {
        let mut transcribe = sandbox.command(BINARY);
        transcribe.env("PLYCHECK_LANGUAGE", "en").args(["transcribe", "sheet.txt"]).args(flags);
        transcribe.output().unwrap().status.code()
    };
    assert_eq!((status(&[]), status(&["--language", "de"])), (Some(1), Some(0)));
}

#[test]
fn the_language_holds_for_what_is_typed_and_not_for_pgn() {
    // In French, `Rd1` is a move of the king.
    const PGN: &str = "[FEN \"4k3/8/8/8/8/8/8/R3K3 w - - 0 1\"] 1. Rd1 *";
    let (rook, king) = ("/3RK3 b", "/R2K4 b");
    let sandbox = with_settings("language = 'fr'");
    sandbox.write("a.pgn", PGN).write("white.pgn", "1. Nf3 Nf6 2. Rg1 *");
    sandbox.run(&["export", "a.pgn", "--to", "fen"]).prints(0, &[rook]);
    sandbox.run(&["export", "a.pgn", "--to", "fen", "--language", "fr"]).prints(0, &[king]);
    sandbox.repl("load a.pgn\nfen\nfirst\nRd1\nfen\n").prints(0, &[rook, king]);
    sandbox.repl(&format!("{PGN}\nfen\n")).prints(0, &[rook]);
    sandbox.repl("stats white.pgn\n").prints(0, &["1 game, 3.0 plies"]);
    sandbox.feed(&["drill", "white.pgn"], "Cf3\nTg1\n").exits(0);
    sandbox.feed(&["repl", "--language", "en"], "Nf3\n").exits(0);
}

#[test]
fn the_database_and_the_name_need_no_typing() {
    let sandbox = with_settings("name = 'Weiss'\ndatabase = '~/mine.db'");
    sandbox.run(&["index", "mine.pgn"]).exits(0);
    assert_eq!(sandbox.run(&["explore", "--format", "json"]).summary()["games"], 1);
    sandbox.run(&["review", "mine.pgn", "--depth", "1"]).prints(0, &["Weiss"]);
    sandbox.write("other.pgn", "[White \"Other\"] 1. d4 *");
    sandbox.run(&["export", "other.pgn"]).reports(0, &["1 written"]);
}

#[test]
fn the_sample_of_the_format_sets_everything() {
    let sample = std::fs::read_to_string(fixture("formats/settings.toml")).unwrap();
    let shown = with_settings(&sample).run(&["settings"]).prints(0, &["Morphy, Paul"]).out;
    assert!(!shown.contains("default"), "{shown}");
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
        sandbox.run(&["verify", "mine.pgn"]).reports(2, &["settings.toml:3: ", cause]);
    }
    let gone = with_settings("tablebases = 'gone'").run(&["verify", "mine.pgn"]);
    gone.reports(2, &["the setting `tablebases`: cannot read"]);
    let sandbox = Sandbox::new();
    sandbox.write(FILE, b"name = 'M\xFCller'").run(&["settings"]).reports(2, &["save it as UTF-8"]);
    sandbox.run(&["verify", "--help"]).prints(0, &["--strict"]);
}
