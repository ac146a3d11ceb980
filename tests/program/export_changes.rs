//! `export`: the flags that change games, and those that share them out among files.

use crate::common::Sandbox;

const SCHOLAR: &str = "[White \"Müller, Jürgen\"][UTCDate \"2024.03.09\"][PlyCount \"7\"]\n\
    1. e4 {best} e5 2. Bc4 (2. Nf3 Nc6 3. Bb5) 2... Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n";

fn export(pgn: &str, flags: &str) -> crate::common::Run {
    run(&Sandbox::new(), pgn, flags)
}

fn run(sandbox: &Sandbox, pgn: &str, flags: &str) -> crate::common::Run {
    let words = shlex::split(&format!("export {flags}")).unwrap();
    sandbox.feed(&words.iter().map(String::as_str).collect::<Vec<_>>(), pgn)
}

fn moves(pgn: &str, flags: &str) -> String {
    let out = export(pgn, &format!("--line-width 0 {flags}")).out;
    assert!(out.starts_with("[Event"), "{out}");
    out.lines().filter(|line| !line.starts_with('[')).collect()
}

fn game(event: &str, moves: &str) -> String {
    format!("[Event \"{event}\"]\n[White \"White, A.\"]\n[Black \"Black, B.\"]\n\n{moves}\n\n")
}

#[test]
fn games_are_cut_at_either_end() {
    assert_eq!(
        moves(SCHOLAR, "--to-ply 4"),
        "1. e4 {best} 1... e5 2. Bc4 (2. Nf3 Nc6) 2... Nc6 1-0"
    );
    assert_eq!(moves(SCHOLAR, "--from-ply -2"), "3... Nf6 4. Qxf7# 1-0");
    assert_eq!(moves(SCHOLAR, "--from-ply 2 --to-ply -4"), "2. Bc4 (2. Nf3) 1-0");
    assert_eq!(
        moves(SCHOLAR, "--from-ply match --where 'reaches(move(\"Qh5\"))'"),
        "3... Nf6 4. Qxf7# 1-0"
    );
    let cut = export(SCHOLAR, "--from-ply 5")
        .prints(0, &["[PlyCount \"2\"]", "RNB1K1NR b KQkq - 3 3\"]"]);
    Sandbox::new().feed(&["verify", "--strict"], cut.out).prints(0, &["1 valid"]);
    export(SCHOLAR, "--from-ply 8").reports(0, &["0 written, 1 filtered out"]);
    export("1. e4 e4 2. d4 *", "--from-ply 2").reports(1, &["0 written", "1 rejected"]);
}

#[test]
fn matches_and_positions_are_written_in_once() {
    let marking = "--strip comments,variations --where 'reaches(move(\"Qh5\"))' --mark-matches";
    assert!(moves(SCHOLAR, marking).contains("3. Qh5 {MATCH} 3... Nf6"));
    assert!(moves(SCHOLAR, &format!("{marking}=here")).contains("3. Qh5 {here}"));
    export(SCHOLAR, "--mark-matches --result 1-0").reports(0, &["No game matched at a move"]);

    let last = "1. e4 {rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1} *";
    assert_eq!(moves("1. e4 *", "--add-fen last"), last);
    assert_eq!(moves(last, "--add-fen all"), last);
    assert_eq!(moves(SCHOLAR, "--add-fen all").matches(" KQkq ").count(), 10);
}

#[test]
fn moves_are_laid_out_as_asked() {
    assert_eq!(export(SCHOLAR, "--to san").out, "e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#\n");
    assert_eq!(export(SCHOLAR, "--to san --to-language fr").out, "e4 e5 Fc4 Cc6 Dh5 Cf6 Dxf7#\n");
    assert_eq!(moves("1. Nf3 Nf6 2. Nf6 Nc6 *", "--to-language de"), "1. Sf3 Sf6 2. Sf6 Sc6 *");
    export(SCHOLAR, "--line-width 20").prints(0, &["\n1. e4 {best} 1... e5\n2. Bc4 (2. Nf3 Nc6\n"]);
    export("1. e4 {a\n\nb}\n% c\ne5 *", "--keep-lines").prints(0, &["{a\n\nb}\n% c\n1... e5"]);
}

