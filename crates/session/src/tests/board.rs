//! Repairs and rulings.

use super::*;

#[test]
fn a_repair_changes_the_line_that_it_was_listed_for() {
    let mut test = TestSession::with("1. e4 (1. d4 d5 2. Nf9) e5 2. Nf9 *");
    test.run("fix 1");
    assert_eq!(test.moves(), "1. e4 (1. d4 d5 2. Nf3 {plycheck: was Nf9}) 1... e5 2. Nf9 *");
}

#[test]
fn a_broken_german_game_is_repaired_and_saved_in_one_language() {
    let mut test = TestSession::in_language(Language::German);
    test.write("de.pgn", "1. e4 e5 2. Sf3 Sc6 3. Lb6 a6 4. La4 Sf6 5. O-O Le7 6. Te1 b5 7. Lb3 *");
    test.run("load @de.pgn / tag Site Here / save / save @en.pgn");
    assert!(test.read("de.pgn").contains("2. Sf3 Sc6 3. Lb6 a6 4. La4"));
    assert!(test.read("en.pgn").contains("2. Nf3 Nc6 3. Bb6 a6 4. Ba4"));
    test.run("fix 1 / last");
    assert_eq!(test.label(), "7. Bb3");
}

#[test]
fn a_flag_fall_is_ruled_on_in_one_sentence() {
    let shuffle = "Nf3 Nf6 Ng1 Ng8 ".repeat(4);
    for (before, flag, sentence) in [
        ("e4", "flag white", "White's flag has fallen, so Black wins on time (Article 6.9), 0-1."),
        ("e4", "flag", "Black's flag has fallen, so White wins on time (Article 6.9), 1-0."),
        (
            "new 7k/8/8/8/8/8/8/KR6 w - - 0 1",
            "flag white",
            "White's flag has fallen, but Black cannot mate by any series of legal moves, so the \
             game is drawn (Article 6.9), 1/2-1/2.",
        ),
        (&format!("{shuffle} e4"), "flag black", "before the flag fell, 1/2-1/2."),
    ] {
        let mut test = TestSession::new();
        test.answer(before, Consent::Given).unwrap();
        test.run(flag);
        let said = test.session.status().to_string();
        assert!(said.ends_with(sentence), "{said}");
        assert!(said.ends_with(&format!("{}.", test.session.game().result())));
        test.run("undo");
        assert!(test.moves().ends_with('*'));
    }
    let mut mated = TestSession::new();
    mated.run("f3 e5 g4 Qh4");
    assert!(matches!(mated.refused("flag black"), CommandError::GameOver(_)));
}

#[test]
fn a_finished_game_is_not_changed_without_a_question() {
    let mut test = TestSession::with("1. e4 e5 2. Nf3 1-0");
    assert_eq!(test.session.status().to_string(), "The game ended 1-0.");
    for line in ["Nc6", "draw", "flag white", "claim Nc6", "play 1 white"] {
        assert!(matches!(test.refused(line), CommandError::Asks(_)), "{line}");
    }
    test.run("goto 1");
    assert!(matches!(test.refused("undo"), CommandError::Asks(Question::TakeBackLast(..))));
    test.run("result 1/2");
    assert_eq!(test.moves(), "1. e4 e5 2. Nf3 1/2-1/2");
}

#[test]
fn the_task_outlasts_a_wrong_try_and_a_flip() {
    let mut test = TestSession::new();
    let reply = test.run("learn / flip / a3");
    assert!(matches!(reply.parts[..], [ReplyPart::TrainingMessage(TrainingMessage::Wrong(..))]));
    assert!(test.session.exercise().unwrap().to_string().starts_with("Step 1 of"));
}

#[test]
fn no_way_of_entering_moves_gets_past_the_end_unasked() {
    let mut test = TestSession::with("1. e4 e5 2. Nf3 1-0");
    test.refused("Nc6 Bb9");
    assert!(matches!(test.refused("keep"), CommandError::Asks(Question::Extend(_))));
    test.run("first");
    assert!(matches!(test.refused("e4 e5 Nf3 Nc6"), CommandError::Asks(Question::Extend(_))));
    test.run("goto 1 / c5 0-1");
    assert_eq!(test.moves(), "1. e4 e5 (1... c5) 2. Nf3 1-0");

    let mut repeated = TestSession::with("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8 1-0");
    assert!(matches!(repeated.refused("claim"), CommandError::Asks(Question::ReplaceResult(_))));
}

#[test]
fn a_resignation_stands_until_the_result_is_changed() {
    let mut test = TestSession::new();
    test.run("e4 e5 / resign / prev / e5");
    assert_eq!(test.moves(), "1. e4 e5 0-1");
    test.run("tag Result * / Nf3");
    assert_eq!(test.moves(), "1. e4 e5 2. Nf3 *");
}

#[test]
fn nobody_resigns_a_game_that_the_laws_have_drawn() {
    let mut test = TestSession::new();
    test.answer(&("Nf3 Nf6 Ng1 Ng8 ".repeat(4) + "e4"), Consent::Given).unwrap();
    test.run("resign");
    assert!(test.moves().ends_with("e4 1/2-1/2"));
}
