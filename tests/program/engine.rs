//! Engines: a scripted one with each fault, the built-in one, and Stockfish.

use std::os::unix::fs::PermissionsExt;

use crate::common::{Sandbox, fixture};

const SCHOLAR: &str = "1. e4 e5 2. Qh5 Nc6 3. Bc4 {kept} Nf6 4. Qxf7# 1-0";

/// A sandbox with `./engine`, which logs what it hears and runs `on_go` for each search.
fn scripted(on_go: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let script = format!(
        "#!/bin/sh\necho $$ >> pids\nwhile read -r line; do echo \"$line\" >> heard; case $line in\n\
         uci) echo 'id name Scripted'; echo 'option name MultiPV type spin default 1 min 1 max 9'; \
         echo 'option name Hash type spin default 1 min 1 max 64'; \
         echo 'option name OwnBook type check default true'; echo uciok;;\n\
         isready) echo readyok;;\ngo*) {on_go};;\nquit) exit;;\nesac; done\n"
    );
    sandbox.write("engine.txt", script);
    // A copy made by another process: a file that this one has open for writing cannot be run.
    assert!(sandbox.command("cp").args(["engine.txt", "engine"]).status().unwrap().success());
    std::fs::set_permissions(sandbox.path("engine"), PermissionsExt::from_mode(0o755)).unwrap();
    sandbox
}

fn assert_no_process_is_left(sandbox: &Sandbox) {
    std::thread::sleep(std::time::Duration::from_millis(200));
    for pid in sandbox.read("pids").lines() {
        let state = std::fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
        assert!(state.is_empty() || state.contains(") Z "), "{state}");
    }
}

#[test]
fn history_is_sent_and_scores_are_read_from_whites_side() {
    let sandbox = scripted(
        "echo 'info depth 5 multipv 1 score cp 30 pv e7e5 g1f3'; echo 'info depth 5 multipv 2 score mate -2 pv f7f6 zz9 d2d4'; \
         echo 'info depth 6 multipv 1 score cp 999 lowerbound pv e7e5'; echo 'bestmove e7e5 ponder g1f3'",
    );
    let run =
        sandbox.feed(&["repl", "--engine", "./engine"], "Nf3 Nf6 Ng1 Ng8 e4\neval\nadd 1\npgn\n");
    run.prints(
        0,
        &[
            "By Scripted, at depth 5",
            "-0.30  3... e5 4. Nf3",
            "#2  3... f6\n",
            "3. e4 (3. e4 e5 4. Nf3 {[%eval -0.30]}) *",
        ],
    );
    let heard = sandbox.read("heard");
    assert!(heard.contains("setoption name MultiPV value 3\nisready\nposition startpos moves g1f3 g8f6 f3g1 f6g8 e2e4\ngo movetime 1000\nquit"), "{heard}");
    sandbox
        .feed(&["repl", "--engine", "./engine"], "new 960 1\neval\n")
        .reports(1, &["does not play Chess960"]);
    assert_no_process_is_left(&sandbox);
}

#[test]
fn a_faulty_engine_is_named_and_the_game_is_kept() {
    for (on_go, message) in [
        ("exit 3", "Scripted has quit (exit status: 3)"),
        ("echo 'bestmove e2e5'", "sent the illegal move `e2e5`"),
        ("echo 'bestmove (none)'", "sent the illegal move `(none)`"),
        ("sleep 600 & echo $! >> pids; wait", "has stopped answering"),
    ] {
        let sandbox = scripted(on_go);
        let run =
            sandbox.feed(&["annotate", "-", "--engine", "./engine", "--time", "10ms"], SCHOLAR);
        run.prints(2, &["3. Bc4 {kept} 3... Nf6 4. Qxf7# 1-0"]).reports(2, &[message]);
        assert_no_process_is_left(&sandbox);
    }
    let sandbox = scripted("exit");
    sandbox
        .feed(&["repl", "--engine", "./engine"], "e4\neval\ne5\npgn\n")
        .prints(1, &["1. e4 e5 *"])
        .reports(1, &["has quit"]);
    sandbox
        .feed(&["annotate", "-", "--engine", "./absent"], SCHOLAR)
        .reports(2, &["cannot start the engine ./absent", "`--engine builtin`"]);
}

