//! What a broadcast's clock times say while the game goes on: a fallen flag, or a wrong setting.

use std::time::Duration;

use plycheck_chess::notation::count;
use plycheck_chess::{Color, Position};
use plycheck_pgn::check::GameClocks;
use plycheck_pgn::comment::ClockTime;
use plycheck_pgn::replay::winnable::cannot_mate;

/// In milliseconds, how late a board may report a move or read a clock.
const LAG: i64 = 5_000;
/// With an increment at least this long, some move of an opening takes less.
const SHORTEST_SEEN_INCREMENT: i64 = 10_000;
/// So many changes of the clocks must show an increment to be missing.
const ENOUGH_MOVES: usize = 20;
/// So many must show it to be too long.
const ENOUGH_GAINS: usize = 4;
/// A penalty, in milliseconds.
const MOST_ADDED: i64 = 125_000;

/// What a fallen flag of `side` means (Article 6.9).
pub(super) fn ruling(position: &Position, side: Color) -> String {
    match cannot_mate(position, !side) {
        true => format!("{} cannot mate, so that would be a draw (Article 6.9)", !side),
        false => format!("that would make it {} (Article 6.9)", side.pick("0-1", "1-0")),
    }
}

/// How long the next move of `side` can take to show, before that side's time must have run out.
pub(super) fn longest_wait(clocks: &GameClocks, side: Color, move_number: u32) -> Option<Duration> {
    let left = clocks.times(side).last()??;
    // Not every board counts the increment, or a period that is due, before the move is made.
    let more = clocks.control().map_or(30_000, |control| {
        let due = control.gain_at(move_number.saturating_sub(1).max(1));
        due.millis() + control.delay_at(move_number).millis()
    });
    Some(Duration::from_millis((left.millis() + more + LAG).try_into().ok()?))
}

/// The more that a clock showed after the first move. One player may have come late, but seldom both.
pub(super) fn starting_time(clocks: &GameClocks) -> Option<ClockTime> {
    let [white, black] = Color::ALL.map(|side| clocks.times(side).next().flatten());
    Some(white?.max(black?))
}

/// Whether clocks that show `first` after a move cannot have started where those do that show `due`.
pub(super) fn is_other_start(first: ClockTime, due: ClockTime) -> bool {
    first.millis() > due.millis() + MOST_ADDED || 4 * first.millis() < 3 * due.millis()
}

/// How the clocks of a game from the first move contradict its time control, if they do.
pub(super) fn wrong_setting(clocks: &GameClocks) -> Option<String> {
    let control = clocks.control().filter(|control| control.keeps_balance())?;
    let increment = control.increment_at(1);
    let due = ClockTime::from_millis(control.base().millis() + increment.millis());
    if let Some(first) = starting_time(clocks).filter(|&first| is_other_start(first, due)) {
        let base = control.base();
        return Some(format!(
            "a clock shows {first} after the first move, but should start at {base}"
        ));
    }
    let mut gains = Vec::new();
    for side in Color::ALL {
        let times: Vec<Option<ClockTime>> = clocks.times(side).collect();
        let opening = (2..).zip(times.windows(2)).take(ENOUGH_MOVES / 2);
        let opening = opening.filter(|&(number, _)| control.gain_at(number) == increment);
        gains.extend(opening.filter_map(|(_, pair)| Some(pair[1]?.millis() - pair[0]?.millis())));
    }
    let seconds = increment.seconds();
    let too_long = gains.iter().filter(|&&gain| gain > increment.millis() + LAG).count();
    if too_long >= ENOUGH_GAINS {
        let moves = count(too_long, "move");
        return Some(format!(
            "the clocks gain more than the increment of {seconds} seconds in {moves}"
        ));
    }
    // A slow player may never gain, but a clock above its starting time has an increment.
    let is_above_start = starting_time(clocks).is_none_or(|first| first > control.base());
    let never_gain =
        !is_above_start && gains.len() >= ENOUGH_MOVES && gains.iter().all(|&gain| gain <= 0);
    (never_gain && increment.millis() >= SHORTEST_SEEN_INCREMENT).then(|| {
        format!("neither clock has ever gained time, so the increment of {seconds} seconds seems to be missing")
    })
}
