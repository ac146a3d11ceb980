//! The lesson and a drill on the live board.

use super::{board_with, keys, play, press, visit};
use crate::boards::driver::Browser;

in_both_browsers!(a_learner_sees_each_task_and_each_answer);

fn a_learner_sees_each_task_and_each_answer(browser: Browser) {
    the_lesson_waits_and_is_resumed(&browser);
    a_drill_has_comments_verdicts_and_a_count(&browser);
    browser.assert_quiet_console();
}

#[test]
#[ignore = "needs Chromium"]
fn a_phone_shows_a_chapter_s_name_and_all_buttons_beside_a_long_pupil_s() {
    let browser = Browser::chromium();
    browser.resize(360, 640);
    let mut terminal = board_with(&browser, "[Event \"Lucena\"]\n\n1. d4 *");
    terminal.type_line("pupil Maximiliane");
    browser.expect_text("#train", "Maximiliane");
    browser.expect_text("#event", "Lucena");
    let edges = "document.querySelector('header .buttons').getBoundingClientRect()";
    browser.expect(&format!("{edges}.left >= 0 && {edges}.right <= innerWidth"), "true");
}

fn the_lesson_waits_and_is_resumed(browser: &Browser) {
    let terminal = board_with(browser, "1. d4 *");
    press(browser, "#train");
    press(browser, "#resume-lesson");
    browser.expect_text("#status", "Step 1");
    play(browser, "a2a3");
    browser.expect_text("#message.wrong", "a3 ");
    browser.expect_text("#task", "Move the pawn on e2");
    press(browser, "#hint");
    assert_eq!(browser.count(".hinted[data-square=e2]"), 1);
    play(browser, "e2e4");
    browser.expect_text("#message.right", "Right");
    browser.reload();
    browser.expect_text("#moves", "A pawn moves one square");
    browser.expect_position("4P3/8/PPPP1PPP");
    assert_eq!(browser.count("#undo:disabled, #save:disabled"), 2);
    keys(browser, &["n"]);
    browser.expect_text("#status", "Step 2");
    press(browser, "#skip");
    browser.expect_position("4k3/8/8/3Pp3/8/8/8/4K3 b");

    let mut terminal = terminal.crash_and_restart();
    visit(browser, &terminal);
    press(browser, "#train");
    press(browser, "#resume-lesson");
    browser.expect_text("#status", "Step 3 of 16");
    terminal.type_line(&"skip\n".repeat(9));
    browser.expect_text("#status", "En passant");
    play(browser, "a2a3 e1e2");
    browser.expect_text("#message.wrong", "Ke2");
    browser.expect_text("#task", "Take it there");
    press(browser, "#stop");
    assert!(!browser.shows("#skip"));
}

fn a_drill_has_comments_verdicts_and_a_count(browser: &Browser) {
    let _terminal = board_with(browser, "1. e4 c5 {The Sicilian.} 2. c3 {Alapin's move.} *");
    press(browser, "#train");
    press(browser, "#drill-white");
    play(browser, "e2e4");
    browser.expect_text("#message.right", "Right");
    browser.expect_text("#task", "The Sicilian.");
    browser.expect_text("#score", "1 of 1 right");
    play(browser, "g1f3");
    browser.expect_text("#message.wrong", "your repertoire has c3");
    browser.expect_text("#task", "The Sicilian.");
    play(browser, "c2c3");
    browser.expect_text("#moves", "Alapin's move.");
    browser.expect_text("#score", "1 of 2 right");
    press(browser, "#next-exercise");
    browser.expect_position("2p5/4P3/8/PPPP1PPP");
}
