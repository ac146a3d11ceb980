//! The forms that people type and save.

use plycheck_chess::{Color, Outcome};

use super::*;
use crate::check::Status;
use crate::finding::{Code, Severity};
use crate::grammar::Forfeit;

fn read(text: &str) -> Vec<Record> {
    let record = |entry| if let Entry::Game(record) = entry { Some(*record) } else { None };
    Reader::new(text.as_bytes()).map(Result::unwrap).filter_map(record).collect()
}

fn one(text: &str) -> Record {
    let [record] =
        <[Record; 1]>::try_from(read(text)).unwrap_or_else(|_| panic!("not one game: {text}"));
    record
}

#[test]
fn typed_forms_replay_like_their_clean_twins() {
    let start = "1. e4 d5 2. e5 f5 ";
    for (typed, clean) in [
        ("1.e4 1...e5 2 Nf3 2… Nc6 3. Bc4 3. ... Bc5", "e4 e5 Nf3 Nc6 Bc4 Bc5"),
        ("e2-e4 e7e5 Ng1-f3 b8c6 nxe5 N:e5", "e4 e5 Nf3 Nc6 Nxe5 Nxe5"),
        ("1. e4, e5; so far\n% escape\n2. bc4 ", "!"),
        ("1. e4 e5 2. bb5 c6 3. Qh5 cb5 4. Q×f7++", "e4 e5 Bb5 c6 Qh5 cxb5 Qxf7+"),
        (
            "1.\u{a0}e4\u{2009}e5 (=) 2.♘f3± ♞c6+= 3.Bc4+- Bc5 N 4.0—0 \0 ½–½",
            "e4 e5 Nf3 Nc6 Bc4 Bc5 O-O",
        ),
        ("1. e4 (1. d4 d5 1-0 {over}) e5 2. Ngf3 1 : 0 {on time}", "e4 e5 Nf3"),
        (
            &format!("{start}3. exf6ep Nc6 4. fxg7 e5 5. gxh8(Q)"),
            &format!("{start}exf6 Nc6 fxg7 e5 gxh8=Q")[..],
        ),
        (
            &format!("{start}3. ef6e.p. Nc6 4. fxg7 e5 5. g7h8n"),
            &format!("{start}exf6 Nc6 fxg7 e5 gxh8=N")[..],
        ),
        (
            "Round 1 – 2024\n=====\n[event \"x\"] [ White “A” ]\n[Black B]\n1. e4\n\nRound 2\n",
            "e4 *",
        ),
    ] {
        let [record] = &read(typed)[..] else { panic!("not one game: {typed}") };
        let report = record.report();
        if clean == "!" {
            // A `b` that can be a pawn is one, legal or not.
            assert_eq!((report.status, report.plies), (Status::Invalid, 2));
            continue;
        }
        let serious = report
            .findings
            .iter()
            .find(|finding| finding.severity > Severity::Note && finding.code != Code::BadTag);
        assert_eq!(serious, None, "{typed}");
        assert_eq!(report.final_position, read(clean)[0].report().final_position, "{typed}");
    }
}

#[test]
fn each_language_has_its_piece_letters() {
    let expected =
        read("1. e4 e5 2. Nf3 d5 3. Bb5+ Ke7 4. Qe2 a6 5. Rg1 dxe4 *")[0].report().final_position;
    for (code, letters) in [
        ("de", "S L K D T"),
        ("fr", "C F R D T"),
        ("es", "C A R D T"),
        ("it", "C A R D T"),
        ("nl", "P L K D T"),
        ("pt", "C B R D T"),
        ("ru", "К С Кр Ф Л"),
        ("pl", "S G K H W"),
        ("cs", "J S K D V"),
    ] {
        let [n, b, k, q, r] = letters.split(' ').collect::<Vec<_>>()[..] else { unreachable!() };
        let text = format!("1. e4 e5 2. {n}f3 d5 3. {b}b5+ {k}e7 4. {q}e2 a6 5. {r}g1 dxe4 *");
        let options = Options { language: code.parse().unwrap(), ..Options::default() };
        for bytes in [text.as_bytes(), &encoding_rs::WINDOWS_1251.encode(&text).0] {
            let Some(Ok(Entry::Game(record))) = Reader::with_options(bytes, options).next() else {
                panic!("{code}")
            };
            assert_eq!(record.report().final_position, expected, "{code}");
        }
        let unannounced = read(&text)[0].report().clone();
        let error =
            unannounced.findings.iter().find(|finding| finding.code == Code::Syntax).unwrap();
        assert!(
            unannounced.plies == 2
                && error.message.contains("--language")
                && error.message.contains(code),
            "{error:?}"
        );
    }
}

