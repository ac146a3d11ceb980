//! `transcribe`, in the shell and in the REPL.

use crate::common::{Sandbox, fixture};

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["board1-white.txt", "board1-black.txt", "board2.txt"] {
        let text = std::fs::read(fixture(&format!("scoresheets/{name}"))).unwrap();
        sandbox.write(&format!("round/{name}"), text);
    }
    sandbox
}

#[test]
fn a_folder_becomes_a_round_and_a_bad_sheet_is_reported() {
    let sandbox = sandbox();
    sandbox.write("round/board10.txt", "Did not come, sorry\n");
    sandbox.run(&["transcribe", "round", "-o", "round.pgn"]).prints(
        1,
        &[
            "board1-black.txt and round",
            "board10.txt: not read: this is not a scoresheet",
            "4 sheets: 2 games read, 1 left out",
        ],
    );
    let games = sandbox.verify(&["round.pgn"]).games();
    assert_eq!(Vec::from_iter(games.iter().map(|game| game["plies"].as_u64().unwrap())), [33, 12]);
    let one_thread = sandbox.run(&["transcribe", "round", "--threads", "1", "-o", "again.pgn"]);
    one_thread.exits(1);
    assert_eq!(sandbox.read("again.pgn"), sandbox.read("round.pgn"));
}

#[test]
fn json_has_its_object_even_if_nothing_fits() {
    let sandbox = sandbox();
    let read =
        sandbox.run(&["transcribe", "round/board2.txt", "--format", "json"]).exits(0).records();
    let doubt = &read[0]["moves"][4];
    assert_eq!(
        (&doubt["ply"], &doubt["san"], &doubt["written"][0]),
        (&5.into(), &"Nbd2".into(), &"Nd2".into())
    );
    let none = sandbox.feed(&["transcribe", "-", "--format", "json"], "").exits(1).records();
    assert_eq!(
        (&none[0]["moves"], &none[0]["error"]),
        (&serde_json::json!([]), &"the sheet has no moves".into())
    );
}

#[test]
fn no_file_is_lost_to_a_failed_run() {
    let sandbox = sandbox();
    sandbox.write("out.pgn", "old");
    let sheets = ["transcribe", "round/board1-white.txt"];
    sandbox
        .run(&[&sheets[..], &["round/board2.txt", "-o", "out.pgn"]].concat())
        .reports(1, &["not of one game"]);
    sandbox
        .run(&[&sheets[..], &["absent.txt", "-o", "out.pgn"]].concat())
        .reports(2, &["absent.txt"]);
    sandbox.run(&[&sheets[..], &["-o", sheets[1]]].concat()).exits(2);
    assert_eq!(sandbox.read("out.pgn"), "old");
}

#[test]
fn the_repl_asks_and_an_answer_can_be_taken_back() {
    let sandbox = sandbox();
    let typed =
        "pairing 2 Anna - Ben 1/2\ntranscribe\n1. e4 e5\n2. Nf3 Nc6\n3. Bb5 ?\n4. O-O Nf6\n\n";
    let answers = "h6\nundo\ncomment kept\nd6\nsave a.pgn\n";
    let run = sandbox.repl(&format!("{typed}goto 3\n{answers}"));
    run.prints(0, &["Move 3... is written: empty", "1) ", "Took back the answer about 3..."]);
    let saved = sandbox.read("a.pgn").replace('\n', " ");
    assert!(
        saved.contains("[White \"Anna\"]")
            && saved.contains("3. Bb5 {kept} 3... d6 {plycheck: was empty} 4. O-O"),
        "{saved}"
    );
}

#[test]
fn the_repl_shows_moves_in_the_language_that_it_reads() {
    let script = "language de\ne4 e5 Sf3\nhistory\nSc5\npgn\n";
    Sandbox::new().repl(script).prints(1, &["2. Sf3 ", "[Sf3]", "2. Nf3 *"]).reports(1, &["Sc6"]);
}
