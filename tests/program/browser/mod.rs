//! Both pages in real browsers: `cargo test --test program browser:: -- --ignored`.

/// Runs a function that takes a browser as two tests.
macro_rules! in_both_browsers {
    ($test:ident) => {
        mod $test {
            use crate::boards::driver::Browser;

            #[test]
            #[ignore = "needs Chromium"]
            fn in_chromium() {
                super::$test(Browser::chromium());
            }

            #[test]
            #[ignore = "needs Firefox"]
            fn in_firefox() {
                super::$test(Browser::firefox());
            }
        }
    };
}

mod bulletin;
mod coaching;
mod editing;
mod exported;
mod files;
mod learning;
mod live;
mod lookup;
#[cfg(target_os = "linux")]
mod prompted;
mod setup;
mod sheet;
mod variants;

use crate::boards::driver::Browser;
use crate::boards::{MARKUP, ServingRepl, export};

fn exported(browser: Browser, pgn: &str) -> Browser {
    browser.open_page(&export(pgn, &["--to", "html"]).stdout);
    browser
}

fn live(browser: Browser, terminal: &ServingRepl) -> Browser {
    visit(&browser, terminal);
    browser
}

fn visit(browser: &Browser, terminal: &ServingRepl) {
    browser.open(&terminal.url);
    browser.expect_text("#status", " ");
}

/// Shows the board of a new `plycheck web` on a file that holds `pgn`.
fn board_with(browser: &Browser, pgn: impl AsRef<[u8]>) -> ServingRepl {
    let terminal = ServingRepl::web(pgn);
    visit(browser, &terminal);
    terminal
}

/// Presses keys, and waits for the session's answer.
fn keys(browser: &Browser, keys: &[&str]) {
    browser.press(keys);
    settle(browser);
}

/// Writes a comment on the move at the cursor.
fn comment(browser: &Browser, text: &str) {
    keys(browser, &["c"]);
    browser.fill("#comment", text);
    press(browser, "#annotation .primary");
}

fn square(name: &str) -> String {
    format!("[data-square={name}]")
}

fn settle(browser: &Browser) {
    browser.expect("document.body.ariaBusy !== 'true'", "true");
}

/// Plays moves such as `e2e4 e7e5` by clicking on their squares.
fn play(browser: &Browser, moves: &str) {
    for mv in moves.split(' ') {
        browser.click(&square(&mv[..2]));
        browser.click(&square(&mv[2..]));
        settle(browser);
    }
}

/// Clicks on something, and waits for the session's answer.
fn press(browser: &Browser, selector: &str) {
    browser.click(selector);
    settle(browser);
}

in_both_browsers!(markup_stays_text_on_both_pages);

fn markup_stays_text_on_both_pages(browser: Browser) {
    let pgn = format!("[Event \"{MARKUP}\"]\n[White \"{MARKUP}\"]\n\n1. e4 {{{MARKUP}}} *\n");
    let check = |browser: &Browser| {
        browser.expect_text("#near", MARKUP);
        browser.expect_text("#moves .comment", MARKUP);
        assert_eq!(browser.count("img"), 0);
        assert_ne!(browser.evaluate("document.title"), "run");
        browser.assert_quiet_console();
    };
    let browser = exported(browser, &pgn);
    check(&browser);
    assert_eq!(browser.evaluate("performance.getEntriesByType('resource').length"), 0);
    let terminal = ServingRepl::web(&pgn);
    let browser = live(browser, &terminal);
    press(&browser, "#games");
    browser.expect_text("#listed", MARKUP);
    check(&browser);
}

#[test]
#[ignore = "needs Chromium"]
fn a_phone_shows_the_board_its_buttons_and_the_comment_held_either_way() {
    let check = |browser: &Browser, parts: &[&str]| {
        for (width, height, least) in [(360, 640, 288), (740, 360, 300)] {
            browser.resize(width, height);
            assert_eq!(browser.evaluate("document.documentElement.scrollWidth"), width);
            let board = browser.evaluate("document.getElementById('board').offsetWidth");
            assert!(board.as_u64() >= Some(least), "{board}");
            for part in ["#board"].iter().chain(parts) {
                assert!(browser.shows(part), "{part} at {width} by {height}");
            }
        }
        let backgrounds = ["light", "dark"].map(|scheme| {
            browser.prefer(scheme);
            browser.evaluate("getComputedStyle(document.body).backgroundColor")
        });
        assert_ne!(backgrounds[0], backgrounds[1]);
        browser.resize(360, 640);
    };
    let browser = Browser::chromium();
    browser.resize(360, 640);
    let browser = exported(browser, "1. e4 {Best by test.} *\n\n1. d4 d4 *");
    browser.tap("#forward");
    browser.expect_text("#caption", "Best by test.");
    check(&browser, &["#back", "#flip", "#caption", "#search"]);
    browser.tap("#unfold");
    browser.expect_text(".entry:nth-child(2)", "1 error");

    let terminal = ServingRepl::web("[FEN \"7k/8/8/8/8/8/1p6/7K w - - 0 1\"]\n\n{Promote.} *");
    let browser = live(browser, &terminal);
    check(&browser, &["#back", "#flip", "#caption", "#new", "#download"]);
    browser.drag("touch", &square("h1"), &square("h2"));
    browser.expect_text("#status", "Black to move");
    // The picker opens under the finger here.
    browser.tap(&square("b2"));
    browser.tap(&square("b1"));
    browser.tap("#choices [aria-label=Rook]");
    browser.expect_position("7k/8/8/8/8/8/7K/1r6 w");
    for part in ["#train", "#learn", "#yes"] {
        press(&browser, part);
    }
    browser.expect_text("#status", "Step 1");
    check(&browser, &["#status", "#hint"]);
    play(&browser, "a2a3");
    assert!(browser.shows("#message.wrong") && browser.shows("#task"));
    browser.assert_quiet_console();
}
