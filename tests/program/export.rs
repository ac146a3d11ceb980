//! `export`: formats, selection, cleaning and deduplication.

use crate::common::{Sandbox, fixture};
use serde_json::json;

const CLUB: &str = r#"[Event "Open"][Date "2019.05.??"][Round "1"][White "Müller, J."][Black "Black, B."][WhiteElo "2100"][BlackElo "1900"][TimeControl "180+2"]
1. e4 {[%clk 0:03:01.5] [%eval 0.3] first} c5 $1 (1... e5 2. Nf3 (2. f4)) 2. Nf3 {[%eval #-3]} d6 1-0

[Event "=cmd|x"][Date "2021.01.02"][Round "2"][White "Black, B."][Black "Mullerson, K."][TimeControl "40/5400+30:1800"]
1. Nf3 d6 2. e4 c5 3. d4 1/2-1/2

[Event "Open"][Round "3"][FEN "4k3/8/8/8/8/8/3r4/R3K3 w - - 0 1"]
1. Kxd2 Kd7 2. Ra7+ Kd6 3. Rd7+ Kxd7 1/2-1/2
"#;

fn export(flags: &str) -> crate::common::Run {
    let words = shlex::split(flags).unwrap();
    Sandbox::new().feed(
        &["export"].into_iter().chain(words.iter().map(String::as_str)).collect::<Vec<_>>(),
        CLUB,
    )
}

#[test]
fn each_condition_selects_its_games() {
    for (flags, rounds) in [
        ("--player MULLER", "1"),
        ("--player 'B Black'", "12"),
        ("--white black", "2"),
        ("--black black --white black", ""),
        ("--tag event=open", "13"),
        ("--tag Event~CMD --tag Round=2 --tag Round=3", "2"),
        ("--rating 1900..", "1"),
        ("--rating 2000-2200", ""),
        ("--date 2019", "1"),
        ("--date 2019-06..", "2"),
        ("--result 1/2-1/2", "23"),
        ("--plies 5..", "23"),
        ("--games 1,3..", "13"),
        ("--time-control blitz", "1"),
        ("--time-control classical,180+2", "12"),
        ("--ending dead-position", "3"),
        ("--position 'e4 c5 Nf3 d6'", "12"),
        ("--material KvKR", "3"),
        ("--material 'KQRRBBNNP*vKQRRBBNNP*'", "12"),
        ("--finding play-after-end", ""),
        ("--finding missing-tag --game 2", "2"),
        ("--eco B5", "12"),
        ("--eco C00..E99", ""),
        ("--opening 'sicilian modern'", "1"),
    ] {
        let run = export(&format!("--to json {flags}"))
            .reports(0, &[&format!(": {} written,", rounds.len())]);
        assert_eq!(
            run.records()
                .iter()
                .map(|game| game["tags"]["Round"].as_str().unwrap())
                .collect::<String>(),
            rounds,
            "{flags}"
        );
    }
}

#[test]
fn each_format_says_the_same_game() {
    let moves = &export("--to json").records()[0]["moves"];
    assert_eq!(
        moves[0],
        json!({"ply": 1, "san": "e4", "uci": "e2e4", "comments": ["first"], "clock": 181.5, "eval": 0.3})
    );
    assert_eq!(
        (
            &moves[1]["nags"],
            &moves[1]["variations"][0][1]["variations"][0][0]["san"],
            &moves[2]["mate"]
        ),
        (&json!([1]), &json!("f4"), &json!(-3))
    );
    assert!(export("--to uci").out.starts_with("e2e4 c7c5 g1f3 d7d6\ng1f3"));
    assert!(export("--to fen").out.ends_with("\n8/3k4/8/8/8/8/3K4/8 w - - 0 4\n"));
    assert_eq!(export("--to epd").out.lines().count(), 5 + 6 + 7);
    let csv = export("--to csv").out;
    assert!(
        csv.lines().count() == 4 && csv.contains(",'=cmd|x,") && csv.contains(",\"Müller, J.\","),
        "{csv}"
    );
}

#[test]
fn parts_are_stripped_and_added() {
    let moves = |flags: &str| {
        export(&format!("--game 1 {flags}")).out.split("\n\n").nth(1).unwrap().replace('\n', " ")
    };
    assert_eq!(moves("--strip comments,nags,variations"), "1. e4 c5 2. Nf3 d6 1-0");
    assert_eq!(moves("--strip clocks,evals,variations"), "1. e4 {first} 1... c5 $1 2. Nf3 d6 1-0");
    let bare = export("--strip tags").out;
    assert!(!bare.contains("Elo") && bare.contains("[FEN "));
    export("--add-opening")
        .prints(0, &["[ECO \"B50\"]", "[Opening \"Sicilian Defense: Modern Variations\"]"]);
    assert_eq!(
        export("--game 1 --split-variations --to uci").out,
        "e2e4 c7c5 g1f3 d7d6\ne2e4 e7e5 g1f3\ne2e4 e7e5 f2f4\n"
    );
    let marked = Sandbox::new()
        .run(&["export", "--mark-findings", &fixture("broken.pgn")])
        .out
        .replace('\n', " ");
    assert!(marked.contains("3. Ne4 {error illegal-move: 3. Ne4 is illegal: the knight on c3 is pinned by the bishop on b4} d5"), "{marked}");
}

#[test]
fn a_split_names_files_that_stay_in_their_folder() {
    let sandbox = Sandbox::new();
    sandbox.feed(&["export", "--split", "2", "-o", "part.pgn.zst"], CLUB).exits(0);
    sandbox
        .feed(&["export", "--split-by", "Event", "-o", "by.pgn"], CLUB.replace("=cmd|x", "../../x"))
        .exits(0);
    let games = ["part-1.pgn.zst", "part-2.pgn.zst", "by-Open.pgn", "by-x.pgn"]
        .map(|name| sandbox.verify(&[name]).games().len());
    assert_eq!(games, [2, 1, 2, 1]);
}

#[test]
fn broken_games_are_copied_or_rejected_but_never_lost() {
    let (sandbox, broken) = (Sandbox::new(), b"[White \"M\xfcller\"]\r\n\r\n1.e4  e4 *");
    sandbox.write(
        "in.pgn",
        [&broken[..], b"\r\n\r\n[Variant \"Bughouse\"] 1. e4 *\r\n", CLUB.as_bytes()].concat(),
    );
    sandbox
        .run(&["export", "in.pgn"])
        .prints(1, &["[White \"Müller\"]\r\n\r\n1.e4  e4 *"])
        .reports(1, &["in.pgn:3:7: error[illegal-move]", "5 written"]);
    sandbox
        .run(&["export", "in.pgn", "--valid-only", "--rejects", "bad.pgn"])
        .reports(1, &["3 written", "2 rejected"]);
    assert!(
        sandbox.bytes("bad.pgn").starts_with(broken)
            && sandbox.verify(&["bad.pgn"]).games().len() == 2
    );
    sandbox.run(&["export", "in.pgn", "--to", "svg"]).reports(2, &["--game N"]);
}

#[test]
fn dedupe_keeps_the_fullest_copy_and_tells_short_games_apart() {
    let immortal = crate::common::games::read(std::fs::read(fixture("sample.pgn")).unwrap())[1]
        .game()
        .to_string();
    let moves = immortal.split_once("\n\n").unwrap().1;
    let game = |id: &str, white: &str, date: &str, moves: &str| {
        format!(
            "[Id \"{id}\"][White \"{white}\"][Black \"Kieseritzky\"][Date \"{date}\"] {moves}\n"
        )
    };
    let cut = format!("{} *", moves.split("20.").next().unwrap());
    let file = [
        game("cut", "Anderssen,A", "1851.??.??", &cut),
        game("plain", "Adolf Andersen", "1851.06.21", moves),
        game("fullest", "Anderssen, Adolf", "1851.06.21", &moves.replace("e5 ", "e5 {annotated} ")),
        game("another year", "Anderssen, Adolf", "1852.??.??", moves),
        game("short", "White, A.", "2024.03.09", "1. e4 e5 1/2-1/2"),
        game("copy", "White,A", "2024.03.09", "1. e4 e5 1/2-1/2"),
        game("other player", "White, B.", "2024.03.09", "1. e4 e5 1/2-1/2"),
        game("other day", "White, A.", "2024.03.10", "1. e4 e5 1/2-1/2"),
    ];
    let run = Sandbox::new()
        .feed(&["export", "--dedupe", "--to", "json"], file.concat())
        .reports(0, &["5 written", "3 duplicate"]);
    let kept: Vec<_> = run.records().iter().map(|game| game["tags"]["Id"].clone()).collect();
    assert_eq!(kept, ["fullest", "another year", "short", "other player", "other day"]);
}

#[test]
#[ignore = "needs pgn-extract"]
fn pgn_extract_reads_what_is_written() {
    let sandbox = Sandbox::new();
    sandbox
        .write("in.pgn", crate::common::games::random_file(9, 300))
        .run(&["export", "in.pgn", &fixture("sample.pgn"), "-o", "out.pgn"])
        .exits(0);
    let program = Some("/usr/games/pgn-extract")
        .filter(|path| std::path::Path::new(path).exists())
        .unwrap_or("pgn-extract");
    // It would rewrap the comments, and could put the `[Event` in one at the start of a line.
    let theirs =
        sandbox.command(program).args(["-s", "-C", "out.pgn", "-o", "again.pgn"]).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&theirs.stderr), "");
    let moves = |name| sandbox.run(&["export", name, "--to", "uci"]).out;
    assert_eq!(moves("again.pgn"), moves("out.pgn"));
}

#[test]
fn a_comment_on_the_line_of_the_result_is_kept() {
    Sandbox::new()
        .feed(&["export"], "1. e4 1-0 ; on time\n1. d4 *")
        .prints(0, &["e4 {on time} 1-0"]);
}

#[test]
fn a_book_without_the_usual_start_says_so() {
    let said = |pgn: &str| Sandbox::new().feed(&["export", "-o", "book.bin"], pgn).exits(0).err;
    let ending = "[FEN \"4k3/8/8/8/8/8/8/R3K3 w - - 0 1\"] 1. Ra7 1-0\n\n";
    assert!(said(ending).contains("None is for the usual start"));
    assert!(said(&format!("{ending}1. e4 1-0")).starts_with("The book has 2 moves.\n"));
}
