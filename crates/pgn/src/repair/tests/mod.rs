//! Each kind of slip, and each kind of damage that must be left alone.

mod accuracy;

use super::*;
use crate::check::Verifier;
use crate::finding::{Code, Finding, Severity};
use crate::grammar::Place;
use crate::reader::Record;
use crate::reader::RecordExt;

/// Morphy against the Duke of Brunswick and Count Isouard, Paris 1858.
const OPERA: &str = "1. e4 e5 2. Nf3 d6 3. d4 Bg4 4. dxe5 Bxf3 5. Qxf3 dxe5 6. Bc4 Nf6 7. Qb3 Qe7 \
    8. Nc3 c6 9. Bg5 b5 10. Nxb5 cxb5 11. Bxb5+ Nbd7 12. O-O-O Rd8 13. Rxd7 Rxd7 14. Rd1 Qe6 \
    15. Bxd7+ Nxd7 16. Qb8+ Nxb8 17. Rd8# 1-0";

fn findings(text: &str) -> Vec<Finding> {
    Record::check(1, Place::START, text.as_bytes(), Options::default()).report().findings.clone()
}

fn finding(text: &str, code: Code) -> Option<Finding> {
    findings(text).into_iter().find(|finding| finding.code == code)
}

/// Those of the first finding that has any.
pub(super) fn suggestions(text: &str) -> Vec<Suggestion> {
    let mut offers = findings(text).into_iter().map(|finding| finding.suggestions);
    offers.find(|offer| !offer.is_empty()).unwrap_or_default()
}

/// The game with every repair made that is certain.
pub(super) fn mended(text: &str) -> String {
    let (mut text, mut verifier) = (text.as_bytes().to_vec(), Verifier::new(Options::default()));
    while let Some(found) =
        first_break(&text, &mut verifier.parser, verifier.options).filter(|found| found.is_certain)
    {
        text = apply(&text, verifier.options, &found.suggestions[0]);
    }
    String::from_utf8(text).unwrap()
}

pub(super) fn main_line(text: &str) -> Vec<String> {
    let game = crate::game::read_game(text.as_bytes(), &mut Verifier::new(Options::default()));
    let san = |node| Some(game.position(game.parent(node)?).san(game.move_at(node)?));
    game.main_line().filter_map(san).collect()
}

#[test]
fn each_kind_of_slip_is_named_and_mended() {
    #[rustfmt::skip]
    let cases = [
        ("Bc4", "Bb4", "did you mean 6. Bc4? The other 22 half-moves then replay", "Bc4 {plycheck: was Bb4}"),
        // 6. Be2 leads to the same mate, and this slip is not likely enough to rule it out.
        ("Bc4", "Bc5", "did you mean 6. Bc4?", "Bc5"),
        ("c6", "c5", "did you mean 8... c6 instead of c5?", "c6 {plycheck: was c5}"),
        ("Qb3", "Rb3", "did you mean 7. Qb3?", "Qb3 {plycheck: was Rb3}"),
        ("Nbd7", "Nd7", "did you mean 11... Nbd7?", "Nbd7 {plycheck: was Nd7}"),
        // A lost move that brought a rook to d1 fits too, so this is only offered.
        ("O-O-O", "O-O", "did you mean 12. O-O-O instead of O-O?", "O-O"),
        ("Nf6", "Nf9!?", "did you mean 6... Nf6?", "Nf6!? {plycheck: was Nf9}"),
        ("Bg4 ", "", "is 3... Bg4 missing?", "Bg4 {plycheck: was missing} "),
        ("Qb3 ", "", "is 7. Qb3 missing?", "Qb3 {plycheck: was missing} "),
        ("Qe7", "Qe7 Qe7", "is Qe7 written twice?", "Qe7 {plycheck: removed Qe7}"),
        ("Bg5 b5", "b5 Bg5", "did you mean 9. Bg5 and 9... b5, in that order?",
            "Bg5 {plycheck: was b5} b5 {plycheck: was Bg5}"),
        ("Qe7", "Qe7 Qb3 Qe7", "is Qb3 Qe7 written twice?",
            "Qe7 {plycheck: removed Qb3} {plycheck: removed Qe7}"),
        ("Rd8#", "Rd8# Kd5 18. Ke4", "is Kd5 Ke4 only an electronic board",
            "Rd8# {plycheck: removed Kd5} {plycheck: removed Ke4}"),
    ];
    for (true_text, slip, question, repaired) in cases {
        let broken = OPERA.replacen(true_text, slip, 1);
        let message = suggestions(&broken)[0].message.clone();
        assert!(message.starts_with(question), "{slip}: {message}");
        assert_eq!(mended(&broken), OPERA.replacen(true_text, repaired, 1));
    }
}

