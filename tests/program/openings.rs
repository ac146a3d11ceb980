//! The opening database, the explorer and the repertoire report.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::common::{Sandbox, fixture};

/// Games of "Rival, A." with White: how many, in which year, their moves and their result.
const RIVAL: [(usize, u16, &str); 5] = [
    (12, 2015, "e4 e5 Nf3 Nc6 1-0"),
    (6, 2016, "e4 c5 Nf3 d6 0-1"),
    (5, 2022, "d4 Nf6 c4 e6 Nc3 Bb4 1/2-1/2"),
    (4, 2023, "d4 e6 c4 Nf6 Nc3 Bb4 1-0"),
    (1, 2024, "d4 d5 {A note.} c4 dxc4 1-0"),
];

fn with_rival() -> Sandbox {
    let games =
        RIVAL.iter().flat_map(|&(games, year, moves)| (0..games).map(move |_| (year, moves)));
    let game = |(round, (year, moves)): (usize, _)| {
        let (rating, tags) = (2600 - round, "[White \"Rival, A.\"][Black \"Other, B.\"]");
        format!("{tags}[Date \"{year}\"][BlackElo \"{rating}\"] {moves}\n\n")
    };
    let sandbox = Sandbox::new();
    sandbox.write("rival.pgn", games.enumerate().map(game).collect::<String>());
    sandbox.run(&["index", "rival.pgn", "--db", "a.db"]).prints(0, &["Indexed 28 games"]);
    sandbox
}

fn explore(sandbox: &Sandbox, args: &[&str]) -> (Value, BTreeMap<String, Value>) {
    let answer = sandbox.run(&[&["explore", "--format", "json"], args].concat()).exits(0).summary();
    let row = |row: &Value| {
        (
            row["san"].as_str().unwrap().to_owned(),
            json!([row["games"], row["white"], row["draws"], row["black"]]),
        )
    };
    let moves = answer["moves"].as_array().unwrap().iter().map(row).collect();
    (answer, moves)
}

#[test]
fn the_explorer_merges_transpositions_and_takes_filters() {
    let sandbox = with_rival();
    for source in [&["--db", "a.db"][..], &["a.db"], &["rival.pgn"], &["--db", "rival.pgn"]] {
        let ask = |flags: &[&str]| explore(&sandbox, &[source, flags].concat());
        let (answer, moves) = ask(&["--moves", "c4 e6 d4 Nf6"]);
        assert_eq!(moves["Nc3"], json!([9, 4, 5, 0]));
        assert_eq!(answer["move_orders"][1], json!({"moves": "1. d4 e6 2. c4 Nf6", "games": 4}));
        let (_, moves) = ask(&["--years", "2016..", "--where", "result != \"1/2-1/2\""]);
        assert_eq!(json!(moves), json!({"e4": [6, 0, 0, 6], "d4": [5, 5, 0, 0]}));
    }
    sandbox.run(&["tree", "a.db", "--player", "rivel"]).reports(2, &["did you mean `Rival, A.`"]);
    sandbox.run(&["explore", "a.db", "--where", "plys > 3"]).reports(2, &["^"]);
}

#[test]
fn games_lists_all_that_reach_a_position_in_either_order() {
    let sandbox = with_rival();
    let numbers = |flags: &[&str]| {
        let words = [&["games", "a.db", "--moves", "d4", "--format", "json"], flags].concat();
        let answer = sandbox.run(&words).exits(0).summary();
        let list = answer["list"].as_array().unwrap().iter();
        (answer["games"].clone(), list.map(|game| game["game"].as_u64().unwrap()).collect())
    };
    assert_eq!(numbers(&[]), (json!(10), (19..=28).collect::<Vec<_>>()));
    assert_eq!(numbers(&["--sort", "date", "--limit", "2"]), (json!(10), vec![28, 27]));
}

#[test]
fn a_preparation_marks_transpositions_changes_and_weak_lines() {
    let sandbox = with_rival();
    let prepare = |flags: &[&str], texts: &[&str]| {
        sandbox
            .run(&[&["prepare", "a.db", "--player", "rival"], flags].concat())
            .prints(0, texts)
            .out
    };
    let whole = prepare(
        &["-o", "dossier.pgn"],
        &[
            "With White: 28 games, +17 =5 -6, 70%",
            "= d4 Nf6 c4 e6",
            "2022  1. d4 (10 of 10)  1. e4 (18 of 18)",
            "0%      6  2016  1. e4 c5",
            "With Black: no game",
        ],
    );
    assert_eq!(whole.matches("3... Bb4").count(), 1, "{whole}");
    let part = prepare(&["--side", "white", "--moves", "e4"], &["After 1. e4", "18 games"]);
    assert!(!part.contains("With Black") && !part.contains("1. d4"), "{part}");

    sandbox.run(&["verify", "dossier.pgn"]).prints(0, &["9 games"]);
    let dossier = sandbox.read("dossier.pgn").replace('\n', " ");
    for text in ["18 games, +12 =0 -6, 67%", "Their usual move since 2022", "A note."] {
        assert!(dossier.contains(text), "{text} is not in {dossier}");
    }
    sandbox
        .run(&["prepare", "--db", "a.db", "--player", "rival", "-o", "a.db"])
        .reports(2, &["an input"]);
    sandbox.run(&["export", "rival.pgn", "-o", "all.pgn.gz"]).exits(0);
    sandbox.write("cut.pgn.gz", sandbox.bytes("all.pgn.gz").split_last_chunk::<12>().unwrap().0);
    for flags in [["a.db", "--years=1990"], ["rival.pgn", "cut.pgn.gz"]] {
        sandbox
            .run(&[&["prepare", "--player=rival", "-o", "dossier.pgn"][..], &flags].concat())
            .exits(2);
        assert_eq!(sandbox.read("dossier.pgn").replace('\n', " "), dossier);
    }
}

