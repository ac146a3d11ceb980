//! Games to time on, when none are given.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use plycheck::{Color, Position, Variant};

const GAMES: u32 = 40_000;

/// Writes games of random legal moves, about as long as real ones.
pub fn generate(path: &Path, variant: Variant, with_clocks: bool) -> io::Result<()> {
    let (mut out, mut random) = (BufWriter::new(File::create(path)?), fastrand::Rng::with_seed(1));
    for round in 1..=GAMES {
        writeln!(out, "[Event \"Benchmark\"]\n[Site \"?\"]\n[Date \"2024.03.09\"]")?;
        writeln!(out, "[Round \"{round}\"]\n[White \"White, A.\"]\n[Black \"Black, B.\"]")?;
        if variant != Variant::Standard {
            writeln!(out, "[Variant \"{variant}\"]")?;
        }
        let [white, black] = [(); 2].map(|()| random.u16(1000..3300));
        writeln!(out, "[Result \"*\"]\n[WhiteElo \"{white}\"]\n[BlackElo \"{black}\"]\n")?;
        let mut position = Position::start_of(variant);
        for ply in 1..=random.u32(40..130) {
            let Some(mv) = random.choice(position.legal_moves()) else { break };
            if position.turn() == Color::White {
                write!(out, "{}. ", position.move_number())?;
            }
            write!(out, "{}", position.san(mv))?;
            if with_clocks {
                write!(out, " {{ [%clk 0:{:02}:{:02}] }}", 9 - ply / 15, 59 - ply % 15 * 4)?;
            }
            write!(out, "{}", if ply % 12 == 0 { '\n' } else { ' ' })?;
            position = position.play(mv).expect("the move is legal");
        }
        writeln!(out, "*\n")?;
    }
    out.flush()
}
