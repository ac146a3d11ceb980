//! The database as a file: its formats, its use as a path, and its copies.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::common::{BINARY, Sandbox, fixture};

/// A sandbox whose `a.db` is the sample of a format.
fn with_format(version: u32) -> Sandbox {
    let packed = std::fs::read(fixture(&format!("formats/openings-{version}.db.zst"))).unwrap();
    let sandbox = Sandbox::new();
    sandbox.write("a.db", zstd::decode_all(&packed[..]).unwrap());
    sandbox
}

fn explore(sandbox: &Sandbox, flags: &[&str]) -> Value {
    let words = [&["explore", "--db", "a.db", "--format", "json"], flags].concat();
    sandbox.run(&words).exits(0).summary()
}

/// Each sample holds the three games of `sample.pgn` fourteen times each.
fn opens_whole(sandbox: &Sandbox) {
    let answer = explore(sandbox, &["--moves", "e4 e5"]);
    let row = |at: usize| json!([answer["moves"][at]["san"], answer["moves"][at]["white"]]);
    assert_eq!(json!([answer["games"], row(0), row(1)]), json!([42, ["Nf3", 28], ["f4", 14]]));
    assert_eq!(explore(sandbox, &["--moves", "e4 e5 f4", "--player", "anderssen"])["games"], 14);
    assert_eq!(explore(sandbox, &["--where", "year < 1900"])["games"], 28);
    let ends = sandbox.run(&["export", "a.db", "--to", "fen", "--player", "anderssen"]).exits(0);
    let past_the_index = ends.out.lines().next().unwrap();
    assert_eq!(explore(sandbox, &["--fen", past_the_index])["games"], 14);
    let sample = sandbox.run(&["export", &fixture("sample.pgn")]).out;
    assert!(sandbox.run(&["export", "a.db", "--limit", "3"]).exits(0).out == sample);
}

#[test]
fn format_1_is_read_untouched_and_migrated_whole() {
    let sandbox = with_format(1);
    let before = sandbox.bytes("a.db");
    opens_whole(&sandbox);
    sandbox
        .feed(&["repl", "--db", "a.db"], "e4 e5 Nf3 d6\ntop 1\nlast\n")
        .prints(0, &["Morphy, Paul", "17. Rd8#"]);
    let games = sandbox.run(&["export", "a.db"]).out;
    assert!(sandbox.bytes("a.db") == before);

    sandbox.run(&["index", &fixture("sample.pgn"), "--db", "a.db"]).prints(
        0,
        &["Migrated a.db from format 1", "its 42 games", "3 already there", "seem to be copies"],
    );
    opens_whole(&sandbox);
    assert_eq!(sandbox.run(&["export", "a.db"]).out, games);
}

#[test]
fn format_2_is_read_untouched_and_migrated_whole() {
    let sandbox = with_format(2);
    let before = sandbox.bytes("a.db");
    let broken = sandbox.run(&["export", &fixture("broken.pgn")]).out;
    let has_all = || {
        opens_whole(&sandbox);
        assert!(sandbox.run(&["export", "a.db", "--game", "43.."]).exits(1).out == broken);
    };
    has_all();
    assert!(sandbox.bytes("a.db") == before);
    sandbox
        .run(&["index", &fixture("sample.pgn"), "--db", "a.db"])
        .prints(0, &["Migrated a.db from format 2", "its 44 games", "3 already there"]);
    has_all();
}

/// Its last game is in Windows-1250, which was taken for Windows-1252.
#[test]
fn format_3_opens_whole_and_a_wrong_guess_can_be_put_right() {
    let sandbox = with_format(3);
    opens_whole(&sandbox);
    sandbox.run(&["export", "a.db", "--game", "45"]).prints(0, &["Kovaè", "1. d4 1/2-0"]);
    let right = ["--encoding", "windows-1250", "--player", "Kovac"];
    let run = |words: &[&str]| sandbox.run(&[words, &right].concat());
    run(&["export", "a.db"]).prints(0, &["Kovač"]);
    assert_eq!(run(&["stats", "a.db", "--format", "json"]).summary()["games"], 1);
    assert_eq!(explore(&sandbox, &right)["top_games"][0]["white"], "Kovač, Ján");
    run(&["index", "a.db", "--db", "b.db"]).exits(0);
    sandbox.run(&["export", "b.db"]).prints(0, &["Kovač"]);
}

