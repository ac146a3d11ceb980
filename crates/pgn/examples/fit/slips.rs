//! Learns how people miswrite. Nobody knows the true games, so it reads the sheets, counts the slips
//! of that reading, and reads them again at the new costs.

use plycheck_pgn::model::moves::PossibleMove;
use plycheck_pgn::model::slips::Disorder;
use plycheck_pgn::model::tables::*;
use plycheck_pgn::model::{Model, Table};
use plycheck_pgn::scoresheet::{SHEET_SEARCH, Transcriber};

use crate::sheets::SheetGame;

const ROUNDS: usize = 2;

pub fn fit(model: &mut Model, games: &[&SheetGame]) {
    set_all(model, &Model::default());
    for _ in 0..ROUNDS {
        let mut counts = Model::default();
        games.iter().for_each(|game| count(model, game, &mut counts));
        set_all(model, &counts);
    }
}

/// Makes each row of `table` the costs of its columns. `prior` adds made-up counts to the real ones.
pub fn set_costs(
    model: &mut Model,
    counts: &Model,
    table: Table,
    prior: impl Fn(usize, usize) -> f32,
) {
    for row in 0..table.rows {
        let count = |column| counts[table.at(row, column)] + prior(row, column);
        let total: f32 = (0..table.columns).map(count).sum();
        (0..table.columns)
            .for_each(|column| model[table.at(row, column)] = (total / count(column)).ln());
    }
}

/// The made-up counts are all that the first round has, and keep an unseen slip possible.
fn set_all(model: &mut Model, counts: &Model) {
    let mostly_right =
        |right: f32, wrong: f32| move |row, column| if row == column { right } else { wrong };
    let mostly_first =
        |first: f32, other: f32| move |_, column| if column == 0 { first } else { other };
    let by_nearness = |row: usize, column: usize| match row.abs_diff(column) {
        0 => 300.0,
        1 => 2.0,
        _ if row + column == 7 => 2.0,
        _ => 1.0,
    };
    set_costs(model, counts, PIECE, mostly_right(300.0, 1.0));
    set_costs(model, counts, FILE, by_nearness);
    set_costs(model, counts, RANK, by_nearness);
    set_costs(model, counts, CAPTURE_MARK, mostly_right(30.0, 1.0));
    set_costs(model, counts, CHECK_MARK, |row, column| match column {
        _ if column == row => 10.0,
        _ if column < row => 3.0,
        _ => 0.2,
    });
    set_costs(model, counts, DISAMBIGUATOR, |row, column| {
        [[50.0, 1.0, 1.0], [5.0, 5.0, 1.0], [1.0, 30.0, 1.0]][row][column]
    });
    set_costs(model, counts, DETAIL, |row, column| {
        [[20.0, 1.0, 0.1], [10.0, 0.3, 2.0], [30.0, 0.5, 0.1], [50.0, 1.0, 0.1]][row][column]
    });
    set_costs(model, counts, FURTHER_SLIP, mostly_first(10.0, 1.0));
    set_costs(model, counts, RELATION, mostly_first(300.0, 1.0));
    set_costs(model, counts, EMPTY_BOX, mostly_first(50.0, 1.0));
    set_costs(model, counts, ORDER, mostly_first(1000.0, 1.0));
}

fn count(model: &Model, game: &SheetGame, counts: &mut Model) {
    let Ok(transcriber) = Transcriber::new(&game.sheets[0].0, game.sheets.get(1).map(|it| &it.0))
    else {
        return;
    };
    let reading = transcriber.read_with(model, SHEET_SEARCH);
    // A sheet that no game fits would teach only how the search fails.
    let changed = reading.moves.iter().filter(|read| !read.is_as_written.contains(&true)).count();
    if 4 * changed > reading.moves.len() {
        return;
    }
    let share = |disorder| {
        if matches!(disorder, Disorder::MissingPair | Disorder::ExtraPair | Disorder::Swapped) {
            0.5
        } else {
            1.0
        }
    };
    for (ply, read) in reading.moves.iter().enumerate() {
        let (entry, possible) = (
            &transcriber.entries()[usize::from(read.step.entry)],
            PossibleMove::new(&read.position, read.mv),
        );
        for (nth, cell) in entry.cells.iter().enumerate() {
            let lacks =
                |ply: usize| reading.moves.get(ply).is_some_and(|it| it.written[nth].is_none());
            let disorder = match cell.as_ref().filter(|_| !read.step.is_missing()) {
                Some(cell) => {
                    model.slip_features(cell, &read.position, &possible, |feature| {
                        counts[feature] += 1.0
                    });
                    read.step.disorder
                }
                None if (ply..reading.moves.len()).all(lacks) => continue,
                None if lacks(ply + 1) || lacks(ply.wrapping_sub(1)) => Disorder::MissingPair,
                None => Disorder::Missing,
            };
            counts[disorder.feature()] += share(disorder);
        }
    }
    for dropped in &reading.dropped {
        for text in dropped.written.iter().flatten() {
            match text.is_empty() {
                true => counts[EMPTY_BOX.at(0, 1)] += 1.0,
                false => counts[dropped.step.disorder.feature()] += share(dropped.step.disorder),
            }
        }
    }
}