#[test]
fn a_finding_is_placed_in_characters() {
    let report = read("[White \"É\"]\r\r1. e4 {für dich ♞} Ke7 *")[0].report().clone();
    let illegal = report.findings.iter().find(|finding| finding.code == Code::IllegalMove).unwrap();
    assert_eq!((illegal.line, illegal.column), (3, 20));
}

#[test]
fn a_knight_set_apart_from_its_square_is_not_a_pawn_move() {
    let report = read("1. e4 e5 2. N f3 *")[0].report().clone();
    assert_eq!((report.status, report.plies), (Status::Invalid, 2));
    assert!(report.findings.iter().any(|finding| finding.message.ends_with("without a space")));
}

#[test]
fn scoresheet_forms_replay_with_a_note() {
    for (typed, clean) in [
        ("e4 d5 ed e5 de fxe6", "e4 d5 exd5 e5 dxe6 fxe6"),
        ("e4 d5 exd c6 dc a6 cb a5 baQ", "e4 d5 exd5 c6 dxc6 a6 cxb7 a5 bxa8=Q"),
        ("e4 e5 Nf3 Nf6 Bc4 Bc5 Kg1 Ke8-g8", "e4 e5 Nf3 Nf6 Bc4 Bc5 O-O O-O"),
        ("d4 d5 c4N e6TN Nc3N! Bb4!N Qa4+N c6", "d4 d5 c4 e6 Nc3 Bb4 Qa4+ c6"),
    ] {
        let report = one(&format!("1. {typed} *")).report;
        assert_eq!(report.final_position, one(clean).report.final_position, "{typed}");
        assert!(report.status == Status::Valid && report.has(Code::NonstandardNotation), "{typed}");
        assert!(!report.has(Code::WrongMark), "{typed}");
    }
}

#[test]
fn an_old_books_moves_are_read_or_refused_with_the_cause() {
    let spaced = "1. P - K 4 P - K 4 2. Kt - K B 3 Kt - Q B 3 3. B - Kt 5 P - Q R 3 \
        4. B × Kt Q P × B 5. O - O B - Q 3 *";
    let clean = one("e4 e5 Nf3 Nc6 Bb5 a6 Bxc6 dxc6 O-O Bd6 *");
    assert_eq!(one(spaced).report.final_position, clean.report.final_position);
    for (text, cause) in [
        ("1. P-K4, P-K4!; 2. Kt-KB3, Kt-QB3.", Some("take each such ; out")),
        ("1. P-K4 P-K4; 25 years ago\n*", None),
        ("[Event \"?\"] 1. p-k4 p-k4 *", Some("written in capitals")),
    ] {
        let error = one(text).report.findings.into_iter().find(Finding::is_error);
        assert_eq!(error.is_some(), cause.is_some(), "{text}");
        assert!(error.zip(cause).is_none_or(|(it, cause)| it.message.ends_with(cause)), "{text}");
    }
}

#[test]
fn dots_announce_black_wherever_they_stand() {
    for dots in ["2...", "2. ...", "2 ...", "2.\n...", "2. …"] {
        assert!(one(&format!("1. e4 e5 {dots} Nf3 *")).report.has(Code::WrongMoveNumber), "{dots}");
        assert!(!one(&format!("1. e4 e5 2. Nf3 {dots} d6 *")).report.has(Code::WrongMoveNumber));
    }
}

#[test]
fn a_repeated_tag_starts_a_game_only_with_a_new_header() {
    let roster = "[Event \"E\"]\n[White \"A\"]\n[Black \"B\"]\n[Result \"*\"]\n";
    for (more, games) in [
        ("[Event \"E\"]\n", 1),
        ("[White \"A\"]\n[Black \"B\"]\n", 1),
        ("[ECO \"A00\"]\n[eco \"A01\"]\n", 1),
        ("\n[White \"C\"]\n", 2),
        (roster, 2),
        (&format!("[Result \"*\"]\n{roster}"), 2),
        ("[White \"C\"]\n[Black \"D\"]\n[Event \"E\"]\n[Result \"*\"]\n", 2),
    ] {
        let records = read(&format!("{roster}{more}\n1. e4 *"));
        assert_eq!((records.len(), records[games - 1].report.plies), (games, 1), "{more}");
        assert!(games == 2 || records[0].report.has(Code::BadTag));
    }
}

#[test]
fn no_value_of_a_repeated_tag_is_lost() {
    let game =
        one("[White \"?\"][White \"A\"][ECO \"A00\"][ECO \"B00\"][ECO \"A00\"] 1. e4 *").game();
    assert_eq!((game.tag("White"), game.tag("ECO")), (Some("A"), Some("A00")));
    assert!(game.to_string().ends_with("{[ECO \"B00\"]} 1. e4 *\n"));
}

