//! Variants on the live board.

use super::{board_with, live, play, press, settle, square};
use crate::boards::ServingRepl;
use crate::boards::driver::Browser;

in_both_browsers!(pieces_are_dropped_from_a_pocket);

fn pieces_are_dropped_from_a_pocket(browser: Browser) {
    let terminal = ServingRepl::repl();
    let browser = live(browser, &terminal);
    press(&browser, "#new");
    browser.evaluate("document.getElementById('start').value = 'crazyhouse'");
    press(&browser, "#begin");
    play(&browser, "e2e4 d7d5 e4d5 d8d5");
    let pawn = |side: &str| format!(".pocketed[data-side={side}][data-drop='P@']");
    browser.click(&pawn("white"));
    assert_eq!(browser.count(".target"), 33);
    browser.click(&square("d8"));
    browser.expect_text("#message.refused", "may not be dropped on the first or the last rank");
    browser.click(&pawn("white"));
    browser.click(&square("e4"));
    settle(&browser);
    browser.drag("mouse", &pawn("black"), &square("f3"));
    browser.expect_text("#moves", "P@f3");
    browser.expect_position("rnb1kbnr/ppp1pppp/8/3q4/4P3/5p2/PPPP1PPP/RNBQKBNR[] w");
    assert_eq!(browser.count(".pocketed"), 0);
    browser.assert_quiet_console();
}

in_both_browsers!(a_pawn_becomes_a_king_in_antichess);

fn a_pawn_becomes_a_king_in_antichess(browser: Browser) {
    let _terminal =
        board_with(&browser, "[Variant \"Antichess\"][FEN \"8/P7/8/8/8/8/8/7r w - - 0 1\"] *");
    browser.expect_text("#opening", "Antichess");
    play(&browser, "a7a8");
    press(&browser, "#choices [aria-label=King]");
    play(&browser, "h1h8 a8b8 h8b8");
    browser.expect_text("#status", "White wins by giving away the last piece");
    browser.assert_quiet_console();
}
