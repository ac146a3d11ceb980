//! What programs write into comments: clocks, times, evaluations and depths.
//!
//! A [`CommentReader`] follows one line of a game and reads each comment's bytes where they lie.
//! A value that is impossible, or could mean two things, is left out rather than guessed.

mod clock;
mod commands;
mod engine;
mod evaluation;
mod usual;

use plycheck_chess::Color;

use clock::WrittenTime;
pub use commands::{commands, push_without_commands, without_commands};
use engine::Figure;
pub use engine::without_engine_figures;
pub use evaluation::Evaluation;
use usual::UsualComment;

pub use crate::time_control::ClockTime;
use crate::time_control::TimeControl;

/// What the comments on one move say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MoveFacts {
    /// The mover's time left. It is negative where the file says so.
    pub clock: Option<ClockTime>,
    /// Whether a `[%clk]` is negative or is no time at all.
    pub has_bad_clock: bool,
    /// The time taken for the move: as written, or else from the clocks and the time control.
    pub spent: Option<ClockTime>,
    /// The score, for White.
    pub evaluation: Option<Evaluation>,
    /// How deep the engine searched, in half-moves.
    pub depth: Option<u16>,
}

/// What the two numbers of a clock like `1:30` count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ShortClock {
    HoursAndMinutes,
    MinutesAndSeconds,
}

/// Reads the comments of one line, move after move.
#[derive(Clone, Debug)]
pub struct CommentReader {
    control: Option<TimeControl>,
    /// The game's first clock settles this.
    short_clock: Option<ShortClock>,
    mover: Color,
    move_number: u32,
    /// Each side's clock after its move before.
    last_clocks: [Option<ClockTime>; 2],
    /// Each side's clock after its first move.
    first_clocks: [Option<ClockTime>; 2],
    facts: MoveFacts,
}

impl CommentReader {
    /// A reader for a game that was played at `control`.
    pub fn new(control: Option<TimeControl>) -> CommentReader {
        CommentReader {
            control,
            short_clock: None,
            mover: Color::White,
            move_number: 0,
            last_clocks: [None; 2],
            first_clocks: [None; 2],
            facts: MoveFacts::default(),
        }
    }

    /// The time control, in the unit that the game's first clock has confirmed.
    pub fn control(&self) -> Option<&TimeControl> {
        self.control.as_ref()
    }

    /// Goes on to the move that comes after so many since White's first was due.
    #[inline]
    pub fn begin_half_move(&mut self, half_moves: u32) {
        if self.move_number > 0 {
            self.last_clocks[self.mover as usize] = self.facts.clock;
        }
        (self.mover, self.move_number) = (Color::ALL[half_moves as usize % 2], half_moves / 2 + 1);
        self.facts = MoveFacts::default();
    }

    /// Reads one comment on the current move, without its braces. Of two values the first counts.
    #[inline]
    pub fn read(&mut self, comment: &[u8]) {
        if !self.read_usual(comment) {
            self.read_any(comment);
        }
    }

    /// Reads a comment that is no more than `[%eval 0.31] [%clk 0:04:58]` or either half, and says
    /// whether it is one. Any other is left unread.
    #[inline(always)]
    pub fn read_usual(&mut self, comment: &[u8]) -> bool {
        let Some(UsualComment { score, clock }) = UsualComment::parse(comment) else {
            return false;
        };
        if let (Some((evaluation, depth)), None) = (score, self.facts.evaluation) {
            (self.facts.evaluation, self.facts.depth) = (Some(evaluation), depth);
        }
        if let (Some(written), None) = (clock, self.facts.clock) {
            self.set_clock(written);
        }
        true
    }

