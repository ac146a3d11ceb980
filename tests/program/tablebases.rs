//! Syzygy tablebases in tables, queries, `verify`, reviews, puzzles and the REPL.

use crate::common::{Sandbox, fixture};

const PAWN: &str = "[FEN \"4k3/8/4K3/4P3/8/8/8/8 w - - 0 1\"]\n\n";

fn with_tables() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in std::fs::read_dir(fixture("syzygy")).unwrap().map(|it| it.unwrap().file_name()) {
        let name = name.to_str().unwrap();
        sandbox
            .write(&format!("tb/{name}"), std::fs::read(fixture("syzygy") + "/" + name).unwrap());
    }
    sandbox.write("settings.toml", "tablebases = 'tb'");
    sandbox
}

const COLUMNS: [&str; 6] = ["export", "a.pgn", "--rows", "moves", "--columns", "san,wdl,dtz"];

#[test]
fn tables_and_queries_know_the_positions_that_the_files_have() {
    let sandbox = with_tables();
    let game = "[FEN \"4k3/8/4K3/4n3/3P4/8/8/8 w - - 0 1\"]\n\n1. dxe5 Kd8 2. Kf5 Kd7 *";
    sandbox.write("a.pgn", format!("{game}\n\n1. e4 *"));
    insta::assert_snapshot!(sandbox.run(&COLUMNS).exits(0).out, @r"
    san,wdl,dtz
    dxe5,2,1
    Kd8,-2,-4
    Kf5,2,3
    Kd7,0,0
    e4,,
    ");
    sandbox.run(&["index", "a.pgn", "--db", "a.db"]).exits(0);
    for path in ["a.pgn", "a.db"] {
        let ply =
            |query| sandbox.run(&["export", path, "--where", query, "--columns", "match_ply"]).out;
        assert_eq!(ply("reaches(wdl = 2 then wdl = 0)"), "match_ply\n3\n");
        assert_eq!(ply("reaches(dtz < 0)"), "match_ply\n1\n");
    }
}

#[test]
fn what_needs_tables_says_so_where_there_are_none() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", "1. e4 *");
    sandbox.run(&COLUMNS).reports(2, &["`wdl` needs tablebases", "--syzygy DIR"]);
    sandbox
        .run(&["stats", "a.pgn", "--where", "reaches(dtz > 0)"])
        .reports(2, &["--syzygy", "need"]);
    sandbox.run(&["verify", "a.pgn", "--syzygy", "."]).reports(2, &["holds no Syzygy table"]);
    sandbox.run(&["verify", "a.pgn", "--syzygy", "absent"]).reports(2, &["cannot read absent"]);
}

#[test]
fn a_damaged_table_is_named_and_its_positions_are_unknown() {
    let sandbox = with_tables();
    let mut table = sandbox.bytes("tb/KPvK.rtbw");
    table[4000] ^= 1;
    sandbox.write("tb/KPvK.rtbw", table).write("a.pgn", format!("{PAWN}1. Kd6 *"));
    let run = sandbox.run(&COLUMNS).reports(2, &["KPvK.rtbw: the table is damaged"]);
    assert_eq!(run.out, "san,wdl,dtz\nKd6,,\n");
}

