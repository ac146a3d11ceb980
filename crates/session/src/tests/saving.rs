//! Files that others write to, and files in old encodings.

use plycheck_pgn::grammar::Encoding;

use super::*;

fn encoded(text: &str, name: &str) -> Vec<u8> {
    name.parse::<Encoding>().unwrap().encode(text).unwrap().into_owned()
}

#[test]
fn sessions_that_write_at_once_lose_nothing() {
    let owner =
        TestSession::with((1..=4).map(|n| board(n, "A", "B", "1. e4 *")).collect::<String>());
    let path = owner.path("a.pgn").display().to_string();
    std::thread::scope(|scope| {
        for n in 1..=4 {
            let lines = format!(
                "load {path} / game {n} / comment edit{n} / save / new / d4 / append {path}"
            );
            scope.spawn(move || drop(TestSession::new().run(&lines)));
        }
    });
    let file = owner.read("a.pgn");
    assert_eq!((file.matches("{edit").count(), file.matches("1. d4").count()), (4, 4));
}

#[test]
fn a_game_that_has_moved_on_in_its_file_is_reloaded() {
    let mut test = TestSession::with(board(1, "A", "B", "1. e4 *"));
    assert!(test.session.refresh().parts.is_empty());
    test.write("a.pgn", "");
    assert!(matches!(file_message(test.session.refresh())[..], [FileMessage::Gone(_)]));
    test.write("a.pgn", board(2, "C", "D", "1. d4 *") + &board(1, "A", "B", "1. e4 c5 *"));
    assert!(matches!(file_message(test.session.refresh())[..], [FileMessage::Reloaded(_)]));
    assert_eq!(test.label(), "1... c5");
    test.run("Nf3 / save");
    assert_eq!(test.read("a.pgn").matches("1. e4 c5").count(), 1);
}

#[test]
fn a_game_changed_on_both_sides_is_asked_about() {
    for (answer, versions) in [(Consent::Given, 1), (Consent::Withheld, 2)] {
        let mut test = TestSession::with(board(1, "A", "B", "1. e4 *"));
        test.run("comment mine");
        test.write("a.pgn", board(1, "A", "B", "1. e4 c5 *"));
        assert_eq!(test.session.refresh().request(), Some(FrontEndRequest::OfferReload));
        assert!(test.session.refresh().parts.is_empty());
        assert!(matches!(test.refused("save"), CommandError::Asks(Question::Overwrite(_))));
        test.answer("save", answer).unwrap();
        let file = test.read("a.pgn");
        assert!(file.contains("{mine}") && file.matches("1. e4").count() == versions);
    }
}

#[test]
fn paragraphs_escaped_lines_and_line_ends_are_kept() {
    let movetext = "1. e4 {One.\n\nTwo:\n - a} e5\n% a remark\n2. Nf3 *";
    for newline in ["\n", "\r\n", "\r"] {
        let mut test = TestSession::with(board(1, "A", "B", movetext).replace('\n', newline));
        test.run("tag Site Here / save / append @a.pgn");
        let file = test.read("a.pgn").replace(newline, "|");
        assert!(!file.contains(['\r', '\n']), "{file}");
        assert_eq!(
            (file.matches("{One.||Two:| - a}").count(), file.matches("|% a remark|").count()),
            (2, 2)
        );
    }
}

#[test]
fn a_name_keeps_its_bytes_whatever_was_guessed() {
    let name = encoded("Bielić, Č.", "windows-1250");
    let has_name = |bytes: Vec<u8>| bytes.windows(name.len()).any(|part| part == name);
    let original = encoded(&board(1, "Bielić, Č.", "B", "1. e4 *"), "windows-1250");
    let mut test = TestSession::with(&original);
    test.run("comment ⩲");
    assert!(matches!(
        test.refused("save"),
        CommandError::Unencodable { letter: '⩲', is_guess: true, .. }
    ));
    assert_eq!(test.bytes("a.pgn"), original);
    test.run("comment - / e5 / save / save @copy.pgn");
    assert!(has_name(test.bytes("a.pgn")) && has_name(test.bytes("copy.pgn")));

    test.run("encoding windows-1250 / comment ⩲ / save @new.pgn");
    assert!(test.read("new.pgn").contains("Bielić, Č."));
}

