//! The tablebases and the opening book on the live board.

use super::{live, press};
use crate::boards::ServingRepl;
use crate::boards::driver::Browser;
use crate::common::{Sandbox, fixture};

in_both_browsers!(the_page_shows_and_plays_what_is_looked_up);

fn the_page_shows_and_plays_what_is_looked_up(browser: Browser) {
    let (sandbox, mut terminal) = (Sandbox::new(), ServingRepl::repl());
    sandbox.feed(&["export", "-o", "b.bin"], "1. h4 1-0").exits(0);
    let browser = live(browser, &terminal);
    terminal.type_line(&format!("book {}", sandbox.path("b.bin").display()));
    browser.expect_text("#book-moves", "100.0%");
    terminal.type_line(&format!("tablebase {}", fixture("syzygy")));
    terminal.type_line("new 8/4k3/8/8/4K3/4P3/8/8 w - - 0 1");
    browser.expect_text("#tablebase-verdict", "White wins");
    assert_eq!((browser.count("#tablebase .win"), browser.count("#book[hidden]")), (3, 1));
    press(&browser, "#tablebase tr:last-child button");
    browser.expect_text("#tablebase-verdict", "Draw");
    terminal.type_line("play 1");
    browser.expect("document.getElementById('tablebase').open", "false");
    browser.assert_quiet_console();
}