    fn read_any(&mut self, comment: &[u8]) {
        for command in commands::in_bytes(comment) {
            match command.name {
                b"clk" if self.facts.clock.is_none() => {
                    match WrittenTime::parse(command.argument) {
                        Some(written) => self.set_clock(written),
                        None => self.facts.has_bad_clock = true,
                    }
                }
                b"emt" if self.facts.spent.is_none() => {
                    self.facts.spent = clock::elapsed(command.argument);
                }
                b"eval" if self.facts.evaluation.is_none() => {
                    if let Some((evaluation, depth)) = evaluation::command(command.argument) {
                        (self.facts.evaluation, self.facts.depth) = (Some(evaluation), depth);
                    }
                }
                _ => {}
            }
        }
        let had_score = self.facts.evaluation.is_some();
        engine::read_figures(comment, |figure, _| {
            let facts = &mut self.facts;
            match figure {
                Figure::Spent { time, .. } => facts.spent = facts.spent.or(time),
                Figure::Left(time) => facts.clock = facts.clock.or(time),
                _ if had_score => {}
                Figure::Score(score) => facts.evaluation = score.for_white(self.mover),
                Figure::Depth(depth) => facts.depth = Some(depth).filter(|&depth| depth > 0),
                Figure::Analysis => {}
            }
        });
    }

    /// What has been read on the current move.
    #[inline]
    pub fn facts(&self) -> MoveFacts {
        MoveFacts { spent: self.facts.spent.or_else(|| self.spent_by_clocks()), ..self.facts }
    }

    /// The same without the time that only follows from the clocks.
    #[inline]
    pub fn written_facts(&self) -> &MoveFacts {
        &self.facts
    }

    /// Whether a clock has been read, after which the meaning of the others is fixed.
    pub(crate) fn has_settled_clocks(&self) -> bool {
        self.short_clock.is_some()
    }

    #[inline(always)]
    fn set_clock(&mut self, written: WrittenTime) {
        if self.short_clock.is_none() {
            self.settle_clocks(written);
        }
        let clock = match self.short_clock {
            Some(ShortClock::MinutesAndSeconds) => written.time,
            Some(ShortClock::HoursAndMinutes) => written.in_hours.unwrap_or(written.time),
            None => return,
        };
        self.facts.clock = Some(clock);
        self.facts.has_bad_clock = clock < ClockTime::ZERO;
        if self.move_number == 1 {
            self.first_clocks[self.mover as usize] = Some(clock);
        }
    }

    /// Learns from the first clock what the short ones count, and what the time control does.
    #[cold]
    fn settle_clocks(&mut self, first: WrittenTime) {
        let (short_clock, time) = match (first.in_hours, &self.control) {
            (None, _) => (ShortClock::MinutesAndSeconds, first.time),
            (Some(_), None) => return,
            (Some(long), Some(control)) if long.is_nearer(control.base(), first.time) => {
                (ShortClock::HoursAndMinutes, long)
            }
            (Some(_), Some(_)) => (ShortClock::MinutesAndSeconds, first.time),
        };
        self.short_clock = Some(short_clock);
        // Later in the game, a clock says little about the time that it started with.
        if self.move_number <= 2 {
            self.control = self.control.map(|control| control.confirmed_by(time));
        }
    }