#[test]
fn a_guess_that_nothing_confirms_is_offered_but_not_applied() {
    let game = "1. e4 e5 2. exd5 *";
    assert_eq!(suggestions(game)[0].san, "d5");
    assert_eq!(mended(game), game);
    let mate = "1. f3 e5 2. g4 Qh5# 0-1";
    assert_eq!(mended(mate), mate.replace("Qh5#", "Qh4# {plycheck: was Qh5#}"));
}

#[test]
fn a_whole_move_is_found_where_the_numbers_skip_one() {
    let message = &suggestions(&OPERA.replace("2. Nf3 d6 ", ""))[0].message;
    assert!(message.starts_with("are 2. Nf3 and 2... d6 missing?"), "{message}");
}

#[test]
fn moves_numbered_after_one_was_lost_are_numbered_anew() {
    let mut moves = main_line(OPERA);
    moves.remove(5);
    let pairs = moves.chunks(2).zip(1..).map(|(pair, n)| format!("{n}. {} ", pair.join(" ")));
    let broken = pairs.collect::<String>() + "1-0";
    assert_eq!(mended(&broken), OPERA.replace("Bg4", "Bg4 {plycheck: was missing}"));
}

#[test]
fn two_slips_make_one_repair() {
    let broken = OPERA.replace("Bc4", "Rc4").replace("Nbd7", "Nd7");
    let first = &suggestions(&broken)[0];
    let edits: Vec<_> = links(first).map(|link| (link.ply, &*link.san, remark(link))).collect();
    let expected = [(10, "Bc4", "plycheck: was Rc4"), (21, "Nbd7", "plycheck: was Nd7")];
    assert_eq!(edits, expected.map(|(ply, san, remark)| (ply, san, remark.to_owned())));
    assert_eq!(main_line(&mended(&broken)), main_line(OPERA));
}

#[test]
fn a_suggestion_is_applied_to_the_line_that_it_is_for() {
    let text = "1. e4 (1. d4 d5 2. Nf9) e5 2. Nf9 *";
    let applied = findings(text).into_iter().filter(stops_line).map(|finding| {
        assert_eq!(finding.suggestions[0].edit.span.of(text.as_bytes()), b"Nf9");
        String::from_utf8(apply(text.as_bytes(), Options::default(), &finding.suggestions[0]))
    });
    assert_eq!(
        applied.map(Result::unwrap).collect::<Vec<_>>(),
        [
            "1. e4 (1. d4 d5 2. Nf3 {plycheck: was Nf9}) e5 2. Nf9 *",
            "1. e4 (1. d4 d5 2. Nf9) e5 2. Nf3 {plycheck: was Nf9} *",
        ]
    );
}

#[test]
fn side_lines_are_repaired_even_behind_a_break() {
    let side_line = "(6. Qb3 b6 7. Bc5 Qd7 8. Nc3 Nf6 9. Bg5 Be7 10. Bxf7+)";
    let broken = OPERA.replace("Nf6", &format!("{side_line} Nf6")).replace("2. Nf3", "2. Nf4");
    let repaired =
        broken.replace("Nf4", "Nf3 {plycheck: was Nf4}").replace("Bc5", "Bc4 {plycheck: was Bc5}");
    assert_eq!(mended(&broken), repaired);
}

