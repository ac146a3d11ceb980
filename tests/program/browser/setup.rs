//! Setting up a position, and a pupil's sitting, on the live board.

use super::{board_with, play, press};
use crate::boards::driver::Browser;

fn choose(browser: &Browser, select: &str, value: &str) {
    browser.evaluate(&format!("document.getElementById('{select}').value = '{value}'"));
}

fn put(browser: &Browser, piece: &str, square: &str) {
    press(browser, &format!("#palette [aria-label='{piece}']"));
    press(browser, &format!("#draft-board [data-square={square}]"));
}

in_both_browsers!(a_position_is_set_up_by_hand_and_played_from);

fn a_position_is_set_up_by_hand_and_played_from(browser: Browser) {
    let _terminal = board_with(&browser, "1. e4 *");
    press(&browser, "#new");
    choose(&browser, "start", "by-hand");
    press(&browser, "#begin");
    press(&browser, "#draft-clear");
    browser.expect_text("#draft-problem", "White has no king");
    put(&browser, "white king", "e1");
    put(&browser, "black king", "e2");
    browser.expect_text("#draft-problem", "the kings cannot stand side by side");
    assert_eq!(browser.evaluate("document.getElementById('draft-done').disabled"), true);
    put(&browser, "black king", "e8");
    put(&browser, "white rook", "h1");
    browser.expect_text("#draft-castling", "White O-O");
    press(&browser, "#draft-done");
    browser.expect_position("4k3/8/8/8/8/8/8/4K2R w K");
    play(&browser, "e1g1");
    browser.expect_text("#moves", "O-O");
    browser.assert_quiet_console();
}

in_both_browsers!(a_pupils_missed_puzzle_comes_again_in_their_sitting);

fn a_pupils_missed_puzzle_comes_again_in_their_sitting(browser: Browser) {
    let _terminal = board_with(&browser, "[FEN \"6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1\"] 1. Ra8# *");
    press(&browser, "#train");
    browser.fill("#pupil", "Anna");
    press(&browser, "#own-puzzles");
    browser.expect_text("#train", "Anna");
    press(&browser, "#skip");
    press(&browser, "#train");
    press(&browser, "#daily");
    browser.expect_text("#message", "Due today: 1 missed puzzle.");
    play(&browser, "a1a8");
    press(&browser, "#next-exercise");
    browser.expect_text("#message", "Right: 1 of 1 puzzle.");
}
