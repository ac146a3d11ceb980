//! Pasting, deleting, and adding an engine's line.

use super::*;

const GAME: &str = "[White \"A\"]\n\n1. e4 e5 2. Nf3 *";
const FEN: &str = "6k1/5ppp/8/8/8/8/8/R3K3 w - -";

fn paste(test: &mut TestSession, text: &str) -> Result<Reply, CommandError> {
    test.on_page(Command::Enter(EnterCommand::Paste(text.to_owned())))
}

#[test]
fn a_fen_keeps_the_moves_after_it_however_it_is_written() {
    for text in [
        format!("{FEN} 0 1 1. Ra8#"),
        format!("{FEN} 0 1\r\n\r\n1.Ra8# 1-0"),
        format!("{FEN} Ra8"),
        format!("{FEN} 25. Ra8# 1-0"),
        format!("FEN: {FEN} 0 1\nRa8#"),
        format!("\"{FEN} 0 1\" Ra8#"),
        format!("position fen {FEN} 0 1 moves a1a8"),
        format!("[FEN \"{FEN} 0 1\"] 1. Ra8# 1-0"),
    ] {
        let mut test = TestSession::with(GAME);
        paste(&mut test, &text).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(test.moves(), "1. Ra8# 1-0", "{text}");
        assert_eq!(test.session.position().epd(), FEN);
        test.run("undo");
        assert_eq!(test.moves(), "1. e4 e5 2. Nf3 *");
    }
}

#[test]
fn a_paste_is_a_new_game_or_a_line() {
    for (text, white, moves) in [
        ("[White \"B\"]", Some("B"), "*"),
        ("1. d4 d5", None, "1. d4 d5 *"),
        ("d4 d5", None, "1. d4 d5 *"),
        ("1. d4 d5 2. Ke3 e6", None, "1. d4 d5 2. Ke3 e6 *"),
        ("2... Nc6", Some("A"), "1. e4 e5 2. Nf3 Nc6 *"),
    ] {
        let mut test = TestSession::with(GAME);
        paste(&mut test, text).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!((test.session.game().known_tag("White"), &*test.moves()), (white, moves));
    }
}

#[test]
fn a_refused_paste_names_its_own_cause() {
    for (text, cause) in [
        (" \n", "nothing to paste"),
        ("https://example.org/game/black", "an address"),
        ("Dear all,", "not a game, a position or moves"),
        ("[White \"A\"] 1. e4 * [White \"B\"] 1. d4 *", "more than one game"),
        ("1. e4 *\n\n1. d4 *", "more than one game"),
        ("From a book:\n[White \"B\"]\n\n1. d4 *", "`From a book:` comes before"),
        ("2... Ke6", "2... Ke6 is illegal"),
        (&format!("{FEN} 0 1 1. Rb8"), "1. Rb8 is illegal"),
    ] {
        let mut test = TestSession::with(GAME);
        let refusal = paste(&mut test, text).err().unwrap().to_string();
        assert!(refusal.contains(cause) && !test.session.is_unsaved(), "{text}: {refusal}");
    }
}

#[test]
fn a_deletion_starts_at_the_cursor_and_a_preface_stays_before_its_move() {
    let mut test = TestSession::with(GAME);
    test.run("goto 1 / {Or} c5 Nf3 d6 d4 / prev / delete");
    assert_eq!(test.moves(), "1. e4 e5 ({Or} 1... c5 2. Nf3) 2. Nf3 *");
}

#[test]
fn an_engine_line_adds_only_the_moves_that_are_new() {
    let mut test = TestSession::with("1. f3 e5 2. g4 *");
    test.run("engine use builtin / eval 0.05 / add / add");
    assert_eq!(test.moves().matches("Qh4#").count(), 1);
    let mut mated = TestSession::with("1. f3 e5 2. g4 Qh4# 0-1");
    mated.run("prev / engine use builtin / eval 0.05 / add");
    assert!(!mated.session.is_unsaved());
}

#[test]
fn the_computer_answers_after_a_deletion_and_does_not_resign() {
    let mut test = TestSession::new();
    test.run("play 1 white / e4 / delete");
    assert_eq!(test.session.game().main_line().count(), 2);
    test.run("resign");
    assert!(test.moves().ends_with("0-1"));
}

#[test]
fn next_and_previous_follow_the_list() {
    let games = [("A", 1), ("B", 2), ("A", 3)].map(|(white, at)| board(at, white, "Z", "1. e4 *"));
    let mut test = TestSession::with(games.concat().replace('A', "Adams"));
    let number = |test: &TestSession| test.session.collection_place().unwrap().number;
    test.run("game next");
    assert_eq!(number(&test), Some(2));
    test.run("games adams / game next / game prev");
    assert_eq!(number(&test), Some(1));
    assert!(matches!(test.refused("game prev"), CommandError::NoFurtherGame));
}

#[test]
fn a_game_from_a_book_is_the_same_typed_and_pasted() {
    let text = "1. P-KB3, P-K4; 2. P-KKt4, Q-R5 mate";
    let (mut typed, mut pasted) = (TestSession::new(), TestSession::new());
    typed.run(text);
    pasted.on_page(Command::Enter(EnterCommand::Paste(text.into()))).unwrap();
    assert_eq!([typed.moves(), pasted.moves()], ["1. f3 e5 2. g4 Qh4# 0-1"; 2]);
}

#[test]
fn a_pasted_line_of_epd_is_its_position() {
    let mut test = TestSession::new();
    test.run("6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#; id \"back rank\";");
    assert_eq!(test.session.position().fen(), "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1");
}