#[test]
fn an_empty_file_is_no_database() {
    let sandbox = Sandbox::new();
    sandbox.write("a.db", "");
    for words in [&["verify"][..], &["export"], &["stats"], &["explore"], &["games", "--db"]] {
        sandbox.run(&[words, &["a.db"]].concat()).reports(2, &["a.db", "it is empty"]);
    }
}

#[test]
fn a_database_is_a_path_among_others() {
    let (sandbox, sample, broken) = (Sandbox::new(), fixture("sample.pgn"), fixture("broken.pgn"));
    sandbox.run(&["index", &broken, &sample, "--db", "a.db"]).prints(1, &["3 games", "2 invalid"]);
    for words in [
        &["export"][..],
        &["export", "--to", "json", "--where", "plies > 20", "--limit", "3"],
        &["export", "--to", "uci", "--games", "2,5..6"],
        &["export", "--sample", "0.5"],
        &["stats", "--by", "status", "--format", "json"],
        &["verify", "--quiet", "--format", "json", "--where", "not has(Round)"],
    ] {
        let of_pgn = sandbox.run(&[words, &[&sample, &broken, &sample]].concat());
        let mixed = sandbox.run(&[words, &[&sample, "a.db"]].concat());
        let expected = of_pgn.out.replace("\"files\":3", "\"files\":2");
        assert_eq!((mixed.status, mixed.out), (of_pgn.status, expected), "{words:?}");
    }
    let shard = |which| sandbox.run(&["export", "a.db", "--shard", which]).out;
    assert_eq!(shard("1/2") + &shard("2/2"), sandbox.run(&["export", "a.db"]).out);
    sandbox.run(&["stats", "a.db", "--where", "Whit = \"A\""]).reports(0, &["Whit"]);
}

#[test]
fn only_index_writes_to_a_database() {
    let (sandbox, sample) = (with_format(2), fixture("sample.pgn"));
    let before = sandbox.bytes("a.db");
    for words in [&["export"][..], &["export", "--append"], &["fix"]] {
        sandbox.run(&[words, &[&sample, "-o", "a.db"]].concat()).reports(2, &["it is a database"]);
    }
    assert!(sandbox.bytes("a.db") == before);
    for sandbox in [sandbox, with_format(3)] {
        let before = sandbox.bytes("a.db");
        sandbox.run(&["index", "a.db", "--db", "a.db"]).reports(2, &["also an input"]);
        assert!(sandbox.bytes("a.db") == before);
    }
}

#[test]
fn damage_costs_only_its_block() {
    let sandbox = Sandbox::new();
    let games = (1..=300).map(|round| format!("[Round \"{round}\"] 1. e4 *\n\n"));
    sandbox.write("a.pgn", games.collect::<String>()).run(&["index", "a.pgn", "--db", "a.db"]);
    let mut bytes = sandbox.bytes("a.db");
    // In the facts of the first block, which every question reads.
    bytes[50] ^= 4;
    sandbox.write("a.db", bytes);
    sandbox.run(&["export", "a.db", "--game", "300"]).prints(2, &["[Round \"300\"]"]);
    sandbox
        .run(&["index", "a.db", "--db", "new.db"])
        .prints(2, &["Indexed 44 games"])
        .reports(2, &["damaged in games 1 to 256"]);
}

#[test]
fn dedupe_keeps_the_fullest_copy_even_if_it_comes_later() {
    let sandbox = Sandbox::new();
    let tags = "[Event \"Open\"][Date \"2020.01.02\"][White \"White, A.\"][Black \"Black, B.\"]";
    sandbox.write("short.pgn", format!("{tags} e4 e5 1-0\n\n[White \"Other\"] d4 *"));
    sandbox.write("full.pgn", format!("{tags} e4 e5 Nf3 Nc6 1-0\n\n{tags} e4 e5 Nf3 1-0"));
    sandbox.run(&["index", "short.pgn", "--db", "a.db"]).exits(0);
    sandbox
        .run(&["index", "full.pgn", "--db", "a.db", "--dedupe"])
        .prints(0, &["Indexed 1 game", "left out 1 with a fuller copy", "Removed 1 earlier game"]);
    assert_eq!(
        sandbox.run(&["export", "a.db"]).out,
        sandbox.run(&["export", "--dedupe", "short.pgn", "full.pgn"]).out
    );
}

