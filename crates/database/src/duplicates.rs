//! Keeps only the fullest copy of each game, by the rule of `export --dedupe`.

use std::path::Path;

use plycheck_pgn::check::{Options, Verifier};
use plycheck_pgn::grammar::Decoder;

use crate::database::Database;
use crate::error::{DatabaseError, IndexError};
use crate::threads::map_in_order;
use plycheck_query::dedupe::{Dedupe, Identity};

/// How many blocks each thread reads before their games are handed over.
const BLOCKS_A_TURN: usize = 8;

impl Database {
    /// For each game, whether the database has a fuller copy of it.
    pub(crate) fn duplicates(
        &self,
        folder: Option<&Path>,
        threads: usize,
    ) -> Result<Vec<bool>, IndexError> {
        let mut dedupe = Dedupe::new(folder)?;
        let blocks: Vec<usize> = (0..self.contents.blocks.len()).collect();
        for some in blocks.chunks(BLOCKS_A_TURN * threads.max(1)) {
            for block in map_in_order(threads, some.iter(), |&block| self.identities(block)) {
                block?.iter().try_for_each(|(identity, size)| dedupe.add(identity, *size))?;
            }
        }
        Ok(dedupe.duplicates()?)
    }

    /// Of each game of a block, with the length of its text.
    fn identities(&self, block: usize) -> Result<Vec<(Identity, usize)>, DatabaseError> {
        let block = self.block(block)?;
        let (mut verifier, mut text) = (Verifier::new(Options::default()), Vec::new());
        let identity = |game| {
            let options = block.options(game, None)?;
            if (options.language, options.encoding)
                != (verifier.options.language, verifier.options.encoding)
            {
                verifier = Verifier::new(options);
            }
            text.clear();
            block.push_text(game, &mut text)?;
            verifier.game(&text, &mut ());
            Ok((Identity::of(&Decoder::new(&text, options.encoding), &verifier), text.len()))
        };
        block.games().map(identity).collect()
    }
}
