//! Times adding a week's games to a database at each size.
//!
//! `cargo bench -p plycheck-database --bench adding -- FILE.pgn [GAMES…]` grows a database to each
//! number of games from copies of the file, which differ in their Site tags.

use std::error::Error;
use std::path::Path;
use std::time::Instant;

use plycheck_database::{IndexReport, Indexing};
use plycheck_io::Notices;
use plycheck_pgn::check::Options;

const SIZES: [u64; 2] = [126_000, 2_000_000];
const WEEK_GAMES: usize = 7000;
const WEEKS: usize = 5;

/// The first `games` games of `pgn`, with `mark` before each Site.
fn marked_copy(pgn: &[u8], mark: usize, games: usize) -> Vec<u8> {
    let (mut copy, mut begun) = (Vec::new(), 0);
    for line in pgn.split_inclusive(|&byte| byte == b'\n') {
        begun += usize::from(line.starts_with(b"[Event "));
        match line.strip_prefix(b"[Site \"") {
            _ if begun > games => break,
            Some(rest) => copy.extend(format!("[Site \"{mark} ").bytes().chain(rest.to_vec())),
            None => copy.extend(line),
        }
    }
    copy
}

/// Also gives the seconds that it took.
fn add(folder: &Path, pgn: &[u8]) -> Result<(IndexReport, f64), Box<dyn Error>> {
    let input = folder.join("games.pgn");
    std::fs::write(&input, pgn)?;
    let batch = plycheck_database::batch(vec![input], Options::default());
    let indexing = Indexing { path: folder.join("games.db"), ..Indexing::default() };
    let start = Instant::now();
    let report = indexing.run(&batch, &mut Notices::default())?;
    match report.added {
        0 => Err("the file needs valid games with Site tags".into()),
        _ => Ok((report, start.elapsed().as_secs_f64())),
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut words = std::env::args().skip(1).filter(|word| word != "--bench");
    let Some(path) = words.next() else {
        println!("Name a PGN file to time adding games to a database.");
        return Ok(());
    };
    let sizes = words.map(|word| word.parse()).collect::<Result<Vec<u64>, _>>()?;
    let (pgn, folder) = (std::fs::read(path)?, tempfile::tempdir()?);
    let mut copies = 0;
    let mut add_copy = |games| {
        copies += 1;
        add(folder.path(), &marked_copy(&pgn, copies, games))
    };
    let mut report = IndexReport::default();
    println!("| Games | Bytes a game | Seconds to add {WEEK_GAMES} |\n|--:|--:|--:|");
    for &size in if sizes.is_empty() { &SIZES[..] } else { &sizes } {
        while report.games < size {
            (report, _) = add_copy(usize::MAX)?;
        }
        let mut best = f64::INFINITY;
        for _ in 0..WEEKS {
            best = best.min(add_copy(WEEK_GAMES)?.1);
        }
        println!("| {} | {} | {best:.3} |", report.games, report.bytes / report.games);
    }
    Ok(())
}