#[test]
fn verify_notes_a_result_that_the_players_gave_away() {
    let sandbox = with_tables();
    let games = [
        "1. Kd6 Kd8 2. Kd5 1-0",
        "1. Kd6 Kd8 0-1",
        "1. Kd6 Kd8 1/2-1/2",
        "1. Kd6 Kd8 1-0",
        "1. Kd6 Kd8 2. Kd5 1/2-1/2",
        "1. Kd6 Kd8 2. Kd5 {White wins on time.} 1-0",
        "[Termination \"Time forfeit\"] 1. Kd6 Kd8 1/2-1/2",
    ];
    let late = PAWN.replace(" 0 1", " 98 80") + "80. Kf6 1/2-1/2";
    sandbox.write("a.pgn", games.map(|game| format!("{} {game}\n", PAWN.trim())).concat() + &late);
    let ignored = "missing-tag,winner-cannot-mate";
    insta::assert_snapshot!(sandbox.run(&["verify", "a.pgn", "--format", "short", "--ignore", ignored]).exits(0).out, @r"
    a.pgn:1:59: note[needless-resignation]: Black resigned after 2. Kd5, in an ending that is drawn by the tablebases
    a.pgn:3:52: note[draw-in-won-ending]: a draw was agreed after 1... Kd8, in an ending that White wins by the tablebases
    ");
}

#[test]
fn a_review_marks_what_threw_the_result_away_and_asks_no_engine() {
    let sandbox = with_tables();
    sandbox
        .write("a.pgn", format!("[White \"Ann\"] {PAWN}1. Kf5 {{[%eval 9.0]}} Kd8 2. Ke6 Ke8 *"));
    let annotated = sandbox.run(&["annotate", "a.pgn"]).exits(0).out.replace('\n', " ");
    for verdict in ["Blunder: throws away the win; ", "Blunder: throws away the draw; "] {
        assert_eq!(annotated.matches(verdict).count(), 1, "{annotated}");
    }
    let review = ["review", "a.pgn", "--player", "Ann", "--engine", "./absent"];
    sandbox.run(&review).prints(0, &["throws away the win"]);
}

#[test]
fn a_blunder_in_an_ending_has_the_answers_of_the_tables() {
    let sandbox = with_tables();
    // Only the fastest way mates before the fifty moves are up, which no short search sees.
    sandbox.write("a.pgn", "[White \"Ann\"] [FEN \"8/8/8/4k3/8/8/8/R3K3 w - - 73 90\"] 90. Rb1 *");
    sandbox.run(&["review", "a.pgn", "--player=Ann", "--depth=2", "--puzzles=p.pgn"]).exits(0);
    for command in [&["solve", "p.pgn"][..], &["drill"]] {
        sandbox.feed(command, "Kd1\nRa5+\n").prints(0, &["Kd1 is a legal move, but not", "Solved"]);
    }
}

#[test]
fn only_moves_become_puzzles() {
    let sandbox = with_tables();
    let start = "[White \"Ann\"] [Black \"Ben\"] [FEN \"8/4k3/8/3K4/4P3/8/8/8 w - - 0 1\"]";
    sandbox.write("a.pgn", format!("{start} 1. Kd4 Ke6 *"));
    let mine = |player| {
        sandbox.run(&["puzzles", "a.pgn", "--theme", "onlyMove", "--missed", "--player", player])
    };
    mine("Ann")
        .prints(0, &["White wins, and only one move does.", "1. Ke5", "1. Kd4 missed it"])
        .reports(0, &["1 only-move"]);
    let without = Sandbox::new().feed(&["puzzles", "--theme", "onlyMove"], "1. e4 *");
    without.reports(2, &["--syzygy"]);
}

#[test]
fn the_repl_shows_every_result_and_the_computer_plays_perfectly() {
    let sandbox = with_tables();
    let script = "new 8/8/8/8/8/1k6/7R/K7 w - - 0 1\ntablebase\nnew k7/8/1K6/8/8/8/8/2R5 w - - 99 90\n\
        new 8/4k3/8/8/4K3/4P3/8/8 w - - 0 1\nplay 1 black\nhint\nnew\ntablebase\n";
    let run = sandbox.repl(script).reports(1, &["the tables have positions of up to 3 men"]);
    insta::assert_snapshot!(run.out);
    sandbox.write("a.pgn", format!("{PAWN}1. Kf5 *\n\n1. e4 *"));
    let find = "load a.pgn\nfind reaches(wdl = 0)\n";
    sandbox.repl(find).prints(0, &["Kf5"]);
    sandbox.repl("load a.pgn\nfind --syzygy tb plies > 0\n").exits(1);
    sandbox.write("settings.toml", "").repl(find).reports(1, &["`tablebase FOLDER` opens them"]);
}
