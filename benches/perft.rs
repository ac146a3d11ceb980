//! Counts move sequences with plycheck and with shakmaty: `cargo bench --bench perft`.

mod common;

use common::Times;
use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess};

/// Name, FEN, depth and the published count.
const POSITIONS: [(&str, &str, u32, u64); 3] = [
    ("start", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 5, 4_865_609),
    (
        "middlegame",
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
        4,
        4_085_603,
    ),
    ("ending", "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 6, 11_030_083),
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("Millions of leaves a second");
    println!("{:<12}{:>6}{:>10}{:>10}{:>8}", "", "depth", "shakmaty", "plycheck", "ratio");
    for (name, fen, depth, leaves) in POSITIONS {
        let ours: plycheck::Position = fen.parse()?;
        let theirs: Chess = fen.parse::<Fen>()?.into_position(CastlingMode::Standard)?;
        let run_theirs = || assert_eq!(shakmaty::perft(&theirs, depth), leaves);
        let run_ours = || assert_eq!(ours.perft(depth), leaves);
        let times = Times::measure(&[&run_theirs, &run_ours]);
        let [theirs, ours] = [0, 1].map(|who| leaves as f64 / 1e6 / times.seconds(who));
        println!("{name:<12}{depth:>6}{theirs:>10.0}{ours:>10.0}{:>7.2}x", times.ratio(1));
    }
    Ok(())
}
