//! Times every bulk command beside pgn-reader with shakmaty, and prints the table of
//! `docs/performance.md`: `cargo bench --bench speed [-- BARE.pgn CLOCKS.pgn]`.
//!
//! The first file has bare moves and the second a clock on each. Without them, games are made up
//! from a fixed seed, as the variants' games always are.

#[path = "../common/mod.rs"]
mod common;
mod games;
mod report;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use plycheck::Variant;

const PLYCHECK: &str = env!("CARGO_BIN_EXE_plycheck");

/// A command, of which some copies run at once.
#[derive(Clone)]
struct Trial {
    program: PathBuf,
    words: Vec<String>,
    stdin: Option<PathBuf>,
    copies: u32,
}

impl Trial {
    fn new(program: impl Into<PathBuf>, words: &[&str]) -> Trial {
        let words = words.iter().map(|&word| word.to_owned()).collect();
        Trial { program: program.into(), words, stdin: None, copies: 1 }
    }

    fn ours(words: &[&str], threads: u32) -> Trial {
        Trial::new(PLYCHECK, &[words, &["--threads", &threads.to_string()]].concat())
    }

    fn twice(&self) -> Trial {
        Trial { copies: 2, ..self.clone() }
    }

    fn start(&self) -> io::Result<Child> {
        let stdin = self.stdin.as_ref().map(File::open).transpose()?;
        Command::new(&self.program)
            .args(&self.words)
            .stdin(stdin.map_or(Stdio::null(), Stdio::from))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
    }

    fn run(&self) {
        let running: Vec<_> = (0..self.copies).map(|_| self.start()).collect();
        for status in running.into_iter().map(|child| child?.wait()) {
            // 1 only says that some game is invalid.
            let ran = status.is_ok_and(|status| matches!(status.code(), Some(0 | 1)));
            assert!(ran, "{} {:?} failed", self.program.display(), self.words);
        }
    }
}

/// Prints a row for each job: its time, and how many times as fast as `rival` it is, copy for copy.
fn race(rival: &Trial, jobs: &[(&str, Trial)]) {
    let trials = [rival].into_iter().chain(jobs.iter().map(|(_, trial)| trial));
    let times = common::best_times(&trials.map(|trial| || trial.run()).collect::<Vec<_>>());
    for ((name, _), seconds) in jobs.iter().zip(&times[1..]) {
        let rival = times[0] / f64::from(rival.copies);
        println!("| {name} | {seconds:.3} | {rival:.3} | {:.2} |", rival / seconds);
    }
}

fn heading(title: &str) {
    println!("| **{title}** | | | |");
}

fn main() -> io::Result<()> {
    let scratch = tempfile::tempdir()?;
    let file = |name: &str| scratch.path().join(name).to_string_lossy().into_owned();
    // Cargo passes `--bench`.
    let mut given = std::env::args().skip(1).filter(|word| !word.starts_with('-'));
    let mut input = |name, with_clocks| match given.next() {
        Some(path) => Ok(path),
        None => games::generate(Path::new(&file(name)), Variant::Standard, with_clocks)
            .map(|()| file(name)),
    };
    let (bare, clocks) = (input("bare.pgn", false)?, input("clocks.pgn", true)?);
    let baseline = common::baseline("standard");

    println!("| Job | Seconds | The rival's | Ratio |\n|---|--:|--:|--:|");
    bare_moves(&Trial::new(&baseline, &[&bare]), &bare, &file);
    with_clocks(&Trial::new(&baseline, &[&clocks]), &clocks, &file("rows.parquet"));
    variants(&common::baseline("variant"), &file("variant.pgn"))?;
    unpacking(&clocks, &file)?;
    other_programs(&bare, &file);
    ranking(&file("open.trf"))
}

/// It has no rival, and should take well under a second.
fn ranking(path: &str) -> io::Result<()> {
    const ALL: &str =
        "DE,BH,BH/C1,BH/C2,BH/M1,FB,AOB,SB,SB/C1,PS,KS,WIN,WON,BPG,BWG,ARO,ARO/C1,TPR,PTP,APRO";
    fs::write(path, report::generate())?;
    heading("A report of 2,000 players and 11 rounds");
    for (name, flags) in
        [("`event`", &[][..]), ("`event` with 20 tie-breaks", &["--tiebreaks", ALL])]
    {
        let trial = Trial::ours(&[&["event", path], flags].concat(), 1);
        println!("| {name} | {:.3} | | |", common::best_times(&[|| trial.run()])[0]);
    }
    Ok(())
}

