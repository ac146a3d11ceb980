//! The explorer's answers and the opening reports as text, for the command line and the REPL.

use plycheck_chess::notation::{count, list};
use plycheck_chess::{Move, Position};
use plycheck_database::explorer::{
    Continuation, Counted, Exploration, GameTally, ListedGame, Spellings,
};
use plycheck_pgn::grammar::printable;
use plycheck_query::openings::Opening;
use plycheck_study::novelty::Novelty;
use plycheck_study::opening_tree::{OpeningTree, TreeRow};
use plycheck_study::prepare::{Preparation, SidePreparation, UsualMove, record};

use crate::terminal::{Table, Theme};

const BAR_WIDTH: u64 = 16;
const MOST_SPELLINGS: usize = 6;

/// A share from 0 to 1, with a decimal where it is small.
pub fn percent(share: f64) -> String {
    match 100.0 * share {
        small if small > 0.0 && small < 0.05 => "<0.1%".into(),
        small if small > 0.0 && small < 9.95 => format!("{small:.1}%"),
        large => format!("{large:.0}%"),
    }
}

/// White's wins, the draws and Black's wins, from left to right. Its column counts as a number, so
/// that it is never cut.
fn bar(tally: &GameTally, theme: Theme) -> String {
    let total = tally.finished();
    if total == 0 {
        return String::new();
    }
    let cells = |games| ((games * BAR_WIDTH + total / 2) / total) as usize;
    let (white, not_black) = (cells(tally.white), cells(tally.white + tally.draws));
    theme.shades([white, not_black - white, BAR_WIDTH as usize - not_black])
}

