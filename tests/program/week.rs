//! What joins the parts of a player's and a coach's week: the daily sitting, rows, pupils, reading
//! a game, and setting up a position.

use crate::common::{Sandbox, fixture};
use crate::repl::transcript;
use insta::assert_snapshot;

/// Anna allows a mate in one, and the game says so.
const LOST_GAME: &str = "[White \"Anna\"] [Black \"Ben\"] [Date \"2026.09.01\"]\n\
    1. f3 {[%eval -0.3]} e5 {[%eval -0.3]} 2. g4 {[%eval #-1]} Qh4# 0-1\n";
const PUZZLE: &str = "[FEN \"6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1\"] [PuzzleThemes \"mate backRankMate\"]\n\
    {White mates in 1.} 1. Ra8# *\n";

/// With the sandbox's own folder left out of paths.
fn said(sandbox: &Sandbox, args: &[&str], lines: &[&str]) -> String {
    let folder = sandbox.path("").canonicalize().unwrap();
    transcript(sandbox, args, lines).replace(&format!("{}/", folder.display()), "")
}

fn with_repertoires() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("white.pgn", "1. e4 e5 2. Nf3 *\n").write("black.pgn", "1. d4 Nf6 *\n");
    let added = sandbox.run(&["repertoire", "add", "white.pgn", "black.pgn"]);
    added.prints(0, &["white.pgn: 4 positions for White", "black.pgn: 3 positions for Black"]);
    sandbox
}

#[test]
fn one_sitting_asks_missed_puzzles_own_mistakes_and_both_repertoires() {
    let sandbox = with_repertoires();
    sandbox.write("game.pgn", LOST_GAME).write("puzzle.pgn", PUZZLE);
    sandbox.run(&["index", &fixture("sample.pgn"), "--db", "games.db"]).exits(0);
    sandbox.run(&["review", "game.pgn", "--player", "Anna"]).reports(0, &["Kept 1 mistake"]);
    sandbox.feed(&["solve", "puzzle.pgn"], "skip\n").exits(0);
    let lines = ["Ra8", "g4", "Nc3", "e4", "Bc4", "Nf3", "Nf6", "Nf3", "open 2", "drill", "stop"];
    assert_snapshot!(said(&sandbox, &["drill", "--db", "games.db"], &lines));
}

#[test]
fn a_sitting_goes_on_without_a_file_that_is_gone_and_says_when_nothing_is_due() {
    let sandbox = with_repertoires();
    std::fs::remove_file(sandbox.path("white.pgn")).unwrap();
    let run = sandbox.repl("drill\nNf6\nrepertoire remove white.pgn\ndrill\n");
    let nothing = "Nothing is due today. Due tomorrow: 1 repertoire move.";
    let run = run.prints(0, &["Right: 1 of 1 repertoire move.", nothing]);
    assert_eq!(run.out.matches("is left out").count(), 1);
}

#[test]
fn only_ones_own_mistakes_are_kept() {
    let sandbox = Sandbox::new();
    sandbox.write("anna.pgn", LOST_GAME);
    sandbox.write("cleo.pgn", LOST_GAME.replace("Anna", "Cleo").replace("e5", "e6"));
    sandbox.run(&["review", "anna.pgn", "--player", "Anna"]).reports(0, &["Kept 1 mistake"]);
    sandbox.run(&["review", "cleo.pgn", "--player", "Cleo"]).reports(0, &["has those of Anna"]);
    sandbox.write("settings.toml", "name = 'Cleo'");
    sandbox.run(&["review", "cleo.pgn"]).reports(0, &["Kept 1 mistake for your"]);
    sandbox.run(&["review", "anna.pgn", "--pupil", "Anna"]).reports(0, &["`drill` of Anna"]);
    for learner in [&["drill"][..], &["drill", "--pupil", "anna"]] {
        sandbox.run(learner).prints(0, &["Due today: 1 mistake from your games."]);
    }
    sandbox.repl("play 1\ntag White\n").prints(0, &["\nCleo\n"]);
}

#[test]
fn a_line_goes_to_the_file_of_its_colour_and_can_be_taken_out_again() {
    let sandbox = with_repertoires();
    let untouched = "[Event \"Kept\"]\r\n1.e4   c6 2.d4 *\r\n\r\n";
    sandbox.write("white-more.pgn", format!("{untouched}1. e4 c5 2. c3 d5 3. exd5 *\r\n"));
    let script = "repertoire add white-more.pgn\nd4 Nf6 c4 e6\nrepertoire add\n\
        new\ne4 e5 Nf3 Nc6 Bb5\nrepertoire add\nnew\ne4 c5 c3\nrepertoire remove\nrepertoire\n";
    sandbox.repl(script).prints(0, &["Took 2. c3 out of", "3 half-moves", "does not reach"]);
    assert!(sandbox.read("black.pgn").contains("2. c4 e6"));
    assert!(sandbox.read("white.pgn").contains("3. Bb5"));
    let more = sandbox.read("white-more.pgn");
    assert!(more.starts_with(untouched) && more.ends_with("1. e4 c5 *\r\n"), "{more}");
    sandbox.run(&["repertoire", "remove", "black.pgn"]).exits(0);
    sandbox.repl("e4 c5\nrepertoire add\n").reports(1, &["no repertoire for Black"]);
}