fn assert_reviews_games(engine: &str, name: &str) {
    let sandbox = Sandbox::new();
    let run = sandbox
        .feed(&["annotate", "-", "--engine", engine], SCHOLAR)
        .reports(0, &[name, "Accuracy"]);
    let flat = run.out.replace('\n', " ");
    assert!(
        flat.contains("kept} 3... Nf6 $4 {[%eval #1,")
            && flat.contains("{[%plycheck $4] Blunder: allows mate in 1; ")
            && flat.matches("$4 ").count() == 1,
        "{flat}"
    );
    let again = sandbox.feed(&["annotate", "-", "--engine", engine], &run.out);
    assert_eq!(again.exits(0).out, run.out);
    sandbox
        .run(&["annotate", &fixture("sample.pgn"), "--game", "3", "--engine", engine])
        .reports(0, &["Black could have claimed a draw at move 7"]);
    let script = "new 6k1/5ppp/8/8/8/8/5PPP/1R3K2 w B - 0 1\neval 0.3\nhint\nhint\n";
    sandbox
        .feed(&["repl", "--engine", engine], script)
        .prints(0, &["#1  1. Rb8#", "the rook on b1", "Play Rb8#"]);
}

#[test]
fn the_built_in_engine_reviews_games() {
    assert_reviews_games("builtin", "the built-in engine");
}

#[test]
#[ignore = "needs Stockfish"]
fn stockfish_is_found_and_reviews_games() {
    let sandbox = Sandbox::new();
    let found = sandbox
        .write("a.pgn", SCHOLAR)
        .command(crate::common::BINARY)
        .env_remove("PLYCHECK_ENGINE")
        .args(["annotate", "a.pgn", "--depth", "1"])
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&found.stderr).contains("Stockfish"));
    let debian = "/usr/games/stockfish";
    assert_reviews_games(
        if std::path::Path::new(debian).exists() { debian } else { "stockfish" },
        "Stockfish",
    );
}

#[test]
fn the_opponent_moves_takes_back_claims_and_answers_offers() {
    let sandbox = Sandbox::new();
    sandbox
        .repl("play easy\ne4\nundo\nfen\n")
        .prints(0, &["Took back 1. e4 and 1... ", "RNBQKBNR w KQkq - 0 1"]);
    sandbox
        .repl("play medium black\nundo\n")
        .prints(1, &["\n1. "])
        .reports(1, &["you have made no move"]);
    sandbox.repl("f3 e5 g4\nplay hard white\n").prints(0, &["Qh4#"]);
    sandbox
        .repl("new 7k/8/8/8/8/8/8/KQ6 w - - 98 80\nplay easy\nQb2\n")
        .prints(0, &["Black's claim under the fifty-move rule"]);
    sandbox.repl("new 7k/8/8/8/8/8/8/KQ6 w - - 0 9\nplay easy\ndraw\n").prints(0, &["accepts"]);
    sandbox.repl("new 7k/8/8/8/8/8/8/KQ6 b - - 0 9\nplay easy\ndraw\n").prints(0, &["declines"]);
}

#[test]
fn options_are_checked_and_sent_before_the_first_search() {
    let sandbox =
        scripted("echo 'info depth 1 score cp -19990 tbhits 1 pv e2e4'; echo 'bestmove e2e4'");
    let repl = |flags: &[&str], script| {
        sandbox.feed(&[&["repl", "--engine", "./engine"], flags].concat(), script)
    };
    repl(&["--option", "hash=32"], "engine lines 5\neval 0.1\n")
        .prints(0, &["Black wins (tablebase)  1. e4"]);
    let heard = sandbox.read("heard");
    assert!(
        heard.starts_with("uci\nsetoption name OwnBook value false\nsetoption name Hash value 32\nucinewgame\nisready\n"),
        "{heard}"
    );
    assert!(heard.contains("setoption name MultiPV value 5\n"), "{heard}");
    repl(&[], "engine Hash=65\nengine Threads=2\n")
        .reports(1, &["from 1 to 64", "no option `Threads`"]);
    sandbox
        .feed(&["annotate", "-", "--engine", "cat", "--engine-wait", "0.1"], SCHOLAR)
        .reports(2, &["did not answer `uci` in 100ms"]);
}

