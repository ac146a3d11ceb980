//! What the Laws say at the end of a line: whether the game is over, and what can be claimed.

use plycheck_chess::Ending;

use super::draws::{DrawClaim, DrawScan};
use super::{Laws, Line, winnable};

impl Line {
    /// What ends the game in the last position without a claim.
    pub fn ending(&self, laws: Laws) -> Option<Ending> {
        let dead = || winnable::is_dead(&self.end).then_some(Ending::DeadPosition);
        let automatic = || DrawScan::at_end(self)?.ending(laws);
        self.end.mate_or_stalemate().or_else(dead).or_else(automatic)
    }

    /// The claims that are open in the last position; none if the game ends there anyway.
    pub fn claims(&self, laws: Laws) -> Vec<DrawClaim> {
        let state = DrawScan::at_end(self).filter(|_| self.ending(laws).is_none());
        state.iter().flat_map(|state| state.claims()).collect()
    }

    /// The first ply from `from` on at which the Laws end the game, and how. Players often do not
    /// notice an automatic draw.
    pub fn first_ending(&self, laws: Laws, from: u32) -> Option<(u32, Ending)> {
        let on_board = match self.end.mate_or_stalemate() {
            Some(ending) => Some((self.plies(), ending)),
            None if winnable::is_dead(&self.end) => {
                Some((winnable::dead_since(self).max(from), Ending::DeadPosition))
            }
            None => None,
        };
        let mut automatic = None;
        DrawScan::default().run(self, |state| {
            if automatic.is_none() && state.ply >= from {
                automatic = state.ending(laws).map(|ending| (state.ply, ending));
            }
        });
        on_board.into_iter().chain(automatic).min_by_key(|&(ply, _)| ply)
    }
}

#[cfg(test)]
mod tests {
    use plycheck_chess::{DrawRule, Position};

    use super::*;

    fn line(start: Position, moves: &str) -> Line {
        let mut line = Line::new(start, []);
        moves.split_whitespace().for_each(|san| line.push(line.end.parse_move(san).unwrap()));
        line
    }

    #[test]
    fn a_repetition_can_be_claimed_until_it_ends_the_game() {
        let (laws, shuffle) = (Laws::on(None), "Nf3 Nf6 Ng1 Ng8 ");
        let after = |times, more| line(Position::default(), &(shuffle.repeat(times) + more));
        assert_eq!(after(1, "").claims(laws), []);
        assert!(after(1, "Nf3 Nf6 Ng1").claims(laws)[0].declared.is_some());
        let standing = DrawClaim { rule: DrawRule::Threefold, declared: None };
        assert_eq!(after(2, "").claims(laws), [standing]);
        assert_eq!(after(4, "").claims(laws), []);
        assert_eq!(after(4, "").ending(laws), Some(Ending::FivefoldRepetition));
        assert_eq!(after(4, "e4").ending(laws), None);
        assert_eq!(after(4, "e4").first_ending(laws, 0), Some((16, Ending::FivefoldRepetition)));
        assert_eq!(after(4, "e4").first_ending(laws, 17), None);
    }

    #[test]
    fn mate_takes_precedence_and_a_dead_position_dates_from_its_capture() {
        let laws = Laws::on(None);
        let mate = line("6k1/5ppp/8/8/8/8/8/R3K3 w - - 149 90".parse().unwrap(), "Ra8#");
        assert_eq!(mate.first_ending(laws, 0), Some((1, Ending::Checkmate)));
        let dead = line("6k1/8/8/8/8/8/3r4/4K3 w - - 0 1".parse().unwrap(), "Kxd2 Kf7 Ke3");
        assert_eq!(dead.first_ending(laws, 0), Some((1, Ending::DeadPosition)));
    }
}