#[test]
fn a_row_of_any_report_opens_at_its_position() {
    let sandbox = with_repertoires();
    sandbox.write("game.pgn", LOST_GAME).write("settings.toml", "name = 'Anna'\ndatabase = 'a.db'");
    sandbox.run(&["open", "1"]).reports(2, &["no report has rows"]);
    sandbox.run(&["index", &fixture("sample.pgn")]).exits(0);
    sandbox.run(&["prepare", "--player", "Morphy", "--side", "white"]).exits(0);
    sandbox.feed(&["open", "3"], "history\n").prints(0, &["[Nf3]", "They had this with White"]);
    sandbox.run(&["repertoire", "--games", "game.pgn", "--side", "white"]).exits(0);
    sandbox.run(&["open", "3"]).prints(0, &["You played 1. f3 in 1 game, and had prepared e4."]);
    let script = "review game.pgn\nopen 1\nplay 1\nNc3\nfen\n";
    sandbox
        .repl(script)
        .prints(0, &["against Ben, went on 2. g4?? Blunder: allows mate in 1; ", " w KQkq "]);
    let lines =
        ["e4", "repertoire white", "open 2", "Bb5", "open 1", "d4", "repertoire add", "open 9"];
    assert_snapshot!(said(&sandbox, &["repl"], &lines));
}

#[test]
fn pupils_are_kept_apart_and_each_ones_weak_spots_are_shown() {
    let sandbox = Sandbox::new();
    sandbox.write("puzzle.pgn", PUZZLE).write("game.pgn", LOST_GAME);
    sandbox.feed(&["solve", "puzzle.pgn", "--pupil", "Anna"], "Ra7\nRa8\n").exits(0);
    sandbox.feed(&["solve", "puzzle.pgn", "--pupil", "Ben"], "Ra8\n").exits(0);
    sandbox.run(&["review", "game.pgn", "--player", "Anna"]).reports(0, &["`drill` of Anna"]);
    let lines = [
        "pupil anna",
        "open 1",
        "pupil -",
        "drill",
        "pupil remove Ben",
        "pupil remove Ben --force",
        "pupil",
    ];
    assert_snapshot!(said(&sandbox, &["pupil"], &lines));
}

#[test]
fn a_game_is_read_with_its_variations_indented() {
    let game = "1. e4 {A comment that is long enough to be wrapped, since it goes on well past the end \
        of one line. [%clk 0:01:00]} e5 (1... c5 2. Nf3 (2. c3!? d5) d6) (1... e6) 2. Nf3 Nc6";
    assert_snapshot!(transcript(&Sandbox::new(), &["repl"], &[game, "prev", "read"]));
}

#[test]
fn ones_own_game_waits_while_one_of_the_explorers_is_looked_at() {
    let db = format!("db {}", fixture("sample.pgn"));
    let script = format!(
        "{db}\ne4 e5 Nf3 d6 {{Mine.}} d4 exd4\nprev 3\ntop 1\nnext 9\nback\ntop 1\nnext 4\nadd\n\
         top 1\nnext 4\nadd\nread\nundo\nread\n"
    );
    let run = Sandbox::new().repl(&script).exits(0);
    assert_snapshot!(run.out.split_once("This is your own game again.").unwrap().1);
}

#[test]
fn a_position_is_set_up_by_placing_pieces() {
    let lines = [
        "setup Ke1 Ra1 Rh1 ke8 black",
        "fen",
        "setup clear Ke4",
        "ke5",
        "ke8 Qe6 Pa8",
        "done",
        "-a8",
        "e4",
        "undo",
        "black",
        "done",
        "fen",
        "setup",
        "stop",
    ];
    assert_snapshot!(transcript(&Sandbox::new(), &["repl"], &lines));
}

#[test]
fn a_worksheet_is_chosen_and_ordered_by_difficulty_in_one_step() {
    let sandbox = Sandbox::new();
    sandbox.write("all.pgn", plycheck_study::PUZZLES);
    let args = ["puzzles", "all.pgn", "--rating", "900..1300", "--limit", "6", "-o", "Week 3.html"];
    sandbox.run(&args).reports(0, &["Week 3.html has 6 puzzles"]);
    let page = sandbox.read("Week 3.html");
    let rating = |rest: &str| rest.split('.').next().unwrap().parse::<u16>().unwrap();
    let ratings: Vec<u16> = page.split("Rated about ").skip(1).map(rating).collect();
    assert!(ratings.len() == 6 && ratings.is_sorted(), "{ratings:?}");
    assert!(
        (900..1000).contains(&ratings[0]) && (1200..=1300).contains(&ratings[5]),
        "{ratings:?}"
    );
    let broken = sandbox.feed(&["export", "--to", "worksheet"], PUZZLE.replace("Ra8#", "Qa8#"));
    assert!(broken.out.contains("Game 1 of the file is broken: 1. Qa8# is illegal"), "{broken:?}");
}

#[test]
fn an_annotated_game_is_a_page_in_one_step() {
    let sandbox = Sandbox::new();
    let args = ["annotate", "--depth", "2", "-o", "game.html"];
    assert_eq!(sandbox.feed(&args, "1. f3 e5 2. g4 Qh4# 0-1").exits(0).out, "");
    let page = sandbox.read("game.html");
    assert!(page.starts_with("<!doctype html>") && page.contains("allows mate in 1"));
}
