//! Files as people save, join and paste them: read like their clean twins, or refused with the cause.

use std::io::Write;

use crate::common::Sandbox;

const FIRST: &str = "[White \"A\"]\n\n1. e4 e5 1-0\n";
const SECOND: &str = "[White \"B\"]\n\n1. d4 d5 0-1\n";

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn statuses(text: &str) -> Vec<String> {
    let run = Sandbox::new().feed(&["verify", "--format", "json", "--all-games"], text);
    run.games().iter().map(|game| game["status"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_join_of_utf8_and_utf16_is_an_error() {
    let sandbox = Sandbox::new();
    for parts in [[FIRST.into(), utf16(SECOND)], [utf16(FIRST), SECOND.into()]] {
        sandbox.write("joined.pgn", parts.concat());
        sandbox.run(&["verify", "joined.pgn"]).prints(1, &["error[not-pgn]", "UTF-16", "1 valid"]);
    }
}

#[test]
fn a_zip_member_is_known_by_its_tags_however_they_are_saved() {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in [
        ("wide.txt", utf16(FIRST)),
        ("lower.txt", SECOND.to_lowercase().into_bytes()),
        ("readme.txt", b"Games of the club".to_vec()),
    ] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(&bytes).unwrap();
    }
    let sandbox = Sandbox::new();
    sandbox.write("games.zip", archive.finish().unwrap().into_inner());
    sandbox.run(&["verify", "games.zip"]).prints(0, &["in 2 files: 2 valid"]);
}

#[test]
fn a_lost_brace_costs_one_game_however_the_next_one_opens() {
    for tag in ["[event \"B\"]", "[Event “B”]", "[Event\t\"B\"]", "[White \"B\"]"] {
        let text = format!("1. e4 {{oops e5 1-0\n\n{tag}\n\n1. d4 {{good}} e5 0-1\n");
        assert_eq!(statuses(&text), ["invalid", "valid"], "{tag}");
    }
    assert_eq!(statuses("1. e4 {compare\n\n[FEN \"8/8\"]\n[White \"B\"]} e5 *"), ["valid"]);
}

#[test]
fn every_command_mentions_stray_text_that_holds_moves() {
    let sandbox = Sandbox::new();
    for stray in
        ["French: 1. e4 e6 2. d4 *", "1. D4 D5 2. C4 0-1", "Old: 1. P-K4 P-K4 2. N-KB3 1-0"]
    {
        sandbox.write("in.pgn", format!("{FIRST}{stray}\n"));
        for args in [
            &["verify"][..],
            &["export"],
            &["fix", "-n"],
            &["index", "--db", "a.db"],
            &["repertoire", "--side", "white"],
            &["puzzles"],
            &["annotate", "--depth", "1"],
            &["repl"],
        ] {
            let run = sandbox.run(&[args, &["in.pgn"]].concat());
            match args[0] {
                "verify" | "repl" => run.prints(0, &["seems to hold moves"]),
                _ => run.reports(0, &["seems to hold moves"]),
            };
        }
    }
    let titled = sandbox.feed(&["verify"], format!("1. Open, group B12\n{FIRST}"));
    assert!(!titled.prints(0, &["stray-text"]).out.contains("hold moves"));
}

#[test]
fn typed_text_that_could_pass_for_another_game_names_its_cause() {
    for (text, status, cause) in [
        ("1. e4 e5\n1. d4 d5\n", 1, "the numbers start again"),
        ("1. e4 e5 2. **Nf3** Nc6 1-0", 1, "`**Nf3**` is not a move"),
        ("1. e4 e5; 2. Nf3 Nc6 1-0", 0, "its result is in a comment"),
        ("> [Event \"A\"]\n> [White \"X\"]\n> 1. e4 e5 1-0\n", 1, "quoted in a mail"),
        ("1.e4 c5 2.Nf3 Nc6 [2...d6 3.d4] 3.Bb5 *", 1, "round brackets"),
    ] {
        let run = Sandbox::new().feed(&["verify"], text).prints(status, &[cause]);
        assert!(status == 0 || run.out.contains(" 0 valid"), "{}", run.out);
    }
    assert_eq!(statuses("[FEN « 4k3/8/8/8/8/8/8/R3K3 w »]\n1. Ra8+ *"), ["valid"]);
}

#[test]
fn a_script_may_have_any_line_ends_or_be_in_utf16() {
    let script = "# a remark\ntag White Müller\ne4\npgn\n";
    let saved = [script.replace('\n', "\r").into_bytes(), utf16(&script.replace('\n', "\r\n"))];
    for bytes in saved {
        Sandbox::new().feed(&["repl"], bytes).prints(0, &["[White \"Müller\"]", "1. e4 *"]);
    }
}

#[test]
fn moves_in_a_flag_are_in_the_language_of_the_file() {
    let sandbox = Sandbox::new();
    sandbox.write("in.pgn", "1. e4 e5 2. Sf3 Sc6 *");
    let run =
        |args: &[&str]| sandbox.run(&[args, &["e4 e5 Sf3", "--language", "de", "in.pgn"]].concat());
    run(&["explore", "--moves"]).prints(0, &["1 game", "Nc6"]);
    run(&["export", "--position"]).reports(0, &["1 written"]);
}

#[test]
fn a_game_keeps_its_place_in_each_file_that_it_was_saved_to() {
    let sandbox = Sandbox::new();
    sandbox.write("in.pgn", format!("{FIRST}\n{SECOND}"));
    let script = "load in.pgn\nappend log.pgn\nNf3\nsave\nNc6\nsave copy.pgn\nsave in.pgn\n";
    sandbox.repl(script).exits(0);
    let lines = |name| sandbox.run(&["export", "--to", "uci", name]).out;
    assert_eq!(lines("in.pgn"), "e2e4 e7e5 g1f3 b8c6\nd2d4 d7d5\n");
    assert_eq!(lines("log.pgn"), "e2e4 e7e5\n");
}
