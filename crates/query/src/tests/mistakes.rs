//! Each mistake is named and placed.

use super::*;
use crate::error::{DEEPEST_EITHER, DEEPEST_NESTING, LONGEST_QUERY};

fn refusal(text: &str) -> QueryError {
    Query::parse(text, Language::English).expect_err(text)
}

#[test]
fn a_mistake_has_its_place_and_its_cause() {
    for (text, place, cause) in [
        ("plys > 3", "plys", "did you mean `plies`?"),
        ("whiteelo > 3", "whiteelo", "did you mean `WhiteElo`?"),
        ("WhiteElo >", "", "is expected here"),
        ("", "", "is expected here"),
        ("WhiteElo > 1 AND plies > 3", "AND", "did you mean `and`?"),
        ("WhiteElo > 1 && plies > 3", "&&", "did you mean `and`?"),
        ("2000 < WhiteElo < 2500", "<", "cannot be chained"),
        ("(plies > 3", "(", "never closed"),
        ("White = \"Ståhl", "\"", "never closed"),
        ("result = 1-0", "1-0", "result = \"1-0\""),
        ("TimeControl = 180+2", "180+2", "\"180+2\""),
        ("Date > 2021.06", "2021.06", "\"2024.03\""),
        ("result = 1/2-1/2", "1/2-1/2", "double quotes"),
        ("Date > 2020.01.01", "2020.01.01", "double quotes"),
        ("speed = \"blits\"", "\"blits\"", "did you mean `blitz`?"),
        ("result = \"draw\"", "\"draw\"", "1/2-1/2"),
        ("finding(\"ilegal-move\")", "\"ilegal-move\"", "did you mean `illegal-move`?"),
        ("has(clock)", "clock", "did you mean `clocks`?"),
        ("Event ~ \"(\"", "\"(\"", "regular expression"),
        ("WhiteElo", "WhiteElo", "compare it"),
        ("WhiteElo + \"3\" > 1", "\"3\"", "a number is needed"),
        ("reach(check)", "reach", "did you mean `reaches`?"),
        ("on(\"Nd5\")", "on(\"Nd5\")", "inside reaches"),
        ("reaches(plies > 3)", "plies", "outside reaches"),
        ("reaches(chek)", "chek", "did you mean `check`?"),
        ("reaches(on(\"Nd5 Zd4\"))", "Zd4", "not a piece on squares"),
        ("reaches(on(\"Ka1-c\"))", "Ka1-c", "not a piece on squares"),
        ("reaches(on(\"Ka1-\"))", "Ka1-", "not a piece on squares"),
        ("reaches(on(Nd5))", "on(Nd5)", "on(\"Nd5 pe\")"),
        ("reaches(material(\"KRP\"))", "\"KRP\"", "KRPvKR"),
        ("reaches(move(\"e4 e5\"))", "\"e4 e5\"", "not one move"),
        ("reaches(position(\"e4 Ke7\"))", "\"e4 Ke7\"", "Ke7"),
        ("reaches(check for 0)", "0", "from 1"),
        ("reaches(not (check for 2))", "check for 2", "directly inside"),
        ("reaches(check) for 2", "reaches(check) for 2", "directly inside"),
        ("reaches(turn = \"red\")", "\"red\"", "white, black"),
    ] {
        let error = refusal(text);
        assert_eq!(&text[error.span.clone()], place, "{text}");
        assert!(error.to_string().contains(cause), "{text}: {error}");
    }
}

#[test]
fn nesting_and_length_have_limits() {
    let nested =
        |opening: &str, depth| format!("{}plies > 1{}", opening.repeat(depth), ")".repeat(depth));
    parsed(&nested("(", DEEPEST_NESTING));
    parsed(&nested("either(", DEEPEST_EITHER));
    assert_eq!(*refusal(&nested("(", DEEPEST_NESTING + 1)).kind, QueryErrorKind::TooDeep);
    assert_eq!(
        *refusal(&nested("either(", DEEPEST_EITHER + 1)).kind,
        QueryErrorKind::TooManyEithers
    );
    for endless in ["not ", "-", "abs("] {
        assert_eq!(*refusal(&endless.repeat(10_000)).kind, QueryErrorKind::TooDeep);
    }
    let wide = |terms| format!("plies{} = 7", "+0".repeat(terms));
    assert!(hit(&parsed(&wide(30_000)), SCHOLAR).is_some());
    assert_eq!(*refusal(&wide(LONGEST_QUERY)).kind, QueryErrorKind::TooLong);
}

#[test]
fn an_excerpt_is_one_short_printable_line() {
    let text =
        format!("plies > 1 and\nWhite = \"{}\u{1b}\" and\tplys > 3\nor game = 1", "é".repeat(90));
    let [before, wrong, after] = refusal(&text).excerpt();
    assert!(before.starts_with("...é") && before.ends_with("\\u001b\" and "), "{before}");
    assert_eq!([wrong, after], ["plys", " > 3"]);
}
