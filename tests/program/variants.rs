//! The games of variants, through every command.

use crate::common::{Sandbox, fixture};

/// A sandbox with `v.pgn`, which has four variants' games and one of standard chess.
fn with_games() -> Sandbox {
    let sandbox = Sandbox::new();
    let variants = std::fs::read_to_string(fixture("variants.pgn")).unwrap();
    sandbox.write("v.pgn", variants + "\n1. Nf3 d5 2. e4 dxe4 3. Ne5 *\n");
    sandbox
}

#[test]
fn a_query_about_positions_passes_over_the_variants_that_it_does_not_name() {
    let sandbox = with_games();
    sandbox.run(&["index", "v.pgn", "--db", "v.db"]).exits(1);
    for (flags, games) in [
        (&["--where", r#"reaches(on("Ne5"))"#][..], "5"),
        (&["--where", r#"not reaches(on("Ne5"))"#], ""),
        (&["--where", r#"variant != "horde" and reaches(on("Ne5"))"#], "5"),
        (&["--where", r#"Variant = "Atomic" and reaches(on("Ne5"))"#], "2"),
        (&["--where", r#"reaches(on("Ne5"))"#, "--variant", "standard,atomic"], "2 5"),
        (&["--where", r#"reaches(count("k") = 0)"#, "--tag", "Variant=atomic"], "2"),
        (&["--where", r#"variant = "zh" and reaches(move("@f3") and count("P") = 7)"#], "1"),
        (&["--where", r#"variant = "crazyhouse" and reaches(move("f3"))"#], ""),
        (&["--where", r#"variant = "3check" and reaches(move("Qxe5#"))"#], "3"),
        (&["--variant", "atomic", "--position", "Nf3 a6 Ne5 a5 Nxf7"], "2"),
        (&["--position", "rnb1kbnr/ppp1pppp/8/3q4/8/8/PPPP1PPP/RNBQKBNR[Pp] w KQkq -"], "1"),
        (&["--position", "rnb1kbnr/ppp1pppp/8/3q4/8/8/PPPP1PPP/RNBQKBNR[P] w KQkq -"], ""),
        (&["--ending", "third-check,king-exploded"], "2 3"),
    ] {
        for source in ["v.pgn", "v.db"] {
            let export = ["export", source, "--to", "csv", "--columns", "game"];
            let out = sandbox.run(&[&export, flags].concat()).out;
            assert_eq!(
                Vec::from_iter(out.lines().skip(1)).join(" "),
                games,
                "{flags:?} in {source}"
            );
        }
    }
    sandbox.run(&["export", "v.pgn", "--variant", "atomc"]).reports(2, &["atomic"]);
}

#[test]
fn the_explorer_keeps_variants_apart() {
    let sandbox = with_games();
    // This position recurs across a capture, and is past the indexed depth in one database.
    let tags = "[Variant \"Crazyhouse\"][FEN \"r3k3/8/8/8/8/8/8/1R2K3[Pp] w - - 0 1\"]";
    let cycle = "P@a4 Rxa4 Rb2 P@b3 Rxb3 Ra8 Rb1 Kd8 Kd1 Kd7 Ke1 Ke8 P@h2 *\n";
    sandbox.write(
        "w.pgn",
        String::from_iter((0..40).map(|it| format!("[Round \"{it}\"]{tags} {cycle}"))),
    );
    sandbox
        .run(&["explore", &fixture("variants.pgn")])
        .reports(0, &["`--variant crazyhouse` explores"]);
    for plies in ["1", "40"] {
        let db = format!("{plies}.db");
        sandbox.run(&["index", "v.pgn", "w.pgn", "--db", &db, "--plies", plies]).exits(1);
        let moves = |flags: &[&str]| {
            let run = sandbox.run(&[&["explore", "--db", &db, "--format", "json"], flags].concat());
            let found: serde_json::Value = serde_json::from_str(&run.exits(0).out).unwrap();
            let row = |row: &serde_json::Value| {
                format!("{} {}", row["san"].as_str().unwrap(), row["games"])
            };
            Vec::from_iter(found["moves"].as_array().unwrap().iter().map(row))
        };
        assert_eq!(moves(&["--moves", "Nf3"]), ["d5 1"]);
        assert_eq!(moves(&["--moves", "Nf3", "--variant", "atomic"]), ["a6 1"]);
        assert_eq!(moves(&["--moves", "e4 d5 exd5 Qxd5", "--variant", "crazyhouse"]), ["P@e4 1"]);
        assert_eq!(moves(&["--fen", "r3k3/8/8/8/8/8/8/1R2K3[Pp] w - -"]), ["P@a4 40"]);
        assert_eq!(moves(&["--fen", "4k3/8/8/8/r7/1p6/1R6/4K3[p] w - -"]), ["Rxb3 40"]);
    }
}

#[test]
fn tables_and_diagrams_show_what_the_variant_does() {
    let sandbox = with_games();
    let columns = ["--rows", "moves", "--columns", "variant,san,uci,fen", "--to", "csv"];
    sandbox.run(&[&["export", "v.pgn", "--game", "1"], &columns[..]].concat()).prints(
        0,
        &["crazyhouse,P@e4,P@e4,rnb1kbnr/ppp1pppp/8/3q4/8/8/PPPP1PPP/RNBQKBNR[Pp] w KQkq - 0 3"],
    );
    sandbox.run(&["export", "v.pgn", "--game", "1..3", "-o", "v.epd"]).exits(0);
    let fens =
        |path| sandbox.run(&["export", path, "--to", "csv", "--columns", "variant,final_fen"]).out;
    let (of_positions, of_games) = (fens("v.epd"), fens("v.pgn"));
    assert!(of_games.lines().take(4).all(|line| of_positions.contains(line)), "{of_positions}");
    let diagram =
        |game| sandbox.run(&["export", "v.pgn", "--game", game, "--to", "svg"]).exits(0).out;
    assert_eq!(diagram("1").matches("scale(.8)").count(), 2);
    assert_eq!(diagram("3").matches(r##"stroke="#c62f2a""##).count(), 3);
    assert!(!diagram("5").contains("holdings"));
}

#[test]
fn two_players_play_to_the_variants_own_end() {
    let script = "new king of the hill\ne4 a6 Ke2 a5 Kd3 a4 Kd4\nnew three-check --force\ne4 f6 Qh5\nboard\n\
        winnable\nplay 3\neval\nnew crazyhouse --force\ne4 d5 exd5\nboard\nQxd5 N@f3\nclaim\n\
        new antichess 8/P7/8/8/8/8/8/7r w - - 0 1 --force\na7a8k\nfen\n";
    let run = Sandbox::new().feed(&["repl", "--engine", "builtin", "--ascii"], script);
    insta::assert_snapshot!(format!("{}---\n{}", run.out, run.err));
}

#[test]
fn what_is_for_standard_chess_says_so() {
    let sandbox = with_games();
    sandbox
        .run(&["annotate", "v.pgn", "--game", "2", "--engine", "builtin"])
        .prints(0, &["1. Nf3 a6 2. Ne5 a5 3. Nxf7# 1-0"])
        .reports(0, &["Game 2 is written as it was: the engine builtin does not play Atomic"]);
    let passed = "Passed over 4 games of variants, since this is for standard chess only.";
    assert!(sandbox.run(&["puzzles", "v.pgn", "--engine", "builtin"]).err.contains(passed));
    let review = ["review", "v.pgn", "--player", "White, A.", "--engine", "builtin"];
    assert!(sandbox.run(&review).err.contains(passed));
}

#[cfg(unix)]
#[test]
fn an_engine_is_told_the_variant_and_may_answer_with_a_drop() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "engine.txt",
        "#!/bin/sh\nwhile read -r line; do echo \"$line\" >> heard; case $line in\n\
         uci) echo 'id name Fairy'; \
         echo 'option name UCI_Variant type combo default chess var chess var crazyhouse var giveaway'; echo uciok;;\n\
         isready) echo readyok;;\nposition*startpos*) pv='e2e4';;\nposition*) pv='P@e4 d5e4 f1e2 P@f3';;\n\
         go*) echo \"info depth 5 score cp 30 pv $pv\"; echo \"bestmove ${pv%% *}\";;\nquit) exit;;\nesac; done\n",
    );
    // A copy made by another process: a file that this one has open for writing cannot be run.
    let copy = sandbox.command("install").args(["-m", "755", "engine.txt", "engine"]).status();
    assert!(copy.unwrap().success());
    let script =
        "new crazyhouse\ne4 d5 exd5 Qxd5\neval\nhint\nnew --force\neval\nnew antichess\neval\n";
    sandbox
        .feed(&["repl", "--engine", "./engine"], script)
        .prints(1, &["+0.30  3. P@e4 Qxe4+ 4. Be2 P@f3", "Look at a drop on e4", "+0.30  1. e4"])
        .reports(1, &["the engine Fairy does not play Antichess"]);
    let heard = sandbox.read("heard");
    let told =
        heard.lines().filter(|line| line.starts_with("setoption") || line.starts_with("position"));
    assert_eq!(
        Vec::from_iter(told),
        [
            "setoption name UCI_Variant value crazyhouse",
            "position fen rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR[] w KQkq - 0 1 moves e2e4 d7d5 e4d5 d8d5",
            "setoption name UCI_Variant value chess",
            "position startpos",
        ]
    );
}

/// The sample pins what format 3 has for variants: their numbers, their keys and the bits of a drop.
#[test]
fn the_variants_in_format_3_stay_readable() {
    let sandbox = with_games();
    let packed = std::fs::read(fixture("formats/openings-3-variants.db.zst")).unwrap();
    sandbox.write("a.db", zstd::decode_all(&packed[..]).unwrap());
    let export = |path: &str| sandbox.run(&["export", path]).out;
    assert_eq!(export("a.db"), export(&fixture("variants.pgn")));
    let explore =
        ["explore", "--db", "a.db", "--variant", "crazyhouse", "--moves", "e4 d5 exd5 Qxd5"];
    sandbox.run(&explore).prints(0, &["P@e4"]);
    sandbox
        .run(&["export", "a.db", "--ending", "third-check", "--to", "san"])
        .prints(0, &["Qxe5#"]);
}

#[test]
fn the_variants_that_format_2_kept_as_text_are_replayed_on_migration() {
    let sandbox = with_games();
    let packed = std::fs::read(fixture("formats/openings-2-variants.db.zst")).unwrap();
    sandbox.write("old.db", zstd::decode_all(&packed[..]).unwrap());
    let query = r#"variant = "atomic" and reaches(on("Ne5"))"#;
    let search = || sandbox.run(&["export", "old.db", "--where", query, "--to", "san"]).out;
    assert_eq!(search(), "Nf3 a6 Ne5 a5 Nxf7#\n");
    let before = sandbox.run(&["export", "old.db"]).out;
    sandbox.run(&["index", &fixture("variants.pgn"), "--db", "old.db"]).exits(0);
    assert_eq!(sandbox.run(&["export", "old.db"]).out, before);
    assert_eq!(search(), "Nf3 a6 Ne5 a5 Nxf7#\n");
    sandbox.run(&["explore", "--db", "old.db", "--variant", "atomic"]).prints(0, &["Nf3"]);
}
