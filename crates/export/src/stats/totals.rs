//! The counts that every group of games has.

use plycheck_chess::{Color, Outcome};
use plycheck_pgn::check::Status;
use plycheck_query::GameSummary;

/// The results, ratings and lengths of some games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    /// All of them, finished or not.
    pub games: u64,
    /// Those that White won.
    pub white: u64,
    /// Those that were drawn.
    pub draws: u64,
    /// Those that Black won.
    pub black: u64,
    /// Those with an error.
    pub invalid: u64,
    /// Those of a variant that is not replayed.
    pub skipped: u64,
    ratings: u64,
    rating_sum: u64,
    plies: u64,
}

impl Totals {
    pub(super) fn of(game_summary: &GameSummary, ratings: [Option<u16>; 2]) -> Totals {
        Totals {
            games: 1,
            white: u64::from(game_summary.result == Outcome::Win(Color::White)),
            draws: u64::from(game_summary.result == Outcome::Draw),
            black: u64::from(game_summary.result == Outcome::Win(Color::Black)),
            invalid: u64::from(game_summary.status == Status::Invalid),
            skipped: u64::from(game_summary.status == Status::Skipped),
            ratings: ratings.iter().flatten().count() as u64,
            rating_sum: ratings.into_iter().flatten().map(u64::from).sum(),
            plies: game_summary.plies.into(),
        }
    }

    /// The games that are neither won nor drawn, such as those with the result `*`.
    pub fn unfinished(&self) -> u64 {
        self.games - self.white - self.draws - self.black
    }

    /// The mean of the ratings that are known, of both sides.
    pub fn average_rating(&self) -> Option<u64> {
        (self.rating_sum + self.ratings / 2).checked_div(self.ratings)
    }

    /// The mean length in half-moves.
    pub fn average_plies(&self) -> Option<f64> {
        (self.games > 0).then(|| self.plies as f64 / self.games as f64)
    }
}

impl std::ops::AddAssign for Totals {
    fn add_assign(&mut self, other: Totals) {
        self.games += other.games;
        self.white += other.white;
        self.draws += other.draws;
        self.black += other.black;
        self.invalid += other.invalid;
        self.skipped += other.skipped;
        self.ratings += other.ratings;
        self.rating_sum += other.rating_sum;
        self.plies += other.plies;
    }
}
