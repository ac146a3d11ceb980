//! Performances and rating changes, by the tables of FIDE's Rating Regulations (B.02, 8.1).

use crate::encounter::Encounter;
use crate::entrant::Entrant;
use crate::points::Points;

/// The rating difference that a score of 50% to 100% stands for.
const DIFFERENCES: [i32; 51] = [
    0, 7, 14, 21, 29, 36, 43, 50, 57, 65, 72, 80, 87, 95, 102, 110, 117, 125, 133, 141, 149, 158,
    166, 175, 184, 193, 202, 211, 220, 230, 240, 251, 262, 273, 284, 296, 309, 322, 336, 351, 366,
    383, 401, 422, 444, 470, 501, 538, 589, 677, 800,
];
/// The least lead in rating at which 51% to 100% are expected.
const LEADS: [i32; 50] = [
    4, 11, 18, 26, 33, 40, 47, 54, 62, 69, 77, 84, 92, 99, 107, 114, 122, 130, 138, 146, 154, 163,
    171, 180, 189, 198, 207, 216, 226, 236, 246, 257, 268, 279, 291, 303, 316, 329, 345, 358, 375,
    392, 412, 433, 457, 485, 518, 560, 620, 736,
];
/// What a score of nothing or everything is taken to differ by.
const WIDEST: i32 = 800;

/// In hundredths of a point.
fn expected(lead: i32) -> i64 {
    50 + i64::from(lead.signum()) * LEADS.partition_point(|&least| least <= lead.abs()) as i64
}

/// An opponent's rating, and the points taken from them where a win is one.
pub(crate) type RatedGame = (u16, Points);

pub(crate) fn average(games: &[RatedGame]) -> Option<Points> {
    Points::mean(games.iter().map(|&(rating, _)| Points::whole(rating)), Points::ONE)
}

/// The opponents' average, and the difference that the percentage stands for.
pub(crate) fn performance(games: &[RatedGame]) -> Option<Points> {
    let share = Points::mean(games.iter().map(|&(_, points)| points), Points::HUNDREDTH)?;
    let above = share.hundredths() - 50;
    let difference = above.signum() as i32 * DIFFERENCES[above.unsigned_abs() as usize];
    Some(average(games)? + Points::whole(difference))
}

/// The lowest rating at which the score is the expected one, or less.
pub(crate) fn perfect_performance(games: &[RatedGame]) -> Option<Points> {
    let ratings = || games.iter().map(|&(rating, _)| i32::from(rating));
    let score = games.iter().map(|&(_, points)| points).sum::<Points>().hundredths();
    let (mut low, mut high) = (ratings().min()? - WIDEST, ratings().max()? + WIDEST);
    while low < high {
        let middle = (low + high).div_euclid(2);
        match ratings().map(|rating| expected(middle - rating)).sum::<i64>() >= score {
            true => high = middle,
            false => low = middle + 1,
        }
    }
    Some(Points::whole(low))
}

/// What an event says of a player's strength, from the games against rated opponents.
#[derive(Clone, Copy, Debug, Default)]
pub struct RatingFigures {
    /// The performance rating.
    pub performance: Option<Points>,
    /// What the rating gains.
    pub change: Option<Points>,
    /// The K with which that is worked out.
    pub k_factor: Option<u8>,
}

impl RatingFigures {
    /// `first_day` is a number like 20240309.
    pub(crate) fn of(
        player: &Entrant,
        encounters: &[Encounter],
        players: &[Entrant],
        first_day: Option<u32>,
        k_factor: Option<u8>,
    ) -> RatingFigures {
        /// From this day, a lead of over 400 counts in full for the very best (8.3.1).
        const FULL_LEAD: (u32, u16) = (20251001, 2650);
        /// K times the number of games may be no more (8.3.3).
        const MOST_AT_STAKE: usize = 700;
        let game = |met: &Encounter| {
            let rating = players[met.played_opponent().filter(|_| met.is_rated)?].rating?;
            Some((rating, met.result.standard_points()))
        };
        let games: Vec<RatedGame> = encounters.iter().filter_map(game).collect();
        let performance = performance(&games);
        let Some(own) = player.rating.filter(|_| !games.is_empty()) else {
            return RatingFigures { performance, ..RatingFigures::default() };
        };
        let k = k_factor.unwrap_or_else(|| {
            let most = (MOST_AT_STAKE / games.len()).clamp(1, u8::MAX.into()) as u8;
            usual_k_factor(player, own, first_day).min(most)
        });
        let counts_in_full = own >= FULL_LEAD.1 && first_day.is_none_or(|day| day >= FULL_LEAD.0);
        let widest = if counts_in_full { WIDEST } else { 400 };
        let surplus = |&(rating, points): &RatedGame| {
            let lead = (i32::from(own) - i32::from(rating)).clamp(-widest, widest);
            points - Points::HUNDREDTH.times(Points::whole(expected(lead)))
        };
        let change = games.iter().map(surplus).sum::<Points>().times(Points::whole(k));
        RatingFigures { performance, change: Some(change), k_factor: Some(k) }
    }
}

/// As far as a report shows it: not that a player is new, or has once had 2400.
fn usual_k_factor(player: &Entrant, rating: u16, first_day: Option<u32>) -> u8 {
    let mut numbers = player.birth_date.iter().flat_map(|date| date.split(['.', '/', '-', ' ']));
    let born = numbers.find(|part| part.len() == 4).and_then(|year| year.parse::<u32>().ok());
    let is_junior = born.zip(first_day).is_some_and(|(born, day)| day / 10_000 <= born + 18);
    match rating {
        2400.. => 10,
        ..2300 if is_junior => 40,
        _ => 20,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::encounter::RoundResult;
    use crate::points::Scoring;

    #[test]
    fn a_rating_changes_by_k_times_the_surplus_over_a_lead_of_at_most_400() {
        let change = |own, born: &str, other, day| {
            let player = |rating| Entrant { rating: Some(rating), ..Entrant::default() };
            let players = [Entrant { birth_date: Some(born.into()), ..player(own) }, player(other)];
            let win = Encounter::new(Some(1), RoundResult::Win, &Scoring::GAMES);
            let forfeit = Encounter { result: RoundResult::ForfeitWin, ..win };
            let games = [win, forfeit].map(|met| Encounter { opponent: Some(1), ..met });
            RatingFigures::of(&players[0], &games, &players, Some(day), None)
                .change
                .unwrap()
                .value()
        };
        assert_eq!(change(2000, "1990/01/01", 2100, 20250101), 12.8);
        assert_eq!(change(2000, "2007/01/01", 2100, 20251231), 25.6);
        assert_eq!(change(2000, "2007/01/01", 2100, 20260101), 12.8);
        assert_eq!(change(2700, "", 2100, 20250930), 0.8);
        assert_eq!(change(2700, "", 2100, 20251001), 0.2);
    }
}