#[test]
fn the_repl_prepares_for_one_colour_and_opens_a_recent_game() {
    let script = "prepare Rival with white\ntop 1\npgn\n";
    let run = with_rival().feed(&["repl", "--db", "a.db"], script);
    assert!(!run.prints(0, &["With White: 28 games", "{A note.}"]).out.contains("With Black"));
}

#[test]
fn a_novelty_is_found_across_a_detour_and_not_hidden_by_the_game_itself() {
    let sandbox = with_rival();
    let own = "[White \"Rival,A\"][Black \"Other,B\"] d4 d5 c4 dxc4 1-0";
    sandbox.write("new.pgn", format!("c4 e6 d4 Nf6 Nc3 d5 cxd5 *\n\ne4 e5 *\n\n{own}"));
    let found = sandbox.run(&["novelty", "new.pgn", "--db", "a.db", "--format", "json"]).records();
    let brief = |it: &Value| json!([it["ply"], it["move"], it["known"]["games"], it["copies"]]);
    assert_eq!(
        found.iter().map(brief).collect::<Value>(),
        json!([[5, "d5", 9, 0], [2, null, 12, 0], [1, "d5", 9, 1]])
    );
    sandbox
        .run(&["novelty", "new.pgn", "--db", "a.db", "--game", "1"])
        .prints(0, &["3... d5 is new"]);
    sandbox.run(&["novelty", "new.pgn", "--db", "a.db", "--game", "4"]).reports(2, &["holds 3"]);
    let some =
        sandbox.run(&["novelty", "new.pgn", "--db=rival.pgn", "--game=1,3", "--format=json"]);
    assert_eq!(
        some.records().iter().map(brief).collect::<Vec<_>>(),
        [&found[0], &found[2]].map(brief)
    );
    sandbox.run(&["novelty", "--db", "a.db"]).reports(2, &["the input holds no game"]);
}

#[test]
fn names_follow_the_position_and_need_no_database() {
    let sandbox = Sandbox::new();
    assert_eq!(
        explore(&sandbox, &["--moves", "Nf3 Nc6 e4 e5 Bb5"]).0["opening"],
        json!({"eco": "C60", "name": "Ruy Lopez"})
    );
    sandbox.run(&["explore", "--moves", "e4"]).prints(0, &["1... c5", "B20 Sicilian Defense"]);
    sandbox
        .repl("opening najdorf\nfen\n")
        .prints(0, &["B90", "rnbqkb1r/1p2pppp/p2p1n2/8/3NP3/2N5/PPP2PPP/R1BQKB1R w KQkq - 0 6"]);
}

#[test]
fn a_repertoire_has_its_gaps_conflicts_and_departures() {
    let sandbox = Sandbox::new();
    let games = [
        "e4 e5 Nf3 Nc6 Bb5 *\n",
        "e4 e5 Nf3 d6 *\n",
        "e4 c5 Nf3 *\n",
        "e4 e6 d4 *\n",
        "e4 e6 d3 *\n",
    ]
    .concat();
    sandbox.write("db.pgn", games).run(&["index", "db.pgn", "--db", "a.db"]).exits(0);
    sandbox.write("mine.pgn", "[White \"Me\"] e4 e5 Bc4 *\n[White \"Me\"] e4 c6 *\n[White \"Me\"] Nf3 c5 e4 d6 *\n[Black \"Me\"] d4 *");
    let file = fixture("repertoire.pgn");
    let review = sandbox
        .run(&[
            "repertoire",
            &file,
            "--side",
            "white",
            "--db",
            "a.db",
            "--games",
            "mine.pgn",
            "--player",
            "me",
            "--format",
            "json",
        ])
        .summary();
    let column = |rows: &str, name: &str| {
        review[rows].as_array().unwrap().iter().map(|row| row[name].clone()).collect::<Value>()
    };
    assert_eq!(
        (column("gaps", "line"), column("gaps", "chance")),
        (json!(["1. e4 e6", "1. e4 e5 2. Nf3 d6"]), json!([0.4, 0.2]))
    );
    assert!((review["covered"].as_f64().unwrap() - 0.4).abs() < 1e-9);
    assert_eq!(column("conflicts", "moves"), json!([["3. Bc4", "3. Bb5"]]));
    assert_eq!(
        (column("games", "left_by"), column("games", "move")),
        (json!(["player", "opponent", "nobody"]), json!(["2. Bc4", "1... c6", "2... d6"]))
    );
}

