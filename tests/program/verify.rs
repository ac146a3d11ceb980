//! `verify` and `replay` as they are run: formats, exit statuses, packed files and limits.

use std::io::Write;

use crate::common::games::random_file;
use crate::common::{Sandbox, fixture};
use serde_json::json;

const GOOD: &str = "[Event \"x\"]\n\n1. d4 d5 *\n";

#[test]
fn the_exit_status_follows_the_worst_finding() {
    let (sandbox, sample, broken) = (Sandbox::new(), fixture("sample.pgn"), fixture("broken.pgn"));
    sandbox
        .run(&["verify", &sample])
        .prints(0, &["warning[missed-draw-claim]", "3 valid, 0 invalid"]);
    sandbox.run(&["verify", "--strict", "--quiet", &sample]).prints(1, &["missed-draw-claim"]);
    sandbox.run(&["verify", &broken]).prints(1, &["error[illegal-move]"]);
    sandbox.run(&["verify", "--ignore", "illegal-move", &broken]).prints(0, &["Findings: none"]);
    sandbox
        .run(&["verify", "missing.pgn", &broken])
        .prints(2, &["2 invalid"])
        .reports(2, &["cannot read missing.pgn"]);
    sandbox
        .write("empty/notes.txt", "")
        .run(&["verify", "empty"])
        .reports(2, &["holds no .pgn file"]);
    sandbox.run(&["verify", "--ignore", "illegal"]).reports(2, &["illegal-move"]);
}

#[test]
fn short_is_a_line_a_finding_and_human_stops_at_twenty() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", "1. e5 *\n".repeat(25));
    let short = sandbox.run(&["verify", "--format", "short", "--level", "error", "a.pgn"]);
    assert_eq!(short.out.lines().count(), 25);
    assert!(short.out.starts_with("a.pgn:1:4: error[illegal-move]: 1. e5 is illegal"), "{short:?}");
    let human = sandbox
        .run(&["verify", "a.pgn"])
        .prints(1, &["5 more illegal-move", "--show-all", "--> a.pgn:20:4"]);
    assert_eq!(human.out.matches("error[").count(), 20);
    assert_eq!(sandbox.run(&["verify", "--show-all", "a.pgn"]).out.matches("error[").count(), 25);
}

#[test]
fn a_missed_claim_says_who_when_how_and_where_before() {
    let games = Sandbox::new().verify(&[&fixture("sample.pgn")]).games();
    let claim = &games[2]["findings"][0];
    let fields = ["side", "rule", "ply", "move", "chances", "occurrences", "severity"]
        .map(|name| claim[name].clone());
    assert_eq!(json!(fields), json!(["black", "threefold", 13, "Bc5", 1, [6, 10], "warning"]));
}

#[test]
fn colour_is_used_only_when_wanted_and_input_cannot_steer_a_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", "[White \"\x1b[2J\"]\n1. e4 {\x1b]0;x\x07} \x1b[31m *");
    for args in
        [&["verify", "a.pgn"][..], &["verify", "--format", "short", "a.pgn"], &["replay", "a.pgn"]]
    {
        assert!(!sandbox.run(args).prints(1, &[r"\u001b"]).out.contains(['\x1b', '\x07']));
    }
    assert!(
        sandbox.run(&["verify", "--color", "always", &fixture("broken.pgn")]).out.contains("\x1b[")
    );
}

