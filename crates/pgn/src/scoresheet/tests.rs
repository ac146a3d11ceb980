//! Each way in which a sheet goes wrong, and each form in which it is typed.

use plycheck_chess::notation::Language;
use plycheck_chess::{Color, Outcome};

use super::*;
use crate::beam::{Answer, BeamSettings};
use crate::game::Game;
use crate::model::Model;
use crate::options::Options;

/// Morphy against the Duke of Brunswick and Count Isouard, Paris 1858.
const OPERA: &str = "e4 e5 Nf3 d6 d4 Bg4 dxe5 Bxf3 Qxf3 dxe5 Bc4 Nf6 Qb3 Qe7 Nc3 c6 Bg5 b5 Nxb5 cxb5 \
    Bxb5+ Nbd7 O-O-O Rd8 Rxd7 Rxd7 Rd1 Qe6 Bxd7+ Nxd7 Qb8+ Nxb8 Rd8#";
/// Anderssen against Kieseritzky, London 1851.
const IMMORTAL: &str = "e4 e5 f4 exf4 Bc4 Qh4+ Kf1 b5 Bxb5 Nf6 Nf3 Qh6 d3 Nh5 Nh4 Qg5 Nf5 c6 g4 Nf6 \
    Rg1 cxb5 h4 Qg6 h5 Qg5 Qf3 Ng8 Bxf4 Qf6 Nc3 Bc5 Nd5 Qxb2 Bd6 Bxg1 e5 Qxa1+ Ke2 Na6 Nxg7+ Kd8 Qf6+ Nxf6 Be7#";

fn rows(cells: &str) -> String {
    let cells: Vec<&str> = cells.split_whitespace().collect();
    cells.chunks(2).zip(1..).map(|(row, number)| format!("{number}. {}\n", row.join(" "))).collect()
}

fn sheet(text: &str) -> Sheet {
    Sheet::parse(text, Language::English).unwrap()
}

fn read(text: &str) -> Transcription {
    Transcriber::new(&sheet(text), None).unwrap().read()
}

fn sans(reading: &Transcription) -> String {
    reading.moves.iter().map(|read| read.position.san(read.mv)).collect::<Vec<_>>().join(" ")
}