#[test]
fn tags_are_set_renamed_and_transliterated() {
    let flags = "--rename-tag UTCDate=Date --set-tag 'site=Zürich \"2\"' --ascii-tags";
    let out = export(SCHOLAR, flags).out;
    for tag in [r#"[Date "2024.03.09"]"#, r#"[Site "Zurich \"2\""]"#, r#"[White "Muller, Jurgen"]"#]
    {
        assert!(out.contains(tag) && !out.contains("UTCDate"), "{out}");
    }
    export("1. e4 e5 *", "--add-ply-count").prints(0, &["[PlyCount \"2\"]"]);
    for flags in
        ["--set-tag FEN=x", "--set-tag 'A B=x'", "--rename-tag Result=R", "--rename-tag A=Variant"]
    {
        export(SCHOLAR, flags).reports(2, &["cannot be set or renamed"]);
    }
    export(SCHOLAR, "--set-tag Result=won").reports(2, &["`won` is no result"]);
}

#[test]
fn what_is_to_be_stripped_leaves_games_that_do_not_replay_too() {
    for (tags, status) in [("[Variant \"Bughouse\"]", 0), ("", 1)] {
        let pgn = format!("[White \"Secret\"]{tags} 1. e4 {{private}} d5 2. P@f5 $1 (2. d4) e6 *");
        let run = export(&pgn, "--strip comments,nags,variations --strip-tag White");
        let out = run.prints(status, &["\n1. e4 d5 2. P@f5 e6 *\n", tags]).out;
        assert!(!out.contains("Secret"), "{out}");
    }
}

#[test]
fn games_that_are_left_out_are_kept_byte_for_byte() {
    let games = [
        game("A", "1.e4  e5 1-0"),
        game("B", "1.d4 0-1"),
        game("A", "1.e4 1-0"),
        game("C", "1.e5 1-0"),
    ];
    let sandbox = Sandbox::new();
    let flags =
        "--result 1-0 --non-matches rest.pgn --duplicates twice.pgn --rejects bad.pgn -o out.pgn";
    run(&sandbox, &games.concat(), flags)
        .reports(1, &["1 written, 1 filtered out, 1 duplicate, 1 rejected"]);
    assert_eq!(["rest.pgn", "twice.pgn", "bad.pgn"].map(|name| sandbox.read(name)), games[1..]);
    run(&sandbox, "*", "--non-matches ./out.pgn -o out.pgn").reports(2, &["the same file"]);
    run(&sandbox, "*", "--duplicates twice.csv").reports(2, &["name it .pgn"]);
}

#[test]
fn bare_moves_that_are_set_aside_do_not_join_a_game_without_a_result() {
    let sandbox = Sandbox::new();
    let games = "[Event \"A\"]\n\n1. e4\n\n[Event \"B\"]\n\n1. c4 *\n\n1. d4 *\n\n1. b3 *\n";
    run(&sandbox, games, "--games 2 --non-matches rest.pgn").reports(0, &["3 filtered out"]);
    assert_eq!(
        sandbox.read("rest.pgn"),
        "[Event \"A\"]\n\n1. e4\n\n[Event \"?\"]\n\n1. d4 *\n\n1. b3 *\n\n"
    );
    assert_eq!(sandbox.run(&["export", "rest.pgn", "--to", "san"]).out, "e4\nd4\nb3\n");
}

#[test]
fn a_result_in_a_comment_does_not_close_a_game_that_is_set_aside() {
    for (ending, added) in [("; says 1-0", 1), ("{says 1-0 }", 1), ("1-0 {after}", 0)] {
        let sandbox = Sandbox::new();
        let games = format!("1. e4 {ending}\n\n[Event \"B\"]\n\n1. c4 *\n\n1. d4 *\n");
        run(&sandbox, &games, "--games 2 --non-matches rest.pgn").reports(0, &["2 filtered out"]);
        assert_eq!(sandbox.read("rest.pgn").matches("[Event").count(), added, "{ending}");
        assert_eq!(sandbox.run(&["export", "rest.pgn", "--to", "san"]).out, "e4\nd4\n");
    }
}

#[test]
fn a_master_file_gains_only_the_games_that_are_new_to_it() {
    for name in ["all.pgn", "all.pgn.zst"] {
        let (sandbox, flags) = (Sandbox::new(), format!("--master {name} --append -o {name}"));
        run(&sandbox, &game("A", "1. e4 e5 *"), &flags).reports(0, &["1 written"]);
        let week = game("A", "1. e4 {with more text} e5 *") + &game("B", "1. d4 *");
        run(&sandbox, &week, &flags).reports(0, &["1 written", "1 duplicate"]);
        run(&sandbox, &week, &flags).reports(0, &["0 written", "2 duplicate"]);
        assert_eq!(sandbox.run(&["export", name, "--to", "san"]).out, "e4 e5\nd4\n");
        run(&sandbox, &week, &format!("--master {name} -o {name}")).reports(2, &["also an input"]);
    }
    assert_eq!(export("1. e4 *", "--master missing.pgn").reports(2, &["master file"]).out, "");
}

#[test]
fn appending_keeps_the_old_bytes_and_one_header() {
    let sandbox = Sandbox::new();
    sandbox
        .write("old.pgn", "1.d4 d5")
        .write("wide.pgn", b"\xFF\xFE*\0")
        .write("other.csv", "a,b\n");
    run(&sandbox, SCHOLAR, "--append -o old.pgn").exits(0);
    assert!(sandbox.read("old.pgn").starts_with("1.d4 d5\n\n[Event "));
    for _ in 0..2 {
        run(&sandbox, SCHOLAR, "--append -o rows.csv").exits(0);
    }
    assert_eq!(sandbox.read("rows.csv").lines().count(), 3);
    run(&sandbox, SCHOLAR, "--append -o wide.pgn").reports(2, &["UTF-16"]);
    run(&sandbox, SCHOLAR, "--append -o other.csv").reports(2, &["other columns"]);
}

#[test]
fn exports_that_append_at_once_lose_no_game() {
    let sandbox = Sandbox::new();
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| run(&sandbox, SCHOLAR, "--append -o all.pgn").exits(0));
        }
    });
    assert_eq!(sandbox.verify(&["all.pgn"]).games().len(), 6);
}

