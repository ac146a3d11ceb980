//! What the language means, on small games written out here.

mod mistakes;

use plycheck_chess::notation::Language;
use plycheck_pgn::check::{Options, Verifier};

use super::*;
use crate::tag_condition::TagCondition;

fn hit(query: &Query, game: &str) -> Option<Hit> {
    query.matcher().check(&mut Verifier::new(Options::default()), game.as_bytes(), 7)
}

fn parsed(text: &str) -> Query {
    Query::parse(text, Language::English).unwrap_or_else(|error| panic!("{text}: {error}"))
}

#[track_caller]
fn assert_answers(game: &str, met: &[&str], unmet: &[&str]) {
    for text in met {
        assert!(hit(&parsed(text), game).is_some(), "not met: {text}");
    }
    for text in unmet {
        assert!(hit(&parsed(text), game).is_none(), "met: {text}");
    }
}

const TAGGED: &str = r#"[Event "Zürich \"Blitz\""][Site "?"][Date "2019.06.??"][Round "3.14"]
[White "Hübner, Robert"][Black "Black, B."][Result "1/2-1/2"][WhiteElo "2600"][BlackElo "1500?"]
[WhiteTitle ""][TimeControl "180+2"][EventDate "????.??.??"]

1. e4 {[%clk 0:03:00]} c5 1/2-1/2"#;

#[test]
fn tags_compare_as_numbers_or_as_text() {
    let met = [
        "WhiteElo > BlackElo",
        "abs(BlackElo - WhiteElo) = 1100",
        "-WhiteElo + 100 = -2500",
        "min(WhiteElo, BlackElo, 1600) = 1500 and max(WhiteElo, 3) = 2600",
        "2500 < WhiteElo",
        "WhiteElo = \"2600\"",
        "WHITEELO = 2600",
        "WhiteElo > \"900\" and \"0\" < game",
        "not (WhiteElo < \"abc\" or game >= \"x\" or game = \"x\") and game != \"x\"",
        "White = \"HÜBNER, robert\"",
        r#"Event = "zürich \"blitz\"""#,
        r#"Event ~ "^ZÜRICH\s.blitz""#,
        "Site = \"?\" and not has(Site)",
        "White > Black",
    ];
    assert_answers(
        TAGGED,
        &met,
        &["WhiteElo < 2600", "Event ~ \"bullet|rapid\"", "has(WhiteTitle)"],
    );
}

#[test]
fn a_missing_tag_or_a_mixed_comparison_meets_only_unequal() {
    for left in ["Annotator", "White", "WhiteElo + Annotator", "min(White, 3)", "ending"] {
        for sign in ["=", "<", "<=", ">", ">="] {
            assert_answers(TAGGED, &[&format!("{left} != 5")], &[&format!("{left} {sign} 5")]);
        }
    }
    assert_answers(TAGGED, &["plies + 0 != \"2\""], &["Annotator ~ \"\"", "Site >= \"\""]);
}

#[test]
fn fields_are_worked_out() {
    let met = [
        "game = 7 and plies = 2 and round = 3 and year = 2019",
        "result = \"½-½\" and status = \"valid\" and speed = \"Blitz\" and not has(ending)",
        "eco = \"B20\" and opening ~ \"sicilian\"",
        "player(\"robert hubner\") and white(\"Hubner, R\") and not black(\"Hubner\")",
        "has(clocks) and not has(evals) and not has(comments) and not has(variations)",
    ];
    assert_answers(TAGGED, &met, &["finding(\"illegal-move\")"]);
    let broken = "1. e4 {good [%eval 0.3]} (1. d4) e5 2. Ke3 Nf6 0-1";
    let met = [
        "result = \"0-1\" and status = \"invalid\" and plies = 2 and finding(\"illegal-move\")",
        "has(evals) and has(comments) and has(variations)",
    ];
    assert_answers(broken, &met, &["reaches(move(\"d4\"))", "has(clocks)"]);
}

#[test]
fn a_partly_known_date_must_be_in_the_range_for_certain() {
    let met =
        ["date = \"2019\"", "Date >= \"2019.06.01\"", "Date <= \"2019\"", "date < \"2019.07\""];
    let unmet = ["Date >= \"2019.06.15\"", "Date < \"2019.06.15\"", "EventDate > \"1900\""];
    assert_answers(TAGGED, &met, &unmet);
}

#[test]
fn a_game_of_another_variant_has_a_length_and_no_positions() {
    let game = "[Variant \"Bughouse\"]\n\n1. e4 d5 (1... e5) 2. exd5 Qxd5 3. P@e4 *";
    assert_answers(
        game,
        &["plies = 5 and status = \"skipped\""],
        &["reaches(ply = 0)", "has(eco)"],
    );
}

const SCHOLAR: &str = "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0";

#[test]
fn a_match_keeps_its_ply() {
    for (text, ply) in [
        ("plies > 3", None),
        ("reaches(on(\"K\"))", Some(0)),
        ("reaches(on(\"Bc4\") for 3)", Some(3)),
        ("reaches(move(\"Bc4\") then check)", Some(7)),
        ("result = \"1-0\" or reaches(move(\"Qh5\"))", Some(5)),
        ("not reaches(on(\"Ka1\")) and reaches(final)", Some(7)),
        ("either(reaches(move(\"Nf3\")))", Some(6)),
        ("(plies = 0 and reaches(ply = 1)) or reaches(ply = 2)", Some(2)),
    ] {
        assert_eq!(hit(&parsed(text), SCHOLAR), Some(Hit { number: 7, ply }), "{text}");
    }
}

