//! pgn-reader with shakmaty. Each job is a program of its own: with perft beside it, checking games
//! takes 6% longer, and with shakmaty's feature `variant` a fifth.

use std::fs::File;
use std::marker::PhantomData;
use std::ops::ControlFlow::{self, Break, Continue};

use pgn_reader::{RawTag, Reader, SanPlus, Visitor};
use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, FromSetup, Position};

/// How many games have a legal main line.
pub fn legal_games<P: Position + FromSetup + Default>(file: File) -> std::io::Result<u64> {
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
