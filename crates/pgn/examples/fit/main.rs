//! Fits the weights in `src/model`, and measures them. docs/scoresheets.md has the commands.
//!
//! - `fit moves GAMES.pgn…` learns how likely a move is.
//! - `fit sheets SHEETS.jsonl` learns how people miswrite, and calibrates the confidence.
//! - `fit measure SHEETS.jsonl` prints the figures of the manual.

mod games;
mod measure;
mod sheets;
mod slips;

use std::error::Error;
use std::fs;
use std::path::Path;

use plycheck_pgn::model::Model;

const WEIGHTS_CREDIT: &str = "\
# Written by examples/fit. The moves are fitted to games from PGN Mentor and from the Lichess database (CC0).
# The slips are fitted to the Handwritten Chess Scoresheet data set of Owen Eicher, Denzel Farmer, Yiyan Li
# and Nishatul Majid (2021, CC BY 3.0).
";
const OPENINGS_CREDIT: &str = "\
# Written by examples/fit: the commonest opening positions of the games that weights.txt is fitted to.
";

fn main() -> Result<(), Box<dyn Error>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/model");
    let [weights, openings] = ["weights.txt", "openings.txt"].map(|name| folder.join(name));
    let mut model = Model::parse(&fs::read_to_string(&weights)?, &fs::read_to_string(&openings)?);
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match &arguments[..] {
        [job, paths @ ..] if job == "moves" && !paths.is_empty() => model = games::fit(paths)?,
        [job, path] if job == "sheets" => {
            let games = sheets::load(path)?;
            let fitted: Vec<_> = games.iter().filter(|game| !game.is_held_out).collect();
            slips::fit(&mut model, &fitted);
            measure::calibrate(&mut model, &fitted);
        }
        [job, path] if job == "measure" => {
            measure::report(&model, &sheets::load(path)?);
            return Ok(());
        }
        _ => {
            return Err(
                "usage: fit moves GAMES.pgn… | fit sheets SHEETS.jsonl | fit measure SHEETS.jsonl"
                    .into(),
            );
        }
    }
    fs::write(weights, WEIGHTS_CREDIT.to_owned() + &model.weights_text())?;
    Ok(fs::write(openings, OPENINGS_CREDIT.to_owned() + &model.openings_text())?)
}
