//! Reads each sheet alone, and judges it by the game that both sheets give.

use plycheck_pgn::model::Model;
use plycheck_pgn::model::tables::CONFIDENCE;
use plycheck_pgn::scoresheet::{ReadMove, SHEET_SEARCH, Sheet, Transcriber};

use crate::sheets::SheetGame;

/// For each word of `theirs`, its place in `ours`, by their longest common subsequence.
fn matches(ours: &[String], theirs: &[String]) -> Vec<Option<usize>> {
    let bare = |words: &[String]| -> Vec<String> {
        words.iter().map(|word| word.replace(['+', '#', '='], "")).collect()
    };
    let (ours, theirs) = (bare(ours), bare(theirs));
    let mut common = vec![vec![0; theirs.len() + 1]; ours.len() + 1];
    for (i, j) in (0..ours.len()).rev().flat_map(|i| (0..theirs.len()).rev().map(move |j| (i, j))) {
        common[i][j] = if ours[i] == theirs[j] {
            1 + common[i + 1][j + 1]
        } else {
            common[i + 1][j].max(common[i][j + 1])
        };
    }
    let (mut places, mut i, mut j) = (vec![None; theirs.len()], 0, 0);
    while i < ours.len() && j < theirs.len() {
        if ours[i] == theirs[j] {
            (places[j], i, j) = (Some(i), i + 1, j + 1);
        } else if common[i + 1][j] >= common[i][j + 1] {
            i += 1;
        } else {
            j += 1;
        }
    }
    places
}

#[derive(Default)]
struct Tally {
    /// For each sheet, whether nine tenths of it were read.
    whole: Vec<bool>,
    /// For each move that both sheets spell out, whether it was read.
    kept: Vec<bool>,
    /// The same for those that only the other sheet spells out.
    recovered: Vec<bool>,
    /// The same for those that either does, from both sheets together.
    from_both: Vec<bool>,
    sure: Vec<bool>,
    /// The moves that can be judged, and whether each is right.
    judged: Vec<(ReadMove, bool)>,
}

fn tally(model: &Model, games: &[&SheetGame], reads_both: bool) -> Tally {
    let read = |sheet: &Sheet, other: Option<&Sheet>| {
        let moves = Transcriber::new(sheet, other)
            .map(|it| it.read_with(model, SHEET_SEARCH).moves)
            .unwrap_or_default();
        (moves.iter().map(|read| read.position.san(read.mv)).collect::<Vec<_>>(), moves)
    };
    let mut tally = Tally::default();
    for SheetGame { sheets, reference, .. } in games {
        let spelt: Vec<_> = sheets.iter().map(|(_, cells)| matches(cells, reference)).collect();
        let is_settled = |ply: usize| spelt.iter().any(|places| places[ply].is_some());
        for ((sheet, cells), own) in sheets.iter().zip(&spelt) {
            let (sans, moves) = read(sheet, None);
            tally
                .whole
                .push(10 * moves.len() >= 9 * cells.iter().filter(|cell| !cell.is_empty()).count());
            let (found, Some(last)) =
                (matches(&sans, reference), own.iter().rposition(Option::is_some))
            else {
                continue;
            };
            for ply in (0..=last).filter(|&ply| is_settled(ply)) {
                if own[ply].is_none() {
                    tally.recovered.push(found[ply].is_some());
                } else if spelt.iter().all(|places| places[ply].is_some()) {
                    tally.kept.push(found[ply].is_some());
                }
            }
            tally.sure.extend(moves.iter().map(|read| !read.is_doubtful()));
            for (at, read) in moves.into_iter().enumerate().take(reference.len()) {
                let is_right = found.contains(&Some(at));
                tally.judged.extend((is_right || is_settled(at)).then_some((read, is_right)));
            }
        }
        if let ([(first, _), (second, _)], true) =
            (&sheets[..], reads_both && !reference.is_empty())
        {
            let found = matches(&read(first, Some(second)).0, reference);
            tally.from_both.extend(
                (0..reference.len()).filter(|&ply| is_settled(ply)).map(|ply| found[ply].is_some()),
            );
        }
    }
    tally
}

/// Fits the logistic regression of the confidence, by gradient descent.
pub fn calibrate(model: &mut Model, games: &[&SheetGame]) {
    const STEPS: usize = 20_000;
    /// The weights that only repeat the search's own share. The fit is drawn a little towards them.
    const UNCHANGED: [f32; CONFIDENCE.columns] = [0.0, 1.0, 0.0, 0.0, 0.0];
    let with_reference: Vec<_> =
        games.iter().copied().filter(|game| !game.reference.is_empty()).collect();
    let (judged, mut weights) = (tally(model, &with_reference, false).judged, UNCHANGED);
    for _ in 0..STEPS {
        let mut gradient: [f32; CONFIDENCE.columns] =
            std::array::from_fn(|at| 0.1 * (UNCHANGED[at] - weights[at]));
        for (read, is_right) in &judged {
            let sum: f32 = read.signs.iter().zip(weights).map(|(sign, weight)| sign * weight).sum();
            let error = f32::from(*is_right) - 1.0 / (1.0 + (-sum).exp());
            gradient.iter_mut().zip(read.signs).for_each(|(total, sign)| *total += error * sign);
        }
        weights
            .iter_mut()
            .zip(gradient)
            .for_each(|(weight, slope)| *weight += 2.0 * slope / judged.len() as f32);
        // More changed cells never make a move surer.
        weights[2..].iter_mut().for_each(|weight| *weight = weight.min(0.0));
    }
    weights.into_iter().enumerate().for_each(|(at, weight)| model[CONFIDENCE.at(0, at)] = weight);
}

fn share(hits: impl IntoIterator<Item = bool>) -> String {
    let (hits, all) =
        hits.into_iter().fold((0, 0), |(hits, all), hit| (hits + u32::from(hit), all + 1));
    format!("{:.1}% of {all}", 100.0 * f64::from(hits) / f64::from(u32::max(all, 1)))
}

pub fn report(model: &Model, games: &[SheetGame]) {
    for (name, is_held_out) in [("Fitted", false), ("Held out", true)] {
        let games: Vec<_> = games.iter().filter(|game| game.is_held_out == is_held_out).collect();
        let Tally { whole, kept, recovered, from_both, sure, judged } = tally(model, &games, true);
        println!("{name}: {} games", games.len());
        println!("  whole {}, kept {}, recovered {}", share(whole), share(kept), share(recovered));
        let sure_and_right = judged.iter().filter(|(read, _)| !read.is_doubtful()).map(|it| it.1);
        println!(
            "  sure {}, of those right {}, from both sheets {}",
            share(sure),
            share(sure_and_right),
            share(from_both)
        );
        for bounds in [0.0, 0.6, 0.85, 0.95, 0.99, 1.01].windows(2) {
            let band = || {
                judged.iter().filter(|(read, _)| (bounds[0]..bounds[1]).contains(&read.confidence))
            };
            let mean = band().map(|(read, _)| read.confidence).sum::<f32>() / band().count() as f32;
            println!(
                "  confidence from {}: mean {:.1}%, right {}",
                bounds[0],
                100.0 * mean,
                share(band().map(|it| it.1))
            );
        }
    }
}
