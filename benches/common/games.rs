//! The games to time on, and the baseline: pgn-reader checking main-line legality.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::{Path, PathBuf};

use pgn_reader::{RawTag, Reader, SanPlus, Visitor};
use plycheck::{Color, Position};
use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess, Position as _};

const GENERATED_GAMES: u32 = 40_000;

/// The file named on the command line, or else seeded random games.
pub struct Input {
    pub path: PathBuf,
    _generated: tempfile::NamedTempFile,
}

impl Input {
    pub fn from_arguments() -> io::Result<Input> {
        let scratch = tempfile::NamedTempFile::new()?;
        // Cargo passes `--bench`.
        let given =
            std::env::args_os().skip(1).find(|arg| !arg.as_encoded_bytes().starts_with(b"-"));
        if given.is_none() {
            generate(&mut BufWriter::new(scratch.as_file()))?;
        }
        Ok(Input {
            path: given.map_or(scratch.path().to_owned(), PathBuf::from),
            _generated: scratch,
        })
    }
}

pub fn baseline(path: &Path) -> io::Result<()> {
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
