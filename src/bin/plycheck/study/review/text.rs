//! A player's review as tables.

use std::cmp::Reverse;

use plycheck::Color;
use plycheck_chess::notation::{count, list};
use plycheck_pgn::grammar::printable;
use plycheck_study::GamePhase;
use plycheck_study::review::{BadMove, Performance, PlayerReport, PlayerReview, TIME_LEFT};

use crate::numbered_rows::NumberedRows;
use crate::openings::show::percent;
use crate::study::show::{accuracy, game_numbers, place, section};
use crate::terminal::{Table, Theme};

const FIGURES: [&str; 7] = [">Games", ">Score", ">Accuracy", ">Moves~", ">?!~", ">?", ">??"];

/// With the first `rows` of each list.
pub fn report(
    report: &PlayerReport,
    rows: usize,
    numbered: &mut NumberedRows,
    theme: Theme,
) -> String {
    let review = &report.review;
    let reused =
        (report.reused > 0).then(|| format!("the evaluations in {}", count(report.reused, "game")));
    let judges = list(reused.into_iter().chain(report.engine.clone()), "and");
    let heading = format!("{}: {}", printable(report.name()), count(review.overall.games, "game"));
    [
        format!("{}, judged by {judges}\n", theme.bold(heading)),
        overview(review, theme),
        openings(review, rows, theme),
        time_left(review, theme),
        kinds(review, theme),
        repeated_mistakes(&review.repeated_mistakes(), rows, numbered, theme),
        worst(&review.worst(), rows, numbered, theme),
    ]
    .concat()
}

fn figures(of: &Performance) -> impl Iterator<Item = String> {
    let score = of.score().map_or("-".into(), percent);
    let first = [count(of.games, ""), score, accuracy(of.accuracy()), count(of.moves, "")];
    first.into_iter().chain(of.grades.map(|moves| count(moves, "")))
}

fn overview(review: &PlayerReview, theme: Theme) -> String {
    let mut table = Table::new(&[[""].as_slice(), &FIGURES].concat());
    let colours = Color::ALL.map(|side| (format!("With {side}"), &review.by_colour[side as usize]));
    let phase =
        |phase: GamePhase| (format!("In the {}", phase.name()), &review.by_phase[phase as usize]);
    let decided = [
        ("Once winning (+3)".into(), &review.when_winning),
        ("Once losing (-3)".into(), &review.when_losing),
    ];
    let rows = [("All".to_owned(), &review.overall)].into_iter().chain(colours);
    for (label, row) in
        rows.chain(GamePhase::ALL.map(phase)).chain(decided).filter(|row| row.1.games > 0)
    {
        table.row([label].into_iter().chain(figures(row)));
    }
    format!("\n{}", table.render(theme))
}

fn openings(review: &PlayerReview, rows: usize, theme: Theme) -> String {
    let openings = review.by_opening();
    if openings.is_empty() {
        return String::new();
    }
    let mut table = Table::new(&[["", ""].as_slice(), &FIGURES].concat());
    for (name, side, row) in openings.iter().take(rows) {
        table.row([name.to_string(), side.to_string()].into_iter().chain(figures(row)));
    }
    section("By opening", &table, (rows, openings.len()), theme)
}

fn clock(seconds: f64) -> String {
    match seconds as u64 {
        whole @ ..3600 => format!("{}:{:02}", whole / 60, whole % 60),
        whole => format!("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60),
    }
}

fn time_left(review: &PlayerReview, theme: Theme) -> String {
    /// One sign of a bar stands for this share of the moves.
    const STEP: f64 = 0.02;
    if review.by_time_left.iter().all(|row| row.moves == 0) {
        return String::new();
    }
    let mut table = Table::new(&["Time left", ">Moves", ">?", ">??", ">Share", ""]);
    for (index, row) in review.by_time_left.iter().enumerate().filter(|(_, row)| row.moves > 0) {
        let label = match (index.checked_sub(1), clock(TIME_LEFT[index].into())) {
            (Some(above), least) => format!("{least} to {}", clock(TIME_LEFT[above].into())),
            (None, least) => format!("{least} or more"),
        };
        let bar = if theme.ascii { "#" } else { "█" }
            .repeat((row.error_rate() / STEP).round().min(25.0) as usize);
        let counts = [row.moves, row.grades[1], row.grades[2]].map(|moves| count(moves, ""));
        table.row([label].into_iter().chain(counts).chain([percent(row.error_rate()), bar]));
    }
    section("Mistakes and blunders against the clock", &table, (1, 1), theme)
}

fn kinds(review: &PlayerReview, theme: Theme) -> String {
    let mut all: Vec<&str> = review.worst().into_iter().map(BadMove::kind).collect();
    if all.is_empty() {
        return String::new();
    }
    all.sort_unstable();
    let mut kinds: Vec<&[&str]> = all.chunk_by(|one, other| one == other).collect();
    kinds.sort_by_key(|moves| Reverse(moves.len()));
    let mut table = Table::new(&[">", ">", ""]);
    for moves in kinds {
        let share = percent(moves.len() as f64 / all.len() as f64);
        table.row([count(moves.len(), ""), share, moves[0].to_owned()]);
    }
    section("What the mistakes and blunders did", &table, (1, 1), theme)
}

fn repeated_mistakes(
    repeated_mistakes: &[Vec<&BadMove>],
    rows: usize,
    numbered: &mut NumberedRows,
    theme: Theme,
) -> String {
    let mut table =
        Table::new(&[">Row", ">Times", "Games", "Played", "Better", "After"]).wrapping();
    for bad_moves in repeated_mistakes.iter().take(rows) {
        let mut played = bad_moves.clone();
        played.sort_by_key(|bad_move| bad_move.reviewed.mv.code());
        played.dedup_by_key(|bad_move| bad_move.reviewed.mv);
        let first = bad_moves[0];
        table.row([
            numbered.add(first.row()),
            count(bad_moves.len(), ""),
            game_numbers(bad_moves.iter().map(|bad_move| bad_move.game)),
            list(played.into_iter().map(BadMove::label), "or"),
            bad_moves.iter().copied().find_map(BadMove::better).unwrap_or_default(),
            first.opening().map_or_else(|| first.reviewed.position.fen(), place),
        ]);
    }
    let title =
        format!("Positions that went wrong more than once: {}", count(repeated_mistakes.len(), ""));
    section(&title, &table, (rows, repeated_mistakes.len()), theme)
}

fn worst(worst: &[&BadMove], rows: usize, numbered: &mut NumberedRows, theme: Theme) -> String {
    if worst.is_empty() {
        return String::new();
    }
    let has_clocks = worst.iter().any(|bad_move| bad_move.clock.is_some());
    let mut table = Table::new(&[
        ">Row",
        ">Game",
        "Move",
        ">From",
        ">To",
        if has_clocks { ">Clock~" } else { "~" },
        "Better",
        "",
    ])
    .wrapping();
    for &bad_move in worst.iter().take(rows) {
        let reviewed = &bad_move.reviewed;
        table.row([
            numbered.add(bad_move.row()),
            bad_move.game.to_string(),
            bad_move.label(),
            format!("{:+}", reviewed.before),
            format!("{:+}", reviewed.after),
            bad_move.clock.map(clock).unwrap_or_default(),
            bad_move.better().unwrap_or_default(),
            bad_move.consequence().map(ToString::to_string).unwrap_or_default(),
        ]);
    }
    section("The costliest moves, scored from White's side", &table, (rows, worst.len()), theme)
}