#[test]
fn a_new_game_gets_the_encoding_of_its_file() {
    let mut test = TestSession::with(encoded(&board(1, "Müller, J.", "B", "1. e4 *"), "latin1"));
    test.run("new / tag White Jörg / save");
    assert!(test.bytes("a.pgn").windows(4).any(|part| part == b"J\xf6rg"));
}

#[test]
fn bytes_that_a_named_encoding_cannot_read_are_not_saved_over() {
    let mut test = TestSession::with(encoded(&board(1, "Müller, J.", "B", "1. e4 *"), "latin1"));
    test.run("encoding utf-8 / e5");
    assert!(matches!(test.refused("save"), CommandError::WrongEncoding(..)));
}

/// Opens the second game of `before`, comments on it, and saves it by force into `after`.
fn forced_into(before: &[&str], after: &[&str]) -> String {
    let mut test = TestSession::with(before.concat());
    test.run("game 2 / comment mine");
    test.write("a.pgn", after.concat());
    test.session.refresh();
    test.answer("save", Consent::Given).unwrap();
    test.read("a.pgn")
}

#[test]
fn a_game_that_has_left_its_file_is_saved_over_no_other() {
    for head in ["", "[White \"A\"]\n[Round \"-\"]\n", "[White \"A\"]\n[Round \"1\"]\n"] {
        let game =
            |tags: &str, moves: &str| format!("{head}[Annotator \"X\"]\n{tags}\n{moves} *\n\n");
        let [first, own, longer, other] =
            ["1. e4", "1. d4 d5", "1. d4 d5 2. c4", "1. c4 e5"].map(|moves| game("", moves));
        let [monday, tuesday] =
            ["04", "05"].map(|day| game(&format!("[Date \"2026.05.{day}\"]\n"), "1. d4"));
        let cases: [(&[&str], &[&str]); 5] = [
            (&[&first, &own, &other], &[&first, &other]),
            (&[&first, &own], &[&first]),
            (&[&first, &own, &longer], &[&first, &longer]),
            (&[&first, &own], &[&first, &other]),
            (&[&first, &monday], &[&first, &tuesday]),
        ];
        for (before, after) in cases {
            let file = forced_into(before, after);
            let added = file.strip_prefix(&after.concat());
            assert!(added.is_some_and(|added| added.contains("{mine}")), "{before:?}\n{file}");
        }
        // Its own later version is found among them, wherever it has moved.
        let file = forced_into(&[&first, &own, &other], &[&other, &first, &longer]);
        let replaced = file.strip_prefix(&(other + &first));
        assert!(replaced.is_some_and(|it| it.contains("{mine}") && !it.contains("c4")), "{file}");
    }
}

#[test]
fn a_broadcast_may_correct_a_move() {
    let mut test = TestSession::with(board(1, "A", "B", "1. e4 e5 2. Nf3 Nc6 3. Bc4 a6 *"));
    test.write("a.pgn", board(1, "A", "B", "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 *"));
    test.session.refresh();
    assert_eq!(test.label(), "4. Ba4");
}

#[test]
fn force_adds_a_new_game_to_the_open_file_too() {
    let mut test = TestSession::with("1. e4 *\n");
    test.run("new / d4");
    test.answer("save @a.pgn", Consent::Given).unwrap();
    let file = test.read("a.pgn");
    assert!(file.starts_with("1. e4 *\n") && file.ends_with("1. d4 *\n"), "{file}");
}

