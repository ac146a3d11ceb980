//! Playing on the live board.

use super::{live, play, press, settle, square};
use crate::boards::ServingRepl;
use crate::boards::driver::{Browser, DOWN, END, ENTER, HOME, LEFT, RIGHT, TAB, UP};

in_both_browsers!(two_people_play_a_whole_game);

fn two_people_play_a_whole_game(browser: Browser) {
    let mut terminal = ServingRepl::repl();
    let browser = live(browser, &terminal);
    browser.click(&square("e2"));
    assert_eq!(browser.count(".target"), 2);
    browser.click(&square("e4"));
    settle(&browser);
    terminal.type_line("Nf6");
    browser.expect_text("#opening", "Alekhine");

    browser.drag("mouse", &square("e4"), &square("e5"));
    settle(&browser);
    play(&browser, "d7d5 e5d6");
    browser.expect_position("rnbqkb1r/ppp1pppp/3P1n2/8/8/8/PPPP1PPP/RNBQKBNR b");

    play(&browser, "e7e6 d6c7 f8e7 c7b8");
    browser.click("#choices [aria-label=Queen]");
    browser.expect_text("#moves", "cxb8=Q");
    browser.click("#undo");
    browser.expect_text("#message", "Took back 5. cxb8=Q");
    play(&browser, "c7b8");
    browser.click("#choices [aria-label=Knight]");
    browser.expect_text("#moves", "cxb8=N");

    play(&browser, "e8g8");
    browser.expect_position("rNbq1rk1/pp2bppp/4pn2/8/8/8/PPPP1PPP/RNBQKBNR w");
    play(&browser, "f1f3");
    browser.expect_text("#message.refused", "bishop");

    browser.click("#claim");
    browser.expect_text("#message", "rejected");
    play(&browser, "g1f3 f6g4 f3g1 g4f6 g1f3 f6g4 f3g1");
    browser.expect_text("#claim", "Claim with Nf6");
    browser.click("#claim");
    browser.expect_text("#status", "threefold");
    browser.expect_text(".result", "½–½");
    assert_eq!(browser.count(".movable"), 0);
    terminal.type_line("pgn");
    terminal.read_until("3. exd6 e6 4. dxc7 Be7 5. cxb8=N O-O");
    browser.assert_quiet_console();
}

#[test]
#[ignore = "needs Chromium"]
fn the_keyboard_moves_pieces_and_the_buttons_end_games() {
    let terminal = ServingRepl::repl();
    let browser = live(Browser::chromium(), &terminal);
    browser.evaluate("document.querySelector('.square[tabindex=\"0\"]').focus()");
    browser.press(&[ENTER, UP, UP, ENTER]);
    browser.expect_text("#status", "Black to move");
    browser.press(&[LEFT, UP, UP, UP, ENTER, DOWN, DOWN, ENTER]);
    browser.expect_text("#opening", "Scandinavian");
    browser.press(&["f"]);
    browser.expect_text("#near", "Black");

    browser.expect_text("#draw", "Black offers a draw");
    for (button, status) in
        [("#draw", "offers a draw"), ("#accept", "agreement"), ("#undo", "to move")]
    {
        browser.click(button);
        browser.expect_text("#status", status);
    }
    browser.click("#resign");
    browser.click("#yes");
    browser.expect_text("#status", "White resigned");
    browser.click("#new");
    browser.click("#begin");
    browser.expect_text("#question", "unsaved");
    browser.click("#yes");
    browser.expect_position("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w");
    browser.assert_quiet_console();
}

#[test]
#[ignore = "needs Chromium"]
fn the_explorer_offers_moves_and_the_computer_answers() {
    let mut terminal = ServingRepl::repl();
    let browser = live(Browser::chromium(), &terminal);
    browser.expect_text("#explored", "King's Pawn Game");
    let games = "1. d4 d5 1-0\n\n1. d4 Nf6 0-1\n\n1. c4 e5 1-0\n";
    terminal.sandbox.write("games.pgn", games);
    terminal.type_line("db games.pgn");
    browser.expect_text(".counted .shares", "50%");
    browser.press_twice("mouse", "#explored .move");
    settle(&browser);
    browser.expect_text("#explored", "Nf6");
    assert_eq!(browser.count("#moves .move"), 1);

    browser.click("#new");
    browser.press(&[DOWN, TAB, DOWN]);
    browser.click("#begin");
    browser.expect_text("#question", "unsaved");
    browser.click("#yes");
    browser.expect_text("#far", "plycheck");
    browser.expect_position(" b KQkq ");
    play(&browser, "g8f6");
    browser.expect_text("#status", "Black to move");
    assert_eq!(browser.count("#moves .move"), 3);
    browser.assert_quiet_console();
}

#[test]
#[ignore = "needs Chromium"]
fn a_loaded_game_is_not_changed_unasked() {
    let game = "[Result \"1-0\"]\n\n1. e4 e5 2. Nf3 Nc6 3. Bb5 {Last words.} 1-0\n\n";
    let mut terminal = ServingRepl::web(format!("{game}[Variant \"Bughouse\"]\n\n1. e4 *"));
    let browser = live(Browser::chromium(), &terminal);
    browser.press(&[END]);
    browser.expect_text("#status", "ended 1–0");
    assert!(!browser.shows("#draw"));
    play(&browser, "a7a6");
    browser.expect_text("#question", "This game ended 1-0");
    browser.click("#confirmation .closes");
    browser.expect_position("r1bqkbnr/pppp1ppp/2n5/1B2p3/4P3/5N2/PPPP1PPP/RNBQK2R b");

    browser.press(&[HOME, RIGHT]);
    browser.expect_text(".move[aria-current]", "e4");
    press(&browser, "#undo");
    browser.expect_text("#question", "3. Bb5");
    press(&browser, "#yes");
    browser.expect_text("#message", "Took back");
    press(&browser, "#redo");
    browser.expect_text("#moves", "Last words.");
    browser.expect_text(".result", "1–0");

    press(&browser, "#games");
    press(&browser, "#listed .entry:nth-child(2)");
    browser.expect_text("#status", "Bughouse");
    terminal.read_until("Game 2");
    browser.assert_quiet_console();
}

#[test]
#[ignore = "needs Chromium"]
fn a_move_after_stepping_back_can_replace_the_line() {
    let mut terminal = ServingRepl::repl();
    let browser = live(Browser::chromium(), &terminal);
    play(&browser, "f2f3 e7e6");
    browser.press(&[LEFT]);
    browser.expect_text(".move[aria-current]", "f3");
    play(&browser, "d7d5");
    press(&browser, "#otherwise");
    browser.expect_text(".side .move[aria-current]", "d5");
    browser.press(&[LEFT]);
    browser.expect_text(".move[aria-current]", "f3");
    play(&browser, "e7e5");
    browser.expect_text("#question", "1... e6");
    press(&browser, "#yes");
    play(&browser, "g2g4 d8h4");
    browser.expect_text(".result", "0–1");
    terminal.type_line("pgn");
    terminal.read_until("1. f3 e5 (1... e6) (1... d5) 2. g4 Qh4# 0-1");
}