#[test]
fn odd_tags_keep_their_game_whole() {
    let record =
        one("[\nEvent \"E\"]\n[White\r\n \"A\"]\n[White Elo \"2000\"]\n[Black \"B\"\n]\n1. e4 *");
    let game = record.game();
    let values = ["Event", "White", "White_Elo", "Black"].map(|name| game.tag(name));
    assert_eq!(values, [Some("E"), Some("A"), Some("2000"), Some("B")]);
    assert_eq!((record.report.status, record.report.plies), (Status::Valid, 1));
}

#[test]
fn a_forfeit_is_never_a_glyph_and_never_lost() {
    let white = Some(Forfeit::Win(Color::White));
    for (text, forfeit, kept) in [
        ("[Result \"+--\"] +--", white, "[OriginalResult \"+--\"]"),
        ("[Result \"-:+\"] *", Some(Forfeit::Win(Color::Black)), "[OriginalResult \"-:+\"]"),
        ("[Result \"+/-\"] 1. e4 +/- {no show}", white, "1. e4 {no show} 1-0"),
        ("[Result \"-/-\"] -/-", Some(Forfeit::Double), "[Result \"*\"]"),
        ("[Result \"1-0\"] +:-", white, "{+:-} 1-0"),
        ("[Result \"1-0\"] +/- 1-0", white, "{+/-} 1-0"),
        ("[Result \"1-0\"] {+-} 1-0", white, "{+-} 1-0"),
        ("[Result \"1-0\"][Termination \"Unplayed\"] 1-0", white, "[Termination \"Unplayed\"]"),
        ("[Result \"1-0\"] 1. e4 {Black forfeits} 1-0", white, "{Black forfeits} 1-0"),
        ("[Termination \"Time forfeit\"] 1. e4 e5 1-0", None, "1. e4 e5 1-0"),
        ("[Event \"Default Open\"][Result \"1-0\"] 1-0", None, "\n1-0"),
        ("[Result \"1-0\"] {no show} +--", white, "{no show} {+--} 1-0"),
    ] {
        let record = one(text);
        let pgn = record.game().to_string();
        assert_eq!(
            (record.report.status, record.report.forfeit),
            (Status::Valid, forfeit),
            "{text}"
        );
        assert!(pgn.contains(kept) && !pgn.contains('$'), "{pgn}");
    }
    for (text, glyph) in [
        ("1. e4 +/- e5 2. Qh5 +--", "$20 *"),
        ("[Result \"*\"] +-", "\n$18 *"),
        ("[Event \"?\"] -+ *", "\n$19 *"),
    ] {
        let assessed = one(text);
        assert_eq!((assessed.report.result, assessed.report.forfeit), (Outcome::Unknown, None));
        assert!(assessed.game().to_string().trim_end().ends_with(glyph), "{text}");
    }
}

#[test]
fn half_a_point_against_none_is_a_result() {
    let (white, black) = (Outcome::HalfPoint(Color::White), Outcome::HalfPoint(Color::Black));
    for (text, result, status) in [
        ("1. e4 ½ – 0", white, Status::Valid),
        ("1. e4 0-1/2", black, Status::Valid),
        ("[Result \"0-0.5\"] 0:0,5", black, Status::Valid),
        ("1. e4 0.5-0.5", Outcome::Draw, Status::Valid),
        ("1. f3 e5 2. g4 Qh4# 0-1/2", black, Status::Valid),
        ("1. f3 e5 2. g4 Qh4# 1/2-0", white, Status::Invalid),
    ] {
        let record = one(text);
        assert_eq!((record.report.result, record.report.status), (result, status), "{text}");
        assert_eq!(one(&record.game().to_string()).report.result, result, "{text}");
    }
}

#[test]
fn a_variant_that_only_names_a_position_is_replayed_from_its_fen() {
    let fen = "[FEN \"4k3/8/8/8/8/8/4P3/4K3 w - - 0 1\"]";
    for (label, fen, status) in [
        ("wild/8a", fen, Status::Valid),
        ("Knight odds", fen, Status::Valid),
        ("eco/B20", fen, Status::Valid),
        ("Thematic", "", Status::Valid),
        ("wild/8", "", Status::Skipped),
        ("wild/0", fen, Status::Skipped),
        ("wild/17", fen, Status::Skipped),
    ] {
        assert_eq!(
            one(&format!("[Variant \"{label}\"]{fen} 1. e3 *")).report.status,
            status,
            "{label}"
        );
    }
}

#[test]
fn a_forums_wrappers_part_games_even_without_tags() {
    let records = read("[pgn]1. e4 e5[/pgn] and then\n[PGN height=300]\n1. d4 d5 2. c4 *[/PGN]");
    let outcomes: Vec<_> = records.iter().map(|it| (it.report.status, it.report.plies)).collect();
    assert_eq!(outcomes, [(Status::Valid, 2), (Status::Valid, 3)]);
}
