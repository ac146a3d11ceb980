//! What a game's comments and the Laws say at a node.

use plycheck_chess::Ending;

use super::{Game, NodeId};
use crate::comment::{ClockTime, CommentReader, Evaluation, MoveFacts, commands, without_commands};
use crate::game::GameExt;
use crate::replay::DrawClaim;

impl Game {
    /// The seconds left on the mover's clock after the move at `node`.
    ///
    /// ```
    /// let game: plycheck::Game = "1. e4 {[%clk 1:29:58.5]} *".parse()?;
    /// let first = game.main_line().next().unwrap();
    /// assert_eq!(game.clock(first), Some(5398.5));
    /// # Ok::<(), plycheck::GameError>(())
    /// ```
    pub fn clock(&self, node: NodeId) -> Option<f64> {
        self.facts(node).clock.map(ClockTime::seconds)
    }

    /// The seconds that the move at `node` took: as a comment says, or else by the clocks and the
    /// TimeControl tag.
    ///
    /// ```
    /// let pgn = r#"[TimeControl "180+2"] 1. e4 {[%clk 0:03:00]} e5 2. f4 {[%clk 0:02:55]} *"#;
    /// let game: plycheck::Game = pgn.parse()?;
    /// assert_eq!(game.time_spent(game.main_line().last().unwrap()), Some(7.0));
    /// # Ok::<(), plycheck::GameError>(())
    /// ```
    pub fn time_spent(&self, node: NodeId) -> Option<f64> {
        self.facts(node).spent.map(ClockTime::seconds)
    }

    /// The engine's score in a comment at `node`, for White.
    ///
    /// ```
    /// use plycheck::{Evaluation, Game};
    ///
    /// let game: Game = "1. e4 {[%eval 0.3]} f6 {-1.05/18 0.52s} *".parse()?;
    /// let scores: Vec<_> = game.main_line().filter_map(|node| game.evaluation(node)).collect();
    /// assert_eq!(scores, [Evaluation::Centipawns(30), Evaluation::Centipawns(105)]);
    /// # Ok::<(), plycheck::GameError>(())
    /// ```
    pub fn evaluation(&self, node: NodeId) -> Option<Evaluation> {
        let mut reader = CommentReader::new(None);
        self.read_comments(node, &mut reader);
        reader.facts().evaluation
    }

    /// What ends the game at `node` without a claim, under the Laws of the game's date.
    ///
    /// ```
    /// let game: plycheck::Game = "1. f3 e5 2. g4 Qh4# 0-1".parse()?;
    /// let last = game.main_line().last().unwrap();
    /// assert_eq!(game.ending(last), Some(plycheck::Ending::Checkmate));
    /// # Ok::<(), plycheck::GameError>(())
    /// ```
    pub fn ending(&self, node: NodeId) -> Option<Ending> {
        self.is_playable(node).then(|| self.line_to(node).ending(self.laws()))?
    }

    /// The draws that the player to move at `node` can claim.
    ///
    /// ```
    /// let game: plycheck::Game = "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 *".parse()?;
    /// let last = game.main_line().last().unwrap();
    /// let claim = game.draw_claims(last)[0];
    /// assert_eq!(claim.rule, plycheck::DrawRule::Threefold);
    /// assert_eq!(game.position(last).san(claim.declared.unwrap()), "Ng8");
    /// # Ok::<(), plycheck::GameError>(())
    /// ```
    pub fn draw_claims(&self, node: NodeId) -> Vec<DrawClaim> {
        match self.is_playable(node) {
            true => self.line_to(node).claims(self.laws()),
            false => Vec::new(),
        }
    }

    /// All that the comments at `node` say.
    pub fn facts(&self, node: NodeId) -> MoveFacts {
        let has_clock = self.command(node, "clk").next().is_some();
        let mut reader = CommentReader::new(has_clock.then(|| self.time_control()).flatten());
        if has_clock {
            // The first clocks say how to read the others, and the mover's last what was spent.
            for early in self.main_line().take_while(|&early| self.ply(early) + 2 < self.ply(node))
            {
                if self.ply(early) > 2 && reader.has_settled_clocks() {
                    break;
                }
                self.read_comments(early, &mut reader);
            }
            let last = self.parent(node).and_then(|parent| self.parent(parent));
            if let Some(last) = last.filter(|&last| last != Game::START) {
                self.read_comments(last, &mut reader);
            }
        }
        self.read_comments(node, &mut reader);
        reader.facts()
    }

    fn read_comments(&self, node: NodeId, reader: &mut CommentReader) {
        let half_moves = self.position(Game::START).half_moves() + self.ply(node);
        reader.begin_half_move(half_moves.saturating_sub(1));
        self.comments(node).for_each(|comment| reader.read(comment.as_bytes()));
    }

    /// The arguments of the commands called `name` at `node`.
    pub fn command<'a>(&'a self, node: NodeId, name: &'a str) -> impl Iterator<Item = &'a str> {
        let all = self.comments(node).flat_map(commands);
        all.filter(move |found| found.0 == name).map(|found| found.1)
    }

    /// The comments at `node` that are meant for people, as one text.
    pub fn prose(&self, node: NodeId) -> String {
        without_commands(&self.comments(node).collect::<Vec<_>>().join(" "), |_| true)
    }
}