#[test]
fn a_game_that_kills_the_engine_costs_no_other_its_review() {
    let sandbox = scripted(
        "case $(tail -n 2 heard) in *d2d4*) exit 3;; *moves*) move=e7e5;; *) move=e2e4;; esac; \
         echo \"info depth 1 score cp 0 pv $move\"; echo \"bestmove $move\"",
    );
    let run =
        sandbox.feed(&["annotate", "--engine", "./engine", "--threads", "1"], "1. d4 *\n\n1. e4 *");
    run.prints(2, &["1. d4 *", "1. e4 {[%eval 0.00,1]} *"])
        .reports(2, &["Game 1 is written as it was", "1 of 2 games"]);
    assert_no_process_is_left(&sandbox);
}

#[test]
fn the_engine_follows_the_board_and_annotates_it() {
    let sandbox = Sandbox::new();
    let run = sandbox.repl("f3 e5\neval on\ng4\nadd\neval off\nundo\nundo\n");
    let run = run.prints(0, &["#-1  2... Qh4#", "Added 2... Qh4#"]);
    assert!(run.out.ends_with("Took back 2. g4.\n"), "{}", run.out);
    let run = sandbox.repl("f3 e5 g4 Qh4#\nannotate 2\nundo\npgn\n");
    run.prints(0, &["2. g4  Blunder: allows mate in 1", "1. f3 e5 2. g4 Qh4# 0-1"]);
}

#[test]
fn a_review_sums_up_a_player_and_needs_no_engine_where_there_are_evaluations() {
    let sandbox = Sandbox::new();
    let game = |clock| {
        format!(
            "[White \"White, A.\"] [Black \"Black, B.\"] [TimeControl \"180\"] \
             1. e4 {{[%eval 0.2] [%clk 0:03:00]}} e5 {{[%eval 0.2]}} 2. Qh5 {{[%eval 0] [%clk 0:02:50]}} \
             Nc6 {{[%eval 0]}} 3. Qxe5+ {{[%eval -8] [%clk {clock}]}} Nxe5 {{[%eval -8]}} 0-1\n\n"
        )
    };
    sandbox.write("a.pgn", game("0:00:05") + &game("0:00:07") + "[White \"Other\"] 1. e4 *");
    let review = |flags: &[&str]| {
        sandbox.run(&[&["review", "a.pgn", "--player", "White, A."], flags].concat())
    };
    let report = review(&["--engine", "./absent", "--format", "json"]).exits(0).summary();
    insta::assert_snapshot!(format!("{report:#}"));
    insta::assert_snapshot!(review(&["--engine", "./absent"]).exits(0).out);
    review(&["--puzzles", "mine.pgn", "--depth", "2"])
        .prints(0, &["King's Pawn Game"])
        .reports(0, &["Wrote 1 puzzle"]);
    sandbox
        .feed(&["solve", "mine.pgn"], "Qxe5+\nBc4\n")
        .prints(0, &["and it loses the queen", "Solved."]);
    sandbox
        .run(&["review", "a.pgn", "--player", "Nobody"])
        .reports(2, &["no game of Nobody to look at; the input holds 3 games"]);
}

#[test]
fn a_review_names_the_spellings_and_the_moves_that_evaluations_leave_out() {
    let (sandbox, moves) =
        (Sandbox::new(), "1. f3 {[%eval 0]} e5 {[%eval 0]} 2. g4 {[%eval #-1]} a6 {[%eval -1]} *");
    let game = |name| format!("[Black \"{name}\"] {moves}\n\n");
    sandbox
        .write("a.pgn", ["Black, Bea", "Black,B"].map(game).concat())
        .write("old.pgn", "1. e4 *");
    let review = ["review", "a.pgn", "--player", "Black, Bea", "--depth", "2"];
    let run = sandbox.run(&review).reports(0, &["one player: \"Black, Bea\" and \"Black,B\""]);
    assert_eq!(run.out.matches("Qh4#").count(), 3, "{}", run.out);
    sandbox.write("a.pgn", "[Black \"Black, Bea\"] 1. e4 {[%eval 0]} e5 {[%eval 0]} *");
    let run = sandbox.run(&[&review[..], &["--puzzles", "old.pgn"]].concat());
    run.prints(2, &["Black, Bea: 1 game"]).reports(2, &["old.pgn is left as it was"]);
    assert_eq!(sandbox.read("old.pgn"), "1. e4 *");
}

