//! EPD suites as input.

use crate::common::{Sandbox, fixture};

fn with_suite() -> (Sandbox, String) {
    let (sandbox, suite) = (Sandbox::new(), std::fs::read_to_string(fixture("suite.epd")).unwrap());
    sandbox.write("a.epd", &suite);
    (sandbox, suite)
}

#[test]
fn operations_survive_pgn_a_database_a_pipe_and_packing() {
    let (sandbox, suite) = with_suite();
    sandbox.run(&["export", "a.epd", "-o", "a.pgn"]).exits(0);
    sandbox.run(&["export", "a.epd", "-o", "a.epd.zst"]).exits(0);
    sandbox.run(&["index", "a.epd", "--db", "a.db"]).exits(0);
    for path in ["a.epd", "a.pgn", "a.epd.zst", "a.db", "-"] {
        assert_eq!(
            sandbox.feed(&["export", path, "--to", "epd"], &suite).exits(0).out,
            suite,
            "{path}"
        );
    }
    assert_eq!(sandbox.run(&["verify", "a.epd", "--format", "short"]).exits(0).out, "");
}

#[test]
fn a_suite_is_filtered_and_deduplicated() {
    let (sandbox, suite) = with_suite();
    let lines =
        |args: &[&str]| sandbox.run(&[&["export", "--to", "epd"], args].concat()).exits(0).out;
    assert_eq!(lines(&["a.epd", "--where", "EPD_id ~ \"fork\""]).lines().count(), 1);
    assert_eq!(
        lines(&["a.epd", "--where", "has(EPD_am) and reaches(on(\"Q\"))"]).lines().count(),
        1
    );
    let position = suite.split(" bm ").next().unwrap();
    sandbox.write("b.epd", format!("{position} 0 9 bm a1a8;\n{position} bm Kd2;\n"));
    assert_eq!(lines(&["a.epd", "b.epd", "--dedupe"]), format!("{suite}{position} bm Kd2;\n"));
}

#[test]
fn a_wrong_line_is_reported_with_its_number_and_costs_no_other() {
    let (sandbox, suite) = with_suite();
    sandbox.write("a.epd", suite.replace("Nc7+;", "Nc8;").replace("6k1/", "6k/"));
    let run = sandbox.verify(&["a.epd"]).exits(1);
    let first = |game: &serde_json::Value| {
        format!("{} {}", game["findings"][0]["line"], game["findings"][0]["code"])
    };
    let found: Vec<String> = run.games().iter().map(first).collect();
    assert_eq!(found, ["1 \"invalid-fen\"", "2 \"illegal-move\"", "null null"]);
    sandbox.run(&["fix", "a.epd", "-o", "fixed.pgn"]).exits(1);
    sandbox.run(&["export", "a.epd", "--valid-only", "--to", "epd"]).reports(1, &["1 written"]);
}

#[test]
fn the_repl_opens_a_suite_and_never_writes_pgn_into_it() {
    let (sandbox, suite) = with_suite();
    for name in ["a.epd", "a.txt"] {
        let script = format!("load {name}\ngame 2\nfen\nNc7+\nsave\nappend {name}\n");
        sandbox
            .write(name, &suite)
            .repl(&script)
            .prints(1, &["r3k3/7p"])
            .reports(1, &["it is EPD"]);
        assert_eq!(sandbox.read(name), suite);
    }
}

#[test]
fn a_suite_is_solved_as_puzzles() {
    let (sandbox, _) = with_suite();
    let run = sandbox.feed(&["solve", "a.epd"], "Ra8\nh3\nNc7\nQg6\nKf7\n");
    run.prints(
        0,
        &[
            "Find the best move.",
            "Avoid the trap.",
            "That is the move to avoid.",
            "Do not stalemate.",
        ],
    );
    sandbox
        .run(&["puzzles", "a.epd"])
        .prints(0, &["1. Ra8#", "1. Nc7+", "Qg6 $2"])
        .reports(0, &["3 puzzles"]);
}
