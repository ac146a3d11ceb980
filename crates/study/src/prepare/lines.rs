//! The lines that a player reaches often, and the weakest of them.

use plycheck_chess::{Color, Move, Position};
use plycheck_database::explorer::{Explorer, ExplorerError, GameTally};
use plycheck_query::openings::Opening;
use rustc_hash::FxHashSet;

const LONGEST: usize = 20;
const WEAKEST_LINES: usize = 5;

/// Moves from the position that is prepared, and the games that end with the last of them.
#[derive(Clone, Debug)]
pub struct PlayedLine {
    /// The moves.
    pub moves: Vec<Move>,
    /// The position after them.
    pub end: Position,
    /// The last name along them.
    pub opening: Option<Opening>,
    /// The games.
    pub tally: GameTally,
}

/// `start` and the lines from it that have enough games to judge by, shortest first. Each position
/// comes once.
pub(super) fn often_played(
    explorer: &mut Explorer,
    start: PlayedLine,
) -> Result<Vec<PlayedLine>, ExplorerError> {
    let least_games = (start.tally.games / 200).max(4);
    let mut seen = FxHashSet::from_iter([start.end.key()]);
    let (mut lines, mut next) = (vec![start], 0);
    while let Some(line) = lines.get(next).filter(|line| line.moves.len() < LONGEST).cloned() {
        for played in explorer.continuations(&line.end)? {
            let end = line.end.after(played.mv);
            if played.tally.games >= least_games && seen.insert(end.key()) {
                lines.push(PlayedLine {
                    moves: [&line.moves[..], &[played.mv]].concat(),
                    end,
                    opening: played.opening.or(line.opening),
                    tally: played.tally,
                });
            }
        }
        next += 1;
    }
    Ok(lines)
}

/// The lines in which `side` scores furthest below `total`, of which none continues another.
pub(super) fn weakest(
    mut lines: Vec<PlayedLine>,
    total: &GameTally,
    side: Color,
) -> Vec<PlayedLine> {
    let Some(usual) = total.score(side) else { return Vec::new() };
    // A shortfall counts for more the more games it rests on, as its standard error shrinks.
    let weight = |line: &PlayedLine| {
        let shortfall = usual - line.tally.score(side).unwrap_or(usual);
        shortfall * (line.tally.finished() as f64).sqrt()
    };
    lines.retain(|line| weight(line) > 0.0);
    lines.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
    let mut weakest: Vec<PlayedLine> = Vec::new();
    for line in lines {
        let overlaps = |other: &PlayedLine| {
            other.moves.starts_with(&line.moves) || line.moves.starts_with(&other.moves)
        };
        if weakest.len() < WEAKEST_LINES && !weakest.iter().any(overlaps) {
            weakest.push(line);
        }
    }
    weakest
}
