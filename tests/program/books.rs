//! Polyglot books, written and read.

use crate::common::Sandbox;

const GAMES: &str = "1. e4 e5 2. Nf3 1-0\n\n1. e4 c5 1/2-1/2\n\n1. d4 d5 0-1\n\n1. c4 *\n\n\
    1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 1-0\n\n1. e4 e5 2. Ke3 1-0\n";

fn weights(sandbox: &Sandbox, moves: &str) -> Vec<String> {
    let found = sandbox.run(&["explore", "--db", "b.bin", "--moves", moves, "--format", "json"]);
    let spelled =
        |it: &serde_json::Value| format!("{} {}", it["san"].as_str().unwrap(), it["weight"]);
    found.exits(0).summary()["moves"].as_array().unwrap().iter().map(spelled).collect()
}

fn book(flags: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    let args = [&["export", "a.pgn", "-o", "b.bin", "--valid-only"], flags].concat();
    sandbox.write("a.pgn", GAMES).run(&args).reports(1, &["5 written", "1 rejected"]);
    sandbox
}

#[test]
fn a_move_weighs_what_it_scored_in_valid_games_each_counted_once() {
    let all = book(&[]);
    assert_eq!(weights(&all, ""), ["e4 3", "Nf3 2"]);
    assert_eq!([weights(&all, "e4"), weights(&all, "e4 e5")], [["c5 1"], ["Nf3 2"]]);
    let short = book(&["--to-ply", "2"]);
    assert_eq!((weights(&short, "e4").len(), weights(&short, "e4 e5").len()), (1, 0));
    assert_eq!(short.bytes("b.bin"), book(&["--to-ply", "2", "--mark-findings"]).bytes("b.bin"));
    assert_eq!(weights(&book(&["--min-games", "2"]), ""), ["e4 3"]);
    let black = book(&["--book-side", "black"]);
    assert_eq!((weights(&black, "").len(), weights(&black, "d4")), (0, vec!["d5 2".into()]));
}

#[test]
fn what_a_book_cannot_do_is_refused() {
    let sandbox = book(&[]);
    sandbox.run(&["export", "a.pgn", "-o", "b.bin", "--append"]).reports(2, &["appended"]);
    sandbox.run(&["export", "a.pgn", "-o", "b.bin.gz"]).reports(2, &["packed"]);
    sandbox.run(&["export", "a.pgn", "--min-games", "2"]).reports(2, &["add -o book.bin"]);
    sandbox.run(&["games", "b.bin"]).reports(2, &["a Polyglot book has no games"]);
    sandbox.run(&["explore", "b.bin", "--years", "2020"]).reports(2, &["no games to select"]);
    sandbox
        .write("cut.bin", &sandbox.bytes("b.bin")[..20])
        .run(&["explore", "cut.bin"])
        .reports(2, &["cut off"]);
}

#[test]
fn the_key_column_is_polyglots() {
    let run = Sandbox::new().feed(&["export", "--rows", "moves", "--columns", "key"], "1. e4 d5 *");
    assert_eq!(run.out, "key\n463b96181691fc9c\n823c9b50fd114196\n");
}

#[test]
fn the_repl_shows_a_book_and_the_computer_plays_from_it() {
    let sandbox = Sandbox::new();
    sandbox.feed(&["export", "-o", "b.bin"], "1. h4 a5 2. Rh3 Ra6 1/2-1/2").exits(0);
    sandbox
        .feed(&["play", "hard", "--book", "b.bin"], "h4\nRh3\npgn\n")
        .prints(0, &["1. h4 a5 2. Rh3 Ra6"]);
    sandbox
        .repl("db b.bin\nexplore\nh4\nbook\nd5\nbook\n")
        .prints(0, &["1. h4 ", "1... a5 ", "no move here"]);
    sandbox.repl("book b.bin\nbook off\nbook\n").reports(1, &["`book FILE` opens one"]);
}

#[test]
fn a_repertoire_is_a_book_of_its_own_moves() {
    let sandbox = Sandbox::new();
    sandbox.write("r.pgn", "1. e4 e5 (1... c5 2. c3 (2. a4? d5)) 2. Nf3 *");
    sandbox
        .run(&["repertoire", "r.pgn", "--side", "white", "--merge", "-o", "b.bin"])
        .reports(0, &["3 moves"]);
    assert_eq!([weights(&sandbox, ""), weights(&sandbox, "e4 c5")], [["e4 1"], ["c3 1"]]);
    assert!(weights(&sandbox, "e4").is_empty());
}

#[test]
fn books_and_tablebases_say_that_they_are_not_for_a_variant() {
    let (sandbox, tables) = (Sandbox::new(), crate::common::fixture("syzygy"));
    let hill = "[Variant \"King of the Hill\"] [FEN \"7k/8/8/8/8/8/8/KR6 w - - 0 1\"] 1. Rb2 1-0";
    sandbox.write("a.pgn", format!("{hill}\n\n1. e4 1-0"));
    let said = ["books are for standard chess", "1 written", "1 rejected"];
    sandbox.run(&["export", "a.pgn", "-o", "b.bin"]).reports(0, &said);
    let script = format!("load a.pgn\nbook b.bin\nbook\ntablebase {tables}\ntablebase\n");
    sandbox.repl(&script).reports(1, &[said[0], "tablebases are for standard chess"]);
    let columns =
        ["--rows", "moves", "--columns", "san,key,wdl", "--syzygy", &tables, "--limit", "1"];
    assert_eq!(
        sandbox.run(&[&["export", "a.pgn"], &columns[..]].concat()).out,
        "san,key,wdl\nRb2,,\n"
    );
}