#[test]
fn runs_take_turns_and_one_that_is_killed_changes_nothing() {
    let sandbox = with_format(3);
    let before = sandbox.bytes("a.db");
    let start = || {
        let mut command = sandbox.command(BINARY);
        command.args(["index", "-", "--db", "a.db"]).stdin(Stdio::piped()).stdout(Stdio::null());
        command.spawn().unwrap()
    };
    let mut killed = start();
    // Until some of the games are in the file.
    let mut random = fastrand::Rng::with_seed(1);
    let mut games = String::new();
    while sandbox.bytes("a.db").len() == before.len() {
        games.clear();
        for _ in 0..100 {
            let comment: String = (0..10_000).map(|_| random.alphanumeric()).collect();
            games += &format!("[Event \"E\"]\n\n1. d4 {{{comment}}} *\n\n");
        }
        killed.stdin.as_mut().unwrap().write_all(games.as_bytes()).unwrap();
    }
    assert_eq!(explore(&sandbox, &[])["games"], 43);
    killed.kill().unwrap();
    killed.wait().unwrap();
    assert!(sandbox.bytes("a.db").starts_with(&before));
    sandbox.run(&["verify", "--quiet", "a.db"]).exits(1);

    let mut runs = [start(), start()];
    for (run, game) in runs.iter_mut().zip(["1. c4 *", "1. f4 *"]) {
        run.stdin.take().unwrap().write_all(game.as_bytes()).unwrap();
    }
    assert!(runs.iter_mut().all(|run| run.wait().unwrap().success()));
    assert_eq!(explore(&sandbox, &[])["games"], 45);
    assert!(sandbox.bytes("a.db").len() < 2 * before.len());
}

/// A limit on the size of files stands in for the disk.
#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_database_as_it_was() {
    let sandbox = with_format(3);
    let before = sandbox.bytes("a.db");
    let games = (1..=1000).map(|round| format!("[Round \"{round}\"] 1. e4 *\n\n"));
    sandbox.write("a.pgn", games.collect::<String>());
    for sectors in [0, 1, 5, 15].map(|more| before.len() / 512 + more) {
        let script =
            format!("trap '' XFSZ; ulimit -f {sectors}; exec \"$0\" index a.pgn --db a.db");
        let run = sandbox.command("sh").args(["-c", &script, BINARY]).output().unwrap();
        let message = String::from_utf8_lossy(&run.stderr);
        assert!(run.status.code() == Some(2) && message.contains("cannot write a.db"), "{message}");
        assert!(sandbox.bytes("a.db") == before);
    }
}

#[test]
fn a_foreign_newer_or_damaged_file_is_refused_and_left_alone() {
    let (sandbox, sample) = (with_format(2), fixture("sample.pgn"));
    let whole = sandbox.bytes("a.db");
    let newer =
        [&whole[..16], &4_u32.to_le_bytes(), &(!4_u32).to_le_bytes(), &whole[24..]].concat();
    let mut flipped = whole.clone();
    flipped[100] ^= 1;
    let mut other = with_format(1).bytes("a.db");
    other[68] = 0;
    for (bytes, cause) in [
        (newer, "format 4, from a newer plycheck"),
        (flipped, "damaged in games 1 to 44"),
        (whole[..whole.len() - 1].to_vec(), "cut off"),
        (other, "not a database made by"),
    ] {
        sandbox.write("b.db", &bytes);
        sandbox.run(&["index", &sample, "--db", "b.db"]).reports(2, &[cause]);
        sandbox.run(&["explore", "--db", "b.db"]).reports(2, &[cause]);
        sandbox.run(&["stats", "b.db"]).reports(2, &[cause]);
        assert!(sandbox.bytes("b.db") == bytes);
    }
    sandbox.write("games.pgn", "1. e4 *").run(&["index", &sample, "--db", "games.pgn"]).exits(2);
    assert_eq!(sandbox.read("games.pgn"), "1. e4 *");
}

#[test]
fn a_copy_with_only_a_glyph_more_is_stored() {
    let sandbox = Sandbox::new();
    sandbox.write("in.pgn", "1. e4 *\n1. e4 +- *\n1. e4 +/- *\n");
    sandbox.run(&["index", "in.pgn", "--db", "a.db"]).prints(0, &["holds 3 games"]);
}
