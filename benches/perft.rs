//! Counts move sequences with plycheck and with shakmaty: `cargo bench --bench perft`.

mod common;

use std::process::Command;

/// Name, FEN, depth and the published count.
const POSITIONS: [(&str, &str, u32, u64); 3] = [
    ("start", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 6, 119_060_324),
    (
        "middlegame",
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
        5,
        193_690_690,
    ),
    ("ending", "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 7, 178_633_661),
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let baseline = common::baseline("perft");
    println!("Millions of leaves a second");
    println!("{:<12}{:>6}{:>10}{:>10}{:>8}", "", "depth", "shakmaty", "plycheck", "ratio");
    for (name, fen, depth, leaves) in POSITIONS {
        let ours: plycheck::Position = fen.parse()?;
        let run_theirs = || {
            let counted = Command::new(&baseline).args([fen, &depth.to_string()]).output();
            assert_eq!(
                counted.expect("it runs").stdout.trim_ascii(),
                leaves.to_string().as_bytes()
            );
        };
        let run_ours = || assert_eq!(ours.perft(depth), leaves);
        let times = common::best_times(&[&run_theirs as &dyn Fn(), &run_ours]);
        let [theirs, ours] = [0, 1].map(|who| leaves as f64 / 1e6 / times[who]);
        println!("{name:<12}{depth:>6}{theirs:>10.0}{ours:>10.0}{:>7.2}x", ours / theirs);
    }
    Ok(())
}