#[test]
fn a_split_by_tag_speaks_of_what_it_cannot_do() {
    let sandbox = Sandbox::new();
    let games = game("1+0", "1. e4 c5 *") + &game("1-0", "1. d4 f5 *");
    run(&sandbox, &games, "--split-by event -o by.pgn").reports(0, &["Wrote 2 files."]);
    assert!(sandbox.read("by-1_0-2.pgn").contains("\"1-0\""));
    run(&sandbox, &games, "--split-by ECO -o by.pgn").reports(0, &["No game has the tag ECO"]);
    run(&sandbox, &game("1+0", "1. c4 *"), "--split-by event -o by.pgn")
        .reports(2, &["such as by-1_0-2.pgn"]);
    assert!(sandbox.read("by-1_0.pgn").contains("c5"));
    run(&sandbox, &games, "--split-by ECO --add-opening -o eco.pgn")
        .reports(0, &["Wrote 2 files."]);
    assert!(sandbox.read("eco-B20.pgn").contains("c5"));
    run(&sandbox, &games, "--split 1 -o part.pgn").exits(0);
    sandbox.write("part-2024.pgn", "mine");
    run(&sandbox, &games, "--split 2 -o part.pgn").reports(0, &["Removed 1 further part"]);
    assert!(!sandbox.path("part-2.pgn").exists() && sandbox.path("part-2024.pgn").exists());
}