fn or_blank(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// What a name adds to the one before it: within a family of openings, only the variation.
fn new_name(opening: Option<Opening>, before: Option<Opening>) -> String {
    let Some(Opening { eco, name, .. }) = opening else { return String::new() };
    let family = |name: &'static str| name.split(':').next();
    match name.split_once(": ") {
        Some((own, variation)) if before.and_then(|it| family(it.name)) == Some(own) => {
            format!("{eco} {variation}")
        }
        _ => format!("{eco} {name}"),
    }
}

fn numbered(start: &Position, moves: &[Move]) -> String {
    start.numbered_line(moves.iter().copied())
}

fn section(title: &str, body: &str, theme: Theme) -> String {
    format!("{}\n{body}", theme.bold(title))
}

/// Every move of a position, its top games and the ways to it.
pub fn exploration(found: &Exploration, theme: Theme) -> String {
    exploration_of(found, usize::MAX, theme)
}

/// The same with only its first `most` moves.
pub fn exploration_of(found: &Exploration, most: usize, theme: Theme) -> String {
    let mut text = brief_exploration(found, most, theme) + &top_games(found, theme);
    if !found.orders.is_empty() {
        let mut orders = Table::new(&[">", ""]).wrapping();
        let start = Position::start_of(found.position.variant());
        for order in &found.orders {
            orders.row([count(order.games, ""), numbered(&start, &order.moves)]);
        }
        text += &section("Move orders", &orders.render(theme), theme);
    }
    text
}

fn top_games(found: &Exploration, theme: Theme) -> String {
    match found.top.is_empty() {
        true => String::new(),
        false => section("Top games", &games(&found.top, 1, theme), theme),
    }
}

/// A position's name and its first `most` moves.
pub fn brief_exploration(found: &Exploration, most: usize, theme: Theme) -> String {
    let mut title = match (found.opening, &found.position) {
        (Some(opening), _) => opening.to_string(),
        (None, at) if at.is_variant() => format!("{}, {} to move", at.variant(), at.turn()),
        (None, at) => format!("{} to move", at.turn()),
    };
    if found.total.games > 0 {
        let noun = if found.counted == Counted::FilteredGames { "filtered game" } else { "game" };
        title += &format!(": {}", count(found.total.games, noun));
    }
    let shown = &found.moves[..most.min(found.moves.len())];
    let mut body = match (found.counted, shown.is_empty()) {
        (Counted::Names, false) => named_moves(&found.position, shown).render(theme),
        (_, false) => played_moves(found, shown, theme).render(theme),
        (Counted::Names, true) => "  No named line goes on from here.\n".into(),
        (_, true) if found.total.games > 0 => "  The games end here.\n".into(),
        (Counted::AllGames, true) => "  No game reaches this position.\n".into(),
        (Counted::FilteredGames, true) => {
            "  No game that passes the filter reaches this position.\n".into()
        }
    };
    if found.moves.len() > most {
        let more = count(found.moves.len() - most, "rarer move");
        body += &format!("  {}\n", theme.dim(format_args!("… and {more}")));
    }
    section(&title, &body, theme)
}

fn named_moves(position: &Position, moves: &[Continuation]) -> Table {
    let mut table = Table::new(&["Move", "Leads to"]);
    for row in moves {
        table.row([position.numbered_san(row.mv), or_blank(row.opening)]);
    }
    table
}

fn played_moves(found: &Exploration, moves: &[Continuation], theme: Theme) -> Table {
    let mut table = Table::new(&[
        "Move",
        ">Games",
        ">Share",
        ">White/Draw/Black",
        ">Score",
        ">Elo",
        ">Last~",
        "Opening~",
    ]);
    for Continuation { mv, opening, tally } in moves {
        table.row([
            found.position.san(*mv),
            count(tally.games, ""),
            percent(tally.games as f64 / found.total.games as f64),
            bar(tally, theme),
            or_blank(tally.score(found.position.turn()).map(percent)),
            or_blank(tally.average_rating()),
            or_blank(tally.last_year),
            new_name(*opening, found.opening),
        ]);
    }
    table
}

/// Games in rows that are numbered from `first_row`.
pub fn games(games: &[ListedGame], first_row: usize, theme: Theme) -> String {
    game_table(">", (first_row as u64..).zip(games), theme)
}

/// Games under their numbers in the database, which `export --game` takes.
pub fn games_by_number(games: &[ListedGame], theme: Theme) -> String {
    match games {
        [] => String::new(),
        _ => game_table(">Game", games.iter().map(|game| (game.number, game)), theme),
    }
}

fn game_table<'a>(
    heading: &str,
    games: impl Iterator<Item = (u64, &'a ListedGame)>,
    theme: Theme,
) -> String {
    let mut table = Table::new(&[
        heading, "White", ">Elo", "Black", ">Elo", "Result", "Date", "Next~", "Event~",
    ]);
    for (row, game) in games {
        let [white, black] = game.players.each_ref().map(|name| printable(name).into_owned());
        let date = game.date.as_deref().map(|date| date.trim_end_matches(['?', '.']));
        table.row([
            row.to_string(),
            white,
            or_blank(game.ratings[0]),
            black,
            or_blank(game.ratings[1]),
            game.result.to_string(),
            or_blank(date.map(printable)),
            or_blank(game.next.map(|mv| game.position.san(mv))),
            or_blank(game.event.as_deref().map(printable)),
        ]);
    }
    table.render(theme)
}

/// The main lines, each move under the one before it.
pub fn tree(tree: &OpeningTree, theme: Theme) -> String {
    tree_table(tree, None, theme)
}

/// With `last_row`, the rows are numbered on from it.
fn tree_table(tree: &OpeningTree, mut last_row: Option<&mut usize>, theme: Theme) -> String {
    if tree.rows.is_empty() {
        return "  No line goes on from here.\n".into();
    }
    let label = |row: &TreeRow| " ".repeat(row.depth) + &row.before.numbered_san(row.played.mv);
    // As a padded column of numbers, the moves are never cut to fit.
    let width = tree.rows.iter().map(|row| label(row).len()).max().unwrap_or(0);
    let (line, score) = (format!(">{:width$}", "Line"), format!(">{}", tree.side));
    let headings = [">Row", &line, ">Games", ">White/Draw/Black", &score, ">Last~", "Opening~"];
    let mut table = Table::new(&headings[usize::from(last_row.is_none())..]);
    let mut names = vec![None];
    for row in &tree.rows {
        let Continuation { opening, tally, .. } = row.played;
        names.truncate(row.depth + 1);
        let before = names[row.depth];
        names.push(opening.or(before));
        table.row(last_row.as_deref_mut().map(next_row).into_iter().chain([
            format!("{:width$}", label(row)),
            if tally.games > 0 { count(tally.games, "") } else { String::new() },
            bar(&tally, theme),
            or_blank(tally.score(tree.side).map(percent)),
            or_blank(tally.last_year),
            match &row.transposes_to {
                Some(way) => theme.dim(format_args!("= {}", compact(&tree.start, way))),
                None => new_name(opening, before),
            },
        ]));
    }
    table.render(theme)
}

/// Moves without their numbers, for a narrow column.
fn compact(start: &Position, moves: &[Move]) -> String {
    let san = |position: &mut Position, &mv| {
        Some(std::mem::replace(position, position.after(mv)).san(mv))
    };
    moves.iter().scan(*start, san).collect::<Vec<_>>().join(" ")
}

/// The first few of some names, each in quotes.
pub fn quoted_names(names: &[String]) -> String {
    let quoted = |name: &String| format!("\"{}\"", printable(name));
    let mut shown: Vec<String> = names.iter().take(MOST_SPELLINGS).map(quoted).collect();
    if names.len() > MOST_SPELLINGS {
        shown.push(count(names.len() - MOST_SPELLINGS, "other name"));
    }
    list(shown, "and")
}

/// The report on a player. The recent games are numbered through both colours.
pub fn preparation(report: &Preparation, theme: Theme) -> String {
    let Spellings { theirs, doubtful } = &report.spellings;
    let mut text = format!("Games of {}\n", quoted_names(theirs));
    if !doubtful.is_empty() {
        text += &format!("Not counted, as it may be somebody else: {}\n", quoted_names(doubtful));
    }
    let line = &report.line;
    if line.start.is_variant() {
        text += &format!("In {}\n", line.start.variant());
    }
    if line.plies() > 0 {
        text += &format!("After {}\n", line.start.numbered_line(line.moves()));
    } else if line.start != Position::start_of(line.start.variant()) {
        text += &format!("From {}\n", line.start.fen());
    }
    text.extend(report.opening.map(|opening| format!("{opening}\n")));
    let (mut first_game, mut last_row) = (1, 0);
    for side in &report.sides {
        text += &format!("\n{}", side_preparation(side, first_game, &mut last_row, theme));
        first_game += side.recent.len();
    }
    text
}

fn next_row(last_row: &mut usize) -> String {
    *last_row += 1;
    last_row.to_string()
}

/// Its lines are numbered in the order of [`Preparation::rows`].
fn side_preparation(
    report: &SidePreparation,
    first_game: usize,
    last_row: &mut usize,
    theme: Theme,
) -> String {
    let SidePreparation { side, total, changes, weakest, recent, .. } = report;
    if total.games == 0 {
        return section(&format!("With {side}: no game"), "", theme);
    }
    let title = format!("With {side}: {}", record(total, *side));
    let mut parts = vec![section(&title, &tree_table(&report.tree, Some(last_row), theme), theme)];
    let start = &report.tree.start;

    if !changes.is_empty() {
        let mut table = Table::new(&[">Row", ">Since", "Plays", "Before that", "After"]).wrapping();
        for change in changes {
            let habit = |UsualMove { mv, games, out_of }| {
                format!("{} ({games} of {out_of})", change.line.end.numbered_san(mv))
            };
            let line = numbered(start, &change.line.moves);
            table.row([
                next_row(last_row),
                change.since.to_string(),
                habit(change.new),
                habit(change.old),
                line,
            ]);
        }
        parts.push(section("Changes of repertoire", &table.render(theme), theme));
    }
    if !weakest.is_empty() {
        let mut table = Table::new(&[">Row", ">Score", ">Games", ">Last", "Line"]).wrapping();
        for line in weakest {
            table.row([
                next_row(last_row),
                or_blank(line.tally.score(*side).map(percent)),
                count(line.tally.games, ""),
                or_blank(line.tally.last_year),
                numbered(start, &line.moves),
            ]);
            if let Some(opening) = line.opening {
                table.row(
                    ["", "", "", ""].map(String::from).into_iter().chain([theme.dim(opening)]),
                );
            }
        }
        parts.push(section("Weakest lines", &table.render(theme), theme));
    }
    parts.push(section("Recent games", &games(recent, first_game, theme), theme));
    parts.join("\n")
}

/// Where a game leaves the others, and what they played there.
pub fn novelty(novelty: &Novelty, theme: Theme) -> String {
    let Novelty { played, known, copies, .. } = novelty;
    if known.total.games == 0 {
        return "No other game starts from this position.\n".into();
    }
    let mut text = match played {
        Some(mv) => {
            let new = theme.bold(known.position.numbered_san(*mv));
            format!("{new} is new; {} the position before it.\n", other_games(known))
        }
        None => format!("Nothing is new; {} the last position.\n", other_games(known)),
    };
    if *copies > 0 {
        text +=
            &format!("{}\n", theme.dim("The game itself is in the database, and is not counted."));
    }
    text + &brief_exploration(known, usize::MAX, theme) + &top_games(known, theme)
}

fn other_games(known: &Exploration) -> String {
    let ending = if known.total.games == 1 { "es" } else { "" };
    format!("{} reach{ending}", count(known.total.games, "other game"))
}

/// The first `most` of some named lines, numbered.
pub fn opening_list(found: &[Opening], most: usize, theme: Theme) -> String {
    let mut table = Table::new(&[">", "", ""]).wrapping();
    for (row, opening) in (1..).zip(found.iter().take(most)) {
        table.row([u32::to_string(&row), opening.to_string(), theme.dim(opening.line)]);
    }
    let mut text = table.render(theme);
    if found.len() > most {
        text += &format!("  … and {} more; add words to narrow the list.\n", found.len() - most);
    }
    text
}
