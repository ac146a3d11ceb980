//! The page that `export` writes.

use super::exported;
use crate::boards::driver::{Browser, DOWN, END, ENTER, HOME, LEFT, RIGHT, TAB, UP};
use crate::common::Sandbox;

const GAMES: &str = r#"[White "First"]
[Black "Second"]

1. e4 {[%eval 0.3]} e5 (1... c5 {The Sicilian. [%cal Gg1f3]} 2. Nf3) 2. Nf3 {[%eval 0.2]} Nc6
3. Bb5 {[%eval 0.4]} *

[White "Third"]
[Black "Fourth"]

1. d4 e6 2. Nc3 Bb4 3. Ne4 *
"#;

in_both_browsers!(an_exported_game_is_stepped_through);

fn an_exported_game_is_stepped_through(browser: Browser) {
    let browser = exported(browser, GAMES);
    assert_eq!(browser.count("#board .piece"), 32);
    browser.press(&[RIGHT, RIGHT]);
    browser.expect_position("rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w");
    browser.press(&[DOWN]);
    browser.expect_text("#opening", "Sicilian");
    assert_eq!(browser.count(".shapes path"), 1);
    browser.press(&[UP, END]);
    browser.expect_text("#opening", "Ruy Lopez");
    browser.expect_text(".move[aria-current]", "Bb5");
    browser.press(&[LEFT]);
    browser.expect_text("#place", "Nc6");
    browser.click(".side .move:last-of-type");
    browser.expect_position("rnbqkbnr/pp1ppppp/8/2p5/4P3/5N2/PPPP1PPP/RNBQKB1R b");
    browser.press(&[HOME, "f"]);
    browser.expect_text("#near", "Second");
    assert_eq!(browser.count("[data-square=h1]:first-child"), 1);
    browser.click("#graph");
    assert_eq!(browser.count(".move[aria-current]"), 1);

    browser.press(&[END, LEFT]);
    browser.reload();
    browser.expect_text("#place", "Nc6");
    browser.expect("location.hash", "#game=1&step=6");

    browser.click(".entry:nth-child(1)");
    browser.press(&[HOME, RIGHT, RIGHT, DOWN]);
    browser.expect_text("#place", "1… c5");

    browser.click(".entry:nth-child(2)");
    browser.expect_text("#place", "3. Ne4");
    browser.expect_text(".finding[aria-current=true]", "pinned by the bishop on b4");
    assert_eq!((browser.count(".noted[data-square=b4]"), browser.count("#graph[hidden]")), (1, 1));
    browser.evaluate("location.hash = '#game=1&step=3'");
    browser.expect_text("#place", "1… c5");
    browser.assert_quiet_console();
}

const REPETITION: &str = "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 5. e4 *";

#[test]
#[ignore = "needs Chromium"]
fn a_report_is_searched_and_toured_by_its_findings() {
    let game = |white: &str, moves: &str| {
        format!("[White \"{white}\"]\n[Black \"Black, B.\"]\n\n{moves}\n\n")
    };
    let first = game("Adams, M", REPETITION) + &game("Rohde, Michael A", "1. d4 $146 d5 $7 *");
    let second = game("Müller, Jürgen", REPETITION) + &game("White, A.", "1. c4 *").repeat(40);
    let sandbox = Sandbox::new();
    sandbox.write("one.pgn", first).write("two.pgn", second);
    sandbox.run(&["export", "two.pgn", "-o", "two.pgn.gz"]);
    let packed = sandbox.bytes("two.pgn.gz");
    sandbox.write("cut.pgn.gz", &packed[..packed.len() - 9]);
    let browser = Browser::chromium();
    browser.open_page(
        sandbox.run(&["export", "one.pgn", "cut.pgn.gz", "--to", "html"]).out.as_bytes(),
    );

    browser.expect_text("#faults", "cut.pgn.gz");
    browser.expect_text(".finding[aria-current]", "missed-draw-claim · one.pgn, line 4");
    browser.press(&["n", "n"]);
    browser.expect_text("#title", "Müller");
    browser.expect_text(".finding[aria-current]", "cut.pgn.gz, line 9");
    browser.press(&["["]);
    browser.expect_text("#moves", "d4 N d5 □");

    browser.click("#only-findings");
    browser.press(&["]"]);
    browser.expect_text("#title", "Müller");
    browser.click("#only-findings");

    browser.click("#search");
    browser.press(&[TAB; 4]);
    assert_eq!(browser.evaluate("document.activeElement.id"), "first");
    browser.resize(900, 700);
    for (typed, found) in [("Michael Adams", "Adams, M"), ("muller", "Müller")] {
        browser.fill("#search", typed);
        browser.expect_text("#found", "1 of");
        browser.expect_text(".entry:not([hidden]) .badges", "notes");
        browser.press(&[ENTER]);
        browser.expect_text("#title", found);
    }
    browser.assert_quiet_console();
}

#[test]
#[ignore = "needs Chromium"]
fn a_long_game_keeps_its_comment_in_view_and_prints_whole() {
    let words = "Many words stand here, so that the comment takes several lines. ".repeat(6);
    let moves =
        ["Nf3", "Nf6", "Ng1", "Ng8", "e4", "e5"].map(|mv| format!("{mv} {{{words}\n\nNext.}}"));
    let browser = exported(Browser::chromium(), &format!("{} Ke3 1-0", moves.join(" ")));
    browser.press(&[HOME]);
    for _ in moves {
        browser.press(&[RIGHT]);
        assert!(browser.shows(".move[aria-current]") && browser.shows(".comment[aria-current]"));
    }
    browser.expect_text(".comment[aria-current]", "lines.\n\nNext.");
    browser.medium("print");
    browser.resize(720, 3000);
    assert!(browser.shows(".finding.error") && browser.shows(".result") && !browser.shows("#back"));
}