#[test]
fn two_results_are_saved_as_they_came_until_one_is_set() {
    for (tag, marker) in [("1-0", "0-1"), ("1-0", "*"), ("*", "1/2-1/2")] {
        let mut test = TestSession::with(format!("[Result \"{tag}\"]\n\n1. e4 e5 {marker}\n"));
        let ending =
            |test: &TestSession| test.read("a.pgn").split_once("[Result").unwrap().1.to_owned();
        let message = file_message(test.run("tag Site Here / result 1/2 / undo / save"));
        assert!(
            matches!(message[..], [FileMessage::Saved { .. }, FileMessage::TwoResults(..)]),
            "{message:?}"
        );
        assert_eq!(ending(&test), format!(" \"{tag}\"]\n\n1. e4 e5 {marker}\n"));
        test.run(&format!("result {tag} / save"));
        assert_eq!(ending(&test), format!(" \"{tag}\"]\n\n1. e4 e5 {tag}\n"));
    }
}

#[test]
fn a_file_of_an_open_folder_is_not_replaced() {
    let mut test = TestSession::new();
    test.write("a.pgn", "1. e4 *\n\n1. d4 *\n");
    test.run("load @");
    for line in ["save @a.pgn", "export @a.pgn"] {
        assert!(
            matches!(test.answer(line, Consent::Given), Err(CommandError::IsOpen(_))),
            "{line}"
        );
    }
    assert!(matches!(test.refused("append @new.csv"), CommandError::NotPgn(_)));
}

#[test]
fn the_last_repertoire_is_known_in_the_next_sitting() {
    let mut test = TestSession::new();
    let settings = Settings { state: Some(test.path("state")), ..Settings::default() };
    test.session = Session::new(settings.clone());
    test.run("e4 c5 / repertoire add @mine.pgn");
    test.session = Session::new(settings);
    test.run("drill");
    assert_eq!(test.label(), "1. e4");
}

#[test]
fn an_export_keeps_the_second_result_as_a_comment() {
    let mut test = TestSession::with("[Result \"1-0\"]\n\n1. e4 0-1\n");
    test.run("export -o @b.pgn");
    assert!(test.read("b.pgn").contains("1. e4 {The moves closed with 0-1} 1-0"));
}

#[test]
fn pgn_is_not_written_under_the_name_of_another_format() {
    let mut test = TestSession::with("1. e4 *");
    for line in ["save @b.pdf", "append @b.pdf", "export @b.pdf"] {
        test.refused(line);
        assert!(!test.path("b.pdf").exists(), "{line}");
    }
}

#[test]
fn a_copy_in_utf8_has_every_game_of_a_joined_file_and_replaces_nothing() {
    let [old, new] = [board(1, "Müller, J.", "B", "1. e4 *"), board(2, "Łoś, A.", "B", "1. d4 *")];
    let original = [&encoded(&old, "latin1")[..], b"; between\n", new.as_bytes()].concat();
    let mut test = TestSession::with(&original);
    test.write("a-utf8.pgn", "taken");
    test.run("comment ⩲ / save --utf8 / e5 / save");
    let copy = test.read("a-utf8-2.pgn");
    assert!(copy.contains("Müller") && copy.contains("{⩲} 1... e5"), "{copy}");
    assert!(copy.ends_with(&format!("; between\n{new}")), "{copy}");
    assert_eq!((test.bytes("a.pgn"), &*test.read("a-utf8.pgn")), (original, "taken"));
}

#[test]
fn of_several_saves_under_one_new_name_only_the_first_goes_unasked() {
    let folder = TempDir::new().unwrap();
    let (path, start) = (folder.path().join("a.pgn"), std::sync::Barrier::new(6));
    let save = || {
        let mut session = Session::new(Settings::default());
        start.wait();
        session.run(Command::Path(PathCommand::Save(path.clone())), Consent::Unasked).is_ok()
    };
    let saved = std::thread::scope(|scope| {
        [(); 6].map(|()| scope.spawn(save)).map(|thread| thread.join().unwrap())
    });
    assert_eq!(saved.iter().filter(|&&is_saved| is_saved).count(), 1);
}
