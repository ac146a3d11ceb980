//! Games as the entries of a Polyglot book.

use std::io::{self, Write};

use plycheck_book::{BookBuilder, WeightedMove};
use plycheck_chess::{Color, Move, Outcome, Position};
use plycheck_pgn::write::FlatGame;

use super::{Cut, CutPoint, Edits};

/// Which moves a book takes. The default is all of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BookOptions {
    /// Only those that at least so many games have, whatever their results.
    pub least_games: u32,
    /// Only those of this side.
    pub side: Option<Color>,
}

impl BookOptions {
    /// Appends an entry for each move of a game, once however often the game repeats it. It weighs
    /// two for a win and one for a draw.
    pub(crate) fn push_line(
        self,
        mut position: Position,
        moves: impl Iterator<Item = Move>,
        result: Outcome,
        out: &mut Vec<u8>,
    ) {
        let mut entries = Vec::new();
        for mv in moves.take_while(|mv| !mv.is_null()) {
            if self.side.is_none_or(|side| side == position.turn()) {
                let weight =
                    result.points(position.turn()).map_or(0, |points| (2.0 * points) as u16);
                entries.extend(WeightedMove::new(&position, mv, weight));
            }
            position.advance(mv);
        }
        entries.sort_unstable();
        entries.dedup();
        out.extend(entries.into_iter().flat_map(WeightedMove::to_bytes));
    }

    pub(crate) fn push_game(self, game: &FlatGame, out: &mut Vec<u8>) {
        if let Some(&start) = game.start() {
            self.push_line(start, game.main_moves().map(|(ply, _)| ply.mv), game.result(), out);
        }
    }
}

/// How many half-moves are kept, if that is all that `edits` do. A book then needs no tree.
pub(crate) fn plain_depth(edits: &Edits) -> Option<usize> {
    let Some(CutPoint::After(plies)) = edits.cut.to else { return None };
    let only_cut = Edits { cut: Cut { from: None, ..edits.cut }, ..Edits::default() };
    (*edits == only_cut).then_some(plies as usize)
}

/// Adds the entries of one game.
pub(crate) fn add(builder: &mut BookBuilder, entries: &[u8]) -> io::Result<()> {
    entries.as_chunks().0.iter().try_for_each(|&entry| builder.add(WeightedMove::from_bytes(entry)))
}

/// Writes the book of one game.
pub(crate) fn write_one(game: &FlatGame, out: &mut dyn Write) -> io::Result<u64> {
    let (mut entries, mut builder) = (Vec::new(), BookBuilder::new(0, None));
    BookOptions::default().push_game(game, &mut entries);
    add(&mut builder, &entries)?;
    builder.finish(out)
}