#[test]
fn a_move_is_held_to_what_is_written() {
    let reaches = |moves: &[&str]| -> Vec<String> {
        moves.iter().map(|text| format!("reaches(move(\"{text}\"))")).collect()
    };
    let game = "1. e4 d5 2. exd5 c6 3. dxc6 Nf6 4. cxb7 e5 5. bxa8=N Bb4 6. Nf3 O-O 7. Bb5 Bxd2+ *";
    let met =
        reaches(&["Bd2", "Bxd2+", "Bbd2", "B4d2", "ba8", "bxa8=N", "0-0", "e8g8", "g1f3", "a8=N"]);
    let unmet =
        reaches(&["Bxb4", "Bb5+", "Bxd2#", "Bcd2", "bxa8=Q", "O-O-O", "Kg8", "Kh8", "b7", "a8=Q"]);
    for (texts, expected) in [(met, true), (unmet, false)] {
        for text in texts {
            assert_eq!(hit(&parsed(&text), game).is_some(), expected, "{text}");
        }
    }
}

#[test]
fn positions_and_pawns_are_given_as_moves_or_as_a_fen() {
    let met = [
        "reaches(position(\"1. e4 Nc6 2. Bc4 e5\") and ply = 4)",
        "reaches(position(\"rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1\"))",
        "reaches(position(\"rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR\"))",
        "reaches(pawns(\"8/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/8\") for 5)",
        "reaches(material(\"QRRBBNNP*vQRRBBNNPPPPPPP\"))",
        "reaches(on(\"Qe-g Q5-7 pd8-a7\") and count(\"P Pe\") - count(\"p\") = 1)",
    ];
    let unmet = [
        "reaches(position(\"rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b Kkq - 0 1\"))",
        "reaches(pawns(\"e4 e5\") for 6)",
        "reaches(material(\"QRRBBNNPPPPPPPvQRRBBNNP*\"))",
    ];
    assert_answers(SCHOLAR, &met, &unmet);
    let colours_reversed =
        "[FEN \"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b KQkq - 0 1\"] 1... e5 *";
    let reversed = ["either(reaches(position(\"e4\")))", "reaches(either(pawns(\"e4\") for 1))"];
    assert_answers(colours_reversed, &reversed, &["reaches(position(\"e4\"))"]);
}

#[test]
fn tags_that_settle_the_question_spare_the_replay() {
    let query = parsed("(WhiteElo > 2700 and reaches(check)) or (result = \"0-1\" and plies > 1)");
    let mut verifier = Verifier::new(Options::default());
    assert_eq!(query.matcher().check(&mut verifier, TAGGED.as_bytes(), 1), None);
    assert_eq!(verifier.line.plies(), 0);
}

#[test]
fn the_last_game_is_known_only_where_the_query_bounds_it() {
    for (text, last) in [
        ("game <= 10 and plies > 3", Some(10)),
        ("game = 3 or 20 > game", Some(19)),
        ("game = 3 or plies > 3", None),
        ("not game < 5", None),
    ] {
        assert_eq!(parsed(text).last_game(), last, "{text}");
    }
}

#[test]
fn tag_flags_want_any_value_and_exclude_every_negated_one() {
    let is_met = |flags: &[&str]| {
        let selection = Selection::parse(flags.iter().map(|&it| ("tag", it)), Language::English);
        hit(&selection.unwrap().query, TAGGED).is_some()
    };
    assert!(is_met(&["event~zurich", "Event=Paris", "WhiteTitle!=BOT", "Annotator!~x"]));
    assert!(!is_met(&["Event!=Paris", "Event !~ blitz"]));
    assert!(!is_met(&["Event~zurich", "Result=1-0"]));
    for refused in ["WhiteElo>=2500", "WhiteElo<2500", "Site==London", "=x", "Site"] {
        assert_eq!(
            refused.parse::<TagCondition>().err(),
            Some(QueryErrorKind::TagCondition),
            "{refused}"
        );
    }
}

#[test]
fn a_date_tag_equals_its_day_however_that_is_written() {
    let game = "[UTCDate \"2022.04.16\"] 1. e4 *";
    assert_answers(game, &["UTCDate = \"2022-04-16\""], &["UTCDate = \"2022-04-17\""]);
}

#[test]
fn criteria_are_joined_by_and_and_their_values_by_or() {
    let select = |given: &[(&'static str, &'static str)]| {
        Selection::parse(given.iter().copied(), Language::English)
    };
    let is_met = |given| hit(&select(given).unwrap().query, TAGGED).is_some();
    assert!(is_met(&[("player", "hubner"), ("side", "white"), ("years", "2001,2018..2019")]));
    assert!(is_met(&[("result", "1-0"), ("result", "½-½"), ("time-control", "180+2")]));
    assert!(!is_met(&[("player", "hubner"), ("side", "black")]));
    assert!(!is_met(&[("where", "plies = 2"), ("where", "plies = 3")]));
    for (name, value, cause) in [
        ("ratng", "1..", "did you mean `rating`?"),
        ("side", "white", "without `player`"),
        ("sample", "2", "from 0 to 1"),
        ("ending", "mate", "checkmate"),
    ] {
        let error = select(&[(name, value)]).unwrap_err();
        assert!(error.criterion == name && error.to_string().contains(cause), "{error}");
    }
}
