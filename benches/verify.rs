//! Times `verify`, with every check on, beside pgn-reader checking main-line legality:
//! `cargo bench --bench verify [-- FILE.pgn]`. Without a file it makes up games from a fixed seed.

mod common;

use std::error::Error;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::{Path, PathBuf};

use common::Times;
use pgn_reader::{RawTag, Reader, SanPlus, Visitor};
use plycheck::internal::{Batch, Format, Theme, Verify};
use plycheck::{Color, Options, Position, Severity};
use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess, Position as _};

const GENERATED_GAMES: u32 = 40_000;

fn main() -> Result<(), Box<dyn Error>> {
    let scratch = tempfile::NamedTempFile::new()?;
    // Cargo passes `--bench`.
    let given = std::env::args_os().skip(1).find(|arg| !arg.as_encoded_bytes().starts_with(b"-"));
    let path = &match given {
        Some(path) => PathBuf::from(path),
        None => {
            generate(&mut BufWriter::new(scratch.as_file()))?;
            scratch.path().to_owned()
        }
    };
    let metadata = path.metadata().map_err(|error| format!("{}: {error}", path.display()))?;
    let (games, megabytes) = (verify(path, 1)?, metadata.len() as f64 / 1e6);
    let cores = std::thread::available_parallelism()?.get();

    let run_baseline = || baseline(path).expect("pgn-reader reads the file");
    let run_on = |threads| _ = verify(path, threads).expect("plycheck reads the file");
    let times = Times::measure(&[&run_baseline, &|| run_on(1), &|| run_on(cores)]);

    println!("{games} games, {megabytes:.1} MB");
    println!("{:<12}{:>8}{:>12}{:>8}{:>8}", "", "threads", "games/s", "MB/s", "ratio");
    let rows = [("pgn-reader", 1), ("plycheck", 1), ("plycheck", cores)];
    for (who, (name, threads)) in rows.into_iter().enumerate() {
        let [games, megabytes] = [games as f64, megabytes].map(|total| total / times.seconds(who));
        println!("{name:<12}{threads:>8}{games:>12.0}{megabytes:>8.0}{:>7.2}x", times.ratio(who));
    }
    Ok(())
}

/// Does what `plycheck verify --quiet` does, and returns the number of games.
fn verify(path: &Path, threads: usize) -> Result<u64, Box<dyn Error>> {
    let verify = Verify {
        format: Format::Json,
        level: Severity::Note,
        ignore: Vec::new(),
        strict: false,
        quiet: true,
        all_games: false,
        most_per_code: 0,
        cross_check: false,
        theme: Theme::default(),
    };
    let batch = Batch { threads, ..Batch::new(vec![path.to_owned()], Options::default()) };
    let (mut summary, mut complaints) = (Vec::new(), Vec::<String>::new());
    verify.run(&batch, &mut summary, &mut complaints)?;
    if let Some(complaint) = complaints.pop() {
        return Err(complaint.into());
    }
    let summary: serde_json::Value = serde_json::from_slice(&summary)?;
    Ok(summary["games"].as_u64().ok_or("the summary counts no games")?)
}

fn baseline(path: &Path) -> io::Result<()> {
    let mut reader = Reader::new(File::open(path)?);
    while let Some(legal) = reader.read_game(&mut Legality)? {
        std::hint::black_box(legal);
    }
    Ok(())
}

/// Says whether the main line is legal.
struct Legality;

impl Visitor for Legality {
    type Tags = Chess;
    type Movetext = Chess;
    type Output = bool;

    fn begin_tags(&mut self) -> ControlFlow<bool, Chess> {
        Continue(Chess::default())
    }

    fn tag(&mut self, start: &mut Chess, name: &[u8], value: RawTag<'_>) -> ControlFlow<bool> {
        if name == b"FEN" {
            let fen = Fen::from_ascii(value.as_bytes()).ok();
            let position = fen.and_then(|fen| fen.into_position(CastlingMode::Chess960).ok());
            *start = position.map_or(Break(false), Continue)?;
        }
        Continue(())
    }

    fn begin_movetext(&mut self, start: Chess) -> ControlFlow<bool, Chess> {
        Continue(start)
    }

    fn san(&mut self, position: &mut Chess, san: SanPlus) -> ControlFlow<bool> {
        let Ok(mv) = san.san.to_move(position) else { return Break(false) };
        position.play_unchecked(mv);
        Continue(())
    }

    fn end_game(&mut self, _: Chess) -> bool {
        true
    }
}

/// Writes games of random legal moves, about as long as real ones.
fn generate(out: &mut impl Write) -> io::Result<()> {
    let mut random = fastrand::Rng::with_seed(1);
    for round in 1..=GENERATED_GAMES {
        writeln!(out, "[Event \"Benchmark\"]\n[Site \"?\"]\n[Date \"2024.03.09\"]")?;
        writeln!(out, "[Round \"{round}\"]\n[White \"White, A.\"]\n[Black \"Black, B.\"]")?;
        writeln!(out, "[Result \"*\"]\n")?;
        let mut position = Position::default();
        for ply in 1..=random.u32(40..130) {
            let Some(mv) = random.choice(position.legal_moves()) else { break };
            if position.turn() == Color::White {
                write!(out, "{}. ", position.move_number())?;
            }
            write!(out, "{}{}", position.san(mv), if ply % 12 == 0 { '\n' } else { ' ' })?;
            position = position.play(mv).expect("the move is legal");
        }
        writeln!(out, "*\n")?;
    }
    out.flush()
}
