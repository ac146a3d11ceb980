//! No edit on the live board destroys more than was meant.

use super::{board_with, keys, play, press, settle};
use crate::boards::driver::{Browser, END, ENTER, ESCAPE, HOME, LEFT, RIGHT};

const GAME: &str =
    "[White \"Kept, A.\"]\n\n1. e4 e5 ({Sharper is} 1... c5 2. Nf3 d6 3. d4) 2. Nf3 Nc6 *";

fn moves(browser: &Browser) -> u64 {
    settle(browser);
    browser.count("#moves .move")
}

fn paste(browser: &Browser, text: &str) {
    press(browser, "#paste");
    browser.fill("#pasted", text);
    press(browser, "#pasting .primary");
}

in_both_browsers!(edits_do_what_was_meant);

fn edits_do_what_was_meant(browser: Browser) {
    a_paste_says_what_it_did_and_is_undone(&browser);
    a_second_click_is_dropped(&browser, "mouse");
    typed_text_outlasts_escape_and_a_reload(&browser);
    an_engine_line_is_added_once(&browser);
    the_computer_plays_on_after_a_deletion_and_never_resigns(&browser);
    browser.assert_quiet_console();
}

#[test]
#[ignore = "needs Chromium"]
fn a_second_tap_is_dropped_on_a_phone() {
    let browser = Browser::chromium();
    browser.resize(360, 640);
    a_second_click_is_dropped(&browser, "touch");
}

fn a_paste_says_what_it_did_and_is_undone(browser: &Browser) {
    let _terminal = board_with(browser, GAME);
    paste(browser, "[White \"Other, B.\"]");
    browser.expect_text("#message", "new game");
    assert_eq!(moves(browser), 0);
    keys(browser, &["u"]);
    browser.expect_text("#near", "Kept, A.");

    paste(browser, "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1 1. Ra8#");
    browser.expect_position("6k1/5ppp/8/8/8/8/8/R3K3 w");
    browser.expect_text("#moves", "Ra8#");
    keys(browser, &["u", RIGHT]);
    paste(browser, "{Solid is} 1... e6");
    browser.expect_text("#message", "Added 1... e6 as a variation");
    browser.expect_text("#moves", "Solid is 1… e6");

    paste(browser, "Dear all");
    browser.expect_text("#pasting-message", "not a game, a position or moves");
}

fn a_second_click_is_dropped(browser: &Browser, pointer: &str) {
    let _terminal = board_with(browser, GAME);
    press(browser, ".side .move:nth-of-type(3)");
    browser.press_twice(pointer, "#delete");
    browser.expect_text("#message", "Deleted 2... d6 and the 1 half-move");
    assert_eq!(moves(browser), 6);
    browser.focus("#delete");
    keys(browser, &[ENTER, ENTER]);
    assert_eq!(moves(browser), 5);

    keys(browser, &[HOME]);
    browser.press_twice(pointer, "#forward");
    browser.expect_text(".move[aria-current]", "e5");
    keys(browser, &[END]);
    browser.press_twice(pointer, "#draw");
    settle(browser);
    browser.expect_text("#status", "offers a draw");
    browser.press_twice(pointer, "#train");
    assert!(browser.shows("#puzzles"));
    press(browser, "#puzzles");
    press(browser, "#yes");
    browser.press_twice(pointer, "#skip");
    settle(browser);
    browser.expect_text("#score", "0 of 1 right");
    browser.expect_text("#message", "The answer was");
}

fn typed_text_outlasts_escape_and_a_reload(browser: &Browser) {
    let terminal = board_with(browser, GAME);
    press(browser, ".side .move");
    keys(browser, &["c", "O", "p", "e", "n"]);
    browser.reload();
    browser.expect("document.querySelector('#annotation[open] #comment')?.value", "Open");
    keys(browser, &[ESCAPE]);
    browser.expect_text(".side", "Sharper is 1… c5 Open");
    keys(browser, &["s"]);
    let saved = terminal.sandbox.read("game.pgn");
    assert!(saved.contains("({Sharper is} 1... c5 {Open}"), "{saved}");

    press(browser, "#edit-tags");
    browser.fill("[name=White]", "Typed");
    keys(browser, &[ESCAPE]);
    press(browser, "#edit-tags");
    browser.expect("document.querySelector('[name=White]').value", "Typed");
    press(browser, "#tagging [type=reset]");
    press(browser, "#edit-tags");
    browser.expect("document.querySelector('[name=White]').value", "Kept, A.");
}

fn an_engine_line_is_added_once(browser: &Browser) {
    let _terminal = board_with(browser, "[FEN \"6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1\"]\n\n1. Ke2 *");
    keys(browser, &["e"]);
    browser.expect_text("#lines button", "Ra8#");
    for said in ["Added 1. Ra8#", "has 1. Ra8# already"] {
        press(browser, "#lines button");
        browser.expect_text("#message", said);
        assert_eq!(moves(browser), 2);
    }
}

fn the_computer_plays_on_after_a_deletion_and_never_resigns(browser: &Browser) {
    let mut terminal = board_with(browser, "");
    terminal.type_line("play 1 white");
    browser.expect_text("#far", "plycheck");
    play(browser, "e2e4");
    press(browser, "#delete");
    assert_eq!(moves(browser), 2);
    keys(browser, &[LEFT]);
    press(browser, "#resign");
    browser.expect_text("#question", "Does White resign?");
    keys(browser, &[ESCAPE]);
    keys(browser, &[END]);
    press(browser, "#resign");
    press(browser, "#yes");
    browser.expect_text(".result", "0–1");
}
