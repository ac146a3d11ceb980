//! Times `export` beside pgn-extract, `index` beside pgn-reader, and `explore` with its start-up:
//! `cargo bench --bench commands [-- FILE.pgn]`.

mod common;
#[path = "common/games.rs"]
mod games;

use std::path::Path;
use std::process::{Command, Stdio};

use common::Times;
use games::{Input, baseline};

const PLYCHECK: &str = env!("CARGO_BIN_EXE_plycheck");

fn run(program: &str, args: &[&str]) {
    let status =
        Command::new(program).args(args).stdout(Stdio::null()).stderr(Stdio::null()).status();
    // 1 only says that some game is invalid.
    assert!(
        status.is_ok_and(|status| matches!(status.code(), Some(0 | 1))),
        "{program} {args:?} failed"
    );
}

fn main() -> std::io::Result<()> {
    let (input, folder) = (Input::from_arguments()?, tempfile::tempdir()?);
    let (games, db) = (&*input.path.to_string_lossy(), folder.path().join("games.db"));
    let db = &*db.to_string_lossy();

    match ["/usr/games/pgn-extract", "/usr/bin/pgn-extract"]
        .into_iter()
        .find(|path| Path::new(path).exists())
    {
        None => println!("export: pgn-extract is not installed"),
        Some(theirs) => {
            let export = |threads| run(PLYCHECK, &["export", games, "--threads", threads]);
            let times =
                Times::measure(&[&|| run(theirs, &["-s", games]), &|| export("1"), &|| {
                    export("2")
                }]);
            println!(
                "export: pgn-extract takes {:.2} s; plycheck is {:.1}x as fast on one thread, {:.1}x on two",
                times.seconds(0),
                times.ratio(1),
                times.ratio(2)
            );
        }
    }

    let index = || {
        let _ = std::fs::remove_file(db);
        run(PLYCHECK, &["index", games, "--db", db]);
    };
    let times =
        Times::measure(&[&index, &|| baseline(&input.path).expect("pgn-reader reads the file")]);
    println!(
        "index: {:.2} s, {:.1}x pgn-reader's time; {:.1} MB",
        times.seconds(0),
        times.ratio(1),
        std::fs::metadata(db)?.len() as f64 / 1e6
    );

    for query in [
        &["--moves", ""][..],
        &["--moves", "e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6"],
        &["--moves", "a4 h5"],
        &["--years", "2000.."],
        &["--player", "Adams"],
    ] {
        let explore =
            || drop(Command::new(PLYCHECK).args(["explore", "--db", db]).args(query).output());
        let answers = Command::new(PLYCHECK)
            .args(["explore", "--db", db])
            .args(query)
            .output()?
            .status
            .success();
        // A file need not have that player.
        if answers {
            println!(
                "explore {query:?}: {:.1} ms",
                1000.0 * Times::measure(&[&explore]).seconds(0)
            );
        }
    }
    Ok(())
}
