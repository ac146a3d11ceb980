//! pgn-reader with shakmaty. `baseline FILE` counts the games whose main line is legal,
//! `baseline --variant NAME FILE` does so by the rules of a variant, and `baseline FEN DEPTH` counts move sequences.

use std::error::Error;
use std::fs::File;
use std::marker::PhantomData;
use std::ops::ControlFlow::{self, Break, Continue};

use pgn_reader::{RawTag, Reader, SanPlus, Visitor};
use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess, FromSetup, Position, variant};

fn main() -> Result<(), Box<dyn Error>> {
    let count = match &std::env::args().collect::<Vec<_>>()[1..] {
        [path] => legal_games::<Chess>(File::open(path)?)?,
        [flag, name, path] if flag == "--variant" => {
            let legal_games = match name.as_str() {
                "crazyhouse" => legal_games::<variant::Crazyhouse>,
                "three-check" => legal_games::<variant::ThreeCheck>,
                "king-of-the-hill" => legal_games::<variant::KingOfTheHill>,
                "racing-kings" => legal_games::<variant::RacingKings>,
                "horde" => legal_games::<variant::Horde>,
                "atomic" => legal_games::<variant::Atomic>,
                "antichess" => legal_games::<variant::Antichess>,
                _ => return Err("no such variant".into()),
            };
            legal_games(File::open(path)?)?
        }
        [fen, depth] => {
            let position: Chess = fen.parse::<Fen>()?.into_position(CastlingMode::Standard)?;
            shakmaty::perft(&position, depth.parse()?)
        }
        _ => return Err("give a file, or a FEN and a depth".into()),
    };
    println!("{count}");
    Ok(())
}

fn legal_games<P: Position + FromSetup + Default>(file: File) -> std::io::Result<u64> {
    let (mut reader, mut games) = (Reader::new(file), 0);
    while let Some(legal) = reader.read_game(&mut Legality::<P>(PhantomData))? {
        games += u64::from(legal);
    }
    Ok(games)
}

/// Says whether the main line is legal.
struct Legality<P>(PhantomData<P>);

impl<P: Position + FromSetup + Default> Visitor for Legality<P> {
    type Tags = P;
    type Movetext = P;
    type Output = bool;

    fn begin_tags(&mut self) -> ControlFlow<bool, P> {
        Continue(P::default())
    }

    fn tag(&mut self, start: &mut P, name: &[u8], value: RawTag<'_>) -> ControlFlow<bool> {
        if name == b"FEN" {
            let fen = Fen::from_ascii(value.as_bytes()).ok();
            let position = fen.and_then(|fen| fen.into_position(CastlingMode::Chess960).ok());
            *start = position.map_or(Break(false), Continue)?;
        }
        Continue(())
    }

    fn begin_movetext(&mut self, start: P) -> ControlFlow<bool, P> {
        Continue(start)
    }

    fn san(&mut self, position: &mut P, san: SanPlus) -> ControlFlow<bool> {
        let Ok(mv) = san.san.to_move(position) else { return Break(false) };
        position.play_unchecked(mv);
        Continue(())
    }

    fn end_game(&mut self, _: P) -> bool {
        true
    }
}
