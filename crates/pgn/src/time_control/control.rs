//! A whole time control.
//!
//! The standard counts seconds, but organisers write `90+30` and mean minutes. A written unit
//! settles that, and so do a chess server's name and the game's first clock. Without them, only
//! the forms that are usual in minutes and unheard of in seconds are taken as minutes.

use std::borrow::Cow;

use nom::Parser;
use nom::combinator::all_consuming;
use plycheck_chess::Color;

use super::clock_time::ClockTime;
use super::period::{HOUR, MINUTE, Period, PeriodForm, duration, per_move, period, separator};
use crate::grammar::Tag;

const MOST_PERIODS: usize = 4;

/// What the times of the periods were written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum TimeUnit {
    Certain,
    PresumedSeconds,
    PresumedMinutes,
}

/// What becomes of the time that a move leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ClockKind {
    /// It is kept.
    Balance,
    /// It is lost, and each move starts afresh.
    PerMove,
    /// It is kept, and what was used goes to the opponent.
    Sandglass,
}

/// Where a game was played.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Site {
    Lichess,
    OtherServer,
    Elsewhere,
}

impl Site {
    /// A broadcast's address has a longer path, and its tags are the organiser's.
    pub fn of(site: &[u8]) -> Site {
        let has =
            |name: &[u8]| site.windows(name.len()).any(|part| part.eq_ignore_ascii_case(name));
        if has(b"/study/") || has(b"/broadcast/") || has(b"/events/") {
            Site::Elsewhere
        } else if has(b"lichess.org") {
            Site::Lichess
        } else if has(b"chess.com") || has(b"freechess.org") {
            Site::OtherServer
        } else {
            Site::Elsewhere
        }
    }
}

/// How much time the players have. A last period with a number of moves repeats.
#[derive(Clone, Copy, Debug)]
pub struct TimeControl {
    periods: [Period; MOST_PERIODS],
    count: usize,
    unit: TimeUnit,
    clock: ClockKind,
    /// What the WhiteBerserk and BlackBerserk tags say.
    berserk: [bool; 2],
}

impl TimeControl {
    /// Reads `300+2`, `40/5400+30:1800+30`, `90 min + 30 sec`, `G/60 d5` and their kin.
    pub fn parse(value: &[u8]) -> Option<TimeControl> {
        TimeControl::at_site(value, || Site::Elsewhere)
    }

    /// The time control of the game `text`, which has these tags.
    pub fn from_tags(text: &[u8], tags: &[Tag]) -> Option<TimeControl> {
        TimeControl::of(|name| {
            Some(String::from_utf8_lossy(Tag::named(tags, text, name)?.value.of(text)))
        })
    }