#[test]
fn a_drill_answers_and_corrects() {
    let sandbox = Sandbox::new();
    sandbox.write("black.pgn", "1. e4 c5 2. Nf3 d6 *");
    sandbox.repl("drill black.pgn black\ne5\nc5\nd6\nstop\n").prints(
        0,
        &["Not e5: your repertoire has c5", "2. Nf3", "end of the line", "You knew 1 of 2 moves"],
    );
}

#[test]
fn an_initial_is_not_taken_for_a_player_of_another_strength() {
    let sandbox = Sandbox::new();
    let players = [("Giri,A", 2750), ("Giri,Abhishek", 1900), ("Giri, Anish", 2740)];
    let game =
        |(name, elo)| format!("[White \"{name}\"][WhiteElo \"{elo}\"][Date \"2015\"] e4 1-0\n\n");
    sandbox.write("a.pgn", players.map(game).concat());
    let prepare = |name| sandbox.run(&["prepare", "a.pgn", "--player", name]);
    prepare("Giri,Abhishek").prints(0, &["somebody else: \"Giri,A\"\n", "With White: 1 game"]);
    let explored = sandbox.run(&["explore", "a.pgn", "--player", "Giri,Abhishek"]);
    explored.prints(0, &["2 filtered games"]).reports(0, &["somebody else: \"Giri,A\""]);
    prepare("Anish Giri").prints(0, &["Games of \"Giri,A\" and \"Giri, Anish\"", "White: 2 games"]);
    let unrated = |name| {
        ["X", "Y", "Z"].map(|other| format!("[White \"{name}\"][Black \"{other}\"] d4 *\n\n"))
    };
    sandbox.write("b.pgn", ["Carlsen,Magnus", "Carlsen,M"].map(unrated).concat().concat());
    sandbox.run(&["prepare", "b.pgn", "--player", "Magnus Carlsen"]).prints(0, &["White: 6 games"]);
    prepare("Giri, Andrea").reports(2, &["no player is called"]);
}

#[test]
fn every_command_selects_the_same_games() {
    let sandbox = with_rival();
    for (flags, games) in [
        ("--years 2016.. --result 1-0,0-1", 11),
        ("--tag Black~other --date ..2015 --limit 7", 7),
        ("--player rival --side white --opening nimzo", 9),
        ("--position d4 --tag BlackElo~257", 7),
    ] {
        let words: Vec<&str> = flags.split(' ').collect();
        let run = |command: &[&str]| sandbox.run(&[command, &words].concat()).exits(0);
        for source in ["a.db", "rival.pgn"] {
            assert_eq!(
                run(&["export", source, "--to", "uci"]).out.lines().count(),
                games,
                "{flags}"
            );
            assert_eq!(run(&["explore", source, "--format", "json"]).summary()["games"], games);
        }
        let prepared = run(&["prepare", "a.db", "--where", "player(\"rival\")"]);
        prepared.prints(0, &[&format!("With White: {games} games")]);
        for verb in ["filter", "find", "games"] {
            let typed = sandbox.feed(&["repl", "--db", "a.db"], format!("{verb} {flags}\n"));
            typed.prints(
                0,
                &[&format!("{games} {}games", if verb == "filter" { "filtered " } else { "" })],
            );
        }
    }
}

#[test]
fn a_sample_is_the_same_in_any_order_and_from_a_database() {
    let sandbox = Sandbox::new();
    let games: Vec<String> = (0..200).map(|n| format!("[Round \"{n}\"] 1. e4 *\n\n")).collect();
    sandbox.write("a.pgn", games.concat());
    sandbox.write("b.pgn", games.into_iter().rev().collect::<String>());
    sandbox.run(&["index", "b.pgn", "--db", "b.db"]).exits(0);
    let sample = |path, seed| {
        let flags = ["--sample", "20%", "--seed", seed, "--to", "csv", "--columns", "Round"];
        let out = sandbox.run(&[&["export", path][..], &flags].concat()).exits(0).out;
        out.lines().skip(1).map(str::to_owned).collect::<std::collections::BTreeSet<_>>()
    };
    let first = sample("a.pgn", "1");
    assert!((20..60).contains(&first.len()) && first != sample("a.pgn", "2"));
    assert_eq!([&sample("b.pgn", "1"), &sample("b.db", "1")], [&first; 2]);
    let (explored, _) = explore(&sandbox, &["b.db", "--sample", "20%", "--seed", "1"]);
    assert_eq!(explored["games"], first.len());
}
