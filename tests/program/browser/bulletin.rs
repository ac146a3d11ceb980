//! The page that `event` writes, on a phone and on paper.

use crate::boards::driver::Browser;
use crate::common::Sandbox;

const NAMES: [&str; 8] = [
    "Pap, M.",
    "Papadopoulos, K.",
    "Li, Wei",
    "Molina, A.",
    "Løken, Ø.",
    "Sixth",
    "Seventh",
    "Eighth",
];

/// Eight players, of whom White always wins. Fourteen rounds make a double round robin.
fn bulletin(rounds: usize, flags: &[&str]) -> Browser {
    let mut games = String::new();
    for (round, board) in (0..rounds).flat_map(|round| (0..4).map(move |board| (round, board))) {
        let mut seats = [(round + board) % 7, if board == 0 { 7 } else { (round + 7 - board) % 7 }];
        seats.rotate_left(round / 7 % 2);
        let [white, black] = seats.map(|seat| NAMES[seat]);
        games += &format!(
            "[Round \"{}.{}\"]\n[White \"{white}\"]\n[Black \"{black}\"]\n\n1. e4 e5 1-0\n\n",
            round + 1,
            board + 1
        );
    }
    let page = Sandbox::new().feed(&[&["event", "--format", "html"], flags].concat(), games);
    let browser = Browser::chromium();
    browser.resize(360, 640);
    browser.open_page(page.exits(0).out.as_bytes());
    browser
}

fn table(nth: usize) -> String {
    format!("#tables details:nth-child({nth})")
}

#[test]
#[ignore = "needs Chromium"]
fn a_player_is_found_and_leads_to_their_games_and_back() {
    let browser = bulletin(14, &[]);
    let rows = format!("{} .scroller tbody tr:not([hidden])", table(1));
    for (typed, found, rows_left) in
        [("li", "Li, Wei", 1), ("pa", "Pap", 2), ("loken", "Løken", 1), ("pap", "Pap, M.", 1)]
    {
        browser.fill("#find", typed);
        browser.expect_text(&rows, found);
        assert_eq!(browser.count(&rows), rows_left, "{typed}");
    }
    browser.tap(&format!("{rows} a"));
    browser.expect_text("#found", "14 of 56");
    browser.expect_text("#title", "Pap, M.");
    browser.tap(".entry:not([hidden])");
    browser.expect("location.hash", "#game=1");
    assert!(browser.shows("#board"));
    browser.evaluate("history.go(-2)");
    browser.expect("location.hash", "#standings");
    browser.expect("scrollY < 150", "true");
    browser.fill("#search", "li");
    browser.expect_text("#found", "14 of 56");
    browser.assert_quiet_console();
}

#[test]
#[ignore = "needs Chromium"]
fn a_table_has_an_address_and_each_game_of_a_cell_a_link() {
    let browser = bulletin(14, &[]);
    assert_eq!(browser.evaluate("document.documentElement.scrollWidth"), 360);
    // Rank, name, points and the four tie-breaks.
    assert!(browser.shows(&format!("{} th:nth-child(7)", table(1))));
    let links = format!(
        "document.querySelectorAll('{} .scroller tr:first-child td:nth-child(5) a')",
        table(2)
    );
    assert_eq!(
        browser.evaluate(&format!("new Set([...{links}].map((link) => link.hash)).size")),
        2
    );
    browser.evaluate("location.hash = '#round-12'");
    browser.reload();
    browser.expect_text(&format!("{}[open] td", table(14)), "12.1");
    assert!(browser.shows(&format!("{} summary", table(14))));
}

#[test]
#[ignore = "needs Chromium"]
fn a_wide_crosstable_keeps_its_names_in_view_and_prints_whole() {
    let browser = bulletin(28, &["--system", "swiss", "--show", "crosstable"]);
    browser.tap("#tables summary");
    browser.evaluate("document.querySelector('.scroller').scrollLeft = 2000");
    assert!(browser.shows(".scroller td.lead-1") && browser.shows(".scroller th:last-child"));
    // The width of A4 within its margins.
    browser.resize(700, 1000);
    browser.medium("print");
    browser.expect_text(".printed table:last-child th:last-child", "R28");
    assert!(
        browser.shows(".printed table th:last-child")
            && browser.shows(".printed table:last-child th:last-child")
    );
    assert_eq!(browser.count(".printed th:not(.lead-0, .lead-1)"), 29);
}
