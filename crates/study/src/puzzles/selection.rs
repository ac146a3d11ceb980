//! Choosing puzzles by difficulty.

use super::Puzzle;

/// At most `most` of `puzzles`, the easiest first, taken evenly from the easiest to the hardest.
pub fn spread_by_difficulty(mut puzzles: Vec<Puzzle>, most: usize) -> Vec<Puzzle> {
    puzzles.sort_by_cached_key(Puzzle::rating);
    if puzzles.len() <= most {
        return puzzles;
    }
    let place = |nth: usize| nth * (puzzles.len() - 1) / most.saturating_sub(1).max(1);
    (0..most).map(|nth| puzzles[place(nth)].clone()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::game;

    #[test]
    fn the_choice_reaches_from_the_easiest_to_the_hardest() {
        let puzzle =
            |rating| Puzzle { game: game(&format!("[PuzzleRating \"{rating}\"] 1. e4 *")) };
        let chosen = |most| {
            let all = [900, 500, 700, 800, 600].map(puzzle).into();
            spread_by_difficulty(all, most).iter().map(Puzzle::rating).collect::<Vec<_>>()
        };
        assert_eq!([chosen(0), chosen(1), chosen(3)], [&[][..], &[500], &[500, 700, 900]]);
        assert_eq!(chosen(9), [500, 600, 700, 800, 900]);
    }
}
