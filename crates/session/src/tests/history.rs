//! Undo and redo, and the result as the moves change.

use super::*;

const MATED: &str = "[Result \"0-1\"]\n\n1. f3 e5 2. g4 (2. e4) Qh4# 0-1";

fn state(test: &TestSession) -> (String, Option<plycheck_chess::Color>, Option<PathBuf>) {
    let session = &test.session;
    (Style::AS_WRITTEN.pgn(session.game()), session.offer(), session.file().map(Into::into))
}

#[test]
fn each_kind_of_change_is_undone_alone_and_redone() {
    for line in [
        "Nc6",
        "Nc6! {best}",
        "{typed among the moves}",
        "comment more",
        "comment -",
        "nag ?",
        "nag -",
        "tag White Other",
        "tag White -",
        "tag Result 1-0",
        "[Site \"Pasted\"] [Round \"2\"]",
        "[White \"Pasted\"] 1. d4 d5 1-0",
        "7k/8/8/8/8/8/8/KR6 w - - 0 1",
        "result +/-",
        "resign",
        "flag",
        "draw",
        "replace Nc3",
        "delete",
        "annotate 1",
        "add",
    ] {
        let mut test = TestSession::with(board(1, "A", "B", "1. e4 e5 2. Nf3 $1 {note} *"));
        if line == "add" || line.starts_with("annotate") {
            test.run("engine use builtin / eval 0.01");
        }
        let before = state(&test);
        test.run(line);
        let after = state(&test);
        assert_ne!(after, before, "{line}");
        test.run("undo");
        assert_eq!((state(&test), test.session.is_unsaved()), (before, false), "{line}");
        test.run("redo");
        assert_eq!(state(&test), after, "{line}");
    }
}

#[test]
fn any_series_of_changes_is_undone_through_the_same_states() {
    const LINES: [&str; 28] = [
        "e4",
        "e5 {a}",
        "f3",
        "g4!",
        "Qh4",
        "Nf3",
        "Nc6",
        "prev",
        "first",
        "last",
        "next",
        "back",
        "comment b",
        "comment -",
        "nag ?",
        "tag White C",
        "tag Black D",
        "tag White -",
        "lots",
        "result 0-0",
        "result 1/2",
        "resign",
        "draw",
        "decline",
        "promote",
        "delete",
        "replace d4",
        "[Result \"1-0\"] 1. f3 e5 2. g4 0-1",
    ];
    let mut random = fastrand::Rng::with_seed(25);
    for _ in 0..100 {
        let (mut test, mut script) = (TestSession::new(), Vec::new());
        let mut states = vec![state(&test)];
        for _ in 0..40 {
            let (line, changes) =
                (LINES[random.usize(..LINES.len())], test.session.current.changes());
            let _ = test.answer(line, Consent::Given);
            script.push(line);
            match test.session.current.changes() - changes {
                0 => assert_eq!(Some(&state(&test)), states.last(), "{script:?}"),
                _ => states.push(state(&test)),
            }
        }
        for (command, order) in
            [("undo", states.iter().rev().collect::<Vec<_>>()), ("redo", states.iter().collect())]
        {
            for expected in order.into_iter().skip(1) {
                test.run(command);
                assert_eq!(state(&test), *expected, "{command} in {script:?}");
            }
        }
    }
}

#[test]
fn a_comment_is_undone_alone_against_the_computer() {
    let mut test = TestSession::new();
    test.run("play 1 / e4");
    let moves = test.moves();
    test.run("prev / comment mine / undo");
    assert_eq!(test.moves(), moves);
    test.run("undo");
    assert_eq!(test.moves(), "*");
}

#[test]
fn one_undo_too_many_asks_before_a_finished_game_loses_its_end() {
    let mut test = TestSession::with("1. e4 e5 1-0");
    test.run("comment mine");
    assert!(matches!(test.refused("undo 2"), CommandError::Asks(Question::TakeBackLast(..))));
    assert!(matches!(test.answer("undo 9", Consent::Given), Err(CommandError::CannotUndo(3))));
    test.run("undo");
    assert!(matches!(test.refused("undo"), CommandError::Asks(Question::TakeBackLast(..))));
    assert_eq!(test.moves(), "1. e4 e5 1-0");
}

#[test]
fn a_result_goes_with_the_ending_that_gave_it() {
    let stalemate = "[FEN \"7k/8/8/6Q1/8/8/8/K7 w - - 0 1\"] 1. Qg6 1/2-1/2";
    for (game, lines, moves) in [
        (MATED, "delete", "1. f3 e5 2. g4 (2. e4) *"),
        (MATED, "replace Qg5", "1. f3 e5 2. g4 (2. e4) 2... Qg5 *"),
        (MATED, "goto 2 / replace g3", "1. f3 e5 2. g3 (2. e4) 2... Qh4 *"),
        (MATED, "goto 1b / promote 2", "1. f3 e5 2. e4 (2. g4 Qh4#) *"),
        (MATED, "goto 1b / promote 2 / promote 2", "1. f3 e5 2. g4 (2. e4) 2... Qh4# 0-1"),
        (MATED, "goto 1b / delete 2", "1. f3 e5 2. g4 Qh4# 0-1"),
        (MATED, "goto 1b / replace e6", "1. f3 e6 2. g4 (2. e4) 2... Qh4# 0-1"),
        (stalemate, "replace Qg4", "1. Qg4 *"),
        // The board did not give this result, and a corrected move does not change it.
        ("1. e4 e5 2. Nf3 1-0", "replace Nc3", "1. e4 e5 2. Nc3 1-0"),
    ] {
        let mut test = TestSession::with(game);
        test.run(lines);
        assert_eq!(test.moves(), moves, "{lines}");
    }
}

#[test]
fn undoing_a_pairing_lets_go_of_its_place_in_the_file() {
    let mut test = TestSession::with(board(1, "A", "B", "*") + &board(2, "C", "D", "*"));
    test.run("pairing 2 C - D / undo / e4 / save");
    assert!(test.read("a.pgn").starts_with(&(board(1, "A", "B", "*") + &board(2, "C", "D", "*"))));
}