#[test]
fn json_has_the_values_that_comments_mean() {
    let pgn = "[TimeControl \"5400+30\"] 1. e4 {[%eval 31,22] [%clk 1:30]} \
        e5 {[%clk 1:99:99]} (1... c5 {[%eval -32764,9] [%clk 1:29]}) *";
    let moves = &export(pgn, "--to json --strip tags").records()[0]["moves"];
    assert_eq!([&moves[0]["eval"], &moves[0]["clock"]], [0.31, 5400.0]);
    assert_eq!((&moves[0]["depth"], moves[1].get("clock")), (&22.into(), None));
    assert_eq!(moves[1]["comments"][0], "[%clk 1:99:99]");
    let side_move = &moves[1]["variations"][0][0];
    assert!(side_move["mate"].as_i64() < Some(0) && side_move["clock"] == 5340.0, "{side_move}");
}

#[test]
fn comments_between_games_stay_with_the_game_that_follows() {
    let numbered =
        |number| format!("; about {number}\n{}", game("A", &format!("1. e4 {{{number}}} *")));
    let pgn = (0..3000).map(numbered).collect::<String>() + "; the end\n";
    let out = export(&pgn, "").exits(0).out;
    let games: Vec<&str> = out.split_inclusive("*\n\n").collect();
    assert_eq!((games.len(), games[3000]), (3001, "; the end\n"));
    for (number, text) in games[..3000].iter().enumerate() {
        assert!(text.starts_with(&format!("; about {number}\n[Event")), "{text}");
    }
    assert_eq!(export(&out, "").out, out);
    assert_eq!(export(&pgn, "--games 2").out, games[1]);
    assert!(!export(&pgn, "--strip comments").exits(0).out.contains(';'));
}

#[test]
fn moves_keep_their_numbers() {
    let pgn = "[FEN \"4k3/8/8/8/8/8/4P3/4K3 b - -\"] 23... Kd7 24. e4 (24. e3) Kd6 *";
    assert_eq!(moves(pgn, ""), "23... Kd7 24. e4 (24. e3) 24... Kd6 *");
    export(&pgn.replace("(24. e3)", ""), "")
        .prints(0, &["4K3 b - - 0 23\"]", "23... Kd7 24. e4 Kd6 *"]);
    assert_eq!(moves(pgn, "--from-ply 2"), "24... Kd6 *");
    let rows = export(SCHOLAR, "--from-ply 5 --to csv --rows moves --columns ply,san").out;
    assert_eq!(rows.split_whitespace().collect::<Vec<_>>(), ["ply,san", "6,Nf6", "7,Qxf7#"]);
    assert_eq!(export(SCHOLAR, "--from-ply 5 --to json").records()[0]["moves"][0]["ply"], 6);
}

#[test]
fn a_removed_tag_is_in_no_comment_and_no_finding() {
    let pgn = ";[Mail \"secret0\"]\n[Event \"e\"]\n[Mail \"secret1\"]\n[Mail \"secret2\"]\n[Mail secret3]\n\
        ;[Mail \"secret4\"]\n[Date \"secret5\"]\n\n{kept [mail \"secret6\"]} 1. e4 *\n";
    for format in ["pgn", "json", "html", "csv --rows moves --columns san,comment"] {
        for edits in ["--strip-tag mail,Date", "--strip tags --set-tag Date=2024.03.09"] {
            let out = export(pgn, &format!("{edits} --mark-findings --to {format}")).out;
            assert!(out.contains("e4") && !out.contains("secret"), "{edits} {format}: {out}");
        }
    }
    assert_eq!(moves(pgn, "--strip-tag mail"), "{kept} 1. e4 *");
}

#[test]
fn engines_scores_and_times_are_stripped_like_others() {
    let pgn = "1. e4 {+0.31/18 0.52s} e5 {d=41, mt=57422, wv=0.15,} *";
    assert_eq!(moves(pgn, "--strip evals"), "1. e4 {0.52s} 1... e5 {mt=57422} *");
    assert_eq!(moves(pgn, "--strip evals,clocks"), "1. e4 e5 *");
}
