//! Keeps a game without tags from being read as the rest of the game before it.

use plycheck_chess::notation::Language;
use plycheck_pgn::grammar::Parser;

/// Is shown the games of one file in order.
pub(crate) struct GameSeparator {
    /// The end of the file so far, which is only parsed if a game without tags follows.
    last: Vec<u8>,
    parser: Parser,
}

impl GameSeparator {
    /// For a file that ends with the games of `last`.
    pub fn after(last: Vec<u8>) -> GameSeparator {
        GameSeparator { last, parser: Parser::new(Language::English) }
    }

    /// What has to be written before `game`.
    pub fn before(&mut self, game: &[u8]) -> &'static [u8] {
        let joins = !game.starts_with(b"[") && self.would_join(game);
        game.clone_into(&mut self.last);
        if joins { b"[Event \"?\"]\n\n" } else { b"" }
    }

    fn would_join(&mut self, game: &[u8]) -> bool {
        let both = [&self.last[..], b"\n\n", game].concat();
        let (border, mut end) = (both.len() - game.len(), 0);
        loop {
            let start = end + self.parser.gap(&both[end..]).end;
            if start >= border {
                return end > border;
            }
            end = start + self.parser.game(&both[start..], &mut ());
        }
    }
}
