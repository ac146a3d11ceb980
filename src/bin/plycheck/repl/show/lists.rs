//! Lists of games, and the explorer's answers.

use plycheck_chess::notation::count;
use plycheck_database::explorer::{Counted, Exploration};
use plycheck_pgn::grammar::printable;
use plycheck_session::{ExplorerReply, GamePage, GameRow};

use super::Screen;
use crate::openings::show;
use crate::terminal::Table;

const MOST_OPENINGS: usize = 12;
const LONGEST_CELL: usize = 24;
const LONGEST_TITLE: usize = 120;
/// What the explorer shows beside its moves: a title and heading, the top games, and hints.
const ROWS_BESIDE_MOVES: usize = 16;

impl Screen {
    pub(super) fn games(self, page: &GamePage) -> String {
        let shown = page.skipped + page.rows.len();
        let advice = match page.is_found {
            _ if page.total == 0 => return self.text("No game matches."),
            true => "`game N` opens one; `export FILE` writes all.",
            false if shown == page.total => return self.game_table(page),
            false => "Further words narrow the list.",
        };
        self.game_table(page)
            + &self.hint(format!("{} {advice}", progress(page.skipped, shown, page.total)))
    }

    pub(super) fn game_table(self, page: &GamePage) -> String {
        let cut = |value: &str, most| {
            printable(&value.chars().take(most).collect::<String>()).into_owned()
        };
        let cell = |value: &str| cut(value, LONGEST_CELL);
        // The chapters of a study have no players, and differ only at the end of a long Event.
        if page.rows.iter().all(|row| row.players == ["", ""] && !row.event.is_empty()) {
            let has_moves = page.rows.iter().any(|row| row.at.is_some());
            let mut table = Table::new(&[">Game", "Event", if has_moves { "Move" } else { "" }]);
            for GameRow { number, event, at, .. } in &page.rows {
                let at = cell(at.as_deref().unwrap_or_default());
                table.row([number.to_string(), cut(event, LONGEST_TITLE), at]);
            }
            return table.render(self.theme);
        }
        let year = |row: &GameRow| cell(row.date.get(..4).unwrap_or_default());
        let last: [&str; 2] = match page.is_found {
            true if page.rows.iter().any(|row| row.at.is_some()) => ["Year", "Move"],
            true => ["Year", "Event~"],
            false => ["Date~", "Event~"],
        };
        let has_rounds = page.rows.iter().any(|row| !row.round.is_empty());
        let first = [">Game", "Round"].into_iter().take(1 + usize::from(has_rounds));
        let headings: Vec<&str> = first.chain(["White", "Black", "Result"]).chain(last).collect();
        let mut table = Table::new(&headings);
        for row in &page.rows {
            let when = if page.is_found { year(row) } else { cell(&row.date) };
            let place =
                if last[1] == "Move" { row.at.as_deref().unwrap_or_default() } else { &row.event };
            let first =
                std::iter::once(row.number.to_string()).chain(has_rounds.then(|| cell(&row.round)));
            let [white, black] = row.players.each_ref().map(|name| cell(name));
            table.row(first.chain([white, black, row.result.to_string(), when, cell(place)]));
        }
        table.render(self.theme)
    }

    pub(super) fn explored(self, explored: &ExplorerReply) -> String {
        let theme = self.theme;
        match explored {
            ExplorerReply::Position(found) => self.exploration(found),
            ExplorerReply::Following(found) => self.table_below(found),
            ExplorerReply::Tree(tree) => show::tree(tree, theme),
            ExplorerReply::Openings(found) => {
                show::opening_list(found, MOST_OPENINGS, theme)
                    + &self.hint("The first is on the board; `opening N` picks another.")
            }
            ExplorerReply::Player(report) => show::preparation(report, theme)
                + &self.hint(
                    "`open N` puts a row on the board, `top N` opens a recent game, and with `-o FILE` all this is written as PGN.",
                ),
            ExplorerReply::Novelty(novelty) => show::novelty(novelty, theme),
            ExplorerReply::Games { total: 0, .. } => self.text("No game reaches this position."),
            ExplorerReply::Games { rows, skipped, total } => {
                let progress = progress(*skipped, skipped + rows.len(), *total);
                show::games(rows, skipped + 1, theme)
                    + &self.hint(format!("{progress} `top N` opens one here."))
            }
        }
    }

    /// With as many moves as fit the terminal.
    fn exploration(self, found: &Exploration) -> String {
        let room = self
            .theme
            .height()
            .map_or(16, |height| height.saturating_sub(ROWS_BESIDE_MOVES).clamp(6, 16));
        let text = show::exploration_of(found, room, self.theme);
        match found.counted {
            Counted::Names => {
                text + &self.hint("`db FILE` adds statistics from a database or a PGN file.")
            }
            _ if found.top.is_empty() => text,
            _ => text + &self.hint("`top N` opens a game here, and `games here` lists them all."),
        }
    }
}

/// `21 to 40 of 1,234 games; see `more`.`
fn progress(skipped: usize, shown: usize, total: usize) -> String {
    let (first, last, all) = (count(skipped + 1, ""), count(shown, ""), count(total, "game"));
    match (skipped, shown == total) {
        (0, true) => format!("{all}."),
        (_, true) => format!("{first} to {last} of {all}."),
        (_, false) => format!("{first} to {last} of {all}; see `more`."),
    }
}
