//! `perft FEN DEPTH` counts move sequences.

use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, fen, depth] = &Vec::from_iter(std::env::args())[..] else {
        return Err("give a FEN and a depth".into());
    };
    let position: Chess = fen.parse::<Fen>()?.into_position(CastlingMode::Standard)?;
    println!("{}", shakmaty::perft(&position, depth.parse()?));
    Ok(())
}