fn bare_moves(baseline: &Trial, games: &str, file: &dyn Fn(&str) -> String) {
    let (database, rows) = (file("games.db"), file("rows.parquet"));
    Trial::new(PLYCHECK, &["index", games, "--db", &database]).run();
    let export = |flags: &[&str]| Trial::ours(&[&["export", games], flags].concat(), 1);
    let search = |query| Trial::ours(&["stats", &database, "--where", query], 1);
    heading("Bare moves, against the baseline");
    race(
        baseline,
        &[
            ("`verify --quiet`", Trial::ours(&["verify", "--quiet", games], 1)),
            ("The first ten games", export(&["--limit", "10"])),
            ("Select by a position", export(&["--where", r#"reaches(on("Nd5 pd6 pe5") for 20)"#])),
            ("PGN to PGN", export(&[])),
            ("CSV", export(&["--to", "csv"])),
            (
                "Move rows with FEN to Parquet",
                export(&["--rows", "moves", "--columns", "game,ply,san,uci,fen", "-o", &rows]),
            ),
            ("Search a database by pieces", search(r#"reaches(on("Nd5 pd6 pe5"))"#)),
            ("Search a database by material", search(r#"either(reaches(material("KRPvKR")))"#)),
        ],
    );
    let on_two = Trial::ours(&["verify", "--quiet", games], 2);
    race(&baseline.twice(), &[("`verify --quiet` on two threads", on_two)]);
}

fn with_clocks(baseline: &Trial, games: &str, rows: &str) {
    let export = |flags: &[&str]| Trial::ours(&[&["export", games], flags].concat(), 1);
    heading("With clocks, against the baseline");
    race(
        baseline,
        &[
            ("`verify --quiet`", Trial::ours(&["verify", "--quiet", games], 1)),
            ("`verify --format json`", Trial::ours(&["verify", "--format", "json", games], 1)),
            ("Select by a tag", export(&["--rating", "3250.."])),
            ("PGN to PGN", export(&[])),
            ("JSON", export(&["--to", "json"])),
            (
                "Move rows with clocks and scores to Parquet",
                export(&[
                    "--rows",
                    "moves",
                    "--columns",
                    "game,ply,uci,clock,spent,eval",
                    "-o",
                    rows,
                ]),
            ),
        ],
    );
    let on_two = Trial::ours(&["verify", "--quiet", games], 2);
    race(&baseline.twice(), &[("`verify --quiet` on two threads", on_two)]);
}

fn variants(baseline: &Path, games: &str) -> io::Result<()> {
    heading("`verify --quiet` on random games of a variant, against the baseline");
    for &variant in &Variant::ALL[1..] {
        games::generate(Path::new(games), variant, false)?;
        let ours = Trial::ours(&["verify", "--quiet", games], 1);
        race(&Trial::new(baseline, &[variant.name(), games]), &[(variant.label(), ours)]);
    }
    Ok(())
}

fn unpacking(games: &str, file: &dyn Fn(&str) -> String) -> io::Result<()> {
    let (stream, frames, folder) = (file("one.pgn.zst"), file("frames.pgn.zst"), file("packed"));
    let text = fs::read(games)?;
    fs::write(&stream, zstd::encode_all(&text[..], 3)?)?;
    // Frames of the size that pzstd writes at this level.
    let packed: io::Result<Vec<_>> =
        text.chunks(8 << 20).map(|part| zstd::encode_all(part, 3)).collect();
    fs::write(&frames, packed?.concat())?;
    fs::create_dir(&folder)?;
    let parts = format!("{folder}/part.pgn.bz2");
    Trial::new(PLYCHECK, &["export", games, "--limit", "8000", "--split", "1000", "-o", &parts])
        .run();

    heading("Two threads, against two runs of one thread");
    for (name, words) in [
        ("Select by a tag from zstd frames", &["export", "--rating", "3250..", &frames][..]),
        ("`verify` on eight `.bz2` files", &["verify", "--quiet", &folder]),
    ] {
        race(&Trial::ours(words, 1).twice(), &[(name, Trial::ours(words, 2))]);
    }

    // A shard that gets no chunk does only what one thread at a time can: it reads and cuts.
    heading("The serial part alone, against all of `verify` on one thread");
    for (name, path, stdin) in
        [("A plain file", "-", Some(games)), ("One zstd stream", &stream, None)]
    {
        let verify = |flags: &[&str]| Trial {
            stdin: stdin.map(PathBuf::from),
            ..Trial::ours(&[&["verify", "--quiet", path], flags].concat(), 1)
        };
        race(&verify(&[]), &[(name, verify(&["--shard", "999999/999999"]))]);
    }
    Ok(())
}

/// On the first games only, since these rivals are slow. One that is not installed is left out.
fn other_programs(games: &str, file: &dyn Fn(&str) -> String) {
    let (few, many, rows) = (file("few.pgn"), file("many.pgn"), file("rows.parquet"));
    for (path, limit) in [(&few, "1000"), (&many, "20000")] {
        Trial::new(PLYCHECK, &["export", games, "--limit", limit, "-o", path]).run();
    }
    let works = |trial: Trial| {
        trial.start().and_then(|mut child| child.wait()).is_ok_and(|status| status.success())
    };
    heading("Against other programs");
    let places = ["pgn-extract", "/usr/games/pgn-extract"];
    if let Some(theirs) = places.into_iter().find(|name| works(Trial::new(name, &["-s"]))) {
        let ours = Trial::ours(&["export", &many], 1);
        race(
            &Trial::new(theirs, &["-s", &many]),
            &[("PGN to PGN, 20,000 games: pgn-extract", ours)],
        );
    }
    if works(Trial::new("python3", &["-c", "import chess"])) {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/rows.py");
        let ours = Trial::ours(
            &["export", &few, "--rows", "moves", "--columns", "ply,uci,fen", "-o", &rows],
            1,
        );
        race(
            &Trial::new("python3", &[script, &few]),
            &[("Move rows with FEN, 1,000 games: python-chess", ours)],
        );
    }
}
