//! Lines that are read, checked and written again.

use std::io::Read;

use super::{EpdReader, looks_like_epd, push_line};
use crate::game::Game;
use crate::reader::{Entry, Reader, Record};

const KINGS: &str = "6k1/5ppp/8/8/8/8/8/R3K2R w Q -";

fn records(epd: &[u8]) -> Vec<Record> {
    let game = |entry| match entry {
        Entry::Game(record) => *record,
        Entry::Finding(finding) => panic!("{finding:?}"),
    };
    Reader::new(EpdReader::new(epd)).map(Result::unwrap).map(game).collect()
}

fn line_of(game: &Game) -> String {
    let mut line = String::new();
    push_line(game.position(Game::START), game.tags(), &mut line);
    line
}

fn again(operations: &str) -> String {
    let [record] = &records(format!("{KINGS} {operations}").as_bytes())[..] else { panic!() };
    line_of(&record.game())[KINGS.len()..].trim().to_owned()
}

fn findings(line: &str) -> Vec<String> {
    let found = &records(line.as_bytes())[0];
    found.report().findings.iter().map(|it| format!("{}: {}", it.code, it.message)).collect()
}

#[test]
fn operations_come_back_as_they_were() {
    for operations in [
        r#"bm Ra8#; id "back rank; 1";"#,
        r#"c0 "a \"b\" \\ ] [Event \"c\"] {"; c1 ""; c2 "?"; noop; xy "a" 2;"#,
        "D1 20; D2 400;",
        "acd 12; ce -30; hmvc 0; fmvn 1;",
        r#"c0 "é"; c0 "again";"#,
        r#"bm Ra8#; c0 "never closed"#,
    ] {
        assert_eq!(again(operations), operations);
    }
    assert_eq!(again("3 40 ;D1 20 ;id x"), r#"D1 20; id "x"; hmvc 3; fmvn 40;"#);
}

#[test]
fn a_tag_cannot_add_an_operation() {
    let mut game = Game::default();
    game.set_tag("EPD_id", r#"a"; bm e4; c0 "\"#);
    game.set_tag("EPD_ce", "1; bm d4");
    let read = records(line_of(&game).as_bytes())[0].game();
    assert_eq!((read.tag("EPD_bm"), read.tag("EPD")), (None, None));
}

#[test]
fn moves_and_positions_are_checked() {
    let found = |operations| findings(&format!("{KINGS} {operations}"));
    assert_eq!(found("bm Ra8#!, O-O-O; am e1e2; pv 1. Ra7 Kf8 2.Ra8+;"), [""; 0]);
    assert!(found("bm O-O;")[0].starts_with("illegal-move: in `bm`, 1. O-O is illegal"));
    assert!(found("pv Ra7 Ra8 Kf8;")[0].starts_with("illegal-move: in `pv`, 1... Ra8 is illegal"));
    assert_eq!(found("bm Ra8# id 1;").len(), 2);
    assert_eq!(found("bm Ra2; am Ra2;"), ["bad-tag: Ra2 is both a best move and one to avoid"]);
    assert!(found("bm Ra2; 17")[0].starts_with("syntax: `17` is no operation"));
    assert!(findings("4k3/8/8/8/8/8/4K3/R6R w - - am Rd1;")[0].starts_with("ambiguous-move"));
    for line in ["?", "-", "Puzzles", "8/8/8/8/8/8/8/8 w - -", &format!("{KINGS} hmvc x;")] {
        assert!(findings(line)[0].starts_with("invalid-fen"), "{line}");
    }
}

#[test]
fn the_forms_of_published_suites_are_read() {
    assert_eq!(again("- bm Ra8#;"), "bm Ra8#;");
    assert_eq!(findings(r#"4k3/8/8/3pP3/8/8/8/4K3 w - d6 bm exd6 e.p.; pv "e6 Ke7";"#), [""; 0]);
}

#[test]
fn a_line_has_the_rules_that_its_fen_shows() {
    for (line, expected) in [
        ("k7/8/8/8/8/8/8/K7[N] w - - bm N@c7;", r#"[N] w - - variant "crazyhouse"; bm N@c7;"#),
        ("k7/8/8/8/8/8/8/K7 w - - 0 1 +2+0 noop;", r#" w - - 1+3 variant "3check"; noop;"#),
        ("k7/8/8/8/8/8/8/K7 w - - 0 1;variant atomic;noop", r#" w - - variant "atomic"; noop;"#),
        ("k7/8/8/8/8/8/8/1K5R w K - bm O-O;", "1K5R w K - bm O-O;"),
    ] {
        let written = line_of(&records(line.as_bytes())[0].game());
        assert!(written.ends_with(expected), "{written}");
        assert_eq!((findings(line), findings(&written)), (vec![], vec![]), "{line}");
    }
}

#[test]
fn lines_keep_their_numbers_however_the_file_is_saved() {
    let plain = format!("# Mates\n\n{KINGS} bm Ra8#;\n{KINGS} id \"é\";\n");
    let utf16 = "\u{FEFF}".encode_utf16().chain(plain.encode_utf16()).flat_map(u16::to_le_bytes);
    let seen = |bytes: &[u8]| -> Vec<_> {
        records(bytes).iter().map(|it| (it.line(), line_of(&it.game()))).collect()
    };
    assert_eq!(seen(plain.as_bytes())[1], (4, format!("{KINGS} id \"é\";")));
    for saved in [
        plain.replace('\n', "\r\n").into_bytes(),
        plain.replace('\n', "\r").into_bytes(),
        format!("\u{FEFF}{}\x1A", plain.replace(" w ", "\u{A0}w\t")).into_bytes(),
        plain.replace("bm ", "bm\u{A0}").replace("id ", "id\0 ").into_bytes(),
        utf16.collect(),
    ] {
        assert_eq!(seen(&saved), seen(plain.as_bytes()));
    }
    assert!(looks_like_epd(plain.as_bytes()));
    assert!(!looks_like_epd(format!("{KINGS}\n[Event \"?\"]").as_bytes()));
}

#[test]
fn any_line_is_one_game_and_is_written_the_same_twice() {
    let mut random = fastrand::Rng::with_seed(1);
    let pieces = [
        "bm", "id", "c0", "x", "Ra8", " ", " ", ";", ";", "\"", "\\", "[", "]", "{", "*", "é", "7",
    ];
    for _ in 0..2000 {
        let operations: String = (0..12).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let line = format!("{KINGS} noop; {operations}\n");
        let mut pgn = String::new();
        EpdReader::new(line.as_bytes()).read_to_string(&mut pgn).unwrap();
        assert_eq!(
            (pgn.lines().count(), records(line.repeat(2).as_bytes()).len()),
            (1, 2),
            "{line}"
        );
        let once = again(&format!("noop; {operations}"));
        assert_eq!(again(&once), once, "{line}");
    }
}
