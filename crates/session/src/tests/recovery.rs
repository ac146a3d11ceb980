//! Games that outlast their session.

use super::*;

const FORMAT_1: &str = include_str!("../../../../fixtures/formats/recovery-1.pgn");
const FORMAT_2: &str = include_str!("../../../../fixtures/formats/recovery-2.pgn");

/// Drops the session as a kill does, and starts another with the folder `state`.
fn start_again(test: &mut TestSession) -> Vec<RecoveryError> {
    test.session =
        Session::new(Settings { state: Some(test.path("state")), ..Settings::default() });
    test.session.start_recovery()
}

fn restore(test: &mut TestSession) {
    start_again(test);
    test.on_page(Command::Games(GamesCommand::Recover(0))).unwrap();
}

fn left_behind(text: &[u8]) -> TestSession {
    let test = TestSession::new();
    std::fs::create_dir_all(test.path("state/recovery")).unwrap();
    test.write("state/recovery/a.pgn", text);
    test
}

#[test]
fn a_file_that_cannot_be_written_is_named_once_and_tried_again() {
    let mut test = TestSession::new();
    test.write("state", "not a folder");
    start_again(&mut test);
    let warns = |reply: Reply| reply.parts.iter().any(|it| matches!(it, ReplyPart::Warning(_)));
    assert_eq!([warns(test.run("e4")), warns(test.run("e5"))], [true, false]);
    std::fs::remove_file(test.path("state")).unwrap();
    test.run("Nf3");
    restore(&mut test);
    assert_eq!(test.moves(), "1. e4 e5 2. Nf3 *");
}

#[test]
fn a_restored_game_goes_back_to_its_place_in_its_file() {
    let mut test =
        TestSession::with(board(1, "A", "B", "1. e4 *") + &board(2, "C", "D", "1. d4 {a\n\nb} *"));
    start_again(&mut test);
    test.run("load @a.pgn / game 2 / d5");
    restore(&mut test);
    assert!(test.session.refresh().parts.is_empty());
    test.run("save");
    let file = test.read("a.pgn");
    assert!(file.matches("[Event").count() == 2 && file.contains("{a\n\nb} 1... d5 *"), "{file}");
}

#[test]
fn format_1_opens_whole() {
    let mut test = left_behind(FORMAT_1.as_bytes());
    restore(&mut test);
    assert!(FORMAT_1.ends_with(&test.session.game().to_string()));
    assert!(test.session.game().branch_of(test.session.cursor()).is_some());
}

#[test]
fn format_2_opens_whole_and_its_opponent_plays_on() {
    let mut test = left_behind(FORMAT_2.as_bytes());
    restore(&mut test);
    assert!(FORMAT_2.ends_with(&Style::AS_WRITTEN.pgn(test.session.game())));
    assert!(test.session.file().unwrap().ends_with("club.pgn"));
    let (plies, side) = (test.session.game().main_line().count(), test.session.side());
    assert_eq!(test.session.opponent().map(|(_, side)| side), Some(!side));
    test.run("h6");
    assert_eq!(test.session.game().main_line().count(), plies + 2);
}

#[test]
fn a_damaged_file_is_not_taken_for_a_newer_one() {
    let fault = |bytes: &[u8]| start_again(&mut left_behind(bytes)).pop().unwrap();
    let (one, two) = (FORMAT_1.as_bytes(), FORMAT_2.as_bytes());
    let altered = FORMAT_2.replace("e4", "e3");
    for bytes in [
        b"",
        &[0; 300][..],
        b"\xff\xfe",
        &one[..9],
        &one[..one.len() - 9],
        &two[..60],
        altered.as_bytes(),
    ] {
        assert!(matches!(fault(bytes), RecoveryError::Damaged(_)), "{}", bytes.escape_ascii());
    }
    assert!(matches!(fault(b"% plycheck recovery 10\n"), RecoveryError::Newer(_)));
}
