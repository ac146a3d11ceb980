//! Where a player has changed their usual move.

use std::cmp::Reverse;

use plycheck_chess::{Color, Move};
use plycheck_database::explorer::{Explorer, ExplorerError, GameOrder};

use super::PlayedLine;

const MOST_CHANGES: usize = 5;
/// The fewest games in which a move must be played to be called a habit.
const LEAST_GAMES: usize = 4;
/// By how much the new move's share of the games must have grown.
const LEAST_GAIN: f64 = 0.3;

/// A position in which the player used to prefer one move, and now prefers another.
#[derive(Clone, Debug)]
pub struct RepertoireChange {
    /// The way to the position.
    pub line: PlayedLine,
    /// The first year of the new habit.
    pub since: u16,
    /// The commonest move before that year.
    pub old: UsualMove,
    /// The commonest move from that year on.
    pub new: UsualMove,
}

/// The commonest move of some years.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UsualMove {
    /// The move.
    pub mv: Move,
    /// In how many games it was played.
    pub games: usize,
    /// How many games reached the position in those years.
    pub out_of: usize,
}

/// A year, and the move of one game in it.
type DatedMove = (u16, Move);

fn times(mv: Move, games: &[DatedMove]) -> usize {
    games.iter().filter(|&&(_, played)| played == mv).count()
}

impl UsualMove {
    fn of(games: &[DatedMove]) -> Option<UsualMove> {
        let mut moves: Vec<Move> = games.iter().map(|&(_, mv)| mv).collect();
        moves.sort_unstable_by_key(|mv| mv.code());
        let commonest = moves.chunk_by(|a, b| a == b).max_by_key(|same| same.len())?;
        let habit = UsualMove { mv: commonest[0], games: commonest.len(), out_of: games.len() };
        (habit.games >= LEAST_GAMES).then_some(habit)
    }
}

/// The changes in those of `lines` after which `side` is to move.
pub(super) fn among(
    explorer: &mut Explorer,
    lines: &[PlayedLine],
    side: Color,
) -> Result<Vec<RepertoireChange>, ExplorerError> {
    let mut changes = Vec::new();
    for line in lines.iter().filter(|line| line.end.turn() == side) {
        let games: Vec<DatedMove> =
            explorer.games(&line.end, GameOrder::Date)?.dated_moves().collect();
        if let Some((since, old, new)) = turning_point(&games) {
            changes.push(RepertoireChange { line: line.clone(), since, old, new });
        }
    }
    changes.sort_by_key(|change| Reverse(change.old.out_of + change.new.out_of));
    changes.truncate(MOST_CHANGES);
    Ok(changes)
}

/// The year at which the move that is usual now most clearly took over. `games` are newest first.
fn turning_point(games: &[DatedMove]) -> Option<(u16, UsualMove, UsualMove)> {
    let year_ends = || (1..games.len()).filter(|&end| games[end - 1].0 != games[end].0);
    let current = year_ends().find_map(|end| UsualMove::of(&games[..end]))?.mv;
    let change_at = |end: usize| {
        let (later, earlier) = games.split_at(end);
        let (new, old) = (UsualMove::of(later)?, UsualMove::of(earlier)?);
        let share = |games: &[DatedMove]| times(current, games) as f64 / games.len() as f64;
        let gain = share(later) - share(earlier);
        // The gain over its standard error, but for a constant factor.
        let clearness = gain * ((later.len() * earlier.len()) as f64).sqrt();
        (new.mv == current && old.mv != current && gain >= LEAST_GAIN)
            .then_some((clearness, (later[end - 1].0, old, new)))
    };
    let clearest = year_ends().filter_map(change_at).max_by(|a, b| a.0.total_cmp(&b.0));
    clearest.map(|(_, change)| change)
}

#[cfg(test)]
mod tests {
    use plycheck_chess::Position;

    use super::*;

    fn change(years: &[(u16, &str, usize)]) -> Option<(u16, String, String)> {
        let start = Position::default();
        let games = years.iter().flat_map(|&(year, text, games)| {
            std::iter::repeat_n((year, start.parse_move(text).unwrap()), games)
        });
        let (since, old, new) = turning_point(&games.collect::<Vec<_>>())?;
        Some((since, start.san(old.mv), start.san(new.mv)))
    }

    #[test]
    fn a_change_is_dated_to_the_year_in_which_the_new_move_took_over() {
        let years = [(2024, "d4", 5), (2023, "d4", 6), (2023, "e4", 1), (2022, "e4", 20)];
        assert_eq!(change(&years), Some((2023, "e4".into(), "d4".into())));
    }

    #[test]
    fn an_experiment_or_a_habit_that_was_given_up_is_no_change() {
        assert_eq!(change(&[(2024, "d4", 2), (2023, "e4", 10), (2022, "e4", 10)]), None);
        assert_eq!(change(&[(2024, "e4", 6), (2023, "d4", 9), (2022, "e4", 30)]), None);
    }
}
