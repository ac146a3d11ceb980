//! Opening a file on the live board, going through it, and saving it whatever happens.

use super::{board_with, comment, keys, play, press, visit};
use crate::boards::ServingRepl;
use crate::boards::driver::{Browser, END, ENTER, RIGHT};

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w";

fn game(white: &str, moves: &str) -> String {
    format!("[Event \"Club\"]\n[Round \"1\"]\n[White \"{white}\"]\n\n{moves}\n\n")
}

in_both_browsers!(a_file_is_gone_through_and_kept);

fn a_file_is_gone_through_and_kept(browser: Browser) {
    the_games_follow_the_list_which_keeps_its_place(&browser);
    an_illegal_move_is_selected_and_put_right(&browser);
    a_letter_that_the_file_cannot_hold_goes_into_a_copy(&browser);
    a_change_on_disk_is_shown(&browser);
    a_file_is_opened_and_a_crash_loses_nothing(&browser);
    #[cfg(unix)]
    a_failed_save_offers_a_download(&browser);
    browser.assert_quiet_console();
}

#[test]
#[ignore = "needs Chromium"]
fn a_phone_shows_why_a_save_failed_and_the_way_on() {
    let browser = Browser::chromium();
    browser.resize(360, 640);
    a_letter_that_the_file_cannot_hold_goes_into_a_copy(&browser);
}

fn the_games_follow_the_list_which_keeps_its_place(browser: &Browser) {
    let named =
        |number: usize| game(&format!("{} {number}", ["Even", "Odd"][number % 2]), "1. e4 e5 1-0");
    let _terminal = board_with(browser, (1..=60).map(named).collect::<String>());
    browser.expect_position(START);
    press(browser, "#next-game");
    browser.expect_text("#game-place", "Game 2 of 60");
    // That disables the button which has the focus.
    press(browser, "#previous-game");
    keys(browser, &[RIGHT]);
    browser.expect_text(".move[aria-current]", "e4");

    press(browser, "#games");
    browser.fill("#words", &format!("odd{ENTER}"));
    browser.expect_text("#total", "30 games");
    press(browser, "#more");
    press(browser, ".entry[data-number='51']");
    browser.expect_position(START);
    keys(browser, &["]"]);
    browser.expect_text("#near", "Odd 53");
    browser.reload();
    browser.expect_text("#game-place", "Game 53");
    press(browser, "#games");
    browser.expect("document.getElementById('words').value", "odd");
    browser.expect_text(".entry[aria-current]", "Odd 53");
    assert!(browser.shows(".entry[aria-current]") && browser.count(".entry") == 30);
}

fn an_illegal_move_is_selected_and_put_right(browser: &Browser) {
    let _terminal = board_with(browser, "1. e4 e5 2. Nf3 Nc6 3. Bb6 a6 4. Ba4 Nf6 *");
    keys(browser, &[RIGHT; 5]);
    browser.expect_text("#status", "3. Bb6 cannot be played");
    assert!(browser.shows(".finding[aria-current] .repair"));
    press(browser, ".repair");
    browser.expect_text("#message", "8 half-moves");
    keys(browser, &["u"]);
    press(browser, ".move.unplayed");
    play(browser, "f1b5");
    browser.expect_text(".move[aria-current]", "Bb5");
    assert_eq!(browser.count(".unplayed"), 0);
}

fn a_letter_that_the_file_cannot_hold_goes_into_a_copy(browser: &Browser) {
    let original = b"[White \"M\xfcller\"]\n\n1. e4 *\n\n[White \"J\xf6rg\"]\n\n1. d4 *\n";
    let terminal = board_with(browser, original);
    comment(browser, "\u{2a72}");
    press(browser, "#save");
    assert!(browser.shows("#message .save-as-utf8"));
    press(browser, "#message .save-as-utf8");
    browser.expect_text("#game-place", "Game 1 of 2 in game-utf8.pgn");
    let copy = terminal.sandbox.read("game-utf8.pgn");
    assert!(["Müller", "Jörg", "\u{2a72}"].iter().all(|part| copy.contains(part)), "{copy}");
    assert_eq!(terminal.sandbox.bytes("game.pgn"), original);
}

fn a_change_on_disk_is_shown(browser: &Browser) {
    let terminal = board_with(browser, game("A", "1. e4 *"));
    let rewrite = |moves| {
        terminal.sandbox.write("next", game("A", moves));
        std::fs::rename(terminal.sandbox.path("next"), terminal.sandbox.path("game.pgn")).unwrap();
    };
    rewrite("1. e4 e5 *");
    browser.expect_text("#file-change", "as it is there now");
    comment(browser, "Mine.");
    assert!(!browser.shows("#file-change"));
    rewrite("1. e4 e5 2. Nf3 *");
    browser.expect_text("#file-change", "unsaved changes here too");
    keys(browser, &[END]);
    press(browser, "#reload");
    press(browser, "#yes");
    browser.expect_text("#moves", "Nf3");
}

fn a_file_is_opened_and_a_crash_loses_nothing(browser: &Browser) {
    let terminal = board_with(browser, game("A", "1. e4 *"));
    terminal.sandbox.write("other.pgn", game("B", "1. d4 *"));
    press(browser, "#files");
    browser.expect_text("#file-names", "other.pgn");
    press(browser, "#file-names button:last-child");
    browser.expect_text("#near", "B");
    comment(browser, "Not lost.");

    let terminal = terminal.crash_and_restart();
    visit(browser, &terminal);
    press(browser, "#recoverable .restore");
    browser.expect_text("#moves", "Not lost.");
    press(browser, "#save");
    assert!(terminal.sandbox.read("other.pgn").contains("{Not lost.}"));

    let terminal = terminal.crash_and_restart();
    visit(browser, &terminal);
    assert_eq!(browser.count("#recoverable .banner"), 0);
    play(browser, "c2c4");
    press(browser, "#save");
    assert!(terminal.sandbox.read("game-2.pgn").contains("1. c4 *"));
}

#[cfg(unix)]
fn a_failed_save_offers_a_download(browser: &Browser) {
    let pgn = game("A", "1. e4 *").repeat(20);
    for start in [ServingRepl::on_full_disk, ServingRepl::in_read_only_folder] {
        let terminal = start(&pgn);
        visit(browser, &terminal);
        comment(browser, "Mine.");
        press(browser, "#save");
        browser.expect_text("#message.refused", "Cannot write");
        assert!(browser.shows("#message .download"));
        browser.expect("document.title", "• ");
    }
}