    #[inline]
    fn spent_by_clocks(&self) -> Option<ClockTime> {
        let clock = self.facts.clock?;
        let control = self.control.as_ref().filter(|control| control.keeps_balance())?;
        let side = self.mover as usize;
        let is_berserk = control.is_berserk(self.mover, self.first_clocks[side]);
        let gain = if is_berserk { ClockTime::ZERO } else { control.gain_at(self.move_number) };
        // Clocks differ on whether the first move earns its increment.
        let is_plain_start = self.move_number == 1 && gain == ClockTime::ZERO && !is_berserk;
        let before = self.last_clocks[side].or(is_plain_start.then(|| control.base()))?;
        let lost = before + gain - clock;
        match control.delay_at(self.move_number) {
            // Clocks are rounded to seconds. One that gains more has been set.
            ClockTime::ZERO => (lost.millis() >= -1000).then(|| lost.max(ClockTime::ZERO)),
            // A move within the delay leaves no trace on the clock.
            delay => (lost > ClockTime::ZERO).then(|| lost + delay),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The facts of a line whose moves have these comments.
    fn line(control: &str, comments: &[&str]) -> Vec<MoveFacts> {
        let mut reader = CommentReader::new(TimeControl::parse(control.as_bytes()));
        let facts = (0..).zip(comments).map(|(half_moves, comment)| {
            reader.begin_half_move(half_moves);
            reader.read(comment.as_bytes());
            reader.facts()
        });
        facts.collect()
    }

    fn clocks(control: &str, written: &[&str]) -> Vec<MoveFacts> {
        let comments: Vec<String> = written.iter().map(|time| format!("[%clk {time}]")).collect();
        line(control, &comments.iter().map(String::as_str).collect::<Vec<_>>())
    }

    fn seconds(
        facts: &[MoveFacts],
        field: fn(&MoveFacts) -> Option<ClockTime>,
    ) -> Vec<Option<f64>> {
        facts.iter().map(|facts| field(facts).map(ClockTime::seconds)).collect()
    }

    #[test]
    fn the_usual_comments_are_read_like_any_other() {
        let scores =
            ["0.3", "-0.31", "9.99", "-0.0", "12.5", "#-3", "31,22", "0.315", "0.3] [%eval 1"];
        let (mut rng, mut usual) = (fastrand::Rng::with_seed(3), 0);
        let mut readers = [(); 2].map(|()| CommentReader::new(TimeControl::parse(b"5+0")));
        for round in 0..20_000 {
            let score = format!("[%eval {}]", rng.choice(scores).unwrap());
            let clock = format!("[%clk {}:{:02}:{:02}]", rng.u8(..11), rng.u8(..62), rng.u8(..62));
            let parts = [&score, " ", &clock].into_iter().filter(|_| rng.u8(..4) > 0);
            let mut comment = parts.collect::<String>().into_bytes();
            let slip = rng.usize(..64);
            if let Some(byte) = comment.get_mut(slip) {
                *byte = rng.choice(*b"[]% -.:09,x").unwrap();
            }
            if rng.bool() {
                readers.iter_mut().for_each(|reader| reader.begin_half_move(round % 50));
            }
            usual += u32::from(UsualComment::parse(&comment).is_some());
            readers[0].read(&comment);
            readers[1].read_any(&comment);
            assert_eq!(readers[0].facts(), readers[1].facts(), "{}", comment.escape_ascii());
        }
        assert!(usual > 5_000, "{usual}");
    }

    #[test]
    fn a_clock_has_its_right_value_or_none() {
        for (written, clock, is_bad) in [
            ("0:04:58", Some(298.0), false),
            ("0:03:00.2", Some(180.2), false),
            ("71:59:30", Some(259_170.0), false),
            ("0:\n00:20", Some(20.0), false),
            ("59:30", Some(3570.0), false),
            ("12.5", Some(12.5), false),
            ("-0:00:05", Some(-5.0), true),
            ("1:99:99", None, true),
            ("0:00:-5", None, true),
            ("1:2:3:4", None, true),
            ("1e3", None, true),
            ("99999999999999999999:00:00", None, true),
            ("", None, true),
            ("1:30", None, false),
        ] {
            let facts = clocks("?", &[written])[0];
            let read = (facts.clock.map(ClockTime::seconds), facts.has_bad_clock);
            assert_eq!(read, (clock, is_bad), "{written}");
        }
    }

    #[test]
    fn the_first_clock_says_what_two_numbers_count() {
        let left = |control, written| seconds(&clocks(control, written), |facts| facts.clock);
        assert_eq!(left("5400+30", &["1:30", "0:02"]), [Some(5400.0), Some(120.0)]);
        assert_eq!(left("90+30", &["1:30"]), [Some(5400.0)]);
        assert_eq!(left("5400+30", &["90:00", "1:30"]), [Some(5400.0), Some(90.0)]);
        assert_eq!(left("5400+30", &["1:30:00", "1:30"]), [Some(5400.0), Some(90.0)]);
        assert_eq!(left("180+2", &["3:00", "1:30"]), [Some(180.0), Some(90.0)]);
    }

    #[test]
    fn time_spent_follows_from_the_clocks() {
        let spent = |control, written| seconds(&clocks(control, written), |facts| facts.spent);
        let blitz = ["0:03:00", "0:01:30", "0:02:55", "0:01:28", "0:04:00"];
        assert_eq!(spent("180+2", &blitz), [None, None, Some(7.0), Some(2.0), None]);
        assert_eq!(spent("60", &["0:00:59"]), [Some(1.0)]);
        assert_eq!(spent("?", &blitz), [None; 5]);
        assert_eq!(spent("2/600:300", &["0:09:00", "0:09:00", "0:13:00"])[2], Some(60.0));
        let delayed = ["0:45:00", "0:45:00", "0:44:50", "0:45:00"];
        assert_eq!(spent("2700d5", &delayed), [None, None, Some(15.0), None]);
        for no_balance in ["1/259200", "3 days per move", "*180"] {
            assert_eq!(spent(no_balance, &blitz), [None; 5]);
        }
        // The first clock shows that this control is in minutes.
        assert_eq!(spent("5+0", &["0:04:57"]), [Some(3.0)]);
        let written = line("60", &["[%clk 0:00:59] [%emt 0:00:03]", "[%emt 1.25]"]);
        assert_eq!(seconds(&written, |facts| facts.spent), [Some(3.0), Some(1.25)]);
    }

    #[test]
    fn a_berserk_loses_its_increment_even_where_it_keeps_its_time() {
        let pgn = r#"[Site "https://lichess.org/abcdefgh"][TimeControl "60+2"][WhiteBerserk "true"]
            1. d4 {[%clk 0:01:00]} d5 {[%clk 0:01:00]} 2. c4 {[%clk 0:00:59]} e6 {[%clk 0:00:59]} *"#;
        let game: crate::game::Game = pgn.parse().unwrap();
        let spent: Vec<_> = game.main_line().map(|node| game.time_spent(node)).collect();
        assert_eq!(spent, [None, None, Some(1.0), Some(3.0)]);
    }

    #[test]
    fn scores_are_whites() {
        use Evaluation::{Centipawns, Mate};
        for (on_blacks_move, evaluation, depth) in [
            ("[%eval 0.31]", Some(Centipawns(31)), None),
            ("[%eval -2.5,11]", Some(Centipawns(-250)), Some(11)),
            ("[%eval 15]", Some(Centipawns(1500)), None),
            ("[%eval #-3]", Some(Mate(-3)), None),
            ("[%eval -M1]", Some(Mate(-1)), None),
            ("[%eval 31,22]", Some(Centipawns(31)), Some(22)),
            ("[%eval\n-21,16]", Some(Centipawns(-21)), Some(16)),
            ("[%eval 32764,30]", Some(Mate(3)), Some(30)),
            ("[%eval -32766,0]", Some(Mate(-1)), None),
            ("[%eval NaN]", None, None),
            ("+0.31/18 0.52s", Some(Centipawns(-31)), Some(18)),
            ("-M4/245 0.004s", Some(Mate(2)), Some(245)),
            ("+M1/2 0s, Black mates", Some(Mate(-1)), Some(2)),
            ("+13.96/10", Some(Centipawns(-1396)), Some(10)),
            ("d=41, sd=50, mt=57422, tl=1747578, wv=0.15,", Some(Centipawns(15)), Some(41)),
            ("d=9, pv=e4 e5, wv=-M5, R50=50,", Some(Mate(-3)), Some(9)),
            // Programs that write this form differ on whose score it is.
            ("+0.31/18 5", None, Some(18)),
            ("1/2 was offered", None, None),
            ("3.5/9 in this event", None, None),
        ] {
            let facts = line("?", &["", on_blacks_move])[1];
            assert_eq!((facts.evaluation, facts.depth), (evaluation, depth), "{on_blacks_move}");
        }
    }

    #[test]
    fn engine_matches_give_their_times() {
        let facts = line(
            "?",
            &[
                "+0.31/18 0.52s",
                "d=41, mt=57422, tl=1747578, wv=0.15,",
                "d=20, mt=00:01:23, tl=01:58:37, wv=0.15",
                "-0.28/10 89ms, tl=9.5s, n=213535",
                "book",
                "+0.31/9, 0.012s, tl=3.000s, Black mates",
                "[%eval 0.2] +0.31/12\n0.5s [%csl Ge4]",
                "ERR/0 0.004s",
                "/0, 0.002s",
                "1.5s, White loses on time",
                "50s were his decade",
            ],
        );
        let spent = seconds(&facts, |facts| facts.spent).into_iter().map(|it| it.unwrap_or(-1.0));
        assert_eq!(
            Vec::from_iter(spent),
            [0.52, 57.422, 83.0, 0.089, -1.0, 0.012, 0.5, 0.004, 0.002, 1.5, -1.0]
        );
        let left = [None, Some(1747.578), Some(7117.0), Some(9.5), None, Some(3.0)];
        assert_eq!(seconds(&facts[..6], |facts| facts.clock), left);
    }
}
