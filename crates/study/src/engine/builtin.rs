//! The built-in search as an [`Engine`].

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use plycheck_pgn::comment::Evaluation;
use plycheck_pgn::replay::Line;

use super::options::LINES;
use super::search::{AlphaBeta, MATE, MOST_PLIES, RootMove, SearchLimits};
use super::{
    Engine, EngineError, EngineErrorKind, EngineOption, Limit, OfferedOption, OptionKind, Variation,
};

/// A depth that suits Stockfish could take this engine hours.
const MOST_TIME: Duration = Duration::from_secs(15);

pub(super) struct Builtin {
    options: [OfferedOption; 1],
}

impl Builtin {
    pub fn new(given: &[EngineOption]) -> Result<Builtin, EngineError> {
        let kind = OptionKind::Number(1, 256);
        let options = [OfferedOption { name: LINES.into(), kind, default: "1".into() }];
        match given.iter().find_map(|option| option.command(&options).err()) {
            Some(kind) => Err(EngineError::Failed { engine: "builtin".into(), kind }),
            None => Ok(Builtin { options }),
        }
    }
}

/// The best lines at the end of `game`; none if there is no legal move.
pub(crate) fn best_lines(
    game: &Line,
    limit: Limit,
    lines: usize,
    stop: &AtomicBool,
) -> Vec<Variation> {
    let endless = SearchLimits { depth: MOST_PLIES as u8, nodes: u64::MAX, deadline: None, stop };
    let after = |time| Some(Instant::now() + time);
    let mut search = AlphaBeta::new(match limit {
        Limit::Depth(depth) => SearchLimits { depth, deadline: after(MOST_TIME), ..endless },
        Limit::Nodes(nodes) => SearchLimits { nodes, ..endless },
        Limit::Time(time) => SearchLimits { deadline: after(time), ..endless },
    });
    let ranked = search.think(game, lines.max(1), || 0);
    let variation = |RootMove { mv, score, .. }| {
        let score = score * game.end.turn().pick(1, -1);
        let score = match MATE - score.abs() {
            plies @ ..=MOST_PLIES => Evaluation::Mate(score.signum() * (plies + 1) / 2),
            _ => Evaluation::Centipawns(score.clamp(-9_999, 9_999)),
        };
        let (depth, moves) = (search.reached.into(), search.line(&game.end, mv));
        Variation { score, tablebase_winner: None, depth, moves }
    };
    ranked.into_iter().map(variation).collect()
}

impl Engine for Builtin {
    fn name(&self) -> &str {
        "the built-in engine"
    }

    fn usual_depth(&self) -> u8 {
        6
    }

    fn options(&self) -> &[OfferedOption] {
        &self.options
    }

    /// No search leaves anything behind.
    fn new_game(&mut self) -> Result<(), EngineError> {
        Ok(())
    }

    fn analyse(
        &mut self,
        game: &Line,
        limit: Limit,
        lines: usize,
        stop: &AtomicBool,
    ) -> Result<Vec<Variation>, EngineError> {
        if game.end.is_variant() {
            let kind = EngineErrorKind::NoVariant(game.end.variant());
            return Err(EngineError::Failed { engine: "builtin".into(), kind });
        }
        Ok(best_lines(game, limit, lines, stop))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn best(fen: &str, depth: u8) -> (String, Evaluation) {
        let game = Line::new(fen.parse().unwrap(), []);
        let lines = best_lines(&game, Limit::Depth(depth), 1, &AtomicBool::new(false));
        (game.end.san(lines[0].moves[0]), lines[0].score)
    }

    #[test]
    fn it_finds_a_mate_behind_a_sacrifice_and_a_fork() {
        let opera = "4kb1r/p2n1ppp/4q3/4p1B1/4P3/1Q6/PPP2PPP/2KR4 w k - 0 16";
        assert_eq!(best(opera, 4), ("Qb8+".into(), Evaluation::Mate(2)));
        assert_eq!(best("4k3/p7/8/8/1n6/8/7P/R3K3 b - - 0 1", 3).0, "Nc2+");
    }
}
