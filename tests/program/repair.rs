//! `fix`: what it changes, what it keeps byte for byte, and what it says.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::common::Sandbox;

/// Morphy against the Duke of Brunswick and Count Isouard, Paris 1858.
const OPERA: &str = "1. e4 e5 2. Nf3 d6 3. d4 Bg4 4. dxe5 Bxf3 5. Qxf3 dxe5 6. Bc4 Nf6 7. Qb3 Qe7 \
    8. Nc3 c6 9. Bg5 b5 10. Nxb5 cxb5 11. Bxb5+ Nbd7 12. O-O-O Rd8 13. Rxd7 Rxd7 14. Rd1 Qe6 \
    15. Bxd7+ Nxd7 16. Qb8+ Nxb8 17. Rd8# 1-0";
const SLIPS: &str = include_str!("../../fixtures/repair/slips.pgn");

struct Run {
    status: i32,
    said: String,
    /// OUT, which held `old` before the run.
    written: Vec<u8>,
}

fn fix_with(input: &[u8], flags: &[&str], answers: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("in.pgn"), input).unwrap();
    std::fs::write(folder.path().join("out.pgn"), "old").unwrap();
    let mut child = Command::new(env!("CARGO_BIN_EXE_plycheck"))
        .args(["fix", "in.pgn", "-o", "out.pgn"])
        .args(flags)
        .current_dir(&folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(answers.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    Run {
        status: output.status.code().unwrap(),
        said: String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        written: std::fs::read(folder.path().join("out.pgn")).unwrap(),
    }
}

fn fixed(input: &str, flags: &[&str]) -> String {
    String::from_utf8(fix_with(input.as_bytes(), flags, "").written).unwrap()
}

#[test]
fn every_game_is_counted_and_the_others_keep_their_bytes() {
    let between = b"\xEF\xBB\xBFRound 1, Z\xFCrich\r\n\r\n";
    let variant = b"\n[Variant \"Bughouse\"]\n\n1. e5 *\r\n\x1A";
    let run = fix_with(&[&between[..], SLIPS.as_bytes(), variant].concat(), &[], "");
    let mended = SLIPS
        .replacen("Bb4", "Bc4 {plycheck: was Bb4}", 1)
        .replace(" c5 ", " c6 {plycheck: was c5} ")
        .replace("d4 4.", "d4 Bg4 {plycheck: was missing} 4.")
        .replace("ed5", "exd5")
        .replace("Qe5", "Qe5+");
    assert_eq!(run.written, [&between[..], mended.as_bytes(), variant].concat());
    let count = "7 games: 3 repaired, 1 tidied, 1 still broken, 1 needed nothing, 1 of another";
    assert!(run.said.contains(count), "{}", run.said);
    assert!(run.said.contains("in.pgn:6: game 1: 6. Bb4 is now Bc4\n"), "{}", run.said);
    assert_eq!(run.status, 1);
}

#[test]
fn a_game_that_stays_broken_is_not_touched_at_all() {
    let broken = OPERA.replace("Bc4", "Bb4").replace("Bxb5+", "Bxb5").replace("e5 2.", "e5 ) 2.");
    assert_eq!(fixed(&broken, &[]), broken);
}

#[test]
fn notation_numbers_and_marks_are_mended() {
    let sloppy = "1. e2-e4, e5 3. nf3+ Nbc6 ± 3. Bc4 (=) Bc5 (3... Nf6 1-0) 4. 0-0 ½-½";
    let strict = "1. e4 e5 2. Nf3 Nc6 $16 3. Bc4 {(=)} Bc5 (3... Nf6 {1-0}) 4. O-O 1/2-1/2";
    assert_eq!(fixed(sloppy, &[]), strict);
    let forfeit = "[Result \"1-0\"]\n\n+/-";
    assert_eq!(fixed(forfeit, &["--results"]), forfeit);
}

#[test]
fn a_result_changes_only_on_request() {
    let wrong = "[Result \"1-0\"]\n\n1. f3 e5 2. g4 Qh4# 1-0";
    assert_eq!(fixed(wrong, &[]), wrong);
    let right = "[Result \"0-1\"]\n\n1. f3 e5 2. g4 Qh4# {plycheck: the result was 1-0} 0-1";
    assert_eq!(fixed(wrong, &["--results"]), right);
    let undecided = "[Result \"1-0\"]\n\n1. f3 e5 0-1";
    assert_eq!(fixed(undecided, &["--results"]), undecided);
}

#[test]
fn local_piece_letters_stay_local() {
    let german = "1. e4 e5 2. Sf4 Sc6 3. Sxe5 Sxe5 4. Lb5 c6 5. La4 Sf6 *";
    let mended = german.replace("Sf4", "Sf3 {plycheck: was Sf4}");
    assert_eq!(fixed(german, &["--language", "de"]), mended);
    assert_eq!(fixed(german, &[]), german);
    let russian = |text: &str| text.replace('S', "К").replace('L', "С");
    assert_eq!(fixed(&russian(german), &["--language", "ru"]), russian(&mended));
}

#[test]
fn utf_16_is_written_back_as_it_came() {
    let game = format!("[White \"Müller 𝄞\"]\r\n\r\n{OPERA}\r\n");
    for (order, mark, flags) in [
        (u16::to_le_bytes as fn(u16) -> [u8; 2], "\u{FEFF}", &[][..]),
        (u16::to_be_bytes, "\u{FEFF}", &["--encoding", "utf-16be"]),
        (u16::to_le_bytes, "", &["--encoding", "utf-16le"]),
    ] {
        let wide = |bishop| -> Vec<u8> {
            format!("{mark}{}", game.replace("Bc4", bishop))
                .encode_utf16()
                .flat_map(order)
                .collect()
        };
        assert_eq!(fix_with(&wide("Bb4"), flags, "").written, wide("Bc4 {plycheck: was Bb4}"));
    }
}

#[test]
fn nothing_is_written_on_a_dry_run_or_from_unreadable_input() {
    let dry = fix_with(OPERA.replace("Bc4", "Bb4").as_bytes(), &["--dry-run"], "");
    assert_eq!((dry.status, &dry.written[..]), (0, &b"old"[..]));
    assert!(dry.said.contains("6. Bb4 is now Bc4"), "{}", dry.said);
    let binary = fix_with(b"\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0", &[], "");
    assert_eq!((binary.status, &binary.written[..]), (2, &b"old"[..]));
}

#[test]
fn the_user_chooses_between_repairs() {
    let game = "1. d4 d5 2. Nf3 Nf6 3. Nd2 e6 *\n";
    let run = fix_with(game.repeat(3).as_bytes(), &["--interactive"], "9\n2\ns\n");
    assert!(run.said.contains("2) did you mean 3. Nfd2?"), "{}", run.said);
    let chosen = game.replace("Nd2", "Nfd2 {plycheck: was Nd2}");
    assert_eq!(String::from_utf8(run.written).unwrap(), chosen + &game.repeat(2));
    assert!(run.said.contains("1 repaired, 0 tidied, 2 still broken"), "{}", run.said);
}

#[test]
fn control_characters_reach_neither_the_terminal_nor_a_comment() {
    let run = fix_with(OPERA.replace("Nf6", "Nf\u{1b}").as_bytes(), &[], "");
    assert_eq!(run.written, OPERA.replace("Nf6", "Nf6 {plycheck: was Nf%1B}").as_bytes());
    assert!(run.said.contains(r"6... Nf\u001b is now Nf6"), "{}", run.said);
}

#[test]
fn a_gap_in_the_numbers_is_named_and_never_numbered_away() {
    let lost = OPERA.replace("7. Qb3 Qe7 8. Nc3 c6 9. Bg5 b5 ", "");
    let run = fix_with(lost.as_bytes(), &["--close-gaps"], "");
    assert_eq!((run.status, &run.written[..]), (1, lost.as_bytes()));
    assert!(
        run.said.contains("skip from 6 to 10, so 6 half-moves seem to be missing"),
        "{}",
        run.said
    );

    let replays = "1. e4 e5 4. Nf3 Nc6 5. Bb5 *";
    let run = fix_with(replays.as_bytes(), &[], "");
    assert_eq!((run.status, &run.written[..]), (0, replays.as_bytes()));
    assert!(run.said.contains("not renumbered: the numbers skip from 1 to 4"), "{}", run.said);
    assert_eq!(fixed(replays, &["--close-gaps"]), "1. e4 e5 2. Nf3 Nc6 3. Bb5 *");
}

#[test]
fn a_check_of_many_paths_fails_if_any_game_would_change() {
    let sandbox = Sandbox::new();
    sandbox.write("club/a.pgn", OPERA).write("club/b.pgn", OPERA).write("c.pgn", OPERA);
    let check = || sandbox.run(&["fix", "--check", "club", "c.pgn"]);
    check().prints(0, &["3 games in 3 files", "Nothing would change"]);
    let sloppy = OPERA.replace("Bxb5+", "Bxb5");
    sandbox.write("club/b.pgn", &sloppy);
    check().prints(1, &["b.pgn:1: game 1: 11. Bxb5 is now written Bxb5+", "would change 1 game"]);
    assert_eq!(sandbox.read("club/b.pgn"), sloppy);
    sandbox.run(&["fix", "--dry-run", "club", "c.pgn"]).prints(0, &["1 tidied"]);
    sandbox
        .run(&["fix", "--check", "c.pgn", "absent.pgn"])
        .prints(2, &["1 game"])
        .reports(2, &["absent.pgn"]);
    sandbox.run(&["fix", "club", "-o", "out.pgn"]).reports(2, &["one file at a time"]);
    assert!(!sandbox.path("out.pgn").exists());
}

#[test]
fn a_mate_without_a_result_gets_one_on_request() {
    let sandbox = Sandbox::new();
    sandbox.write("in.pgn", "[Result \"*\"]\n\n1. f3 e5 2. g4 Qh4# *\n");
    sandbox.run(&["fix", "in.pgn", "--results", "-o", "out.pgn"]).exits(0);
    assert!(sandbox.read("out.pgn").contains("[Result \"0-1\"]"));
}
