//! Output depends neither on the number of threads nor on the size of a chunk.

use std::path::Path;

use crate::common::Sandbox;

/// Games and what stands between them, chosen to make the start of a game hard to find.
const PARTS: &[&str] = &[
    "[Event \"Plain\"]\n[Site \"?\"]\n[Result \"0-1\"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n",
    "[Event \"Illegal\"]\n\n1. d4 e6 2. Nc3 Bb4 3. Ne4 Nf6 *\n\n",
    "[Event \"Claim\"]\n\n1.Nf3 Nf6 2.Ng1 Ng8 3.Nf3 Nf6 4.Ng1 Ng8 5.e4 e5 6.Nf3 Nc6\n7.Bb5 a6 1-0\n\n",
    "[Event \"Clocks\"]\n\n1. e4 { [%clk 0:01:00] } 1... c5?! { [%eval 0.3] [%clk 0:00:59] and more } \
     2. Nf3 {}\n2... d6 {a}{b} 4. d4 $1 (3. Bb5+ Bd7 {two\nlines}) 3... cxd4 1/2-1/2 {agreed}\n\n",
    "[White \"No event\"]\n[Black \"Müller\"]\n\n1. e4 e5 2. Nf3 *\n\n",
    "[Site \"Event comes late\"]\n[Event \"Late\"]\n\n1. c4 *\n",
    "1. e4 c5 2. Nf3 d6 1-0\n\n",
    "e4 e5 Nf3 Nc6 *\n",
    "[Event \"Tags only\"]\n[Site \"?\"]\n\n",
    "[White \"Tags only, no event\"]\n",
    "[Event \"No marker\"]\n\n1. d4 d5\n\n",
    "[Event \"Unclosed comment\"]\n\n1. e4 { never closed 1... e5 *\n\n",
    "[Event \"Unclosed variation\"]\n\n1. e4 (1. d4 d5\n\n",
    "[Event \"Tag in a comment\"]\n\n1. e4 {see\n[White \"x\"]\n\n1. d4 *} e5 *\n\n",
    "[Event \"One line\"] [Result \"*\"] 1. e4 * ",
    "  [Event \"Indented\"]\n  [Round \"1\"]\n  1. e4 0-0 *\n",
    "Chapter two\n===========\n\n",
    "{A note between games}\n\n",
    "; a remark\n% an escape\n",
];

fn output(path: &Path, format: &str, threads: usize, chunk_bytes: usize) -> String {
    let [threads, chunk_bytes] = [threads, chunk_bytes].map(|number| number.to_string());
    let mut args = vec!["verify", path.to_str().unwrap(), "--format", format];
    args.extend(["--threads", &threads, "--chunk-bytes", &chunk_bytes]);
    args.extend((format == "json").then_some("--all-games"));
    let run = Sandbox::new().run(&args);
    assert!(run.status <= 1, "{run:?}");
    let has_games = match format {
        "json" => run.summary()["games"] == run.games().len() && !run.games().is_empty(),
        "human" => run.out.contains("Checked ") && !run.out.contains("Checked 0 games"),
        _ => run.err.starts_with("Checked ") && run.out.contains("[illegal-move]"),
    };
    assert!(has_games, "the games were not checked: {run:?}");
    format!("{}{} {}", run.out, run.err, run.status)
}

fn assert_same_however_cut(path: &Path, formats: &[&str]) {
    for &format in formats {
        let whole = output(path, format, 1, 1 << 24);
        for (threads, chunk_bytes) in [(1, 1), (2, 97), (3, 1000), (8, 2500), (2, 9000)] {
            let cut = output(path, format, threads, chunk_bytes);
            let difference = whole.lines().zip(cut.lines()).find(|(whole, cut)| whole != cut);
            assert_eq!(difference, None, "{threads} threads, chunks of {chunk_bytes} bytes");
            assert_eq!(whole.len(), cut.len());
        }
    }
}

fn mixture(seed: u64, parts: usize) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..parts).filter_map(|_| random.choice(PARTS).copied()).collect()
}

fn assert_text_same_however_cut(text: &str, formats: &[&str]) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    assert_same_however_cut(file.path(), formats);
}

#[test]
fn a_run_of_each_awkward_part() {
    for part in PARTS {
        let text = PARTS[0].to_owned() + &part.repeat(6000 / part.len()) + PARTS[0];
        assert_text_same_however_cut(&text, &["json"]);
    }
}

#[test]
fn mixtures_with_every_line_end() {
    for (seed, line_end) in (0..6).zip(["\n", "\r\n", "\r"].into_iter().cycle()) {
        let text = mixture(seed, 300).replace('\n', line_end);
        assert_text_same_however_cut(&text, &["json", "human", "short"]);
    }
}

#[test]
fn a_folder_of_small_and_large_files() {
    let folder = tempfile::tempdir().unwrap();
    for seed in 0..40 {
        let text = mixture(seed, if seed % 10 == 3 { 200 } else { seed as usize % 4 });
        std::fs::write(folder.path().join(format!("{seed:02}.pgn")), text).unwrap();
    }
    assert_same_however_cut(folder.path(), &["json", "human"]);
}

#[test]
fn tables_and_json_are_the_same_bytes() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", mixture(1, 300));
    for (name, rows) in [("a.parquet", &["--rows", "moves"][..]), ("a.csv", &[]), ("a.json", &[])] {
        let [whole, cut] = [["1", "16777216"], ["3", "97"]].map(|[threads, bytes]| {
            let args =
                ["export", "a.pgn", "-o", name, "--threads", threads, "--chunk-bytes", bytes];
            sandbox.run(&[&args, rows].concat()).reports(1, &[" written"]);
            let bytes = sandbox.bytes(name);
            std::fs::remove_file(sandbox.path(name)).unwrap();
            bytes
        });
        assert!(whole.len() > 2000 && whole == cut, "{name}");
    }
}
