//! Searching, analysing and editing on the live board.

use super::{keys, live, press};
use crate::boards::ServingRepl;
use crate::boards::driver::{Browser, END, ENTER};

const CLUB: &str = r#"[White "White, A."]
[Black "Black, B."]

1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 *

[White "Müller, J."]
[Black "Black, B."]

1. d4 d5 2. c4 {[%clk 0:05:00]} e6 3. Nc3 Nf6 *

[White "Black, B."]
[Black "White, A."]

1. e4 e5 2. Nf3 Nc6 3. Bb6 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 *
"#;

in_both_browsers!(a_coach_finds_a_game_edits_it_and_saves);

fn a_coach_finds_a_game_edits_it_and_saves(browser: Browser) {
    let terminal = ServingRepl::web(CLUB);
    let browser = live(browser, &terminal);
    keys(&browser, &[END]);
    press(&browser, "#games");
    browser.expect_text("#total", "3 games");
    browser.fill("#words", &format!("muller{ENTER}"));
    browser.expect_text("#total", "1 game");
    press(&browser, "#here");
    browser.expect_text("#listed", "at 3... a6");
    browser.fill("#query", &format!("plys > 3{ENTER}"));
    browser.expect_text("#game-list-message", "^^^^");
    browser.fill("#query", &format!("reaches(move(\"c4\")){ENTER}"));
    browser.expect_text("#listed", "at 2. c4");
    press(&browser, "#listed .entry");
    browser.expect_text(".move[aria-current]", "c4");

    press(&browser, "#annotate");
    browser.expect("document.getElementById('comment').value", "[%clk 0:05:00]");
    browser.press(&["!"]);
    browser.click("#glyphs label:has([value='5'])");
    press(&browser, "#annotation .primary");
    browser.expect_text(".move[aria-current]", "c4!?");
    press(&browser, "#edit-tags");
    browser.fill("[name=Result]", &format!("won{ENTER}"));
    browser.expect_text("#tagging-message", "A result is");
    browser.fill("[name=Result]", "*");
    browser.fill("[name=Site]", &format!("Zürich{ENTER}"));
    browser.expect("document.getElementById('tagging').open", "false");

    press(&browser, "#paste");
    browser.fill("#pasted", "dxc4 3. e3");
    press(&browser, "#pasting .primary");
    press(&browser, "#promote");
    browser.expect_text(".side", "e6");
    press(&browser, ".side .move");
    press(&browser, "#delete");
    press(&browser, "#save");
    browser.expect_text("#message", "Saved");
    let saved = terminal.sandbox.read("game.pgn");
    for part in ["[Site \"Zürich\"]", "2. c4 $5 {", "[%clk 0:05:00]", "2... dxc4 3. e3 *", "3. Bb6"]
    {
        assert!(saved.contains(part), "{part} in {saved}");
    }
    browser.assert_quiet_console();
}

#[test]
#[ignore = "needs Chromium"]
fn a_game_is_repaired_analysed_and_drilled() {
    let terminal = ServingRepl::web(CLUB);
    let browser = live(Browser::chromium(), &terminal);
    press(&browser, "#games");
    press(&browser, "#listed .entry:nth-child(3)");
    browser.expect_text(".finding.error", "Bb6");
    press(&browser, ".repair");
    browser.expect_text("#message", "14 half-moves");
    assert_eq!(browser.count(".finding.error"), 0);

    press(&browser, "#paste");
    browser.fill("#pasted", "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1");
    press(&browser, "#pasting .primary");
    press(&browser, "#yes");
    browser.expect_position("6k1/5ppp/8");
    press(&browser, "#analyse");
    browser.expect_text("#lines button", "Ra8#");
    assert!(browser.count(".shapes path") > 0);
    browser.expect("document.getElementById('bar').style.cssText", "100%");
    press(&browser, "#lines button");
    browser.expect_text("#moves", "Ra8#");

    press(&browser, "#train");
    press(&browser, "#drill-black");
    press(&browser, "#yes");
    browser.expect_text("#status", "Black");
    assert!(browser.shows("#hint") && !browser.shows("#engine"));
    browser.assert_quiet_console();
}
