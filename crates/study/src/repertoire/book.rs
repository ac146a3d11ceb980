//! A repertoire as a Polyglot book.

use std::io::{self, Write};

use plycheck_book::{BookBuilder, WeightedMove};

use super::Repertoire;

/// Writes a book of the moves that these repertoires have for their own sides, all of one weight,
/// and returns how many there are. The other side's moves are left out, so that a book of both
/// colours never plays what its owner only expects to meet.
pub fn write_book(repertoires: &[Repertoire], out: &mut dyn Write) -> io::Result<u64> {
    let mut builder = BookBuilder::new(0, None);
    for repertoire in repertoires {
        for (id, position) in repertoire.own_positions() {
            let mut moves =
                repertoire.moves(id).filter_map(|mv| WeightedMove::new(&position, mv, 1));
            moves.try_for_each(|entry| builder.add(entry))?;
        }
    }
    builder.finish(out)
}
