//! Timing that copes with a busy machine.

use std::time::Instant;

const ROUNDS: usize = 7;

/// The seconds that each contestant took in each round.
pub struct Times(Vec<Vec<f64>>);

impl Times {
    /// Runs the contestants in turn, several times over, so that all meet the same disturbances.
    pub fn measure(contestants: &[&dyn Fn()]) -> Times {
        let time = |run: &&dyn Fn()| {
            let start = Instant::now();
            run();
            start.elapsed().as_secs_f64()
        };
        Times((0..ROUNDS).map(|_| contestants.iter().map(time).collect()).collect())
    }

    /// The median time of a contestant.
    pub fn seconds(&self, contestant: usize) -> f64 {
        self.median(|round| round[contestant])
    }

    /// The median of how many times as fast as the first a contestant was in the same round.
    pub fn ratio(&self, contestant: usize) -> f64 {
        self.median(|round| round[0] / round[contestant])
    }

    fn median(&self, figure: impl Fn(&Vec<f64>) -> f64) -> f64 {
        let mut figures: Vec<f64> = self.0.iter().map(figure).collect();
        figures.sort_by(f64::total_cmp);
        figures[figures.len() / 2]
    }
}