fn cells(sheet: &Sheet) -> String {
    let shown = sheet.cells().map(|cell| if cell.text.is_empty() { "?" } else { &cell.text });
    shown.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_clean_sheet_has_no_doubt_and_its_mate_gives_the_result() {
    let reading = read(&rows(OPERA));
    assert_eq!(
        (sans(&reading), reading.summary()),
        (OPERA.into(), "33 half-moves, 0 changed, 0 to check".into())
    );
    assert_eq!(reading.game().result(), Outcome::Win(Color::White));
}

#[test]
fn each_disorder_of_a_sheet_is_undone() {
    for (true_text, written) in [
        ("Nf3 d6 d4 Bg4 dxe5 Bxf3 Qxf3 dxe5 Bc4 Nf6", "Nf5 d6 d4 Bf4 de BxN Qxf3 xe5 Be4 Nf9"),
        ("Qb3", "?"),
        ("Qb3 ", ""),
        ("Nc3 c6 ", ""),
        ("Qe7", "Qe7 Qe7"),
        ("Qb3 Qe7", "Qb3 Qe7 Qb3 Qe7"),
        ("Bg5 b5", "b5 Bg5"),
        ("Bc4 Nf6 Qb3 Qe7 Nc3 c6", "Nf6 Bc4 Qe7 Qb3 c6 Nc3"),
        // White's column lacks Qb3, and is a row ahead until it has an empty box.
        ("Qb3 Qe7 Nc3 c6 Bg5 b5 Nxb5 cxb5 Bxb5+ Nbd7", "Nc3 Qe7 Bg5 c6 Nxb5 b5 Bxb5+ cxb5 ? Nbd7"),
    ] {
        assert_eq!(sans(&read(&rows(&OPERA.replacen(true_text, written, 1)))), OPERA, "{written}");
    }
}

#[test]
fn what_was_written_stays_in_comments() {
    let text =
        rows(&OPERA.replace("Bc4", "Bc5 {late}").replace("Qe6", "Qe6 Qe6")).replace("\n", " ");
    let text = text.split(' ').filter(|word| !word.ends_with('.')).collect::<Vec<_>>().join(" ");
    let pgn = read(&text).game().to_string().replace('\n', " ");
    assert!(
        pgn.contains("6. Bc4 {plycheck: was Bc5; doubtful} {late}")
            && pgn.contains("Qe6 {plycheck: removed Qe6}"),
        "{pgn}"
    );
}

#[test]
fn an_answer_is_kept_and_the_rest_is_read_again() {
    let mut transcriber =
        Transcriber::new(&sheet("1. d4 d5\n2. Nf3 Nf6\n3. Nd2 e6\n4. e3 c5"), None).unwrap();
    let reading = transcriber.read();
    let doubt = &reading.moves[4];
    let other = doubt.position.parse_move("Nfd2").unwrap();
    assert!(reading.label(4) == "3. Nbd2" && doubt.alternatives.iter().any(|it| it.mv == other));
    transcriber.answer(doubt.step, Answer::Move(other));
    let reading = transcriber.read();
    assert_eq!(
        (sans(&reading), reading.moves[4].confidence),
        ("d4 d5 Nf3 Nf6 Nfd2 e6 e3 c5".into(), 1.0)
    );
}

#[test]
fn a_move_that_the_user_denies_is_not_put_in_again() {
    let mut transcriber =
        Transcriber::new(&sheet(&rows(&OPERA.replace("Bg4 ", ""))), None).unwrap();
    let step = transcriber.read().moves[5].step;
    transcriber.answer(step, Answer::NoMove);
    assert!(step.is_missing() && transcriber.read().moves.iter().all(|read| read.step != step));
}

#[test]
fn two_sheets_settle_each_other_and_their_differences_are_marked() {
    let first = sheet(&rows(&OPERA.replace("Qb3 Qe7 Nc3", "? ? ?").replace("Bg5", "Bf4")));
    let second = sheet(&format!("White: Morphy\n{}", rows(&OPERA.replace("Bc4 Nf6 ", ""))));
    let reading = Transcriber::new(&first, Some(&second)).unwrap().read();
    assert_eq!((sans(&reading), reading.head.tag("White")), (OPERA.into(), Some("Morphy")));
    let disputed = reading.moves.iter().filter(|read| read.is_disputed).map(ReadMove::as_written);
    assert_eq!(disputed.collect::<Vec<_>>(), ["Bf4 / Bg5"]);
    let other_game = Transcriber::new(&first, Some(&sheet(&rows(IMMORTAL))));
    assert!(matches!(other_game, Err(SheetError::DifferentGames(_))));
}

#[test]
fn the_likelihoods_of_a_table_of_cells_decide() {
    for (cell, san) in [("Nc3=0.99|Nf3=0.01", "Nc3"), ("Nc3=0.01|Nf3=0.99", "Nf3")] {
        assert_eq!(read(&format!("1,e4,e5\n2,{cell},Nf6")).label(2), format!("2. {san}"));
    }
}

#[test]
fn an_illegal_move_that_stood_is_named() {
    let text = "d4 e6 c4 Bb4+ Nf3 Nf6 Bd2 Qe7 g3 Nc6 Bg2 Bxd2+ Nbxd2 d6 O-O O-O";
    let reading = read(&rows(text));
    assert_eq!(reading.notes, [SheetNote::IllegalMoveStood("3. Nf3".into())]);
    // The nearest legal game has the check a move later.
    assert_eq!((reading.doubts().collect::<Vec<_>>(), reading.moves.len()), (vec![3, 5], 16));
}

#[test]
fn a_sheet_from_mid_game_is_never_sure() {
    let late = &IMMORTAL[IMMORTAL.find("Rg1").unwrap()..];
    for text in [rows(late), "21. e4 e5\n22. Nf3 Nc6\n".into()] {
        let reading = read(&text);
        assert!(!reading.fits() && reading.doubts().count() == reading.moves.len(), "{text}");
    }
}

#[test]
fn a_sheet_reads_alike_however_it_is_typed() {
    for text in [
        "1. e4 e5\n2. ? Nc6\n3. Bb5 a6\n4. O-O\n1-0",
        "\u{FEFF}Club night\r\n1.e4 e5\r\n2... Nc6\r\n3.Bb5 a6\r\n4.O-O resigns\r\n5. ? ?\r\n1 - 0",
        "Move,White,Black\n1,e4,e5\n2,,Nc6\n3,\"Bb5\",a6\n4,O-O,\n1-0",
        "1\te4\t\te5\n2\t\tNc6\n3\tBb5\ta6\n4\tO-O\t1:0",
        "| 1 | e4 | e5 |\n| 2 | – | Nc6 |\n| 3 | Bb5 | a6 |\n| 4 | O-O | |\nResult: 1-0",
        "[Result \"1-0\"]\n\n1) e4 e5   3) Bb5 a6\n2) _ Nc6   4) O-O",
        "e4 e5\n? Nc6\nBb5 a6\nO-O 1-0",
        "White,Black\ne4,e5\n,Nc6\nBb5,a6\nO-O,\n1-0,",
        "Black;White;Nr.\ne5;e4;1\nNc6;;2\na6;Bb5;3\n;O-O;4\n1-0;;",
        "No,White,Min,Black,Min\n1,e4,90,e5,89\n2,,,Nc6,85\n3,Bb5,88,a6,80\n4,O-O,87,,\n1-0",
        "No,White,Black,No,White,Black\n1,e4,e5,3,Bb5,a6\n2,,Nc6,4,O-O,\nResult,1-0",
        "1. e4 ....\nThe usual start.\n1. .... e5\n2. ? Nc6\n3. Bb5 {a pin} 3... a6\n4. O-O 1-0",
        "1.0,e4,e5\n2.0,,Nc6\n3.0,Bb5,a6\n4.0,O-O,\n1-0",
        "1. e4 1:30 e5 1:29:58\n2. ? Nc6 1:05\nWhite Black\n3. Bb5 a6\n4. O-O Resigns.\n1:0",
        "1. e4 e5\n2. ? Nc6\n3. Bb5 a6\n4. O-O\nBlack resigned before b5 1-0\nSigned: P. Morphy",
    ] {
        let wide: Vec<u8> =
            format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for sheet in [sheet(text), Sheet::from_bytes(&wide, Options::default()).unwrap()] {
            assert_eq!(
                (&cells(&sheet)[..], sheet.head.result().as_str()),
                ("e4 e5 ? Nc6 Bb5 a6 O-O", "1-0"),
                "{text}"
            );
        }
    }
    assert_eq!(
        cells(&sheet("1. e4 e5\n3. Bb5 a6\n41. O-O h6\n5. d3")),
        "e4 e5 ? ? Bb5 a6 O-O h6 d3"
    );
    assert_eq!(sans(&read("1. P-K4 P-KB3\n2. P-Q4 P-KN4\n3. Q-R5 mate")), "e4 f6 d4 g5 Qh5#");
}

#[test]
fn a_typed_date_is_put_in_order_where_that_is_certain() {
    let date =
        |typed| sheet(&format!("Date: {typed}\n1. e4 e5\n")).head.tag("Date").map(str::to_owned);
    for typed in ["14.3.2026", "14. 03. 2026", "14/03/2026", "3/14/2026", "14-3-2026", "2026.03.14"]
    {
        assert_eq!(date(typed).unwrap(), "2026.03.14", "{typed}");
    }
    assert_eq!(["3.4.2026", "3/4/2026"].map(|it| date(it).unwrap()), ["2026.04.03", "3/4/2026"]);
}

#[test]
fn the_tags_are_the_same_in_a_spreadsheet_or_side_by_side() {
    for (head, rows) in [
        ("White: Morphy, Paul    Black: Duke\nRound: 3 Result: draw", "1. e4 e5"),
        ("Weiß: Morphy, Paul\nSchwarz: Duke\nRunde: 3\nErgebnis: ½:½", "1,e4,e5"),
        ("\"White: Morphy, Paul\",,\nBlack: Duke,,\nRound: 3,,\nResult: 1/2,,\n,,", "1,e4,e5"),
        ("White,\"Morphy, Paul\",,Black,Duke\nRound,3,,Result,1/2", "Move,White,Black\n1,e4,e5"),
        ("sep=;\nWhite:;Morphy, Paul;\nBlack:;Duke;\nRound:;3;", "1;e4;e5\nResult:;1/2;"),
        ("White\tMorphy, Paul\t\nBlack\tDuke\nRound\t3\nResult\t1/2", "1\te4\te5"),
        ("Round,White,Black,Result\n3,\"Morphy, Paul\",Duke,1/2", "1,e4,e5,"),
        ("\"[White \"\"Morphy, Paul\"\"]\",,\n[Black \"Duke\"]\nRound,3", "1,e4,e5\n1/2-1/2,,"),
    ] {
        let sheet = sheet(&format!("{head}\n{rows}\n"));
        let tags = ["White", "Black", "Round", "Result"].map(|name| sheet.head.tag(name));
        assert_eq!(tags, ["Morphy, Paul", "Duke", "3", "1/2-1/2"].map(Some), "{head}");
        assert_eq!(
            (&*cells(&sheet), sheet.head.comments(Game::START).count()),
            ("e4 e5", 0),
            "{head}"
        );
    }
    assert_eq!(sans(&read("FEN: 4k3/8/8/8/8/8/8/R3K3 w - - 0 1\n1. Ra7 Kd8")), "Ra7 Kd8");
}

#[test]
fn capitals_and_full_stops_are_no_slips() {
    for text in [rows(&OPERA.to_uppercase()), rows(OPERA).replace('\n', ".\n")] {
        let reading = read(&text);
        assert_eq!((sans(&reading), reading.doubts().count()), (OPERA.into(), 0), "{text}");
    }
}

#[test]
fn taking_the_first_choice_settles_a_badly_shifted_sheet() {
    // Black's column has lost two moves, and stays two rows ahead.
    let moves: Vec<&str> = OPERA.split_whitespace().collect();
    let shifted = (0..24).map(|ply| moves[if ply % 2 == 1 && ply > 10 { ply + 4 } else { ply }]);
    let mut transcriber =
        Transcriber::new(&sheet(&rows(&shifted.collect::<Vec<_>>().join(" "))), None).unwrap();
    let settings = BeamSettings { width: 20, ..SHEET_SEARCH };
    let mut answer = || {
        let reading = transcriber.read_with(Model::fitted(), settings);
        let doubt = &reading.moves[reading.doubts().next()?];
        transcriber.answer(doubt.step, Answer::Move(doubt.mv));
        Some(())
    };
    let answers = std::iter::from_fn(&mut answer).take(40).count();
    assert!((1..=28).contains(&answers), "{answers}");
}

#[test]
fn what_is_no_sheet_is_refused_with_its_cause() {
    let refusal = |text: &str| Sheet::parse(text, Language::English).unwrap_err();
    assert_eq!(refusal("[White \"A\"]\n1. ? ?\n"), SheetError::NoMoves);
    assert_eq!(
        refusal("We met at the club and had tea"),
        SheetError::NotMoves { words: 8, moves: 0 }
    );
    assert_eq!(refusal(&"e4 ".repeat(700)), SheetError::TooLong);
    assert_eq!(refusal(&"? ".repeat(1_000_000)), SheetError::TooLong);
    assert_eq!(refusal(&rows(OPERA).repeat(2)), SheetError::SecondGame(18));
    assert_eq!(
        refusal(&rows(&Language::German.spell(OPERA))),
        SheetError::OtherLanguage(Language::German)
    );
    assert_eq!(refusal("[White \"A\"]\n[R;und \"3.1\"]\n1. f3 e5"), SheetError::Tag(2));
    assert_eq!(refusal("1. e4=1.5 e5"), SheetError::Likelihood(1, "e4=1.5".into()));
}