#[test]
fn games_are_annotated_and_mined_by_the_usual_flags() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.pgn", format!("[White \"Ann\"] {SCHOLAR}\n\n1. d4 *\n\n[Black \"Ann\"] 1. c4 *"));
    let annotate = |games| sandbox.run(&["annotate", "a.pgn", "--depth", "1", "--game", games]);
    assert!(!annotate("2..3").prints(0, &["1. d4 {", "1. c4 {"]).out.contains("Qh5"));
    annotate("4").reports(2, &["no game is selected; the input holds 3 games"]);
    let puzzles = |side| sandbox.run(&["puzzles", "a.pgn", "--player", "Ann", "--side", side]);
    puzzles("white").reports(0, &["Found 1 puzzle in 1 game"]);
    puzzles("black").reports(0, &["Found 0 puzzles in 1 game"]);
}

#[test]
fn the_built_in_engine_answers_in_a_position_of_endless_captures() {
    let script = "new rnbqkbnr/qqqqqqqq/8/8/8/8/QQQQQQQQ/RNBQKBNR w - - 0 1\nplay 1 black\n";
    Sandbox::new().repl(script).prints(0, &["\n1. "]);
}

#[test]
fn a_folder_with_both_sides_is_reported_and_drilled_as_two_repertoires() {
    let sandbox = Sandbox::new();
    sandbox.write("rep/white.pgn", "1. e4 c5 2. Nf3 (2. Qh5 Nf6 3. Qxf7+) *");
    sandbox.write("rep/black.pgn", "1. d4 Nf6 2. c4 e6 *");
    sandbox.write("mine.pgn", "[White \"Me\"] 1. e4 c5 2. c3 1-0");
    let json = ["--format=json", "--depth=2", "--games=mine.pgn", "--player=Me"];
    let report = sandbox.run(&[&["repertoire", "rep"][..], &json].concat());
    insta::assert_snapshot!(report.exits(0).out);
    let one_side = sandbox.run(&["repertoire", "rep", "--side", "black"]);
    one_side.prints(0, &["for black with 5 positions"]).reports(0, &["Left out 1 game for White."]);
    sandbox.repl("drill rep\ne4\nNf3\nskip\nNf6\ne6\n").exits(0);
    let after = sandbox.run(&["repertoire", "rep", "--format=json"]).exits(0).records();
    assert_eq!(after.iter().map(|side| &side["new"]).collect::<Vec<_>>(), [0, 0]);
}

#[test]
fn own_games_are_read_once_for_both_sides_and_none_goes_unreported() {
    let sandbox = Sandbox::new();
    sandbox.write("rep/white.pgn", "1. e4 *").write("rep/black.pgn", "1. d4 Nf6 *");
    let others = "[Black \"Me\"] [Variant \"Atomic\"] 1. d4 *\n\n\
        [White \"Me\"] [FEN \"4k3/8/8/8/8/8/8/R3K3 w - - 0 1\"] 1. Ra2 *";
    sandbox.write("a.pgn", others).write("b.pgn", "[White \"Me\"] 1. c4 *");
    let flags =
        ["repertoire", "rep", "--games=a.pgn", "--games=b.pgn", "--format=json", "--player"];
    let report = |name| sandbox.run(&[&flags[..], &[name]].concat());
    let run = report("Me").reports(0, &["1 game from another start position"]);
    assert_eq!(run.err.matches("1 game of variants").count(), 1, "{}", run.err);
    assert_eq!(run.records()[0]["games"][0]["game"], 3);
    report("Mee").reports(2, &["no game of Mee"]);
}
