//! Typing in one game after another.

use super::*;

#[test]
fn a_move_may_be_two_squares_with_a_space() {
    let mut test = TestSession::new();
    test.run("e2 e4 / e7 e5 2. g1 f3 d6 d4 exd4 / language de / Sxd4");
    assert_eq!(test.moves(), "1. e4 e5 2. Nf3 d6 3. d4 exd4 4. Nxd4 *");
    assert!(test.refused("a7 a4").to_string().contains("a7-a4 is illegal"));
}

#[test]
fn the_good_moves_of_a_refused_line_can_be_kept() {
    for (line, kept, rest) in [
        ("1. e4 {best} e5 2. Nf4 Nc6", "1. e4 {best} 1... e5 *", "Nf4 Nc6"),
        ("1. e4 e5 3. Nf3 Nc6", "1. e4 e5 *", "3. Nf3 Nc6"),
    ] {
        let mut test = TestSession::new();
        test.refused(line);
        test.refused("kepe");
        let reply = test.run("board / keep");
        assert_eq!(test.moves(), kept);
        assert!(
            matches!(reply.parts.last(), Some(ReplyPart::Message(Message::Kept(text))) if text == rest)
        );
        assert!(matches!(test.refused("keep"), CommandError::NothingToKeep));
    }
}

#[test]
fn a_slip_ten_moves_before_a_refused_line_is_found() {
    let mut test = TestSession::new();
    test.run("1. d4 d5 2. c4 e6 3. Nc3 Nf6 4. Bg5 Be7 5. e3 O-O 6. Nf3 a6 7. Bh4 b6");
    test.run("8. cxd5 Nxd5 9. Bxe7 Qxe7 10. Nxd5 exd5 11. Rc1 Be6 12. Qa4 c5 13. Qa3 Rc8");
    let before = test.moves();
    let line = "14. Be2 Kf8 15. dxc5 bxc5 16. O-O a6 17. Rc3 Nd7 18. Rfc1 h5 19. h3 h4 1-0";
    let CommandError::Moves(broken) = test.refused(line) else { panic!() };
    let place = broken.repairs.iter().position(|repair| repair.ply == 11).unwrap();
    test.run(&format!("fix {}", place + 1));
    assert!(test.moves().contains("{plycheck: was a6}") && test.moves().ends_with("h4 1-0"));
    assert_eq!(test.label(), "19... h4");
    test.run("undo");
    assert_eq!(test.moves(), before);
}

#[test]
fn a_single_refused_move_is_only_traced_to_earlier_slips() {
    let mut test = TestSession::new();
    test.run("pairing White, A. - Black, B. / e4 e5 Nc3 Nc6");
    let CommandError::Moves(refused) = test.refused("Nxe5") else { panic!() };
    assert!(refused.closest.contains(&"Nd5".to_owned()));
    assert!(!refused.repairs.is_empty() && refused.repairs.iter().all(|repair| repair.ply < 4));
}

#[test]
fn scoresheets_follow_each_other_into_a_new_file() {
    let mut test = TestSession::new();
    let begin = Command::Path(PathCommand::LoadOrBegin(test.path("r3.pgn")));
    test.session.run(begin, Consent::Unasked).unwrap();
    test.run("language de / tag Event Open / pairing 3.1 White, A. - Black, B. 1-0");
    test.run("tag WhiteElo 2100 / e4 e5 Sf3 / save / pairing 4.2 bla - white 1/2 / Sf3");
    assert!(matches!(test.refused("pairing 3 C - D"), CommandError::Asks(Question::Discard)));
    test.run("save / new / c4 / pairing 3 Grey, C. - Green, D. / save");
    assert!(matches!(test.refused("pairing 5 gre - white"), CommandError::WhichPlayer(..)));
    assert!(matches!(
        test.refused("pairing 2 C - D"),
        CommandError::Asks(Question::SecondSheet(2))
    ));
    let file = test.read("r3.pgn");
    assert_eq!(file.matches("[Event \"Open\"]").count(), 3);
    for part in [
        "1. e4 e5 2. Nf3 1-0",
        "[Round \"4.2\"]\n[White \"Black, B.\"]\n[Black \"White, A.\"]",
        "[BlackElo \"2100\"]\n\n1. Nf3 1/2-1/2",
        "[Round \"4.3\"]\n[White \"Grey, C.\"]",
        "1. c4 *",
    ] {
        assert!(file.contains(part), "{part} in {file}");
    }
}

#[test]
fn a_pairing_with_no_moves_is_filled_in() {
    let mut test = TestSession::with(board(1, "A", "B", "*") + &board(2, "C", "D", "*"));
    test.run("pairing 2 c - d 0-1 / d4 / save");
    let file = test.read("a.pgn");
    assert!(file.matches("[Event").count() == 2 && file.ends_with("1. d4 0-1\n\n"), "{file}");
}

#[test]
fn an_english_file_stays_english_for_a_german_typist() {
    let mut test = TestSession::in_language(Language::German);
    test.write("a.pgn", board(1, "A", "B", "1. Nf3 *"));
    test.run("load @a.pgn / new / Sc3 / save");
    assert!(test.read("a.pgn").ends_with("1. Nc3 *\n"));
}

#[test]
fn a_game_with_no_moves_is_filled_in_only_for_its_own_players() {
    let mut test = TestSession::with(board(1, "A", "B", "{came late} 1-0"));
    assert!(matches!(
        test.refused("pairing 1 X - Y"),
        CommandError::Asks(Question::SecondSheet(1))
    ));
    test.run("pairing 1 A - B / e4 / save / new / d4 / tag White Q");
    assert!(test.read("a.pgn").ends_with("{came late} 1. e4 1-0\n\n"));
    let both = test.refused("pairing 1 X - Y");
    assert!(matches!(both, CommandError::Asks(Question::SecondSheetAndDiscard(1))));
}

#[test]
fn a_forfeit_is_a_result_and_no_part_of_a_name() {
    for (typed, result, kept) in [
        ("+/-", "1-0", "+/-"),
        ("0F-1F", "0-1", "-/+"),
        ("1-0 ff", "1-0", "+/-"),
        ("0-0", "*", "0-0"),
    ] {
        let mut test = TestSession::new();
        test.run(&format!("pairing 9.57 White, A. - Black, B. {typed}"));
        let tags = ["Black", "Result", "OriginalResult"].map(|name| test.session.game().tag(name));
        assert_eq!(tags, ["Black, B.", result, kept].map(Some));
        test.run("result 1/2");
        assert_eq!(test.session.game().tag("OriginalResult"), None);
    }
}

#[test]
fn a_rating_stays_with_its_player() {
    let mut test = TestSession::new();
    test.run("tag Round 3.4 / tag WhiteElo 2100 / e4 / pairing A - B");
    for _ in 0..20 {
        let game = test.session.game();
        let side =
            if game.tag("White") == Some("A") { ["White", "Black"] } else { ["Black", "White"] };
        assert_eq!(side.map(|side| game.tag(&format!("{side}Elo"))), [Some("2100"), None]);
        assert_eq!(game.tag("Round"), Some("3.4"));
        test.run("lots");
    }
}

#[test]
fn a_file_of_blank_forms_gets_english_letters() {
    let mut test = TestSession::in_language(Language::German);
    test.write("a.pgn", board(1, "A", "B", "*"));
    test.run("load @a.pgn / pairing 1 A - B / Sf3 / save");
    assert!(test.read("a.pgn").contains("1. Nf3 *"));
}