    /// The time control of a game whose tags `tag` looks up.
    pub fn of<'a>(tag: impl Fn(&str) -> Option<Cow<'a, str>>) -> Option<TimeControl> {
        let site = || Site::of(tag("Site").unwrap_or_default().as_bytes());
        let control = TimeControl::at_site(tag("TimeControl")?.as_bytes(), site)?;
        let is_set = |name| tag(name).is_some_and(|value| value.eq_ignore_ascii_case("true"));
        Some(TimeControl { berserk: ["WhiteBerserk", "BlackBerserk"].map(is_set), ..control })
    }

    /// `site` is asked where the unit is in doubt. Servers all count seconds.
    pub(super) fn at_site(value: &[u8], site: impl FnOnce() -> Site) -> Option<TimeControl> {
        let mut control = TimeControl {
            periods: [Period::default(); MOST_PERIODS],
            count: 1,
            unit: TimeUnit::Certain,
            clock: ClockKind::Balance,
            berserk: [false; 2],
        };
        let value = value.trim_ascii();
        if let Some(Ok(([], (time, _)))) = value.strip_prefix(b"*").map(duration) {
            (control.clock, control.periods[0].time) = (ClockKind::Sandglass, time);
        } else if let Ok((_, ((time, _), ()))) = all_consuming((duration, per_move)).parse(value) {
            control.clock = ClockKind::PerMove;
            control.periods[0] = Period { moves: Some(1), time, ..Period::default() };
        } else {
            control.read_periods(value)?;
        }
        // Chess.com writes the days for a move as `1/259200`.
        if control.periods[0].moves == Some(1) && control.is_correspondence() {
            (control.clock, control.unit) = (ClockKind::PerMove, TimeUnit::Certain);
        }
        let is_doubtful = control.unit != TimeUnit::Certain && control.looks_like_minutes();
        if is_doubtful && site() == Site::Elsewhere {
            control = control.scaled(|millis| millis * MINUTE, TimeUnit::PresumedMinutes);
        }
        Some(control)
    }

    fn read_periods(&mut self, mut rest: &[u8]) -> Option<()> {
        let mut forms = [PeriodForm::Bare; MOST_PERIODS];
        for count in 1.. {
            let (after, (period, form)) = period(rest).ok()?;
            *self.periods.get_mut(count - 1)? = period;
            (forms[count - 1], self.count) = (form, count);
            if after.is_empty() {
                break;
            }
            // Only a period that ends can have another after it.
            (rest, _) = separator(after).ok().filter(|_| period.moves.is_some())?;
        }
        if forms.contains(&PeriodForm::American) {
            // In `40/120, SD/30 d5` all is in minutes and the delay is for every move; `40/2, SD/1`
            // counts hours.
            let (first, last) = (self.periods[0], self.periods[self.count - 1]);
            let is_tiny = |period: &Period| period.time <= ClockTime::from_seconds(3);
            let has_hours = first.moves.is_some() && is_tiny(&first);
            for (period, form) in self.periods[..self.count].iter_mut().zip(forms) {
                if form != PeriodForm::WithUnit {
                    let unit = if has_hours && is_tiny(period) { HOUR } else { MINUTE };
                    period.time = ClockTime::from_millis(period.time.millis() * unit);
                }
                if period.increment + period.delay == ClockTime::ZERO {
                    (period.increment, period.delay) = (last.increment, last.delay);
                }
            }
        } else if !forms.contains(&PeriodForm::WithUnit) {
            self.unit = TimeUnit::PresumedSeconds;
        }
        Some(())
    }

    fn periods(&self) -> &[Period] {
        &self.periods[..self.count]
    }

    /// The time that each player starts with.
    pub fn base(&self) -> ClockTime {
        self.periods[0].time
    }

    /// What a player's clock gains for move `move_number`: the increment, and the next period's
    /// time if that move ends one.
    pub fn gain_at(&self, move_number: u32) -> ClockTime {
        let (period, next) = self.period_of(move_number);
        period.increment + next.map_or(ClockTime::ZERO, |next| next.time)
    }

    /// The increment alone for move `move_number`.
    pub fn increment_at(&self, move_number: u32) -> ClockTime {
        self.period_of(move_number).0.increment
    }

    /// How long the clock waits before it runs, at move `move_number`.
    pub fn delay_at(&self, move_number: u32) -> ClockTime {
        self.period_of(move_number).0.delay
    }

    /// Whether a player's clocks are a running balance, from which the time for a move follows.
    pub fn keeps_balance(&self) -> bool {
        self.clock == ClockKind::Balance
    }

    /// Whether `side` gave up its increment, as Lichess's arenas allow. That also halves the time,
    /// unless the increment counts for more.
    pub(crate) fn is_berserk(&self, side: Color, first_clock: Option<ClockTime>) -> bool {
        self.berserk[side as usize]
            || first_clock.is_some_and(|clock| self.base().millis() == 2 * clock.millis())
    }

    /// All that a player gets for so many moves.
    pub(super) fn time_for(&self, mut moves_left: u32) -> ClockTime {
        let mut allotted = 0;
        let repeated = std::iter::repeat(&self.periods[self.count - 1]);
        for period in self.periods().iter().chain(repeated) {
            let moves = period.moves.map_or(moves_left, |moves| moves.min(moves_left));
            let each_move = period.increment + period.delay;
            allotted += period.time.millis() + i64::from(moves) * each_move.millis();
            moves_left -= moves;
            if moves_left == 0 {
                break;
            }
        }
        ClockTime::from_millis(allotted)
    }

    /// Whether a move may take many hours.
    pub(super) fn is_correspondence(&self) -> bool {
        let Period { moves, time, .. } = self.periods[0];
        moves.is_some_and(|moves| time.millis() / i64::from(moves) >= 6 * HOUR * 1000)
    }

    /// The same control in minutes or in seconds, whichever agrees with a clock on the first moves.
    pub(crate) fn confirmed_by(self, clock: ClockTime) -> TimeControl {
        let other = match self.unit {
            TimeUnit::Certain => return self,
            TimeUnit::PresumedSeconds => self.scaled(|millis| millis * MINUTE, TimeUnit::Certain),
            TimeUnit::PresumedMinutes => self.scaled(|millis| millis / MINUTE, TimeUnit::Certain),
        };
        let start = |control: &TimeControl| control.base() + control.periods[0].increment;
        match start(&other).is_nearer(clock, start(&self)) {
            true => other,
            false => TimeControl { unit: TimeUnit::Certain, ..self },
        }
    }

    /// The period in which a move falls, and the next one if it is that period's last move.
    fn period_of(&self, move_number: u32) -> (&Period, Option<&Period>) {
        let mut nth = move_number;
        for pair in self.periods().windows(2) {
            match pair[0].moves {
                Some(moves) if nth > moves => nth -= moves,
                moves => return (&pair[0], (moves == Some(nth)).then_some(&pair[1])),
            }
        }
        let last = &self.periods[self.count - 1];
        (last, last.moves.filter(|&moves| nth.is_multiple_of(moves)).map(|_| last))
    }

    fn looks_like_minutes(&self) -> bool {
        let Period { time, increment, .. } = self.periods[0];
        let is_whole = time.millis() % 1000 == 0 && increment.millis() % 1000 == 0;
        let (time, increment) = (time.millis() / 1000, increment.millis() / 1000);
        is_whole
            && match increment {
                _ if self.count > 1 => (1..=150).contains(&time),
                30.. => (1..=150).contains(&time),
                10.. => (1..=90).contains(&time),
                2.. => (1..=25).contains(&time),
                _ => false,
            }
    }

    fn scaled(mut self, scale: fn(i64) -> i64, unit: TimeUnit) -> TimeControl {
        for period in &mut self.periods {
            period.time = ClockTime::from_millis(scale(period.time.millis()));
        }
        TimeControl { unit, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn control(value: &str) -> TimeControl {
        TimeControl::parse(value.as_bytes()).unwrap_or_else(|| panic!("{value} is not read"))
    }

    #[test]
    fn a_control_is_read_however_it_is_written() {
        for (plain, written) in [
            (
                "5400+30",
                &["90+30", "90'+30\"", "90 min + 30 sec/move", "1.5h+30", "G/90;+30", "G/90 inc30"]
                    [..],
            ),
            ("40/5400+30:1800+30", &["40/90+30:30+30", "40/90, SD/30 +30"]),
            ("40/7200d5:1800d5", &["40/120, SD/30 d5", "40/120 SD/30;d5", "40/2, SD/30, delay 5"]),
            ("40/7200:3600", &["40/2, SD/1", "40/2:00:00:3600"]),
            ("1/259200", &["3 days per move", "72h/move"]),
            ("1/0.2", &["0.2/move"]),
            ("5400", &["1:30:00", "G90"]),
        ] {
            for value in written {
                assert_eq!(control(value).periods(), control(plain).periods(), "{value}");
            }
        }
        let balances =
            ["40/7200", "1/259200", "1/move", "*180"].map(|it| control(it).keeps_balance());
        assert_eq!(balances, [true, false, false, false]);
    }

    #[test]
    fn a_server_or_a_clock_overrules_the_presumed_unit() {
        let at = |site: &str| TimeControl::at_site(b"60+10", || Site::of(site.as_bytes())).unwrap();
        assert_eq!(at("https://lichess.org/3y88wwzz").base().seconds(), 60.0);
        assert_eq!(at("https://lichess.org/study/a/b").base().seconds(), 3600.0);
        let with = |value, clock| control(value).confirmed_by(ClockTime::from_seconds(clock));
        assert_eq!(with("90+30", 118).base().seconds(), 90.0);
        assert_eq!(with("90+30", 5456).base().seconds(), 5400.0);
        assert_eq!(with("10+0", 598).base().seconds(), 600.0);
    }

    #[test]
    fn the_last_move_of_a_period_earns_the_next() {
        let gains = |value, moves: [u32; 4]| moves.map(|at| control(value).gain_at(at).seconds());
        assert_eq!(gains("40/5400+30:1800+30", [39, 40, 41, 80]), [30.0, 1830.0, 30.0, 30.0]);
        assert_eq!(gains("40/7200:20/3600:900+30", [40, 59, 60, 61]), [3600.0, 0.0, 900.0, 30.0]);
        assert_eq!(gains("40/7200:20/3600", [40, 60, 70, 80]), [3600.0, 3600.0, 0.0, 3600.0]);
    }

    #[test]
    fn anything_else_is_no_time_control() {
        for value in
            ["", "?", "-", "1:30", "90 30", "0/60", "90+", "fast", "1:2:3:4:5", "9999999999"]
        {
            assert!(TimeControl::parse(value.as_bytes()).is_none(), "{value}");
        }
    }
}