fn zip_of(members: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in members {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_folder_is_read_in_name_order_with_every_frame_and_member() {
    let sandbox = Sandbox::new();
    for packing in ["zst", "gz", "bz2"] {
        sandbox.feed(&["export", "-o", &format!("one.{packing}")], GOOD).exits(0);
        let name = format!("Mes parties/é {packing}.PGN.{}", packing.to_uppercase());
        sandbox.write(&name, sandbox.bytes(&format!("one.{packing}")).repeat(2));
    }
    let members = [
        ("a.pgn", GOOD),
        ("readme.txt", "hello"),
        ("__MACOSX/._a.pgn", "\x00\x05"),
        ("b.txt", "[White \"w\"] *"),
    ];
    sandbox.write("Mes parties/a.Zip", zip_of(&members)).write("Mes parties/answers.jsonl.gz", "");
    let games = sandbox.verify(&["Mes parties"]).exits(0).games();
    let places: Vec<String> = games
        .iter()
        .map(|game| format!("{} {}", &game["file"].as_str().unwrap()[12..], game["game"]))
        .collect();
    let expected = [
        "a.Zip/a.pgn 1",
        "a.Zip/b.txt 1",
        "é bz2.PGN.BZ2 1",
        "é bz2.PGN.BZ2 2",
        "é gz.PGN.GZ 1",
        "é gz.PGN.GZ 2",
        "é zst.PGN.ZST 1",
        "é zst.PGN.ZST 2",
    ];
    assert_eq!(places, expected);
}

#[test]
fn a_cut_off_download_keeps_the_games_before_the_cut() {
    let (sandbox, file) = (Sandbox::new(), random_file(1, 2500));
    sandbox.write("all.zip", zip_of(&[("a.pgn", &file)]));
    for packing in ["zst", "gz", "bz2", "zip"] {
        let name = format!("all.{packing}");
        if packing != "zip" {
            sandbox.feed(&["export", "-o", &name], &file).exits(0);
        }
        let packed = sandbox.bytes(&name);
        let summary = sandbox
            .write(&name, &packed[..packed.len() * 4 / 5])
            .verify(&[&name])
            .prints(1, &["cut off"])
            .summary();
        assert!(
            summary["valid"].as_u64() > Some(500)
                && summary["invalid"] == 0
                && summary["findings"]["truncated-input"] == 1,
            "{packing}: {summary}"
        );
    }
}

#[test]
fn a_file_that_is_not_pgn_says_what_it_may_be() {
    let sandbox = Sandbox::new();
    let wide: Vec<u8> = GOOD.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, guess) in [
        (&b"\x28\xB5\x2F\xFDxxxx"[..], "zstd"),
        (b"<!DOCTYPE html><p>404</p>", "web page"),
        (b"\x00\x00\x2c\x00\x2e\x01\x02\x03\x04\x05", "ChessBase"),
        (b"Dear club,\nsee you on Monday.", "holds no game"),
        (&wide, "--encoding utf-16le"),
    ] {
        sandbox.write("a.pgn", bytes).verify(&["a.pgn"]).prints(1, &["not-pgn", guess]);
    }
    assert_eq!(sandbox.verify(&["--encoding", "utf-16le", "a.pgn"]).summary()["valid"], 1);
    assert_eq!(sandbox.write("a.pgn", " \n").verify(&["a.pgn"]).exits(0).summary()["games"], 0);
}

#[test]
fn a_game_past_a_limit_is_refused_and_the_next_is_checked() {
    let sandbox = Sandbox::new();
    let nested = |depth| {
        format!("[Event \"x\"]\n1. e4 {}{} *\n", "(1. d4 ".repeat(depth), ")".repeat(depth))
    };
    let tags =
        |total| (0..total).map(|tag| format!("[T{tag} \"x\"]\n")).collect::<String>() + "*\n";
    let long = |bytes| format!("[Event \"x\"]\n1. e4 {{{}}} *\n", "a".repeat(bytes));
    for (within, past) in [
        (nested(1000), nested(1001)),
        (tags(10_000), tags(10_001)),
        (long((32 << 20) - 100), long(33 << 20)),
    ] {
        let statuses = |text: String| -> Vec<_> {
            sandbox
                .write("a.pgn", text + GOOD)
                .verify(&["a.pgn"])
                .games()
                .iter()
                .map(|game| game["status"].clone())
                .collect()
        };
        assert_eq!(statuses(within), ["valid", "valid"]);
        assert_eq!(statuses(past), ["invalid", "valid"]);
        sandbox.run(&["verify", "a.pgn"]).prints(1, &["error[limit-exceeded]"]);
        sandbox
            .run(&["export", "a.pgn", "--rejects", "bad.pgn"])
            .reports(1, &["1 written", "1 rejected"]);
        assert!(
            sandbox.read("a.pgn").starts_with(sandbox.read("bad.pgn").trim_end())
                && sandbox.read("bad.pgn").trim_end().ends_with('*')
        );
    }
}

#[test]
fn replay_shows_boards_findings_and_the_end() {
    let (sandbox, sample) = (Sandbox::new(), fixture("sample.pgn"));
    let whole = sandbox
        .run(&["replay", &sample, "--game", "3", "--ascii"])
        .prints(0, &["C50 Italian Game", "!k!", "1-0 after 19 half-moves, by checkmate"])
        .out;
    let at = |text| whole.find(text).unwrap();
    assert!(
        at("\n7. Bc4") < at("warning[missed-draw-claim]")
            && at("warning[missed-draw-claim]") < at("\n7... Nd4")
    );
    let one = sandbox
        .run(&["replay", &sample, "--ply", "1", "--flip", "--ascii"])
        .prints(0, &["4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1"])
        .reports(0, &["--game N"]);
    assert!(one.out.contains("2  P  P  P [.] P") && one.out.contains("h  g  f"), "{}", one.out);
    sandbox.run(&["replay", &sample, "--game", "4"]).reports(2, &["holds 3 games"]);
    sandbox
        .run(&["replay", &fixture("broken.pgn")])
        .prints(1, &["is pinned", "stops after 4 half-moves"]);
}

#[test]
fn a_denied_note_fails_the_run_and_says_so() {
    let (sandbox, cut_off) = (Sandbox::new(), "[Event \"Open\"]\n[Site \"?\"]\n");
    sandbox.feed(&["verify", "--strict"], cut_off).exits(0);
    let denied = ["verify", "--level", "error", "--deny", "missing-result,unsupported-variant"];
    sandbox.feed(&denied, cut_off).reports(1, &["Denied: missing-result (1)"]);
    sandbox.feed(&denied, GOOD).exits(0);
}

#[test]
fn an_annotation_for_github_cannot_be_broken_out_of() {
    let sandbox = Sandbox::new();
    sandbox.write("a,b%.pgn", "1. e4 e5 2. Ke3 Nc6 3. Kf3 *");
    let flags = ["verify", "--format", "github", "--level", "error", "a,b%.pgn"];
    let start = "::error file=a%2Cb%25.pgn,line=1,col=13,title=illegal-move::2. Ke3 is illegal";
    sandbox.run(&flags).prints(1, &[start, "did you mean"]);
    let plain = sandbox.run(&[&flags[..], &["--no-suggestions"]].concat()).prints(1, &[start]);
    assert!(!plain.out.contains("did you mean"));
}

#[test]
fn a_game_has_a_bounded_number_of_findings_and_keeps_its_gravest() {
    let game = format!("1. e4 {} e5 2. Ke3 *", "(a1)".repeat(10_100));
    let run = Sandbox::new().feed(&["verify", "--format", "json"], game);
    assert!((10_000..10_010).contains(&run.out.matches(r#""code":"#).count()));
    run.prints(1, &["Ke3 is illegal", r#""illegal-move":10"#]);
}

#[test]
fn a_code_that_the_run_does_not_look_for_cannot_be_denied() {
    let deny =
        |flags: &[&str]| Sandbox::new().feed(&[&["verify", "--deny"], flags].concat(), "1. e4 *");
    deny(&["clock-jump"]).reports(2, &["clock-jump is denied, but is found only with --clocks"]);
    deny(&["clock-jump", "--clocks"]).exits(0);
    deny(&["paired-twice"]).reports(2, &["only by `plycheck event`"]);
}