#[test]
fn a_very_long_game_still_gets_its_suggestion() {
    let shuffles = "Nf3 Nf6 Ng1 Ng8 ".repeat(2_000);
    let first = &suggestions(&format!("{shuffles} Nf3 Nf7 Ng1 Ng8 {shuffles} *"))[0];
    assert_eq!((first.ply, &*first.san), (8_001, "Nf6"));
}

#[test]
fn a_gap_in_the_numbers_is_reported_as_missing_moves() {
    let lost = "7. Qb3 Qe7 8. Nc3 c6 9. Bg5 b5 ";
    for (lost, half_moves) in [(lost, 6), (&lost[7..], 5)] {
        let broken = OPERA.replace(lost, "");
        let missing = finding(&broken, Code::MissingMoves).unwrap();
        assert_eq!(missing.severity, Severity::Warning);
        let ending = format!("to 10, so {half_moves} half-moves seem to be missing");
        assert!(missing.message.ends_with(&ending), "{}", missing.message);
        assert_eq!((suggestions(&broken).len(), mended(&broken)), (0, broken));
    }
    let headless = &OPERA[OPERA.find("9. ").unwrap()..];
    let message = finding(headless, Code::MissingMoves).unwrap().message;
    assert_eq!(message, "the numbers start at 9, so 16 half-moves seem to be missing");
}

#[test]
fn a_number_that_is_only_miswritten_is_no_gap() {
    let set_up = "[FEN \"4k3/8/8/8/8/8/4P3/4K3 w - - 0 1\"] 40. e4 Ke7 41. e5 Ke9 *";
    let last = OPERA.replace("17.", "71.");
    for text in [&OPERA.replace(" 7.", " 17."), &OPERA.replace("12.", "2."), &last, set_up] {
        assert_eq!(finding(text, Code::MissingMoves), None, "{text}");
    }
    let replays = finding("1. e4 e5 4. Nf3 Nc6 5. Bb5 *", Code::MissingMoves).unwrap();
    assert_eq!(replays.severity, Severity::Note);
}

#[test]
fn an_illegal_move_that_may_have_stood_is_named_and_kept() {
    let rest = "5. g3 Nc6 6. Bg2 Bxd2+ 7. Nbxd2 d6 8. O-O O-O *";
    for (text, label) in [
        (format!("1. d4 e6 2. c4 Bb4+ 3. Nf3 Nf6 4. Bd2 Qe7 {rest}"), "3. Nf3"),
        ("1. d4 e6 2. c4 Bb4+ 3. Nf3 Nf6 4. e3 O-O 5. Ke2 d5 *".into(), "3. Nf3"),
        ("1. d4 e6 2. Nc3 Bb4 3. Ne4 d5 4. c3 dxe4 5. cxb4 *".into(), "3. Ne4"),
        ("1. e4 b6 2. Nf3 Ba6 3. g3 e6 4. Bg2 Nf6 5. O-O Be7 6. Re1 *".into(), "5. O-O"),
        ("1. e4 e5 2. Nf3 a6 3. Bc4 a5 4. Rg1 a4 5. Rh1 h6 6. O-O h5 7. Re1 *".into(), "6. O-O"),
    ] {
        let stood = finding(&text, Code::IllegalMoveStood).expect(&text);
        assert!(stood.message.starts_with(&format!("{label} may have stood")), "{text}");
        assert_eq!(mended(&text), text);
    }
}

#[test]
fn a_move_did_not_stand_if_the_rest_does_not_follow_from_it() {
    for text in [
        "1. d4 e6 2. c4 Bb4+ 3. Nf3 *",
        "1. d4 e6 2. c4 Bb4+ 3. Nf3 Bxe1 4. Qxe1 *",
        "1. d4 e6 2. c4 Bb4+ 3. Nf3 Nf6 4. Nxd5 *",
        "1. e4 e5 2. Bc5 Nf6 *",
    ] {
        assert_eq!(finding(text, Code::IllegalMoveStood), None, "{text}");
    }
}
