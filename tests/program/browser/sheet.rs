//! Checking a scoresheet on the live board.

use super::{board_with, keys, play, press};
use crate::boards::driver::{Browser, ENTER};

in_both_browsers!(a_sheet_is_checked_from_the_keyboard_and_saved);

fn a_sheet_is_checked_from_the_keyboard_and_saved(browser: Browser) {
    let _terminal = board_with(&browser, "1. d4 d5 *");
    keys(&browser, &["t"]);
    browser.fill("#first-sheet", "1. e4 e5\n2. Nf3 Nc6\n3. Bb5 ?\n4. O-O Nf6\n5. Re1 <b>");
    press(&browser, "#transcribing .primary");
    browser.expect_text("#sheet-asked", "Move 3... is written: empty");
    browser.expect("document.activeElement.id", "sheet-answer");
    keys(&browser, &["d", "6", ENTER]);
    browser.expect_text("#sheet-rows .settled", "d6");
    browser.expect_text("#sheet-asked", "is written: <b>");
    play(&browser, "f8e7");
    browser.expect_text("#sheet-summary", "0 to check");
    press(&browser, "#sheet-save");
    browser.expect_text("#message", "Saved");
    browser.assert_quiet_console();
}
